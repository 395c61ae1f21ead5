//! The advanced settings of the forecast and the outlook.

use super::{View, button, models, quantity_choices, with_default};
use crate::data::{label, unit_label};
use crate::index::{self, Limit};
use crate::jobs::to_tree;
use crate::ui::app::form::{Entry, Form, choices};
use maud::{Markup, html};
use serde_json::{Value, json};

pub fn limit_json(limit: &Limit) -> Value {
    to_tree(limit)
}

impl View<'_> {
    pub(super) fn settings(&self) -> Markup {
        let (state, standard) = (self.state, self.state.standard());
        let present = state.quantities(None, false);
        let limits = index::who_guidelines().into_iter().filter(|limit| {
            present.contains(&&*limit.pollutant)
                && matches!(limit.average, index::Average::Day | index::Average::Max8h)
        });
        let limits = limits.map(|limit| {
            let Limit { pollutant, average, value, unit } = &limit;
            let words = format!(
                "{}, {} above {value} {} (WHO)",
                label(pollutant),
                average.describe(),
                unit_label(unit)
            );
            (json!({ "limit": limit_json(&limit) }), words)
        });
        let thresholds = standard.categories[1..].iter().map(|category| {
            (json!({ "threshold": category.from - 1 }), format!("{} or worse", category.label()))
        });
        let events = with_default(
            &format!("{} above {}", standard.short, standard.alert),
            thresholds.chain(limits).collect(),
        );
        let model = self.study("models/0");
        let mut others = present.clone();
        others.retain(|name| self.study["targets"][0] != *name);
        html! {
            div.fields {
                (self.study("outlook").select("Warn of", "The event whose chance the outlook gives.", &events))
                (self.study("outlook/threshold").input(
                    "Or of an index above",
                    "",
                    Entry::Number(0.0, 1000.0),
                    "",
                ))
                @if !state.is_daily() {
                    (self.study("step").select("Forecast", "", &choices("=Each hour|day=Daily means")))
                }
                (self.study("issued").input(
                    "Issue time",
                    "Forecast as if the readings ended here.",
                    Entry::Time,
                    "",
                ))
                (self.study("testFrom").input(
                    "Test from",
                    "By default the last quarter is held out, at most a year.",
                    Entry::Time,
                    "",
                ))
                (self.seed())
            }
            (self.study("knownAhead").members(
                "Known ahead",
                "Columns that are forecasts themselves, such as another model's output. Their future values are used.",
                &quantity_choices(&others),
            ))
            div.fields { (self.study("models").select("Model", "", &models::forecasters(model.value))) }
            @if !model.value.is_null() { (self.model_fields(&model, false, true)) }
            (Form::new("/route/study", &state.route["study"]).source(
                "The Study",
                "All of these settings as JSON, in the form that the command line and the widget take.",
            ))
        }
    }

    pub(super) fn seed(&self) -> Markup {
        html! {
            div.pair {
                (self.study("seed").input(
                    "Seed",
                    "The same seed gives the same numbers.",
                    Entry::Whole(0.0, 9e15),
                    "The usual",
                ))
                (button("seed", "New seed"))
            }
        }
    }
}
