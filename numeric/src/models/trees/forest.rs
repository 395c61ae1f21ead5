//! Decision trees, random forests and extra trees: the mean of trees that are grown independently.

use super::bins::Binned;
use super::ensemble::{Ensemble, Link, check_size};
use super::gradients::Exact;
use super::grow::{Grower, Rules};
use super::loss::Goal;
use super::predict::Block;
use super::sampling::{Bagging, live_rows, share_of};
use crate::math::{Rng, derive_seed};
use crate::models::{Fitted, Learner, Rows, Targets, Training};
use crate::{Result, fail};

const TREES_PER_PART: usize = 25;
const MAX_HISTOGRAM_CELLS: f64 = 16e6;

pub(super) struct Forest {
    pub trees: usize,
    pub bins: usize,
    pub rules: Rules,
    pub feature_fraction: f64,
    pub bagging: Bagging,
    /// Equal splits are common in small nodes, and in a forest they must not all go to the first input.
    pub shuffles_inputs: bool,
}

impl Learner for Forest {
    fn parts(&self) -> usize {
        self.trees.div_ceil(TREES_PER_PART)
    }

    fn fit_part(&self, training: &Training, part: usize) -> Result<Fitted> {
        let Rows { x, y, weights } = training.rows;
        let goal = Goal::new(x.rows(), y, weights)?;
        self.grow_part(&Binned::from_rows(&x, self.bins), &goal, training.seed, part).map(Fitted::Trees)
    }

    fn fit(&self, training: &Training) -> Result<Fitted> {
        let Rows { x, y, weights } = training.rows;
        let goal = Goal::new(x.rows(), y, weights)?;
        self.grow(&Binned::from_rows(&x, self.bins), &goal, training.seed).map(Fitted::Trees)
    }
}

impl Forest {
    pub fn grow(&self, binned: &Binned, goal: &Goal, seed: u64) -> Result<Ensemble> {
        let parts = (0..self.parts()).map(|part| self.grow_part(binned, goal, seed, part));
        Ok(Ensemble::merge(parts.collect::<Result<_>>()?))
    }

    fn grow_part(&self, binned: &Binned, goal: &Goal, seed: u64, part: usize) -> Result<Ensemble> {
        let (size, width) = (binned.rows(), binned.columns.len());
        let rules = Rules { inputs_per_node: share_of(width, self.feature_fraction), ..self.rules };
        let mut grower = Grower::new(binned, rules);
        let mut forest = Ensemble {
            trees: Vec::new(),
            base: vec![0.0; goal.outputs],
            link: Link::Mean,
            gains: vec![0.0; width],
            bagging: Some((self.bagging, size)),
        };
        // On indicators of the classes, the squared error is the Gini impurity. Of two, one tells all.
        let planes = goal.fitted_outputs();
        if planes.len() as f64 * width as f64 * self.bins as f64 > MAX_HISTOGRAM_CELLS {
            fail!(
                Limit,
                "Trees cannot take {} outputs of {width} inputs. Use fewer of either, or fewer bins.",
                goal.outputs
            );
        }
        let means: Vec<f32> =
            planes.clone().map(|output| goal.mean(output, &goal.live, &goal.weights)).collect();
        let (mut weights, mut gradients) = (vec![0.0; size], vec![0.0; size * planes.len()]);
        for number in (0..self.trees).skip(part * TREES_PER_PART).take(TREES_PER_PART) {
            let seed = derive_seed(seed, &number.to_string());
            let mut rng = Rng::new(seed);
            self.bagging.draw(&goal.live, &mut rng, &mut weights);
            let mut rows = weigh(&mut weights, &goal.weights);
            for ((output, &mean), gradients) in planes.clone().zip(&means).zip(gradients.chunks_mut(size)) {
                for ((gradient, y), weight) in gradients.iter_mut().zip(goal.plane(output)).zip(&weights) {
                    *gradient = (y - mean) * weight;
                }
            }
            grower.gradients.set(&gradients, &weights)?;
            let mut inputs: Vec<u32> = (0..width as u32).collect();
            if self.shuffles_inputs {
                rng.shuffle(&mut inputs);
            }
            let exact = Exact { targets: goal.fitted_planes(), weights: &weights };
            let sketch = grower.grow(&inputs, &mut rows, Some(exact), &mut rng);
            let mut values = Vec::with_capacity(sketch.branches.len().div_ceil(2) * goal.outputs);
            for leaf in sketch.leaves() {
                values.extend(
                    (0..goal.outputs).map(|output| goal.mean(output, &rows[leaf.rows.clone()], &weights)),
                );
            }
            let rows = (!rules.random_thresholds).then_some(&rows[..]);
            let mut tree = sketch.finish(binned, rows, values, &mut forest.gains);
            tree.seed = seed;
            check_size(
                (size_of_val(&tree.nodes[..]) + size_of_val(&tree.values[..])) as f64 * self.trees as f64,
            )?;
            forest.trees.push(tree);
        }
        Ok(forest)
    }
}

