//! Values as bytes, for workers and for files, and as JSON.

use super::{reader::Reader, replay::Replay, writer::Writer};
use crate::{Error, Result, error};
use serde::{Deserialize, Serialize, Serializer, de::DeserializeOwned};
use serde_json::Value;

fn write<T: Serialize + ?Sized>(value: &T, mut writer: Writer) -> Vec<u8> {
    let Ok(()) = value.serialize(&mut writer);
    writer.bytes.into_vec()
}

/// MessagePack with named fields, which keeps NaN and lets later versions add fields.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    write(value, Writer::default())
}

/// Gives the same bytes as [`encode`] piece by piece, without a copy of the blocks of numbers.
pub fn encode_into<T: Serialize + ?Sized>(value: &T, sink: &mut dyn FnMut(&[u8])) {
    let last = write(value, Writer { sink: Some(sink), ..Writer::default() });
    sink(&last);
}

pub fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    T::deserialize(&mut Reader::new(bytes, false)).map_err(unreadable)
}

fn unreadable(cause: super::tokens::Refusal) -> Error {
    error!(Internal, "A message could not be read: {cause}.")
}

/// Fails with the path to the wrong value, which is empty at the top, and what is wrong with it.
pub fn from_json<T: DeserializeOwned>(value: &Value) -> std::result::Result<T, (String, String)> {
    let bytes = encode(value);
    let mut reader = Reader::new(&bytes, true);
    T::deserialize(&mut reader).map_err(|cause| (reader.path(), cause.to_string()))
}

/// A value in the form that people read, ready for any Serializer at no cost in code for each type.
pub struct Readable(Vec<u8>);

impl Readable {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Self {
        Self(write(value, Writer { readable: true, ..Writer::default() }))
    }

    #[inline(never)]
    fn json(self) -> String {
        serde_json::to_string(&self).expect("keys are text or numbers")
    }
}

impl Serialize for Readable {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        Replay::new(&self.0).serialize(to)
    }
}

pub fn to_json<T: Serialize + ?Sized>(value: &T) -> String {
    Readable::of(value).json()
}

/// The tree of [`to_json`]'s text.
pub fn to_tree<T: Serialize + ?Sized>(value: &T) -> Value {
    serde_json::from_str(&to_json(value)).unwrap_or_default()
}
