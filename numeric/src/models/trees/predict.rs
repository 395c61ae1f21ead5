//! The one predictor. Eight rows walk down a tree side by side, with no branch that depends on a row.

use super::ensemble::{Ensemble, Link, Node, Tree};
use crate::models::{Inputs, softmax};
use bytemuck::cast;
use wide::{f32x4, i32x4};

const GROUP: usize = 8;
const MAX_BLOCK_BYTES: usize = 1 << 20;

/// Some rows in the form that nodes read: group by group, slot by slot.
pub(super) struct Block {
    values: Vec<[f32; GROUP]>,
    slots: usize,
}

impl Block {
    pub fn new(inputs: usize) -> Self {
        Self { values: Vec::new(), slots: 2 * inputs + 1 }
    }

    /// Loads `rows` rows. `column` gives an input's values from the first of them, `stride` apart.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn load<'a>(&mut self, rows: usize, stride: usize, column: &dyn Fn(usize) -> &'a [f32]) {
        self.values.resize(rows.div_ceil(GROUP) * self.slots, [f32::NAN; GROUP]);
        for (group, slots) in self.values.chunks_mut(self.slots).enumerate() {
            for (input, [odd, even]) in slots[1..].as_chunks_mut().0.iter_mut().enumerate() {
                let values = &column(input)[group * GROUP * stride..];
                for lane in 0..GROUP.min(rows - group * GROUP) {
                    [odd[lane], even[lane]] = Node::slots(values[lane * stride]);
                }
            }
        }
    }

    /// Adds each row's leaf to its `outputs` sums.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn add_tree(&self, tree: &Tree, outputs: usize, sums: &mut [f64]) {
        let width = tree.leaf_width();
        assert!(tree.is_sound(self.slots), "a damaged tree");
        let mut splits = Vec::new();
        if tree.nodes.len() <= 10 * tree.depth {
            let inner = tree.nodes.iter().zip(0..).filter(|(node, _)| node.slot > 0);
            splits.extend(inner.map(|(node, at)| Wide {
                at: i32x4::splat(at),
                step: i32x4::splat(node.left as i32 - at),
                threshold: f32x4::splat(node.threshold()),
                slot: node.slot as usize,
            }));
        }
        for (group, sums) in self.values.chunks_exact(self.slots).zip(sums.chunks_mut(GROUP * outputs)) {
            let places = if splits.is_empty() {
                // SAFETY: the tree is sound for this many slots.
                unsafe { walk(&tree.nodes, tree.depth, group) }
            } else {
                sweep(&splits, group)
            };
            let leaves = places.map(|place| tree.nodes[place as usize].leaf_number());
            if outputs == 1 {
                sums.iter_mut().zip(leaves).for_each(|(sum, leaf)| *sum += f64::from(tree.values[leaf]));
                continue;
            }
            for (sums, leaf) in sums.chunks_mut(outputs).zip(leaves) {
                for (sum, &value) in sums[tree.output..].iter_mut().zip(&tree.values[leaf * width..][..width])
                {
                    *sum += f64::from(value);
                }
            }
        }
    }
}

/// # Safety
/// The nodes must be those of a tree that is sound for the slots of `group`.
#[inline(always)]
unsafe fn walk(nodes: &[Node], depth: usize, group: &[[f32; GROUP]]) -> [u32; GROUP] {
    let mut places = [0; GROUP];
    for _ in 0..depth {
        let mut slots = 0;
        for (lane, place) in places.iter_mut().enumerate() {
            // SAFETY: in a sound tree the root exists, and every node leads to a node and reads a slot.
            let node = unsafe { nodes.get_unchecked(*place as usize) };
            *place = node.next(unsafe { group.get_unchecked(node.slot as usize)[lane] });
            slots |= node.slot;
        }
        if slots == 0 {
            break;
        }
    }
    places
}

/// A split, ready for four rows at once.
struct Wide {
    at: i32x4,
    /// How far on its left child is.
    step: i32x4,
    threshold: f32x4,
    slot: usize,
}

/// In a small tree it is quicker to put every test to all the rows, and move those that have reached it.
#[inline(always)]
fn sweep(splits: &[Wide], group: &[[f32; GROUP]]) -> [u32; GROUP] {
    let mut places = [i32x4::ZERO; GROUP / 4];
    for split in splits {
        let values: [f32x4; GROUP / 4] = cast(group[split.slot]);
        for (places, values) in places.iter_mut().zip(values) {
            let above: i32x4 = cast(values.simd_gt(split.threshold));
            *places += places.simd_eq(split.at) & (split.step - above);
        }
    }
    cast(places)
}

impl Ensemble {
    /// Row-major: a value for each output, or a probability for each class.
    pub fn predict(&self, x: &Inputs) -> Vec<f32> {
        self.predict_strided(x.rows(), x.width(), &|input| &x.values[input..])
    }

    /// The same for inputs that are kept by column.
    pub fn predict_columns(&self, columns: &[&[f32]]) -> Vec<f32> {
        self.predict_strided(columns.first().map_or(0, |column| column.len()), 1, &|input| columns[input])
    }

    fn predict_strided<'a>(
        &self,
        rows: usize,
        stride: usize,
        column: &dyn Fn(usize) -> &'a [f32],
    ) -> Vec<f32> {
        let outputs = self.outputs();
        let mut block = Block::new(self.inputs());
        // A large tree is worth fetching only for many rows; with small trees the rows should stay in the cache.
        let nodes = self.trees.first().map_or(0, |tree| tree.nodes.len());
        let block_rows = nodes.max(256).min(MAX_BLOCK_BYTES / 4 / block.slots).max(1).next_multiple_of(GROUP);
        let mut predicted = Vec::with_capacity(rows * outputs);
        for start in (0..rows).step_by(block_rows) {
            let count = block_rows.min(rows - start);
            block.load(count, stride, &|input| &column(input)[start * stride..]);
            let mut sums = vec![0.0; count * outputs];
            self.trees.iter().for_each(|tree| block.add_tree(tree, outputs, &mut sums));
            let weight = self.tree_weight();
            let bases = self.base.iter().cycle();
            predicted
                .extend(sums.iter().zip(bases).map(|(sum, &base)| (f64::from(base) + sum * weight) as f32));
        }
        if self.link == Link::Softmax {
            predicted.chunks_mut(outputs).for_each(softmax);
        }
        predicted
    }
}
