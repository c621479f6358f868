//! Joins the ids under which one prompt is known to several sources.
//!
//! A transcript is the full record. The prompt history and the earlier SQLite corpus repeat it
//! under ids of their own. Records from different sources are one prompt when their words are the
//! same but for white space, and their times are close. Each is joined at most once, nearest first,
//! since the same words said twice are two prompts.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::Deserialize;

use super::row;
use crate::error::Result;
use crate::record::{digest, text};

const TRANSCRIPT: u8 = 0;
const LEGACY: u8 = 1;
const HISTORY: u8 = 2;
const NEAR_SECONDS: u64 = 120;

/// Lower is fuller: that record supplies the prompt's context and reply.
pub fn rank(source: &str) -> u8 {
    match source {
        "legacy" => LEGACY,
        "claude-history" => HISTORY,
        _ => TRANSCRIPT,
    }
}

pub fn words(text: &str) -> i64 {
    let hash = digest(&[&text::one_line(text)]);
    u64::from_str_radix(&hash, 16).unwrap_or_default().cast_signed()
}

#[derive(Deserialize)]
struct Member {
    id: String,
    /// The id that it resolves to so far.
    prompt_id: String,
    rank: u8,
    at: i64,
}

pub fn derive(db: &Connection) -> Result<()> {
    const GROUPS: &str = "SELECT DISTINCT s.words FROM temp.said s
        WHERE EXISTS (SELECT 1 FROM _prompts WHERE words = s.words AND rank > 0)";
    // An id whose records disagree belongs to the group of its lowest hash alone.
    const MEMBERS: &str = "SELECT p.id, i.prompt_id, min(p.rank) AS rank, min(p.at) AS at
        FROM _prompts p CROSS JOIN prompt_ids i ON i.id = p.id
        WHERE p.words = ?1 AND NOT EXISTS (SELECT 1 FROM _prompts INDEXED BY _prompts_of_id WHERE id = p.id AND words < ?1)
        GROUP BY p.id ORDER BY 4, p.id";
    for words in row::all::<i64>(db, GROUPS, ())? {
        let members: Vec<Member> = row::all(db, MEMBERS, [words])?;
        for (member, canonical) in members.iter().zip(canonical(&members)) {
            let canonical = &members[canonical].id;
            if member.prompt_id != *canonical {
                db.prepare_cached("UPDATE prompt_ids SET prompt_id = ?2 WHERE id = ?1")?
                    .execute([&member.id, canonical])?;
                db.prepare_cached("INSERT OR IGNORE INTO temp.stale VALUES (?1), (?2), (?3)")?
                    .execute([&member.id, &member.prompt_id, canonical])?;
            }
        }
    }
    Ok(())
}

/// For each member, in order of time, the member whose id its prompt goes by. A legacy id wins,
/// since the person's earlier notes use it.
fn canonical(members: &[Member]) -> Vec<usize> {
    let mut leader: Vec<usize> = (0..members.len()).collect();
    for rank in [LEGACY, HISTORY] {
        let mut pairs = Vec::new();
        for (n, member) in members.iter().enumerate().filter(|(_, member)| member.rank == rank) {
            let first =
                members.partition_point(|other| other.at < member.at - NEAR_SECONDS.cast_signed());
            let near = (first..members.len()).map(|m| (members[m].at.abs_diff(member.at), n, m));
            let near = near.take_while(|&(gap, ..)| gap <= NEAR_SECONDS);
            pairs.extend(near.filter(|&(_, _, m)| members[m].rank < rank && leader[m] == m));
        }
        pairs.sort_unstable();
        let mut taken = vec![false; members.len()];
        for (_, n, m) in pairs {
            if !taken[n] && !taken[m] {
                (taken[n], taken[m], leader[n]) = (true, true, m);
            }
        }
    }
    let legacy = (0..members.len()).filter(|&n| members[n].rank == LEGACY);
    let legacy: BTreeMap<usize, usize> = legacy.map(|n| (leader[n], n)).collect();
    leader.iter().map(|first| *legacy.get(first).unwrap_or(first)).collect()
}
