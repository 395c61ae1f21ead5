//! Summaries of values with gaps: NaN is skipped, and is the result when too little is left.

pub fn present<T: Copy + Into<f64>>(values: &[T]) -> impl Iterator<Item = f64> + '_ {
    values.iter().map(|&value| value.into()).filter(|value| !value.is_nan())
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (count, sum) =
        values.into_iter().filter(|value| !value.is_nan()).fold((0.0, 0.0), |(n, sum), v| (n + 1.0, sum + v));
    sum / count
}

/// The sample standard deviation.
pub fn deviation<T: Copy + Into<f64>>(values: &[T]) -> f64 {
    let centre = mean(present(values));
    let count = present(values).count() as f64;
    (mean(present(values).map(|value| (value - centre).powi(2))) * count / (count - 1.0)).sqrt()
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    sort(&mut values);
    values
}

/// In the order of `total_cmp`, but with the work of its comparison done once for each value.
#[inline(never)]
fn sort(values: &mut [f64]) {
    let keys: &mut [i64] = bytemuck::cast_slice_mut(values);
    let mirror_negatives = |keys: &mut [i64]| keys.iter_mut().for_each(|key| *key ^= *key >> 63 & i64::MAX);
    mirror_negatives(keys);
    keys.sort_unstable();
    mirror_negatives(keys);
}

/// The quantile of sorted values, interpolated as NumPy and R do by default.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let Some(last) = sorted.len().checked_sub(1) else { return f64::NAN };
    let position = share * last as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

/// Pearson's r over the pairs in which both values are present.
#[cfg_attr(for_download, optimize(speed))]
pub fn pearson<T: Copy + Into<f64>>(xs: &[T], ys: &[T]) -> f64 {
    let pairs = || {
        xs.iter().zip(ys).map(|(&x, &y)| (x.into(), y.into())).filter(|(x, y): &(f64, f64)| !(x + y).is_nan())
    };
    let (count, sum_x, sum_y) = pairs().fold((0.0, 0.0, 0.0), |(n, a, b), (x, y)| (n + 1.0, a + x, b + y));
    let (mean_x, mean_y) = (sum_x / count, sum_y / count);
    let (xy, xx, yy) = pairs()
        .map(|(x, y)| (x - mean_x, y - mean_y))
        .fold((0.0, 0.0, 0.0), |(xy, xx, yy), (x, y)| (xy + x * y, xx + x * x, yy + y * y));
    xy / (xx * yy).sqrt()
}

/// The positions of the values from lowest to highest. Ties keep their order, and gaps come last.
pub fn order(values: &[f64]) -> Vec<usize> {
    let key = |at: usize| if values[at].is_nan() { f64::NAN } else { values[at] + 0.0 };
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| key(a).total_cmp(&key(b)).then(a.cmp(&b)));
    order
}

/// Ranks from 1. Ties share their mean rank, and gaps stay gaps.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order = order(values);
    order.truncate(present(values).count());
    let mut ranks = vec![f64::NAN; values.len()];
    let mut below = 0;
    for ties in order.chunk_by(|&a, &b| values[a] == values[b]) {
        ties.iter().for_each(|&at| ranks[at] = below as f64 + (ties.len() + 1) as f64 / 2.0);
        below += ties.len();
    }
    ranks
}

/// Spearman's rho over the pairs in which both values are present.
pub fn spearman<T: Copy + Into<f64>>(xs: &[T], ys: &[T]) -> f64 {
    let (xs, ys): (Vec<f64>, Vec<f64>) = xs
        .iter()
        .zip(ys)
        .map(|(&x, &y)| (x.into(), y.into()))
        .filter(|(x, y): &(f64, f64)| !(x + y).is_nan())
        .unzip();
    pearson(&ranks(&xs), &ranks(&ys))
}
