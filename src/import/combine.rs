//! Joins a site's pieces: one clock, and one series for each quantity.

use super::assemble::SUFFIXES;
use super::axis::Axis;
use super::cells::{REFERENCE_CELSIUS, conversion_note};
use super::notes::Notes;
use super::sites::{Gathering, Piece};
use super::sparse::Sparse;
use super::{Findings, Layout};
use crate::data::{
    Answer, CAPTURE, Clock, DAY, Dataset, HOUR, Kind, POLLUTANTS, Question, Series, Site, Stamp, Statistic,
    Times, average, convert, describe_step, label,
};
use crate::math::stats;
use crate::{Result, fail};
use std::collections::HashMap;

/// Standard time in hours ahead of UTC, for the countries that headers can tell and that have one zone.
const COUNTRY_OFFSETS: [(&str, f64); 10] = [
    ("cn", 8.0),
    ("hk", 8.0),
    ("tw", 8.0),
    ("kr", 9.0),
    ("in", 5.5),
    ("de", 1.0),
    ("es", 1.0),
    ("it", 1.0),
    ("pl", 1.0),
    ("eu", 1.0),
];

pub fn site(Gathering { name, mut pieces, .. }: Gathering, findings: &mut Findings) -> Result<Site> {
    let (clock, utc_offset) = align_clocks(&mut pieces, findings);
    let mut lists: Vec<Vec<Series>> = Vec::new();
    let mut by_name: HashMap<Vec<u8>, usize> = HashMap::new();
    for series in pieces.into_iter().flat_map(|piece| piece.series) {
        let at = *by_name.entry(series.info.quantity.clone().into_bytes()).or_insert(lists.len());
        if at == lists.len() {
            lists.push(Vec::new());
        }
        lists[at].extend(by_step(series, &mut findings.notes));
    }
    let mut series = Vec::new();
    for mut list in lists {
        // A category that never changes is a label of the site.
        series.extend(
            if list.len() == 1 { list.pop() } else { merge(list, &mut findings.notes)? }
                .filter(|series| series.info.categories.len() != 1)
                .map(sort_categories),
        );
    }
    Ok(Site { name, clock, utc_offset, series })
}

/// Moves all pieces to the clock of the pollutants.
fn align_clocks(pieces: &mut [Piece], findings: &mut Findings) -> (Clock, Option<i64>) {
    let timed = |piece: &Piece| piece.series.iter().any(|series| series.step < DAY);
    let lead = pieces
        .iter()
        .position(|piece| piece.has_pollution() && timed(piece))
        .or(pieces.iter().position(timed));
    let clock = pieces[lead.unwrap_or(0)].clock;
    let mut offsets: Vec<(i64, i64)> = pieces
        .iter()
        .filter(|piece| piece.clock == Clock::Local)
        .flat_map(|piece| piece.offsets.clone())
        .collect();
    let order = crate::math::order(&offsets.iter().map(|(time, _)| *time as f64).collect::<Vec<_>>());
    offsets = order.into_iter().map(|at| offsets[at]).collect();
    let own_offset = |piece: &Piece| {
        piece.utc_offset.or(piece
            .offsets
            .iter()
            .map(|(_, offset)| *offset)
            .min()
            .filter(|_| piece.clock == Clock::Local))
    };
    let offset = own_offset(&pieces[lead.unwrap_or(0)]).or_else(|| pieces.iter().find_map(own_offset));
    let files: Vec<usize> = pieces.iter().map(|piece| piece.file).collect();
    for piece in pieces.iter_mut().filter(|piece| timed(piece)) {
        let steady = piece.offsets.iter().all(|(_, own)| Some(*own) == own_offset(piece));
        let other_zone = own_offset(piece).filter(|own| {
            clock == Clock::Local && steady && piece.utc_offset.is_some() && Some(*own) != offset
        });
        if piece.clock == clock && other_zone.is_none() {
            continue;
        }
        let Some(offset) = offset else {
            findings.ask(ask_offset(files.clone(), findings.country));
            continue;
        };
        // The offset in force at a time in UTC, which changes where the local stamps keep daylight saving time.
        let offset_at = |utc: i64| {
            offsets
                .get(offsets.partition_point(|(from, _)| *from <= utc).saturating_sub(1))
                .map_or(offset, |found| found.1)
        };
        let moved = |time: i64| match (piece.clock, clock) {
            (Clock::Utc, _) => time + offset_at(time),
            (_, Clock::Utc) => time - offset_at(time - offset),
            _ => time + offset - other_zone.unwrap_or(offset),
        };
        for series in piece.series.iter_mut().filter(|series| series.step < DAY) {
            let stamps = (0..series.values.len()).map(|at| moved(series.time(at).0)).collect();
            if let Some(rebuilt) = rebuild(series, stamps, &series.values, &mut findings.notes) {
                *series = rebuilt;
            }
        }
        let target = if clock == Clock::Utc { "UTC" } else { "local time" };
        findings.notes.say(
            "clock",
            format!("Files on another clock are moved to that of the pollutants, which is {target}."),
        );
    }
    (clock, offset)
}

