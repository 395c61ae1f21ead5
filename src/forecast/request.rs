//! What to forecast.

use crate::data::{Column, Frame, Kind, POLLUTANTS, Period, Time, WEATHER, distinct, label};
use crate::models::ModelSpec;
use crate::{Result, error, fail};

pub(super) const LONGEST_HORIZON: usize = 168;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// Every site if empty. The other sites inform the forecast either way.
    pub sites: Vec<String>,
    /// The first pollutant present if empty.
    pub targets: Vec<String>,
    /// In steps: 48 hours or 3 days by default, and at most 7 days of hours or 14 days.
    pub horizon: Option<usize>,
    /// The time of the last reading that may be used. By default the site's last reading of a pollutant.
    pub issued: Option<Time>,
    /// The backtest's first issue time. By default it holds out the last quarter of the history, at most a year.
    pub test_from: Option<Time>,
    /// The steps between the backtest's issue times: 23 hours or 1 day by default.
    pub every: Option<usize>,
    /// Counts the backtest's issue times back from the live one, a day apart by default, and makes them the same
    /// for all targets of a site.
    pub aligned: bool,
    pub models: Vec<ModelSpec>,
    pub seed: u64,
    /// Whether to return the fitted forecasters, for [`apply`](super::apply).
    pub keep: bool,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            sites: Vec::new(),
            targets: Vec::new(),
            horizon: None,
            issued: None,
            test_from: None,
            every: None,
            aligned: false,
            models: vec![ModelSpec::new("auto")],
            seed: 0,
            keep: false,
        }
    }
}

impl Request {
    pub fn horizon(&self, period: Period) -> Result<usize> {
        let (default, most) = if period == Period::Hour { (48, LONGEST_HORIZON) } else { (3, 14) };
        let horizon = self.horizon.unwrap_or(default);
        if !(1..=most).contains(&horizon) {
            fail!(BadStudy, "The horizon must be from 1 to {most} {}s, not {horizon}.", period.name());
        }
        Ok(horizon)
    }

    /// The sites asked for, in the order of the data.
    pub(super) fn frames<'a>(&self, frames: &'a [Frame]) -> Result<Vec<&'a Frame>> {
        if let Some(name) = self.sites.iter().find(|name| frames.iter().all(|frame| frame.site != **name)) {
            let known = listed(frames.iter().map(|frame| frame.site.as_str()).collect());
            fail!(BadStudy, "There is no site called \"{name}\". Choose one of {known}.");
        }
        Ok(frames.iter().filter(|frame| self.sites.is_empty() || self.sites.contains(&frame.site)).collect())
    }

    pub(super) fn targets<'a>(&'a self, chosen: &[&'a Frame]) -> Result<Vec<&'a str>> {
        let columns = || chosen.iter().flat_map(|frame| &frame.columns).filter(|c| last_reading(c).is_some());
        let present = |name: &str| columns().any(|column| column.info.quantity == name);
        let known = || listed(columns().map(|column| column.info.quantity.as_str()).collect());
        if let Some(name) = self.targets.iter().find(|name| !present(name)) {
            fail!(
                MissingColumn,
                "There are no readings of {} to forecast. Choose one of {}.",
                label(name),
                known()
            );
        }
        if !self.targets.is_empty() {
            return Ok(distinct(&mut self.targets.iter().map(String::as_str)));
        }
        let other =
            || columns().find(|column| is_pollution(column)).map(|column| column.info.quantity.as_str());
        let target = POLLUTANTS.into_iter().find(|name| present(name)).or_else(other);
        let none =
            || error!(MissingColumn, "There is no pollutant to forecast. Choose a target from {}.", known());
        Ok(vec![target.ok_or_else(none)?])
    }
}

fn listed(names: Vec<&str>) -> String {
    let names = distinct(&mut names.into_iter().take(200));
    names[..names.len().min(20)].join(", ") + if names.len() > 20 { " and others" } else { "" }
}

pub(super) fn last_reading(column: &Column) -> Option<usize> {
    column.values.iter().rposition(|value| !value.is_nan())
}

fn is_pollution(column: &Column) -> bool {
    let info = &column.info;
    !info.known_ahead && (info.is_pollution() || POLLUTANTS.contains(&info.quantity.as_str()))
}

/// The last row at which the site measured a pollutant.
pub(super) fn last_pollution(frame: &Frame) -> Option<usize> {
    frame.columns.iter().filter(|column| is_pollution(column)).filter_map(last_reading).max()
}

/// Whether the column has values for most of the `horizon` rows after `issue`, and reaches the last of them.
pub(super) fn covers(column: &Column, issue: usize, horizon: usize) -> bool {
    let measured = column.values.iter().skip(issue + 1).take(horizon).filter(|value| !value.is_nan()).count();
    4 * measured >= 3 * horizon && last_reading(column).is_some_and(|last| last >= issue + horizon)
}

/// The columns known ahead for a target: those that the user named, and weather that covers the horizon past the
/// last reading of a pollutant. Weather that only outlasts this site's monitors, while other sites still report,
/// was observed and not forecast.
pub(super) fn known_ahead(frames: &[Frame], frame: &Frame, target: &Column, horizon: usize) -> Vec<String> {
    let ends =
        frames.iter().filter_map(|other| Some(frame.grid.row(other.grid.time(last_pollution(other)?))));
    let end = ends.fold(last_reading(target).unwrap_or(0) as i64, i64::max) as usize;
    let known = |column: &&Column| {
        let (info, weather) = (&column.info, WEATHER.contains(&column.info.quantity.as_str()));
        let usable = info.quantity != target.info.quantity && info.kind != Kind::Category;
        usable && (info.known_ahead || (weather && covers(column, end, horizon)))
    };
    frame.columns.iter().filter(known).map(|column| column.info.quantity.clone()).collect()
}
