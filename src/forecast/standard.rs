//! Rows of features, standardised as the training rows were.

use crate::features::{Features, Group};
use crate::math::kernels::{cut_off, standardise, within};
use serde::{Deserialize, Serialize};

/// Standardised features are cut off here, so that one wild reading of an input cannot throw a forecast.
const LIMIT: f32 = 5.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standard {
    #[serde(with = "crate::math::packed")]
    means: Vec<f32>,
    /// One over each feature's deviation, or 0 for a constant.
    #[serde(with = "crate::math::packed")]
    factors: Vec<f32>,
}

impl Standard {
    /// Measures at most a few thousand of the rows.
    pub fn of(x: &[f32], width: usize) -> Self {
        let rows = || x.chunks(width).step_by((x.len() / width / 2_000) | 1);
        let (count, mut means, mut squares) = (rows().count() as f32, vec![0.0; width], vec![0.0f32; width]);
        rows().for_each(|row| means.iter_mut().zip(row).for_each(|(sum, value)| *sum += value));
        means.iter_mut().for_each(|sum| *sum /= count);
        for row in rows() {
            squares
                .iter_mut()
                .zip(row)
                .zip(&means)
                .for_each(|((sum, value), mean)| *sum += (value - mean).powi(2));
        }
        let factor = |(squares, mean): (&f32, &f32)| {
            let deviation = (squares / count).sqrt();
            if deviation > 1e-4 * (1.0 + mean.abs()) { 1.0 / deviation } else { 0.0 }
        };
        Self { factors: squares.iter().zip(&means).map(factor).collect(), means }
    }

    pub fn is_sound(&self, width: usize) -> bool {
        self.means.len() == width && self.factors.len() == width
    }

    /// The same, but with the features of some groups always at their means.
    pub fn muting(&self, features: &Features, muted: &[Group]) -> Self {
        let factor = |(&factor, group): (&f32, &Group)| if muted.contains(group) { 0.0 } else { factor };
        Self {
            means: self.means.clone(),
            factors: self.factors.iter().zip(&features.groups).map(factor).collect(),
        }
    }

    /// The target's own recent levels are not cut off, so that a linear model can follow a new peak.
    pub fn apply(&self, features: &Features, x: &mut [f32]) {
        let limit = |group: &Group| if *group == Group::Recent { f32::MAX } else { LIMIT };
        let limits: Vec<f32> = features.groups.iter().map(limit).collect();
        x.chunks_mut(limits.len()).for_each(|row| standardise(row, &self.means, &self.factors, &limits));
    }

    /// Adds the inputs' latest values at each of the `steps` rows that end at `issue`, and then those features of
    /// the standardised `row` that describe the time forecast.
    pub fn push_window(
        &self,
        features: &Features,
        issue: usize,
        steps: usize,
        row: &[f32],
        windows: &mut Vec<f32>,
    ) {
        for back in (0..steps).rev() {
            let values = features.step(issue.saturating_sub(back));
            windows
                .extend(values.map(|(at, value)| within((value - self.means[at]) * self.factors[at], LIMIT)));
        }
        windows.extend(features.of_time_forecast().map(|at| row[at]));
    }
}

/// Cuts off every feature, for models that know nothing beyond their training range.
pub fn limit(x: &mut [f32]) {
    x.chunks_mut(1_024).for_each(|values| cut_off(values, LIMIT));
}
