//! Support vector regression: errors within epsilon cost nothing, and larger ones cost `c` times their excess.

mod dual;
mod primal;
mod smo;

use super::numbers::centre;
use super::sample::{Sample, max_rows};
use super::{Fitted, Inputs, Learner, ModelKind, Range, Setting, Training};
use crate::math::kernels::Bells;
use crate::math::stats::{deviation, mean, present};
use crate::{Note, Result};
use serde::{Deserialize, Serialize};

pub const KINDS: &[ModelKind] = &[ModelKind {
    name: "svr",
    title: "Support vector regression",
    summary: "A smooth or flat surface that ignores small errors and is not pulled far by large ones.",
    settings: &[
        Setting::new(
            "kernel",
            "A smooth surface, or a flat one. A flat one uses every row.",
            Range::Choice(&["rbf", "linear"]),
        ),
        Setting::number("c", "The cost of an error. Higher follows the rows more closely.", 1.0, 1e-6, 1e6)
            .searched(0.1, 30.0),
        Setting::number("epsilon", "Errors up to this size cost nothing.", 0.1, 0.0, 1e12)
            .searched(0.02, 0.3),
        Setting::number(
            "gamma",
            "How fast a row's influence fades with distance. 0 takes one over the inputs' total variance.",
            0.0,
            0.0,
            1e6,
        )
        .searched(0.001, 0.5),
        Setting::number(
            "tolerance",
            "When the rbf solver stops, as a share of the target's standard deviation.",
            0.001,
            1e-5,
            1.0,
        ),
        max_rows(20_000),
    ],
    regresses: true,
    classifies: false,
    needs_scaling: true,
    recurrent: false,
    build: |settings| {
        Ok(Box::new(Svr {
            linear: settings.choice("kernel") == "linear",
            c: settings.number("c"),
            epsilon: settings.number("epsilon"),
            gamma: settings.number("gamma"),
            tolerance: settings.number("tolerance"),
            max_rows: settings.whole("maxRows"),
        }))
    },
}];

struct Svr {
    linear: bool,
    c: f64,
    epsilon: f64,
    gamma: f64,
    tolerance: f64,
    max_rows: usize,
}

impl Learner for Svr {
    fn fit_part(&self, training: &Training, _: usize) -> Result<Fitted> {
        let mut sample =
            Sample::new(&training.rows, if self.linear { usize::MAX } else { self.max_rows }, training.seed);
        let outputs = training.rows.y.width();
        let targets: Vec<Vec<f32>> =
            (0..outputs).map(|at| sample.y[at..].iter().step_by(outputs).copied().collect()).collect();
        if self.linear {
            super::linear::limit_width(&training.rows.x, 1000)?;
            return primal::fit(&sample, &targets, self.c, self.epsilon).map(Fitted::Linear);
        }
        centre(&mut sample.x, &sample.means);
        let gamma = if self.gamma > 0.0 { self.gamma } else { natural_gamma(&sample) } as f32;
        let (mut surfaces, mut settled) = (Vec::new(), true);
        for y in &targets {
            let mut solver = dual::Solver::new(&sample, gamma, self.c as f32, self.epsilon as f32);
            let spread = deviation(y).max(1e-20);
            let (surface, converged) =
                solver.fit(y, mean(present(y)) as f32, (self.tolerance * spread) as f32);
            surfaces.push(surface);
            settled &= converged;
        }
        let Sample { means, mut notes, .. } = sample;
        if !settled {
            notes.push(unsettled());
        }
        Ok(Fitted::SupportVectors(SupportVectors { means, surfaces, notes }))
    }
}

fn unsettled() -> Note {
    Note::new("not-converged", "Support vector regression stopped before it had settled. Lower c.")
}

fn natural_gamma(sample: &Sample) -> f64 {
    let squares: f64 = sample.x.iter().map(|&value| f64::from(value).powi(2)).sum();
    if squares > 0.0 { (sample.weights.len() as f64 / squares).min(1e30) } else { 1.0 }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SupportVectors {
    #[serde(with = "crate::math::packed")]
    means: Vec<f32>,
    /// One for each output.
    surfaces: Vec<Surface>,
    pub(super) notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Surface {
    level: f32,
    bells: Bells,
}

impl SupportVectors {
    pub(super) fn is_sound(&self, width: usize) -> bool {
        self.means.len() == width && matches!(&self.surfaces[..], [only] if only.bells.is_sound(width))
    }

    pub fn predict(&self, x: &Inputs) -> Vec<f32> {
        let (mut centred, outputs) = (x.values.to_vec(), self.surfaces.len());
        centre(&mut centred, &self.means);
        let points: Vec<&[f32]> = centred.chunks(self.means.len()).collect();
        let mut predicted = vec![0.0; x.rows() * outputs];
        for (output, Surface { level, bells }) in self.surfaces.iter().enumerate() {
            let rows = predicted.chunks_mut(outputs).zip(bells.at(&points));
            rows.for_each(|(row, sum)| row[output] = level + sum);
        }
        predicted
    }
}
