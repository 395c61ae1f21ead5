//! Neural networks. A multilayer perceptron is the plain recurrent network with a single step.

mod cell;
mod layer;
mod network;
mod train;

pub use network::Network;

use super::{Learner, ModelKind, Range, Setting, Settings};
use crate::Result;
use cell::{Activation, Cell};
use train::Trainer;

/// In a row of a recurrent network.
pub const MOST_STEPS: usize = 720;

pub const KINDS: &[ModelKind] = &[
    MLP,
    RNN,
    ModelKind {
        name: "gru",
        title: "GRU",
        summary: "A recurrent network with two gates that decide what to remember.",
        build: |settings| trainer(settings, Cell::Gru, true),
        ..RNN
    },
    ModelKind {
        name: "lstm",
        title: "LSTM",
        summary: "A recurrent network with a memory cell and three gates.",
        build: |settings| trainer(settings, Cell::Lstm, true),
        ..RNN
    },
];

const MLP: ModelKind = ModelKind {
    name: "mlp",
    title: "Multilayer perceptron",
    summary: "A neural network that sees all its inputs at once.",
    settings: &[
        hidden(&[64]),
        activation(&["relu", "tanh", "sigmoid"]),
        epochs(40),
        BATCH,
        RATE,
        DECAY,
        CLIP,
        PATIENCE,
    ],
    regresses: true,
    classifies: true,
    needs_scaling: true,
    recurrent: false,
    build: |settings| trainer(settings, Cell::Plain, false),
};

const RNN: ModelKind = ModelKind {
    name: "rnn",
    title: "Simple recurrent network",
    summary: "A neural network that reads past steps in order and carries a state from one to the next.",
    settings: &[
        hidden(&[32]),
        STEPS,
        activation(&["tanh", "relu", "sigmoid"]),
        epochs(15),
        BATCH,
        RATE,
        DECAY,
        CLIP,
        PATIENCE,
    ],
    recurrent: true,
    build: |settings| trainer(settings, Cell::Plain, true),
    ..MLP
};

const fn hidden(default: &'static [usize]) -> Setting {
    Setting::new(
        "hidden",
        "The units in each hidden layer.",
        Range::Layers { default, max: network::MOST_UNITS },
    )
    .searched(8.0, 96.0)
}

const fn activation(options: &'static [&'static str]) -> Setting {
    Setting::new(
        "activation",
        "The curve that each unit applies. Gates always use the sigmoid.",
        Range::Choice(options),
    )
}

const fn epochs(default: usize) -> Setting {
    Setting::whole("epochs", "Passes over the training rows.", default, 1, 10_000)
}

const STEPS: Setting = Setting::whole("steps", "The past steps that a row holds.", 24, 1, MOST_STEPS);
const BATCH: Setting = Setting::whole("batchSize", "The rows behind each update.", 32, 1, 1_000_000);
const RATE: Setting =
    Setting::number("learningRate", "The size of Adam's steps.", 0.003, 1e-6, 10.0).searched(5e-4, 0.02);
const DECAY: Setting = Setting::number(
    "weightDecay",
    "Each update shrinks the weights by this times the learning rate.",
    0.0,
    0.0,
    1.0,
);
const CLIP: Setting =
    Setting::number("clip", "A longer gradient is cut to this length. 0 never cuts.", 1.0, 0.0, 1e12);
const PATIENCE: Setting = Setting::whole(
    "patience",
    "With validation rows, stop after this many epochs without gain and keep the best. 0 never stops.",
    5,
    0,
    10_000,
);

fn trainer(settings: &Settings, cell: Cell, recurrent: bool) -> Result<Box<dyn Learner>> {
    Ok(Box::new(Trainer {
        cell,
        recurrent,
        activation: match settings.choice("activation") {
            "relu" => Activation::Relu,
            "sigmoid" => Activation::Sigmoid,
            _ => Activation::Tanh,
        },
        hidden: settings.layers("hidden"),
        epochs: settings.whole("epochs"),
        batch: settings.whole("batchSize"),
        rate: settings.number("learningRate"),
        decay: settings.number("weightDecay"),
        clip: settings.number("clip") as f32,
        patience: settings.whole("patience"),
    }))
}
