//! Turns the old rows into records. A value that no record can hold is replaced and listed.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{AUTHOR, Adjusted};
use crate::format::secret;
use crate::guard;
use crate::index::fold;
use crate::index::foreign::Row;
use crate::record::{
    Class, Item, ItemId, Judgement, JudgementId, Kind, Link, Pattern, Place, Prompt, PromptId,
    RecordId, Scope, Status, Weight, text, text_hash,
};
use crate::sources::places::named_place;
use crate::sources::thread::UNRECORDED;
use crate::sources::{date, files};

/// The last columns of each are only in heeded's own SQLite export, which is read the same way.
pub const PROMPT: [&str; 10] = [
    "id",
    "at",
    "text_raw",
    "text_clean",
    "context",
    "session",
    "source_file",
    "project",
    "reply",
    "machine",
];
pub const ITEM: [&str; 14] = [
    "id",
    "prompt_id",
    "kind",
    "body",
    "weight",
    "status",
    "status_reason",
    "resolved_to",
    "acked_at",
    "topic",
    "quote",
    "scope",
    "class",
    "broken_by",
];
pub const LINK: [&str; 3] = ["item_id", "other_item_id", "relation"];

const LOST: &str = "(The earlier corpus has items of this prompt, but not its words.)";

pub struct Rows {
    file: String,
    /// The time of a prompt that has none.
    saved: Timestamp,
    places: HashMap<Option<String>, Place>,
    prompts: Vec<Prompt>,
    positions: HashMap<PromptId, usize>,
    /// By the position of their prompt.
    items: BTreeMap<usize, Vec<Item>>,
    about: HashMap<ItemId, (String, Timestamp)>,
    links: Vec<Link>,
    adjusted: Vec<Adjusted>,
}

impl Rows {
    pub fn new(file: String, saved: Timestamp) -> Self {
        Self {
            file,
            saved,
            places: HashMap::new(),
            prompts: Vec::new(),
            positions: HashMap::new(),
            items: BTreeMap::new(),
            about: HashMap::new(),
            links: Vec::new(),
            adjusted: Vec::new(),
        }
    }

    pub fn prompt(&mut self, row: Row<10>) {
        let [id, at, text_raw, text_clean, context, session, source_file, project, reply, machine] =
            row;
        let text_raw = secret::redact(&text_raw.unwrap_or_default()).into_owned();
        let id = id.clone().and_then(|id| id.try_into().ok()).unwrap_or_else(|| {
            let made = PromptId::new("mp", &[at.as_deref().unwrap_or_default(), &text_raw]);
            self.adjust(made.as_str(), "id", id, made.clone())
        });
        let at =
            time(at.as_deref()).unwrap_or_else(|| self.adjust(id.as_str(), "at", at, self.saved));
        let place = self
            .places
            .entry(project.clone())
            .or_insert_with(|| named_place(project.as_deref()))
            .clone();
        let source_file = source_file.unwrap_or_else(|| self.file.clone());
        self.positions.insert(id.clone(), self.prompts.len());
        self.prompts.push(Prompt {
            speaker: None,
            id,
            at,
            text_hash: text_hash(&text_raw),
            text_clean: text_clean.filter(|clean| *clean != text_raw),
            text_raw,
            context: context.unwrap_or_else(|| UNRECORDED.to_owned()),
            reply,
            steps: 0,
            copy_of: None,
            edition: 0,
            replied_at: None,
            ended: true,
            machine,
            channel: None,
            place,
            session: session.unwrap_or_else(|| files::stem(Path::new(&source_file))),
            turn: self.prompts.len().try_into().unwrap_or(u32::MAX),
            source: fold::LEGACY.to_owned(),
            source_file,
        });
    }

    pub fn item(&mut self, row: Row<14>) {
        let [
            id,
            prompt,
            kind,
            body,
            weight,
            status,
            status_reason,
            resolved_to,
            acked_at,
            topic,
            quote,
            scope,
            class,
            broken_by,
        ] = row;
        let position = self.position_of(prompt);
        let (prompt, body) = (&self.prompts[position], body.unwrap_or_default());
        let (made, said_at) = (
            ItemId::new(&prompt.id, self.items.get(&position).map_or(0, Vec::len), &body),
            prompt.at,
        );
        let id = id
            .clone()
            .and_then(|id| id.try_into().ok())
            .unwrap_or_else(|| self.adjust(made.as_str(), "id", id, made.clone()));
        // A preference is a weight today, and what has that weight is a parameter.
        let is_preference =
            kind.as_deref().is_some_and(|kind| kind.parse().ok() == Some(Weight::Preference));
        let otherwise = if is_preference { Kind::Parameter } else { Kind::Thought };
        let kind = self.word(&id, "kind", kind, otherwise);
        let item = Item {
            kind,
            // A record leaves out the default class.
            class: (class.and_then(|class| class.parse::<Class>().ok()))
                .filter(|class| class.kind() == kind && *class != Class::Rule),
            broken_by: broken_by.map_or(Vec::new(), |json| self.patterns(&id, json)),
            weight: self.word(&id, "weight", weight, Weight::Preference),
            status: status.map_or(Status::Open, |status| {
                self.word(&id, "status", Some(status), Status::NeedsReview)
            }),
            scope: scope.and_then(|scope| scope.parse().ok()).unwrap_or(Scope::Project),
            acked_at: acked_at.and_then(|at| {
                time(Some(&at)).or_else(|| {
                    self.adjust(id.as_str(), "acked_at", Some(at), "nothing").parse().ok()
                })
            }),
            id,
            body,
            status_reason,
            resolved_to,
            topic,
            quote,
            suggested_global: false,
            keep: false,
        };
        self.about.insert(item.id.clone(), (excerpt(&item.body), said_at));
        self.items.entry(position).or_default().push(item);
    }

