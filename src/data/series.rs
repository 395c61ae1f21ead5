//! One measured quantity at one site, as the file gave it.

use super::{Time, is_offset, is_span};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// In the order in which a default target is chosen.
pub const POLLUTANTS: [&str; 10] = ["pm25", "pm10", "no2", "o3", "so2", "co", "no", "nox", "nh3", "aqi"];
pub const WEATHER: [&str; 7] =
    ["temperature", "humidity", "pressure", "dew_point", "wind_speed", "wind_direction", "precipitation"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Concentration,
    /// An index or a pollutant's sub-index, which must never be indexed again.
    SubIndex,
    /// Values are positions in [`SeriesInfo::categories`].
    Category,
    /// Weather and any other number.
    #[default]
    Measurement,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Statistic {
    /// The plain reading for the step.
    #[default]
    Mean,
    #[serde(rename = "running-8h")]
    Running8h,
    #[serde(rename = "running-24h")]
    Running24h,
    #[serde(rename = "daily-max-1h")]
    DailyMax1h,
    #[serde(rename = "daily-max-8h")]
    DailyMax8h,
    Nowcast,
}

/// Whether a time stamp starts or ends the interval that it labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Stamp {
    #[default]
    Start,
    End,
}

/// A low-cost optical sensor, whose particle readings may need a correction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Sensor {
    /// The CF=1 channel of a Plantower sensor, as in PurpleAir.
    Cf1,
    /// The same sensor's "atmospheric" channel.
    Atm,
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct SeriesInfo {
    /// A name from [`POLLUTANTS`] or [`WEATHER`], or else the header. Unique within a site.
    pub quantity: String,
    /// The header in the file.
    pub column: String,
    /// `ug/m3`, `mg/m3`, `ppb`, `ppm` or another plain spelling.
    pub unit: Option<String>,
    pub kind: Kind,
    pub statistic: Statistic,
    pub known_ahead: bool,
    pub categories: Vec<String>,
    pub sensor: Option<Sensor>,
}

impl SeriesInfo {
    pub fn is_pollution(&self) -> bool {
        matches!(self.kind, Kind::Concentration | Kind::SubIndex)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Times {
    /// One value for every step from this time on.
    From(Time),
    /// Ascending and distinct, for readings that are irregular or sparse.
    At(#[serde(with = "crate::math::packed")] Vec<i64>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub info: SeriesInfo,
    /// In seconds; the median gap where readings are irregular.
    pub step: i64,
    pub stamp: Stamp,
    pub times: Times,
    /// NaN where nothing was measured.
    #[serde(with = "crate::math::packed")]
    pub values: Vec<f64>,
}

impl Series {
    pub(super) fn is_sound(&self) -> bool {
        let is_named = |&value: &f64| value.is_nan() || (value as usize) < self.info.categories.len();
        if self.info.kind == Kind::Category && !self.values.iter().all(is_named) {
            return false;
        }
        match &self.times {
            Times::From(_) => is_span(self.step, self.values.len()),
            Times::At(times) => {
                is_span(self.step, 1)
                    && times.len() == self.values.len()
                    && times.is_sorted()
                    && times.iter().all(|&time| is_offset(time))
            }
        }
    }

    pub fn time(&self, at: usize) -> Time {
        match &self.times {
            Times::From(start) => start.plus(at as i64 * self.step),
            Times::At(times) => Time(times[at]),
        }
    }

    /// The first and last stamps, with or without a value.
    pub fn span(&self) -> Option<(Time, Time)> {
        let last = self.values.len().checked_sub(1)?;
        Some((self.time(0), self.time(last)))
    }

    /// The values that were measured, in time order.
    pub fn readings(&self) -> impl DoubleEndedIterator<Item = (Time, f64)> + '_ {
        self.values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_nan())
            .map(|(at, &value)| (self.time(at), value))
    }
}
