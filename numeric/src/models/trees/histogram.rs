//! Sums of gradients up to each bin, for four inputs side by side.

use super::bins::{Binned, TILE};
use super::gradients::{self, Cell, Gradients};
use crate::math::order;
use bytemuck::cast;
use std::ops::Range;
use wide::{i32x4, u8x16, u16x8, u64x2};

/// Inputs in a block, which is one vector.
pub(super) const LANES: usize = 4;
const BLOCKS_PER_TILE: usize = TILE / LANES;

/// The cells of one block. The odd length keeps the blocks from competing for the same cache sets.
type Counts = [[Cell; LANES]; 256 + 34];

#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    pub gradient: i32x4,
    pub weight: i32x4,
}

impl Sums {
    pub fn splat(cell: Cell) -> Self {
        Self {
            gradient: i32x4::splat(gradients::gradient(cell)),
            weight: i32x4::splat(gradients::weight(cell)),
        }
    }

    pub fn lane(self, lane: usize) -> Cell {
        gradients::cell(self.gradient.to_array()[lane], self.weight.to_array()[lane])
    }

    #[inline]
    pub fn less(self, other: Self) -> Self {
        Self { gradient: self.gradient - other.gradient, weight: self.weight - other.weight }
    }
}

/// For each block and each plane, the sums over the rows whose code is at most 0, 1, 2 and so on.
pub(super) type Histogram = Vec<Sums>;

/// The inputs that one tree may use, laid out by row.
pub(super) struct Table {
    /// In order of preference among equal splits.
    pub inputs: Vec<u32>,
    /// Which of the inputs is in each lane. Those with few bins share blocks, which are then short.
    pub ranks: Vec<usize>,
    /// For each sixteen inputs, the codes of every row.
    tiles: Vec<[u8; TILE]>,
    padded_rows: usize,
    /// Where each block's levels lie among those of all blocks.
    pub blocks: Vec<Range<usize>>,
    /// All zero between uses.
    counts: Box<[Counts; BLOCKS_PER_TILE]>,
}

impl Table {
    pub fn new() -> Self {
        let counts = vec![[[0; LANES]; _]; BLOCKS_PER_TILE].try_into().expect("the length just given");
        Self {
            inputs: Vec::new(),
            ranks: Vec::new(),
            tiles: Vec::new(),
            padded_rows: 0,
            blocks: Vec::new(),
            counts,
        }
    }

    /// Lays out at least the `wanted` inputs, and returns their lanes.
    pub fn load(&mut self, binned: &Binned, wanted: &[u32]) -> Vec<u32> {
        let all: Vec<u32> = (0..binned.columns.len() as u32).collect();
        // Counting a few inputs in vain costs less than laying out the others anew for every tree.
        let is_most = (all.len() - all.len() / 7..all.len()).contains(&wanted.len());
        self.lay_out(binned, if is_most { &all } else { wanted });
        let mut lanes = all;
        (0..).zip(&self.ranks).for_each(|(lane, &rank)| lanes[self.inputs[rank] as usize] = lane);
        wanted.iter().map(|&input| lanes[input as usize]).collect()
    }

    fn lay_out(&mut self, binned: &Binned, inputs: &[u32]) {
        if self.inputs == inputs {
            return;
        }
        inputs.clone_into(&mut self.inputs);
        let column = |rank: usize| &binned.columns[inputs[rank] as usize];
        self.ranks =
            order(&(0..inputs.len()).map(|rank| -(column(rank).levels() as f64)).collect::<Vec<_>>());
        self.padded_rows = binned.rows().next_multiple_of(TILE);
        self.tiles.resize(inputs.len().div_ceil(TILE) * self.padded_rows, [0; TILE]);
        for (ranks, tile) in self.ranks.chunks(TILE).zip(self.tiles.chunks_mut(self.padded_rows)) {
            let codes = |lane: usize| column(ranks[lane.min(ranks.len() - 1)]).codes.as_chunks().0;
            for start in (0..self.padded_rows / TILE).step_by(64) {
                let rows = &mut tile.as_chunks_mut().0[start..(start + 64).min(self.padded_rows / TILE)];
                transpose(&std::array::from_fn(|lane| &codes(lane)[start..]), rows);
            }
        }
        self.blocks.clear();
        for ranks in self.ranks.chunks(LANES) {
            let levels = column(ranks[0]).levels();
            self.blocks.push(self.levels()..self.levels() + levels);
        }
    }

