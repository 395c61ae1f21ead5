//! What is predicted: a column, its category, or an index or primary pollutant computed from the pollutants.

use super::Task;
use crate::data::{Column, Frame, Kind, Period, SeriesInfo, Site, label, unit_label};
use crate::index::{self, INDEXED, Indexer, Reading, Standard};
use crate::{Note, Result, fail};

pub(super) const AQI: &str = "aqi";
pub(super) const PRIMARY: &str = "primary";
pub(super) const MOST_CLASSES: usize = 50;

pub(super) struct Target {
    pub info: SeriesInfo,
    pub label: String,
    /// Empty when values are predicted.
    pub classes: Vec<String>,
    /// The upper ends of the standard's categories for this column, but the last. Empty if it has none.
    pub bands: Vec<f64>,
}

impl Target {
    pub fn new(info: &SeriesInfo, task: Task, standard: &'static Standard, period: Period) -> Result<Self> {
        let name = if info.quantity == PRIMARY { "Primary pollutant" } else { label(&info.quantity) };
        let mut tops = index::bands(standard, info, period).map(|bands| bands.tops).unwrap_or_default();
        let classes: Vec<String> = match (task, info.kind) {
            (Task::Classify, Kind::Category) => info.categories.clone(),
            (Task::Classify, _) => tops
                .iter()
                .map(|(category, _)| {
                    if category.english.is_empty() { category.name } else { category.english }.to_owned()
                })
                .collect(),
            (_, Kind::Category) => {
                fail!(BadStudy, "{name} holds categories, not numbers. Set the task to classify.")
            }
            _ => Vec::new(),
        };
        if task == Task::Classify && !(2..=MOST_CLASSES).contains(&classes.len()) {
            fail!(
                BadStudy,
                "{name} does not have 2 to {MOST_CLASSES} categories. Classify a column of categories, aqi, primary, \
                 or a pollutant that has a unit and that the {} covers.",
                standard.short
            );
        }
        tops.pop();
        let label = match &info.unit {
            _ if task == Task::Classify && info.kind != Kind::Category => format!("{name} category"),
            Some(unit) => format!("{name} ({})", unit_label(unit)),
            None => name.to_owned(),
        };
        Ok(Self { info: info.clone(), label, classes, bands: tops.into_iter().map(|(_, top)| top).collect() })
    }

    /// A value of the column as it is predicted: itself, or the number of its class.
    pub fn encode(&self, value: f64) -> f32 {
        if self.classes.is_empty() || self.info.kind == Kind::Category || value.is_nan() {
            return value as f32;
        }
        let value = if self.info.kind == Kind::SubIndex { value.round() } else { value };
        self.bands.partition_point(|&top| top < value) as f32
    }
}

pub(super) fn index_info() -> SeriesInfo {
    SeriesInfo { quantity: AQI.to_owned(), kind: Kind::SubIndex, ..SeriesInfo::default() }
}

pub(super) fn primary_info(standard: &Standard) -> SeriesInfo {
    let categories =
        ["None"].into_iter().chain(covered(standard).map(|slot| label(INDEXED[slot]))).map(str::to_owned);
    SeriesInfo {
        quantity: PRIMARY.to_owned(),
        kind: Kind::Category,
        categories: categories.collect(),
        ..SeriesInfo::default()
    }
}

/// The class among those of [`primary_info`]. Of pollutants that tie, the first counts.
pub(super) fn primary_class(standard: &Standard, reading: &Reading) -> f64 {
    if reading.index.is_nan() {
        return f64::NAN;
    }
    covered(standard).position(|slot| reading.primary.has(slot)).map_or(0.0, |at| at as f64 + 1.0)
}

fn covered(standard: &Standard) -> impl Iterator<Item = usize> + '_ {
    (0..INDEXED.len()).filter(|&slot| standard.pollutants().any(|pollutant| pollutant == INDEXED[slot]))
}

/// Adds `aqi` and `primary` to a frame that has no such column of its own, and returns the formula's values.
pub(super) fn add_index(
    frame: &mut Frame,
    standard: &'static Standard,
    needs_primary: bool,
    notes: &mut Vec<Note>,
) -> Result<Vec<f64>> {
    let pollutants =
        || frame.columns.iter().filter(|column| INDEXED.contains(&column.info.quantity.as_str()));
    let infos: Vec<_> = pollutants().map(|column| (&column.info, frame.grid.period)).collect();
    let indexer = match Indexer::new(standard, frame.grid.period, &infos) {
        Ok(indexer) => indexer,
        Err(cause) if frame.get(AQI).is_some() && !needs_primary => {
            notes.push(Note::new(
                "no-formula",
                format!("The index formula is not among the baselines. {cause}"),
            ));
            return Ok(Vec::new());
        }
        Err(cause) => return Err(cause),
    };
    let columns: Vec<_> = pollutants().map(|column| column.values.clone()).collect();
    let readings: Vec<Reading> = (0..frame.rows()).map(|row| indexer.at(&columns, row)).collect();
    if readings.iter().all(|reading| reading.index.is_nan()) {
        return Ok(Vec::new());
    }
    let index =
        Column { info: index_info(), values: readings.iter().map(|reading| reading.index.into()).collect() };
    let classes = readings.iter().map(|reading| primary_class(standard, reading)).collect();
    for column in [index, Column { info: primary_info(standard), values: classes }] {
        if frame.get(&column.info.quantity).is_none() {
            frame.columns.push(column);
        }
    }
    notes.extend(indexer.notes);
    Ok(readings.iter().map(|reading| reading.at_least.into()).collect())
}

/// The columns that have a reading. For an index, a day's pollutants are averaged as its standard asks.
pub(super) fn frame_of(site: &Site, period: Period, standard: Option<&Standard>) -> Frame {
    let mut frame = match standard {
        Some(standard) if period == Period::Day => index::daily_frame(site, standard),
        _ => site.frame(period),
    };
    frame.columns.retain(|column| column.values.iter().any(|value| !value.is_nan()));
    frame
}

/// Whether the column came from [`add_index`] and not from a file.
pub(super) fn is_computed(info: &SeriesInfo) -> bool {
    info.column.is_empty() && (info.quantity == AQI || info.quantity == PRIMARY)
}
