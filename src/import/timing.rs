//! The time of each row, and whether the day or the month comes first.

use super::date::{self, ORDERS, Written};
use super::head::Head;
use super::plan::{Plan, Spread};
use super::rows::{self, Rows};
use super::shortcut::Shortcut;
use super::time_column::{holds_ranges, holds_unix_times};
use super::{DateOrder, Role, number, vocabulary};
use crate::data::{DAY, HOUR};
use crate::{Result, fail};

/// This many dates that fit one order only end the search.
const ENOUGH_EVIDENCE: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Moment {
    pub midnight: i64,
    /// Since midnight; None for a bare date.
    pub seconds: Option<i64>,
    pub offset: Option<i64>,
}

impl Moment {
    /// From seconds since 1970, and whether those are in UTC.
    #[inline(always)]
    fn counted((time, utc): (i64, bool)) -> Self {
        let midnight = time - time.rem_euclid(DAY);
        let seconds = Some(time - midnight).filter(|seconds| utc || *seconds > 0);
        Self { midnight, seconds, offset: utc.then_some(0) }
    }
}

pub struct Timing {
    /// Time, or else Year, Month and Day.
    time: Option<usize>,
    parts: [Option<usize>; 3],
    time_of_day: Option<usize>,
    minute: Option<usize>,
    /// A column of AM and PM.
    half: Option<usize>,
    /// The year of a table without a column for it.
    year: Option<i64>,
    /// Whether the header says that six digits are a year, a month and a day.
    six_digits: bool,
    /// The column of times, if it holds Unix times alone.
    unix: Option<usize>,
    /// Whether what looks like an offset is the end of a range.
    ranges: bool,
    /// Whether an empty date repeats the one above.
    dates_repeat: bool,
    /// What one unit of a plain number in the time of day is, in seconds; None for HHMM.
    hour_scale: Option<i64>,
    pub order: DateOrder,
    /// Whether a spreadsheet has exchanged day and month in the dates that it took for its own.
    pub swapped: bool,
    /// What the last cell of the time column held.
    above: Option<Moment>,
    /// The last date that was read, and its midnight.
    last: Option<([i64; 3], i64)>,
    shortcut: Shortcut,
}

/// What the whole column says of the order of its dates.
pub enum Verdict {
    /// No date depends on the order.
    Irrelevant,
    Settled(DateOrder),
    /// The possible orders, the likely one first, and a date to show them by.
    Open(Vec<DateOrder>, Written),
}

impl Timing {
    pub fn new(plan: &Plan, head: &Head) -> Result<Self> {
        let (time, time_of_day) = (plan.column(Role::Time), plan.column(Role::TimeOfDay));
        let parts = [Role::Year, Role::Month, Role::Day].map(|role| plan.column(role));
        let says =
            |at: Option<usize>, class: &str| at.is_some_and(|at| plan.header.columns[at].name.has(class));
        let by_month = plan.fields.iter().any(|field| matches!(field.spread, Some(Spread::Month(_))));
        let in_year = parts[1].is_some() || says(parts[2], "doy") || by_month && parts[2].is_some();
        let year =
            plan.year.filter(|_| time.is_none() && parts[0].is_none() && parts[2].is_some() && in_year);
        if time.is_none() && !(in_year && (parts[0].is_some() || year.is_some())) && !plan.has_undated_rows()
        {
            fail!(
                BadInput,
                "No column holds dates (the columns are {}). Add one, written like 2024-03-01 13:00, or give a \
                 column the role \"time\" in the Layout.",
                plan.header.list()
            );
        }
        // A row of totals adds up the hours too.
        let dated =
            head.sample.iter().filter(|line| time.or(parts[2]).is_none_or(|at| line.look(at).is_data()));
        let hours: Vec<f64> = dated.filter_map(|line| number::lenient(line.cell(time_of_day?))).collect();
        let hours = || hours.iter().copied();
        let hour_scale = match hours().fold(0.0, f64::max) {
            most if most <= 1.0 && hours().any(|value| value.fract() != 0.0) => Some(DAY),
            most if most > 24.0 => None,
            _ => Some(HOUR),
        };
        let undated =
            head.sample.iter().filter(|line| time.is_some_and(|at| line.cell(at).is_empty())).count();
        let labelled = plan.column(Role::Site).or(plan.column(Role::Parameter)).is_some();
        let mut timing = Self {
            dates_repeat: time_of_day.is_some() || labelled && undated * 3 > head.sample.len(),
            time,
            parts,
            time_of_day,
            minute: plan.column(Role::Minute),
            half: time_of_day.map(|at| at + 1).filter(|&at| plan.roles.get(at) == Some(&Role::TimeOfDay)),
            year,
            six_digits: says(time, "yymmdd"),
            unix: time.filter(|&at| time_of_day.is_none() && holds_unix_times(head, at)),
            ranges: time_of_day.or(time).is_some_and(|at| holds_ranges(head, at)),
            hour_scale,
            order: ORDERS[0],
            swapped: false,
            above: None,
            last: None,
            shortcut: Shortcut::default(),
        };
        timing.aim_shortcut();
        Ok(timing)
    }

