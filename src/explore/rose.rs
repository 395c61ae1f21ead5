//! How often the wind blows from each direction, and what it brings.

use super::anova::{UNGROUPED, classes};
use super::pool::Pool;
use crate::math::stats;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Shares are of all rows with a value and a wind, calm ones included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Rose {
    /// The highest value of each class but the last.
    pub tops: Vec<f64>,
    /// Classes x sectors, clockwise from north.
    pub shares: Vec<f64>,
    /// The mean in each sector.
    pub means: Vec<f64>,
    /// The share of rows with a wind speed of zero.
    pub calm: f64,
    pub count: usize,
}

pub struct Wind<'a> {
    directions: &'a [f64],
    speeds: &'a [f64],
}

impl<'a> Wind<'a> {
    pub fn of(pool: &'a Pool) -> Option<Self> {
        let speeds = pool.get("wind_speed").map_or(&[][..], |column| &column.values);
        Some(Self { directions: &pool.get("wind_direction")?.values, speeds })
    }

    /// Sectors that each hold as many of the directions that the vane can report, or the rose would be biased.
    pub fn fair_sectors(&self) -> u8 {
        let in_steps =
            |step: f64| stats::present(self.directions).filter(|degrees| degrees % step != 0.0).count();
        let few = stats::present(self.directions).count() / 10;
        [(45.0, 8), (10.0, 12)]
            .into_iter()
            .find(|&(step, _)| in_steps(step) <= few)
            .map_or(16, |found| found.1)
    }

    /// Each row's sector; `sectors` itself where it is calm.
    pub fn sectors(&self, sectors: u8) -> Vec<u8> {
        let sector = |(row, degrees): (usize, &f64)| match self.speeds.get(row) {
            Some(&0.0) => sectors,
            _ if (0.0..=360.0).contains(degrees) => {
                (degrees * f64::from(sectors) / 360.0 + 0.5) as u8 % sectors
            }
            _ => UNGROUPED,
        };
        self.directions.iter().enumerate().map(sector).collect()
    }
}

impl Rose {
    pub(super) fn new(values: &[f64], sorted: &[f64], keys: &[u8], sectors: usize) -> Option<Self> {
        let rounded = |value: f64| {
            crate::math::significant(value, if value - sorted[0] > value.abs() / 4.0 { 2 } else { 4 })
        };
        let highest = *sorted.last()?;
        let mut tops: Vec<f64> =
            [0.25, 0.5, 0.75, 0.9].into_iter().map(|share| rounded(stats::quantile(sorted, share))).collect();
        tops.dedup_by(|later, earlier| later <= earlier);
        tops.retain(|&top| top < highest);
        let mut rose = Self {
            shares: vec![0.0; (tops.len() + 1) * sectors],
            means: vec![0.0; sectors],
            ..Self::default()
        };
        let rows = values.iter().zip(classes(values, &tops)).zip(keys);
        for ((value, class), &key) in
            rows.filter(|((_, class), key)| *class != UNGROUPED && **key != UNGROUPED)
        {
            rose.count += 1;
            match rose.means.get_mut(usize::from(key)) {
                Some(sum) => {
                    *sum += value;
                    rose.shares[usize::from(class) * sectors + usize::from(key)] += 1.0;
                }
                None => rose.calm += 1.0,
            }
        }
        for (sector, mean) in rose.means.iter_mut().enumerate() {
            *mean /= rose.shares[sector..].iter().step_by(sectors).sum::<f64>();
        }
        rose.shares.iter_mut().chain([&mut rose.calm]).for_each(|share| *share /= rose.count as f64);
        (rose.count > 0).then_some(Self { tops, ..rose })
    }
}
