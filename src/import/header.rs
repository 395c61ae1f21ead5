//! Reads the rows above a body: what each column is called, and what the titles add.

use super::Layout;
use super::head::{Head, Line};
use super::look::Look;
use super::vocabulary::{self, Name};
use crate::data::HOUR;

const MOST_HEADER_ROWS: usize = 8;

#[derive(Clone, Default)]
pub struct Heading {
    /// What a Layout calls the column: its text, with its position if that is empty or taken.
    pub key: String,
    pub text: String,
    pub name: Name,
    /// From a row of units.
    pub unit: Option<Name>,
    /// From a row of sites.
    pub site: Option<String>,
}

#[derive(Default)]
pub struct Header {
    pub columns: Vec<Heading>,
    /// The main row, which may be repeated further down.
    pub row: Option<Line>,
    /// Every name in the header's rows, to recognise a publisher by.
    pub names: Vec<String>,
    /// Where the body starts in the text, and how many rows come before it.
    pub body: (usize, usize),
    /// The other rows above the body.
    pub titles: Vec<Name>,
    pub site: Option<String>,
    /// A lone cell right above the header, which names a site if stacked blocks each have one.
    pub caption: Option<String>,
    pub utc_offset: Option<i64>,
}

impl Header {
    pub fn read(head: &Head, layout: &Layout) -> Self {
        let above = &head.above;
        let mut block = if layout.header_row == Some(0) { Vec::new() } else { header_rows(head) };
        let main = match layout.header_row {
            Some(row) => row.checked_sub(1),
            None => block.iter().copied().rev().max_by_key(|&at| familiarity(&above[at])),
        };
        block.retain(|&at| Some(at) != main && main.is_some());
        let is_body = |at: &usize| main.is_some_and(|main| *at > main) && above[*at].count(Look::Number) > 0;
        let first = (0..above.len()).find(is_body).map(|at| &above[at]).or(head.sample.first());
        let row = main.map(|at| above[at].clone());
        let width = match &row {
            Some(row) => block.iter().map(|&at| above[at].cells.len()).fold(row.cells.len(), usize::max),
            None => head.sample.iter().map(|line| line.cells.len()).max().unwrap_or(0),
        };
        let parts =
            |column: usize| main.iter().chain(&block).map(|&at| above[at].cell(column)).collect::<Vec<_>>();
        let mut header = Self {
            columns: (0..width).map(|column| heading(&parts(column))).collect(),
            names: (0..width)
                .flat_map(parts)
                .flat_map(|text| [bare(text), vocabulary::key(text), text.to_owned()])
                .collect(),
            body: first.map_or((0, 0), |line| line.place),
            row,
            ..Self::default()
        };
        if has_row_names(head, width) {
            header.columns.insert(0, Heading::default());
        }
        let top = block.iter().copied().chain(main).min().unwrap_or(above.len());
        let others = || above.iter().enumerate().filter(|(at, _)| Some(*at) != main);
        header.titles = others()
            .take(60)
            .filter(|(at, _)| !block.contains(at))
            .map(|(_, line)| Name::new(&line.cells.join(" ")))
            .collect();
        let all_utc = |at: usize| {
            header.columns[at].name.rank("zone").is_some()
                && head.sample.iter().all(|line| line.cell(at) == "UTC")
        };
        header.utc_offset = stated_offset(above).or((0..width).any(all_utc).then_some(0));
        header.caption = top.checked_sub(1).and_then(|at| caption(&above[at].cells));
        let labelled = others().filter_map(|(at, line)| Some((site_label(&line.cells)?, at))).min();
        let repeats = header.repeats_quantities();
        match labelled {
            Some(((_, from), at))
                if (repeats || block.contains(&at)) && filled(&above[at].cells[from..]).count() > 1 =>
            {
                header.spread_sites(&above[at], from);
            }
            _ if repeats && main.is_some() => {
                let mut candidates = block.iter().copied().chain(main).chain(top.checked_sub(1));
                // Tables that stand side by side have their names above their dates.
                let first = &header.columns[0].text;
                let from = usize::from(
                    first.is_empty() || header.columns[1..].iter().all(|column| column.text != *first),
                );
                if let Some(at) = candidates.find(|&at| names_sites(&above[at], from)) {
                    header.spread_sites(&above[at], from);
                }
            }
            _ => header.site = labelled.and_then(|(_, at)| labelled_site(&above[at].cells)),
        }
        let mut taken = std::collections::HashSet::new();
        for (at, column) in header.columns.iter_mut().enumerate() {
            let unique = !column.text.is_empty() && taken.insert(column.text.clone());
            column.key = if unique {
                column.text.clone()
            } else {
                format!("{} #{}", column.text, at + 1).trim().to_owned()
            };
        }
        header
    }

