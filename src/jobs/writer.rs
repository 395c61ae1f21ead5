//! Serde's writing side of MessagePack, with named fields.
//!
//! Each Serializer costs a copy of every type's code, so this is the only one that sees our types. It cannot fail,
//! which makes that copy small. A list or map must know its length, so serde's `flatten` is not supported.

use rmp::encode::{self, ByteBuf};
use serde::Serialize;
use serde::ser::{self, Serializer};

#[derive(Debug)]
pub enum Never {}

type Result<T = ()> = std::result::Result<T, Never>;

impl std::fmt::Display for Never {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {}
    }
}

impl std::error::Error for Never {}

impl ser::Error for Never {
    fn custom<T: std::fmt::Display>(cause: T) -> Self {
        unreachable!("plain data can be written: {cause}")
    }
}

pub type Sink<'a> = &'a mut dyn FnMut(&[u8]);

#[derive(Default)]
pub struct Writer<'a> {
    pub bytes: ByteBuf,
    /// Whether times and the like are spelt as in JSON.
    pub readable: bool,
    /// Takes each block of bytes, after all that came before it, so that the block is not copied.
    pub sink: Option<Sink<'a>>,
}

impl Writer<'_> {
    #[inline(never)]
    fn text(&mut self, text: &str) {
        let _ = encode::write_str(&mut self.bytes, text);
    }

    #[inline(never)]
    fn list(&mut self, length: usize) -> &mut Self {
        let _ = encode::write_array_len(&mut self.bytes, length as u32);
        self
    }

    #[inline(never)]
    fn map(&mut self, length: usize) -> &mut Self {
        let _ = encode::write_map_len(&mut self.bytes, length as u32);
        self
    }

    #[inline(never)]
    fn variant(&mut self, name: &str) -> &mut Self {
        self.map(1).text(name);
        self
    }
}

/// Implements each method as one call of rmp's.
macro_rules! plain {
    ($write:ident: $($method:ident($kind:ty)),+) => {$(
        #[inline(never)]
        fn $method(self, value: $kind) -> Result {
            let _ = encode::$write(&mut self.bytes, value.into());
            Ok(())
        }
    )+};
}

impl Serializer for &mut Writer<'_> {
    type Ok = ();
    type Error = Never;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain!(write_bool: serialize_bool(bool));
    plain!(write_sint: serialize_i8(i8), serialize_i16(i16), serialize_i32(i32), serialize_i64(i64));
    plain!(write_uint: serialize_u8(u8), serialize_u16(u16), serialize_u32(u32), serialize_u64(u64));
    plain!(write_f32: serialize_f32(f32));
    plain!(write_f64: serialize_f64(f64));

    fn serialize_char(self, value: char) -> Result {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Result {
        self.text(value);
        Ok(())
    }

    #[inline(never)]
    fn serialize_bytes(self, block: &[u8]) -> Result {
        let _ = encode::write_bin_len(&mut self.bytes, block.len() as u32);
        match &mut self.sink {
            Some(sink) => [std::mem::take(&mut self.bytes).as_slice(), block].into_iter().for_each(sink),
            None => self.bytes.as_mut_vec().extend_from_slice(block),
        }
        Ok(())
    }

    #[inline(never)]
    fn serialize_unit(self) -> Result {
        let _ = encode::write_nil(&mut self.bytes);
        Ok(())
    }

    fn serialize_none(self) -> Result {
        self.serialize_unit()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_unit_struct(self, _: &str) -> Result {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result {
        self.serialize_str(name)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result {
        value.serialize(self.variant(name))
    }

    fn serialize_seq(self, length: Option<usize>) -> Result<Self> {
        Ok(self.list(length.expect("a list knows its length")))
    }

    fn serialize_tuple(self, length: usize) -> Result<Self> {
        Ok(self.list(length))
    }

    fn serialize_tuple_struct(self, _: &str, length: usize) -> Result<Self> {
        Ok(self.list(length))
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, name: &str, length: usize) -> Result<Self> {
        Ok(self.variant(name).list(length))
    }

    fn serialize_map(self, length: Option<usize>) -> Result<Self> {
        Ok(self.map(length.expect("a map knows its length")))
    }

    fn serialize_struct(self, _: &str, length: usize) -> Result<Self> {
        Ok(self.map(length))
    }

    fn serialize_struct_variant(self, _: &str, _: u32, name: &str, length: usize) -> Result<Self> {
        Ok(self.variant(name).map(length))
    }

    fn is_human_readable(&self) -> bool {
        self.readable
    }
}

/// Implements a compound value, whose parts simply follow each other.
macro_rules! parts {
    ($($compound:ident: $($method:ident($($key:ident)?)),+;)+) => {$(
        impl ser::$compound for &mut Writer<'_> {
            type Ok = ();
            type Error = Never;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result {
                $(self.text($key);)?
                value.serialize(&mut **self)
            })+

            fn end(self) -> Result {
                Ok(())
            }
        }
    )+};
}

parts! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(key);
    SerializeStructVariant: serialize_field(key);
}
