//! Turns roles into a plan for reading every row: which cells hold readings, and what goes with each.

use super::head::Head;
use super::header::Header;
use super::look::Look;
use super::number::{self, Cell};
use super::roles::{self, Roles};
use super::vocabulary::{self, Meaning, Name, Publisher};
use super::{Layout, Role, compass, date, packed, rows, site_names};
use crate::data::Statistic;

/// Where in time a column's readings lie, where its header says so.
#[derive(Clone, Copy)]
pub enum Spread {
    /// Seconds after the row's midnight.
    Hour(i64),
    /// A day of the row's month.
    Day(i64),
    /// The row's day in this month.
    Month(i64),
    Date(date::Written),
}

/// A column of readings.
pub struct Field {
    pub column: usize,
    pub role: Role,
    /// Columns of hours or days all feed one track.
    pub track: usize,
    pub spread: Option<Spread>,
    pub meaning: Meaning,
    pub statistic: Option<Statistic>,
    pub site: Option<String>,
    /// None where the sample does not prove it.
    pub decimal: Option<u8>,
    /// The columns of its flag and its unit.
    pub qualifiers: Vec<usize>,
}

impl Field {
    #[inline(always)]
    pub fn holds_numbers(&self) -> bool {
        self.role != Role::Category
    }
}

pub struct Plan {
    pub header: Header,
    pub publisher: Publisher,
    pub roles: Vec<Role>,
    pub fields: Vec<Field>,
    /// What was measured, where the Layout, a title or the file's name says so.
    pub hint: Option<(String, Meaning)>,
    /// Whether every sampled reading is a whole number.
    pub integers: bool,
    /// The columns that are left out because each cell holds several values.
    pub packed: Vec<usize>,
    /// What the letter O stands for among points of the compass.
    pub compass_o: &'static str,
    /// The one year that the titles or the file's name give.
    pub year: Option<i64>,
}

impl Plan {
    /// `names` are those of the sheet and the file, and `raw_header` is the main header row as it is written.
    pub fn new(
        head: &Head,
        header: Header,
        layout: &Layout,
        names: &[&str],
        raw_header: &rows::Rows,
    ) -> Self {
        let cells = head.sample.iter().flat_map(|line| line.cells.iter().zip(&line.looks));
        let integers =
            cells.filter(|(_, look)| **look == Look::Number).all(|(cell, _)| !cell.contains(['.', ',']));
        let indented = (0..raw_header.width()).filter_map(|at| raw_header.cell(at).strip_prefix(b" "));
        let mut signature = header.names.clone();
        signature.extend(indented.map(|text| format!("_{}", rows::text(text))));
        let slashed =
            |line: &super::head::Line| line.look(0) == Look::Date && line.cell(0).find('/') == Some(4);
        let traits = [("#integers", integers), ("#y/m/d", head.sample.iter().all(slashed))];
        signature.extend(traits.into_iter().filter(|(_, holds)| *holds).map(|(name, _)| name.to_owned()));
        let publisher = Publisher::recognise(&signature);
        let hint = hint(layout, publisher, &header, names);
        let mut packed = packed::columns(head, header.columns.len());
        packed.retain(|_| layout.decimal != Some(','));
        let roles = Roles::infer(head, &header, publisher, layout, hint.is_some(), &packed);
        packed.retain(|&at| roles[at] == Role::Ignore);
        let year = if roles.contains(&Role::Time) { None } else { sole_year(head, names) };
        let mut plan = Self {
            header,
            publisher,
            roles,
            fields: Vec::new(),
            hint,
            integers,
            packed,
            compass_o: "o",
            year,
        };
        plan.find_fields(head, layout);
        let is_direction = |field: &&Field| field.meaning.quantity.as_deref() == Some("wind_direction");
        if let Some(field) = plan.fields.iter().find(is_direction) {
            plan.compass_o = compass::meaning_of_o(head, field.column);
        }
        if plan.column(Role::Site).is_none() {
            site_names::assign(&mut plan.fields, &plan.header, layout);
        }
        plan.attach(Role::Flag);
        plan.attach(Role::Unit);
        plan
    }

