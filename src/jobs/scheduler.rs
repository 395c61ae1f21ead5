//! The planning side: submitting jobs and sharing the data that they read.

use super::{Job, Order, decode, encode};
use crate::Result;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::future::poll_fn;
use std::marker::PhantomData;
use std::rc::{Rc, Weak};
use std::task::{Poll, Waker};

/// A handle to data that jobs read. A worker receives the data with its first job that holds the handle,
/// and forgets it once the planner has dropped every clone. Handles go in jobs, not inside shared data.
pub struct Shared<T> {
    pub(super) id: u32,
    /// Keeps the bytes alive on the planning side; absent in a worker.
    owner: Option<Rc<Vec<u8>>>,
    marker: PhantomData<T>,
}

thread_local! {
    /// The blocks named by the job being encoded, so that no job has to list them.
    static NAMED: RefCell<Vec<(u32, Rc<Vec<u8>>)>> = const { RefCell::new(Vec::new()) };
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self { id: self.id, owner: self.owner.clone(), marker: PhantomData }
    }
}

impl<T> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        NAMED.with_borrow_mut(|named| named.extend(self.owner.clone().map(|bytes| (self.id, bytes))));
        serializer.serialize_u32(self.id)
    }
}

impl<'de, T> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        Ok(Self { id: u32::deserialize(deserializer)?, owner: None, marker: PhantomData })
    }
}

pub(super) enum Slot {
    Waiting(Waker),
    Finished(Result<Vec<u8>>),
}

#[derive(Default)]
pub(super) struct Board {
    pub ready: VecDeque<Order>,
    pub slots: HashMap<u32, Slot>,
    pub blocks: Vec<Weak<Vec<u8>>>,
    pub submitted: u32,
    pub finished: u32,
    pub stage: String,
}

#[derive(Clone, Default)]
pub struct Scheduler(pub(super) Rc<RefCell<Board>>);

impl Scheduler {
    pub fn share<T: Serialize>(&self, value: &T) -> Shared<T> {
        let bytes = Rc::new(encode(value));
        let blocks = &mut self.0.borrow_mut().blocks;
        blocks.push(Rc::downgrade(&bytes));
        Shared { id: blocks.len() as u32 - 1, owner: Some(bytes), marker: PhantomData }
    }

    /// Queues the job at once, before the future is awaited. Jobs are handed out in the order queued.
    pub fn run<J: Job>(&self, job: J) -> impl Future<Output = Result<J::Output>> + use<J> {
        let result = self.submit(J::NAME, encode(&job));
        async move { decode(&result.await?) }
    }

    /// Runs the jobs side by side and returns their outputs in the order given, or the first error in it.
    pub async fn run_all<J: Job>(&self, jobs: impl IntoIterator<Item = J>) -> Result<Vec<J::Output>> {
        let queued: Vec<_> = jobs.into_iter().map(|job| self.run(job)).collect();
        let mut outputs = Vec::with_capacity(queued.len());
        for output in queued {
            outputs.push(output.await?);
        }
        Ok(outputs)
    }

    /// Says in a few words what is being done, for the progress display.
    pub fn stage(&self, words: impl Into<String>) {
        self.0.borrow_mut().stage = words.into();
    }

    fn submit(&self, name: &'static str, job: Vec<u8>) -> impl Future<Output = Result<Vec<u8>>> + use<> {
        let mut board = self.0.borrow_mut();
        let id = board.submitted;
        board.submitted += 1;
        board.ready.push_back(Order { id, name, job, blocks: NAMED.take() });
        let board = self.0.clone();
        poll_fn(move |context| {
            let slots = &mut board.borrow_mut().slots;
            if let Some(Slot::Finished(result)) = slots.remove(&id) {
                return Poll::Ready(result);
            }
            slots.insert(id, Slot::Waiting(context.waker().clone()));
            Poll::Pending
        })
    }
}
