//! The Study's models as they will run: checked, named, and given the comparison's preparation and selection.

use super::{ComparisonSettings, Gaps, Part, Task};
use crate::jobs::to_tree;
use crate::models::{ModelSpec, Settings, arima};
use crate::search::{self, STACK};
use crate::{Result, fail};
use serde_json::json;

pub(super) const ARIMA: &str = "arima";
const MOST_MODELS: usize = 50;
/// These run whether or not they are asked for.
const BASELINES: [&str; 3] = ["persistence", "same-hour-yesterday", "climatology"];

pub(super) struct Runner {
    /// Unique in the lineup, and no baseline's.
    pub name: String,
    pub spec: ModelSpec,
}

pub(super) fn lineup(part: &Part, settings: &ComparisonSettings) -> Result<Vec<Runner>> {
    search::within("The number of models", part.models.len() as f64, 0.0, MOST_MODELS as f64)?;
    let classify = part.task == Task::Classify;
    let prepare = settings.prepare.as_ref().map(to_tree);
    let select = (!settings.select.is_empty()).then(|| to_tree(&settings.select));
    let mut runners: Vec<Runner> = Vec::new();
    for given in part.models.iter().filter(|spec| !BASELINES.contains(&spec.kind.as_str())) {
        let mut spec = if given.kind == "auto" { auto(given, classify) } else { given.clone() };
        let title;
        if spec.kind == ARIMA {
            if part.task != Task::Forecast {
                fail!(
                    BadStudy,
                    "ARIMA follows a series through time, so it needs the task forecast. Remove it."
                );
            }
            let name = spec.settings.remove("name");
            title = name.as_ref().and_then(|name| name.as_str()).unwrap_or("ARIMA").to_owned();
            Settings::check(&spec, arima::SETTINGS)?;
        } else {
            spec = search::with_defaults(&spec, prepare.as_ref(), select.as_ref());
            search::check(&spec, classify)?;
            title = search::title(&spec);
            if settings.gaps == Gaps::Mean {
                let own = spec.settings.entry("prepare".to_owned()).or_default();
                if !own.is_array() {
                    own["fillMean"] = true.into();
                }
            }
        }
        let taken = |name: &String| {
            runners.iter().any(|runner| runner.name == *name)
                || super::baselines::NAMES.contains(&name.as_str())
        };
        let numbered = (1..).map(|count| if count == 1 { title.clone() } else { format!("{title} {count}") });
        let name = numbered.into_iter().find(|name| !taken(name)).unwrap_or_default();
        if spec.kind != ARIMA {
            spec = spec.with("name", name.clone());
        }
        runners.push(Runner { name, spec });
    }
    Ok(runners)
}

/// On a table of rows, `auto` is a line that extrapolates, stacked with trees that bend.
fn auto(given: &ModelSpec, classify: bool) -> ModelSpec {
    let mut spec = if classify {
        ModelSpec::new("random-forest").with("name", "Auto (random forest)")
    } else {
        let members = json!([{ "kind": "ridge" }, { "kind": "boosting" }]);
        ModelSpec::new(STACK)
            .with("name", "Auto (ridge and boosting)")
            .with("models", members)
            .with("folds", 3)
    };
    spec.settings.extend(given.settings.clone());
    spec
}