    fn aim_shortcut(&mut self) {
        let date = if self.time.is_some() { &[self.time][..] } else { &self.parts };
        let clock = [self.time_of_day, self.half, self.minute].map(|at| self.time_of_day.and(at));
        self.shortcut = Shortcut::new(date, &clock);
    }

    /// Goes on with the times that start in another column.
    pub fn move_to(&mut self, plan: &Plan, time: usize) {
        let after = Some(time + 1).filter(|&at| plan.roles.get(at) == Some(&Role::TimeOfDay));
        (self.time, self.time_of_day, self.above) = (Some(time), after, None);
        self.unix = self.unix.and(self.time).filter(|_| after.is_none());
        self.aim_shortcut();
    }

    /// The year of a table that has no column for it.
    pub fn assumed_year(&self) -> Option<i64> {
        self.year
    }

    /// None if the row has no readable time.
    #[inline(always)]
    pub fn moment(&mut self, row: &Rows) -> Option<Moment> {
        let unix = self.unix.and_then(|at| unix_moment(row.cell(at)));
        let Some(moment) = unix.or_else(|| self.shortcut.moment(row)) else { return self.learn(row) };
        if self.time_of_day.is_none() {
            self.above = Some(moment);
        }
        Some(moment)
    }

    #[inline(never)]
    fn learn(&mut self, row: &Rows) -> Option<Moment> {
        let ranges = self.ranges;
        let heed_offset = |moment: Moment| Moment { offset: moment.offset.filter(|_| !ranges), ..moment };
        let moment = self.parse(row).map(heed_offset);
        self.shortcut.learn(row, moment, self.above);
        moment
    }

    fn parse(&mut self, row: &Rows) -> Option<Moment> {
        let mut moment = match (self.time, self.parts) {
            (Some(at), _) => {
                self.above = self.date(row.cell(at));
                self.above?
            }
            (None, [year, month, day])
                if (year.is_some() || self.year.is_some()) && month.or(day).is_some() =>
            {
                // A year or a month that is written once holds for the days below it.
                let part = |at: usize, place: usize| {
                    whole(row, at).or_else(|| match &*rows::text(row.cell(at)) {
                        "" => self.last.filter(|_| day.is_some()).map(|(civil, _)| civil[place]),
                        name => vocabulary::month(&vocabulary::key(name)).filter(|_| place == 1),
                    })
                };
                let year = year.map_or(self.year, |at| part(at, 0))?;
                let year = if year < 100 { 1969 + (year + 31) % 100 } else { year };
                let day = day.map_or(Some(1), |at| whole(row, at))?;
                let midnight = match month {
                    Some(at) => {
                        let month = part(at, 1)?;
                        self.midnight([year, month, day])?
                    }
                    None if (1..=366).contains(&day) => self.midnight([year, 1, 1])? + (day - 1) * DAY,
                    None => return None,
                };
                Moment { midnight, ..Moment::default() }
            }
            _ => Moment::default(),
        };
        if let Some(at) = self.time_of_day {
            let cell = row.cell(at);
            let formatted =
                || number::lenient(&rows::text(cell)).filter(|value| value.fract() == 0.0 || *value < 1.0);
            let value =
                number::plain(cell, b'.').or_else(|| if cell.contains(&b':') { None } else { formatted() });
            let clock = match (self.half, value, self.hour_scale) {
                (Some(half), ..) => date::parse_clock(&[cell, row.cell(half)].join(&b' '))?,
                // 13.30 is half past one, and 13.5 too.
                (_, Some(value), Some(scale))
                    if scale == DAY || cell.len() < 3 || cell[cell.len() - 3] != b'.' =>
                {
                    date::Clock { seconds: (value * scale as f64 + 0.5) as i64, offset: None }
                }
                (_, Some(value), None) => date::parse_clock(format!("{value:04}").as_bytes())?,
                _ => date::parse_clock(cell)?,
            };
            let minutes = self.minute.map_or(Some(0), |at| whole(row, at))?;
            moment.seconds = Some(
                Some(clock.seconds.saturating_add(60 * minutes))
                    .filter(|seconds| (0..=DAY).contains(seconds))?,
            );
            moment.offset = clock.offset.or(moment.offset);
        }
        Some(moment)
    }

