//! Decides what each column is for.

mod time;

use super::head::Head;
use super::header::Header;
use super::look::Look;
use super::vocabulary::{self, Meaning, Name, Publisher};
use super::{ColumnLayout, Layout, Role, compass, date};
use crate::data::HOUR;

pub struct Roles<'a> {
    head: &'a Head,
    header: &'a Header,
    publisher: Publisher,
    looks: Vec<Look>,
    roles: Vec<Option<Role>>,
}

/// What a Layout says of a column.
pub fn given<'a>(layout: &'a Layout, header: &Header, at: usize) -> Option<&'a ColumnLayout> {
    if layout.columns.is_empty() {
        return None;
    }
    layout.columns.get(&format!("#{}", at + 1)).or(layout.columns.get(&header.columns[at].key))
}

/// The meaning of a header or of a parameter's name.
pub fn meaning(name: &Name, publisher: Publisher) -> Meaning {
    publisher.entry("name", name.key.trim_start_matches('0')).map_or_else(|| name.meaning(), Meaning::of)
}

/// The seconds after midnight that a header such as `H01`, `7` or `07:00` stands for.
pub fn hour_in(text: &str) -> Option<i64> {
    match numbered(text, "h", "hour") {
        Some(hour) => (hour <= 24).then_some(hour * HOUR),
        None => Some(date::parse_clock(text.as_bytes()).filter(|_| date::is_clock(text))?.seconds),
    }
}

/// The day of the month that a header such as `D01` or `7` stands for.
pub fn day_in(text: &str) -> Option<i64> {
    numbered(text, "d", "day").filter(|day| (1..=31).contains(day))
}

/// The date that a header stands for. R puts an X before a name that starts with a digit.
pub fn date_in(text: &str) -> Option<date::Written> {
    date::parse(text.strip_prefix('X').unwrap_or(text).as_bytes())
}

/// A number of one or two digits, alone or beside a letter or a word of `class`.
fn numbered(text: &str, letter: &str, class: &str) -> Option<i64> {
    let key = vocabulary::key(text.split("//").next().filter(|text| !text.contains([':', '.']))?);
    let digits = key.trim_matches(|c: char| !c.is_ascii_digit());
    let word = key.replacen(digits, "", 1);
    digits
        .parse()
        .ok()
        .filter(|_| digits.len() <= 2 && (word.is_empty() || word == letter || vocabulary::is(class, &word)))
}

/// `V01` beside `H01`.
pub fn is_validity(name: &Name, text: &str) -> bool {
    name.has("validity") || name.key.starts_with('v') && numbered(text, "v", "validity").is_some()
}

impl<'a> Roles<'a> {
    /// `hinted` is whether something outside the header names a quantity.
    pub fn infer(
        head: &'a Head,
        header: &'a Header,
        publisher: Publisher,
        layout: &Layout,
        hinted: bool,
        packed: &[usize],
    ) -> Vec<Role> {
        let columns = 0..header.columns.len();
        let looks = columns.clone().map(|at| head.look(at)).collect();
        let roles = columns.map(|at| given(layout, header, at).and_then(|column| column.role)).collect();
        let mut roles = Self { head, header, publisher, looks, roles };
        roles.assign(&roles.open(&|at| packed.contains(&at)), Role::Ignore);
        roles.find_spread();
        roles.find_time();
        roles.find_labels();
        roles.find_readings(layout, hinted);
        roles.roles.into_iter().map(Option::unwrap_or_default).collect()
    }

