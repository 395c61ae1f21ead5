//! Forecasting with kept models from newer readings, without training.

use super::baselines::latest;
use super::calibration::{Calibration, moment};
use super::explain::{Outputs, go_live};
use super::piece::{Output, Piece};
use super::plan::Skipped;
use super::request::{LONGEST_HORIZON, covers};
use super::series::WITHOUT;
use super::timeline::live_row;
use super::{Backtest, Forecasts, ModelForecast, Request, Role, SeriesForecast};
use crate::data::{Column, Frame, Grid, Period, label, unit_label};
use crate::features::{Input, LARGEST, Recipe, Scene, steps_per_day};
use crate::{Error, ErrorKind, Note, Result, error, fail};
use serde::{Deserialize, Serialize};

/// With fewer days of readings than this, the slow level that forecasts build on is uncertain.
const SETTLED_DAYS: usize = 30;

/// The fitted models of one target at one site, with their blend weights and intervals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecaster {
    pub site: String,
    pub target: String,
    pub period: Period,
    pub horizon: usize,
    pub(super) models: Vec<KeptModel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KeptModel {
    /// The model's name, role and scores, without paths.
    pub scored: ModelForecast,
    pub recipe: Recipe,
    pub members: Vec<Vec<Piece>>,
    pub calibration: Calibration,
}

/// New forecasts for the request's sites, targets and issue time. They have no backtest, and carry the scores that
/// the models earned when they were trained.
pub fn apply(fitted: &[Forecaster], frames: &[Frame], request: &Request) -> Result<Forecasts> {
    let asked = |names: &[String], name: &String| names.is_empty() || names.contains(name);
    let (mut forecasts, mut skipped) = (Forecasts::default(), Skipped::default());
    // A file that names no site is named after itself, so one site's model serves whichever single site is given.
    let single = frames.len() == 1 && fitted.iter().all(|forecaster| forecaster.site == fitted[0].site);
    let mut any = false;
    for forecaster in fitted.iter().filter(|forecaster| asked(&request.targets, &forecaster.target)) {
        let frame = frames.iter().find(|frame| single || frame.site == forecaster.site);
        if !asked(&request.sites, frame.map_or(&forecaster.site, |frame| &frame.site)) {
            continue;
        }
        any = true;
        let absent = || {
            error!(MissingColumn, "The files have no site called \"{}\". Add its readings.", forecaster.site)
        };
        match frame.ok_or_else(absent).and_then(|frame| forecaster.issue(frames, frame, request)) {
            Ok(series) => forecasts.series.push(series),
            Err(cause) if cause.kind == ErrorKind::SavedFile => return Err(cause),
            Err(cause) => skipped.add(&forecaster.site, &forecaster.target, cause),
        }
    }
    if !any {
        fail!(
            BadStudy,
            "No saved model forecasts that target at that site. Train one on the readings instead."
        );
    }
    skipped.settle(forecasts)
}

impl Forecaster {
    /// Whether a model keeps rows that it was trained on, as nearest neighbours and support vectors do.
    pub fn holds_training_rows(&self) -> bool {
        let pieces = self.models.iter().flat_map(|model| &model.members).flatten();
        pieces.filter_map(Piece::pipeline).any(|pipeline| pipeline.holds_training_rows())
    }

