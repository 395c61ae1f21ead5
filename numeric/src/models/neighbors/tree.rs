//! Exact nearest neighbours, from a k-d tree on the main axes whose nodes test four bounding boxes at once.

use super::projection::{AXES, Projection};
use crate::math::kernels::{BLOCK, Points, apart};
use crate::models::numbers::sort_key;
use serde::{Deserialize, Serialize};
use std::collections::BinaryHeap;
use std::hint::black_box;
use wide::f32x4;

/// Enough for as many rows as a `u32` counts.
const MOST_LEVELS: usize = 16;

type Place = [f32; AXES];
/// On each axis, the lowest and the highest place in each of four children.
type Node = [[[f32; 4]; 2]; AXES];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tree {
    projection: Projection,
    /// Each block is a leaf.
    points: Points,
    /// The row that each point came from.
    #[serde(with = "crate::math::packed")]
    rows: Vec<u32>,
    /// Lowest level first. Within a level, the children of node n are 4n to 4n + 3.
    #[serde(with = "crate::math::packed")]
    nodes: Vec<Node>,
    /// The first node of each level.
    levels: Vec<usize>,
}

/// A squared distance above a row, so that whole numbers sort by distance and break ties by row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbor(u64);

impl Neighbor {
    pub fn squared_distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }
}

impl Tree {
    pub fn new(table: &[f32], means: &[f32]) -> Self {
        let projection = Projection::new(table, means);
        let places: Vec<Place> = table.chunks(means.len()).map(|row| projection.place(row).0).collect();
        let mut keys: Vec<u64> = (0..places.len() as u64).collect();
        arrange(&places, &mut keys);
        let rows: Vec<u32> = keys.iter().map(|&key| key as u32).collect();
        let (mut nodes, mut levels) = (Vec::new(), Vec::new());
        // The two corners of a box enclose the same region as all the places in it.
        let mut boxes: Vec<[Place; 2]> = rows.chunks(BLOCK).map(|leaf| enclose(&places, leaf)).collect();
        while levels.is_empty() || boxes.len() > 1 {
            levels.push(nodes.len());
            nodes.extend(boxes.chunks(4).map(node));
            let corners = [0, 1, 2, 3, 4, 5, 6, 7];
            boxes = boxes
                .chunks(4)
                .map(|four| enclose(four.as_flattened(), &corners[..2 * four.len()]))
                .collect();
        }
        Self { points: Points::new(table, means.len(), &rows), projection, rows, nodes, levels }
    }

    pub fn is_sound(&self, rows: usize, width: usize) -> bool {
        rows > 0
            && self.points.holds(rows.div_ceil(BLOCK), width)
            && self.rows.len() == rows
            && self.rows.iter().all(|&row| (row as usize) < rows)
            && (1..=MOST_LEVELS).contains(&self.levels.len())
            && self.levels.iter().all(|&first| first < self.nodes.len())
    }

    /// Replaces `found` with the `count` nearest rows, nearest first.
    pub fn nearest(&self, point: &[f32], count: usize, found: &mut Vec<Neighbor>) {
        found.clear();
        let ((place, from_origin), rounding) = (self.projection.place(point), self.projection.rounding());
        let mut search = Search {
            point,
            place: place.map(f32x4::splat),
            count,
            best: std::mem::take(found).into(),
            reach: f32::MAX,
            box_reach: f32::MAX,
            stretch: 1.0 + 3.0 * rounding,
            slack: 2.0 * rounding * from_origin,
        };
        self.visit(self.levels.len() - 1, 0, &mut search);
        *found = search.best.into_sorted_vec();
    }

