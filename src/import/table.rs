//! Reads one table from its text: framing, roles, times, the scan, and what it all implies.

use super::assemble::{Assembly, Part};
use super::head::Head;
use super::header::Header;
use super::limits::Budget;
use super::notes::list;
use super::plan::{Field, Plan};
use super::questions::{ask_decimal, ask_order, first_part};
use super::rows::Rows;
use super::scan::Scan;
use super::stamps::{check_halves, clock, stamps};
use super::timing::{Timing, Verdict};
use super::{ColumnLayout, DateOrder, Findings, Layout, Role, hidden_site, roles};
use crate::data::{Clock, DAY, HOUR, Question};
use crate::{Result, fail};

pub struct Table {
    pub file: usize,
    /// What names its site if nothing inside it does: the name of its file, or of its sheet.
    pub title: String,
    pub parts: Vec<Part>,
    /// The clock of stamps that carry no offset.
    pub clock: Clock,
    pub utc_offset: Option<i64>,
    pub columns: Vec<String>,
    /// What was inferred.
    pub layout: Layout,
    pub order_is_open: bool,
    /// Where a table with another header follows in the same text.
    pub next: Option<(usize, usize)>,
    pub caption: Option<String>,
}

pub struct Request<'a> {
    pub file: usize,
    pub title: &'a str,
    /// The names of the sheet and the file, which may tell what was measured.
    pub names: &'a [&'a str],
    pub layout: &'a Layout,
    /// The order of dates in other files with the same columns.
    pub sibling_order: &'a dyn Fn(&[String]) -> Option<DateOrder>,
    pub separator: u8,
}

