//! Wind directions written as points of the compass.

use super::head::Head;
use super::vocabulary;

/// Clockwise from north. Their letters may come in any order, as they do in Chinese.
const POINTS: [&str; 16] =
    ["n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"];
const SPELLINGS: [(&str, &str); 13] = [
    ("north", "n"),
    ("east", "e"),
    ("south", "s"),
    ("west", "w"),
    ("z", "s"),
    ("北", "n"),
    ("東", "e"),
    ("东", "e"),
    ("南", "s"),
    ("西", "w"),
    ("偏", ""),
    ("风", ""),
    ("風", ""),
];

/// `o` is the letter that O stands for.
pub fn degrees(cell: &str, o: &str) -> Option<f64> {
    let key = vocabulary::key(cell);
    let translated = || SPELLINGS.iter().fold(key.clone(), |key, (word, letter)| key.replace(word, letter));
    point(&key).or_else(|| point(&translated().replace('o', o)))
}

fn point(letters: &str) -> Option<f64> {
    let count = |text: &str, letter: u8| text.bytes().filter(|own| *own == letter).count();
    let same = |point: &&str| {
        point.len() == letters.len()
            && point.bytes().all(|letter| count(point, letter) == count(letters, letter))
    };
    POINTS.iter().position(same).map(|at| at as f64 * 22.5)
}

/// O is east in German and Dutch, which write W for west, and west in the languages that write E for east.
pub fn meaning_of_o(head: &Head, column: usize) -> &'static str {
    let has = |letter: &str| {
        head.column(column).any(|(cell, _)| cell.len() <= 3 && cell.to_ascii_lowercase().contains(letter))
    };
    match (has("e"), has("w")) {
        (true, false) if has("o") => "w",
        (false, true) if has("o") => "e",
        _ => "o",
    }
}