    fn issue(&self, frames: &[Frame], frame: &Frame, request: &Request) -> Result<SeriesForecast> {
        Error::unless_sound(
            (1..=LONGEST_HORIZON).contains(&self.horizon)
                && self.models.iter().all(|model| model.is_sound(self)),
        )?;
        if frame.grid.period != self.period {
            let (trained, given) = (self.period.name(), frame.grid.period.name());
            fail!(
                BadInput,
                "The saved model forecasts by the {trained}, and these readings are by the {given}. Train a new one."
            );
        }
        if request.horizon.is_some_and(|horizon| horizon != self.horizon) {
            fail!(
                BadStudy,
                "The saved model has a horizon of {}. Leave the horizon out, or train a new one.",
                self.horizon
            );
        }
        for recipe in self.models.iter().map(|model| &model.recipe) {
            recipe
                .inputs
                .iter()
                .chain([&recipe.target])
                .try_for_each(|input| column(frame, input).map(drop))?;
        }
        let none =
            || error!(MissingColumn, "There are no readings of {} to forecast from.", label(&self.target));
        let target = frame.get(&self.target).ok_or_else(none)?;
        let live = live_row(frame, target, request, self.horizon)?;
        let readings = target.values.iter().take(live + 1).filter(|value| value.abs() < LARGEST).count();
        if readings == 0 {
            return Err(none());
        }
        let mut series = blank(frame, target, live, self.horizon);
        let mut last: Option<Scene> = None;
        for model in &self.models {
            let scene = last.take().filter(|scene| scene.recipe == model.recipe);
            let scene = last.insert(
                scene.unwrap_or_else(|| Scene::new(frames, frame, model.recipe.clone(), live, self.horizon)),
            );
            series.models.push(model.issue(scene, live)?);
        }
        finish(&mut series, frame, target, &self.models);
        let mut note = |kind: &str, message: String| series.notes.push(Note::new(kind, message));
        if frame.site != self.site {
            note(
                "other-site",
                format!(
                    "The model was trained at {}, and these readings are from {}.",
                    self.site, frame.site
                ),
            );
        }
        if readings < SETTLED_DAYS * steps_per_day(self.period) {
            note(
                "short-history",
                format!(
                    "The model works best with {SETTLED_DAYS} days of readings or more. Add earlier ones."
                ),
            );
        }
        let neighbours = self.models.iter().take(1).flat_map(|model| &model.recipe.neighbours);
        let absent: Vec<&str> = neighbours
            .filter(|name| frames.iter().all(|other| other.site != **name))
            .map(String::as_str)
            .collect();
        if !absent.is_empty() {
            note(
                "neighbours-missing",
                format!(
                    "The model also reads {}, which these files lack, so it may do worse than its scores say.",
                    absent.join(", ")
                ),
            );
        }
        Ok(series)
    }
}

impl KeptModel {
    /// Its pieces are checked apart, against the features that they are given.
    fn is_sound(&self, forecaster: &Forecaster) -> bool {
        self.recipe.is_sound()
            && self.recipe.target.quantity == forecaster.target
            && self.calibration.is_sound(forecaster.horizon, self.members.len())
            && self.scored.backtest.holds(0)
    }

    fn issue(&self, scene: &Scene, live: usize) -> Result<ModelForecast> {
        Error::unless_sound(self.members.iter().flatten().all(|piece| piece.is_sound(scene)))?;
        let issue =
            |pieces: &Vec<Piece>| pieces.iter().map(|piece| piece.issue(scene, &[live], true)).collect();
        let outputs: Vec<Vec<Output>> = self.members.iter().map(issue).collect::<Result<_>>()?;
        let members = self.members.iter().zip(&outputs);
        let members: Vec<Outputs> = members
            .map(|(pieces, outputs)| {
                pieces.iter().map(|piece| piece.leads.clone()).zip(outputs.iter().map(Some)).collect()
            })
            .collect();
        let mut result = self.scored.clone();
        go_live(&mut result, scene, &self.calibration, &members, moment(scene, &scene.levels().1, live));
        Ok(result)
    }
}

/// The column that a saved model reads as `input`, in the unit that it was trained on.
fn column<'a>(frame: &'a Frame, input: &Input) -> Result<&'a Column> {
    let name = label(&input.quantity);
    let Some(column) = frame.get(&input.quantity) else {
        fail!(
            MissingColumn,
            "The saved model needs {name} ({}), which these files lack. Add it, or train a new model.",
            input.quantity
        );
    };
    if let (Some(trained), Some(given)) = (&input.unit, &column.info.unit)
        && trained != given
    {
        let (trained, given) = (unit_label(trained), unit_label(given));
        fail!(
            BadInput,
            "The saved model reads {name} in {trained}, and these files have {given}. Convert it, or train a new model."
        );
    }
    Ok(column)
}

