//! What words mean. The words themselves are data, in the text files beside this one.

mod name;
mod publisher;
mod senses;

pub use name::{Meaning, Name, suits};
pub use publisher::Publisher;

use senses::Senses;

/// The word's place in a class, if it is in it. Lower is preferred.
pub fn rank(class: &str, word: &str) -> Option<usize> {
    Senses::of(word).find(|sense| sense.0 == class).map(|sense| sense.1)
}

pub fn is(class: &str, word: &str) -> bool {
    rank(class, word).is_some()
}

/// The number of the month that a word names.
pub fn month(word: &str) -> Option<i64> {
    Senses::of(word).find_map(|sense| sense.0.strip_prefix('m')?.parse().ok())
}

/// Text as the vocabulary writes it: plain lower-case letters and digits.
pub fn key(text: &str) -> String {
    text.chars().map(plain).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A character without its accent, width or position above or below the line.
pub fn plain(c: char) -> char {
    const MARKED: &str =
        "àáâãäåąăçćčďèéêëęěğìíîïıłñńňòóôõöøőřśšşșťțùúûüůűýźżžµμ¹²³−–—⁻\u{a0}\u{202f}\u{2009}\u{3000}’‘";
    const BARE: &[u8] = b"aaaaaaaacccdeeeeeegiiiiilnnnooooooorssssttuuuuuuyzzzuu123----    ''";
    let shifted = |from: char, to: u8| char::from((c as u32 - from as u32) as u8 + to);
    if c.is_ascii() {
        return c;
    }
    let lower = c.to_lowercase().next().unwrap_or(c);
    match c {
        '₀'..='₉' => shifted('₀', b'0'),
        '！'..='～' => shifted('！', b'!'),
        'İ' => 'I',
        _ => match MARKED.chars().position(|marked| marked == lower) {
            Some(at) if c.is_uppercase() => char::from(BARE[at].to_ascii_uppercase()),
            Some(at) => char::from(BARE[at]),
            None => c,
        },
    }
}

/// A name as it is compared with others: case, accents, spacing and a final full stop make no difference.
pub fn folded(name: &str) -> Vec<u8> {
    let kept = |c: &char| !c.is_whitespace() && !('\u{300}'..='\u{36f}').contains(c);
    let letters = name.trim_end_matches('.').chars().flat_map(char::to_lowercase).map(plain).filter(kept);
    letters.collect::<String>().into_bytes()
}
