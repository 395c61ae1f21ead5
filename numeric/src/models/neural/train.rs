//! Minibatch training with Adam.

use super::cell::{Activation, Cell};
use super::layer::sum_squares;
use super::network::{Network, Runner};
use crate::math::Rng;
use crate::math::kernels::{apart, column_means};
use crate::models::{Fitted, Learner, Rows, Targets, Training, narrow};
use crate::{Result, fail};
use bytemuck::{cast_slice, cast_slice_mut};
use std::hint::black_box;
use wide::f32x4;

/// The learning rate falls to zero over this last share of the updates, so that the weights come to rest.
const COOLDOWN: f64 = 0.25;
/// A loss that ends this many times above the untrained network's has diverged.
const DIVERGED: f64 = 10.0;

pub struct Trainer {
    pub cell: Cell,
    pub recurrent: bool,
    pub activation: Activation,
    pub hidden: Vec<usize>,
    pub epochs: usize,
    pub batch: usize,
    pub rate: f64,
    pub decay: f64,
    pub clip: f32,
    pub patience: usize,
}

impl Learner for Trainer {
    fn fit_part(&self, training: &Training, _: usize) -> Result<Fitted> {
        let Rows { x, y, weights } = training.rows;
        let network = Network {
            cell: self.cell,
            activation: self.activation,
            hidden: self.hidden.clone(),
            steps: if self.recurrent { x.steps } else { 1 },
            outputs: y.width(),
            classifies: matches!(y, Targets::Classes { .. }),
            means: narrow(&column_means(x.values, x.width(), weights)),
            parameters: Vec::new(),
        };
        if !network.fits_memory() {
            fail!(
                ModelFailed,
                "The network would need too much memory. Use fewer steps, inputs or hidden units."
            );
        }
        let parameters = self.train(&network, training)?;
        Ok(Fitted::Network(Network { parameters, ..network }))
    }
}

impl Trainer {
    fn train(&self, network: &Network, training: &Training) -> Result<Vec<f32>> {
        let (data, mut rng) = (&training.rows, Rng::new(training.seed));
        let mut order = data.weighted();
        let mean_weight =
            order.iter().map(|&row| f64::from(data.weight(row))).sum::<f64>() / order.len() as f64;
        let batch = self.batch.min(order.len());
        let scale = 1.0
            / (mean_weight * batch as f64 * if network.classifies { 1.0 } else { network.outputs as f64 });
        let mut runner = Runner::new(network, batch);
        let mut adam = Adam::new(runner.parameters);
        let levels = match data.y {
            Targets::Values { values, outputs } => narrow(&column_means(values, outputs, data.weights)),
            Targets::Classes { classes, .. } => vec![0.0; classes],
        };
        runner.initialise(cast_slice_mut(&mut adam.parameters), &levels, &mut rng);

        // The same spread of rows is scored before and after, to tell whether training did harm.
        let probe: Vec<usize> = order.iter().copied().step_by(order.len().div_ceil(256)).collect();
        let probe_scale = scale * batch as f64 / probe.len() as f64;
        let untrained = total_loss(&mut runner, cast_slice(&adam.parameters), data, &probe, probe_scale);
        let validation =
            training.validation.filter(|_| self.patience > 0).map(|rows| (rows, rows.weighted()));
        let (mut best, mut best_loss, mut best_epoch) = (None, f64::INFINITY, 0);
        let updates = self.epochs as f64 * order.len().div_ceil(batch) as f64;
        for epoch in 1..=self.epochs {
            rng.shuffle(&mut order);
            for rows in order.chunks(batch) {
                for rows in rows.chunks(runner.lanes) {
                    runner.loss(cast_slice(&adam.parameters), data, rows, scale);
                    apart(|| {
                        runner.backward(cast_slice(&adam.parameters), cast_slice_mut(&mut adam.gradient))
                    });
                }
                let rate = self.rate * ((1.0 - adam.updates / updates) / COOLDOWN).min(1.0);
                if !apart(|| adam.update(rate, self.decay, self.clip)) {
                    fail!(
                        ModelFailed,
                        "Training diverged: the gradient overflowed in epoch {epoch}. {ADVICE}"
                    );
                }
            }
            let Some((rows, kept)) = &validation else { continue };
            let loss = total_loss(&mut runner, cast_slice(&adam.parameters), rows, kept, 1.0);
            if loss < best_loss {
                (best, best_loss, best_epoch) = (Some(adam.parameters.clone()), loss, epoch);
            } else if epoch - best_epoch >= self.patience {
                break;
            }
        }
        let parameters = cast_slice(&best.unwrap_or(adam.parameters))[..runner.parameters].to_vec();
        let trained = total_loss(&mut runner, &parameters, data, &probe, probe_scale);
        if trained.is_nan() || trained > DIVERGED * (untrained + 0.01) {
            fail!(ModelFailed, "Training diverged: the error ended far above where it began. {ADVICE}");
        }
        Ok(parameters)
    }
}

const ADVICE: &str = "Lower learningRate, scale the inputs and the target, or choose the tanh activation.";

fn total_loss(runner: &mut Runner, parameters: &[f32], data: &Rows, rows: &[usize], scale: f64) -> f64 {
    rows.chunks(runner.lanes).map(|rows| runner.loss(parameters, data, rows, scale)).sum()
}

struct Adam {
    parameters: Vec<f32x4>,
    gradient: Vec<f32x4>,
    /// The running mean of each gradient, and of its square.
    moments: Vec<[f32x4; 2]>,
    /// How much of the zero that each moment started from is left in it.
    cold: [f64; 2],
    updates: f64,
}

impl Adam {
    const KEEP: [f64; 2] = [0.9, 0.999];

    fn new(count: usize) -> Self {
        let zeros = vec![f32x4::ZERO; count.div_ceil(4)];
        let moments = vec![[f32x4::ZERO; 2]; zeros.len()];
        Self { parameters: zeros.clone(), gradient: zeros, moments, cold: [1.0; 2], updates: 0.0 }
    }

    /// Takes a step and clears the gradient, unless that has overflowed.
    fn update(&mut self, rate: f64, decay: f64, clip: f32) -> bool {
        let length = sum_squares(&self.gradient).sqrt();
        self.updates += 1.0;
        self.cold = [self.cold[0] * Self::KEEP[0], self.cold[1] * Self::KEEP[1]];
        let warm = (1.0 - self.cold[1]).sqrt();
        let clipped = if clip > 0.0 && length > clip { f64::from(clip / length) } else { 1.0 };
        // The nudge keeps the moments of an idle unit from decaying into denormal numbers, which are slow.
        let nudge = 1e-16;
        let [clipped, nudge, first, second, step, floor, kept] = black_box(
            [
                clipped,
                nudge,
                1.0 - Self::KEEP[0],
                1.0 - Self::KEEP[1],
                rate * warm / (1.0 - self.cold[0]),
                1e-8 * warm,
                1.0 - rate * decay,
            ]
            .map(|value| f32x4::splat(value as f32)),
        );
        let [keep_first, keep_second] = [f32x4::ONE - first, f32x4::ONE - second];
        for ((parameter, gradient), [mean, square]) in
            self.parameters.iter_mut().zip(&mut self.gradient).zip(&mut self.moments)
        {
            let gradient = std::mem::take(gradient) * clipped + nudge;
            *mean = keep_first * *mean + first * gradient;
            *square = keep_second * *square + second * (gradient * gradient);
            *parameter = kept * *parameter - step * *mean / (square.sqrt() + floor);
        }
        length.is_finite()
    }
}
