//! Each file's first rows, and the controls that correct how it is read.

use super::{View, fold, quantity_choices, with_default};
use crate::data::{POLLUTANTS, WEATHER, label};
use crate::import::FileReading;
use crate::jobs::to_tree;
use crate::ui::app::form::{self, Choice, Entry, Form, choice, choices, escape};
use maud::{Markup, html};
use serde_json::Value;

/// The others are corrected in the Layout's JSON.
const COLUMNS_SHOWN: usize = 40;

const ROLES: &str = "measurement=Readings|category=Categories|time=Date and time|time-of-day=Time of day|year=Year|\
                     month=Month|day=Day|minute=Minute|site=Site's name|parameter=What the row measures|\
                     value=Readings of the row's quantity|unit=Unit|flag=Validity flag|site-values=Readings at this site|\
                     hour-values=Readings for this hour|day-values=Readings for this day|ignore=Not used";
const STATISTICS: &str = "mean=Plain reading|running-8h=Running 8-hour mean|running-24h=Running 24-hour mean|\
                          daily-max-1h=Day's highest hour|daily-max-8h=Day's highest 8 hours|nowcast=NowCast";

/// The default is what was inferred.
fn select(form: &Form, label: &str, options: Vec<Choice>, inferred: &Value) -> Markup {
    let found = options
        .iter()
        .find(|(value, _)| value == inferred)
        .map_or_else(|| form::text(inferred), |(_, words)| words.clone());
    let default = if form.value.is_null() && !found.is_empty() {
        format!("{found} (found)")
    } else {
        "As found".to_owned()
    };
    form.select(label, "", &with_default(&default, options))
}

pub fn fields(layout: &Form, inferred: &Value) -> Markup {
    let select = |key: &str, label: &str, options: &str| {
        select(&layout.at(key), label, choices(options), &inferred[key])
    };
    let input = |key: &str, label: &str, help: &str, entry| {
        layout.at(key).input(label, help, entry, &form::text(&inferred[key]))
    };
    let mut separators = choices(",=Comma|;=Semicolon|\t=Tab| =Spaces");
    separators.push(choice("|", "Bar"));
    html! {
        div.fields {
            (self::select(&layout.at("separator"), "Separator", separators, &inferred["separator"]))
            (select("decimal", "Decimal mark", ".=Point|,=Comma"))
            (select(
                "dateOrder",
                "Order of dates",
                "day-first=Day first|month-first=Month first|year-first=Year first",
            ))
            (select("stamp", "Stamps mark an interval's", "start=Start|end=End"))
            (select("clock", "Clock", "local=The site's own time|utc=UTC"))
            (input(
                "utcOffset",
                "Hours ahead of UTC",
                "The site's own offset: 5.5 for India.",
                Entry::Number(-12.0, 14.0),
            ))
            (input("headerRow", "Row with the headers", "0 if there is none.", Entry::Whole(0.0, 1e6)))
            (input("encoding", "Encoding", "Such as utf-8, gbk or windows-1252.", Entry::Text))
            (input("sheet", "Sheet of a workbook", "", Entry::Text))
            (input("site", "Name of the site", "", Entry::Text))
            (input("quantity", "What was measured", "Where no header says so, such as pm25.", Entry::Text))
            (input("missing", "Codes for no reading", "Such as -999, -200.", Entry::Numbers))
        }
    }
}

pub fn source(layout: &Form) -> Markup {
    layout
        .source("The Layout", "Your corrections as JSON, in the form that the command line's --layout takes.")
}

fn preview(file: &FileReading) -> Markup {
    html! {
        div.scroll tabindex="0" role="group" aria-label={ "The first rows of " (file.name) } {
            table.sheet { tbody {
                @for (number, row) in (1..).zip(&file.preview) {
                    tr.names[file.layout.header_row == Some(number)] {
                        th.quiet scope="row" { (number) }
                        @for cell in row.iter().take(COLUMNS_SHOWN) { td { (cell) } }
                    }
                }
            } }
        }
    }
}