    fn name(&self, at: usize) -> &'a Name {
        &self.header.columns[at].name
    }

    fn has(&self, role: Role) -> bool {
        self.roles.contains(&Some(role))
    }

    fn open(&self, wanted: &dyn Fn(usize) -> bool) -> Vec<usize> {
        (0..self.roles.len()).filter(|&at| self.roles[at].is_none() && wanted(at)).collect()
    }

    fn assign(&mut self, columns: &[usize], role: Role) {
        columns.iter().for_each(|&at| self.roles[at] = Some(role));
    }

    /// Gives a role that no column has yet to the open column of lowest cost.
    fn pick(&mut self, role: Role, cost: &dyn Fn(&Self, usize) -> Option<usize>) {
        if self.has(role) {
            return;
        }
        let best = self.open(&|_| true).into_iter().filter_map(|at| Some((cost(self, at)?, at))).min();
        if let Some((_, at)) = best {
            self.roles[at] = Some(role);
        }
    }

    fn holds_numbers(&self, at: usize) -> bool {
        matches!(self.looks[at], Look::Number | Look::Empty)
    }

    /// Flags, units, sites and parameters.
    fn find_labels(&mut self) {
        let flags = self.open(&|at| {
            let (name, text) = (self.name(at), &self.header.columns[at].text);
            // "Raw QC PM2.5" may hold readings, whereas flags take few values.
            let codes = self.head.numbers(at).all(|value| value.fract() == 0.0) && !name.has("meta");
            let verdicts = self.looks[at] == Look::Text
                && self.head.column(at).any(|(cell, _)| cell.eq_ignore_ascii_case("valid"));
            (name.has("flag") || is_validity(name, text)) && codes || verdicts
        });
        self.assign(&flags, Role::Flag);
        let units = self.open(&|at| {
            let written = self.looks[at] == Look::Text
                && self
                    .head
                    .column(at)
                    .take(20)
                    .all(|(cell, _)| cell.len() > 2 && Name::new(cell).is_only_unit());
            self.looks[at] != Look::Number && self.name(at).has("unit") || written
        });
        self.assign(&units, Role::Unit);
        for (setting, role) in [("site", Role::Site), ("value", Role::Value)] {
            if !self.has(role) {
                self.assign(&self.open(&|at| self.publisher.lists(setting, &self.name(at).key)), role);
            }
        }
        self.pick(Role::Site, &|this, at| {
            // A column called "sensor" or "monitor" with decimals in it holds readings.
            let labels =
                this.looks[at] == Look::Text || this.head.numbers(at).all(|value| value.fract() == 0.0);
            this.name(at).rank("site").filter(|_| labels && this.looks[at] != Look::Empty)
        });
        let named = !self
            .open(&|at| self.holds_numbers(at) && meaning(self.name(at), self.publisher).quantity.is_some())
            .is_empty();
        let valued = self.has(Role::Value)
            || !self.open(&|at| self.holds_numbers(at) && self.name(at).rank("value").is_some()).is_empty();
        if named && !valued {
            return;
        }
        self.pick(Role::Parameter, &|this, at| {
            let rank = this.name(at).rank("parameter");
            if rank.is_none() && this.looks[at] != Look::Text {
                return None;
            }
            let mut cells: Vec<&str> = this.head.column(at).map(|(cell, _)| cell).collect();
            cells.dedup();
            cells.truncate(24);
            let known = cells
                .iter()
                .filter(|cell| meaning(&Name::new(cell), this.publisher).quantity.is_some())
                .count();
            match rank {
                Some(rank) if known > 0 => Some(rank),
                None if known * 2 > cells.len() => Some(100_000),
                Some(rank) if valued && !named && !cells.is_empty() => Some(200_000 + rank),
                _ => None,
            }
        });
        if self.has(Role::Parameter) {
            // Beside hourly readings, a 24-hour mean is a running one whether or not it says so.
            let time = self.roles.iter().position(|role| *role == Some(Role::Time));
            let hourly = self.has(Role::TimeOfDay)
                || time.is_some_and(|at| self.clocks(at).any(|clock| clock.seconds > 0));
            let running = |at: usize| {
                let mut names = self.head.column(at).map(|(cell, _)| Name::new(cell));
                names.any(|name| name.has("running") || hourly && (name.has("8h") || name.has("24h")))
            };
            let qualifies = |at: usize| {
                self.name(at).rank("duration").is_some() && running(at)
                    || self.name(at).rank("statistic").is_some() && self.looks[at] == Look::Text
            };
            self.assign(&self.open(&qualifies), Role::Parameter);
        }
    }

    fn is_row_number(&self, at: usize) -> bool {
        let heading = &self.header.columns[at];
        let run: Vec<f64> = self.head.numbers(at).take(self.head.run).collect();
        let rises = run.windows(2).filter(|pair| pair[1] == pair[0] + 1.0).count();
        let counts = run.len() > 2 && rises * 10 >= (run.len() - 1) * 9;
        match heading.text.as_str() {
            "No." | "#" | "№" => true,
            "No" | "no" if at == 0 => run.iter().all(|value| value.fract() == 0.0),
            "No" | "no" | "NO" => counts,
            "" => self.header.row.is_some() && (counts || at == 0),
            _ => {
                counts
                    && (at == 0 || run[0] <= 1.0 && run.len() > 20)
                    && (heading.name.key.len() == 1 || heading.name.meaning().quantity.is_none())
            }
        }
    }

    fn is_compass(&self, at: usize) -> bool {
        let points = self.head.column(at).filter(|(cell, _)| compass::degrees(cell, "e").is_some());
        points.count() * 3 > self.head.column(at).count()
    }

    fn find_readings(&mut self, layout: &Layout, hinted: bool) {
        self.assign(&self.open(&|at| self.looks[at] == Look::Number && self.is_row_number(at)), Role::Ignore);
        let spread = self.has(Role::HourValues) || self.has(Role::DayValues);
        let quantity = |at: usize| {
            let told = given(layout, self.header, at).and_then(|column| column.quantity.clone());
            told.or_else(|| meaning(self.name(at), self.publisher).quantity)
        };
        let named = self.open(&|at| {
            let some_numbers = || {
                self.head.column(at).filter(|(_, look)| *look == Look::Number).count() * 10
                    >= self.head.column(at).count()
            };
            let is_code =
                ["id", "code", "count", "method"].iter().any(|end| self.name(at).key.ends_with(end));
            !spread
                && !is_code
                && quantity(at).is_some_and(|quantity| {
                    some_numbers() || quantity == "wind_direction" && self.is_compass(at)
                })
        });
        let pollutants = named
            .iter()
            .any(|&at| meaning(self.name(at), self.publisher).kind() == crate::data::Kind::Concentration);
        self.assign(&named, Role::Measurement);
        let long = self.has(Role::Parameter);
        if !spread && (long || !pollutants) {
            self.pick(Role::Value, &|this, at| {
                this.name(at).rank("value").filter(|_| this.looks[at] == Look::Number)
            });
            let beside =
                self.open(&|at| self.name(at).rank("value").is_some() && self.name(at).has("nowcast"));
            self.assign(&beside, Role::Value);
        }
        let is_remark = |at: usize| {
            let name = self.name(at);
            name.has("meta")
                || ["site", "parameter", "duration"].iter().any(|class| name.rank(class).is_some())
        };
        let numbers = self.open(&|at| {
            self.holds_numbers(at) && (self.header.row.is_none() || !self.header.columns[at].text.is_empty())
        });
        let plain: Vec<usize> = numbers.iter().copied().filter(|&at| !is_remark(at)).collect();
        let words = self.open(&|at| {
            self.looks[at] == Look::Text && !is_remark(at) && self.name(at).key.chars().next().is_some()
        });
        if spread || long && self.has(Role::Value) {
            return;
        }
        let decoys = plain.iter().any(|&at| self.name(at).has("other"));
        let by_site =
            long || hinted && named.is_empty() && !self.has(Role::Value) && !self.has(Role::Site) && !decoys;
        match plain[..] {
            [only] if by_site => self.assign(&[only], Role::Value),
            _ if by_site && !self.has(Role::Site) && self.header.row.is_some() => {
                // "Mexico City" and "Long Beach" are sites, although they hold the words of remarks.
                let sites = numbers.iter().filter(|&&at| {
                    self.name(at).rank("meta").is_none() && self.name(at).rank("site").is_none()
                });
                self.assign(&sites.copied().collect::<Vec<_>>(), Role::SiteValues);
            }
            _ if long => {
                let parameter = self.roles.iter().position(|role| *role == Some(Role::Parameter));
                let next = plain.iter().find(|&&at| Some(at) > parameter).or(plain.last());
                self.assign(next.copied().as_slice(), Role::Value);
            }
            _ => {
                self.assign(&plain, Role::Measurement);
                self.assign(&words, Role::Category);
            }
        }
    }
}