fn ask_offset(files: Vec<usize>, country: Option<&str>) -> Question {
    let likely = COUNTRY_OFFSETS.into_iter().find(|(code, _)| Some(*code) == country).map(|(_, hours)| hours);
    let others =
        [0.0, 1.0, 2.0, 5.5, 8.0, 10.0, -5.0, -8.0].into_iter().filter(|hours| Some(*hours) != likely);
    let answer = |hours: f64| Answer {
        label: format!("UTC{hours:+}"),
        layout: Layout { utc_offset: Some(hours), ..Layout::default() },
    };
    Question {
        kind: "utc-offset".to_owned(),
        message: "Some files are in UTC and others in local time. How far is local time ahead of UTC? Any number of hours \
                  can be given as \"utcOffset\" in the Layout."
            .to_owned(),
        files,
        options: likely.into_iter().chain(others).map(answer).collect(),
        ..Question::default()
    }
}

/// A series like `model` from stamps in any order.
fn rebuild(model: &Series, stamps: Vec<i64>, values: &[f64], notes: &mut Notes) -> Option<Series> {
    Axis::new(stamps, notes).series(model.info.clone(), model.stamp, Sparse::of(values), notes)
}

/// A monitor that changes its step would fail the capture rule wherever it reports less often, so each step
/// becomes a series of its own.
fn by_step(series: Series, notes: &mut Notes) -> Vec<Series> {
    const LEAST_RUN: usize = 24;
    if series.step >= HOUR {
        return vec![series];
    }
    let (times, values): (Vec<i64>, Vec<f64>) =
        series.readings().map(|(time, value)| (time.0, value)).unzip();
    let gaps: Vec<i64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let (mut stretches, mut start, mut at) = (Vec::new(), 0, 0);
    for run in gaps.chunk_by(|a, b| a == b) {
        if run.len() >= LEAST_RUN && run[0] >= 2 * series.step && run[0] <= HOUR {
            stretches.extend([start..at, at..at + run.len()]);
            start = at + run.len();
        }
        at += run.len();
    }
    if stretches.is_empty() {
        return vec![series];
    }
    stretches.push(start..times.len());
    stretches
        .into_iter()
        .filter_map(|rows| rebuild(&series, times[rows.clone()].to_vec(), &values[rows], notes))
        .collect()
}

/// One series from those that several tables have of a quantity.
fn merge(mut list: Vec<Series>, notes: &mut Notes) -> Result<Option<Series>> {
    let name = label(&list[0].info.quantity).to_owned();
    // The step of a few readings says little.
    let steps = || list.iter().filter(|series| series.values.len() > 3).map(|series| series.step);
    let (finest, coarsest) = (steps().min().unwrap_or(0), steps().max().unwrap_or(0));
    if coarsest * 2 > finest * 3 && finest < DAY {
        let step = if coarsest <= HOUR { HOUR } else { DAY };
        notes.say(
            "steps",
            format!("{name} comes at different steps, so it is averaged to every {}.", describe_step(step)),
        );
        for series in list.iter_mut().filter(|series| series.step < step) {
            *series = series.averaged(step, None, CAPTURE);
        }
    }
    let mut model =
        Series { values: Vec::new(), times: Times::At(Vec::new()), info: list[0].info.clone(), ..list[0] };
    model.info.unit = list.iter().find_map(|series| series.info.unit.clone());
    let (mut stamps, mut values) = (Vec::new(), Vec::new());
    for series in &mut list {
        if series.info.kind != model.info.kind {
            fail!(
                BadInput,
                "\"{name}\" holds numbers in one file and words in another. Give it one role in the Layout."
            );
        }
        if series.stamp != model.stamp {
            series.shift(if series.stamp == Stamp::End { -series.step } else { series.step });
        }
        if let Some((from, to)) =
            series.info.unit.as_ref().zip(model.info.unit.as_ref()).filter(|(from, to)| from != to)
        {
            let gas = base(&series.info.quantity);
            if convert(1.0, gas, from, to, REFERENCE_CELSIUS).is_none() {
                fail!(
                    BadInput,
                    "{name} is in {to} in one file and in {from} in another. Give one unit in the Layout."
                );
            }
            series.values.iter_mut().for_each(|value| {
                *value = convert(*value, gas, from, to, REFERENCE_CELSIUS).unwrap_or(f64::NAN)
            });
            notes.count("units", &conversion_note(), average::count(&series.values));
        }
        relabel(series, &mut model.info.categories);
        stamps.extend((0..series.values.len()).map(|at| series.time(at).0));
        values.append(&mut series.values);
    }
    Ok(rebuild(&model, stamps, &values, notes))
}

