//! What triage puts to the person, a card at a time.

use crate::ops::corpus::triage::{Flagged, Offer, Pair, Triage};
use crate::record::ItemId;

pub enum Card<'a> {
    Pair(&'a Pair),
    Flagged(&'a Flagged),
}

impl Triage {
    /// Pairs come first: a rule that one of them retires needs no review.
    pub fn cards(&self) -> impl Iterator<Item = Card<'_>> {
        self.pairs.iter().map(Card::Pair).chain(self.flagged.iter().map(Card::Flagged))
    }
}

impl Card<'_> {
    pub fn ids(&self) -> Vec<&ItemId> {
        match self {
            Self::Pair(pair) => vec![&pair.older.item.id, &pair.newer.item.id],
            Self::Flagged(flagged) => vec![&flagged.item.id],
        }
    }

    pub fn offers(&self) -> Vec<Offer> {
        match self {
            Self::Pair(pair) => pair.offers(),
            Self::Flagged(flagged) => flagged.offers(),
        }
    }
}
