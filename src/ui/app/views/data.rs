//! What was read, where it has gaps or doubtful values, and what to leave out.

use super::messages::list;
use super::{
    MOST_CHOICES, Section, View, button, counted, panel_fold, quantity_choices, site_choices, with_default,
};
use crate::charts::Cell;
use crate::data::{Inspection, Kind, describe_step, label, unit_label};
use crate::explore::Flag;
use crate::index::CityRule;
use crate::jobs::to_tree;
use crate::ui::app::form::{self, Entry, strings};
use maud::{Markup, html};
use serde_json::{Value, json};

fn exclusion_json(flag: &Flag) -> Value {
    to_tree(&flag.exclusion)
}

fn describe(exclusion: &Value) -> String {
    let part = |before: &str, key: &str| {
        exclusion[key].as_str().map_or(String::new(), |text| format!(" {before} {text}"))
    };
    let what = exclusion["quantity"].as_str().map_or("All readings", label);
    format!("{what}{}{}{}", part("at", "site"), part("from", "from"), part("to", "to"))
}

impl View<'_> {
    pub(super) fn data(&self) -> Markup {
        let state = self.state;
        let Some(inspection) = state.inspection() else {
            return html! { (self.title("Data", html! {})) (self.needs_readings()) };
        };
        let controls = html! {
            (self.site_control()) @if !state.source.files.is_empty() { (button("add", "Add files")) }
        };
        html! {
            (self.title("Data", controls))
            (self.questions())
            (self.sensor_notice())
            (self.summary(inspection))
            (self.standing(Section::Quality))
            (self.gallery("coverage", Section::Quality, "data-coverage data-sites"))
            (self.flags())
            (self.files())
            @if inspection.sites.len() > 1 {
                (panel_fold("cities", "Group sites into a city", self.cities(inspection)))
            }
        }
    }

    fn summary(&self, read: &Inspection) -> Markup {
        let site = self.state.site().filter(|site| read.sites.iter().any(|name| name == site));
        let site = site.or(read.sites.first().map(String::as_str)).unwrap_or_default();
        let readings: usize = read.series.iter().map(|series| series.count).sum();
        let when = |time| if self.state.is_daily() { Cell::Date(time) } else { Cell::Time(time) }.to_string();
        let facts = [
            ("Sites", read.sites.len().to_string()),
            ("Readings", readings.to_string()),
            ("One every", describe_step(read.step)),
            ("First", when(read.first)),
            ("Last", when(read.last)),
        ];
        let notes = self.notes(&[Section::Quality]);
        html! {
            section.panel #read {
                h2 { "What was read" }
                dl.facts { @for (name, fact) in facts { div { dt { (name) } dd { (fact) } } } }
                div.scroll tabindex="0" role="group" aria-label={ "The series at " (site) } {
                    table.sheet {
                        thead { tr {
                            th {
                                "Quantity" @if read.sites.len() > 1 { " at " (site) }
                            } th { "Column" } th { "Unit" }
                            th.number { "Readings" } th.number { "Mean" }
                        } }
                        tbody {
                            @for series in read.series.iter().filter(|series| series.site == site).take(MOST_CHOICES) {
                                tr {
                                    th scope="row" { (label(&series.quantity)) }
                                    td { (series.column) }
                                    @let none = if series.kind == Kind::Concentration { "unknown" } else { "–" };
                                    td { (series.unit.as_deref().map_or(none, unit_label)) }
                                    td.number { (series.count) }
                                    td.number { @if let Some(mean) = series.mean { (Cell::auto(mean)) } }
                                }
                            }
                        }
                    }
                }
                @if !notes.is_empty() { h3 { "What was dropped or assumed" } (list(&notes)) }
            }
        }
    }

    fn flags(&self) -> Markup {
        let state = self.state;
        let found = state.outcome(Section::Quality).and_then(|outcome| outcome.exploration.as_ref());
        let (list, new) = (self.study("exclude"), self.scratch("exclusion"));
        let excluded = list.value.as_array().map_or(&[][..], Vec::as_slice);
        let flags = found.into_iter().flat_map(|found| &found.flags).map(|flag| (flag, exclusion_json(flag)));
        let flags: Vec<_> = flags.filter(|(_, exclusion)| !excluded.contains(exclusion)).collect();
        let all: Value =
            excluded.iter().chain(flags.iter().map(|(_, exclusion)| exclusion)).cloned().collect();
        let sites: Vec<_> =
            state.inspection().iter().flat_map(|read| &read.sites).map(String::as_str).collect();
        let by_hand = html! {
            div.controls {
                @if sites.len() > 1 {
                    (new.at("site").select("At", "", &with_default("All sites", site_choices(&sites, MOST_CHOICES))))
                }
                (new.at("quantity").select(
                    "Quantity",
                    "",
                    &with_default("All", quantity_choices(&state.quantities(None, true))),
                ))
                (new.at("from").input("From", "", Entry::Time, ""))
                (new.at("to").input("To", "", Entry::Time, ""))
                (list.at("-").button("Exclude these", new.value))
            }
        };
        html! {
            section.panel #flags {
                div.title {
                    div.stack {
                        h2 { "Doubtful readings" }
                        p.quiet {
                            @match found {
                                None => "Stuck and impossible values are listed here.",
                                Some(_) if flags.is_empty() => "No stuck or impossible values were found.",
                                Some(found) => {
                                    (counted(found.flags_found, "run")) " of stuck or impossible values"
                                    @if found.flags.len() < found.flags_found {
                                        ", of which the largest are listed"
                                    }
                                    ". They stay in the data until you exclude them."
                                }
                            }
                        }
                    }
                    @if flags.len() > 1 { (list.button("Exclude all listed", &all)) }
                }
                @if !flags.is_empty() {
                    ul.rows.long #doubtful {
                        @for (flag, exclusion) in &flags {
                            li {
                                span { @if sites.len() > 1 { strong { (flag.site) ": " } } (flag.message) }
                                (list.at("-").named_button("Exclude", &describe(exclusion), exclusion))
                            }
                        }
                    }
                }
                @if !excluded.is_empty() {
                    h3 { "Left out of every result" }
                    ul.rows.long #excluded {
                        @for (at, exclusion) in excluded.iter().enumerate() {
                            @let words = describe(exclusion);
                            li {
                                span { (words) } (list.at(&at.to_string()).named_button(
                                    "Restore",
                                    &words,
                                    &Value::Null,
                                ))
                            }
                        }
                    }
                }
                (super::fold("by-hand", "Exclude a period", by_hand))
            }
        }
    }

    fn cities(&self, read: &Inspection) -> Markup {
        let (list, new) = (self.study("cities"), self.scratch("city"));
        let standard = self.state.standard();
        let sites: Vec<_> = read.sites.iter().map(String::as_str).collect();
        let city = json!({ "name": new.value["name"].as_str().unwrap_or("City"), "sites": strings(&new.value["sites"]) });
        html! {
            p {
                "A city is indexed and forecast as one more site. Under the " (standard.short) " it takes "
                @if standard.city == CityRule::HighestMonitor { "its highest monitor." } @else {
                    "the mean of its sites' concentrations."
                }
            }
            @if let Some(cities) = list.value.as_array() {
                ul.rows {
                    @for (at, city) in cities.iter().enumerate() {
                        @let (name, members) = (form::text(&city["name"]), form::text(&city["sites"]));
                        li {
                            span {
                                strong { (name) } ": " @if members.is_empty() { "all sites" } @else { (members) }
                            }
                            (list.at(&at.to_string()).named_button("Remove", &name, &Value::Null))
                        }
                    }
                }
            }
            (new.at("sites").members("Its sites", "With none ticked, all belong to it.", &site_choices(&sites, MOST_CHOICES)))
            div.controls {
                (new.at("name").input("Its name", "", Entry::Text, "City")) (list.at("-").button(
                    "Add city",
                    &city,
                ))
            }
        }
    }
}
