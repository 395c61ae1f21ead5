//! Files readings, for most rows a column of a block at a time.

use super::batch::{self, Batch};
use super::cells::{Cells, Track};
use super::limits;
use super::plan::Field;
use super::rows::{Row, Rows};
use super::scan::Group;

/// A group, and the position of a row among its times.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub group: usize,
    pub row: u32,
}

/// Rows whose readings wait to be filed. What holds for a whole column is then looked at once for all of them.
#[derive(Default)]
pub struct Block {
    /// Where each row's cells start and end among those that `Rows` keeps.
    cells: [(usize, usize); Self::ROWS],
    places: [Place; Self::ROWS],
    length: usize,
    has_several_groups: bool,
    batch: Batch,
}

impl Block {
    pub const ROWS: usize = batch::CELLS;

    #[inline(always)]
    pub fn push(&mut self, cells: (usize, usize), place: Place) {
        (self.cells[self.length], self.places[self.length]) = (cells, place);
        self.has_several_groups |= place.group != self.places[0].group;
        self.length += 1;
    }

    /// Empties the block, and gives the number of readings.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn record(
        &mut self,
        rows: &Rows,
        fields: &[Field],
        groups: &mut [Group],
        cells: &mut Cells,
    ) -> usize {
        let (kept, length, mut count) = (rows.kept(), self.length, 0);
        for field in if length == 0 { &[] } else { fields } {
            // A category's cells are no numbers, whatever they look like.
            let column = if field.holds_numbers() { field.column } else { limits::COLUMNS };
            let are_short = self.batch.read(kept, &self.cells[..length], column, field.decimal.unwrap_or(0));
            let values = &self.batch.values[..length];
            if are_short && field.qualifiers.is_empty() && !self.has_several_groups {
                let Place { group, row } = self.places[0];
                groups[group].tracks[field.track].readings.extend(row, values);
                count += length;
                continue;
            }
            for ((&value, &(first, beyond)), &place) in values.iter().zip(&self.cells).zip(&self.places) {
                let row = || Row { text: kept.text, spans: &kept.spans[first..beyond] };
                count += usize::from(file(value, row, field, &mut groups[place.group].tracks, place, cells));
            }
        }
        (self.length, self.has_several_groups) = (0, false);
        count
    }
}

/// Files the reading of one cell at once, and says whether it has one.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn record_cell(row: Row, field: &Field, tracks: &mut [Track], place: Place, cells: &mut Cells) -> bool {
    file(f64::NAN, || row, field, tracks, place, cells)
}

/// `value` is NaN unless the cell has been read.
#[inline(always)]
fn file<'a>(
    mut value: f64,
    row: impl Fn() -> Row<'a>,
    field: &Field,
    tracks: &mut [Track],
    place: Place,
    cells: &mut Cells,
) -> bool {
    let (owner, track) = (place.group * tracks.len() + field.track, &mut tracks[field.track]);
    if value.is_nan() {
        value = cells.value(row(), field, track, owner);
    }
    for &column in &field.qualifiers {
        if !value.is_nan() {
            value = cells.qualify(value, row().cell(column), column, track);
        }
    }
    if !value.is_nan() {
        track.readings.push(place.row, value);
    }
    !value.is_nan()
}
