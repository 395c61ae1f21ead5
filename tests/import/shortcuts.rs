//! The scan saves work on what repeats from row to row. Long tables that break the repetition must read the same.

use super::*;
use hazecast::data::{DAY, HOUR};
use hazecast::math::Rng;

fn readings(series: &Series) -> Vec<(Time, f64)> {
    series.readings().collect()
}

fn stamp(time: Time, style: usize) -> String {
    let (date, clock) = (time.civil().date(), time.civil().time());
    let (year, month, day) = (date.year(), date.month(), date.day());
    let (hour, minute, second) = (clock.hour(), clock.minute(), clock.second());
    let (dial, half) = ((hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" });
    match style {
        0 => format!("{date} {hour:02}:{minute:02}:{second:02}"),
        1 => format!("{date}T{hour:02}:{minute:02}:{second:02}+05:30"),
        2 => format!("{month}/{day}/{year} {dial}:{minute:02}:{second:02} {half}"),
        3 => format!("{day:02}.{month:02}.{year},{hour}:{minute:02}:{second:02}"),
        4 => format!("{date},{dial:02}:{minute:02}:{second:02},{half}"),
        5 => format!("{year},{month},{day},{hour:02}:{minute:02}:{second:02}.000"),
        _ => time.0.to_string(),
    }
}

#[test]
fn minutes_and_seconds_are_read_in_every_hour_and_month() {
    let headers = ["time", "time", "time", "date,time", "date,time,", "year,month,day,time", "timestamp"];
    for (style, header) in headers.into_iter().enumerate() {
        let (mut rng, mut time) = (Rng::new(style as u64), time("2024-01-27"));
        let next = |row: usize| {
            time = time.plus(if row % 50 == 49 { DAY - HOUR } else { 7 * (1 + rng.below(200) as i64) });
            (time, (row % 300) as f64)
        };
        let expected: Vec<(Time, f64)> = (0..3000).map(next).collect();
        let rows = expected.iter().map(|&(time, value)| format!("{},{value}\n", stamp(time, style)));
        let dataset = read(format!("{header},pm25\n{}", rows.collect::<String>()));
        assert_eq!(readings(series(&dataset, "pm25")), expected, "style {style}");
    }
}

#[test]
fn a_time_that_does_not_exist_is_left_out_below_one_that_does() {
    let good = ["2023-02-27 23:00", "2023-02-27 23:30", "2023-02-27 24:00", "2023-02-28 00:30"];
    for (above, bad) in [(2, "2023-02-27 24:30"), (1, "2023-02-27 23:60"), (3, "2023-02-29 00:30")] {
        let mut rows: Vec<String> =
            good.iter().map(|time| format!("{time},5,a remark to fill the row\n")).collect();
        rows.insert(above + 1, format!("{bad},90,a remark to fill the row\n"));
        let dataset = read(format!("time,pm25,remark\n{}", rows.concat()));
        assert_eq!(values(&dataset, "pm25"), [5.0; 4], "{bad}");
        assert_noted(&dataset, "for want of a readable time");
    }
}

#[test]
fn unix_times_that_look_like_dates_are_still_unix_times() {
    // The eleventh is also the first hour of 1901.
    let expected: Vec<_> = (0..40).map(|row| (Time(1_901_010_100 + (row - 10) * HOUR), 5.0)).collect();
    let rows = expected.iter().map(|(time, value)| format!("{},{value}\n", time.0));
    let dataset = read(format!("timestamp,pm25\n{}", rows.collect::<String>()));
    assert_eq!(readings(series(&dataset, "pm25")), expected);
}

/// A reading as programs write it, and its value.
fn number(rng: &mut Rng) -> (String, f64) {
    let value = (1 + rng.below(80_000)) as f64 / [1.0, 10.0, 7.0][rng.below(3)] / 100.0;
    let text = match rng.below(8) {
        0 => format!("{value:e}"),
        1 => format!("{value}"),
        2 => format!("{value:.9}"),
        _ => format!("{value:.1}"),
    };
    let value = text.parse().unwrap();
    (text, value)
}

#[test]
fn each_reading_keeps_its_site_time_flag_and_unit() {
    const SITES: [&str; 3] = ["Quay", "Mill Lane", "Mill Road"];
    for seed in 0..24 {
        let mut rng = Rng::new(seed);
        // Faults are rare in some tables, so that whole blocks of rows go without.
        let (sites, rarity, mark) = (1 + rng.below(3), [4, 30, 400][rng.below(3)], [".", ","][rng.below(2)]);
        let mut expected = vec![(Vec::new(), Vec::new()); sites];
        let (mut text, mut above) = ("site;time;remark;CO;status;unit;PM10\n".to_owned(), "");
        for row in 0..300 * sites {
            let (site, hour) =
                if seed % 2 == 0 { (row % sites, row / sites) } else { (row / 300, row % 300) };
            let rare: [bool; 7] = std::array::from_fn(|_| hour > 0 && rng.below(rarity) == 0);
            let [absent, ditto, escaped, empty, invalid, in_ppm, short] = rare;
            if absent {
                continue;
            }
            let (time, (co_text, co), (pm_text, pm)) =
                (time("2024-03-01").plus(hour as i64 * HOUR), number(&mut rng), number(&mut rng));
            let cells = [
                if ditto && above == SITES[site] { "" } else { SITES[site] },
                &time.to_string(),
                if escaped { "\"a \"\"new\"\" filter\"" } else { "" },
                &if empty { String::new() } else { co_text.replace('.', mark) },
                if invalid { "invalid" } else { "V" },
                if in_ppm { "ppm" } else { "ppb" },
                &pm_text.replace('.', mark),
            ];
            text += &(cells[..7 - usize::from(short)].join(";") + "\n");
            above = SITES[site];
            expected[site]
                .0
                .extend((!empty && !invalid).then_some((time, co * if in_ppm { 1e3 } else { 1.0 })));
            expected[site].1.extend((!short).then_some((time, pm)));
        }
        let dataset = read_with(text, r#"{"missing": []}"#);
        assert_eq!(dataset.sites.len(), sites, "seed {seed}");
        for (name, (co, pm)) in SITES.into_iter().zip(expected) {
            let site = dataset.sites.iter().find(|site| site.name == name).unwrap();
            assert_eq!(readings(site.get("pm10").unwrap()), pm, "seed {seed}");
            let found = readings(site.get("co").unwrap());
            assert_eq!(found.len(), co.len(), "seed {seed}");
            let agrees =
                |(a, b): (&(Time, f64), &(Time, f64))| a.0 == b.0 && (a.1 - b.1).abs() <= 1e-12 * b.1;
            assert!(found.iter().zip(&co).all(agrees), "seed {seed}");
        }
    }
}

#[test]
fn a_unit_in_a_cell_is_applied_once_beside_a_flag() {
    let cells = ["400 ppb,V", "0.5 ppm,V", "600,V", "700 ppb,V"];
    let dataset = read(table("date,co,status", "2024-03-01", DAY, 4, |row| cells[row].to_owned()));
    assert_eq!(values(&dataset, "co"), [400.0, 500.0, 600.0, 700.0]);
}
