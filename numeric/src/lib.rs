//! Hazecast's kernels and Learners. They are a crate of their own so that the wasm can have them compiled with
//! other flags than the rest. Use them through `hazecast`.
//!
//! A module imports only those declared above it. The blank lines stop rustfmt from sorting them.

#![cfg_attr(for_download, feature(optimize_attribute))]

pub mod error;

pub mod math;

pub mod models;

pub use error::{Error, ErrorKind, Note, Result};
