//! Inputs as one byte a value: 0 for a gap, then 1 upwards in the order of the values.

use super::cuts::{CHUNK, Cut, Distinct, cuts_from_sample};
use crate::models::Inputs;
use std::rc::Rc;

pub(super) const MAX_BINS: usize = 255;
/// Codes are padded to a multiple of this, so that they can be read as whole vectors.
pub(super) const TILE: usize = 16;

/// Training inputs, binned once for any number of fits.
#[derive(Clone, Debug)]
pub struct Binned {
    rows: usize,
    bins: usize,
    pub(super) columns: Vec<Rc<Column>>,
}

#[derive(Debug)]
pub(super) struct Column {
    pub codes: Vec<u8>,
    /// The boundary after each bin but the last.
    cuts: Vec<Cut>,
}

impl Binned {
    /// A table with no columns yet. `bins` is brought into 2 to 255.
    pub fn new(rows: usize, bins: usize) -> Self {
        Self { rows, bins: bins.clamp(2, MAX_BINS), columns: Vec::new() }
    }

    pub fn from_rows(x: &Inputs, bins: usize) -> Self {
        let mut binned = Self::new(x.rows(), bins);
        for_each_column(x, &mut |values| binned.push_column(values));
        binned
    }

    /// Adds a column with one value for each row.
    pub fn push_column(&mut self, values: &[f32]) {
        assert_eq!(values.len(), self.rows, "a column has one value for each row");
        self.columns.push(Rc::new(match Distinct::of(values) {
            Some(distinct) => {
                let Column { codes: known, cuts } = Column::new(&distinct.values, distinct.cuts(self.bins));
                let mut codes = vec![0; values.len().next_multiple_of(TILE)];
                for (ids, codes) in distinct.ids.chunks(CHUNK).zip(codes.chunks_mut(CHUNK)) {
                    look_up(ids, &known, codes);
                }
                Column { codes, cuts }
            }
            None => Column::new(values, cuts_from_sample(values, self.bins)),
        }));
    }

    /// Some of the columns, without copying them.
    pub fn select(&self, columns: &[usize]) -> Self {
        Self { columns: columns.iter().map(|&column| self.columns[column].clone()).collect(), ..*self }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    /// Other rows in the same bins.
    pub(super) fn apply(&self, x: &Inputs) -> Self {
        let mut other = Self::new(x.rows(), self.bins);
        for_each_column(x, &mut |values| {
            let cuts = self.columns[other.columns.len()].cuts.clone();
            other.columns.push(Rc::new(Column::new(values, cuts)));
        });
        other
    }
}

impl Column {
    fn new(values: &[f32], cuts: Vec<Cut>) -> Self {
        let mut edges = [f32::INFINITY; 256];
        for (edge, &(below, above)) in edges.iter_mut().zip(&cuts) {
            *edge = between(below, above);
        }
        let first_step = ((cuts.len() + 1).next_power_of_two() / 2) as u8;
        let mut codes = vec![0; values.len().next_multiple_of(TILE)];
        let (whole, rest) = values.as_chunks::<8>();
        let mut last = [0.0; 8];
        last[..rest.len()].copy_from_slice(rest);
        let (whole_codes, last_codes) = codes.as_chunks_mut::<8>().0.split_at_mut(whole.len());
        for (values, codes) in whole.chunks(CHUNK / 8).zip(whole_codes.chunks_mut(CHUNK / 8)) {
            encode(values, &edges, first_step, codes);
        }
        encode(&[last], &edges, first_step, last_codes);
        Self { codes, cuts }
    }

    /// How many codes there are, counting the one for gaps.
    pub fn levels(&self) -> usize {
        self.cuts.len() + 2
    }

    /// The value halfway from the top of bin `left` to the bottom of the later bin `right`.
    pub fn threshold(&self, left: u8, right: u8) -> f32 {
        let Some(cut) = usize::from(left).checked_sub(1) else { return f32::NEG_INFINITY };
        let Some(&(below, _)) = self.cuts.get(cut) else { return f32::MAX };
        let above = self.cuts[usize::from(right).saturating_sub(2).clamp(cut, self.cuts.len() - 1)].1;
        between(below, above)
    }
}

/// The middle, or `below` where no number lies between the two.
fn between(below: f32, above: f32) -> f32 {
    let middle = ((f64::from(below) + f64::from(above)) / 2.0) as f32;
    if middle < above { middle } else { below }
}

/// Eight binary searches side by side, with no branch that depends on the data.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn encode(values: &[[f32; 8]], edges: &[f32; 256], first_step: u8, codes: &mut [[u8; 8]]) {
    for (values, codes) in values.iter().zip(codes) {
        let mut below = [0usize; 8];
        let mut step = usize::from(first_step);
        while step > 0 {
            for (below, &value) in below.iter_mut().zip(values) {
                *below += step & usize::from(edges[(*below + step - 1) & 255] < value).wrapping_neg();
            }
            step /= 2;
        }
        *codes = std::array::from_fn(|at| (below[at] as u8 + 1) * u8::from(values[at].is_finite()));
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn look_up(ids: &[u16], known: &[u8], codes: &mut [u8]) {
    codes.iter_mut().zip(ids).for_each(|(code, &id)| *code = known[usize::from(id)]);
}

fn for_each_column(x: &Inputs, visit: &mut dyn FnMut(&[f32])) {
    let (rows, width) = (x.rows(), x.width());
    // A cache line of each row at a time.
    let mut columns = vec![0.0; rows * width.min(TILE)];
    for first in (0..width).step_by(TILE) {
        let count = TILE.min(width - first);
        for start in (0..rows).step_by(256) {
            for column in 0..count {
                let to = &mut columns[column * rows..][start..rows.min(start + 256)];
                copy_strided(&x.values[start * width + first + column..], width, to);
            }
        }
        (0..count).for_each(|column| visit(&columns[column * rows..][..rows]));
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn copy_strided(from: &[f32], stride: usize, to: &mut [f32]) {
    to.iter_mut().enumerate().for_each(|(at, to)| *to = from[at * stride]);
}
