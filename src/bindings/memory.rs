//! Tells a lack of memory from a fault. Both end in the same bare trap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use wasm_bindgen::prelude::*;

static REFUSED: AtomicBool = AtomicBool::new(false);

/// Whether the latest request for memory failed.
#[wasm_bindgen(js_name = lacksMemory)]
pub fn lacks_memory() -> bool {
    REFUSED.load(Relaxed)
}

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

fn note(block: *mut u8) -> *mut u8 {
    REFUSED.store(block.is_null(), Relaxed);
    block
}

// SAFETY: each method passes its arguments on to the system's allocator, and its result back.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
