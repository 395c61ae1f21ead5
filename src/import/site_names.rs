//! Finds sites in the headers of columns, as in `Leeds NO2` and `PM2.5_Hull`.

use super::header::Header;
use super::notes::Notes;
use super::plan::Field;
use super::table::Table;
use super::{Layout, Role};
use crate::data::Kind;

/// Gives the fields their sites, if the headers settle them. The table has no column of sites.
pub fn assign(fields: &mut [Field], header: &Header, layout: &Layout) {
    from_prefixes(fields, header);
    if layout.site.is_none() && header.site.is_none() && fields.iter().all(|field| field.site.is_none()) {
        from_place_names(fields, header);
    }
}

/// "Randwick PM2.5" beside "Rozelle PM2.5" are two sites.
fn from_prefixes(fields: &mut [Field], header: &Header) {
    let prefix = |field: &Field| {
        header.columns[field.column].text[..field.meaning.prefix]
            .trim_end_matches(|c: char| !c.is_alphanumeric())
    };
    let pollutants = || fields.iter().filter(|field| field.meaning.kind() == Kind::Concentration);
    let Some(first) = pollutants().next() else { return };
    let repeated = pollutants()
        .any(|other| other.meaning.quantity == first.meaning.quantity && prefix(other) != prefix(first));
    if repeated && pollutants().all(|field| field.meaning.prefix > 0 && field.site.is_none()) {
        for field in fields {
            field.site = Some(prefix(field).to_owned()).filter(|site| !site.is_empty());
        }
    }
}

/// Words after a quantity are more often a channel or a method, so they must all be written as names are, or each
/// come with several quantities.
fn from_place_names(fields: &mut [Field], header: &Header) {
    let mut named = Vec::new();
    for field in fields.iter().filter(|field| field.meaning.kind() != Kind::Measurement) {
        let heading = &header.columns[field.column];
        let Some(place) = heading.name.place(&heading.text) else { return };
        named.push((place, &field.meaning.quantity));
    }
    let recurs =
        |&(place, quantity): &(&str, _)| named.iter().any(|other| other.0 == place && other.1 != quantity);
    let is_shared =
        |&(place, quantity): &(&str, _)| named.iter().any(|other| other.0 != place && other.1 == quantity);
    let is_proper =
        |(place, _): &(&str, _)| place.starts_with(char::is_uppercase) && place.contains(char::is_lowercase);
    if !named.iter().any(is_shared) || !named.iter().all(is_proper) && !named.iter().all(recurs) {
        return;
    }
    let places: Vec<&str> = named.iter().map(|(place, _)| *place).collect();
    for field in fields {
        // Weather and unknown quantities go with the site that they mention, or else with all.
        let text = &header.columns[field.column].text;
        let is_mentioned = |place: &&&str| {
            text.match_indices(**place)
                .any(|(at, _)| !text[at + place.len()..].starts_with(char::is_lowercase))
        };
        let mentioned = places.iter().filter(is_mentioned).max_by_key(|place| place.len());
        field.site = mentioned.map(|place| (*place).to_owned());
    }
}

/// Says so if a table's sites came from words after its quantities.
pub fn note(table: &Table, notes: &mut Notes) {
    let has_column = table.layout.columns.values().any(|column| column.role == Some(Role::Site));
    let from_header = table.parts.iter().any(|part| {
        let follows = |site: &str| {
            part.series
                .iter()
                .any(|series| series.info.column.contains(site) && !series.info.column.starts_with(site))
        };
        part.site.as_deref().is_some_and(follows)
    });
    if from_header && !has_column && table.parts.len() > 1 {
        notes.say(
            "sites",
            "The names after the quantities in the header are taken to be sites. If they are not, give the file one \
             \"site\" in the Layout.",
        );
    }
}
