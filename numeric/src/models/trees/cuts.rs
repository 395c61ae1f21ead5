//! Where the boundaries between an input's bins go.

use crate::math::Rng;

/// The values on either side of a boundary.
pub(super) type Cut = (f32, f32);

/// The work of one call to a kernel. Browsers swap in optimised code only between calls.
pub(super) const CHUNK: usize = 1024;
const MAX_DISTINCT: usize = 2048;
const EMPTY: u16 = u16::MAX;

/// The distinct values of a column. Instruments report few, and counting them is quicker than sorting.
pub(super) struct Distinct {
    /// In order of appearance.
    pub values: Vec<f32>,
    /// Which of them each row has.
    pub ids: Vec<u16>,
    counts: Vec<u32>,
    /// An open-addressed table of ids, with a power of two for its length. It is never half full.
    slots: Vec<u16>,
}

impl Distinct {
    /// None if there are many.
    pub fn of(column: &[f32]) -> Option<Self> {
        let slots = vec![EMPTY; (4 * column.len().min(MAX_DISTINCT)).next_power_of_two()];
        let mut distinct = Self { values: Vec::new(), ids: Vec::new(), counts: Vec::new(), slots };
        let mut ids = vec![0; column.len()];
        for (values, ids) in column.chunks(CHUNK).zip(ids.chunks_mut(CHUNK)) {
            distinct.add(values, ids);
            if distinct.values.len() > MAX_DISTINCT {
                return None;
            }
        }
        Some(Self { ids, ..distinct })
    }

    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn add(&mut self, values: &[f32], ids: &mut [u16]) {
        for (&value, id) in values.iter().zip(ids) {
            let slot = self.slot(value);
            if self.slots[slot] == EMPTY {
                self.slots[slot] = self.values.len() as u16;
                self.values.push(value + 0.0);
                self.counts.push(0);
            }
            *id = self.slots[slot];
            self.counts[usize::from(*id)] += 1;
        }
    }

    #[inline(always)]
    fn slot(&self, value: f32) -> usize {
        // Adding zero makes the two zeros one.
        let bits = (value + 0.0).to_bits();
        let mut slot = (bits.wrapping_mul(0x9E37_79B1) >> 19) as usize & (self.slots.len() - 1);
        while self.values.get(usize::from(self.slots[slot])).is_some_and(|found| found.to_bits() != bits) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    pub fn cuts(&self, bins: usize) -> Vec<Cut> {
        let count = |value| self.counts[usize::from(self.slots[self.slot(value)])];
        let sorted = sorted_sample(&self.values, MAX_DISTINCT);
        choose_cuts(&sorted.into_iter().map(|value| (value, count(value))).collect::<Vec<_>>(), bins)
    }
}

pub(super) fn cuts_from_sample(column: &[f32], bins: usize) -> Vec<Cut> {
    let sample = sorted_sample(column, (64 * bins).max(MAX_DISTINCT));
    let counted: Vec<_> = sample.chunk_by(|a, b| a == b).map(|ties| (ties[0], ties.len() as u32)).collect();
    choose_cuts(&counted, bins)
}

/// The finite values in order: all of them, or one from each of at most `limit` stretches.
pub(super) fn sorted_sample(values: &[f32], limit: usize) -> Vec<f32> {
    // A fixed stride could fall in step with the hours of the day.
    let mut rng = Rng::new(0);
    let mut keys = Vec::with_capacity(limit.min(values.len()));
    for stretch in values.chunks(values.len().div_ceil(limit).max(1)) {
        let value = stretch[rng.below(stretch.len())];
        if value.is_finite() {
            let bits = (value + 0.0).to_bits();
            keys.push(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31));
        }
    }
    let mut spare = vec![0; keys.len()];
    for shift in [0, 8, 16, 24] {
        sort_by_byte(&keys, shift, &mut spare);
        std::mem::swap(&mut keys, &mut spare);
    }
    keys.into_iter().map(|key| f32::from_bits(key ^ ((!key as i32 >> 31) as u32 | 1 << 31))).collect()
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn sort_by_byte(keys: &[u32], shift: u32, sorted: &mut [u32]) {
    let byte = |key: u32| usize::from((key >> shift) as u8);
    let mut next = [0; 256];
    keys.iter().for_each(|&key| next[byte(key)] += 1);
    next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
    for &key in keys {
        sorted[next[byte(key)]] = key;
        next[byte(key)] += 1;
    }
}

/// Bins lie between equal counts and equal widths: their density is the square root of the data's.
/// Equal counts alone would put all the peaks, which matter most, into the top bin.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn choose_cuts(counted: &[(f32, u32)], bins: usize) -> Vec<Cut> {
    let mut gaps: Vec<Cut> = counted.windows(2).map(|pair| (pair[0].0, pair[1].0)).collect();
    if gaps.len() < bins {
        return gaps;
    }
    let worth = |pair: &[(f32, u32)]| {
        ((f64::from(pair[1].0) - f64::from(pair[0].0)) * f64::from(pair[0].1 + pair[1].1)).sqrt()
    };
    let worths: Vec<f64> = counted.windows(2).map(worth).collect();
    // A gap takes one cut at most, however wide it is, so an outlier cannot use up the bins.
    let mut step = f64::INFINITY;
    loop {
        let (wide, rest) =
            worths.iter().fold(
                (0, 0.0),
                |(wide, rest), &worth| {
                    if worth > step { (wide + 1, rest) } else { (wide, rest + worth) }
                },
            );
        let next = rest / (bins - 1).saturating_sub(wide).max(1) as f64;
        if next > step * 0.999 {
            break;
        }
        step = next;
    }
    let mut filled = step / 2.0;
    let mut worths = worths.into_iter();
    gaps.retain(|_| {
        filled += worths.next().map_or(0.0, |worth| if worth < step { worth } else { step });
        let is_cut = filled >= step;
        filled -= if is_cut { step } else { 0.0 };
        is_cut
    });
    gaps.truncate(bins - 1);
    gaps
}
