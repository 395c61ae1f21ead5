//! Files the readings of one row.

use super::batch::{self, Batch};
use super::cells::{Cells, Track};
use super::plan::Field;
use super::rows::Rows;

/// The tracks of one group, and the position of the row among its times.
pub struct Place<'a> {
    pub tracks: &'a mut [Track],
    /// How many tracks the groups before it have.
    pub earlier_tracks: usize,
    pub row: u32,
}

/// Gives the number of readings.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn record(row: &Rows, fields: &[Field], batch: &mut Batch, cells: &mut Cells, place: Place) -> usize {
    let mut count = fields.len();
    for fields in fields.chunks(batch::CELLS) {
        let mut left = record_plain(row, fields, batch, place.tracks, place.row);
        while left != 0 {
            let at = left.trailing_zeros() as usize;
            left &= left - 1;
            let (field, mut value) = (&fields[at], batch.values[at]);
            let track = &mut place.tracks[field.track];
            if value.is_nan() {
                value = cells.value(row, field, track, place.earlier_tracks + field.track);
            }
            for &column in &field.qualifiers {
                if !value.is_nan() {
                    value = cells.qualify(value, row.cell(column), column, track);
                }
            }
            if value.is_nan() {
                count -= 1;
            } else {
                track.readings.push(place.row, value);
            }
        }
    }
    count
}

/// Files the short numbers that go on from the row above with no flag or unit, and gives a bit for each other field.
/// With no call in them, the loops stay in registers.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn record_plain(row: &Rows, fields: &[Field], batch: &mut Batch, tracks: &mut [Track], at: u32) -> u32 {
    let (text, spans) = row.spans();
    let decimal = fields.last().and_then(|field| field.decimal);
    for (slot, field) in fields.iter().take(batch::CELLS).enumerate() {
        let span = spans.get(field.column).filter(|_| field.holds_numbers() && field.decimal == decimal);
        batch.put(slot, text, span);
    }
    batch.parse(fields.len(), decimal.unwrap_or(0));
    let (mut left, mut bit) = (0, 1u32);
    for (field, &value) in fields.iter().zip(&batch.values) {
        let track = tracks.get_mut(field.track).filter(|_| field.qualifiers.is_empty() && !value.is_nan());
        if track.and_then(|track| track.readings.go_on(at, value)).is_none() {
            left |= bit;
        }
        bit <<= 1;
    }
    left
}
