//! Readings as people write them.

use super::vocabulary::{self, Name};
use crate::math::parse_float;

const POWERS_OF_TEN: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
/// Beyond this, a value is a fill code and would overflow the models' 32-bit numbers.
const LARGEST: f64 = 1e30;

#[derive(Clone, Debug)]
pub enum Cell {
    Missing,
    Number(Number),
    Text,
}

#[derive(Clone, Debug)]
pub struct Number {
    /// The value if the decimal mark is a point, and if it is a comma. They differ only for the likes of 1,234.
    pub values: [f64; 2],
    /// The decimal mark that the cell proves.
    pub decimal: Option<u8>,
    pub mark: Mark,
}

#[derive(Clone, Debug)]
pub enum Mark {
    None,
    /// `<2`
    Below,
    /// `>500`
    Above,
    /// `10+`
    Plus,
    /// `5*`
    Star,
    /// `12#`, `12x`
    Invalid,
    Unit(Box<Name>),
}

/// The common case, exactly: a sign, and up to 15 digits with at most one decimal mark.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn plain(cell: &[u8], decimal: u8) -> Option<f64> {
    let (negative, digits) = match cell {
        [b'-', rest @ ..] => (true, rest),
        _ => (false, cell),
    };
    if digits.len() > 15 || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let (mut whole, mut places) = (0i64, 0);
    for (at, &byte) in digits.iter().enumerate() {
        if byte.is_ascii_digit() {
            whole = whole * 10 + i64::from(byte - b'0');
        } else if byte == decimal && places == 0 {
            places = digits.len() - 1 - at;
        } else {
            return None;
        }
    }
    let value = whole as f64 / POWERS_OF_TEN[places & 15];
    Some(if negative { -value } else { value })
}

/// A number as programs write it, with all the digits of a float or with an exponent.
#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
pub fn long(cell: &[u8], decimal: u8) -> Option<f64> {
    let mut copy = [0; 32];
    let cell = match (decimal, cell) {
        (b'.', [b'-' | b'0'..=b'9', .., b'0'..=b'9']) => cell,
        (b',', [b'-' | b'0'..=b'9', .., b'0'..=b'9']) if !cell.contains(&b'.') => {
            let copy = copy.get_mut(..cell.len())?;
            copy.iter_mut().zip(cell).for_each(|(to, &byte)| *to = if byte == b',' { b'.' } else { byte });
            copy
        }
        _ => return None,
    };
    parse_float(cell).filter(|value| value.abs() < LARGEST)
}

/// [`plain`] or [`long`].
#[inline(always)]
pub fn bare(cell: &[u8], decimal: u8) -> Option<f64> {
    plain(cell, decimal).or_else(|| long(cell, decimal))
}

pub fn parse(cell: &str) -> Cell {
    let text: String = cell.chars().map(vocabulary::plain).collect();
    let text = text.trim_matches([' ', '\'', '"', '=']);
    if let Some(number) = number(text, cell) {
        return Cell::Number(number);
    }
    let key = vocabulary::key(text);
    // N alone is north, or a flag.
    if key.is_empty() || key != "n" && vocabulary::is("blank", &key) { Cell::Missing } else { Cell::Text }
}

/// The value of a cell that should hold a plain number, however a spreadsheet has formatted it.
pub fn lenient(cell: &str) -> Option<f64> {
    plain(cell.as_bytes(), 0).or_else(|| match parse(cell) {
        Cell::Number(Number { values: [point, comma], mark: Mark::None, .. }) => Some(point.max(comma)),
        _ => None,
    })
}

fn number(text: &str, original: &str) -> Option<Number> {
    let (mut mark, text) = match text.chars().next()? {
        '<' | '≤' => (Mark::Below, text.trim_start_matches(['<', '≤', '=', ' '])),
        '>' | '≥' => (Mark::Above, text.trim_start_matches(['>', '≥', '=', ' '])),
        _ => (Mark::None, text),
    };
    let bracketed = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    let negated = bracketed.or(text.strip_prefix('-')).or(text.strip_suffix('-'));
    let text = negated.unwrap_or(text.strip_prefix('+').unwrap_or(text));
    let end = text.find(|c: char| !c.is_ascii_digit() && !".,' ".contains(c)).unwrap_or(text.len());
    let (digits, rest) = (text[..end].trim_end(), &text[end..]);
    if !digits.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let exponent = if rest.strip_prefix(['e', 'E']).is_some_and(|power| power.parse::<i16>().is_ok()) {
        rest
    } else {
        ""
    };
    match rest {
        _ if rest == exponent => {}
        _ if rest.starts_with('±') || rest.starts_with("+/-") => {}
        "+" => mark = Mark::Plus,
        "*" => mark = Mark::Star,
        "#" | "x" | "X" | "A" => mark = Mark::Invalid,
        _ => {
            let unit = Name::new(
                original.trim_start_matches(|c: char| !c.is_alphabetic() && c.is_ascii() && c != '%'),
            );
            mark = Mark::Unit(Box::new(unit.is_only_unit().then_some(unit)?));
        }
    }
    let sign = if negated.is_some() { -1.0 } else { 1.0 };
    let [point, comma] = ['.', ','].map(|decimal| Some(sign * value(digits, decimal, exponent)?));
    let decimal = match (point, comma) {
        (Some(_), None) => Some(b'.'),
        (None, Some(_)) => Some(b','),
        _ => None,
    };
    Some(Number { values: [point.or(comma)?, comma.or(point)?], decimal, mark })
}

/// None unless any other marks part the whole number into thousands.
fn value(digits: &str, decimal: char, exponent: &str) -> Option<f64> {
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split(|c: char| !c.is_ascii_digit()).collect();
    let grouped = match &groups[..] {
        [first, rest @ ..] if !rest.is_empty() => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && rest.iter().all(|group| group.len() == 3)
        }
        _ => true,
    };
    let whole = if grouped { groups.concat() } else { return None };
    long(["0", &whole, ".", fraction, "0", exponent].concat().as_bytes(), b'.')
}
