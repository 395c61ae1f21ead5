//! Reads the short plain numbers of a row together, two at a step.

use bytemuck::cast;
use wide::{f64x2, i16x8, i32x4, i32x8, u8x16, u16x8, u64x2};

/// As many as a `u32` has bits.
pub const CELLS: usize = 32;

const EACH_BYTE: u64 = u64::MAX / 0xff;
const NO_NUMBER: u64 = u64::MAX;

/// Gives what [`plain`](super::number::plain) does for cells of up to eight bytes, and NaN for all others.
#[derive(Default)]
pub struct Batch {
    /// A digit in each byte: the last in the top one, and zeros before the first.
    digits: [u64; CELLS],
    signs: [u64; CELLS],
    pub values: [f64; CELLS],
}

impl Batch {
    /// Takes the cell that lies between two places in `text`, if there is one.
    #[inline(always)]
    pub fn put(&mut self, at: usize, text: &[u8], span: Option<&(usize, usize)>) {
        let aligned = || {
            let &(start, end) = span?;
            let (word, length) = (u64::from_le_bytes(*text.get(start..)?.first_chunk()?), end - start);
            let sign = u64::from(word as u8 == b'-');
            let digits = word ^ (EACH_BYTE * 0x30) ^ (sign * u64::from(b'-' ^ 0x30));
            (length <= 8 && length > sign as usize).then(|| (digits << (64 - 8 * length), sign << 63))
        };
        (self.digits[at], self.signs[at]) = aligned().unwrap_or((NO_NUMBER, 0));
    }

    /// Finds the values of the first `count` cells.
    #[inline(always)]
    pub fn parse(&mut self, count: usize, decimal: u8) {
        let decimal = u8x16::splat(decimal ^ 0x30);
        for pair in 0..count.div_ceil(2).min(CELLS / 2) {
            let sizes = parse_pair(cast(self.digits.as_chunks::<2>().0[pair]), decimal);
            self.values.as_chunks_mut().0[pair] =
                (sizes | cast::<_, f64x2>(self.signs.as_chunks::<2>().0[pair])).to_array();
        }
    }
}

#[inline(always)]
fn parse_pair(bytes: u8x16, decimal: u8x16) -> f64x2 {
    let marks: u64x2 = cast(bytes.simd_eq(decimal));
    let (digits, mark) = (cast::<_, u64x2>(bytes) & !marks, marks & u64x2::splat(EACH_BYTE));
    let before = (mark - u64x2::ONE) & !mark.simd_eq(u64x2::ZERO);
    let not_digits: u64x2 = cast(cast::<_, u8x16>(digits).saturating_sub(u8x16::splat(9)));
    let (second_mark, last_is_mark): (u64x2, u64x2) = (mark & before, mark >> 56);
    let is_number = (not_digits | second_mark | last_is_mark).simd_eq(u64x2::ZERO);
    let closed_up = (digits & !before) | (digits & before) << 8;
    // The units now stand where the mark did, so the mark, read as a digit 1, is the power of ten to divide by.
    let halves = i16x8::from_i32x8_saturate(cast::<_, i32x8>([in_fours(closed_up), in_fours(mark)]));
    let numbers = halves.dot(cast(i32x4::splat(1 << 16 | 10_000)));
    let powers = cast::<_, i32x4>(u64x2::splat(cast::<_, [u64; 2]>(numbers)[1])).max(i32x4::ONE);
    (f64x2::from_i32x4_lower2(numbers) / f64x2::from_i32x4_lower2(powers)) | cast::<_, f64x2>(!is_number)
}

/// The number that each four digits make.
#[inline(always)]
fn in_fours(digits: u64x2) -> i32x4 {
    let twos = (cast::<_, u16x8>(digits) * u16x8::splat(10 << 8 | 1)) >> 8;
    cast::<_, i16x8>(twos).dot(cast(i32x4::splat(1 << 16 | 100)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::import::number;

    #[test]
    fn it_agrees_with_reading_one_cell_at_a_time() {
        let (mut rng, mut batch, mut numbers) = (crate::math::Rng::new(1), Batch::default(), 0);
        for _ in 0..5000 {
            let alphabet = b"01234567890123456789012345678999..,,-/: a\0\xb9";
            let text: Vec<u8> = (0..64).map(|_| alphabet[rng.below(alphabet.len())]).collect();
            let starts: Vec<usize> = (0..rng.below(CELLS + 1)).map(|_| rng.below(54)).collect();
            let spans: Vec<_> = starts.iter().map(|&start| (start, start + rng.below(10))).collect();
            let decimal = b".,"[rng.below(2)];
            spans.iter().enumerate().for_each(|(at, span)| batch.put(at, &text, Some(span)));
            batch.parse(spans.len(), decimal);
            for (&(start, end), value) in spans.iter().zip(batch.values) {
                let expected = number::plain(&text[start..end], decimal).filter(|_| end - start <= 8);
                let found = Some(value).filter(|value| !value.is_nan());
                assert_eq!(found.map(f64::to_bits), expected.map(f64::to_bits), "{:?}", &text[start..end]);
                numbers += usize::from(found.is_some());
            }
        }
        assert!(numbers > 20_000);
    }
}
