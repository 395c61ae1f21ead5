//! The fitted form of every tree model.

use super::sampling::Bagging;
use crate::{Result, fail};
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A model is copied a few times on its way between workers, and wasm has 4 GB in all.
const MAX_MEGABYTES: f64 = 600.0;

pub(super) fn check_size(bytes: f64) -> Result<()> {
    if bytes > MAX_MEGABYTES * 1e6 {
        fail!(
            Limit,
            "These trees would take over {MAX_MEGABYTES} MB. Lower trees or maxDepth, or raise minLeaf."
        );
    }
    Ok(())
}

/// A row goes to node `left`, or to the one after it if the row's `slot` is above the threshold.
///
/// Each input has two slots: in the odd one a gap is NaN and goes left, and in the even one it is infinite
/// and goes right. Slot 0 is always NaN, so a leaf is a node that reads slot 0 and leads to itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct Node {
    /// The bits of the threshold, or the number of the leaf.
    payload: u32,
    pub slot: u32,
    pub left: u32,
    /// The share of the training weight that came here.
    pub cover: f32,
}

// SAFETY: four plain fields of four bytes each, so there is no padding and any bits are valid.
unsafe impl Zeroable for Node {}
// SAFETY: as above.
unsafe impl Pod for Node {}

impl Node {
    pub fn leaf(at: usize, number: u32, cover: f32) -> Self {
        Self { payload: number, slot: 0, left: at as u32, cover }
    }

    pub fn split(input: u32, threshold: f32, gaps_left: bool, left: usize, cover: f32) -> Self {
        Self {
            payload: threshold.to_bits(),
            slot: 2 * input + 2 - u32::from(gaps_left),
            left: left as u32,
            cover,
        }
    }

    /// What an input's two slots hold.
    #[inline]
    pub fn slots(value: f32) -> [f32; 2] {
        if value.is_finite() { [value; 2] } else { [f32::NAN, f32::INFINITY] }
    }

    /// None in a leaf.
    pub fn input(&self) -> Option<usize> {
        (self.slot as usize).checked_sub(1).map(|slot| slot / 2)
    }

    #[inline]
    pub fn next(&self, value: f32) -> u32 {
        self.left.wrapping_add(u32::from(value > self.threshold()))
    }

    #[inline]
    pub fn threshold(&self) -> f32 {
        f32::from_bits(self.payload)
    }

    #[inline]
    pub fn leaf_number(&self) -> usize {
        self.payload as usize
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree {
    #[serde(with = "crate::math::packed")]
    pub nodes: Vec<Node>,
    /// The same number of values for each leaf: one in boosting, and one for each output in a forest.
    #[serde(with = "crate::math::packed")]
    pub values: Vec<f32>,
    pub depth: usize,
    /// The first output that the leaves add to.
    pub output: usize,
    /// Repeats the draw of a forest's rows.
    pub seed: u64,
}

impl Tree {
    /// Whether every walk stays among the nodes and the first `slots` slots, of which slot 0 holds NaN.
    pub fn is_sound(&self, slots: usize) -> bool {
        let count = self.nodes.len();
        let is_sound = |node: &Node| {
            ((node.slot as usize) < slots) & ((node.left as usize) < count - usize::from(node.slot > 0))
        };
        count > 0 && self.nodes.iter().all(is_sound)
    }

    /// Whether every walk goes forward, and ends within `depth` steps at a leaf that has a value.
    fn ends_in_leaves(&self) -> bool {
        let mut depths = vec![0; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            let (left, depth) = (node.left as usize, depths[at]);
            match depths.get_mut(left..) {
                _ if node.slot == 0 && left == at && node.leaf_number() < self.values.len() => {}
                Some([first, second, ..]) if node.slot > 0 && left > at && depth < self.depth => {
                    (*first, *second) = ((depth + 1).max(*first), (depth + 1).max(*second));
                }
                _ => return false,
            }
        }
        self.depth <= self.nodes.len()
    }

    pub fn leaf_width(&self) -> usize {
        self.values.len() / self.nodes.len().div_ceil(2).max(1)
    }
}

/// How the trees' values become a prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Link {
    #[default]
    Sum,
    Mean,
    Softmax,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ensemble {
    pub(super) trees: Vec<Tree>,
    /// The start of each output.
    pub(super) base: Vec<f32>,
    pub(super) link: Link,
    /// The total gain of the splits on each input.
    pub(super) gains: Vec<f64>,
    /// Set in a forest, with the number of its training rows.
    pub(super) bagging: Option<(Bagging, usize)>,
}

impl Ensemble {
    /// Joins the parts of a forest, given in order.
    pub fn merge(parts: Vec<Self>) -> Self {
        let mut parts = parts.into_iter();
        let mut whole = parts.next().unwrap_or_default();
        for part in parts {
            whole.trees.extend(part.trees);
            whole.gains.iter_mut().zip(part.gains).for_each(|(whole, part)| *whole += part);
        }
        whole
    }

    pub(crate) fn is_sound(&self, width: usize) -> bool {
        self.inputs() == width
            && self.outputs() == 1
            && self.trees.iter().all(|tree| tree.is_sound(2 * width + 1) && tree.ends_in_leaves())
    }

    /// The values in a row of inputs.
    pub fn inputs(&self) -> usize {
        self.gains.len()
    }

    /// The values in a row of predictions.
    pub fn outputs(&self) -> usize {
        self.base.len()
    }

    /// How many trees were kept. Boosting grows one for each output in every round.
    pub fn trees(&self) -> usize {
        self.trees.len()
    }

    /// Each input's share of the error that the splits removed. All are zero if nothing was split.
    pub fn importance(&self) -> Vec<f64> {
        let total = self.gains.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        self.gains.iter().map(|gain| gain / total).collect()
    }

    /// What each tree's value is multiplied by.
    pub(super) fn tree_weight(&self) -> f64 {
        if self.link == Link::Mean { 1.0 / self.trees.len() as f64 } else { 1.0 }
    }
}
