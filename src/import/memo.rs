//! What short cells meant the last time that they were seen. Words, hours and dates repeat all through a file.

use wide::u8x16;

/// The most texts of any length whose meanings are kept, since numbers do not repeat.
pub const REMEMBERED: usize = 4096;
const SLOTS: usize = 512;
/// Sixteen bytes of this, from the right place on, keep any number of bytes and clear the rest.
const MASKS: [[u8; 16]; 2] = [[0xff; 16], [0; 16]];

/// Up to 15 bytes of text, and their number.
#[derive(Clone, Copy, PartialEq)]
pub struct Key(u64, u64);

impl Key {
    /// Equal to no text's.
    pub const NONE: Self = Self(0, u64::MAX);

    /// The first `length` bytes of `text`. None if they are too many, or too near its end to be loaded at once.
    #[inline(always)]
    pub fn of(text: &[u8], length: usize) -> Option<Self> {
        let mask = MASKS.as_flattened().get(15usize.checked_sub(length)? + 1..)?.first_chunk()?;
        let kept = u8x16::from_array(*text.first_chunk()?) & u8x16::from_array(*mask);
        let [low, high]: [u64; 2] = bytemuck::cast(kept);
        Some(Self(low, high | (length as u64) << 56))
    }

    /// For a clock such as `13:07:22`: the key of `13:00:00`, and the seconds past that. Any other text stays as it is.
    #[inline(always)]
    pub fn on_the_hour(self) -> (Self, i64) {
        let Self(mut low, high) = self;
        let (mut colon, mut past) = match low.to_le_bytes() {
            [b'0'..=b'9', b':', ..] => (1, 0),
            [b'0'..=b'9', b'0'..=b'9', b':', ..] => (2, 0),
            _ => return (self, 0),
        };
        for seconds in [60, 1] {
            let from_colon = low >> (8 * colon) | high << (64 - 8 * colon);
            let [b':', tens @ b'0'..=b'5', ones @ b'0'..=b'9', ..b'0' | b':'.., ..] =
                from_colon.to_le_bytes()
            else {
                break;
            };
            past += seconds * i64::from((tens & 15) * 10 + (ones & 15));
            low &= !(0x0f_0f00 << (8 * colon));
            colon += 3;
        }
        (Self(low, high), past)
    }
}

/// A later text may take an earlier one's place. The same text means something else to each owner.
pub struct Memo<T>(Vec<(Key, usize, T)>);

impl<T: Copy + Default> Default for Memo<T> {
    fn default() -> Self {
        Self(vec![(Key::NONE, 0, T::default()); SLOTS])
    }
}

impl<T: Copy> Memo<T> {
    #[inline(always)]
    pub fn get(&self, key: Key, owner: usize) -> Option<T> {
        let (known, known_owner, meaning) = &self.0[slot(key, owner)];
        if *known == key && *known_owner == owner { Some(*meaning) } else { None }
    }

    pub fn set(&mut self, key: Option<Key>, owner: usize, meaning: T) {
        if let Some(key) = key {
            self.0[slot(key, owner)] = (key, owner, meaning);
        }
    }
}

#[inline(always)]
fn slot(Key(low, high): Key, owner: usize) -> usize {
    let mixed = (low ^ high.rotate_left(29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed >> 55) as usize).wrapping_add(owner.wrapping_mul(37)) % SLOTS
}

/// Wasm has no instruction for this, and its library compares a byte at a time.
#[inline(always)]
pub fn is_same(mut a: &[u8], mut b: &[u8]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    while let Some(((word_a, rest_a), (word_b, rest_b))) = a.split_first_chunk().zip(b.split_first_chunk()) {
        if u32::from_le_bytes(*word_a) != u32::from_le_bytes(*word_b) {
            return false;
        }
        (a, b) = (rest_a, rest_b);
    }
    a.first() == b.first() && a.get(1) == b.get(1) && a.get(2) == b.get(2)
}
