//! The 80% interval, by adaptive conformal prediction.
//!
//! An error is measured in a unit that grows with the forecast and the season's level, times the usual error at its
//! lead. Each bound is a number of those units, which rises after a miss and sinks otherwise, so that misses settle at
//! 10% a side whatever the errors' distribution.

use serde::{Deserialize, Serialize};
use std::ops::Range;

const MISSES: f32 = 0.1;
/// The 90% quantile of a normal distribution, in mean absolute errors.
const NORMAL_REACH: f32 = 1.6;
/// How far a day of misses moves a bound in the long run. It starts higher, to forget the first guess.
const RATE: f32 = 0.1;
/// The usual error at a lead looks back about this many days.
const MEMORY_DAYS: f32 = 120.0;
/// The first guess of the usual error counts as this many days.
const GUESS_DAYS: f32 = 2.0;

/// What is known about the target at an issue time.
#[derive(Clone, Copy)]
pub struct Moment {
    /// The size of the target's usual moves.
    pub size: f32,
    /// The steps since the last reading.
    pub age: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intervals {
    positive: bool,
    /// The mean absolute error at each lead, in units, and the days that it rests on.
    usual: Vec<(f32, f32)>,
    /// For each band of leads, how many usual errors the interval reaches down and up, and the days they rest on.
    reach: Vec<[f32; 3]>,
}

fn unit(positive: bool, forecast: f32, size: f32) -> f32 {
    let share = if positive { (forecast.max(0.0) / size + 0.1).sqrt() } else { 1.0 };
    if size > 0.0 { size * share * share.sqrt() } else { 0.0 }
}

impl Intervals {
    /// The first guess comes from how much the readings in `history` changed over each lead.
    pub fn new(positive: bool, history: &[f32], sizes: &[f32], horizon: usize, bands: usize) -> Self {
        let mut guess = 0.5;
        let usual = (1..=horizon).map(|lead| {
            let rows = (0..history.len().saturating_sub(lead)).rev().step_by((history.len() / 300) | 1);
            let moves = rows.map(|row| (history[row + lead] - history[row]).abs() / sizes[row]);
            let mean = crate::math::stats::mean(
                moves.filter(|moved| moved.is_finite()).map(|moved| moved.min(5.0).into()),
            );
            guess = if mean.is_nan() { guess } else { mean as f32 };
            (guess, GUESS_DAYS)
        });
        Self { positive, usual: usual.collect(), reach: vec![[NORMAL_REACH, NORMAL_REACH, 0.0]; bands] }
    }

    pub fn is_sound(&self, horizon: usize, bands: usize) -> bool {
        self.usual.len() == horizon && self.reach.len() == bands
    }

    /// The lower and upper bounds of a path. They widen with the lead, and a gap before the issue time adds to it.
    pub fn bounds(&self, path: &[f32], moment: Moment, bands: &[Range<usize>]) -> Vec<(f32, f32)> {
        let mut widest = 0.0f32;
        let widths = self.usual.iter().map(|&(usual, _)| {
            widest = widest.max(usual);
            widest
        });
        let widths: Vec<f32> = widths.collect();
        let mut bounds = Vec::with_capacity(path.len());
        for (leads, &[down, up, _]) in bands.iter().zip(&self.reach) {
            bounds.extend(leads.clone().map(|lead| {
                let forecast = path[lead - 1];
                let width = widths[(lead - 1 + moment.age).min(widths.len() - 1)];
                let width = width * unit(self.positive, forecast, moment.size);
                (forecast - down * width, forecast + up * width)
            }));
        }
        bounds
    }

    /// Takes in the error at one lead of a forecast issued at `moment`, worth `days` days at that lead.
    pub fn observe_error(&mut self, lead: usize, forecast: f32, observed: f32, moment: Moment, days: f32) {
        let error = (observed - forecast).abs() / unit(self.positive, forecast, moment.size);
        if moment.age < lead && error.is_finite() {
            let (usual, seen) = &mut self.usual[lead - 1];
            *seen = MEMORY_DAYS.min(*seen + days);
            // One wild reading must not widen a season of intervals.
            *usual += (error.min(8.0 * *usual + 0.05) - *usual) * days / *seen;
        }
    }

    /// Takes in whether an interval missed below and above, worth `days` days in its band.
    pub fn observe_misses(&mut self, band: usize, missed: [bool; 2], days: f32) {
        let [down, up, seen] = &mut self.reach[band];
        *seen += days;
        let rate = days * RATE.max(5.0 / (*seen + 10.0));
        for (reach, missed) in [down, up].into_iter().zip(missed) {
            *reach = (*reach + rate * (f32::from(missed) - MISSES)).clamp(0.0, 10.0);
        }
    }
}
