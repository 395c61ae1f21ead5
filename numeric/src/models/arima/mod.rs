//! ARIMA around a repeating cycle, for one series with gaps.

mod filter;
mod minimise;
mod order;

use super::{ModelSpec, Range, Setting, Settings};
use crate::math::{self, stats};
use crate::{Result, fail};
use filter::{Filter, System};
use order::Candidate;
use serde::{Deserialize, Serialize};

const LEAST_READINGS: usize = 20;
/// The readings that each place in the cycle needs for its own mean.
const LEAST_CYCLES: usize = 4;

const fn whole(name: &'static str, help: &'static str, default: usize, min: usize, max: usize) -> Setting {
    Setting { name, help, range: Range::Whole { default, min, max }, search: None }
}

pub const SETTINGS: &[Setting] = &[
    Setting {
        name: "order",
        help: "Whether the order is chosen by BIC, up to p, d and q, or fixed at them.",
        range: Range::Choice(&["auto", "fixed"]),
        search: None,
    },
    whole("p", "Autoregressive terms.", 3, 0, 6),
    whole("d", "Times that the series is differenced.", 1, 0, 2),
    whole("q", "Moving-average terms.", 2, 0, 5),
    Setting {
        name: "cycle",
        help: "Whether each hour of the day (or day of the week, in daily data) may have its own mean.",
        range: Range::Flag { default: true },
        search: None,
    },
    whole(
        "history",
        "How many of the latest readings the model is fitted on.",
        4000,
        LEAST_READINGS,
        100_000,
    ),
];

/// `y - means[place in the cycle]`, differenced, follows the ARMA process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arima {
    pub ar: Vec<f64>,
    pub differences: usize,
    pub ma: Vec<f64>,
    /// One for each place in the cycle, or just one.
    pub means: Vec<f64>,
}

/// Fits on values with NaN for gaps. The cycle is `season` steps long, and the first value is at place `phase` in it.
pub fn fit(values: &[f64], season: usize, phase: usize, spec: &ModelSpec) -> Result<Arima> {
    let settings = Settings::check(spec, SETTINGS)?;
    let latest: Vec<usize> = (0..values.len())
        .rev()
        .filter(|&at| values[at].is_finite())
        .take(settings.whole("history"))
        .collect();
    let count = latest.len();
    if count < LEAST_READINGS {
        fail!(TooLittleData, "ARIMA needs at least {LEAST_READINGS} readings, and there are {count}.");
    }
    let (values, phase) = (&values[latest[count - 1]..=latest[0]], phase + latest[count - 1]);
    let (p, d, q) = (settings.whole("p"), settings.whole("d"), settings.whole("q"));
    let means = best_means(values, if settings.flag("cycle") { season } else { 1 }, phase);
    let centred = centred(values, &means, phase);
    let best = if settings.choice("order") == "fixed" {
        Candidate::start(d).refit(&centred, p.min(1), 0).refit(&centred, p, q)
    } else {
        (0..=d)
            .map(|d| Candidate::start(d).search(&centred, p, q))
            .fold(Candidate::start(0), Candidate::or_better)
    };
    if !best.score.is_finite() {
        fail!(ModelFailed, "ARIMA found no fit: the values are too large. Check the readings for faults.");
    }
    Ok(Arima { ar: best.ar(), differences: best.differences, ma: best.ma(), means })
}

/// A mean for each place in the cycle if that earns its parameters by Akaike's criterion, or else one mean.
fn best_means(values: &[f64], season: usize, phase: usize) -> Vec<f64> {
    let means = |length: usize| -> Option<Vec<f64>> {
        let mean = |place: usize| {
            let same = || {
                values
                    .iter()
                    .copied()
                    .skip((place + length - phase % length) % length)
                    .step_by(length)
                    .filter(|value| value.is_finite())
            };
            (same().count() >= LEAST_CYCLES).then(|| stats::mean(same()))
        };
        (0..length).map(mean).collect()
    };
    let flat = means(1).unwrap_or_default();
    let score = |means: &[f64]| {
        Candidate::start(0).refit(&centred(values, means, phase), 2, 0).score + 2.0 * means.len() as f64
    };
    means(season).filter(|cycle| season > 1 && score(cycle) < score(&flat)).unwrap_or(flat)
}

fn centred(values: &[f64], means: &[f64], phase: usize) -> Vec<f64> {
    let centre = |(at, value): (usize, &f64)| {
        if value.is_finite() { value - means[(phase + at) % means.len()] } else { f64::NAN }
    };
    values.iter().enumerate().map(centre).collect()
}

impl Arima {
    /// Whether it can forecast. A model from a file may have been altered.
    pub fn is_sound(&self) -> bool {
        !self.means.is_empty() && System::fits(&self.ar, self.differences, &self.ma)
    }

    /// p, d and q.
    pub fn order(&self) -> (usize, usize, usize) {
        (self.ar.len(), self.differences, self.ma.len())
    }

    /// Issue rows x leads. Each forecast rests on the values up to and including its issue row.
    pub fn forecast(&self, values: &[f64], phase: usize, issue_rows: &[usize], horizon: usize) -> Vec<f32> {
        let centred = centred(values, &self.means, phase);
        let mut filter = Filter::new(System::new(&self.ar, self.differences, &self.ma));
        let mut forecasts = vec![0.0; issue_rows.len() * horizon];
        // Starting at the first reading keeps the variance of an unknown level from growing without bound.
        let mut next = centred.iter().position(|value| !value.is_nan()).unwrap_or(usize::MAX);
        for issue in math::order(&issue_rows.iter().map(|&row| row as f64).collect::<Vec<_>>()) {
            let row = issue_rows[issue];
            while next <= row {
                filter.step(centred.get(next).copied().unwrap_or(f64::NAN));
                next += 1;
            }
            for (lead, (forecast, ahead)) in
                forecasts[issue * horizon..][..horizon].iter_mut().zip(filter.ahead()).enumerate()
            {
                *forecast = (ahead + self.means[(phase + row + 1 + lead) % self.means.len()]) as f32;
            }
        }
        forecasts
    }
}
