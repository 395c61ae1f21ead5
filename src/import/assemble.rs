//! Makes named series with units out of what a scan collected.

use super::axis::Axis;
use super::cells::{MOST_CATEGORIES, Track};
use super::plan::{Field, Plan};
use super::scan::Group;
use super::units::{self, INDEX, Unknown};
use super::vocabulary::{self, Meaning, Name};
use super::{Findings, Layout, Role, clean};
use crate::Result;
use crate::data::{DAY, Kind, Sensor, Series, SeriesInfo, Stamp, Statistic, label, unit_label};
use crate::math::parse_float;
use std::collections::HashMap;

/// What is added to a quantity's name while it is kept apart from the plain readings.
pub const SUFFIXES: [&str; 6] = ["_24h", "_8h", "_max_8h", "_max_1h", "_nowcast", "_index"];

/// One site's share of one table.
#[derive(Clone, Default)]
pub struct Part {
    pub site: Option<String>,
    pub series: Vec<Series>,
    /// Times in UTC, each with the offset of the stamps from then on.
    pub offsets: Vec<(i64, i64)>,
}

struct Candidate {
    series: Series,
    meaning: Meaning,
    /// A unit from the table itself.
    stated: Option<String>,
}

pub struct Assembly<'a> {
    pub plan: &'a Plan,
    pub layout: &'a Layout,
    pub file: usize,
    /// The stamp of steps under a day, and of longer ones.
    pub stamps: [Stamp; 2],
    pub findings: &'a mut Findings,
    /// Each name that a Layout could give a unit for, with the unit found.
    pub units: Vec<(String, Option<String>)>,
}

