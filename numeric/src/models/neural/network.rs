//! A stack of layers: the fitted model, and the working memory that runs it.

use super::cell::{Activation, Cell};
use super::layer::{Layer, Shape};
use crate::math::Rng;
use crate::models::{Inputs, Rows, Targets, softmax};
use bytemuck::{cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};
use wide::f32x4;

/// The most rows that run side by side. More would push a step's values out of the fastest cache.
const MOST_LANES: usize = 32;
pub const MOST_UNITS: usize = 512;
/// The most values that one row may need on its way through the network: 512 MB for a batch.
const MOST_VALUES: u64 = (512 << 20) / (4 * MOST_LANES as u64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    pub(super) cell: Cell,
    pub(super) activation: Activation,
    pub(super) hidden: Vec<usize>,
    /// A network without memory reads a whole row as one step.
    pub(super) steps: usize,
    pub(super) outputs: usize,
    pub(super) classifies: bool,
    /// What each value of a row is replaced with when it is a gap.
    #[serde(with = "crate::math::packed")]
    pub(super) means: Vec<f32>,
    #[serde(with = "crate::math::packed")]
    pub(super) parameters: Vec<f32>,
}

impl Network {
    pub(super) fn fits_memory(&self) -> bool {
        let (width, steps) = (self.means.len() as u64, self.steps as u64);
        let units: u64 = self.hidden.iter().map(|&units| units as u64).sum();
        3 * width + 10 * units * steps + width / steps * units / 2 <= MOST_VALUES
    }

    pub(crate) fn is_sound(&self, width: usize) -> bool {
        self.means.len() == width
            && width.is_multiple_of(self.steps)
            && self.outputs == 1
            && self.hidden.iter().all(|units| (1..=MOST_UNITS).contains(units))
            && self.fits_memory()
            && Runner::new(self, 1).parameters == self.parameters.len()
    }

    pub fn predict(&self, x: &Inputs) -> Vec<f32> {
        let mut runner = Runner::new(self, x.rows());
        let mut predicted = vec![0.0; x.rows() * self.outputs];
        let all: Vec<usize> = (0..x.rows()).collect();
        for (rows, predicted) in
            all.chunks(runner.lanes).zip(predicted.chunks_mut(runner.lanes * self.outputs))
        {
            runner.forward(&self.parameters, x, rows);
            predicted.chunks_mut(self.outputs).enumerate().for_each(|(lane, row)| runner.read(lane, row));
        }
        predicted
    }
}

pub struct Runner<'a> {
    network: &'a Network,
    pub lanes: usize,
    /// How many parameters the layers have.
    pub parameters: usize,
    /// The hidden layers, and then the one that turns the last step into the outputs.
    layers: Vec<Layer>,
    inputs: Vec<f32x4>,
    of_outputs: Vec<f32x4>,
}

impl<'a> Runner<'a> {
    /// Sized so that `batch` rows split into equal runs.
    pub fn new(network: &'a Network, batch: usize) -> Self {
        let lanes = batch.max(1).div_ceil(batch.max(1).div_ceil(MOST_LANES)).next_multiple_of(8);
        let &Network { cell, activation, steps, outputs, .. } = network;
        let mut shape = Shape {
            cell,
            activation,
            inputs: 0,
            units: network.means.len() / steps,
            steps,
            vectors: lanes / 4,
        };
        let (mut layers, mut parameters) = (Vec::new(), 0);
        for &units in &network.hidden {
            shape = Shape { inputs: shape.units, units, ..shape };
            layers.push(Layer::new(shape, &mut parameters));
        }
        let head = Shape {
            cell: Cell::Plain,
            activation: Activation::Identity,
            inputs: shape.units,
            units: outputs,
            steps: 1,
            ..shape
        };
        layers.push(Layer::new(head, &mut parameters));
        let [inputs, of_outputs] =
            [network.means.len(), outputs].map(|rows| vec![f32x4::ZERO; rows * lanes / 4]);
        Self { network, lanes, parameters, layers, inputs, of_outputs }
    }

    /// Random weights, with each output's bias at its level.
    pub fn initialise(&self, parameters: &mut [f32], levels: &[f32], rng: &mut Rng) {
        for (at, layer) in self.layers.iter().enumerate() {
            let is_head = at == self.network.hidden.len();
            layer.initialise(parameters, rng, &|gate| if is_head { levels[gate] } else { 0.0 });
        }
    }

