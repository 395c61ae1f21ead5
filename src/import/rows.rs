//! Cuts text into rows and cells, one row at a time.

use super::limits;
use crate::{Result, fail};
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use std::borrow::Cow;
use wide::u8x16;

/// A quoted cell that runs over more lines than this has lost its closing quote.
const MOST_LINES_IN_A_ROW: u64 = 12;

/// In bytes. No name or reading is longer, so the rest of a cell is never looked at.
const LONGEST_CELL: usize = 2048;

/// In bytes: more than the most columns, each with the longest cell.
const LONGEST_ROW: usize = 16 << 20;

/// The bytes that are searched at once.
const BLOCK: usize = 64;

/// The text that holds a row's cells, and where each starts and ends in it.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub text: &'a [u8],
    pub spans: &'a [(usize, usize)],
}

impl<'a> Row<'a> {
    /// Empty beyond the row's end.
    #[inline(always)]
    pub fn cell(self, at: usize) -> &'a [u8] {
        self.spans.get(at).map_or(&[], |&(start, end)| &self.text[start..end])
    }

    /// The text from the start of one cell on, and the length up to the end of a later one.
    #[inline(always)]
    pub fn stretch(self, (first, last): (usize, usize)) -> Option<(&'a [u8], usize)> {
        let (start, end) = (self.spans.get(first)?.0, self.spans.get(last)?.1);
        Some((self.text.get(start..)?, end - start))
    }
}

pub struct Rows<'a> {
    text: &'a [u8],
    separator: u8,
    /// Slow to make, and seldom needed.
    reader: Option<Box<Reader>>,
    /// Where each cell starts and ends: in the text, or in `unescaped` if `copied`.
    cells: Vec<(usize, usize)>,
    /// How many of `cells` are kept from earlier rows, and how many after those belong to this one.
    kept: usize,
    width: usize,
    unescaped: Vec<u8>,
    copied: bool,
    /// Where the next row starts in the text.
    pub position: usize,
    /// The number of the current row, from 1.
    pub number: usize,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, separator: u8) -> Self {
        Self {
            text: text.as_bytes(),
            separator,
            reader: None,
            kept: 0,
            width: 0,
            cells: Vec::new(),
            unescaped: vec![0; 256],
            copied: false,
            position: 0,
            number: 0,
        }
    }

    /// Goes to where a row starts, with `number` rows before it.
    pub fn seek(&mut self, position: usize, number: usize) {
        (self.position, self.number) = (position, number);
    }

    /// Goes to the first line that starts after one `share`th of the remaining text.
    pub fn skip(&mut self, share: usize) {
        let from = self.position + (self.text.len() - self.position) / share;
        let line_end = memchr::memchr2(b'\n', b'\r', &self.text[from..]);
        self.seek(line_end.map_or(self.text.len(), |at| from + at + 1), 0);
    }

    /// Moves to the next row, blank ones included; false at the end.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn advance(&mut self) -> Result<bool> {
        let Some(&first) = self.text.get(self.position) else { return Ok(false) };
        self.number += 1;
        (self.width, self.copied) = (0, false);
        self.position = match first {
            b'\n' | b'\r' => self.position + 1,
            _ => self.split_in_place().map_or_else(|| self.split_by_copying(), Ok)?,
        };
        if self.width > limits::COLUMNS {
            return Err(limits::too_many_columns());
        }
        if self.text[self.position - 1] == b'\r' && self.text.get(self.position) == Some(&b'\n') {
            self.position += 1;
        }
        Ok(true)
    }

    /// Splits a row whose quotes only wrap whole cells, and gives its end. Nearly all rows are such, and
    /// the library, which copies them byte by byte, took a third of an import's time over them.
    #[inline(always)]
    fn split_in_place(&mut self) -> Option<usize> {
        let (text, separator) = (self.text, self.separator);
        let (mut block, mut start, mut quotes, mut count) = (self.position, self.position, 0, self.kept);
        while count <= self.kept + limits::COLUMNS {
            if self.cells.len() < count + BLOCK {
                self.make_room(count + BLOCK);
            }
            let (cells, rest) = (&mut self.cells[..], &text[block..]);
            let (separators, others) = match rest.first_chunk() {
                Some(bytes) => find_marks(bytes, separator),
                None => find_last_marks(rest, separator),
            };
            let mut marks = separators | others;
            while marks != 0 {
                let (at, is_separator) =
                    (block + marks.trailing_zeros() as usize, marks & !(marks - 1) & others == 0);
                marks &= marks - 1;
                if is_separator && quotes == 0 {
                    (cells[count], count, start) = ((start, at), count + 1, at + 1);
                    continue;
                }
                match (*text.get(at).unwrap_or(&b'\n'), quotes) {
                    (b'"', 0) if at == start => quotes = 1,
                    (b'"', 1) => quotes = 2,
                    (b'"', _) | (b'\n' | b'\r', 1) => return None,
                    (_, 1) => {}
                    (_, 2) if text[at - 1] != b'"' => return None,
                    _ => {
                        cells[count] = (start + quotes / 2, at - quotes / 2);
                        (count, start, quotes) = (count + 1, at + 1, 0);
                        if !is_separator {
                            self.width = count - self.kept;
                            return Some(start.min(text.len()));
                        }
                    }
                }
            }
            block += BLOCK;
            if block - self.position > LONGEST_ROW {
                return None;
            }
        }
        self.width = count - self.kept;
        Some(start)
    }

    #[inline(never)]
    fn make_room(&mut self, width: usize) {
        self.cells.resize(width, (0, 0));
    }

    #[inline(never)]
    fn split_by_copying(&mut self) -> Result<usize> {
        let (mut position, mut written, mut ends) = (self.position, 0, [0; 64]);
        let reader = self
            .reader
            .get_or_insert_with(|| Box::new(ReaderBuilder::new().delimiter(self.separator).build()));
        reader.reset();
        self.cells.truncate(self.kept);
        self.copied = true;
        while self.cells.len() - self.kept <= limits::COLUMNS && written <= LONGEST_ROW {
            let (state, read, bytes, count) =
                reader.read_record(&self.text[position..], &mut self.unescaped[written..], &mut ends);
            (position, written) = (position + read, written + bytes);
            for &end in &ends[..count] {
                self.cells.push((self.cells[self.kept..].last().map_or(0, |cell| cell.1), end));
            }
            match state {
                ReadRecordResult::InputEmpty | ReadRecordResult::OutputEndsFull => {}
                ReadRecordResult::OutputFull => self.unescaped.resize(written + written / 2, 0),
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        self.width = self.cells.len() - self.kept;
        let lines = reader.line() - 1;
        let unclosed = || memchr::memchr_iter(b'"', &self.text[self.position..]).count() % 2 == 1;
        if lines > MOST_LINES_IN_A_ROW || lines > 1 && position == self.text.len() && unclosed() {
            fail!(
                BadInput,
                "Row {} opens a quotation mark and does not close it. Remove or close it.",
                self.number
            );
        }
        if written > LONGEST_ROW {
            fail!(
                Limit,
                "Row {} is past the limit of 16 MB. Choose a table with a line for each time.",
                self.number
            );
        }
        Ok(position)
    }

    pub fn bytes_left(&self) -> usize {
        self.text.len() - self.position
    }

    pub fn width(&self) -> usize {
        self.width
    }

    #[inline(always)]
    pub fn row(&self) -> Row<'_> {
        let text = if self.copied { &self.unescaped } else { self.text };
        Row { text, spans: &self.cells[self.kept..][..self.width] }
    }

    /// The row, unless its cells had to be copied out of the text.
    #[inline(always)]
    pub fn in_place(&self) -> Option<Row<'_>> {
        (!self.copied).then(|| self.row())
    }

    #[inline(always)]
    pub fn cell(&self, at: usize) -> &[u8] {
        self.row().cell(at)
    }

    /// Adds the cells of a row that is in place to those that are kept, and gives their start and end.
    /// The row is then empty.
    #[inline(always)]
    pub fn keep(&mut self) -> Option<(usize, usize)> {
        let (first, width) = (self.kept, self.in_place()?.spans.len());
        (self.kept, self.width) = (first + width, 0);
        Some((first, self.kept))
    }

    #[inline(always)]
    pub fn kept(&self) -> Row<'_> {
        Row { text: self.text, spans: &self.cells[..self.kept] }
    }

    /// Lets go of the cells that were kept, and of the row.
    pub fn release(&mut self) {
        (self.kept, self.width) = (0, 0);
    }

    pub fn cells(&self) -> Vec<String> {
        (0..self.width()).map(|at| text(self.cell(at)).into_owned()).collect()
    }
}

