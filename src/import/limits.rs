//! The stated limits, below which nothing runs out of wasm's memory.

use crate::data::Dataset;
use crate::{Result, fail};

pub const BYTES: usize = 512 << 20;
pub const COLUMNS: usize = 5_000;
/// Of an xls or ods workbook, which is held whole, with the empty cells between its filled ones.
pub const CELLS: usize = 20_000_000;
const READINGS: usize = 60_000_000;
const SERIES: usize = 200_000;
/// Tables in archives, sheets and stacked blocks all count.
const TABLES: usize = 20_000;
/// Gaps cost nothing in a file, but as much as readings once series are laid on a grid.
const GRID_CELLS: i64 = 150_000_000;

/// What all files of one reading have used so far.
#[derive(Clone, Default)]
pub struct Budget {
    pub bytes: usize,
    /// The bytes of workbooks once they are written out as text.
    pub sheet_text: usize,
    pub readings: usize,
    pub stamps: usize,
    pub series: usize,
    pub tables: usize,
}

impl Budget {
    pub fn check(&self) -> Result<()> {
        let exceeded = match self {
            _ if self.bytes > BYTES => "512 MB after unpacking",
            _ if self.readings > READINGS => "60 million readings",
            _ if self.stamps > READINGS => "60 million time stamps",
            _ if self.series > SERIES => "200,000 series (sites times columns)",
            _ if self.tables > TABLES => "20,000 tables",
            _ => return Ok(()),
        };
        fail!(
            Limit,
            "The input is past the limit of {exceeded}. Use fewer sites, columns or years at a time."
        )
    }

    pub fn spend_bytes(&mut self, bytes: u64) -> Result<()> {
        self.bytes = self.bytes.saturating_add(usize::try_from(bytes).unwrap_or(usize::MAX));
        self.check()
    }

    pub fn bytes_left(&self) -> u64 {
        BYTES.saturating_sub(self.bytes) as u64
    }
}

/// Lets a caller refuse files by their total size before it loads them.
pub fn check_size(bytes: u64) -> Result<()> {
    Budget::default().spend_bytes(bytes)
}

pub fn too_many_columns() -> crate::Error {
    crate::error!(Limit, "A row is past the limit of 5,000 columns. Keep only the columns that you need.")
}

pub fn too_many_cells() -> crate::Error {
    crate::error!(Limit, "The workbook is past the limit of 20 million cells. Save the sheet as CSV or xlsx.")
}

pub fn check_grid(dataset: &Dataset) -> Result<()> {
    let period = dataset.period();
    let cells = dataset.sites.iter().map(|site| {
        let spans = site.series.iter().filter_map(|series| series.span());
        let (first, last) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        (last.0 - first.0) / period.seconds() * site.series.len() as i64
    });
    if cells.sum::<i64>() > GRID_CELLS {
        fail!(
            Limit,
            "With their gaps, the series are past the limit of 150 million {}s in all. Use fewer sites, columns \
             or years at a time.",
            period.name()
        );
    }
    Ok(())
}
