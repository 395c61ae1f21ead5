//! Bad input and limits: each is refused with its cause.

use super::containers::{gzip, zip};
use super::*;
use hazecast::ErrorKind;

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, kind: ErrorKind, words: &str) {
    let error = try_read(bytes, "{}").map(|read| summary(&read.dataset)).unwrap_err();
    assert!(
        error.kind == kind && error.message.contains(words) && error.message.starts_with("data.csv: "),
        "{error:?}"
    );
}

#[test]
fn bad_input_names_its_cause() {
    let mixed = table("date,pm25", "2024-01-01", 86_400, 0, |_| String::new())
        + &(13..28).map(|day| format!("{day}/01/2024,1\n02/{day}/2024,1\n")).collect::<String>();
    let cases: [(&[u8], &str); 15] = [
        (b"", "is empty"),
        (b" \n\n,,\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "not a table"),
        (b"{\"pm25\": [1, 2]}", "JSON"),
        (b"date,pm25\n", "no rows below"),
        (b"Dear reader,\nthis is a letter.\n", "no table of times and numbers"),
        (b"pm25,pm10\n1,2\n3,4\n", "No column holds dates (the columns are pm25, pm10)"),
        (b"time,pm25\n10:00,2\n11:00,4\n", "No column holds dates"),
        (b"date,mood\n2024-03-01,good\n2024-03-02,bad\n", "No column holds numbers"),
        (b"date,pm25\n2024-03-01,NA\n2024-03-02,-999\n", "No column holds numbers"),
        (b"date,pm25\n2024-03-01,1,5\n2024-03-02,2,5\n", "more cells than the header"),
        (b"date,pm25\n2024-03-01,\"1\n2024-03-02,2\n2024-03-03,2\n", "Row 2 opens a quotation mark"),
        (mixed.as_bytes(), "day first and others the month"),
        (b"PK\x03\x04 cut short", "cannot be unpacked"),
        (b"\xd0\xcf\x11\xe0 cut short", "workbook cannot be opened"),
    ];
    for (bytes, words) in cases {
        assert_refused(bytes, ErrorKind::BadInput, words);
    }
    assert_refused(zip(&[("photo.png", b"x")]), ErrorKind::BadInput, "no CSV file or sheet inside");
}

#[test]
fn five_thousand_columns_are_the_most() {
    let wide = |columns: usize| {
        let names: String = (2..columns).map(|site| format!(",S{site}X")).collect();
        format!("date,pollutant{names}\n2024-03-01,pm25{}\n", ",1".repeat(columns - 2))
    };
    assert_eq!(read(wide(5000)).sites.len(), 4998);
    assert_refused(wide(5001), ErrorKind::Limit, "5,000 columns");
    assert_refused(
        format!("date pm25\n2024-03-01 1\n2024-03-02{}", " 1".repeat(9000)),
        ErrorKind::Limit,
        "5,000 columns",
    );
}

#[test]
fn a_text_without_line_ends_is_refused() {
    assert_refused(vec![b'a'; 17 << 20], ErrorKind::Limit, "16 MB");
}

#[test]
fn archives_that_unpack_past_the_limit_are_refused() {
    assert_refused(gzip(&vec![b'\n'; 1 << 20]).repeat(513), ErrorKind::Limit, "512 MB");
    for member in ["a.csv", "[Content_Types].xml"] {
        let mut archive = zip(&[(member, b"date,pm25")]);
        let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
        archive[directory + 24..][..4].copy_from_slice(&(3u32 << 30).to_le_bytes());
        assert_refused(archive, ErrorKind::Limit, "512 MB");
    }
    assert_refused((0..6).fold(b"x".to_vec(), |bytes, _| gzip(&bytes)), ErrorKind::Limit, "nested");
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!("<table:table table:name='A'>{rows}</table:table>");
    let kind = b"application/vnd.oasis.opendocument.spreadsheet";
    zip(&[("mimetype", kind), ("META-INF/manifest.xml", b"<a/>"), ("content.xml", content.as_bytes())])
}

#[test]
fn repeats_in_a_workbook_count_unless_they_are_empty_and_last() {
    let row = |rows: u64, cells: &str| {
        format!("<table:table-row table:number-rows-repeated='{rows}'>{cells}</table:table-row>")
    };
    let empty = |columns: u64| format!("<table:table-cell table:number-columns-repeated=\"{columns}\"/>");
    let cell = |columns: u64, text: &str| {
        empty(columns).replace("/>", &format!(" office:value-type='string'>{text}</table:table-cell>"))
    };
    for (rows, words) in [
        (row(1_000_000, &cell(90, "1")), "20 million cells"),
        (row(1, &cell(90, "1")) + &row(1_000_000, &empty(1)) + &row(1, &cell(1, "1")), "20 million cells"),
        (row(1, &(empty(5000) + &cell(1, "1"))), "5,000 columns"),
        (row(1_000_000, &cell(1, "<text:s text:c='30000'/>")), "512 MB"),
    ] {
        assert_refused(ods(&rows), ErrorKind::Limit, words);
    }
    let filled = |first: &str, second: &str| row(1, &(cell(1, first) + &cell(1, second) + &empty(16_382)));
    let padded = filled("date", "pm25") + &filled("2024-03-01", "7") + &row(1_048_574, &empty(16_384));
    assert_eq!(values(&read(ods(&padded)), "pm25"), [7.0]);
}

fn xlsx(cells: &str, shared: &str) -> Vec<u8> {
    let sheet = format!(
        "<worksheet><dimension ref='A1:XFD1048576'/><sheetData><row>{cells}</row></sheetData></worksheet>"
    );
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationships><Relationship Id='a' Type='{kind}' Target='{target}'/></Relationships>")
    };
    zip(&[
        ("[Content_Types].xml", b"<Types/>"),
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", b"<workbook><sheets><sheet name='A' r:id='a'/></sheets></workbook>"),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/a.xml").as_bytes()),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{shared}</t></si></sst>").as_bytes()),
        ("xl/worksheets/a.xml", sheet.as_bytes()),
    ])
}

