//! All that is done with a saved file.

use super::subjects::{DATA, FIGURES, MODELS, Subject};
use base64::{Engine, prelude::BASE64_STANDARD};
use hazecast::Result;
use hazecast::charts::figures::digest;
use hazecast::charts::{Figure, Plot, Step, Theme};
use hazecast::command::{self, Command, Format, Given, Name};
use hazecast::jobs::run_locally;
use hazecast::report::sheet;
use hazecast::saved::Saved;
use hazecast::saved::container::Tag;
use hazecast::study::{self, JOBS, Options, Study};

/// Opens a file, and does whatever reads its section `tag`.
pub fn exercise(subject: &Subject, tag: Tag, file: &[u8]) -> Result<()> {
    if tag == FIGURES {
        return sheet::read(&BASE64_STANDARD.encode(file)).map(|figures| draw(&figures));
    }
    let saved = Saved::read(file)?;
    let outcome = match tag {
        MODELS => {
            let options = Options { saved: Some(saved.models()?), ..Options::default() };
            study::run(&subject.dataset, &saved.work.outcome.study, options)?.outcome
        }
        DATA => {
            let dataset = saved.data.unwrap();
            dataset.inspect();
            let run = |study: &str| study::run(&dataset, &Study::parse(study)?, Options::default());
            let classes =
                r#"{"task": "classify", "targets": ["sky"], "models": [{"kind": "decision-tree"}]}"#;
            let described = run(r#"{"models": [{"kind": "persistence"}], "index": {}, "explore": {}}"#);
            draw(&digest(&run(classes)?.outcome));
            described?.outcome
        }
        _ => return print(file),
    };
    draw(&digest(&outcome));
    Ok(())
}

fn draw(figures: &[Figure]) {
    for figure in figures {
        figure.html();
        figure.text();
        figure.svg(320.0, &Theme::LIGHT);
        figure.numbers().map(|table| table.csv());
        let Some(chart) = &figure.chart else { continue };
        let plot = Plot::new(chart, 600.0, None);
        let mut focus = plot.nearest((300.0, 100.0));
        for step in [Step::Along(0), Step::Across(1), Step::Along(isize::MAX), Step::Across(-1)] {
            focus = plot.step(focus, step);
            focus.and_then(|focus| plot.tip(focus));
        }
    }
}

/// As `--load` does without readings.
fn print(file: &[u8]) -> Result<()> {
    for format in [Format::Html, Format::Table, Format::Csv, Format::Json] {
        let command = &Command { name: Name::Forecast, format, ..Command::default() };
        let given = Given { saved: Some(file), ..Given::default() };
        let printed =
            run_locally(JOBS, |scheduler| async move { command::execute(&scheduler, command, given).await });
        // Not all results can be written as rows.
        if format == Format::Html {
            printed?;
        }
    }
    Ok(())
}
