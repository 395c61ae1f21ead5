//! From the user's choices to the Studies that each view needs.

use super::form::{set, strings};
use super::state::State;
use crate::charts::figures::Selection;
use crate::data::{DAY, Kind, POLLUTANTS, distinct};
use crate::index::{self, Standard};
use crate::jobs::to_tree;
use crate::study::Outcome;
use crate::ui::dom;
use serde_json::{Value, json};

/// A part of the page with a run of its own, so that a change to one does not redo the others.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Outlook,
    Forecast,
    Overview,
    Quality,
    Explore,
    Index,
    Compare,
}

impl Section {
    pub const ALL: [Self; 7] = [
        Self::Outlook,
        Self::Forecast,
        Self::Overview,
        Self::Quality,
        Self::Explore,
        Self::Index,
        Self::Compare,
    ];

    pub fn title(self) -> &'static str {
        ["outlook", "forecast", "overview", "data quality", "exploration", "index", "comparison"]
            [self as usize]
    }

    /// The views of an Outcome that it shows.
    pub fn views(self) -> &'static [&'static str] {
        match self {
            Self::Outlook => &["outlook"],
            Self::Forecast => &["forecast-chart", "track-record", "why"],
            Self::Overview => &["forecast-sites"],
            Self::Quality => &["data"],
            Self::Explore => &["explore"],
            Self::Index => &["index"],
            Self::Compare => &["compare", "explore"],
        }
    }
}

impl State {
    /// Those in view, in the order in which they run.
    pub fn sections(&self) -> Vec<Section> {
        match self.view() {
            "data" => vec![Section::Quality],
            "explore" if self.route["part"] == "index" => vec![Section::Index],
            "explore" => vec![Section::Explore],
            "compare" => vec![Section::Compare],
            _ => vec![Section::Forecast, Section::Outlook, Section::Overview],
        }
    }

    pub fn is_daily(&self) -> bool {
        self.inspection().is_some_and(|inspection| inspection.step >= DAY)
    }

    /// The sites and then the cities. A saved file has those that it holds results for.
    pub fn sites(&self) -> Vec<&str> {
        if let Some(saved) = self.saved().filter(|_| self.view() == "forecast" || self.source.data.is_none())
        {
            return self.outcome(Section::Forecast).unwrap_or(&saved.finished.outcome).sites();
        }
        let sites =
            self.inspection().into_iter().flat_map(|inspection| &inspection.sites).map(String::as_str);
        let cities = self.route["study"]["cities"].as_array().into_iter().flatten();
        distinct(&mut sites.chain(cities.filter_map(|city| city["name"].as_str())))
    }

    /// The one chosen, or else the first with nearly as many readings of the main pollutant as any.
    pub fn site(&self) -> Option<&str> {
        let sites = self.sites();
        let all = self.inspection().map_or(&[][..], |inspection| &inspection.series);
        let usual = POLLUTANTS.into_iter().find_map(|pollutant| {
            let mut series = all.iter().filter(|series| series.count > 0 && series.quantity == pollutant);
            let most = series.clone().map(|series| series.count).max()?;
            series.find(|series| series.count >= most - most / 5).map(|series| &*series.site)
        });
        let mut wanted = self.route["study"]["sites"][0].as_str().into_iter().chain(usual);
        wanted.find(|site| sites.contains(site)).or(sites.first().copied())
    }

    /// The quantities of one site, or of all, with the pollutants first.
    pub fn quantities(&self, site: Option<&str>, categories: bool) -> Vec<&str> {
        let Some(inspection) = self.inspection() else { return Vec::new() };
        let site = site.filter(|site| inspection.sites.iter().any(|name| name == site));
        let measured = inspection.series.iter().filter(|series| {
            series.count > 0
                && site.is_none_or(|site| site == series.site)
                && (categories || series.kind != Kind::Category && series.quantity != "wind_direction")
        });
        let measured: Vec<_> = measured.map(|series| &*series.quantity).collect();
        let pollutants = POLLUTANTS.into_iter().filter(|name| measured.contains(name));
        distinct(&mut pollutants.chain(measured.iter().copied()))
    }

    pub fn targets(&self) -> Vec<&str> {
        let site = self.site();
        let Some(saved) = self.saved() else { return self.quantities(site, false) };
        let outcome = self.outcome(Section::Forecast).unwrap_or(&saved.finished.outcome);
        let here = outcome.forecasts.iter().filter(|series| Some(&*series.site) == site);
        distinct(&mut here.map(|series| &*series.target.quantity))
    }

