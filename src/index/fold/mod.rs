//! Joins the ids under which one prompt is known to several sources.
//!
//! A transcript is the full record. The prompt history and the earlier SQLite corpus repeat it
//! under ids of their own. Records from different sources are one prompt when they have the same
//! words and their times are close. Each is joined at most once, nearest first, since the same
//! words said twice are two prompts. A record that says it is a copy joins its original first.

mod pairs;
mod words;

use rusqlite::Connection;

use super::row;
use crate::error::Result;
use crate::record::PromptId;
use pairs::Member;
pub use words::{PLACEHOLDER, words};

pub const CLAUDE_CODE: &str = "claude-code";
pub const LEGACY: &str = "legacy";
pub const HISTORY: &str = "claude-history";
/// How the session begins that is made up for a history entry which names none.
pub const NO_SESSION: &str = "history of ";
/// Within this many seconds, two records are of one moment.
pub const AT_ONCE: u64 = 10;

/// Lower is fuller: that record supplies the prompt's context and reply.
pub fn rank(source: &str) -> u8 {
    match source {
        LEGACY => 1,
        HISTORY => 2,
        _ => 0,
    }
}

/// Stands for whatever was said in one second of a session. Purging it keeps a purged prompt from
/// coming back out of another source, under another id.
pub fn moment(session: &str, at: i64) -> PromptId {
    PromptId::new("at", &[session, &at.to_string()])
}

/// A record that has only a placeholder for a paste takes the words of one, from the same moment,
/// that has the paste there. Call it before anything else is derived from `temp.said`.
pub fn fill_gaps(db: &Connection) -> Result<()> {
    const GAPPED: &str = "SELECT n, id, at, words, text_raw FROM _prompts p INDEXED BY _prompts_with_gaps
        WHERE rank > 0 AND instr(text_raw, '[Pasted text #')
          AND (words IN (SELECT words FROM temp.touched) OR EXISTS (
              SELECT 1 FROM _prompts q WHERE q.at BETWEEN p.at - ?1 AND p.at + ?1 AND q.id IN (SELECT id FROM temp.touched)))";
    const WHOLE: &str = "SELECT text_raw FROM _prompts
        WHERE at BETWEEN ?1 - ?2 AND ?1 + ?2 AND source IN (?3, ?4) AND NOT instr(text_raw, '[Pasted text #')
        ORDER BY abs(at - ?1), id, text_raw";
    for (n, id, at, before, text) in
        row::all::<(i64, String, i64, i64, String)>(db, GAPPED, [AT_ONCE])?
    {
        let near: Vec<String> = row::all(db, WHOLE, (at, AT_ONCE, CLAUDE_CODE, HISTORY))?;
        let now = words(near.iter().find(|whole| words::fills(whole, &text)).unwrap_or(&text));
        if now != before {
            db.prepare_cached("UPDATE _prompts SET words = ?2 WHERE n = ?1")?.execute([n, now])?;
            db.prepare_cached("INSERT OR IGNORE INTO temp.said VALUES (?1, ?2), (?1, ?3)")?
                .execute((id, before, now))?;
        }
    }
    Ok(())
}

pub fn derive(db: &Connection) -> Result<()> {
    const GROUPS: &str = "SELECT DISTINCT s.words FROM temp.touched s
        WHERE EXISTS (SELECT 1 FROM _prompts WHERE words = s.words AND rank > 0)
           OR EXISTS (SELECT 1 FROM _prompts INDEXED BY _prompts_copied WHERE words = s.words AND copy_of IS NOT NULL)";
    // An id whose records disagree belongs to the group of its lowest hash alone.
    const MEMBERS: &str = "SELECT p.id, i.prompt_id, min(p.rank) AS rank, min(p.at) AS at,
            min(p.session) AS session, max(p.source = ?2) AS is_claude_code, max(p.copy_of) AS copy_of
        FROM _prompts p CROSS JOIN prompt_ids i ON i.id = p.id
        WHERE p.words = ?1 AND NOT EXISTS (SELECT 1 FROM _prompts INDEXED BY _prompts_of_id WHERE id = p.id AND words < ?1)
        GROUP BY p.id ORDER BY 4, min(p.turn), p.id";
    for words in row::all::<i64>(db, GROUPS, ())? {
        let members: Vec<Member> = row::all(db, MEMBERS, (words, CLAUDE_CODE))?;
        for (member, canonical) in members.iter().zip(pairs::canonical(&members)) {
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
