//! From a Dataset to the forecasts that an outlook needs, and from those to one job for each site.

use super::assess::{Assess, Assessment, Monitor};
use super::errors::{Forecast, PastErrors};
use super::judge::LEAST_PATHS;
use super::{DAYS_AHEAD, OutlookReport, OutlookSettings, SiteOutlook};
use crate::data::{Column, DAY, Dataset, Frame, Grid, Period, Site, Time, label};
use crate::forecast::{self, Forecaster, Forecasts, Request, SeriesForecast};
use crate::index::{self, IndexSettings, Indexer, Pollutants, Standard};
use crate::jobs::Scheduler;
use crate::{Error, Note, Result, error, fail, math};
use serde::{Deserialize, Serialize};

/// The rest of any day, three more, and the morning hours that the last day's US ozone windows reach into.
const HOURS_AHEAD: usize = 23 + 24 * DAYS_AHEAD + 7;
/// A pollutant that has not been measured for this many days is not forecast.
const STALE_DAYS: i64 = 14;

/// A Dataset that has been through [`index::prepare`], and what to make of it.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub dataset: &'a Dataset,
    pub standard: &'static Standard,
    pub index: &'a IndexSettings,
    pub settings: &'a OutlookSettings,
    /// Its sites, issue time, start of the backtest, first model, seed and `keep` are used.
    pub request: &'a Request,
}

pub struct Outlook {
    pub report: OutlookReport,
    /// The forecasts that it was made from.
    pub forecasts: Vec<SeriesForecast>,
    /// Present if the request says to keep the models.
    pub remembered: Option<Remembered>,
}

/// All that [`apply`] needs to make a new outlook without training.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remembered {
    pub forecasters: Vec<Forecaster>,
    report: OutlookReport,
    /// One for each of the report's sites.
    errors: Vec<PastErrors>,
}

/// Trains forecasters for the pollutants that the standard reads, and makes and verifies the outlook.
pub async fn run(scheduler: &Scheduler, setup: Setup<'_>) -> Result<Outlook> {
    let plan = Plan::new(setup)?;
    let forecasts = forecast::run(scheduler, &plan.frames, &plan.request, &|_| {}).await?;
    plan.conclude(scheduler, forecasts, None).await
}

/// A new outlook from saved models and newer readings. It carries the verification that they earned when trained.
pub async fn apply(scheduler: &Scheduler, setup: Setup<'_>, remembered: &Remembered) -> Result<Outlook> {
    let plan = Plan::new(setup)?;
    let forecasts = forecast::apply(&remembered.forecasters, &plan.frames, &plan.request)?;
    plan.conclude(scheduler, forecasts, Some(remembered)).await
}

struct Plan<'a> {
    setup: Setup<'a>,
    frames: Vec<Frame>,
    request: Request,
    places: Vec<Place>,
}

/// A site or a city, with the columns that the index reads at each of its monitors.
struct Place {
    name: String,
    monitors: Vec<Frame>,
    notes: Vec<Note>,
}

/// The quantities of a monitor that were measured shortly before the issue time.
fn fresh(frame: &Frame, issued: Option<Time>) -> Vec<&str> {
    let rows = issued.map_or(usize::MAX, |time| (frame.grid.row(time) + 1).max(0) as usize);
    let last = |column: &Column| column.values.iter().take(rows).rposition(|value| !value.is_nan());
    let latest = frame.columns.iter().filter_map(last).max().unwrap_or(0);
    let reach = (STALE_DAYS * DAY / frame.grid.period.seconds()) as usize;
    let fresh = frame.columns.iter().filter(|column| last(column).is_some_and(|last| last + reach >= latest));
    fresh.map(|column| column.info.quantity.as_str()).collect()
}

impl<'a> Plan<'a> {
    fn new(setup: Setup<'a>) -> Result<Self> {
        let Setup { dataset, standard, request, .. } = setup;
        index::check(dataset, standard)?;
        setup.settings.check(standard)?;
        let hourly = dataset.period() == Period::Hour;
        let frame =
            |site| if hourly { Site::frame(site, Period::Hour) } else { index::daily_frame(site, standard) };
        let frames = dataset.sites.iter().map(frame).collect();
        let request = Request {
            sites: Vec::new(),
            targets: Vec::new(),
            horizon: Some(if hourly { HOURS_AHEAD } else { DAYS_AHEAD }),
            every: None,
            aligned: true,
            models: request
                .models
                .first()
                .map_or_else(|| Request::default().models, |model| vec![model.clone()]),
            ..request.clone()
        };
        let mut plan = Self { setup, frames, request, places: Vec::new() };
        let all = dataset.sites.iter().map(|site| &site.name).filter(|_| setup.request.sites.is_empty());
        all.chain(&setup.request.sites).try_for_each(|name| plan.add(name))?;
        if plan.places.is_empty() {
            let names = standard.pollutants().map(label).collect::<Vec<_>>().join(", ");
            fail!(
                MissingColumn,
                "The {} is computed from {names}, and there are no readings of these by the issue time.",
                standard.short
            );
        }
        // The monitors of a city must be forecast from one time, even if some report later than others.
        if plan.request.issued.is_none() && plan.places.iter().any(|place| place.monitors.len() > 1) {
            let last = |frame: &Frame| {
                let rows = frame
                    .columns
                    .iter()
                    .filter_map(|column| column.values.iter().rposition(|value| !value.is_nan()));
                rows.max().map(|row| frame.grid.time(row))
            };
            plan.request.issued = plan.places.iter().flat_map(|place| &place.monitors).filter_map(last).max();
        }
        Ok(plan)
    }

