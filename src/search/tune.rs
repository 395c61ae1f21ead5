//! Choosing a model's settings by cross-validation within its training rows.

use super::fit::validate;
use super::sample::Choice;
use super::space::Space;
use super::spec::{read, title, within, without, word};
use super::{Attempt, Sample, Search, Trace, bayes};
use crate::data::{DAY, Time};
use crate::evaluate::{Fold, FoldOrder, folds, hold_out};
use crate::jobs::to_json;
use crate::math::{Rng, derive_seed, order};
use crate::models::ModelSpec;
use crate::{Result, error, fail};
use futures_util::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const MOST_TRIALS: usize = 500;
const USUAL_TRIALS: usize = 16;
const HELD_OUT: f64 = 0.25;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tune {
    pub method: TuneMethod,
    /// The budget. By default a grid of listed values is tried whole, and any other search makes 16 trials.
    pub trials: Option<usize>,
    /// With 1, the latest quarter of the rows is held out.
    pub folds: usize,
    pub order: FoldOrder,
    /// With one fold, hold out this many days instead, unless that is over half of the rows.
    pub days: Option<u32>,
    /// Each setting's values, or its `min` and `max`. By default, the usual ranges of those that are not set.
    pub space: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum TuneMethod {
    Grid,
    Random,
    Bayesian,
}

impl Default for Tune {
    fn default() -> Self {
        Self {
            method: TuneMethod::Bayesian,
            trials: None,
            folds: 3,
            order: FoldOrder::Time,
            days: None,
            space: Map::new(),
        }
    }
}

impl Tune {
    pub(super) fn check(&self) -> Result<()> {
        within("trials of tune", self.trials.unwrap_or(1) as f64, 1.0, MOST_TRIALS as f64)?;
        within("folds of tune", self.folds as f64, 1.0, 20.0)?;
        within("days of tune", self.days.unwrap_or(1).into(), 1.0, 36_500.0)?;
        if self.days.is_some() && (self.folds > 1 || self.order == FoldOrder::Shuffled) {
            fail!(
                BadStudy,
                "days of tune holds out one stretch of time. Set folds to 1, and leave order out."
            );
        }
        Ok(())
    }

    fn folds(&self, sample: &Sample) -> Vec<Fold> {
        let spans = sample.spans();
        let rows = spans.len();
        if self.folds > 1 {
            return folds(&spans, self.folds, self.order, sample.seed);
        }
        if self.order == FoldOrder::Shuffled {
            return vec![Fold::shuffled(rows, 0, (rows as f64 * HELD_OUT) as usize, sample.seed)];
        }
        let from =
            self.days.zip(spans.last()).map(|(days, last)| last.issued.plus(1 - i64::from(days) * DAY));
        let dated = from.map(|from| Fold::between(&spans, from, Time(i64::MAX)));
        vec![
            dated
                .filter(|fold| fold.test.len() <= rows.div_ceil(2))
                .unwrap_or_else(|| hold_out(&spans, HELD_OUT)),
        ]
    }
}

/// The model with its `tune` replaced by the best settings. A corrected model is tuned later, on its base's rows.
pub(super) async fn settle(sample: &Sample, spec: &ModelSpec) -> Result<Choice> {
    let Some(tune) = read::<Tune>(spec, "tune")?.filter(|_| !spec.settings.contains_key("correct")) else {
        return Ok(Choice { spec: spec.clone(), inputs: Vec::new(), trace: Trace::default() });
    };
    let question = to_json(&without(spec, &["name"]));
    let base = without(spec, &["tune"]);
    let mut choice = sample.once(question, Box::pin(search(sample, &base, &tune))).await?;
    choice.trace.searches.iter_mut().for_each(|search| search.model = title(&base));
    Ok(choice)
}

async fn search(sample: &Sample, base: &ModelSpec, tune: &Tune) -> Result<Choice> {
    let space = Space::new(base, tune)?;
    let folds = sample.divide(&tune.folds(sample))?;
    let mut rng = Rng::new(derive_seed(sample.seed, "tune"));
    let listed = (tune.method == TuneMethod::Grid).then(|| space.combinations()).flatten();
    let budget = tune.trials.or(listed).unwrap_or(USUAL_TRIALS).min(MOST_TRIALS);
    let mut points = match tune.method {
        TuneMethod::Grid => space.grid(budget, &mut rng),
        TuneMethod::Random => space.scatter(base, budget, &mut rng),
        TuneMethod::Bayesian => space.scatter(base, (budget / 3).max(3).min(budget), &mut rng),
    };
    let (mut losses, mut seconds, mut failure) = (Vec::new(), 0.0, None);
    while losses.len() < points.len() {
        let specs = points[losses.len()..]
            .iter()
            .map(|point| space.apply(base, point))
            .collect::<Result<Vec<_>>>()?;
        for result in join_all(specs.iter().map(|spec| validate(&folds, spec))).await {
            let (loss, taken) = result.unwrap_or_else(|cause| {
                failure.get_or_insert(cause);
                (f64::NAN, 0.0)
            });
            losses.push(loss);
            seconds += taken;
        }
        if tune.method == TuneMethod::Bayesian && points.len() < budget {
            points.extend(bayes::propose(&space, &points, &losses, &mut rng));
        }
    }
    let ranked = order(&losses).into_iter().find(|&at| !losses[at].is_nan());
    let best = &points
        [ranked.ok_or_else(|| failure.unwrap_or_else(|| error!(ModelFailed, "No trial gave a score.")))?];
    let attempts =
        points.iter().zip(losses).map(|(point, loss)| Attempt { label: space.words(point).join(", "), loss });
    let method = word(&serde_json::json!(tune.method));
    let search =
        Search { model: String::new(), method, attempts: attempts.collect(), chosen: space.words(best) };
    Ok(Choice {
        spec: space.apply(base, best)?,
        inputs: Vec::new(),
        trace: Trace { seconds, searches: vec![search] },
    })
}
