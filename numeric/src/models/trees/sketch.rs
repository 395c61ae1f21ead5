//! A tree as it is grown: tests on bins, and the training rows of each node.

use super::bins::Binned;
use super::ensemble::{Node, Tree};
use super::gradients::Cell;
use super::partition::{BATCH, partition};
use bytemuck::cast;
use std::ops::Range;
use wide::{u8x16, u32x4};

/// Rows go left if their code is at most `bin`, which is 0 only if the gaps go left.
#[derive(Clone, Copy, Default)]
pub(super) struct Test {
    pub input: u32,
    pub bin: u8,
    pub gaps_left: bool,
}

#[derive(Clone, Default)]
pub(super) struct Branch {
    /// A stretch of the list of rows that the tree was grown on.
    pub rows: Range<usize>,
    pub total: Cell,
    /// What 1 stands for in the gradients of these rows.
    pub unit: f64,
    pub depth: usize,
    /// The left child, which the right one follows, or 0 in a leaf.
    pub left: usize,
    pub test: Test,
    pub gain: f64,
}

/// The root is first, and children come after their parents.
pub(super) struct Sketch {
    pub branches: Vec<Branch>,
}

impl Sketch {
    pub fn leaves(&self) -> impl Iterator<Item = &Branch> {
        self.branches.iter().filter(|branch| branch.left == 0)
    }

    /// Adds the value of each row's leaf, times `factor`, to its score. The rows are reordered.
    pub fn add_to(
        &self,
        binned: &Binned,
        values: &[f32],
        factor: f32,
        (rows, spare): (&mut [u32], &mut [u32]),
        scores: &mut [f32],
    ) {
        let mut stretches = Vec::with_capacity(self.branches.len());
        stretches.push(0..rows.len());
        stretches.resize(self.branches.len(), 0..0);
        let mut leaf = 0;
        for (at, branch) in self.branches.iter().enumerate() {
            let Range { start, end } = stretches[at];
            if branch.left == 0 {
                add_to_rows(values[leaf] * factor, &rows[start..end], scores);
                leaf += 1;
            } else {
                let middle = start + branch.test.partition(binned, &mut rows[start..end], spare);
                stretches[branch.left] = start..middle;
                stretches[branch.left + 1] = middle..end;
            }
        }
    }

    /// The finished tree, given the leaves' values in order. With the training `rows`, a threshold lies
    /// halfway between the rows on either side of it; without, at the edge of its bin.
    #[cfg_attr(for_download, optimize(speed))]
    pub fn finish(&self, binned: &Binned, rows: Option<&[u32]>, values: Vec<f32>, gains: &mut [f64]) -> Tree {
        let whole = super::gradients::weight(self.branches[0].total) as f32;
        let mut leaves = 0;
        let mut nodes = Vec::with_capacity(self.branches.len());
        for (at, branch) in self.branches.iter().enumerate() {
            let cover = super::gradients::weight(branch.total) as f32 / whole;
            if branch.left == 0 {
                nodes.push(Node::leaf(at, leaves, cover));
                leaves += 1;
                continue;
            }
            let Test { input, bin, gaps_left } = branch.test;
            let column = &binned.columns[input as usize];
            let right = self.branches[branch.left + 1].rows.clone();
            let next_bin = rows.map_or(0, |rows| lowest_code(&column.codes, &rows[right]));
            nodes.push(Node::split(input, column.threshold(bin, next_bin), gaps_left, branch.left, cover));
            gains[input as usize] += branch.gain;
        }
        let depth = self.branches.iter().map(|branch| branch.depth).fold(0, usize::max);
        Tree { nodes, values, depth, output: 0, seed: 0 }
    }
}

/// The lowest code that is not a gap, or 0 if there are only gaps.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn lowest_code(codes: &[u8], rows: &[u32]) -> u8 {
    let below = |&row: &u32| u32::from(codes[row as usize].wrapping_sub(1));
    (rows.iter().map(below).fold(255, u32::min) + 1) as u8
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub(super) fn add_to_rows(value: f32, rows: &[u32], scores: &mut [f32]) {
    rows.iter().for_each(|&row| scores[row as usize] += value);
}

impl Test {
    /// Moves the rows that go left to the front, keeping the order on each side, and counts them.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn partition(self, binned: &Binned, rows: &mut [u32], spare: &mut [u32]) -> usize {
        let codes = &binned.columns[self.input as usize].codes[..];
        // Taking one from every code wraps the gaps round to the top.
        let shift = u8::from(!self.gaps_left);
        let shift = u8x16::splat(shift);
        let limit = u8x16::splat(self.bin) - shift;
        let end = u32x4::splat(codes.len() as u32);
        partition(
            rows,
            spare,
            #[inline(always)]
            |batch| {
                let [a, b, c, d]: [u32x4; BATCH / 4] = cast(*batch);
                assert!(a.max(b).max(c.max(d)).simd_lt(end).all());
                // SAFETY: every row of the batch has just been checked. The volatile read only stops the compiler
                // from picking the rows out of the vectors, which is slower than loading them again.
                let code =
                    |at: usize| unsafe { *codes.get_unchecked(std::ptr::read_volatile(&batch[at]) as usize) };
                let found = u8x16::from_array(std::array::from_fn(code));
                (found - shift).saturating_sub(limit).simd_eq(u8x16::ZERO).to_bitmask()
            },
        )
    }
}
