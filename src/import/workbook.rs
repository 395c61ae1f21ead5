//! Writes each sheet of a workbook as tab-separated text, so that one reader serves every format.

use super::Layout;
use super::limits::{self, Budget};
use super::unpack::{Origin, Source, Visit};
use crate::data::{DAY, HOUR};
use crate::{Error, Result, error, fail};
use calamine::{Data, Ods, Range, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsx};
use std::fmt::Write;
use std::io::Cursor;

#[derive(Clone, Copy)]
pub enum Format {
    Xlsx,
    Xls,
    Ods,
}

pub fn sheets(
    name: &str,
    bytes: &[u8],
    format: Format,
    layout: &Layout,
    budget: &mut Budget,
    visit: &mut Visit,
) -> Result<()> {
    let bytes = Cursor::new(bytes);
    let mut each = |sheets: Vec<calamine::Sheet>, write: &mut dyn FnMut(&str, &mut Text) -> Result<()>| {
        let chosen = |sheet: &&calamine::Sheet| match &layout.sheet {
            Some(wanted) => *wanted == sheet.name,
            None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
        };
        if let (Some(wanted), None) = (&layout.sheet, sheets.iter().find(chosen)) {
            let names: Vec<&str> = sheets.iter().map(|sheet| sheet.name.as_str()).collect();
            fail!(BadInput, "There is no sheet \"{wanted}\". Choose one of {}.", super::notes::list(&names));
        }
        let alone = sheets.iter().filter(chosen).count() == 1;
        for sheet in sheets.iter().filter(chosen) {
            let mut text = Text { before: budget.sheet_text, ..Text::default() };
            write(&sheet.name, &mut text)?;
            budget.sheet_text += text.text.len();
            visit(
                &Source { name, text: &text.text, origin: Origin::Sheet { name: &sheet.name, alone } },
                budget,
            )?;
        }
        Ok(())
    };
    match format {
        Format::Xlsx => {
            let mut book = Xlsx::new(bytes).map_err(|cause| damaged(&cause))?;
            each(book.sheets_metadata().to_vec(), &mut |sheet, text| {
                let mut cells = book.worksheet_cells_reader(sheet).map_err(|cause| damaged(&cause))?;
                while let Some(cell) = cells.next_cell().map_err(|cause| damaged(&cause))? {
                    let (row, column) = cell.get_position();
                    text.push(row as usize, column as usize, &cell.get_value().clone().into())?;
                }
                Ok(())
            })
        }
        Format::Xls => {
            let mut options = XlsOptions::default();
            options.max_cells = limits::CELLS;
            let mut book = Xls::new_with_options(bytes, options).map_err(|cause| match cause {
                XlsError::CellLimitExceeded { .. } => limits::too_many_cells(),
                _ => damaged(&cause),
            })?;
            each(book.sheets_metadata().to_vec(), &mut |sheet, text| {
                text.push_all(&book.worksheet_range(sheet).map_err(|cause| damaged(&cause))?)
            })
        }
        Format::Ods => {
            let mut book = Ods::new(bytes).map_err(|cause| damaged(&cause))?;
            each(book.sheets_metadata().to_vec(), &mut |sheet, text| {
                text.push_all(&book.worksheet_range(sheet).map_err(|cause| damaged(&cause))?)
            })
        }
    }
}

#[derive(Default)]
struct Text {
    text: String,
    /// The length of the earlier sheets' text, in any workbook.
    before: usize,
    row: usize,
    column: usize,
}

impl Text {
    fn push_all(&mut self, range: &Range<Data>) -> Result<()> {
        let (top, left) = range.start().unwrap_or_default();
        range
            .used_cells()
            .try_for_each(|(row, column, cell)| self.push(top as usize + row, left as usize + column, cell))
    }

    fn push(&mut self, row: usize, column: usize, cell: &Data) -> Result<()> {
        if *cell == Data::Empty {
            return Ok(());
        }
        if column >= limits::COLUMNS {
            return Err(limits::too_many_columns());
        }
        // Shared strings and skipped cells can make the text far longer than the sheet.
        let skipped_rows = row.saturating_sub(self.row);
        Budget { bytes: self.before + self.text.len(), ..Budget::default() }
            .spend_bytes(skipped_rows as u64)?;
        if skipped_rows > 0 {
            self.text.extend(std::iter::repeat_n('\n', skipped_rows));
            self.column = 0;
        } else if !self.text.is_empty() && (row < self.row || column <= self.column) {
            return Err(damaged(&"its cells are out of order"));
        }
        self.text.extend(std::iter::repeat_n('\t', column - self.column));
        (self.row, self.column) = (row, column);
        let text = &mut self.text;
        let _ = match cell {
            // One more digit tells 1.234 from a number with a thousands separator.
            Data::Float(value)
                if format!("{value}").rsplit_once('.').is_some_and(|(_, end)| end.len() == 3) =>
            {
                write!(text, "{value}0")
            }
            Data::DateTime(time) if time.is_duration() || time.as_f64() <= 1.0 => {
                let seconds = (time.as_f64() * DAY as f64).round() as i64;
                write!(text, "{:02}:{:02}:{:02}", seconds / HOUR, seconds / 60 % 60, seconds % 60)
            }
            Data::DateTime(time) => match time.to_ymd_hms_milli() {
                (year, month, day, 0, 0, 0, 0) => write!(text, "{year:04}-{month:02}-{day:02}"),
                (year, month, day, hour, minute, second, milli) => {
                    write!(text, "{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}.{milli:03}")
                }
            },
            Data::DurationIso(time) => {
                write!(text, "{}", time.trim_matches(['P', 'T', 'S']).replace(['H', 'M'], ":"))
            }
            Data::String(words) => {
                write!(text, "\"{}\"", words.replace('"', "\"\"").replace(['\r', '\n'], " "))
            }
            other => write!(text, "{other}"),
        };
        Ok(())
    }
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    error!(BadInput, "The workbook cannot be opened ({cause}). Save it again without a password, or as CSV.")
}
