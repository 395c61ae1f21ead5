//! From bytes to a Dataset, through a Layout that is inferred and can be corrected.
//!
//! `unpack` gives the text of each table. `head`, `header`, `roles` and `plan` infer how to read it from a sample.
//! `scan` passes over every row once, `assemble` makes series, and `sites` and `combine` join all files.

mod assemble;
mod axis;
mod batch;
mod cells;
mod clean;
mod combine;
mod compass;
mod date;
mod head;
mod header;
mod hidden_site;
mod hurry;
mod labels;
mod limits;
mod look;
mod memo;
mod misdated;
mod months;
mod notes;
mod number;
mod packed;
mod plan;
mod qualifier;
mod questions;
mod record;
mod repeats;
mod roles;
mod rows;
mod scan;
mod separator;
mod shared;
mod shortcut;
mod site_names;
mod sites;
mod source;
mod sparse;
mod stamps;
mod table;
mod time_column;
mod timing;
mod units;
mod unpack;
mod vocabulary;
mod workbook;

pub use crate::data::{ColumnLayout, DateOrder, Layout, Role};
pub(crate) use limits::check_grid;
pub use limits::check_size;
pub use notes::quotes_nothing;

use crate::data::{Dataset, POLLUTANTS, Question, WEATHER};
use crate::{Result, fail};
use limits::Budget;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use table::Table;
use tsify::Tsify;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub dataset: Dataset,
    /// One for each file given, in order.
    pub files: Vec<FileReading>,
}

/// How one file was read. For an archive or a workbook, this shows its first table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FileReading {
    pub name: String,
    /// What was given and what was inferred. Open questions stay unset.
    pub layout: Layout,
    /// The key in `layout.columns` of each column, from left to right.
    pub columns: Vec<String>,
    /// The first rows as text, from the top of the file, so `layout.header_row` counts in them.
    pub preview: Vec<Vec<String>>,
}

/// What reading has brought up so far, beside the readings.
#[derive(Default)]
struct Findings {
    notes: notes::Notes,
    questions: Vec<Question>,
    unknown_units: Vec<units::Unknown>,
    /// Whether pollutants without a unit look like sub-indices.
    indices: bool,
    /// The keys of the Layouts' units and shifts that have matched a series.
    matched: Vec<String>,
    country: Option<&'static str>,
    standard: Option<&'static str>,
}

impl Findings {
    /// Asks once for all files where the answers on offer are the same.
    fn ask(&mut self, question: Question) {
        let layouts = |question: &Question| {
            question.options.iter().map(|answer| answer.layout.clone()).collect::<Vec<_>>()
        };
        match self.questions.iter_mut().find(|asked| layouts(asked) == layouts(&question)) {
            Some(asked) => {
                let new: Vec<usize> =
                    question.files.into_iter().filter(|file| !asked.files.contains(file)).collect();
                asked.files.extend(new);
            }
            None => self.questions.push(question),
        }
    }

    /// The entry for the first of a series' names that has one.
    fn look_up<'a, T>(
        &mut self,
        entries: &'a BTreeMap<String, T>,
        names: [Option<&str>; 2],
    ) -> Option<&'a T> {
        let mut found = None;
        for (key, entry) in names.into_iter().flatten().filter_map(|name| entries.get_key_value(name)) {
            if !self.matched.contains(key) {
                self.matched.push(key.clone());
            }
            found = found.or(Some(entry));
        }
        found
    }
}

