//! Sums and maps over vectors. Slices are read up to the end of the shortest.

use wide::{f32x4, f64x2};

#[cfg_attr(for_download, optimize(speed))]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let (mut low, mut high) = (f64x2::ZERO, f64x2::ZERO);
    for (a, b) in a_fours.iter().zip(b_fours) {
        low += f64x2::from_array([a[0], a[1]]) * f64x2::from_array([b[0], b[1]]);
        high += f64x2::from_array([a[2], a[3]]) * f64x2::from_array([b[2], b[3]]);
    }
    let [even, odd] = (low + high).to_array();
    a_rest.iter().zip(b_rest).fold(even + odd, |sum, (a, b)| sum + a * b)
}

/// `sums += scale * values`.
#[cfg_attr(for_download, optimize(speed))]
pub fn add_scaled(sums: &mut [f64], scale: f64, values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// Adds the lanes in the same order on every machine.
#[inline(always)]
pub fn sum_lanes(vector: f32x4) -> f32 {
    let [a, b, c, d] = vector.to_array();
    (a + b) + (c + d)
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn dot_f32(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let products = a_fours.iter().zip(b_fours).map(|(&a, &b)| f32x4::from_array(a) * f32x4::from_array(b));
    let sums = products.fold(f32x4::ZERO, |sums, products| sums + products);
    sums.to_array().iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// `(value - mean) * factor`, cut off at plus and minus the limit.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn standardise(row: &mut [f32], means: &[f32], factors: &[f32], limits: &[f32]) {
    for (((value, mean), factor), &limit) in row.iter_mut().zip(means).zip(factors).zip(limits) {
        *value = within((*value - mean) * factor, limit);
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn cut_off(values: &mut [f32], limit: f32) {
    values.iter_mut().for_each(|value| *value = within(*value, limit));
}

/// Compares rather than calling `clamp`, whose care for NaN is slow in wasm.
#[inline(always)]
pub fn within(value: f32, limit: f32) -> f32 {
    let value = if value > limit { limit } else { value };
    if value < -limit { -limit } else { value }
}