    pub fn standard(&self) -> &'static Standard {
        let chosen = self.route["study"]["standard"].as_str().and_then(|id| index::standard(id).ok());
        chosen.unwrap_or_else(|| {
            let named = self.inspection().and_then(|inspection| inspection.standard.as_deref());
            let country = self.inspection().and_then(|inspection| inspection.country.as_deref());
            index::propose(named, country, &dom::locale())
        })
    }

    /// The route's Study as it applies to this data: one site and target that exist, and a named standard.
    pub fn study(&self) -> Value {
        let mut study = self.route["study"].clone();
        let pick = |chosen: &Value, among: Vec<&str>| -> Option<String> {
            let default = among.first().filter(|name| POLLUTANTS.contains(name) || self.saved().is_some());
            among.iter().find(|name| chosen == **name).or(default).map(|name| (*name).to_owned())
        };
        let target = pick(&study["targets"][0], self.targets());
        let explored = pick(&study["explore"]["target"], self.quantities(self.site(), false));
        let present = self.quantities(None, true);
        let ahead: Vec<_> =
            strings(&study["knownAhead"]).into_iter().filter(|name| present.contains(name)).collect();
        let ahead = if ahead.is_empty() { Value::Null } else { ahead.into() };
        set(&mut study, "/knownAhead", ahead);
        set(&mut study, "/sites", self.site().map(|site| json!([site])).into());
        set(&mut study, "/targets", target.map(|target| json!([target])).into());
        set(&mut study, "/explore/target", explored.into());
        set(&mut study, "/standard", self.standard().id.into());
        study
    }

    /// The comparison that the form shows.
    pub fn comparison(&self) -> Value {
        let chosen = [&self.draft, &self.route["compare"]].into_iter().find(|study| !study.is_null());
        chosen.cloned().unwrap_or_else(|| self.own_comparison())
    }

    /// Where a comparison starts without a recipe.
    pub fn own_comparison(&self) -> Value {
        let study = self.study();
        let mut draft =
            json!({ "models": [{ "kind": "ridge" }, { "kind": "random-forest" }, { "kind": "boosting" }] });
        set(&mut draft, "/targets", study["targets"].clone());
        set(&mut draft, "/sites", if self.sites().len() > 1 { study["sites"].clone() } else { Value::Null });
        draft
    }

    /// What a section computes given [`Self::study`], or None if it has nothing to compute.
    pub fn plan(&self, section: Section, study: &Value) -> Option<Value> {
        self.source.data.as_ref()?;
        if let (Some(saved), Section::Forecast | Section::Outlook | Section::Overview) =
            (self.saved(), section)
        {
            let applies = section == Section::Forecast && !self.source.files.is_empty();
            return applies.then(|| saved_study(&saved.finished.outcome));
        }
        let (keys, mut plan) = match section {
            Section::Forecast => {
                ("sites targets step horizon issued testFrom every knownAhead models seed", json!({}))
            }
            Section::Overview if self.route["overview"] != true => return None,
            Section::Overview => {
                ("targets step horizon issued testFrom every knownAhead models seed", json!({}))
            }
            Section::Outlook => {
                ("sites issued testFrom knownAhead models seed outlook", json!({ "outlook": {} }))
            }
            Section::Quality => ("", json!({ "models": [], "explore": { "parts": ["quality"] } })),
            Section::Explore => ("sites explore", json!({ "models": [], "explore": {} })),
            Section::Index => ("sites index", json!({ "models": [], "index": {} })),
            Section::Compare => ("knownAhead seed", json!({ "comparison": {} })),
        };
        let shared = ["standard", "exclude", "cities", "correctSensors"];
        for key in keys.split_whitespace().chain(shared).filter(|key| !study[key].is_null()) {
            plan[key] = study[key].clone();
        }
        if section == Section::Compare {
            plan.as_object_mut()?.extend(self.route["compare"].as_object()?.clone());
        }
        Some(plan)
    }

    /// Which of an Outcome's sites and targets a section shows.
    pub fn selection(&self, section: Section, study: &Value) -> Selection {
        let (site, target) = match section {
            Section::Compare => (&self.route["shown"]["site"], &self.route["shown"]["target"]),
            Section::Explore => (&study["sites"][0], &study["explore"]["target"]),
            Section::Outlook | Section::Index => (&study["sites"][0], &Value::Null),
            _ => (&study["sites"][0], &study["targets"][0]),
        };
        Selection { site: site.as_str().map(str::to_owned), target: target.as_str().map(str::to_owned) }
    }
}

/// A saved file's Study for other readings, which end at another time, with every section that it shows.
pub fn saved_study(outcome: &Outcome) -> Value {
    let mut study = to_tree(&outcome.study);
    if outcome.outlook.is_some() && study["outlook"].is_null() {
        study["outlook"] = json!({});
    }
    if let Some(fields) = study.as_object_mut() {
        fields.retain(|key, value| key != "issued" && !value.is_null());
    }
    study
}
