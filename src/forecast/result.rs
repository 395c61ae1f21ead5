//! What a forecast run returns for one target at one site.

use super::request::LONGEST_HORIZON;
use crate::Note;
use crate::data::{Grid, SeriesInfo, Time};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Issue times x leads, row-major. `lower..upper` is the 80% interval.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Paths {
    #[serde(with = "crate::math::packed::or_list")]
    pub forecast: Vec<f32>,
    #[serde(with = "crate::math::packed::or_list")]
    pub lower: Vec<f32>,
    #[serde(with = "crate::math::packed::or_list")]
    pub upper: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Backtest {
    pub issued: Vec<Time>,
    /// Issue times x leads, NaN where nothing was measured.
    #[serde(with = "crate::math::packed::or_list")]
    pub observed: Vec<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
#[tsify(rename = "ModelRole")]
pub enum Role {
    /// One of the Study's models.
    #[default]
    Chosen,
    /// A chosen model again, without its known-ahead inputs.
    WithoutKnownAhead,
    Baseline,
}

/// The backtest's errors over the leads `from..=to`, on measured values. All models share the same rows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct LeadScore {
    pub from: usize,
    pub to: usize,
    pub count: usize,
    pub rmse: f64,
    pub mae: f64,
    /// The mean of forecast minus observed.
    pub bias: f64,
    /// The share of persistence's RMSE that the model removes.
    pub skill: f64,
    /// The share of measured values inside the 80% interval.
    pub coverage: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Contribution {
    /// A group of inputs, in plain words.
    pub group: String,
    /// What the group adds at each lead, in the target's unit.
    pub values: Vec<f32>,
}

/// Why the live forecast is what it is: at each lead, `usual` plus the parts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Explanation {
    /// The forecast if every input stood at its average.
    pub usual: Vec<f32>,
    /// The largest first.
    pub parts: Vec<Contribution>,
    pub summary: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ModelForecast {
    pub model: String,
    #[tsify(type = "ModelRole")]
    pub role: Role,
    /// Why the model could not run. Its paths are then empty.
    pub failure: Option<String>,
    /// The one path that starts at [`SeriesForecast::issued`].
    pub live: Paths,
    pub backtest: Paths,
    pub by_lead: Vec<LeadScore>,
    /// The last band holds all leads. Empty, like `by_lead`, where the data is too short for a backtest.
    pub by_band: Vec<LeadScore>,
    /// Says so where the live forecast is a baseline's, because nothing has beaten it.
    pub fallback: Option<String>,
    pub why: Option<Explanation>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SeriesForecast {
    pub site: String,
    pub target: SeriesInfo,
    /// The times of `recent`, which go on into the forecast.
    pub grid: Grid,
    /// The latest readings, ending at `issued`.
    pub recent: Vec<f32>,
    /// The time of the last reading that was used.
    pub issued: Time,
    pub horizon: usize,
    pub backtest: Backtest,
    /// The inputs that were taken as known ahead.
    pub known_ahead: Vec<String>,
    /// The Study's models in its order, the same without known-ahead inputs if there are any, then the baselines.
    pub models: Vec<ModelForecast>,
    pub notes: Vec<Note>,
}

impl Paths {
    /// Whether it has this many values, or none.
    pub(super) fn holds(&self, values: usize) -> bool {
        let length = self.forecast.len();
        (length == values || length == 0) && self.lower.len() == length && self.upper.len() == length
    }
}

impl SeriesForecast {
    pub(crate) fn is_sound(&self) -> bool {
        let tested = self.backtest.issued.len().saturating_mul(self.horizon);
        (1..=LONGEST_HORIZON).contains(&self.horizon)
            && self.backtest.observed.len() == tested
            && self.models.iter().all(|model| model.live.holds(self.horizon) && model.backtest.holds(tested))
    }
}
