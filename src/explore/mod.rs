//! Statistics and patterns of the readings themselves.

mod anova;
mod collinearity;
mod correlation;
mod coverage;
mod distribution;
mod flags;
mod normality;
mod place;
mod pool;
mod ranked;
mod rose;
mod settings;
mod timeline;

pub use anova::Anova;
pub use collinearity::{Collinearity, Dimension, Regressor};
pub use correlation::Correlations;
pub use coverage::{Coverage, SeriesCoverage};
pub use distribution::{Histogram, Outliers, Summary, round_step};
pub use flags::Flag;
pub use normality::Normality;
pub use place::{Place, Profile};
pub use rose::Rose;
pub use settings::{ExploreSettings, Group, Part};
pub use timeline::{Month, Trace, month_of, month_start};

use crate::data::{Column, Dataset, Kind, Period, SeriesInfo, Site, is_span, label};
use crate::index::{Indexer, Standard, daily_frame};
use crate::jobs::{JobKind, Scheduler};
use crate::{Note, Result, fail};
use place::Describe;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub const JOBS: &[JobKind] = &[JobKind::of::<Describe>()];

/// Seasons are named by their months, which holds in both hemispheres.
pub const SEASONS: [&str; 4] =
    ["December to February", "March to May", "June to August", "September to November"];

const INDEX: &str = "aqi";

/// These keep an Exploration small whatever the data.
const MOST_PLACES: usize = 60;
const MOST_QUANTITIES: usize = 30;
/// The values in the time series of the target, and again in those of all other quantities together.
const TRACED_VALUES: usize = 1_000_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Exploration {
    /// As asked for. Empty means all.
    pub parts: Vec<Part>,
    pub target: String,
    /// One for each site or group.
    pub places: Vec<Place>,
    pub coverage: Option<Coverage>,
    /// The largest, where there are very many.
    pub flags: Vec<Flag>,
    pub flags_found: usize,
    pub notes: Vec<Note>,
}

impl Exploration {
    pub(crate) fn is_sound(&self) -> bool {
        let fits_time = |coverage: &Coverage| {
            coverage.series.iter().all(|series| is_span(coverage.step, series.shares.len()))
        };
        self.coverage.as_ref().is_none_or(fits_time) && self.places.iter().all(Place::is_sound)
    }
}

/// Explores the named sites, or all if there are none. `standard` computes `aqi` where it is asked for by name and
/// the data has none of its own.
pub async fn run(
    scheduler: &Scheduler,
    dataset: &Dataset,
    settings: &ExploreSettings,
    sites: &[String],
    standard: Option<&'static Standard>,
) -> Result<Exploration> {
    scheduler.stage("Exploring the readings");
    let mut jobs = Vec::new();
    let mut exploration = plan(dataset, settings, sites, standard, &mut |job| jobs.push(scheduler.run(job)))?;
    for job in jobs {
        exploration.places.push(job.await?);
    }
    Ok(exploration)
}

fn plan(
    dataset: &Dataset,
    settings: &ExploreSettings,
    sites: &[String],
    standard: Option<&'static Standard>,
    submit: &mut dyn FnMut(Describe),
) -> Result<Exploration> {
    let sites = find_sites(dataset, sites)?;
    let mut exploration = Exploration { parts: settings.parts.clone(), ..Exploration::default() };
    let asks_index = settings.target.iter().chain(&settings.quantities).any(|name| name == INDEX);
    let standard = standard.filter(|_| asks_index && !dataset.quantities().contains(&INDEX));
    let quantities = choose_quantities(dataset, settings, standard.is_some(), &mut exploration)?;
    let computed = |standard: &Standard| {
        Note::new("computed-index", format!("AQI is the {}, computed from the pollutants.", standard.name))
    };
    exploration.notes.extend(standard.map(computed));
    if Part::Quality.is_in(&settings.parts) {
        exploration.coverage = coverage::measure(&sites);
        (exploration.flags, exploration.flags_found) = flags::find(&sites);
    }
    let mut places =
        if settings.parts == [Part::Quality] { Vec::new() } else { places(dataset, settings, sites)? };
    if places.len() > MOST_PLACES {
        let message = format!(
            "The first {MOST_PLACES} of {} sites are explored. Choose sites to see others.",
            places.len()
        );
        exploration.notes.push(Note::new("explore-limit", message));
        places.truncate(MOST_PLACES);
    }
    let allowance = TRACED_VALUES / places.len().max(1);
    let period = settings.step.unwrap_or_else(|| dataset.period());
    for (name, sites) in places {
        let mut frames = Vec::new();
        for site in &sites {
            let mut frame = site.frame(period);
            frame
                .columns
                .retain(|column| quantities.contains(&column.info.quantity) || pool::is_wind(&column.info));
            if let Some(standard) = standard {
                frame.columns.push(index_column(site, standard, period)?);
            }
            frames.push(frame);
        }
        submit(Describe {
            name: name.to_owned(),
            frames,
            in_utc: sites.iter().any(|site| site.has_utc_days()),
            period,
            quantities: quantities.clone(),
            target: exploration.target.clone(),
            parts: settings.parts.clone(),
            allowance,
        });
    }
    Ok(exploration)
}