    fn add(&mut self, name: &str) -> Result<()> {
        let Setup { dataset, standard, index, .. } = self.setup;
        let mut place = Place { name: name.to_owned(), monitors: Vec::new(), notes: Vec::new() };
        for monitor in index.monitors(dataset, standard, name) {
            let at = dataset.sites.iter().position(|site| site.name == monitor);
            let at = at.ok_or_else(|| error!(BadStudy, "There is no site called \"{monitor}\"."))?;
            let (site, frame) = (&dataset.sites[at], &self.frames[at]);
            // A pollutant sampled too seldom to be in the frame is still one that the index lacks.
            let infos: Vec<_> = site
                .series
                .iter()
                .filter(|series| series.readings().next().is_some())
                .map(|series| {
                    (
                        frame.get(&series.info.quantity).map_or(&series.info, |column| &column.info),
                        frame.grid.period,
                    )
                })
                .collect();
            let indexer = Indexer::new(standard, Period::Day, &infos)?;
            let limited = |&at: &usize| {
                self.setup
                    .settings
                    .limit
                    .as_ref()
                    .is_some_and(|limit| limit.pollutant == infos[at].0.quantity)
            };
            let read = indexer.columns();
            let ranks: Vec<f64> = infos
                .iter()
                .map(|(info, _)| Pollutants::slot(&info.quantity).map_or(f64::INFINITY, |slot| slot as f64))
                .collect();
            let column = |at: usize| {
                let info = infos[at].0;
                frame
                    .get(&info.quantity)
                    .cloned()
                    .unwrap_or_else(|| Column { info: info.clone(), values: vec![f64::NAN; frame.rows()] })
            };
            let columns = math::order(&ranks)
                .into_iter()
                .filter(|at| read.contains(at) || limited(at))
                .map(column)
                .collect();
            let frame = Frame { site: frame.site.clone(), grid: frame.grid, columns };
            let targets = fresh(&frame, self.request.issued);
            if read.is_empty() || targets.is_empty() {
                continue;
            }
            targets.into_iter().for_each(|target| add_once(&mut self.request.targets, target.to_owned()));
            add_once(&mut self.request.sites, frame.site.clone());
            indexer.notes.into_iter().for_each(|note| add_once(&mut place.notes, note));
            if site.has_utc_days() {
                add_once(&mut place.notes, index::utc_days());
            }
            place.monitors.push(frame);
        }
        self.places.extend((!place.monitors.is_empty()).then_some(place));
        Ok(())
    }

    async fn conclude(
        self,
        scheduler: &Scheduler,
        forecasts: Forecasts,
        remembered: Option<&Remembered>,
    ) -> Result<Outlook> {
        scheduler.stage("Working out the outlook");
        let (mut report, jobs) = self.jobs(&forecasts, remembered)?;
        let assessments = scheduler.run_all(jobs).await?;
        let errors = report
            .sites
            .iter_mut()
            .zip(assessments)
            .map(|(site, assessment)| site.complete(assessment))
            .collect();
        let keep = self.request.keep && remembered.is_none();
        let remembered =
            keep.then(|| Remembered { forecasters: forecasts.fitted, report: report.clone(), errors });
        Ok(Outlook { report, forecasts: forecasts.series, remembered })
    }

    /// The report as far as it is known without the jobs, and the job for each of its sites.
    fn jobs(
        &self,
        forecasts: &Forecasts,
        remembered: Option<&Remembered>,
    ) -> Result<(OutlookReport, Vec<Assess>)> {
        let Setup { standard, settings, .. } = self.setup;
        let (event, notes) = (settings.event(standard), forecasts.notes.clone());
        let mut report = OutlookReport { standard: standard.id.to_owned(), event, sites: Vec::new(), notes };
        let mut jobs = Vec::new();
        for place in &self.places {
            let Some((mut site, mut job)) = self.job(place, &forecasts.series) else { continue };
            if let Some(Remembered { report: earlier, errors, .. }) = remembered {
                // As with the forecasters, one site's errors serve whichever single site is given.
                let single = self.frames.len() == 1 && earlier.sites.len() == 1;
                if let Some(at) =
                    earlier.sites.iter().position(|earlier| single || earlier.site == place.name)
                {
                    Error::unless_sound(errors.get(at).is_some_and(|errors| errors.is_sound(job.horizon)))?;
                    let errors = job.errors.insert(errors[at].clone());
                    errors
                        .paths
                        .iter_mut()
                        .filter(|_| single)
                        .for_each(|paths| paths.site.clone_from(&place.name));
                    if (&earlier.standard, &earlier.event) == (&report.standard, &report.event) {
                        site.verification.clone_from(&earlier.sites[at].verification);
                    }
                    let issued = earlier.sites[at].issued;
                    let message = format!(
                        "The probabilities and the verification rest on the backtest that ended at {issued}, when the models were trained."
                    );
                    site.notes.push(Note::new("outlook-saved", message));
                }
            }
            report.sites.push(site);
            jobs.push(job);
        }
        if jobs.is_empty() {
            let failed = forecasts.series.iter().find_map(|series| series.models.first()?.failure.as_deref());
            fail!(
                ModelFailed,
                "No pollutant of the index could be forecast. {}",
                failed.unwrap_or("Add a longer history.")
            );
        }
        Ok((report, jobs))
    }

