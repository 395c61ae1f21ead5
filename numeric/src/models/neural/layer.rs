//! One layer, run over the steps of a batch.
//!
//! Values are laid out as steps x units x batch, so the batch fills the SIMD lanes whatever the layer's size.
//! A step's inputs, a one and the layer's previous outputs are stacked, so one product gives all its gates.

use super::cell::{Activation, Cell, Step};
use crate::math::Rng;
use crate::math::kernels::{Matrix, multiply, multiply_add, sum_lanes};
use bytemuck::{cast_slice, cast_slice_mut};
use std::ops::Range;
use wide::f32x4;

/// Going back in time stops when the gradient has shrunk to this share of its largest length.
const FADED: f32 = 1e-3;

/// Weights from some rows of the stack to some rows of the gates.
struct Map {
    gates: Range<usize>,
    stack: Range<usize>,
    /// Its place among the network's parameters.
    weights: Range<usize>,
}

impl Map {
    fn matrix<'a>(&self, parameters: &'a [f32]) -> Matrix<'a> {
        Matrix::new(&parameters[self.weights.clone()], self.gates.len(), self.stack.len())
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub cell: Cell,
    pub activation: Activation,
    pub inputs: usize,
    pub units: usize,
    pub steps: usize,
    /// The batch, in vectors.
    pub vectors: usize,
}

pub struct Layer {
    shape: Shape,
    maps: Vec<Map>,
    stacks: Vec<f32x4>,
    gates: Vec<f32x4>,
    /// Outputs and states begin with a step of zeros.
    outputs: Vec<f32x4>,
    states: Vec<f32x4>,
    /// The gradients of the present step's output and cell.
    carried: Vec<f32x4>,
    of_inputs: Vec<f32x4>,
}

impl Layer {
    /// Takes its weights from `parameters` onwards, and moves that count past them.
    pub fn new(shape: Shape, parameters: &mut usize) -> Self {
        let Shape { cell, inputs, units, steps, vectors, .. } = shape;
        // With one step there is nothing to remember, or to forget.
        let (one, stack) = (inputs, inputs + 1 + if steps > 1 { units } else { 0 });
        let mut maps = Vec::new();
        let mut map = |gates: Range<usize>, stack: Range<usize>| {
            let (gates, first) = (gates.start * units..gates.end * units, *parameters);
            *parameters += gates.len() * stack.len();
            maps.push(Map { gates, stack, weights: first..*parameters });
        };
        let gates = if cell == Cell::Plain { 1 } else { 4 - usize::from(cell == Cell::Lstm && steps == 1) };
        if cell == Cell::Gru {
            map(0..1, 0..one + 1);
            map(1..2, one..stack);
            map(2..4, 0..stack);
        } else {
            map(0..gates, 0..stack);
        }
        let zeros = |rows: usize| vec![f32x4::ZERO; rows * vectors];
        let mut stacks = zeros(steps * stack);
        stacks
            .chunks_mut(stack * vectors)
            .for_each(|stack| stack[one * vectors..][..vectors].fill(f32x4::ONE));
        Self {
            shape,
            maps,
            stacks,
            gates: zeros(steps * gates * units),
            outputs: zeros((steps + 1) * units),
            states: zeros(if cell == Cell::Lstm { (steps + 1) * 2 * units } else { 0 }),
            carried: zeros(2 * units),
            of_inputs: zeros(steps * inputs),
        }
    }

    /// Draws uniform weights, scaled as Glorot and Bengio propose, and sets each gate's bias.
    pub fn initialise(&self, parameters: &mut [f32], rng: &mut Rng, bias: &dyn Fn(usize) -> f32) {
        let Shape { inputs, units, .. } = self.shape;
        for map in &self.maps {
            let rows = parameters[map.weights.clone()].chunks_mut(map.stack.len());
            for (gate, weights) in map.gates.clone().zip(rows) {
                for (row, weight) in map.stack.clone().zip(weights) {
                    let fans = map.gates.len() + if row < inputs { inputs } else { units };
                    let drawn = (2.0 * rng.uniform() - 1.0) * (6.0 / fans as f64).sqrt();
                    *weight = if row == inputs { bias(gate) } else { drawn as f32 };
                }
            }
        }
    }

    pub fn outputs(&self) -> &[f32x4] {
        &self.outputs[self.shape.units * self.shape.vectors..]
    }

