//! Running a Study: readying the data, and then each part that it names.

use super::{Completed, JOBS, Models, Outcome, Study};
use crate::data::{Dataset, Period, distinct, label};
use crate::index::{self, Standard};
use crate::jobs::{Scheduler, run_locally};
use crate::{Note, Result, compare, explore, fail, forecast, outlook};

/// Told whenever there are more results. It gets a way to copy them, which it may skip if that is too soon.
pub type Watcher<'a> = &'a dyn Fn(&dyn Fn() -> Outcome);

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Forecast with these, and train nothing.
    pub saved: Option<&'a Models>,
    /// Return the models beside the Outcome.
    pub keep_models: bool,
    pub watcher: Option<Watcher<'a>>,
}

/// Runs a Study on this thread.
pub fn run(dataset: &Dataset, study: &Study, options: Options) -> Result<Completed> {
    run_locally(
        JOBS,
        |scheduler| async move { run_on(&scheduler, dataset.clone(), study.clone(), options).await },
    )
}

/// Runs a Study as jobs, with the same result as [`run`].
pub async fn run_on(
    scheduler: &Scheduler,
    mut dataset: Dataset,
    mut study: Study,
    options: Options<'_>,
) -> Result<Completed> {
    study.check()?;
    let import_notes = std::mem::take(&mut dataset.notes);
    let standard = ready(&mut dataset, &mut study, options.saved)?;
    let (notes, version) = (std::mem::take(&mut dataset.notes), env!("CARGO_PKG_VERSION").to_owned());
    let outcome = Outcome { version, study: study.clone(), notes, ..Outcome::default() };
    let done = Completed { outcome, models: Models::default() };
    let mut plan = Plan { scheduler, dataset: &dataset, study: &study, standard, options, done };
    plan.describe().await?;
    plan.compare().await?;
    plan.outlook().await?;
    plan.forecast().await?;
    let mut done = plan.done;
    done.outcome.summarise(&dataset, &import_notes);
    debug_assert!(done.outcome.is_sound(), "a saved file of this Outcome would be refused");
    if let Some(saved) = options.saved.filter(|_| options.keep_models) {
        done.models = saved.clone();
    }
    Ok(done)
}

/// Settles the Study's names and standard, and applies its exclusions, corrections and cities to the data.
fn ready(dataset: &mut Dataset, study: &mut Study, saved: Option<&Models>) -> Result<&'static Standard> {
    if let Some(saved) = saved {
        // A file that names no site is named after itself, so newer readings may come under another name.
        let is_here =
            |name: &str| dataset.site(name).is_some() || study.cities.iter().any(|city| city.name == name);
        let is_gone = |name: &str| !is_here(name) && saved.all().any(|forecaster| forecaster.site == name);
        study.sites.retain(|name| !is_gone(name));
        study.exclude.retain(|exclusion| exclusion.site.as_deref().is_none_or(is_here));
    }
    for name in study.targets.iter_mut().chain(&mut study.known_ahead) {
        *name = quantity_called(dataset, name).to_owned();
    }
    let trains = study.forecasts() || study.outlook.is_some() || study.compared().is_some();
    dataset.require_answers(&[], trains)?;
    if study.step == Some(Period::Hour) && dataset.period() == Period::Day {
        fail!(BadStudy, "The readings are further apart than an hour, so step cannot be hour. Leave it out.");
    }
    let standard = match &study.standard {
        Some(id) => index::standard(id)?,
        None => index::propose(dataset.standard.as_deref(), dataset.country.as_deref(), ""),
    };
    if study.standard.is_none()
        && (study.index.is_some() || study.outlook.is_some() || !study.cities.is_empty())
    {
        let message = format!("No standard was chosen, so this uses the {}.", standard.name);
        dataset.notes.push(Note::new("standard", message));
    }
    study.standard = Some(standard.id.to_owned());
    dataset.exclude(&study.exclude)?;
    index::prepare(dataset, standard, &study.index_settings())?;
    if study.compared().is_none() {
        mark_known_ahead(dataset, study)?;
    }
    Ok(standard)
}

/// The quantity that a user means by a name, which may be its header or its label in any case.
fn quantity_called<'a>(dataset: &'a Dataset, name: &'a str) -> &'a str {
    let infos = || dataset.sites.iter().flat_map(|site| &site.series).map(|series| &series.info);
    let exact =
        infos().find(|info| info.quantity == name).or_else(|| infos().find(|info| info.column == name));
    let alike = || {
        let is_name = |own: &str| own.eq_ignore_ascii_case(name);
        infos().find(|info| [&info.quantity, &info.column, label(&info.quantity)].into_iter().any(is_name))
    };
    exact.or_else(alike).map_or(name, |info| &info.quantity)
}