    fn midnight(&mut self, civil: [i64; 3]) -> Option<i64> {
        let midnight = match (self.last, civil) {
            // Every month has 28 days.
            (Some((last, midnight)), [year, month, day])
                if last[0] == year && last[1] == month && (1..=last[2].max(28)).contains(&day) =>
            {
                Some(midnight + (day - last[2]) * DAY)
            }
            _ => date::midnight(civil),
        };
        self.last = midnight.map(|midnight| (civil, midnight));
        midnight
    }

    fn date(&mut self, cell: &[u8]) -> Option<Moment> {
        let cell = cell.trim_ascii();
        if cell.is_empty() {
            return self.above.filter(|_| self.dates_repeat);
        }
        let digits = cell.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let numeric =
            digits >= 5 && cell[digits..].iter().all(|byte| byte.is_ascii_digit() || b".,".contains(byte));
        let written = if self.six_digits && digits == 6 {
            date::parse(&[if cell[0] < b'7' { b"20" } else { b"19" }, cell].concat())?
        } else if numeric {
            let cell = cell.strip_suffix(b".").or(cell.strip_suffix(b",")).unwrap_or(cell);
            let value = number::bare(cell, b'.').or_else(|| number::bare(cell, b','))?;
            match date::compact(value as i64, digits).filter(Written::is_possible) {
                Some(written) => written,
                None => return date::from_number(value).map(Moment::counted),
            }
        } else {
            let written = date::parse(cell)?;
            if self.swapped { written.unswapped() } else { written }
        };
        let midnight = self.midnight(written.civil(self.order)?)?;
        let clock = written.clock;
        Some(Moment {
            midnight,
            seconds: clock.map(|clock| clock.seconds),
            offset: clock.and_then(|clock| clock.offset),
        })
    }

    /// Whether the row's date would be readable with day and month the other way round.
    pub fn conflicts(&self, row: &Rows) -> bool {
        let written = self.time.and_then(|at| date::parse(row.cell(at)));
        written.is_some_and(|written| {
            written.midnight(self.order).is_none()
                && ORDERS[..2].iter().any(|&order| written.midnight(order).is_some())
        })
    }

    /// A spreadsheet that expects the other order swaps days 1 to 12 with the month, and leaves later days as text.
    /// This shows as two ways of writing dates, and as leaps that vanish once the swap is undone.
    pub fn detect_swap(&mut self, head: &Head, rows: &mut Rows) -> Result<()> {
        let Some(at) = self.time else { return Ok(()) };
        let sampled: Vec<Written> =
            head.column(at).filter_map(|(cell, _)| date::parse(cell.as_bytes())).collect();
        let is_text = |written: &Written| written.order.is_none();
        let fits = |written: &Written| {
            is_text(written) == written.civil(self.order).is_some_and(|civil| civil[2] > 12)
        };
        if !sampled.iter().any(is_text) || sampled.iter().all(is_text) || !sampled.iter().all(fits) {
            return Ok(());
        }
        let (mut leaps, mut last) = ([0; 2], [0; 2]);
        while rows.advance()? {
            let Some(written) = date::parse(rows.cell(at)) else { continue };
            for (way, written) in [written, written.unswapped()].iter().enumerate() {
                let midnight = written.midnight(self.order).unwrap_or(last[way]);
                leaps[way] += usize::from((midnight - last[way]).abs() > 20 * DAY);
                last[way] = midnight;
            }
        }
        self.swapped = 2 * leaps[1] < leaps[0];
        Ok(())
    }

