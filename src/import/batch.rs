//! Reads the short plain numbers of a column together, two at a step.

use super::rows::Row;
use bytemuck::cast;
use wide::{f64x2, i8x16, i16x8, i32x4, i32x8, u8x16, u16x8, u64x2};

/// The most that are read together.
pub const CELLS: usize = 32;

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// Gives what [`plain`](super::number::plain) does for cells of up to eight bytes, and NaN for all others.
#[derive(Default)]
pub struct Batch {
    /// The eight bytes of text that end with each cell.
    words: [u64; CELLS],
    /// Each cell's length in every byte, or 0 if it is not to be read.
    lengths: [u64; CELLS],
    pub values: [f64; CELLS],
}

impl Batch {
    /// Reads a column of `rows`, each the start and the end of its cells in `all`. Says whether each gave a number.
    /// With no call in them, the loops stay in registers.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn read(&mut self, all: Row, rows: &[(usize, usize)], column: usize, decimal: u8) -> bool {
        // The cell that fills up the last pair must pass for a number.
        (self.words[rows.len() % CELLS], self.lengths[rows.len() % CELLS]) = (EACH_BYTE * 0x30, EACH_BYTE);
        for ((word, length), &(first, beyond)) in self.words.iter_mut().zip(&mut self.lengths).zip(rows) {
            *length = 0;
            if first + column < beyond
                && let Some(&(start, end)) = all.spans.get(first + column)
                && let Some(bytes) = all.text.get(..end).and_then(<[u8]>::last_chunk)
                && end - start <= 8
            {
                (*word, *length) = (u64::from_le_bytes(*bytes), (end - start) as u64 * EACH_BYTE);
            }
        }
        let (parser, mut sum) = (Parser::new(decimal), f64x2::ZERO);
        for pair in 0..rows.len().div_ceil(2).min(CELLS / 2) {
            let (words, lengths) = (self.words.as_chunks::<2>().0, self.lengths.as_chunks::<2>().0);
            let values = parser.parse(cast(words[pair]), cast(lengths[pair]));
            self.values.as_chunks_mut().0[pair] = values.to_array();
            sum += values;
        }
        !sum.reduce_add().is_nan()
    }
}

#[derive(Clone, Copy)]
struct Parser {
    /// How long a cell must be to reach each byte.
    reach: i8x16,
    zero: u8x16,
    /// With the bits of the zero flipped, as the digits are.
    decimal: u8x16,
    minus: u8x16,
    nines: u8x16,
    ones: u64x2,
    /// Each joins two neighbouring numbers into one.
    tens: u16x8,
    hundreds: i32x4,
    ten_thousands: i32x4,
    least_power: i32x4,
}

impl Parser {
    const CONSTANTS: Self = Self {
        reach: i8x16::from_array([8, 7, 6, 5, 4, 3, 2, 1, 8, 7, 6, 5, 4, 3, 2, 1]),
        zero: u8x16::splat(b'0'),
        decimal: u8x16::ZERO,
        minus: u8x16::splat(b'-' ^ b'0'),
        nines: u8x16::splat(9),
        ones: u64x2::splat(EACH_BYTE),
        tens: u16x8::splat(10 << 8 | 1),
        hundreds: i32x4::splat(1 << 16 | 100),
        ten_thousands: i32x4::splat(1 << 16 | 10_000),
        least_power: i32x4::ONE,
    };

    /// V8 builds a vector constant afresh at each use, but keeps one that it has loaded in a register.
    #[inline(always)]
    fn new(decimal: u8) -> Self {
        Self { decimal: u8x16::splat(decimal ^ b'0'), ..*std::hint::black_box(&Self::CONSTANTS) }
    }

    #[inline(always)]
    fn parse(&self, words: u8x16, lengths: i8x16) -> f64x2 {
        let outside: u8x16 = cast(self.reach.simd_gt(lengths));
        let bytes = (words ^ self.zero) & !outside;
        let minus = bytes.simd_eq(self.minus) & cast::<_, u8x16>(self.reach.simd_eq(lengths));
        let marks = bytes.simd_eq(self.decimal);
        let digits = bytes & !(minus | marks);

        let mark = cast::<_, u64x2>(marks) & self.ones;
        // One less than the mark, or nothing where there is none.
        let before = mark + !mark.simd_eq(u64x2::ZERO);
        let stray: u64x2 = cast(digits.saturating_sub(self.nines));
        let bad_end: u64x2 = cast::<_, u64x2>(outside | minus | marks) >> 56;
        let is_number = (stray | bad_end | mark & before).simd_eq(u64x2::ZERO);
        let sign: u64x2 = !cast::<_, u64x2>(minus).simd_eq(u64x2::ZERO) << 63;

        let digits: u64x2 = cast(digits);
        let closed_up = (digits & !before) | (digits & before) << 8;
        // The units now stand where the mark did, so the mark, read as a digit 1, is the power of ten to divide by.
        let fours: i32x8 = cast([self.in_fours(closed_up), self.in_fours(mark)]);
        let numbers = i16x8::from_i32x8_saturate(fours).dot(cast(self.ten_thousands));
        let powers: i32x4 = cast(u64x2::splat(cast::<_, [u64; 2]>(numbers)[1]));
        let sizes =
            f64x2::from_i32x4_lower2(numbers) / f64x2::from_i32x4_lower2(powers.max(self.least_power));
        sizes | cast::<_, f64x2>(sign | !is_number)
    }

    /// The number that each four digits make.
    #[inline(always)]
    fn in_fours(&self, digits: u64x2) -> i32x4 {
        cast::<_, i16x8>((cast::<_, u16x8>(digits) * self.tens) >> 8).dot(cast(self.hundreds))
    }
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
            let starts: Vec<usize> = (0..rng.below(CELLS + 1)).map(|_| 8 + rng.below(46)).collect();
            let spans: Vec<_> = starts.iter().map(|&start| (start, start + rng.below(10))).collect();
            let decimal = b".,"[rng.below(2)];
            let rows: Vec<_> = (0..spans.len()).map(|first| (first, first + 1)).collect();
            let all = batch.read(Row { text: &text, spans: &spans }, &rows, 0, decimal);
            assert_eq!(all, batch.values[..rows.len()].iter().all(|value| !value.is_nan()));
            for (&(start, end), value) in spans.iter().zip(batch.values) {
                let expected = number::plain(&text[start..end], decimal).filter(|_| end - start <= 8);
                let found = Some(value).filter(|value| !value.is_nan());
                assert_eq!(found.map(f64::to_bits), expected.map(f64::to_bits), "{:?}", &text[start..end]);
                let by_std = || String::from_utf8_lossy(&text[start..end]).replace(',', ".").parse().ok();
                assert!(found.is_none() || found == by_std(), "{:?}", &text[start..end]);
                numbers += usize::from(found.is_some());
            }
        }
        assert!(numbers > 20_000);
    }
}
