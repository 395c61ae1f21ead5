//! A made-up file to read while the user is still choosing one. V8 compiles a function when it is first called, and
//! for the code of an import that takes nearly as long as reading 3 MB. The build reads it too, to find that code.

use crate::data::{HOUR, Time};
use crate::import::File;

/// Enough to be forecast, so that the checks for that run too.
const HOURS: i64 = 80;

pub fn file() -> File {
    let mut table = "time,site,PM2.5,PM10,NO2,temperature,wind direction\n".to_owned();
    for hour in 0..HOURS {
        let (time, level) = (Time(hour * HOUR), hour % 7);
        table += &format!(
            "{time},\"Here\",{level},1{level},2{level},{},N\n",
            if level == 0 { "NA" } else { "-1.5" }
        );
    }
    File { name: "table.csv".to_owned(), bytes: table.into_bytes() }
}
