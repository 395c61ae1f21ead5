//! Each SIMD kernel against a plain version, at sizes 0, 1 and either side of its tiles.

use crate::table::{assert_close, normal};
use hazecast::math::kernels::*;
use wide::f32x4;

fn wide_normal(count: usize, seed: u64) -> Vec<f64> {
    normal(count, seed).into_iter().map(f64::from).collect()
}

fn transposed(values: &[f32], rows: usize, columns: usize) -> Vec<f32> {
    (0..values.len()).map(|at| values[at % rows * columns + at / rows]).collect()
}

#[test]
fn products_match() {
    for (m, n) in [0, 1, 3, 4, 5, 9]
        .into_iter()
        .flat_map(|m| [0, 1, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 33].map(|n| (m, n)))
    {
        for k in [0, 1, 3, 4, 5, 127, 128, 129] {
            let (a, b) = (normal(m * k, 1), normal(k * n, 2));
            let entry =
                |at: usize| (0..k).map(|term| a[at / n * k + term] * b[term * n + at % n]).sum::<f32>();
            let expected: Vec<f32> = (0..m * n).map(entry).collect();
            let (turned_a, turned_b) = (transposed(&a, m, k), transposed(&b, k, n));
            for a in [Matrix::new(&a, m, k), Matrix::new(&turned_a, k, m).transposed()] {
                for b in [Matrix::new(&b, k, n), Matrix::new(&turned_b, n, k).transposed()] {
                    let mut out = vec![f32::NAN; m * n];
                    multiply(a, b, &mut out);
                    assert_close(&out, &expected, 1e-4, (m, k, n));
                    multiply_add(a, b, &mut out);
                    assert_close(
                        &out,
                        &expected.iter().map(|value| 2.0 * value).collect::<Vec<_>>(),
                        2e-4,
                        (m, k, n),
                    );
                }
            }
        }
    }
}

#[test]
fn a_view_picks_its_part_of_a_table() {
    let table: Vec<f32> = (1..=12u8).map(f32::from).collect();
    let mut out = [0.0; 2];
    multiply(Matrix::new(&table, 3, 4).rows(1..3).columns(2..4), Matrix::new(&[1.0, 10.0], 2, 1), &mut out);
    assert_eq!(out, [87.0, 131.0]);
}

#[test]
fn dot_products_match() {
    for length in [0, 1, 3, 4, 5, 8, 9] {
        let (a, b) = (wide_normal(length, 1), wide_normal(length + 2, 2));
        assert_close(&[dot(&a, &b)], &[a.iter().zip(&b).map(|(a, b)| a * b).sum()], 1e-12, length);
    }
}