    /// Reads on from `rows` until the order is beyond doubt.
    pub fn weigh_orders(&self, plan: &Plan, head: &Head, rows: &mut Rows) -> Result<Verdict> {
        let mut dates: Vec<Written> = Vec::new();
        let loose = |cell: &[u8]| date::parse(cell).filter(|written| written.order.is_none());
        let (mut misfits, mut within_days) = ([0; 3], self.time_of_day.is_some());
        let mut weigh = |written: Written| {
            within_days |= written.clock.is_some_and(|clock| clock.seconds > 0);
            if dates.last().is_none_or(|last| last.numbers != written.numbers) && written.is_possible() {
                dates.push(written);
                (0..3).for_each(|at| misfits[at] += usize::from(written.midnight(ORDERS[at]).is_none()));
            }
            misfits.iter().filter(|&&count| count >= ENOUGH_EVIDENCE).count() >= 2 || dates.len() > 100_000
        };
        match self.time {
            Some(at) if head.column(at).any(|(cell, _)| loose(cell.as_bytes()).is_some()) => {
                while rows.advance()? && !loose(rows.cell(at)).is_some_and(&mut weigh) {}
            }
            _ => {
                for field in &plan.fields {
                    if let Some(Spread::Date(written @ Written { order: None, .. })) = field.spread {
                        weigh(written);
                    }
                }
            }
        }
        let Some(&first) = dates.first() else { return Ok(Verdict::Irrelevant) };
        let least = misfits.into_iter().min().unwrap_or(0);
        let fitting = (0..3).filter(|&at| misfits[at] == least && (at < 2 || first.short_year));
        let mut orders: Vec<DateOrder> = fitting.map(|at| ORDERS[at]).collect();
        let name = self.time.map(|at| &plan.header.columns[at].name);
        let says = |class: &str, setting: &str| {
            name.is_some_and(|name| name.has(class))
                || plan.header.names.iter().any(|name| vocabulary::is(class, name))
                || plan.publisher.get("order") == Some(setting)
        };
        let stated = match () {
            _ if says("monthfirst", "month-first") => Some(DateOrder::MonthFirst),
            // Nobody writes the month first with dots.
            _ if says("dayfirst", "day-first") || first.dotted && !first.short_year => {
                Some(DateOrder::DayFirst)
            }
            _ => None,
        };
        if let Some(order) = stated.filter(|order| orders.contains(order)) {
            return Ok(Verdict::Settled(order));
        }
        let days = |order: DateOrder| {
            let mut days: Vec<i64> =
                dates.iter().filter_map(|written| Some(written.midnight(order)? / DAY)).collect();
            days.sort_unstable();
            days.dedup();
            days
        };
        let span = |order: DateOrder| {
            days(order).last().zip(days(order).first()).map_or(0, |(last, first)| last - first)
        };
        let Some(best) = (0..orders.len()).min_by_key(|&at| span(orders[at])) else {
            return Ok(Verdict::Irrelevant);
        };
        orders[..=best].rotate_right(1);
        let same =
            |order: DateOrder| dates.iter().all(|written| written.civil(order) == written.civil(orders[0]));
        // Twelve days in a row could as well be the first days of twelve months.
        let monthly = |order: DateOrder| {
            !within_days
                && dates.iter().all(|written| written.civil(order).is_some_and(|civil| civil[2] == 1))
        };
        let rivals = |order: &DateOrder| {
            !same(*order) && (monthly(*order) || span(*order) <= 5 * span(orders[0]) || span(orders[0]) == 0)
        };
        let open: Vec<DateOrder> =
            orders[..1].iter().copied().chain(orders[1..].iter().copied().filter(rivals)).collect();
        let shown = dates.iter().find(|written| written.numbers[0] != written.numbers[1]).unwrap_or(&first);
        Ok(match open[..] {
            [_] if orders.len() > 1 && orders.iter().all(|&order| same(order)) => Verdict::Irrelevant,
            [order] => Verdict::Settled(order),
            _ => Verdict::Open(open, *shown),
        })
    }
}

#[inline(never)]
#[cfg_attr(for_download, optimize(speed))]
fn unix_moment(cell: &[u8]) -> Option<Moment> {
    date::from_number(number::bare(cell, b'.')?).filter(|(_, utc)| *utc).map(Moment::counted)
}

fn whole(row: &Rows, at: usize) -> Option<i64> {
    let exact = |value: f64| (value >= 0.0 && value == f64::from(value as i32)).then_some(value as i64);
    let cell = row.cell(at);
    number::plain(cell, b'.').and_then(exact).or_else(|| exact(number::lenient(&rows::text(cell))?))
}
