//! Looks words up in the vocabulary.

use std::hash::Hasher;
use std::sync::OnceLock;

const BUCKETS: usize = 4096;

/// A word in a class. Its place in the list is its rank.
struct Sense {
    word: &'static str,
    class: &'static str,
    /// The place of the next sense in the same bucket.
    next: u16,
}

/// Every import starts by making this, so it is a hash table with no allocation for each word.
struct Words {
    senses: Vec<Sense>,
    /// The place of each bucket's first sense.
    first: Vec<u16>,
}

fn bucket(word: &str) -> usize {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(word.as_bytes());
    hasher.finish() as usize % BUCKETS
}

impl Words {
    #[cfg_attr(for_download, optimize(speed))]
    fn read() -> Self {
        let (mut senses, mut first) = (Vec::with_capacity(BUCKETS), vec![u16::MAX; BUCKETS]);
        for line in include_str!("words.txt").lines().filter(|line| !line.starts_with('#')) {
            let mut parts = line.split_ascii_whitespace();
            let Some(class) = parts.next() else { continue };
            for word in parts {
                senses.push(Sense { word, class, next: 0 });
            }
        }
        for (place, sense) in senses.iter_mut().enumerate().rev() {
            sense.next = std::mem::replace(&mut first[bucket(sense.word)], place as u16);
        }
        Self { senses, first }
    }
}

fn words() -> &'static Words {
    static WORDS: OnceLock<Words> = OnceLock::new();
    WORDS.get_or_init(Words::read)
}

/// The classes of one word, each with the word's place in the list.
#[derive(Clone, Debug, Default)]
pub struct Senses(Option<usize>);

impl Senses {
    pub fn of(word: &str) -> Self {
        Self::from_place(word, words().first[bucket(word)])
    }

    fn from_place(word: &str, mut place: u16) -> Self {
        while let Some(sense) = words().senses.get(usize::from(place)) {
            if sense.word == word {
                return Self(Some(place.into()));
            }
            place = sense.next;
        }
        Self(None)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl Iterator for Senses {
    type Item = (&'static str, usize);

    fn next(&mut self) -> Option<Self::Item> {
        let place = self.0?;
        let Sense { word, class, next } = words().senses[place];
        *self = Self::from_place(word, next);
        Some((class, place))
    }
}
