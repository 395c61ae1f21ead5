//! Models that predict from the training rows nearest to a new one.

mod projection;
mod tree;

use super::sample::{Sample, fill_gaps, max_rows};
use super::{Fitted, Inputs, Learner, ModelKind, Range, Setting, Settings, Targets, Training};
use crate::math::kernels::{Gram, apart};
use crate::{Note, Result};
use serde::{Deserialize, Serialize};
use tree::{Neighbor, Tree};

pub const KINDS: &[ModelKind] = &[KNN, LOCALLY_WEIGHTED];

const MOST_REGRESSED_INPUTS: usize = 400;

const KNN: ModelKind = ModelKind {
    name: "knn",
    title: "Nearest neighbours",
    summary: "The average of the training rows most like the new one.",
    settings: &[
        Setting::whole("neighbors", "How many rows are averaged.", 5, 1, 10_000).searched(2.0, 60.0),
        Setting::new(
            "weights",
            "Whether all count alike, or nearer ones count more.",
            Range::Choice(&["uniform", "distance"]),
        ),
        max_rows(100_000),
    ],
    regresses: true,
    classifies: true,
    needs_scaling: true,
    recurrent: false,
    build: |settings| {
        learner(settings, if settings.choice("weights") == "uniform" { Rule::Mean } else { Rule::ByDistance })
    },
};

const LOCALLY_WEIGHTED: ModelKind = ModelKind {
    name: "locally-weighted",
    title: "Locally weighted regression",
    summary: "A linear regression for each new row, fitted to the training rows near it.",
    settings: &[
        Setting::whole("neighbors", "How many rows each regression uses. 0 takes four times the root of the rows, or four for each input if that is more.", 0, 0, 10_000)
            .searched(50.0, 2000.0),
        Setting::number("l2", "Penalty on each regression's squared coefficients.", 3.0, 1e-6, 1e12)
            .searched(0.1, 100.0),
        max_rows(100_000),
    ],
    build: |settings| learner(settings, Rule::Regression { l2: settings.number("l2") }),
    ..KNN
};

/// How the neighbours' targets become a prediction.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Rule {
    Mean,
    ByDistance,
    Regression { l2: f64 },
}

struct Memoriser {
    rule: Rule,
    count: usize,
    max_rows: usize,
}

fn learner(settings: &Settings, rule: Rule) -> Result<Box<dyn Learner>> {
    Ok(Box::new(Memoriser { rule, count: settings.whole("neighbors"), max_rows: settings.whole("maxRows") }))
}

impl Learner for Memoriser {
    fn fit_part(&self, training: &Training, _: usize) -> Result<Fitted> {
        let regresses = matches!(self.rule, Rule::Regression { .. });
        if regresses {
            super::linear::limit_width(&training.rows.x, MOST_REGRESSED_INPUTS)?;
        }
        let Sample { means, x, y, weights, notes } =
            Sample::new(&training.rows, self.max_rows, training.seed);
        Ok(Fitted::Neighbors(Neighbors {
            rule: self.rule,
            count: if self.count > 0 { self.count } else { 4 * weights.len().isqrt().max(means.len()) },
            classifies: matches!(training.rows.y, Targets::Classes { .. }),
            tree: Tree::new(&x, &means),
            means,
            x: if regresses { x } else { Vec::new() },
            y,
            weights,
            notes,
        }))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Neighbors {
    rule: Rule,
    count: usize,
    classifies: bool,
    tree: Tree,
    #[serde(with = "crate::math::packed")]
    means: Vec<f32>,
    /// Kept for the regressions only.
    #[serde(with = "crate::math::packed")]
    x: Vec<f32>,
    #[serde(with = "crate::math::packed")]
    y: Vec<f32>,
    #[serde(with = "crate::math::packed")]
    weights: Vec<f32>,
    pub(super) notes: Vec<Note>,
}

impl Neighbors {
    pub(super) fn is_sound(&self, width: usize) -> bool {
        let (rows, regresses) = (self.weights.len(), matches!(self.rule, Rule::Regression { .. }));
        self.means.len() == width
            && self.y.len() == rows
            && (!regresses || width <= MOST_REGRESSED_INPUTS && self.x.len() == rows.saturating_mul(width))
            && self.tree.is_sound(rows, width)
    }

    pub fn predict(&self, x: &Inputs) -> Vec<f32> {
        let outputs = self.y.len() / self.weights.len();
        let mut predicted = Vec::with_capacity(x.rows() * outputs);
        let (mut point, mut found, mut sums) = (self.means.clone(), Vec::new(), vec![0.0; outputs]);
        for row in 0..x.rows() {
            fill_gaps(x.row(row), &self.means, &mut point);
            apart(|| self.tree.nearest(&point, self.count, &mut found));
            apart(|| match self.rule {
                Rule::Regression { l2 } => self.regress(&point, &found, l2, &mut sums),
                _ => self.average(&found, &mut sums),
            });
            predicted.extend(sums.iter().map(|&sum| sum as f32));
        }
        predicted
    }

    fn average(&self, found: &[Neighbor], sums: &mut [f64]) {
        let exact = found.first().is_some_and(|nearest| nearest.squared_distance() == 0.0);
        let (mut total, outputs) = (0.0, sums.len());
        sums.fill(0.0);
        for neighbor in found {
            let closeness = match self.rule {
                Rule::ByDistance if exact => f64::from(neighbor.squared_distance() == 0.0),
                Rule::ByDistance => f64::from(neighbor.squared_distance()).sqrt().recip(),
                _ => 1.0,
            };
            let weight = closeness * f64::from(self.weights[neighbor.row()]);
            total += weight;
            sums.iter_mut()
                .zip(&self.y[neighbor.row() * outputs..])
                .for_each(|(sum, &y)| *sum += weight * f64::from(y));
        }
        sums.iter_mut().for_each(|sum| *sum /= total);
    }

    fn regress(&self, point: &[f32], found: &[Neighbor], l2: f64, sums: &mut [f64]) {
        let (width, outputs) = (point.len(), sums.len());
        // The tricube ends a little past the farthest row, so that rows at equal distances still count.
        let radius = 1.01 * f64::from(found.last().map_or(0.0, |last| last.squared_distance())).sqrt();
        let (mut x, mut y, mut weights) = (Vec::with_capacity(found.len() * width), Vec::new(), Vec::new());
        for neighbor in found {
            let (row, distance) = (neighbor.row(), f64::from(neighbor.squared_distance()).sqrt());
            let share = if radius > 0.0 { distance / radius } else { 0.0 };
            x.extend_from_slice(&self.x[row * width..][..width]);
            y.extend_from_slice(&self.y[row * outputs..][..outputs]);
            weights.push((1.0 - share.powi(3)).powi(3) as f32 * self.weights[row]);
        }
        let gram = Gram::new(&x, width, &y, outputs, Some(&weights));
        // The penalty is measured against weights that average 1.
        let slopes = gram.ridge(l2 * gram.weight / found.len() as f64);
        for ((sum, slopes), &level) in sums.iter_mut().zip(slopes.chunks(width)).zip(&gram.y_means) {
            let offsets = point.iter().zip(&gram.x_means).map(|(&value, mean)| f64::from(value) - mean);
            *sum = offsets.zip(slopes).fold(level, |sum, (offset, slope)| sum + offset * slope);
        }
        if self.classifies {
            let total: f64 = sums.iter().map(|share| share.max(0.0)).sum();
            sums.iter_mut().for_each(|share| *share = share.max(0.0) / total);
        }
    }
}
