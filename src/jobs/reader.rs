//! Serde's reading side of MessagePack.
//!
//! rmp-serde's offers every kind of value to every type, which took 3 MB of wasm. This one asks only for the kind
//! that a type expects, and looks up the names of fields and variants itself, so no type has code to compare them.
//! Serde's `alias` is therefore not supported, and a field that may be absent needs `default`, even an Option.
//! It reads users' JSON too, by way of MessagePack, so each type's code exists once.

use super::tokens::{Refusal, Result, Token, Tokens};
use rmp::Marker;
use serde::de::{self, DeserializeSeed, Error, IntoDeserializer, Visitor};

/// Deeper nesting would be a danger to the stack.
const DEEPEST: usize = 100;

type Names = &'static [&'static str];

pub struct Reader<'de> {
    rest: Tokens<'de>,
    depth: usize,
    /// Whether times and the like are spelt as in JSON, and unknown fields are refused.
    from_json: bool,
    /// In JSON, the steps to the value that was read last.
    trail: Vec<String>,
}

impl<'de> Reader<'de> {
    pub fn new(bytes: &'de [u8], from_json: bool) -> Self {
        Self { rest: Tokens(bytes), depth: 0, from_json, trail: Vec::new() }
    }

    /// Where a refusal arose, such as `models[0].trees`, or nothing at the top.
    pub fn path(&self) -> String {
        self.trail.concat().trim_start_matches('.').to_owned()
    }

    #[inline(never)]
    fn enter(&mut self, map: bool) -> Result<Items<'_, 'de>> {
        let count = match (self.rest.token()?, map) {
            (Token::Map(count), true) | (Token::List(count), false) => count,
            (other, _) => return Err(other.refuse(&if map { "an object" } else { "a list" })),
        };
        if self.depth == DEEPEST {
            return Err(Refusal::new(format_args!("it is nested more than {DEEPEST} deep")));
        }
        self.depth += 1;
        Ok(Items { reader: self, map, count, taken: 0, fields: None, found: None })
    }

    /// Begins a map, to be read as the list of these fields' values.
    #[inline(never)]
    fn enter_struct(&mut self, fields: Names) -> Result<Items<'_, 'de>> {
        let mut items = self.enter(true)?;
        items.fields = Some(fields);
        if items.reader.from_json || items.count != fields.len() {
            items.find_entries(fields)?;
        }
        Ok(items)
    }

    /// A variant is its name, or a map from its name to its contents.
    #[inline(never)]
    fn enter_variant(&mut self, variants: Names) -> Result<Variant<'_, 'de>> {
        if !self.from_json {
            self.rest.accept(Marker::FixMap(1));
        }
        let name = self.rest.text()?;
        let place = variants.iter().position(|variant| *variant == name);
        Ok(Variant(self, place.ok_or_else(|| Refusal::unknown_variant(name, variants))? as u32))
    }
}

pub struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    map: bool,
    count: usize,
    taken: usize,
    /// In a struct, those that are still to come.
    fields: Option<Names>,
    /// In a struct that is not written field by field in order, its entries and what follows them.
    found: Option<(Vec<(&'de str, Tokens<'de>)>, Tokens<'de>)>,
}

impl Items<'_, '_> {
    fn find_entries(&mut self, fields: Names) -> Result<()> {
        let (mut entries, mut rest) = (Vec::new(), self.reader.rest);
        for _ in self.taken..self.count {
            let key = rest.text()?;
            if self.reader.from_json && !fields.contains(&key) {
                return Err(Refusal::unknown_field(key, fields));
            }
            entries.push((key, rest));
            rest.skip()?;
        }
        (self.taken, self.found) = (self.count, Some((entries, rest)));
        Ok(())
    }

    fn go_to_field(&mut self, name: &str) -> Result<bool> {
        let mut next = self.reader.rest;
        if self.found.is_none() {
            if next.text()? == name {
                (self.reader.rest, self.taken) = (next, self.taken + 1);
                return Ok(true);
            }
            self.find_entries(&[])?;
        }
        let entry = self.found.as_ref().and_then(|(entries, _)| entries.iter().find(|(key, _)| *key == name));
        Ok(entry.map(|(_, value)| self.reader.rest = *value).is_some())
    }

