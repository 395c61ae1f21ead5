//! The frame of a stored file: a signature, a version, and tagged sections that are each a gzip stream.

use crate::{Error, Result, fail};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde::de::DeserializeOwned;
use std::io::{Read, Write};

pub const SIGNATURE: &[u8; 8] = b"HAZECAST";
pub const VERSION: u32 = 1;

pub type Tag = [u8; 4];
const END: Tag = *b"END ";
/// More than any Dataset within the limits of import takes.
const MOST_UNPACKED: u64 = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    /// For a file that leaves the program.
    Small,
    /// Not compressed, for one that is only passed around or kept by the page.
    Quick,
}

pub fn gzip(bytes: &[u8], packing: Packing) -> Vec<u8> {
    let level = if packing == Packing::Small { Compression::new(4) } else { Compression::none() };
    let mut encoder = GzEncoder::new(Vec::new(), level);
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any bytes")
}

pub struct Writer(Vec<u8>, Packing);

impl Writer {
    pub fn new(packing: Packing) -> Self {
        Self([&SIGNATURE[..], &VERSION.to_le_bytes()].concat(), packing)
    }

    pub fn add(&mut self, tag: Tag, contents: &[u8]) {
        let packed = gzip(contents, self.1);
        self.0.extend([tag, (packed.len() as u32).to_le_bytes()].as_flattened());
        self.0.extend(packed);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend([END, [0; 4]].as_flattened());
        self.0
    }
}

pub struct Sections<'a>(Vec<(Tag, &'a [u8])>);

pub fn damaged(cause: &str) -> Error {
    Error::damaged(cause)
}

impl<'a> Sections<'a> {
    /// `known` are the tags that the file may have.
    pub fn read(bytes: &'a [u8], known: &[Tag]) -> Result<Self> {
        let Some(rest) = bytes.strip_prefix(SIGNATURE) else {
            fail!(SavedFile, "This is not a .hazecast file. Choose one that Hazecast saved.");
        };
        let cut = || damaged("it is cut short");
        let (version, mut rest) = rest.split_first_chunk().ok_or_else(cut)?;
        match u32::from_le_bytes(*version) {
            VERSION => {}
            0 => return Err(damaged("its version is 0")),
            newer => fail!(
                SavedFile,
                "The file is in format {newer}, from a newer Hazecast, and this one reads up to format {VERSION}. \
                 Update Hazecast to open it."
            ),
        }
        let mut sections: Vec<(Tag, &[u8])> = Vec::new();
        loop {
            let (tag, after) = rest.split_first_chunk().ok_or_else(cut)?;
            let (length, after) = after.split_first_chunk().ok_or_else(cut)?;
            let (contents, after) =
                after.split_at_checked(u32::from_le_bytes(*length) as usize).ok_or_else(cut)?;
            if *tag == END {
                return Ok(Self(sections));
            }
            if !known.contains(tag) || sections.iter().any(|(seen, _)| seen == tag) {
                return Err(damaged("it has a section that does not belong"));
            }
            sections.push((*tag, contents));
            rest = after;
        }
    }

    pub fn bytes(&self, tag: Tag) -> Result<Option<Vec<u8>>> {
        let Some((_, packed)) = self.0.iter().find(|(own, _)| *own == tag) else { return Ok(None) };
        let mut contents = Vec::new();
        let read = GzDecoder::new(*packed).take(MOST_UNPACKED).read_to_end(&mut contents);
        if read.map_err(|_| damaged("a checksum does not match"))? as u64 == MOST_UNPACKED {
            fail!(
                Limit,
                "A part of the saved file is past the limit of 1 GB after unpacking. Save less at a time."
            );
        }
        Ok(Some(contents))
    }

    pub fn value<T: DeserializeOwned>(&self, tag: Tag) -> Result<Option<T>> {
        let decode =
            |bytes: Vec<u8>| crate::jobs::decode(&bytes).map_err(|_| damaged("a section cannot be read"));
        self.bytes(tag)?.map(decode).transpose()
    }
}
