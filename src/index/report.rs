//! The index of every hour or day of a Dataset.

use super::compliance::{self, Compliance};
use super::indexer::is_own_index;
use super::timeline::Timeline;
use super::{Category, INDEXED, IndexSettings, Limit, Pollutants, Reading, Standard, Withheld, published};
use crate::data::{Dataset, Grid, Kind, Period, Series, Site, Time, is_offset, label};
use crate::{Note, Result, error, fail};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct IndexReport {
    pub standard: String,
    pub period: Period,
    /// Those with a sub-index at any site.
    pub pollutants: Vec<String>,
    pub sites: Vec<SiteIndex>,
    pub compliance: Vec<Compliance>,
    pub notes: Vec<Note>,
}

/// Every vector has one value for each row of the grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SiteIndex {
    pub site: String,
    pub grid: Grid,
    /// NaN where the standard allows no overall index. 11 stands for an AQHI of "10+".
    pub index: Vec<f32>,
    pub withheld: Vec<Option<Withheld>>,
    pub primary: Vec<Pollutants>,
    /// Measured at the site, but without a sub-index in this row, which is then partial.
    pub missing: Vec<Pollutants>,
    /// One for each of the report's pollutants; empty where the site does not measure it.
    pub sub_indices: Vec<Vec<f32>>,
    /// The index that came with the file; empty if none did.
    pub published: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
pub struct IndexRow<'a> {
    standard: &'static Standard,
    site: &'a SiteIndex,
    row: usize,
}

impl IndexReport {
    pub(crate) fn is_sound(&self) -> bool {
        self.sites.iter().all(|site| {
            [site.withheld.len(), site.primary.len(), site.missing.len()] == [site.index.len(); 3]
                && site.sub_indices.len() == self.pollutants.len()
                && is_offset(site.grid.shift)
        })
    }

    pub fn rules(&self) -> &'static Standard {
        super::standard(&self.standard).unwrap_or(&super::standards()[0])
    }

    /// The names of [`IndexRow::cells`].
    pub fn header(&self) -> Vec<&str> {
        ["site", "time", "index", "category", "primary"]
            .into_iter()
            .chain(self.pollutants.iter().map(String::as_str))
            .collect()
    }

    pub fn rows(&self) -> impl Iterator<Item = IndexRow<'_>> {
        let standard = self.rules();
        self.sites
            .iter()
            .flat_map(move |site| (0..site.index.len()).map(move |row| IndexRow { standard, site, row }))
    }
}

impl<'a> IndexRow<'a> {
    pub fn site(&self) -> &'a str {
        &self.site.site
    }

    pub fn time(&self) -> Time {
        self.site.grid.time(self.row)
    }

    /// NaN where there is none.
    pub fn index(&self) -> f32 {
        self.site.index[self.row]
    }

    pub fn category(&self) -> Option<&'static Category> {
        self.standard.category(self.index())
    }

    pub fn primary(&self) -> Pollutants {
        self.site.primary[self.row]
    }

    /// One for each of the report's pollutants, NaN where there is none.
    pub fn sub_indices(&self) -> impl Iterator<Item = f32> + 'a {
        let row = self.row;
        self.site.sub_indices.iter().map(move |values| values.get(row).copied().unwrap_or(f32::NAN))
    }

    /// Why the row is partial or has no overall index.
    pub fn shortfall(&self) -> Option<String> {
        self.standard.shortfall(self.site.withheld[self.row], self.site.missing[self.row])
    }

    /// The row as text, empty where there is no value. Pollutants that tie as primary are joined by `+`.
    pub fn cells(&self) -> Vec<String> {
        let category = self.category().map_or("", |category| category.name).to_owned();
        let index = self.standard.format(self.index());
        let first = [
            self.site().to_owned(),
            self.time().to_string(),
            index,
            category,
            self.primary().names().join("+"),
        ];
        first.into_iter().chain(self.sub_indices().map(|sub| self.standard.format(sub))).collect()
    }
}

