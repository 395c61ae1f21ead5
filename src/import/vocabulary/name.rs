//! Reads a header or a parameter's name: which quantity, which statistic, which unit.

use super::{Senses, key, plain};
use crate::data::{DAY, Kind, POLLUTANTS, Sensor, Statistic, convert};

/// The most tokens that one word of the vocabulary spans.
const LONGEST_WORD: usize = 8;
/// Longer text is a sentence, and only its start is read.
const LONGEST_NAME: usize = 300;

/// Text cut into the longest words that the vocabulary knows.
#[derive(Clone, Debug, Default)]
pub struct Name {
    /// The whole text as one word.
    pub key: String,
    /// The same without what follows a bracket or a double slash (a translation).
    pub bare: String,
    words: Vec<Word>,
}

#[derive(Clone, Debug)]
struct Word {
    /// Where it starts in the text, in bytes.
    start: usize,
    senses: Senses,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Averaging {
    nowcast: bool,
    hours_8: bool,
    hours_24: bool,
    running: bool,
    max: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub quantity: Option<String>,
    pub sub_index: bool,
    pub averaging: Averaging,
    pub sensor: Option<Sensor>,
    /// How many words are left unexplained. Of two columns for one quantity, the plainer gets its name.
    pub oddness: usize,
    /// The bytes of unknown words before the quantity, which may name a site.
    pub prefix: usize,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let text = &text[..text.floor_char_boundary(LONGEST_NAME)];
        let tokens = tokens(text);
        let (mut words, mut at) = (Vec::new(), 0);
        while at < tokens.len() {
            let (mut joined, mut best) = (String::new(), (1, Senses::default()));
            for (count, (_, token)) in tokens[at..].iter().take(LONGEST_WORD).enumerate() {
                joined.push_str(token);
                let found = Senses::of(&joined);
                if !found.is_empty() {
                    best = (count + 1, found);
                }
            }
            words.push(Word { start: tokens[at].0, senses: best.1 });
            at += best.0;
        }
        let head = text.split(['(', '[', '（']).next().and_then(|head| head.split("//").next());
        Self { key: key(text), bare: key(head.unwrap_or(text)), words }
    }

    pub fn has(&self, class: &str) -> bool {
        self.words.iter().any(|word| word.is(class))
    }

    /// The place in a class of the whole name.
    pub fn rank(&self, class: &str) -> Option<usize> {
        super::rank(class, &self.bare)
    }

    /// Whether it is a word of `class` with nothing but a clock or a side of the interval beside it.
    pub fn is_only(&self, class: &str) -> bool {
        let beside = |word: &Word| [class, "utc", "local", "start", "end"].iter().any(|class| word.is(class));
        self.rank(class).is_some() || self.has(class) && self.words.iter().all(beside)
    }

    pub fn is_about_time(&self) -> bool {
        self.has("time") || ["year", "month", "day", "hour"].iter().any(|class| self.is_only(class))
    }

    pub fn is_only_unit(&self) -> bool {
        self.words.iter().any(|word| word.after(':').is_some())
            && self.words.iter().all(|word| word.after(':').is_some() || word.is("neutral"))
    }

