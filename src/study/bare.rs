//! One Learner on the caller's own rows, with no scaling and no windows.

use crate::jobs::{Job, JobKind, Scheduler, Shared, Store};
use crate::math::packed;
use crate::models::{Fitted, Inputs, ModelSpec, Rows, Targets, Training};
use crate::{Result, fail};
use serde::{Deserialize, Serialize};

const MOST_PREDICTED: usize = 100_000_000;

pub(super) const JOBS: &[JobKind] = &[JobKind::of::<FitPart>()];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Examples {
    /// Row-major, with NaN for gaps.
    #[serde(with = "packed")]
    pub x: Vec<f32>,
    /// One or more values for each row, or its class's number.
    #[serde(with = "packed")]
    pub y: Vec<f32>,
    /// Empty for equal weights.
    #[serde(with = "packed")]
    pub weights: Vec<f32>,
    /// The inputs of one step.
    pub columns: usize,
    /// How many classes there are, if `y` holds classes.
    pub classes: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    pub fitted: Fitted,
    steps: usize,
    columns: usize,
    /// The values predicted for a row: one for each output, or a probability for each class.
    pub outputs: usize,
}

impl Model {
    pub fn predict(&self, values: &[f32]) -> Result<Vec<f32>> {
        let x = Inputs { values, steps: self.steps, columns: self.columns };
        x.check()?;
        if x.rows().saturating_mul(self.outputs) > MOST_PREDICTED {
            fail!(
                Limit,
                "That is past the limit of 100 million predicted values. Predict fewer rows at a time."
            );
        }
        Ok(self.fitted.predict(&x))
    }
}

impl Examples {
    fn labels(&self) -> Result<Vec<u32>> {
        let labels = self.y.iter().filter(|_| self.classes.is_some());
        if let Some(wrong) = labels.clone().find(|&&label| label as u32 as f32 != label) {
            fail!(BadInput, "A class is a whole number from 0, not {wrong}.");
        }
        Ok(labels.map(|&label| label as u32).collect())
    }

    fn training<'a>(&'a self, labels: &'a [u32], steps: usize, seed: u64) -> Training<'a> {
        let x = Inputs { values: &self.x, steps, columns: self.columns };
        let rows = self.x.len() / steps.saturating_mul(self.columns).max(1);
        let y = match self.classes {
            Some(classes) => Targets::Classes { labels, classes },
            None => Targets::Values { values: &self.y, outputs: (self.y.len() / rows.max(1)).max(1) },
        };
        let weights = Some(&self.weights[..]).filter(|weights| !weights.is_empty());
        Training { rows: Rows { x, y, weights }, validation: None, seed }
    }
}

/// With a scheduler, a model's independent parts become jobs. The result is the same either way.
pub async fn fit(
    scheduler: Option<&Scheduler>,
    spec: &ModelSpec,
    examples: &Examples,
    seed: u64,
) -> Result<Model> {
    let (labels, steps) = (examples.labels()?, spec.steps()?);
    let training = examples.training(&labels, steps, seed);
    let learner = spec.learner_for(&training)?;
    let fitted = match scheduler.filter(|_| learner.parts() > 1) {
        Some(scheduler) => {
            let examples = scheduler.share(examples);
            let job = |part| FitPart { examples: examples.clone(), spec: spec.clone(), seed, part };
            Fitted::merge(scheduler.run_all((0..learner.parts()).map(job)).await?)?
        }
        None => learner.fit(&training)?,
    };
    Ok(Model { fitted, steps, columns: examples.columns, outputs: training.rows.y.width() })
}

#[derive(Serialize, Deserialize)]
struct FitPart {
    examples: Shared<Examples>,
    spec: ModelSpec,
    seed: u64,
    part: usize,
}

impl Job for FitPart {
    const NAME: &'static str = "bare-fit";
    type Output = Fitted;

    fn run(self, store: &Store) -> Result<Fitted> {
        let examples = store.get(&self.examples)?;
        let labels = examples.labels()?;
        self.spec.learner()?.fit_part(&examples.training(&labels, self.spec.steps()?, self.seed), self.part)
    }
}
