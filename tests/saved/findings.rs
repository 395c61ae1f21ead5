//! One case for each kind of fault.

use super::subjects::{DATA, MODELS, OUTCOME, SUBJECTS};
use super::uses::exercise;
use super::value::Value;
use hazecast::saved::container::Tag;
use hazecast::{ErrorKind, Result};

/// Uses the first file that has a path with this ending, with every value there changed.
fn altered(tag: Tag, ending: &str, change: &dyn Fn(&mut Value)) -> Result<()> {
    for subject in SUBJECTS.iter() {
        let Some((_, original)) = subject.sections.iter().find(|(own, _)| *own == tag) else { continue };
        let (mut section, mut found) = (original.clone(), false);
        section.walk("", &mut |path, value| {
            if path.ends_with(ending) {
                found = true;
                change(value);
            }
        });
        if found {
            return exercise(subject, tag, &subject.seal(tag, &section));
        }
    }
    panic!("no file has {ending}");
}

#[track_caller]
fn assert_damaged(tag: Tag, ending: &str, change: &dyn Fn(&mut Value)) {
    let error = altered(tag, ending, change).expect_err(ending);
    assert!(error.kind == ErrorKind::SavedFile && error.message.contains("is damaged"), "{ending}: {error}");
}

/// Sets four bytes in a block, at `first` and then `stride` apart.
fn words(first: usize, stride: usize, word: u32) -> impl Fn(&mut Value) {
    move |value| {
        let Value::Block(block) = value else { panic!("{value:?} is no block") };
        block.chunks_mut(stride).for_each(|item| item[first..][..4].copy_from_slice(&word.to_le_bytes()));
    }
}

#[test]
fn unaltered_files_are_used() {
    for subject in SUBJECTS.iter() {
        for (tag, section) in &subject.sections {
            assert_eq!(exercise(subject, *tag, &subject.seal(*tag, section)), Ok(()));
        }
    }
}

#[test]
fn lengths_that_disagree_are_refused() {
    for (tag, ending) in [
        (OUTCOME, "/live/upper"),
        (OUTCOME, "/backtest/issued"),
        (OUTCOME, "/withheld"),
        (OUTCOME, "/contests[]/places"),
        (OUTCOME, "/importance/inputs"),
        (OUTCOME, "/places[]/quantities"),
        (MODELS, "/standard/factors"),
        (MODELS, "/Climatology"),
        (MODELS, "/mixes[]/weights"),
        (MODELS, "/linear/slopes"),
        (MODELS, "/network/parameters"),
        (MODELS, "/neighbors/y"),
        (MODELS, "/centres/values"),
        (MODELS, "/stack/members"),
        (MODELS, "/measured"),
        (DATA, "/times/At"),
    ] {
        assert_damaged(tag, ending, &|value| value.shorten(8));
    }
}

#[test]
fn counts_and_positions_out_of_range_are_refused() {
    for (tag, ending, whole) in [
        (OUTCOME, "/horizon", 0),
        (OUTCOME, "/horizon", 1 << 31),
        (OUTCOME, "/contests[]/places[]", 9),
        (OUTCOME, "/grid/start", i64::MAX as u64),
        (MODELS, "/horizon", 1 << 31),
        (MODELS, "/leads/start", 0),
        (MODELS, "/mixes[]/fallback", 99),
        (MODELS, "/differences", 9),
        (MODELS, "/network/hidden[]", 1 << 31),
        (MODELS, "/network/steps", 0),
        (MODELS, "/Wrapped/steps", 1 << 31),
        (MODELS, "/trees[]/depth", 0),
        (DATA, "/step", 0),
        (DATA, "/step", 1 << 31),
    ] {
        assert_damaged(tag, ending, &|value| *value = Value::Whole(whole));
    }
    assert_damaged(MODELS, "/preparation/places", &words(0, 4, 1 << 20));
    assert_damaged(MODELS, "/tree/rows", &words(0, 4, 1 << 20));
}

#[test]
fn a_tree_must_lead_to_its_leaves() {
    let [payload, slot, left] = [0, 4, 8];
    for (field, word) in [(left, 0), (left, 1 << 20), (slot, 1 << 20), (payload, 1 << 20)] {
        assert_damaged(MODELS, "/trees[]/nodes", &words(field, 16, word));
    }
}

#[test]
fn readings_that_are_not_categories_cannot_pass_for_them() {
    assert_damaged(DATA, "/info/kind", &|value| *value = Value::Text("category".to_owned()));
}

#[test]
fn limits_that_are_not_numbers_are_refused() {
    assert_damaged(MODELS, "/preparation/inputs", &words(4, 20, f32::NAN.to_bits()));
}

#[test]
fn a_search_for_neighbours_passes_over_what_is_not_there() {
    for ending in ["/tree/nodes", "/points/values"] {
        assert_eq!(altered(MODELS, ending, &words(0, 4, 0)), Ok(()));
    }
}

#[test]
fn counts_that_are_only_shown_may_be_of_any_size() {
    assert_eq!(
        altered(OUTCOME, "/outliers/below", &|value| *value = Value::Whole(usize::MAX as u64)),
        Ok(())
    );
}
