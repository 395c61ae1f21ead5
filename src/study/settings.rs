//! The Study: what to compute.

use super::parse_json;
use crate::compare::{self, ComparisonSettings, Task};
use crate::data::{Exclusion, Period, Time};
use crate::explore::ExploreSettings;
use crate::index::{self, City, IndexSettings};
use crate::jobs::to_json;
use crate::models::ModelSpec;
use crate::outlook::OutlookSettings;
use crate::{ErrorKind, Result, fail, forecast};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

macro_rules! recipes {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("../../recipes/", $name, ".json")))),+] };
}

/// The name and the JSON of each published study.
pub const RECIPES: &[(&str, &str)] =
    recipes!("china-regions", "jinan-secondary", "beijing-stacking", "macau-day-ahead", "india-gwo-tree");

/// JavaScript's numbers hold no larger whole number exactly.
const LARGEST_SEED: u64 = (1 << 53) - 1;

/// An empty Study forecasts the first pollutant at every site.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Study {
    pub title: Option<String>,
    pub task: Task,
    /// Quantities such as `pm25`, or column headers. By default the first pollutant.
    pub targets: Vec<String>,
    /// By default all.
    pub sites: Vec<String>,
    /// By default hours, or days where the data has no hours.
    pub step: Option<Period>,
    /// In steps. By default 48 hours or 3 days.
    pub horizon: Option<usize>,
    /// The time of the last reading that may be used.
    pub issued: Option<Time>,
    /// The backtest's first issue time.
    pub test_from: Option<Time>,
    /// The steps between the backtest's issue times.
    pub every: Option<usize>,
    /// Inputs whose values are known beyond the issue time, such as a weather forecast.
    pub known_ahead: Vec<String>,
    pub exclude: Vec<Exclusion>,
    /// By default `auto`. An empty list trains nothing.
    #[tsify(type = "ModelSpec[] | undefined")]
    pub models: Option<Vec<ModelSpec>>,
    /// The air quality index, such as `us` or `cn`. By default it is proposed from the files.
    pub standard: Option<String>,
    pub seed: u64,
    /// Groups of sites, each indexed and forecast as one more site.
    pub cities: Vec<City>,
    /// Whether low-cost sensors are corrected.
    pub correct_sensors: bool,
    pub index: Option<IndexSettings>,
    pub outlook: Option<OutlookSettings>,
    pub comparison: Option<ComparisonSettings>,
    pub explore: Option<ExploreSettings>,
}

impl Default for Study {
    fn default() -> Self {
        Self {
            title: None,
            task: Task::Forecast,
            targets: Vec::new(),
            sites: Vec::new(),
            step: None,
            horizon: None,
            issued: None,
            test_from: None,
            every: None,
            known_ahead: Vec::new(),
            exclude: Vec::new(),
            models: None,
            standard: None,
            seed: 0,
            cities: Vec::new(),
            correct_sensors: true,
            index: None,
            outlook: None,
            comparison: None,
            explore: None,
        }
    }
}

impl Study {
    /// Reads JSON, and refuses a wrong key or value, naming it.
    pub fn parse(text: &str) -> Result<Self> {
        let study: Self = parse_json(text, "The Study", ErrorKind::BadStudy)?;
        study.check()?;
        Ok(study)
    }

    pub fn recipe(name: &str) -> Result<Self> {
        let Some((_, text)) = RECIPES.iter().find(|(known, _)| *known == name) else {
            let known: Vec<_> = RECIPES.iter().map(|(name, _)| *name).collect();
            fail!(
                BadStudy,
                "There is no Study file or recipe \"{name}\". The recipes are {}.",
                known.join(", ")
            );
        };
        Self::parse(text)
    }

    pub fn json(&self) -> String {
        to_json(self)
    }

    /// Refuses what is wrong whatever the data.
    pub fn check(&self) -> Result<()> {
        self.standard.as_deref().map(index::standard).transpose()?;
        if self.seed > LARGEST_SEED {
            fail!(BadStudy, "seed must be from 0 to {LARGEST_SEED}, not {}.", self.seed);
        }
        let Some(settings) = self.compared() else {
            return self.models.iter().flatten().try_for_each(forecast::check);
        };
        for (key, given) in [("issued", self.issued.is_some()), ("every", self.every.is_some())] {
            if given {
                fail!(
                    BadStudy,
                    "A comparison does not use {key}. Remove it, and set the split with testFrom."
                );
            }
        }
        compare::check(&self.comparison_request(), &settings)
    }

    /// Lets a comparison and an exploration go on without the columns and sites that the data lacks.
    pub fn skip_missing(&mut self) {
        self.comparison =
            self.compared().map(|settings| ComparisonSettings { skip_missing: true, ..settings });
        self.explore.iter_mut().for_each(|settings| settings.skip_missing = true);
    }

    /// Estimating and classifying are always comparisons.
    pub fn compared(&self) -> Option<ComparisonSettings> {
        self.comparison.clone().or_else(|| (self.task != Task::Forecast).then(ComparisonSettings::default))
    }

    /// A Study that names another part forecasts only if it also says something about a forecast.
    pub fn forecasts(&self) -> bool {
        if self.compared().is_some() || self.models.as_ref().is_some_and(Vec::is_empty) {
            return false;
        }
        let describes = self.index.is_some() || self.explore.is_some();
        let named = !self.targets.is_empty() || self.horizon.is_some();
        named || self.outlook.is_none() && (self.models.is_some() || !describes)
    }

    pub(super) fn index_settings(&self) -> IndexSettings {
        let (cities, correct_sensors) = (self.cities.clone(), self.correct_sensors);
        IndexSettings { cities, correct_sensors, ..self.index.clone().unwrap_or_default() }
    }

    pub(super) fn forecast_request(&self, keep: bool) -> forecast::Request {
        let usual = forecast::Request::default();
        forecast::Request {
            sites: self.sites.clone(),
            targets: self.targets.clone(),
            horizon: self.horizon,
            issued: self.issued,
            test_from: self.test_from,
            every: self.every,
            models: self.models.clone().unwrap_or(usual.models),
            seed: self.seed,
            keep,
            ..usual
        }
    }

    pub(super) fn comparison_request(&self) -> compare::Request {
        compare::Request {
            task: self.task,
            targets: self.targets.clone(),
            sites: self.sites.clone(),
            step: self.step,
            horizon: self.horizon,
            test_from: self.test_from,
            models: self.models.clone().unwrap_or_default(),
            known_ahead: self.known_ahead.clone(),
            standard: self.standard.clone(),
            seed: self.seed,
            keep: false,
        }
    }
}
