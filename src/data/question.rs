//! What the files do not settle. Only what depends on an answer waits for it.

use super::{Dataset, Layout};
use crate::jobs::to_json;
use crate::{Result, fail};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Question {
    pub kind: String,
    pub message: String,
    pub waits: Waits,
    /// The quantities in question; empty where it is about a whole file.
    pub quantities: Vec<String>,
    /// The positions of the files that an answer applies to.
    pub files: Vec<usize>,
    /// The likely one first.
    pub options: Vec<Answer>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Waits {
    /// Whatever needs the unit of the quantities: indices and limits, but not a forecast.
    Units,
    /// Whatever relates one column to another, as a forecast does.
    Models,
    #[default]
    Everything,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Answer {
    pub label: String,
    pub layout: Layout,
}

impl Question {
    /// The question, and a line for each answer with the option that gives it on the command line.
    pub fn with_options(&self) -> String {
        let options = self.options.iter().map(|answer| format!("\n  {}: {}", answer.label, answer.option()));
        format!("{}{}", self.message, options.collect::<String>())
    }

    /// The Layouts to read `file_count` files with again, once `answer` is added to those used so far.
    pub fn answered(&self, answer: &Answer, layouts: &[Layout], file_count: usize) -> Vec<Layout> {
        let layout = |file: usize| {
            let mut layout = layouts.get(file).or(layouts.first()).cloned().unwrap_or_default();
            if self.files.contains(&file) {
                layout.apply(&answer.layout);
            }
            layout
        };
        (0..file_count).map(layout).collect()
    }
}

impl Answer {
    /// How to give this answer on the command line.
    fn option(&self) -> String {
        if self.layout == (Layout { units: self.layout.units.clone(), ..Layout::default() }) {
            let each = self.layout.units.iter().map(|(name, unit)| format!("--unit {name}={unit}"));
            each.collect::<Vec<_>>().join(" ")
        } else {
            format!("--layout with {}", to_json(&self.layout))
        }
    }
}

impl Dataset {
    /// Fails, naming the options, if a result would rest on a guess.
    ///
    /// `units_of` are the quantities whose units the result needs, and `models` is whether it trains any.
    pub fn require_answers(&self, units_of: &[&str], models: bool) -> Result<()> {
        let blocks = |question: &&Question| match question.waits {
            Waits::Units => question.quantities.iter().any(|name| units_of.contains(&name.as_str())),
            Waits::Models => models,
            Waits::Everything => true,
        };
        let Some(question) = self.questions.iter().find(blocks) else { return Ok(()) };
        fail!(NeedsAnswer, "{}", question.with_options())
    }
}
