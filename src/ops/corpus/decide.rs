//! A person's later decisions about items. Any number of them make one commit.

use std::collections::HashSet;

use super::resolve::short;
use super::views;
use crate::error::{Error, ItemError, Result};
use crate::format::secret;
use crate::index::Index;
use crate::index::query::items;
use crate::ledger::Ledger;
use crate::record::text::{self, EXCERPT};
use crate::record::{
    Change, Class, Decision, Item, ItemId, Link, RecordId, Relation, Scope, Status, Weight,
};
use crate::store::{Message, Transaction};

/// Each method returns whether it recorded anything: a decision that is already so is left out.
pub struct Decisions<'a> {
    pub(super) index: &'a Index,
    tx: &'a Transaction,
    by: String,
    seq: u32,
    changes: Vec<Change>,
    links: Vec<Link>,
    /// A rule that this same transaction states, so that the index lacks it.
    stated: Option<&'a Item>,
    /// A line for each decision, for the commit's message.
    lines: Vec<String>,
}

impl<'a> Decisions<'a> {
    /// Decisions by the person that git names.
    pub fn new(ledger: &'a Ledger, tx: &'a Transaction) -> Result<Self> {
        let index = ledger.index();
        let seq = items::highest_seq(index)?;
        Ok(Self {
            index,
            tx,
            by: ledger.store().user(),
            seq,
            changes: Vec::new(),
            links: Vec::new(),
            stated: None,
            lines: Vec::new(),
        })
    }

    /// Decisions by someone else, such as an agent or a model.
    pub fn by(self, by: &str) -> Self {
        Self { by: by.to_owned(), ..self }
    }

    pub(super) fn knowing(self, stated: &'a Item) -> Self {
        Self { stated: Some(stated), ..self }
    }

    pub fn mark(&mut self, id: &ItemId, status: Status, why: Option<&str>) -> Result<bool> {
        let why = why.filter(|why| !why.trim().is_empty());
        if status == Status::Dropped && why.is_none() {
            return Err(Error::NeedsReason);
        }
        let item = views::item(self.index, id)?;
        // A closing goes with its judgement, and the mark must outlast that.
        let is_new = item.status != status
            || item.closed_by.is_some()
            || why.is_some_and(|why| item.status_reason.as_deref() != Some(&secret::redact(why)));
        let line = format!("Mark {} {status}", short(id.as_str()));
        Ok(is_new && self.record(Decision::Status { item: item.id, status }, &item.body, why, line))
    }

    pub fn weigh(&mut self, id: &ItemId, weight: Weight, why: Option<&str>) -> Result<bool> {
        let item = views::item(self.index, id)?;
        let line = format!("Weigh {} as {weight}", short(id.as_str()));
        Ok(item.weight != weight
            && self.record(Decision::Weight { item: item.id, weight }, &item.body, why, line))
    }

    pub fn scope(&mut self, id: &ItemId, scope: Scope, why: Option<&str>) -> Result<bool> {
        let item = views::item(self.index, id)?;
        let line = format!("Give {} {scope} scope", short(id.as_str()));
        Ok(item.scope != scope
            && self.record(Decision::Scope { item: item.id, scope }, &item.body, why, line))
    }

    pub fn reword(&mut self, id: &ItemId, body: &str, why: Option<&str>) -> Result<bool> {
        if body.trim().is_empty() {
            return Err(ItemError::Blank("new wording").into());
        }
        let (item, body) = (views::item(self.index, id)?, secret::redact(body).into_owned());
        let line = format!("Reword {}", short(id.as_str()));
        Ok(item.body != body
            && self.record(Decision::Wording { item: item.id, body }, &item.body, why, line))
    }

