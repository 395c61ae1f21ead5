//! Progress, errors, questions and notes.

use super::{Section, State, View, button, counted, fold, layout, panel_fold};
use crate::ui::app::files::Purpose;
use crate::ui::app::form::Form;
use crate::ui::app::route;
use crate::ui::app::runs::Status;
use crate::{Error, ErrorKind, Note};
use maud::{Markup, html};
use serde_json::json;

pub fn is_running(state: &State, section: Section) -> bool {
    state.run(section).is_some_and(|run| matches!(run.status, Status::Running { .. }))
}

fn is_fault(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::Internal | ErrorKind::Cancelled)
}

pub fn notice(id: &str, text: Markup, buttons: Markup) -> Markup {
    html! { div.notice id=(id) { p { (text) } div.buttons { (buttons) } } }
}

/// The bar at the foot of the window. A screen reader hears only when the kind of work changes.
pub fn status(state: &State) -> Markup {
    let work = match (&state.task, state.runs.running()) {
        (Some((label, _)), _) => Some((label.clone(), None)),
        (_, Some((section, progress))) => {
            Some((format!("Working on the {}", section.title()), Some(progress)))
        }
        _ => None,
    };
    let progress = work.as_ref().and_then(|(_, progress)| *progress).filter(|progress| progress.total > 0);
    html! {
        p.unseen role="status" {
            @if let Some((label, _)) = &work { (label) } @else if !state.is_empty() && state.error.is_none() { "Ready" }
        }
        @if let Some((label, _)) = &work {
            div.progress {
                p {
                    strong { (label) }
                    @if let Some(progress) = progress.filter(|progress| !progress.stage.is_empty()) {
                        span.quiet { " · " (progress.stage) }
                    }
                }
                progress aria-label=(label) value=[progress.map(|p| p.done)] max=[progress.map(|p| p.total)] {}
                (button("cancel", "Cancel"))
            }
        }
    }
}

pub fn footer(state: &State) -> Markup {
    let keeping = &state.keeping;
    let (standing, words) = match () {
        () if state.is_empty() && keeping.forgotten => {
            ("forgotten", "Your work has been deleted from this browser.")
        }
        () if state.is_empty() => ("nothing", "Your readings stay on your computer."),
        () if keeping.writes > 0 => ("writing", "Keeping your work in this browser…"),
        () if keeping.files_refused || keeping.results_refused => (
            "refused",
            "This browser's storage is full or turned off, so a reload will lose this work. Export it to keep it.",
        ),
        () => ("kept", "Your work is kept in this browser only."),
    };
    html! {
        footer {
            span #keeping data-keeping=(standing) role="status" { (words) }
            @if !state.is_empty() || state.attempt.is_some() {
                button.link type="button" data-action="forget" { "Forget my work" }
            }
            span { "Hazecast " (env!("CARGO_PKG_VERSION")) }
        }
    }
}

pub fn list(notes: &[&Note]) -> Markup {
    html! { ul.prose { @for note in notes { li { (note.message) } } } }
}

