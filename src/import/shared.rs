//! Measures an xls workbook with its shared strings and formulas written out, since the library copies each into
//! every cell that uses it.

use super::limits::Budget;
use crate::Result;
use std::io::{Cursor, Read};

const FORMULA: usize = 0x06;
const END: usize = 0x0a;
const CONTINUE: usize = 0x3c;
const SHEET: usize = 0x85;
const STRINGS: usize = 0xfc;
const STRING_CELL: usize = 0xfd;
const ARRAY_FORMULA: usize = 0x221;
const SHARED_FORMULA: usize = 0x4bc;
const BEGIN: usize = 0x809;
/// The bytes before the first shared string.
const COUNTS: usize = 8;
/// The byte of a formula's record that is 1 if it points to a shared one.
const FIRST_TOKEN: usize = 22;

/// Spends what the copies take.
pub fn check(bytes: &[u8], budget: &mut Budget) -> Result<()> {
    // Damage is the library's to report.
    let Ok(stream) = &records(bytes) else { return Ok(()) };
    // Sheets can share their records too, so these count each time that they are read.
    let mut read = Budget::default();
    let (mut globals, mut lengths, mut sheets) = (Records::of(stream), Vec::new(), Vec::new());
    while let Some(kind) = globals.advance().filter(|&kind| kind != END) {
        match kind {
            SHEET => sheets.extend(globals.field(4)),
            STRINGS => {
                lengths.clear();
                globals.data = globals.data.get(COUNTS..).unwrap_or_default();
                lengths.extend(std::iter::from_fn(|| globals.string_length()));
            }
            _ => {}
        }
    }
    for start in sheets {
        let mut sheet = Records::of(stream.get(start..).unwrap_or_default());
        let all = sheet.rest.len();
        budget.spend_bytes(sheet.copies(&lengths))?;
        read.spend_bytes((all - sheet.rest.len()) as u64)?;
    }
    Ok(())
}

/// The stream that the library reads, and does not hand over.
fn records(bytes: &[u8]) -> std::io::Result<Vec<u8>> {
    let (mut cursor, mut records) = (Cursor::new(bytes), Vec::new());
    let mut file = cfb::CompoundFile::open(&mut cursor)?;
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))?.read_to_end(&mut records)?;
    Ok(records)
}

/// From up to four bytes, the lowest first.
fn number(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

struct Records<'a> {
    /// What is left of the present record.
    data: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Records<'a> {
    fn of(stream: &'a [u8]) -> Self {
        Self { data: &[], rest: stream }
    }

    /// Moves to the next record, and returns its kind.
    fn advance(&mut self) -> Option<usize> {
        let head = self.rest.split_off(..4)?;
        self.data = self.rest.split_off(..number(&head[2..]))?;
        Some(number(&head[..2]))
    }

    /// Moves to the next record if that continues this one.
    fn resume(&mut self) -> Option<usize> {
        if number(self.rest.get(..2)?) == CONTINUE { self.advance() } else { None }
    }

    fn field(&mut self, bytes: usize) -> Option<usize> {
        self.data.split_off(..bytes).map(number)
    }

    /// Reads a shared string, and returns about how many bytes it has in UTF-8.
    fn string_length(&mut self) -> Option<usize> {
        if self.data.is_empty() {
            self.resume()?;
            if self.data.is_empty() {
                return Some(0);
            }
        }
        let (mut letters, mut flags, mut length) = (self.field(2)?, self.field(1)?, 0);
        let styles = self.field(if flags & 8 == 0 { 0 } else { 2 })?;
        let mut extra = self.field(if flags & 4 == 0 { 0 } else { 4 })?.saturating_add(4 * styles);
        loop {
            let width = 1 + (flags & 1);
            for letter in self.data.split_off(..width * letters.min(self.data.len() / width))?.chunks(width) {
                length += char::from_u32(number(letter) as u32).map_or(3, char::len_utf8);
                letters -= 1;
            }
            if letters == 0 {
                break;
            }
            self.resume()?;
            flags = self.field(1)?;
        }
        while self.data.split_off(..extra).is_none() {
            extra -= self.data.len();
            self.resume()?;
        }
        Some(length)
    }

    /// Reads a sheet, and returns the bytes that its cells take from shared strings and formulas.
    fn copies(&mut self, lengths: &[usize]) -> u64 {
        let (mut text, mut sharing, mut longest_formula, mut depth) = (0, 0, 0, 0);
        while let Some(kind) = self.advance() {
            match kind {
                STRING_CELL => {
                    text += self
                        .data
                        .get(6..10)
                        .and_then(|at| lengths.get(number(at)))
                        .map_or(0, |&length| length as u64)
                }
                FORMULA => sharing += u64::from(self.data.get(FIRST_TOKEN) == Some(&1)),
                ARRAY_FORMULA | SHARED_FORMULA => {
                    longest_formula = longest_formula.max(self.data.len() as u64)
                }
                // A chart inside the sheet has its own beginning and end.
                BEGIN => depth += 1,
                END if depth > 1 => depth -= 1,
                END => break,
                _ => {}
            }
        }
        text + sharing * longest_formula
    }
}
