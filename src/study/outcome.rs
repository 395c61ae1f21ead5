//! The Outcome: every number that a Study gave.

use super::Study;
use crate::compare::{Comparison, Contest};
use crate::data::{Dataset, POLLUTANTS, Time, WEATHER, distinct};
use crate::explore::Exploration;
use crate::forecast::{Forecaster, SeriesForecast};
use crate::index::IndexReport;
use crate::outlook::{OutlookReport, Remembered};
use crate::{Note, import};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use tsify::Tsify;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Outcome {
    /// The version of Hazecast that computed it.
    pub version: String,
    /// With the standard and the targets that were used filled in.
    #[serde(with = "as_text")]
    pub study: Study,
    pub data: DataSummary,
    pub forecasts: Vec<SeriesForecast>,
    pub index: Option<IndexReport>,
    pub outlook: Option<OutlookReport>,
    pub comparison: Option<Comparison>,
    pub exploration: Option<Exploration>,
    pub notes: Vec<Note>,
}

/// What the results rest on. It travels with them, so it names no site or column that they do not show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DataSummary {
    /// In seconds.
    pub step: i64,
    pub first: Time,
    pub last: Time,
    pub site_count: usize,
    /// What import dropped or assumed.
    pub notes: Vec<Note>,
    /// How many more notes there are, which quote a cell or name other sites, columns or files.
    pub other_notes: usize,
}

/// What forecasts from newer readings without training.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Models {
    pub forecasters: Vec<Forecaster>,
    pub outlook: Option<Remembered>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completed {
    pub outcome: Outcome,
    pub models: Models,
}

impl Outcome {
    /// Whether its lengths and positions agree, as figures and tables take for granted.
    pub(crate) fn is_sound(&self) -> bool {
        self.forecasts.iter().all(SeriesForecast::is_sound)
            && self.index.as_ref().is_none_or(IndexReport::is_sound)
            && self.comparison.as_ref().is_none_or(|all| all.contests.iter().all(Contest::is_sound))
            && self.exploration.as_ref().is_none_or(Exploration::is_sound)
    }

    /// Those that it has results for, each once.
    pub fn sites(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.forecasts.iter().map(|series| &series.site).collect();
        names.extend(self.outlook.iter().flat_map(|report| &report.sites).map(|site| &site.site));
        names.extend(self.index.iter().flat_map(|report| &report.sites).map(|site| &site.site));
        names.extend(self.comparison.iter().flat_map(|all| &all.contests).map(|contest| &contest.group));
        names.extend(self.exploration.iter().flat_map(|all| &all.places).map(|place| &place.name));
        distinct(&mut names.into_iter().map(String::as_str))
    }

    /// Those that it has results for, each once.
    pub fn targets(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.forecasts.iter().map(|series| &series.target.quantity).collect();
        names.extend(self.comparison.iter().flat_map(|all| &all.contests).map(|contest| &contest.target));
        let places = self.exploration.iter().flat_map(|all| &all.places);
        names.extend(places.flat_map(|place| &place.quantities).map(|profile| &profile.info.quantity));
        distinct(&mut names.into_iter().map(String::as_str))
    }

    pub(super) fn summarise(&mut self, dataset: &Dataset, import_notes: &[Note]) {
        let (sites, targets) = (self.sites(), self.targets());
        let is_shown =
            |name: &str| targets.contains(&name) || POLLUTANTS.contains(&name) || WEATHER.contains(&name);
        let mut unshown = HashSet::new();
        for site in &dataset.sites {
            unshown.extend(Some(&site.name).filter(|name| !sites.contains(&name.as_str())));
            let infos =
                site.series.iter().map(|series| &series.info).filter(|info| !is_shown(&info.quantity));
            unshown.extend(infos.flat_map(|info| [&info.quantity, &info.column]));
        }
        let may_travel = |note: &&Note| {
            import::quotes_nothing(note) && !unshown.iter().any(|name| mentions(&note.message, name))
        };
        let notes: Vec<_> = import_notes.iter().filter(may_travel).cloned().collect();
        let ((first, last), other_notes) =
            (dataset.span().unwrap_or_default(), import_notes.len() - notes.len());
        let site_count = dataset.sites.len().saturating_sub(self.study.cities.len());
        self.data = DataSummary { step: dataset.step(), first, last, site_count, notes, other_notes };
    }
}

/// Whether `name` stands in the text as whole words.
fn mentions(text: &str, name: &str) -> bool {
    !name.is_empty()
        && text.match_indices(name).any(|(at, _)| {
            !text[..at].ends_with(char::is_alphanumeric)
                && !text[at + name.len()..].starts_with(char::is_alphanumeric)
        })
}

impl Models {
    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    /// Whether saving them saves readings that they were trained on.
    pub fn holds_training_rows(&self) -> bool {
        self.all().any(Forecaster::holds_training_rows)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Forecaster> {
        self.forecasters.iter().chain(self.outlook.iter().flat_map(|outlook| &outlook.forecasters))
    }
}

impl Completed {
    /// Takes over the notes of a run on the same data, and its outlook if it has none itself.
    pub fn join(&mut self, other: Self) {
        if self.outcome.outlook.is_none() {
            self.outcome.study.outlook = other.outcome.study.outlook;
            (self.outcome.outlook, self.models.outlook) = (other.outcome.outlook, other.models.outlook);
        }
        let new: Vec<_> =
            other.outcome.notes.into_iter().filter(|note| !self.outcome.notes.contains(note)).collect();
        self.outcome.notes.extend(new);
    }
}

/// In binary formats a Study is its JSON, so it has one spelling wherever it is stored.
mod as_text {
    use super::Study;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<S: Serializer>(study: &Study, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            study.serialize(serializer)
        } else {
            serializer.serialize_str(&study.json())
        }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Study, D::Error> {
        if deserializer.is_human_readable() {
            return Study::deserialize(deserializer);
        }
        let text = String::deserialize(deserializer)?;
        super::super::parse_json(&text, "The Study", crate::ErrorKind::SavedFile).map_err(de::Error::custom)
    }
}