impl View<'_> {
    pub(super) fn alert(&self) -> Markup {
        let state = self.state;
        let Some(error) = &state.error else { return html! {} };
        let attempt = state.attempt.as_ref().filter(|_| state.task.is_none());
        let new = attempt.filter(|attempt| attempt.files != state.source.files && !attempt.files.is_empty());
        let no_forecast = error.kind == ErrorKind::TooLittleData
            && !state.is_empty()
            && new.is_some_and(|attempt| matches!(attempt.purpose, Purpose::Replace));
        html! {
            div.notice.problem {
                p role="alert" {
                    @if no_forecast { strong { "That cannot be forecast by itself. " } }
                    @else if attempt.is_some() { strong { "That could not be read. " } }
                    (error.message)
                    @if attempt.is_some() && !state.is_empty() { " What was open before is still shown." }
                }
                div.buttons {
                    @if no_forecast {
                        @if !state.source.files.is_empty() {
                            (button("add-instead", "Add it to the open files"))
                        }
                        (button("open-anyway", "Open it anyway"))
                    }
                    (button("dismiss", "Dismiss"))
                }
                @if let Some(attempt) = new.filter(|_| error.kind == ErrorKind::BadInput) {
                    @let last = attempt.files.len() - 1;
                    @let form = Form::new(&format!("/attempt/{last}"), &attempt.layouts[last]);
                    (fold("attempt", &format!("Say how to read {}", attempt.files[last].name()), html! {
                        (layout::fields(&form, &json!({})))
                        (layout::source(&form))
                    }))
                }
            }
        }
    }

    /// Whether the readings or an open question, rather than a fault, stand in the way of a section.
    pub(super) fn is_blocked(&self, section: Section) -> bool {
        let status = self.state.run(section).map(|run| &run.status);
        matches!(status, Some(Status::Failed(error)) if !is_fault(error))
            && self.state.runs.figures(section).is_empty()
    }

    /// How a section's run stands, where that needs saying.
    pub(super) fn standing(&self, section: Section) -> Markup {
        let (state, title) = (self.state, section.title());
        let has_figures = !state.runs.figures(section).is_empty();
        let waiting = html! { div.waiting data-for=(title) { "Working on the " (title) "…" } };
        let Some(run) = state.run(section) else {
            return if state.plan(section, &self.study).is_some() {
                waiting
            } else {
                html! {}
            };
        };
        let id = format!("standing-{}", section as usize);
        let remark = html! {
            @if has_figures && run.earlier { " The result in grey is from the settings before." }
            @else if has_figures { " What is shown is unfinished." }
        };
        match &run.status {
            Status::Done(_) => html! {},
            Status::Running { .. } if !has_figures => waiting,
            Status::Running { .. } if run.earlier => {
                notice(&id, html! { "Working on the " (title) "." (remark) }, html! {})
            }
            Status::Running { .. } => html! {},
            Status::Cancelled => notice(
                &id,
                html! { "The " (title) " was cancelled." (remark) },
                button("retry", "Start again"),
            ),
            Status::Failed(error) if error.kind == ErrorKind::NeedsAnswer => notice(
                &id,
                html! { "The " (title) " waits for your answer to the question above." },
                html! {},
            ),
            Status::Failed(error) => {
                let faulty = is_fault(error);
                let serious = faulty || section != Section::Outlook;
                html! {
                    div.notice.problem[serious] id=(id) {
                        p role=[serious.then_some("alert")] {
                            strong { "There is no " (title) ". " } (error.message) (remark)
                        }
                        div.buttons {
                            @if faulty { (button("retry", "Try again")) }
                            @if section == Section::Forecast && error.kind == ErrorKind::TooLittleData {
                                a href=(route::link(&state.route, "view", "explore")) { "Look at the readings" }
                            }
                            @if section == Section::Compare && error.kind == ErrorKind::MissingColumn {
                                button type="button" data-action="compare" value=(json!("skip-missing")) {
                                    "Go on without what is missing"
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn questions(&self) -> Markup {
        let questions = self.state.inspection().into_iter().flat_map(|inspection| &inspection.questions);
        let answerable = !self.state.source.files.is_empty();
        html! {
            @for (number, question) in questions.enumerate() {
                div.notice.question role="group" aria-labelledby={ "question-" (number) } {
                    p id={ "question-" (number) } { strong { "A question. " } (question.message) }
                    div.buttons {
                        @for (at, answer) in question.options.iter().enumerate().filter(|_| answerable) {
                            button.primary[at == 0] type="button" data-action="answer" value=(json!([number, at])) {
                                (answer.label)
                            }
                        }
                    }
                }
            }
        }
    }

    /// The notes of the sections' Outcomes, each once.
    pub(super) fn notes(&self, sections: &[Section]) -> Vec<&Note> {
        let current =
            sections.iter().filter(|&&section| self.state.run(section).is_none_or(|run| !run.earlier));
        let of_runs =
            current.filter_map(|&section| self.state.outcome(section)).flat_map(|outcome| &outcome.notes);
        let mut seen = std::collections::HashSet::new();
        let of_files = self.state.inspection().into_iter().flat_map(|inspection| &inspection.notes);
        of_files.chain(of_runs).filter(|note| seen.insert(note.message.as_str())).collect()
    }

    pub(super) fn folded_notes(&self, sections: &[Section]) -> Markup {
        let notes = self.notes(sections);
        let summary = format!("What was dropped or assumed ({})", counted(notes.len(), "note"));
        html! { @if !notes.is_empty() { (panel_fold("notes", &summary, list(&notes))) } }
    }

    /// A corrected sensor changes every number, so it is said at the top.
    pub(super) fn sensor_notice(&self) -> Markup {
        let switch = self.study("correctSensors");
        let notes = self.notes(&self.state.sections());
        let Some(note) = notes.iter().find(|note| note.kind.starts_with("sensor-")) else { return html! {} };
        let control = match note.kind.as_str() {
            _ if self.state.saved().is_some() => html! {},
            "sensor-corrected" => switch.button("Turn correction off", &false.into()),
            _ if *switch.value == false => switch.button("Turn correction on", &json!(null)),
            _ => html! {},
        };
        notice("sensor", html! { (note.message) }, control)
    }
}
