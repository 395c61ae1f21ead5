//! The main axes of a table. Boxes along them fit correlated rows far more tightly than boxes along the columns.

use crate::math::Rng;
use crate::math::kernels::{Matrix, add_scaled, dot, multiply};
use serde::{Deserialize, Serialize};
use wide::f32x4;

pub const AXES: usize = 8;
const SAMPLE: usize = 512;
const ROUNDS: usize = 6;

/// The axes are orthonormal or zero, so rows never lie farther apart along them than they really are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projection {
    #[serde(with = "crate::math::packed")]
    origin: Vec<f32>,
    /// Columns x axes.
    #[serde(with = "crate::math::packed")]
    axes: Vec<f32>,
}

impl Projection {
    /// Subspace iteration on a sample. Rough axes make a search slower, but never wrong.
    pub fn new(table: &[f32], origin: &[f32]) -> Self {
        let (width, mut sample) = (origin.len(), Vec::new());
        for row in table.chunks(width).step_by((table.len() / width).div_ceil(SAMPLE)) {
            sample.extend(row.iter().zip(origin).map(|(value, origin)| value - origin));
        }
        let (rows, mut rng) = (sample.len() / width, Rng::new(0));
        let mut axes: Vec<f32> = (0..width * AXES).map(|_| rng.uniform() as f32 - 0.5).collect();
        let (sample, mut places) = (Matrix::new(&sample, rows, width), vec![0.0; rows * AXES]);
        for _ in 0..ROUNDS {
            multiply(sample, Matrix::new(&axes, width, AXES), &mut places);
            multiply(sample.transposed(), Matrix::new(&places, rows, AXES), &mut axes);
            orthonormalise(&mut axes);
        }
        Self { origin: origin.to_vec(), axes }
    }

    /// A row's place along the axes, and its distance from the origin.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn place(&self, row: &[f32]) -> ([f32; AXES], f32) {
        let (mut place, mut squares) = ([f32x4::ZERO; 2], 0.0);
        for ((value, origin), axes) in row.iter().zip(&self.origin).zip(self.axes.as_chunks::<AXES>().0) {
            let (offset, [low, high]): (f32, [f32x4; 2]) = (value - origin, bytemuck::cast(*axes));
            place = [place[0] + low * f32x4::splat(offset), place[1] + high * f32x4::splat(offset)];
            squares += offset * offset;
        }
        (bytemuck::cast(place), squares.sqrt())
    }

    /// The most that rounding can move a place, as a share of its distance from the origin.
    pub fn rounding(&self) -> f32 {
        4e-7 * (self.origin.len() + 4) as f32
    }
}

/// Gram-Schmidt, twice over. An axis that adds no direction, or has overflowed, becomes zero.
fn orthonormalise(axes: &mut [f32]) {
    let mut done: Vec<Vec<f64>> = Vec::new();
    for at in 0..AXES {
        let mut axis: Vec<f64> = axes[at..].iter().step_by(AXES).map(|&value| value.into()).collect();
        let before = dot(&axis, &axis).sqrt();
        for earlier in done.iter().chain(&done) {
            let overlap = dot(&axis, earlier);
            add_scaled(&mut axis, -overlap, earlier);
        }
        let length = dot(&axis, &axis).sqrt();
        for (value, stored) in axis.iter_mut().zip(axes[at..].iter_mut().step_by(AXES)) {
            *value = if length > 1e-10 * before { *value / length } else { 0.0 };
            *stored = *value as f32;
        }
        done.push(axis);
    }
}
