//! Dividing the queue into calls, and the calls into lanes that are each made in order.

use std::collections::HashMap;
use std::hash::Hash;

/// The most that one call holds.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub prompts: usize,
    /// For the prompts alone: the instructions come on top.
    pub tokens: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self { prompts: 30, tokens: 16_000 };
}

pub(super) struct Piece<'a> {
    pub project: Option<&'a str>,
    pub conversation: &'a str,
    /// Its time, and its turn in the conversation.
    pub place: (i64, u32),
    pub tokens: u64,
}

/// Batches of the pieces' indices. Each is sent once the one before it is answered, and so can
/// close what that left open.
#[derive(Debug, PartialEq)]
pub(super) struct Lane {
    pub batches: Vec<Vec<usize>>,
    /// The project's next batch, where that is in another lane.
    pub afterwards: Vec<usize>,
}

/// A lane for each project. One that has more than a job's share of the batches is cut into
/// stretches of time, as few as keep every job busy.
pub(super) fn lanes(pieces: &[Piece], limits: Limits, jobs: usize) -> Vec<Lane> {
    let projects = pack(pieces, limits);
    let share = projects.iter().map(Vec::len).sum::<usize>().div_ceil(jobs.max(1));
    let mut lanes = Vec::new();
    for batches in projects {
        let length = batches.len().div_ceil(batches.len().div_ceil(share));
        for (n, stretch) in batches.chunks(length).enumerate() {
            let start = stretch.iter().flatten().map(|&index| pieces[index].place.0).min();
            let mut afterwards = batches.get((n + 1) * length).cloned().unwrap_or_default();
            afterwards.retain(|&index| Some(pieces[index].place.0) >= start);
            lanes.push(Lane { batches: stretch.to_vec(), afterwards });
        }
    }
    lanes
}

/// Each project's batches. Conversations keep the order in which they first appear. Each is in the
/// order it was said, and is divided only when it is too long for one call. A project that fits in
/// what is left of another's call goes there.
fn pack(pieces: &[Piece], limits: Limits) -> Vec<Vec<Vec<usize>>> {
    let fits = |batch: &[usize], more: &[usize]| {
        let tokens: u64 = batch.iter().chain(more).map(|&i| pieces[i].tokens).sum();
        batch.len() + more.len() <= limits.prompts && tokens <= limits.tokens
    };
    let mut projects: Vec<Vec<Vec<usize>>> = Vec::new();
    for project in grouped(0..pieces.len(), |index| pieces[index].project) {
        let mut batches: Vec<Vec<usize>> = Vec::new();
        for mut conversation in grouped(project, |index| pieces[index].conversation) {
            conversation.sort_by_key(|&index| pieces[index].place);
            let together = if fits(&[], &conversation) { conversation.len() } else { 1 };
            for part in conversation.chunks(together) {
                match batches.last_mut().filter(|batch| fits(batch, part)) {
                    Some(batch) => batch.extend(part),
                    None => batches.push(part.to_vec()),
                }
            }
        }
        match (projects.last_mut().and_then(|other| other.last_mut()), &batches[..]) {
            (Some(last), [only]) if fits(last, only) => last.extend(only),
            _ => projects.push(batches),
        }
    }
    projects
}

/// Groups in the order in which they first appear.
fn grouped<K: Hash + Eq>(
    indices: impl IntoIterator<Item = usize>,
    key: impl Fn(usize) -> K,
) -> Vec<Vec<usize>> {
    let (mut groups, mut places) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for index in indices {
        let place = *places.entry(key(index)).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[place].push(index);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A conversation's first letter is its project.
    fn laid_out(pieces: &[(&str, i64, u64)], jobs: usize) -> Vec<Lane> {
        let pieces: Vec<_> = (pieces.iter())
            .map(|&(conversation, at, tokens)| Piece {
                project: conversation.get(..1),
                conversation,
                place: (at, 0),
                tokens,
            })
            .collect();
        lanes(&pieces, Limits { prompts: 3, tokens: 100 }, jobs)
    }

    #[test]
    fn interleaved_conversations_are_gathered_and_put_in_order() {
        let newest_first = [("a1", 4, 1), ("a2", 3, 1), ("a1", 2, 1), ("a2", 1, 1), ("b1", 0, 1)];
        assert_eq!(laid_out(&newest_first, 1)[0].batches, [vec![2, 0], vec![3, 1, 4]]);
    }

    #[test]
    fn only_a_conversation_that_fits_no_call_is_divided() {
        let long = [("a1", 1, 60), ("a1", 2, 30), ("a1", 3, 30), ("a2", 4, 500)];
        assert_eq!(laid_out(&long, 1)[0].batches, [vec![0, 1], vec![2], vec![3]]);
    }

    #[test]
    fn a_project_is_cut_in_time_only_to_keep_the_jobs_busy() {
        let pieces = [("a1", 1, 99), ("b1", 2, 99), ("a2", 3, 99), ("b2", 4, 99)];
        let lane = |batches: &[usize], afterwards: &[usize]| Lane {
            batches: batches.iter().map(|&index| vec![index]).collect(),
            afterwards: afterwards.to_vec(),
        };
        assert_eq!(laid_out(&pieces, 2), [lane(&[0, 2], &[]), lane(&[1, 3], &[])]);
        assert_eq!(laid_out(&pieces, 4)[..2], [lane(&[0], &[2]), lane(&[2], &[])]);
    }
}
