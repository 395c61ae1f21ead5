//! Least squares, plain and penalised. The objectives are scikit-learn's.
//!
//! Squared error depends on the rows only through their Gram matrix. So smartcore's lasso is given a few rows with the
//! same Gram matrix in place of the real ones, which brings it weights, gaps and a cost that ignores their number.

use super::{Linear, limit_width};
use crate::math::kernels::{Cholesky, Gram, apart, dot};
use crate::models::{Fitted, Learner, ModelKind, Setting, Targets, Training};
use crate::{Note, error};
use smartcore::error::Failed;
use smartcore::linalg::basic::{arrays::Array, matrix::DenseMatrix};
use smartcore::linear::lasso::{Lasso, LassoParameters};

pub const LINEAR: ModelKind = ModelKind {
    name: "linear",
    title: "Linear regression",
    summary: "A weighted sum of the inputs, fitted by least squares.",
    settings: &[],
    regresses: true,
    classifies: false,
    needs_scaling: false,
    recurrent: false,
    build: |_| Ok(Box::new(Squares::Plain)),
};

pub const RIDGE: ModelKind = ModelKind {
    name: "ridge",
    title: "Ridge regression",
    summary: "Linear regression with its coefficients held small, which steadies it when inputs are alike.",
    settings: &[Setting::number(
        "l2",
        "Penalty on squared coefficients, against the summed squared error.",
        1.0,
        0.0,
        1e12,
    )
    .searched(0.01, 1e4)],
    needs_scaling: true,
    build: |settings| Ok(Box::new(Squares::Ridge { l2: settings.number("l2") })),
    ..LINEAR
};

const L1: Setting = Setting::number(
    "l1",
    "Penalty on absolute coefficients, against half the mean squared error.",
    0.005,
    0.0,
    1e12,
)
.searched(1e-4, 0.3);

pub const LASSO: ModelKind = ModelKind {
    name: "lasso",
    title: "Lasso",
    summary: "Linear regression that drops the inputs which help least.",
    settings: &[L1],
    build: |settings| Ok(Box::new(Squares::Sparse { l1: settings.number("l1"), l2: 0.0 })),
    ..RIDGE
};

pub const ELASTIC_NET: ModelKind = ModelKind {
    name: "elastic-net",
    title: "Elastic net",
    summary: "The lasso with a ridge penalty too, so that inputs which are alike stay or go together.",
    settings: &[
        L1,
        Setting::number(
            "l2",
            "Penalty on squared coefficients, against the mean squared error.",
            0.005,
            0.0,
            1e12,
        )
        .searched(1e-4, 1.0),
    ],
    build: |settings| Ok(Box::new(Squares::Sparse { l1: settings.number("l1"), l2: settings.number("l2") })),
    ..RIDGE
};

/// Added to the diagonal, as a share of it, so that collinear columns split their effect evenly.
const JITTER: f64 = 1e-10;
/// smartcore's lasso slows steeply with more inputs than this, most of all when they are unscaled.
const INTERIOR_POINT_INPUTS: usize = 40;

enum Squares {
    Plain,
    Ridge { l2: f64 },
    Sparse { l1: f64, l2: f64 },
}

impl Learner for Squares {
    fn fit_part(&self, training: &Training, _: usize) -> crate::Result<Fitted> {
        let rows = &training.rows;
        let Targets::Values { values, outputs } = rows.y else {
            return Err(error!(BadStudy, "A regression cannot predict classes. Choose logistic."));
        };
        limit_width(&rows.x, if matches!(self, Self::Plain) { 1000 } else { 3000 })?;
        let gram = Gram::new(rows.x.values, rows.x.width(), values, outputs, rows.weights);
        let solved = match *self {
            Self::Plain => Ok((gram.slopes(&factor(&gram, 0.0)), true)),
            Self::Ridge { l2 } => Ok((gram.ridge(l2), true)),
            Self::Sparse { l1, l2 } if l1 > 0.0 => lasso(&gram, l1, l2),
            Self::Sparse { l2, .. } => Ok((gram.ridge(l2 * gram.weight), true)),
        };
        let (slopes, settled) =
            solved.map_err(|cause| error!(ModelFailed, "The solver gave up ({cause}). Try ridge."))?;
        let mut model = Linear::through_means(&gram, &slopes)?;
        if !settled {
            model.notes.push(Note::new(
                "not-converged",
                "The coefficients had not settled when the solver stopped. Raise l1.",
            ));
        }
        Ok(Fitted::Linear(model))
    }
}

