//! Finds where a table's body starts, and takes a sample of it.

use super::look::Look;
use super::number;
use super::rows::Rows;
use super::vocabulary::Name;
use super::{Layout, date};
use crate::math::parse_float;
use crate::{Result, fail};

/// Rows are read in two helpings, since nearly every body starts within the first.
const HELPINGS: [usize; 2] = [60, 1000];
const MOST_CELLS: usize = 200_000;
/// How far below its header a body can start.
const HEADER_REACH: usize = 8;
const SAMPLE_PLACES: usize = 10;
const ROWS_AT_EACH_PLACE: usize = 6;

#[derive(Clone, Default)]
pub struct Line {
    pub cells: Vec<String>,
    pub looks: Vec<Look>,
    /// Where the row starts in the text, and how many rows come before it.
    pub place: (usize, usize),
}

pub struct Head {
    /// Titles and headers.
    pub above: Vec<Line>,
    /// The body's first `run` rows, and then rows from all through the text.
    pub sample: Vec<Line>,
    pub run: usize,
}

impl Line {
    fn next(rows: &mut Rows, above: Option<&Self>) -> Result<Option<Self>> {
        let place = (rows.position, rows.number);
        Ok(rows.advance()?.then(|| {
            let cells = rows.cells();
            let look = |(at, cell): (usize, &String)| match above {
                Some(above) if above.cell(at) == cell => above.look(at),
                _ => Look::of(cell),
            };
            Self { looks: cells.iter().enumerate().map(look).collect(), cells, place }
        }))
    }

    /// Takes numbers such as 20240301 for dates, if they could head a table: all are dates, and no word is about time.
    fn find_compact_dates(&mut self) {
        let fits = |(cell, look): (&String, &Look)| match look {
            Look::Number => date::is_date(cell),
            Look::Text => !Name::new(cell).is_about_time(),
            _ => *look == Look::Empty,
        };
        if self.count(Look::Number) > 1 && self.cells.iter().zip(&self.looks).all(fits) {
            self.looks.iter_mut().filter(|look| **look == Look::Number).for_each(|look| *look = Look::Date);
        }
    }

    pub fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", String::as_str)
    }

    pub fn look(&self, at: usize) -> Look {
        self.looks.get(at).copied().unwrap_or(Look::Empty)
    }

    pub fn count(&self, look: Look) -> usize {
        self.looks.iter().filter(|own| **own == look).count()
    }

    /// Empty, or a rule of dashes.
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| !cell.contains(char::is_alphanumeric))
    }

    pub fn has_data(&self) -> bool {
        self.looks.iter().any(|look| look.is_data())
    }

    /// The cells with words, each with its column.
    pub fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().map(String::as_str).enumerate();
        cells.filter(|(at, cell)| self.looks[*at] == Look::Text && cell.len() < 200)
    }
}

impl Head {
    /// Leaves `rows` anywhere.
    pub fn read(rows: &mut Rows, layout: &Layout) -> Result<Self> {
        let (mut lines, mut cells, mut start) = (Vec::new(), 0, None);
        let given = layout.header_row.unwrap_or(0);
        let mut numbered = false;
        for helping in HELPINGS {
            while lines.len() < helping.saturating_add(given.min(10_000)) && cells < MOST_CELLS {
                let Some(mut line) = Line::next(rows, lines.last())? else { break };
                if !numbered {
                    line.find_compact_dates();
                    numbered = line.count(Look::Number) > 0;
                }
                cells += line.cells.len();
                lines.push(line);
            }
            start = match given {
                0 => find_body(&lines, true),
                _ => (given..lines.len()).find(|&at| lines[at].has_data()),
            };
            if start.is_some_and(|start| start + HEADER_REACH < lines.len()) {
                break;
            }
        }
        let Some(start) = start.or_else(|| find_body(&lines, false).filter(|_| given == 0)) else {
            match lines.iter().filter(|line| !line.is_blank()).count() {
                0 => fail!(BadInput, "The file is empty. Choose a file with a header and rows of readings."),
                _ if given > 0 => {
                    fail!(BadInput, "There are no readings below row {given}. Correct \"headerRow\".")
                }
                1 => fail!(
                    BadInput,
                    "There is a header but no rows below it. Choose a file with readings in it."
                ),
                _ => fail!(
                    BadInput,
                    "There is no table of times and numbers. Each row needs a date and a reading."
                ),
            }
        };
        let mut sample = lines.split_off(start);
        // Rows below a different header belong to another table.
        let is_header = |line: &Line| {
            !line.has_data()
                && line.words().count() > 1
                && line.words().any(|(_, cell)| Name::new(cell).rank("time").is_some())
        };
        let end = sample
            .iter()
            .position(|line| is_header(line) && lines.iter().all(|above| above.cells != line.cells));
        sample.truncate(end.unwrap_or(usize::MAX));
        sample.retain(Line::has_data);
        let (run, width) = (sample.len(), sample.iter().map(|line| line.cells.len()).max().unwrap_or(0));
        let first = sample.first().cloned();
        for place in (2..=SAMPLE_PLACES + 1).rev().filter(|_| end.is_none()) {
            rows.skip(place);
            // A jump can land inside a quoted cell, so faults here say nothing about the file.
            let far = std::iter::from_fn(|| Line::next(rows, first.as_ref()).ok()?).take(if width > 200 {
                1
            } else {
                ROWS_AT_EACH_PLACE
            });
            sample.extend(far.filter(|line| line.has_data() && line.cells.len() <= width));
        }
        Ok(Self { above: lines, sample, run })
    }

