//! The `.hazecast` file: Layouts, a Study and its Outcome, and on request the models and the data.

pub mod container;

pub use container::{Packing, SIGNATURE};

use crate::data::{DAY, Dataset, Layout, Site};
use crate::import::check_grid;
use crate::jobs::encode;
use crate::jobs::to_json;
use crate::study::{Completed, Models, parse_json};
use crate::{Error, ErrorKind, Result, fail};
use container::{Sections, Tag, Writer, damaged};

const LAYOUTS: Tag = *b"LAYO";
const OUTCOME: Tag = *b"OUTC";
const MODELS: Tag = *b"MODL";
const DATA: Tag = *b"DATA";
/// Import believes the dates of three centuries, and a Layout can shift them.
const LONGEST_RECORD: i64 = 500 * 366 * DAY;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Saved {
    /// What the user said about the files. Inferred Layouts would name every column.
    pub layouts: Vec<Layout>,
    pub work: Completed,
    pub data: Option<Dataset>,
}

impl Saved {
    pub fn write(&self, packing: Packing) -> Vec<u8> {
        let mut file = Writer::new(packing);
        file.add(LAYOUTS, to_json(&self.layouts).as_bytes());
        file.add(OUTCOME, &encode(&self.work.outcome));
        if !self.work.models.is_empty() {
            file.add(MODELS, &encode(&self.work.models));
        }
        if let Some(dataset) = &self.data {
            file.add(DATA, &encode(dataset));
        }
        file.finish()
    }

    pub fn read(bytes: &[u8]) -> Result<Self> {
        let file = Sections::read(bytes, &[LAYOUTS, OUTCOME, MODELS, DATA])?;
        let lacking = || damaged("a section is missing");
        let layouts = file.bytes(LAYOUTS)?.ok_or_else(lacking)?;
        let saved = Self {
            layouts: parse_json(
                &String::from_utf8_lossy(&layouts),
                "The saved Layout",
                ErrorKind::SavedFile,
            )?,
            work: Completed {
                outcome: file.value(OUTCOME)?.ok_or_else(lacking)?,
                models: file.value(MODELS)?.unwrap_or_default(),
            },
            data: file.value(DATA)?,
        };
        // Models are checked when they forecast, since their shapes must fit the features of that run.
        Error::unless_sound(
            saved.work.outcome.is_sound() && saved.data.as_ref().is_none_or(could_be_imported),
        )?;
        Ok(saved)
    }

    pub fn models(&self) -> Result<&Models> {
        if self.work.models.is_empty() {
            fail!(SavedFile, "The saved file holds results but no models. Save it again with its models.");
        }
        Ok(&self.work.models)
    }
}

fn could_be_imported(dataset: &Dataset) -> bool {
    dataset.sites.iter().all(Site::is_sound)
        && dataset.span().is_none_or(|(first, last)| last.0 - first.0 < LONGEST_RECORD)
        && check_grid(dataset).is_ok()
}