pub fn read(
    rows: &mut Rows,
    request: &Request,
    budget: &mut Budget,
    findings: &mut Findings,
) -> Result<Table> {
    let (layout, start, budget_before) = (request.layout, (rows.position, rows.number), budget.clone());
    let head = Head::read(rows, layout)?;
    let header = Header::read(&head, layout);
    let (position, number) = header.row.as_ref().map_or(header.body, |row| row.place);
    rows.seek(position, number);
    rows.advance()?;
    let mut plan = Plan::new(&head, header, layout, request.names, rows);
    let columns = plan.header.keys();
    let mut timing = Timing::new(&plan, &head)?;
    if plan.fields.iter().all(|field| field.role == Role::Category) {
        return Err(no_readings(&plan));
    }
    if let Some(year) = timing.assumed_year() {
        findings.notes.item("year", "Years taken from a title or a file's name", &year.to_string());
    }
    let mut inferred = Layout::default();
    let order_question;
    (inferred.date_order, order_question) = settle_order(&mut timing, &plan, &head, rows, request, findings)?;
    // Points with no sign of a decimal comma are decimal, except between semicolons, where commas are usual.
    let doubt = |field: &Field| {
        field.decimal.is_some() || head.column(field.column).any(|(cell, _)| cell.contains(','))
    };
    if request.separator != b';' && !plan.fields.iter().any(doubt) {
        plan.fields.iter_mut().for_each(|field| field.decimal = Some(b'.'));
    }
    let (position, number) = plan.header.body;
    let mut scan = Scan::new(&plan, timing);
    for block in 0..plan.columns(Role::Time).len().max(1) {
        scan.turn_to(block);
        rows.seek(position, number);
        while scan.advance(rows, budget)? {}
        budget.check()?;
    }
    rows.seek(position, number);
    let free = layout.columns.values().all(|column| column.role != Some(Role::Site));
    if free
        && scan.groups.iter().any(|group| group.disordered)
        && let Some(at) = hidden_site::find(&plan, &head, &scan.groups, rows)?
            .filter(|&at| roles::given(layout, &plan.header, at).is_none())
    {
        let message = format!(
            "\"{}\" is taken to name sites, because it tells apart rows with the same time.",
            columns[at]
        );
        findings.notes.say("sites", message);
        let mut layout = layout.clone();
        for at in plan.columns(Role::Site).into_iter().chain([at]) {
            layout.columns.entry(columns[at].clone()).or_default().role = Some(Role::Site);
        }
        drop(scan);
        rows.seek(start.0, start.1);
        *budget = budget_before;
        return read(rows, &Request { layout: &layout, ..*request }, budget, findings);
    }
    scan.report(layout.date_order.is_some(), &mut findings.notes)?;
    check_halves(&scan.groups)?;
    let mut marks = plan.fields.iter().map(|field| field.decimal);
    inferred.decimal =
        marks.next().flatten().filter(|&first| marks.all(|mark| mark == Some(first))).map(char::from);
    let doubtful = scan.cells.ambiguous.as_deref().filter(|_| scan.cells.decimal_votes <= 0);
    let questions = [order_question.clone(), doubtful.map(|cell| ask_decimal(cell, request))];
    let stamps = stamps(&plan, &scan, layout, findings);
    inferred.stamp = Some(
        stamps[usize::from(scan.groups.iter().all(|group| group.times.iter().all(|time| time % DAY == 0)))],
    );
    let (next, stacked, groups) = (scan.next_table, scan.stacked, scan.groups);
    let (clock, utc_offset) = clock(&plan, &groups, layout);
    let mut assembly =
        Assembly { plan: &plan, layout, file: request.file, stamps, findings, units: Vec::new() };
    let mut parts = assembly.parts(groups)?;
    inferred.units = agreed(assembly.units);
    if parts.iter().all(|part| part.series.iter().all(|series| !series.info.categories.is_empty())) {
        return Err(no_readings(&plan));
    }
    let alone = parts.len() == 1;
    for part in &mut parts {
        let fallback = if stacked { plan.header.caption.clone() } else { None }.or(plan.header.site.clone());
        part.site = layout.site.clone().filter(|_| alone).or(part.site.take()).or(fallback);
    }
    questions.into_iter().flatten().for_each(|question| findings.ask(question));
    describe(&plan, &mut inferred, findings);
    (inferred.clock, inferred.utc_offset) =
        (Some(clock), utc_offset.map(|offset| offset as f64 / HOUR as f64));
    let (file, title, order_is_open) = (request.file, request.title.to_owned(), order_question.is_some());
    Ok(Table {
        file,
        title,
        parts,
        clock,
        utc_offset,
        columns,
        layout: inferred,
        order_is_open,
        next,
        caption: plan.header.caption,
    })
}

/// The order of day and month, or else the question about it. `timing` gets the likely order either way.
fn settle_order(
    timing: &mut Timing,
    plan: &Plan,
    head: &Head,
    rows: &mut Rows,
    request: &Request,
    findings: &mut Findings,
) -> Result<(Option<DateOrder>, Option<Question>)> {
    let (position, number) = plan.header.body;
    rows.seek(position, number);
    let verdict = request
        .layout
        .date_order
        .map_or_else(|| timing.weigh_orders(plan, head, rows), |order| Ok(Verdict::Settled(order)))?;
    timing.order = match verdict {
        Verdict::Irrelevant => return Ok((None, None)),
        Verdict::Settled(order) => order,
        Verdict::Open(orders, example) => match (request.sibling_order)(&plan.header.keys()) {
            Some(order) if orders.contains(&order) => order,
            _ => {
                timing.order = orders[0];
                return Ok((None, Some(ask_order(&orders, example, request.file))));
            }
        },
    };
    findings.notes.say("date-order", format!("Dates are read with the {} first.", first_part(timing.order)));
    rows.seek(position, number);
    timing.detect_swap(head, rows)?;
    if timing.swapped {
        findings
            .notes
            .say("date-order", "A spreadsheet had exchanged day and month on days 1 to 12. That is undone.");
    }
    Ok((Some(timing.order), None))
}

