//! Every kind of model, and every shape of fitted model.

use super::{Inputs, Learner, Setting, Settings, linear, neighbors, neural, svr, trees};
use crate::{Note, Result, error, fail};
use serde::{Deserialize, Serialize};

pub struct ModelKind {
    /// The `kind` in a Study.
    pub name: &'static str,
    pub title: &'static str,
    /// One plain sentence for the form and the reference page.
    pub summary: &'static str,
    pub settings: &'static [Setting],
    pub regresses: bool,
    pub classifies: bool,
    /// Whether inputs and targets should be z-scored first.
    pub needs_scaling: bool,
    /// Whether the model reads a row as a sequence of steps.
    pub recurrent: bool,
    pub build: fn(&Settings) -> Result<Box<dyn Learner>>,
}

pub fn kinds() -> impl Iterator<Item = &'static ModelKind> {
    [linear::KINDS, neighbors::KINDS, trees::KINDS, svr::KINDS, neural::KINDS].into_iter().flatten()
}

pub fn kind(name: &str) -> Result<&'static ModelKind> {
    kinds().find(|kind| kind.name == name).ok_or_else(|| {
        let known: Vec<_> = kinds().map(|kind| kind.name).collect();
        error!(BadStudy, "There is no model called \"{name}\". Choose one of {}.", known.join(", "))
    })
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fitted {
    Linear(linear::Linear),
    Neighbors(neighbors::Neighbors),
    Trees(trees::Ensemble),
    SupportVectors(svr::SupportVectors),
    Network(neural::Network),
}

impl Fitted {
    /// Row-major: a value for each output, or a probability for each class.
    ///
    /// The rows must have the steps and columns that were trained on, and pass [`Inputs::check`].
    pub fn predict(&self, x: &Inputs) -> Vec<f32> {
        match self {
            Self::Linear(model) => model.predict(x),
            Self::Neighbors(model) => model.predict(x),
            Self::Trees(model) => model.predict(x),
            Self::SupportVectors(model) => model.predict(x),
            Self::Network(model) => model.predict(x),
        }
    }

    /// Whether it can predict one value from a row of `width`. A model from a file may have been altered.
    pub fn is_sound(&self, width: usize) -> bool {
        width > 0
            && match self {
                Self::Linear(model) => model.is_sound(width),
                Self::Neighbors(model) => model.is_sound(width),
                Self::Trees(model) => model.is_sound(width),
                Self::SupportVectors(model) => model.is_sound(width),
                Self::Network(model) => model.is_sound(width),
            }
    }

    /// What a reader should know about the fit, such as that it used a sample of the rows.
    pub fn notes(&self) -> &[Note] {
        match self {
            Self::Linear(model) => &model.notes,
            Self::Neighbors(model) => &model.notes,
            Self::SupportVectors(model) => &model.notes,
            Self::Trees(_) | Self::Network(_) => &[],
        }
    }

    /// Whether saving the model saves some of the readings it was trained on.
    pub fn holds_training_rows(&self) -> bool {
        matches!(self, Self::Neighbors(_) | Self::SupportVectors(_))
    }

    /// Joins the pieces of one fit, given in order.
    pub fn merge(parts: Vec<Self>) -> Result<Self> {
        let (count, mut ensembles) = (parts.len(), Vec::new());
        for part in parts {
            match part {
                Self::Trees(part) => ensembles.push(part),
                whole if count == 1 => return Ok(whole),
                _ => fail!(Internal, "Only trees are fitted in pieces."),
            }
        }
        if ensembles.is_empty() {
            fail!(Internal, "A fit came back with no pieces.");
        }
        Ok(Self::Trees(trees::Ensemble::merge(ensembles)))
    }
}
