//! Past errors as whole paths, to be laid over another forecast.

use crate::data::Time;
use crate::forecast::Paths;
use crate::math::packed;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The mean of a few weeks' errors is mostly the luck of the weather. With this many paths, half of it is believed.
const PATHS_TO_BELIEVE_BIAS: f32 = 200.0;

/// Issue times x leads, NaN where there was no forecast.
#[derive(Serialize, Deserialize)]
pub struct Forecast {
    #[serde(with = "packed")]
    values: Vec<f32>,
    /// The width of the 80% interval, which follows the forecast's level, the season and the lead.
    #[serde(with = "packed")]
    widths: Vec<f32>,
    horizon: usize,
}

/// The errors of one series, each in widths of its forecast's interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ErrorPaths {
    pub site: String,
    pub quantity: String,
    /// Issue times x leads.
    #[serde(with = "packed")]
    errors: Vec<f32>,
    /// Whether enough of each path was measured for it to be the issue time's own.
    pub measured: Vec<bool>,
}

/// The errors of every series of a site or city, at the same issue times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PastErrors {
    pub issued: Vec<Time>,
    pub paths: Vec<ErrorPaths>,
}

/// The ways that one forecast could turn out.
pub struct Ensemble<'a> {
    centre: Vec<f32>,
    widths: &'a [f32],
    errors: &'a [f32],
}

impl Forecast {
    pub fn unknown(issues: usize, horizon: usize) -> Self {
        let values = vec![f32::NAN; issues * horizon];
        Self { widths: values.clone(), values, horizon }
    }

    fn leads(&self, issue: usize) -> Range<usize> {
        issue * self.horizon..(issue + 1) * self.horizon
    }

    /// Takes the path of issue time `from` in `paths`, if they have it.
    pub fn set(&mut self, issue: usize, paths: &Paths, from: usize) {
        for (to, from) in
            self.leads(issue).zip(self.leads(from)).filter(|&(_, from)| from < paths.upper.len())
        {
            (self.values[to], self.widths[to]) =
                (paths.forecast[from], paths.upper[from] - paths.lower[from]);
        }
    }

    /// The errors of the first `issues` paths, given what was measured at each issue time and lead.
    pub fn errors(
        &self,
        site: &str,
        quantity: &str,
        issues: usize,
        observed: &dyn Fn(usize, usize) -> f64,
    ) -> ErrorPaths {
        let (mut errors, mut measured, mut path) = (Vec::new(), Vec::new(), vec![0.0; self.horizon]);
        for issue in 0..issues {
            let error = |(lead, at): (usize, usize)| {
                (observed(issue, lead) as f32 - self.values[at]) / self.widths[at]
            };
            let own: Vec<f32> = self.leads(issue).enumerate().map(error).collect();
            measured.push(own.iter().filter(|error| error.is_finite()).count() * 2 > self.horizon);
            // A gap repeats the error before it, and an outage the path before it.
            if measured[issue] {
                let mut last = own.iter().copied().find(|error| error.is_finite()).unwrap_or(0.0);
                for (kept, error) in path.iter_mut().zip(own) {
                    last = if error.is_finite() { error } else { last };
                    *kept = last;
                }
            }
            errors.extend(&path);
        }
        ErrorPaths { site: site.to_owned(), quantity: quantity.to_owned(), errors, measured }
    }

    /// The forecast of one issue time, with the errors of the `known` ones.
    pub fn ensemble<'a>(
        &'a self,
        issue: usize,
        paths: Option<&'a ErrorPaths>,
        known: &[usize],
    ) -> Ensemble<'a> {
        let (values, widths) = (&self.values[self.leads(issue)], &self.widths[self.leads(issue)]);
        let Some(ErrorPaths { errors, .. }) = paths.filter(|_| !known.is_empty()) else {
            return Ensemble { centre: values.to_vec(), widths, errors: &[] };
        };
        let mut sums = vec![0.0; self.horizon];
        for &past in known {
            sums.iter_mut().zip(&errors[self.leads(past)]).for_each(|(sum, error)| *sum += error);
        }
        let count = known.len() as f32;
        let doubted = PATHS_TO_BELIEVE_BIAS / (PATHS_TO_BELIEVE_BIAS + count) / count;
        let centre =
            (0..self.horizon).map(|lead| values[lead] - doubted * sums[lead] * widths[lead]).collect();
        Ensemble { centre, widths, errors }
    }
}

impl PastErrors {
    pub fn is_sound(&self, horizon: usize) -> bool {
        let issues = self.issued.len();
        let is_whole = |paths: &ErrorPaths| {
            paths.measured.len() == issues && paths.errors.len() == issues.saturating_mul(horizon)
        };
        self.paths.iter().all(is_whole)
    }
}

impl Ensemble<'_> {
    /// Writes what would be measured if the forecast erred as that of issue time `like` did, or not at all.
    pub fn write(&self, like: Option<usize>, outcome: &mut [f64]) {
        let Some(like) = like.filter(|_| !self.errors.is_empty()) else {
            return outcome.iter_mut().zip(&self.centre).for_each(|(value, &centre)| *value = centre.into());
        };
        let errors = self.errors[like * self.centre.len()..].iter().zip(self.widths);
        for ((value, centre), (error, width)) in outcome.iter_mut().zip(&self.centre).zip(errors) {
            *value = (centre + error * width).clamp(0.0, f32::INFINITY).into();
        }
    }
}
