use super::*;
use hazecast::data::{Clock, DAY, HOUR, Period, Stamp, Waits};

#[test]
fn one_time_written_in_many_ways() {
    let spellings = [
        "2024-03-15T13:00",
        "2024-03-15 13:00:00.000",
        "2024-03-15T13:00:00+05:30",
        "2024-03-15 13:00:00 UTC",
        "2024/3/15 1:00 PM",
        "2024-03-15 1 p.m.",
        "15/03/2024 13:00",
        "03/15/2024 01:00:00 pm",
        "15.03.2024 13.00",
        "15-Mar-24 13:00",
        "15 März 2024 13:00 Uhr",
        "Friday, March 15th, 2024 at 1:00 PM",
        "Fri Mar 15 13:00:00 2024",
        "15 de marzo de 2024 13h00",
        "2024年3月15日 13时",
        "2024. 3. 15. 오후 1:00",
        "13:00 15/03/2024",
        "2024-03-15 13:00 - 14:00",
        "2024-03-15 12:59:59.997",
        "'2024-03-15 13:00'",
        "2024-03-15:13",
        "15MAR2024:13:00:00",
        "3/15/2024 1:00 p",
        "15/03/2567 13:00",
        "113/03/15 13:00",
        "2024031513",
        "202403151300",
        "20240315T130000Z",
        "1710507600",
        "1710507600000",
        "45366.5416667",
    ];
    let texts = spellings.map(|spelling| format!("time\tpm25\n{spelling}\t7\n"));
    check_summaries(
        &texts.iter().map(|text| (text.as_str(), "data pm25 ug/m3 2024-03-15T13:00: 7")).collect::<Vec<_>>(),
    );
}

#[test]
fn time_spread_over_columns() {
    let cases = [
        "date,time,pm25\n2024-03-15,13:00,7\n2024-03-15,14:00,8",
        "date,hour,pm25\n20240315,13,7\n20240315,14,8",
        "date,time,pm25\n2024-03-15 00:00:00,1300,7\n2024-03-15 00:00:00,1400,8",
        "date,time,pm25\n2024-03-15,1pm - 2pm,7\n,2pm - 3pm,8",
        "date,time,pm25\n45366,0.5416667,7\n45366,0.5833333,8",
        "Year,Month,Day,Hour,Minute,pm25\n2024,3,15,13,0,7\n2024,3,15,14,0,8",
        "date,time,AM/PM,pm25\n2024-03-15,1:00,PM,7\n2024-03-15,2:00,PM,8",
        "date,hour,pm25\n2024-03-15,1.3E+01,7\n2024-03-15,１４,8\nTotal,27,15",
        "Year,m,d,Time,pm25\n\"2,024\",3,15,13:00,7\n,,15,14:00,8",
        "YEAR,DOY,HR,pm25\n2024,75,13,7\n2024,75,14,8",
        "FECHA (YYMMDD);HORA (HHMM);MP2,5\n240315;1300;7\n240315;1400;8",
        "_start,_time,pm25\n2024-03-01T00:00Z,2024-03-15T13:00Z,7\n2024-03-01T00:00Z,2024-03-15T14:00Z,8",
        "年,月,日,时,PM2.5\n2024,3,15,13,7\n2024,3,15,14,8",
        "to,from,pm25\n2024-03-15 14:00,2024-03-15 13:00,7\n2024-03-15 15:00,2024-03-15 14:00,8",
        "Date GMT,Time GMT,Date Local,Time Local,pm25\n2024-03-15,18:00,2024-03-15,13:00,7\n2024-03-15,19:00,2024-03-15,14:00,8",
    ];
    check_summaries(&cases.map(|text| (text, "data pm25 ug/m3 2024-03-15T13:00: 7 8")));
}

#[test]
fn a_second_header_row_and_a_column_of_zones_are_heeded() {
    let dataset = read("Date,Time,Time zone,pm25\nMM/dd/yyyy,hh:mm,,ug/m3\n03/04/2024,10:00,UTC,5");
    assert_eq!((dataset.inspect().first, dataset.questions.len()), (time("2024-03-04T10:00"), 0));
    assert_eq!(dataset.sites[0].clock, hazecast::data::Clock::Utc);
}

#[test]
fn hours_are_known_by_their_counting_and_need_their_half_of_the_day() {
    let rows = |header: &str, hour: fn(usize) -> usize| {
        let lines = (0..48).map(|row| format!("2024-03-{},{},{row}.5\n", 15 + row / 24, hour(row)));
        format!("date,{header},pm25\n{}", lines.collect::<String>())
    };
    let dataset = read(rows("HE", |row| row % 24 + 1));
    assert_eq!((dataset.inspect().last, values(&dataset, "pm25").len()), (time("2024-03-17"), 48));
    assert_eq!(read(rows("Station", |row| row % 24 + 1)).sites.len(), 24);
    let folded = try_read(rows("hour", |row| (row + 11) % 12 + 1), "{}");
    assert!(folded.unwrap_err().message.contains("without AM and PM"));
}

