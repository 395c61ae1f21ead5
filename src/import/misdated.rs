//! Finds a column that is stamped a step early or late, which would make a forecast look better than it is.

use super::Layout;
use crate::data::{Answer, DAY, Dataset, HOUR, Question, Series, Waits, describe_step, label};
use crate::math::stats;

/// Pollutants that rise and fall together. The first is blamed where two only disagree with each other.
const RELATED: [&str; 4] = ["pm25", "pm10", "co", "no2"];
const STEPS_COMPARED: usize = 1000;
const LEAST_PAIRS: usize = 60;
const SITES_COMPARED: usize = 3;
/// By how much, and to what, the correlation of changes must rise when a column is moved.
const LEAST_GAIN: f64 = 0.25;
const LEAST_CORRELATION: f64 = 0.35;

pub fn question(dataset: &Dataset, file_count: usize) -> Option<Question> {
    let related =
        dataset.sites.iter().map(|site| RELATED.iter().filter_map(|name| site.get(name)).collect::<Vec<_>>());
    let (series, shift, before, after) =
        related.filter(|all| all.len() > 1).take(SITES_COMPARED).find_map(|all| suspect(&all))?;
    let (quantity, step) = (&series.info.quantity, describe_step(series.step));
    let (name, fault, cure) = (
        label(quantity),
        if shift < 0 { "late" } else { "early" },
        if shift < 0 { "earlier" } else { "later" },
    );
    let answer = |label: String, steps: i32| {
        let mut layout = Layout::default();
        layout.shifts.insert(quantity.clone(), steps);
        Answer { label, layout }
    };
    Some(Question {
        kind: "misdated".to_owned(),
        message: format!(
            "{name} seems to be stamped one {step} {fault}: its changes agree with the other pollutants' far better when \
             it is moved (correlation {after:.2} against {before:.2}). Left as it is, it would make forecasts look better \
             than they are. Should it be moved?"
        ),
        waits: Waits::Models,
        quantities: vec![quantity.clone()],
        files: (0..file_count).collect(),
        options: vec![
            answer(format!("Move {name} one {step} {cure}"), shift),
            answer("Keep the dates as they are".to_owned(), 0),
        ],
    })
}

/// The series that gains most from a shift, the shift, and its mean correlation with the others before and after.
fn suspect<'a>(all: &[&'a Series]) -> Option<(&'a Series, i32, f64, f64)> {
    let step = all[0].step;
    let all: Vec<&Series> = all
        .iter()
        .copied()
        .filter(|series| series.step == step && series.info.statistic == all[0].info.statistic)
        .collect();
    if all.len() < 2 || step != HOUR && step != DAY {
        return None;
    }
    let end = all.iter().filter_map(|series| series.readings().next_back()).map(|(time, _)| time).min()?;
    let changes = |series: &&Series| {
        // Roots, so that a single spike does not decide.
        let values: Vec<f64> = (0..=STEPS_COMPARED)
            .rev()
            .map(|back| series.value_at(end.plus(-(back as i64) * step)).abs().sqrt())
            .collect();
        values.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<f64>>()
    };
    let changes: Vec<Vec<f64>> = all.iter().map(changes).collect();
    let agreement = |at: usize, shift: i32| {
        let own = &changes[at][(1 - shift) as usize..][..STEPS_COMPARED - 2];
        let others = changes
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != at)
            .map(|(_, other)| &other[1..STEPS_COMPARED - 1]);
        let enough = |other: &&[f64]| {
            own.iter().zip(*other).filter(|(a, b)| !(*a + *b).is_nan()).nth(LEAST_PAIRS - 1).is_some()
        };
        stats::mean(others.filter(enough).map(|other| stats::pearson(own, other)))
    };
    let mut best: Option<(&Series, i32, f64, f64)> = None;
    for (at, series) in all.iter().enumerate() {
        let before = agreement(at, 0);
        for shift in [-1, 1].into_iter().filter(|_| before < 1.0 - LEAST_GAIN) {
            let after = agreement(at, shift);
            let to_beat = best.map_or(LEAST_GAIN, |(_, _, before, after)| after - before + 0.05);
            if after >= LEAST_CORRELATION && after - before > to_beat {
                best = Some((series, shift, before, after));
            }
        }
    }
    best
}
