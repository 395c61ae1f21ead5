//! Reads every table in one file, and says how it was read.

use super::limits::Budget;
use super::rows::Rows;
use super::table::{self, Request, Table};
use super::unpack::{Origin, Source, unpack};
use super::{DateOrder, File, FileReading, Findings, Layout, months, separator, site_names};
use crate::{Error, ErrorKind, Result, error, fail};
use std::borrow::Cow;

const PREVIEW_ROWS: usize = 8;

pub struct FileRequest<'a> {
    pub position: usize,
    pub file: &'a File,
    pub layout: &'a Layout,
    pub sibling_order: &'a dyn Fn(&[String]) -> Option<DateOrder>,
}

pub fn read(
    request: &FileRequest,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<(FileReading, Vec<Table>)> {
    let FileRequest { file, layout, .. } = *request;
    let mut reading = FileReading { name: file.name.clone(), ..FileReading::default() };
    let (mut tables, mut failures): (Vec<Table>, Vec<Error>) = (Vec::new(), Vec::new());
    let outcome = table::check(layout).and_then(|()| {
        unpack(&file.name, &file.bytes, layout, budget, &mut |source, budget| {
            let first = tables.is_empty();
            match read_source(source, request, budget, findings, first.then_some(&mut reading)) {
                Ok(found) => tables.extend(found),
                // Archives and workbooks come with notes and lists of stations beside their data.
                Err(failure) if failure.kind == ErrorKind::BadInput => failures.push(match source.origin {
                    Origin::Sheet { name, alone: false } => within(&format!("sheet {name}"), failure),
                    _ if !file.name.starts_with(source.name) => within(source.name, failure),
                    _ => failure,
                }),
                Err(failure) => return Err(failure),
            }
            Ok(())
        })
    });
    outcome.map_err(|failure| within(&file.name, failure))?;
    if tables.is_empty() {
        let nothing =
            error!(BadInput, "There is no CSV file or sheet inside. Choose a file with a table of readings.");
        return Err(within(&file.name, failures.into_iter().next().unwrap_or(nothing)));
    }
    for failure in failures {
        findings.notes.say("skipped", format!("Part of {} is left out. {failure}", file.name));
    }
    if tables[1..].iter().any(|table| table.layout != tables[0].layout) {
        // What holds for one table only would misread the others if it were passed back.
        let same = tables.iter().all(|table| table.columns == tables[0].columns);
        reading.layout = Layout { columns: std::mem::take(&mut reading.layout.columns), ..Layout::default() };
        reading.layout.header_row = tables[0]
            .layout
            .header_row
            .filter(|row| same && tables.iter().all(|table| table.layout.header_row == Some(*row)));
    }
    reading.layout.apply(layout);
    Ok((reading, tables))
}

fn within(name: &str, failure: Error) -> Error {
    if name.is_empty() {
        failure
    } else {
        Error { message: format!("{name}: {}", failure.message), ..failure }
    }
}

fn read_source(
    source: &Source,
    file: &FileRequest,
    budget: &mut Budget,
    findings: &mut Findings,
    reading: Option<&mut FileReading>,
) -> Result<Vec<Table>> {
    let head = &source.text[..source.text.floor_char_boundary(4096)];
    let controls = head.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if controls * 50 > head.len() || head.starts_with("%PDF") || head.starts_with("PAR1") {
        fail!(
            BadInput,
            "This is not a table. Choose a CSV, TSV, xlsx, xls or ods file, or a zip or gzip of one."
        );
    }
    if ["{", "[{", "[\n", "[\r", "<"].iter().any(|start| head.trim_start().starts_with(start)) {
        fail!(BadInput, "This is JSON, XML or a web page, not a table. Export the data as CSV.");
    }
    let stem = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
    let stem = stem
        .rsplit_once('.')
        .filter(|(_, end)| end.len() <= 4 && end.chars().all(char::is_alphabetic))
        .map_or(stem, |(stem, _)| stem);
    let stem = if stem.is_empty() { "Site" } else { stem };
    let (separator, title, sheet) = match source.origin {
        Origin::Sheet { name, alone } => {
            (b'\t', if alone || is_default_name(name) { stem } else { name }, name)
        }
        Origin::Text { .. } => {
            (file.layout.separator.map_or_else(|| separator::find(source.text), |mark| mark as u8), stem, "")
        }
    };
    let text = if separator == b' ' {
        Cow::Owned(separator::spaces_to_tabs(source.text))
    } else {
        Cow::Borrowed(source.text)
    };
    let mut rows = Rows::new(&text, if separator == b' ' { b'\t' } else { separator });
    let later = Layout { header_row: None, ..file.layout.clone() };
    let mut request = Request {
        file: file.position,
        title,
        names: &[sheet, stem],
        layout: file.layout,
        sibling_order: file.sibling_order,
        separator,
    };
    let first = table::read(&mut rows, &request, budget, findings);
    let mut tables = vec![first.map_err(|failure| months::explain(failure, &mut rows))?];
    site_names::note(&tables[0], &mut findings.notes);
    request.layout = &later;
    while let Some((position, number)) = tables.last().and_then(|table| table.next) {
        budget.tables += 1;
        budget.check()?;
        rows.seek(position, number);
        match table::read(&mut rows, &request, budget, findings) {
            Ok(table) => tables.push(table),
            Err(failure) if failure.kind == ErrorKind::BadInput => {
                findings.notes.say("skipped", format!("The rows after row {number} are left out. {failure}"));
                break;
            }
            Err(failure) => return Err(failure),
        }
    }
    budget.tables += 1;
    if tables.len() > 1 && tables.iter().all(|table| table.caption.is_some()) {
        for Table { parts, caption, .. } in &mut tables {
            parts
                .iter_mut()
                .filter(|part| part.site.is_none())
                .for_each(|part| part.site.clone_from(caption));
        }
    }
    if let Origin::Text { encoding, garbled: true } = source.origin {
        let message = format!(
            "Some characters are not valid in {}. If names look wrong, give the \"encoding\" in the Layout.",
            encoding.name()
        );
        findings.notes.say("encoding", message);
    }
    if let Some(reading) = reading {
        (reading.layout, reading.columns) = (tables[0].layout.clone(), tables[0].columns.clone());
        if let Origin::Text { encoding, .. } = source.origin {
            (reading.layout.encoding, reading.layout.separator) =
                (Some(encoding.name().to_lowercase()), Some(separator.into()));
        }
        rows.seek(0, 0);
        while rows.number < reading.layout.header_row.unwrap_or(0) + PREVIEW_ROWS && rows.advance()? {
            reading.preview.push(rows.cells().iter().map(|cell| super::notes::excerpt(cell)).collect());
        }
    }
    Ok(tables)
}

/// "Sheet1" and the like.
fn is_default_name(sheet: &str) -> bool {
    super::vocabulary::is("generic", &super::vocabulary::key(sheet.trim_end_matches(char::is_numeric)))
}