fn no_readings(plan: &Plan) -> crate::Error {
    let names = plan.header.list();
    let usual = format!(
        "No column holds numbers to read (the columns are {names}). Choose a file with readings in it."
    );
    crate::Error::new(crate::ErrorKind::BadInput, packed_message(plan).unwrap_or(usual))
}

fn packed_message(plan: &Plan) -> Option<String> {
    let names: Vec<&str> = plan.packed.iter().map(|&at| plan.header.columns[at].key.as_str()).collect();
    (!names.is_empty()).then(|| {
        format!(
            "Cells that pack several values between commas cannot be read ({}). Give each value a column, in its \
             own unit. If these are decimal commas, set \"decimal\" in the Layout.",
            list(&names)
        )
    })
}

/// The units that hold for every site.
fn agreed(found: Vec<(String, Option<String>)>) -> std::collections::BTreeMap<String, String> {
    let mut units = std::collections::BTreeMap::new();
    for (name, unit) in found {
        let unit = unit.unwrap_or_default();
        let agreed: &mut String = units.entry(name).or_insert(unit.clone());
        if *agreed != unit {
            agreed.clear();
        }
    }
    units.retain(|_, unit| !unit.is_empty());
    units
}

/// Writes the roles into the inferred Layout, and notes what the plan assumes.
fn describe(plan: &Plan, layout: &mut Layout, findings: &mut Findings) {
    layout.header_row = Some(plan.header.row.as_ref().map_or(0, |row| row.place.1 + 1));
    let mut ignored = Vec::new();
    for (at, (column, &role)) in plan.header.columns.iter().zip(&plan.roles).enumerate() {
        let field = plan.fields.iter().find(|field| field.column == at);
        let quantity = field.and_then(|field| field.meaning.quantity.clone());
        // Left without a role, so that giving the decimal mark is enough to read it.
        if plan.packed.contains(&at) {
            continue;
        }
        layout
            .columns
            .insert(column.key.clone(), ColumnLayout { role: Some(role), quantity, statistic: None });
        if role == Role::Ignore && (!column.text.is_empty() || plan.header.row.is_none()) {
            ignored.push(column.key.as_str());
        }
    }
    if let Some(message) = packed_message(plan) {
        findings.notes.say("packed", message);
    }
    if !ignored.is_empty() {
        findings.notes.say(
            "columns",
            format!("Columns left out because they are not measurements: {}.", list(&ignored)),
        );
    }
    let hinted = plan.column(Role::Parameter).is_none()
        && plan.fields.iter().any(|field| !matches!(field.role, Role::Measurement | Role::Category));
    if let (Some((quantity, _)), true) = (&plan.hint, hinted) {
        layout.quantity = Some(quantity.clone());
        findings.notes.say(
            "quantity",
            format!(
                "The readings are taken to be {}, which the header does not say.",
                crate::data::label(quantity)
            ),
        );
    }
    findings.country = findings.country.or(plan.publisher.get("country"));
    findings.standard = findings.standard.or(plan.publisher.get("standard"));
}

/// Refuses a Layout that could not be meant.
pub fn check(layout: &Layout) -> Result<()> {
    if layout
        .separator
        .is_some_and(|mark| !mark.is_ascii() || mark.is_ascii_alphanumeric() || "\"\r\n".contains(mark))
    {
        fail!(
            BadInput,
            "The Layout's \"separator\" must be a mark such as a comma, a semicolon, a tab or a space."
        );
    }
    if layout.decimal.is_some_and(|mark| !".,".contains(mark)) {
        fail!(BadInput, "The Layout's \"decimal\" must be a point or a comma.");
    }
    if layout.utc_offset.is_some_and(|hours| !(-12.0..=14.0).contains(&hours)) {
        fail!(BadInput, "The Layout's \"utcOffset\" is in hours, from -12 to 14: 5.5 for India.");
    }
    if layout.shifts.values().any(|steps| steps.unsigned_abs() > 1000) {
        fail!(BadInput, "The Layout's \"shifts\" are in steps, from -1000 to 1000.");
    }
    Ok(())
}
