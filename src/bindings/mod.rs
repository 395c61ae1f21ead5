//! The exports of the wasm module. They convert and delegate.

mod calls;
mod helper;
mod memory;
mod parts;
mod rehearsal;
mod task;

use crate::jobs;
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

/// A test writes this file from the models' declarations.
#[wasm_bindgen(typescript_custom_section)]
const MODEL_SPEC: &str = include_str!("model-spec.d.ts");

fn to_js<T: Serialize>(value: &T) -> JsValue {
    readable_to_js(jobs::Readable::of(value))
}

#[inline(never)]
fn readable_to_js(value: jobs::Readable) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}
