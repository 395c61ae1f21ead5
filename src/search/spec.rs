//! The wrappers that a ModelSpec may carry, and their checks. From the outside in they are `correct`, `tune`,
//! the kind `stack`, `select` and `prepare`.

use super::space::Space;
use super::{Prepare, Select, Tune};
use crate::evaluate::FoldOrder;
use crate::models::{Declared, Field, ModelSpec, kind};
use crate::{Result, error, fail};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The kind that combines other models.
pub const STACK: &str = "stack";
pub const STACK_KIND: Declared = Declared {
    name: STACK,
    title: "Stack",
    summary: "Several models, joined by another that learns from their out-of-fold predictions.",
    settings: &[],
    fields: &[
        field("models", "The models to combine.", "ModelSpec[]"),
        field(
            "combiner",
            "The model that joins them. By default ridge, or logistic for classes.",
            "ModelSpec",
        ),
        field("folds", "How many folds, from 2 to 20. By default 5.", "number"),
        field("order", "How the folds are cut. By default blocks.", r#""time" | "blocks" | "shuffled""#),
    ],
};

/// The keys that any Learner or stack may carry.
pub const WRAPPERS: &[Field] = &[
    field("name", "What to call the model in tables and charts.", "string"),
    field("prepare", "Filling, scaling, outliers and balancing, fitted on the training rows.", "Prepare"),
    field("select", "Ways of choosing the inputs, applied in turn.", "Select[]"),
    field(
        "tune",
        "A search for settings within the training rows.",
        r#"{ method?: "grid" | "random" | "bayesian"; trials?: number; folds?: number; order?: "time" | "blocks" | "shuffled"; days?: number; space?: Record<string, unknown[] | { min: number; max: number }> }"#,
    ),
    field("correct", "A second model that learns this one's errors on held-out training rows.", "ModelSpec"),
    field(
        "holdOut",
        "With correct, the latest share of the training rows to hold out. By default 0.2.",
        "number",
    ),
];

const fn field(name: &'static str, help: &'static str, typescript: &'static str) -> Field {
    Field { name, help, typescript }
}

/// Each level multiplies the work.
const DEEPEST: usize = 4;
const MOST_MEMBERS: usize = 20;

pub(super) struct Correction {
    pub base: ModelSpec,
    pub corrector: ModelSpec,
    /// The latest share of the training rows, on which the base's errors are learned.
    pub hold_out: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stack {
    pub models: Vec<ModelSpec>,
    #[serde(default)]
    combiner: Option<ModelSpec>,
    #[serde(default)]
    folds: Option<usize>,
    #[serde(default)]
    order: Option<FoldOrder>,
}

impl Correction {
    pub fn of(spec: &ModelSpec) -> Result<Option<Self>> {
        let Some(corrector) = read(spec, "correct")? else { return Ok(None) };
        let hold_out = read(spec, "holdOut")?.unwrap_or(0.2);
        within("holdOut", hold_out, 0.05, 0.8)?;
        Ok(Some(Self { base: without(spec, &["correct", "holdOut"]), corrector, hold_out }))
    }
}

impl Stack {
    /// Members take the stack's `prepare` and `select` unless they have their own.
    pub fn of(spec: &ModelSpec) -> Result<Self> {
        let own = without(spec, &["name", "prepare", "select"]).settings;
        let mut stack: Self = parse(&crate::jobs::to_tree(&own), STACK)?;
        within("The number of models in a stack", stack.models.len() as f64, 1.0, MOST_MEMBERS as f64)?;
        within("folds of a stack", stack.folds() as f64, 2.0, 20.0)?;
        let (prepare, select) = (spec.settings.get("prepare"), spec.settings.get("select"));
        stack.models = stack.models.iter().map(|member| with_defaults(member, prepare, select)).collect();
        Ok(stack)
    }

    pub fn combiner(&self, classify: bool) -> ModelSpec {
        self.combiner.clone().unwrap_or_else(|| ModelSpec::new(if classify { "logistic" } else { "ridge" }))
    }

    pub fn folds(&self) -> usize {
        self.folds.unwrap_or(5)
    }

    pub fn order(&self) -> FoldOrder {
        self.order.unwrap_or(FoldOrder::Blocks)
    }
}

/// Refuses a wrong key or value at any depth, naming it. `classify` says whether the targets are classes.
pub fn check(spec: &ModelSpec, classify: bool) -> Result<()> {
    check_within(spec, classify, 0)
}

fn check_within(spec: &ModelSpec, classify: bool, depth: usize) -> Result<()> {
    if depth > DEEPEST {
        fail!(BadStudy, "Models can be nested {DEEPEST} deep at most. Use fewer stacks and corrections.");
    }
    read::<String>(spec, "name")?;
    if let Some(correction) = Correction::of(spec)? {
        if classify {
            fail!(BadStudy, "\"correct\" works on numbers, not classes. Remove it from {}.", title(spec));
        }
        check_within(&correction.corrector, false, depth + 1)?;
        return check_within(&correction.base, false, depth);
    }
    if let Some(tune) = read::<Tune>(spec, "tune")? {
        let base = without(spec, &["tune"]);
        check_within(&base, classify, depth)?;
        tune.check()?;
        let extremes = Space::new(&base, &tune)?.extremes(&base)?;
        return extremes.iter().try_for_each(|extreme| check_within(extreme, classify, depth + 1));
    }
    read::<Prepare>(spec, "prepare")?.unwrap_or_default().check()?;
    read::<Vec<Select>>(spec, "select")?.iter().flatten().try_for_each(Select::check)?;
    if spec.kind == STACK {
        let stack = Stack::of(spec)?;
        let combiner = stack.combiner(classify);
        return stack
            .models
            .iter()
            .chain([&combiner])
            .try_for_each(|part| check_within(part, classify, depth + 1));
    }
    let kind = kind(&spec.kind)?;
    if !if classify { kind.classifies } else { kind.regresses } {
        let wanted = if classify { "classes" } else { "numbers" };
        fail!(
            BadStudy,
            "The model {} cannot predict {wanted}. Choose another, such as random-forest.",
            spec.kind
        );
    }
    bare(spec).learner().map(drop)
}

/// The model's `name`, or else one made from its kinds.
pub fn title(spec: &ModelSpec) -> String {
    if let Some(name) = spec.settings.get("name").and_then(Value::as_str) {
        return name.to_owned();
    }
    if let Ok(Some(correction)) = Correction::of(spec) {
        return format!("{} corrected by {}", title(&correction.base), title(&correction.corrector));
    }
    let own = if spec.kind == STACK {
        STACK_KIND.title
    } else {
        kind(&spec.kind).map_or(&*spec.kind, |kind| kind.title)
    };
    format!("{own}{}", if spec.settings.contains_key("tune") { ", tuned" } else { "" })
}

/// Whether any part of the model reads a row as a sequence.
pub fn reads_steps(spec: &ModelSpec) -> bool {
    parts(spec).iter().any(|part| kind(&part.kind).is_ok_and(|kind| kind.recurrent))
}

/// The most `steps` that any part of the model asks for.
pub fn steps_asked(spec: &ModelSpec) -> Option<usize> {
    parts(spec)
        .iter()
        .filter_map(|part| part.settings.get("steps")?.as_f64())
        .map(|steps| steps as usize)
        .max()
}

/// Gives a model the `prepare` and `select` that it does not set itself.
pub fn with_defaults(spec: &ModelSpec, prepare: Option<&Value>, select: Option<&Value>) -> ModelSpec {
    let mut spec = spec.clone();
    for (key, value) in [("prepare", prepare), ("select", select)] {
        if let Some(value) = value {
            spec.settings.entry(key.to_owned()).or_insert_with(|| value.clone());
        }
    }
    spec
}

fn parts(spec: &ModelSpec) -> Vec<ModelSpec> {
    let mut inner: Vec<ModelSpec> = read(spec, "models").ok().flatten().unwrap_or_default();
    inner.extend(read::<ModelSpec>(spec, "correct").ok().flatten());
    inner.iter().flat_map(parts).chain([spec.clone()]).collect()
}

/// Only what the Learner itself takes.
pub(super) fn bare(spec: &ModelSpec) -> ModelSpec {
    without(spec, &["name", "prepare", "select"])
}

pub(super) fn without(spec: &ModelSpec, keys: &[&str]) -> ModelSpec {
    let mut spec = spec.clone();
    spec.settings.retain(|key, _| !keys.contains(&key.as_str()));
    spec
}

pub(super) fn read<T: DeserializeOwned>(spec: &ModelSpec, key: &str) -> Result<Option<T>> {
    spec.settings.get(key).map(|value| parse(value, &format!("{}.{key}", spec.kind))).transpose()
}

pub(super) fn parse<T: DeserializeOwned>(value: &Value, place: &str) -> Result<T> {
    crate::jobs::from_json(value).map_err(|(path, cause)| {
        error!(BadStudy, "In the model setting {}: {cause}.", format!("{place}.{path}").trim_end_matches('.'))
    })
}

/// Refuses a setting outside its range.
pub fn within(name: &str, value: f64, min: f64, max: f64) -> Result<()> {
    if !(min..=max).contains(&value) {
        fail!(BadStudy, "{name} must be from {min} to {max}, not {value}.");
    }
    Ok(())
}

/// An enum's name as a Study writes it.
pub(super) fn word(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}
