//! Finds the columns that tell the time.

use super::{Roles, date_in, day_in, hour_in};
use crate::data::HOUR;
use crate::import::look::Look;
use crate::import::{Role, date, number, vocabulary};

impl Roles<'_> {
    /// Hours, days or dates as columns.
    pub(super) fn find_spread(&mut self) {
        let text = |at: usize| self.header.columns[at].text.as_str();
        // Beside a column of times, a header such as 20201010 is the code of a site.
        let undated = !self.looks.contains(&Look::Date)
            && (0..self.roles.len()).all(|at| !self.name(at).is_about_time());
        let is_date = |text: &str| {
            Look::of(text) == Look::Date
                || undated && date_in(text).is_some_and(|written| written.is_possible())
        };
        let dates = self.open(&|at| self.holds_numbers(at) && is_date(text(at)));
        let days = self.open(&|at| self.holds_numbers(at) && day_in(text(at)).is_some());
        let hours = self.open(&|at| self.holds_numbers(at) && hour_in(text(at)).is_some());
        let labelled = hours.iter().all(|&at| text(at).parse::<u8>().is_err());
        let timed = self.open(&|at| self.name(at).is_only("hour") || self.looks[at] == Look::Clock);
        let months =
            self.open(&|at| self.holds_numbers(at) && vocabulary::month(&self.name(at).key).is_some());
        let by_day = self.open(&|at| {
            self.looks[at] == Look::Number && (self.name(at).is_only("day") || self.name(at).key == "date")
        });
        if let (3.., Some(&day)) = (months.len(), by_day.first()) {
            self.assign(&months, Role::DayValues);
            self.roles[day] = Some(Role::Day);
        } else if dates.len() > 1 {
            self.assign(&dates, Role::DayValues);
        } else if days.len() >= 28 {
            self.assign(&days, Role::DayValues);
        } else if hours.len() >= if labelled { 4 } else { 24 } && (labelled || timed.is_empty()) {
            self.assign(&hours, Role::HourValues);
        }
    }

    pub(super) fn clocks(&self, at: usize) -> impl Iterator<Item = date::Clock> {
        let dates = self.head.column(at).filter(|(_, look)| *look != Look::Number);
        dates.filter_map(|(cell, _)| date::parse(cell.as_bytes())?.clock)
    }

    /// Local time is preferred to UTC, and an interval's start to its end.
    fn time_cost(&self, at: usize) -> usize {
        let name = self.name(at);
        let utc = !name.has("local")
            && (name.has("utc") || self.clocks(at).next().is_some_and(|clock| clock.offset == Some(0)));
        let end = name.has("end") && !name.has("start");
        16 * usize::from(name.has("stale")) + 8 * usize::from(utc) + 4 * usize::from(end)
    }

    fn is_numeric_time(&self, at: usize) -> bool {
        let is_time = |value: f64| {
            self.name(at).has("yymmdd")
                || date::from_number(value).is_some()
                || (8..=14).any(|digits| date::compact(value as i64, digits).is_some())
        };
        let times = self.head.numbers(at).filter(|&value| is_time(value)).count();
        self.looks[at] == Look::Number && times * 2 > self.head.column(at).count()
    }

    /// Whether a column under an unknown header counts through a day and starts again.
    fn counts_hours(&self, at: usize) -> bool {
        let hours =
            self.head.numbers(at).take(self.head.run).take_while(|hour| *hour <= 24.0 && hour.fract() == 0.0);
        let (name, run) = (self.name(at), hours.collect::<Vec<_>>());
        let wraps = |pair: &[f64]| pair == [23.0, 0.0] || pair == [24.0, 1.0];
        run.len() > 24
            && run.len() + 2 >= self.head.run
            && run.windows(2).any(wraps)
            && run.windows(2).all(|pair| pair[1] == pair[0] + 1.0 || wraps(pair))
            && !name.has("meta")
            && !name.has("site")
            && name.meaning().quantity.is_none()
    }

    /// Tables that stand side by side each start with the same header, over times of their own.
    fn find_neighbours(&mut self, time: usize) {
        let stem = |at: usize| self.name(at).key.trim_end_matches(char::is_numeric);
        let span = 1 + usize::from(self.roles.get(time + 1) == Some(&Some(Role::TimeOfDay)));
        let differs = |at: usize| {
            self.head.sample.iter().any(|line| (0..span).any(|by| line.cell(at + by) != line.cell(time + by)))
        };
        let others = self.open(&|at| {
            at > time + span
                && at + span < self.roles.len()
                && self.looks[at] == self.looks[time]
                && stem(at) == stem(time)
                && !stem(at).is_empty()
        });
        if others.iter().any(|&at| differs(at)) {
            for at in others {
                self.roles.copy_within(time..time + span, at);
            }
        }
    }

    pub(super) fn find_time(&mut self) {
        if !self.has(Role::Year) {
            self.pick(Role::Time, &|this, at| {
                match this.looks[at] {
                    Look::Date => {
                        let timed = this.clocks(at).next().is_some();
                        // One time for all rows is that of the query.
                        let first = this.head.column(at).next();
                        let fixed = timed && this.head.column(at).all(|cell| Some(cell) == first);
                        Some(this.time_cost(at) + usize::from(!timed || fixed))
                    }
                    Look::Number if this.name(at).is_about_time() && this.is_numeric_time(at) => {
                        let unix = this
                            .head
                            .numbers(at)
                            .next()
                            .and_then(date::from_number)
                            .is_some_and(|time| time.1);
                        Some(this.time_cost(at) + if unix { 10 } else { 2 })
                    }
                    _ => None,
                }
                .filter(|cost| *cost < 16 || this.open(&|at| this.name(at).is_only("year")).is_empty())
                .map(|cost| 2 * cost + usize::from(!this.name(at).has("local")))
            });
        }
        let part = |class: &'static str| {
            move |this: &Self, at: usize| this.name(at).is_only(class).then(|| this.time_cost(at))
        };
        if !self.has(Role::Time) {
            self.pick(Role::Year, &part("year"));
            let letter_after = |letter: &'static str, role: Role| {
                move |this: &Self, at: usize| {
                    (this.name(at).key == letter && this.roles[at.checked_sub(1)?] == Some(role)).then_some(1)
                }
            };
            self.pick(Role::Month, &|this, at| {
                part("month")(this, at).or(letter_after("m", Role::Year)(this, at))
            });
            if !self.has(Role::DayValues) {
                self.pick(Role::Day, &|this, at| {
                    let named =
                        this.name(at).key == "date" || !this.has(Role::Month) && this.name(at).has("doy");
                    part("day")(this, at).or(named.then_some(1)).or(letter_after("d", Role::Month)(this, at))
                });
            }
        }
        if !self.has(Role::Time) && !self.has(Role::Year) {
            // Without a telling name, only a first column of ordered Unix times or dates is believed.
            self.pick(Role::Time, &|this, at| {
                let run: Vec<f64> = this.head.numbers(at).take(this.head.run).collect();
                let ordered = run.is_sorted() || run.iter().rev().is_sorted();
                (at == 0
                    && this.is_numeric_time(at)
                    && ordered
                    && run[0] > 1e7
                    && run[0] != run[run.len() - 1])
                    .then_some(0)
            });
        }
        let time = self.roles.iter().position(|role| *role == Some(Role::Time));
        let timed = time.is_some_and(|at| {
            let within_days = |value: f64| {
                date::from_number(value).is_some_and(|time| time.0 % (24 * HOUR) != 0)
                    || (1e9..1e14).contains(&value)
            };
            self.clocks(at).any(|clock| clock.seconds > 0) || self.head.numbers(at).any(within_days)
        });
        if !timed && !self.has(Role::HourValues) {
            self.pick(Role::TimeOfDay, &|this, at| match this.looks[at] {
                Look::Clock => {
                    Some(this.time_cost(at) + usize::from(!this.name(at).is_about_time())).filter(|cost| {
                        *cost < 16 && this.name(at).meaning().quantity.is_none() && !this.name(at).has("max")
                    })
                }
                Look::Number | Look::Text => {
                    let is_hour = |(cell, _): (&str, Look)| {
                        date::parse_clock(cell.as_bytes()).is_some()
                            || number::lenient(cell).is_some_and(|hour| hour <= 24.0)
                    };
                    let cost = part("hour")(this, at)? + 2;
                    (this.head.column(at).filter(|cell| is_hour(*cell)).count() * 2
                        > this.head.column(at).count())
                    .then_some(cost)
                }
                _ => None,
            });
            self.pick(Role::TimeOfDay, &|this, at| (time.is_some() && this.counts_hours(at)).then_some(0));
            if let Some(hour) = self.roles.iter().position(|role| *role == Some(Role::TimeOfDay)) {
                let is_half =
                    |cell: &str| ["am", "pm"].iter().any(|half| vocabulary::is(half, &vocabulary::key(cell)));
                let half = self.open(&|at| {
                    at == hour + 1
                        && self.looks[at] == Look::Text
                        && self.head.column(at).all(|(cell, _)| is_half(cell))
                });
                self.assign(&half, Role::TimeOfDay);
                let fits = |this: &Self, at: usize| {
                    this.head.numbers(at).all(|minute| minute.fract() == 0.0 && minute < 60.0)
                };
                let after_hour = |this: &Self, at: usize| {
                    at > 0
                        && this.roles[at - 1] == Some(Role::TimeOfDay)
                        && this.looks[at - 1] == Look::Number
                };
                self.pick(Role::Minute, &|this, at| {
                    let named = part("minute")(this, at).or((this.name(at).key == "mm").then_some(0));
                    named.filter(|_| fits(this, at) && after_hour(this, at))
                });
            }
        }
        if let Some(time) = time {
            self.find_neighbours(time);
        }
        let others = self.open(&|at| {
            let name = self.name(at);
            // A "Date" that starts a row of dates is about that row, and not about the words below it.
            let is_corner = at == 0 && self.looks[at] == Look::Text && self.header.corner().is_some();
            matches!(self.looks[at], Look::Date | Look::Clock)
                || !is_corner
                    && name.meaning().quantity.is_none()
                    && (name.is_about_time() || name.rank("minute").is_some() && name.key != "min")
        });
        self.assign(&others, Role::Ignore);
    }
}