    /// The quantity that a title or a file's name mentions, if it mentions one only.
    pub fn sole_quantity(&self) -> Option<&'static str> {
        let mut named = self.words.iter().filter_map(|word| word.after('='));
        let first = named.next()?;
        // In running text, "Co", "temp" and the like are more often something else.
        (named.all(|other| other == first) && !crate::data::WEATHER.contains(&first) && first != "co")
            .then_some(first)
    }

    /// The last unit named that suits the quantity.
    pub fn unit(&self, quantity: Option<&str>) -> Option<String> {
        let last = self.words.len().checked_sub(1)?;
        self.words.iter().enumerate().rev().find_map(|(at, word)| {
            let unit = word.after(':')?.replace('_', " ");
            let fits = match quantity {
                // "In" is a unit only at the end, and short units are too easily something else.
                _ if unit == "in" && at < last => false,
                Some(quantity) => suits(quantity, &unit),
                None if self.bare != self.key => at == last || unit.len() > 2,
                None => at == last && (unit.len() > 2 || unit == "%"),
            };
            fits.then_some(unit)
        })
    }

    /// The part of its own `text` that stands on one side of the quantity and could name a place.
    pub fn place<'a>(&self, text: &'a str) -> Option<&'a str> {
        let is_quantity = |word: &Word| word.after('=').or(word.after('?')).is_some();
        let is_left = |word: &Word| !is_quantity(word) && !word.qualifies();
        let (first, last) = (self.words.iter().position(is_left)?, self.words.iter().rposition(is_left)?);
        let end = |at: usize| self.words.get(at + 1).map_or(text.len(), |next| next.start);
        let mut is_name = false;
        for at in first..=last {
            let word = &self.words[at];
            if word.after('=').is_some() || word.is_any(&["variant", "sensor", "flag", "aspect", "summary"]) {
                return None;
            }
            let letters = text[word.start..end(at)].trim_matches(|c: char| !c.is_alphabetic());
            is_name |= letters.len() > 2 && (word.senses.is_empty() || word.is_any(&["site", "value"]));
        }
        is_name.then(|| {
            text[self.words[first].start..end(last)].trim_end_matches(|c: char| !c.is_alphanumeric())
        })
    }

    pub fn meaning(&self) -> Meaning {
        let averaging = Averaging {
            nowcast: self.has("nowcast"),
            hours_8: self.has("8h"),
            hours_24: self.has("24h"),
            running: self.has("running"),
            max: self.has("max"),
        };
        let sensors = [("cf1", Sensor::Cf1), ("atm", Sensor::Atm), ("sensor", Sensor::Other)];
        let sensor = sensors.into_iter().find(|(class, _)| self.has(class)).map(|(_, sensor)| sensor);
        let mut meaning = Meaning { averaging, sensor, ..Meaning::default() };
        let named =
            |mark| self.words.iter().enumerate().filter_map(move |(at, word)| Some((at, word.after(mark)?)));
        let left = |at: usize| {
            self.words.iter().enumerate().filter(|(i, word)| *i != at && !word.qualifies()).count()
        };
        let found =
            named('=').find(|(_, quantity)| *quantity != "aqi").or_else(|| named('=').next()).or_else(|| {
                let unit_fits = |quantity| named(':').next().is_none() || self.unit(Some(quantity)).is_some();
                named('?').find(|(at, quantity)| left(*at) == 0 && unit_fits(quantity))
            });
        let Some((at, quantity)) = found else { return meaning };
        let pollutant = POLLUTANTS.contains(&quantity);
        let other_statistic = averaging.max && !(pollutant && (averaging.hours_8 || averaging.hours_24));
        if self.has("other") || other_statistic {
            return meaning;
        }
        let index = self.has("=aqi") || self.has("subindex") && pollutant;
        meaning.sub_index = index || quantity == "aqhi";
        meaning.quantity = Some(quantity.to_owned());
        meaning.oddness =
            self.words.iter().filter(|word| !word.qualifies() && word.after('=') != Some(quantity)).count();
        if self.words[..at].iter().any(|word| !word.qualifies() && word.after('=').is_none()) {
            meaning.prefix = self.words[at].start;
        }
        meaning
    }
}

impl Word {
    fn is(&self, class: &str) -> bool {
        self.senses.clone().any(|sense| sense.0 == class)
    }

    fn is_any(&self, classes: &[&str]) -> bool {
        classes.iter().any(|class| self.is(class))
    }

    /// Whether it is a unit, a statistic or the like, which leaves a quantity what it is.
    fn qualifies(&self) -> bool {
        self.after(':').is_some()
            || self.is_any(&["neutral", "nowcast", "8h", "24h", "running", "max", "cf1", "atm"])
    }

    /// The rest of the first class that starts with `mark`.
    fn after(&self, mark: char) -> Option<&'static str> {
        self.senses.clone().find_map(|sense| sense.0.strip_prefix(mark))
    }
}

