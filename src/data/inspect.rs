//! A summary of what was read, in the file's own step and units.

use super::{DAY, Dataset, HOUR, Kind, Question, Statistic, Time};
use crate::{Note, math::kernels::count_and_sum};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Inspection {
    /// In seconds.
    pub step: i64,
    pub first: Time,
    pub last: Time,
    pub sites: Vec<String>,
    pub series: Vec<SeriesSummary>,
    pub notes: Vec<Note>,
    pub questions: Vec<Question>,
    pub country: Option<String>,
    pub standard: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct SeriesSummary {
    pub site: String,
    pub quantity: String,
    pub column: String,
    pub unit: Option<String>,
    pub count: usize,
    /// None for categories.
    pub mean: Option<f64>,
    pub kind: Kind,
    pub statistic: Statistic,
    /// In seconds.
    pub step: i64,
}

impl Dataset {
    /// The first and last stamps, with or without a value.
    pub fn span(&self) -> Option<(Time, Time)> {
        let spans = self.sites.iter().flat_map(|site| &site.series).filter_map(|series| series.span());
        spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    pub fn inspect(&self) -> Inspection {
        let mut summaries = Vec::new();
        for site in &self.sites {
            summaries.extend(site.series.iter().map(|series| {
                let (count, sum) = count_and_sum(&series.values);
                SeriesSummary {
                    site: site.name.clone(),
                    quantity: series.info.quantity.clone(),
                    column: series.info.column.clone(),
                    unit: series.info.unit.clone(),
                    count,
                    mean: Some(sum / count as f64)
                        .filter(|mean| series.info.kind != Kind::Category && !mean.is_nan()),
                    kind: series.info.kind,
                    statistic: series.info.statistic,
                    step: series.step,
                }
            }));
        }
        let mut notes = self.notes.clone();
        if let Err(reason) = self.check_forecastable() {
            notes.push(Note::new("cannot-forecast", reason.message));
        }
        let (first, last) = self.span().unwrap_or_default();
        Inspection {
            step: self.step(),
            first,
            last,
            sites: self.sites.iter().map(|site| site.name.clone()).collect(),
            series: summaries,
            notes,
            questions: self.questions.clone(),
            country: self.country.clone(),
            standard: self.standard.clone(),
        }
    }
}

/// Words that follow "every": "hour", "15 minutes", "3 days".
pub fn describe_step(seconds: i64) -> String {
    let (length, name) = [(DAY, "day"), (HOUR, "hour"), (60, "minute")]
        .into_iter()
        .find(|(length, _)| seconds % length == 0)
        .unwrap_or((1, "second"));
    if seconds == length { name.to_owned() } else { format!("{} {name}s", seconds / length) }
}
