//! One walk through the issue times, in which blend weights and intervals learn only from errors already observed.

use super::Paths;
use super::baselines::latest;
use super::blend::{Blend, Mix};
use super::intervals::{Intervals, Moment};
use super::kinds::Member;
use super::timeline::{Timeline, bands};
use crate::features::Scene;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// What turns the members' forecasts into a forecast with an interval.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub bands: Vec<Range<usize>>,
    /// One for each band.
    pub mixes: Vec<Mix>,
    /// The name of each member that is a baseline.
    pub baselines: Vec<Option<String>>,
    intervals: Intervals,
    never_negative: bool,
}

pub fn moment(scene: &Scene, sizes: &[f32], row: usize) -> Moment {
    Moment { size: sizes[row], age: latest(scene.sites[0].target(), row).0 }
}

impl Calibration {
    /// Whether its bands cover the leads one after another, each with a weight for every member.
    pub fn is_sound(&self, horizon: usize, members: usize) -> bool {
        let follow =
            |next: usize, band: &Range<usize>| (band.start == next && band.end > next).then_some(band.end);
        let mixes_all = |mix: &Mix| mix.weights.len() == members && mix.fallback.unwrap_or(0) < members;
        self.bands.iter().try_fold(1, follow) == Some(horizon + 1)
            && self.mixes.len() == self.bands.len()
            && self.mixes.iter().all(mixes_all)
            && self.baselines.len() == members
            && self.intervals.is_sound(horizon, self.bands.len())
    }

    /// Adds to `paths` the forecast from one issue time. `members` is leads x members.
    pub fn issue(&self, members: &[f32], moment: Moment, paths: &mut Paths) {
        let count = self.baselines.len();
        let floor = |value: f32| if self.never_negative && value <= 0.0 { 0.0 } else { value };
        let start = paths.forecast.len();
        for (leads, mix) in self.bands.iter().zip(&self.mixes) {
            paths.forecast.extend(
                leads.clone().map(|lead| floor(mix.forecast(&members[(lead - 1) * count..][..count]))),
            );
        }
        for (lower, upper) in self.intervals.bounds(&paths.forecast[start..], moment, &self.bands) {
            paths.lower.push(floor(lower));
            paths.upper.push(upper);
        }
    }

    /// The paths from every issue time, and the state after the last. `forecasts` is issue times x leads x members.
    pub fn walk(
        scene: &Scene,
        sizes: &[f32],
        timeline: &Timeline,
        members: &[&Member],
        forecasts: &[f32],
    ) -> (Paths, Self) {
        let (horizon, count, target) = (timeline.horizon, members.len(), scene.sites[0].target());
        let bands = bands(if scene.day() > 1 { &[2, 6, 12, 24, 48, 96] } else { &[1, 3, 7] }, horizon);
        let prior: Vec<f64> = members.iter().map(|member| member.prior).collect();
        let baselines: Vec<usize> = (0..count).filter(|&at| members[at].baseline.is_some()).collect();
        let mut blends: Vec<Blend> = bands.iter().map(|_| Blend::new(&prior, baselines.clone())).collect();
        let (history, input) = (&target[..=timeline.cutoffs[0]], &scene.recipe.target);
        let mut state = Self {
            mixes: blends.iter().map(|blend| blend.mix.clone()).collect(),
            baselines: members.iter().map(|member| member.baseline.map(str::to_owned)).collect(),
            intervals: Intervals::new(input.positive, history, sizes, horizon, bands.len()),
            never_negative: input.never_negative(),
            bands: bands.clone(),
        };
        let band_of: Vec<usize> =
            bands.iter().enumerate().flat_map(|(band, leads)| leads.clone().map(move |_| band)).collect();
        let moments: Vec<Moment> =
            timeline.issues.iter().map(|issue| moment(scene, sizes, issue.row)).collect();
        let (mut paths, mut blended, mut taught) = (Paths::default(), Vec::new(), 0);
        for (now, issue) in timeline.issues.iter().enumerate() {
            if issue.teaches {
                let open = timeline.issues.partition_point(|earlier| earlier.row + horizon <= taught);
                for (at, earlier) in
                    timeline.issues[..now].iter().enumerate().skip(open).filter(|(_, i)| i.teaches)
                {
                    // The leads whose readings have arrived since the last lesson.
                    for lead in taught.saturating_sub(earlier.row) + 1..=horizon.min(issue.row - earlier.row)
                    {
                        let (observed, cell, band) =
                            (target[earlier.row + lead], at * horizon + lead - 1, band_of[lead - 1]);
                        if observed.is_nan() {
                            continue;
                        }
                        let days = timeline.spacing / bands[band].len() as f32;
                        blends[band].observe(
                            &forecasts[cell * count..][..count],
                            blended[cell],
                            observed,
                            days.into(),
                        );
                        state.intervals.observe_error(
                            lead,
                            paths.forecast[cell],
                            observed,
                            moments[at],
                            timeline.spacing,
                        );
                        let missed = [observed < paths.lower[cell], observed > paths.upper[cell]];
                        state.intervals.observe_misses(band, missed, days);
                    }
                }
                taught = issue.row;
                for (blend, mix) in blends.iter_mut().zip(&mut state.mixes) {
                    blend.reweigh();
                    mix.clone_from(&blend.mix);
                }
            }
            let path = &forecasts[now * horizon * count..][..horizon * count];
            blended.extend(
                path.chunks(count).zip(&band_of).map(|(members, &band)| state.mixes[band].blended(members)),
            );
            state.issue(path, moments[now], &mut paths);
        }
        (paths, state)
    }
}
