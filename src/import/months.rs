//! Explains why a table of months such as `Jan-24` or `202401` has no dates. Both could as well be days.

use super::look::Look;
use super::rows::Rows;
use super::vocabulary;
use crate::{Error, ErrorKind, error};

const ROWS: usize = 60;

/// The failure to read a table, with that cause added if such months outnumber its dates.
pub fn explain(failure: Error, rows: &mut Rows) -> Error {
    let (mut months, mut dates) = (0, 0);
    rows.seek(0, 0);
    while failure.kind == ErrorKind::BadInput && rows.number < ROWS && rows.advance() == Ok(true) {
        for cell in rows.cells() {
            months += usize::from(is_month(&cell));
            dates += usize::from(Look::of(&cell) == Look::Date);
        }
    }
    if months <= dates.max(1) {
        return failure;
    }
    error!(
        BadInput,
        "{failure} Jan-24 and 202401 are not read, because they could be months or days. Write months as 2024-01, \
         though only daily or hourly readings can be forecast."
    )
}

fn is_month(cell: &str) -> bool {
    let key = vocabulary::key(cell);
    let name = key.trim_matches(|c: char| c.is_ascii_digit());
    match cell.parse::<i64>() {
        Ok(number) => (1950..2100).contains(&(number / 100)) && (1..=12).contains(&(number % 100)),
        Err(_) => key.len() == name.len() + 2 && vocabulary::month(name).is_some(),
    }
}