    pub fn keys(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.key.clone()).collect()
    }

    /// The first cell of a row of dates, which may say what the table holds.
    pub fn corner(&self) -> Option<&Name> {
        self.row
            .as_ref()
            .filter(|row| row.count(Look::Date) > 1)
            .and(self.columns.first())
            .map(|column| &column.name)
    }

    /// The first few keys, for a message.
    pub fn list(&self) -> String {
        super::notes::list(&self.columns.iter().map(|column| column.key.as_str()).collect::<Vec<_>>())
    }

    /// Whether a row has the same names as the main row.
    pub fn matches(&self, cells: &[String]) -> bool {
        self.row.as_ref().is_some_and(|row| filled(&row.cells).eq(filled(cells)))
    }

    fn repeats_quantities(&self) -> bool {
        let named = self.columns.iter().filter(|column| column.name.meaning().quantity.is_some());
        let named: Vec<&str> = named.take(200).map(|column| column.name.key.as_str()).collect();
        (1..named.len()).any(|at| named[..at].contains(&named[at]))
    }

    /// A name stands for its column and the empty ones to its right, as in merged cells.
    fn spread_sites(&mut self, line: &Line, from: usize) {
        let mut site = None;
        for (at, column) in self.columns.iter_mut().enumerate().skip(from) {
            site = Some(line.cell(at)).filter(|name| !name.is_empty()).or(site);
            column.site = site.map(String::from);
        }
    }
}

/// The rows just above the body that span its columns, the nearest first.
fn header_rows(head: &Head) -> Vec<usize> {
    let width = head.sample.iter().map(|line| line.cells.len()).max().unwrap_or(0);
    let used: Vec<usize> = (0..width).filter(|&at| head.column(at).next().is_some()).skip(1).collect();
    let spans = |line: &Line| {
        let named = used.iter().filter(|&&at| !line.cell(at).is_empty()).count();
        let dated = line.count(Look::Date) == 1;
        !line.is_blank() && !dated && (named * 2 >= used.len().max(1) || familiarity(line) > 2)
    };
    let upward =
        (0..head.above.len()).rev().take(3 * MOST_HEADER_ROWS).skip_while(|&at| !spans(&head.above[at]));
    upward.take_while(|&at| spans(&head.above[at])).take(MOST_HEADER_ROWS).collect()
}

/// How much a row looks like the names of columns.
fn familiarity(line: &Line) -> usize {
    let score = |(_, cell): (usize, &str)| {
        let name = Name::new(cell);
        let known = ["site", "parameter", "value", "unit"].iter().any(|class| name.rank(class).is_some());
        if name.is_about_time() { 2 } else { usize::from(known || name.meaning().quantity.is_some()) }
    };
    line.words().take(100).map(score).sum::<usize>() + line.count(Look::Date)
}

