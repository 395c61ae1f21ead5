//! The unit of work: one method, fitted up to one cutoff, for one range of leads.

use super::baselines::{CALENDAR_CELLS, calendar_cell, climatology, latest, same_hour};
use super::regression::{Design, Regression};
use crate::features::{Group, Scene};
use crate::jobs::{Job, Shared, Store};
use crate::models::ModelSpec;
use crate::models::arima::{self, Arima};
use crate::{Note, Result, fail};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Method {
    Persistence,
    SameHour,
    Climatology,
    Arima(ModelSpec),
    Regression(Design),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Model {
    Persistence,
    SameHour,
    Climatology(#[serde(with = "crate::math::packed")] Vec<f32>),
    Arima(Box<Arima>),
    Regression(Box<Regression>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    pub leads: Range<usize>,
    model: Model,
}

#[derive(Serialize, Deserialize)]
pub struct FitPiece {
    pub scene: Shared<Scene>,
    pub method: Method,
    pub leads: Range<usize>,
    pub cutoff: usize,
    pub issues: Vec<usize>,
    pub seed: u64,
    /// Whether this is the live fit, whose one forecast is explained.
    pub live: bool,
    pub keep: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Output {
    /// Issue times x the piece's leads.
    #[serde(with = "crate::math::packed")]
    pub forecasts: Vec<f32>,
    /// For the live forecast, the piece's leads x the contribution of each group.
    #[serde(with = "crate::math::packed")]
    pub why: Vec<f32>,
    pub notes: Vec<Note>,
    pub piece: Option<Piece>,
}

impl Method {
    /// For the validation fit, whose errors only give weights and intervals their start.
    pub fn lighter(&self) -> Self {
        match self {
            Self::Regression(design) => Self::Regression(Design { rows: design.rows / 2, ..design.clone() }),
            other => other.clone(),
        }
    }
}

impl Job for FitPiece {
    const NAME: &'static str = "forecast-piece";
    type Output = Output;

    fn run(self, store: &Store) -> Result<Output> {
        self.fit(&*store.get(&self.scene)?)
    }
}

impl FitPiece {
    pub fn fit(&self, scene: &Scene) -> Result<Output> {
        let model = match &self.method {
            Method::Persistence => Model::Persistence,
            Method::SameHour => Model::SameHour,
            Method::Climatology => Model::Climatology(climatology(scene, self.cutoff)),
            Method::Arima(spec) => {
                let (values, season, phase) = arima_series(scene);
                Model::Arima(Box::new(arima::fit(&values[..=self.cutoff], season, phase, spec)?))
            }
            Method::Regression(design) => {
                let fitted = Regression::fit(design, scene, self.leads.clone(), self.cutoff, self.seed)?;
                Model::Regression(Box::new(fitted))
            }
        };
        let piece = Piece { leads: self.leads.clone(), model };
        let output = piece.issue(scene, &self.issues, self.live)?;
        Ok(Output { piece: self.keep.then_some(piece), ..output })
    }
}

/// The target, the length of its cycle (a day of hours or a week of days) and the place of its first row in that.
fn arima_series(scene: &Scene) -> (Vec<f64>, usize, usize) {
    let (site, start) = (&scene.sites[0], scene.sites[0].grid.local_start(0));
    let (season, phase) = if scene.day() > 1 { (24, start.hour()) } else { (7, start.weekday()) };
    (site.target().iter().map(|&value| value.into()).collect(), season, phase)
}

impl Piece {
    /// The user's Learner with its wrappers, if this piece has one.
    pub fn pipeline(&self) -> Option<&crate::search::Pipeline> {
        if let Model::Regression(model) = &self.model { model.pipeline() } else { None }
    }

    pub fn is_sound(&self, scene: &Scene) -> bool {
        let Range { start, end } = self.leads;
        (1..end).contains(&start)
            && end <= scene.horizon + 1
            && match &self.model {
                Model::Persistence | Model::SameHour => true,
                Model::Climatology(means) => means.len() == CALENDAR_CELLS,
                Model::Arima(model) => model.is_sound(),
                Model::Regression(model) => model.is_sound(scene.features(0)),
            }
    }

    pub fn issue(&self, scene: &Scene, issues: &[usize], live: bool) -> Result<Output> {
        let (site, day) = (&scene.sites[0], scene.day());
        let pairs: Vec<_> =
            issues.iter().flat_map(|&issue| self.leads.clone().map(move |lead| (issue, lead))).collect();
        let each = |forecast: &dyn Fn(usize, usize) -> f32| {
            pairs.iter().map(|&(issue, lead)| forecast(issue, lead)).collect()
        };
        let carried = || -> Vec<f32> {
            issues.iter().flat_map(|&issue| vec![latest(site.target(), issue).1; self.leads.len()]).collect()
        };
        let forecasts: Vec<f32> = match &self.model {
            Model::Persistence => carried(),
            Model::SameHour => {
                let hours = pairs.iter().map(|&(issue, lead)| same_hour(site.target(), issue, lead, day));
                hours.zip(carried()).map(|(hour, carried)| hour.unwrap_or(carried)).collect()
            }
            Model::Climatology(means) => each(&|issue, lead| means[calendar_cell(site, issue + lead)]),
            Model::Arima(model) => {
                let (values, _, phase) = arima_series(scene);
                model.forecast(&values, phase, issues, self.leads.len())
            }
            Model::Regression(model) => model.predict(scene.features(0), &pairs, &[]),
        };
        if !forecasts.iter().all(|forecast| forecast.is_finite()) {
            fail!(ModelFailed, "The model's forecasts are not numbers. Try other settings or another model.");
        }
        let why = if live { self.explain(scene, &pairs, &forecasts) } else { Vec::new() };
        let notes = self.pipeline().map(|pipeline| pipeline.notes()).unwrap_or_default();
        Ok(Output { forecasts, why, notes, piece: None })
    }

    /// A regression's groups are switched on one by one, in two opposite orders, and each gets the mean of the two
    /// changes that it makes. The other models have one source, which gets their whole departure from the level.
    fn explain(&self, scene: &Scene, pairs: &[(usize, usize)], forecasts: &[f32]) -> Vec<f32> {
        const GROUPS: usize = Group::ALL.len();
        let mut why = vec![0.0; pairs.len() * GROUPS];
        let mut add = |group: Group, share: f32, after: &[f32], before: &[f32]| {
            for ((parts, after), before) in why.chunks_mut(GROUPS).zip(after).zip(before) {
                parts[group as usize] += share * (after - before);
            }
        };
        let Model::Regression(model) = &self.model else {
            let group =
                if matches!(self.model, Model::Climatology(_)) { Group::Season } else { Group::Recent };
            add(group, 1.0, forecasts, &vec![scene.levels().0[pairs[0].0]; pairs.len()]);
            return why;
        };
        let features = scene.features(0);
        let mut order: Vec<Group> =
            Group::ALL.into_iter().filter(|group| features.groups.contains(group)).collect();
        for _ in 0..2 {
            let mut after = forecasts.to_vec();
            for (at, &group) in order.iter().enumerate() {
                let before = model.predict(features, pairs, &order[..=at]);
                add(group, 0.5, &after, &before);
                after = before;
            }
            order.reverse();
        }
        why
    }
}
