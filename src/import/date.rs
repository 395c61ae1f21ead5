//! Dates and times of day as people write them.

use super::DateOrder;
use super::vocabulary;
use crate::data::{DAY, HOUR};
use jiff::civil::Date;

pub const ORDERS: [DateOrder; 3] = [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];
/// Day 0 of spreadsheets, in days before 1970.
const SPREADSHEET_EPOCH: f64 = 25_569.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Written {
    pub numbers: [i64; 3],
    /// The order that the cell itself settles.
    pub order: Option<DateOrder>,
    pub short_year: bool,
    pub dotted: bool,
    pub clock: Option<Clock>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// Since midnight; a whole day for 24:00.
    pub seconds: i64,
    /// Seconds ahead of UTC.
    pub offset: Option<i64>,
}

impl Written {
    /// Year, month and day, which may not exist.
    pub fn civil(&self, order: DateOrder) -> Option<[i64; 3]> {
        let [a, b, c] = self.numbers;
        let [year, month, day] = match self.order.unwrap_or(order) {
            DateOrder::DayFirst => [c, b, a],
            DateOrder::MonthFirst => [c, a, b],
            DateOrder::YearFirst if self.order.is_none() && !self.short_year => return None,
            DateOrder::YearFirst => [a, b, c],
        };
        let era = match year {
            ..69 if self.short_year => 2000,
            _ if self.short_year => 1900,
            // Thailand's Buddhist era, and Taiwan's years of the Republic.
            2520..2600 => -543,
            100..150 => 1911,
            _ => 0,
        };
        Some([year + era, month, day])
    }

    pub fn midnight(&self, order: DateOrder) -> Option<i64> {
        midnight(self.civil(order)?)
    }

    /// With day and month exchanged, if it is written year first and both could be a month.
    pub fn unswapped(self) -> Self {
        match self.numbers {
            [year, month, day @ ..=12] if self.order == Some(DateOrder::YearFirst) => {
                Self { numbers: [year, day, month], ..self }
            }
            _ => self,
        }
    }

    pub fn is_possible(&self) -> bool {
        ORDERS.into_iter().any(|order| self.midnight(order).is_some())
    }
}

/// The start of a day in seconds since 1970, if the day exists.
pub fn midnight([year, month, day]: [i64; 3]) -> Option<i64> {
    let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(date.duration_since(Date::constant(1970, 1, 1)).as_secs())
}

/// Seconds since 1970 for Unix time or a spreadsheet's serial number, and whether that is in UTC.
#[cfg_attr(for_download, optimize(speed))]
pub fn from_number(value: f64) -> Option<(i64, bool)> {
    if (10_000.0..80_000.0).contains(&value) {
        return Some((((value - SPREADSHEET_EPOCH) * DAY as f64).round() as i64, false));
    }
    let mut seconds = [1.0, 1e3, 1e6, 1e9].into_iter().map(|scale| value / scale);
    seconds.find(|seconds| (1e8..4e9).contains(seconds)).map(|seconds| (seconds.round() as i64, true))
}

/// `YYYYMMDD`, with or without `HH`, `MM` and `SS`.
pub fn compact(number: i64, digits: usize) -> Option<Written> {
    let extra = digits.checked_sub(8).filter(|extra| extra % 2 == 0 && *extra <= 6)? as u32;
    let (date, time) = (number / 10i64.pow(extra), number % 10i64.pow(extra) * 10i64.pow(6 - extra));
    let clock = if extra == 0 { None } else { Some(clock_of(time / 10_000, time / 100 % 100, time % 100)?) };
    let numbers = [date / 10_000, date / 100 % 100, date % 100];
    let written = Written { numbers, order: Some(DateOrder::YearFirst), clock, ..Written::default() };
    (1900..2200).contains(&numbers[0]).then_some(written)
}

fn clock_of(hour: i64, minute: i64, second: i64) -> Option<Clock> {
    let seconds = hour * HOUR + minute * 60 + second;
    (minute < 60 && second <= 60 && seconds <= DAY).then_some(Clock { seconds, offset: None })
}