/// Reads files into one Dataset. `layouts` is empty, one for all files, or one for each.
pub fn read(files: &[File], layouts: &[Layout]) -> Result<Imported> {
    if files.is_empty() {
        fail!(BadInput, "There is no file to read. Choose one with a table of readings.");
    }
    if layouts.len() > 1 && layouts.len() != files.len() {
        fail!(
            BadInput,
            "There are {} Layouts for {} files. Give one for all, or one for each.",
            layouts.len(),
            files.len()
        );
    }
    let size = files.iter().map(|file| file.bytes.len() as u64).sum();
    check_size(size)?;
    hurry::before(size);
    let mut pass = Pass::run(files, layouts, &[])?;
    // Dates that one file leaves open are settled by other files with the same columns.
    let settled: Vec<_> = pass
        .tables
        .iter()
        .filter_map(|table| Some((table.columns.clone(), table.layout.date_order?)))
        .collect();
    if pass
        .tables
        .iter()
        .any(|table| table.order_is_open && settled.iter().any(|(columns, _)| *columns == table.columns))
    {
        drop(pass);
        pass = Pass::run(files, layouts, &settled)?;
    }
    let Pass { readings, tables, mut budget, mut findings } = pass;
    check_names(layouts, &tables, &mut findings)?;
    let sites = sites::gather(tables, &mut budget, &mut findings.notes)?;
    let sites = sites.into_iter().map(|site| combine::site(site, &mut findings)).collect::<Result<_>>()?;
    let Findings { mut notes, mut questions, unknown_units, indices, country, standard, .. } = findings;
    let mut dataset = Dataset {
        sites,
        country: country.map(String::from),
        standard: standard.map(String::from),
        ..Dataset::default()
    };
    limits::check_grid(&dataset)?;
    debug_assert!(dataset.sites.iter().all(crate::data::Site::is_sound), "saved, it would be refused");
    combine::promote_statistics(&mut dataset, &mut notes);
    combine::note_sampling(&dataset, &mut notes);
    questions.extend(units::question(&unknown_units, country, indices));
    if layouts.iter().all(|layout| layout.shifts.is_empty()) {
        questions.extend(misdated::question(&dataset, files.len()));
    }
    (dataset.notes, dataset.questions) = (notes.finish(), questions);
    Ok(Imported { dataset, files: readings })
}

/// Every table of every file, not yet joined.
#[derive(Default)]
struct Pass {
    readings: Vec<FileReading>,
    tables: Vec<Table>,
    budget: Budget,
    findings: Findings,
}

impl Pass {
    fn run(files: &[File], layouts: &[Layout], settled: &[(Vec<String>, DateOrder)]) -> Result<Self> {
        let sibling_order = |columns: &[String]| {
            let mut orders = settled.iter().filter(|(own, _)| own == columns).map(|(_, order)| *order);
            orders.next().filter(|first| orders.all(|order| order == *first))
        };
        let (mut pass, inferred) = (Self::default(), Layout::default());
        for (position, file) in files.iter().enumerate() {
            let layout = layouts.get(position).or(layouts.first()).unwrap_or(&inferred);
            let request = source::FileRequest { position, file, layout, sibling_order: &sibling_order };
            let (reading, tables) = source::read(&request, &mut pass.budget, &mut pass.findings)?;
            pass.readings.push(reading);
            pass.tables.extend(tables);
        }
        Ok(pass)
    }
}

/// A mistyped name in a Layout must not pass for a correction.
fn check_names(layouts: &[Layout], tables: &[Table], findings: &mut Findings) -> Result<()> {
    let is_column = |name: &String| tables.iter().any(|table| table.columns.contains(name));
    let is_position = |name: &str| {
        let position = name.strip_prefix('#').and_then(|number| number.parse::<usize>().ok());
        position
            .is_some_and(|position| tables.iter().any(|table| (1..=table.columns.len()).contains(&position)))
    };
    for layout in layouts {
        let mut unknown = layout.columns.keys().find(|name| !is_column(name) && !is_position(name));
        for name in
            layout.units.keys().chain(layout.shifts.keys()).filter(|name| !findings.matched.contains(name))
        {
            if POLLUTANTS.contains(&name.as_str()) || WEATHER.contains(&name.as_str()) || is_column(name) {
                findings
                    .notes
                    .say("layout", format!("The Layout names \"{name}\", which has no readings here."));
            } else {
                unknown = Some(name);
            }
        }
        if let Some(name) = unknown {
            let columns: Vec<&str> = tables[0].columns.iter().map(String::as_str).collect();
            fail!(
                MissingColumn,
                "The Layout names \"{name}\", which is not a column or a quantity. The columns are {}.",
                notes::list(&columns)
            );
        }
    }
    Ok(())
}
