//! The best split of one node.

use super::gradients::{self, Cell, Gradients};
use super::grow::Rules;
use super::histogram::{LANES, Sums, Table, sum_up_to};
use super::sampling::draw_first;
use super::score::{Limits, score_block};
use super::sketch::Test;
use crate::math::Rng;
use bytemuck::cast;
use wide::{f32x4, i32x4, u16x8, u64x2};

/// Scores within this factor of each other differ only by rounding.
const MARGIN: f32 = 1.000_002;

#[derive(Clone, Copy)]
pub(super) struct Split {
    pub test: Test,
    /// The total on the left, in the first plane.
    pub left: Cell,
    pub gain: f64,
}

pub(super) struct Node<'a> {
    pub rows: &'a [u32],
    pub total: Cell,
    /// Absent for a node so small that it is searched row by row.
    pub histogram: Option<&'a [Sums]>,
}

/// Buffers that last from node to node.
#[derive(Default)]
pub(super) struct Splitter {
    totals: Vec<Cell>,
    /// The rows' cells, plane by plane.
    cells: Vec<Sums>,
    codes: Vec<i32x4>,
    trial: Trial,
    best: Trial,
    /// The lanes that this tree may use.
    pub lanes: Vec<u32>,
    /// All bits set in the lanes that this node may use.
    allowed: Vec<[i32; LANES]>,
}

/// The candidates of one block.
#[derive(Default)]
struct Trial {
    /// The codes that are tried, or nothing for all of them. The first is 0, which sets the gaps apart.
    thresholds: Vec<i32x4>,
    /// The sums up to each of those codes, plane by plane.
    sums: Vec<Sums>,
    /// For gaps on the left, then for gaps on the right.
    scores: Vec<f32x4>,
}

impl Splitter {
    #[cfg_attr(for_download, optimize(speed))]
    pub fn find(
        &mut self,
        node: &Node,
        table: &Table,
        gradients: &Gradients,
        rules: &Rules,
        rng: &mut Rng,
    ) -> Option<Split> {
        self.totals.clear();
        self.totals.push(node.total);
        self.totals.extend((1..gradients.planes).map(|plane| gradients.total(plane, node.rows)));
        if node.histogram.is_none() {
            self.cells.clear();
            for plane in (0..gradients.planes).map(|plane| gradients.plane(plane)) {
                self.cells.extend(node.rows.iter().map(|&row| Sums::splat(plane[row as usize])));
            }
        }
        let row_weight = f64::from(gradients::weight(node.total)) / node.rows.len() as f64;
        let too_light = if rules.min_leaf > 1 { (rules.min_leaf as f64 - 0.5) * row_weight } else { 0.0 };
        let limits = Limits {
            l1: (rules.l1 / gradients.gradient_unit) as f32,
            l2: (rules.l2 / gradients.weight_unit) as f32,
            too_light: i32x4::splat(too_light as i32),
        };

        let inputs = self.lanes.len();
        let drawn = rules.inputs_per_node.min(inputs);
        if drawn < inputs {
            draw_first(&mut self.lanes, drawn, rng);
        }
        // The inputs that were not drawn are tried only if none of the drawn ones can split the node.
        for lanes in [0..drawn, drawn..inputs] {
            self.allowed.clear();
            self.allowed.resize(table.blocks.len(), [0; LANES]);
            for &lane in &self.lanes[lanes] {
                self.allowed.as_flattened_mut()[lane as usize] = -1;
            }
            if let Some(mut split) = self.search(node, table, limits, rules.random_thresholds, rng) {
                split.gain =
                    self.gain(split.gain, limits) * gradients.gradient_unit.powi(2) / gradients.weight_unit;
                return (split.gain > rules.min_gain).then_some(split);
            }
        }
        None
    }