fn mark_known_ahead(dataset: &mut Dataset, study: &Study) -> Result<()> {
    let usual = dataset.default_target().filter(|_| study.targets.is_empty());
    for name in &study.known_ahead {
        let quantities = dataset.quantities();
        if !quantities.contains(&name.as_str()) {
            fail!(
                MissingColumn,
                "There is no column \"{name}\" to take as known ahead. Choose from {}.",
                quantities.join(", ")
            );
        }
        if study.targets.contains(name) || usual == Some(name) {
            fail!(
                BadStudy,
                "{} cannot be both the target and known ahead. Remove one of the two.",
                label(name)
            );
        }
    }
    for series in dataset.sites.iter_mut().flat_map(|site| &mut site.series) {
        series.info.known_ahead |= study.known_ahead.contains(&series.info.quantity);
    }
    Ok(())
}

struct Plan<'a> {
    scheduler: &'a Scheduler,
    dataset: &'a Dataset,
    study: &'a Study,
    standard: &'static Standard,
    options: Options<'a>,
    done: Completed,
}

impl Plan<'_> {
    fn publish(&self, add: &dyn Fn(&mut Outcome)) {
        let Some(watcher) = self.options.watcher else { return };
        watcher(&|| {
            let mut outcome = self.done.outcome.clone();
            add(&mut outcome);
            outcome
        });
    }

    async fn describe(&mut self) -> Result<()> {
        let Self { scheduler, dataset, study, standard, .. } = *self;
        if study.index.is_some() {
            self.done.outcome.index =
                Some(index::run(dataset, standard, &study.index_settings(), &study.sites)?);
        }
        if let Some(settings) = &study.explore {
            let exploration =
                explore::run(scheduler, dataset, settings, &study.sites, Some(standard)).await?;
            self.done.outcome.exploration = Some(exploration);
        }
        Ok(())
    }

    async fn compare(&mut self) -> Result<()> {
        let Some(settings) = self.study.compared() else { return Ok(()) };
        let partial =
            |so_far: &compare::Comparison| self.publish(&|outcome| outcome.comparison = Some(so_far.clone()));
        let request = self.study.comparison_request();
        let compared = compare::run(self.scheduler, self.dataset, &request, &settings, &partial).await?;
        self.done.outcome.comparison = Some(compared.comparison);
        Ok(())
    }

    async fn outlook(&mut self) -> Result<()> {
        let Self { scheduler, dataset, study, standard, options, .. } = *self;
        let Some(settings) = &study.outlook else { return Ok(()) };
        let (index, request) = (&study.index_settings(), &study.forecast_request(options.keep_models));
        let setup = outlook::Setup { dataset, standard, index, settings, request };
        let made = match options.saved.map(|saved| &saved.outlook) {
            Some(Some(remembered)) => outlook::apply(scheduler, setup, remembered).await?,
            Some(None) => {
                fail!(BadStudy, "The saved models make no outlook. Save them again from a run that has one.")
            }
            None => outlook::run(scheduler, setup).await?,
        };
        (self.done.outcome.outlook, self.done.models.outlook) = (Some(made.report), made.remembered);
        Ok(())
    }

    async fn forecast(&mut self) -> Result<()> {
        let Self { scheduler, dataset, study, options, .. } = *self;
        if !study.forecasts() {
            return Ok(());
        }
        let trained = options.saved.and_then(|saved| saved.forecasters.first()).map(|first| first.period);
        let period =
            study.step.or(trained.filter(|&period| period == Period::Day)).unwrap_or(dataset.period());
        let frames: Vec<_> = dataset.sites.iter().map(|site| site.frame(period)).collect();
        let request = study.forecast_request(options.keep_models);
        let made = if let Some(saved) = options.saved {
            forecast::apply(&saved.forecasters, &frames, &request)?
        } else {
            if study.targets.is_empty() {
                dataset.check_forecastable()?;
            } else {
                dataset.check_targets(&study.targets, &study.sites, period)?;
            }
            let partial = |so_far: &[_]| self.publish(&|outcome| outcome.forecasts = so_far.to_vec());
            forecast::run(scheduler, &frames, &request, &partial).await?
        };
        let Completed { outcome, models } = &mut self.done;
        let targets = distinct(&mut made.series.iter().map(|series| series.target.quantity.as_str()));
        outcome.study.targets = targets.into_iter().map(str::to_owned).collect();
        outcome.notes.extend(made.notes);
        (outcome.forecasts, models.forecasters) = (made.series, made.fitted);
        Ok(())
    }
}
