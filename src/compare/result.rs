//! What a comparison returns.

use super::Task;
use super::target::MOST_CLASSES;
use crate::Note;
use crate::data::{Period, Time};
use crate::evaluate::{Metric, Significance};
use crate::search::{Pipeline, Search};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub struct Compared {
    pub comparison: Comparison,
    pub fitted: Vec<FittedModel>,
}

/// A model as it was scored on the first split.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FittedModel {
    pub model: String,
    pub target: String,
    pub group: String,
    pub lead: usize,
    /// What each value of a row is.
    pub inputs: Vec<String>,
    pub pipeline: Pipeline,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Comparison {
    /// By task, target, group, lead and split.
    pub contests: Vec<Contest>,
    /// The scores to set out by group.
    pub metrics: Vec<Metric>,
    pub published: Vec<String>,
    pub notes: Vec<Note>,
}

/// All models and baselines on one set of test rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Contest {
    pub task: Task,
    /// A quantity, or `derived-aqi` or `derived-primary` for what follows from the predicted pollutants.
    pub target: String,
    /// "PM2.5 (µg/m³)".
    pub label: String,
    /// Empty when the target is a number.
    pub classes: Vec<String>,
    /// A site, or a group of them.
    pub group: String,
    pub sites: Vec<String>,
    pub period: Option<Period>,
    /// 0 is the same time.
    pub lead: usize,
    pub split: String,
    /// Whether test rows were drawn at random from among the training rows.
    pub optimistic: bool,
    pub rows: RowCounts,
    pub inputs: Vec<String>,
    /// Why nothing could be scored.
    pub failure: Option<String>,
    /// The test rows, for the first split only: each one's time, position in `sites`, and value or class number.
    pub times: Vec<Time>,
    pub places: Vec<u32>,
    #[serde(with = "crate::math::packed::or_list")]
    pub observed: Vec<f32>,
    /// The models that have finished, in the Study's order, and then the baselines.
    pub entries: Vec<Entry>,
    pub importance: Option<Importance>,
    pub shap: Option<ShapSummary>,
    pub forest: Vec<ForestCurve>,
    pub peaks: Option<Peaks>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RowCounts {
    /// Every step that could have been a row.
    pub steps: usize,
    pub without_target: usize,
    pub without_inputs: usize,
    pub train: usize,
    pub test: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum EntryRole {
    #[default]
    Model,
    /// The best model again, without the known-ahead inputs.
    WithoutKnownAhead,
    Baseline,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub model: String,
    pub role: EntryRole,
    /// Why the model could not run. It then has no scores.
    pub failure: Option<String>,
    pub scores: Vec<Score>,
    /// The first run's value for each of the contest's rows, or its probability for each row and class.
    #[serde(with = "crate::math::packed::or_list")]
    pub predicted: Vec<f32>,
    /// Diebold-Mariano against the best model, on the first run. Positive where this entry is worse.
    pub versus_leader: Option<Significance>,
    pub searches: Vec<Search>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Score {
    pub metric: Metric,
    /// The mean of the runs.
    pub value: f64,
    /// Their standard deviation, if there are several.
    pub deviation: Option<f64>,
}

/// How much the test error rises when an input is shuffled, with all its steps and windows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Importance {
    pub model: String,
    pub inputs: Vec<String>,
    /// In RMSE, which for classes is that of the probabilities.
    pub rises: Vec<f64>,
}

/// For a sample of the test rows. With classes, each row's values are for its predicted class.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ShapSummary {
    pub model: String,
    pub inputs: Vec<String>,
    /// Rows x inputs.
    pub readings: Vec<f32>,
    pub values: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ForestCurve {
    pub leaf: usize,
    /// The out-of-bag error after each tree.
    pub errors: Vec<f64>,
    /// Each of the contest's inputs' share of the gain from splits.
    pub importance: Vec<f64>,
}

/// The training targets beyond the interquartile fences.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Peaks {
    pub low: f64,
    pub high: f64,
    pub times: Vec<Time>,
    pub values: Vec<f32>,
}

impl Contest {
    pub(crate) fn is_sound(&self) -> bool {
        let (rows, classes) = (self.times.len(), self.classes.len());
        let predicted = rows.saturating_mul(classes.max(1));
        self.places.len() == rows
            && self.observed.len() == rows
            && self.places.iter().all(|&place| (place as usize) < self.sites.len())
            && classes <= MOST_CLASSES
            && (classes == 0 || self.observed.iter().all(|&class| (class as usize) < classes))
            && self
                .entries
                .iter()
                .all(|entry| entry.predicted.is_empty() || entry.predicted.len() == predicted)
            && self.importance.as_ref().is_none_or(|found| found.rises.len() == found.inputs.len())
            && self.shap.as_ref().is_none_or(|found| found.readings.len() == found.values.len())
            && self.forest.iter().all(|curve| curve.importance.len() <= self.inputs.len())
    }

    /// The score that ranks the entries.
    pub fn main_metric(&self) -> Metric {
        if self.classes.is_empty() { Metric::Rmse } else { Metric::Accuracy }
    }

    pub fn entry(&self, model: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.model == model)
    }

    /// From best to worst, and then those that failed.
    pub fn ranking(&self) -> Vec<&Entry> {
        let errors: Vec<f64> = self.entries.iter().map(|entry| entry.error().min(f64::MAX)).collect();
        crate::math::order(&errors).into_iter().map(|at| &self.entries[at]).collect()
    }

    pub fn best(&self, role: EntryRole) -> Option<&Entry> {
        self.ranking().into_iter().find(|entry| entry.role == role && entry.failure.is_none())
    }
}

impl Entry {
    /// NaN where the score is undefined or was not computed.
    pub fn score(&self, metric: Metric) -> f64 {
        self.scores.iter().find(|score| score.metric == metric).map_or(f64::NAN, |score| score.value)
    }

    /// The RMSE, or the share of rows put in a wrong class.
    pub fn error(&self) -> f64 {
        self.score(Metric::Rmse).min(1.0 - self.score(Metric::Accuracy))
    }
}
