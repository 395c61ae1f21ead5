//! What a tree is fitted to, in fixed point. Integer sums are exact in any order, so a node's histogram is
//! exactly its parent's less its sibling's, and one 64-bit addition adds both a gradient and a weight.

use crate::{Result, fail};
use bytemuck::cast;
use wide::{f32x4, i32x4};

/// Sums stay below half of what an `i32` holds, which leaves room for rounding.
const FULL_SCALE: f64 = (1 << 30) as f64;

/// A gradient in the high half and a weight, which is positive and never carries, in the low half.
pub(super) type Cell = u64;

pub(super) fn gradient(cell: Cell) -> i32 {
    (cell >> 32) as i32
}

pub(super) fn weight(cell: Cell) -> i32 {
    cell as i32
}

pub(super) fn cell(gradient: i32, weight: i32) -> Cell {
    u64::from(gradient as u32) << 32 | u64::from(weight as u32)
}

/// The targets behind a forest's gradients, plane by plane, and the rows' weights.
#[derive(Clone, Copy)]
pub(super) struct Exact<'a> {
    pub targets: &'a [f32],
    pub weights: &'a [f32],
}

impl Exact<'_> {
    /// Whether the targets of all the rows are within `distance` of the first row's.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn are_within(&self, rows: &[u32], distance: f32) -> bool {
        self.targets.chunks(self.weights.len()).all(|y| {
            let first = y[rows[0] as usize];
            rows.iter().all(|&row| (y[row as usize] - first).abs() <= distance)
        })
    }
}

/// A plane of cells for each output that one tree fits. Gradients point downhill, like residuals.
#[derive(Default)]
pub(super) struct Gradients {
    cells: Vec<Cell>,
    rows: usize,
    pub planes: usize,
    pub gradient_unit: f64,
    pub weight_unit: f64,
}

impl Gradients {
    /// `gradients` holds one plane after another, already multiplied by the rows' own weights.
    pub fn set(&mut self, gradients: &[f32], weights: &[f32]) -> Result<()> {
        self.rows = weights.len();
        self.planes = gradients.len() / self.rows;
        let total_gradient = total_size(gradients);
        let total_weight = total_size(weights);
        if !(total_gradient + total_weight).is_finite() {
            fail!(
                ModelFailed,
                "The trees' errors are too large to add up. Scale the target, or lower learningRate."
            );
        }
        let (gradient_scale, weight_scale) = (scale_for(total_gradient), scale_for(total_weight));
        (self.gradient_unit, self.weight_unit) =
            (1.0 / f64::from(gradient_scale), 1.0 / f64::from(weight_scale));
        self.cells.resize(gradients.len(), 0);
        for (gradients, cells) in gradients.chunks(self.rows).zip(self.cells.chunks_mut(self.rows)) {
            quantise(gradients, gradient_scale, weights, weight_scale, cells);
        }
        Ok(())
    }

    /// If the rows' targets are too close to tell apart in `gradient_unit`, as they are once a wild value has
    /// been split off, measures them again in a finer one. The cells of other rows keep their unit.
    pub fn sharpen(&mut self, exact: Exact, rows: &[u32], total: Cell) -> bool {
        let row_weight = f64::from(weight(total)) * self.weight_unit / rows.len() as f64;
        if !exact.are_within(rows, (256.0 * self.gradient_unit / row_weight) as f32) {
            return false;
        }
        let offset =
            |y: &[f32], row: u32| (y[row as usize] - y[rows[0] as usize]) * exact.weights[row as usize];
        let sizes =
            exact.targets.chunks(self.rows).flat_map(|y| rows.iter().map(move |&row| offset(y, row).abs()));
        let scale = scale_for(sizes.map(f64::from).sum());
        for (y, cells) in exact.targets.chunks(self.rows).zip(self.cells.chunks_mut(self.rows)) {
            for &row in rows {
                cells[row as usize] = cell((offset(y, row) * scale) as i32, weight(cells[row as usize]));
            }
        }
        self.gradient_unit = 1.0 / f64::from(scale);
        true
    }

    pub fn plane(&self, plane: usize) -> &[Cell] {
        &self.cells[plane * self.rows..][..self.rows]
    }

    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn total(&self, plane: usize, rows: &[u32]) -> Cell {
        let cells = self.plane(plane);
        rows.iter().fold(0, |sum, &row| sum.wrapping_add(cells[row as usize]))
    }
}

/// A power of two, so that whole weights stay exact.
fn scale_for(total: f64) -> f32 {
    f32::from_bits(((FULL_SCALE / total).clamp(1e-36, 1e36) as f32).to_bits() & 0x7F80_0000)
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn total_size(values: &[f32]) -> f64 {
    let mut total = 0.0;
    for chunk in values.chunks(4096) {
        let (whole, rest) = chunk.as_chunks::<8>();
        let mut sums = [f32x4::ZERO; 2];
        for &values in whole {
            let [low, high]: [f32x4; 2] = cast(values);
            sums = [sums[0] + low.abs(), sums[1] + high.abs()];
        }
        total += cast::<_, [f32; 8]>(sums).iter().chain(rest).map(|&sum| f64::from(sum.abs())).sum::<f64>();
    }
    total
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn quantise(gradients: &[f32], gradient_scale: f32, weights: &[f32], weight_scale: f32, cells: &mut [Cell]) {
    let four = |gradients: [f32; 4], weights: [f32; 4]| -> [Cell; 4] {
        let gradients = (f32x4::from_array(gradients) * gradient_scale).fast_round_int();
        let weights = (f32x4::from_array(weights) * weight_scale).fast_round_int().max(i32x4::ONE);
        cast([weights.interleave_low(gradients), weights.interleave_high(gradients)])
    };
    let (gradients, weights, cells) = (gradients.as_chunks(), weights.as_chunks(), cells.as_chunks_mut());
    for ((&gradients, &weights), cells) in gradients.0.iter().zip(weights.0).zip(cells.0) {
        *cells = four(gradients, weights);
    }
    for ((&gradient, &weight), cell) in gradients.1.iter().zip(weights.1).zip(cells.1) {
        *cell = four([gradient; 4], [weight; 4])[0];
    }
}
