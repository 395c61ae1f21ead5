//! What each kind of unit does with its weighted sums, and the derivative of that.
//!
//! Every slice holds one or more blocks of units x batch values. Going back, each gate's value is replaced by
//! the gradient of its weighted sum.

use crate::math::kernels::{sigmoid, tanh};
use serde::{Deserialize, Serialize};
use std::hint::black_box;
use wide::f32x4;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Activation {
    Identity,
    Relu,
    Sigmoid,
    Tanh,
}

impl Activation {
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn apply(self, values: &mut [f32x4]) {
        match self {
            Self::Identity => {}
            Self::Relu => values.iter_mut().for_each(|value| *value = value.fast_max(f32x4::ZERO)),
            Self::Sigmoid => sigmoid(values),
            Self::Tanh => tanh(values),
        }
    }

    /// Carries a gradient back through the activation, given its output.
    #[inline(always)]
    fn back(self, gradient: f32x4, output: f32x4, one: f32x4) -> f32x4 {
        match self {
            Self::Identity => gradient,
            Self::Relu => gradient & output.simd_gt(f32x4::ZERO),
            Self::Sigmoid => gradient * output * (one - output),
            Self::Tanh => gradient * (one - output * output),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cell {
    /// One gate.
    Plain,
    /// The candidate's input part, the candidate's memory part, reset and update.
    Gru,
    /// Candidate, input, output and, unless there is only one step, forget.
    Lstm,
}

/// One step of one layer.
pub struct Step<'a> {
    pub gates: &'a mut [f32x4],
    pub output: &'a mut [f32x4],
    pub previous_output: &'a [f32x4],
    /// An LSTM's cell, and its activation.
    pub state: &'a mut [f32x4],
    pub previous_state: &'a [f32x4],
}

impl Cell {
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn forward(self, activation: Activation, step: Step) {
        let Step { gates, output, previous_output, state, previous_state } = step;
        let size = output.len();
        let (candidate, rest) = gates.split_at_mut(size);
        match self {
            Self::Plain => {
                activation.apply(candidate);
                output.copy_from_slice(candidate);
            }
            Self::Gru => {
                sigmoid(&mut rest[size..]);
                let ([recalled, reset, update], previous) = (blocks(rest, size), &previous_output[..size]);
                (0..size).for_each(|at| candidate[at] += reset[at] * recalled[at]);
                activation.apply(candidate);
                (0..size)
                    .for_each(|at| output[at] = candidate[at] + update[at] * (previous[at] - candidate[at]));
            }
            Self::Lstm => {
                activation.apply(candidate);
                sigmoid(rest);
                let (rest, forget) = rest.split_at_mut(2 * size);
                let ([input, release], [cell, squashed]) = (blocks(rest, size), blocks(state, size));
                (0..size).for_each(|at| cell[at] = input[at] * candidate[at]);
                cell.iter_mut()
                    .zip(forget)
                    .zip(previous_state)
                    .for_each(|((cell, forget), &old)| *cell += *forget * old);
                squashed.copy_from_slice(cell);
                activation.apply(squashed);
                (0..size).for_each(|at| output[at] = release[at] * squashed[at]);
            }
        }
    }

    /// Takes the gradients of the step's output and cell, and leaves what passes straight to the step before.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn backward(
        self,
        activation: Activation,
        step: Step,
        of_output: &mut [f32x4],
        of_cell: &mut [f32x4],
    ) {
        let Step { gates, previous_output, state, previous_state, .. } = step;
        let (size, one) = (of_output.len(), black_box(f32x4::ONE));
        let gate = |gradient, output| Activation::Sigmoid.back(gradient, output, one);
        match self {
            Self::Plain => {
                for (value, gradient) in gates.iter_mut().zip(of_output) {
                    *value = activation.back(std::mem::take(gradient), *value, one);
                }
            }
            Self::Gru => {
                let ([candidate, recalled, reset, update], previous) =
                    (blocks(gates, size), &previous_output[..size]);
                for at in 0..size {
                    let (gradient, kept) = (of_output[at], of_output[at] * update[at]);
                    update[at] = gate(gradient * (previous[at] - candidate[at]), update[at]);
                    candidate[at] = activation.back(gradient - kept, candidate[at], one);
                    (recalled[at], reset[at]) =
                        (candidate[at] * reset[at], gate(candidate[at] * recalled[at], reset[at]));
                    of_output[at] = kept;
                }
            }
            Self::Lstm => {
                let (gates, forget) = gates.split_at_mut(3 * size);
                let ([candidate, input, release], [_, squashed]) = (blocks(gates, size), blocks(state, size));
                let of_cell = &mut of_cell[..size];
                for at in 0..size {
                    let gradient = std::mem::take(&mut of_output[at]);
                    let cell = of_cell[at] + activation.back(gradient * release[at], squashed[at], one);
                    release[at] = gate(gradient * squashed[at], release[at]);
                    (candidate[at], input[at]) = (
                        activation.back(cell * input[at], candidate[at], one),
                        gate(cell * candidate[at], input[at]),
                    );
                    of_cell[at] = cell;
                }
                for ((forget, cell), &old) in forget.iter_mut().zip(of_cell).zip(previous_state) {
                    (*forget, *cell) = (gate(*cell * old, *forget), *cell * *forget);
                }
            }
        }
    }
}

#[inline(always)]
fn blocks<const COUNT: usize>(mut values: &mut [f32x4], size: usize) -> [&mut [f32x4]; COUNT] {
    std::array::from_fn(|_| {
        let block;
        (block, values) = std::mem::take(&mut values).split_at_mut(size);
        block
    })
}
