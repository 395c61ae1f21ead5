//! Decides which parts of which files belong to one site.

use super::limits::Budget;
use super::notes::Notes;
use super::table::Table;
use super::vocabulary::{self, Name};
use crate::Result;
use crate::data::{Clock, DAY, Series, average};
use std::collections::HashMap;

/// Files that follow one another within this time continue one record.
const LONGEST_PAUSE: i64 = 7 * DAY;

/// One table's series for one site, with the clock that they are on.
#[derive(Clone)]
pub struct Piece {
    pub file: usize,
    pub series: Vec<Series>,
    pub clock: Clock,
    pub utc_offset: Option<i64>,
    /// Times in UTC, each with the offset of the stamps from then on.
    pub offsets: Vec<(i64, i64)>,
}

pub struct Gathering {
    pub name: String,
    pub pieces: Vec<Piece>,
    /// For a site that is named by its files: what their names have in common.
    stem: Option<String>,
    /// Whether it comes from files without any pollutant.
    weather: bool,
}

impl Piece {
    pub fn has_pollution(&self) -> bool {
        self.series.iter().any(|series| series.info.is_pollution())
    }

    fn span(&self) -> (i64, i64) {
        let spans = self.series.iter().filter_map(Series::span);
        spans.fold((i64::MAX / 2, i64::MIN / 2), |(first, last), span| {
            (first.min(span.0.0), last.max(span.1.0))
        })
    }

    /// How many readings of one quantity and time the two have, and how many of those are equal.
    fn overlap(&self, other: &Self) -> (usize, usize) {
        let (mine, theirs, mut common, mut equal) = (self.span(), other.span(), 0, 0);
        for series in self.series.iter().filter(|_| mine.0 <= theirs.1 && theirs.0 <= mine.1) {
            let Some(twin) = other.series.iter().find(|twin| twin.info.quantity == series.info.quantity)
            else {
                continue;
            };
            let shared = series.readings().filter(|(time, _)| (theirs.0..=theirs.1).contains(&time.0));
            for (time, value) in shared.take(200) {
                common += 1;
                equal += usize::from(twin.value_at(time) == value);
            }
        }
        (common, equal)
    }
}

impl Gathering {
    /// Whether a piece disagrees with this site about the same times.
    fn contradicts(&self, piece: &Piece) -> bool {
        // Downloads that follow on may share an hour or two, averaged differently.
        let seam = piece.series.iter().map(|series| (series.values.len() / 4).min(2)).sum();
        let mut overlaps = self.pieces.iter().map(|own| own.overlap(piece));
        overlaps.any(|(common, equal)| common > seam && equal * 10 < common * 8)
    }

    fn is_continued_by(&self, piece: &Piece) -> bool {
        let (first, last) = piece.span();
        let quantities = |piece: &Piece| {
            piece.series.iter().map(|series| series.info.quantity.clone()).collect::<Vec<_>>()
        };
        let touches =
            |own: &Piece| own.span().0 - LONGEST_PAUSE <= last && first <= own.span().1 + LONGEST_PAUSE;
        self.pieces.iter().any(|own| touches(own) && quantities(own) == quantities(piece))
    }
}

/// The words of a file's name that could name a place: no dates, quantities or words such as "export".
fn stem(title: &str) -> String {
    let (mut words, mut in_date) = (Vec::new(), false);
    let title = title.rsplit_once(" (").filter(|(_, copy)| copy.len() <= 3).map_or(title, |(title, _)| title);
    let title = title.replace("2.5", "25").replace("2_5", "25");
    for word in title.split(|c: char| !c.is_alphanumeric()) {
        let bare = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let digits = &word[bare.len()..];
        let is_year =
            matches!(digits.len(), 4 | 6 | 8..) && (digits.starts_with("19") || digits.starts_with("20"));
        let is_month = vocabulary::month(&vocabulary::key(bare)).is_some();
        in_date = is_year || is_month || in_date && bare.is_empty() && digits.len() <= 2;
        let word = if in_date { bare } else { word };
        let generic = vocabulary::is("generic", &vocabulary::key(word));
        if !word.is_empty() && !is_month && !generic && Name::new(word).meaning().quantity.is_none() {
            words.push(word);
        }
    }
    words.join(" ")
}