fn columns(file: &FileReading, layout: &Form, inferred: &Value) -> Markup {
    let quantities = quantity_choices(&[&POLLUTANTS[..], &WEATHER].concat());
    html! {
        div.scroll.unseen-labels {
            table.sheet {
                thead {
                    tr {
                        th { "Column" } th { "Holds" } th { "Quantity" } th { "Statistic" } th { "Unit" } th { "Shift (steps)" }
                    }
                }
                tbody {
                    @for header in file.columns.iter().take(COLUMNS_SHOWN) {
                        @let (key, found) = (escape(header), &inferred["columns"][header]);
                        @let column = layout.at(&format!("columns/{key}"));
                        @let named = found["quantity"].as_str().unwrap_or(header);
                        tr {
                            th scope="row" { (header) }
                            td {
                                (select(
                                    &column.at("role"),
                                    &format!("{header} holds"),
                                    choices(ROLES),
                                    &found["role"],
                                ))
                            }
                            @if found["role"] == "measurement" {
                                td {
                                    (select(
                                        &column.at("quantity"),
                                        &format!("Quantity of {header}"),
                                        quantities.clone(),
                                        &found["quantity"],
                                    ))
                                }
                                td {
                                    (select(
                                        &column.at("statistic"),
                                        &format!("Statistic of {header}"),
                                        choices(STATISTICS),
                                        &found["statistic"],
                                    ))
                                }
                                (unit_and_shift(layout, inferred, named))
                            } @else {
                                td colspan="4" {}
                            }
                        }
                    }
                    // A long table names its quantities in cells.
                    @for quantity in file.layout.units.keys().take(COLUMNS_SHOWN) {
                        @if !file.columns.iter().any(|header| inferred["columns"][header]["quantity"].as_str().unwrap_or(header) == quantity) {
                            tr {
                                th scope="row" { (label(quantity)) } td colspan="3" {} (unit_and_shift(
                                    layout,
                                    inferred,
                                    quantity,
                                ))
                            }
                        }
                    }
                }
            }
        }
    }
}

fn unit_and_shift(layout: &Form, inferred: &Value, quantity: &str) -> Markup {
    let cell = |part: &str, what: &str, entry| {
        let (form, default) =
            (layout.at(&format!("{part}/{}", escape(quantity))), form::text(&inferred[part][quantity]));
        html! { td { (form.input(&format!("{what} of {}", label(quantity)), "", entry, &default)) } }
    };
    html! { (cell("units", "Unit", Entry::Text)) (cell("shifts", "Shift", Entry::Whole(-1000.0, 1000.0))) }
}

impl View<'_> {
    pub(super) fn files(&self) -> Markup {
        let source = &self.state.source;
        let Some(data) = source.data.as_ref().filter(|_| !source.files.is_empty()) else { return html! {} };
        let chooser = self.scratch("file");
        let at =
            chooser.value.as_u64().map(|at| at as usize).filter(|&at| at < data.files.len()).unwrap_or(0);
        let layouts = self.state.amendment().layouts;
        let Some((file, corrections)) = data.files.get(at).zip(layouts.get(at)) else { return html! {} };
        let (layout, inferred) = (Form::new(&format!("/layouts/{at}"), corrections), to_tree(&file.layout));
        let names: Vec<_> = data.files.iter().enumerate().map(|(at, file)| choice(at, &file.name)).collect();
        let corrector = html! {
            p.quiet { "Each change reads the file again." }
            (fields(&layout, &inferred))
            (columns(file, &layout, &inferred))
            (self::source(&layout))
            @if !corrections.is_null() { div.buttons { (layout.button("Undo all corrections", &Value::Null)) } }
        };
        html! {
            section.panel #layout {
                div.title {
                    div.stack { h2 { "How the file was read" } p.quiet { "The first rows of " (file.name) } }
                    @if names.len() > 1 {
                        div.controls {
                            (chooser.select("File", "", &names))
                            button type="button" data-action="remove-file" value=(at) { "Remove this file" }
                        }
                    }
                }
                (preview(file))
                (fold("corrections", "Correct how it is read", corrector))
            }
        }
    }
}