/// `parts` are the column's cells in the header's rows, the main one first.
fn heading(parts: &[&str]) -> Heading {
    let names = parts.iter().filter(|text| !text.is_empty()).map(|text| (*text, Name::new(text)));
    let is_unit = |(text, name): &(&str, Name)| {
        name.is_only_unit() && (parts.len() > 1 && *text != parts[0] || name.key.len() > 2 && parts.len() > 1)
    };
    let (units, names): (Vec<_>, Vec<_>) = names.partition(is_unit);
    let mut names = names.into_iter();
    let (mut text, mut name) = names.next().unwrap_or_default();
    if name.meaning().quantity.is_none() && !name.is_about_time() && !name.has("flag") {
        (text, name) = names.find(|(_, name)| name.meaning().quantity.is_some()).unwrap_or((text, name));
    }
    // "Max" or "Flag" in a row of its own belongs to the name, and is not a site.
    let mut text = text.to_owned();
    let is_aspect =
        |part: &&&str| vocabulary::is("aspect", &vocabulary::key(part)) && !text.ends_with(**part);
    if let Some(aspect) = parts.iter().find(is_aspect).filter(|_| name.meaning().quantity.is_some()) {
        text = format!("{text} {aspect}");
        name = Name::new(&text);
    }
    Heading { text, name, unit: units.into_iter().next().map(|(_, unit)| unit), ..Heading::default() }
}

/// R writes row names without a header cell for them.
fn has_row_names(head: &Head, width: usize) -> bool {
    head.look(0) == Look::Number
        && head.sample.iter().all(|line| line.cells.len() == width + 1)
        && head.column(width).next().is_some()
}

fn names_sites(line: &Line, from: usize) -> bool {
    let names: Vec<Name> =
        line.words().filter(|(at, _)| *at >= from).map(|(_, cell)| Name::new(cell)).collect();
    let differ = names.iter().any(|name| name.key != names[0].key);
    differ && names.iter().all(|name| !name.is_only_unit() && name.meaning().quantity.is_none())
}

fn filled(cells: &[String]) -> impl Iterator<Item = &String> {
    cells.iter().filter(|cell| !cell.is_empty())
}

fn bare(text: &str) -> String {
    Name::new(text).bare
}

/// The rank of a label such as "Site:" that starts a row, and the column from which names follow.
fn site_label(cells: &[String]) -> Option<(usize, usize)> {
    let at = cells.iter().position(|cell| !cell.is_empty())?;
    let rank = vocabulary::rank("site", &vocabulary::key(cells[at].split(':').next()?))?;
    let is_header = |name: String| vocabulary::is("meta", &vocabulary::key(&name));
    labelled_site(cells).filter(|name| !is_header(name.clone())).map(|_| (rank, at + 1))
}

fn labelled_site(cells: &[String]) -> Option<String> {
    let mut cells = filled(cells);
    let inside = cells.next()?.split_once(':').map(|(_, name)| name.trim()).filter(|name| !name.is_empty());
    // More labels may follow in the same cell, after a wide gap.
    let inside = inside.map(|name| {
        name.split_once("  ").filter(|(_, rest)| rest.contains(':')).map_or(name, |(name, _)| name)
    });
    inside.or(cells.next().map(String::as_str)).map(String::from)
}

/// The site that a row between blocks names, if it does.
pub fn caption(cells: &[String]) -> Option<String> {
    if site_label(cells).is_some() {
        return labelled_site(cells);
    }
    let [text] = filled(cells).collect::<Vec<_>>()[..] else { return None };
    let mut words = text.split(|c: char| !c.is_alphanumeric()).map(vocabulary::key);
    let is_year = |word: &str| word.parse().is_ok_and(|year: u32| (1950..2100).contains(&year));
    let other = words.any(|word| vocabulary::month(&word).is_some() || is_year(&word) || word == "page");
    (!other && Look::of(text) == Look::Text && !text.starts_with('#')).then(|| text.clone())
}

/// From a small table of metadata, with the value below its name.
fn stated_offset(above: &[Line]) -> Option<i64> {
    let offset = above.windows(2).find_map(|pair| {
        let at = pair[0].cells.iter().position(|cell| cell == "utc_offset_seconds")?;
        pair[1].cell(at).parse::<i64>().ok()
    });
    offset.filter(|offset| (-14 * HOUR..=14 * HOUR).contains(offset))
}
