//! Cells that flag a reading, give its unit, or both.

use super::memo::REMEMBERED;
use super::notes::excerpt;
use super::vocabulary::{self, Name};
use super::{rows, units};
use crate::math::parse_float;
use fnv::FnvHashMap;

/// What a column beside the readings is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Unit,
    Flag,
    /// A flag under a header such as "Valid", where "no" is a fault.
    Validity,
}

/// What one cell does to a reading. The default is that of an empty cell.
#[derive(Default)]
pub struct Effect {
    pub cell: Vec<u8>,
    /// False once it is known to leave readings as they are, with nothing to count.
    pub matters: bool,
    pub invalid: bool,
    /// A flag that the vocabulary lacks.
    pub unknown: Option<String>,
    pub unit: Option<String>,
}

#[derive(Default)]
pub struct Qualifiers(FnvHashMap<Vec<u8>, Qualifier>);

impl Qualifiers {
    pub fn effect(&mut self, cell: &[u8], purpose: Purpose, quantity: Option<&str>) -> Effect {
        if let Some(known) = self.0.get(cell) {
            return known.effect(cell, purpose, quantity);
        }
        let qualifier = Qualifier::new(&rows::text(cell));
        let effect = qualifier.effect(cell, purpose, quantity);
        if self.0.len() < REMEMBERED {
            self.0.insert(cell.to_vec(), qualifier);
        }
        effect
    }
}

struct Qualifier {
    text: String,
    name: Name,
    invalid: bool,
    /// "No", "false" or 0.
    denial: bool,
    unknown: bool,
}

impl Qualifier {
    fn new(text: &str) -> Self {
        let name = Name::new(text);
        let negative = parse_float(text.as_bytes()).is_some_and(|code| code < 0.0);
        let invalid = negative || vocabulary::is("invalid", &name.key) || name.key.starts_with("invalid");
        let denial = vocabulary::is("no", &name.key) && !name.key.is_empty();
        let unknown = !name.key.trim_start_matches('0').is_empty()
            && !denial
            && !vocabulary::is("valid", &name.key)
            && !vocabulary::is("blank", &name.key);
        Self { text: text.to_owned(), name, invalid, denial, unknown }
    }

    fn effect(&self, cell: &[u8], purpose: Purpose, quantity: Option<&str>) -> Effect {
        let is_flag = purpose != Purpose::Unit;
        let spelled = || (quantity.is_none() && !self.text.is_empty()).then(|| excerpt(&self.text));
        let unit = match purpose {
            Purpose::Unit if units::is_index(&self.name) => Some(units::INDEX.to_owned()),
            Purpose::Unit => self.name.unit(quantity).or_else(spelled),
            // A lone letter in a flag is no unit.
            _ if self.text.len() > 2 => self.name.unit(quantity),
            _ => None,
        };
        Effect {
            cell: cell.to_vec(),
            matters: true,
            invalid: is_flag && self.invalid || purpose == Purpose::Validity && self.denial,
            unknown: (is_flag && self.unknown && unit.is_none()).then(|| self.text.clone()),
            unit,
        }
    }
}
