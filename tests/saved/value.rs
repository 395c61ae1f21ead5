//! MessagePack as a tree whose every part can be reached and replaced.

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    Nil,
    Flag(bool),
    Whole(u64),
    Negative(i64),
    Number(f64),
    Text(String),
    Block(ByteBuf),
    List(Vec<Value>),
    Map(BTreeMap<String, Value>),
}

impl Value {
    /// Visits itself and all below it, each with its keys, such as `/models/live`. Positions in lists are left out.
    pub fn walk(&mut self, path: &str, visit: &mut dyn FnMut(&str, &mut Value)) {
        match self {
            Self::List(items) => {
                let path = format!("{path}[]");
                items.iter_mut().for_each(|item| item.walk(&path, visit));
            }
            Self::Map(fields) => {
                fields.iter_mut().for_each(|(key, field)| field.walk(&format!("{path}/{key}"), visit))
            }
            _ => {}
        }
        visit(path, self);
    }

    /// Drops the last item of a list, or the last `bytes` of a block.
    pub fn shorten(&mut self, bytes: usize) {
        match self {
            Self::List(items) => drop(items.pop()),
            Self::Block(block) => {
                let length = block.len().saturating_sub(bytes);
                block.truncate(length);
            }
            _ => {}
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Any)
    }
}

struct Any;

impl<'de> Visitor<'de> for Any {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Flag(flag))
    }

    fn visit_u64<E>(self, whole: u64) -> Result<Value, E> {
        Ok(Value::Whole(whole))
    }

    fn visit_i64<E>(self, negative: i64) -> Result<Value, E> {
        Ok(Value::Negative(negative))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Value, E> {
        Ok(Value::Block(ByteBuf::from(bytes)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect::<Result<_, _>>().map(Value::Map)
    }
}
