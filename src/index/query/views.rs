//! The views, filtered and newest first, for people and for programs.

use serde::{Deserialize, Serialize};

use super::rules::{self, Differing};
use crate::error::{Error, Result};
use crate::index::Index;
use crate::record::{Class, ItemId, Kind, PromptId, Scope, Status, Weight};

/// An item with the words that it came from: a row of `items_said`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ItemRow {
    pub id: ItemId,
    pub prompt_id: PromptId,
    pub kind: Kind,
    pub class: Option<Class>,
    pub body: String,
    pub weight: Weight,
    pub status: Status,
    pub status_reason: Option<String>,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
    pub quote: Option<String>,
    pub scope: Scope,
    pub acked_at: Option<i64>,
    pub judged_by: String,
    pub run_id: Option<String>,
    pub suggested_global: bool,
    pub marked_by: Option<String>,
    pub closed_by: Option<String>,
    pub project: Option<String>,
    pub at: i64,
    pub text_raw: String,
    pub context: String,
    pub speaker: Option<String>,
    /// The instruction file, if it was written and not said.
    pub written_in: Option<String>,
    /// For a rule, on how many occasions the same was said. A transcript can hold one twice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub times: Option<usize>,
    /// For a rule, the saying that stands for it in a list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_id: Option<ItemId>,
    /// For a rule, the last word on its key if that differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub later_differs: Option<Differing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    /// Live parameters, with one saying of each: rules, and then decisions by subject.
    Rules,
    /// Every live parameter.
    AllRules,
    /// Open directives and corrections.
    Todo,
    /// Every open item, but for habits and exceptions.
    Unacknowledged,
    Questions,
    /// The view `open_questions`, which also has those that were taken back.
    AllQuestions,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Filter {
    /// A project's full name. What is global counts in every project.
    pub project: Option<String>,
    pub weight: Option<Weight>,
    /// These two narrow rules alone.
    pub class: Option<Class>,
    /// A topic, or a key.
    pub subject: Option<String>,
    /// Also what is another speaker's alone: their global items and their habits.
    pub everyone: bool,
    /// When it was said, in Unix seconds.
    pub since: Option<i64>,
    pub until: Option<i64>,
    /// An FTS5 query from [`crate::index::search`], over the item and its prompt.
    pub words: Option<String>,
    pub limit: Option<usize>,
    pub offset: usize,
}

impl Filter {
    /// Whether it may leave out one saying of a rule and keep another.
    pub(super) fn narrows_sayings(&self) -> bool {
        let Self { weight, class, subject, everyone, since, until, words, .. } = self;
        let given = [weight.is_some(), class.is_some(), subject.is_some(), words.is_some()];
        *everyone || since.or(*until).is_some() || given.contains(&true)
    }
}

/// In seconds.
const RECENT: i64 = 30 * 86_400;

pub(super) const FILTER: &str = "(:project IS NULL OR p.project = :project OR i.scope = 'global')
    AND (:everyone OR coalesce(p.speaker, :me) IS :me OR (i.scope != 'global' AND p.channel IS NOT 'untracked'))
    AND (:weight IS NULL OR i.weight = :weight)
    AND (:since IS NULL OR p.at >= :since) AND (:until IS NULL OR p.at <= :until)
    AND (:words IS NULL OR i.rowid IN (SELECT rowid FROM _item_words(coalesce(:words, 'x')))
                        OR p.rowid IN (SELECT rowid FROM _prompt_words(coalesce(:words, 'x'))))";
pub(super) const NEWEST_FIRST: &str = "p.at DESC, p.turn DESC, i.prompt_id, i.position";

/// Names one row of a view. Unlike a rowid, it means the same after the index is rebuilt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Key {
    prompt_id: PromptId,
    position: u32,
    times: Option<usize>,
    rule_id: Option<ItemId>,
    /// The project that the list is of.
    project: Option<String>,
}

impl Key {
    /// None if another process has just taken the item away.
    pub fn row(&self, index: &Index) -> Result<Option<ItemRow>> {
        const SQL: &str = "SELECT *, :times AS times, :rule_id AS rule_id FROM items_said
            WHERE prompt_id = :prompt_id AND position = :position";
        index
            .row(SQL, self)?
            .map(|row: ItemRow| row.with_later(index, self.project.as_deref()))
            .transpose()
    }
}

