//! What a cell looks like, before its column is known.

use super::date;
use super::number::{self, Cell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    Empty,
    /// A word or mark that stands for no reading.
    Missing,
    Number,
    Date,
    Clock,
    Text,
}

impl Look {
    pub fn of(cell: &str) -> Self {
        let digits = cell.bytes().any(|byte| byte.is_ascii_digit());
        match cell {
            "" => Self::Empty,
            _ if number::plain(cell.as_bytes(), b'.').is_some() => Self::Number,
            _ if digits && date::is_date(cell) => Self::Date,
            _ if digits && date::is_clock(cell) => Self::Clock,
            _ => match number::parse(cell) {
                Cell::Missing => Self::Missing,
                Cell::Text => Self::Text,
                Cell::Number(_) => Self::Number,
            },
        }
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::Number | Self::Date | Self::Clock)
    }
}
