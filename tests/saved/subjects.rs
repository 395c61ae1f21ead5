//! Small saved files that between them hold every stored type, taken apart section by section.

use super::value::Value;
use hazecast::charts::figures::digest;
use hazecast::data::{DAY, Dataset, HOUR, Time};
use hazecast::import::{self, File};
use hazecast::jobs::{decode, encode};
use hazecast::math::Rng;
use hazecast::saved::Packing;
use hazecast::saved::container::{Tag, Writer};
use hazecast::study::{self, Options, Outcome, Study};
use std::sync::LazyLock;

pub const OUTCOME: Tag = *b"OUTC";
pub const MODELS: Tag = *b"MODL";
pub const DATA: Tag = *b"DATA";
pub const FIGURES: Tag = *b"FIGS";

const STUDIES: [(i64, &str); 11] = [
    (
        HOUR,
        r#"{"horizon": 4, "models": [{"kind": "ridge"}, {"kind": "arima"}], "index": {"period": "hour"}}"#,
    ),
    (DAY, r#"{"models": [{"kind": "auto", "effort": 0.1}]}"#),
    (
        DAY,
        r#"{"models": [{"kind": "knn"}, {"kind": "locally-weighted", "neighbors": 9}, {"kind": "svr"}], "horizon": 1}"#,
    ),
    (
        DAY,
        r#"{"models": [{"kind": "random-forest", "trees": 2, "correct": {"kind": "ridge"}}], "horizon": 1}"#,
    ),
    (DAY, r#"{"models": [{"kind": "lstm", "epochs": 1, "steps": 3, "hidden": [3, 2]}], "horizon": 1}"#),
    (
        DAY,
        r#"{"models": [{"kind": "stack", "models": [{"kind": "ridge"}, {"kind": "decision-tree"}], "folds": 2}], "horizon": 1}"#,
    ),
    (DAY, r#"{"models": [{"kind": "persistence"}], "outlook": {}, "standard": "us"}"#),
    (DAY, r#"{"models": [], "index": {}, "standard": "us"}"#),
    (HOUR, r#"{"models": [], "explore": {"quantities": ["pm25", "wind_speed", "pm10"]}}"#),
    (
        DAY,
        r#"{"models": [{"kind": "ridge", "tune": {"trials": 2}}, {"kind": "random-forest", "trees": 2}], "horizon": 2,
            "comparison": {"explain": ["importance", "shap", "forest", "outliers"], "repeats": 2}}"#,
    ),
    (
        DAY,
        r#"{"task": "classify", "targets": ["aqi"], "models": [{"kind": "decision-tree"}], "comparison": {}}"#,
    ),
];

pub struct Subject {
    pub dataset: Dataset,
    pub outcome: Outcome,
    pub sections: Vec<(Tag, Value)>,
}

pub static SUBJECTS: LazyLock<Vec<Subject>> =
    LazyLock::new(|| STUDIES.iter().map(|(step, study)| Subject::new(*step, study)).collect());

/// Two sites, of which the second has the wind only now and then.
fn readings(step: i64) -> Dataset {
    let (mut rng, mut level) = (Rng::new(1), 0.0);
    let mut text = "date,site,pm25,pm10,ws (m/s),wd,sky\n".to_owned();
    for row in 0..240 {
        level = 0.8 * level + 0.4 * rng.normal();
        for site in ["North", "South"] {
            let (time, pm) = (Time(1_704_067_200 + row * step), 20.0 * (level + 0.1 * rng.normal()).exp());
            let wind = format!("{:.1},{}", 9.0 * rng.uniform(), rng.below(360));
            let wind = if site == "North" || rng.below(9) == 0 { &wind } else { "," };
            let (coarse, sky) = (pm + 9.0 * rng.uniform(), ["fair", "grey"][rng.below(2)]);
            text += &format!("{time},{site},{pm:.1},{coarse:.1},{wind},{sky}\n");
        }
    }
    import::read(&[File { name: "air.csv".to_owned(), bytes: text.into_bytes() }], &[]).unwrap().dataset
}

impl Subject {
    fn new(step: i64, study: &str) -> Self {
        let dataset = readings(step);
        let study = Study { sites: vec!["North".to_owned()], ..Study::parse(study).unwrap() };
        let work = study::run(&dataset, &study, Options { keep_models: true, ..Options::default() }).unwrap();
        let mut sections = vec![(OUTCOME, encode(&work.outcome)), (FIGURES, encode(&digest(&work.outcome)))];
        sections.extend((!work.models.is_empty()).then(|| (MODELS, encode(&work.models))));
        sections.extend(study.index.is_some().then(|| (DATA, encode(&dataset))));
        let sections = sections.into_iter().map(|(tag, bytes)| (tag, decode(&bytes).unwrap())).collect();
        Self { dataset, outcome: work.outcome, sections }
    }

    /// A file with valid checksums that holds this section, and what else a file needs.
    pub fn seal(&self, tag: Tag, section: &Value) -> Vec<u8> {
        let mut file = Writer::new(Packing::Quick);
        file.add(tag, &encode(section));
        if tag != FIGURES {
            file.add(*b"LAYO", b"[]");
        }
        if tag == MODELS || tag == DATA {
            file.add(OUTCOME, &encode(&Outcome { study: self.outcome.study.clone(), ..Outcome::default() }));
        }
        file.finish()
    }
}