impl Averaging {
    /// The same words mean different things in hourly and in daily data.
    pub fn statistic(self, step: i64) -> Statistic {
        let daily = step >= DAY;
        match self {
            Self { nowcast: true, .. } => Statistic::Nowcast,
            Self { hours_8: true, .. } if self.max || self.hours_24 && !self.running => Statistic::DailyMax8h,
            Self { hours_8: true, .. } if daily && !self.running => Statistic::DailyMax8h,
            Self { hours_8: true, .. } => Statistic::Running8h,
            Self { max: true, .. } => Statistic::DailyMax1h,
            Self { hours_24: true, .. } if !daily => Statistic::Running24h,
            _ => Statistic::Mean,
        }
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }
}

impl Meaning {
    pub fn of(quantity: &str) -> Self {
        Self {
            quantity: Some(quantity.to_owned()),
            sub_index: matches!(quantity, "aqi" | "aqhi"),
            ..Self::default()
        }
    }

    pub fn kind(&self) -> Kind {
        match &self.quantity {
            _ if self.sub_index => Kind::SubIndex,
            Some(quantity) if POLLUTANTS.contains(&quantity.as_str()) => Kind::Concentration,
            _ => Kind::Measurement,
        }
    }
}

/// Whether a quantity can be measured in a unit.
pub fn suits(quantity: &str, unit: &str) -> bool {
    let usual = match quantity {
        "temperature" | "dew_point" => "C",
        "humidity" => "%",
        "pressure" => "hPa",
        "wind_speed" => "m/s",
        "wind_direction" => "deg",
        "precipitation" if unit == "mm/h" => return true,
        "precipitation" => "mm",
        "aqi" | "aqhi" => return false,
        _ if POLLUTANTS.contains(&quantity) => "ug/m3",
        _ => return true,
    };
    convert(1.0, quantity, unit, usual, 25.0).is_some()
}

/// Runs of letters, runs of digits and single CJK characters, each with its place in the text.
fn tokens(text: &str) -> Vec<(usize, String)> {
    let mut tokens: Vec<(usize, String)> = Vec::new();
    let mut previous = ' ';
    for (at, original) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + original.len_utf8()..]);
        let odd = |c: char| !c.is_ascii() || c == '?';
        let spelled = match original {
            '㎍' => "ug",
            '㎎' => "mg",
            '㎥' => "m3",
            '℃' => "degc",
            '℉' => "degf",
            '°' | 'º' => "deg",
            '%' => "percent",
            // A wrong encoding turns the µ and ³ of µg/m³ into one or two other characters.
            c if odd(c) && (after.starts_with("g/m") || after.starts_with("G/M")) => "u",
            c if odd(c) && after.starts_with("/m") && !matches!(c, '米' | '克') => "ug",
            c if odd(c) && (before.ends_with("g/m") || before.ends_with("G/M")) => "3",
            'Â' | 'Î' | 'Ã' | '‚' if after.starts_with(odd) => continue,
            '³' if !before.ends_with(|c: char| c.is_ascii()) && !before.ends_with('м') => continue,
            _ => "",
        };
        let c = plain(original);
        if !spelled.is_empty() {
            tokens.push((at, spelled.to_owned()));
            previous = ' ';
            continue;
        }
        if c.is_alphanumeric() {
            let joins = previous.is_alphanumeric()
                && previous.is_numeric() == c.is_numeric()
                && c.max(previous) < '\u{2e80}'
                && !(previous.is_lowercase() && c.is_uppercase());
            match tokens.last_mut() {
                Some((_, token)) if joins => token.extend(c.to_lowercase()),
                _ => tokens.push((at, c.to_lowercase().collect())),
            }
        }
        previous = c;
    }
    if text.contains("<sub>") {
        tokens.retain(|(_, token)| token != "sub");
    }
    // PM1.0 is not PM10, and PM10.0 is.
    tokens.dedup_by(|(_, token), (_, before)| token == "0" && before.starts_with(char::is_numeric));
    tokens
}
