//! What is remembered of earlier rows changes no result.

use super::*;
use hazecast::math::Rng;

/// A header for the time, and how a day and an hour are written under it.
type Spelling = (&'static str, fn(usize, usize) -> String);

const SPELLINGS: [Spelling; 7] = [
    ("date", |day, hour| format!("2024-3-{day} {hour}")),
    ("date", |day, hour| {
        format!("2024-3-{day}{}", if hour > 0 { format!(" {hour}:00") } else { String::new() })
    }),
    ("date", |day, hour| format!("2024-03-{day:02}T{hour:02}:00+0{}:00", 1 + day / 20)),
    ("date", |day, hour| format!("2024/3/{day} {} 1:{hour:02}", ["AM", "PM"][day % 2])),
    ("date", |day, hour| format!("{}", 1_700_006_400 + 86_400 * day + 3_600 * hour)),
    ("date,hour", |day, hour| {
        format!("{},{hour}", if hour > 0 { String::new() } else { format!("2024-3-{day}") })
    }),
    ("year,month,day,hour", |day, hour| {
        format!("2024,{},{day},{}", if hour % 5 > 0 { "" } else { "3" }, hour + 1)
    }),
];

#[test]
fn padding_that_hides_every_repeat_gives_the_same_readings() {
    let mut rng = Rng::new(1);
    for (header, spell) in SPELLINGS.repeat(4) {
        let mut rows = vec![format!("{header},site,pm25,wind direction,sky")];
        for at in 0..500 {
            // Day 40 does not exist, and a jump puts unlike dates side by side.
            let day = if at > 70 && rng.below(15) == 0 { [1, 2, 12, 40][rng.below(4)] } else { 1 + at / 24 };
            let mut draw = |words: &[&'static str]| words[rng.below(words.len())];
            let (site, level) =
                (draw(&["A", "B"]), draw(&["1", "2.5", "-0.5", "17", "8", "N", "NA", "", "<2"]));
            let words = [draw(&["N", "NNE", "NA", "90"]), draw(&["fog", "sun", "NA"])].join(",");
            rows.push(format!("{},{site},{level},{words}", spell(day, at % 24)));
        }
        let pad = |row: &String| row.split(',').map(|cell| format!("{cell:30},")).collect::<String>();
        let padded: Vec<String> = rows[..1].iter().cloned().chain(rows[1..].iter().map(pad)).collect();
        let [quick, slow] = [rows, padded].map(|rows| read(rows.join("\n")));
        assert!(values(&quick, "pm25").len() > 50, "{header}");
        assert!(
            hazecast::jobs::encode(&quick.sites) == hazecast::jobs::encode(&slow.sites),
            "{}",
            spell(1, 1)
        );
    }
}
