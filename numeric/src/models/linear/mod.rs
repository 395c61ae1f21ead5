//! Models that predict with a weighted sum of the inputs.

mod logistic;
mod squares;

use super::numbers::centre;
use super::{Inputs, ModelKind, softmax};
use crate::math::kernels::{Gram, Matrix, multiply_add};
use crate::{Note, Result, fail};
use serde::{Deserialize, Serialize};

pub const KINDS: &[ModelKind] =
    &[squares::LINEAR, squares::RIDGE, squares::LASSO, squares::ELASTIC_NET, logistic::LOGISTIC];

/// Rows are centred and multiplied this many at a time.
const BLOCK: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Linear {
    /// Inputs are measured from these, and a gap counts as the mean.
    #[serde(with = "crate::math::packed")]
    means: Vec<f32>,
    /// A row for each output.
    #[serde(with = "crate::math::packed")]
    slopes: Vec<f32>,
    /// Each output where all inputs are at their means.
    #[serde(with = "crate::math::packed")]
    levels: Vec<f32>,
    /// Whether the sums are the logits of classes.
    classifies: bool,
    pub(super) notes: Vec<Note>,
}

impl Linear {
    /// The regression with these slopes, a row for each output, through the means of `gram`.
    pub fn through_means(gram: &Gram, slopes: &[f64]) -> Result<Self> {
        Self::new(&gram.x_means, slopes, &gram.y_means)
    }

    pub(super) fn new(means: &[f64], slopes: &[f64], levels: &[f64]) -> Result<Self> {
        let [means, slopes, levels] = [means, slopes, levels].map(super::narrow);
        if !slopes.iter().chain(&levels).all(|value| value.is_finite()) {
            fail!(
                ModelFailed,
                "The coefficients overflowed. Bring the inputs and the target to similar scales."
            );
        }
        Ok(Self { means, slopes, levels, classifies: false, notes: Vec::new() })
    }

    /// One output's change for a unit of each input.
    pub fn slopes(&self, output: usize) -> &[f32] {
        &self.slopes[output * self.means.len()..][..self.means.len()]
    }

    pub fn intercept(&self, output: usize) -> f64 {
        let terms = self.slopes(output).iter().zip(&self.means);
        terms
            .fold(self.levels[output].into(), |sum, (&slope, &mean)| sum - f64::from(slope) * f64::from(mean))
    }

    pub(super) fn is_sound(&self, width: usize) -> bool {
        self.means.len() == width && self.slopes.len() == width && self.levels.len() == 1
    }

    pub fn predict(&self, x: &Inputs) -> Vec<f32> {
        let (width, outputs) = (self.means.len(), self.levels.len());
        let slopes = Matrix::new(&self.slopes, outputs, width).transposed();
        let mut predicted = self.levels.repeat(x.rows());
        for (rows, sums) in x.values.chunks(BLOCK * width).zip(predicted.chunks_mut(BLOCK * outputs)) {
            let mut centred = rows.to_vec();
            centre(&mut centred, &self.means);
            multiply_add(Matrix::new(&centred, sums.len() / outputs, width), slopes, sums);
        }
        if self.classifies {
            predicted.chunks_mut(outputs).for_each(softmax);
        }
        predicted
    }
}

/// Declines rows so wide that a table of inputs by inputs would take too long to solve.
pub(super) fn limit_width(x: &Inputs, most: usize) -> Result<()> {
    if x.width() > most {
        fail!(
            ModelFailed,
            "This model takes up to {most} inputs, not {}. Use fewer inputs, or a tree model.",
            x.width()
        );
    }
    Ok(())
}
