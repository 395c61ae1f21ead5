//! Passes over a column of readings. They run once each, before the engine has optimised them, so they take eight
//! values at a step.

use wide::f64x2;

/// The last step is filled up with NaN.
#[inline(always)]
fn fold<T>(values: &[f64], start: T, add: impl Fn(T, f64x2) -> T) -> T {
    let (steps, rest) = values.as_chunks::<8>();
    let mut last = [f64::NAN; 8];
    last[..rest.len()].copy_from_slice(rest);
    let mut total = start;
    for steps in [steps, &[last]] {
        for step in steps {
            let [a, b, c, d]: [f64x2; 4] = bytemuck::cast(*step);
            total = add(add(add(add(total, a), b), c), d);
        }
    }
    total
}

/// The least and the greatest value. NaN is skipped.
#[cfg_attr(for_download, optimize(speed))]
pub fn extremes(values: &[f64]) -> (f64, f64) {
    let start = (f64x2::splat(f64::MAX), f64x2::splat(f64::MIN));
    let (least, most) = fold(values, start, |(least, most), pair| {
        (pair.simd_lt(least).select(pair, least), pair.simd_gt(most).select(pair, most))
    });
    let ([a, b], [c, d]) = (least.to_array(), most.to_array());
    (a.min(b), c.max(d))
}

#[cfg_attr(for_download, optimize(speed))]
pub fn contains(values: &[f64], wanted: f64) -> bool {
    fold(values, f64x2::ZERO, |found, pair| found | pair.simd_eq(f64x2::splat(wanted))).any()
}

/// How many values are not NaN, and their sum.
#[cfg_attr(for_download, optimize(speed))]
pub fn count_and_sum(values: &[f64]) -> (usize, f64) {
    let (counts, sums) = fold(values, (f64x2::ZERO, f64x2::ZERO), |(counts, sums), pair| {
        let present = pair.simd_eq(pair);
        (counts + (f64x2::ONE & present), sums + (pair & present))
    });
    let ([a, b], [c, d]) = (counts.to_array(), sums.to_array());
    ((a + b) as usize, c + d)
}
