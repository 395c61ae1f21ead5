//! The targets of a fit, and the losses that boosting lowers.

use super::sampling::live_rows;
use crate::math::order;
use crate::models::{Targets, softmax};
use crate::{Result, fail};
use std::ops::Range;

/// Targets with a plane for each output or class, and the rows' weights.
#[derive(Clone)]
pub(super) struct Goal {
    planes: Vec<f32>,
    pub outputs: usize,
    pub is_classes: bool,
    pub weights: Vec<f32>,
    /// The rows that have any weight. Never empty.
    pub live: Vec<u32>,
}

impl Goal {
    pub fn new(rows: usize, y: Targets, weights: Option<&[f32]>) -> Result<Self> {
        let outputs = y.width();
        let (given, needed) = match y {
            Targets::Values { values, .. } => (values.len(), rows * outputs),
            Targets::Classes { labels, .. } => (labels.len(), rows),
        };
        if outputs == 0 || given != needed || weights.is_some_and(|weights| weights.len() != rows) {
            fail!(
                BadInput,
                "The targets and weights do not match the {rows} rows of inputs. Give one for each row."
            );
        }
        let live = live_rows(rows, weights);
        if live.is_empty() {
            fail!(
                TooLittleData,
                "There are no rows to grow trees on. Give at least one with a weight above 0."
            );
        }
        let mut planes = Vec::with_capacity(rows * outputs);
        for output in 0..outputs {
            match y {
                Targets::Values { values, .. } => planes.extend(values[output..].iter().step_by(outputs)),
                Targets::Classes { labels, .. } => {
                    planes.extend(labels.iter().map(|&label| f32::from(label as usize == output)));
                }
            }
        }
        let weights = weights.map_or_else(|| vec![1.0; rows], <[f32]>::to_vec);
        Ok(Self { planes, outputs, is_classes: matches!(y, Targets::Classes { .. }), weights, live })
    }

    /// Moves the last `count` rows that have weight to a goal of their own, unless there are none.
    pub fn hold_out(&mut self, count: usize) -> Option<Self> {
        let live = self.live.split_off(self.live.len() - count);
        let first = *live.first()? as usize;
        let mut held = Self { live, ..self.clone() };
        held.weights[..first].fill(0.0);
        self.weights[first..].fill(0.0);
        Some(held)
    }

    pub fn plane(&self, output: usize) -> &[f32] {
        &self.planes[output * self.weights.len()..][..self.weights.len()]
    }

    pub fn fitted_planes(&self) -> &[f32] {
        &self.planes[self.fitted_outputs().start * self.weights.len()..]
    }

    /// The outputs that trees are fitted to. Of two classes, the first follows from the second.
    pub fn fitted_outputs(&self) -> Range<usize> {
        usize::from(self.is_classes && self.outputs == 2)..self.outputs
    }

    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn mean(&self, output: usize, rows: &[u32], weights: &[f32]) -> f32 {
        let y = self.plane(output);
        let (sum, total) = rows.iter().fold((0.0, 0.0), |(sum, total), &row| {
            let weight = f64::from(weights[row as usize]);
            (sum + weight * f64::from(y[row as usize]), total + weight)
        });
        (sum / total) as f32
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loss {
    Squared,
    Quantile(f32),
    Softmax,
}

impl Loss {
    /// The best constant score of each output.
    pub fn base(self, goal: &Goal) -> Vec<f32> {
        let mean = |output| goal.mean(output, &goal.live, &goal.weights);
        let best = |output| match self {
            Self::Squared => mean(output),
            Self::Quantile(share) => {
                quantile(&goal.live, &|row| goal.plane(output)[row], &goal.weights, share)
            }
            Self::Softmax => mean(output).max(1e-12).ln(),
        };
        (0..goal.outputs).map(best).collect()
    }

    /// Sets the downhill gradient and the curvature of one output, from its scores or, for classes, its
    /// probabilities. Both include the rows' weights.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn slope(
        self,
        goal: &Goal,
        output: usize,
        predicted: &[f32],
        gradients: &mut [f32],
        curves: &mut [f32],
    ) {
        let rows =
            goal.plane(output).iter().zip(predicted).zip(&goal.weights).zip(gradients.iter_mut().zip(curves));
        match self {
            Self::Squared => rows.for_each(|(((y, predicted), &weight), (gradient, curve))| {
                (*gradient, *curve) = ((y - predicted) * weight, weight);
            }),
            Self::Quantile(share) => rows.for_each(|(((y, predicted), &weight), (gradient, curve))| {
                (*gradient, *curve) = (if y > predicted { share } else { share - 1.0 } * weight, weight);
            }),
            Self::Softmax => {
                // Friedman's factor allows for the trees of all classes stepping at once.
                let classes = goal.outputs as f32;
                let factor = if goal.outputs > 2 { classes / (classes - 1.0) } else { 1.0 };
                rows.for_each(|(((y, p), &weight), (gradient, curve))| {
                    (*gradient, *curve) = ((y - p) * weight, (factor * p * (1.0 - p)).max(1e-6) * weight);
                });
            }
        }
    }

    /// What `slope` and `total` take, given the scores plane by plane.
    pub fn predicted<'a>(self, outputs: usize, scores: &'a [f32], buffer: &'a mut Vec<f32>) -> &'a [f32] {
        if self != Self::Softmax {
            return scores;
        }
        let rows = scores.len() / outputs;
        buffer.resize(scores.len(), 0.0);
        let mut row_scores = vec![0.0; outputs];
        for row in 0..rows {
            (0..outputs).for_each(|class| row_scores[class] = scores[class * rows + row]);
            softmax(&mut row_scores);
            (0..outputs).for_each(|class| buffer[class * rows + row] = row_scores[class]);
        }
        buffer
    }

    pub fn total(self, goal: &Goal, predicted: &[f32]) -> f64 {
        let loss = |y: f32, predicted: f32| match self {
            Self::Squared => f64::from(y - predicted).powi(2),
            Self::Quantile(share) => {
                f64::from((share * (y - predicted)).max((share - 1.0) * (y - predicted)))
            }
            Self::Softmax if y > 0.0 => f64::from(-predicted.max(1e-15).ln()),
            Self::Softmax => 0.0,
        };
        let rows = goal.planes.iter().zip(predicted).zip(goal.weights.iter().cycle());
        rows.map(|((&y, &predicted), &weight)| f64::from(weight) * loss(y, predicted)).sum()
    }
}

/// The least value with at least `share` of the weight at or below it, which minimises the quantile loss.
pub(super) fn quantile(rows: &[u32], value: &dyn Fn(usize) -> f32, weights: &[f32], share: f32) -> f32 {
    let values: Vec<f64> = rows.iter().map(|&row| f64::from(value(row as usize))).collect();
    let weight = |at: usize| f64::from(weights[rows[at] as usize]);
    let mut wanted = f64::from(share) * (0..rows.len()).map(weight).sum::<f64>();
    let mut found = 0.0;
    for at in order(&values) {
        (found, wanted) = (values[at], wanted - weight(at));
        if wanted <= 0.0 {
            break;
        }
    }
    found as f32
}
