//! Prompts that were dropped whole, by reason.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::views::Filter;
use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::PromptId;

/// The prompts that were dropped for one reason.
#[derive(Clone, Debug)]
pub struct Group {
    pub reason: String,
    /// Whether the noise pass gave that reason. If not, a model or a person did.
    pub noise: bool,
    /// Newest first.
    pub prompts: Vec<PromptId>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Exclusion {
    pub prompt_id: PromptId,
    pub judged_by: String,
    pub project: Option<String>,
    pub at: i64,
    pub text_raw: String,
    pub context: String,
}

/// Every reason, a judge's first, since those are the likelier to be wrong. Then the commonest.
pub fn groups(index: &Index, filter: &Filter) -> Result<Vec<Group>> {
    const SQL: &str = "SELECT coalesce(i.status_reason, ''), j.noise, p.id
        FROM judgements j CROSS JOIN prompts p ON p.id = j.prompt_id CROSS JOIN items i ON i.prompt_id = j.prompt_id
        WHERE j.excludes AND i.position = 0 AND i.status = 'dropped' AND (:project IS NULL OR p.project = :project)
          AND (:words IS NULL OR p.rowid IN (SELECT rowid FROM _prompt_words(coalesce(:words, 'x'))))
        ORDER BY p.at DESC, p.id";
    let mut groups = BTreeMap::new();
    index.each(SQL, filter, |(reason, noise, prompt): (String, bool, PromptId)| {
        let empty = |reason: &String| Group { reason: reason.clone(), noise, prompts: Vec::new() };
        groups.entry(reason).or_insert_with_key(empty).prompts.push(prompt);
        Ok::<_, Error>(())
    })?;
    let mut groups = Vec::from_iter(groups.into_values());
    groups.sort_by_key(|group| (group.noise, Reverse(group.prompts.len())));
    Ok(groups)
}

pub fn rows(index: &Index, prompts: &[PromptId]) -> Result<Vec<Exclusion>> {
    const SQL: &str = "SELECT j.prompt_id, j.judged_by, p.project, p.at, p.text_raw, p.context
        FROM json_each(?1) id CROSS JOIN judgements j ON j.prompt_id = id.value CROSS JOIN prompts p ON p.id = id.value
        ORDER BY id.key";
    index.rows(SQL, [prompts])
}