pub fn gather(tables: Vec<Table>, budget: &mut Budget, notes: &mut Notes) -> Result<Vec<Gathering>> {
    let mut sites: Vec<Gathering> = Vec::new();
    let mut by_name: HashMap<Vec<u8>, usize> = HashMap::new();
    let mut unnamed = Vec::new();
    for table in tables {
        let weather =
            table.parts.iter().flat_map(|part| &part.series).all(|series| !series.info.is_pollution());
        let alone = table.parts.len() == 1;
        for part in table.parts {
            let (file, clock, utc_offset) = (table.file, table.clock, table.utc_offset);
            let piece = Piece { file, series: part.series, clock, utc_offset, offsets: part.offsets };
            // Beside columns for several sites, a column without one is weather for them all.
            let weather = weather || part.site.is_none() && !alone && !piece.has_pollution();
            let Some(name) = part.site else {
                unnamed.push((table.title.clone(), piece, weather));
                continue;
            };
            let at = *by_name.entry(vocabulary::folded(&name)).or_insert(sites.len());
            if at == sites.len() {
                sites.push(Gathering { name, pieces: Vec::new(), stem: None, weather });
            }
            sites[at].weather &= weather;
            sites[at].pieces.push(piece);
        }
    }
    let named = sites.len();
    for (title, piece, weather) in unnamed {
        let stem = stem(&title);
        let same_stem = |site: &Gathering| {
            site.stem.as_ref().is_some_and(|own| own.to_lowercase() == stem.to_lowercase())
        };
        let fits = |site: &Gathering| site.weather == weather && !site.contradicts(&piece);
        let home = (named..sites.len()).find(|&at| same_stem(&sites[at]) && fits(&sites[at]));
        match home {
            Some(at) => {
                if !stem.is_empty() {
                    sites[at].name = stem;
                }
                sites[at].pieces.push(piece);
            }
            None => sites.push(Gathering { name: title, pieces: vec![piece], stem: Some(stem), weather }),
        }
    }
    if sites.len() > 1 {
        join_continuations(&mut sites, named, notes);
        share_weather(&mut sites, budget, notes)?;
    }
    let mut taken: HashMap<Vec<u8>, usize> = HashMap::new();
    for site in &mut sites {
        let count = taken.entry(site.name.clone().into_bytes()).or_insert(0);
        *count += 1;
        if *count > 1 {
            site.name = format!("{} ({count})", site.name);
        }
        if site.stem.is_some() && site.pieces.len() > 1 {
            notes.say("sites", format!("{} tables are joined as the site \"{}\". To keep them apart, give each a \"site\" in its Layout.", site.pieces.len(), site.name));
        }
    }
    Ok(sites)
}

/// Files with unrelated names are one site if each only continues the others.
fn join_continuations(sites: &mut Vec<Gathering>, named: usize, notes: &mut Notes) {
    for weather in [false, true] {
        let mut order: Vec<usize> = (named..sites.len()).filter(|&at| sites[at].weather == weather).collect();
        let starts: Vec<f64> = order.iter().map(|&at| sites[at].pieces[0].span().0 as f64).collect();
        order = crate::math::order(&starts).into_iter().map(|at| order[at]).collect();
        let follows = |pair: &[usize]| {
            let (before, after) = (&sites[pair[0]], &sites[pair[1]]);
            after.pieces.iter().any(|piece| before.is_continued_by(piece))
                && !after.pieces.iter().any(|piece| before.contradicts(piece))
        };
        if order.len() > 1 && order.windows(2).all(follows) {
            for &at in &order[1..] {
                let pieces = std::mem::take(&mut sites[at].pieces);
                sites[order[0]].pieces.extend(pieces);
            }
            sites.retain(|site| !site.pieces.is_empty());
        } else if order.len() > 1 && !weather {
            notes.say("sites", "Files that name no site are each taken as one. To join some, give them the same \"site\" in their Layouts.");
        }
    }
}

/// Weather goes to the sites whose names it shares, or to all if there is only one set of it.
fn share_weather(sites: &mut Vec<Gathering>, budget: &mut Budget, notes: &mut Notes) -> Result<()> {
    if sites.iter().all(|site| site.weather == sites[0].weather) {
        return Ok(());
    }
    let sets: Vec<Gathering> = sites.extract_if(.., |site| site.weather).collect();
    let (alone, mut unshared) = (sets.len() == 1, Vec::new());
    let words = |site: &Gathering| {
        stem(&site.name).split(' ').map(vocabulary::key).filter(|word| !word.is_empty()).collect::<Vec<_>>()
    };
    let site_words: Vec<Vec<String>> = sites.iter().map(words).collect();
    for set in sets {
        let own = words(&set);
        let within =
            |some: &[String], all: &[String]| !some.is_empty() && some.iter().all(|word| all.contains(word));
        let mut homes: Vec<usize> = (0..sites.len())
            .filter(|&at| within(&own, &site_words[at]) || within(&site_words[at], &own))
            .collect();
        if homes.is_empty() && (alone || sites.len() == 1 && set.stem.is_some()) {
            homes =
                (0..sites.len()).filter(|&at| sites[at].pieces.iter().any(Piece::has_pollution)).collect();
        }
        if homes.is_empty() {
            notes.say("sites", format!("The weather in \"{}\" matches no site. To join it to one, give it that \"site\" in its Layout.", set.name));
            unshared.push(set);
            continue;
        }
        notes.count("weather", &format!("Sites that get the weather in \"{}\"", set.name), homes.len());
        let series = set.pieces.iter().flat_map(|piece| &piece.series);
        let readings: usize = series.map(|series| average::count(&series.values)).sum();
        budget.readings = budget.readings.saturating_add(readings.saturating_mul(homes.len() - 1));
        budget.check()?;
        for at in homes {
            // What a site measures itself is not mixed with what was measured elsewhere.
            let own: Vec<String> = sites[at]
                .pieces
                .iter()
                .flat_map(|piece| &piece.series)
                .map(|series| series.info.quantity.clone())
                .collect();
            for mut piece in set.pieces.iter().cloned() {
                for info in piece
                    .series
                    .iter_mut()
                    .map(|series| &mut series.info)
                    .filter(|info| own.contains(&info.quantity))
                {
                    info.quantity = format!("{} ({})", info.column, set.name);
                }
                sites[at].pieces.push(piece);
            }
        }
    }
    sites.extend(unshared);
    Ok(())
}