#[test]
fn the_declared_size_of_a_sheet_is_not_believed() {
    let book = |far: &str| {
        let text = |at: &str, text: &str| format!("<c r='{at}' t='inlineStr'><is><t>{text}</t></is></c>");
        let cells =
            [text("A1", "date"), text("B1", "pm25"), text("A2", "2024-03-01"), text(far, "7")].concat();
        xlsx(&cells, "")
    };
    assert_eq!(values(&read(book("B2")), "pm25"), [7.0]);
    assert_refused(book("XFD1048576"), ErrorKind::Limit, "5,000 columns");
}

#[test]
fn series_that_are_nearly_all_gaps_are_refused_before_they_fill_memory() {
    let names: String = (0..400).map(|column| format!(",x{column}y")).collect();
    let hours = |start: &str| table("", start, 3600, 5, |_| ["1"; 400].join(","));
    let error =
        try_read(format!("time{names}{}{}", hours("1950-01-01"), hours("2020-01-01")), "{}").unwrap_err();
    assert!(error.kind == ErrorKind::Limit && error.message.contains("With their gaps"), "{error:?}");
}

fn record(kind: u16, data: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &(data.len() as u16).to_le_bytes(), data].concat()
}

/// A compound file of 512-byte sectors: the table of links, the directory, and the stream with its sectors reversed.
fn compound(mut stream: Vec<u8>) -> Vec<u8> {
    const LAST: u32 = 0xffff_fffe;
    stream.resize(stream.len().max(4096).next_multiple_of(512), 0);
    let sectors = stream.len() as u32 / 512;
    let tables = sectors / 127 + 2;
    let words = |words: &[u32], length: usize| {
        let mut bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        bytes.resize(length, 0xff);
        bytes
    };
    let mut header = vec![0xe011_cfd0, 0xe11a_b1a1, 0, 0, 0, 0, 0x3_003e, 0x9_fffe, 6, 0, 0];
    header.extend([tables, tables, 0, 4096, LAST, 0, LAST, 0].into_iter().chain(0..tables));
    let mut links = vec![0xffff_fffd; tables as usize];
    links.extend([LAST, LAST].into_iter().chain(tables + 1..tables + sectors));
    let entry = |name: &str, kind: u32, child: u32, start: u32, size: u32| {
        let mut entry: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let head = (entry.len() as u32 + 2) | kind << 16 | 1 << 24;
        entry.resize(64, 0);
        entry.extend(words(&[head, !0, !0, child, 0, 0, 0, 0, 0, 0, 0, 0, 0, start, size, 0], 64));
        entry
    };
    let mut file = [words(&header, 512), words(&links, 512 * tables as usize)].concat();
    file.extend(entry("Root Entry", 5, 1, LAST, 0));
    file.extend(entry("Workbook", 2, !0, tables + sectors, 512 * sectors));
    file.extend(entry("", 0, !0, 0, 0).repeat(2));
    file.extend(stream.rchunks(512).flatten());
    file
}

