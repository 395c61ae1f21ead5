//! A sum of Gaussian bells, which is where support vector regression spends its time.

use super::curves::Exponential;
use super::{BLOCK, Points, apart, sum_lanes};
use serde::{Deserialize, Serialize};
use std::f32::consts::LOG2_E;
use std::hint::black_box;
use wide::f32x4;

/// Exponents and exponentials take turns of this many blocks. Together they need more registers than there are.
const TURN: usize = 16;
/// Beyond this exponent of its distance from the origin, expanding a square would cost a point 1e-5 of a bell.
const FAR: f32 = 64.0;

/// The sum over centres of `height exp(-gamma distance²)`. It is quickest for points around the origin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bells {
    centres: Points,
    /// Gamma, for powers of two.
    rate: f32,
    /// Each centre's squared length times `-rate`.
    #[serde(with = "crate::math::packed")]
    offsets: Vec<[f32; BLOCK]>,
    #[serde(with = "crate::math::packed")]
    heights: Vec<[f32; BLOCK]>,
}

impl Bells {
    /// Centres them on the chosen rows of a row-major table.
    pub fn new(table: &[f32], width: usize, mut rows: Vec<u32>, mut heights: Vec<f32>, gamma: f32) -> Self {
        rows.resize(rows.len().next_multiple_of(BLOCK), 0);
        heights.resize(rows.len(), 0.0);
        let (centres, rate, origin) = (Points::new(table, width, &rows), gamma * LOG2_E, vec![0.0; width]);
        let offset =
            |block| bytemuck::cast(centres.squared_distances(block, &origin).map(|square| square * -rate));
        let offsets = (0..rows.len() / BLOCK).map(offset).collect();
        Self { centres, rate, offsets, heights: heights.as_chunks().0.to_vec() }
    }

    pub fn is_sound(&self, width: usize) -> bool {
        self.offsets.len() == self.heights.len() && self.centres.holds(self.heights.len(), width)
    }

    /// The sum at each point. Points go in pairs, but never affect each other.
    pub fn at(&self, points: &[&[f32]]) -> Vec<f32> {
        let mut sums = Vec::with_capacity(points.len() + 1);
        let mut scaled = vec![[0.0; 2]; points.first().map_or(0, |point| point.len())];
        let mut exponents = [[[f32x4::ZERO; 4]; TURN]; 2];
        for pair in points.chunks(2) {
            sums.extend(apart(|| self.at_pair([pair[0], pair[pair.len() - 1]], &mut scaled, &mut exponents)));
        }
        sums.truncate(points.len());
        sums
    }

    fn at_pair(
        &self,
        pair: [&[f32]; 2],
        scaled: &mut [[f32; 2]],
        exponents: &mut [[[f32x4; 4]; TURN]; 2],
    ) -> [f32; 2] {
        let (mut offsets, mut totals) = ([0.0; 2], [f32x4::ZERO; 2]);
        for (side, point) in pair.iter().enumerate() {
            for (scaled, value) in scaled.iter_mut().zip(*point) {
                scaled[side] = 2.0 * self.rate * value;
                offsets[side] -= self.rate * value * value;
            }
        }
        for (turn, heights) in self.heights.chunks(TURN).enumerate() {
            self.expand(turn * TURN, scaled, offsets, exponents);
            for (side, exponents) in exponents.iter_mut().enumerate() {
                if offsets[side] < -FAR {
                    for (block, out) in exponents[..heights.len()].iter_mut().enumerate() {
                        *out = self
                            .centres
                            .squared_distances(turn * TURN + block, pair[side])
                            .map(|square| square * -self.rate);
                    }
                }
                totals[side] += weigh(exponents, heights);
            }
        }
        totals.map(sum_lanes)
    }

    /// Writes `-rate (centre - point)²` in its expanded form, which takes two operations a column and not three.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn expand(
        &self,
        first: usize,
        scaled: &[[f32; 2]],
        offsets: [f32; 2],
        exponents: &mut [[[f32x4; 4]; TURN]; 2],
    ) {
        for (block, centre_offsets) in self.offsets[first..].iter().take(TURN).enumerate() {
            let start: [f32x4; 4] = bytemuck::cast(*centre_offsets);
            let mut sums = offsets.map(|offset| start.map(|start| start + f32x4::splat(offset)));
            for (column, values) in self.centres.block(first + block).iter().zip(scaled) {
                let column: [f32x4; 4] = bytemuck::cast(*column);
                for (sums, &value) in sums.iter_mut().zip(values) {
                    (0..4).for_each(|at| sums[at] += column[at] * f32x4::splat(value));
                }
            }
            [exponents[0][block], exponents[1][block]] = sums;
        }
    }
}

/// The sum of each height times two to its exponent.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn weigh(exponents: &[[f32x4; 4]], heights: &[[f32; BLOCK]]) -> f32x4 {
    let (exponential, floor) = (Exponential::load(), f32x4::splat(black_box(super::points::FLOOR)));
    let mut sum = f32x4::ZERO;
    for (exponents, heights) in exponents.iter().zip(heights) {
        let heights: [f32x4; 4] = bytemuck::cast(*heights);
        let [a, b, c, d] =
            std::array::from_fn(|at| heights[at] * exponential.base_two(exponents[at].fast_max(floor)));
        sum += (a + b) + (c + d);
    }
    sum
}
