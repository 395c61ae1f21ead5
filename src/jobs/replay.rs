//! Plays written MessagePack to another Serializer, which then needs no code for each of our types.

use super::tokens::{Token, Tokens};
use serde::ser::{Error, Serialize, SerializeMap, SerializeSeq, Serializer};
use std::cell::Cell;

/// Each time that it is serialised, it gives its next value.
pub struct Replay<'a>(Cell<Tokens<'a>>);

impl<'a> Replay<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(Cell::new(Tokens(bytes)))
    }
}

impl Serialize for Replay<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut rest = self.0.get();
        let token = rest.token().map_err(S::Error::custom)?;
        self.0.set(rest);
        match token {
            Token::Nil => to.serialize_none(),
            Token::Flag(flag) => to.serialize_bool(flag),
            Token::Whole(value) => to.serialize_u64(value),
            Token::Negative(value) => to.serialize_i64(value),
            Token::Single(value) => to.serialize_f32(value),
            Token::Number(value) => to.serialize_f64(value),
            Token::Text(text) => to.serialize_str(text),
            Token::Bytes(bytes) => to.serialize_bytes(bytes),
            Token::List(count) => {
                let mut list = to.serialize_seq(Some(count))?;
                (0..count).try_for_each(|_| list.serialize_element(self))?;
                list.end()
            }
            Token::Map(count) => {
                let mut map = to.serialize_map(Some(count))?;
                (0..count).try_for_each(|_| map.serialize_entry(self, self))?;
                map.end()
            }
        }
    }
}