impl Assembly<'_> {
    pub fn parts(&mut self, groups: Vec<Group>) -> Result<Vec<Part>> {
        let mut parts: Vec<(Part, Vec<Candidate>)> = Vec::new();
        let mut by_name: HashMap<Vec<u8>, usize> = HashMap::new();
        for mut group in groups {
            // Sorting a very long series needs the room.
            if group.times.len() > 1 << 20 {
                group.times.shrink_to_fit();
                group.tracks.iter_mut().for_each(|track| track.readings.values.shrink_to_fit());
            }
            let axis = Axis::new(group.times, &mut self.findings.notes);
            for (mut track, field) in group.tracks.into_iter().zip(&self.plan.fields) {
                let site = field.site.clone().or(group.site.clone());
                let key = vocabulary::folded(site.as_deref().unwrap_or_default());
                let at = *by_name.entry(key).or_insert(parts.len());
                if at == parts.len() {
                    parts
                        .push((Part { site, offsets: group.offsets.clone(), ..Part::default() }, Vec::new()));
                }
                parts[at].1.extend(self.candidate(&axis, &mut track, field, group.parameter.as_ref()));
            }
        }
        parts
            .into_iter()
            .map(|(part, candidates)| Ok(Part { series: self.name(candidates)?, ..part }))
            .collect()
    }

    fn candidate(
        &mut self,
        axis: &Axis,
        track: &mut Track,
        field: &Field,
        parameter: Option<&(String, Meaning)>,
    ) -> Option<Candidate> {
        let (plan, notes) = (self.plan, &mut self.findings.notes);
        let heading = &plan.header.columns[field.column];
        let (column, meaning) = plan.meaning(field, parameter);
        let mut info = SeriesInfo { column, kind: meaning.kind(), ..SeriesInfo::default() };
        if field.role == Role::Category {
            if track.categories.len() > MOST_CATEGORIES {
                notes.say("columns", format!("\"{}\" is left out because it is free text.", info.column));
                return None;
            }
            (info.kind, info.categories) = (Kind::Category, std::mem::take(&mut track.categories));
        } else {
            let also = plan
                .publisher
                .get("missing")
                .and_then(|code| parse_float(code.as_bytes()))
                .filter(|_| info.is_pollution());
            clean::remove_codes(track, self.layout.missing.as_deref(), also, notes);
            let tenths = plan.publisher.lists("tenths", &heading.name.key).then_some(10.0);
            if let Some(parts) = tenths.or_else(|| units::parts(&heading.text)) {
                track.readings.values.iter_mut().for_each(|value| *value /= parts);
                notes.item("units", &format!("Divided by {parts} to give whole units"), &info.column);
            }
        }
        let quantity = meaning.quantity.as_deref();
        if quantity.is_some_and(|quantity| quantity.starts_with("pm")) {
            info.sensor = meaning.sensor.or(plan.publisher.get("sensor").map(|_| Sensor::Other));
        }
        info.quantity = quantity.unwrap_or(&info.column).to_owned();
        let in_parameter = || {
            parameter
                .filter(|_| field.role != Role::Measurement)
                .and_then(|(text, _)| Name::new(text).unit(quantity))
        };
        let in_header = || {
            heading
                .unit
                .iter()
                .chain(Some(&heading.name).filter(|_| field.role != Role::SiteValues))
                .find_map(|name| name.unit(quantity))
        };
        let stated = track
            .unit
            .take()
            .or_else(in_parameter)
            .or_else(in_header)
            .filter(|_| info.kind != Kind::Category);
        let stamp = self.stamps[usize::from(axis.step >= DAY)];
        let mut series = axis.series(info, stamp, std::mem::take(&mut track.readings), notes)?;
        if series.info.kind == Kind::Concentration {
            series.info.statistic = field.statistic.unwrap_or(meaning.averaging.statistic(series.step));
        }
        Some(Candidate { series, meaning, stated })
    }

    /// Of several columns for one quantity and statistic, the plainest gets its name; the others keep their header.
    fn name(&mut self, mut candidates: Vec<Candidate>) -> Result<Vec<Series>> {
        let mut best: HashMap<Vec<u8>, usize> = HashMap::new();
        for at in 0..candidates.len() {
            let Candidate { series, meaning, .. } = &mut candidates[at];
            if meaning.quantity.is_some() {
                // A column that never changes is a limit that is shown beside the readings.
                let mut readings = series.values.iter().filter(|value| !value.is_nan());
                let first = readings.next();
                meaning.oddness += if series.values.len() > 1 && readings.all(|value| Some(value) == first) {
                    100
                } else {
                    0
                };
                series.info.quantity += suffix(&series.info);
                let holder = best.entry(series.info.quantity.clone().into_bytes()).or_insert(at);
                if candidates[at].meaning.oddness < candidates[*holder].meaning.oddness {
                    *holder = at;
                }
            }
        }
        let indices = self.look_like_indices(&candidates);
        self.findings.indices |= indices;
        let mut all = Vec::new();
        for (at, mut candidate) in candidates.into_iter().enumerate() {
            let info = &mut candidate.series.info;
            let holds_name = best.get(info.quantity.as_bytes()) == Some(&at);
            if !holds_name {
                if let Some(quantity) = candidate.meaning.quantity.as_deref() {
                    let message = format!(
                        "\"{}\" is a second column for {}, so it keeps its own name.",
                        info.column,
                        label(quantity)
                    );
                    self.findings.notes.say("columns", message);
                }
                let taken = best.contains_key(info.column.as_bytes())
                    || crate::data::POLLUTANTS.contains(&info.column.as_str())
                    || crate::data::WEATHER.contains(&info.column.as_str());
                info.quantity =
                    if taken { format!("{} #{}", info.column, at + 1) } else { info.column.clone() };
            }
            self.settle_unit(&mut candidate, holds_name, indices)?;
            self.shift(&mut candidate, holds_name);
            all.push(candidate.series);
        }
        Ok(all)
    }

    /// PM2.5 is part of PM10, so only as sub-indices can it be mostly the greater.
    fn look_like_indices(&self, candidates: &[Candidate]) -> bool {
        let find = |quantity: &str| {
            let found =
                candidates.iter().find(|each| each.series.info.quantity == quantity && each.stated.is_none());
            found.map(|each| units::magnitude(&each.series.values).0)
        };
        let possible = self.plan.integers && self.plan.publisher.get("unit").is_none();
        possible && find("pm25").zip(find("pm10")).is_some_and(|(fine, coarse)| fine > 1.15 * coarse)
    }

    fn settle_unit(&mut self, candidate: &mut Candidate, holds_name: bool, indices: bool) -> Result<()> {
        let Candidate { series: Series { info, values, .. }, meaning, stated } = candidate;
        let (quantity, publisher) = (meaning.quantity.as_deref(), self.plan.publisher);
        let by_quantity = quantity.filter(|_| !meaning.sub_index && (holds_name || stated.is_none()));
        let given = self.findings.look_up(&self.layout.units, [Some(&info.column), by_quantity]);
        let concentration = info.kind == Kind::Concentration;
        let usual = quantity.and_then(|quantity| {
            publisher.entry("unit", quantity).or(publisher.entry("unit", "*").filter(|_| concentration))
        });
        let in_title = || {
            self.plan
                .header
                .titles
                .iter()
                .filter(|title| title.sole_quantity() == quantity || title.has("unit"))
                .find_map(|title| title.unit(quantity))
        };
        let notes = &mut self.findings.notes;
        info.unit = match (given, stated.take(), usual, quantity) {
            (Some(given), ..) => Some(units::spell(given, quantity)?),
            _ if meaning.sub_index => None,
            (_, Some(stated), ..) => Some(stated),
            (_, _, Some(usual), _) => {
                let message = match usual {
                    INDEX => format!(
                        "The pollutants are taken as index values, not concentrations, as in files from {}.",
                        publisher.name
                    ),
                    _ => format!(
                        "Units that the file leaves out are taken as in files from {}.",
                        publisher.name
                    ),
                };
                notes.say("units", message);
                Some(usual.replace('_', " "))
            }
            (.., Some(quantity)) => in_title().filter(|_| concentration).or_else(|| {
                let unit = units::by_magnitude(quantity, values).filter(|_| !(indices && concentration))?;
                notes.item(
                    "units",
                    "Units taken from the size of the readings",
                    &format!("{} ({})", label(quantity), unit_label(unit)),
                );
                Some(unit.to_owned())
            }),
            _ => None,
        };
        if !meaning.sub_index {
            self.units.push((
                by_quantity.filter(|_| holds_name).unwrap_or(&info.column).to_owned(),
                info.unit.clone(),
            ));
        }
        if info.unit.as_deref() == Some(INDEX) {
            if holds_name && !meaning.sub_index {
                info.quantity = format!("{}_index", quantity.unwrap_or_default());
            }
            (info.kind, info.unit) = (Kind::SubIndex, None);
        }
        if let (Kind::Concentration, None, Some(quantity), true) =
            (info.kind, &info.unit, quantity, holds_name)
        {
            let median = units::magnitude(values).0;
            self.findings.unknown_units.push(Unknown {
                file: self.file,
                quantity: quantity.to_owned(),
                median,
            });
        }
        Ok(())
    }

    fn shift(&mut self, Candidate { series, meaning, .. }: &mut Candidate, holds_name: bool) {
        let names = [Some(series.info.column.as_str()), meaning.quantity.as_deref().filter(|_| holds_name)];
        if let Some(&steps) = self.findings.look_up(&self.layout.shifts, names).filter(|steps| **steps != 0) {
            series.shift(i64::from(steps) * series.step);
            let (count, way) = (steps.unsigned_abs(), if steps < 0 { "earlier" } else { "later" });
            let message = format!(
                "\"{}\" is moved {count} step{} {way}.",
                series.info.column,
                if count == 1 { "" } else { "s" }
            );
            self.findings.notes.say("shifted", message);
        }
    }
}

fn suffix(info: &SeriesInfo) -> &'static str {
    match info.statistic {
        _ if info.kind == Kind::SubIndex && !matches!(info.quantity.as_str(), "aqi" | "aqhi") => SUFFIXES[5],
        Statistic::Mean => "",
        Statistic::Running24h => SUFFIXES[0],
        Statistic::Running8h => SUFFIXES[1],
        Statistic::DailyMax8h => SUFFIXES[2],
        Statistic::DailyMax1h => SUFFIXES[3],
        Statistic::Nowcast => SUFFIXES[4],
    }
}
