//! A model declares its settings once. Checking, the form, tuning, the types and the reference follow.

use super::{Fitted, Learner, Training, kind};
use crate::{Result, fail};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeMap};
use serde_json::Value;
use std::collections::BTreeMap;

/// A model as a Study names it: `{ "kind": "random-forest", "trees": 150 }`.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelSpec {
    pub kind: String,
    pub settings: BTreeMap<String, Value>,
}

impl Serialize for ModelSpec {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(1 + self.settings.len()))?;
        map.serialize_entry("kind", &self.kind)?;
        self.settings.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

impl<'de> Deserialize<'de> for ModelSpec {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let mut settings = BTreeMap::deserialize(from)?;
        match settings.remove("kind") {
            Some(Value::String(kind)) => Ok(Self { kind, settings }),
            _ => Err(de::Error::custom("a model needs its kind as text, as in {\"kind\": \"ridge\"}")),
        }
    }
}

/// The values that a setting takes, with its default.
#[derive(Clone, Copy, Debug)]
pub enum Range {
    Whole {
        default: usize,
        min: usize,
        max: usize,
    },
    Number {
        default: f64,
        min: f64,
        max: f64,
    },
    /// The first option is the default.
    Choice(&'static [&'static str]),
    Flag {
        default: bool,
    },
    /// One to eight layer sizes.
    Layers {
        default: &'static [usize],
        max: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub name: &'static str,
    pub help: &'static str,
    pub range: Range,
    /// Where tuning looks by default. A range that spans a factor of 20 or more is searched by logarithm.
    pub search: Option<(f64, f64)>,
}

impl Setting {
    pub const fn new(name: &'static str, help: &'static str, range: Range) -> Self {
        Self { name, help, range, search: None }
    }

    pub const fn whole(
        name: &'static str,
        help: &'static str,
        default: usize,
        min: usize,
        max: usize,
    ) -> Self {
        Self::new(name, help, Range::Whole { default, min, max })
    }

    pub const fn number(name: &'static str, help: &'static str, default: f64, min: f64, max: f64) -> Self {
        Self::new(name, help, Range::Number { default, min, max })
    }

    pub const fn searched(self, low: f64, high: f64) -> Self {
        Self { search: Some((low, high)), ..self }
    }
}

impl Range {
    pub fn default_value(&self) -> Value {
        match *self {
            Self::Whole { default, .. } => default.into(),
            Self::Number { default, .. } => default.into(),
            Self::Choice(options) => options[0].into(),
            Self::Flag { default } => default.into(),
            Self::Layers { default, .. } => default.into(),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Whole { min, max, .. } => format!("a whole number from {min} to {max}"),
            Self::Number { min, max, .. } => format!("a number from {min} to {max}"),
            Self::Choice(options) => format!("one of {}", options.join(", ")),
            Self::Flag { .. } => "true or false".to_owned(),
            Self::Layers { max, .. } => format!("a list of 1 to 8 sizes from 1 to {max}"),
        }
    }

    fn allows(&self, value: &Value) -> bool {
        let whole = |value: &Value, min: usize, max: usize| {
            value.as_f64().is_some_and(|n| n.fract() == 0.0 && (min as f64..=max as f64).contains(&n))
        };
        match *self {
            Self::Whole { min, max, .. } => whole(value, min, max),
            Self::Number { min, max, .. } => value.as_f64().is_some_and(|n| (min..=max).contains(&n)),
            Self::Choice(options) => value.as_str().is_some_and(|choice| options.contains(&choice)),
            Self::Flag { .. } => value.is_boolean(),
            Self::Layers { max, .. } => value.as_array().is_some_and(|sizes| {
                (1..=8).contains(&sizes.len()) && sizes.iter().all(|n| whole(n, 1, max))
            }),
        }
    }
}

/// Checked settings with their defaults filled in. Asking for one that was not declared is a bug, and panics.
#[derive(Clone, Debug)]
pub struct Settings(BTreeMap<String, Value>);

impl Settings {
    pub fn check(spec: &ModelSpec, declared: &[Setting]) -> Result<Self> {
        let mut values = spec.settings.clone();
        for (name, value) in &spec.settings {
            let Some(setting) = declared.iter().find(|setting| setting.name == name) else {
                let known: Vec<_> = declared.iter().map(|setting| setting.name).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                fail!(BadStudy, "The model {} has no setting \"{name}\". Its settings: {known}.", spec.kind);
            };
            if !setting.range.allows(value) {
                fail!(BadStudy, "{name} of {} must be {}, not {value}.", spec.kind, setting.range.describe());
            }
        }
        for setting in declared.iter().filter(|setting| !spec.settings.contains_key(setting.name)) {
            values.insert(setting.name.to_owned(), setting.range.default_value());
        }
        Ok(Self(values))
    }

    pub fn number(&self, name: &str) -> f64 {
        self.0[name].as_f64().expect("declared as a number")
    }

    pub fn whole(&self, name: &str) -> usize {
        self.number(name) as usize
    }

    pub fn choice(&self, name: &str) -> &str {
        self.0[name].as_str().expect("declared as a choice")
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0[name].as_bool().expect("declared as a flag")
    }

    pub fn layers(&self, name: &str) -> Vec<usize> {
        let sizes = self.0[name].as_array().expect("declared as layers");
        sizes.iter().filter_map(Value::as_f64).map(|size| size as usize).collect()
    }
}

impl ModelSpec {
    pub fn new(kind: &str) -> Self {
        Self { kind: kind.to_owned(), settings: BTreeMap::new() }
    }

    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.settings.insert(name.to_owned(), value.into());
        self
    }

    pub fn learner(&self) -> Result<Box<dyn Learner>> {
        let kind = kind(&self.kind)?;
        (kind.build)(&Settings::check(self, kind.settings)?)
    }

    /// The learner, after checking that it can take these rows.
    pub fn learner_for(&self, training: &Training) -> Result<Box<dyn Learner>> {
        let learner = self.learner()?;
        training.check(kind(&self.kind)?)?;
        Ok(learner)
    }

    /// Checks the settings and the rows, and fits on this thread.
    pub fn fit(&self, training: &Training) -> Result<Fitted> {
        self.learner_for(training)?.fit(training)
    }

    /// The steps that a row should hold: the `steps` setting of a recurrent model, and otherwise 1.
    pub fn steps(&self) -> Result<usize> {
        let kind = kind(&self.kind)?;
        let settings = Settings::check(self, kind.settings)?;
        Ok(if kind.recurrent { settings.whole("steps") } else { 1 })
    }
}
