//! Gets the scan optimised before it starts.
//!
//! Engines optimise a function on another thread once it has run often. Idle calls set that off, so that it happens
//! while the Layout is inferred.

use super::batch::Batch;
use super::cells::Cells;
use super::record::Block;
use super::rows::Rows;
use super::shortcut::Shortcut;
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};

/// Less than this is read before an engine could optimise anything.
const LEAST_BYTES: u64 = 1 << 18;
/// V8 counts the bytes of machine code up to a function's end. This is enough for those that are slow to optimise.
const IDLE_CALLS: usize = 6000;

pub fn before(bytes: u64) {
    static DONE: AtomicBool = AtomicBool::new(false);
    if bytes < LEAST_BYTES || DONE.swap(true, Ordering::Relaxed) {
        return;
    }
    // Memory grows at a cost for each step, and at none for pages that stay untouched.
    black_box(Vec::<u8>::with_capacity(8 << 20));
    let (mut rows, shortcut, mut cells) = (Rows::new("", b','), Shortcut::default(), Cells::default());
    let (mut block, mut batch) = (Block::default(), Batch::default());
    let (rows, fields, groups, kept) = black_box((&mut rows, &[][..], &mut [][..], &[][..]));
    for _ in 0..IDLE_CALLS {
        black_box((rows.advance().is_ok(), shortcut.moment(rows)));
        black_box((block.record(rows, fields, groups, &mut cells), batch.read(rows.kept(), kept, 0, 0)));
    }
}
