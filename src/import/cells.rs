//! Reads the cells that are not plain numbers, and counts what was done with them.

use super::memo::{Key, Memo, REMEMBERED, is_same};
use super::notes::{Notes, excerpt};
use super::number::{self, Cell, Mark};
use super::plan::{Field, Plan};
use super::qualifier::{Effect, Purpose, Qualifiers};
use super::rows::{self, Row};
use super::sparse::Sparse;
use super::{Role, compass, roles};
use crate::data::{convert, unit_label};
use fnv::FnvHashMap;

/// More levels than this make free text, not a category.
pub const MOST_CATEGORIES: usize = 64;
/// For the rare series that changes between ppb and µg/m³.
pub const REFERENCE_CELSIUS: f64 = 25.0;

/// The readings of one column for one site and parameter.
#[derive(Default)]
pub struct Track {
    pub quantity: Option<String>,
    /// Its rows are positions in the group's times.
    pub readings: Sparse,
    /// The first unit that a cell named, to which later ones are converted.
    pub unit: Option<String>,
    /// By purpose. Flags and units mostly repeat the row above.
    last_effects: [Effect; 3],
    pub categories: Vec<String>,
}

#[derive(Default)]
pub struct Cells {
    /// Each with the degrees that it would be as a point of the compass.
    cells: FnvHashMap<Vec<u8>, (Cell, Option<f64>)>,
    qualifiers: Qualifiers,
    /// By track, the words that give a value or none, with nothing to count.
    words: Memo<f64>,
    /// By column, for those of flags and units.
    purposes: Vec<Purpose>,
    below: usize,
    above: usize,
    flagged: usize,
    converted: usize,
    unconvertible: usize,
    unknown_flags: (usize, String),
    unreadable: (usize, String),
    /// The first cell such as 1,234 that was read without knowing the decimal mark.
    pub ambiguous: Option<String>,
    /// The decimal marks that cells have proved, as points less commas.
    pub decimal_votes: i64,
    compass_o: &'static str,
}

impl Cells {
    pub fn new(plan: &Plan) -> Self {
        let columns = plan.roles.iter().zip(&plan.header.columns);
        let purposes = columns.map(|(role, column)| match role {
            Role::Flag if roles::is_validity(&column.name, &column.text) => Purpose::Validity,
            Role::Flag => Purpose::Flag,
            _ => Purpose::Unit,
        });
        Self { compass_o: plan.compass_o, purposes: purposes.collect(), ..Self::default() }
    }

    /// NaN if there is no reading. `owner` tells the track from all others.
    #[inline(always)]
    pub fn value(&mut self, row: Row, field: &Field, track: &mut Track, owner: usize) -> f64 {
        // Only with a proved decimal mark is 1.234 a plain number.
        let plain = || {
            number::bare(row.cell(field.column), field.decimal.unwrap_or(0)).filter(|_| field.holds_numbers())
        };
        let key = row.stretch((field.column, field.column)).and_then(|(text, length)| Key::of(text, length));
        match key.and_then(|key| self.words.get(key, owner)) {
            Some(value) => value,
            None => plain().unwrap_or_else(|| self.learn(row.cell(field.column), field, track, (key, owner))),
        }
    }

    #[inline(never)]
    fn learn(
        &mut self,
        bytes: &[u8],
        field: &Field,
        track: &mut Track,
        (key, owner): (Option<Key>, usize),
    ) -> f64 {
        let word = match bytes {
            [] => Ok(f64::NAN),
            _ if field.role == Role::Category => Ok(category(bytes, track)),
            _ => self.word(bytes, track),
        };
        word.inspect(|&value| self.words.set(key, owner, value))
            .unwrap_or_else(|cell| self.read(cell, bytes, field, track))
    }

    /// The value of a word that has one, or else the cell.
    fn word(&mut self, bytes: &[u8], track: &Track) -> Result<f64, Cell> {
        let (cell, degrees) = match self.cells.get(bytes) {
            Some(known) => known.clone(),
            None => {
                let text = rows::text(bytes);
                let cell = number::parse(&text);
                let words = !matches!(cell, Cell::Number(_));
                let cell = (cell, words.then(|| compass::degrees(&text, self.compass_o)).flatten());
                if self.cells.len() < REMEMBERED {
                    self.cells.insert(bytes.to_vec(), cell.clone());
                }
                cell
            }
        };
        let quantity = track.quantity.as_deref().unwrap_or_default();
        match (cell, degrees) {
            (_, Some(degrees)) if quantity == "wind_direction" => Ok(degrees),
            // "No rain" and "trace".
            _ if quantity == "precipitation" && matches!(bytes.trim_ascii(), b"NR" | b"T") => Ok(0.0),
            (Cell::Missing, _) => Ok(f64::NAN),
            (cell, _) => Err(cell),
        }
    }

