//! What to ask again after a call, and when to give a prompt up.
//!
//! Every round accepts an entry, counts against a prompt or makes the batch smaller, so a run ends.

/// Failures that a prompt may have before it is set aside.
const STRIKES: u32 = 3;
/// A batch that fails whole is split, until the prompt at fault stands alone.
const PARTS: usize = 4;

/// A prompt of the run, by its place in the run's list, and how it has fared.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Waiting {
    pub index: usize,
    /// What was wrong with its last entry, for the model.
    pub faults: Vec<String>,
    tries: u32,
    strikes: u32,
}

pub(super) type Batch = Vec<Waiting>;

/// What one call did for one prompt.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Verdict {
    Accepted,
    Faulty(Vec<String>),
    Missing,
}

#[derive(Debug, Default)]
pub(super) struct Next {
    pub again: Vec<Batch>,
    /// Each prompt's index, and the reason.
    pub given_up: Vec<(usize, String)>,
}

impl Waiting {
    pub fn new(index: usize) -> Self {
        Self { index, ..Self::default() }
    }

    /// Whether one more failure should make the run ask if the model works at all. This holds
    /// before any prompt is given up.
    pub fn has_failed_often(&self) -> bool {
        self.tries + 1 >= STRIKES
    }
}

/// `verdicts` is in the batch's order. `why_missing` explains the prompts that got no entry.
pub(super) fn after(batch: Batch, verdicts: Vec<Verdict>, why_missing: &str) -> Next {
    let alone = batch.len() == 1;
    let fruitless = verdicts.iter().all(|verdict| *verdict == Verdict::Missing);
    let (mut again, mut given_up) = (Vec::new(), Vec::new());
    for (mut waiting, verdict) in batch.into_iter().zip(verdicts) {
        let blamed = alone || verdict != Verdict::Missing;
        waiting.faults = match verdict {
            Verdict::Accepted => continue,
            Verdict::Faulty(faults) => faults,
            Verdict::Missing => vec![why_missing.to_owned()],
        };
        // A failure in company may be a neighbour's, so all of those together count once.
        waiting.strikes += u32::from(blamed || waiting.tries == 0);
        waiting.tries += 1;
        if waiting.strikes >= STRIKES {
            given_up.push((waiting.index, waiting.faults.join("; ")));
        } else {
            again.push(waiting);
        }
    }
    let again = match again.is_empty() {
        true => Vec::new(),
        false if fruitless => split(&again),
        false => vec![again],
    };
    Next { again, given_up }
}

pub(super) fn split(batch: &[Waiting]) -> Vec<Batch> {
    (batch.chunks(batch.len().div_ceil(PARTS).max(1))).map(<[Waiting]>::to_vec).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The prompts given up, and the calls made, when `model` answers for 20 prompts.
    fn run(model: impl Fn(&[Waiting], usize) -> Verdict) -> (Vec<usize>, usize) {
        let mut queue: Vec<Batch> = vec![(0..20).map(Waiting::new).collect()];
        let (mut given_up, mut calls) = (Vec::new(), 0);
        while let Some(batch) = queue.pop() {
            calls += 1;
            let doubted = batch.iter().any(Waiting::has_failed_often);
            let verdicts = batch.iter().map(|w| model(&batch, w.index)).collect();
            let next = after(batch, verdicts, "left out");
            assert!(doubted || next.given_up.is_empty());
            queue.extend(next.again);
            given_up.extend(next.given_up.into_iter().map(|(index, _)| index));
        }
        (given_up, calls)
    }

    #[test]
    fn a_prompt_that_spoils_every_call_takes_no_neighbour_with_it() {
        let spoilt = run(|batch, _| match batch.iter().any(|w| w.index == 7) {
            true => Verdict::Missing,
            false => Verdict::Accepted,
        });
        assert_eq!(spoilt, (vec![7], 11));
    }

    #[test]
    fn a_model_that_answers_one_prompt_a_call_gets_through_them_all() {
        let lazy = run(|batch, index| match batch[0].index == index {
            true => Verdict::Accepted,
            false => Verdict::Missing,
        });
        assert_eq!(lazy, (vec![], 20));
    }

    #[test]
    fn faulty_entries_are_asked_for_together_three_times() {
        let (given_up, calls) = run(|_, _| Verdict::Faulty(vec!["no body".into()]));
        assert_eq!((given_up.len(), calls), (20, 3));
    }
}