/// For daily results at a site whose offset from UTC is unknown.
pub fn utc_days() -> Note {
    Note::new("utc-days", "These are UTC days. Give the site's offset from UTC to get its own days.")
}

/// Fails if an index would rest on an open question, or on index values from another scale.
pub fn check(dataset: &Dataset, standard: &Standard) -> Result<()> {
    let pollutants: Vec<_> = standard.pollutants().collect();
    dataset.require_answers(&pollutants, false)?;
    let follows = dataset.standard.as_deref().and_then(|id| super::standard(id).ok());
    for site in &dataset.sites {
        let used = |series: &&Series| pollutants.contains(&series.info.quantity.as_str());
        let own_only = !site.series.iter().any(|series| used(&series));
        let given = |series: &&Series| {
            if own_only {
                is_own_index(&series.info)
            } else {
                used(series) && series.info.kind == Kind::SubIndex
            }
        };
        for series in site.series.iter().filter(given) {
            let name = label(&series.info.quantity);
            if let Some(other) = follows.filter(|other| other.short != standard.short) {
                fail!(
                    BadStudy,
                    "{name} holds values of the {}, not concentrations. Choose the standard {}.",
                    other.short,
                    other.id
                );
            }
            let steps = series.readings().all(|(_, value)| value <= 11.0);
            if (standard.is_stepped() && !steps)
                || (series.info.quantity == "aqhi" && !standard.short.ends_with("AQHI"))
            {
                fail!(
                    BadStudy,
                    "{name} holds index values that are not on the scale of the {}. Choose the standard that they follow.",
                    standard.short
                );
            }
        }
    }
    Ok(())
}

/// The index at `sites` (all, if empty) of a Dataset that has been through [`prepare`](super::prepare).
pub fn run(
    dataset: &Dataset,
    standard: &'static Standard,
    settings: &IndexSettings,
    sites: &[String],
) -> Result<IndexReport> {
    check(dataset, standard)?;
    settings.limits.iter().try_for_each(Limit::check)?;
    let find = |name: &str| {
        dataset.site(name).ok_or_else(|| error!(BadStudy, "There is no site called \"{name}\"."))
    };
    let chosen = if sites.is_empty() {
        dataset.sites.iter().collect()
    } else {
        sites.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?
    };
    let mut report = IndexReport {
        standard: standard.id.to_owned(),
        period: settings.period,
        pollutants: Vec::new(),
        sites: Vec::new(),
        compliance: Vec::new(),
        notes: Vec::new(),
    };
    let mut compared = false;
    for site in chosen {
        let timeline = Timeline::new(site);
        let monitors = settings.monitors(dataset, standard, &site.name);
        if monitors == [&site.name] {
            report.compliance.extend(compliance::assess(
                &site.name,
                &timeline,
                &settings.limits,
                standard.celsius,
                &mut report.notes,
            ));
        }
        if !compared && timeline.columns.iter().any(|(_, column)| is_own_index(&column.info)) {
            report.notes.extend(published::difference(&timeline, standard));
            compared = true;
        }
        let monitors = monitors.into_iter().map(find).collect::<Result<Vec<_>>>()?;
        report.add(site, timeline, &monitors)?;
    }
    report.finish(dataset)
}

