//! How good each candidate split is, for four inputs side by side.

use super::gradients::{Cell, gradient, weight};
use super::histogram::Sums;
use bytemuck::cast;
use wide::{f32x4, i32x4};

/// The rules, in the fixed-point units of the gradients.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub l1: f32,
    pub l2: f32,
    /// Each side must weigh more than this.
    pub too_light: i32x4,
}

/// Scores the candidates with the gaps on the left and then, if there are any, on the right. Returns the best
/// of each lane for both. `sums` holds the sums to the left of each candidate, plane by plane.
#[inline]
pub(super) fn score_block(
    sums: &[Sums],
    totals: &[Cell],
    limits: &Limits,
    scores: &mut Vec<f32x4>,
) -> [f32x4; 2] {
    let candidates = sums.len() / totals.len();
    if scores.len() < 2 * candidates {
        scores.resize(2 * candidates, f32x4::ZERO);
    }
    let mut tops = [f32x4::ZERO; 2];
    for side in 0..1 + usize::from(sums[0].weight.simd_gt(i32x4::ZERO).any()) {
        let scores = &mut scores[side * candidates..][..candidates];
        for (plane, &total) in totals.iter().enumerate() {
            let sums = &sums[plane * candidates..][..candidates];
            let moved = if side == 0 { Sums::default() } else { sums[0] };
            let kernel = match (limits.l1 > 0.0, side + plane == 0) {
                (false, true) => score::<false, true>,
                (false, false) => score::<false, false>,
                (true, true) => score::<true, true>,
                (true, false) => score::<true, false>,
            };
            tops[side] = kernel(sums, &moved, total, limits, plane > 0, scores);
        }
    }
    tops
}

/// Scores one plane, after moving `moved` from left to right; the first pass has nothing to move or `add` to.
/// Without L1 the score is the squared distance from an even split, which loses no digits to a large mean.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn score<const L1: bool, const FIRST: bool>(
    lefts: &[Sums],
    moved: &Sums,
    total: Cell,
    limits: &Limits,
    add: bool,
    scores: &mut [f32x4],
) -> f32x4 {
    let mean = f32x4::splat(gradient(total) as f32 / (weight(total) as f32 + 2.0 * limits.l2));
    let (l1, l2) = (f32x4::splat(limits.l1), f32x4::splat(limits.l2));
    let (total, moved, too_light) = (Sums::splat(total), *moved, limits.too_light);
    let kept: f32x4 = cast(i32x4::splat(-i32::from(add)));
    // Scores are never negative, so their bits are in the same order, and integers compare sooner.
    let mut tops = i32x4::ZERO;
    for (&left, score) in lefts.iter().zip(scores) {
        let left = if FIRST { left } else { left.less(moved) };
        let right = total.less(left);
        let valid: f32x4 = cast(left.weight.min(right.weight).simd_gt(too_light));
        let (left_weight, right_weight) = (left.weight.round_float() + l2, right.weight.round_float() + l2);
        let spread = if L1 {
            let shrunk = |sums: Sums| -> f32x4 {
                cast(cast::<_, i32x4>(sums.gradient.abs().round_float() - l1).max(i32x4::ZERO))
            };
            let (left, right) = (shrunk(left), shrunk(right));
            left * left * right_weight + right * right * left_weight
        } else {
            let excess = left.gradient.round_float() - left_weight * mean;
            excess * excess
        };
        let gained = valid & (spread / (left_weight * right_weight));
        *score = if FIRST { gained } else { (*score & kept) + gained };
        tops = tops.max(cast(*score));
    }
    cast(tops)
}
