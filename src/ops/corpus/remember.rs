//! States a rule directly: a prompt and its parameter, with no model.

use serde::Serialize;

use super::projects::{self, UnknownProject};
use super::resolve::{self, short};
use super::views::{self, ItemRow};
use super::{Decisions, Request};
use crate::error::{ItemError, Result};
use crate::format::secret;
use crate::index::Index;
use crate::index::query::items;
use crate::ledger::{Ledger, Written};
use crate::ops::guard;
use crate::record::text::{self, EXCERPT};
use crate::record::{
    Class, Item, ItemId, Judgement, JudgementId, Kind, Pattern, Place, Prompt, PromptId, Relation,
    Scope, Weight, text_hash,
};
use crate::store::{Message, Transaction};

const SOURCE: &str = "remember";

#[derive(Clone)]
pub struct Rule {
    pub text: String,
    pub class: Class,
    pub weight: Weight,
    pub scope: Scope,
    pub resolved_to: Option<String>,
    pub topic: Option<String>,
    /// None leaves a rule that was stated before with the patterns that it has.
    pub broken_by: Option<Vec<Pattern>>,
    pub place: Place,
}

#[derive(Serialize)]
pub struct Remembered {
    pub id: ItemId,
    pub project: Option<String>,
    /// Set if the project was given by a name that nothing was said in, so no agent may be told the rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unknown_project: Option<UnknownProject>,
}

/// If the very same rule is live already, nothing is written.
pub fn remember(ledger: &mut Ledger, rule: &Rule) -> Result<Written<Remembered>> {
    ledger.write(|ledger, tx| {
        let (index, id) = (ledger.index(), state(ledger, tx, rule.clone())?.id);
        tx.describe(Message::new(SOURCE, format!("Remember {}", short(id.as_str()))));
        let project = index.project_of(&rule.place)?;
        let named = project
            .as_ref()
            .filter(|_| rule.place.project.is_some() && rule.scope == Scope::Project);
        let unknown_project =
            named.map(|name| projects::unknown(index, name)).transpose()?.flatten();
        Ok(Remembered { id, project, unknown_project })
    })
}

/// States `text` as a rule that supersedes those of `request`, and binds where and as the first did.
pub fn replace(ledger: &mut Ledger, request: &Request, text: &str) -> Result<Written<ItemId>> {
    request.by_the_person("replace a rule")?;
    ledger.write(|ledger, tx| {
        let index = ledger.index();
        let replaced = request.items(index)?;
        let old = replaced.first().ok_or(ItemError::Blank("id"))?;
        if text.trim() == old.body {
            return Err(ItemError::SameRule(old.id.clone()).into());
        }
        let rule = Rule { text: text.to_owned(), resolved_to: None, ..Rule::like(old) };
        let new = state(ledger, tx, rule)?;
        let mut decisions = Decisions::new(ledger, tx)?.knowing(&new);
        for old in replaced.iter().cloned() {
            decisions.relate(request, &new.id, Relation::Supersedes, old)?;
        }
        decisions.finish("link")?;
        let (new_id, old_id) = (short(new.id.as_str()), short(old.id.as_str()));
        tx.describe(Message::new(SOURCE, format!("Remember {new_id}, which supersedes {old_id}")));
        Ok(new.id)
    })
}

impl Rule {
    /// A hard rule in the words of a habit, or of any other item, for the project that it was said in.
    pub fn from_item(index: &Index, given: &str) -> Result<Self> {
        let item = views::item(index, &resolve::item(index, given)?)?;
        match item.class {
            Some(Class::Exception) => Err(ItemError::Exception(item.id).into()),
            _ => Ok(Self { weight: Weight::Hard, ..Self::like(&item) }),
        }
    }

    /// A hard rule for the project of `place`.
    pub fn at(place: Place) -> Self {
        let (class, weight, scope) = (Class::Rule, Weight::Hard, Scope::Project);
        Self {
            text: String::new(),
            class,
            weight,
            scope,
            resolved_to: None,
            topic: None,
            broken_by: None,
            place,
        }
    }

    /// The rule that says what `item` does, where it does.
    fn like(item: &ItemRow) -> Self {
        Self {
            text: item.body.clone(),
            class: item.class.filter(|class| *class == Class::Decision).unwrap_or(Class::Rule),
            weight: if item.weight == Weight::Preference { item.weight } else { Weight::Hard },
            scope: item.scope,
            resolved_to: item.resolved_to.clone(),
            topic: item.topic.clone(),
            broken_by: None,
            place: Place { project: item.project.clone(), ..Place::default() },
        }
    }
}

/// Adds the records of `rule`, unless it was stated just so before and is live. Returns its item.
fn state(ledger: &Ledger, tx: &Transaction, rule: Rule) -> Result<Item> {
    let words = secret::redact(&rule.text).into_owned();
    if words.trim().is_empty() {
        return Err(ItemError::Blank("rule").into());
    }
    let (index, by) = (ledger.index(), ledger.store().user());
    let base = ledger.snapshot().commit.map(|commit| commit.to_string()).unwrap_or_default();
    let id = PromptId::new("rm", &[&words, &tx.now().to_string(), &by, &base]);
    let item = Item {
        resolved_to: rule.resolved_to,
        topic: rule.topic,
        quote: Some(words.trim().to_owned()),
        scope: rule.scope,
        broken_by: rule.broken_by.clone().unwrap_or_default(),
        class: Some(rule.class).filter(|class| *class != Class::Rule),
        ..Item::new(&id, 0, Kind::Parameter, words.trim().to_owned(), rule.weight)
    };
    if let Some(id) =
        items::stated(index, SOURCE, &item, index.project_of(&rule.place)?.as_deref())?
    {
        if let Some(patterns) = &rule.broken_by {
            guard::set_patterns(ledger, tx, &id, patterns)?;
        }
        return Ok(Item { id, ..item });
    }
    let judgement = Judgement {
        id: JudgementId::new(&[item.id.as_str()]),
        prompt: id.clone(),
        said: text::excerpt(&words, EXCERPT),
        keep: false,
        items: vec![item.clone()],
        text_clean: None,
        closes: Vec::new(),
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
        copy_of: None,
        edition: 0,
        replied_at: None,
        ended: true,
        machine: None,
        channel: None,
        place: rule.place,
        speaker: ledger.speaker()?,
        session: SOURCE.to_owned(),
        turn: items::turns_in(index, SOURCE)?,
        source: SOURCE.to_owned(),
        source_file: String::new(),
    };
    tx.add(SOURCE, &[prompt])?;
    tx.add(SOURCE, &[judgement])?;
    Ok(item)
}
