//! Distances from one point to many.

use super::curves::Exponential;
use serde::{Deserialize, Serialize};
use std::hint::black_box;
use wide::f32x4;

/// The points in a block.
pub const BLOCK: usize = 16;
/// A bell stops falling at two to this power, which keeps products clear of denormal numbers. They are slow.
pub(super) const FLOOR: f32 = -60.0;

/// Points in blocks, each block stored column by column. The last is filled up with points at infinity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Points {
    #[serde(with = "crate::math::packed")]
    values: Vec<f32>,
    width: usize,
}

impl Points {
    /// The chosen rows of a row-major table.
    pub fn new(table: &[f32], width: usize, rows: &[u32]) -> Self {
        let mut values = vec![f32::INFINITY; rows.len().next_multiple_of(BLOCK) * width];
        for (block, rows) in values.chunks_mut(BLOCK * width).zip(rows.chunks(BLOCK)) {
            for (lane, &row) in rows.iter().enumerate() {
                let columns = block.as_chunks_mut::<BLOCK>().0.iter_mut();
                columns.zip(&table[row as usize * width..]).for_each(|(column, &value)| column[lane] = value);
            }
        }
        Self { values, width }
    }

    pub fn holds(&self, blocks: usize, width: usize) -> bool {
        self.width == width && self.values.len() == (blocks * BLOCK).saturating_mul(width)
    }

    /// One block's values in each column.
    #[inline(always)]
    pub fn block(&self, block: usize) -> &[[f32; BLOCK]] {
        &self.values.as_chunks().0[block * self.width..][..self.width]
    }

    /// Squared distances, from differences: expanding the square would lose close pairs far from the origin.
    #[inline(always)]
    pub fn squared_distances(&self, block: usize, point: &[f32]) -> [f32x4; 4] {
        let mut sums = [f32x4::ZERO; 4];
        for (column, &value) in self.block(block).iter().zip(point) {
            for (sum, others) in sums.iter_mut().zip(bytemuck::cast::<_, [f32x4; 4]>(*column)) {
                let difference = others - f32x4::splat(value);
                *sum += difference * difference;
            }
        }
        sums
    }

    /// Writes `exp(-gamma distance²)` for each point, a block at a time.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn similarities(&self, point: &[f32], gamma: f32, out: &mut [[f32x4; 4]]) {
        for (block, out) in out.iter_mut().enumerate() {
            *out = self.squared_distances(block, point);
        }
        let exponential = Exponential::load();
        let [rate, floor] =
            [-(gamma * std::f32::consts::LOG2_E).max(f32::MIN_POSITIVE), black_box(FLOOR)].map(f32x4::splat);
        out.as_flattened_mut()
            .iter_mut()
            .for_each(|square| *square = exponential.base_two((*square * rate).fast_max(floor)));
    }
}
