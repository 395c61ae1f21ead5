//! From stamps as they come (unsorted, repeated, drifting, stray) to series in time.

use super::notes::Notes;
use super::sparse::Sparse;
use crate::data::{DAY, HOUR, Kind, Series, SeriesInfo, Stamp, Time, Times};

const ROUND_STEPS: [i64; 12] = [60, 120, 300, 600, 900, 1200, 1800, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR, DAY];
/// 1901 to 2199. Dates outside are the zeros and fill values of spreadsheets and databases.
const BELIEVABLE: std::ops::Range<i64> = -2_177_452_800..7_258_118_400;
const NOWHERE: u32 = u32::MAX;

pub struct Axis {
    pub step: i64,
    /// Ascending and distinct.
    pub times: Vec<i64>,
    /// Each row's position in `times`; empty where that is the row itself.
    slots: Vec<u32>,
    /// Each time's count of steps from the first, if all lie on one grid; empty where that is its position.
    steps: Option<Vec<u32>>,
}

impl Axis {
    pub fn new(mut stamps: Vec<i64>, notes: &mut Notes) -> Self {
        if let Some(step) = exact_step(&stamps) {
            return Self { steps: Some(Vec::new()), step, times: stamps, slots: Vec::new() };
        }
        let mut times = without_strays(distinct(&stamps));
        let mut step = usual_gap(&times);
        if let Some(round) = ROUND_STEPS.into_iter().find(|round| (step - round).abs() * 25 <= *round) {
            step = round;
            let moved = snap(&mut stamps, &times, step);
            notes.count("snapped", "Stamps rounded to the step because they drift by a few seconds", moved);
            if moved > 0 {
                times = without_strays(distinct(&stamps));
            }
        }
        let mut slots = Vec::new();
        if stamps != times {
            slots = stamps
                .iter()
                .map(|stamp| times.binary_search(stamp).map_or(NOWHERE, |at| at as u32))
                .collect();
            if let Some(first) = slots.iter().position(|&slot| slot == NOWHERE) {
                let what = format!(
                    "Rows set aside because their date is far from all others, such as {}",
                    Time(stamps[first]).date()
                );
                notes.count("stray-dates", &what, slots.iter().filter(|&&slot| slot == NOWHERE).count());
            }
        }
        drop(stamps);
        let count_steps = |time: &i64| {
            u32::try_from((time - times[0]) / step)
                .ok()
                .filter(|&steps| i64::from(steps) * step == time - times[0])
        };
        let mut steps = Vec::with_capacity(times.len());
        steps.extend(times.iter().map_while(count_steps));
        Self { steps: (steps.len() == times.len()).then_some(steps), step, times, slots }
    }

    /// The rows of `readings` are positions among the stamps. None if no reading is left.
    pub fn series(
        &self,
        info: SeriesInfo,
        stamp: Stamp,
        readings: Sparse,
        notes: &mut Notes,
    ) -> Option<Series> {
        let (&first, &last) = (self.times.first()?, self.times.last()?);
        let last_step = |steps: &[u32]| steps.last().map_or(self.times.len() - 1, |&last| last as usize);
        let length = self.steps.as_ref().map(|steps| (steps, last_step(steps)));
        let is_dense = |last_step: usize, values: &[f64]| last_step / 4 <= values.len() + 16;
        let rows_are_steps =
            self.slots.is_empty() && length.is_some_and(|(_, last)| last + 1 == self.times.len());
        if rows_are_steps && readings.has_neighbours() && is_dense(self.times.len() - 1, &readings.values) {
            let (times, values) = (Times::From(Time(first)), readings.filled(self.times.len()));
            return Some(Series { info, step: self.step, stamp, times, values });
        }
        let (rows, values) = readings.into_parts();
        let (slots, values) =
            if self.slots.is_empty() { (rows, values) } else { self.in_order(&info, rows, values, notes) };
        let time = |at: usize| self.times[slots[at] as usize];
        let own_first = self.times[*slots.first()? as usize];
        // A column may be filled less often than the rows come: hourly PM in a table of minutes.
        let mut step = 0;
        for at in 1..slots.len() {
            step = common_divisor(step, time(at) - time(at - 1));
            if step <= self.step {
                break;
            }
        }
        if slots.len() >= 12 && step > self.step && DAY % step == 0 {
            let axis = Self::new((0..slots.len()).map(time).collect(), notes);
            return axis.series(info, stamp, Sparse::without_gaps(values), notes);
        }
        let (times, values) = match length {
            Some((_, last_step)) if last_step == values.len() - 1 => (Times::From(Time(first)), values),
            Some((steps, last_step)) if is_dense(last_step, &values) => {
                (Times::From(Time(first)), scatter(&slots, &values, steps, last_step + 1))
            }
            _ => {
                // The empty first and last rows are kept, because they tell the range.
                let before = (own_first > first).then_some((first, f64::NAN));
                let after = (time(slots.len() - 1) < last).then_some((last, f64::NAN));
                let (times, values) =
                    before.into_iter().chain((0..slots.len()).map(time).zip(values)).chain(after).unzip();
                (Times::At(times), values)
            }
        };
        Some(Series { info, step: self.step, stamp, times, values })
    }

