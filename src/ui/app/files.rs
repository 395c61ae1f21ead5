//! Opening readings and saved files.

use super::form::set;
use super::runs::Runs;
use super::state::State;
use super::{App, plan, route};
use crate::data::Layout;
use crate::jobs::to_tree;
use crate::ui::dom::{self, Work};
use crate::ui::engine::{self, Data, Saved};
use crate::{Error, ErrorKind, Result, fail};
use serde_json::{Value, json};
use std::rc::Rc;
use wasm_bindgen_futures::spawn_local;
use web_sys::{AbortSignal, Blob, File, HtmlElement};

const SAMPLE_NAME: &str = "London Marylebone Road.csv";

/// What is open.
#[derive(Default)]
pub struct Source {
    pub files: Vec<File>,
    /// The user's corrections to the Layout of each file.
    pub layouts: Vec<Value>,
    pub data: Option<Data>,
    pub saved_file: Option<File>,
    pub saved: Option<Saved>,
    pub read_at: f64,
    /// Whether it came back from storage rather than from the user just now.
    pub restored: bool,
}

#[derive(Clone, Default)]
pub struct Opening {
    pub files: Vec<File>,
    pub layouts: Vec<Value>,
    pub saved_file: Option<File>,
    pub purpose: Purpose,
}

#[derive(Clone, Default)]
pub enum Purpose {
    /// In place of what is open, unless that would give up a forecast for data that has none.
    #[default]
    Replace,
    ReplaceAnyway,
    /// The same work, with other files or Layouts.
    Amend,
    Restore {
        read_at: f64,
        results: Vec<(String, Blob)>,
        in_storage: bool,
    },
}

pub fn parse_layouts(layouts: &[Value]) -> Result<Vec<Layout>> {
    let given = |layout: &Value| if layout.is_null() { json!({}) } else { layout.clone() };
    crate::study::parse_layouts(&layouts.iter().map(given).collect::<Value>().to_string())
}

impl State {
    /// The open files with any corrections so far, including one that could not be read by itself.
    pub fn amendment(&self) -> Opening {
        let Source { files, layouts, saved_file, .. } = &self.source;
        let pending =
            |attempt: &Opening| matches!(attempt.purpose, Purpose::Amend) && attempt.files == *files;
        self.attempt.clone().filter(pending).unwrap_or_else(|| Opening {
            files: files.clone(),
            layouts: layouts.clone(),
            saved_file: saved_file.clone(),
            purpose: Purpose::Amend,
        })
    }

    /// Drops the choices that were about the readings before. A link's choices wait for the user's own file.
    fn leave_behind(&mut self, was_daily: bool, from_link: bool) {
        let mut stale =
            "retrain study/exclude study/issued study/testFrom study/cities overview compare shown view part";
        if from_link {
            stale = "retrain";
        } else if was_daily != self.is_daily() {
            ["/study/horizon", "/study/every", "/study/step"]
                .iter()
                .for_each(|key| set(&mut self.route, key, Value::Null));
        }
        stale.split(' ').for_each(|key| set(&mut self.route, &format!("/{key}"), Value::Null));
        (self.draft, self.scratch) = Default::default();
    }

    fn adopt(&mut self, saved: &Saved) {
        let outcome = &saved.finished.outcome;
        let study = plan::saved_study(outcome);
        self.route = Value::Null;
        if outcome.comparison.is_some() {
            self.route["view"] = "compare".into();
            self.draft = study;
            return;
        }
        self.route["study"] = study;
        if outcome.forecasts.is_empty() && outcome.outlook.is_none() {
            self.route["view"] = "explore".into();
            self.route["part"] = outcome.index.as_ref().map(|_| "index").into();
        }
    }

    fn accept(&mut self, opening: Opening, mut saved: Option<Saved>, data: Option<Data>) {
        let Opening { files, layouts, mut saved_file, purpose } = opening;
        let (was_daily, was_restored) = (self.is_daily(), self.source.restored);
        let from_link = self.is_empty() || was_restored && self.scratch["linked"] == true;
        let opened = saved.clone().filter(|_| saved_file != self.source.saved_file);
        if !files.is_empty() && saved.take_if(|saved| !saved.finished.has_models).is_some() {
            saved_file = None;
        }
        self.source =
            Source { files, layouts, data, saved_file, saved, read_at: js_sys::Date::now(), restored: false };
        self.runs = Runs::default();
        match purpose {
            Purpose::Amend => {}
            Purpose::Restore { read_at, results, .. } => {
                (self.source.read_at, self.source.restored, self.runs.remembered) = (read_at, true, results);
            }
            Purpose::Replace | Purpose::ReplaceAnyway => {
                self.leave_behind(was_daily, from_link);
                opened.iter().for_each(|saved| self.adopt(saved));
                route::write(&self.route, false);
            }
        }
    }
}

