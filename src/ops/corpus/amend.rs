//! Marking, correcting and linking items, as every surface does it. Each is one commit.

use serde::Serialize;

use super::views::{self, ItemRow};
use super::{Decisions, resolve};
use crate::error::{Error, ItemError, NotForAgents, Result};
use crate::index::Index;
use crate::index::query::rules::other_sayings;
use crate::ledger::{Ledger, Written};
use crate::record::{ItemId, Kind, Relation, Scope, Status, Weight};
use crate::store::Transaction;

const LONGEST_EVIDENCE: usize = 2000;

#[derive(Clone, Copy, Default)]
pub enum Actor<'a> {
    #[default]
    Person,
    /// May only say, under this name and with evidence, how far open work has come.
    Agent(&'a str),
}

/// Who decides about which items, and why.
#[derive(Default)]
pub struct Request<'a> {
    pub actor: Actor<'a>,
    /// As they were typed.
    pub ids: Vec<&'a str>,
    /// Leaves a rule's other sayings as they are.
    pub only: bool,
    pub why: Option<&'a str>,
}

impl<'a> Request<'a> {
    /// The person's, about one item and the rule that it is a saying of.
    pub fn of(id: &'a str, why: Option<&'a str>) -> Self {
        Self { ids: vec![id], why, ..Self::default() }
    }

    pub(super) fn items(&self, index: &Index) -> Result<Vec<ItemRow>> {
        self.ids.iter().map(|given| views::item(index, &resolve::item(index, given)?)).collect()
    }

    /// `item`, and then its other sayings unless those are to be left.
    pub(super) fn sayings(&self, index: &Index, item: ItemRow) -> Result<Vec<ItemRow>> {
        let others = if self.only { Vec::new() } else { other_sayings(index, &item)? };
        Ok([item].into_iter().chain(others).collect())
    }

    pub(super) fn by_the_person(&self, doing: &'static str) -> Result<()> {
        match self.actor {
            Actor::Person => Ok(()),
            Actor::Agent(_) => Err(ItemError::PersonOnly(doing).into()),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Amendment<'a> {
    Status(Status),
    Weight(Weight),
    Scope(Scope),
    Wording(&'a str),
}

#[derive(Debug, Default, Serialize)]
pub struct Amended {
    /// The items that were named.
    #[serde(skip)]
    pub named: Vec<ItemId>,
    /// Those of them, and of their other sayings, that were not so already.
    pub changed: Vec<ItemId>,
    /// What binds all the same: a rule that was marked as done, and sayings that `only` left.
    pub still_binding: Vec<ItemId>,
}

pub fn amend(ledger: &mut Ledger, request: &Request, to: Amendment) -> Result<Written<Amended>> {
    ledger.write(|ledger, tx| {
        let (index, mut report) = (ledger.index(), Amended::default());
        let mut decisions = Decisions::new(ledger, tx)?;
        let items = request.items(index)?;
        if let Actor::Agent(name) = request.actor {
            items.iter().try_for_each(|item| permit(name, item, to, request.why))?;
            decisions = decisions.by(name);
        }
        for item in &items {
            report.named.push(item.id.clone());
            let is_done = matches!(to, Amendment::Status(Status::Acted | Status::Resolved));
            if is_done && item.kind == Kind::Parameter && item.weight != Weight::Retracted {
                report.still_binding.push(item.id.clone());
            }
            report.changed.extend(decisions.amend(request, item.clone(), to)?);
        }
        if request.only && to.ends_a_rule() {
            report.still_binding = left_binding(index, &items)?;
        }
        decisions.finish(to.command())?;
        Ok(report)
    })
}

impl Decisions<'_> {
    /// Returns the items that it changed.
    pub(super) fn amend(
        &mut self,
        request: &Request,
        item: ItemRow,
        to: Amendment,
    ) -> Result<Vec<ItemId>> {
        // That one saying was acted on says nothing of the others.
        let is_progress =
            matches!(to, Amendment::Status(status) if status.stands() && item.status.stands());
        let sayings = if is_progress { vec![item] } else { request.sayings(self.index, item)? };
        let (mut changed, why) = (Vec::new(), request.why);
        for ItemRow { id, .. } in sayings {
            let is_new = match to {
                Amendment::Status(status) => self.mark(&id, status, why),
                Amendment::Weight(weight) => self.weigh(&id, weight, why),
                Amendment::Scope(scope) => self.scope(&id, scope, why),
                Amendment::Wording(body) => self.reword(&id, body, why),
            };
            changed.extend(is_new?.then_some(id));
        }
        Ok(changed)
    }

    /// Links `id` to `other`. What supersedes one saying of a rule supersedes them all.
    pub(super) fn relate(
        &mut self,
        request: &Request,
        id: &ItemId,
        relation: Relation,
        other: ItemRow,
    ) -> Result<()> {
        self.link(id, relation, &other.id, request.why)?;
        if relation == Relation::Supersedes {
            for saying in
                request.sayings(self.index, other)?.iter().filter(|saying| saying.id != *id)
            {
                self.link(id, relation, &saying.id, request.why)?;
            }
        }
        Ok(())
    }
}

impl Amendment<'_> {
    fn command(self) -> &'static str {
        match self {
            Self::Status(_) => "mark",
            Self::Weight(_) => "weigh",
            Self::Scope(_) => "scope",
            Self::Wording(_) => "reword",
        }
    }

