//! How the results were made, in words, written from their Studies.

use crate::charts::figures::counted;
use crate::compare::{Comparison, Task};
use crate::data::{describe_step, distinct, label};
use crate::forecast::{Role, SeriesForecast};
use crate::jobs::to_tree;
use crate::outlook::OutlookReport;
use crate::study::{Outcome, Study};
use crate::{Note, index};
use serde_json::Value;

/// Headings with their paragraphs. What several Outcomes have in common is said once.
pub fn methods(outcomes: &[&Outcome]) -> Vec<(String, Vec<String>)> {
    type Paragraphs = fn(&Outcome) -> Vec<String>;
    let parts: [(&str, Paragraphs); 7] = [
        ("Data", data),
        ("Cleaning", cleaning),
        ("Index", standard),
        ("Outlook", |outcome| outcome.outlook.iter().map(outlook).collect()),
        ("Forecast", forecasts),
        ("Comparison", |outcome| outcome.comparison.iter().flat_map(comparison).collect()),
        ("Settings", settings),
    ];
    let written = parts.into_iter().map(|(heading, paragraphs)| {
        let all: Vec<_> = outcomes.iter().flat_map(|outcome| paragraphs(outcome)).collect();
        let once = distinct(&mut all.iter().map(String::as_str));
        (heading.to_owned(), once.into_iter().map(str::to_owned).collect::<Vec<_>>())
    });
    written.filter(|(_, paragraphs)| !paragraphs.is_empty()).collect()
}

fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    distinct(&mut names).join(", ")
}

fn data(Outcome { data, .. }: &Outcome) -> Vec<String> {
    let sites =
        if data.site_count == 1 { "one site".to_owned() } else { format!("{} sites", data.site_count) };
    let (step, first, last) = (describe_step(data.step), data.first.date(), data.last.date());
    vec![format!(
        "Readings from {sites}, one every {step}, from {first} to {last}. Times are on the files' own clock."
    )]
}

fn cleaning(outcome: &Outcome) -> Vec<String> {
    let notes = outcome.data.notes.iter().chain(&outcome.notes);
    let mut said: Vec<_> = notes.map(|Note { message, .. }| message.clone()).collect();
    match outcome.data.other_notes {
        0 if said.is_empty() => said.push("Import dropped no reading and assumed nothing.".to_owned()),
        0 => {}
        count => said.push(format!(
            "Notes left out because they quote a cell or name other sites, columns or files: {count}."
        )),
    }
    said
}

fn standard(outcome: &Outcome) -> Vec<String> {
    let used = outcome.index.is_some() || outcome.outlook.is_some() || !outcome.forecasts.is_empty();
    let standard = outcome.study.standard.as_deref().filter(|_| used).and_then(|id| index::standard(id).ok());
    standard.iter().map(|standard| format!("Categories follow the {}.", standard.name)).collect()
}

fn outlook(report: &OutlookReport) -> String {
    let pollutants = report.sites.iter().flat_map(|site| &site.pollutants);
    format!(
        "The outlook joins forecasts of {} to the hours already measured that day. Its probabilities come from the \
         errors of past forecasts, taken as whole paths. The event that it warns of is {}.",
        listed(pollutants.map(|name| label(name))),
        report.event
    )
}

fn forecasts(outcome: &Outcome) -> Vec<String> {
    let mut said: Vec<_> = outcome.forecasts.iter().map(forecast).collect();
    if !said.is_empty() {
        said.push(
            "In a backtest, each forecast and its 80% interval use only what was known at its issue time, apart from \
             inputs known ahead. Only measured values are scored, and all models on the same ones."
                .to_owned(),
        );
    }
    said
}

fn forecast(series: &SeriesForecast) -> String {
    let models =
        |role| listed(series.models.iter().filter(|each| each.role == role).map(|each| &*each.model));
    let backtest = match &series.backtest.issued[..] {
        [] => "This run has no backtest of its own.".to_owned(),
        [first, .., last] | [first @ last] => format!(
            "The backtest trained on the readings up to {first} and has {} issue times from then to {last}.",
            series.backtest.issued.len()
        ),
    };
    let ahead = match listed(series.known_ahead.iter().map(|name| label(name))) {
        names if names.is_empty() => names,
        names => format!(" Known ahead: {names}."),
    };
    format!(
        "{} at {}: issued at {} up to {} ahead. Models: {}. Baselines: {}. {backtest}{ahead}",
        label(&series.target.quantity),
        series.site,
        series.issued,
        counted(series.horizon, series.grid.period.name()),
        models(Role::Chosen),
        models(Role::Baseline),
    )
}

fn comparison(comparison: &Comparison) -> Vec<String> {
    let contests = || comparison.contests.iter().filter(|contest| contest.failure.is_none());
    let mut said = Vec::new();
    for (task, words) in [
        (Task::Forecast, "Forecast from what was known at the issue time"),
        (Task::Estimate, "Estimated from values measured at the same time, which is not a forecast"),
        (Task::Classify, "Classified"),
    ] {
        let of_task = || contests().filter(|contest| contest.task == task);
        if of_task().next().is_some() {
            said.push(format!(
                "{words}: {}. Models and baselines: {}. Split: {}.",
                listed(of_task().map(|contest| &*contest.label)),
                listed(of_task().flat_map(|contest| &contest.entries).map(|entry| &*entry.model)),
                listed(of_task().map(|contest| &*contest.split)),
            ));
        }
    }
    said.push(
        "Every fitted step saw training rows only, and all models were scored on the same measured rows."
            .to_owned(),
    );
    if contests().any(|contest| contest.optimistic) {
        said.push("A random split is optimistic, because test rows have neighbours in time among the training rows.".to_owned());
    }
    said.extend(comparison.notes.iter().map(|note| note.message.clone()));
    said
}

fn settings(outcome: &Outcome) -> Vec<String> {
    let tree = to_tree::<Study>;
    let drop_usual = |own: &mut Value, usual: &Value| {
        own.as_object_mut().into_iter().for_each(|keys| keys.retain(|key, value| usual[key] != *value));
    };
    let mut study = tree(&outcome.study);
    drop_usual(&mut study, &tree(&Study::default()));
    let parts = tree(&Study {
        index: Some(Default::default()),
        outlook: Some(Default::default()),
        comparison: Some(Default::default()),
        explore: Some(Default::default()),
        ..Study::default()
    });
    study.as_object_mut().into_iter().flatten().for_each(|(key, part)| drop_usual(part, &parts[key]));
    vec![
        format!("Computed by Hazecast {} with seed {}.", outcome.version, outcome.study.seed),
        format!("Study: {study}"),
    ]
}
