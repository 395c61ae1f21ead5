//! Takes the records out of the compound file that an xls workbook is. The library does not hand them over.

use crate::Result;

const HEADER: usize = 512;
const ENTRY: usize = 128;

/// From up to four bytes, the lowest first.
pub fn number(bytes: &[u8]) -> usize {
    bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))
}

struct Compound<'a> {
    bytes: &'a [u8],
    sector_size: usize,
    /// The numbers of the sectors that say which sector follows which, four bytes each.
    tables: Vec<u8>,
}

/// Visits each stream of a workbook's records, as far as its sectors go. Damage is the library's to report.
///
/// A stream under 4 kB is stored another way and comes out wrong, but is too short to pass any limit.
pub fn workbooks(bytes: &[u8], visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let Some(header) = bytes.first_chunk::<HEADER>() else { return Ok(()) };
    let sector_size = if header[30] == 12 { 4096 } else { 512 };
    let mut file = Compound { bytes, sector_size, tables: header[76..].to_vec() };
    let mut next = &header[68..72];
    while file.tables.len() < bytes.len()
        && let Some((tables, last)) = file.sector(next).split_last_chunk::<4>()
    {
        file.tables.extend_from_slice(tables);
        next = last;
    }
    for entry in file.chain(&header[48..52]).as_chunks::<ENTRY>().0 {
        let name: Vec<u8> =
            entry.iter().step_by(2).take(number(&entry[64..66]).saturating_sub(1) / 2).copied().collect();
        if name.eq_ignore_ascii_case(b"workbook") || name.eq_ignore_ascii_case(b"book") {
            visit(&file.chain(&entry[116..120]))?;
        }
    }
    Ok(())
}

impl<'a> Compound<'a> {
    /// Empty past the end, which is where the marks for "no sector" point.
    fn sector(&self, id: &[u8]) -> &'a [u8] {
        let start = number(id).saturating_add(1).saturating_mul(self.sector_size);
        let rest = self.bytes.get(start..).unwrap_or_default();
        &rest[..rest.len().min(self.sector_size)]
    }

    fn chain(&self, mut id: &'a [u8]) -> Vec<u8> {
        let (mut contents, links) = (Vec::new(), self.sector_size / 4);
        while contents.len() < self.bytes.len() && !self.sector(id).is_empty() {
            contents.extend_from_slice(self.sector(id));
            let table = self.tables.as_chunks::<4>().0.get(number(id) / links);
            let next = table.and_then(|table| self.sector(table).as_chunks::<4>().0.get(number(id) % links));
            let Some(next) = next else { break };
            id = next;
        }
        contents
    }
}
