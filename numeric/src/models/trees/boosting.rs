//! Gradient boosting, with GOSS, DART and early stopping.

use super::bins::Binned;
use super::ensemble::{Ensemble, Link, check_size};
use super::gradients::{gradient, weight};
use super::grow::{Grower, Rules};
use super::loss::{Goal, Loss, quantile};
use super::sampling::{RowSampling, draw_first, share_of};
use super::sketch::{Branch, Sketch, add_to_rows};
use super::split::shrink;
use crate::math::Rng;
use crate::models::{Fitted, Learner, Rows, Training};
use crate::{Result, fail};

/// The most rounds that DART drops at once, which keeps its cost in step with the number of trees.
const MAX_DROPPED: usize = 50;
/// With `patience` and no validation rows, one row in this many is held out, from the end.
const HOLD_OUT: usize = 10;
/// About what a node takes while the trees are still growing.
const NODE_BYTES: f64 = 80.0;

pub(super) struct Boosting {
    pub rounds: usize,
    pub bins: usize,
    pub rules: Rules,
    pub learning_rate: f32,
    pub feature_fraction: f64,
    pub sampling: RowSampling,
    /// For values. Classes always get the softmax loss.
    pub loss: Loss,
    pub dart: Option<Dart>,
    /// Zero for no early stopping.
    pub patience: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Dart {
    pub drop_rate: f64,
    pub skip: f64,
}

impl Learner for Boosting {
    fn fit_part(&self, training: &Training, _part: usize) -> Result<Fitted> {
        let goal = |rows: &Rows| Goal::new(rows.x.rows(), rows.y, rows.weights);
        let trained = goal(&training.rows)?;
        let binned = Binned::from_rows(&training.rows.x, self.bins);
        let validation = match training.validation.filter(|rows| self.patience > 0 && rows.x.rows() > 0) {
            Some(rows) => Some((binned.apply(&rows.x), goal(&rows)?)),
            None => None,
        };
        self.grow(&binned, trained, validation, training.seed).map(Fitted::Trees)
    }
}

/// Rows with their scores so far, plane by plane.
struct Scored<'a> {
    binned: &'a Binned,
    goal: &'a Goal,
    scores: Vec<f32>,
    /// Room for the rows that have weight, in any order.
    rows: Vec<u32>,
    spare: Vec<u32>,
}

/// A tree whose weight DART may still change.
struct Step {
    sketch: Sketch,
    values: Vec<f32>,
    output: usize,
}

impl<'a> Scored<'a> {
    fn new(binned: &'a Binned, goal: &'a Goal, base: &[f32]) -> Self {
        let mut scores = Vec::with_capacity(base.len() * binned.rows());
        base.iter().for_each(|&base| scores.resize(scores.len() + binned.rows(), base));
        Self { binned, goal, scores, rows: goal.live.clone(), spare: goal.live.clone() }
    }

    fn add(&mut self, round: &[Step], factor: f32) {
        for step in round {
            self.rows.copy_from_slice(&self.goal.live);
            let scores = &mut self.scores[step.output * self.binned.rows()..];
            step.sketch.add_to(self.binned, &step.values, factor, (&mut self.rows, &mut self.spare), scores);
        }
    }
}

/// The state of one fit.
struct Run<'a> {
    settings: &'a Boosting,
    loss: Loss,
    grower: Grower<'a>,
    training: Scored<'a>,
    validation: Option<Scored<'a>>,
    rounds: Vec<Vec<Step>>,
    /// What each round's values are multiplied by.
    factors: Vec<f32>,
    rng: Rng,
    inputs: Vec<u32>,
    gradients: Vec<f32>,
    curves: Vec<f32>,
    probabilities: Vec<f32>,
}

impl Boosting {
    pub fn grow(
        &self,
        binned: &Binned,
        mut goal: Goal,
        mut validation: Option<(Binned, Goal)>,
        seed: u64,
    ) -> Result<Ensemble> {
        if self.patience > 0 && validation.is_none() {
            validation = goal.hold_out(goal.live.len() / HOLD_OUT).map(|held| (binned.clone(), held));
        }
        let loss = if goal.is_classes { Loss::Softmax } else { self.loss };
        let base = loss.base(&goal);
        let mut run = Run {
            settings: self,
            loss,
            grower: Grower::new(binned, self.rules),
            training: Scored::new(binned, &goal, &base),
            validation: validation.as_ref().map(|(binned, goal)| Scored::new(binned, goal, &base)),
            rounds: Vec::new(),
            factors: Vec::new(),
            rng: Rng::new(seed),
            inputs: (0..binned.columns.len() as u32).collect(),
            gradients: vec![0.0; binned.rows()],
            curves: vec![0.0; binned.rows()],
            probabilities: Vec::new(),
        };
        let (mut least_error, mut best_factors) = (f64::INFINITY, None);
        let mut branches = 0;
        for round in 0..self.rounds {
            run.add_round()?;
            branches += run.rounds[round].iter().map(|step| step.sketch.branches.len()).sum::<usize>();
            check_size(branches as f64 * NODE_BYTES)?;
            let Some(held) = &run.validation else { continue };
            let error =
                loss.total(held.goal, loss.predicted(goal.outputs, &held.scores, &mut run.probabilities));
            if error < least_error {
                (least_error, best_factors) = (error, Some(run.factors.clone()));
            } else if round + 1 >= best_factors.as_ref().map_or(0, Vec::len) + self.patience {
                break;
            }
        }
        if run.training.scores.iter().any(|score| !score.is_finite()) {
            fail!(ModelFailed, "Boosting diverged. Lower learningRate, or raise l2.");
        }

        let link = if goal.is_classes { Link::Softmax } else { Link::Sum };
        let mut model =
            Ensemble { base, link, gains: vec![0.0; binned.columns.len()], ..Ensemble::default() };
        for (round, factor) in run.rounds.into_iter().zip(best_factors.unwrap_or(run.factors)) {
            for Step { sketch, mut values, output } in round {
                values.iter_mut().for_each(|value| *value *= factor);
                let mut tree = sketch.finish(binned, None, values, &mut model.gains);
                tree.output = output;
                model.trees.push(tree);
            }
        }
        Ok(model)
    }
}