    /// Runs up to `lanes` rows. Spare lanes hold other rows, which touch nothing.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn forward(&mut self, parameters: &[f32], x: &Inputs, rows: &[usize]) {
        for (vector, rows) in rows.chunks(4).enumerate() {
            let rows = std::array::from_fn(|lane| x.row(rows[lane.min(rows.len() - 1)]));
            into_lanes(rows, &self.network.means, &mut self.inputs[vector..], self.lanes / 4);
        }
        let mut values = &self.inputs[..];
        for layer in &mut self.layers {
            layer.forward(parameters, values);
            values = layer.outputs();
        }
    }

    fn read(&self, lane: usize, predicted: &mut [f32]) {
        let outputs: &[f32] = cast_slice(self.layers[self.layers.len() - 1].outputs());
        predicted.iter_mut().enumerate().for_each(|(at, value)| *value = outputs[at * self.lanes + lane]);
        if self.network.classifies {
            softmax(predicted);
        }
    }

    /// Runs up to `lanes` rows and returns their weighted loss times `scale`: half the squared error, or log loss.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn loss(&mut self, parameters: &[f32], data: &Rows, rows: &[usize], scale: f64) -> f64 {
        self.forward(parameters, &data.x, rows);
        self.of_outputs.fill(f32x4::ZERO);
        let (mut errors, mut loss) = (vec![0.0; self.network.outputs], 0.0);
        for (lane, &row) in rows.iter().enumerate() {
            self.read(lane, &mut errors);
            let weight = scale * f64::from(data.weight(row));
            match data.y {
                Targets::Values { values, outputs } => {
                    errors
                        .iter_mut()
                        .zip(&values[row * outputs..])
                        .for_each(|(error, target)| *error -= target);
                    loss += 0.5 * weight * errors.iter().map(|&error| f64::from(error).powi(2)).sum::<f64>();
                }
                Targets::Classes { labels, .. } => {
                    let own = &mut errors[labels[row] as usize];
                    loss -= weight * f64::from(*own + 1e-30).ln();
                    *own -= 1.0;
                    // A sure prediction leaves errors so small that their products would be denormal, and slow.
                    errors.iter_mut().filter(|error| error.abs() < 1e-9).for_each(|error| *error = 0.0);
                }
            }
            let of_outputs: &mut [f32] = cast_slice_mut(&mut self.of_outputs);
            errors
                .iter()
                .enumerate()
                .for_each(|(at, error)| of_outputs[at * self.lanes + lane] = weight as f32 * error);
        }
        loss
    }

    /// Adds the gradient of the latest [`loss`](Self::loss).
    pub fn backward(&mut self, parameters: &[f32], gradient: &mut [f32]) {
        let mut of_outputs = &self.of_outputs[..];
        for (at, layer) in self.layers.iter_mut().enumerate().rev() {
            of_outputs = layer.backward(parameters, of_outputs, gradient, at > 0);
        }
    }
}

/// Writes input `at` of four rows to `lanes[at * stride]`, with its mean in place of a gap.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn into_lanes(rows: [&[f32]; 4], means: &[f32], lanes: &mut [f32x4], stride: usize) {
    let filled = |values: f32x4, mean: f32x4| values.is_nan().select(mean, values);
    let (fours, rest) = means.as_chunks::<4>();
    let [a, b, c, d] = rows.map(|row| &row.as_chunks::<4>().0[..fours.len()]);
    for (at, &means) in fours.iter().enumerate() {
        let square = [a[at], b[at], c[at], d[at]].map(|row| filled(row.into(), means.into()));
        for (within, column) in f32x4::transpose(square).into_iter().enumerate() {
            lanes[(4 * at + within) * stride] = column;
        }
    }
    for (at, &mean) in (4 * fours.len()..).zip(rest) {
        lanes[at * stride] = filled(rows.map(|row| row[at]).into(), f32x4::splat(mean));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The distance between the gradient and its central differences, as a share of its length.
    fn gradient_error(cell: Cell, activation: Activation, steps: usize, classifies: bool) -> f64 {
        let mut rng = Rng::new(7);
        let mut draw = |count: usize| -> Vec<f32> { (0..count).map(|_| 0.6 * rng.normal() as f32).collect() };
        let (x, y, rows) = (draw(5 * steps * 2), draw(5 * 3), [0, 1, 2, 3, 4]);
        let data = Rows {
            x: Inputs { values: &x, steps, columns: 2 },
            y: if classifies {
                Targets::Classes { labels: &[0, 2, 1, 1, 0], classes: 3 }
            } else {
                Targets::Values { values: &y, outputs: 3 }
            },
            weights: Some(&[1.0, 0.5, 2.0, 1.0, 0.25]),
        };
        let (hidden, means) = (vec![5, 3], vec![0.0; steps * 2]);
        let network = Network {
            cell,
            activation,
            hidden,
            steps,
            outputs: 3,
            classifies,
            means,
            parameters: Vec::new(),
        };
        let mut runner = Runner::new(&network, rows.len());
        let (mut parameters, mut gradient) = (draw(runner.parameters), vec![0.0; runner.parameters]);
        runner.loss(&parameters, &data, &rows, 1.0);
        runner.backward(&parameters, &mut gradient);
        // ReLU has corners, which a long step would cross.
        let nudge = if activation == Activation::Relu { 5e-4 } else { 1e-2 };
        let (mut error, mut length) = (0.0, 0.0);
        for (at, &slope) in gradient.iter().enumerate() {
            let original = parameters[at];
            let [above, below, _] = [nudge, -nudge, 0.0].map(|nudge| {
                parameters[at] = original + nudge;
                runner.loss(&parameters, &data, &rows, 1.0)
            });
            error += ((above - below) / f64::from(2.0 * nudge) - f64::from(slope)).powi(2);
            length += f64::from(slope).powi(2);
        }
        (error / length).sqrt()
    }

    #[test]
    fn gradients_match_finite_differences() {
        for cell in [Cell::Plain, Cell::Gru, Cell::Lstm] {
            for (activation, tolerance) in
                [(Activation::Relu, 5e-3), (Activation::Sigmoid, 5e-4), (Activation::Tanh, 5e-4)]
            {
                for (steps, classifies) in [(1, false), (1, true), (4, false), (4, true)] {
                    let error = gradient_error(cell, activation, steps, classifies);
                    assert!(
                        error < tolerance,
                        "{cell:?} {activation:?}, {steps} steps, classes {classifies}: {error}"
                    );
                }
            }
        }
    }
}
