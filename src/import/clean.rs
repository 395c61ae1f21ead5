//! Removes the numbers that stand for no reading.

use super::cells::Track;
use super::notes::Notes;
use crate::data::{POLLUTANTS, label};
use crate::math::kernels::{contains, extremes};

const CODES: [f64; 29] = [
    -32768.0, -7999.0, -6999.0, 3276.7, 6553.5, 32767.0, 65535.0, -99999.0, -9999.99, -9999.9, -9999.0,
    -9900.0, -999.99, -999.9, -999.0, -998.0, -888.0, -200.0, -99.99, -99.9, -99.0, 999.0, 999.9, 999.99,
    9999.0, 9999.9, 9999.99, 99999.0, 999999.0,
];
/// Codes only in weather that never comes near them.
const WEATHER_CODES: [f64; 3] = [99.0, 99.9, 99.99];

pub fn is_code(value: f64) -> bool {
    !(-99.0 < value && value < 999.0) && CODES.contains(&value)
}

/// What no instrument can read. Small negative concentrations are real noise, and are kept.
fn possible(quantity: &str) -> std::ops::RangeInclusive<f64> {
    match quantity {
        "humidity" => 0.0..=110.0,
        "temperature" | "dew_point" => -95.0..=f64::MAX,
        "wind_direction" => -180.0..=360.0,
        "wind_speed" | "precipitation" | "pressure" | "aqi" | "aqhi" => 0.0..=f64::MAX,
        _ if POLLUTANTS.contains(&quantity) => -90.0..=f64::MAX,
        _ => f64::MIN..=f64::MAX,
    }
}

/// `given` replaces the usual codes, and `also` adds to them.
pub fn remove_codes(track: &mut Track, given: Option<&[f64]>, also: Option<f64>, notes: &mut Notes) {
    let quantity = track.quantity.clone().unwrap_or_default();
    let values = &track.readings.values;
    let (least, most) = extremes(values);
    let weather: &[f64] =
        if matches!(quantity.as_str(), "wind_speed" | "precipitation") { &WEATHER_CODES } else { &[] };
    let possible = possible(&quantity);
    // 999 is a pressure, and in a smog it is a concentration. A code stands far from all real readings.
    let stands_apart = |code: f64| {
        let near = |value: &f64| {
            (0.7..1.3).contains(&(value / code)) && !is_code(*value) && !weather.contains(value)
        };
        !possible.contains(&code) || !(values.iter().any(near) || quantity == "pressure" && code < 1100.0)
    };
    let mut codes: Vec<f64> =
        given.map_or_else(|| [&CODES, weather, also.as_slice()].concat(), <[f64]>::to_vec);
    codes.retain(|&code| {
        (least..=most).contains(&code)
            && contains(values, code)
            && (given.is_some() || Some(code) == also || stands_apart(code))
    });
    if given.is_none() && POLLUTANTS.contains(&quantity.as_str()) && least <= -1.0 {
        let lone = lone_negative(values, &codes);
        codes.extend(lone);
    }
    for code in codes {
        let removed = track.readings.remove(&|value| value == code);
        notes.count("missing-codes", &format!("Readings of {code} taken as missing"), removed);
    }
    if !possible.contains(&least) || !possible.contains(&most) {
        let removed = track.readings.remove(&|value| !possible.contains(&value));
        notes.count("impossible", &format!("Impossible readings of {} dropped", label(&quantity)), removed);
    }
}

/// Noise below zero varies, and comes with more readings just above zero. A code such as -1 or -9 does neither.
fn lone_negative(values: &[f64], codes: &[f64]) -> Option<f64> {
    let mut negatives = values.iter().filter(|value| **value < 0.0 && !codes.contains(value));
    let code = *negatives.next().filter(|first| **first <= -1.0 && negatives.all(|value| value == *first))?;
    let count = |least: f64, most: f64| values.iter().filter(|value| (least..=most).contains(*value)).count();
    (count(code, code) > count(0.0, 1.0).max(2)).then_some(code)
}
