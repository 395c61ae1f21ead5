//! The working side: shared data that has arrived, and the table of jobs that can be run.

use super::{Job, Shared, decode, encode};
use crate::{Result, error};
use serde::de::DeserializeOwned;
use std::any::Any;
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

/// How many derived values a worker keeps. They can be large, and jobs that share one come together.
const REMEMBERED: usize = 4;

enum Block {
    Encoded(Rc<Vec<u8>>),
    Decoded(Rc<dyn Any>),
}

#[derive(Default)]
pub struct Store {
    blocks: RefCell<HashMap<u32, Block>>,
    derived: RefCell<VecDeque<(String, Rc<dyn Any>)>>,
}

impl Store {
    pub fn get<T: DeserializeOwned + 'static>(&self, shared: &Shared<T>) -> Result<Rc<T>> {
        let missing = || error!(Internal, "A worker lacks the data that its job needs.");
        let mut blocks = self.blocks.borrow_mut();
        let block = blocks.get_mut(&shared.id).ok_or_else(missing)?;
        let value = match block {
            Block::Encoded(bytes) => Rc::new(decode::<T>(bytes)?),
            Block::Decoded(value) => value.clone().downcast().map_err(|_| missing())?,
        };
        *block = Block::Decoded(value.clone());
        Ok(value)
    }

    /// Builds a value once for consecutive jobs. The key must cover all that the value depends on.
    pub fn remember<T: 'static>(&self, key: &str, build: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        let known =
            self.derived.borrow().iter().find(|(name, _)| name == key).map(|(_, value)| value.clone());
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        self.derived.borrow_mut().truncate(REMEMBERED - 1);
        let value = Rc::new(build()?);
        self.derived.borrow_mut().push_front((key.to_owned(), value.clone()));
        Ok(value)
    }
}

impl<T> Shared<T> {
    /// Tells this data from any other in the run, for the keys of [`Store::remember`].
    pub fn id(&self) -> u32 {
        self.id
    }
}

/// One line of a module's table of jobs: `pub const JOBS: &[JobKind] = &[JobKind::of::<FitFold>()]`.
#[derive(Clone, Copy)]
pub struct JobKind {
    name: &'static str,
    run: fn(&[u8], &Store) -> Result<Vec<u8>>,
}

impl JobKind {
    pub const fn of<J: Job>() -> Self {
        Self { name: J::NAME, run: |job, store| Ok(encode(&decode::<J>(job)?.run(store)?)) }
    }
}

/// What one worker holds for one run.
pub struct Worker {
    kinds: Vec<JobKind>,
    store: Store,
}

impl Worker {
    pub fn new(tables: &[&[JobKind]]) -> Self {
        Self { kinds: tables.concat(), store: Store::default() }
    }

    pub fn receive(&mut self, id: u32, bytes: Rc<Vec<u8>>) {
        self.store.blocks.get_mut().entry(id).or_insert(Block::Encoded(bytes));
    }

    pub fn forget(&mut self, id: u32) {
        self.store.blocks.get_mut().remove(&id);
    }

    pub fn work(&self, name: &str, job: &[u8]) -> Result<Vec<u8>> {
        let kind = self.kinds.iter().find(|kind| kind.name == name);
        (kind.ok_or_else(|| error!(Internal, "No job is called {name}."))?.run)(job, &self.store)
    }
}
