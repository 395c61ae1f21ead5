//! Which columns and sites inform a forecast. The choice reads nothing after its cutoff.

use super::filters::{minus, smooth};
use super::scene::{aligned, offset};
use super::steps_per_day;
use crate::data::{Column, Frame, Kind, POLLUTANTS, WEATHER};
use crate::math::stats::{deviation, mean, order, pearson, present};
use serde::{Deserialize, Serialize};

const MAX_INPUTS: usize = 20;
const MAX_NEIGHBOURS: usize = 11;
const MAX_PEERS: usize = 40;
/// A site whose ups and downs correlate less than this with ours is no neighbour.
const MIN_LIKENESS: f64 = 0.2;
/// A neighbour that correlates this much is taken to be under the same weather.
const NEARBY_LIKENESS: f64 = 0.6;
/// Peers join the training rows until there are this many readings in all.
const POOLED_READINGS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub quantity: String,
    pub unit: Option<String>,
    /// Whether it varies in proportion to its level, as a concentration does.
    pub positive: bool,
    pub ahead: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub target: Input,
    pub inputs: Vec<Input>,
    /// Sites whose latest readings of the target are inputs.
    pub neighbours: Vec<String>,
    /// The neighbours whose weather is averaged with the site's own.
    pub nearby: Vec<String>,
    /// Sites whose history adds training rows.
    pub peers: Vec<String>,
}

impl Input {
    fn of(column: &Column, cutoff: usize, ahead: bool) -> Self {
        let (info, seen) = (&column.info, &column.values[..column.values.len().min(cutoff + 1)]);
        let quantity = info.quantity.as_str();
        let positive = if WEATHER.contains(&quantity) {
            matches!(quantity, "wind_speed" | "precipitation")
        } else {
            matches!(info.kind, Kind::Concentration | Kind::SubIndex)
                || POLLUTANTS.contains(&quantity)
                || (present(seen).all(|value| value >= 0.0) && mean(present(seen)) < 4.0 * deviation(seen))
        };
        Self { quantity: info.quantity.clone(), unit: info.unit.clone(), positive, ahead }
    }

    pub fn never_negative(&self) -> bool {
        self.positive || matches!(self.quantity.as_str(), "humidity" | "pressure")
    }
}

impl Recipe {
    /// The recipe for `target` at `frame`, from the rows up to `cutoff`. `ahead` names the known-ahead columns.
    pub fn choose(frames: &[Frame], frame: &Frame, target: &Column, ahead: &[String], cutoff: usize) -> Self {
        let day = steps_per_day(frame.grid.period);
        let rows = (cutoff + 1).min(if day > 1 { 365 * day } else { 730 });
        let first = (cutoff + 1 - rows) as i64;
        // Fourth roots less their recent mean, so that neither a few peaks nor the seasons decide what is alike.
        let anomalies = |mut values: Vec<f32>| {
            values.iter_mut().for_each(|value| *value = value.abs().sqrt().sqrt().copysign(*value));
            minus(&values, &smooth(&values, 10.0 * day as f32))
        };
        let own = anomalies(aligned(&target.values, -first, rows));
        let enough = (present(&own).count() / 5).max(10);
        let likeness = |values: &[f64], offset: i64| {
            let other = anomalies(aligned(values, offset - first, rows));
            if present(&minus(&own, &other)).count() < enough { f64::NAN } else { pearson(&own, &other) }
        };

        let is_ahead = |column: &Column| ahead.contains(&column.info.quantity);
        let usefulness = |column: &Column| {
            let quantity = column.info.quantity.as_str();
            if quantity == target.info.quantity || column.info.kind == Kind::Category {
                return f64::NAN;
            }
            let known = WEATHER.contains(&quantity) || POLLUTANTS.contains(&quantity);
            likeness(&column.values, 0).abs() + f64::from(2 * u8::from(is_ahead(column)) + u8::from(known))
        };
        let scores: Vec<f64> = frame.columns.iter().map(usefulness).collect();
        let inputs = best(&scores, 0.0, MAX_INPUTS).into_iter().map(|at| &frame.columns[at]);
        let inputs = inputs.map(|column| Input::of(column, cutoff, is_ahead(column))).collect();

        let others: Vec<(&Frame, &Column, i64)> = frames
            .iter()
            .filter(|other| other.site != frame.site)
            .filter_map(|other| {
                Some((other, other.get(&target.info.quantity)?, offset(&frame.grid, &other.grid)))
            })
            .collect();
        let scores: Vec<f64> =
            others.iter().map(|(_, column, offset)| likeness(&column.values, *offset)).collect();
        let name = |at: usize| others[at].0.site.clone();
        let [neighbours, nearby] = [MIN_LIKENESS, NEARBY_LIKENESS]
            .map(|least| best(&scores, least, MAX_NEIGHBOURS).into_iter().map(name).collect());

        let readings = |values: &[f64], offset: i64| {
            present(&values[..(cutoff as i64 + 1 - offset).clamp(0, values.len() as i64) as usize]).count()
        };
        let mut pooled = readings(&target.values, 0);
        let mut peers = Vec::new();
        for at in order(&scores.iter().map(|score| -score).collect::<Vec<_>>()) {
            let count = readings(&others[at].1.values, others[at].2);
            if count >= 14 * day && pooled < POOLED_READINGS && peers.len() < MAX_PEERS {
                pooled += count;
                peers.push(name(at));
            }
        }
        Self { target: Input::of(target, cutoff, false), inputs, neighbours, nearby, peers }
    }

    /// Whether it names no more series than [`Self::choose`] does.
    pub fn is_sound(&self) -> bool {
        self.inputs.len() <= MAX_INPUTS
            && self.neighbours.len().max(self.nearby.len()) <= MAX_NEIGHBOURS
            && self.peers.len() <= MAX_PEERS
    }

    pub fn ahead(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().filter(|input| input.ahead)
    }
}

/// The positions, in ascending order, of the `count` highest scores that reach `least`.
fn best(scores: &[f64], least: f64, count: usize) -> Vec<usize> {
    let ranked = order(scores);
    let top: Vec<usize> = ranked.into_iter().rev().filter(|&at| scores[at] >= least).take(count).collect();
    (0..scores.len()).filter(|at| top.contains(at)).collect()
}
