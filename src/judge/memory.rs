//! What earlier judgements, in the ledger and in this run, tell later calls.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::vocabulary::Vocabulary;
use super::{brief, cut};
use crate::format::judged::Entry;
use crate::format::secret;
use crate::format::terms::terms;
use crate::index::query::judging::{Name, OpenItem, PromptRow};
use crate::record::{Class, ItemId, Kind, Status, Weight};

#[derive(Default)]
pub struct Memory {
    pub(super) vocabulary: Vocabulary,
    pub(super) open: OpenItems,
}

impl Memory {
    /// `names` go from the oldest to the newest.
    pub fn new(names: impl IntoIterator<Item = Name>, open: Vec<OpenItem>) -> Self {
        let mut vocabulary = Vocabulary::default();
        names.into_iter().for_each(|name| vocabulary.learn(&name));
        Self { vocabulary, open: OpenItems(open) }
    }

    pub(super) fn learn(&mut self, prompt: &PromptRow, entry: &Entry) {
        let is_closed =
            |item: &OpenItem| entry.closes.iter().any(|it| it.item_id == item.id.as_str());
        self.open.0.retain(|item| !(is_closed(item) && item.precedes(prompt)));
        for (n, item) in entry.items.iter().enumerate() {
            let status = item.status.unwrap_or_default();
            if status == Status::Dropped || item.weight == Weight::Retracted {
                continue;
            }
            let body = secret::redact(&item.body).into_owned();
            let class = item.class.or((item.kind == Kind::Parameter).then_some(Class::Rule));
            self.vocabulary.learn(&Name {
                project: prompt.project.clone(),
                cwd: None,
                class,
                resolved_to: item.resolved_to.clone(),
                topic: item.topic.clone(),
                body: body.clone(),
                times: 1,
            });
            if status == Status::Open && class.is_none() && item.kind != Kind::Thought {
                let id = ItemId::new(&prompt.id, n, &body);
                let PromptRow { project, session, at, turn, .. } = prompt.clone();
                let (item_id, kind) = (id.clone(), item.kind);
                self.open.0.push(OpenItem { id, item_id, kind, body, project, session, at, turn });
            }
        }
    }
}

/// The work and the questions that a later prompt may close.
#[derive(Default)]
pub(super) struct OpenItems(Vec<OpenItem>);

impl OpenItems {
    /// Work is mostly finished soon or not at all, so these are always offered.
    const LATEST: usize = 8;

    /// The items that `prompts` are likeliest to close, within `tokens` and in the order of saying:
    /// the latest, then those with most of their words in these turns.
    pub fn offer(&self, prompts: &[&PromptRow], tokens: u64) -> Vec<&OpenItem> {
        let is_closable = |item: &&OpenItem| prompts.iter().any(|prompt| item.precedes(prompt));
        let mut items: Vec<&OpenItem> = self.0.iter().filter(is_closable).collect();
        items.sort_by_key(|item| Reverse((item.at, item.turn)));
        if let Some(older) = items.get_mut(Self::LATEST..) {
            let texts =
                prompts.iter().flat_map(|it| [Some(&it.text_raw), it.reply.as_ref()]).flatten();
            let heard: HashSet<String> =
                texts.flat_map(|text| terms(&cut::middle(text, 1000))).collect();
            older.sort_by_cached_key(|item| {
                let own = terms(&item.body);
                Reverse(
                    10 * own.iter().filter(|term| heard.contains(*term)).count() / (own.len() + 1),
                )
            });
        }
        let shown = items.into_iter().map(|item| (brief::item(item).to_string(), item));
        let mut items =
            Vec::from_iter(cut::within(shown, tokens, |it| &it.0).into_iter().map(|it| it.1));
        items.sort_by_key(|item| (item.at, item.turn));
        items
    }
}