/// Sheets that all hold one reading and then `cells`. Shared string 4 has 60,000 letters, over several records.
fn xls(sheets: usize, cells: &[u8]) -> Vec<u8> {
    let (begin, end) = (record(0x809, &[0, 6, 0, 0]), record(0x0a, &[]));
    let mut strings = vec![0; 8];
    for text in ["date", "pm25", "2024-03-01", "7"] {
        // Each has one run of a style.
        strings.extend([&[text.len() as u8, 0, 8, 1, 0], text.as_bytes(), &[0; 4]].concat());
    }
    strings.extend([&60_000u16.to_le_bytes()[..], &[0]].concat());
    let mut strings = record(0xfc, &strings);
    strings.extend(record(0x3c, &[&[0][..], &[b'a'; 6000]].concat()).repeat(9));
    strings.extend(record(0x3c, &[&[1][..], &b"a\0".repeat(3000)].concat()).repeat(2));
    let start = (begin.len() + 13 * sheets + strings.len() + end.len()) as u32;
    let names = record(0x85, &[&start.to_le_bytes()[..], b"\0\0\x01\0A"].concat()).repeat(sheets);
    let table: Vec<u8> = (0..4).flat_map(|at| string_cell(at / 2, at % 2, at.into())).collect();
    compound([&begin, &names, &strings, &end, &begin, &table, cells, &end].concat())
}

fn string_cell(row: u16, column: u16, string: u32) -> Vec<u8> {
    record(0xfd, &[&row.to_le_bytes()[..], &column.to_le_bytes(), &[0; 2], &string.to_le_bytes()].concat())
}

#[test]
fn what_the_cells_of_an_xls_workbook_share_counts_for_each() {
    let cells = |count: u16| -> Vec<u8> { (0..count).flat_map(|row| string_cell(row + 2, 2, 4)).collect() };
    assert_eq!(values(&read(xls(1, &cells(1))), "pm25"), [7.0]);
    let short: Vec<u8> =
        (2..30_000).flat_map(|row| [string_cell(row, 0, 2), string_cell(row, 1, 3)].concat()).collect();
    assert_eq!(values(&read(xls(1, &short)), "pm25"), [7.0]);
    let formula = record(0x06, &[&[0; 20][..], &[5, 0, 1, 0, 0, 0, 0]].concat());
    for book in [
        xls(1, &cells(60_000)),
        xls(600, &cells(100)),
        xls(1, &[formula.repeat(20_000), record(0x4bc, &[0; 60_000])].concat()),
    ] {
        assert_refused(book, ErrorKind::Limit, "512 MB");
    }
}

#[test]
fn a_long_string_counts_for_each_cell_of_xlsx_and_ods() {
    let long = "a".repeat(60_000);
    let cells: String = (1..60_000).map(|row| format!("<c r='A{row}' t='s'><v>0</v></c>")).collect();
    let repeated = format!(
        "<table:table-row table:number-rows-repeated='60000'>\
         <table:table-cell office:value-type='string' office:string-value='{long}'/></table:table-row>"
    );
    for book in [xlsx(&cells, &long), ods(&repeated)] {
        assert_refused(book, ErrorKind::Limit, "512 MB");
    }
}

#[test]
fn months_that_could_be_days_are_named_as_the_cause() {
    for text in [
        "Month,pm25\nJan-24,1\nFeb-24,2",
        "date,pm25\n202401,1\n202402,2",
        "Printed 2024-05-01\n\nSite,Period,NO2\nA,24-janv.,1\nA,24-févr.,2",
        "site,pollutant,Jan 24,Feb 24,Mar 24\nA,no2,1,2,3",
    ] {
        assert_refused(text, ErrorKind::BadInput, "Write months as 2024-01");
    }
    let months = read("month,pm25\n2024-01,1\n2024-02,2\n2024-03,3");
    assert_eq!(values(&months, "pm25"), [1.0, 2.0, 3.0]);
    assert_noted(&months, "cannot be forecast");
}
