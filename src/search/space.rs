//! The settings that a search may try. A point has a number from 0 to 1 for each of them.

use super::Tune;
use super::spec::{STACK, parse};
use crate::jobs::to_tree;
use crate::math::Rng;
use crate::models::{ModelSpec, Range, kind};
use crate::{Result, error, fail};
use serde_json::Value;

/// A range that spans this factor or more is searched by logarithm.
const WIDE: f64 = 20.0;
const MOST_VALUES: usize = 100;

pub(super) type Point = Vec<f64>;

pub(super) struct Space(Vec<Dimension>);

struct Dimension {
    /// A setting, or a path to one inside the model, such as `combiner.l2` or `models.0.trees`.
    name: String,
    values: Values,
}

enum Values {
    Listed(Vec<Value>),
    Between { min: f64, max: f64, whole: bool },
}

impl Space {
    pub fn new(base: &ModelSpec, tune: &Tune) -> Result<Self> {
        let declared = if base.kind == STACK { &[] } else { kind(&base.kind)?.settings };
        let range =
            |name: &str| declared.iter().find(|setting| setting.name == name).map(|setting| setting.range);
        let mut dimensions = Vec::new();
        for (name, given) in &tune.space {
            if ["kind", "name", "tune", "correct"].contains(&name.as_str()) {
                fail!(BadStudy, "\"{name}\" cannot be tuned. Remove it from the space.");
            }
            let bounds = given.as_object().filter(|object| object.len() == 2).and_then(|object| {
                Some((object.get("min")?.as_f64()?, object.get("max")?.as_f64()?))
                    .filter(|(min, max)| min < max)
            });
            let values = match (given.as_array(), bounds) {
                (Some(values), _) if (1..=MOST_VALUES).contains(&values.len()) => {
                    Values::Listed(values.clone())
                }
                (_, Some((min, max))) => {
                    let whole = !matches!(range(name), Some(Range::Number { .. }))
                        && min.fract() + max.fract() == 0.0;
                    Values::Between { min, max, whole }
                }
                _ => fail!(
                    BadStudy,
                    "{name} in the space of tune must be a list of 1 to {MOST_VALUES} values, or a min below a max, not {given}."
                ),
            };
            dimensions.push(Dimension { name: name.clone(), values });
        }
        for setting in declared
            .iter()
            .filter(|setting| tune.space.is_empty() && !base.settings.contains_key(setting.name))
        {
            let Some((min, max)) = setting.search else { continue };
            let values = match setting.range {
                Range::Layers { .. } => {
                    let sizes = (0..16)
                        .map(|power| 1 << power)
                        .filter(|&size| (min..=max).contains(&f64::from(size)));
                    Values::Listed(sizes.map(|size| vec![size].into()).collect())
                }
                range => Values::Between { min, max, whole: matches!(range, Range::Whole { .. }) },
            };
            dimensions.push(Dimension { name: setting.name.to_owned(), values });
        }
        if dimensions.is_empty() {
            fail!(
                BadStudy,
                "The model {} has no setting left to tune. Give tune a space, or remove it.",
                base.kind
            );
        }
        Ok(Self(dimensions))
    }

    /// The model with each listed value and each end of a range in turn, for checking.
    pub fn extremes(&self, base: &ModelSpec) -> Result<Vec<ModelSpec>> {
        let mut specs = Vec::new();
        for dimension in &self.0 {
            for place in dimension.levels(2) {
                specs.push(set(base, &dimension.name, dimension.value(place))?);
            }
        }
        Ok(specs)
    }

    /// The size of the grid, if every setting has a list.
    pub fn combinations(&self) -> Option<usize> {
        self.0.iter().try_fold(1usize, |count, dimension| match &dimension.values {
            Values::Listed(values) => Some(count.saturating_mul(values.len())),
            Values::Between { .. } => None,
        })
    }

    /// The finest grid within the budget, or a sample of the coarsest.
    pub fn grid(&self, budget: usize, rng: &mut Rng) -> Vec<Point> {
        let axes = |levels| self.0.iter().map(|dimension| dimension.levels(levels)).collect::<Vec<_>>();
        let size = |axes: &[Vec<f64>]| axes.iter().fold(1usize, |size, axis| size.saturating_mul(axis.len()));
        let axes = axes((2..=budget).take_while(|&levels| size(&axes(levels)) <= budget).last().unwrap_or(2));
        if size(&axes) > budget {
            let draws =
                (0..budget * 20).map(|_| axes.iter().map(|axis| axis[rng.below(axis.len())]).collect());
            return self.distinct(draws.collect(), budget);
        }
        let mut points = vec![Point::new()];
        for axis in &axes {
            points = points
                .iter()
                .flat_map(|point| axis.iter().map(|&place| [point, &[place][..]].concat()))
                .collect();
        }
        self.distinct(points, budget)
    }

