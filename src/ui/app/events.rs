//! What the user does, heard once for the whole page.

use super::files::{Opening, Purpose, parse_layouts};
use super::form::{self, set};
use super::{App, route};
use crate::jobs::to_tree;
use crate::ui::dom::{self, Listener};
use crate::{Result, error};
use serde_json::{Value, json};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{
    ClipboardEvent, DataTransfer, DragEvent, Element, Event, EventTarget, File, FileList, HtmlInputElement,
    HtmlTextAreaElement, ShadowRoot,
};

pub fn listen(app: &Rc<App>, root: &ShadowRoot) -> Vec<Listener> {
    let on = |target: &EventTarget, name, handle: fn(&Rc<App>, &Event)| {
        let app = app.clone();
        Listener::new(target, name, Box::new(move |event| handle(&app, &event)))
    };
    let (window, host) = (dom::window(), root.host());
    vec![
        on(root, "click", App::click),
        on(root, "change", App::change),
        on(root, "cancel", |app, _| app.update(|state| state.adding = false)),
        on(&host, "dragenter", |app, event| app.drag(event, true)),
        on(&host, "dragover", |app, event| app.drag(event, true)),
        on(&host, "dragleave", |app, event| app.drag(event, false)),
        on(&host, "drop", App::dropped),
        on(&window, "paste", App::pasted),
        on(&window, "hashchange", |app, _| app.follow_address()),
        on(&window, "pagehide", |app, _| app.storage.leave_key(true)),
        on(&window, "pageshow", |app, _| app.storage.leave_key(false)),
    ]
}

/// The element that an event began at, inside the shadow root too.
fn origin(event: &Event) -> Option<Element> {
    event.composed_path().get(0).dyn_into().ok()
}

fn within(event: &Event, selector: &str) -> Option<Element> {
    origin(event)?.closest(selector).ok().flatten()
}

fn listed(files: Option<FileList>) -> Vec<File> {
    files.iter().flat_map(|files| (0..files.length()).filter_map(|at| files.get(at))).collect()
}

fn pasted_file(text: &str) -> Vec<File> {
    vec![dom::file(&text.into(), "Pasted readings.csv")]
}

fn dragged_files(event: &Event) -> Option<DataTransfer> {
    let transfer = event.dyn_ref::<DragEvent>()?.data_transfer()?;
    transfer.types().includes(&"Files".into(), 0).then_some(transfer)
}

impl App {
    fn drag(self: &Rc<Self>, event: &Event, over: bool) {
        if dragged_files(event).is_none() {
            return;
        }
        event.prevent_default();
        if self.state.borrow().dragging != over {
            self.update(|state| state.dragging = over);
        }
    }

    fn dropped(self: &Rc<Self>, event: &Event) {
        let Some(transfer) = dragged_files(event) else { return };
        event.prevent_default();
        self.update(|state| state.dragging = false);
        self.take_files(listed(transfer.files()), within(event, "#drop-to-add").is_some());
    }

    fn pasted(self: &Rc<Self>, event: &Event) {
        let Some(clipboard) = event.dyn_ref().and_then(ClipboardEvent::clipboard_data) else { return };
        if within(event, "input, textarea, dialog, [contenteditable]").is_some() {
            return;
        }
        // Spreadsheets copy a picture beside the text.
        let text = clipboard.get_data("text/plain").unwrap_or_default();
        let is_table = text.trim().contains(['\n', '\r'])
            && (text.contains('\t') || listed(clipboard.files()).is_empty());
        self.take_files(if is_table { pasted_file(&text) } else { listed(clipboard.files()) }, false);
    }

    fn change(self: &Rc<Self>, event: &Event) {
        let Some(control) = origin(event) else { return };
        if control.id() == "files" {
            let input: HtmlInputElement = control.unchecked_into();
            let files = listed(input.files());
            // The same file may be chosen again once it has newer readings.
            input.set_value("");
            return self.take_files(files, self.update(|state| std::mem::take(&mut state.adding)));
        }
        let Some(pointer) = control.get_attribute("name").filter(|name| name.starts_with('/')) else {
            return;
        };
        let value = form::read(&control).map_err(|reason| {
            let label = control.previous_element_sibling().and_then(|label| label.text_content());
            error!(BadStudy, "{}: {reason}", label.unwrap_or_default())
        });
        self.report(value.and_then(|value| self.edit(&pointer, value)));
    }

    fn report(self: &Rc<Self>, result: Result<()>) {
        if let Err(error) = result {
            self.update(|state| {
                (state.error, state.attempt) =
                    (Some(error), state.attempt.take().filter(|_| state.task.is_some()))
            });
        }
    }