/// On the grid of the site's frame.
fn index_column(site: &Site, standard: &'static Standard, period: Period) -> Result<Column> {
    let frame = if period == Period::Day { daily_frame(site, standard) } else { site.frame(period) };
    let indexer = Indexer::new(
        standard,
        period,
        &frame.columns.iter().map(|column| (&column.info, period)).collect::<Vec<_>>(),
    )?;
    let (rows, columns) =
        (frame.rows(), frame.columns.into_iter().map(|column| column.values).collect::<Vec<_>>());
    let info = SeriesInfo { quantity: INDEX.to_owned(), kind: Kind::SubIndex, ..SeriesInfo::default() };
    Ok(Column { info, values: (0..rows).map(|row| indexer.at(&columns, row).index.into()).collect() })
}

fn find_sites<'a>(dataset: &'a Dataset, names: &[String]) -> Result<Vec<&'a Site>> {
    if let Some(name) = names.iter().find(|name| dataset.site(name).is_none()) {
        let known: Vec<&str> = dataset.sites.iter().take(20).map(|site| site.name.as_str()).collect();
        fail!(
            BadStudy,
            "The data has no site \"{name}\" to explore. Its sites include {}.",
            known.join(", ")
        );
    }
    Ok(dataset.sites.iter().filter(|site| names.is_empty() || names.contains(&site.name)).collect())
}

fn places<'a>(
    dataset: &'a Dataset,
    settings: &'a ExploreSettings,
    sites: Vec<&'a Site>,
) -> Result<Vec<(&'a str, Vec<&'a Site>)>> {
    if !settings.groups.is_empty() {
        settings
            .groups
            .iter()
            .map(|group| Ok((group.name.as_str(), find_sites(dataset, &group.sites)?)))
            .collect()
    } else if settings.pool && sites.len() > 1 {
        Ok(vec![("All sites", sites)])
    } else {
        Ok(sites.into_iter().map(|site| (site.name.as_str(), vec![site])).collect())
    }
}

/// Also settles the target, which comes first.
fn choose_quantities(
    dataset: &Dataset,
    settings: &ExploreSettings,
    with_index: bool,
    exploration: &mut Exploration,
) -> Result<Vec<String>> {
    let mut present = dataset.quantities();
    present.extend(with_index.then_some(INDEX));
    // Neither a category nor a bearing has a mean.
    let is_number = |name: &&str| {
        let mut all = dataset.sites.iter().filter_map(|site| site.get(name));
        present.contains(name)
            && *name != "wind_direction"
            && !all.any(|series| series.info.kind == Kind::Category)
    };
    let named = || settings.target.iter().chain(&settings.quantities).map(String::as_str);
    for name in named().filter(|name| !present.contains(name)) {
        if !settings.skip_missing {
            fail!(
                MissingColumn,
                "The data has no \"{name}\" to explore. Choose from {}, or go on without it.",
                present.join(", ")
            );
        }
        let note = Note::new(
            "missing-column",
            format!("{} is not in the data, so it was not explored.", label(name)),
        );
        if !exploration.notes.contains(&note) {
            exploration.notes.push(note);
        }
    }
    let mut chosen: Vec<String> = Vec::new();
    let rest = dataset
        .default_target()
        .into_iter()
        .chain(present.iter().copied())
        .filter(|_| settings.quantities.is_empty());
    for name in named().chain(rest).filter(is_number) {
        if !chosen.iter().any(|other| other == name) {
            chosen.push(name.to_owned());
        }
    }
    let Some(target) = chosen.first() else {
        fail!(
            MissingColumn,
            "There is no column of numbers to explore. Choose other quantities, or add a file."
        );
    };
    exploration.target = target.clone();
    if chosen.len() > MOST_QUANTITIES {
        let message = format!(
            "The first {MOST_QUANTITIES} of {} quantities are explored. Name quantities to see others.",
            chosen.len()
        );
        exploration.notes.push(Note::new("explore-limit", message));
        chosen.truncate(MOST_QUANTITIES);
    }
    Ok(chosen)
}