/// Factors the Gram matrix. A constant column gets a diagonal of its own, and so a slope of zero.
fn factor(gram: &Gram, l2: f64) -> Cholesky {
    gram.factor(&|column| match gram.xx[column * (gram.x_means.len() + 1)] {
        0.0 => gram.weight,
        squares => squares * JITTER + l2 * gram.weight,
    })
}

/// The slopes, and whether they settled.
fn lasso(gram: &Gram, l1: f64, l2: f64) -> Result<(Vec<f64>, bool), Failed> {
    let (size, threshold) = (gram.x_means.len(), l1 * gram.weight);
    let factor = (size <= INTERIOR_POINT_INPUTS).then(|| factor(gram, l2));
    let (mut all_slopes, mut settled) = (vec![0.0; gram.yx.len()], true);
    for (slopes, products) in all_slopes.chunks_mut(size).zip(gram.yx.chunks(size)) {
        if products.iter().all(|product| product.abs() <= threshold) {
            continue;
        }
        if let Some(factor) = &factor {
            interior_point(factor, products, threshold, slopes)?;
        }
        // An interior point only nears zero. Coordinate descent reaches it.
        let sweeps = (4_000_000_000 / (size * size) as u64).min(100_000);
        settled &= (0..sweeps).any(|_| apart(|| sweep(gram, products, threshold, l2 * gram.weight, slopes)));
    }
    Ok((all_slopes, settled))
}

fn interior_point(
    factor: &Cholesky,
    products: &[f64],
    threshold: f64,
    slopes: &mut [f64],
) -> Result<(), Failed> {
    let (size, mut target) = (slopes.len(), products.to_vec());
    factor.forward(&mut target);
    // smartcore starts from bounds of 1 on the slopes, so the problem goes in at about that scale.
    let x_scale = (dot(factor.lower(), factor.lower()) / size as f64).sqrt();
    let y_scale = dot(&target, &target).sqrt();
    let rows =
        DenseMatrix::new(size, size, factor.lower().iter().map(|value| value / x_scale).collect(), true)?;
    target.iter_mut().for_each(|value| *value /= y_scale);
    // smartcore minimises the summed squared error plus alpha times the number of rows times the penalty.
    let alpha = 2.0 * threshold / (x_scale * y_scale * size as f64);
    let settings = LassoParameters::default().with_alpha(alpha).with_tol(1e-5).with_max_iter(200);
    let fitted = Lasso::fit(&rows, &target, settings.with_normalize(false).with_fit_intercept(false))?;
    for (at, slope) in slopes.iter_mut().enumerate() {
        *slope = fitted.coefficients().get((at, 0)) * y_scale / x_scale;
    }
    Ok(())
}

/// Sets each slope to its best value given the others, and says whether the predictions hardly moved.
fn sweep(gram: &Gram, products: &[f64], threshold: f64, l2: f64, slopes: &mut [f64]) -> bool {
    let mut moved = 0.0;
    for (at, row) in gram.xx.chunks(slopes.len()).enumerate() {
        let old = std::mem::take(&mut slopes[at]);
        let pull = products[at] - dot(row, slopes);
        if pull.abs() > threshold {
            slopes[at] = (pull - threshold.copysign(pull)) / (row[at] + l2);
        }
        moved += row[at] * (slopes[at] - old).powi(2);
    }
    moved <= 1e-12 * dot(slopes, products)
}