    /// Goes to the next item, if there is one.
    #[inline(never)]
    fn advance(&mut self) -> Result<bool> {
        let field = self.fields.as_mut().and_then(|fields| fields.split_off_first());
        let more = self.fields.is_none() && self.taken < self.count;
        if self.reader.from_json {
            let Reader { trail, depth, rest, .. } = &mut *self.reader;
            trail.truncate(*depth - 1);
            match field {
                Some(name) => trail.push(format!(".{name}")),
                None if more && self.map => trail.push(format!(".{}", { *rest }.text()?)),
                None if more => trail.push(format!("[{}]", self.taken)),
                None => {}
            }
        }
        self.taken += usize::from(more);
        field.map_or(Ok(more), |name| self.go_to_field(name))
    }
}

impl Drop for Items<'_, '_> {
    #[inline(never)]
    fn drop(&mut self) {
        self.reader.depth -= 1;
        match self.found {
            Some((_, end)) => self.reader.rest = end,
            // A tuple that leaves items unread has left the reader at a wrong place, so nothing more may be read.
            None if self.taken < self.count => self.reader.rest = Tokens(&[]),
            None => {}
        }
    }
}

impl<'de> de::SeqAccess<'de> for &mut Items<'_, 'de> {
    type Error = Refusal;

    #[inline(never)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        if self.advance()? { seed.deserialize(&mut *self.reader).map(Some) } else { Ok(None) }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.count.min(self.reader.rest.0.len()))
    }
}

impl<'de> de::MapAccess<'de> for &mut Items<'_, 'de> {
    type Error = Refusal;

    fn next_key_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<T::Value> {
        seed.deserialize(&mut *self.reader)
    }
}

struct Variant<'a, 'de>(&'a mut Reader<'de>, u32);

impl<'a, 'de> de::EnumAccess<'de> for Variant<'a, 'de> {
    type Error = Refusal;
    type Variant = &'a mut Reader<'de>;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self::Variant)> {
        Ok((seed.deserialize(IntoDeserializer::<Refusal>::into_deserializer(self.1))?, self.0))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'de> {
    type Error = Refusal;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(&mut self.enter(false)?)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(&mut self.enter_struct(fields)?)
    }
}

/// Implements each method as one visit with what `read` gives.
macro_rules! visit {
    ($visit:ident($read:ident): $($method:ident),+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(self.rest.$read()?)
        }
    )+};
}

impl<'de> de::Deserializer<'de> for &mut Reader<'de> {
    type Error = Refusal;

    visit!(visit_f64(number): deserialize_f32, deserialize_f64);
    visit!(visit_u64(whole): deserialize_u8, deserialize_u16, deserialize_u32, deserialize_u64);
    visit!(visit_i64(signed): deserialize_i8, deserialize_i16, deserialize_i32, deserialize_i64);
    visit!(visit_borrowed_str(text): deserialize_char, deserialize_str, deserialize_string, deserialize_identifier);
    visit!(visit_borrowed_bytes(bytes): deserialize_bytes, deserialize_byte_buf);
    visit!(visit_bool(flag): deserialize_bool);
    serde::forward_to_deserialize_any!(unit unit_struct);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let token = self.rest.peek()?;
        if !matches!(token, Token::List(_) | Token::Map(_)) {
            self.rest.token()?;
        }
        match token {
            Token::Nil => visitor.visit_unit(),
            Token::Flag(flag) => visitor.visit_bool(flag),
            Token::Whole(value) => visitor.visit_u64(value),
            Token::Negative(value) => visitor.visit_i64(value),
            Token::Single(value) => visitor.visit_f32(value),
            Token::Number(value) => visitor.visit_f64(value),
            Token::Text(text) => visitor.visit_borrowed_str(text),
            Token::Bytes(bytes) => visitor.visit_borrowed_bytes(bytes),
            Token::List(_) => self.deserialize_seq(visitor),
            Token::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(&mut self.enter(false)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, _: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(&mut self.enter(true)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(&mut self.enter_struct(fields)?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if self.rest.accept(Marker::Null) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: Names, visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self.enter_variant(variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.rest.skip()?;
        visitor.visit_unit()
    }

    fn is_human_readable(&self) -> bool {
        self.from_json
    }
}