impl IndexReport {
    /// Adds a site, with a vector of sub-indices for each of [`INDEXED`].
    fn add(&mut self, site: &Site, timeline: Timeline, monitors: &[&Site]) -> Result<()> {
        let standard = self.rules();
        let Some((grid, count)) = timeline.rows(self.period) else { return Ok(()) };
        let published = published::own_values(&timeline, grid, count);
        let (mut own, mut parts) = (Some(timeline), Vec::new());
        for monitor in monitors {
            let mut timeline =
                own.take_if(|_| monitor.name == site.name).unwrap_or_else(|| Timeline::new(monitor));
            if let ("uk", Some(so2)) = (standard.id, monitor.get("so2")) {
                timeline.use_worst_quarters(so2);
                if so2.step == Period::Hour.seconds() {
                    self.notes.push(Note::new("index-input", "The UK DAQI reads 15-minute means of SO₂. Hourly means stand in for them, and can be lower."));
                }
            }
            let indexer = timeline.indexer(standard, self.period)?;
            self.notes.extend(indexer.notes.iter().cloned());
            parts.extend((!indexer.columns().is_empty()).then_some((timeline, indexer)));
        }
        if parts.is_empty() {
            return Ok(());
        }
        if self.period == Period::Day && site.has_utc_days() {
            self.notes.push(utc_days());
        }
        let measured =
            Pollutants::matching(|slot| parts.iter().any(|(_, indexer)| indexer.measured().has(slot)));
        let readers: Vec<_> =
            parts.iter().map(|(timeline, indexer)| timeline.readings(indexer, grid)).collect();
        let mut result = SiteIndex {
            site: site.name.clone(),
            grid,
            index: Vec::with_capacity(count),
            withheld: Vec::with_capacity(count),
            primary: Vec::with_capacity(count),
            missing: Vec::with_capacity(count),
            sub_indices: (0..INDEXED.len())
                .map(|slot| Vec::with_capacity(if measured.has(slot) { count } else { 0 }))
                .collect(),
            published,
        };
        for row in 0..count {
            let reading =
                readers.iter().map(|read| read(row)).reduce(Reading::highest).unwrap_or(Reading::NONE);
            result.index.push(reading.index);
            result.withheld.push(reading.withheld);
            result.primary.push(if reading.index.is_nan() { Pollutants(0) } else { reading.primary });
            result.missing.push(reading.missing);
            for slot in (0..INDEXED.len()).filter(|&slot| measured.has(slot)) {
                result.sub_indices[slot].push(reading.sub_indices[slot]);
            }
        }
        self.sites.push(result);
        Ok(())
    }

    fn finish(mut self, dataset: &Dataset) -> Result<Self> {
        let standard = self.rules();
        if self.sites.is_empty() {
            let names = standard.pollutants().map(label).collect::<Vec<_>>().join(", ");
            if self.period == Period::Hour && dataset.period() == Period::Day {
                fail!(
                    TooLittleData,
                    "An hourly index needs hourly readings, and these are further apart. Use --period day."
                );
            }
            fail!(
                MissingColumn,
                "The {} is computed from {names}, and there are no readings of these.",
                standard.short
            );
        }
        let present =
            Pollutants::matching(|slot| self.sites.iter().any(|site| !site.sub_indices[slot].is_empty()));
        self.pollutants = present.names().into_iter().map(str::to_owned).collect();
        for site in &mut self.sites {
            let mut slots = 0..;
            site.sub_indices.retain(|_| slots.next().is_some_and(|slot| present.has(slot)));
        }
        self.note_shortfalls();
        let mut distinct: Vec<Note> = Vec::new();
        for note in std::mem::take(&mut self.notes) {
            if !distinct.contains(&note) {
                distinct.push(note);
            }
        }
        Ok(Self { notes: distinct, ..self })
    }

    fn note_shortfalls(&mut self) {
        let total: usize = self.sites.iter().map(|site| site.index.len()).sum();
        for cause in
            [Some(Withheld::TooFewPollutants), Some(Withheld::TooFewReadings), Some(Withheld::OffScale), None]
        {
            let (mut count, mut lacking) = (0, 0);
            for (&withheld, missing) in
                self.sites.iter().flat_map(|site| site.withheld.iter().zip(&site.missing))
            {
                if withheld == cause && (cause.is_some() || !missing.is_empty()) {
                    count += 1;
                    lacking |= missing.0;
                }
            }
            let Some(reason) = self.rules().shortfall(cause, Pollutants(lacking)).filter(|_| count > 0)
            else {
                continue;
            };
            let (kind, rest) = if cause.is_some() {
                ("no-index", ", whose sub-indices are partial")
            } else {
                ("partial-index", "")
            };
            let message = format!("{reason} This concerns {count} of {total} {}s{rest}.", self.period.name());
            self.notes.push(Note::new(kind, message));
        }
    }
}
