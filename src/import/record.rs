//! Files the readings of one row.

use super::Role;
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
pub fn record(row: &Rows, fields: &[Field], cells: &mut Cells, place: Place) -> usize {
    let mut count = 0;
    for field in fields {
        let track = &mut place.tracks[field.track];
        // Only with a proved decimal mark is 1.234 a plain number.
        let mut value = match row.plain(field.column, field.decimal.unwrap_or(0)) {
            Some(value) if field.role != Role::Category => value,
            _ => cells.value(row, field, track, place.earlier_tracks + field.track),
        };
        for &column in &field.qualifiers {
            if !value.is_nan() {
                value = cells.qualify(value, row, column, track);
            }
        }
        if !value.is_nan() {
            track.readings.push(place.row, value);
            count += 1;
        }
    }
    count
}