    /// The cells of a column that hold anything.
    pub fn column(&self, at: usize) -> impl Iterator<Item = (&str, Look)> {
        let cells = self.sample.iter().map(move |line| (line.cell(at), line.look(at)));
        cells.filter(|(_, look)| !matches!(look, Look::Empty | Look::Missing))
    }

    /// The look of most of a column's cells.
    pub fn look(&self, at: usize) -> Look {
        let count = |wanted: &Look| self.sample.iter().filter(|line| line.look(at) == *wanted).count();
        let looks = [Look::Text, Look::Clock, Look::Date, Look::Number];
        looks.into_iter().filter(|look| count(look) > 0).max_by_key(count).unwrap_or(Look::Empty)
    }

    pub fn numbers(&self, at: usize) -> impl Iterator<Item = f64> {
        self.column(at).filter_map(|(cell, _)| {
            number::plain(cell.as_bytes(), b'.').or_else(|| parse_float(cell.as_bytes()))
        })
    }
}

/// The first row with a time and a reading. If `strict`, more rows of data must follow it.
fn find_body(lines: &[Line], strict: bool) -> Option<usize> {
    let following = |at: usize| lines[at + 1..].iter().filter(|line| !line.is_blank());
    // The rows that name time columns, with those columns. Numbers below them are times too.
    let mut headers: Vec<(usize, Vec<usize>)> = Vec::new();
    // Below a header that names a quantity, even a single row is data.
    let mut names_quantity = false;
    let (mut first_dated, mut previous_dated) = (None, false);
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_blank()) {
        let dates = line.count(Look::Date);
        let numbers_below_dates = |next: &Line| {
            let below = |column: usize| line.look(column) == Look::Date && next.look(column) == Look::Number;
            next.count(Look::Date) == 0 && (0..line.cells.len()).filter(|&column| below(column)).count() > 1
        };
        if dates > 1 && line.count(Look::Number) == 0 && following(at).next().is_some_and(numbers_below_dates)
        {
            return Some(at + 1);
        }
        let mut near = headers.iter().rev().take_while(|(row, _)| row + HEADER_REACH >= at);
        let under_header = near.any(|(_, columns)| columns.iter().any(|&column| line.look(column).is_data()));
        let readings = line.count(Look::Number) + line.count(Look::Missing);
        let dated = dates > 0 || under_header && (readings > 1 || previous_dated);
        let (first, column) = (line.looks.iter().position(|look| *look != Look::Empty), first_dated);
        let leads_with_words = first.is_some_and(|first| line.look(first) == Look::Text);
        if dated
            && readings > 0
            && (!strict || under_header && names_quantity || following(at).take(2).all(Line::has_data))
        {
            // Rows whose readings are all empty belong to the body too.
            let same_shape = |row: &usize| {
                lines[*row].looks.iter().position(|look| *look == Look::Date)
                    == line.looks.iter().position(|look| *look == Look::Date)
            };
            return Some(column.filter(|_| previous_dated).filter(same_shape).unwrap_or(at));
        }
        if dated && !previous_dated {
            first_dated = Some(at);
        }
        previous_dated = dated && (under_header || previous_dated || !leads_with_words);
        if !dated {
            let names: Vec<(usize, Name)> =
                line.words().take(100).map(|(column, cell)| (column, Name::new(cell))).collect();
            let times: Vec<usize> =
                names.iter().filter(|(_, name)| name.is_about_time()).map(|(column, _)| *column).collect();
            if !times.is_empty() {
                names_quantity = names
                    .iter()
                    .any(|(_, name)| name.meaning().quantity.is_some() || name.rank("value").is_some());
                headers.push((at, times));
            }
        }
    }
    let numbers = || lines.iter().position(|line| line.count(Look::Number) > 0);
    if strict { None } else { first_dated.filter(|_| previous_dated).or_else(numbers) }
}