    pub fn columns(&self, role: Role) -> Vec<usize> {
        (0..self.roles.len()).filter(|&at| self.roles[at] == role).collect()
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|own| *own == role)
    }

    /// Whether the dates are in the header alone.
    pub fn has_undated_rows(&self) -> bool {
        self.column(Role::Time).is_none()
            && self.fields.iter().any(|field| matches!(field.spread, Some(Spread::Date(_))))
    }

    pub fn tracks(&self) -> usize {
        self.fields.iter().map(|field| field.track + 1).max().unwrap_or(0)
    }

    /// What a field is called and what it holds, in rows with the given parameter.
    pub fn meaning(&self, field: &Field, parameter: Option<&(String, Meaning)>) -> (String, Meaning) {
        let key = &self.header.columns[field.column].key;
        let own =
            matches!(field.role, Role::Measurement | Role::Category) || field.meaning.quantity.is_some();
        match parameter.or(self.hint.as_ref()) {
            Some((text, meaning)) if !own => {
                let averaging = field.meaning.averaging.or(meaning.averaging);
                let named_by_column =
                    field.role == Role::Value && (parameter.is_none() || averaging != meaning.averaging);
                (if named_by_column { key } else { text }.clone(), Meaning { averaging, ..meaning.clone() })
            }
            None if field.role == Role::SiteValues || field.spread.is_some() => {
                ("value".to_owned(), Meaning::default())
            }
            _ => (key.clone(), field.meaning.clone()),
        }
    }

    fn find_fields(&mut self, head: &Head, layout: &Layout) {
        let spreads = self.roles.iter().any(|role| matches!(role, Role::HourValues | Role::DayValues));
        let (mut votes, mut all_votes) = (Vec::new(), 0);
        for (column, (&role, heading)) in self.roles.iter().zip(&self.header.columns).enumerate() {
            let spread = match role {
                Role::HourValues => roles::hour_in(&heading.text).map(Spread::Hour),
                Role::DayValues => roles::day_in(&heading.text)
                    .map(Spread::Day)
                    .or_else(|| vocabulary::month(&heading.name.key).map(Spread::Month))
                    .or_else(|| roles::date_in(&heading.text).map(Spread::Date)),
                Role::Measurement | Role::Category | Role::Value | Role::SiteValues => None,
                _ => continue,
            };
            if spread.is_none() && spreads {
                continue;
            }
            let given = roles::given(layout, &self.header, column);
            let mut meaning = match role {
                Role::Value if self.publisher.lists("value", &heading.name.key) => Meaning::default(),
                Role::Measurement | Role::Value => roles::meaning(&heading.name, self.publisher),
                _ => Meaning::default(),
            };
            if let Some(quantity) = given
                .and_then(|column| column.quantity.as_ref())
                .filter(|&name| Some(name) != meaning.quantity.as_ref())
            {
                meaning = Meaning::of(quantity);
            }
            votes.push(decimal_votes(head, column));
            all_votes += votes[votes.len() - 1];
            self.fields.push(Field {
                column,
                role,
                track: if spreads { 0 } else { self.fields.len() },
                spread,
                meaning,
                statistic: given.and_then(|column| column.statistic),
                site: if role == Role::SiteValues { Some(heading.key.clone()) } else { heading.site.clone() },
                decimal: None,
                qualifiers: Vec::new(),
            });
        }
        for (field, votes) in self.fields.iter_mut().zip(votes) {
            let proved = [votes, all_votes]
                .into_iter()
                .find(|votes| *votes != 0)
                .map(|votes| if votes > 0 { b'.' } else { b',' });
            field.decimal = layout.decimal.map(|mark| mark as u8).or(proved);
        }
    }

    /// A flag or unit goes with the column that it names, else the one before it. A lone flag covers the row.
    fn attach(&mut self, role: Role) {
        let columns = self.columns(role);
        // Flags come before their readings if each has a column of readings right after it, and the first has none before.
        let is_field = |at: usize| self.fields.iter().any(|field| field.column == at);
        let leading = columns.len() > 1
            && columns.iter().all(|at| is_field(at + 1))
            && self.fields[0].column > columns[0];
        for &at in &columns {
            let name = &self.header.columns[at].name;
            let quantity = name.meaning().quantity;
            let names = |field: &&Field| {
                let own = &self.header.columns[field.column].name.bare;
                own.len() > 1 && name.key.starts_with(own.as_str()) && quantity.is_none()
                    || quantity.is_some() && field.meaning.quantity == quantity
            };
            let before = || self.fields.iter().rev().filter(|field| field.column < at);
            let named = before().find(names).or(self.fields.iter().find(names)).map(|field| field.column);
            let named = named.or(leading.then_some(at + 1));
            let nearest = named.or(before().next().map(|field| field.column));
            let last = self.fields.last().is_some_and(|field| field.column < at);
            let lone = columns.len() == 1 && named.is_none();
            for field in &mut self.fields {
                let shared =
                    field.role != Role::Measurement || role == Role::Flag && (last || nearest.is_none());
                let pollutant =
                    role == Role::Unit && field.meaning.kind() == crate::data::Kind::Concentration;
                if Some(field.column) == nearest
                    || lone && (shared || pollutant && (last || nearest.is_none()))
                {
                    field.qualifiers.push(at);
                }
            }
        }
    }
}

/// Cells that prove a decimal point, less those that prove a comma.
fn decimal_votes(head: &Head, column: usize) -> i64 {
    let marked =
        head.column(column).filter(|(cell, look)| *look == Look::Number && cell.contains(['.', ',']));
    let vote = |(cell, _)| match number::parse(cell) {
        Cell::Number(number) => number.decimal.map(|mark| if mark == b'.' { 1 } else { -1 }),
        _ => None,
    };
    marked.filter_map(vote).take(5).sum()
}

fn sole_year(head: &Head, names: &[&str]) -> Option<i64> {
    let sole = |text: String| {
        let numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        let mut years = numbers.filter(|year: &i64| (1950..2100).contains(year));
        years.next().filter(|first| years.all(|year| year == *first))
    };
    // A whole date is that of the download as often as that of the readings.
    let titles = head.above.iter().flat_map(|line| &line.cells).map(String::as_str);
    let undated = |text: &&str| text.split([' ', '_']).all(|word| Look::of(word) != Look::Date);
    sole(titles.chain(names.iter().copied()).filter(undated).collect::<Vec<_>>().join(" "))
}

fn hint(layout: &Layout, publisher: Publisher, header: &Header, names: &[&str]) -> Option<(String, Meaning)> {
    if let Some(quantity) = layout.quantity.as_deref().or(publisher.get("quantity")) {
        let known = Name::new(quantity).meaning().quantity;
        return Some((quantity.to_owned(), Meaning::of(known.as_deref().unwrap_or(quantity))));
    }
    let names: Vec<Name> = names.iter().map(|name| Name::new(name)).collect();
    // "pm25_daily.csv" says nothing of running means, so only the quantity is taken.
    let quantity = header.titles.iter().chain(header.corner()).chain(&names).find_map(Name::sole_quantity)?;
    Some((quantity.to_owned(), Meaning::of(quantity)))
}
