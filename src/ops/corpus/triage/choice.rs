//! What the person may decide about a pair or a flagged item, and recording it.

use serde::{Deserialize, Serialize};

use super::{Flagged, Pair};
use crate::error::{ItemError, Result};
use crate::index::Index;
use crate::index::query::items;
use crate::ledger::{Ledger, Written};
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{Amendment, Decisions, Request, views};
use crate::record::{Decision, ItemId, Relation, Scope, Status, Weight, text};

const WHY: Option<&str> = Some("decided in triage");

/// Each of these settles what it is about. Of a pair, it names each side's newest rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "choice", rename_all = "snake_case")]
pub enum Choice {
    Supersedes {
        item: ItemId,
        other: ItemId,
    },
    Conflicts {
        item: ItemId,
        other: ItemId,
    },
    BothStand {
        item: ItemId,
        other: ItemId,
    },
    /// With this weight, `item` is no longer at odds with `other`.
    Reweigh {
        item: ItemId,
        weight: Weight,
        other: ItemId,
    },
    Keep {
        item: ItemId,
    },
    Weigh {
        item: ItemId,
        weight: Weight,
    },
    Reword {
        item: ItemId,
        body: String,
    },
    MakeGlobal {
        item: ItemId,
    },
}

/// A choice as it is put to the person.
#[derive(Clone, Debug)]
pub struct Offer {
    pub key: char,
    pub label: String,
    pub choice: Choice,
}

fn offer(key: char, label: impl ToString, choice: Choice) -> Offer {
    Offer { key, label: label.to_string(), choice }
}

fn other_weight(weight: Weight) -> (Weight, &'static str) {
    match weight {
        Weight::Hard => (Weight::Preference, "a preference"),
        _ => (Weight::Hard, "hard"),
    }
}

impl Pair {
    pub fn offers(&self) -> Vec<Offer> {
        let (older, newer) = (|| self.older.item.id.clone(), || self.newer.item.id.clone());
        let (for_older, older_is) = other_weight(self.older.item.weight);
        let (for_newer, newer_is) = other_weight(self.newer.item.weight);
        let reweigh = |item, weight, other| Choice::Reweigh { item, weight, other };
        vec![
            offer('s', "newer supersedes", Choice::Supersedes { item: newer(), other: older() }),
            offer('o', "older supersedes", Choice::Supersedes { item: older(), other: newer() }),
            offer('c', "they conflict", Choice::Conflicts { item: newer(), other: older() }),
            offer('b', "both stand", Choice::BothStand { item: newer(), other: older() }),
            offer('1', format!("older is {older_is}"), reweigh(older(), for_older, newer())),
            offer('2', format!("newer is {newer_is}"), reweigh(newer(), for_newer, older())),
            offer('3', "retract older", reweigh(older(), Weight::Retracted, newer())),
            offer('4', "retract newer", reweigh(newer(), Weight::Retracted, older())),
        ]
    }
}

impl Flagged {
    /// [`Choice::Reword`] is open to the person too, but needs their words.
    pub fn offers(&self) -> Vec<Offer> {
        let item = || self.item.id.clone();
        let (weight, it_is) = other_weight(self.item.weight);
        let mut offers = vec![
            offer('k', "keep as it is", Choice::Keep { item: item() }),
            offer('w', format!("it is {it_is}"), Choice::Weigh { item: item(), weight }),
            offer('r', "retract", Choice::Weigh { item: item(), weight: Weight::Retracted }),
        ];
        if self.item.suggested_global && self.item.scope == Scope::Project {
            offers.push(offer('g', "make it global", Choice::MakeGlobal { item: item() }));
        }
        offers
    }
}

impl Choice {
    /// The rule that no longer stands after this, so that there is nothing more to ask about it.
    pub fn retires(&self) -> Option<&ItemId> {
        match self {
            Self::Supersedes { other: item, .. }
            | Self::Reweigh { item, weight: Weight::Retracted, .. }
            | Self::Weigh { item, weight: Weight::Retracted } => Some(item),
            _ => None,
        }
    }

