//! The forecasts that any model has to beat.

use crate::features::{Readings, Scene};

/// A month's mean at an hour starts as if this many readings had matched the mean of all months.
const DOUBT: f64 = 3.0;
pub const CALENDAR_CELLS: usize = 12 * 24;

/// The rows since the last reading at `issue`, and that reading.
pub fn latest(values: &[f32], issue: usize) -> (usize, f32) {
    values[..=issue]
        .iter()
        .rev()
        .copied()
        .enumerate()
        .find(|(_, value)| !value.is_nan())
        .unwrap_or((0, f32::NAN))
}

/// The latest reading at the hour of the time forecast, if there was one in the last week.
pub fn same_hour(values: &[f32], issue: usize, lead: usize, day: usize) -> Option<f32> {
    let row = (issue + lead).checked_sub(lead.next_multiple_of(day))?;
    values[..=row].iter().rev().step_by(day).take(7).copied().find(|value| !value.is_nan())
}

/// Where a row falls in a table of months x hours.
pub fn calendar_cell(readings: &Readings, row: usize) -> usize {
    let start = readings.grid.local_start(row);
    (start.civil().month() as usize - 1) * 24 + start.hour()
}

/// The mean for each month and hour, from the readings up to `cutoff`.
pub fn climatology(scene: &Scene, cutoff: usize) -> Vec<f32> {
    let readings = &scene.sites[0];
    let (mut cells, mut hours, mut all) = ([(0.0, 0.0); CALENDAR_CELLS], [(0.0, 0.0); 24], (0.0, 0.0));
    for (row, &value) in readings.target()[..=cutoff].iter().enumerate().filter(|(_, value)| !value.is_nan())
    {
        let cell = calendar_cell(readings, row);
        for (sum, count) in [&mut cells[cell], &mut hours[cell % 24], &mut all] {
            (*sum, *count) = (*sum + f64::from(value), *count + 1.0);
        }
    }
    let hourly = hours.map(|(sum, count)| if count > 0.0 { sum / count } else { all.0 / all.1 });
    let mean = |(cell, (sum, count)): (usize, &(f64, f64))| {
        ((sum + DOUBT * hourly[cell % 24]) / (count + DOUBT)) as f32
    };
    cells.iter().enumerate().map(mean).collect()
}
