//! One call in the worker that coordinates it.

use super::calls::{self, Reply};
use super::parts::Parts;
use super::{helper, to_js};
use crate::jobs::{Run, Worker};
use crate::study;
use js_sys::{Array, Function, Uint8Array};
use std::collections::HashMap;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Task {
    run: Run<'static, Reply>,
    own_worker: Worker,
    /// The job that each busy helper has.
    jobs: HashMap<usize, u32>,
}

#[wasm_bindgen]
impl Task {
    /// `call` is a `Call` as JSON. `on_partial` gets the results so far, in the form of the reply's.
    #[wasm_bindgen(constructor)]
    pub fn new(
        call: String,
        parts: Vec<Uint8Array>,
        #[wasm_bindgen(unchecked_param_type = "(partial: Outcome | Uint8Array) => void")]
        on_partial: Function,
    ) -> Self {
        let parts = Parts(parts.into_iter());
        let run =
            Run::new(|scheduler| async move { calls::answer(&scheduler, &call, parts, &on_partial).await });
        Self { run, own_worker: Worker::new(study::JOBS), jobs: HashMap::new() }
    }

    /// Gives the reply once there is one. Throws a `Failure`.
    #[wasm_bindgen(
        unchecked_return_type = "[value: unknown, ...parts: Uint8Array<ArrayBuffer>[]] | undefined"
    )]
    pub fn advance(&mut self) -> Result<Option<Array>, JsValue> {
        let Some(end) = self.run.advance() else { return Ok(None) };
        let Reply { value, parts } = end.map_err(|error| to_js(&error))?;
        let parts = parts.into_iter().map(JsValue::from);
        Ok(Some([value].into_iter().chain(parts).collect()))
    }

    #[wasm_bindgen(unchecked_return_type = "Progress")]
    pub fn progress(&self) -> JsValue {
        to_js(&self.run.progress())
    }

    /// How many jobs wait for a helper.
    pub fn ready(&self) -> usize {
        self.run.ready()
    }

    #[wasm_bindgen(js_name = workHere)]
    pub fn work_here(&mut self) -> Result<(), JsValue> {
        self.run.work_here(&mut self.own_worker).map_err(|error| to_js(&error))
    }

    /// A job for the helper, unless it has one or none is ready.
    #[wasm_bindgen(js_name = orderFor)]
    pub fn order_for(&mut self, helper: usize) -> Option<Vec<u8>> {
        if self.jobs.contains_key(&helper) {
            return None;
        }
        let (order, unused) = self.run.next_for(helper)?;
        self.jobs.insert(helper, order.id);
        Some(helper::pack(&order, unused))
    }

    pub fn finish(&mut self, helper: usize, answer: Vec<u8>) {
        if let Some(job) = self.jobs.remove(&helper) {
            self.run.finish(job, helper::unpack(answer));
        }
    }
}