    /// The length of a histogram with one plane.
    pub fn levels(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.end)
    }

    /// The codes of some rows in one block.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn gather(&self, block: usize, rows: &[u32], codes: &mut Vec<i32x4>) {
        let tile = &self.tiles[block / BLOCKS_PER_TILE * self.padded_rows..];
        codes.clear();
        codes.extend(rows.iter().map(|&row| {
            let word = i32::from_le_bytes(tile[row as usize].as_chunks().0[block % BLOCKS_PER_TILE]);
            let bytes: u8x16 = cast(i32x4::splat(word));
            let halves: u16x8 = cast(bytes.interleave_low(u8x16::ZERO));
            cast::<_, i32x4>(halves.interleave_low(u16x8::ZERO))
        }));
    }

    pub fn fill(&mut self, gradients: &Gradients, rows: &[u32], histogram: &mut Histogram) {
        let planes = gradients.planes;
        histogram.resize(self.levels() * planes, Sums::default());
        for (tile, blocks) in self.blocks.chunks(BLOCKS_PER_TILE).enumerate() {
            let count = COUNTERS[(self.inputs.len() - tile * TILE).min(TILE) - 1];
            let codes = &self.tiles[tile * self.padded_rows..];
            for plane in 0..planes {
                for rows in rows.chunks(2048) {
                    count(&mut self.counts, codes, gradients.plane(plane), rows);
                }
                for (block, counts) in blocks.iter().zip(self.counts.iter_mut()) {
                    drain(
                        counts,
                        &mut histogram[block.start * planes + plane * block.len()..][..block.len()],
                    );
                }
            }
        }
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn transpose(columns: &[&[[u8; TILE]]; TILE], rows: &mut [[[u8; TILE]; TILE]]) {
    #[inline(always)]
    fn interleave([a, b, c, d]: [u8x16; 4]) -> [u8x16; 4] {
        let [a, b, c, d] =
            [a.interleave_low(c), a.interleave_high(c), b.interleave_low(d), b.interleave_high(d)];
        [a.interleave_low(c), a.interleave_high(c), b.interleave_low(d), b.interleave_high(d)]
    }
    // Four columns become words, and then four words become rows. Each pass fits in the registers.
    for (block, columns) in columns.as_chunks::<LANES>().0.iter().enumerate() {
        let [a, b, c, d] = *columns;
        for ((((&a, &b), &c), &d), rows) in a.iter().zip(b).zip(c).zip(d).zip(&mut *rows) {
            let words = interleave([cast(a), cast(b), cast(c), cast(d)]);
            (0..4).for_each(|four| rows[4 * four + block] = cast(words[four]));
        }
    }
    for four in rows.as_flattened_mut().as_chunks_mut::<4>().0 {
        let (a, b, c, d): (i32x4, i32x4, i32x4, i32x4) =
            (cast(four[0]), cast(four[1]), cast(four[2]), cast(four[3]));
        let [a, b, c, d] =
            [a.interleave_low(c), a.interleave_high(c), b.interleave_low(d), b.interleave_high(d)];
        (four[0], four[1]) = (cast(a.interleave_low(c)), cast(a.interleave_high(c)));
        (four[2], four[3]) = (cast(b.interleave_low(d)), cast(b.interleave_high(d)));
    }
}

type Counter = fn(&mut [Counts; BLOCKS_PER_TILE], &[[u8; TILE]], &[Cell], &[u32]);

#[rustfmt::skip]
const COUNTERS: [Counter; TILE] = [
    count::<1>, count::<2>, count::<3>, count::<4>, count::<5>, count::<6>, count::<7>, count::<8>,
    count::<9>, count::<10>, count::<11>, count::<12>, count::<13>, count::<14>, count::<15>, count::<16>,
];

#[cfg_attr(for_download, optimize(speed))]
fn count<const INPUTS: usize>(
    counts: &mut [Counts; BLOCKS_PER_TILE],
    codes: &[[u8; TILE]],
    cells: &[Cell],
    rows: &[u32],
) {
    let codes = &codes[..cells.len()];
    for &row in rows {
        let (cell, codes) = (cells[row as usize], &codes[row as usize]);
        for input in 0..INPUTS {
            let sum = &mut counts[input / LANES][usize::from(codes[input])][input % LANES];
            *sum = sum.wrapping_add(cell);
        }
    }
}

/// Turns counts into running sums, and clears them.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn drain(counts: &mut Counts, sums: &mut [Sums]) {
    let (mut low, mut high) = (u64x2::ZERO, u64x2::ZERO);
    for (counts, sums) in counts.iter_mut().zip(sums) {
        let added: [u64x2; 2] = cast(std::mem::take(counts));
        (low, high) = (low + added[0], high + added[1]);
        let (low, high): (i32x4, i32x4) = (cast(low), cast(high));
        let (even, odd) = (low.interleave_low(high), low.interleave_high(high));
        *sums = Sums { weight: even.interleave_low(odd), gradient: even.interleave_high(odd) };
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub(super) fn subtract(whole: &mut [Sums], part: &[Sums]) {
    whole.iter_mut().zip(part).for_each(|(whole, &part)| *whole = whole.less(part));
}

/// The sums up to each threshold, straight from the rows. With few rows this beats a histogram.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub(super) fn sum_up_to(thresholds: &[i32x4], codes: &[i32x4], cells: &[Sums], sums: &mut Vec<Sums>) {
    for pair in thresholds.chunks(2) {
        let limits = [pair[0] + 1, pair[pair.len() - 1] + 1];
        let mut totals = [Sums::default(); 2];
        for (&codes, cell) in codes.iter().zip(cells) {
            for (limit, total) in limits.iter().zip(&mut totals) {
                let within = limit.simd_gt(codes);
                total.gradient += within & cell.gradient;
                total.weight += within & cell.weight;
            }
        }
        sums.push(totals[0]);
        if pair.len() == 2 {
            sums.push(totals[1]);
        }
    }
}
