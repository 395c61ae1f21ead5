//! What a column of times settles that none of its cells can.

use super::date;
use super::head::Head;
use crate::data::DAY;

/// From 2030 on, a few Unix times look like `YYYYMMDDHH`.
pub fn holds_unix_times(head: &Head, at: usize) -> bool {
    let is_unix = |value: &f64| {
        let is_date = |digits| date::compact(*value as i64, digits).is_some_and(|date| date.is_possible());
        date::from_number(*value).is_some_and(|(_, utc)| utc) && ![10, 12, 14].into_iter().any(is_date)
    };
    head.numbers(at).filter(is_unix).count() * 2 > head.column(at).count()
}

/// `04:00-05:00` is an hour, or a time in New York. Unlike an offset, the end of a range moves on with its start.
pub fn holds_ranges(head: &Head, at: usize) -> bool {
    let mut ranges: Vec<(i64, i64)> = Vec::new();
    for (cell, _) in head.column(at).filter(|(cell, _)| cell.contains('-')) {
        let in_date = date::parse(cell.as_bytes()).and_then(|written| written.clock);
        let Some(date::Clock { seconds: start, offset: Some(offset) }) =
            in_date.or_else(|| date::parse_clock(cell.as_bytes()))
        else {
            continue;
        };
        let end = if offset == 0 { DAY } else { -offset };
        if end <= start || ranges.iter().any(|other| start.cmp(&other.0) != end.cmp(&other.1)) {
            return false;
        }
        ranges.push((start, end));
    }
    ranges.iter().any(|range| *range != ranges[0])
}
