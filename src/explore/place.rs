//! All that is worked out for one site or group of sites.

use super::anova::classes;
use super::pool::Pool;
use super::ranked::Ranked;
use super::rose::Wind;
use super::{
    Anova, Collinearity, Correlations, Histogram, Month, Normality, Outliers, Part, Rose, SEASONS, Summary,
    Trace, timeline,
};
use crate::data::{CAPTURE, Column, DAY, Frame, Period, SeriesInfo, Stamp, is_span};
use crate::jobs::{Job, Store};
use crate::math::stats;
use crate::{Note, Result};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The calendar shows the latest five years.
const CALENDAR_DAYS: i64 = 1_826;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub name: String,
    pub sites: Vec<String>,
    pub period: Period,
    /// Hours or days, over all its sites.
    pub rows: usize,
    /// The rows that have every quantity.
    pub complete_rows: usize,
    /// Those with any value here, the target first.
    pub quantities: Vec<Profile>,
    /// Over all rows.
    pub correlations: Option<Correlations>,
    /// December to February, March to May, June to August and September to November.
    pub seasons: Vec<Correlations>,
    /// Of the first quantity on the others.
    pub collinearity: Option<Collinearity>,
    pub anova: Vec<Anova>,
    pub notes: Vec<Note>,
}

/// One quantity at one place. Parts that were not asked for are empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub info: SeriesInfo,
    pub summary: Summary,
    pub series: Option<Trace>,
    pub days: Option<Trace>,
    /// By the hour at which a reading begins, in the site's own time.
    pub by_hour: Vec<Summary>,
    /// From Monday.
    pub by_weekday: Vec<Summary>,
    pub by_month: Vec<Summary>,
    pub months: Vec<Month>,
    pub histogram: Option<Histogram>,
    #[tsify(type = "OutlierCounts | undefined")]
    pub outliers: Option<Outliers>,
    pub normality: Option<Normality>,
    pub rose: Option<Rose>,
}

impl Place {
    pub(super) fn is_sound(&self) -> bool {
        let pairs = self.quantities.len().saturating_pow(2);
        self.correlations.as_ref().is_none_or(|all| all.pearson.len() <= pairs)
            && self.seasons.iter().all(|season| season.pearson.len() <= pairs)
            && self.quantities.iter().all(Profile::is_sound)
    }
}

