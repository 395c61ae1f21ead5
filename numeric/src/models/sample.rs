//! Training rows for the models that keep them: without gaps, without unweighted rows, and not too many.

use super::{Rows, Setting, Targets, narrow};
use crate::Note;
use crate::math::kernels::column_means;
use crate::math::{Rng, derive_seed};

pub const fn max_rows(default: usize) -> Setting {
    let help = "With more training rows than this, a random sample of this size is used, and a note says so.";
    Setting::whole("maxRows", help, default, 1, 10_000_000)
}

pub struct Sample {
    /// What gaps were filled with.
    pub means: Vec<f32>,
    pub x: Vec<f32>,
    /// Classes are written as a one among zeros.
    pub y: Vec<f32>,
    pub weights: Vec<f32>,
    pub notes: Vec<Note>,
}

impl Sample {
    pub fn new(rows: &Rows, most: usize, seed: u64) -> Self {
        let (mut kept, mut notes) = (rows.weighted(), Vec::new());
        if kept.len() > most {
            let message =
                format!("Trained on a random {most} of {} rows. Raise maxRows to use more.", kept.len());
            notes.push(Note::new("subsample", message));
            // Selection sampling, which keeps the rows in order.
            let (mut rng, mut wanted, mut left) = (Rng::new(derive_seed(seed, "sample")), most, kept.len());
            kept.retain(|_| {
                let keep = rng.below(left) < wanted;
                (wanted, left) = (wanted - usize::from(keep), left - 1);
                keep
            });
        }
        let (width, outputs) = (rows.x.width(), rows.y.width());
        let means = narrow(&column_means(rows.x.values, width, rows.weights));
        let (mut x, mut y) = (vec![0.0; kept.len() * width], vec![0.0; kept.len() * outputs]);
        for ((&row, x), y) in kept.iter().zip(x.chunks_mut(width)).zip(y.chunks_mut(outputs)) {
            fill_gaps(rows.x.row(row), &means, x);
            match rows.y {
                Targets::Values { values, .. } => y.copy_from_slice(&values[row * outputs..][..outputs]),
                Targets::Classes { labels, .. } => y[labels[row] as usize] = 1.0,
            }
        }
        Self { means, x, y, weights: kept.iter().map(|&row| rows.weight(row)).collect(), notes }
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn fill_gaps(row: &[f32], means: &[f32], filled: &mut [f32]) {
    for ((filled, &value), &mean) in filled.iter_mut().zip(row).zip(means) {
        *filled = if value.is_nan() { mean } else { value };
    }
}