impl App {
    /// Takes what the user dropped, chose or pasted.
    pub(super) fn take_files(self: &Rc<Self>, given: Vec<File>, adding: bool) {
        if given.is_empty() {
            return;
        }
        let state = self.state.borrow();
        let mut opening = Opening::default();
        if adding && !state.source.files.is_empty() {
            opening = state.amendment();
        } else if let Some(saved) = state.saved().filter(|saved| saved.finished.has_models) {
            // Newer readings for the saved models come in the form that those were trained on.
            opening.saved_file.clone_from(&state.source.saved_file);
            let layout =
                |at: usize| saved.layouts.get(at).or(saved.layouts.first()).map(to_tree).unwrap_or_default();
            opening.layouts = (0..given.len()).map(layout).collect();
        }
        drop(state);
        opening.files.extend(given);
        self.open(opening);
    }

    pub(super) fn open(self: &Rc<Self>, mut opening: Opening) {
        opening.layouts.resize(opening.files.len(), Value::Null);
        let what = match &opening.files[..] {
            [] => "the saved file".to_owned(),
            [file] => file.name(),
            files => format!("{} files", files.len()),
        };
        let signal = self.begin_task(format!("Reading {what}"));
        self.update(|state| state.attempt = Some(opening.clone()));
        let app = self.clone();
        spawn_local(async move {
            let read = app.read(&mut opening, &signal).await;
            dom::next_task().await;
            if signal.aborted() {
                return;
            }
            let in_storage = matches!(opening.purpose, Purpose::Restore { in_storage: true, .. });
            let is_new = matches!(opening.purpose, Purpose::Replace | Purpose::ReplaceAnyway);
            let accepted = app.update(|state| {
                state.task = None;
                match read {
                    Ok((saved, data)) => {
                        state.attempt = None;
                        state.accept(opening, saved, data);
                    }
                    Err(error) => (state.attempt, state.error) = (Some(opening), Some(error)),
                }
                state.attempt.is_none()
            });
            if accepted && !in_storage {
                app.keep(true);
            }
            let above_window = |header: &HtmlElement| header.get_bounding_client_rect().top() < 0.0;
            if let Some(header) =
                app.find("header").filter(|header| accepted && is_new && above_window(header))
            {
                header.scroll_into_view();
            }
        });
    }

    /// Ends any task before it, and clears its error.
    pub(super) fn begin_task(self: &Rc<Self>, label: String) -> AbortSignal {
        let (work, signal) = Work::start();
        self.update(|state| (state.task, state.error, state.attempt) = (Some((label, work)), None, None));
        signal
    }

    async fn read(
        &self,
        opening: &mut Opening,
        signal: &AbortSignal,
    ) -> Result<(Option<Saved>, Option<Data>)> {
        let mut saved_files = 0;
        for at in (0..opening.files.len()).rev() {
            if engine::is_saved(&opening.files[at]).await {
                opening.saved_file = Some(opening.files.remove(at));
                opening.layouts.remove(at);
                saved_files += 1;
            }
        }
        if saved_files > 1 {
            fail!(BadInput, "These are {saved_files} saved files. Open one at a time.");
        }
        let saved = match &opening.saved_file {
            Some(file) => Some(self.engine.open(file).await?),
            None => None,
        };
        if opening.files.is_empty() {
            let data = saved.as_ref().and_then(|saved| saved.data.clone());
            return Ok((saved, data));
        }
        if let Some(saved) = saved.as_ref().filter(|_| saved_files > 0) {
            opening.layouts.fill(saved.layouts.first().map(to_tree).unwrap_or_default());
        }
        let data = self.engine.read(&opening.files, &parse_layouts(&opening.layouts)?, signal).await?;
        let obstacle =
            |data: &Data| data.inspection.notes.iter().find(|note| note.kind == "cannot-forecast").cloned();
        let has_forecast =
            self.state.borrow().source.data.as_ref().is_some_and(|data| obstacle(data).is_none());
        match obstacle(&data) {
            Some(note) if has_forecast && matches!(opening.purpose, Purpose::Replace) && saved.is_none() => {
                Err(Error::new(ErrorKind::TooLittleData, note.message))
            }
            _ => Ok((saved, Some(data))),
        }
    }

    /// Fetched ahead, so that the page needs no network once it has loaded.
    pub(super) fn prefetch_sample(self: &Rc<Self>) {
        let app = self.clone();
        spawn_local(async move { drop(app.sample().await) });
    }

    async fn sample(&self) -> Result<File> {
        let (known, address) =
            (self.state.borrow().sample.clone(), self.state.borrow().sample_address.clone());
        let file = match (known, address) {
            (Some(file), _) => file,
            (_, Some(address)) => dom::file(dom::fetch(&address).await?.as_ref(), SAMPLE_NAME),
            _ => fail!(BadInput, "This page has no sample. Choose a file of your own."),
        };
        self.state.borrow_mut().sample = Some(file.clone());
        Ok(file)
    }

    pub(super) fn open_sample(self: &Rc<Self>) {
        let (app, signal) = (self.clone(), self.begin_task("Fetching the sample".to_owned()));
        spawn_local(async move {
            match app.sample().await {
                _ if signal.aborted() => {}
                Ok(file) => app.open(Opening { files: vec![file], ..Opening::default() }),
                Err(error) => app.update(|state| (state.task, state.error) = (None, Some(error))),
            }
        });
    }
}
