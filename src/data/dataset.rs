//! All that was read from the user's files.

use super::{HOUR, POLLUTANTS, Period, Question, Series, Times, describe_step, is_offset};
use crate::math::kernels::count_and_sum;
use crate::{Note, Result, fail};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use tsify::Tsify;

/// The least that leaves something to learn from and something to test on.
const LEAST_HOURS: usize = 72;
const LEAST_DAYS: usize = 30;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    pub sites: Vec<Site>,
    pub notes: Vec<Note>,
    pub questions: Vec<Question>,
    /// Where the files say they come from, as a lower-case ISO 3166 code (`gb`, `cn`), or `eu`.
    pub country: Option<String>,
    /// The standard that the files' own index columns follow, where they tell.
    pub standard: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Clock {
    #[default]
    Local,
    Utc,
}

/// A place with its series, all on one clock. A site that is named but has no readings has no series.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub name: String,
    pub clock: Clock,
    /// Seconds by which the site's own time is ahead of UTC, where known.
    pub utc_offset: Option<i64>,
    pub series: Vec<Series>,
}

/// Each name once, in the order of first appearance.
pub fn distinct<'a>(names: &mut dyn Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|name| seen.insert(*name)).collect()
}

impl Site {
    pub(crate) fn is_sound(&self) -> bool {
        self.utc_offset.is_none_or(is_offset) && self.series.iter().all(Series::is_sound)
    }

    pub fn get(&self, quantity: &str) -> Option<&Series> {
        self.series.iter().find(|series| series.info.quantity == quantity)
    }

    /// The first pollutant, or else the first series.
    pub fn main_series(&self) -> Option<&Series> {
        POLLUTANTS.iter().find_map(|quantity| self.get(quantity)).or(self.series.first())
    }

    /// Whether daily results are for days in UTC, because the site's offset has not been given.
    pub fn has_utc_days(&self) -> bool {
        self.clock == Clock::Utc && self.utc_offset.is_none()
    }

    /// Why a quantity cannot be forecast here, in a sentence or two; None if it can.
    pub fn obstacle(&self, quantity: &str, period: Period) -> Option<String> {
        let name = super::label(quantity);
        let Some(series) = self.get(quantity) else {
            return Some(format!("{} has no readings of {name}.", self.name));
        };
        if series.step > period.seconds() {
            return Some(format!(
                "{name} is measured every {}, so it cannot be forecast by the {}.",
                describe_step(series.step),
                period.name()
            ));
        }
        let frame;
        let values = if series.step == period.seconds() && matches!(series.times, Times::From(_)) {
            &series.values
        } else {
            frame = Site { series: vec![series.clone()], name: String::new(), ..*self }.frame(period);
            frame.columns.first().map_or(&[][..], |column| &column.values)
        };
        let (count, _) = count_and_sum(values);
        let enough_pairs = count.div_ceil(10);
        let pairs = values.windows(2).filter(|pair| !(pair[0] + pair[1]).is_nan()).take(enough_pairs).count();
        let (least, step) = (if period == Period::Hour { LEAST_HOURS } else { LEAST_DAYS }, period.name());
        if count < least {
            Some(format!(
                "{name} has enough readings for only {count} {step}{}, and a forecast needs at least {least}. \
                 Add files that cover a longer time.",
                if count == 1 { "" } else { "s" }
            ))
        } else if pairs < enough_pairs {
            Some(format!(
                "{name} is {} measured on two consecutive {step}s, so there is no way to learn how one {step} \
                 leads to the next. Use a monitor that reports every {step}.",
                if pairs == 0 { "never" } else { "hardly ever" }
            ))
        } else {
            None
        }
    }
}

impl Dataset {
    /// In seconds: the step that most sites' main series have, and the shortest of those that tie.
    pub fn step(&self) -> i64 {
        let mut steps: Vec<i64> =
            self.sites.iter().filter_map(|site| Some(site.main_series()?.step)).collect();
        steps.sort_unstable();
        steps.chunk_by(|a, b| a == b).rev().max_by_key(|same| same.len()).map_or(HOUR, |same| same[0])
    }

    /// The finest period at which the data can be forecast.
    pub fn period(&self) -> Period {
        if self.step() <= HOUR { Period::Hour } else { Period::Day }
    }

    pub fn site(&self, name: &str) -> Option<&Site> {
        self.sites.iter().find(|site| site.name == name)
    }

    /// Every quantity once, in the order of first appearance.
    pub fn quantities(&self) -> Vec<&str> {
        distinct(&mut self.sites.iter().flat_map(|site| &site.series).map(|series| &*series.info.quantity))
    }

    /// The first pollutant present, or else an index or concentration of another name.
    pub fn default_target(&self) -> Option<&str> {
        let present = |quantity: &&str| self.sites.iter().any(|site| site.get(quantity).is_some());
        POLLUTANTS.into_iter().find(present).or_else(|| {
            let mut all = self.sites.iter().flat_map(|site| &site.series);
            all.find(|series| series.info.is_pollution()).map(|series| series.info.quantity.as_str())
        })
    }

    /// Fails with the reason if the default target can be forecast at no site.
    pub fn check_forecastable(&self) -> Result<()> {
        let Some(target) = self.default_target() else {
            fail!(
                MissingColumn,
                "There is no pollutant to forecast, only {}. Add a file with pollutant readings, or choose one of \
                 these as the target.",
                self.quantities()
                    .iter()
                    .take(8)
                    .map(|name| super::label(name))
                    .collect::<Vec<_>>()
                    .join(", ")
            );
        };
        self.check_targets(&[target.to_owned()], &[], self.period())
    }

    /// Fails with the reason if some of `sites` measure a target and none can forecast one. No sites means all.
    pub fn check_targets(&self, targets: &[String], sites: &[String], period: Period) -> Result<()> {
        let mut reason = None;
        for site in self.sites.iter().filter(|site| sites.is_empty() || sites.contains(&site.name)) {
            for target in targets.iter().filter(|target| site.get(target).is_some()) {
                let Some(obstacle) = site.obstacle(target, period) else { return Ok(()) };
                reason.get_or_insert(obstacle);
            }
        }
        reason.map_or(Ok(()), |reason| fail!(TooLittleData, "{reason}"))
    }
}
