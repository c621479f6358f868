//! The public tables, row by row.

use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::words;

words!(Table {
    Prompts = "prompts",
    PromptIds = "prompt_ids",
    Judgements = "judgements",
    Items = "items",
    Links = "links",
    Changes = "changes",
    Skills = "skills",
    SkillEvents = "skill_events",
    Breaches = "breaches",
});

/// One sheet has room for one table, so each prompt is there with each of its items.
const SHEET: &str = "SELECT p.id AS prompt_id, p.at, p.project, p.session, p.source, p.text_raw, p.text_clean,
        p.context, p.reply, i.id AS item_id, i.kind, i.body, i.weight, i.status, i.status_reason,
        i.resolved_to, i.topic, i.quote, i.scope, i.acked_at, i.judged_by, i.run_id,
        (SELECT group_concat(relation || ' ' || other_item_id, '; ') FROM links WHERE item_id = i.id) AS links,
        i.class, i.broken_by
    FROM prompts p LEFT JOIN items i ON i.prompt_id = p.id ORDER BY p.at, p.session, p.turn, p.id, i.position";

impl Table {
    pub fn all() -> impl Iterator<Item = Self> {
        Self::WORDS.iter().filter_map(|word| word.parse().ok())
    }

    /// In an order that depends on the ledger alone, so that two exports can be compared.
    fn query(self) -> String {
        let order = match self {
            Self::Prompts => "at, session, turn, id",
            Self::Items => "prompt_id, position",
            Self::Changes => "seq, made_at, id, target",
            Self::SkillEvents => "ts, skill_name, event, run_id, value",
            Self::Breaches => "at, id",
            Self::Links => "1, 2, 3",
            Self::PromptIds | Self::Judgements | Self::Skills => "1, 2",
        };
        format!("SELECT * FROM {self} ORDER BY {order}")
    }
}

/// The names of the columns of `table`, or with none of the one sheet. An empty answer does not show them.
pub fn columns(index: &Index, table: Option<Table>) -> Result<Vec<String>> {
    let statement = index.db.prepare(&table.map_or(SHEET.to_owned(), Table::query))?;
    Ok(statement.column_names().map(String::from).collect())
}

pub fn each_row<E: From<Error>>(
    index: &Index,
    table: Option<Table>,
    visit: impl FnMut(Map<String, Value>) -> Result<(), E>,
) -> Result<(), E> {
    index.each(&table.map_or(SHEET.to_owned(), Table::query), (), visit)
}
