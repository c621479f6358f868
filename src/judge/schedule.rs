//! Which batch a free job takes next.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::batch;
use super::retry::{Batch, Waiting};

#[derive(Clone, Default)]
pub(super) struct Schedule {
    lanes: Vec<Lane>,
    jobs: usize,
}

#[derive(Clone)]
struct Lane {
    batches: VecDeque<Batch>,
    afterwards: Vec<usize>,
    is_busy: bool,
}

/// A batch, whose lane waits until it is [given back](Schedule::finish).
pub(super) struct Taken {
    pub lane: usize,
    pub batch: Batch,
    pub afterwards: Vec<usize>,
}

impl Schedule {
    pub fn new(lanes: Vec<batch::Lane>, jobs: usize) -> Self {
        let waiting = |batch: Vec<usize>| batch.into_iter().map(Waiting::new).collect();
        let lane = |batch::Lane { batches, afterwards }| Lane {
            batches: batches.into_iter().map(waiting).collect(),
            afterwards,
            is_busy: false,
        };
        Self { lanes: lanes.into_iter().map(lane).collect(), jobs }
    }

    pub fn batches(&self) -> usize {
        self.lanes.iter().map(|lane| lane.batches.len()).sum()
    }

    pub fn is_busy(&self) -> bool {
        self.lanes.iter().any(|lane| lane.is_busy)
    }

    /// A lane that would end the run late goes first. Otherwise the queue's own order holds.
    pub fn take(&mut self) -> Option<Taken> {
        let all = self.batches();
        let free = self.lanes.iter().enumerate().filter(|(_, lane)| !lane.is_busy);
        let ranked = free.filter_map(|(n, lane)| {
            let first = lane.batches.front()?.iter().map(|waiting| waiting.index).min();
            Some((Reverse(lane.batches.len() * self.jobs >= all), first, n))
        });
        let (.., n) = ranked.min()?;
        let lane = &mut self.lanes[n];
        let batch = lane.batches.pop_front()?;
        lane.is_busy = true;
        let afterwards = if lane.batches.is_empty() { lane.afterwards.clone() } else { Vec::new() };
        Some(Taken { lane: n, batch, afterwards })
    }

    /// At the front, so that the lane stays in time order.
    pub fn put_back(&mut self, lane: usize, batches: Vec<Batch>) {
        for batch in batches.into_iter().rev() {
            self.lanes[lane].batches.push_front(batch);
        }
    }

    pub fn finish(&mut self, lane: usize) {
        self.lanes[lane].is_busy = false;
    }
}
