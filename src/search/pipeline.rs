//! A fitted model with all that was fitted around it, as plain data.

use super::prepare::Preparation;
use crate::Note;
use crate::models::Fitted;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pipeline {
    Single {
        preparation: Preparation,
        model: Box<Fitted>,
    },
    /// Each member is the mean of its fold models.
    Stack {
        members: Vec<Vec<Pipeline>>,
        combiner: Box<Pipeline>,
    },
    Corrected {
        base: Box<Pipeline>,
        corrector: Box<Pipeline>,
    },
}

impl Pipeline {
    /// From rows laid out as in the table that it was fitted on: each row's values, or its class probabilities.
    pub fn predict(&self, rows: &[f32]) -> Vec<f32> {
        match self {
            Self::Single { preparation, model } => {
                preparation.restore(model.predict(&preparation.shape(&preparation.apply(rows))))
            }
            Self::Stack { members, combiner } => {
                let means: Vec<_> =
                    members.iter().map(|folds| sum(folds.iter(), rows, folds.len())).collect();
                combiner.predict(&side_by_side(&means, rows.len() / self.width()))
            }
            Self::Corrected { base, corrector } => sum([&**base, corrector].into_iter(), rows, 1),
        }
    }

    /// Whether it can predict one value from a row of `width`. One from a file may have been altered.
    pub fn is_sound(&self, width: usize) -> bool {
        match self {
            Self::Single { preparation, model } => {
                preparation.is_sound(width) && model.is_sound(preparation.places.len())
            }
            Self::Stack { members, combiner } => {
                let is_sound =
                    |folds: &Vec<Self>| !folds.is_empty() && folds.iter().all(|fold| fold.is_sound(width));
                members.iter().all(is_sound) && combiner.is_sound(members.len())
            }
            Self::Corrected { base, corrector } => base.is_sound(width) && corrector.is_sound(width),
        }
    }

    /// How many values a row holds.
    pub fn width(&self) -> usize {
        self.singles().first().map_or(1, |(preparation, _)| preparation.width)
    }

    /// The places in a row that can change a prediction, ascending.
    pub fn inputs(&self) -> Vec<u32> {
        let mut read = vec![false; self.width()];
        let places = self.singles().into_iter().flat_map(|(preparation, _)| &preparation.places);
        places.for_each(|&at| read[at as usize] = true);
        (0..read.len() as u32).filter(|&at| read[at as usize]).collect()
    }

    /// What the Learners said about their fits.
    pub fn notes(&self) -> Vec<Note> {
        let mut notes: Vec<Note> =
            self.singles().iter().flat_map(|(_, model)| model.notes()).cloned().collect();
        notes.dedup_by(|a, b| a.kind == b.kind);
        notes
    }

    /// Whether saving it saves some of the readings that it was trained on.
    pub fn holds_training_rows(&self) -> bool {
        matches!(self, Self::Stack { combiner, .. } if combiner.holds_training_rows())
            || self.singles().iter().any(|(_, model)| model.holds_training_rows())
    }

    /// For a single tree model, the exact SHAP values: rows x outputs x the places of [`Self::inputs`].
    pub fn shap(&self, rows: &[f32]) -> Option<Vec<f64>> {
        let Self::Single { preparation, model } = self else { return None };
        let Fitted::Trees(trees) = &**model else { return None };
        Some(trees.shap(&preparation.shape(&preparation.apply(rows))).values)
    }

    pub fn is_trees(&self) -> bool {
        matches!(self, Self::Single { model, .. } if matches!(**model, Fitted::Trees(_)))
    }

    /// The Learners that read the rows themselves.
    fn singles(&self) -> Vec<(&Preparation, &Fitted)> {
        match self {
            Self::Single { preparation, model } => vec![(preparation, model)],
            Self::Stack { members, .. } => members.iter().flatten().flat_map(Self::singles).collect(),
            Self::Corrected { base, corrector } => [base.singles(), corrector.singles()].concat(),
        }
    }
}

fn sum<'a>(models: impl Iterator<Item = &'a Pipeline>, rows: &[f32], divisor: usize) -> Vec<f32> {
    let mut total = Vec::new();
    for predicted in models.map(|model| model.predict(rows)) {
        total.resize(predicted.len(), 0.0);
        total.iter_mut().zip(predicted).for_each(|(total, value)| *total += value / divisor as f32);
    }
    total
}

/// Joins several models' predictions for the same rows into one row each.
pub(super) fn side_by_side(predictions: &[Vec<f32>], rows: usize) -> Vec<f32> {
    let mut joined = Vec::new();
    for row in 0..rows {
        for predicted in predictions {
            let width = predicted.len() / rows;
            joined.extend_from_slice(&predicted[row * width..][..width]);
        }
    }
    joined
}
