//! Units that a file leaves out: what the magnitude settles, and the question for the rest.

use super::Layout;
use super::vocabulary::{Name, suits};
use crate::data::POLLUTANTS;
use crate::data::{Answer, Question, Waits, label, unit_label};
use crate::math::stats;
use crate::{Result, fail};

/// The "unit" of a column of sub-indices.
pub const INDEX: &str = "index";
/// Where gases are usually reported as mixing ratios.
const PPB_COUNTRIES: [&str; 6] = ["us", "ca", "au", "jp", "kr", "tw"];

/// A pollutant whose unit is open.
pub struct Unknown {
    pub file: usize,
    pub quantity: String,
    pub median: f64,
}

/// The median and the 99th percentile, from a few hundred readings spread over the series.
pub fn magnitude(values: &[f64]) -> (f64, f64) {
    let first_present = |block: &[f64]| block.iter().copied().find(|value| !value.is_nan());
    let sorted = stats::sorted(values.chunks(values.len() / 500 + 1).filter_map(first_present));
    (stats::quantile(&sorted, 0.5), stats::quantile(&sorted, 0.99))
}

/// The unit that the magnitude leaves no doubt about.
pub fn by_magnitude(quantity: &str, values: &[f64]) -> Option<&'static str> {
    if POLLUTANTS.contains(&quantity) && !quantity.starts_with("pm") {
        return None;
    }
    let (median, high) = magnitude(values);
    Some(match quantity {
        "pm25" | "pm10" if high >= 1.0 || high <= 0.0 => "ug/m3",
        "temperature" | "dew_point" if median > 200.0 && high < 340.0 => "K",
        "temperature" | "dew_point" if median > 50.0 && high < 140.0 => "F",
        "temperature" | "dew_point" if median < 35.0 && high < 50.0 => "C",
        "humidity" if high > 1.5 => "%",
        "wind_direction" if high > 36.0 => "deg",
        "pressure" if (850.0..1100.0).contains(&median) => "hPa",
        "pressure" if (85.0..110.0).contains(&median) => "kPa",
        "pressure" if (25.0..32.0).contains(&median) => "inHg",
        "pressure" if (60_000.0..110_000.0).contains(&median) => "Pa",
        _ => return None,
    })
}

/// How many of a column's numbers make one unit, under a header such as `NO2 (0.1 ppb)`.
pub fn parts(header: &str) -> Option<f64> {
    let (before, fraction) = header.rsplit_once("0.").or_else(|| header.rsplit_once("0,"))?;
    let (zeros, unit) = fraction.split_once('1')?;
    let is_unit = before.ends_with([' ', '(', '[', '（'])
        && zeros.bytes().all(|byte| byte == b'0')
        && Name::new(unit).is_only_unit();
    [10.0, 100.0, 1000.0].get(zeros.len()).copied().filter(|_| is_unit)
}

pub fn is_index(unit: &Name) -> bool {
    unit.rank("subindex").or(unit.rank("=aqi")).is_some() && unit.key != "psi"
}

/// A unit as the user gave it, in our spelling.
pub fn spell(given: &str, quantity: Option<&str>) -> Result<String> {
    let name = Name::new(given);
    if is_index(&name) {
        return Ok(INDEX.to_owned());
    }
    match (name.unit(quantity).filter(|_| name.is_only_unit()), quantity) {
        (Some(unit), _) => Ok(unit),
        (None, Some(quantity)) if !suits(quantity, given) => {
            let known = [
                "ug/m3", "mg/m3", "ppb", "ppm", "C", "F", "K", "%", "hPa", "m/s", "km/h", "mph", "deg", "mm",
                "in",
            ];
            let fitting: Vec<&str> =
                known.into_iter().filter(|unit| suits(quantity, unit)).chain([INDEX]).collect();
            let choices = &fitting[..fitting.len() - usize::from(crate::data::WEATHER.contains(&quantity))];
            fail!(
                BadInput,
                "\"{given}\" is not a unit of {}. Choose one of {}.",
                label(quantity),
                choices.join(", ")
            )
        }
        _ => Ok(given.to_owned()),
    }
}

/// One question for all open units. `indices` is whether the numbers look like sub-indices.
pub fn question(unknowns: &[Unknown], country: Option<&str>, indices: bool) -> Option<Question> {
    let mut firsts: Vec<&Unknown> = Vec::new();
    let mut files: Vec<usize> = unknowns.iter().map(|unknown| unknown.file).collect();
    files.dedup();
    for unknown in unknowns {
        if firsts.iter().all(|first| first.quantity != unknown.quantity) {
            firsts.push(unknown);
        }
    }
    let names: Vec<&str> = firsts.iter().map(|unknown| label(&unknown.quantity)).collect();
    let layout = |unit: &dyn Fn(&Unknown) -> &'static str| {
        let mut layout = Layout::default();
        for unknown in &firsts {
            layout.units.insert(unknown.quantity.clone(), unit(unknown).to_owned());
        }
        layout
    };
    let answer = |small: &'static str, large: &'static str| {
        let unit = |unknown: &Unknown| {
            let in_large = unknown.median < if unknown.quantity == "co" { 50.0 } else { 0.3 };
            match (unknown.quantity.starts_with("pm") && small != INDEX, in_large) {
                (true, true) => "mg/m3",
                (true, false) => "ug/m3",
                (false, true) => large,
                (false, false) => small,
            }
        };
        let usual = unit(firsts[0]);
        let others = firsts.iter().filter(|unknown| unit(unknown) != usual);
        let others =
            others.map(|unknown| format!(", {} in {}", label(&unknown.quantity), unit_label(unit(unknown))));
        let label = if small == INDEX {
            "Index values".to_owned()
        } else {
            format!("{}{}", unit_label(usual), others.collect::<String>())
        };
        Answer { label, layout: layout(&unit) }
    };
    let tiny = firsts.first()?.median < 0.3 && firsts[0].quantity != "co";
    let mut options = vec![answer("ug/m3", "mg/m3"), answer("ppb", "ppm")];
    if tiny || country.is_some_and(|country| PPB_COUNTRIES.contains(&country)) {
        options.reverse();
    }
    options.dedup();
    if options.len() == 1 && tiny {
        options.push(Answer { label: unit_label("ug/m3").to_owned(), layout: layout(&|_| "ug/m3") });
    }
    let mut message = format!("The file gives no unit for {}. Which is it?", names.join(", "));
    if indices {
        options.insert(0, answer(INDEX, INDEX));
        message += " PM2.5 is mostly above PM10, which is possible only for index values.";
    }
    let quantities = firsts.iter().map(|unknown| unknown.quantity.clone()).collect();
    Some(Question { kind: "unit".to_owned(), message, waits: Waits::Units, quantities, files, options })
}
