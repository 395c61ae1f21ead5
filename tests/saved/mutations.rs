//! Numbers, lengths, positions and variants are changed at random.

use super::subjects::SUBJECTS;
use super::uses::exercise;
use super::value::Value;
use hazecast::ErrorKind;
use hazecast::math::Rng;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

const WHOLES: [u64; 10] = [0, 1, 2, 7, 255, 100_000, 1 << 31, u32::MAX as u64, i64::MAX as u64, u64::MAX];
const NUMBERS: [f64; 10] = [0.0, -1.0, 1e-320, 1e-30, 1e9, 3e38, -1e308, f64::MAX, f64::INFINITY, f64::NAN];
const WORDS: [&str; 20] = [
    "",
    "年",
    "hour",
    "day",
    "end",
    "category",
    "sub-index",
    "pm25",
    "aqi",
    "wind_direction",
    "hk",
    "baseline",
    "Lstm",
    "Gru",
    "Softmax",
    "Persistence",
    "Cells",
    "Stack",
    "Rose",
    "Taylor",
];

fn pick<T: Clone>(choices: &[T], rng: &mut Rng) -> T {
    choices[rng.below(choices.len())].clone()
}

fn resize<T: Clone>(items: &mut Vec<T>, unit: usize, rng: &mut Rng) {
    let unit = unit.min(items.len());
    match rng.below(5) {
        0 => items.clear(),
        1 => items.truncate(unit),
        2 => items.truncate(items.len() - unit),
        3 => items.extend_from_within(..unit),
        _ => items.extend_from_within(..),
    }
}

fn overwrite(block: &mut [u8], rng: &mut Rng) {
    let bytes = match rng.below(5) {
        0 => (pick(&NUMBERS, rng) as f32).to_le_bytes().to_vec(),
        1 => pick(&NUMBERS, rng).to_le_bytes().to_vec(),
        2 => pick(&WHOLES, rng).to_le_bytes().to_vec(),
        _ => (pick(&WHOLES, rng) as u32).to_le_bytes().to_vec(),
    };
    let mut places: Vec<_> = block.chunks_exact_mut(bytes.len()).collect();
    let count = places.len();
    match rng.below(4) {
        0 => places.iter_mut().for_each(|place| place.copy_from_slice(&bytes)),
        _ if count == 0 => {}
        1 => places[rng.below(count.min(12))].copy_from_slice(&bytes),
        _ => places[rng.below(count)].copy_from_slice(&bytes),
    }
}

/// `donor` is another value with the same key, which may be another variant.
fn mutate(value: &mut Value, donor: &Value, rng: &mut Rng) {
    match value {
        _ if rng.below(6) == 0 && value != donor => *value = donor.clone(),
        Value::Flag(flag) => *flag = !*flag,
        Value::Whole(whole) if rng.below(3) == 0 => *whole = whole.wrapping_add_signed(pick(&[-1, 1], rng)),
        Value::Whole(_) if rng.below(6) == 0 => {
            *value = Value::Negative(pick(&[-1, -1 << 39, i64::MIN], rng))
        }
        Value::Nil | Value::Whole(_) | Value::Negative(_) => *value = Value::Whole(pick(&WHOLES, rng)),
        Value::Number(number) => *number = pick(&NUMBERS, rng),
        Value::Text(text) => *text = pick(&WORDS, rng).to_owned(),
        Value::Block(block) if rng.below(2) == 0 => overwrite(block, rng),
        Value::Block(block) => resize(block, pick(&[4, 8, 16, 20, 64, 256], rng), rng),
        Value::List(items) if rng.below(6) == 0 => items.reverse(),
        Value::List(items) => resize(items, 1, rng),
        Value::Map(_) => *value = Value::Nil,
    }
}

/// Changes one or all of the values at one path, and returns it. Rare paths are as likely as common ones.
fn alter(section: &mut Value, near: &str, rng: &mut Rng) -> String {
    let mut counts = BTreeMap::new();
    section.walk("", &mut |path, _| {
        if path.starts_with(near) {
            *counts.entry(path.to_owned()).or_insert(0) += 1;
        }
    });
    let Some((chosen, &count)) = counts.iter().nth(rng.below(counts.len().max(1))) else {
        return String::new();
    };
    let (key, mut donor, mut seen) = (chosen.rsplit('/').next(), Value::Nil, 0);
    section.walk("", &mut |path, value| {
        if path.rsplit('/').next() == key {
            seen += 1;
            if rng.below(seen) == 0 {
                donor = value.clone();
            }
        }
    });
    let (all, place, mut at) = (rng.below(4) == 0, rng.below(count), 0);
    section.walk("", &mut |path, value| {
        if path == chosen {
            if all || at == place {
                mutate(value, &donor, rng);
            }
            at += 1;
        }
    });
    chosen.clone()
}

/// `HAZECAST_FUZZ` sets the number of cases, for a longer run.
#[test]
fn altered_files_never_panic() {
    let cases = std::env::var("HAZECAST_FUZZ").map_or(1000, |cases| cases.parse().unwrap());
    let (mut used, mut panicked) = (0, Vec::new());
    for case in 0..cases {
        let mut rng = Rng::new(case);
        let subject = &SUBJECTS[rng.below(SUBJECTS.len())];
        let (tag, mut section) = pick(&subject.sections, &mut rng);
        let path = alter(&mut section, "", &mut rng);
        // A second change close by can make two lengths agree again.
        if rng.below(3) == 0 {
            alter(&mut section, path.rsplit_once('/').unwrap_or_default().0, &mut rng);
        }
        let file = subject.seal(tag, &section);
        match catch_unwind(AssertUnwindSafe(|| exercise(subject, tag, &file))) {
            Ok(Ok(())) => used += 1,
            Ok(Err(error)) => assert_ne!(error.kind, ErrorKind::Internal, "case {case}, {path}: {error}"),
            Err(_) => panicked.push(format!("case {case}, {} {path}", tag.escape_ascii())),
        }
    }
    assert!(panicked.is_empty(), "{panicked:#?}");
    assert!(used > cases / 4, "only {used} files were used to the end");
}
