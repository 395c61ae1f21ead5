//! Numeric building blocks that know nothing of air or dates.

pub mod kernels;
pub mod packed;
mod random;
pub mod stats;

pub use random::{Rng, derive_seed};
pub use stats::order;

/// What `str::parse` gives, but faster. It is here to be compiled for speed.
#[inline(never)]
pub fn parse_float(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok()
}

/// Rounded to some significant digits, at least one, as it would be printed.
pub fn significant(value: f64, digits: usize) -> f64 {
    parse_float(format!("{value:.*e}", digits - 1).as_bytes()).unwrap_or(value)
}
