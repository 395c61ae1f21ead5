//! SIMD kernels.
//!
//! All use 128-bit vectors, sum in a fixed order and never fuse a multiplication with an addition, so every
//! machine gets the same bits. Each is a short call: see [`apart`].

mod bells;
mod cholesky;
mod column;
mod curves;
mod gram;
mod points;
mod product;
mod vector;

pub use bells::Bells;
pub use cholesky::Cholesky;
pub use column::{contains, count_and_sum, extremes};
pub use curves::{sigmoid, tanh};
pub use gram::{Gram, column_means};
pub use points::{BLOCK, Points};
pub use product::{Matrix, multiply, multiply_add};
pub use vector::{add_scaled, cut_off, dot, dot_f32, standardise, sum_lanes, within};

/// Runs `work` as a function of its own. Wrap the body of a long loop in it.
///
/// A running wasm function stays unoptimised until it returns, and wasm-opt folds any function with one caller
/// into that caller, whatever its attributes. It cannot follow a pointer.
#[inline(always)]
pub fn apart<T, Work: FnOnce() -> T>(work: Work) -> T {
    #[cfg_attr(for_download, optimize(speed))]
    fn call<T, Work: FnOnce() -> T>(work: Work) -> T {
        work()
    }
    std::hint::black_box(call as fn(Work) -> T)(work)
}
