//! Preparation that is fitted on training rows: outlier limits, gap filling and scaling.

use super::spec::within;
use super::{Table, smote};
use crate::math::{packed, stats};
use crate::models::{Inputs, ModelSpec, Rows, Settings, Targets, Training, kind};
use crate::{Result, fail};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// With early stopping, one row in this many is watched instead of trained on, from the end.
const WATCHED: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
pub struct Prepare {
    /// Fill gaps with the training mean even for trees, which otherwise learn from the gaps themselves.
    pub fill_mean: bool,
    pub scale: Scaling,
    pub outliers: Outliers,
    /// How many interquartile ranges beyond the quartiles an outlier lies.
    pub fence: f64,
    /// Even out the classes, or the bands of the target, with synthetic training rows.
    pub smote: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Scaling {
    /// Z-scores for the models that need them.
    Auto,
    ZScore,
    MinMax,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Outliers {
    /// Peaks are usually real, and matter most.
    Keep,
    /// Hold each input within its fences.
    Clip,
    /// Do not train on rows whose target is beyond its fences. They are still tested.
    Drop,
}

impl Default for Prepare {
    fn default() -> Self {
        Self { fill_mean: false, scale: Scaling::Auto, outliers: Outliers::Keep, fence: 1.5, smote: false }
    }
}

impl Prepare {
    pub(super) fn check(&self) -> Result<()> {
        within("fence of prepare", self.fence, 0.5, 100.0)
    }

    /// The rows to learn from: these, less the outliers and with the synthetic ones.
    pub(super) fn rows(&self, table: &Table, rows: &[u32], seed: u64) -> Table {
        let mut table = table.subset(rows);
        if self.outliers == Outliers::Drop && table.classes == 0 {
            let targets: Vec<f64> = table.y.iter().step_by(table.outputs.max(1)).map(|&y| y.into()).collect();
            let (low, high) = fences(&targets, self.fence);
            let usual = (0..table.rows() as u32).filter(|&row| (low..=high).contains(&targets[row as usize]));
            table = table.subset(&usual.collect::<Vec<_>>());
        }
        if self.smote { smote::balanced(&table, seed) } else { table }
    }
}

/// Tukey's fences. Values that are mostly the same, as rain is, have none.
pub fn fences(values: &[f64], fence: f64) -> (f64, f64) {
    let sorted = stats::sorted(values.iter().copied());
    let (low, high) = (stats::quantile(&sorted, 0.25), stats::quantile(&sorted, 0.75));
    if high > low { (low - fence * (high - low), high + fence * (high - low)) } else { (f64::MIN, f64::MAX) }
}

/// Turns the rows of a table into what one Learner reads, and its predictions back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preparation {
    /// Of the table's rows.
    pub(super) width: usize,
    steps: usize,
    /// The place in a table's row of each value that the Learner reads.
    #[serde(with = "packed")]
    pub(super) places: Vec<u32>,
    fills: bool,
    #[serde(with = "packed")]
    inputs: Vec<Transform>,
    /// Empty when the targets are left as they are.
    #[serde(with = "packed")]
    targets: Vec<Transform>,
}

/// The value for a gap, the lowest and highest allowed, and then what to subtract and to divide by.
type Transform = [f32; 5];

/// What a Learner trains on.
pub(super) struct Prepared {
    pub preparation: Preparation,
    /// With the steps that the rows really have.
    pub spec: ModelSpec,
    x: Vec<f32>,
    y: Vec<f32>,
    labels: Vec<u32>,
    weights: Vec<f32>,
    outputs: usize,
    stops_early: bool,
}

impl Prepared {
    /// `spec` has no wrappers, and `table` holds only training rows.
    pub fn new(table: &Table, inputs: &[u32], spec: &ModelSpec, prepare: &Prepare) -> Result<Self> {
        let kind = kind(&spec.kind)?;
        if inputs.is_empty() || table.rows() == 0 {
            fail!(TooLittleData, "There are no rows or no inputs to learn from. Give more data.");
        }
        let mut spec = spec.clone();
        let (mut steps, mut places) = (1, inputs.to_vec());
        if kind.recurrent {
            let asked = spec.settings.get("steps").and_then(|steps| steps.as_f64());
            steps = asked.map_or(table.steps, |asked| table.steps.min(asked as usize)).max(1);
            places = sequence(table, inputs, steps);
            spec = spec.with("steps", steps);
        }
        let scale = match prepare.scale {
            Scaling::Auto if kind.needs_scaling => Scaling::ZScore,
            scale => scale,
        };
        let fence = (prepare.outliers == Outliers::Clip).then_some(prepare.fence);
        let transforms = transforms(&table.x, table.width(), scale, fence);
        let scales_targets = kind.needs_scaling && scale != Scaling::None && table.classes == 0;
        let preparation = Preparation {
            width: table.width(),
            steps,
            inputs: places.iter().map(|&at| transforms[at as usize]).collect(),
            places,
            fills: prepare.fill_mean || kind.needs_scaling,
            targets: if scales_targets {
                self::transforms(&table.y, table.outputs, Scaling::ZScore, None)
            } else {
                Vec::new()
            },
        };
        let mut y = table.y.clone();
        for (value, &[.., shift, spread]) in y.iter_mut().zip(preparation.targets.iter().cycle()) {
            *value = (*value - shift) / spread;
        }
        let labels =
            if table.classes > 0 { y.iter().map(|&class| class as u32).collect() } else { Vec::new() };
        let (x, weights, outputs) =
            (preparation.apply(&table.x), table.weights.clone(), table.predicted_width());
        let stops_early = kind.settings.iter().any(|setting| setting.name == "patience")
            && Settings::check(&spec, kind.settings)?.whole("patience") > 0;
        Ok(Self { preparation, spec, x, y, labels, weights, outputs, stops_early })
    }

