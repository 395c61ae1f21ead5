//! Stepping a plan: handing out its ready jobs and taking their results.

use super::scheduler::Slot;
use super::{JobKind, Scheduler, Worker};
use crate::{Result, error};
use futures_util::future::LocalBoxFuture;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use tsify::Tsify;

/// A job that is ready, with the shared data that it names.
pub struct Order {
    pub id: u32,
    pub name: &'static str,
    pub job: Vec<u8>,
    pub blocks: Vec<(u32, Rc<Vec<u8>>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Progress {
    pub done: u32,
    /// The jobs known so far. It grows when results lead to more work.
    pub total: u32,
    pub stage: String,
}

pub struct Run<'a, T> {
    scheduler: Scheduler,
    plan: LocalBoxFuture<'a, Result<T>>,
    /// The blocks that each worker holds.
    held: Vec<Vec<u32>>,
}

impl<'a, T> Run<'a, T> {
    pub fn new<F: Future<Output = Result<T>> + 'a>(plan: impl FnOnce(Scheduler) -> F) -> Self {
        let scheduler = Scheduler::default();
        Self { plan: Box::pin(plan(scheduler.clone())), scheduler, held: Vec::new() }
    }

    /// Carries the plan as far as the results so far allow, and returns its end once it has one.
    pub fn advance(&mut self) -> Option<Result<T>> {
        // Futures that join many others yield after a while, so poll until only a job can help.
        loop {
            if let Poll::Ready(end) = self.plan.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                return Some(end);
            }
            let progress = self.progress();
            if progress.done < progress.total {
                return None;
            }
        }
    }

    /// The next job for this worker with only the blocks that it lacks, and the blocks that it can forget.
    pub fn next_for(&mut self, worker: usize) -> Option<(Order, Vec<u32>)> {
        let mut board = self.scheduler.0.borrow_mut();
        let mut order = board.ready.pop_front()?;
        self.held.resize_with(self.held.len().max(worker + 1), Vec::new);
        let held = &mut self.held[worker];
        let unused = held.extract_if(.., |id| board.blocks[*id as usize].strong_count() == 0).collect();
        order.blocks.retain(|(id, _)| {
            let is_new = !held.contains(id);
            held.extend(is_new.then_some(*id));
            is_new
        });
        Some((order, unused))
    }

    pub fn finish(&mut self, id: u32, result: Result<Vec<u8>>) {
        let mut board = self.scheduler.0.borrow_mut();
        board.finished += 1;
        if let Some(Slot::Waiting(waker)) = board.slots.insert(id, Slot::Finished(result)) {
            waker.wake();
        }
    }

    /// Does the next ready job on this thread, as worker 0.
    pub fn work_here(&mut self, worker: &mut Worker) -> Result<()> {
        let (order, unused) =
            self.next_for(0).ok_or_else(|| error!(Internal, "The plan waits for no job."))?;
        unused.into_iter().for_each(|id| worker.forget(id));
        order.blocks.into_iter().for_each(|(id, bytes)| worker.receive(id, bytes));
        self.finish(order.id, worker.work(order.name, &order.job));
        Ok(())
    }

    /// How many jobs wait for a worker.
    pub fn ready(&self) -> usize {
        self.scheduler.0.borrow().ready.len()
    }

    pub fn progress(&self) -> Progress {
        let board = self.scheduler.0.borrow();
        Progress { done: board.finished, total: board.submitted, stage: board.stage.clone() }
    }
}

/// Runs a plan to its end on this thread. `tables` lists the jobs that it may use.
pub fn run_locally<T, F: Future<Output = Result<T>>>(
    tables: &[&[JobKind]],
    plan: impl FnOnce(Scheduler) -> F,
) -> Result<T> {
    let mut run = Run::new(plan);
    let mut worker = Worker::new(tables);
    loop {
        if let Some(end) = run.advance() {
            return end;
        }
        run.work_here(&mut worker)?;
    }
}
