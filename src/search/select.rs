//! Choosing a model's inputs, by one method after another.

use super::sample::Choice;
use super::screen::Screen;
use super::spec::{read, title, within, without, word};
use super::{Attempt, Sample, Search, Trace, wolves};
use crate::jobs::to_json;
use crate::models::ModelSpec;
use crate::{Result, fail};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum SelectMethod {
    Pearson,
    Spearman,
    Vif,
    OutOfBag,
    GreyWolf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
pub struct Select {
    pub method: SelectMethod,
    /// Correlation: drop an input whose correlation with the target is weaker than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// Correlation: drop an input that correlates above this with a better one. VIF: the most allowed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// Correlation: the most inputs to keep. Out-of-bag: the fewest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wolves: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub iterations: Option<usize>,
    /// Grey wolf: the hunt ends once it has long gained less than this share of the target's variance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<f64>,
}

/// The inputs that a method kept, its attempts, and the seconds taken.
pub(super) type Selected = (Vec<u32>, Vec<Attempt>, f64);

impl Select {
    pub(super) fn check(&self) -> Result<()> {
        let whole = |count: Option<usize>| count.map(|count| count as f64);
        let correlation = matches!(self.method, SelectMethod::Pearson | SelectMethod::Spearman);
        let (vif, hunt) = (self.method == SelectMethod::Vif, self.method == SelectMethod::GreyWolf);
        for (name, value, applies, min, max) in [
            ("min", self.min, correlation, 0.0, 1.0),
            ("max", self.max, correlation || vif, if vif { 1.0 } else { 0.0 }, if vif { 1e6 } else { 1.0 }),
            ("keep", whole(self.keep), !vif && !hunt, 1.0, 1e4),
            ("wolves", whole(self.wolves), hunt, 4.0, 200.0),
            ("iterations", whole(self.iterations), hunt, 1.0, 1e4),
            ("tolerance", self.tolerance, hunt, 0.0, 1.0),
        ] {
            let Some(value) = value else { continue };
            if !applies {
                fail!(BadStudy, "Selection by {} has no setting \"{name}\". Remove it.", self.word());
            }
            within(&format!("{name} of select"), value, min, max)?;
        }
        Ok(())
    }

    fn word(&self) -> String {
        word(&serde_json::json!(self.method))
    }
}

pub(super) async fn choose(sample: &Sample, spec: &ModelSpec) -> Result<Choice> {
    let Some(steps) = read::<Vec<Select>>(spec, "select")? else {
        return Ok(Choice {
            spec: spec.clone(),
            inputs: sample.view.inputs.clone(),
            trace: Trace::default(),
        });
    };
    // Only the wolves consult the model, so any other selection serves every model that asks for it.
    let question = if steps.iter().any(|step| step.method == SelectMethod::GreyWolf) {
        to_json(&without(spec, &["name"]))
    } else {
        spec.settings["select"].to_string()
    };
    let mut choice = sample.once(question, Box::pin(narrow(sample, spec, &steps))).await?;
    choice.trace.searches.iter_mut().for_each(|search| search.model = title(spec));
    Ok(choice)
}

async fn narrow(sample: &Sample, spec: &ModelSpec, steps: &[Select]) -> Result<Choice> {
    let (mut sample, mut trace) = (sample.clone(), Trace::default());
    for step in steps {
        let (inputs, attempts, seconds) = if step.method == SelectMethod::GreyWolf {
            wolves::hunt(&sample, spec, step).await?
        } else {
            sample
                .scheduler
                .run(Screen { view: sample.view.clone(), select: step.clone(), seed: sample.seed })
                .await?
        };
        let chosen = inputs.iter().map(|&input| sample.table.name(input)).collect();
        trace.add(Trace {
            seconds,
            searches: vec![Search { model: String::new(), method: step.word(), attempts, chosen }],
        });
        sample = sample.with_inputs(inputs);
    }
    Ok(Choice { spec: spec.clone(), inputs: sample.view.inputs, trace })
}
