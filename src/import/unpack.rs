//! From a file's bytes to the text of each table in it.

use super::limits::Budget;
use super::{Layout, repeats, shared, workbook};
use crate::{Error, Result, error, fail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;
use std::io::{Cursor, Read};
use zip::ZipArchive;

/// The detector is slow, and no surer, on more than this.
const DETECTED_BYTES: usize = 1024;
const DEEPEST_NESTING: usize = 3;
const TABLE_EXTENSIONS: [&str; 11] =
    ["csv", "tsv", "tab", "txt", "dat", "xlsx", "xlsm", "xls", "ods", "gz", "zip"];

pub struct Source<'a> {
    /// The name of the file, or of the member of an archive.
    pub name: &'a str,
    pub text: &'a str,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    Text {
        encoding: &'static Encoding,
        garbled: bool,
    },
    /// A sheet, written out with tabs.
    Sheet {
        name: &'a str,
        alone: bool,
    },
}

pub type Visit<'a> = dyn FnMut(&Source, &mut Budget) -> Result<()> + 'a;

/// Hands over one table at a time, so that an archive is never held unpacked as a whole.
pub fn unpack(
    name: &str,
    bytes: &[u8],
    layout: &Layout,
    budget: &mut Budget,
    visit: &mut Visit,
) -> Result<()> {
    open(name, bytes, layout, budget, visit, 0)
}

fn open(
    name: &str,
    bytes: &[u8],
    layout: &Layout,
    budget: &mut Budget,
    visit: &mut Visit,
    depth: usize,
) -> Result<()> {
    if depth > DEEPEST_NESTING {
        fail!(Limit, "Archives are nested more than {DEEPEST_NESTING} deep. Unpack them first.");
    }
    match bytes {
        [0x1f, 0x8b, ..] => {
            let size = measure(&mut MultiGzDecoder::new(bytes), budget)?;
            let inner = inflate(&mut MultiGzDecoder::new(bytes), size)?;
            open(name.strip_suffix(".gz").unwrap_or(name), &inner, layout, budget, visit, depth + 1)
        }
        [b'P', b'K', 3 | 5, 4 | 6, ..] => {
            let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(&cause))?;
            let declared =
                archive.decompressed_size().map_or(0, |size| u64::try_from(size).unwrap_or(u64::MAX));
            Budget { bytes: budget.bytes, ..Budget::default() }.spend_bytes(declared)?;
            let format = match archive.index_for_name("content.xml") {
                Some(_) => Some(workbook::Format::Ods),
                None => archive.index_for_name("[Content_Types].xml").map(|_| workbook::Format::Xlsx),
            };
            for at in 0..archive.len() {
                let path =
                    archive.name_for_index(at).and_then(|path| path.ok()).unwrap_or_default().into_owned();
                let member = path.rsplit(['/', '\\']).next().unwrap_or_default();
                let extension =
                    member.rsplit_once('.').map(|(_, end)| end.to_ascii_lowercase()).unwrap_or_default();
                if format.is_none()
                    && (member.starts_with('.') || !TABLE_EXTENSIONS.contains(&extension.as_str()))
                {
                    continue;
                }
                let size = measure(&mut archive.by_index(at).map_err(|cause| damaged(&cause))?, budget)?;
                if format.is_none() {
                    let inner = inflate(&mut archive.by_index(at).map_err(|cause| damaged(&cause))?, size)?;
                    open(member, &inner, layout, budget, visit, depth + 1)?;
                } else if path == "content.xml" {
                    repeats::check(&mut archive.by_index(at).map_err(|cause| damaged(&cause))?)?;
                }
            }
            format.map_or(Ok(()), |format| workbook::sheets(name, bytes, format, layout, budget, visit))
        }
        _ => {
            budget.spend_bytes(if depth == 0 { bytes.len() as u64 } else { 0 })?;
            if bytes.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
                shared::check(bytes, budget)?;
                return workbook::sheets(name, bytes, workbook::Format::Xls, layout, budget, visit);
            }
            let (text, encoding, garbled) = encoding_of(bytes, layout)?.decode(bytes);
            visit(&Source { name, text: &text, origin: Origin::Text { encoding, garbled } }, budget)
        }
    }
}

fn encoding_of(bytes: &[u8], layout: &Layout) -> Result<&'static Encoding> {
    if let Some(label) = &layout.encoding {
        return Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            error!(BadInput, "\"{label}\" is not an encoding. Use a name such as utf-8, windows-1252 or gbk.")
        });
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(DETECTED_BYTES)], false);
    Ok(detector.guess(None, Utf8Detection::Allow))
}

/// The unpacked size, found without keeping anything: declared sizes can lie, and a bomb must not fill memory.
fn measure(packed: &mut dyn Read, budget: &mut Budget) -> Result<usize> {
    let size = std::io::copy(&mut packed.take(budget.bytes_left() + 1), &mut std::io::sink())
        .map_err(|cause| damaged(&cause))?;
    budget.spend_bytes(size)?;
    Ok(size as usize)
}

fn inflate(packed: &mut dyn Read, size: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; size];
    packed.read_exact(&mut bytes).map_err(|cause| damaged(&cause))?;
    Ok(bytes)
}

pub fn damaged(cause: &dyn std::fmt::Display) -> Error {
    error!(BadInput, "The archive cannot be unpacked ({cause}). Download it again, or unpack it yourself.")
}
