//! States a rule directly: a prompt and its parameter, with no model.

use super::resolve::short;
use crate::error::{Error, Result};
use crate::format::secret;
use crate::index::query::views::Filter;
use crate::index::query::{items, rules};
use crate::ledger::Ledger;
use crate::record::text::{self, EXCERPT};
use crate::record::{
    Item, ItemId, Judgement, JudgementId, Kind, Place, Prompt, PromptId, Scope, Weight, text_hash,
};
use crate::store::{Message, Transaction};

const SOURCE: &str = "remember";

pub struct Rule {
    pub text: String,
    pub weight: Weight,
    pub scope: Scope,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
    pub place: Place,
}

/// Returns the rule's id. If the very same rule is live already, nothing is written.
pub fn remember(ledger: &Ledger, tx: &Transaction, rule: Rule) -> Result<ItemId> {
    let words = secret::redact(&rule.text).into_owned();
    if words.trim().is_empty() {
        return Err(Error::Invalid("the rule is blank".to_owned()));
    }
    let (index, by) = (ledger.index(), ledger.store().user());
    let project = index.project_of(&rule.place)?;
    let live = rules::live_rules(index, &Filter { project: project.clone(), ..Filter::default() })?;
    let is_same = |known: &rules::LiveRule| {
        (known.body.as_str(), known.weight, known.scope, &known.resolved_to)
            == (words.trim(), rule.weight, rule.scope, &rule.resolved_to)
            && (known.scope == Scope::Global || known.project == project)
    };
    if let Some(known) = live.into_iter().find(is_same) {
        return Ok(known.id);
    }
    let base = ledger.snapshot().commit.map(|commit| commit.to_string()).unwrap_or_default();
    let id = PromptId::new("rm", &[&words, &tx.now().to_string(), &by, &base]);
    let item = Item {
        resolved_to: rule.resolved_to,
        topic: rule.topic,
        quote: Some(words.trim().to_owned()),
        scope: rule.scope,
        ..Item::new(&id, 0, Kind::Parameter, words.trim().to_owned(), rule.weight)
    };
    let item_id = item.id.clone();
    let judgement = Judgement {
        id: JudgementId::new(&[item.id.as_str()]),
        prompt: id.clone(),
        said: text::excerpt(&words, EXCERPT),
        keep: false,
        items: vec![item],
        text_clean: None,
        noise: false,
        replaces: Vec::new(),
        at: tx.now(),
        by,
        run: None,
    };
    let prompt = Prompt {
        id,
        at: tx.now(),
        text_hash: text_hash(&words),
        text_raw: words,
        text_clean: None,
        context: "(Stated directly, with `heeded remember`.)".to_owned(),
        reply: None,
        steps: 0,
        replied_at: None,
        ended: true,
        machine: None,
        channel: None,
        place: rule.place,
        session: SOURCE.to_owned(),
        turn: items::turns_in(index, SOURCE)?,
        source: SOURCE.to_owned(),
        source_file: String::new(),
    };
    tx.add(SOURCE, &[prompt])?;
    tx.add(SOURCE, &[judgement])?;
    tx.describe(Message::new(SOURCE, format!("Remember {}", short(item_id.as_str()))));
    Ok(item_id)
}
