//! Which earlier items an entry may close.

use std::collections::{HashMap, HashSet};

use crate::error::{Error, Result};
use crate::format::judged::EntryClosing;
use crate::format::secret;
use crate::index::Index;
use crate::index::query::judging::{self, Target};
use crate::ops::corpus::resolve;
use crate::record::text::{self, EXCERPT};
use crate::record::{Closing, Judgement, Kind, PromptId};

#[derive(Debug, thiserror::Error)]
pub enum Unclosable {
    #[error("is unknown: no item in the ledger has it")]
    Unknown,
    #[error(transparent)]
    Ambiguous(Error),
    #[error("is a parameter, which stands until the person retracts it")]
    Parameter,
    #[error("was not said before this prompt, and only an earlier item can be closed")]
    NotEarlier,
    #[error("belongs to another project")]
    OtherProject,
}

/// The items that a load has added so far, which the index does not have yet.
#[derive(Default)]
pub struct Closings {
    added: HashMap<String, Target>,
    /// The only ones that are worth keeping, if that is known.
    pub wanted: Option<HashSet<String>>,
}

impl Closings {
    pub fn note(&mut self, judgement: &Judgement) {
        let is_wanted = |id: &str| self.wanted.as_ref().is_none_or(|wanted| wanted.contains(id));
        for item in judgement.items.iter().filter(|item| is_wanted(item.id.as_str())) {
            let (id, prompt_id, body) =
                (item.id.clone(), judgement.prompt.clone(), item.body.clone());
            self.added
                .insert(id.as_str().to_owned(), Target { id, prompt_id, kind: item.kind, body });
        }
    }

    pub fn check(
        &self,
        index: &Index,
        prompt: &PromptId,
        EntryClosing { item_id, status, evidence }: EntryClosing,
    ) -> Result<Result<Closing, Unclosable>> {
        let target = match (self.added.get(&item_id), resolve::item(index, &item_id)) {
            (Some(added), _) => Some(added.clone()),
            (None, Ok(id)) => judging::target(index, &id)?,
            (None, Err(Error::UnknownId { .. })) => None,
            (None, Err(error @ Error::AmbiguousId { .. })) => {
                return Ok(Err(Unclosable::Ambiguous(error)));
            }
            (None, Err(error)) => return Err(error),
        };
        let Some(target) = target else { return Ok(Err(Unclosable::Unknown)) };
        let moment = |prompt: &PromptId| judging::moment(index, prompt.as_str());
        Ok(match moment(&target.prompt_id)?.zip(moment(prompt)?) {
            None => Err(Unclosable::Unknown),
            Some(_) if target.kind == Kind::Parameter => Err(Unclosable::Parameter),
            Some((then, now)) if then.project != now.project => Err(Unclosable::OtherProject),
            Some((then, now)) if !then.is_before(&now) => Err(Unclosable::NotEarlier),
            Some(_) => Ok(Closing {
                item: target.id,
                about: text::excerpt(&target.body, EXCERPT),
                status,
                evidence: secret::redact(&evidence).into_owned(),
                keep: false,
            }),
        })
    }
}
