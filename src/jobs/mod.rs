//! Work that spreads over workers which share no memory.
//!
//! Planning code is an `async fn` that awaits [`Job`]s through a [`Scheduler`]; the compiler turns it into
//! the state machine that a [`Run`] steps. It never sees the number of workers or the order in which jobs
//! finish, so neither can change a result.

mod clock;
mod codec;
mod reader;
mod replay;
mod run;
mod scheduler;
mod tokens;
mod worker;
mod writer;

pub use clock::{now, set_clock};
pub use codec::{Readable, decode, encode, encode_into, from_json, to_json, to_tree};
pub use run::{Order, Progress, Run, run_locally};
pub use scheduler::{Scheduler, Shared};
pub use worker::{JobKind, Store, Worker};

use crate::Result;
use serde::{Serialize, de::DeserializeOwned};

/// A piece of work that runs to its end on one worker. It never waits and never spawns.
pub trait Job: Serialize + DeserializeOwned {
    /// Unique among all jobs.
    const NAME: &'static str;
    type Output: Serialize + DeserializeOwned + 'static;

    fn run(self, store: &Store) -> Result<Self::Output>;
}
