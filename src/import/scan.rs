//! The pass over every row. It keeps numbers only, grouped by site and parameter.

use super::cells::{Cells, Track, tally};
use super::labels::Labels;
use super::limits::Budget;
use super::look::Look;
use super::notes::Notes;
use super::plan::{Field, Plan, Spread};
use super::record::{Block, Place, record_cell};
use super::rows::{self, Rows};
use super::timing::{Moment, Timing};
use super::vocabulary::{self, Meaning, Name};
use super::{Role, header, roles};
use crate::data::{DAY, Time};
use crate::{Result, fail};
use std::collections::HashMap;

/// Rows without a time are slow to sort out, so a text that is nearly all such is given up on.
const MOST_OTHER_ROWS: usize = 20_000;
const ROWS_TO_JUDGE_BY: usize = 256;
/// In cells, so that a wrong guess costs little.
const MOST_RESERVED: usize = 1 << 20;

/// The rows of one site and one parameter.
#[derive(Default)]
pub struct Group {
    pub site: Option<String>,
    /// The parameter as the file writes it, and what it means.
    pub parameter: Option<(String, Meaning)>,
    pub times: Vec<i64>,
    /// Whether any time repeats or goes back.
    pub disordered: bool,
    pub tracks: Vec<Track>,
    /// A time in UTC and the offset then, wherever the offset changes from one row to the next.
    pub offsets: Vec<(i64, i64)>,
    last_offset: Option<(i64, i64)>,
}

pub struct Scan<'a> {
    plan: &'a Plan,
    timing: Timing,
    /// Those that go by the column of times that is being read.
    fields: &'a [Field],
    /// The sites' columns, and then the parameters'.
    labels: Labels,
    site_columns: usize,
    by_name: HashMap<Vec<u8>, usize>,
    waiting: Block,
    /// The site that a caption names, where blocks are stacked, and the last caption seen.
    block: Option<String>,
    caption: Option<String>,
    /// Where the rows after the last row of data start.
    after_data: (usize, usize),
    rows_read: usize,
    other_rows: usize,
    summaries: usize,
    undated: (usize, String),
    overlong: (usize, String),
    conflicts: (usize, String),
    pub groups: Vec<Group>,
    pub cells: Cells,
    /// Whether any row is stamped 24:00, and whether any is stamped 00:00.
    pub midnights: [bool; 2],
    /// Where a table with another header starts.
    pub next_table: Option<(usize, usize)>,
    pub stacked: bool,
}

impl<'a> Scan<'a> {
    pub fn new(plan: &'a Plan, timing: Timing) -> Self {
        let site_columns = plan.columns(Role::Site);
        Self {
            plan,
            timing,
            fields: &plan.fields,
            site_columns: site_columns.len(),
            labels: Labels::new([site_columns, plan.columns(Role::Parameter)].concat()),
            by_name: HashMap::new(),
            waiting: Block::default(),
            block: None,
            caption: None,
            after_data: plan.header.body,
            rows_read: 0,
            other_rows: 0,
            summaries: 0,
            undated: Default::default(),
            overlong: Default::default(),
            conflicts: Default::default(),
            groups: Vec::new(),
            cells: Cells::new(plan),
            midnights: [false; 2],
            next_table: None,
            stacked: false,
        }
    }

    /// Starts on one of the tables that stand side by side, each from its own column of times on.
    pub fn turn_to(&mut self, block: usize) {
        let (starts, fields) = (self.plan.columns(Role::Time), &self.plan.fields);
        let from = |block: usize| match starts.get(block) {
            _ if block == 0 => 0,
            Some(&start) => fields.partition_point(|field| field.column < start),
            None => fields.len(),
        };
        self.fields = &fields[from(block)..from(block + 1)];
        if block > 0 {
            self.timing.move_to(self.plan, starts[block]);
            (self.next_table, self.block) = (None, None);
            self.labels.forget_groups();
            self.by_name.clear();
        }
    }

    /// Reads some rows, and says whether more follow. An engine can only swap in optimised code between calls.
    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    pub fn advance(&mut self, rows: &mut Rows, budget: &mut Budget) -> Result<bool> {
        let mut more = true;
        for _ in 0..Block::ROWS {
            more = self.next_table.is_none() && rows.advance()?;
            if !more {
                break;
            }
            self.row(rows, budget)?;
        }
        budget.readings += self.waiting.record(rows, self.fields, &mut self.groups, &mut self.cells);
        rows.release();
        budget.check().map(|()| more)
    }

