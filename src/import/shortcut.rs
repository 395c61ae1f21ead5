//! Knows a row's time without parsing it, where its date is spelt as the row above has it and its hour has been seen.

use super::memo::{Key, Memo};
use super::rows::Rows;
use super::timing::Moment;
use crate::data::DAY;

#[derive(Default)]
pub struct Shortcut {
    /// The first and last columns of the date, and those of the time of day.
    date_cells: Option<(usize, usize)>,
    clock_cells: Option<(usize, usize)>,
    /// Where one cell holds both, the length of the date with the mark that follows it.
    date_length: Option<usize>,
    /// The date of the row above, and its midnight.
    above: Option<(Key, i64)>,
    clocks: Memo<(Option<i64>, Option<i64>)>,
}

impl Shortcut {
    pub fn new(date_columns: &[Option<usize>], clock_columns: &[Option<usize>]) -> Self {
        let span = |columns: &[Option<usize>]| {
            Some((*columns.iter().flatten().min()?, *columns.iter().flatten().max()?))
        };
        Self { date_cells: span(date_columns), clock_cells: span(clock_columns), ..Self::default() }
    }

    #[inline(always)]
    fn keys(&self, row: &Rows) -> Option<(Key, Key)> {
        let row = row.in_place()?;
        let (text, length) = row.stretch(self.date_cells?)?;
        let date_length = self.date_length.unwrap_or(length);
        let (clock, clock_length) = match self.clock_cells {
            Some(cells) => row.stretch(cells)?,
            None => (text.get(date_length..)?, length.checked_sub(date_length)?),
        };
        Some((Key::of(text, date_length)?, Key::of(clock, clock_length)?))
    }

    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn moment(&self, row: &Rows) -> Option<Moment> {
        let ((date, clock), (above, midnight)) = (self.keys(row)?, self.above?);
        let (hour, past) = clock.on_the_hour();
        let (seconds, offset) = self.clocks.get(hour, 0).filter(|_| date == above)?;
        let seconds = seconds.map(|seconds| seconds + past);
        (seconds <= Some(DAY)).then_some(Moment { midnight, seconds, offset })
    }

    /// Takes the time of a row that had to be parsed, and what its date's own cell gave.
    pub fn learn(&mut self, row: &Rows, moment: Option<Moment>, in_date: Option<Moment>) {
        (self.above, self.date_length) = (None, None);
        if in_date.is_some_and(|date| date.seconds.or(date.offset).is_some()) {
            let cell = self.date_cells.filter(|_| self.clock_cells.is_none()).map(|(at, _)| row.cell(at));
            let Some(length) = cell.and_then(whole_date_length) else { return };
            self.date_length = Some(length);
        }
        if let Some((moment, (date, clock))) = moment.zip(self.keys(row)) {
            self.above = Some((date, moment.midnight));
            let (hour, past) = clock.on_the_hour();
            self.clocks.set(Some(hour), 0, (moment.seconds.map(|seconds| seconds - past), moment.offset));
        }
    }
}

/// Where the time of day begins after the likes of `2024-03-01T`. Such a date has no bearing on what follows it.
fn whole_date_length(cell: &[u8]) -> Option<usize> {
    let end = cell.iter().position(|byte| matches!(byte, b' ' | b'T'))?;
    let mut numbers = cell[..end].split(|byte| matches!(byte, b'-' | b'/' | b'.'));
    let is_number = |digits: &[u8]| (1..=4).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    (numbers.clone().count() == 3 && numbers.all(is_number)).then_some(end + 1)
}