/// A result with the latest readings and no models yet.
pub(super) fn blank(frame: &Frame, target: &Column, live: usize, horizon: usize) -> SeriesForecast {
    let shown = if frame.grid.period == Period::Hour { 14 * 24 } else { 90 };
    let first = (live + 1).saturating_sub(shown);
    SeriesForecast {
        site: frame.site.clone(),
        target: target.info.clone(),
        grid: Grid { start: frame.grid.time(first), ..frame.grid },
        recent: (first..=live)
            .map(|row| target.values.get(row).map_or(f32::NAN, |&value| value as f32))
            .collect(),
        issued: frame.grid.time(live),
        horizon,
        backtest: Backtest::default(),
        known_ahead: Vec::new(),
        models: Vec::new(),
        notes: Vec::new(),
    }
}

/// Settles what the live forecast can make of known-ahead inputs, and says what a reader should know about it.
pub(super) fn finish(series: &mut SeriesForecast, frame: &Frame, target: &Column, models: &[KeptModel]) {
    let live = frame.grid.row(series.issued) as usize;
    let ahead = models.iter().map(|model| model.recipe.ahead()).find_map(|ahead| {
        Some(ahead.map(|input| input.quantity.clone()).collect::<Vec<_>>()).filter(|names| !names.is_empty())
    });
    series.known_ahead = ahead.unwrap_or_default();
    let labels =
        |names: Vec<&String>| names.into_iter().map(|name| label(name)).collect::<Vec<_>>().join(", ");
    let mut note = |kind: &str, message: String| series.notes.push(Note::new(kind, message));
    if series.models.iter().any(|model| model.role == Role::WithoutKnownAhead)
        && !series.known_ahead.is_empty()
    {
        let names = labels(series.known_ahead.iter().collect());
        note(
            "known-ahead",
            format!(
                "Taken as known ahead: {names}. If their past values are observations and not forecasts, the backtest flatters the model, so its score without them is shown too."
            ),
        );
        let short =
            |name: &&String| !frame.get(name).is_some_and(|column| covers(column, live, series.horizon));
        let short = labels(series.known_ahead.iter().filter(short).collect());
        if !short.is_empty() {
            note(
                "known-ahead-short",
                format!(
                    "The live forecast does without the known-ahead inputs, because these do not cover its horizon: {short}. Add their forecast to use them."
                ),
            );
            for twin in
                series.models.clone().into_iter().filter(|model| model.role == Role::WithoutKnownAhead)
            {
                let is_pair =
                    |model: &&mut ModelForecast| twin.model.strip_suffix(WITHOUT) == Some(&model.model);
                if let Some(model) =
                    series.models.iter_mut().find(is_pair).filter(|model| model.failure.is_none())
                {
                    (model.live, model.why, model.fallback, model.failure) =
                        (twin.live, twin.why, twin.fallback, twin.failure);
                }
            }
        }
    }
    let (name, (age, _)) = (label(&target.info.quantity), latest(&series.recent, series.recent.len() - 1));
    if age > 0 || series.recent.iter().all(|value| value.is_nan()) {
        let last = frame
            .grid
            .time(target.values.iter().take(live + 1).rposition(|value| !value.is_nan()).unwrap_or(0));
        note(
            "recent-gap",
            format!(
                "{name} was last measured at {last}, before the forecast starts, so the forecast is less certain."
            ),
        );
    }
    for model in series.models.iter().filter(|model| model.role == Role::Chosen) {
        model.fallback.iter().for_each(|words| note("fallback", words.clone()));
    }
}