    pub fn training(&self, seed: u64) -> Training<'_> {
        let count = self.preparation.shape(&self.x).rows();
        let trained = count - if self.stops_early { count / WATCHED } else { 0 };
        let validation = (trained < count).then(|| self.rows(trained, count));
        Training { rows: self.rows(0, trained), validation, seed }
    }

    fn rows(&self, from: usize, to: usize) -> Rows<'_> {
        let (width, outputs) = (self.preparation.places.len(), self.outputs);
        let y = if self.labels.is_empty() {
            Targets::Values { values: &self.y[from * outputs..to * outputs], outputs }
        } else {
            Targets::Classes { labels: &self.labels[from..to], classes: outputs }
        };
        Rows {
            x: self.preparation.shape(&self.x[from * width..to * width]),
            y,
            weights: self.weights.get(from..to),
        }
    }
}

impl Preparation {
    pub(super) fn is_sound(&self, width: usize) -> bool {
        self.width == width
            && self.places.len().is_multiple_of(self.steps)
            && self.places.len() == self.inputs.len()
            && self.places.iter().all(|&at| (at as usize) < width)
            && self.inputs.iter().all(|[_, low, high, ..]| low <= high)
    }

    pub(super) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut prepared = Vec::with_capacity(rows.len() / self.width * self.places.len());
        for row in rows.chunks_exact(self.width) {
            prepared.extend(self.places.iter().zip(&self.inputs).map(
                |(&at, &[fill, low, high, shift, spread])| {
                    let value = row[at as usize];
                    let value = if value.is_nan() && self.fills { fill } else { value };
                    (value.clamp(low, high) - shift) / spread
                },
            ));
        }
        prepared
    }

    pub(super) fn shape<'a>(&self, prepared: &'a [f32]) -> Inputs<'a> {
        Inputs { values: prepared, steps: self.steps, columns: self.places.len() / self.steps }
    }

    pub(super) fn restore(&self, mut predicted: Vec<f32>) -> Vec<f32> {
        for (value, &[.., shift, spread]) in predicted.iter_mut().zip(self.targets.iter().cycle()) {
            *value = *value * spread + shift;
        }
        predicted
    }
}

/// The last `steps` steps, each with every column that is allowed at any step and with the allowed extras.
fn sequence(table: &Table, inputs: &[u32], steps: usize) -> Vec<u32> {
    let (columns, stepped) = (table.columns as u32, (table.steps * table.columns) as u32);
    let allowed = |column: &u32| inputs.iter().any(|&at| at < stepped && at % columns == *column);
    let kept: Vec<u32> = (0..columns).filter(allowed).collect();
    let mut places = Vec::new();
    for step in table.steps.max(1) - steps..table.steps.max(1) {
        places.extend(kept.iter().map(|column| step as u32 * columns + column));
        places.extend(inputs.iter().filter(|&&at| at >= stepped));
    }
    places
}

fn transforms(values: &[f32], width: usize, scale: Scaling, fence: Option<f64>) -> Vec<Transform> {
    let transform = |at: usize| {
        let mut column: Vec<f64> = values.iter().skip(at).step_by(width).map(|&value| value.into()).collect();
        let (low, high) = fence.map_or((f64::MIN, f64::MAX), |fence| fences(&column, fence));
        column.retain(|value| value.is_finite());
        column.iter_mut().for_each(|value| *value = value.max(low).min(high));
        let mean = column.iter().sum::<f64>() / column.len().max(1) as f64;
        let (least, most) = column.iter().fold((mean, mean), |(least, most), &v| (least.min(v), most.max(v)));
        let (shift, spread) = match scale {
            Scaling::Auto | Scaling::None => (0.0, 1.0),
            Scaling::MinMax => (least, most - least),
            Scaling::ZScore => (mean, stats::mean(column.iter().map(|value| (value - mean).powi(2))).sqrt()),
        };
        // A column that never varied has taught nothing, so later values of it must not count either.
        let [low, high] =
            if most as f32 > least as f32 || spread == 1.0 { [low, high] } else { [mean, mean] };
        let spread = if spread as f32 > 0.0 && low < high { spread } else { 1.0 };
        [mean, low.min(high), high, shift, spread].map(|number| (number as f32).clamp(f32::MIN, f32::MAX))
    };
    (0..width).map(transform).collect()
}