impl Run<'_> {
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn add_round(&mut self) -> Result<()> {
        let dropped = self.draw_dropped();
        let mut missing = Vec::new();
        if !dropped.is_empty() {
            missing = self.training.scores.clone();
            dropped.iter().for_each(|&round| self.training.add(&self.rounds[round], -self.factors[round]));
            missing.iter_mut().zip(&self.training.scores).for_each(|(before, now)| *before -= now);
        }
        // The new round takes one share of what the dropped ones gave, as in Rashmi and Gilad-Bachrach's DART.
        let share = 1.0 / (dropped.len() + 1) as f32;
        let factor = self.settings.learning_rate * share;

        let (goal, size) = (self.training.goal, self.gradients.len());
        self.loss.predicted(goal.outputs, &self.training.scores, &mut self.probabilities);
        let mut round = Vec::new();
        for output in goal.fitted_outputs() {
            let predicted = if goal.is_classes { &self.probabilities } else { &self.training.scores };
            self.loss.slope(goal, output, &predicted[output * size..], &mut self.gradients, &mut self.curves);
            round.push(self.add_tree(output, factor)?);
        }

        self.training.scores.iter_mut().zip(missing).for_each(|(score, part)| *score += part * (1.0 - share));
        for &old in &dropped {
            self.validation
                .iter_mut()
                .for_each(|held| held.add(&self.rounds[old], -self.factors[old] * share));
            self.factors[old] *= 1.0 - share;
        }
        self.validation.iter_mut().for_each(|held| held.add(&round, factor));
        self.rounds.push(round);
        self.factors.push(factor);
        Ok(())
    }

    fn draw_dropped(&mut self) -> Vec<usize> {
        let Some(dart) = self.settings.dart.filter(|dart| self.rng.uniform() >= dart.skip) else {
            return Vec::new();
        };
        let chance = dart.drop_rate.min(MAX_DROPPED as f64 / self.rounds.len() as f64);
        (0..self.rounds.len()).filter(|_| self.rng.uniform() < chance).collect()
    }

    /// Fits a tree to the current gradients and adds it to the training scores.
    fn add_tree(&mut self, output: usize, factor: f32) -> Result<Step> {
        let Self { settings, rng, inputs, training: Scored { binned, goal, scores, rows, spare }, .. } = self;
        let slopes = (&mut self.gradients[..], &mut self.curves[..]);
        let drawn = settings.sampling.draw(&goal.live, slopes, rng, rows, spare);
        let (drawn, left_out) = rows.split_at_mut(drawn);
        self.grower.gradients.set(&self.gradients, &self.curves)?;
        let count = share_of(inputs.len(), settings.feature_fraction);
        if count < inputs.len() {
            draw_first(inputs, count, rng);
        }
        let sketch = self.grower.grow(&inputs[..count], drawn, None, rng);

        let (y, scores) = (goal.plane(output), &mut scores[output * binned.rows()..]);
        let units = &self.grower.gradients;
        let value = |leaf: &Branch| match self.loss {
            Loss::Quantile(share) => {
                quantile(&drawn[leaf.rows.clone()], &|row| y[row] - scores[row], &self.curves, share)
            }
            _ => {
                let pull = shrink(f64::from(gradient(leaf.total)) * units.gradient_unit, settings.rules.l1);
                (pull / (f64::from(weight(leaf.total)) * units.weight_unit + settings.rules.l2)) as f32
            }
        };
        let values: Vec<f32> = sketch.leaves().map(value).collect();
        for (leaf, value) in sketch.leaves().zip(&values) {
            add_to_rows(value * factor, &drawn[leaf.rows.clone()], scores);
        }
        sketch.add_to(binned, &values, factor, (left_out, spare), scores);
        Ok(Step { sketch, values, output })
    }
}
