//! The pool of workers as the page sees it. Readings and models stay bytes that the page only passes on.

use super::dom;
use crate::charts::Figure;
use crate::data::{Inspection, Layout};
use crate::import::FileReading;
use crate::jobs::to_json;
use crate::jobs::{Progress, decode, encode};
use crate::report::{self, Report, sheet};
use crate::saved::SIGNATURE;
use crate::study::{Outcome, Study, parse_json, parse_layouts};
use crate::{Error, ErrorKind, Result, error};
use js_sys::{Array, Promise, Uint8Array};
use serde_json::{Value, json};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Blob, File};

#[wasm_bindgen(typescript_custom_section)]
const ENGINE: &str = r#"
export interface Engine {
  /** Rejects with a Failure. A report's parts follow those of the viewer, which the engine adds. */
  call(
    call: string,
    parts: (Blob | Uint8Array)[],
    signal: AbortSignal | undefined,
    onUpdate: ((done: number, total: number, stage: string, partial?: Uint8Array) => void) | undefined,
  ): Promise<(Blob | Uint8Array)[]>;
  /** Where other pages can load hazecast.js from. */
  script: string | undefined;
}
"#;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    #[wasm_bindgen(typescript_type = "Engine")]
    pub type Engine;

    #[wasm_bindgen(method, js_name = call)]
    fn send(
        this: &Engine,
        call: &str,
        parts: &Array,
        signal: Option<&AbortSignal>,
        on_update: &JsValue,
    ) -> Promise;

    #[wasm_bindgen(method, getter)]
    fn script(this: &Engine) -> Option<String>;
}

#[derive(Clone)]
pub struct Data {
    pub inspection: Rc<Inspection>,
    pub files: Rc<Vec<FileReading>>,
    dataset: JsValue,
}

#[derive(Clone)]
pub struct Finished {
    pub outcome: Rc<Outcome>,
    /// A saved file with the Outcome and its models.
    pub blob: Blob,
    pub has_models: bool,
    pub holds_training_rows: bool,
}

#[derive(Clone)]
pub struct Saved {
    pub finished: Finished,
    pub layouts: Vec<Layout>,
    pub data: Option<Data>,
}

impl Engine {
    /// The first real call reports any failure.
    pub async fn prepare(self) {
        let _ = self.call(json!({ "operation": "prepare" }), Array::new(), None, &JsValue::UNDEFINED).await;
    }

    pub async fn read(&self, files: &[File], layouts: &[Layout], signal: &AbortSignal) -> Result<Data> {
        let names: Vec<_> = files.iter().map(File::name).collect();
        let call = json!({ "operation": "read", "names": names, "layouts": to_text(layouts) });
        data(&self.call(call, files.iter().collect(), Some(signal), &JsValue::UNDEFINED).await?, 0).await
    }

    /// With `saved`, its models forecast and nothing is trained.
    pub async fn run(
        &self,
        data: &Data,
        study: &Study,
        saved: Option<&Saved>,
        on_update: impl Fn(Progress, Option<Outcome>) + 'static,
        signal: &AbortSignal,
    ) -> Result<Finished> {
        let on_update = Closure::<dyn Fn(u32, u32, String, Option<Vec<u8>>)>::new(
            move |done, total, stage, partial: Option<Vec<u8>>| {
                on_update(Progress { done, total, stage }, partial.and_then(|bytes| decode(&bytes).ok()));
            },
        );
        let parts = Array::of1(&data.dataset);
        saved.into_iter().for_each(|saved| _ = parts.push(&saved.finished.blob));
        let call = json!({ "operation": "run", "settings": study.json() });
        Ok(opened(&self.call(call, parts, Some(signal), on_update.as_ref()).await?).await?.finished)
    }

    pub async fn open(&self, file: &Blob) -> Result<Saved> {
        opened(&self.call(json!({ "operation": "open" }), Array::of1(file), None, &JsValue::UNDEFINED).await?)
            .await
    }

    pub async fn save(
        &self,
        parts: &[Finished],
        layouts: &[Layout],
        models: bool,
        data: Option<&Data>,
    ) -> Result<Blob> {
        let call = json!({ "operation": "save", "layouts": to_text(layouts), "models": models, "data": data.is_some() });
        let parts =
            data.map(|data| &data.dataset).into_iter().chain(parts.iter().map(|part| part.blob.as_ref()));
        Ok(blob(&self.call(call, parts.collect(), None, &JsValue::UNDEFINED).await?.get(0)))
    }

    pub async fn report(&self, title: String, figures: Vec<Figure>, outcomes: &[&Outcome]) -> Result<Blob> {
        let report =
            Uint8Array::from(&encode(&Report { title, figures, methods: report::methods(outcomes) })[..]);
        Ok(blob(
            &self
                .call(json!({ "operation": "report" }), Array::of1(&report), None, &JsValue::UNDEFINED)
                .await?
                .get(0),
        ))
    }

    pub fn embed_code(&self, figure: &Figure) -> String {
        sheet::embed_code(figure, self.script().as_deref())
    }

    async fn call(
        &self,
        call: Value,
        parts: Array,
        signal: Option<&AbortSignal>,
        on_update: &JsValue,
    ) -> Result<Array> {
        let reply = JsFuture::from(self.send(&call.to_string(), &parts, signal, on_update)).await;
        reply.map(JsCast::unchecked_into).map_err(|thrown| failure(&thrown))
    }
}

pub async fn is_saved(file: &Blob) -> bool {
    let Ok(start) = file.slice_with_i32_and_i32(0, SIGNATURE.len() as i32) else { return false };
    bytes(start.into()).await.is_ok_and(|start| start == SIGNATURE)
}

fn to_text(layouts: &[Layout]) -> String {
    to_json(layouts)
}

fn failure(thrown: &JsValue) -> Error {
    let kind = js_sys::Reflect::get(thrown, &"kind".into()).ok().and_then(|kind| kind.as_string());
    let kind = parse_json(&json!(kind).to_string(), "", ErrorKind::Internal).unwrap_or(ErrorKind::Internal);
    Error::new(kind, dom::message(thrown))
}

fn blob(part: &JsValue) -> Blob {
    Blob::new_with_blob_sequence(&Array::of1(part)).expect("bytes or a Blob")
}

async fn bytes(part: JsValue) -> Result<Vec<u8>> {
    let buffer = match part.dyn_into::<Blob>() {
        Ok(blob) => JsFuture::from(blob.array_buffer()).await,
        Err(bytes) => return Ok(bytes.unchecked_into::<Uint8Array>().to_vec()),
    };
    let unreadable = |thrown| error!(Internal, "A result could not be read back: {}", dom::message(&thrown));
    Ok(Uint8Array::new(&buffer.map_err(unreadable)?).to_vec())
}

async fn data(reply: &Array, first: u32) -> Result<Data> {
    let (inspection, files): (Inspection, Vec<FileReading>) = decode(&bytes(reply.get(first)).await?)?;
    Ok(Data { inspection: Rc::new(inspection), files: Rc::new(files), dataset: reply.get(first + 1) })
}

async fn opened(reply: &Array) -> Result<Saved> {
    let (outcome, layouts, has_models, holds_training_rows): (Outcome, String, _, _) =
        decode(&bytes(reply.get(0)).await?)?;
    Ok(Saved {
        finished: Finished {
            outcome: Rc::new(outcome),
            blob: blob(&reply.get(1)),
            has_models,
            holds_training_rows,
        },
        layouts: parse_layouts(&layouts)?,
        data: if reply.length() > 2 { Some(data(reply, 2).await?) } else { None },
    })
}