struct Scanner<'a> {
    rest: &'a [u8],
    /// True after PM, false after AM.
    afternoon: Option<bool>,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let (taken, rest) =
            self.rest.split_at(self.rest.iter().position(|&byte| !wanted(byte)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// A value and how many digits it has.
    fn number(&mut self) -> Option<(i64, usize)> {
        let digits = self.take(|byte| byte.is_ascii_digit());
        let value = || digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        (1..=18).contains(&digits.len()).then(|| (value(), digits.len()))
    }

    /// The number after one of `marks`, if that is what follows.
    fn number_after(&mut self, marks: &[u8]) -> Option<(i64, usize)> {
        match self.rest {
            [mark, b'0'..=b'9', ..] if marks.contains(mark) => {
                self.rest = &self.rest[1..];
                self.number()
            }
            _ => None,
        }
    }

    /// A word in the vocabulary's spelling. AM and PM are noted and give an empty word.
    fn word(&mut self) -> String {
        let letters = self.take(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
        let mut word = vocabulary::key(&String::from_utf8_lossy(letters));
        if let ("a" | "p", [b'.', b'm' | b'M', rest @ ..] | [b'.', b' ', b'm', rest @ ..]) =
            (word.as_str(), self.rest)
        {
            word.push('m');
            self.rest = rest;
        }
        if vocabulary::is("am", &word) || vocabulary::is("pm", &word) {
            self.afternoon = Some(vocabulary::is("pm", &word));
            word.clear();
        }
        word
    }

    /// A time of day whose first number has been read. Of a range, it is the start.
    fn clock(&mut self, (first, digits): (i64, usize)) -> Option<Clock> {
        let (mut hour, minute, mut second) = match digits {
            1 | 2 => {
                let minute = self.number_after(b":.h").map_or(0, |number| number.0);
                (first, minute, self.number_after(b":.").map_or(0, |number| number.0))
            }
            3 | 4 => (first / 100, first % 100, 0),
            6 => (first / 10_000, first / 100 % 100, first % 100),
            _ => return None,
        };
        if minute > 59 || second > 60 {
            return None;
        }
        if let Some((fraction, digits)) = self.number_after(b".,") {
            second += i64::from(fraction * 2 >= 10i64.pow(digits as u32));
        }
        let mut offset = None;
        loop {
            self.take(|byte| byte == b' ' || byte == b'.');
            match self.rest {
                [b'Z', ..] => {
                    offset = Some(0);
                    self.rest = &self.rest[1..];
                }
                [sign @ (b'+' | b'-'), b'0'..=b'9', ..] => {
                    let (number, digits) = self.number_after(b"+-")?;
                    let minutes = self.number_after(b":").map_or(0, |number| number.0.min(60));
                    let seconds = if digits > 2 {
                        number / 100 % 100 * HOUR + number % 100 * 60
                    } else {
                        number * HOUR + minutes * 60
                    };
                    offset = (seconds <= 14 * HOUR).then_some(if *sign == b'-' { -seconds } else { seconds });
                    break;
                }
                [letter, ..] if letter.is_ascii_alphabetic() || !letter.is_ascii() => {
                    match self.word().as_str() {
                        "utc" | "gmt" => offset = Some(0),
                        half @ ("a" | "p") if self.rest.is_empty() => self.afternoon = Some(half == "p"),
                        word if word.len() > 5 => return None,
                        _ => {}
                    }
                }
                _ => break,
            }
        }
        if let (Some(afternoon), ..=12) = (self.afternoon, hour) {
            hour = hour % 12 + if afternoon { 12 } else { 0 };
        }
        Some(Clock { offset, ..clock_of(hour, minute, second)? })
    }
}

/// A time of day, or a bare hour.
pub fn parse_clock(cell: &[u8]) -> Option<Clock> {
    let mut scanner = Scanner { rest: cell, afternoon: None };
    scanner.take(|byte| matches!(byte, b' ' | b'\'' | b'"'));
    if !scanner.rest.first()?.is_ascii_digit() && !scanner.word().is_empty() {
        return None;
    }
    scanner.take(|byte| byte == b' ');
    let first = scanner.number()?;
    scanner.clock(first)
}

pub fn is_date(cell: &str) -> bool {
    parse(cell.as_bytes()).is_some_and(|written| written.is_possible())
}

/// Whether a cell is a time of day by its look alone.
pub fn is_clock(cell: &str) -> bool {
    let marked = cell.contains(':')
        || cell.matches('.').count() == 2
        || cell.ends_with(['m', 'M']) && cell.contains(['a', 'p', 'A', 'P']);
    marked && !cell.ends_with("ppm") && cell.len() < 24 && parse_clock(cell.as_bytes()).is_some()
}

/// A date of at least a year and a month, with or without a time of day.
pub fn parse(cell: &[u8]) -> Option<Written> {
    let mut scanner = Scanner { rest: cell, afternoon: None };
    let (mut numbers, mut digits, mut count) = ([0; 3], [0; 3], 0);
    let (mut named_month, mut clock, mut marks) = (None, None, [0u8; 3]);
    while let [byte, rest @ ..] = scanner.rest {
        match byte {
            b'0'..=b'9' => {
                let number = scanner.number()?;
                // A colon can also part the date from the time: 15MAR2024:13:00.
                let ends_date = count == 2 && (number.1 == 4 || digits[0] == 4);
                if count == 3 || scanner.rest.first() == Some(&b':') && !ends_date {
                    clock = Some(scanner.clock(number)?);
                    if count == 3 {
                        break;
                    }
                } else if count == 0 && number.1 == 8 {
                    (numbers, digits, count) = (compact(number.0, 8)?.numbers, [4, 2, 2], 3);
                } else {
                    (numbers[count], digits[count]) = number;
                    marks[count] = scanner.rest.first().copied().unwrap_or(0);
                    count += 1;
                }
            }
            b'T' if count == 3 && rest.first().is_some_and(u8::is_ascii_digit) => scanner.rest = rest,
            b' ' | b'-' | b'/' | b'.' | b',' | b'_' | b'\'' | b'"' | b':' | b'=' => scanner.rest = rest,
            _ if byte.is_ascii_alphabetic() || !byte.is_ascii() => {
                let word = scanner.word();
                match vocabulary::month(&word) {
                    Some(month) if count < 3 && named_month.is_none() => {
                        (numbers[count], digits[count], named_month) = (month, 2, Some(count));
                        count += 1;
                    }
                    _ if word.is_empty() || vocabulary::is("filler", &word) => {}
                    _ => return None,
                }
            }
            _ => return None,
        }
    }
    let order = match (&digits[..count], named_month) {
        ([4, 1 | 2, 1 | 2], _) => Some(DateOrder::YearFirst),
        ([3, 1 | 2, 1 | 2], None)
            if (100..150).contains(&numbers[0]) && !matches!(marks[0], b' ' | b',' | b'.') =>
        {
            digits[0] = 4;
            Some(DateOrder::YearFirst)
        }
        ([1 | 2, 1 | 2, 2 | 4], Some(0)) => Some(DateOrder::MonthFirst),
        ([1 | 2, 1 | 2, 2 | 4], Some(1)) => Some(DateOrder::DayFirst),
        // Spaces alone do not make three numbers a date.
        ([1 | 2, 1 | 2, 2 | 4], None) if !matches!(marks[0], b' ' | b',') => None,
        ([4, 1 | 2], _) if !matches!(marks[0], b'.' | b',' | b' ') && (1900..2200).contains(&numbers[0]) => {
            numbers[2] = 1;
            Some(DateOrder::YearFirst)
        }
        ([2, 4], Some(0)) => {
            numbers = [numbers[1], numbers[0], 1];
            Some(DateOrder::YearFirst)
        }
        _ => return None,
    };
    Some(Written { numbers, order, short_year: !digits.contains(&4), dotted: marks[0] == b'.', clock })
}