    /// Sorts readings by time, and averages those that share one.
    fn in_order(
        &self,
        info: &SeriesInfo,
        rows: Vec<u32>,
        values: Vec<f64>,
        notes: &mut Notes,
    ) -> (Vec<u32>, Vec<f64>) {
        let kept = rows.iter().enumerate().filter(|(_, row)| self.slots[**row as usize] != NOWHERE);
        // Sized up front: growing by doubling would cost a gigabyte on the longest series.
        let mut order = Vec::with_capacity(rows.len());
        order.extend(kept.map(|(at, &row)| i64::from(self.slots[row as usize]) << 32 | at as i64));
        drop(rows);
        order.sort_unstable();
        let value = |key: &i64| values[*key as u32 as usize];
        let merge = |same: &[i64]| {
            let first = value(&same[0]);
            let from_first = |key: &i64| match value(key) - first {
                turn if info.quantity == "wind_direction" => (turn + 180.0).rem_euclid(360.0) - 180.0,
                difference => difference,
            };
            let mean = match same {
                _ if same.len() == 1 || info.kind == Kind::Category => first,
                _ => first + same.iter().map(from_first).sum::<f64>() / same.len() as f64,
            };
            let wraps = same.len() > 1 && info.quantity == "wind_direction" && !(0.0..=360.0).contains(&mean);
            ((same[0] >> 32) as u32, if wraps { mean.rem_euclid(360.0) } else { mean })
        };
        let most = order.len().min(self.times.len());
        let mut sorted = (Vec::with_capacity(most), Vec::with_capacity(most));
        sorted.extend(order.chunk_by(|a, b| a >> 32 == b >> 32).map(merge));
        notes.count(
            "duplicates",
            "Readings averaged with another for the same site and time",
            order.len() - sorted.0.len(),
        );
        sorted
    }
}

#[inline(never)]
fn scatter(slots: &[u32], values: &[f64], steps: &[u32], length: usize) -> Vec<f64> {
    let mut all = vec![f64::NAN; length];
    slots
        .iter()
        .zip(values)
        .for_each(|(&slot, &value)| all[*steps.get(slot as usize).unwrap_or(&slot) as usize] = value);
    all
}

/// The step of stamps that need no sorting, snapping or filling, as most files' do not.
#[cfg_attr(for_download, optimize(speed))]
fn exact_step(stamps: &[i64]) -> Option<i64> {
    let [first, second, .., last] = *stamps else { return None };
    let step = Some(second - first).filter(|step| *step <= DAY && ROUND_STEPS.contains(step))?;
    let is_sound = first % step == 0 && BELIEVABLE.contains(&first) && BELIEVABLE.contains(&last);
    (is_sound && stamps.windows(2).all(|pair| pair[1] - pair[0] == step)).then_some(step)
}

fn distinct(stamps: &[i64]) -> Vec<i64> {
    let mut times = stamps.to_vec();
    times.sort_unstable();
    times.dedup();
    times
}

/// Drops a few stamps at either end that lie more than a year from the rest.
fn without_strays(mut times: Vec<i64>) -> Vec<i64> {
    times.retain(|time| BELIEVABLE.contains(time));
    let few = (times.len() / 50).max(2).min(times.len().saturating_sub(1) / 2);
    let is_break = |times: &[i64], at: usize| {
        let typical = times[times.len() / 2 + 1] - times[times.len() / 2];
        let typical = typical.min(times[times.len() / 2] - times[times.len() / 2 - 1]);
        times[at] - times[at - 1] > (366 * DAY).max(20 * typical)
    };
    let end = (times.len() - few..times.len()).find(|&at| is_break(&times, at)).unwrap_or(times.len());
    let start = (1..=few).rev().find(|&at| is_break(&times, at)).unwrap_or(0);
    times.truncate(end);
    times.drain(..start);
    times
}

/// The median gap, or the shorter step of which the gaps are multiples.
fn usual_gap(times: &[i64]) -> i64 {
    let mut gaps: Vec<i64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_unstable();
    let whole_days = times.iter().all(|time| time % DAY == 0);
    let Some(&median) = gaps.get(gaps.len().saturating_sub(1) / 2) else {
        return if whole_days { DAY } else { HOUR };
    };
    let short = gaps[gaps.len() / 10];
    match median {
        // A filter that is sampled one day in three or six still measures a day.
        _ if median > DAY && median < 28 * DAY && median != 7 * DAY => DAY,
        _ if short < median && gaps.iter().all(|gap| gap % short == 0) => short,
        _ => median,
    }
}

/// Rounds stamps to the step if nearly all are close to it, and counts those that moved.
fn snap(stamps: &mut [i64], times: &[i64], step: i64) -> usize {
    let error = |time: i64| (time + step / 2).rem_euclid(step) - step / 2;
    let tolerance = (step / 20).min(180);
    let (mut off, mut far, mut varies) = (false, 0, false);
    let first = times.first().map_or(0, |&time| error(time));
    for own in times.iter().map(|&time| error(time)) {
        (off, far, varies) =
            (off || own != 0, far + usize::from(own.abs() > tolerance), varies || own != first);
    }
    // A steady 23:59 is a way of stamping, not drift.
    if !off || far * 100 > times.len() || !varies && (step == DAY || first.abs() >= 60) {
        return 0;
    }
    let near = stamps.iter_mut().filter(|stamp| error(**stamp) != 0 && error(**stamp).abs() <= tolerance);
    near.map(|stamp| *stamp -= error(*stamp)).count()
}

fn common_divisor(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}