    pub fn link(
        &mut self,
        id: &ItemId,
        relation: Relation,
        other_id: &ItemId,
        why: Option<&str>,
    ) -> Result<bool> {
        let (body, scope, class) = match self.stated.filter(|stated| stated.id == *id) {
            Some(stated) => (stated.body.clone(), stated.scope, stated.class),
            None => views::item(self.index, id).map(|item| (item.body, item.scope, item.class))?,
        };
        let (item, other) = (id.clone(), views::item(self.index, other_id)?);
        if self.is_linked(id, relation, other_id)? {
            return Ok(false);
        }
        if (class, relation) == (Some(Class::Exception), Relation::Supersedes) {
            return Err(ItemError::Exception(item).into());
        }
        if id == other_id
            || (relation != Relation::ConflictsWith && self.leads(other_id, relation, id)?)
        {
            return Err(Error::Cycle { item, relation, other: other.id });
        }
        if (relation, scope, other.scope) == (Relation::Supersedes, Scope::Project, Scope::Global)
            && !self.is_made_global(&item)
        {
            return Err(Error::OnlyGlobal { item, other: other.id });
        }
        self.lines.push(format!(
            "Link {} {relation} {}",
            short(id.as_str()),
            short(other_id.as_str())
        ));
        let id = self.next_id("ln", &format!("{id} {relation} {other_id}"));
        self.links.push(Link {
            id,
            item,
            about: text::excerpt(&body, EXCERPT),
            relation,
            other: other.id,
            other_about: text::excerpt(&other.body, EXCERPT),
            why: why.map(String::from),
            by: self.by.clone(),
            at: self.tx.now(),
            seq: self.seq,
        });
        Ok(true)
    }

    pub fn unlink(
        &mut self,
        id: &ItemId,
        relation: Relation,
        other_id: &ItemId,
        why: Option<&str>,
    ) -> Result<bool> {
        let (item, other) = (views::item(self.index, id)?, views::item(self.index, other_id)?);
        let about = format!(
            "{} ({relation}) {}",
            text::excerpt(&item.body, 110),
            text::excerpt(&other.body, 110)
        );
        let line = format!("Unlink {} {relation} {}", short(id.as_str()), short(other_id.as_str()));
        let decision = Decision::Unlink { item: item.id, relation, other: other.id };
        Ok(self.is_linked(id, relation, other_id)? && self.record(decision, &about, why, line))
    }

    /// Records any decision as it is. `about` is the words that it concerns, and `line` says it for
    /// the commit's message without them.
    pub fn record(
        &mut self,
        decision: Decision,
        about: &str,
        why: Option<&str>,
        line: String,
    ) -> bool {
        if self.changes.iter().any(|change| change.decision == decision) {
            return false;
        }
        let id = self.next_id("ch", &serde_json::json!(decision).to_string());
        let (about, why) = (text::excerpt(about, EXCERPT), why.map(String::from));
        self.changes.push(Change {
            id,
            decision,
            about,
            why,
            by: self.by.clone(),
            at: self.tx.now(),
            seq: self.seq,
        });
        self.lines.push(line);
        true
    }

    /// Adds the records to the transaction, and describes it as `operation`.
    pub fn finish(self, operation: &str) -> Result<()> {
        self.tx.add(operation, &self.changes)?;
        self.tx.add(operation, &self.links)?;
        self.tx.describe(match &self.lines[..] {
            [line] => Message::new(operation, line),
            lines => Message::new(
                operation,
                format!("Record {} ({operation})", text::count(lines.len(), "decision")),
            )
            .body(lines.join("\n")),
        });
        Ok(())
    }

    fn next_id(&mut self, prefix: &str, content: &str) -> RecordId {
        self.seq = self.seq.saturating_add(1);
        RecordId::new(
            prefix,
            &[content, &self.seq.to_string(), &self.tx.now().to_string(), &self.by],
        )
    }

    fn is_made_global(&self, item: &ItemId) -> bool {
        self.changes.iter().any(|change| {
            change.decision == Decision::Scope { item: item.clone(), scope: Scope::Global }
        })
    }

    fn is_linked(&self, item: &ItemId, relation: Relation, other: &ItemId) -> Result<bool> {
        let is_mutual = relation == Relation::ConflictsWith;
        Ok(self.targets(item, relation)?.contains(other)
            || (is_mutual && self.targets(other, relation)?.contains(item)))
    }

    /// Whether a chain of `relation` runs from one item to the other.
    fn leads(&self, from: &ItemId, relation: Relation, to: &ItemId) -> Result<bool> {
        let (mut seen, mut ahead) = (HashSet::new(), vec![from.clone()]);
        while let Some(item) = ahead.pop() {
            if seen.insert(item.clone()) {
                ahead.extend(self.targets(&item, relation)?);
            }
        }
        Ok(seen.contains(to))
    }

    fn targets(&self, item: &ItemId, relation: Relation) -> Result<Vec<ItemId>> {
        let pending =
            self.links.iter().filter(|link| link.item == *item && link.relation == relation);
        let mut targets = items::link_targets(self.index, item, relation)?;
        targets.extend(pending.map(|link| link.other.clone()));
        Ok(targets)
    }
}