    /// The best split among the allowed lanes, with its score in place of its gain.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn search(
        &mut self,
        node: &Node,
        table: &Table,
        limits: Limits,
        random: bool,
        rng: &mut Rng,
    ) -> Option<Split> {
        let planes = self.totals.len();
        let histogram_of = |block: usize| {
            let levels = &table.blocks[block];
            node.histogram.map(|all| &all[levels.start * planes..levels.end * planes])
        };
        let (mut top, mut winner) = (0.0, None::<(usize, bool)>);
        for block in 0..table.blocks.len() {
            let allowed = i32x4::from_array(self.allowed[block]);
            if !allowed.any() {
                continue;
            }
            self.trial.thresholds.clear();
            self.trial.sums.clear();
            let histogram = histogram_of(block);
            match histogram {
                Some(histogram) if random => self.draw_from_histogram(histogram, rng),
                Some(_) => {}
                None => {
                    table.gather(block, node.rows, &mut self.codes);
                    self.sum_rows(random, rng);
                }
            }
            let sums = histogram.filter(|_| !random).unwrap_or(&self.trial.sums);
            let limits = Limits { too_light: allowed.select(limits.too_light, i32x4::MAX), ..limits };
            let [gaps_left, gaps_right] = score_block(sums, &self.totals, &limits, &mut self.trial.scores);
            let tops = gaps_left.fast_max(gaps_right);
            let mut contenders = (tops * MARGIN).simd_gt(f32x4::splat(top)).to_bitmask();
            while contenders != 0 {
                let at = contenders.trailing_zeros() as usize;
                contenders &= contenders - 1;
                let (left, right) = (gaps_left.as_array()[at], gaps_right.as_array()[at]);
                let (score, side) = if right > left * MARGIN { (right, false) } else { (left, true) };
                let lane = block * LANES + at;
                let preferred = winner.is_none_or(|(other, _)| table.ranks[lane] < table.ranks[other]);
                if score > top * MARGIN || (preferred && score * MARGIN > top) {
                    (top, winner) = (score, Some((lane, side)));
                }
            }
            if winner.is_some_and(|(lane, _)| lane / LANES == block) {
                std::mem::swap(&mut self.trial, &mut self.best);
            }
        }

        let (lane, gaps_left) = winner?;
        let input = table.inputs[table.ranks[lane]];
        let sums = histogram_of(lane / LANES).filter(|_| !random).unwrap_or(&self.best.sums);
        let lane = lane % LANES;
        let scores = &self.best.scores[if gaps_left { 0 } else { sums.len() / planes }..];
        let at = scores.iter().position(|scores| scores.as_array()[lane] == top)?;
        let gaps = sums[0].lane(lane);
        let left = sums[at].lane(lane).wrapping_sub(if gaps_left { 0 } else { gaps });
        // Where training saw no gap, a later one follows most of the rows.
        let heavier_left = gradients::weight(left) > gradients::weight(node.total) / 2;
        let bin = self.best.thresholds.get(at).map_or(at as u8, |codes| codes.as_array()[lane] as u8);
        let test = Test { input, bin, gaps_left: if gaps == 0 { heavier_left } else { gaps_left } };
        Some(Split { test, left, gain: f64::from(top) })
    }

    fn draw_from_histogram(&mut self, histogram: &[Sums], rng: &mut Rng) {
        let levels = histogram.len() / self.totals.len();
        let (gaps, total) = (histogram[0].weight, i32x4::splat(gradients::weight(self.totals[0])));
        let (mut lowest, mut highest) = (i32x4::ZERO, i32x4::ZERO);
        for sums in &histogram[..levels] {
            lowest -= sums.weight.simd_eq(gaps);
            highest -= total.simd_gt(sums.weight);
        }
        let drawn = draw_between(lowest, highest, rng);
        self.trial.thresholds.extend([i32x4::ZERO, drawn]);
        for plane in histogram.chunks(levels) {
            let at = |lane: usize| &plane[drawn.as_array()[lane] as usize];
            let gradient = i32x4::from_array(std::array::from_fn(|lane| at(lane).gradient.as_array()[lane]));
            let weight = i32x4::from_array(std::array::from_fn(|lane| at(lane).weight.as_array()[lane]));
            self.trial.sums.extend([plane[0], Sums { gradient, weight }]);
        }
    }

    #[cfg_attr(for_download, optimize(speed))]
    fn sum_rows(&mut self, random: bool, rng: &mut Rng) {
        self.trial.thresholds.push(i32x4::ZERO);
        if random {
            let (mut lowest, mut highest) = (i32x4::splat(255), i32x4::ZERO);
            for &codes in &self.codes {
                // Gaps wrap round to the top, out of the way.
                lowest = lowest.min((codes - 1) & i32x4::splat(255));
                highest = highest.max(codes);
            }
            self.trial.thresholds.push(draw_between(lowest + 1, highest, rng));
        } else {
            self.trial.thresholds.extend(&self.codes);
        }
        for cells in self.cells.chunks(self.codes.len()) {
            sum_up_to(&self.trial.thresholds, &self.codes, cells, &mut self.trial.sums);
        }
    }

    /// The fall in the penalised squared error, from a score.
    fn gain(&self, score: f64, limits: Limits) -> f64 {
        let (l1, l2) = (f64::from(limits.l1), f64::from(limits.l2));
        let weight = f64::from(gradients::weight(self.totals[0]));
        let shrunk = |&total: &Cell| shrink(f64::from(gradients::gradient(total)), l1).powi(2);
        let squares: f64 = self.totals.iter().map(shrunk).sum();
        if l1 > 0.0 {
            score - squares / (weight + l2)
        } else {
            score * (weight + 2.0 * l2) - squares * l2 / ((weight + l2) * (weight + 2.0 * l2))
        }
    }
}

/// Moves a sum towards zero by the L1 penalty.
pub(super) fn shrink(gradient: f64, l1: f64) -> f64 {
    (gradient.abs() - l1).max(0.0).copysign(gradient)
}

/// In each lane, a code from `lowest` up to but not including `highest`, or 0 if there is none.
fn draw_between(lowest: i32x4, highest: i32x4, rng: &mut Rng) -> i32x4 {
    let halves: u16x8 = cast(u64x2::splat(rng.next_u64()));
    let shares: i32x4 = cast(halves.interleave_low(u16x8::ZERO));
    highest.simd_gt(lowest) & (lowest + (((highest - lowest) * shares) >> 16))
}