    /// Reads as many of the latest steps of `inputs` as the layer has.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn forward(&mut self, parameters: &[f32], inputs: &[f32x4]) {
        let Shape { cell, activation, units, steps, vectors, .. } = self.shape;
        let (width, size) = (self.shape.inputs * vectors, units * vectors);
        let (stack_size, gates_size) = (self.stacks.len() / steps, self.gates.len() / steps);
        for (step, inputs) in inputs[inputs.len() - steps * width..].chunks(width).enumerate() {
            let stack = &mut self.stacks[step * stack_size..][..stack_size];
            stack[..width].copy_from_slice(inputs);
            if step > 0 {
                stack[width + vectors..].copy_from_slice(&self.outputs[step * size..][..size]);
            }
            for map in &self.maps {
                let gates = &mut self.gates[step * gates_size..][scaled(&map.gates, vectors)];
                multiply(map.matrix(parameters), rows(stack, &map.stack, vectors), cast_slice_mut(gates));
            }
            cell.forward(
                activation,
                step_of(&mut self.gates, &mut self.outputs, &mut self.states, step, steps),
            );
        }
    }

    /// Adds to `gradient`, given that of the latest outputs. If `pass_on`, returns that of the latest inputs.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn backward(
        &mut self,
        parameters: &[f32],
        of_outputs: &[f32x4],
        gradient: &mut [f32],
        pass_on: bool,
    ) -> &[f32x4] {
        let Shape { cell, activation, inputs, units, steps, vectors } = self.shape;
        let (width, size) = (inputs * vectors, units * vectors);
        let (stack_size, gates_size) = (self.stacks.len() / steps, self.gates.len() / steps);
        let (mut from_above, mut largest, mut reached) = (of_outputs.rchunks(size), 0.0f32, steps);
        self.carried.fill(f32x4::ZERO);
        for step in (0..steps).rev() {
            let above = from_above.next();
            self.carried.iter_mut().zip(above.unwrap_or_default()).for_each(|(sum, &above)| *sum += above);
            if steps > 1 {
                let squares = sum_squares(&self.carried);
                largest = largest.max(squares);
                if above.is_none() && squares <= FADED * FADED * largest {
                    break;
                }
            }
            reached = step;
            let (of_output, of_cell) = self.carried.split_at_mut(size);
            let values = step_of(&mut self.gates, &mut self.outputs, &mut self.states, step, steps);
            cell.backward(activation, values, of_output, of_cell);
            let of_input = &mut self.of_inputs[step * width..][..if pass_on { width } else { 0 }];
            of_input.fill(f32x4::ZERO);
            for map in &self.maps {
                let of_gates = rows(&self.gates[step * gates_size..], &map.gates, vectors);
                let stack = rows(&self.stacks[step * stack_size..], &map.stack, vectors);
                multiply_add(of_gates, stack.transposed(), &mut gradient[map.weights.clone()]);
                let (back, length) = (map.matrix(parameters).transposed(), map.stack.len());
                if pass_on && map.stack.start == 0 {
                    multiply_add(back.rows(0..inputs), of_gates, cast_slice_mut(of_input));
                }
                if step > 0 && map.stack.end > inputs + 1 {
                    multiply_add(back.rows(length - units..length), of_gates, cast_slice_mut(of_output));
                }
            }
        }
        &self.of_inputs[reached * width..]
    }
}

fn scaled(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start * by..range.end * by
}

fn rows<'a>(values: &'a [f32x4], range: &Range<usize>, vectors: usize) -> Matrix<'a> {
    Matrix::new(cast_slice(&values[range.start * vectors..]), range.len(), 4 * vectors)
}

fn step_of<'a>(
    gates: &'a mut [f32x4],
    outputs: &'a mut [f32x4],
    states: &'a mut [f32x4],
    step: usize,
    steps: usize,
) -> Step<'a> {
    let [(previous_output, output), (previous_state, state)] = [outputs, states].map(|values| {
        let size = values.len() / (steps + 1);
        values[step * size..][..2 * size].split_at_mut(size)
    });
    let size = gates.len() / steps;
    Step { gates: &mut gates[step * size..][..size], output, previous_output, state, previous_state }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn sum_squares(values: &[f32x4]) -> f32 {
    let (fours, rest) = values.as_chunks::<4>();
    let mut sums = [f32x4::ZERO; 4];
    fours.iter().for_each(|four| (0..4).for_each(|at| sums[at] += four[at] * four[at]));
    rest.iter().for_each(|&value| sums[0] += value * value);
    sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]))
}