impl ItemRow {
    fn with_later(mut self, index: &Index, project: Option<&str>) -> Result<Self> {
        if self.rule_id.is_some() && self.resolved_to.is_some() {
            self.later_differs = rules::later(index, &self.id, project)?;
        }
        Ok(self)
    }
}

impl View {
    /// Selects `columns` of the items `i` that pass the filter and of their prompts `p`, with `times`
    /// and `rule_id`.
    fn select(self, columns: &str, filter: &Filter) -> String {
        const PROMPT: &str = "CROSS JOIN prompts p ON p.id = i.prompt_id";
        let open = |items: &str, condition: &str| {
            format!(
                "SELECT {columns}, NULL AS times, NULL AS rule_id FROM {items} i {PROMPT} WHERE {condition} AND {FILTER}"
            )
        };
        let rules = |sayings: &str| {
            format!(
                "SELECT {columns}, one.times, (SELECT id FROM items WHERE rowid = one.item) AS rule_id
                 FROM ({}) one {sayings} {PROMPT}",
                rules::grouped(filter)
            )
        };
        match self {
            Self::Rules => rules(
                "CROSS JOIN items i ON i.rowid = one.item CROSS JOIN _rules r ON r.item = one.item",
            ),
            Self::AllRules => rules(
                "CROSS JOIN json_each(one.items) each CROSS JOIN items i ON i.rowid = each.value",
            ),
            Self::Todo => open("(SELECT item AS rowid, * FROM _todo)", "true"),
            Self::Unacknowledged => {
                open("items", "i.status = 'open' AND (i.kind = 'parameter' OR i.class IS NULL)")
            }
            Self::Questions => open("(SELECT item AS rowid, * FROM _questions)", "true"),
            Self::AllQuestions => open("items", "i.status = 'open' AND i.kind = 'question'"),
        }
    }

    fn sorted(self, columns: &str, filter: &Filter) -> String {
        // A subject stands where its newest decision does.
        const BY_CLASS: &str = "iif(i.class = 'decision', max(r.said) OVER (
            PARTITION BY i.class, r.reach, iif(i.class = 'decision', coalesce(lower(trim(i.topic)), r.key, i.id), '')), 'rule') DESC,";
        let first = if self == Self::Rules { BY_CLASS } else { "" };
        format!("{} ORDER BY {first} {NEWEST_FIRST}", self.select(columns, filter))
    }

    /// Selects the rowid `n` of each item on the filter's page, with `times` and `rule_id`.
    fn page(self, index: &Index, filter: &Filter) -> Result<String> {
        let (columns, page) = ("i.rowid AS n", "LIMIT coalesce(:limit, -1) OFFSET :offset");
        Ok(match self.last_rule_at(index, filter)? {
            Some(at) => format!(
                "{} WHERE one.class = 'rule' AND one.at >= {at} ORDER BY {NEWEST_FIRST} {page}",
                self.select(columns, filter)
            ),
            None => format!("{} {page}", self.sorted(columns, filter)),
        })
    }

    /// When the last row of the page was said, if it is a rule for how to work. Those come first, so
    /// then no other needs to be sorted.
    fn last_rule_at(self, index: &Index, filter: &Filter) -> Result<Option<i64>> {
        if self != Self::Rules || filter.limit.is_none() || filter.narrows_sayings() {
            return Ok(None);
        }
        let sql = format!(
            "SELECT at FROM ({}) WHERE class = 'rule' ORDER BY at DESC LIMIT 1 OFFSET :offset + :limit - 1",
            rules::grouped(filter)
        );
        index.row(&sql, filter)
    }

    /// The key of every row in order, whatever the limit. A reader who pages sorts only once.
    pub fn order(self, index: &Index, filter: &Filter) -> Result<Vec<Key>> {
        index.rows(&self.sorted("i.prompt_id, i.position, :project AS project", filter), filter)
    }

    pub fn each<E: From<Error>>(
        self,
        index: &Index,
        filter: &Filter,
        mut visit: impl FnMut(ItemRow) -> Result<(), E>,
    ) -> Result<(), E> {
        // Sorting rowids, and not whole rows, is what keeps a page quick.
        let sql = format!(
            "WITH page AS MATERIALIZED ({})
             SELECT i.*, p.project, p.at, p.text_raw, p.context, p.speaker,
                    iif(p.source = 'instructions', p.source_file, NULL) AS written_in, page.times, page.rule_id
             FROM page CROSS JOIN items i ON i.rowid = page.n CROSS JOIN prompts p ON p.id = i.prompt_id",
            self.page(index, filter)?
        );
        index.each(&sql, filter, |row: ItemRow| {
            visit(row.with_later(index, filter.project.as_deref())?)
        })
    }

    pub fn rows(self, index: &Index, filter: &Filter) -> Result<Vec<ItemRow>> {
        let mut rows = Vec::new();
        self.each(index, filter, |row| {
            rows.push(row);
            Ok::<_, Error>(())
        })?;
        Ok(rows)
    }

    /// When the recent part of a list of open items starts. If nothing in it is recent, it is the part
    /// that was when it last grew, so that a project which was put down does not look finished.
    pub fn recent_since(self, index: &Index, filter: &Filter, now: i64) -> Result<i64> {
        let newest = index.row::<Option<i64>>(
            &format!("SELECT max(at) FROM ({})", self.select("p.at", filter)),
            filter,
        )?;
        Ok(newest.flatten().filter(|&at| at < now - RECENT).unwrap_or(now) - RECENT)
    }

    /// How many rows there are, whatever the limit.
    pub fn count(self, index: &Index, filter: &Filter) -> Result<usize> {
        let rows =
            if self == Self::Rules { rules::grouped(filter) } else { self.select("1", filter) };
        index.count(&format!("SELECT count(*) FROM ({rows})"), filter)
    }
}

