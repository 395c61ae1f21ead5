//! `<hazecast-app>`: the whole page.
//!
//! Events change the [`State`]. Shortly afterwards the runs that it asks for are started, those that it no
//! longer asks for are stopped, and the views are drawn from it.

mod events;
mod export;
mod files;
mod form;
mod keeping;
mod plan;
mod route;
mod runs;
mod state;
mod storage;
mod views;

use super::dom::{Listener, Shadow};
use super::engine::Engine;
use super::gallery::Gallery;
use super::patch::Region;
use state::State;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use storage::Storage;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlElement;

/// Freeing it stops the page's work and empties it.
#[wasm_bindgen]
pub struct AppHandle {
    app: Rc<App>,
    _listeners: Vec<Listener>,
}

struct App {
    engine: Engine,
    storage: Storage,
    state: RefCell<State>,
    /// None once the element is removed, though some task may still hold the App.
    screen: RefCell<Option<Screen>>,
    refresh_queued: Cell<bool>,
}

struct Screen {
    page: Region,
    /// Apart from the rest, because it changes many times a second.
    status: Region,
    galleries: Vec<Gallery>,
    shadow: Shadow,
}

#[wasm_bindgen(js_name = mountApp)]
pub fn mount_app(host: HtmlElement, engine: &Engine) -> AppHandle {
    let shadow = Shadow::attach(host, include_str!("../styles/app.css"));
    shadow.root.set_inner_html(&views::frame().0);
    let region = |selector| Region::new(&shadow.find(selector).expect("a part of the frame"));
    let (root, sample) = (shadow.root.clone(), shadow.host.get_attribute("sample"));
    let app = Rc::new(App {
        engine: engine.clone(),
        storage: Storage::of_this_tab(),
        state: State::new(sample).into(),
        screen: Some(Screen {
            page: region("#page"),
            status: region("#status"),
            galleries: Vec::new(),
            shadow,
        })
        .into(),
        refresh_queued: false.into(),
    });
    app.follow_address();
    app.restore();
    app.prefetch_sample();
    spawn_local(engine.clone().prepare());
    AppHandle { _listeners: events::listen(&app, &root), app }
}

impl Drop for AppHandle {
    fn drop(&mut self) {
        self.app.screen.take();
        self.app.state.take();
        self.app.storage.leave_key(true);
    }
}

impl App {
    /// The only way to change the state. Drawing waits, because it can itself raise events.
    fn update<T>(self: &Rc<Self>, change: impl FnOnce(&mut State) -> T) -> T {
        self.queue_refresh();
        change(&mut self.state.borrow_mut())
    }

    fn queue_refresh(self: &Rc<Self>) {
        if !self.refresh_queued.replace(true) {
            let app = self.clone();
            spawn_local(async move {
                app.refresh_queued.set(false);
                if app.screen.borrow().is_some() {
                    app.start_runs();
                    app.draw();
                }
            });
        }
    }

    fn draw(&self) {
        let state = self.state.borrow();
        let (page, status, phase) = (views::page(&state), views::status(&state), state.phase());
        drop(state);
        let mut screen = self.screen.borrow_mut();
        let Some(screen) = &mut *screen else { return };
        let had_focus = screen.shadow.root.active_element().is_some();
        screen.page.show(page.markup);
        screen.status.show(status);
        screen.galleries.retain(|gallery| gallery.container.is_connected());
        for (id, figures) in page.galleries {
            let Some(container) = screen.shadow.root.get_element_by_id(id) else { continue };
            let known = screen.galleries.iter().position(|gallery| gallery.container == container);
            let at = known.unwrap_or_else(|| {
                screen.galleries.push(Gallery::new(container, &self.engine, 2));
                screen.galleries.len() - 1
            });
            screen.galleries[at].show(&figures);
        }
        // The button that was pressed may be gone, and the keyboard's place with it.
        if had_focus
            && screen.shadow.root.active_element().is_none()
            && let Some(main) = screen.shadow.find("main")
        {
            let options = web_sys::FocusOptions::new();
            options.set_prevent_scroll(true);
            let _ = main.focus_with_options(&options);
        }
        screen.shadow.reflect(phase);
    }

    fn find(&self, selector: &str) -> Option<HtmlElement> {
        self.screen.try_borrow().ok()?.as_ref()?.shadow.find(selector)
    }
}