    #[inline(always)]
    fn row(&mut self, row: &mut Rows, budget: &mut Budget) -> Result<()> {
        let moment = if row.width() == 0 { None } else { self.timing.moment(row) };
        let Some(moment) = moment else {
            return self.other_row(row);
        };
        if row.width() > self.plan.roles.len() && self.is_overlong(row) {
            return Ok(());
        }
        self.rows_read += 1;
        (self.after_data, self.caption) = ((row.position, row.number), None);
        let group = self.labels.group(row).unwrap_or_else(|| self.find_group(budget));
        let time = moment.midnight + moment.seconds.unwrap_or(0);
        if let Some(offset) = moment.offset {
            self.groups[group].note_offset(time - offset, offset);
        }
        if self.plan.fields[0].spread.is_none() {
            let place = self.stamp(group, moment.midnight, moment.seconds, budget);
            match row.keep() {
                Some(cells) => self.waiting.push(cells, place),
                None => self.record_now(row, place, budget),
            }
        } else {
            self.spread(row, moment, group, budget);
        }
        if self.rows_read == ROWS_TO_JUDGE_BY {
            self.make_room(row);
        }
        Ok(())
    }

    /// Counts the row if it has something beyond the header's last column.
    #[inline(never)]
    fn is_overlong(&mut self, row: &Rows) -> bool {
        let overlong = (self.plan.roles.len()..row.width()).any(|at| !row.cell(at).trim_ascii().is_empty());
        if overlong {
            tally(&mut self.overlong, &row.number.to_string());
        }
        overlong
    }

    /// Sizes the lists of a table with one group for the rows to come. Growing by doubling would copy them again and again.
    #[inline(never)]
    fn make_room(&mut self, row: &Rows) {
        let [Group { times, tracks, .. }] = &mut self.groups[..] else { return };
        let row_length = ((row.position - self.plan.header.body.0) / ROWS_TO_JUDGE_BY).max(1);
        let rows = (row.bytes_left() / row_length * 9 / 8).min(MOST_RESERVED / (tracks.len() + 1));
        times.reserve(rows);
        for track in tracks.iter_mut().filter(|track| !track.readings.values.is_empty()) {
            track.readings.values.reserve(rows);
        }
    }

    #[inline(always)]
    fn stamp(&mut self, group: usize, midnight: i64, seconds: Option<i64>, budget: &mut Budget) -> Place {
        self.midnights[0] |= seconds == Some(DAY);
        self.midnights[1] |= seconds == Some(0);
        let (Group { times, disordered, .. }, time) =
            (&mut self.groups[group], midnight + seconds.unwrap_or(0));
        *disordered |= times.last().is_some_and(|&last| last >= time);
        times.push(time);
        budget.stamps += 1;
        Place { group, row: times.len() as u32 - 1 }
    }

    #[inline(never)]
    fn spread(&mut self, row: &Rows, moment: Moment, group: usize, budget: &mut Budget) {
        let date = Time(moment.midnight).civil().date();
        for field in self.fields {
            let (midnight, seconds) = match field.spread {
                Some(Spread::Hour(seconds)) => (Some(moment.midnight), Some(seconds)),
                Some(Spread::Day(day)) => {
                    (super::date::midnight([date.year().into(), date.month().into(), day]), moment.seconds)
                }
                Some(Spread::Month(month)) => {
                    (super::date::midnight([date.year().into(), month, date.day().into()]), moment.seconds)
                }
                Some(Spread::Date(written)) => (
                    written.midnight(self.timing.order),
                    written.clock.map(|clock| clock.seconds).or(moment.seconds),
                ),
                None => continue,
            };
            if let Some(midnight) = midnight {
                let place = self.stamp(group, midnight, seconds, budget);
                let tracks = &mut self.groups[group].tracks;
                budget.readings += usize::from(record_cell(row.row(), field, tracks, place, &mut self.cells));
            }
        }
    }

    /// For a row that cannot wait. Those before it are filed first, since a track takes its rows in order.
    #[inline(never)]
    fn record_now(&mut self, row: &Rows, place: Place, budget: &mut Budget) {
        budget.readings += self.waiting.record(row, self.fields, &mut self.groups, &mut self.cells);
        for field in self.fields {
            let tracks = &mut self.groups[place.group].tracks;
            budget.readings += usize::from(record_cell(row.row(), field, tracks, place, &mut self.cells));
        }
    }

    #[inline(never)]
    fn find_group(&mut self, budget: &mut Budget) -> usize {
        let (sites, parameters) = self.labels.cells().split_at(self.site_columns);
        let join = |labels: &[Vec<u8>], between: &str| {
            Some(labels.iter().map(|label| label_text(label)).collect::<Vec<_>>().join(between))
                .filter(|text| !text.is_empty())
        };
        let site = join(sites, "-").or(self.block.clone());
        let parameter =
            join(parameters, " ").map(|text| (roles::meaning(&Name::new(&text), self.plan.publisher), text));
        let parameter = parameter.map(|(meaning, text)| (text, meaning));
        // Names that differ only in case or padding are the same. No cell holds the byte 0xfe.
        let names = [site.as_deref(), parameter.as_ref().map(|(text, _)| text.as_str())];
        let folded = names.map(|name| vocabulary::folded(name.unwrap_or_default())).join(&0xfe);
        let group = *self.by_name.entry(folded).or_insert(self.groups.len());
        if group == self.groups.len() {
            let mut tracks: Vec<Track> = (0..self.plan.tracks()).map(|_| Track::default()).collect();
            for field in &self.plan.fields {
                tracks[field.track].quantity = self.plan.meaning(field, parameter.as_ref()).1.quantity;
            }
            budget.series += tracks.len();
            self.groups.push(Group { site, parameter, tracks, ..Group::default() });
        }
        self.labels.set_group(group);
        group
    }

