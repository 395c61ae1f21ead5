//! Results for people at a terminal.

use super::{Format, Name, Printed, rows};
use crate::charts::figures::{self, Selection};
use crate::charts::{Cell, Figure, Table};
use crate::data::{Inspection, describe_step};
use crate::forecast::{Role, SeriesForecast};
use crate::index::IndexReport;
use crate::jobs::to_json;
use crate::study::Outcome;

/// A longer table is the points of a chart, which a report shows better.
const MOST_ROWS: usize = 200;

pub fn inspection(inspection: &Inspection, format: Format) -> Printed {
    let Inspection { step, first, last, .. } = *inspection;
    let text = match format {
        Format::Json => to_json(inspection) + "\n",
        Format::Csv => rows::series(inspection).csv(),
        _ => format!(
            "One reading every {}, from {first} to {last}.\n\n{}",
            describe_step(step),
            rows::series(inspection).text()
        ),
    };
    let notes = inspection.notes.iter().map(|note| crate::charts::printable(&note.message));
    let questions = inspection.questions.iter().map(|question| {
        let lines: Vec<_> = question.with_options().lines().map(crate::charts::printable).collect();
        lines.join("\n")
    });
    Printed { text, notes: notes.chain(questions).collect(), ..Printed::default() }
}

pub fn outcome(outcome: &Outcome, name: Name) -> String {
    let mut shown = Vec::new();
    let view = |view: &str, site: &String, target: Option<&String>| {
        figures::figures(outcome, view, &Selection { site: Some(site.clone()), target: target.cloned() })
    };
    for site in outcome.outlook.iter().flat_map(|report| &report.sites) {
        shown.extend(view("outlook-cards", &site.site, None));
        shown.extend(
            (name != Name::Forecast)
                .then(|| view("outlook-verification", &site.site, None))
                .into_iter()
                .flatten(),
        );
    }
    for series in &outcome.forecasts {
        let of_series = |name| view(name, &series.site, Some(&series.target.quantity));
        if name != Name::Backtest {
            // The chart's words speak of what is drawn.
            let as_table = |chart: Figure| Figure::new("", &chart.title, "").table(path(series));
            shown.extend(of_series("forecast-chart").into_iter().map(as_table));
        }
        shown.extend(of_series("track-record-scores"));
        shown.extend(of_series("track-record-bands"));
    }
    if let Some(report) = &outcome.index {
        shown.push(Figure::new("", report.rules().name, "").table(index(report)));
        shown.extend(report.sites.iter().flat_map(|site| view("index-compliance", &site.site, None)));
    }
    let is_short_table = |figure: &Figure| {
        ["compare", "explore", "data"].iter().any(|view| figure.id.starts_with(view))
            && figure.table.as_ref().is_some_and(|table| table.rows.len() <= MOST_ROWS)
    };
    if outcome.comparison.is_some() || outcome.exploration.is_some() {
        shown.extend(figures::digest(outcome).into_iter().filter(is_short_table));
    }
    shown.iter().map(Figure::text).collect::<Vec<_>>().join("\n")
}

fn path(series: &SeriesForecast) -> Table {
    let heading = figures::in_unit("Forecast", &series.target);
    let mut table = Table::new(&["Time", "Lead", "Model", &heading, "80% from", "to"]);
    for model in series.models.iter().filter(|model| model.role == Role::Chosen) {
        let live = &model.live;
        for at in 0..live.forecast.len() {
            let time = series.issued.plus((at as i64 + 1) * series.grid.period.seconds());
            let first = [Cell::at(time, series.grid.period), (at + 1).into(), Cell::from(&model.model)];
            let values = [&live.forecast, &live.lower, &live.upper].map(|values| Cell::auto(values[at]));
            table.push(first.into_iter().chain(values).collect());
        }
    }
    table
}

fn index(report: &IndexReport) -> Table {
    let mut table = Table::new(&[report.header(), vec!["note"]].concat());
    for row in report.rows() {
        let mut cells: Vec<_> = row.cells().into_iter().chain(row.shortfall()).map(Cell::from).collect();
        cells[1] = Cell::at(row.time(), report.period);
        table.push(cells);
    }
    table
}