    /// The point nearest to the model's own settings, so that a search cannot end worse, and then random ones.
    pub fn scatter(&self, base: &ModelSpec, count: usize, rng: &mut Rng) -> Vec<Point> {
        let mut points = vec![self.0.iter().map(|dimension| dimension.place_of(base)).collect()];
        points.extend((0..count * 20).map(|_| self.0.iter().map(|_| rng.uniform()).collect()));
        self.distinct(points, count)
    }

    pub fn apply(&self, base: &ModelSpec, point: &Point) -> Result<ModelSpec> {
        let mut settings = self.0.iter().zip(point);
        settings.try_fold(base.clone(), |spec, (dimension, &place)| {
            set(&spec, &dimension.name, dimension.value(place))
        })
    }

    pub fn words(&self, point: &Point) -> Vec<String> {
        self.0
            .iter()
            .zip(point)
            .map(|(dimension, &place)| format!("{} {}", dimension.name, dimension.value(place)))
            .collect()
    }

    fn distinct(&self, mut points: Vec<Point>, most: usize) -> Vec<Point> {
        let mut seen = Vec::new();
        points.retain(|point| {
            let words = (seen.len() < most).then(|| self.words(point)).filter(|words| !seen.contains(words));
            words.map(|words| seen.push(words)).is_some()
        });
        points
    }
}

impl Dimension {
    fn levels(&self, count: usize) -> Vec<f64> {
        match &self.values {
            Values::Listed(values) => {
                (0..values.len()).map(|at| (at as f64 + 0.5) / values.len() as f64).collect()
            }
            Values::Between { .. } => (0..count).map(|at| at as f64 / (count - 1) as f64).collect(),
        }
    }

    fn value(&self, place: f64) -> Value {
        match &self.values {
            Values::Listed(values) => {
                values[((place * values.len() as f64) as usize).min(values.len() - 1)].clone()
            }
            &Values::Between { min, max, whole } => {
                let exact =
                    if is_wide(min, max) { min * (max / min).powf(place) } else { min + (max - min) * place };
                // Three digits are easier to read and to copy, and no score depends on a fourth.
                let short = crate::math::significant(exact, 3).clamp(min, max);
                if whole { (exact.round() as i64).into() } else { short.into() }
            }
        }
    }

    fn place_of(&self, spec: &ModelSpec) -> f64 {
        let declared =
            kind(&spec.kind).ok().and_then(|kind| kind.settings.iter().find(|s| s.name == self.name));
        let own =
            spec.settings.get(&self.name).cloned().or(declared.map(|setting| setting.range.default_value()));
        let place = match (&self.values, own) {
            (Values::Listed(values), Some(own)) => {
                values.iter().position(|v| *v == own).map(|at| self.levels(2)[at])
            }
            (&Values::Between { min, max, .. }, Some(own)) => {
                own.as_f64().map(|own| own.clamp(min, max)).map(|own| {
                    if is_wide(min, max) {
                        (own / min).ln() / (max / min).ln()
                    } else {
                        (own - min) / (max - min)
                    }
                })
            }
            (_, None) => None,
        };
        place.unwrap_or(0.5)
    }
}

fn is_wide(min: f64, max: f64) -> bool {
    min > 0.0 && max / min >= WIDE
}

fn set(spec: &ModelSpec, path: &str, value: Value) -> Result<ModelSpec> {
    let Some((parent, key)) = path.rsplit_once('.') else { return Ok(spec.clone().with(path, value)) };
    let mut whole = to_tree(spec);
    let parent = whole.pointer_mut(&format!("/{}", parent.replace('.', "/"))).and_then(Value::as_object_mut);
    let missing =
        || error!(BadStudy, "{path} in the space of tune leads to nothing. Write that part in the model.");
    parent.ok_or_else(missing)?.insert(key.to_owned(), value);
    parse(&whole, path)
}