#[test]
fn single_precision_vectors_match() {
    for length in [0, 1, 3, 4, 5, 8, 9, 33] {
        let (a, b, factors) = (normal(length, 1), normal(length + 2, 2), normal(length, 3));
        let plain: f64 = a.iter().zip(&b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum();
        assert!((f64::from(dot_f32(&a, &b)) - plain).abs() < 1e-5, "{length}");
        let mut row = a.clone();
        standardise(&mut row, &b, &factors, &vec![1.5; length]);
        let plain = |limit: f32| {
            (0..length).map(|at| ((a[at] - b[at]) * factors[at]).clamp(-limit, limit)).collect::<Vec<_>>()
        };
        assert_eq!(row, plain(1.5));
        cut_off(&mut row, 0.5);
        assert_eq!(row, plain(0.5));
    }
}

#[test]
fn gram_matrices_match_far_from_the_origin() {
    for (rows, columns) in
        [0, 1, 2, 127, 128, 129, 301].into_iter().flat_map(|n| [1, 2, 3, 4, 5, 9].map(|p| (n, p)))
    {
        let mut x: Vec<f32> = normal(rows * columns, 1).iter().map(|value| 1000.0 + value).collect();
        x.iter_mut().skip(11).step_by(13).for_each(|value| *value = f32::NAN);
        let (y, weights) =
            (normal(rows * 2, 2), normal(rows, 3).iter().map(|value| value.abs()).collect::<Vec<_>>());
        let gram = Gram::new(&x, columns, &y, 2, Some(&weights));
        let centred = |table: &[f32], width: usize, column: usize| -> Vec<f64> {
            let values = || table.iter().skip(column).step_by(width).map(|&value| f64::from(value));
            let present =
                || values().zip(weights.iter().map(|&w| f64::from(w))).filter(|(value, _)| !value.is_nan());
            let mean =
                present().map(|(value, w)| value * w).sum::<f64>() / present().map(|(_, w)| w).sum::<f64>();
            values().map(|value| if value.is_nan() { 0.0 } else { value - f64::from(mean as f32) }).collect()
        };
        let products = |table: &[f32], width: usize| -> Vec<f64> {
            let entry = |at: usize| {
                let (a, b) = (centred(table, width, at / columns), centred(&x, columns, at % columns));
                (0..rows).map(|row| f64::from(weights[row]) * a[row] * b[row]).sum()
            };
            (0..width * columns).map(entry).collect()
        };
        assert_close(&gram.xx, &products(&x, columns), 1e-10, (rows, columns));
        assert_close(&gram.yx, &products(&y, 2), 1e-10, (rows, columns));
    }
}

#[test]
fn cholesky_solves_and_leaves_out_dependent_columns() {
    for size in [0, 1, 2, 5, 30] {
        let (matrix, solution) =
            (Gram::new(&normal(100 * size, 1), size, &[], 0, None).xx, wide_normal(size, 2));
        let mut values: Vec<f64> = (0..size).map(|row| dot(&matrix[row * size..], &solution)).collect();
        Cholesky::new(matrix, size).solve(&mut values);
        assert_close(&values, &solution, 1e-10, size);
    }
    let mut values = [4.0, 8.0, 9.0];
    Cholesky::new(vec![1.0, 2.0, 0.0, 2.0, 4.0, 0.0, 0.0, 0.0, 9.0], 3).solve(&mut values);
    assert_eq!(values, [4.0, 0.0, 1.0]);
}

#[test]
fn curves_match() {
    let inputs: Vec<f32> =
        (-4000..4000).map(|at| at as f32 / 97.0).chain([0.0, 1e-9, f32::MAX, f32::MIN]).collect();
    type Curve = (fn(&mut [f32x4]), fn(f64) -> f64);
    let curves: [Curve; 2] = [(sigmoid, |x| 1.0 / (1.0 + (-x).exp())), (tanh, f64::tanh)];
    for ((kernel, plain), vectors) in
        curves.into_iter().flat_map(|curve| [0, 1, 2, 3, inputs.len() / 4].map(|n| (curve, n)))
    {
        let inputs = &inputs[..4 * vectors];
        let mut found: Vec<f32x4> = bytemuck::pod_collect_to_vec(inputs);
        kernel(&mut found);
        let expected: Vec<f32> = inputs.iter().map(|&x| plain(x.into()) as f32).collect();
        assert_close(bytemuck::cast_slice(&found), &expected, 5e-7, vectors);
    }
}

fn bell(centre: &[f32], point: &[f32]) -> f32 {
    (-0.3 * centre.iter().zip(point).map(|(a, b)| (a - b).powi(2)).sum::<f32>()).exp()
}

#[test]
fn similarities_match() {
    for (count, width) in
        [0, 1, 15, 16, 17, 255, 256, 257].into_iter().flat_map(|n| [1, 2, 11].map(|p| (n, p)))
    {
        let (table, point) = (normal(count * width, 1), normal(width, 2));
        let points = Points::new(&table, width, &(0..count as u32).collect::<Vec<_>>());
        let expected: Vec<f32> = table.chunks(width).map(|row| bell(row, &point)).collect();
        let mut found = vec![[f32x4::ZERO; 4]; count.div_ceil(BLOCK)];
        points.similarities(&point, 0.3, &mut found);
        assert_close(&bytemuck::cast_slice(&found)[..count], &expected, 5e-7, (count, width));
    }
}

#[test]
fn bells_match_near_the_origin_and_far_from_it() {
    for (count, width) in
        [0, 1, 15, 16, 17, 255, 256, 257].into_iter().flat_map(|n| [1, 2, 11].map(|p| (n, p)))
    {
        for (rows, shift) in [(0, 0.0), (1, 0.0), (2, 0.0), (3, 0.0), (3, 1000.0)] {
            let shifted = |count, seed| -> Vec<f32> {
                normal(count * width, seed).iter().map(|value| value + shift).collect()
            };
            let (centres, points, heights) = (shifted(count, 1), shifted(rows, 2), normal(count, 3));
            let sum = |point: &[f32]| {
                centres.chunks(width).zip(&heights).map(|(centre, height)| height * bell(centre, point)).sum()
            };
            let expected: Vec<f32> = points.chunks(width).map(sum).collect();
            let bells = Bells::new(&centres, width, (0..count as u32).collect(), heights.clone(), 0.3);
            assert_close(
                &bells.at(&points.chunks(width).collect::<Vec<_>>()),
                &expected,
                2e-5,
                (count, width, rows, shift),
            );
        }
    }
}

#[test]
fn column_passes_skip_gaps() {
    for length in [0, 1, 7, 8, 9, 15, 16, 17, 100] {
        let mut values = wide_normal(length, length as u64);
        values.iter_mut().skip(1).step_by(3).for_each(|value| *value = f64::NAN);
        let present: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        let plain = present.iter().fold((f64::MAX, f64::MIN), |(a, b), &value| (a.min(value), b.max(value)));
        assert_eq!(extremes(&values), plain);
        let (count, sum) = count_and_sum(&values);
        assert_eq!(count, present.len());
        assert!((sum - present.iter().sum::<f64>()).abs() < 1e-12);
        assert!(present.iter().all(|&value| contains(&values, value)) && !contains(&values, 0.0));
    }
}
