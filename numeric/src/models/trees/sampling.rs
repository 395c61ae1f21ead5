//! Which rows and inputs a tree gets.

use super::cuts::sorted_sample;
use super::partition::partition;
use crate::math::Rng;
use bytemuck::cast;
use serde::{Deserialize, Serialize};
use wide::{u16x8, u64x2};

/// A share of `count` things, and at least one.
pub(super) fn share_of(count: usize, fraction: f64) -> usize {
    ((count as f64 * fraction).round() as usize).max(1).min(count)
}

/// Brings `count` items, drawn without replacement, to the front.
pub(super) fn draw_first(items: &mut [u32], count: usize, rng: &mut Rng) {
    for at in 0..count {
        items.swap(at, at + rng.below(items.len() - at));
    }
}

/// The rows that have any weight.
pub(super) fn live_rows(rows: usize, weights: Option<&[f32]>) -> Vec<u32> {
    (0..rows as u32).filter(|&row| weights.is_none_or(|weights| weights[row as usize] > 0.0)).collect()
}

/// How a forest draws the rows of each tree. The draw can be repeated from the tree's seed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Bagging {
    pub fraction: f64,
    pub replace: bool,
}

impl Bagging {
    /// Sets how often each row is drawn.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn draw(self, live: &[u32], rng: &mut Rng, counts: &mut [f32]) {
        counts.fill(0.0);
        let size = share_of(live.len(), self.fraction);
        if self.replace {
            (0..size).for_each(|_| counts[live[rng.below(live.len())] as usize] += 1.0);
        } else {
            let mut rows = live.to_vec();
            draw_first(&mut rows, if size < live.len() { size } else { 0 }, rng);
            rows[..size].iter().for_each(|&row| counts[row as usize] = 1.0);
        }
    }
}

/// How boosting draws the rows of each tree.
#[derive(Clone, Copy)]
pub(super) enum RowSampling {
    Uniform(f64),
    /// Gradient-based one-side sampling: the `top` share by size of gradient, and an `other` share at random.
    Goss {
        top: f64,
        other: f64,
    },
}

impl RowSampling {
    /// Fills `rows` with the drawn rows and then the others, and counts the drawn ones. Under GOSS the rows
    /// drawn at random are weighted up to stand for those left out.
    pub fn draw(
        self,
        live: &[u32],
        (gradients, weights): (&mut [f32], &mut [f32]),
        rng: &mut Rng,
        rows: &mut [u32],
        spare: &mut [u32],
    ) -> usize {
        rows.copy_from_slice(live);
        let drawn = match self {
            Self::Uniform(fraction) if fraction >= 1.0 => 0,
            Self::Uniform(fraction) => draw_uniform(fraction, rng, rows, spare),
            Self::Goss { top, other } => {
                let sizes: Vec<f32> = live.iter().map(|&row| gradients[row as usize].abs()).collect();
                let sample = sorted_sample(&sizes, 2048);
                let limit =
                    sample.iter().rev().nth((sample.len() as f64 * top) as usize).map_or(0.0, |&size| size);
                let chance = (other / (1.0 - top)).min(1.0);
                let is_large = |row: u32| gradients[row as usize].abs() > limit;
                let large = partition(rows, spare, |batch| {
                    batch.iter().rfold(0, |bits, &row| bits << 1 | u32::from(is_large(row)))
                });
                let small = draw_uniform(chance, rng, &mut rows[large..], spare);
                for &row in &rows[large..][..small] {
                    gradients[row as usize] /= chance as f32;
                    weights[row as usize] /= chance as f32;
                }
                large + small
            }
        };
        if drawn > 0 { drawn } else { rows.len() }
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn draw_uniform(fraction: f64, rng: &mut Rng, rows: &mut [u32], spare: &mut [u32]) -> usize {
    let limit = u16x8::splat(((fraction * 65_536.0).ceil() - 1.0) as u16);
    let mut local = rng.clone();
    let mut eight = || {
        let shares: u16x8 = cast(u64x2::from_array([local.next_u64(), local.next_u64()]));
        shares.saturating_sub(limit).simd_eq(u16x8::ZERO).to_bitmask()
    };
    let drawn = partition(rows, spare, |_| eight() | eight() << 8);
    *rng = local;
    drawn
}