    /// The item on which the two would take each other back.
    pub fn cancels<'a>(&'a self, other: &'a Self) -> Option<&'a ItemId> {
        let spoils = |one: &Self, other: &Self| match (one.weight(), other) {
            (Some(weight), _) if other.weight().is_some_and(|it| it != weight) => true,
            (
                Some(Weight::Retracted),
                Self::Supersedes { .. } | Self::Reword { .. } | Self::Keep { .. },
            ) => true,
            _ => matches!((one, other), (Self::Keep { .. }, Self::Reword { .. })),
        };
        (self.item() == other.item() && (spoils(self, other) || spoils(other, self)))
            .then(|| self.item())
    }

    fn item(&self) -> &ItemId {
        let (Self::Supersedes { item, .. }
        | Self::Conflicts { item, .. }
        | Self::BothStand { item, .. }
        | Self::Reweigh { item, .. }
        | Self::Keep { item }
        | Self::Weigh { item, .. }
        | Self::Reword { item, .. }
        | Self::MakeGlobal { item }) = self;
        item
    }

    fn weight(&self) -> Option<Weight> {
        if let Self::Reweigh { weight, .. } | Self::Weigh { weight, .. } = self {
            Some(*weight)
        } else {
            None
        }
    }
}

#[derive(Serialize)]
pub struct Settled {
    choices: Vec<Choice>,
}

/// Records all of `choices` in one commit.
pub fn settle(ledger: &mut Ledger, choices: &[Choice]) -> Result<Written<Settled>> {
    let mut pairs = choices
        .iter()
        .enumerate()
        .flat_map(|(n, one)| choices[..n].iter().zip(std::iter::repeat(one)));
    if let Some(item) = pairs.find_map(|(earlier, later)| earlier.cancels(later)) {
        return Err(ItemError::Cancelling(item.clone()).into());
    }
    ledger.write(|ledger, tx| {
        let mut decisions = Decisions::new(ledger, tx)?;
        choices.iter().try_for_each(|choice| record(ledger.index(), &mut decisions, choice))?;
        decisions.finish("triage").map(|()| Settled { choices: choices.to_vec() })
    })
}

fn record(index: &Index, decisions: &mut Decisions, choice: &Choice) -> Result<()> {
    let request = Request { why: WHY, ..Request::default() };
    let (item, to) = match choice {
        Choice::Supersedes { item, other } => {
            return decisions.relate(
                &request,
                item,
                Relation::Supersedes,
                views::item(index, other)?,
            );
        }
        Choice::Conflicts { item, other } => {
            return decisions.link(item, Relation::ConflictsWith, other, WHY).map(drop);
        }
        Choice::BothStand { item, other } => return both_stand(index, decisions, item, other),
        Choice::Keep { item } => return confirm(index, decisions, item),
        Choice::Reweigh { item, weight, .. } | Choice::Weigh { item, weight } => {
            (item, Amendment::Weight(*weight))
        }
        Choice::Reword { item, body } => (item, Amendment::Wording(body)),
        Choice::MakeGlobal { item } => (item, Amendment::Scope(Scope::Global)),
    };
    decisions.amend(&request, views::item(index, item)?, to)?;
    match choice {
        Choice::Reweigh { weight: Weight::Retracted, .. } => Ok(()),
        Choice::Reweigh { other, .. } => both_stand(index, decisions, item, other),
        _ => confirm(index, decisions, item),
    }
}

fn both_stand(index: &Index, decisions: &mut Decisions, a: &ItemId, b: &ItemId) -> Result<()> {
    if a == b {
        return Err(ItemError::NoPair(a.clone()).into());
    }
    if !items::both_stand(index, a, b)? {
        let body = |id| views::item(index, id).map(|item| text::excerpt(&item.body, 110));
        let about = format!("{} (and) {}", body(a)?, body(b)?);
        let line = format!("Let {} and {} both stand", short(a.as_str()), short(b.as_str()));
        let decision = Decision::BothStand { item: a.clone(), other: b.clone() };
        decisions.record(decision, &about, WHY, line);
    }
    Ok(())
}

fn confirm(index: &Index, decisions: &mut Decisions, id: &ItemId) -> Result<()> {
    let item = views::item(index, id)?;
    if item.status == Status::NeedsReview {
        decisions.mark(id, Status::Open, WHY)?;
    }
    if !items::is_confirmed(index, id)? {
        let line = format!("Confirm {}", short(id.as_str()));
        decisions.record(Decision::Confirm { item: item.id }, &item.body, WHY, line);
    }
    Ok(())
}