pub fn item(index: &Index, id: &ItemId) -> Result<ItemRow> {
    let row = index.row("SELECT * FROM items_said WHERE id = ?1", [id])?;
    row.ok_or_else(|| Error::UnknownId { what: "item", given: id.to_string() })
}

/// Whether it is a rule that still binds.
pub fn is_live(index: &Index, id: &ItemId) -> Result<bool> {
    const SQL: &str = "SELECT count(*) FROM items i CROSS JOIN _rules r ON r.item = i.rowid WHERE i.id = ?1 AND NOT r.superseded";
    Ok(index.count(SQL, [id])? > 0)
}

pub fn items_of(index: &Index, prompt: &PromptId) -> Result<Vec<ItemRow>> {
    index.rows("SELECT * FROM items_said WHERE prompt_id = ?1 ORDER BY position", [prompt])
}

/// A row of `conflicts`, with when and where each end was said.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conflict {
    pub item_id: ItemId,
    pub other_item_id: ItemId,
    pub item_prompt_id: PromptId,
    pub item_kind: Kind,
    pub item_status: Status,
    pub other_prompt_id: PromptId,
    pub other_kind: Kind,
    pub other_status: Status,
    pub item_body: String,
    pub other_body: String,
    /// 0 or 1, as in the view.
    pub settled: u32,
    pub item_at: i64,
    pub other_at: i64,
    pub item_project: Option<String>,
    pub other_project: Option<String>,
}

/// The conflicts with an end that passes `filter`, the unsettled first.
pub fn conflicts(index: &Index, filter: &Filter) -> Result<Vec<Conflict>> {
    let sql = format!(
        "SELECT c.*, a.at AS item_at, b.at AS other_at, a.project AS item_project, b.project AS other_project
         FROM conflicts c CROSS JOIN prompts a ON a.id = c.item_prompt_id CROSS JOIN prompts b ON b.id = c.other_prompt_id
         WHERE EXISTS (SELECT 1 FROM items i CROSS JOIN prompts p ON p.id = i.prompt_id
                       WHERE i.id IN (c.item_id, c.other_item_id) AND {FILTER})
         ORDER BY c.settled, max(a.at, b.at) DESC, c.item_id, c.other_item_id LIMIT coalesce(:limit, -1) OFFSET :offset"
    );
    index.rows(&sql, filter)
}