    fn read(&mut self, cell: Cell, bytes: &[u8], field: &Field, track: &mut Track) -> f64 {
        let quantity = track.quantity.as_deref().unwrap_or_default();
        let Cell::Number(number) = cell else {
            tally(&mut self.unreadable, &rows::text(bytes));
            return f64::NAN;
        };
        match number.decimal {
            Some(mark) => self.decimal_votes += if mark == b'.' { 1 } else { -1 },
            None if field.decimal.is_none() && number.values[0] != number.values[1] => {
                self.ambiguous.get_or_insert_with(|| rows::text(bytes).into_owned());
            }
            None => {}
        }
        let value = number.values[usize::from(field.decimal == Some(b','))];
        match number.mark {
            Mark::None => value,
            Mark::Below => {
                self.below += 1;
                value / 2.0
            }
            // The air quality health index writes its top band as 10+, and stars values from a nearby station.
            Mark::Plus if quantity == "aqhi" => value + 1.0,
            Mark::Star if quantity == "aqhi" => value,
            Mark::Above | Mark::Plus => {
                self.above += 1;
                value
            }
            Mark::Star | Mark::Invalid => {
                self.flagged += 1;
                f64::NAN
            }
            Mark::Unit(name) => {
                let quantity = track.quantity.as_deref();
                self.in_first_unit(value, name.unit(quantity).as_ref(), &mut track.unit, quantity)
            }
        }
    }

    /// Applies the cell of a flag or a unit.
    #[inline(always)]
    pub fn qualify(&mut self, value: f64, cell: &[u8], column: usize, track: &mut Track) -> f64 {
        let purpose = self.purposes[column];
        let last = &track.last_effects[purpose as usize];
        if is_same(cell, &last.cell) && !last.matters {
            value
        } else {
            self.apply(value, cell, purpose, track)
        }
    }

    #[inline(never)]
    fn apply(&mut self, value: f64, cell: &[u8], purpose: Purpose, track: &mut Track) -> f64 {
        let Track { quantity, unit: first, last_effects, .. } = track;
        let effect = &mut last_effects[purpose as usize];
        if effect.cell != cell {
            *effect = self.qualifiers.effect(cell, purpose, quantity.as_deref());
        }
        if effect.invalid {
            self.flagged += 1;
            return f64::NAN;
        }
        if let Some(flag) = &effect.unknown {
            tally(&mut self.unknown_flags, flag);
            return value;
        }
        let value = self.in_first_unit(value, effect.unit.as_ref(), first, quantity.as_deref());
        effect.matters = effect.unit.is_some() && effect.unit != *first;
        value
    }

    fn in_first_unit(
        &mut self,
        value: f64,
        unit: Option<&String>,
        first: &mut Option<String>,
        quantity: Option<&str>,
    ) -> f64 {
        let Some(unit) = unit else { return value };
        let first = first.get_or_insert_with(|| unit.clone());
        if first == unit || super::clean::is_code(value) {
            return value;
        }
        let converted = convert(value, quantity.unwrap_or_default(), unit, first, REFERENCE_CELSIUS);
        *(if converted.is_some() { &mut self.converted } else { &mut self.unconvertible }) += 1;
        converted.unwrap_or(f64::NAN)
    }

    pub fn report(&self, notes: &mut Notes) {
        notes.count("below-detection", "Readings below a detection limit, taken as half of it", self.below);
        notes.count("above-range", "Readings above a limit, taken as that limit", self.above);
        notes.count("invalid", "Readings dropped because they are flagged as invalid", self.flagged);
        // This note alone prints a float, and few imports need that code compiled.
        if self.converted > 0 {
            notes.count("units", &conversion_note(), self.converted);
        }
        notes.count(
            "units",
            "Readings dropped because their unit does not convert to that of their series",
            self.unconvertible,
        );
        let (count, example) = &self.unknown_flags;
        notes.count(
            "flags",
            &format!("Readings kept although their flag is unknown, such as \"{example}\""),
            *count,
        );
        let (count, example) = &self.unreadable;
        notes.count(
            "unreadable",
            &format!("Cells left out because they hold no number, such as \"{example}\""),
            *count,
        );
    }
}

fn category(bytes: &[u8], track: &mut Track) -> f64 {
    let text = rows::text(bytes);
    if let Some(at) = track.categories.iter().position(|known| known.eq_ignore_ascii_case(&text)) {
        return at as f64;
    }
    if track.categories.len() > MOST_CATEGORIES || matches!(number::parse(&text), Cell::Missing) {
        return f64::NAN;
    }
    track.categories.push(text.into_owned());
    (track.categories.len() - 1) as f64
}

pub fn conversion_note() -> String {
    format!(
        "Readings converted to the first unit of their series (between ppb and {} at {REFERENCE_CELSIUS} °C)",
        unit_label("ug/m3")
    )
}

/// Counts, and keeps the first example.
pub fn tally((count, example): &mut (usize, String), text: &str) {
    if *count == 0 {
        *example = excerpt(text);
    }
    *count += 1;
}
