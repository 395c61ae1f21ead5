//! Reading files into a Dataset, and averaging it.

#[path = "../common/mod.rs"]
mod common;

mod containers;
mod dialects;
mod exports;
mod frames;
mod framing;
mod fuzz;
mod layouts;
mod publishers;
mod refusals;
mod repeats;
mod several;
mod shapes;
mod shortcuts;
mod times;
mod values;

use hazecast::Result;
use hazecast::data::{Dataset, Series, Time};
use hazecast::import::{self, File, Imported, Layout};

fn file(name: &str, bytes: impl AsRef<[u8]>) -> File {
    File { name: name.to_owned(), bytes: bytes.as_ref().to_vec() }
}

fn layout(json: &str) -> Layout {
    serde_json::from_str(json).unwrap()
}

fn try_read(text: impl AsRef<[u8]>, json: &str) -> Result<Imported> {
    import::read(&[file("data.csv", text)], &[layout(json)])
}

#[track_caller]
fn read_with(text: impl AsRef<[u8]>, json: &str) -> Dataset {
    try_read(text, json).unwrap().dataset
}

#[track_caller]
fn read(text: impl AsRef<[u8]>) -> Dataset {
    read_with(text, "{}")
}

#[track_caller]
fn read_all(files: &[(&str, &str)]) -> Dataset {
    import::read(&files.iter().map(|(name, text)| file(name, text)).collect::<Vec<_>>(), &[]).unwrap().dataset
}

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

/// The series of the first site that has it.
#[track_caller]
fn series<'a>(dataset: &'a Dataset, quantity: &str) -> &'a Series {
    let found = dataset.sites.iter().find_map(|site| site.get(quantity));
    found.unwrap_or_else(|| panic!("no {quantity} among {:?}", dataset.quantities()))
}

#[track_caller]
fn values(dataset: &Dataset, quantity: &str) -> Vec<f64> {
    series(dataset, quantity).readings().map(|(_, value)| value).collect()
}

/// Every series as `site quantity unit first-time: values`, with ` | ` between them.
fn summary(dataset: &Dataset) -> String {
    let lines = dataset.sites.iter().flat_map(|site| {
        site.series.iter().map(|series| {
            let values: Vec<String> = series.readings().map(|(_, value)| value.to_string()).collect();
            let (unit, first) =
                (series.info.unit.as_deref().unwrap_or("-"), series.readings().next().unwrap().0);
            format!("{} {} {unit} {first}: {}", site.name, series.info.quantity, values.join(" "))
        })
    });
    lines.collect::<Vec<_>>().join(" | ")
}

/// Checks many files at once, so that one failure does not hide the next.
#[track_caller]
fn check_summaries(cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        let found = try_read(text, "{}").map_or_else(|error| error.message, |read| summary(&read.dataset));
        if found != *expected {
            wrong.push(format!("{text}\n  expected {expected}\n  found    {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n\n"));
}

#[track_caller]
fn assert_noted(dataset: &Dataset, words: &str) {
    let notes = dataset.inspect().notes;
    assert!(notes.iter().any(|note| note.message.contains(words)), "no \"{words}\" in {notes:#?}");
}

/// A table with a row every `step` seconds from `start`.
fn table(header: &str, start: &str, step: i64, rows: usize, cells: impl Fn(usize) -> String) -> String {
    let start = time(start);
    let lines = (0..rows).map(|row| format!("{},{}\n", start.plus(row as i64 * step), cells(row)));
    format!("{header}\n{}", lines.collect::<String>())
}