    #[cfg_attr(for_download, optimize(speed))]
    fn visit(&self, level: usize, node: usize, search: &mut Search) {
        // Only altered numbers bring a missing child or point within reach.
        let Some(boxes) = self.nodes.get(self.levels[level] + node) else { return };
        let mut bounds = f32x4::ZERO;
        for (&[low, high], &value) in boxes.iter().zip(&search.place) {
            let outside = value.fast_min(f32x4::from_array(high)).fast_max(f32x4::from_array(low)) - value;
            bounds += outside * outside;
        }
        // Each bound gives up its two lowest bits to name its child, and a network sorts them without branches.
        let bits = bounds.to_bits().to_array();
        let mut keys: [u32; 4] = std::array::from_fn(|child| bits[child] & !3 | child as u32);
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (keys[a], keys[b]) = (keys[a].min(keys[b]), keys[a].max(keys[b]));
        }
        // Hiding the length stops the loop from being unrolled into four copies.
        for &key in black_box(&keys[..]) {
            if key & !3 > search.box_reach.to_bits() {
                break;
            }
            let child = 4 * node + (key & 3) as usize;
            if level == 0 { apart(|| self.scan(child, search)) } else { self.visit(level - 1, child, search) }
        }
    }

    fn scan(&self, leaf: usize, search: &mut Search) {
        let Some(rows @ [_, ..]) = self.rows.get(leaf * BLOCK..) else { return };
        let distances = self.points.squared_distances(leaf, search.point);
        let reach = f32x4::splat(search.reach);
        let mut near =
            (0..4).fold(0, |near, at| near | distances[at].simd_le(reach).to_bitmask() << (4 * at));
        while near != 0 {
            let lane = near.trailing_zeros() as usize;
            let bits = bytemuck::cast_ref::<_, [u32; BLOCK]>(&distances)[lane];
            if bits <= search.reach.to_bits() && lane < rows.len() {
                search.offer(Neighbor(u64::from(bits) << 32 | u64::from(rows[lane])));
            }
            near &= near - 1;
        }
    }
}

struct Search<'a> {
    point: &'a [f32],
    place: [f32x4; AXES],
    count: usize,
    best: BinaryHeap<Neighbor>,
    /// No point at a greater squared distance can be among the best.
    reach: f32,
    /// The same for boxes, made longer by `stretch` and `slack` to allow for the rounding of places.
    box_reach: f32,
    stretch: f32,
    slack: f32,
}

impl Search<'_> {
    fn offer(&mut self, neighbor: Neighbor) {
        if self.best.len() < self.count {
            self.best.push(neighbor);
        } else if let Some(mut worst) = self.best.peek_mut().filter(|worst| neighbor < **worst) {
            *worst = neighbor;
        }
        if let Some(worst) = self.best.peek().filter(|_| self.best.len() == self.count) {
            self.reach = worst.squared_distance();
            self.box_reach = (self.reach.sqrt() * self.stretch + self.slack).powi(2).min(f32::MAX);
        }
    }
}

/// The lowest and the highest corner of the box around the chosen places.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn enclose(places: &[Place], chosen: &[u32]) -> [Place; 2] {
    let (mut low, mut high) = ([f32x4::splat(f32::MAX); 2], [f32x4::splat(f32::MIN); 2]);
    for &at in chosen {
        let place: [f32x4; 2] = bytemuck::cast(places[at as usize]);
        (0..2).for_each(|half| {
            (low[half], high[half]) = (low[half].fast_min(place[half]), high[half].fast_max(place[half]))
        });
    }
    bytemuck::cast([low, high])
}

/// A missing child lies at infinity, out of every reach.
fn node(children: &[[Place; 2]]) -> Node {
    let mut node = [[[f32::INFINITY; 4]; 2]; AXES];
    for (child, [low, high]) in children.iter().enumerate() {
        (0..AXES).for_each(|axis| (node[axis][0][child], node[axis][1][child]) = (low[axis], high[axis]));
    }
    node
}

/// Orders the rows in the low halves of `keys` so that each aligned run of leaves is a compact region.
fn arrange(places: &[Place], keys: &mut [u64]) {
    if keys.len() <= BLOCK {
        return;
    }
    let axis = widest(places, keys);
    keys.iter_mut().for_each(|key| *key = sort_key(places[*key as u32 as usize][axis], *key as u32));
    let middle = keys.len().next_power_of_two() / 2;
    keys.select_nth_unstable(middle);
    let (below, above) = keys.split_at_mut(middle);
    arrange(places, below);
    arrange(places, above);
}

/// The axis along which a sample of the rows varies most.
fn widest(places: &[Place], keys: &[u64]) -> usize {
    let place = |key: u64| -> [f32x4; 2] { bytemuck::cast(places[key as u32 as usize]) };
    let (mut sums, mut squares, mut count) = ([f32x4::ZERO; 2], [f32x4::ZERO; 2], 0.0);
    for &key in keys.iter().step_by(keys.len().div_ceil(64)) {
        count += 1.0;
        for half in 0..2 {
            let offset = place(key)[half] - place(keys[0])[half];
            sums[half] += offset;
            squares[half] += offset * offset;
        }
    }
    let spreads: Place = bytemuck::cast([0, 1].map(|half| squares[half] - sums[half] / count * sums[half]));
    (1..AXES).fold(0, |best, axis| if spreads[axis] > spreads[best] { axis } else { best })
}
