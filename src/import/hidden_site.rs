//! Finds a column of sites under a header that we do not know, since averaging them would be wrong.

use super::Role;
use super::head::Head;
use super::look::Look;
use super::plan::Plan;
use super::rows::Rows;
use super::scan::Group;
use super::vocabulary;
use crate::Result;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

const MOST_CANDIDATES: usize = 8;
const MOST_ROWS: usize = 500_000;

/// The column that tells apart the rows with the same time, if there are many. `rows` is at the body's start.
pub fn find(plan: &Plan, head: &Head, groups: &[Group], rows: &mut Rows) -> Result<Option<usize>> {
    // A city or a country can hold several sites.
    let is_exact = |at: usize| plan.header.columns[at].name.rank("site") < vocabulary::rank("site", "city");
    if plan.column(Role::Site).is_some_and(is_exact) {
        return Ok(None);
    }
    let disordered = groups.iter().filter(|group| group.disordered);
    let stamps: usize = groups.iter().map(|group| group.times.len()).sum();
    if disordered.map(|group| repeats(&mut group.times.clone())).sum::<usize>() * 5 < stamps {
        return Ok(None);
    }
    let undated = plan.has_undated_rows();
    let is_label = |at: usize| match plan.roles[at] {
        Role::Ignore | Role::Category => undated && at == 0 || !plan.header.columns[at].name.is_about_time(),
        Role::Measurement => {
            plan.fields.iter().any(|field| field.column == at && field.meaning.quantity.is_none())
        }
        _ => false,
    };
    let with_look =
        |look: Look| (0..plan.roles.len()).filter(move |&at| is_label(at) && head.look(at) == look);
    let candidates: Vec<usize> =
        with_look(Look::Text).chain(with_look(Look::Number)).take(MOST_CANDIDATES).collect();
    let is_key = |role: Role| {
        use Role::{Day, Minute, Month, Parameter, Site, Time, TimeOfDay, Year};
        matches!(role, Time | TimeOfDay | Year | Month | Day | Minute | Site | Parameter)
    };
    let mut hashes = vec![(Vec::new(), Vec::new()); candidates.len()];
    let (mut seen, mut times, mut copies) = (HashSet::new(), Vec::new(), 0);
    while rows.number < MOST_ROWS && rows.advance()? {
        // A row that was pasted twice is told from its copy by no column.
        let mut whole = DefaultHasher::new();
        (0..rows.width()).for_each(|at| rows.cell(at).hash(&mut whole));
        if rows.width() < 2 || !seen.insert(whole.finish()) {
            copies += usize::from(rows.width() > 1);
            continue;
        }
        let mut key = DefaultHasher::new();
        (0..plan.roles.len())
            .filter(|&at| is_key(plan.roles[at]))
            .for_each(|at| rows.cell(at).hash(&mut key));
        times.push(key.finish() as i64);
        for (&at, (keys, labels)) in candidates.iter().zip(&mut hashes) {
            let (mut key, mut label) = (key.clone(), DefaultHasher::new());
            rows.cell(at).hash(&mut key);
            rows.cell(at).hash(&mut label);
            keys.push(key.finish() as i64);
            labels.push(label.finish() as i64);
        }
    }
    if copies * 10 > times.len() && repeats(&mut times) * 5 < times.len() {
        return Ok(None);
    }
    // A site has many rows, whereas a row number or a reading tells rows apart by being new each time.
    // With the dates in the header, one row is all that a site needs.
    let mut found = candidates.into_iter().zip(hashes).filter_map(|(at, (mut keys, mut labels))| {
        let most = if head.look(at) == Look::Text { keys.len().saturating_sub(1) } else { keys.len() / 10 };
        let sites = labels.len() - repeats(&mut labels);
        (repeats(&mut keys) * 200 <= keys.len() && (undated || sites <= most)).then_some(at)
    });
    let names_rows = |at: usize| {
        head.look(at) == Look::Text && head.column(at).any(|cell| Some(cell) != head.column(at).next())
    };
    // With the dates in the header, a name may come twice, as a time may in other tables.
    Ok(found.next().or(Some(0).filter(|&at| undated && is_label(at) && names_rows(at))))
}

pub fn repeats(values: &mut [i64]) -> usize {
    values.sort_unstable();
    values.windows(2).filter(|pair| pair[0] == pair[1]).count()
}
