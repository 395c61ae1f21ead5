//! `<hazecast-widget>`: one view of a data file, a saved file or a sheet of figures, in any page.

use super::dom::{self, Shadow, Work};
use super::engine::{self, Engine};
use super::gallery::Gallery;
use super::patch::Region;
use crate::charts::Figure;
use crate::charts::figures::{self, Selection, VIEWS};
use crate::data::Inspection;
use crate::jobs::Progress;
use crate::jobs::to_tree;
use crate::report::sheet;
use crate::study::{Outcome, Study};
use crate::{Result, error, fail, index};
use maud::html;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, CustomEvent, CustomEventInit, Element, File, HtmlElement};

const BASE64: &str = "application/octet-stream";
const INLINE: &str = ":scope > script:is([type^='text/']:not([type$='script']), [type='application/octet-stream'], \
                      [type='application/x-hazecast-sheet'])";

/// Freeing it stops the widget's work and empties it.
#[wasm_bindgen]
pub struct WidgetHandle(Rc<Widget>);

struct Widget {
    engine: Engine,
    gallery: RefCell<Gallery>,
    message: RefCell<Region>,
    work: RefCell<Option<Work>>,
    shadow: Shadow,
}

/// What the element asks for, read at one moment.
struct Wish {
    engine: Engine,
    src: Option<String>,
    inline: Vec<Element>,
    view: String,
    study: Option<String>,
    standard: Option<String>,
    selection: Selection,
}

#[wasm_bindgen(js_name = mountWidget)]
pub fn mount_widget(host: HtmlElement, engine: &Engine) -> WidgetHandle {
    let shadow = Shadow::attach(host, include_str!("styles/widget.css"));
    shadow.root.set_inner_html(&html! { div.widget part="frame" { div #message {} div.gallery {} } }.0);
    let part = |selector| shadow.find(selector).expect("a part that was just made");
    let handle = WidgetHandle(Rc::new(Widget {
        engine: engine.clone(),
        gallery: Gallery::new(part(".gallery").into(), engine, 3).into(),
        message: Region::new(&part("#message")).into(),
        work: None.into(),
        shadow,
    }));
    handle.refresh();
    handle
}

#[wasm_bindgen]
impl WidgetHandle {
    /// Starts again from the element's attributes and contents.
    pub fn refresh(&self) {
        let (work, signal) = Work::start();
        self.0.work.replace(Some(work));
        self.0.shadow.reflect("working");
        wasm_bindgen_futures::spawn_local(follow(Rc::downgrade(&self.0), signal));
    }
}

/// Holds the widget only between waits, so that removing it frees it at once.
async fn follow(widget: Weak<Widget>, signal: AbortSignal) {
    // The parser may not have reached the inline data yet, and a script may be setting several attributes.
    let parsing = || dom::window().document().is_some_and(|document| document.ready_state() == "loading");
    dom::sleep(0).await;
    while parsing() && !signal.aborted() {
        dom::sleep(20).await;
    }
    let aborted = signal.clone();
    let current = move || widget.upgrade().filter(|_| !aborted.aborted());
    let Some(wish) = current().map(|widget| widget.begin()) else { return };
    if wish.src.is_none() && wish.inline.is_empty() {
        return current().map_or((), |widget| widget.end("idle", html! {}));
    }
    let wish = Rc::new(wish);
    let (shown, showing) = (wish.clone(), current.clone());
    let on_update = move |progress: Progress, outcome: Option<Outcome>| {
        let Some(widget) = showing() else { return };
        if let Some(Ok(figures)) = outcome.map(|outcome| shown.figures_of(&outcome)) {
            widget.show(figures);
        }
        widget.progress(&progress);
    };
    let figures = wish.fulfil(on_update, &signal).await;
    let Some(widget) = current() else { return };
    match figures {
        Ok(figures) => {
            let ids: Vec<_> = figures.iter().map(|figure| figure.id.as_str()).collect();
            let detail = json!({ "view": wish.view, "figures": ids });
            widget.show(figures);
            widget.end("done", html! {});
            Widget::send(widget, "hazecast-done", &detail);
        }
        Err(error) => {
            widget.show(Vec::new());
            widget.end("error", html! { p role="alert" { (error.message) } });
            Widget::send(widget, "hazecast-error", &to_tree(&error));
        }
    }
}

impl Widget {
    fn begin(&self) -> Wish {
        self.show(Vec::new());
        self.message.borrow_mut().show(html! { p role="status" { "Loading" } });
        let host = &self.shadow.host;
        let attribute = |name| host.get_attribute(name).filter(|value| !value.is_empty());
        let scripts = host.query_selector_all(INLINE).ok();
        let scripts = scripts.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at)));
        Wish {
            engine: self.engine.clone(),
            src: attribute("src"),
            inline: scripts.map(JsCast::unchecked_into).collect(),
            view: attribute("view").unwrap_or_else(|| "forecast".to_owned()),
            study: attribute("study"),
            standard: attribute("standard"),
            selection: Selection { site: attribute("site"), target: attribute("target") },
        }
    }

    fn show(&self, figures: Vec<Figure>) {
        self.gallery.borrow_mut().show(&figures.into_iter().map(Rc::new).collect::<Vec<_>>());
    }

    fn progress(self: Rc<Self>, progress: &Progress) {
        self.message.borrow_mut().show(html! {
            p role="status" { (progress.stage) }
            progress aria-label="Progress" value=(progress.done) max=(progress.total.max(1)) {}
        });
        Self::send(self, "hazecast-progress", &to_tree(&progress));
    }

    fn end(&self, state: &str, message: maud::Markup) {
        self.message.borrow_mut().show(message);
        self.shadow.reflect(state);
    }

    /// Lets go of the widget first, because a listener may remove or move it.
    fn send(widget: Rc<Self>, name: &str, detail: &Value) {
        let host = widget.shadow.host.clone();
        drop(widget);
        let options = CustomEventInit::new();
        options.set_bubbles(true);
        options.set_composed(true);
        options.set_detail(&js_sys::JSON::parse(&detail.to_string()).unwrap_or_default());
        let _ =
            CustomEvent::new_with_event_init_dict(name, &options).map(|event| host.dispatch_event(&event));
    }
}

