//! What the model is shown.

use std::sync::LazyLock;

use schemars::transform::RecursiveTransform;
use schemars::{Schema, generate::SchemaSettings};
use serde_json::{Value, json};

use super::memory::Memory;
use super::retry::Waiting;
use super::{brief, cut};
use crate::clock;
use crate::format::judged::Entry;
use crate::index::query::judging::{OpenItem, PromptRow};
use crate::model::{Request, Task};
use crate::record::digest;
use crate::tokens::estimate_tokens;

const INSTRUCTIONS: &str = include_str!("prompt.md");

/// No one prompt is given more than this, however large a batch may be.
const LONGEST_PROMPT_TOKENS: u64 = 4000;
const ANSWER_TOKENS_PER_PROMPT: u64 = 150;

/// Changes whenever the instructions do, so a ledger shows which wording made each judgement.
pub fn prompt_version() -> String {
    digest(&[&INSTRUCTIONS.replace('\r', "")])[..8].to_owned()
}

/// The instructions explain each field, so the schema need not be paid for doing it again.
static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    let bare = RecursiveTransform(|schema: &mut Schema| _ = schema.remove("description"));
    let generator = SchemaSettings::default().with_transform(bare).into_generator();
    generator.into_root_schema_for::<Vec<Entry>>().to_value()
});

/// Turns a run's prompts into requests.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    pub prompts: &'a [PromptRow],
    pub batch_tokens: u64,
}

impl Writer<'_> {
    /// `afterwards` are the prompts that follow, where no later call will get to close these.
    pub fn request(self, batch: &[Waiting], afterwards: &[usize], memory: &Memory) -> Request {
        let prompts: Vec<&PromptRow> = batch.iter().map(|w| &self.prompts[w.index]).collect();
        let open = memory.open.offer(&prompts, self.batch_tokens / 20);
        let (mut input, mut text) = (Vec::new(), Vec::new());
        for (n, (&prompt, waiting)) in prompts.iter().zip(batch).enumerate() {
            let mut row = heading(prompt, &prompts[..n], &open);
            self.add_words(&mut row, prompt, prompts.get(n + 1).copied());
            let mut whole = self.whole(prompt);
            if !waiting.faults.is_empty() {
                (row["faults"], whole["faults"]) = (json!(waiting.faults), json!(waiting.faults));
            }
            if n + 1 == batch.len() && !afterwards.is_empty() {
                let later = afterwards.iter().map(|&index| brief::turn(&self.prompts[index]));
                row["afterwards"] = cut::within(later, self.batch_tokens / 10, |turn| turn).into();
            }
            input.push(whole);
            text.push(row.to_string());
        }
        Request {
            task: Task::Judge,
            system: format!("{INSTRUCTIONS}{}", memory.vocabulary.paragraph(&prompts)),
            input: input.into(),
            open: Some(json!(open)),
            text: Some(format!("[{}]", text.join(",\n"))),
            schema: SCHEMA.clone(),
            expected_output_tokens: ANSWER_TOKENS_PER_PROMPT * batch.len() as u64,
        }
    }

    /// About what a prompt adds to a request's text.
    pub fn tokens(self, prompt: &PromptRow) -> u64 {
        let mut row = json!({});
        self.add_words(&mut row, prompt, Some(prompt));
        estimate_tokens(&row.to_string())
    }

    fn room(self) -> u64 {
        (self.batch_tokens / 2).min(LONGEST_PROMPT_TOKENS)
    }

    fn add_words(self, row: &mut Value, prompt: &PromptRow, next: Option<&PromptRow>) {
        let next = next.filter(|next| next.session == prompt.session);
        let fields = [
            ("id", prompt.id.to_string()),
            ("source", if prompt.is_written() { prompt.source.clone() } else { String::new() }),
            ("channel", prompt.channel.clone().unwrap_or_default()),
            ("context", brief::context(prompt)),
            ("text_raw", cut::middle(&prompt.text_raw, self.room()).into_owned()),
            ("reply", brief::reply(prompt, next)),
        ];
        for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
            row[name] = value.into();
        }
    }

    /// The row that `extract` prints, for a program that writes its own message.
    fn whole(self, prompt: &PromptRow) -> Value {
        let (mut row, room) = (json!(prompt), self.room());
        for (column, room) in
            [("text_raw", room), ("text_clean", room), ("context", room / 2), ("reply", room / 2)]
        {
            if let Some(text) = row[column].as_str() {
                row[column] = cut::middle(text, room).into_owned().into();
            }
        }
        row
    }
}

/// What is said once, on the first prompt of a project or of a conversation.
fn heading(prompt: &PromptRow, before: &[&PromptRow], open: &[&OpenItem]) -> Value {
    let mut row = json!({});
    if before.last().is_none_or(|last| last.project != prompt.project) {
        row["project"] = json!(prompt.project);
        let own = open.iter().filter(|item| item.project == prompt.project);
        let own = Vec::from_iter(own.map(|item| brief::item(item)));
        if !own.is_empty() {
            row["open"] = own.into();
        }
    }
    if before.last().is_none_or(|last| last.session != prompt.session) {
        row["conversation"] = clock::minute(prompt.at).into();
    }
    row
}
