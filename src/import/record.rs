//! Files the readings of one row.

use super::cells::{Cells, Track};
use super::number;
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
pub fn record(row: &Rows, fields: &[Field], cells: &mut Cells, place: Place) -> usize {
    let mut count = fields.len();
    for fields in fields.chunks(u32::BITS as usize) {
        let mut left = record_plain(row, fields, place.tracks, place.row);
        while left != 0 {
            let field = &fields[left.trailing_zeros() as usize];
            left &= left - 1;
            let track = &mut place.tracks[field.track];
            let mut value = cells.value(row, field, track, place.earlier_tracks + field.track);
            for &column in &field.qualifiers {
                if !value.is_nan() {
                    value = cells.qualify(value, row, column, track);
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

/// Files the short plain numbers that go on from the row above, and gives a bit for each other field.
/// With no call in it, the loop stays in registers.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn record_plain(row: &Rows, fields: &[Field], tracks: &mut [Track], at: u32) -> u32 {
    let ((text, spans), mut left, mut bit) = (row.spans(), 0, 1u32);
    for field in fields {
        let mut file = || {
            let &(start, end) = spans.get(field.column).filter(|_| field.is_bare())?;
            let value = number::short(text.get(start..)?, end - start, field.decimal.unwrap_or(0))?;
            tracks.get_mut(field.track)?.readings.go_on(at, value)
        };
        if file().is_none() {
            left |= bit;
        }
        bit <<= 1;
    }
    left
}
