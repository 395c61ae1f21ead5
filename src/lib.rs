//! Air quality forecasting: from the files people have to forecasts, indices, metrics and charts.
//!
//! A module imports only those declared above it. The blank lines stop rustfmt from sorting them.

// `scripts/build` compiles this crate for size, but for the functions that ask for speed.
#![cfg_attr(for_download, feature(optimize_attribute))]

pub use hazecast_numeric::{Error, ErrorKind, Note, Result, error, fail, math, models};

pub mod jobs;

pub mod data;

pub mod import;

pub mod index;

pub mod features;

pub mod evaluate;

pub mod search;

pub mod forecast;

pub mod outlook;

pub mod compare;

pub mod explore;

pub mod study;

pub mod saved;

pub mod charts;

pub mod report;

pub mod command;

#[cfg(target_arch = "wasm32")]
pub mod ui;

#[cfg(target_arch = "wasm32")]
pub mod bindings;