    fn ends_a_rule(self) -> bool {
        matches!(self, Self::Weight(Weight::Retracted))
            || matches!(self, Self::Status(status) if !status.stands())
    }
}

fn permit(agent: &str, item: &ItemRow, to: Amendment, evidence: Option<&str>) -> Result<()> {
    use Status::{Acknowledged, Acted, Open, Resolved};
    if !matches!(to, Amendment::Status(Acknowledged | Acted | Resolved)) {
        return Err(ItemError::PersonOnly("drop, reopen or correct an item").into());
    }
    let is_own = item.marked_by.as_deref() == Some(agent);
    let reason = match evidence.unwrap_or_default().trim().chars().count() {
        _ if item.kind == Kind::Parameter => NotForAgents::Rule,
        _ if item.weight == Weight::Retracted => NotForAgents::Retracted,
        _ if !matches!(item.status, Open | Acknowledged) && !is_own => {
            NotForAgents::Closed(item.status)
        }
        0 => NotForAgents::NoEvidence,
        1..=LONGEST_EVIDENCE => return Ok(()),
        _ => NotForAgents::LongEvidence(LONGEST_EVIDENCE),
    };
    Err(ItemError::NotMarked { item: item.id.clone(), reason }.into())
}

/// The live sayings of the rules `ended` that are not among them.
fn left_binding(index: &Index, ended: &[ItemRow]) -> Result<Vec<ItemId>> {
    let mut left = Vec::new();
    for item in ended {
        for ItemRow { id, .. } in other_sayings(index, item)? {
            if ended.iter().all(|item| item.id != id)
                && !left.contains(&id)
                && views::is_live(index, &id)?
            {
                left.push(id);
            }
        }
    }
    Ok(left)
}

#[derive(Debug, Serialize)]
pub struct Linked {
    pub item_id: ItemId,
    pub relation: Relation,
    pub other_item_id: ItemId,
    /// The sayings of a superseded rule that `only` left.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub still_binding: Vec<ItemId>,
}

/// Records that `id` has `relation` to the one item of `request`.
pub fn link(
    ledger: &mut Ledger,
    id: &str,
    relation: Relation,
    request: &Request,
) -> Result<Written<Linked>> {
    ledger.write(|ledger, tx| {
        let (mut decisions, mut linked, _, other) = ends(ledger, tx, id, relation, request)?;
        if request.only && relation == Relation::Supersedes {
            linked.still_binding = left_binding(ledger.index(), std::slice::from_ref(&other))?;
            linked.still_binding.retain(|id| *id != linked.item_id);
        }
        decisions.relate(request, &linked.item_id, relation, other)?;
        decisions.finish("link").map(|()| linked)
    })
}

/// Takes back what [`link`] recorded, between whichever sayings of the two it was.
pub fn unlink(
    ledger: &mut Ledger,
    id: &str,
    relation: Relation,
    request: &Request,
) -> Result<Written<Linked>> {
    ledger.write(|ledger, tx| {
        let (mut decisions, linked, item, other) = ends(ledger, tx, id, relation, request)?;
        let others = request.sayings(ledger.index(), other)?;
        for item in request.sayings(ledger.index(), item)? {
            for other in &others {
                decisions.unlink(&item.id, relation, &other.id, request.why)?;
            }
        }
        decisions.finish("unlink").map(|()| linked)
    })
}

fn ends<'a>(
    ledger: &'a Ledger,
    tx: &'a Transaction,
    id: &str,
    relation: Relation,
    request: &Request,
) -> Result<(Decisions<'a>, Linked, ItemRow, ItemRow), Error> {
    request.by_the_person("link items")?;
    let find = |given| views::item(ledger.index(), &resolve::item(ledger.index(), given)?);
    let (item, other) = (find(id)?, find(request.ids.first().unwrap_or(&""))?);
    let (item_id, other_item_id) = (item.id.clone(), other.id.clone());
    let linked = Linked { item_id, relation, other_item_id, still_binding: Vec::new() };
    Ok((Decisions::new(ledger, tx)?, linked, item, other))
}
