//! A model of the features for a band of leads: a ridge regression, and maybe a Learner of what that leaves.
//!
//! The ridge carries levels that training never saw, which trees and neighbours would flatten.

use super::ridge::{self, FOLDS};
use super::standard::{Standard, limit};
use crate::features::{Features, Group, Pair, Scene, from_log, sample, to_log};
use crate::math::derive_seed;
use crate::math::kernels::dot_f32;
use crate::models::{Fitted, Inputs, MOST_STEPS, ModelSpec, Rows, Targets, Training};
use crate::search::{Pipeline, Table, fit_locally, reads_steps, steps_asked};
use crate::{Result, fail};
use serde::{Deserialize, Serialize};
use std::ops::Range;

const LEAST_ROWS: usize = 8;
/// Over fewer days the seasons have not repeated, and a model would take their features for a trend and extend it.
const SEASONAL_DAYS: i64 = 500;
/// How far a predicted logarithm may rise above the latest reading's, so that a wild reading is not multiplied.
const HEADROOM: f32 = 0.7;
/// Errors grow as this power of the forecast.
const GROWTH: f32 = 0.5;
/// Rows are predicted this many at a time.
const BATCH: usize = 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    /// Whether peers add training rows.
    pub pooled: bool,
    /// About how many rows to train on.
    pub rows: usize,
    /// Learns what a ridge on the anchor leaves. Without one, the ridge reads every feature.
    pub learner: Option<ModelSpec>,
    /// Whether the learner is the user's, which may be tuned, stacked, corrected or recurrent.
    pub wrapped: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Rest {
    Nothing,
    Plain(Fitted),
    /// `steps` is 0 unless it reads windows.
    Wrapped {
        pipeline: Pipeline,
        steps: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Regression {
    /// Whether the ridge predicts a logarithm.
    positive: bool,
    standard: Standard,
    /// The intercept, then a slope for each leading feature.
    #[serde(with = "crate::math::packed")]
    slopes: Vec<f32>,
    rest: Rest,
    /// The deviation of what the ridge leaves, which is the unit of the Learner's target.
    leftover: f32,
    /// Added to a predicted logarithm, because undoing it alone would fall short of the mean.
    lift: f32,
}

impl Regression {
    pub fn fit(
        design: &Design,
        scene: &Scene,
        leads: Range<usize>,
        cutoff: usize,
        seed: u64,
    ) -> Result<Self> {
        let sites = if design.pooled { scene.sites.len() } else { 1 };
        let pairs = sample(scene, sites, leads.clone(), cutoff, design.rows, derive_seed(seed, "rows"));
        if pairs.len() < LEAST_ROWS {
            fail!(
                TooLittleData,
                "There are too few readings to learn from. Add a longer history or shorten the horizon."
            );
        }
        let (features, width) = (scene.features(0), scene.features(0).width());
        let mut x = Vec::with_capacity(pairs.len() * width);
        pairs.iter().for_each(|pair| scene.features(pair.site).push_row(pair.issue, pair.lead, &mut x));
        let encode =
            |pair: &Pair| scene.features(pair.site).encode(pair.issue, pair.observed).clamp(-50.0, 50.0);
        let (plain, positive): (Vec<f32>, _) =
            (pairs.iter().map(encode).collect(), scene.recipe.target.positive);
        let y: Vec<f32> =
            plain.iter().map(|&y| if positive { to_log((y + 1.0).max(0.0)) } else { y }).collect();
        let mut weights: Vec<f32> = pairs.iter().map(|pair| pair.weight).collect();
        let (first, last) = span(scene, &pairs);
        let muted: &[Group] =
            if last - first < SEASONAL_DAYS * scene.day() as i64 { &[Group::Season] } else { &[] };
        let standard = Standard::of(&x, width).muting(features, muted);
        standard.apply(features, &mut x);

        let used = if design.learner.is_some() { Features::ANCHOR } else { width };
        let days = pairs.chunk_by(|a, b| a.issue / scene.day() == b.issue / scene.day()).count();
        let penalty = 100.0 * (leads.start as f64 / scene.day() as f64).min(1.0) / days as f64;
        let slopes = ridge::fit(&x, width, used, &y, &weights, &folds(scene, &pairs), penalty);
        let mut model = Self { positive, standard, slopes, rest: Rest::Nothing, leftover: 1.0, lift: 0.0 };
        let fitted = model.linear(&x, width);
        if positive {
            model.lift = lift(&fitted, &y, &weights);
        }
        let Some(spec) = &design.learner else { return Ok(model) };

        // The Learner's target is no logarithm, so its squared errors aim at the mean.
        let mut left = plain;
        for (at, pair) in pairs.iter().enumerate() {
            let (forecast, unit) = model.plain(scene.features(pair.site), pair.issue, fitted[at]);
            left[at] = (left[at] - forecast) / unit;
            // Dividing by the unit must not make the errors in a peak count for less.
            weights[at] *= unit * unit.sqrt();
        }
        model.leftover =
            (left.iter().map(|left| left * left).sum::<f32>() / left.len() as f32).sqrt().max(1e-6);
        left.iter_mut().for_each(|left| *left /= model.leftover);
        limit(&mut x);
        model.rest = if design.wrapped {
            let seconds = |row: usize| scene.sites[0].grid.time(row).0;
            let table = Table {
                weights,
                issued: pairs.iter().map(|pair| seconds(pair.issue)).collect(),
                due: pairs.iter().map(|pair| seconds(pair.issue + pair.lead)).collect(),
                ..Table::flat(x, width, left)
            };
            model.fit_wrapped(spec, scene, &pairs, table, seed)?
        } else {
            let (x, y) = (Inputs::flat(&x, width), Targets::Values { values: &left, outputs: 1 });
            let training = Training { rows: Rows { x, y, weights: Some(&weights) }, validation: None, seed };
            Rest::Plain(spec.learner()?.fit(&training)?)
        };
        Ok(model)
    }

    fn fit_wrapped(
        &self,
        spec: &ModelSpec,
        scene: &Scene,
        pairs: &[Pair],
        mut table: Table,
        seed: u64,
    ) -> Result<Rest> {
        let (features, mut steps) = (scene.features(0), 0);
        if reads_steps(spec) {
            steps = steps_asked(spec).unwrap_or(scene.day().max(7));
            let mut x = Vec::new();
            for (at, pair) in pairs.iter().enumerate() {
                self.standard.push_window(features, pair.issue, steps, table.row(at), &mut x);
            }
            let (columns, extras) = (features.step(0).count(), features.of_time_forecast().count());
            table = Table { x, steps, columns, extras, ..table };
        }
        Ok(Rest::Wrapped { pipeline: fit_locally(table, spec, seed)?, steps })
    }

    /// The forecasts for pairs of issue row and lead. The groups in `muted` stand at their training means.
    pub fn predict(&self, features: &Features, pairs: &[(usize, usize)], muted: &[Group]) -> Vec<f32> {
        let (width, standard) = (features.width(), self.standard.muting(features, muted));
        let (mut forecasts, mut x) = (Vec::with_capacity(pairs.len()), Vec::new());
        for pairs in pairs.chunks(BATCH) {
            x.clear();
            pairs.iter().for_each(|&(issue, lead)| features.push_row(issue, lead, &mut x));
            standard.apply(features, &mut x);
            let sums = self.linear(&x, width);
            limit(&mut x);
            let rest = match &self.rest {
                Rest::Nothing => vec![0.0; pairs.len()],
                Rest::Plain(learner) => learner.predict(&Inputs::flat(&x, width)),
                Rest::Wrapped { pipeline, steps: 0 } => pipeline.predict(&x),
                Rest::Wrapped { pipeline, steps } => {
                    let mut windows = Vec::new();
                    for (&(issue, _), row) in pairs.iter().zip(x.chunks(width)) {
                        standard.push_window(features, issue, *steps, row, &mut windows);
                    }
                    pipeline.predict(&windows)
                }
            };
            for ((&(issue, _), sum), rest) in pairs.iter().zip(sums).zip(rest) {
                let (forecast, unit) = self.plain(features, issue, sum);
                let corrected = features.decode(issue, forecast + unit * self.leftover * rest);
                let knee = if self.positive { features.decode(issue, forecast) / 2.0 } else { 0.0 };
                forecasts.push(ease_toward_zero(corrected, knee));
            }
        }
        forecasts
    }

    pub fn is_sound(&self, features: &Features) -> bool {
        let width = features.width();
        let window = |steps: usize| steps * features.step(0).count() + features.of_time_forecast().count();
        self.standard.is_sound(width)
            && !self.slopes.is_empty()
            && match &self.rest {
                Rest::Nothing => true,
                Rest::Plain(learner) => learner.is_sound(width),
                Rest::Wrapped { pipeline, steps: 0 } => pipeline.is_sound(width),
                Rest::Wrapped { pipeline, steps } => {
                    *steps <= MOST_STEPS && pipeline.is_sound(window(*steps))
                }
            }
    }

    /// The user's model, if this is one.
    pub fn pipeline(&self) -> Option<&Pipeline> {
        if let Rest::Wrapped { pipeline, .. } = &self.rest { Some(pipeline) } else { None }
    }

    fn linear(&self, x: &[f32], width: usize) -> Vec<f32> {
        x.chunks(width).map(|row| self.slopes[0] + dot_f32(&self.slopes[1..], row)).collect()
    }

    /// The ridge's prediction in usual moves from the level, and the unit in which a Learner corrects it.
    fn plain(&self, features: &Features, issue: usize, sum: f32) -> (f32, f32) {
        if !self.positive {
            return (sum, 1.0);
        }
        let log = (sum + self.lift).min(features.now(issue).max(1.5) + HEADROOM);
        (from_log(log) - 1.0, (GROWTH * log).exp())
    }
}

/// A correction that is added can take a concentration through zero, which no mean reaches. Below a positive `knee`
/// it therefore acts as a factor, with the same slope where the two meet.
fn ease_toward_zero(value: f32, knee: f32) -> f32 {
    if knee > 0.0 && value < knee { knee * (value / knee - 1.0).exp() } else { value }
}

/// A pair's issue time, as a row of the forecast site.
fn time(scene: &Scene, pair: &Pair) -> i64 {
    scene.sites[pair.site].offset + pair.issue as i64
}

fn span(scene: &Scene, pairs: &[Pair]) -> (i64, i64) {
    let times = pairs.iter().map(|pair| time(scene, pair));
    times.fold((i64::MAX, i64::MIN), |(first, last), time| (first.min(time), last.max(time)))
}

/// Deals blocks of time to the folds in turn, so that each fold sees all seasons. All sites share the blocks, because
/// they share the weather.
fn folds(scene: &Scene, pairs: &[Pair]) -> [Vec<usize>; FOLDS] {
    let (first, last) = span(scene, pairs);
    let block = ((last - first) / (2 * FOLDS as i64) + 1).min(50 * scene.day() as i64);
    let mut folds = [const { Vec::new() }; FOLDS];
    for (row, pair) in pairs.iter().enumerate() {
        folds[((time(scene, pair) - first) / block) as usize % FOLDS].push(row);
    }
    folds
}

/// What to add to the predicted logarithms so that, undone, they have the mean of the targets.
fn lift(fitted: &[f32], logs: &[f32], weights: &[f32]) -> f32 {
    let total = |logs: &[f32]| -> f64 {
        logs.iter().zip(weights).map(|(log, weight)| f64::from(weight * log.min(5.0).exp())).sum()
    };
    (total(logs) / total(fitted)).ln() as f32
}
