//! Errors and notes: a stable kind for code, and a cause and next step for people.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    /// A file or an argument cannot be read.
    BadInput,
    /// The input is past a stated limit.
    Limit,
    /// The result depends on a question that is still open.
    NeedsAnswer,
    /// A Study or a model has a wrong key or value.
    BadStudy,
    /// The Study asks for a column that the data does not have.
    MissingColumn,
    TooLittleData,
    /// A model declined or diverged.
    ModelFailed,
    /// A saved file is damaged or comes from a newer version.
    SavedFile,
    /// The caller stopped the work.
    Cancelled,
    /// A fault in Hazecast itself.
    Internal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[tsify(rename = "Failure")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

impl Error {
    pub fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    pub fn damaged(cause: &str) -> Self {
        let message = format!("The saved file is damaged: {cause}. Use another copy, or save it again.");
        Self::new(ErrorKind::SavedFile, message)
    }

    /// Refuses what was read from a saved file, unless its lengths and positions agree with each other.
    pub fn unless_sound(is_sound: bool) -> Result<()> {
        if is_sound { Ok(()) } else { Err(Self::damaged("its parts do not fit together")) }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`]: `error!(BadInput, "{name} is empty.")`.
#[macro_export]
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($message)+))
    };
}

/// Returns an [`Error`]: `fail!(BadInput, "{name} is empty.")`.
#[macro_export]
macro_rules! fail {
    ($($arguments:tt)+) => {
        return Err($crate::error!($($arguments)+))
    };
}

/// Something that was done or assumed and that a reader of the result should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Note {
    pub kind: String,
    pub message: String,
}

impl Note {
    pub fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), message: message.into() }
    }
}