#[test]
fn the_whole_column_settles_day_or_month_first() {
    let first = |dates: Vec<String>| {
        let dataset = read(format!(
            "date,pm25\n{}",
            dates.iter().map(|date| format!("{date},5\n")).collect::<String>()
        ));
        assert_eq!(dataset.questions, []);
        dataset.inspect().first.date()
    };
    let hours = |day: i32| (0..24).map(move |hour| format!("03/{day:02}/2024 {hour}:00"));
    assert_eq!(first((1..=13).flat_map(hours).collect()), "2024-03-01");
    assert_eq!(first((4..=5).flat_map(hours).collect()), "2024-03-04");
    assert_eq!(first((2..=9).map(|day| format!("{day}/03/24")).collect()), "2024-03-02");
    assert_eq!(first((2..=20).map(|day| format!("24/03/{day:02}")).collect()), "2024-03-02");
}

#[test]
fn dates_that_could_be_either_are_asked_about() {
    for text in [
        "date,pm25\n03/04/2024 00:00,5\n03/04/2024 01:00,6",
        "date,pm25\n01/02/2024,5\n01/03/2024,6\n01/04/2024,7",
    ] {
        let dataset = read(text);
        let question = &dataset.questions[0];
        assert_eq!(
            (question.kind.as_str(), question.waits, question.options.len()),
            ("date-order", Waits::Everything, 2)
        );
        assert!(
            dataset
                .require_answers(&[], false)
                .unwrap_err()
                .message
                .contains(r#"--layout with {"dateOrder":"day-first"}"#)
        );
        for answer in &question.options {
            let answered =
                import::read(&[file("a", text)], &question.answered(answer, &[], 1)).unwrap().dataset;
            let month = ["January", "February", "March", "April"]
                [answered.inspect().first.civil().month() as usize - 1];
            assert!(answered.questions.is_empty() && answer.label.contains(month), "{}", answer.label);
        }
    }
}

#[test]
fn hour_ending_stamps_count_to_the_day_before_midnight() {
    let rows =
        |last: &str| (1..24).map(|hour| format!("2024-03-01 {hour:02}:00,10\n")).collect::<String>() + last;
    let cases = [
        (format!("time,pm25\n{}", rows("2024-03-01 24:00,250")), "{}"),
        (format!("Hour ending,pm25\n{}", rows("2024-03-02 00:00,250")), "{}"),
        (format!("time,pm25\n{}", rows("2024-03-02 00:00,250")), r#"{"stamp": "end"}"#),
    ];
    for (text, given) in cases {
        let dataset = read_with(text, given);
        let days = dataset.sites[0].frame(Period::Day);
        assert_eq!((dataset.inspect().last, days.grid.start), (time("2024-03-02T00:00"), time("2024-03-01")));
        assert_eq!(days.columns[0].values, [20.0]);
    }
}

#[test]
fn the_last_hour_of_january_ends_on_the_first_of_february() {
    let dataset = read("date,hour,pm25\n31 January 2024,10pm - 11pm,4\n31 January 2024,11pm - 12am,5");
    let pm25 = series(&dataset, "pm25");
    assert_eq!((pm25.stamp, pm25.time(1).plus(pm25.step)), (Stamp::Start, time("2024-02-01T00:00")));
}

#[test]
fn stamps_keep_their_own_clock() {
    let hobart = read("time,pm25\n2026-07-01T09:00+10:00,4\n2026-07-01T10:00+10:00,5");
    let (site, first) = (&hobart.sites[0], hobart.inspect().first);
    assert_eq!((site.clock, first), (Clock::Local, time("2026-07-01T09:00")));
    assert_eq!(first.plus(-site.utc_offset.unwrap()), time("2026-06-30T23:00"));
    let utc = read("time,pm25\n2026-07-01T09:00Z,4\n2026-07-01T10:00Z,5");
    assert!(utc.sites[0].has_utc_days());
    assert_noted(&utc, "UTC days");
}

#[test]
fn the_end_of_a_range_is_no_offset() {
    let file = |header: &str, hours: usize, row: &dyn Fn(usize, usize) -> String| {
        let starts = (0..48).step_by(hours);
        let rows = starts
            .map(|start| format!("2024-03-{}{},5\n", 13 + start / 24, row(start % 24, start % 24 + hours)));
        read(format!("{header},pm25\n{}", rows.collect::<String>()))
    };
    for hours in [1, 3, 6] {
        let plain = file("time", hours, &|start, _| format!(" {start:02}:00"));
        for dataset in [
            file("date,time", hours, &|start, end| format!(",{start:02}:00-{end:02}:00")),
            file("date,time", hours, &|start, end| format!(",{start:02}00-{end:02}00")),
            file("date,hour", hours, &|start, end| format!(",{start}-{end}")),
            file("time", hours, &|start, end| format!(" {start:02}:00-{:02}:00", end % 24)),
            file("time", hours, &|start, end| format!(" {start:02}:00-{:02}:59", end - 1)),
        ] {
            assert_eq!(dataset.sites, plain.sites, "{hours} hours");
        }
    }
    for rows in [
        "2024-03-13T03:00-05:00,1\n2024-03-13T04:00-05:00,2",
        "2024-03-09T00:00-05:00,1\n2024-03-10T00:00-05:00,2\n2024-03-11T00:00-04:00,2",
        "2024-03-10T01:00-05:00,1\n2024-03-10T03:00-04:00,2",
    ] {
        assert_eq!(read(format!("time,pm25\n{rows}")).sites[0].utc_offset, Some(-5 * HOUR), "{rows}");
    }
}

#[test]
fn daylight_saving_leaves_a_gap_and_averages_a_repeat() {
    let spring =
        read("time,pm25\n2024-03-31 00:00,1\n2024-03-31 01:00,2\n2024-03-31 03:00,3\n2024-03-31 04:00,4");
    assert_eq!(format!("{:?}", series(&spring, "pm25").values), "[1.0, 2.0, NaN, 3.0, 4.0]");
    let autumn = read(
        "time,pm25\n2024-10-27 01:00+02,1\n2024-10-27 02:00+02,2\n2024-10-27 02:00+01,4\n2024-10-27 03:00+01,5",
    );
    assert_eq!((values(&autumn, "pm25"), autumn.sites[0].utc_offset), (vec![1.0, 3.0, 5.0], Some(HOUR)));
}

#[test]
fn drifting_serials_are_snapped_to_the_step() {
    let rows: String =
        (0..100).map(|row| format!("{},5\n", 45_352.0 + f64::from(row) * (3600.4 / 86_400.0))).collect();
    let found = read(format!("date,pm25\n{rows}")).inspect();
    assert_eq!((found.step, found.first, found.last), (HOUR, time("2024-03-01"), time("2024-03-05T03:00")));
}

#[test]
fn stray_dates_are_set_aside() {
    for stray in ["1900-01-01", "1970-01-01", "2042-03-05", "9999-12-31"] {
        let dataset = read(table("time,pm25", "2024-03-01", HOUR, 50, |_| "5".into()) + stray + " 00:00,9\n");
        assert_eq!(dataset.sites[0].frame(Period::Hour).columns[0].values, [5.0; 50]);
        assert_noted(&dataset, &format!("such as {stray}: 1."));
    }
}

#[test]
fn one_day_in_three_is_daily_data_that_cannot_be_forecast() {
    let dataset = read(table("date,pm25", "2024-01-01", 3 * DAY, 60, |_| "5".into()));
    assert_eq!((dataset.step(), dataset.period()), (DAY, Period::Day));
    assert_noted(&dataset, "sampled one day in 3: 1.");
    assert_noted(&dataset, "never measured on two consecutive days");
}

#[test]
fn a_column_keeps_its_own_step() {
    let dataset = read(table("time,pm25,temp", "2024-03-01", 600, 120, |row| {
        if row % 6 == 0 { "5,1" } else { ",1" }.into()
    }));
    assert_eq!((series(&dataset, "pm25").step, series(&dataset, "temperature").step), (HOUR, 600));
    assert_eq!(dataset.sites[0].frame(Period::Hour).columns[0].values, [5.0; 20]);
}

#[test]
fn a_monitor_that_changes_its_step_loses_no_hours() {
    let hourly = table("time,pm25", "2024-03-01", HOUR, 100, |_| "5".into());
    let dataset = read(hourly + &table("", "2024-03-05T04:00", 900, 400, |_| "7".into()));
    assert_eq!(dataset.sites[0].frame(Period::Hour).columns[0].values, [[5.0; 100], [7.0; 100]].concat());
}

#[test]
fn days_that_a_spreadsheet_took_for_months_are_put_back() {
    let rows = |early: &dyn Fn(usize) -> String| {
        let row =
            |day: usize| format!("{},{day}\n", if day > 12 { format!("{day}/03/2024") } else { early(day) });
        format!("date,pm25\n{}", (1..=20).map(row).collect::<String>())
    };
    for text in [rows(&|day| format!("2024-{day:02}-03")), rows(&|day| format!("2024-03-{day:02}"))] {
        let dataset = read(text);
        assert!(
            series(&dataset, "pm25").readings().all(|(at, day)| at.date() == format!("2024-03-{day:02}"))
        );
    }
}