impl Profile {
    fn is_sound(&self) -> bool {
        self.by_hour.len() <= 24
            && self.by_weekday.len() <= 7
            && self.by_month.len() <= 12
            && self.series.as_ref().is_none_or(|trace| is_span(trace.step, trace.means.len()))
            && self.days.as_ref().is_none_or(|trace| trace.step == DAY && !trace.means.is_empty())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Describe {
    pub name: String,
    pub frames: Vec<Frame>,
    pub in_utc: bool,
    pub period: Period,
    pub quantities: Vec<String>,
    pub target: String,
    pub parts: Vec<Part>,
    /// The values that the target's time series may hold, and all others together.
    pub allowance: usize,
}

/// What the profiles of all quantities share.
struct Rows {
    pool: Pool,
    days: Option<Pool>,
    hours: Vec<u8>,
    weekdays: Vec<u8>,
    months: Vec<u8>,
    /// Each row's sector of the wind, and their number.
    wind: Option<(Vec<u8>, usize)>,
}

impl Job for Describe {
    const NAME: &'static str = "explore";
    type Output = Place;

    fn run(mut self, _: &Store) -> Result<Place> {
        let rows = self.rows();
        self.frames.iter_mut().for_each(|frame| frame.columns.clear());
        let pool = &rows.pool;
        let columns: Vec<&Column> = self.quantities.iter().filter_map(|name| pool.get(name)).collect();
        let (mut quantities, mut ranked, mut factors) = (Vec::new(), Vec::new(), Vec::new());
        for column in &columns {
            let sorted = stats::sorted(column.values.iter().copied());
            let levels = Ranked::new(&column.values, &sorted);
            quantities.push(self.profile(&rows, column, &sorted, &levels));
            ranked.push(levels);
            if self.wants(Part::Anova) && !self.is_response(&column.info) {
                let quintiles = [0.2, 0.4, 0.6, 0.8].map(|share| stats::quantile(&sorted, share));
                factors.push((column.info.quantity.as_str(), classes(&column.values, &quintiles)));
            }
        }
        let mut complete = vec![true; pool.times.len()];
        for column in &columns {
            complete
                .iter_mut()
                .zip(&column.values)
                .for_each(|(complete, value)| *complete &= !value.is_nan());
        }
        let seasons = pool.seasons();
        let in_season = |season: usize| {
            let rows: Vec<usize> =
                (0..seasons.len()).filter(|&row| usize::from(seasons[row]) == season).collect();
            Correlations::new(&ranked, Some(&rows))
        };
        let mut place = Place {
            name: self.name.clone(),
            sites: self.frames.iter().map(|frame| frame.site.clone()).collect(),
            period: self.period,
            rows: complete.len(),
            complete_rows: complete.iter().filter(|&&complete| complete).count(),
            correlations: self.wants(Part::Correlations).then(|| Correlations::new(&ranked, None)),
            seasons: (0..SEASONS.len())
                .filter(|_| self.wants(Part::SeasonalCorrelations))
                .map(in_season)
                .collect(),
            collinearity: self
                .wants(Part::Collinearity)
                .then(|| Collinearity::new(&columns, &complete))
                .flatten(),
            anova: Vec::new(),
            quantities,
            notes: pool.notes.clone(),
        };
        if self.wants(Part::Anova) {
            factors.extend(Wind::of(pool).map(|wind| ("wind_direction", wind.sectors(8))));
            factors.extend([("season", seasons), ("weekday", rows.weekdays.clone())]);
            for (column, profile) in
                columns.iter().zip(&place.quantities).filter(|(column, _)| self.is_response(&column.info))
            {
                let test = |(factor, keys): &(&str, Vec<u8>)| {
                    Anova::new(&column.info.quantity, factor, &column.values, profile.summary.mean, keys)
                };
                place.anova.extend(factors.iter().filter_map(test));
            }
        }
        if self.in_utc {
            place.notes.push(Note::new(
                "utc-days",
                "Hours and days are in UTC, because the site's offset has not been given.",
            ));
        }
        Ok(place)
    }
}

impl Describe {
    fn wants(&self, part: Part) -> bool {
        part.is_in(&self.parts)
    }

    fn is_response(&self, info: &SeriesInfo) -> bool {
        info.is_pollution() || info.quantity == self.target
    }

    fn rows(&self) -> Rows {
        let pool = Pool::new(&self.frames);
        let daily = || Pool::new(&self.frames.iter().map(|frame| frame.daily(CAPTURE)).collect::<Vec<_>>());
        let wind = Wind::of(&pool).filter(|_| self.wants(Part::Roses)).map(|wind| {
            let sectors = wind.fair_sectors();
            (wind.sectors(sectors), sectors.into())
        });
        Rows {
            days: self.wants(Part::Calendar).then(daily),
            hours: pool.times.iter().map(|time| time.hour() as u8).collect(),
            weekdays: pool.times.iter().map(|time| time.weekday() as u8).collect(),
            months: pool.months.iter().map(|month| month.rem_euclid(12) as u8).collect(),
            wind,
            pool,
        }
    }

    fn profile(&self, rows: &Rows, column: &Column, sorted: &[f64], ranked: &Ranked) -> Profile {
        let (Column { info, values }, summary) = (column, Summary::new(sorted));
        let pattern = |keys: &[u8], groups: usize| match self.wants(Part::Patterns) {
            true => ranked.sorted_by(keys, groups).iter().map(|sorted| Summary::new(sorted)).collect(),
            false => Vec::new(),
        };
        let days = |days: &Pool| {
            let trace = Trace::latest(days, &days.get(&info.quantity)?.values, DAY, CALENDAR_DAYS)?;
            Some(Trace { lowest: Vec::new(), highest: Vec::new(), ..trace })
        };
        let blown = info.is_pollution() || info.quantity == self.target || info.quantity == "wind_speed";
        Profile {
            info: info.clone(),
            series: self.wants(Part::Series).then(|| self.series(&rows.pool, column)).flatten(),
            days: rows.days.as_ref().and_then(days),
            by_hour: if self.period == Period::Hour { pattern(&rows.hours, 24) } else { Vec::new() },
            by_weekday: pattern(&rows.weekdays, 7),
            by_month: pattern(&rows.months, 12),
            months: if self.wants(Part::Monthly) { timeline::months(&rows.pool, values) } else { Vec::new() },
            histogram: self
                .wants(Part::Histograms)
                .then(|| Histogram::new(sorted, &ranked.distinct))
                .flatten(),
            outliers: self.wants(Part::Boxes).then(|| Outliers::new(sorted)).flatten(),
            normality: self.wants(Part::Normality).then(|| Normality::new(values, &summary)),
            rose: rows
                .wind
                .as_ref()
                .filter(|_| blown)
                .and_then(|(keys, sectors)| Rose::new(values, sorted, keys, *sectors)),
            summary,
        }
    }

    fn series(&self, pool: &Pool, column: &Column) -> Option<Trace> {
        let sharers = if column.info.quantity == self.target { 1 } else { self.quantities.len() - 1 };
        let mut trace =
            Trace::within(pool, &column.values, self.period.seconds(), self.allowance / sharers.max(1))?;
        // Back to the file's own labels.
        let grid = self.frames.first()?.grid;
        trace.start =
            trace.start.plus(if grid.stamp == Stamp::End { self.period.seconds() } else { 0 } - grid.shift);
        Some(trace)
    }
}
