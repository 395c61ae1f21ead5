//! Times on a file's own clock. The computer's time zone plays no part.

use crate::{Error, error};
use jiff::{Timestamp, civil::DateTime, tz::Offset};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tsify::Tsify;

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);
pub const HOUR: i64 = 3_600;
pub const DAY: i64 = 24 * HOUR;
/// Seconds in some 35,000 years. That is past every date, and sums of such times do not overflow.
const FARTHEST: u64 = 1 << 40;

/// Whether a count of seconds from a saved file can be a time, or the distance between two.
pub(crate) fn is_offset(seconds: i64) -> bool {
    seconds.unsigned_abs() < FARTHEST
}

/// Whether `count` steps of this many seconds go forward, and not too far.
pub(crate) fn is_span(step: i64, count: usize) -> bool {
    step > 0 && is_offset(step.saturating_mul(count.max(1) as i64))
}

/// Seconds since 1970-01-01T00:00 on the file's clock, written `YYYY-MM-DDTHH:MM`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Tsify)]
pub struct Time(#[tsify(type = "string")] pub i64);

/// The steps at which readings are forecast and indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    Hour,
    Day,
}

impl Period {
    pub fn seconds(self) -> i64 {
        match self {
            Self::Hour => HOUR,
            Self::Day => DAY,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Hour => "hour",
            Self::Day => "day",
        }
    }
}

impl Time {
    pub fn from_civil(civil: DateTime) -> Self {
        Self(civil.duration_since(EPOCH).as_secs())
    }

    pub fn civil(self) -> DateTime {
        let bound = if self.0 < 0 { DateTime::MIN } else { DateTime::MAX };
        Timestamp::from_second(self.0).map_or(bound, |moment| Offset::UTC.to_datetime(moment))
    }

    pub fn plus(self, seconds: i64) -> Self {
        Self(self.0 + seconds)
    }

    pub fn floor(self, step: i64) -> Self {
        Self(self.0 - self.0.rem_euclid(step))
    }

    pub fn hour(self) -> usize {
        (self.0.rem_euclid(DAY) / HOUR) as usize
    }

    /// Monday is 0.
    pub fn weekday(self) -> usize {
        (self.0.div_euclid(DAY) + 3).rem_euclid(7) as usize
    }

    /// `YYYY-MM-DD`.
    pub fn date(self) -> String {
        let civil = self.civil();
        format!("{:04}-{:02}-{:02}", civil.year(), civil.month(), civil.day())
    }
}

impl std::fmt::Display for Time {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}T{:02}:{:02}", self.date(), self.hour(), self.0.rem_euclid(HOUR) / 60)
    }
}

impl std::str::FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let unreadable =
            |_| error!(BadInput, "\"{text}\" is not a time. Write it as 2024-03-01 or 2024-03-01T13:00.");
        text.parse().map(Self::from_civil).map_err(unreadable)
    }
}

/// Text where people read it (JSON), seconds elsewhere.
impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_i64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
        } else {
            let seconds = i64::deserialize(deserializer)?;
            if is_offset(seconds) { Ok(Self(seconds)) } else { Err(de::Error::custom("it is not a time")) }
        }
    }
}
