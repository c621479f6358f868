//! A model with retries, prices and caps: what the judge and the librarian call.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::{Caps, Error, Model, Price, Reply, Request, Settings, Usage, backend};
use crate::tokens::estimate_tokens;

const FIRST_BACKOFF: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait has in effect closed for now, and the run should say so.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// Shared by every job of a run.
pub struct Client {
    model: Box<dyn Model>,
    price: Option<Price>,
    budget: Budget,
    /// A rate limit binds the account, so one job's `Retry-After` holds back all of them.
    not_before: Mutex<Instant>,
}

impl Client {
    /// Chooses the backend. Nothing is run or sent until [`Self::ask`].
    pub fn new(settings: &Settings, caps: Caps) -> Result<Self, Error> {
        settings.validate()?;
        let model = backend::choose(settings)?;
        let listed = || Price::listed(model.name().split_once('/')?.1);
        let price = settings.price.or_else(listed);
        if caps.max_cost.is_some() && price.is_none() {
            return Err(Error::NoPrice(model.name()));
        }
        Ok(Self { model, price, budget: Budget::new(caps), not_before: Mutex::new(Instant::now()) })
    }

    pub fn name(&self) -> String {
        self.model.name()
    }

    pub fn destination(&self) -> String {
        self.model.destination()
    }

    pub fn is_priced(&self) -> bool {
        self.price.is_some()
    }

    /// What every call so far has used, the failed ones that may be billed included.
    pub fn spent(&self) -> Usage {
        self.budget.spent()
    }

    /// Whether calls that are expected to use this much stay within the caps.
    pub(crate) fn affords(&self, estimate: Usage) -> bool {
        self.budget.affords(estimate)
    }

    pub fn estimate(&self, request: &Request) -> Usage {
        self.priced(
            Usage {
                input_tokens: request.input_tokens() + self.model.overhead_tokens(),
                output_tokens: request.expected_output_tokens,
                cost_usd: None,
            },
            0,
        )
    }

    /// Asks, and asks again after failures that pass and cost nothing. A reply's `usage` is always
    /// filled in: by estimate, where the backend reports none.
    pub fn ask(&self, request: &Request) -> Result<Reply, Error> {
        let estimate = self.estimate(request);
        self.budget.reserve(estimate)?;
        let result = self.with_retries(request).map(|mut reply| {
            if reply.usage.tokens() == 0 {
                reply.usage.input_tokens = estimate.input_tokens;
                reply.usage.output_tokens = estimate_tokens(&reply.text);
            }
            reply.usage = self.priced(reply.usage, reply.cache_writes);
            reply
        });
        let used = match &result {
            Ok(reply) => Some(reply.usage),
            // The provider may have billed a reply that nobody waited for, or that a program lost.
            Err(Error::Timeout(_) | Error::Program(_) | Error::Truncated { .. }) => Some(estimate),
            Err(_) => None,
        };
        self.budget.settle(estimate, used);
        result
    }

    fn with_retries(&self, request: &Request) -> Result<Reply, Error> {
        let mut retries = 0;
        loop {
            let not_before = *self.not_before();
            std::thread::sleep(not_before.saturating_duration_since(Instant::now()));
            let error = match self.model.complete(request) {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            let Some(wait) = wait_before_retry(&error, retries) else {
                return Err(error);
            };
            if matches!(error, Error::Busy { .. }) {
                let mut not_before = self.not_before();
                *not_before = (*not_before).max(Instant::now() + wait);
            }
            std::thread::sleep(wait + jitter());
            retries += 1;
        }
    }

    /// A token that is written to a cache costs a quarter more.
    fn priced(&self, usage: Usage, cache_writes: u64) -> Usage {
        let input = usage.input_tokens.saturating_add(cache_writes / 4);
        let listed = || Some(self.price?.of(input, usage.output_tokens));
        Usage { cost_usd: usage.cost_usd.or_else(listed), ..usage }
    }

    fn not_before(&self) -> MutexGuard<'_, Instant> {
        self.not_before.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn wait_before_retry(error: &Error, retries: u32) -> Option<Duration> {
    let backoff = FIRST_BACKOFF * 2u32.pow(retries);
    match error {
        Error::Busy { retry_after, .. } if retries < 5 => {
            Some(retry_after.unwrap_or(backoff)).filter(|wait| *wait <= LONGEST_WAIT)
        }
        Error::Server(_) | Error::Unreachable(_) if retries < 2 => Some(backoff),
        _ => None,
    }
}

/// Keeps jobs that failed together from returning together.
fn jitter() -> Duration {
    Duration::from_millis(u64::from(getrandom::u32().unwrap_or(0) % 100))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waits(error: &Error) -> Vec<f64> {
        (0..)
            .map_while(|retries| wait_before_retry(error, retries))
            .map(|wait| wait.as_secs_f64())
            .collect()
    }

    fn busy(retry_after: Option<u64>) -> Error {
        Error::Busy { message: String::new(), retry_after: retry_after.map(Duration::from_secs) }
    }

    #[test]
    fn waits_double_unless_the_server_names_one() {
        assert_eq!(waits(&busy(None)), [0.5, 1.0, 2.0, 4.0, 8.0]);
        assert_eq!(waits(&busy(Some(7))), [7.0; 5]);
        assert_eq!(waits(&Error::Server(String::new())), [0.5, 1.0]);
    }

    #[test]
    fn what_will_not_pass_or_may_be_billed_is_not_retried() {
        for error in [busy(Some(3600)), Error::Quota(String::new()), Error::Timeout(Duration::ZERO)]
        {
            assert!(waits(&error).is_empty(), "{error}");
        }
    }
}
