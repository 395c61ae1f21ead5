//! MessagePack, one token at a time.

use rmp::Marker;
use serde::de::{self, Expected, Unexpected};

/// What is wrong with a value.
#[derive(Debug)]
pub struct Refusal(Box<Cause>);

/// Behind a thin pointer, which keeps every Result small.
#[derive(Debug)]
struct Cause(String);

pub type Result<T> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn new(cause: std::fmt::Arguments) -> Self {
        Self(Box::new(Cause(cause.to_string())))
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.0)
    }
}

impl std::error::Error for Refusal {}

impl de::Error for Refusal {
    fn custom<T: std::fmt::Display>(cause: T) -> Self {
        Self::new(format_args!("{cause}"))
    }

    /// A struct is read as the list of its fields, so this is how a missing field shows.
    fn invalid_length(_: usize, _: &dyn Expected) -> Self {
        Self::new(format_args!("a value is missing"))
    }
}

#[derive(Clone, Copy)]
pub enum Token<'de> {
    Nil,
    Flag(bool),
    Whole(u64),
    Negative(i64),
    Single(f32),
    Number(f64),
    Text(&'de str),
    Bytes(&'de [u8]),
    List(usize),
    Map(usize),
}

impl Token<'_> {
    #[cold]
    pub fn refuse(self, expected: &dyn Expected) -> Refusal {
        let found = match self {
            Self::Nil => Unexpected::Other("null"),
            Self::Flag(flag) => Unexpected::Bool(flag),
            Self::Whole(value) => Unexpected::Unsigned(value),
            Self::Negative(value) => Unexpected::Signed(value),
            Self::Single(value) => Unexpected::Float(value.into()),
            Self::Number(value) => Unexpected::Float(value),
            Self::Text(text) => Unexpected::Str(text),
            Self::Bytes(_) => Unexpected::Other("bytes"),
            Self::List(_) => Unexpected::Other("a list"),
            Self::Map(_) => Unexpected::Other("an object"),
        };
        Refusal::new(format_args!("expected {expected}, not {found}"))
    }
}

/// The bytes that are not yet read.
#[derive(Clone, Copy)]
pub struct Tokens<'de>(pub &'de [u8]);

impl<'de> Tokens<'de> {
    fn take(&mut self, count: usize) -> Result<&'de [u8]> {
        self.0.split_off(..count).ok_or_else(|| Refusal::new(format_args!("it ends too soon")))
    }

    fn big_endian(&mut self, size: usize) -> Result<u64> {
        Ok(self.take(size)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    #[inline(never)]
    pub fn token(&mut self) -> Result<Token<'de>> {
        use Marker::*;
        let marker = Marker::from_u8(self.take(1)?[0]);
        let (size, value) = match marker {
            FixPos(value) | FixStr(value) | FixArray(value) | FixMap(value) => (0, value.into()),
            U8 | I8 | Str8 | Bin8 => (1, self.big_endian(1)?),
            U16 | I16 | Str16 | Bin16 | Array16 | Map16 => (2, self.big_endian(2)?),
            U32 | I32 | F32 | Str32 | Bin32 | Array32 | Map32 => (4, self.big_endian(4)?),
            U64 | I64 | F64 => (8, self.big_endian(8)?),
            _ => (0, 0),
        };
        let broken = || Refusal::new(format_args!("it is not MessagePack"));
        Ok(match marker {
            Null => Token::Nil,
            True | False => Token::Flag(marker == True),
            FixPos(_) | U8 | U16 | U32 | U64 => Token::Whole(value),
            FixNeg(value) => Token::Negative(value.into()),
            I8 | I16 | I32 | I64 => {
                Token::Negative((value << (64 - 8 * size)).cast_signed() >> (64 - 8 * size))
            }
            F32 => Token::Single(f32::from_bits(value as u32)),
            F64 => Token::Number(f64::from_bits(value)),
            FixStr(_) | Str8 | Str16 | Str32 => {
                Token::Text(str::from_utf8(self.take(value as usize)?).map_err(|_| broken())?)
            }
            Bin8 | Bin16 | Bin32 => Token::Bytes(self.take(value as usize)?),
            FixArray(_) | Array16 | Array32 => Token::List(value as usize),
            FixMap(_) | Map16 | Map32 => Token::Map(value as usize),
            _ => return Err(broken()),
        })
    }

    #[inline(never)]
    pub fn number(&mut self) -> Result<f64> {
        match self.token()? {
            Token::Single(value) => Ok(value.into()),
            Token::Number(value) => Ok(value),
            Token::Whole(value) => Ok(value as f64),
            Token::Negative(value) => Ok(value as f64),
            other => Err(other.refuse(&"a number")),
        }
    }

    #[inline(never)]
    pub fn whole(&mut self) -> Result<u64> {
        match self.token()? {
            Token::Whole(value) => Ok(value),
            other => Err(other.refuse(&"a whole number from 0")),
        }
    }

    #[inline(never)]
    pub fn signed(&mut self) -> Result<i64> {
        match self.token()? {
            Token::Negative(value) => Ok(value),
            Token::Whole(value) if value <= i64::MAX as u64 => Ok(value as i64),
            other => Err(other.refuse(&"a whole number")),
        }
    }

    #[inline(never)]
    pub fn text(&mut self) -> Result<&'de str> {
        match self.token()? {
            Token::Text(text) => Ok(text),
            other => Err(other.refuse(&"text")),
        }
    }

    #[inline(never)]
    pub fn bytes(&mut self) -> Result<&'de [u8]> {
        match self.token()? {
            Token::Bytes(bytes) => Ok(bytes),
            other => Err(other.refuse(&"bytes")),
        }
    }

    #[inline(never)]
    pub fn flag(&mut self) -> Result<bool> {
        match self.token()? {
            Token::Flag(flag) => Ok(flag),
            other => Err(other.refuse(&"true or false")),
        }
    }

    pub fn peek(&self) -> Result<Token<'de>> {
        Self(self.0).token()
    }

    /// Passes over the marker if it comes next.
    #[inline(never)]
    pub fn accept(&mut self, marker: Marker) -> bool {
        self.0.strip_prefix(&[marker.to_u8()]).map(|rest| self.0 = rest).is_some()
    }

    /// Passes over one value, with all that it holds.
    pub fn skip(&mut self) -> Result<()> {
        let mut left = 1_u64;
        while left > 0 {
            left = match self.token()? {
                Token::List(count) => left.saturating_add(count as u64),
                Token::Map(count) => left.saturating_add(2 * count as u64),
                _ => left,
            } - 1;
        }
        Ok(())
    }
}
