//! The sums that decide a linear fit, taken in one pass and in f64 throughout.

use super::{Cholesky, apart, dot};

use wide::f64x2;

/// Rows are taken this many at a time, so that a tile's columns stay in the fastest cache.
const BLOCK: usize = 128;
type Column = [f64x2; BLOCK / 2];

/// Weighted sums of products of centred columns. A gap counts as its column's mean.
#[derive(Clone, Debug)]
pub struct Gram {
    pub x_means: Vec<f64>,
    pub y_means: Vec<f64>,
    /// The sum of the weights, or the number of rows.
    pub weight: f64,
    /// XᵀX, columns x columns.
    pub xx: Vec<f64>,
    /// YᵀX: a row of `columns` values for each output.
    pub yx: Vec<f64>,
}

impl Gram {
    /// `x` and `y` are row-major and have the same rows. `y` may be empty, with no outputs.
    pub fn new(x: &[f32], columns: usize, y: &[f32], outputs: usize, weights: Option<&[f32]>) -> Self {
        let rows = x.len().checked_div(columns).unwrap_or(0);
        let (x_means, y_means) = (column_means(x, columns, weights), column_means(y, outputs, weights));
        let mut block = vec![[f64x2::ZERO; BLOCK / 2]; (columns + outputs).next_multiple_of(4)];
        let stride = columns.next_multiple_of(2);
        let mut sums = vec![0.0; block.len() * stride];
        for first in (0..rows).step_by(BLOCK) {
            let count = BLOCK.min(rows - first);
            let mut roots = [1.0; BLOCK];
            if let Some(weights) = weights {
                roots.iter_mut().zip(&weights[first..]).for_each(|(root, &w)| *root = f64::from(w).sqrt());
            }
            centre(&x[first * columns..], &x_means, &roots[..count], &mut block);
            centre(&y[first * outputs..], &y_means, &roots[..count], &mut block[columns..]);
            apart(|| add_block(&block, count.div_ceil(2), &mut sums, stride));
        }
        let mut xx = Vec::with_capacity((columns + outputs) * columns);
        for row in 0..columns + outputs {
            xx.extend((0..columns).map(|column| sums[row.max(column) * stride + row.min(column)]));
        }
        let yx = xx.split_off(columns * columns);
        let weight = weights.map_or(rows as f64, |weights| weights.iter().map(|&w| f64::from(w)).sum());
        Self { x_means, y_means, weight, xx, yx }
    }

    /// The factor of XᵀX with `penalty(column)` added along its diagonal.
    pub fn factor(&self, penalty: &dyn Fn(usize) -> f64) -> Cholesky {
        let (mut matrix, columns) = (self.xx.clone(), self.x_means.len());
        (0..columns).for_each(|column| matrix[column * (columns + 1)] += penalty(column));
        Cholesky::new(matrix, columns)
    }

    /// The slopes, a row for each output, that minimise the weighted squared error plus `l2` times their squares.
    pub fn ridge(&self, l2: f64) -> Vec<f64> {
        self.slopes(&self.factor(&|_| l2))
    }

    /// Each output's slopes, from a factor of this matrix.
    pub fn slopes(&self, factor: &Cholesky) -> Vec<f64> {
        let mut slopes = self.yx.clone();
        slopes.chunks_exact_mut(self.x_means.len().max(1)).for_each(|output| factor.solve(output));
        slopes
    }

    /// The intercept that goes with one output's slopes.
    pub fn intercept(&self, output: usize, slopes: &[f64]) -> f64 {
        self.y_means[output] - dot(slopes, &self.x_means)
    }
}

/// The weighted mean of each column of a row-major table, without its gaps. An empty column gets zero.
pub fn column_means(values: &[f32], columns: usize, weights: Option<&[f32]>) -> Vec<f64> {
    let (mut sums, mut totals) = (vec![0.0; columns], vec![0.0; columns]);
    for (at, row) in values.chunks_exact(columns.max(1)).enumerate() {
        apart(|| add_row(row, weights.map_or(1.0, |weights| weights[at].into()), &mut sums, &mut totals));
    }
    // Rounding to f32 makes a constant column equal its mean exactly, so that it centres to zero.
    let mean = |(sum, &total): (&f64, &f64)| if total > 0.0 { f64::from((sum / total) as f32) } else { 0.0 };
    sums.iter().zip(&totals).map(mean).collect()
}

fn add_row(row: &[f32], weight: f64, sums: &mut [f64], totals: &mut [f64]) {
    for ((&value, sum), total) in row.iter().zip(sums).zip(totals) {
        let (value, weight) = if value.is_nan() { (0.0, 0.0) } else { (f64::from(value), weight) };
        *sum += weight * value;
        *total += weight;
    }
}

/// Turns the first rows of `values` into centred columns, times the roots of their weights.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn centre(values: &[f32], means: &[f64], roots: &[f64], block: &mut [Column]) {
    for (at, (column, mean)) in block.iter_mut().zip(means).enumerate() {
        let column: &mut [f64] = bytemuck::cast_slice_mut(column);
        for (row, (centred, root)) in column.iter_mut().zip(roots).enumerate() {
            let value = f64::from(values[row * means.len() + at]);
            *centred = if value.is_nan() { 0.0 } else { (value - mean) * root };
        }
        if let Some(unpaired) = column.get_mut(roots.len()) {
            *unpaired = 0.0;
        }
    }
}

/// Adds the products of each column with the first `stride` columns, on and below the diagonal.
fn add_block(block: &[Column], pairs: usize, sums: &mut [f64], stride: usize) {
    let pairs = pairs.min(BLOCK / 2);
    for (row, four) in block.as_chunks::<4>().0.iter().enumerate() {
        for (column, two) in block[..stride.min(4 * row + 4)].as_chunks::<2>().0.iter().enumerate() {
            let mut tile = [[f64x2::ZERO; 2]; 4];
            for pair in 0..pairs {
                let right = [two[0][pair], two[1][pair]];
                for (sums, left) in tile.iter_mut().zip(four) {
                    sums[0] += left[pair] * right[0];
                    sums[1] += left[pair] * right[1];
                }
            }
            for (offset, tile) in tile.iter().enumerate() {
                let sums = &mut sums[(4 * row + offset) * stride + 2 * column..][..2];
                sums[0] += tile[0].reduce_add();
                sums[1] += tile[1].reduce_add();
            }
        }
    }
}
