//! Grows one tree, depth-wise or leaf-wise.

use super::bins::Binned;
use super::gradients::{Exact, Gradients};
use super::histogram::{Histogram, Sums, Table, subtract};
use super::sketch::{Branch, Sketch};
use super::split::{Node, Split, Splitter};
use crate::math::Rng;

/// Past this many bytes, waiting leaves give up their histograms and their children are counted afresh.
const HISTOGRAM_BYTES: usize = 128 << 20;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub max_depth: usize,
    /// With a limit the best leaf is split first; without, every leaf is split in turn.
    pub max_leaves: Option<usize>,
    pub min_split: usize,
    pub min_leaf: usize,
    pub min_gain: f64,
    pub l1: f64,
    pub l2: f64,
    pub random_thresholds: bool,
    pub inputs_per_node: usize,
}

/// A leaf that is waiting to be split.
struct Open {
    branch: usize,
    split: Split,
    histogram: Option<Histogram>,
}

pub(super) struct Grower<'a> {
    binned: &'a Binned,
    rules: Rules,
    pub gradients: Gradients,
    table: Table,
    splitter: Splitter,
    spare_rows: Vec<u32>,
    spare_histograms: Vec<Histogram>,
    open: Vec<Open>,
}

impl<'a> Grower<'a> {
    pub fn new(binned: &'a Binned, rules: Rules) -> Self {
        Self {
            binned,
            rules,
            gradients: Gradients::default(),
            table: Table::new(),
            splitter: Splitter::default(),
            spare_rows: vec![0; binned.rows()],
            spare_histograms: Vec::new(),
            open: Vec::new(),
        }
    }

    /// Fits the gradients of `rows`, which end up grouped by leaf. With the `exact` targets,
    /// rows that agree on them are never split, and rows that nearly agree still can be.
    pub fn grow(&mut self, inputs: &[u32], rows: &mut [u32], exact: Option<Exact>, rng: &mut Rng) -> Sketch {
        self.splitter.lanes = self.table.load(self.binned, inputs);
        let (total, unit) = (self.gradients.total(0, rows), self.gradients.gradient_unit);
        let root = Branch { rows: 0..rows.len(), total, unit, ..Branch::default() };
        let mut sketch = Sketch { branches: vec![root] };
        if self.may_split(&sketch.branches[0], rows, exact) {
            self.consider(&mut sketch, 0, rows, exact, None, rng);
        }
        while let Some(open) = self.next_leaf() {
            self.split(&mut sketch, open, rows, exact, rng);
        }
        sketch
    }

    fn next_leaf(&mut self) -> Option<Open> {
        if self.rules.max_leaves.is_none() || self.open.is_empty() {
            return self.open.pop();
        }
        let gain = |at: usize| self.open[at].split.gain;
        let best = (1..self.open.len()).fold(0, |best, at| if gain(at) > gain(best) { at } else { best });
        Some(self.open.swap_remove(best))
    }

    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn split(
        &mut self,
        sketch: &mut Sketch,
        Open { branch, split, histogram: mut whole }: Open,
        rows: &mut [u32],
        exact: Option<Exact>,
        rng: &mut Rng,
    ) {
        let left = sketch.branches.len();
        let parent = &mut sketch.branches[branch];
        (parent.left, parent.test, parent.gain) = (left, split.test, split.gain);
        let Branch { rows: std::ops::Range { start, end }, total, unit, depth, .. } = *parent;
        let middle = start + split.test.partition(self.binned, &mut rows[start..end], &mut self.spare_rows);
        for (rows, total) in [(start..middle, split.left), (middle..end, total.wrapping_sub(split.left))] {
            sketch.branches.push(Branch { rows, total, unit, depth: depth + 1, ..Branch::default() });
        }
        if self.rules.max_leaves == Some(sketch.branches.len().div_ceil(2)) {
            self.spare_histograms.extend(self.open.drain(..).filter_map(|open| open.histogram).chain(whole));
            return;
        }

        let (small, large) = if middle - start <= end - middle { (left, left + 1) } else { (left + 1, left) };
        let mut part = None;
        if self.may_split(&sketch.branches[large], rows, exact) {
            let wanted = self.needs_histogram(sketch.branches[large].rows.len());
            let mut rest = whole.take_if(|_| wanted);
            if let Some(rest) = &mut rest {
                subtract(rest, part.insert(self.count(&rows[sketch.branches[small].rows.clone()])));
            }
            self.consider(sketch, large, rows, exact, rest, rng);
        }
        // The smaller side is split first, so that few histograms wait at any time.
        if self.may_split(&sketch.branches[small], rows, exact) {
            self.consider(sketch, small, rows, exact, part.take(), rng);
        }
        self.spare_histograms.extend(whole);
        self.spare_histograms.extend(part);
    }

    fn may_split(&self, branch: &Branch, rows: &[u32], exact: Option<Exact>) -> bool {
        branch.depth < self.rules.max_depth
            && branch.rows.len() >= self.rules.min_split.max(2 * self.rules.min_leaf)
            && !exact.is_some_and(|exact| exact.are_within(&rows[branch.rows.clone()], 0.0))
    }

    /// A search row by row costs rows x thresholds, and one by histogram several steps for each bin.
    fn needs_histogram(&self, rows: usize) -> bool {
        let thresholds = if self.rules.random_thresholds { 8 } else { rows.min(256) };
        rows.min(1024) * thresholds > 5 * self.table.levels() / self.table.blocks.len().max(1)
    }

    fn count(&mut self, rows: &[u32]) -> Histogram {
        let mut histogram = self.spare_histograms.pop().unwrap_or_default();
        self.table.fill(&self.gradients, rows, &mut histogram);
        histogram
    }

    /// Looks for a leaf's best split, and queues the leaf if there is one.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn consider(
        &mut self,
        sketch: &mut Sketch,
        at: usize,
        rows: &[u32],
        exact: Option<Exact>,
        mut known: Option<Histogram>,
        rng: &mut Rng,
    ) {
        let branch = &mut sketch.branches[at];
        let rows = &rows[branch.rows.clone()];
        self.gradients.gradient_unit = branch.unit;
        if exact.is_some_and(|exact| self.gradients.sharpen(exact, rows, branch.total)) {
            (branch.total, branch.unit) = (self.gradients.total(0, rows), self.gradients.gradient_unit);
            self.spare_histograms.extend(known.take());
        }
        let wanted = self.needs_histogram(rows.len());
        let mut histogram = known.or_else(|| wanted.then(|| self.count(rows)));
        let node = Node { rows, total: branch.total, histogram: histogram.as_deref().filter(|_| wanted) };
        if let Some(split) = self.splitter.find(&node, &self.table, &self.gradients, &self.rules, rng) {
            let room = |kept: &mut Histogram| {
                self.open.len() < HISTOGRAM_BYTES / size_of::<Sums>() / kept.len().max(1)
            };
            let histogram = histogram.take_if(room);
            self.open.push(Open { branch: at, split, histogram });
        }
        self.spare_histograms.extend(histogram);
    }
}