    /// The first step of a pointer names the document.
    fn edit(self: &Rc<Self>, pointer: &str, value: Value) -> Result<()> {
        let (document, rest) = first_step(pointer);
        match document {
            "route" => return self.navigate(rest, value),
            "layouts" | "attempt" => {
                let state = self.state.borrow();
                let opening =
                    if document == "layouts" { Some(state.amendment()) } else { state.attempt.clone() };
                drop(state);
                let (mut opening, (file, rest)) = (opening.unwrap_or_default(), first_step(rest));
                if let Some(layout) = file.parse().ok().and_then(|at: usize| opening.layouts.get_mut(at)) {
                    set(layout, rest, value);
                    self.open(opening);
                }
            }
            "draft" => {
                let mut draft = self.state.borrow().comparison();
                set(&mut draft, rest, value);
                if rest == "/task" {
                    suit_models_to_task(&mut draft);
                }
                self.update(|state| {
                    state.draft = draft;
                    state.error.take_if(|_| state.attempt.is_none());
                });
            }
            _ => self.update(|state| set(&mut state.scratch, rest, value)),
        }
        Ok(())
    }

    fn click(self: &Rc<Self>, event: &Event) {
        let Some(button) = within(event, "[data-action]").filter(|_| within(event, ".gallery").is_none())
        else {
            return;
        };
        let attribute = |name| button.get_attribute(name).unwrap_or_default();
        let value = serde_json::from_str(&attribute("value")).unwrap_or_default();
        self.report(self.act(&attribute("data-action"), &attribute("name"), value));
    }

    fn act(self: &Rc<Self>, action: &str, name: &str, value: Value) -> Result<()> {
        let number = |value: &Value| value.as_u64().unwrap_or_default() as usize;
        match action {
            "set" => return self.edit(name, value),
            "open" | "add" => {
                self.update(|state| state.adding = action == "add");
                self.find("#files").iter().for_each(|input| input.click());
            }
            "sample" => self.open_sample(),
            "paste" => {
                let text =
                    self.find("#pasted").map(|area| area.unchecked_into::<HtmlTextAreaElement>().value());
                self.take_files(pasted_file(&text.unwrap_or_default()), false);
            }
            "open-anyway" | "add-instead" => {
                let Some(attempt) = self.update(|state| state.attempt.take()) else { return Ok(()) };
                match action {
                    "open-anyway" => self.open(Opening { purpose: Purpose::ReplaceAnyway, ..attempt }),
                    _ => self.take_files(attempt.files, true),
                }
            }
            "remove-file" => {
                let mut opening = self.state.borrow().amendment();
                if number(&value) < opening.files.len() {
                    opening.files.remove(number(&value));
                    opening.layouts.remove(number(&value));
                    self.open(opening);
                }
            }
            "answer" => return self.answer(number(&value[0]), number(&value[1])),
            "cancel" => self.update(|state| state.cancel()),
            "retry" => self.update(|state| state.runs.retry()),
            "dismiss" => self.update(|state| (state.error, state.attempt) = (None, None)),
            "seed" => return self.navigate("/study/seed", getrandom::u32().unwrap_or_default().into()),
            "compare" => return self.compare(value == "skip-missing"),
            "forget" => self.forget(),
            "export" => self.show_exports(),
            "close-exports" => self.close_exports(),
            "report" => self.download_report(value == "chosen"),
            "save" => self.download_saved(),
            _ => {}
        }
        Ok(())
    }

    fn answer(self: &Rc<Self>, question: usize, option: usize) -> Result<()> {
        let state = self.state.borrow();
        let mut opening = state.amendment();
        let question = state.inspection().and_then(|inspection| inspection.questions.get(question));
        let Some((question, answer)) =
            question.zip(question.and_then(|question| question.options.get(option)))
        else {
            return Ok(());
        };
        let layouts = question.answered(answer, &parse_layouts(&opening.layouts)?, opening.files.len());
        opening.layouts = layouts.iter().map(to_tree).collect();
        drop(state);
        self.open(opening);
        Ok(())
    }

    fn compare(self: &Rc<Self>, skip_missing: bool) -> Result<()> {
        let mut study = self.state.borrow().comparison();
        route::check_study(&study)?;
        if study["models"].as_array().is_none_or(Vec::is_empty) {
            return Err(error!(BadStudy, "There is no model to compare. Add at least one."));
        }
        for section in ["comparison", "explore"].into_iter().filter(|_| skip_missing) {
            if section == "comparison" || !study[section].is_null() {
                set(&mut study, &format!("/{section}/skipMissing"), json!(true));
            }
        }
        self.navigate("/compare", study)?;
        self.update(|state| {
            state.draft = Value::Null;
            state.runs.retry();
        });
        let app = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            // The results have no place on the page until it has been drawn.
            dom::next_task().await;
            app.find("#results").iter().for_each(|results| results.scroll_into_view());
        });
        Ok(())
    }
}

/// Classes need a logistic model where numbers need a ridge.
fn suit_models_to_task(study: &mut Value) {
    let (from, to) = if study["task"] == "classify" { ("ridge", "logistic") } else { ("logistic", "ridge") };
    let models = study.get_mut("models").and_then(Value::as_array_mut).into_iter().flatten();
    models.filter(|model| model["kind"] == from).for_each(|model| *model = json!({ "kind": to }));
}

fn first_step(pointer: &str) -> (&str, &str) {
    let pointer = pointer.trim_start_matches('/');
    pointer.split_at(pointer.find('/').unwrap_or(pointer.len()))
}
