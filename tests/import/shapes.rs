use super::*;
use hazecast::data::{Kind, Sensor, Stamp, Statistic};

#[test]
fn long_tables_and_sites_as_columns() {
    let two = "A pm25 ug/m3 2024-03-01T00:00: 1 2 | B pm25 ug/m3 2024-03-01T00:00: 3 4";
    check_summaries(&[
        (
            "date,parameter,value,unit\n2024-03-01,pm25,1,µg/m³\n2024-03-01,Ozone,0.03,ppm\n2024-03-02,PM25,2,µg/m³\n2024-03-01,Benzene,4,ppbC",
            "data pm25 ug/m3 2024-03-01T00:00: 1 2 | data o3 ppm 2024-03-01T00:00: 0.03 | data Benzene ppbC 2024-03-01T00:00: 4",
        ),
        ("date,station,pm25\n2024-03-01,A,1\n2024-03-01,B,3\n2024-03-02,a ,2\n2024-03-02,B,4", two),
        ("date,Kiosk,pm25\n2024-03-01,A,1\n2024-03-02,A,2\n2024-03-01,B,3\n2024-03-02,B,4", two),
        ("date,site,pm25\n2024-03-01,A,1\n2024-03-02,Ａ.,2\n2024-03-01,B,3\n2024-03-02,B,4", two),
        ("station,date,pm25\nA,2024-03-01,1\n,2024-03-02,2\nB,2024-03-01,3\n,2024-03-02,4", two),
        ("date,pollutant,A,B\n2024-03-01,PM2.5,1,3\n2024-03-02,PM2.5,2,4", two),
        ("Daily PM2.5\n\ndate,A,B\n2024-03-01,1,3\n2024-03-02,2,4", two),
        ("date,A PM2.5,B PM2.5\n2024-03-01,1,3\n2024-03-02,2,4", two),
        ("site,pollutant,2024-03-01,2024-03-02\nA,pm25,1,2\nB,pm25,3,4", two),
    ]);
    let sites = "date,A,B\n2024-03-01,1,3\n2024-03-02,2,4";
    assert_eq!(summary(&read_all(&[("pm25_2024.csv", sites)])), two);
    assert_eq!(summary(&read_with(sites, r#"{"quantity": "pm25"}"#)), two);
}

fn join(range: std::ops::RangeInclusive<i32>, cell: impl Fn(i32) -> String) -> String {
    range.map(cell).collect::<Vec<_>>().join(",")
}

#[test]
fn hours_as_columns() {
    let numbers = |range| join(range, |hour| hour.to_string());
    let from_zero = read(format!("date,item,{}\n2024-03-01,PM10,{}", numbers(0..=23), numbers(0..=23)));
    assert!(series(&from_zero, "pm10").readings().all(|(time, value)| time.hour() as f64 == value));
    let flagged = join(1..=24, |hour| format!("{hour},{}", if hour == 3 { "N" } else { "V" }));
    let to_24 = read(format!(
        "date,item,{}\n2024-03-01,PM10,{flagged}",
        join(1..=24, |hour| format!("H{hour:02},V{hour:02}"))
    ));
    let pm10 = series(&to_24, "pm10");
    assert_eq!((pm10.stamp, pm10.readings().count()), (Stamp::End, 23));
    assert_eq!(pm10.readings().next_back(), Some((time("2024-03-02T00:00"), 24.0)));
}

#[test]
fn days_as_columns_skip_days_that_do_not_exist() {
    let days = join(1..=31, |day| day.to_string());
    let dataset = read(format!("Year,Month,Pollutant,{days}\n2023,Feb,PM10,{days}\n2023,March,PM10,{days}"));
    assert_eq!(values(&dataset, "pm10").len(), 28 + 31);
    assert!(series(&dataset, "pm10").readings().all(|(time, value)| f64::from(time.civil().day()) == value));
}

#[test]
fn months_as_columns_take_their_year_from_a_column_or_a_title() {
    let rows = "30,1,,3\n31,4,,6";
    for text in [
        format!("PM10 in 2024\nDay,Jan,Feb,Mar\n{rows}"),
        format!("PM10\nYear,Day,Jan,Feb,Mar\n2024,{}", rows.replace('\n', "\n,")),
    ] {
        let dataset = read(text);
        let days: Vec<_> = series(&dataset, "pm10")
            .readings()
            .map(|(time, value)| format!("{} {value}", time.date()))
            .collect();
        assert_eq!(days, ["2024-01-30 1", "2024-01-31 4", "2024-03-30 3", "2024-03-31 6"]);
    }
    assert!(
        try_read(format!("Day,Jan,Feb,Mar\n{rows}"), "{}")
            .unwrap_err()
            .message
            .contains("No column holds dates")
    );
}

#[test]
fn tables_side_by_side_keep_their_own_times() {
    let sites = "North,,,,South,,\nDate,Time,PM2.5,,Date,Time,PM2.5\n\
                 2024-03-15,01:00,10,,2024-03-15,03:00,30\n2024-03-15,02:00,11,,,,";
    check_summaries(&[
        (sites, "North pm25 ug/m3 2024-03-15T01:00: 10 11 | South pm25 ug/m3 2024-03-15T03:00: 30"),
        (
            "Date,PM2.5,Date.1,PM10\n2024-03-15,10,2024-03-20,30\n,,2024-03-21,31",
            "data pm25 ug/m3 2024-03-15T00:00: 10 | data pm10 ug/m3 2024-03-20T00:00: 30 31",
        ),
    ]);
    let first = try_read(sites, "{}").unwrap();
    let again = import::read(&[file("data.csv", sites)], &[first.files[0].layout.clone()]).unwrap();
    assert_eq!(summary(&again.dataset), summary(&first.dataset));
}

#[test]
fn other_statistics_are_never_averaged_with_the_readings_or_taken_for_sites() {
    check_summaries(&[
        (
            "date,site,parameter,statistic,value\n2024-03-15,12.0,pm25,mean,10\n2024-03-15,12,pm25,max,30",
            "12 pm25 ug/m3 2024-03-15T00:00: 10 | 12 pm25 max - 2024-03-15T00:00: 30",
        ),
        (
            "time,parameter,averaging period,value\n2024-03-15 01:00,PM10,1 hour,10\n2024-03-15 01:00,PM10,24 hour,30",
            "data pm10 ug/m3 2024-03-15T01:00: 10 | data pm10_24h ug/m3 2024-03-15T01:00: 30",
        ),
        (
            ",PM2.5,PM2.5,PM2.5\ndate,mean,max,flag\n2024-03-15,10,30,ok\n2024-03-16,11,31,invalid",
            "data pm25 ug/m3 2024-03-15T00:00: 10 | data PM2.5 max - 2024-03-15T00:00: 30",
        ),
    ]);
}

#[test]
fn merged_dates_and_ditto_marks_repeat_the_cell_above() {
    let two = "A pm10 ug/m3 2024-03-15T00:00: 1 2 | B pm10 ug/m3 2024-03-15T00:00: 3 4";
    check_summaries(&[
        ("Date,Site,PM10\n2024-03-15,A,1\n,B,3\n2024-03-16,A,2\n,B,4", two),
        (
            "Date,Site,PM10\n2024-03-15,A,1\n2024-03-16,\"\"\"\",2\n2024-03-15,B,3\n2024-03-16,B,4\n,B,3.5",
            two,
        ),
    ]);
}

#[test]
fn flags_go_with_their_own_column() {
    check_summaries(&[
        (
            "date,pm25,flag,pm10,flag\n2024-03-01,1,invalid,3,ok\n2024-03-02,2,,4,calibration",
            "data pm25 ug/m3 2024-03-02T00:00: 2 | data pm10 ug/m3 2024-03-01T00:00: 3",
        ),
        (
            "date,pm25,pm10,pm25_valid\n2024-03-01,1,3,false\n2024-03-02,2,4,true",
            "data pm25 ug/m3 2024-03-02T00:00: 2 | data pm10 ug/m3 2024-03-01T00:00: 3 4",
        ),
        (
            "date,flag,pm25,flag,pm10\n2024-03-01,invalid,1,ok,3\n2024-03-02,,2,calibration,4",
            "data pm25 ug/m3 2024-03-02T00:00: 2 | data pm10 ug/m3 2024-03-01T00:00: 3",
        ),
        ("date,pm25,Validity\n2024-03-01,1,-1\n2024-03-02,2,2", "data pm25 ug/m3 2024-03-02T00:00: 2"),
    ]);
    assert_noted(
        &read("date,pm25,flag\n2024-03-01,1,QX\n2024-03-02,2,"),
        "flag is unknown, such as \"QX\": 1.",
    );
}

#[test]
fn names_mean_what_they_say() {
    let cases = [
        ("PM₂,₅", "pm25"),
        ("ＰＭ２．５", "pm25"),
        ("pm10.0_atm", "pm10"),
        ("PM1.0", "PM1.0"),
        ("pm1_0", "pm1_0"),
        ("CO2", "CO2"),
        ("NO", "no"),
        ("NOx as NO2", "nox"),
        ("Volatile PM2.5", "Volatile PM2.5"),
        ("pm25_max", "pm25_max"),
        ("Stickstoffdioxid", "no2"),
        ("Dioxyde d'azote", "no2"),
        ("초미세먼지농도", "pm25"),
        ("Température (°C)", "temperature"),
        ("Dew Point Temp (°C)", "dew_point"),
        ("apparent_temperature", "apparent_temperature"),
        ("Wind gust", "Wind gust"),
        ("windSpeed", "wind_speed"),
        ("PRECIPITAÇÃO (mm)", "precipitation"),
        ("TEMPERATURA DO PONTO DE ORVALHO", "dew_point"),
        ("ConcHR(ug/m3)", "ConcHR(ug/m3)"),
        ("Traffic", "Traffic"),
    ];
    for (header, quantity) in cases {
        let dataset = read(format!("date\t{header}\n2024-03-01\t10\n2024-03-02\t14\n"));
        assert_eq!(dataset.quantities(), [quantity], "{header}");
    }
}

#[test]
fn statistics_and_sub_indices_are_kept_apart_from_readings() {
    let hourly = read(table(
        "time,PM2.5 NowCast,PM2.5,PM2.5 AQI,O3 8h,PM10 24h rolling",
        "2024-03-01",
        3600,
        3,
        |_| "1,2,3,4,5".into(),
    ));
    assert_eq!(hourly.quantities(), ["pm25_nowcast", "pm25", "pm25_index", "o3", "pm10"]);
    let statistics: Vec<Statistic> =
        hourly.sites[0].series.iter().map(|series| series.info.statistic).collect();
    assert_eq!(
        statistics,
        [Statistic::Nowcast, Statistic::Mean, Statistic::Mean, Statistic::Running8h, Statistic::Running24h]
    );
    assert_eq!(series(&hourly, "pm25_index").info.kind, Kind::SubIndex);
    let daily =
        read(table("date,O3_8h,Daily Max 1-hour NO2,Daily Mean PM2.5", "2024-03-01", 86_400, 3, |_| {
            "1,2,3".into()
        }));
    let statistics: Vec<Statistic> =
        daily.sites[0].series.iter().map(|series| series.info.statistic).collect();
    assert_eq!(statistics, [Statistic::DailyMax8h, Statistic::DailyMax1h, Statistic::Mean]);
}

#[test]
fn both_channels_of_a_sensor_are_told_apart() {
    let dataset = read("time_stamp,pm2.5_atm,pm2.5_cf_1\n2024-03-01T00:00Z,60,90\n2024-03-01T01:00Z,60,90");
    let channels: Vec<_> =
        dataset.sites[0].series.iter().map(|series| (series.info.sensor, series.values[0])).collect();
    assert_eq!(channels, [(Some(Sensor::Atm), 60.0), (Some(Sensor::Cf1), 90.0)]);
}

#[test]
fn words_are_categories_and_codes_are_not_measurements() {
    let cells = |row: usize| format!("{},51.5,7,{},{},Us", row + 1, 10 + row % 7, ["wet", "dry"][row % 2]);
    let dataset =
        read(table("date,No,Latitude,Method Code,pm25,Ground,Agency", "2024-03-01", 86_400, 30, cells));
    assert_eq!(dataset.quantities(), ["pm25", "Ground"]);
    let ground = series(&dataset, "Ground");
    assert_eq!(
        (ground.info.categories.join(" ").as_str(), &ground.values[..2]),
        ("dry wet", &[1.0, 0.0][..])
    );
}

#[test]
fn with_dates_as_columns_each_row_is_a_site_or_a_quantity() {
    let sites = "Leeds pm10 ug/m3 2024-03-13T00:00: 1 2 | Hull pm10 ug/m3 2024-03-13T00:00: 3 4";
    let quantities = "data pm25 ug/m3 2024-03-13T00:00: 1 2 | data no2 ppb 2024-03-13T00:00: 3 4";
    check_summaries(&[
        ("PM10\n,2024-03-13,2024-03-14\nLeeds,1,2\nHull,3,4", sites),
        ("PM10\nDate,2024-03-13,2024-03-14\nLeeds,1,2\nHull,3,4", sites),
        ("PM10,2024-03-13,2024-03-14\nLeeds,1,2\nHull,3,4", sites),
        ("Kiosk,pollutant,13/03/2024,14/03/2024\nLeeds,pm10,1,2\nHull,pm10,3,4", sites),
        ("site,pollutant,20240313,20240314\nLeeds,pm10,1,2\nHull,pm10,3,4", sites),
        ("site,pollutant,X2024.03.13,X2024.03.14\nLeeds,pm10,1,2\nHull,pm10,3,4", sites),
        (",2024-03-13,2024-03-14\nPM2.5,1,2\nNO2 (ppb),3,4", quantities),
        ("Date,2024-03-13,2024-03-14\nPM2.5,1,2\nNO2 (ppb),3,4", quantities),
    ]);
    let codes = "date,20201010,20201020\n2024-03-13,1,3\n2024-03-14,2,4";
    let dataset = read_with(codes, r#"{"quantity": "pm10", "headerRow": 1}"#);
    assert_eq!(summary(&dataset), sites.replace("Leeds", "20201010").replace("Hull", "20201020"));
    let averaged =
        read_with("PM10,2024-03-13,2024-03-14\nA,1,2\nB,3,4", r##"{"columns": {"#1": {"role": "ignore"}}}"##);
    assert_eq!(values(&averaged, "pm10"), [2.0, 3.0]);
}

/// Each site with its quantities, from a file with these columns beside its dates.
fn sites_under(header: &str, layout: &str) -> String {
    let cells = |row: usize| join(0..=header.matches(',').count() as _, |at| format!("{row}{at}.5"));
    let dataset = read_with(table(&format!("date,{header}"), "2024-03-01", 86_400, 3, cells), layout);
    let site = |site: &hazecast::data::Site| {
        let quantities: Vec<&str> = site.series.iter().map(|series| &*series.info.quantity).collect();
        format!("{}: {}", site.name, quantities.join(" "))
    };
    dataset.sites.iter().map(site).collect::<Vec<_>>().join(" | ")
}

#[test]
fn place_names_beside_quantities_are_sites() {
    for (header, expected) in [
        ("PM2.5_Leeds,PM2.5_Hull", "Leeds: pm25 | Hull: pm25"),
        ("PM2.5_Leeds,PM2.5_Hull,Leeds NO2", "Leeds: pm25 no2 | Hull: pm25"),
        ("Leeds NO2,Leeds PM10,Hull PM10", "Leeds: no2 pm10 | Hull: pm10"),
        ("pm25_leeds,no2_leeds,pm25_hull,no2_hull", "leeds: pm25 no2 | hull: pm25 no2"),
        ("NO2 York (ppb),NO2 New York (ppb),NO2 - Reading (ppb)", "York: no2 | New York: no2 | Reading: no2"),
        ("PM10 (Site 1),PM10 (Site 2)", "Site 1: pm10 | Site 2: pm10"),
        (
            "O3_Leeds,O3_Hull,Temp_Hull,Benzene_Hull,RH",
            "Leeds: o3 humidity | Hull: o3 temperature Benzene_Hull humidity",
        ),
        ("O3_Leeds,O3_Hull,Temp_Hullbridge", "Leeds: o3 temperature | Hull: o3 temperature"),
    ] {
        assert_eq!(sites_under(header, "{}"), expected);
    }
    let dataset = read("date,PM2.5_Leeds,PM2.5_Hull\n2024-03-01,1,3\n2024-03-02,2,4");
    assert_eq!(
        summary(&dataset),
        "Leeds pm25 ug/m3 2024-03-01T00:00: 1 2 | Hull pm25 ug/m3 2024-03-01T00:00: 3 4"
    );
    assert_noted(&dataset, "taken to be sites");
    assert_eq!(sites_under("PM2.5_Leeds,PM2.5_Hull", r#"{"site": "North"}"#), "North: pm25 PM2.5_Hull");
}

#[test]
fn channels_methods_and_lone_names_are_not_sites() {
    for header in [
        "pm25_a,pm25_b,pm10_a,pm10_b",
        "PM2.5_Leeds_A,PM2.5_Leeds_B",
        "PM2.5_Min,PM2.5_Max,PM2.5_Mean,PM2.5_Median",
        "pm2.5_atm,pm2.5_cf_1,pm10_atm,pm10_cf_1",
        "pm25_standard,pm25_env,pm10_standard,pm10_env",
        "PM2.5 Raw,PM2.5 Adjusted",
        "PM2.5 Indoor,PM2.5 Kitchen",
        "NO2 Sensor 1,NO2 Sensor 2",
        "pm25_1,pm25_2,no2_1,no2_2",
        "PM10_TEOM,PM10_XQZ",
        "pm25_foo,pm25_bar",
        "PM2.5,PM2.5_Leeds,PM2.5_Hull",
        "PM2.5_Leeds,NO2_Leeds",
        "PM2.5_Leeds,NO2_Hull",
    ] {
        let sites = sites_under(header, "{}");
        assert!(sites.starts_with("data: ") && !sites.contains('|'), "{header} gives {sites}");
    }
}

#[test]
fn repeated_rows_do_not_hide_the_column_of_sites() {
    let header = "foo,2024-03-01,2024-03-02,2024-03-03\nLeeds,1,2,3\nHull,10,20,30\n";
    let days = |site: &str, level: u8| {
        (1..=3).map(|day| format!("2024-03-0{day},{site},{}\n", day * level)).collect::<String>()
    };
    for (text, hull) in [
        (format!("{header}Hull,10,20,30\n"), [10.0, 20.0, 30.0]),
        (format!("{header}Hull,20,30,40\n"), [15.0, 25.0, 35.0]),
        (format!("date,foo,pm25\n{}{1}{1}", days("Leeds", 1), days("Hull", 10)), [10.0, 20.0, 30.0]),
    ] {
        let dataset = read(&text);
        let found: Vec<_> =
            dataset.sites.iter().map(|site| (&*site.name, &site.series[0].values[..])).collect();
        assert_eq!(found, [("Leeds", &[1.0, 2.0, 3.0][..]), ("Hull", &hull)], "{text}");
    }
    let twice = read(format!(
        "date,sky,pm25\n{}",
        [days("fog", 1), days("fog", 1)].concat().replace("02,fog", "02,sun")
    ));
    assert_eq!((twice.sites.len(), values(&twice, "pm25")), (1, vec![1.0, 2.0, 3.0]));
}
