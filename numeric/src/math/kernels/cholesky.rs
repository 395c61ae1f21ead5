//! Solves symmetric positive semi-definite systems.

use super::{add_scaled, dot};

/// A column counts as a combination of the earlier ones when they leave less than this share of its diagonal.
const DEPENDENT: f64 = 1e-11;

/// The lower triangle L of `matrix = L Lᵀ`.
#[derive(Clone, Debug)]
pub struct Cholesky {
    lower: Vec<f64>,
    size: usize,
}

impl Cholesky {
    /// Reads the lower triangle of a row-major matrix. A dependent column is left out, and solves to zero.
    pub fn new(mut matrix: Vec<f64>, size: usize) -> Self {
        for at in 0..size {
            let (earlier, rest) = matrix.split_at_mut(at * size);
            factor_row(earlier, &mut rest[..size], at);
        }
        Self { lower: matrix, size }
    }

    /// Row-major, with zeros above the diagonal.
    pub fn lower(&self) -> &[f64] {
        &self.lower
    }

    /// Replaces one right-hand side b with L⁻¹ b.
    pub fn forward(&self, values: &mut [f64]) {
        substitute(&self.lower, self.size, values);
    }

    /// Replaces one right-hand side with its solution.
    pub fn solve(&self, values: &mut [f64]) {
        self.forward(values);
        for at in (0..self.size).rev() {
            let row = &self.lower[at * self.size..];
            let solved = divide(values[at], row[at]);
            values[at] = solved;
            add_scaled(&mut values[..at], -solved, row);
        }
    }
}

fn factor_row(earlier: &[f64], row: &mut [f64], at: usize) {
    substitute(earlier, row.len(), &mut row[..at]);
    let left = row[at] - dot(&row[..at], row);
    row[at] = if left > DEPENDENT * row[at] { left.sqrt() } else { 0.0 };
    row[at + 1..].fill(0.0);
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn substitute(lower: &[f64], size: usize, values: &mut [f64]) {
    for at in 0..values.len() {
        let row = &lower[at * size..];
        values[at] = divide(values[at] - dot(&values[..at], row), row[at]);
    }
}

fn divide(value: f64, pivot: f64) -> f64 {
    if pivot > 0.0 { value / pivot } else { 0.0 }
}
