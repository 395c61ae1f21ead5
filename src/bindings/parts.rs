//! Large values into and out of wasm's memory with one copy, because fresh memory costs more than copying does.

use crate::data::Dataset;
use crate::jobs::encode_into;
use js_sys::{ArrayBuffer, Float32Array, Uint8Array};
use wasm_bindgen::prelude::*;

/// The first write to a page of memory costs more than the copy does, so it is made while the files are on their way.
#[wasm_bindgen(js_name = expectFiles)]
pub fn expect_files(size: usize) {
    const PAGE: usize = 4096;
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(size).is_ok() {
        room.spare_capacity_mut().iter_mut().step_by(PAGE).for_each(|byte| _ = byte.write(1));
        std::hint::black_box(room);
    }
}

/// The parts of a call, in order. One that is missing is empty.
pub struct Parts(pub std::vec::IntoIter<Uint8Array>);

impl Parts {
    pub fn bytes(&mut self) -> Vec<u8> {
        self.next().unwrap_or_default()
    }

    /// The memory of the next part, unless it is too large to hold on to. Each part is the worker's own copy.
    pub fn spare(&self) -> Option<ArrayBuffer> {
        self.0.as_slice().first().filter(|part| part.length() <= 8 << 20).map(Uint8Array::buffer)
    }

    pub fn floats(&mut self) -> Vec<f32> {
        let view = |part: Uint8Array| {
            Float32Array::new_with_byte_offset_and_length(
                &part.buffer(),
                part.byte_offset(),
                part.length() / 4,
            )
        };
        self.0.next().map(|part| view(part).to_vec()).unwrap_or_default()
    }
}

impl Iterator for Parts {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        self.0.next().map(|part| part.to_vec())
    }
}

pub fn part(bytes: &[u8]) -> Uint8Array {
    bytes.into()
}

/// The same bytes as [`encode`](crate::jobs::encode) gives.
/// They overwrite `spare` if it is large enough and not wastefully so.
pub fn dataset_part(dataset: &Dataset, spare: Option<ArrayBuffer>) -> Uint8Array {
    let mut length = 0;
    encode_into(dataset, &mut |piece| length += piece.len() as u32);
    let fits = |spare: &ArrayBuffer| (length..=length.saturating_mul(4)).contains(&spare.byte_length());
    let buffer = spare.filter(fits).unwrap_or_else(|| ArrayBuffer::new(length));
    let (target, mut start) = (Uint8Array::new_with_byte_offset_and_length(&buffer, 0, length), 0);
    encode_into(dataset, &mut |piece| {
        let end = start + piece.len() as u32;
        target.subarray(std::mem::replace(&mut start, end), end).copy_from(piece);
    });
    target
}
