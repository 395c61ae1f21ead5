//! Tables and figures as CSV and as aligned text.

use super::draw::text::{is_wide, printable};
use super::{Cell, Figure, Table};

impl Table {
    /// CSV for programs: numbers in full, and an empty field where a value is missing or undefined.
    pub fn csv(&self) -> String {
        self.delimited(csv::Terminator::Any(b'\n'), Cell::field)
    }

    /// CSV for a download. Excel needs the byte order mark to read UTF-8, and a space to see a time.
    pub fn spreadsheet(&self) -> String {
        let field = |cell: &Cell| if let Cell::Time(_) = cell { cell.to_string() } else { cell.field() };
        format!("\u{feff}{}", self.delimited(csv::Terminator::CRLF, field))
    }

    fn delimited(&self, line_end: csv::Terminator, field: fn(&Cell) -> String) -> String {
        let mut writer =
            csv::WriterBuilder::new().terminator(line_end).flexible(true).from_writer(Vec::new());
        for row in [&self.heading()].into_iter().chain(&self.rows) {
            writer.write_record(row.iter().map(field)).expect("memory takes any record");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    fn heading(&self) -> Vec<Cell> {
        self.columns.iter().map(Cell::from).collect()
    }

    /// Columns padded for a terminal, numbers to the right.
    pub fn text(&self) -> String {
        let columns = |text: &str| text.chars().map(|letter| 1 + usize::from(is_wide(letter))).sum::<usize>();
        let shown = |row: &Vec<Cell>| row.iter().map(|cell| printable(&cell.to_string())).collect();
        let rows: Vec<Vec<String>> = [&self.heading()].into_iter().chain(&self.rows).map(shown).collect();
        let mut lines = vec![String::new(); rows.len()];
        for column in 0..self.columns.len() {
            let cells = || rows.iter().map(|row| row.get(column).map_or("", String::as_str));
            let (width, numeric) = (cells().map(columns).max().unwrap_or(0), self.is_numeric(column));
            for (line, cell) in lines.iter_mut().zip(cells()) {
                let padding = " ".repeat(width - columns(cell));
                line.extend(if numeric { [&padding, cell, "  "] } else { [cell, &padding, "  "] });
            }
        }
        lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
    }
}

impl Cell {
    /// As a JSON value: null where CSV has an empty field, and text exactly as it is.
    pub fn json(&self) -> String {
        match self {
            Self::Text(text) | Self::Swatch(text, _) => serde_json::Value::from(&**text).to_string(),
            Self::Number(..) | Self::Percent(..) => self.field(),
            Self::Time(_) | Self::Date(_) => format!("\"{}\"", self.field()),
            Self::Undefined | Self::Empty => "null".to_owned(),
        }
    }

    fn field(&self) -> String {
        match *self {
            Self::Text(ref text) | Self::Swatch(ref text, _) => inert(text),
            // Forecasts are kept as f32, whose digits as an f64 would be noise.
            Self::Number(value, _) | Self::Percent(value, _)
                if f64::from(value as f32) == value && value.abs() < 1e3 =>
            {
                (value as f32).to_string()
            }
            Self::Number(value, _) | Self::Percent(value, _) => value.to_string(),
            Self::Time(time) => time.to_string(),
            Self::Date(time) => time.date(),
            Self::Undefined | Self::Empty => String::new(),
        }
    }
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
fn inert(text: &str) -> String {
    let is_number = crate::math::parse_float(text.as_bytes()).is_some_and(f64::is_finite);
    let runs = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        || text.starts_with(['\t', '\r']);
    if runs && !is_number { format!("'{text}") } else { text.to_owned() }
}

impl Figure {
    /// The figure for a terminal: its words, its cards and its numbers.
    pub fn text(&self) -> String {
        let line = |text: &str| if text.is_empty() { String::new() } else { printable(text) + "\n" };
        let mut parts = vec![line(&self.title) + &line(&self.explanation)];
        for card in &self.cards {
            let details: String = card.details.iter().map(|detail| line(&format!("  {detail}"))).collect();
            parts
                .push(line(format!("{}: {} {}", card.heading, card.value, card.label).trim_end()) + &details);
        }
        parts.extend(self.numbers().map(|table| table.text()));
        parts.extend(self.notes.iter().map(|note| line(&format!("Note: {note}"))));
        parts.join("\n")
    }
}
