//! The matrix product. An entry's bits depend on its own row and column only, never on its neighbours.

use std::ops::Range;
use wide::f32x4;

/// The terms of a sum that are taken in one go.
const DEPTH: usize = 128;

/// A view of a table of numbers.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a> {
    // Every entry lies inside `values`: `new` checks it, and the other methods only narrow or turn the view.
    values: &'a [f32],
    rows: usize,
    columns: usize,
    row_step: usize,
    column_step: usize,
}

impl<'a> Matrix<'a> {
    /// The first `rows` rows of a row-major table.
    pub fn new(values: &'a [f32], rows: usize, columns: usize) -> Self {
        Self {
            values: &values[..rows.saturating_mul(columns)],
            rows,
            columns,
            row_step: columns,
            column_step: 1,
        }
    }

    pub fn transposed(self) -> Self {
        let Self { values, rows, columns, row_step, column_step } = self;
        Self { values, rows: columns, columns: rows, row_step: column_step, column_step: row_step }
    }

    pub fn columns(self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.columns);
        let values = self.values.get(range.start * self.column_step..).unwrap_or_default();
        Self { values, columns: range.len(), ..self }
    }

    pub fn rows(self, range: Range<usize>) -> Self {
        self.transposed().columns(range).transposed()
    }
}

/// `out = a b`, row-major.
pub fn multiply(a: Matrix, b: Matrix, out: &mut [f32]) {
    if a.columns == 0 {
        out.fill(0.0);
    }
    product(a, b, out, false);
}

/// `out += a b`, row-major.
pub fn multiply_add(a: Matrix, b: Matrix, out: &mut [f32]) {
    product(a, b, out, true);
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn product(a: Matrix, b: Matrix, out: &mut [f32], add: bool) {
    assert!(a.columns == b.rows && out.len() == a.rows * b.columns);
    if out.is_empty() {
        return;
    }
    let mut panel = [[f32x4::ZERO; 2]; DEPTH];
    for start in (0..a.columns).step_by(DEPTH) {
        let terms = start..a.columns.min(start + DEPTH);
        let (a, b, panel) = (a.columns(terms.clone()), b.rows(terms.clone()), &mut panel[..terms.len()]);
        for first in (0..b.columns).step_by(8) {
            let width = (b.columns - first).min(8);
            pack(b.columns(first..first + width), panel);
            let (out, stride, add) = (&mut out[first..], b.columns, add || start > 0);
            let whole = if width.is_multiple_of(4) { a.rows / 4 * 4 } else { 0 };
            if whole > 0 {
                let strip = if width == 8 { strip::<2> } else { strip::<1> };
                strip(&a, panel, out, stride, add);
            }
            if whole < a.rows {
                edge(&a.rows(whole..a.rows), panel, &mut out[whole * stride..], stride, width, add);
            }
        }
    }
}

/// Copies up to eight columns side by side. Lanes past them keep old numbers, whose products are never stored.
fn pack(b: Matrix, panel: &mut [[f32x4; 2]]) {
    let panel: &mut [[f32; 8]] = bytemuck::cast_slice_mut(panel);
    if b.column_step == 1 && b.columns == 8 {
        for (row, packed) in panel.iter_mut().enumerate() {
            packed.copy_from_slice(&b.values[row * b.row_step..][..8]);
        }
        return;
    }
    // A transposed table is turned in squares of four.
    let (rows, columns) =
        if b.row_step == 1 { (panel.len() / 4 * 4, b.columns.min(8) / 4 * 4) } else { (0, 0) };
    for half in 0..columns / 4 {
        let [p, q, r, s] =
            [0, 1, 2, 3].map(|at| b.values[(4 * half + at) * b.column_step..][..rows].as_chunks::<4>().0);
        for (at, packed) in panel.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let square = f32x4::transpose([p[at], q[at], r[at], s[at]].map(f32x4::from_array));
            (0..4).for_each(|row| packed[row].as_chunks_mut().0[half] = square[row].to_array());
        }
    }
    for column in 0..b.columns.min(8) {
        let values = &b.values[column * b.column_step..];
        (if column < columns { rows } else { 0 }..panel.len())
            .for_each(|row| panel[row][column] = values[row * b.row_step]);
    }
}

/// The products of four rows, which begin at `starts`, with the first `VECTORS` vectors of a panel.
///
/// # Safety
/// Each start must be the first entry of a row that has `panel.len()` entries, `step` apart.
#[inline(always)]
unsafe fn tile<const VECTORS: usize>(
    starts: [*const f32; 4],
    step: usize,
    panel: &[[f32x4; 2]],
) -> [[f32x4; VECTORS]; 4] {
    let mut tile = [[f32x4::ZERO; VECTORS]; 4];
    for (column, right) in panel.iter().enumerate() {
        for (sums, start) in tile.iter_mut().zip(starts) {
            // SAFETY: the column is below `panel.len()`.
            let left = f32x4::splat(unsafe { *start.add(column * step) });
            sums.iter_mut().zip(right).for_each(|(sum, &right)| *sum += left * right);
        }
    }
    tile
}

/// Multiplies each whole tile of rows by one panel. Checking bounds here would spill the tile from its registers.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn strip<const VECTORS: usize>(a: &Matrix, panel: &[[f32x4; 2]], out: &mut [f32], stride: usize, add: bool) {
    assert!(
        panel.len() == a.columns && !panel.is_empty() && (a.rows - 1) * stride + 4 * VECTORS <= out.len()
    );
    let (mut left, mut out) = (a.values.as_ptr(), out.as_mut_ptr());
    for _ in 0..a.rows / 4 {
        // SAFETY: `left` and `out` are at the first of four rows below `a.rows`, which the assertion shows to fit.
        unsafe {
            let mut sums =
                tile::<VECTORS>([0, 1, 2, 3].map(|row| left.add(row * a.row_step)), a.column_step, panel);
            let rows = [0, 1, 2, 3].map(|row| out.add(row * stride).cast::<[f32x4; VECTORS]>());
            if add {
                for (sums, row) in sums.iter_mut().zip(rows) {
                    sums.iter_mut().zip(row.read_unaligned()).for_each(|(sum, old)| *sum += old);
                }
            }
            rows.into_iter().zip(sums).for_each(|(row, sums)| row.write_unaligned(sums));
        }
        (left, out) = (left.wrapping_add(4 * a.row_step), out.wrapping_add(4 * stride));
    }
}

/// Multiplies any number of rows by a panel of any width, with the same roundings as [`strip`].
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn edge(a: &Matrix, panel: &[[f32x4; 2]], out: &mut [f32], stride: usize, width: usize, add: bool) {
    assert_eq!(panel.len(), a.columns);
    for first in (0..a.rows).step_by(4) {
        let starts = [0, 1, 2, 3].map(|row| a.values[(first + row).min(a.rows - 1) * a.row_step..].as_ptr());
        // SAFETY: these are rows of `a`, because a short last tile repeats the last row.
        let sums = unsafe { tile::<2>(starts, a.column_step, panel) };
        for (row, sums) in (first..a.rows).zip(&sums) {
            for (stored, &sum) in
                out[row * stride..][..width].iter_mut().zip(bytemuck::cast_ref::<_, [f32; 8]>(sums))
            {
                *stored = if add { *stored + sum } else { sum };
            }
        }
    }
}