/// A bit for each separator, and one for each quote and line end.
#[inline(always)]
fn find_marks(block: &[u8; BLOCK], separator: u8) -> (u64, u64) {
    let (mut separators, mut others) = (0, 0);
    for at in 0..BLOCK / 16 {
        let bytes = u8x16::from_array(block.as_chunks().0[at]);
        let is = |byte: u8| bytes.simd_eq(u8x16::splat(byte));
        separators |= u64::from(is(separator).to_bitmask()) << (16 * at);
        others |= u64::from((is(b'"') | is(b'\n') | is(b'\r')).to_bitmask()) << (16 * at);
    }
    (separators, others)
}

/// The end of the text ends a line.
#[inline(never)]
fn find_last_marks(rest: &[u8], separator: u8) -> (u64, u64) {
    let mut block = [b'\n'; BLOCK];
    block[..rest.len()].copy_from_slice(rest);
    find_marks(&block, separator)
}

/// A cell without the spaces and quotes around it.
pub fn text(cell: &[u8]) -> Cow<'_, str> {
    let padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}' | '\0');
    match String::from_utf8_lossy(&cell[..cell.len().min(LONGEST_CELL)]) {
        Cow::Borrowed(text) => Cow::Borrowed(text.trim_matches(padding)),
        owned => owned,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_paths_agree_with_the_plain_ones() {
        let mut rng = crate::math::Rng::new(1);
        for _ in 0..20_000 {
            let alphabet: &[u8] = [&b"12,,\"\"a \n"[..], b"0123456789012345..-,,,"][rng.below(2)];
            let line: String =
                (0..=rng.below(40)).map(|_| char::from(alphabet[rng.below(alphabet.len())])).collect();
            let text = format!(
                "{}{line}{}",
                "1".repeat(1 + rng.below(70)),
                ["", "\n", "\n1,2,3,4,5,6,7,8"][rng.below(3)]
            );
            let (mut quick, mut library) = (Rows::new(&text, b','), Rows::new(&text, b','));
            let (Ok(true), Ok(end)) = (quick.advance(), library.split_by_copying()) else { continue };
            assert_eq!((quick.position, quick.width()), (end, library.width()), "{text:?}");
            for at in 0..quick.width() {
                assert_eq!(quick.cell(at), library.cell(at), "{text:?}");
            }
        }
    }
}
