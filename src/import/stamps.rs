//! What a table's stamps mean: which end of the interval, and which clock.

use super::plan::Plan;
use super::scan::{Group, Scan};
use super::{Findings, Layout, Role, hidden_site};
use crate::data::{Clock, DAY, HOUR, Stamp};
use crate::{Result, fail};

/// Whether stamps start or end their interval, for steps under a day and for longer ones.
pub fn stamps(plan: &Plan, scan: &Scan, layout: &Layout, findings: &mut Findings) -> [Stamp; 2] {
    if let Some(stamp) = layout.stamp {
        return [stamp; 2];
    }
    let mut names = [Role::Time, Role::TimeOfDay]
        .into_iter()
        .filter_map(|role| Some(&plan.header.columns[plan.column(role)?].name));
    let from_one_to_midnight = |group: &Group| {
        let (first, last) = match &group.times {
            times if group.disordered => (times.iter().min(), times.iter().max()),
            times => (times.first(), times.last()),
        };
        first
            .zip(last)
            .is_some_and(|(first, last)| first % DAY == HOUR && last % DAY == 0 && last - first > 7 * DAY)
    };
    let runs_to_24 = scan.midnights == [true, false];
    let reason = match () {
        _ if names.clone().any(|name| name.has("start")) => return [Stamp::Start; 2],
        _ if runs_to_24 => "the hours run to 24".to_owned(),
        _ if names.any(|name| name.has("end"))
            || plan.header.titles.iter().any(|title| title.key.contains("hourending")) =>
        {
            "the file says so".to_owned()
        }
        _ if plan.publisher.get("stamp").is_some() => {
            format!("they do in files from {}", plan.publisher.name)
        }
        _ if scan.groups.iter().all(from_one_to_midnight) => "they run from 01:00 to midnight".to_owned(),
        _ => return [Stamp::Start; 2],
    };
    if runs_to_24 || scan.groups.iter().any(|group| group.times.iter().any(|time| time % DAY != 0)) {
        findings.notes.say("stamps", format!("Stamps are taken to end their interval, because {reason}."));
    }
    [Stamp::End, if runs_to_24 { Stamp::End } else { Stamp::Start }]
}

/// Refuses a 12-hour clock without AM and PM, whose nights would be averaged with its days.
pub fn check_halves(groups: &[Group]) -> Result<()> {
    let hour = |time: &i64| time.rem_euclid(DAY) / HOUR;
    let is_folded = |Group { times, .. }: &Group| {
        times.iter().all(|time| (1..=12).contains(&hour(time)))
            && (1..=12).all(|wanted| times.iter().any(|time| hour(time) == wanted))
            && hidden_site::repeats(&mut times.clone()) * 3 > times.len()
    };
    if groups.iter().any(is_folded) {
        fail!(
            BadInput,
            "The hours run from 1 to 12 twice a day, without AM and PM. Export the times on a 24-hour clock."
        );
    }
    Ok(())
}

/// The clock, and the site's offset where it is stated.
pub fn clock(plan: &Plan, groups: &[Group], layout: &Layout) -> (Clock, Option<i64>) {
    let names: Vec<_> = [Role::Time, Role::TimeOfDay]
        .into_iter()
        .filter_map(|role| Some(&plan.header.columns[plan.column(role)?].name))
        .collect();
    let says = |class: &str| names.iter().any(|name| name.has(class));
    let mut offsets = groups.iter().flat_map(|group| &group.offsets).peekable();
    let utc = match offsets.peek() {
        Some(_) => offsets.all(|(_, offset)| *offset == 0),
        None => says("utc") || plan.header.utc_offset == Some(0) || plan.publisher.get("clock").is_some(),
    };
    let clock = layout.clock.unwrap_or(if utc && !says("local") { Clock::Utc } else { Clock::Local });
    let given = layout.utc_offset.map(|hours| (hours * HOUR as f64).round() as i64);
    (clock, given.or(plan.header.utc_offset.filter(|offset| *offset != 0)))
}