    pub fn link(&mut self, [item, other, relation]: Row<3>) {
        let ends = [&item, &other].map(|id| ItemId::try_from(id.clone().unwrap_or_default()));
        let ([Ok(item), Ok(other)], Ok(relation)) =
            (ends, relation.as_deref().unwrap_or_default().parse::<crate::record::Relation>())
        else {
            let link = format!("{} to {}", item.unwrap_or_default(), other.unwrap_or_default());
            self.adjust(&link, "relation", relation, "no link");
            return;
        };
        let [(about, at), (other_about, other_at)] =
            [&item, &other].map(|id| self.about.get(id).cloned().unwrap_or_default());
        let id = RecordId::new("ln", &[AUTHOR, item.as_str(), relation.as_str(), other.as_str()]);
        // The lowest `seq`, so that whatever the person has decided here comes after it.
        self.links.push(Link {
            id,
            item,
            about,
            relation,
            other,
            other_about,
            why: None,
            by: AUTHOR.to_owned(),
            at: at.max(other_at),
            seq: 0,
        });
    }

    /// A judgement takes its prompt's time, so it stands before any that heeded made of that prompt.
    pub fn finish(self) -> (Vec<Prompt>, Vec<Judgement>, Vec<Link>, Vec<Adjusted>) {
        let judgement = |(position, items): (usize, Vec<Item>)| {
            let prompt: &Prompt = &self.prompts[position];
            let content = serde_json::to_string(&items).expect("items are plain data");
            Judgement {
                id: JudgementId::new(&[AUTHOR, prompt.id.as_str(), &content]),
                prompt: prompt.id.clone(),
                said: excerpt(&prompt.text_raw),
                keep: false,
                items,
                text_clean: prompt.text_clean.clone(),
                closes: Vec::new(),
                noise: false,
                replaces: Vec::new(),
                at: prompt.at,
                by: AUTHOR.to_owned(),
                run: None,
            }
        };
        let judgements = self.items.into_iter().map(judgement).collect();
        (self.prompts, judgements, self.links, self.adjusted)
    }

    /// An item whose prompt was deleted gets one that says so.
    fn position_of(&mut self, prompt: Option<String>) -> usize {
        let id = prompt
            .and_then(|id| id.try_into().ok())
            .unwrap_or_else(|| PromptId::new("mp", &[LOST]));
        if !self.positions.contains_key(&id) {
            let mut row: Row<10> = Default::default();
            row[..3].clone_from_slice(
                &[id.to_string(), self.saved.to_string(), LOST.to_owned()].map(Some),
            );
            self.prompt(row);
            self.adjust(id.as_str(), "text_raw", None, "a note that says so");
        }
        self.positions[&id]
    }

    fn patterns(&mut self, id: &ItemId, json: String) -> Vec<Pattern> {
        let patterns = serde_json::from_str::<Vec<Pattern>>(&json).ok();
        patterns.filter(|all| all.iter().all(|it| guard::validate(it).is_ok())).unwrap_or_else(
            || {
                self.adjust(id.as_str(), "broken_by", Some(json), "no patterns");
                Vec::new()
            },
        )
    }

    fn word<W: FromStr + ToString>(
        &mut self,
        id: &ItemId,
        column: &'static str,
        cell: Option<String>,
        otherwise: W,
    ) -> W {
        let word = cell.as_deref().and_then(|word| word.parse().ok());
        word.unwrap_or_else(|| self.adjust(id.as_str(), column, cell, otherwise))
    }

    fn adjust<T: ToString>(
        &mut self,
        id: &str,
        column: &'static str,
        was: Option<String>,
        now: T,
    ) -> T {
        self.adjusted.push(Adjusted { id: id.to_owned(), column, was, now: now.to_string() });
        now
    }
}

/// The column is Unix seconds by definition, however small. SQLite's own text times are UTC.
fn time(cell: Option<&str>) -> Option<Timestamp> {
    match cell?.parse::<f64>() {
        Ok(seconds) if seconds.abs() < 1e11 => Timestamp::from_second(seconds as i64).ok(),
        _ => Some(date::single(cell?).ok()?.timestamp(&TimeZone::UTC)),
    }
}

fn excerpt(words: &str) -> String {
    text::excerpt(&secret::redact(words), text::EXCERPT)
}