    /// A row without a time: blank, a summary, a caption, another header, or a fault.
    #[inline(never)]
    fn other_row(&mut self, row: &Rows) -> Result<()> {
        if (0..row.width())
            .all(|at| row.cell(at).iter().all(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric()))
        {
            return Ok(());
        }
        self.other_rows += 1;
        if self.other_rows > MOST_OTHER_ROWS + 4 * self.rows_read {
            fail!(
                BadInput,
                "Most rows have no readable time, such as row {}. Write times like 2024-03-01 13:00.",
                row.number
            );
        }
        self.sort_out(row);
        Ok(())
    }

    fn sort_out(&mut self, row: &Rows) {
        let cells = row.cells();
        if self.plan.header.matches(&cells) {
            if let Some(caption) = self.caption.take().filter(|_| self.site_columns == 0) {
                (self.block, self.stacked) = (Some(caption), true);
                self.labels.forget_groups();
            }
            return;
        }
        if self.timing.conflicts(row) {
            return tally(&mut self.conflicts, &row.number.to_string());
        }
        let looks: Vec<Look> = cells.iter().take(64).map(|cell| Look::of(cell)).collect();
        let words = cells.iter().zip(&looks).filter(|(_, look)| **look == Look::Text).take(8);
        let names: Vec<Name> = words.map(|(cell, _)| Name::new(cell)).collect();
        let has_readings = self.fields.iter().any(|field| looks.get(field.column) == Some(&Look::Number));
        let names_time = |name: &Name| {
            name.is_about_time() && name.key.len() < 24 && vocabulary::month(&name.key).is_none()
        };
        if has_readings && names.iter().any(|name| name.has("summary")) {
            self.summaries += 1;
        } else if has_readings {
            let shown = cells.iter().take(3).map(String::as_str).collect::<Vec<_>>().join(" | ");
            tally(&mut self.undated, &format!("row {}: {shown}", row.number));
        } else if names.len() > 1
            && !looks.iter().any(|look| look.is_data())
            && names.iter().any(names_time)
            && self.rows_read > 0
        {
            self.next_table = Some(self.after_data);
        } else if let Some(caption) = header::caption(&cells) {
            self.caption = Some(caption);
        }
    }

    /// Notes what was left out, and fails where that is too much to trust the rest.
    pub fn report(&self, order_given: bool, notes: &mut Notes) -> Result<()> {
        let Self { conflicts, overlong, undated, rows_read, .. } = self;
        if !order_given && conflicts.0 * 100 > *rows_read {
            fail!(
                BadInput,
                "Some dates have the day first and others the month (row {}). Write them all one way, or set \
                 \"dateOrder\" in the Layout to leave out those that do not fit.",
                conflicts.1
            );
        }
        if overlong.0 * 10 > *rows_read {
            fail!(
                BadInput,
                "Row {} and {} others have more cells than the header has names. If commas mark both decimals and \
                 columns, save the file with semicolons or decimal points.",
                overlong.1,
                overlong.0 - 1
            );
        }
        if undated.0 + conflicts.0 > *rows_read + 10 || *rows_read == 0 {
            fail!(BadInput, "The times cannot be read ({}). Write them like 2024-03-01 13:00.", undated.1);
        }
        notes.count("rows", "Summary rows left out", self.summaries);
        notes.count(
            "undated",
            &format!("Rows left out for want of a readable time (the first is {})", undated.1),
            undated.0,
        );
        let what = format!(
            "Rows left out because day and month are the other way round (the first is row {})",
            conflicts.1
        );
        notes.count("rows", &what, conflicts.0);
        let what = format!(
            "Rows left out because they have more cells than the header (the first is row {})",
            overlong.1
        );
        notes.count("rows", &what, overlong.0);
        self.cells.report(notes);
        Ok(())
    }
}

/// A code that has been through a column of decimals is the same code: 12.0 is 12.
fn label_text(cell: &[u8]) -> String {
    let text = rows::text(cell);
    let code = text.strip_suffix(".0").filter(|code| code.bytes().all(|byte| byte.is_ascii_digit()));
    code.unwrap_or(&text).replace('\u{a0}', " ")
}

impl Group {
    #[inline(never)]
    fn note_offset(&mut self, utc: i64, offset: i64) {
        if self.last_offset.is_none_or(|last| last.1 != offset) {
            self.offsets.extend(self.last_offset.into_iter().chain([(utc, offset)]));
        }
        self.last_offset = Some((utc, offset));
    }
}