impl Wish {
    async fn fulfil(
        &self,
        on_update: impl Fn(Progress, Option<Outcome>) + 'static,
        signal: &AbortSignal,
    ) -> Result<Vec<Figure>> {
        let mut files = Vec::new();
        for script in &self.inline {
            let text = script.text_content().unwrap_or_default();
            let name = script.get_attribute("data-name").unwrap_or_else(|| "Readings".to_owned());
            match script.get_attribute("type").as_deref() {
                Some(sheet::TYPE) => return sheet::read(&text),
                Some(BASE64) => files.push(decode(&text, &name)?),
                _ => files.push(dom::file(&text.trim_start().trim_end_matches(' ').into(), &name)),
            }
        }
        let Some(section) = VIEWS.into_iter().find(|name| self.view.starts_with(name)) else {
            fail!(BadStudy, "There is no view called \"{}\". Choose one of {}.", self.view, VIEWS.join(", "));
        };
        if let Some(src) = &self.src {
            files.push(dom::fetch(src).await?);
        }
        if let [file] = &files[..]
            && engine::is_saved(file).await
        {
            let outcome = self.engine.open(file).await?.finished.outcome;
            self.check_selection(&outcome)?;
            return self.figures_of(&outcome);
        }
        let data = self.engine.read(&files, &[], signal).await?;
        let study = self.study(section, &data.inspection)?;
        self.figures_of(&self.engine.run(&data, &study, None, on_update, signal).await?.outcome)
    }

    /// The `study` attribute, with what the view and the other attributes add to it.
    fn study(&self, section: &str, inspection: &Inspection) -> Result<Study> {
        let text = self.study.as_deref().unwrap_or("{}");
        Study::parse(text)?;
        let mut study: Value = serde_json::from_str(text).unwrap_or_default();
        let Selection { site, target } = &self.selection;
        let mut defaults = match section {
            "outlook" => json!({ "outlook": {} }),
            "index" => json!({ "index": {}, "models": [] }),
            "explore" => json!({ "explore": { "target": target }, "models": [] }),
            "data" => json!({ "explore": { "parts": ["quality"] }, "models": [] }),
            "compare" => json!({ "comparison": {} }),
            _ => json!({}),
        };
        let (named, country) = (inspection.standard.as_deref(), inspection.country.as_deref());
        defaults["standard"] = index::propose(named, country, &dom::locale()).id.into();
        if section != "data" && self.view != "forecast-sites" {
            defaults["sites"] = inspection.sites.iter().take(1).cloned().collect();
        }
        let given = [
            ("sites", site.as_deref().map(|site| json!([site]))),
            ("targets", target.as_deref().map(|target| json!([target]))),
            ("standard", self.standard.as_deref().map(Value::from)),
        ];
        if let (Some(study), Value::Object(defaults)) = (study.as_object_mut(), defaults) {
            study.extend(given.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))));
            for (key, value) in defaults {
                study.entry(key).or_insert(value);
            }
        }
        Study::parse(&study.to_string())
    }

    /// A saved file cannot be asked for more than it holds, and must not show one site as another.
    fn check_selection(&self, outcome: &Outcome) -> Result<()> {
        let asked = [
            ("site", &self.selection.site, outcome.sites()),
            ("target", &self.selection.target, outcome.targets()),
        ];
        for (what, name, held) in asked {
            if let Some(name) = name.as_deref().filter(|name| !held.contains(name)) {
                fail!(BadStudy, "The saved file has no {what} \"{name}\". Choose from: {}.", held.join(", "));
            }
        }
        Ok(())
    }

    fn figures_of(&self, outcome: &Outcome) -> Result<Vec<Figure>> {
        let figures = figures::figures(outcome, &self.view, &self.selection);
        if figures.is_empty() {
            fail!(BadStudy, "This file has nothing for the view \"{}\". Choose another view.", self.view);
        }
        Ok(figures)
    }
}

fn decode(text: &str, name: &str) -> Result<File> {
    let bytes = sheet::unwrap_base64(text).ok_or_else(|| {
        error!(
            BadInput,
            "The inline data is not base64. Encode it again, or give a table as type=\"text/csv\"."
        )
    })?;
    Ok(dom::file(&js_sys::Uint8Array::from(&bytes[..]), name))
}