    fn job(&self, place: &Place, all: &[SeriesForecast]) -> Option<(SiteOutlook, Assess)> {
        let horizon = self.request.horizon?;
        let mut found: Vec<&SeriesForecast> = Vec::new();
        for frame in &place.monitors {
            let fresh = fresh(frame, self.request.issued);
            found.extend(all.iter().filter(|series| {
                let usable = series.models.first().is_some_and(|model| model.live.forecast.len() == horizon);
                usable && series.site == frame.site && fresh.contains(&series.target.quantity.as_str())
            }));
        }
        let live = found.iter().map(|series| local(&series.grid, series.issued)).max()?;
        found.retain(|series| local(&series.grid, series.issued) == live);
        let longest = *found.iter().max_by_key(|series| series.backtest.issued.len())?;
        let issued: Vec<Time> =
            longest.backtest.issued.iter().map(|&time| local(&longest.grid, time)).chain([live]).collect();
        let (mut notes, mut monitors) = (place.notes.clone(), Vec::new());
        for frame in &place.monitors {
            let mut forecast = |Column { info, .. }: &Column| {
                let own = |series: &&&SeriesForecast| {
                    series.site == frame.site && series.target.quantity == info.quantity
                };
                let Some(series) = found.iter().find(own) else {
                    let message = format!(
                        "{} at {} is left out: it has no recent readings, or no forecast.",
                        label(&info.quantity),
                        frame.site
                    );
                    notes.push(Note::new("outlook-left-out", message));
                    return Forecast::unknown(issued.len(), horizon);
                };
                let caveat = |note: &&Note| note.kind.starts_with("known-ahead") || note.kind == "recent-gap";
                series.notes.iter().filter(caveat).for_each(|note| add_once(&mut notes, note.clone()));
                aligned(series, &issued)
            };
            monitors.push(Monitor::new(frame, frame.columns.iter().map(&mut forecast).collect(), &issued));
        }
        let mut pollutants = Vec::new();
        found.iter().for_each(|series| add_once(&mut pollutants, series.target.quantity.clone()));
        let site = SiteOutlook {
            site: place.name.clone(),
            issued: longest.issued,
            pollutants,
            paths: 0,
            days: Vec::new(),
            verification: Vec::new(),
            notes,
        };
        let (standard, settings) = (self.setup.standard.id.to_owned(), self.setup.settings.clone());
        Some((site, Assess { standard, settings, monitors, issued, horizon, errors: None }))
    }
}

/// When the step with this label starts in the site's own time.
fn local(grid: &Grid, time: Time) -> Time {
    Grid { start: time, ..*grid }.local_start(0)
}

/// The first model's paths at local issue times, of which the last is the live one.
fn aligned(series: &SeriesForecast, issued: &[Time]) -> Forecast {
    let mut forecast = Forecast::unknown(issued.len(), series.horizon);
    for (from, &time) in series.backtest.issued.iter().enumerate() {
        if let Ok(at) = issued.binary_search(&local(&series.grid, time)) {
            forecast.set(at, &series.models[0].backtest, from);
        }
    }
    forecast.set(issued.len() - 1, &series.models[0].live, 0);
    forecast
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl SiteOutlook {
    /// Takes in the job's result, and hands back its errors.
    fn complete(&mut self, assessment: Assessment) -> PastErrors {
        (self.days, self.paths) = (assessment.days, assessment.paths);
        self.verification.extend(assessment.verification);
        if self.paths == 0 {
            let message = format!(
                "There are no probabilities: they need the errors of {LEAST_PATHS} past outlooks, which takes about two months of readings. \
                 The index is that of the mean forecast, which understates both clean and polluted days."
            );
            self.notes.push(Note::new("outlook-untested", message));
        }
        if self
            .verification
            .iter()
            .any(|day| day.outlook.mae > day.persistence.mae && day.outlook.brier >= day.persistence.brier)
        {
            let message = "In the backtest, the outlook for some of these days did worse than persistence (saying that the air stays as it is).";
            self.notes.push(Note::new("outlook-no-skill", message));
        }
        assessment.errors
    }
}