/// Renumbers a series' categories by `names`, which gains those that it lacks.
fn relabel(series: &mut Series, names: &mut Vec<String>) {
    let mut place = |name: &String| {
        names.iter().position(|known| known == name).unwrap_or_else(|| {
            names.push(name.clone());
            names.len() - 1
        })
    };
    let places: Vec<usize> = series.info.categories.iter().map(&mut place).collect();
    if places.is_empty() {
        return;
    }
    for value in series.values.iter_mut().filter(|value| !value.is_nan()) {
        *value = places[*value as usize] as f64;
    }
}

/// So that the order of the rows makes no difference.
fn sort_categories(mut series: Series) -> Series {
    let mut names: Vec<String> = Vec::new();
    for name in &series.info.categories {
        names.insert(names.partition_point(|known| known < name), name.clone());
    }
    relabel(&mut series, &mut names);
    series.info.categories = names;
    series
}

/// `pm25` for `pm25_24h`.
fn base(quantity: &str) -> &str {
    let mut bases = SUFFIXES.iter().filter_map(|suffix| quantity.strip_suffix(suffix));
    bases.find(|base| POLLUTANTS.contains(base)).unwrap_or(quantity)
}

/// Where no site has a pollutant's plain readings, the next best statistic takes its name.
pub fn promote_statistics(dataset: &mut Dataset, notes: &mut Notes) {
    for pollutant in POLLUTANTS {
        let present = |name: &String| dataset.sites.iter().any(|site| site.get(name).is_some());
        let mut names = std::iter::once("").chain(SUFFIXES).map(|suffix| format!("{pollutant}{suffix}"));
        let Some(name) = names.find(present).filter(|name| name != pollutant) else { continue };
        for info in dataset
            .sites
            .iter_mut()
            .flat_map(|site| &mut site.series)
            .map(|series| &mut series.info)
            .filter(|info| info.quantity == name)
        {
            info.quantity = pollutant.to_owned();
            let what = match info.statistic {
                _ if info.kind == Kind::SubIndex => "sub-index",
                Statistic::Running8h => "running 8-hour mean",
                Statistic::Running24h => "running 24-hour mean",
                Statistic::DailyMax1h => "the day's highest hour",
                Statistic::DailyMax8h => "the day's highest 8-hour mean",
                Statistic::Nowcast => "NowCast",
                Statistic::Mean => continue,
            };
            notes.item(
                "statistic",
                "These are not plain readings",
                &format!("{} ({what})", label(pollutant)),
            );
        }
    }
}

pub fn note_sampling(dataset: &Dataset, notes: &mut Notes) {
    for site in &dataset.sites {
        let Some(series) = site.main_series() else {
            notes.count("empty-sites", "Sites that are named but have no readings", 1);
            continue;
        };
        if site.has_utc_days() && series.step < DAY {
            notes.say("clock", "Times are in UTC, so daily results are for UTC days until \"utcOffset\" is given in the Layout.");
        }
        if series.step == DAY {
            let gaps =
                series.readings().zip(series.readings().skip(1)).map(|(a, b)| ((b.0.0 - a.0.0) / DAY) as f64);
            let gaps = stats::sorted(gaps);
            if let Some(gap) = gaps.get(gaps.len() / 2).filter(|gap| **gap >= 2.0 && gaps.len() > 3) {
                notes.count("sampling", &format!("Sites that are sampled one day in {gap}"), 1);
            }
        }
    }
}
