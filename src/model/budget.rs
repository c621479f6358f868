//! Counting what is spent, and stopping before a cap.

use std::iter::Sum;
use std::ops::Add;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::Error;

/// What one or more calls used, or are expected to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// `None` where the price is not known.
    pub cost_usd: Option<f64>,
}

impl Usage {
    pub fn tokens(self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let costs = self.cost_usd.into_iter().chain(other.cost_usd);
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
            cost_usd: costs.reduce(f64::add),
        }
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), Self::add)
    }
}

/// The most that one run may spend.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Caps {
    pub max_cost: Option<f64>,
    pub max_tokens: Option<u64>,
}

pub(super) struct Budget {
    caps: Caps,
    books: Mutex<Books>,
    settled: Condvar,
}

#[derive(Default)]
struct Books {
    spent: Usage,
    /// What the settled calls were expected to use, which shows how low the estimates run.
    expected: Usage,
    in_flight: Vec<Usage>,
}

impl Budget {
    pub fn new(caps: Caps) -> Self {
        Self { caps, books: Mutex::default(), settled: Condvar::new() }
    }

    pub fn spent(&self) -> Usage {
        self.books().spent
    }

    pub fn affords(&self, estimate: Usage) -> bool {
        self.cap_passed_by(&self.books(), estimate).is_none()
    }

    /// Makes room for a call, to be given back with [`Self::settle`].
    ///
    /// Under a cap the first call goes alone, so that a poor estimate is corrected before it is
    /// multiplied by the number of jobs.
    pub fn reserve(&self, estimate: Usage) -> Result<(), Error> {
        let mut books = self.books();
        loop {
            let passed = self.cap_passed_by(&books, estimate);
            let untested = self.caps != Caps::default() && books.expected.tokens() == 0;
            if books.in_flight.is_empty() || (passed.is_none() && !untested) {
                return match passed {
                    Some(cap) => Err(Error::Cap(cap)),
                    None => {
                        books.in_flight.push(estimate);
                        Ok(())
                    }
                };
            }
            books = (self.settled.wait(books)).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// `used` is `None` for a call that failed before it could cost anything.
    pub fn settle(&self, estimate: Usage, used: Option<Usage>) {
        let mut books = self.books();
        if let Some(at) = books.in_flight.iter().position(|&held| held == estimate) {
            books.in_flight.swap_remove(at);
        }
        if let Some(used) = used {
            books.spent = books.spent + used;
            books.expected = books.expected + estimate;
        }
        self.settled.notify_all();
    }

    fn cap_passed_by(&self, books: &Books, next: Usage) -> Option<String> {
        let coming = books.in_flight.iter().copied().sum::<Usage>() + next;
        let forecast = |measure: fn(Usage) -> f64| {
            let (spent, expected) = (measure(books.spent), measure(books.expected));
            let correction = if expected > 0.0 { spent / expected } else { 1.0 };
            spent + measure(coming) * correction.max(1.0)
        };
        let cost = forecast(|usage| usage.cost_usd.unwrap_or(0.0));
        let tokens = forecast(|usage| usage.tokens() as f64);
        match (self.caps.max_cost, self.caps.max_tokens) {
            (Some(cap), _) if cost > cap => Some(format!("${cap}")),
            (_, Some(cap)) if tokens > cap as f64 => Some(format!("{cap} tokens")),
            _ => None,
        }
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(input_tokens: u64) -> Usage {
        Usage { input_tokens, ..Usage::default() }
    }

    #[test]
    fn parallel_calls_stay_under_the_cap_though_each_uses_triple_its_estimate() {
        let budget = Budget::new(Caps { max_tokens: Some(1000), max_cost: None });
        std::thread::scope(|scope| {
            for _ in 0..12 {
                scope.spawn(|| {
                    while budget.reserve(tokens(50)).is_ok() {
                        std::thread::sleep(std::time::Duration::from_millis(2));
                        budget.settle(tokens(50), Some(tokens(150)));
                    }
                });
            }
        });
        assert_eq!(budget.spent().tokens(), 900);
    }
}
