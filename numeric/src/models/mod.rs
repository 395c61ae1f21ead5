//! Learners: numbers in, a fitted model out. They know nothing of air or dates.

pub mod arima;
mod check;
mod learner;
pub mod linear;
mod neighbors;
mod neural;
mod numbers;
mod reference;
mod registry;
mod sample;
mod settings;
mod svr;
pub mod trees;

pub use learner::{Inputs, Learner, Rows, Targets, Training};
pub use neural::MOST_STEPS;
use numbers::narrow;
pub use numbers::softmax;
pub use reference::{Declared, Field, declared, reference, typescript};
pub use registry::{Fitted, ModelKind, kind, kinds};
pub use settings::{ModelSpec, Range, Setting, Settings};