/// Turns how often each row was drawn into its weight, and lists the rows that were drawn.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn weigh(counts: &mut [f32], weights: &[f32]) -> Vec<u32> {
    let mut rows = vec![0; counts.len()];
    let mut drawn = 0;
    for (row, (count, weight)) in counts.iter_mut().zip(weights).enumerate() {
        rows[drawn] = row as u32;
        drawn += usize::from(*count > 0.0);
        *count *= weight;
    }
    rows.truncate(drawn);
    rows
}

impl Ensemble {
    /// A forest's error on its own training `rows`, each predicted by the trees that did not draw it: the
    /// mean squared error, or the share put in a wrong class. None if no tree left a row out.
    pub fn out_of_bag_error(&self, rows: &Rows) -> Option<f64> {
        self.out_of_bag_errors(rows)?.pop()
    }

    /// The same for the first tree, the first two, and so on.
    pub fn out_of_bag_errors(&self, rows: &Rows) -> Option<Vec<f64>> {
        let (size, width, outputs) = (rows.x.rows(), rows.x.width(), self.outputs());
        let (bagging, _) = self.bagging.filter(|&(_, trained)| trained == size && width == self.inputs())?;
        let live = live_rows(size, rows.weights);
        let mut block = Block::new(width);
        let (mut counts, mut votes, mut losses) = (vec![0.0; size], vec![0.0; size], vec![0.0; size]);
        let mut sums = vec![0.0; size * outputs];
        let mut errors = Vec::with_capacity(self.trees.len());
        for tree in &self.trees {
            bagging.draw(&live, &mut Rng::new(tree.seed), &mut counts);
            let left_out: Vec<_> =
                live.iter().map(|&row| row as usize).filter(|&row| counts[row] == 0.0).collect();
            for batch in left_out.chunks(256) {
                let mut x = Vec::with_capacity(batch.len() * width);
                batch.iter().for_each(|&row| x.extend_from_slice(rows.x.row(row)));
                block.load(batch.len(), width, &|input| &x[input..]);
                let mut leaves = vec![0.0; batch.len() * outputs];
                block.add_tree(tree, outputs, &mut leaves);
                for (&row, leaf) in batch.iter().zip(leaves.chunks(outputs)) {
                    let sums = &mut sums[row * outputs..][..outputs];
                    sums.iter_mut().zip(leaf).for_each(|(sum, value)| *sum += value);
                    votes[row] += 1.0;
                    losses[row] = row_error(&rows.y, row, sums, votes[row]);
                }
            }
            let (mut error, mut total) = (0.0, 0.0);
            for row in (0..size).filter(|&row| votes[row] > 0.0) {
                let weight = rows.weights.map_or(1.0, |weights| f64::from(weights[row]));
                (error, total) = (error + weight * losses[row], total + weight);
            }
            errors.push(error / total);
        }
        errors.last().is_some_and(|error| error.is_finite()).then_some(errors)
    }
}

fn row_error(y: &Targets, row: usize, sums: &[f64], votes: f64) -> f64 {
    match *y {
        Targets::Values { values, outputs } => {
            let pairs = sums.iter().zip(&values[row * outputs..]);
            pairs.map(|(sum, &y)| (sum / votes - f64::from(y)).powi(2)).sum::<f64>() / outputs as f64
        }
        Targets::Classes { labels, .. } => {
            let likeliest = (0..sums.len()).fold(0, |best, at| if sums[at] > sums[best] { at } else { best });
            f64::from(likeliest != labels[row] as usize)
        }
    }
}
