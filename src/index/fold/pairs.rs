//! Decides which records with the same words are one prompt.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::{AT_ONCE, HISTORY, LEGACY, NO_SESSION, rank};

const NEAR: u64 = 120;
/// A queued message enters the history when it is typed, and the transcript when it is sent.
const QUEUED: u64 = 3600;
/// Enough for a script that read times in the wrong zone.
const DAY: u64 = 86_400;
/// How many records on each side are tried at a time, so that the work is not quadratic.
const REACH: usize = 32;

#[derive(Deserialize)]
pub struct Member {
    pub id: String,
    /// The id that it resolves to so far.
    pub prompt_id: String,
    rank: u8,
    at: i64,
    session: String,
    is_claude_code: bool,
    copy_of: Option<String>,
}

impl Member {
    /// Whether this record may repeat the fuller one, `other`.
    fn may_repeat(&self, other: &Self) -> bool {
        let is_history = self.rank == rank(HISTORY);
        let window = match (is_history, self.session == other.session) {
            (false, true) => DAY,
            (false, false) => NEAR,
            _ if other.rank == 0 && !other.is_claude_code => return false,
            (true, true) => QUEUED,
            _ if self.session.starts_with(NO_SESSION) || other.rank > 0 => NEAR,
            // Another session has the prompt only as a fork's copy, which keeps the time.
            _ => AT_ONCE,
        };
        self.at.abs_diff(other.at) <= window
    }
}

/// For each member, in order of time, the member whose id its prompt goes by. A legacy id wins,
/// since the person's earlier notes use it.
pub fn canonical(members: &[Member]) -> Vec<usize> {
    let mut leader: Vec<usize> = originals(members);
    for rank in [LEGACY, HISTORY].map(rank) {
        let mut is_taken = vec![false; members.len()];
        loop {
            let free = (0..members.len()).filter(|&n| !is_taken[n] && leader[n] == n);
            let fuller: Vec<usize> = free.clone().filter(|&n| members[n].rank < rank).collect();
            let mut pairs = Vec::new();
            for (n, member) in
                free.map(|n| (n, &members[n])).filter(|(_, member)| member.rank == rank)
            {
                let here = fuller.partition_point(|&m| members[m].at < member.at);
                let near = &fuller[here.saturating_sub(REACH)..fuller.len().min(here + REACH)];
                let near = near
                    .iter()
                    .map(|&m| (m, &members[m]))
                    .filter(|(_, other)| member.may_repeat(other));
                pairs.extend(near.map(|(m, other)| {
                    (member.at.abs_diff(other.at), member.session != other.session, n, m)
                }));
            }
            if pairs.is_empty() {
                break;
            }
            pairs.sort_unstable();
            for (.., n, m) in pairs {
                if !is_taken[n] && !is_taken[m] {
                    (is_taken[n], is_taken[m], leader[n]) = (true, true, m);
                }
            }
        }
    }
    let legacy = (0..members.len()).filter(|&n| members[n].rank == rank(LEGACY));
    let legacy: BTreeMap<usize, usize> = legacy.map(|n| (leader[n], n)).collect();
    leader.iter().map(|first| *legacy.get(first).unwrap_or(first)).collect()
}

/// For each member, the one that it is a copy of, through any copies between, or else itself.
fn originals(members: &[Member]) -> Vec<usize> {
    let mut named: HashMap<&str, usize> =
        members.iter().enumerate().map(|(n, member)| (&*member.id, n)).collect();
    let mut leader: Vec<usize> = (0..members.len()).collect();
    let root = |leader: &[usize], n: usize| {
        std::iter::successors(Some(n), |&n| (leader[n] != n).then_some(leader[n]))
            .last()
            .unwrap_or(n)
    };
    for (n, copy) in members.iter().enumerate() {
        let Some(original) = &copy.copy_of else { continue };
        // Codex keeps only the time of what it took over, and a fork's parent may be gone.
        let from = members.partition_point(|it| it.at < copy.at - AT_ONCE.cast_signed());
        let near =
            (from..members.len()).take_while(|&m| members[m].at.abs_diff(copy.at) <= AT_ONCE);
        let near =
            near.filter(|&m| members[m].is_claude_code && members[m].session != copy.session);
        let nearest = || near.min_by_key(|&m| members[m].at.abs_diff(copy.at)).unwrap_or(n);
        let found = *named.entry(original).or_insert_with(nearest);
        let (own, theirs) = (root(&leader, n), root(&leader, found));
        leader[own] = theirs;
    }
    (0..members.len()).map(|n| root(&leader, n)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::CLAUDE_CODE;
    use super::*;

    fn fold(records: &[(&str, &str, i64)]) -> Vec<usize> {
        let member = |&(source, session, at): &(&str, &str, i64)| Member {
            id: String::new(),
            prompt_id: String::new(),
            rank: rank(source),
            at,
            session: session.to_owned(),
            is_claude_code: source == CLAUDE_CODE,
            copy_of: None,
        };
        canonical(&records.iter().map(member).collect::<Vec<_>>())
    }

    #[test]
    fn three_sources_are_one_prompt_under_the_legacy_id() {
        assert_eq!(
            fold(&[(CLAUDE_CODE, "a", 0), (HISTORY, "a", 1), (LEGACY, "a.jsonl", 2)]),
            [2, 2, 2]
        );
    }

    #[test]
    fn words_said_twice_stay_two() {
        assert_eq!(fold(&[(HISTORY, "a", 0), (HISTORY, "a", 5), (CLAUDE_CODE, "a", 6)]), [0, 2, 2]);
        assert_eq!(fold(&[(CLAUDE_CODE, "a", 0), (HISTORY, "b", 60)]), [0, 1]);
        assert_eq!(fold(&[("codex", "a", 0), (HISTORY, "a", 0)]), [0, 1]);
        assert_eq!(fold(&[(CLAUDE_CODE, "a", 0), (CLAUDE_CODE, "a", 0)]), [0, 1]);
    }

    #[test]
    fn a_queued_message_is_found_in_its_own_session() {
        assert_eq!(fold(&[(HISTORY, "a", 0), (CLAUDE_CODE, "a", 900)]), [1, 1]);
    }

    #[test]
    fn more_repeats_than_the_reach_are_all_joined() {
        let folded = fold(&[[(LEGACY, "a", 0); 200], [(CLAUDE_CODE, "a", 0); 200]].concat());
        assert_eq!(folded, [Vec::from_iter(0..200), Vec::from_iter(0..200)].concat());
    }
}
