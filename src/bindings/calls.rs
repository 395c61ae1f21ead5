//! What a worker can be asked to do. A call is JSON with parts, which are bytes, and so is its reply.

use super::parts::{Parts, dataset_part, part};
use super::{rehearsal, to_js};
use crate::command::{self, Command, Given};
use crate::data::Dataset;
use crate::import::{self, File, FileReading};
use crate::jobs::to_json;
use crate::jobs::{Scheduler, decode, encode, now};
use crate::report::{Report, Viewer};
use crate::saved::{Packing, Saved};
use crate::study::{self, Completed, Examples, Model, Options, Outcome, Study, parse_json, parse_layouts};
use crate::{ErrorKind, Result, error};
use js_sys::{Array, ArrayBuffer, Function, Uint8Array};
use serde::Deserialize;
use std::cell::{Cell, RefCell};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

#[derive(Clone, Copy, Default, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    /// Refuses files by their size, before they are loaded into memory.
    Admit,
    /// Makes the first `Read` quicker.
    Prepare,
    /// Files in. Out: the data's summary, and the data.
    #[default]
    Read,
    /// The data, and any saved file whose models to use. Out: as for `Open`.
    Run,
    /// A saved file in. Out: its head, the work as a saved file, and then as for `Read` if it has data.
    Open,
    /// Saved files to join, after the data if `data`. Out: one saved file.
    Save,
    /// The viewer's script, the wasm, and a `Report` or else a saved file. Out: the HTML.
    Report,
    /// Inputs, targets and weights in. Out: the model.
    Fit,
    /// The inputs, and the model unless the worker holds it. Out: the predictions.
    Predict,
    /// The viewer's script, the wasm, any saved file, and the files. Out: the text, and any file to save.
    Command,
}

#[derive(Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Call {
    operation: Operation,
    /// Whether results are wanted as JavaScript values, and not as bytes for the page's own wasm.
    plain: bool,
    watched: bool,
    size: u64,
    /// Those of the files, which are the last parts.
    names: Vec<String>,
    /// One Layout or a list, as JSON.
    layouts: Option<String>,
    /// A Study or a model, as JSON.
    settings: String,
    recipe: Option<String>,
    models: bool,
    data: bool,
    title: Option<String>,
    views: Vec<String>,
    columns: usize,
    classes: Option<usize>,
    seed: u64,
    /// Whether a fit may use helpers.
    spread: bool,
    /// Tells a model from the others of its page.
    key: u32,
    command: Option<Command>,
}

#[derive(Default)]
pub struct Reply {
    pub value: JsValue,
    pub parts: Vec<Uint8Array>,
}

thread_local! {
    /// Predicting usually follows fitting in the same worker, and a forest is slow to send.
    static LAST_MODEL: RefCell<Option<(u32, Model)>> = const { RefCell::new(None) };
}

#[wasm_bindgen(js_name = holdsModel)]
pub fn holds_model(key: u32) -> bool {
    LAST_MODEL.with_borrow(|last| last.as_ref().is_some_and(|(own, _)| *own == key))
}

