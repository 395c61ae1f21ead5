//! The exports of the wasm module. They convert and delegate.

mod calls;
mod helper;
mod memory;
mod parts;
mod task;

use crate::{forecast, jobs, models, search};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

#[wasm_bindgen(start)]
fn start() {
    jobs::set_clock(|| milliseconds() / 1000.0);
}

/// The TypeScript declaration of `ModelSpec`.
#[wasm_bindgen(js_name = modelTypes)]
pub fn model_types() -> String {
    models::typescript(&[forecast::KINDS, &[search::STACK_KIND]].concat(), search::WRAPPERS)
}

fn to_js<T: Serialize>(value: &T) -> JsValue {
    readable_to_js(jobs::Readable::of(value))
}

#[inline(never)]
fn readable_to_js(value: jobs::Readable) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}
