//! The Dataset: sites, each with series in time.

mod align;
pub mod average;
mod dataset;
mod exclusion;
mod frame;
mod inspect;
mod layout;
mod question;
mod series;
mod time;
mod units;

pub use average::CAPTURE;
pub use dataset::{Clock, Dataset, Site, distinct};
pub use exclusion::Exclusion;
pub use frame::{Column, Frame, Grid};
pub use inspect::{Inspection, SeriesSummary, describe_step};
pub use layout::{ColumnLayout, DateOrder, Layout, Role};
pub use question::{Answer, Question, Waits};
pub use series::{Kind, POLLUTANTS, Sensor, Series, SeriesInfo, Stamp, Statistic, Times, WEATHER};
pub use time::{DAY, HOUR, Period, Time};
pub(crate) use time::{is_offset, is_span};
pub use units::{convert, label, unit_label};
