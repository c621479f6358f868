//! What the person has had to say more than once.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::views::{self, ItemRow};
use crate::error::Result;
use crate::index::Index;
use crate::record::{ItemId, PromptId};

#[derive(Debug, Serialize)]
pub struct Filter {
    pub project: Option<String>,
    /// Unix seconds.
    pub since: Option<i64>,
    /// The fewest prompts that make a repeat.
    pub least: usize,
}

#[derive(Debug, Serialize)]
pub struct Repeat {
    /// What the items have in common: `key`, `body` or `topic`.
    pub by: String,
    /// That `key=value`, body or topic.
    pub subject: String,
    /// In how many prompts it was said.
    pub count: usize,
    pub conversations: usize,
    /// When each of those was said, in Unix seconds, oldest first.
    pub dates: Vec<i64>,
    pub projects: BTreeSet<String>,
    pub item_ids: Vec<ItemId>,
    /// The best wording: that of the newest rule or correction, else of the newest item.
    pub item: ItemRow,
    /// The newest live rule among the items.
    pub rule_id: Option<ItemId>,
    /// Whether the same thing was asked for each time. A topic may only have been talked about.
    pub is_insistent: bool,
}

#[derive(Deserialize)]
struct Saying {
    grouped_by: String,
    subject: String,
    id: ItemId,
    prompt_id: PromptId,
    session: String,
    project: Option<String>,
    at: i64,
    constrains: bool,
    is_live: bool,
    insists: bool,
}

/// What was insisted on comes first, the most repeated at the top. A group that a larger one already
/// covers is left out.
pub fn list(index: &Index, filter: &Filter) -> Result<Vec<Repeat>> {
    // Some transcripts hold a message twice, under two ids. It was still said once.
    const SAYINGS: &str = "WITH said AS MATERIALIZED (
            SELECT min(p.id) OVER (PARTITION BY p.session, p.at, p.text_raw) AS prompt_id,
                   i.id, i.kind, i.status, i.body, i.resolved_to, i.topic, p.session, p.project, p.at
            FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id
            WHERE i.status != 'dropped' AND i.weight != 'retracted' AND i.id NOT IN (SELECT item_id FROM superseded)
              AND (:project IS NULL OR p.project = :project) AND (:since IS NULL OR p.at >= :since)
        ), grouped AS MATERIALIZED (
            SELECT 1 AS rank, 'key' AS grouped_by, lower(replace(resolved_to, ' ', '')) AS subject, * FROM said
            UNION ALL SELECT 2, 'body', lower(trim(body, ' .!')), * FROM said
            UNION ALL SELECT 3, 'topic', lower(trim(topic)), * FROM said
        )
        SELECT *, kind IN ('parameter', 'correction') AS constrains,
               kind = 'parameter' OR kind IN ('directive', 'correction') AND status = 'open' AS insists,
               EXISTS (SELECT 1 FROM items i CROSS JOIN _rules r ON r.item = i.rowid WHERE i.id = grouped.id) AS is_live
        FROM grouped WHERE (rank, subject) IN (
            SELECT rank, subject FROM grouped GROUP BY 1, 2 HAVING count(DISTINCT prompt_id) >= :least)
        ORDER BY rank, subject, at, prompt_id";
    index.consistently(|| {
        let sayings: Vec<Saying> = index.rows(SAYINGS, filter)?;
        let same = |a: &Saying, b: &Saying| a.grouped_by == b.grouped_by && a.subject == b.subject;
        let mut groups: Vec<&[Saying]> = sayings.chunk_by(same).collect();
        groups.sort_by_cached_key(|group| Reverse(prompts(group).len()));
        let (mut covered, mut repeats) = (HashSet::new(), Vec::new());
        for group in groups {
            // A topic is broad, and must not hide a rule that was repeated to the letter.
            let is_new = group.iter().any(|saying| !covered.contains(&saying.id));
            if is_new {
                repeats.push(repeat(index, group)?);
            }
            if group[0].grouped_by != "topic" {
                covered.extend(group.iter().map(|saying| &saying.id));
            }
        }
        repeats.sort_by_key(|repeat| {
            Reverse((repeat.is_insistent, repeat.count, repeat.dates.last().copied()))
        });
        Ok(repeats)
    })
}

/// One saying for each prompt.
fn prompts(group: &[Saying]) -> Vec<&Saying> {
    let mut prompts: Vec<&Saying> = group.iter().collect();
    prompts.dedup_by_key(|saying| &saying.prompt_id);
    prompts
}

fn repeat(index: &Index, group: &[Saying]) -> Result<Repeat> {
    let best = group.iter().max_by_key(|saying| (saying.is_live, saying.constrains));
    let (best, prompts) = (best.expect("a group is never empty"), prompts(group));
    let conversations = group.iter().map(|saying| &saying.session).collect::<HashSet<_>>().len();
    // Corrections that were dealt with in one conversation are the steps of one repair.
    let insists = |saying: &&Saying| saying.insists || saying.constrains && conversations > 1;
    let insisting = group.iter().filter(insists).count();
    Ok(Repeat {
        by: best.grouped_by.clone(),
        subject: best.subject.clone(),
        count: prompts.len(),
        conversations,
        dates: prompts.iter().map(|saying| saying.at).collect(),
        projects: group.iter().filter_map(|saying| saying.project.clone()).collect(),
        item_ids: group.iter().map(|saying| saying.id.clone()).collect(),
        item: views::item(index, &best.id)?,
        is_insistent: best.grouped_by != "topic" || 2 * insisting > group.len(),
        rule_id: best.is_live.then(|| best.id.clone()),
    })
}