pub async fn answer(
    scheduler: &Scheduler,
    call: &str,
    mut parts: Parts,
    on_partial: &Function,
) -> Result<Reply> {
    let call: Call = parse_json(call, "An argument", ErrorKind::BadInput)?;
    let layouts = parse_layouts(call.layouts.as_deref().unwrap_or("[]"))?;
    let bytes = |bytes: &[u8]| Reply { parts: vec![part(bytes)], ..Reply::default() };
    Ok(match call.operation {
        Operation::Admit => import::check_size(call.size).map(|()| Reply::default())?,
        Operation::Prepare => {
            let imported = import::read(&[rehearsal::file()], &[])?;
            call.data_reply(imported.dataset, &imported.files, None)
        }
        Operation::Read => {
            let spare = parts.spare();
            let imported = import::read(&call.files(parts), &layouts)?;
            call.data_reply(imported.dataset, &imported.files, spare)
        }
        Operation::Run => {
            let study = call.recipe.as_deref().map_or_else(|| Study::parse(&call.settings), Study::recipe)?;
            let dataset = decode(&parts.bytes())?;
            let saved = Some(parts.bytes())
                .filter(|file| !file.is_empty())
                .map(|file| Saved::read(&file))
                .transpose()?;
            let work = call.run(scheduler, dataset, study, saved.as_ref(), on_partial).await?;
            call.work_reply(Saved { layouts, work, data: None })
        }
        Operation::Open => call.work_reply(Saved::read(&parts.bytes())?),
        Operation::Save => {
            let data = call.data.then(|| decode(&parts.bytes())).transpose()?;
            let mut saved = Saved { data, ..Saved::read(&parts.bytes())? };
            for other in parts {
                saved.work.join(Saved::read(&other)?.work);
            }
            if call.layouts.is_some() {
                saved.layouts = layouts;
            }
            if !call.models {
                saved.work.models = Default::default();
            }
            bytes(&saved.write(Packing::Small))
        }
        Operation::Report => {
            let (script, wasm, contents) = (parts.bytes(), parts.bytes(), parts.bytes());
            let report = match call.plain {
                true => {
                    Report::of(&Saved::read(&contents)?.work.outcome, call.title.as_deref(), &call.views)?
                }
                false => decode(&contents)?,
            };
            bytes(report.html(viewer(&script, &wasm)).as_bytes())
        }
        Operation::Fit => {
            let spec = parse_json(&call.settings, "The model", ErrorKind::BadStudy)?;
            let (x, y, weights) = (parts.floats(), parts.floats(), parts.floats());
            let examples = Examples { x, y, weights, columns: call.columns, classes: call.classes };
            let model = study::fit(call.spread.then_some(scheduler), &spec, &examples, call.seed).await?;
            let value = Array::of2(&model.outputs.into(), &to_js(&model.fitted.notes().to_vec())).into();
            let parts = vec![part(&encode(&model))];
            LAST_MODEL.set(Some((call.key, model)));
            Reply { value, parts }
        }
        Operation::Predict => {
            let x = parts.floats();
            let held = LAST_MODEL.take().filter(|(key, _)| *key == call.key);
            let model = held.map_or_else(|| decode::<Model>(&parts.bytes()), |(_, model)| Ok(model))?;
            let predicted = model.predict(&x);
            LAST_MODEL.set(Some((call.key, model)));
            bytes(bytemuck::cast_slice(&predicted?))
        }
        Operation::Command => {
            let command =
                call.command.as_ref().ok_or_else(|| error!(Internal, "The call has no command."))?;
            let (script, wasm, saved) = (parts.bytes(), parts.bytes(), parts.bytes());
            let saved = call.models.then_some(&saved[..]);
            let given = Given { files: call.files(parts), saved, viewer: viewer(&script, &wasm) };
            let printed = command::execute(scheduler, command, given).await?;
            let value =
                Array::of2(&to_js(&printed.notes), &printed.outcome.as_ref().map(to_js).unwrap_or_default());
            Reply {
                value: value.into(),
                parts: [printed.text.as_bytes()]
                    .into_iter()
                    .chain(printed.saved.as_deref())
                    .map(part)
                    .collect(),
            }
        }
    })
}

fn viewer<'a>(script: &'a [u8], wasm: &'a [u8]) -> Option<Viewer<'a>> {
    Some(Viewer { script: str::from_utf8(script).ok()?, wasm })
}

impl Call {
    fn files(&self, parts: Parts) -> Vec<File> {
        self.names.iter().cloned().zip(parts).map(|(name, bytes)| File { name, bytes }).collect()
    }

    async fn run(
        &self,
        scheduler: &Scheduler,
        dataset: Dataset,
        study: Study,
        saved: Option<&Saved>,
        on_partial: &Function,
    ) -> Result<Completed> {
        // Copying large results for every step would take longer than the steps.
        let quiet_until = Cell::new(0.0);
        let watcher = |so_far: &dyn Fn() -> Outcome| {
            let start = now();
            if self.watched && start >= quiet_until.get() {
                let partial = if self.plain { to_js(&so_far()) } else { part(&encode(&so_far())).into() };
                let _ = on_partial.call1(&JsValue::NULL, &partial);
                let cost = now() - start;
                quiet_until.set(if cost < 0.02 { 0.0 } else { start + 20.0 * cost });
            }
        };
        let options = Options {
            saved: saved.map(Saved::models).transpose()?,
            keep_models: true,
            watcher: Some(&watcher),
        };
        study::run_on(scheduler, dataset, study, options).await
    }

    fn data_reply(&self, dataset: Dataset, files: &[FileReading], spare: Option<ArrayBuffer>) -> Reply {
        let (inspection, data) = (dataset.inspect(), dataset_part(&dataset, spare));
        match self.plain {
            // It holds no NaN, and as text it crosses to JavaScript in one piece.
            true => Reply { value: to_json(&(inspection, files)).into(), parts: vec![part(&[]), data] },
            false => Reply { value: JsValue::NULL, parts: vec![part(&encode(&(inspection, files))), data] },
        }
    }

    fn work_reply(&self, mut saved: Saved) -> Reply {
        let data = saved.data.take().map(|dataset| self.data_reply(dataset, &[], None)).unwrap_or_default();
        let Completed { outcome, models } = &saved.work;
        let layouts = to_json(&saved.layouts);
        let head = (outcome, layouts, !models.is_empty(), models.holds_training_rows());
        let (value, head) = match self.plain {
            true => (Array::of2(&to_js(&head), &data.value).into(), Vec::new()),
            false => (JsValue::NULL, encode(&head)),
        };
        Reply {
            value,
            parts: [part(&head), part(&saved.write(Packing::Quick))].into_iter().chain(data.parts).collect(),
        }
    }
}
