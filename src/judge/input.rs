//! What the model is shown.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::cut;
use super::retry::Waiting;
use super::vocabulary::Vocabulary;
use crate::format::judged::Entry;
use crate::index::query::judging::PromptRow;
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

/// Turns prompts into requests.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub batch_tokens: u64,
    /// Whether to give every column that `extract` prints, or only what a model needs.
    pub whole_rows: bool,
}

impl Writer {
    pub fn request(self, prompts: &[PromptRow], batch: &[Waiting], known: &Vocabulary) -> Request {
        static SCHEMA: LazyLock<Value> =
            LazyLock::new(|| schemars::schema_for!(Vec<Entry>).to_value());
        let said = (batch.iter().map(|waiting| &prompts[waiting.index]))
            .map(|prompt| (prompt.project.as_deref().unwrap_or_default(), &*prompt.text_raw));
        let rows = batch.iter().map(|waiting| {
            let mut row = self.row(&prompts[waiting.index]);
            if !waiting.faults.is_empty() {
                row["faults"] = json!(waiting.faults);
            }
            row
        });
        Request {
            task: Task::Judge,
            system: format!("{INSTRUCTIONS}{}", known.paragraph(said)),
            input: rows.collect(),
            schema: SCHEMA.clone(),
            expected_output_tokens: ANSWER_TOKENS_PER_PROMPT * batch.len() as u64,
        }
    }

    pub fn tokens(self, prompt: &PromptRow) -> u64 {
        estimate_tokens(&self.row(prompt).to_string())
    }

    fn row(self, prompt: &PromptRow) -> Value {
        let room = (self.batch_tokens / 2).min(LONGEST_PROMPT_TOKENS);
        let mut row = json!({
            "id": prompt.id,
            "project": prompt.project,
            "session": prompt.session,
            "context": cut::middle(&prompt.context, room / 2),
            "text_raw": cut::middle(&prompt.text_raw, room),
            "reply": prompt.reply.as_ref().map(|reply| cut::middle(reply, room / 2)),
        });
        if self.whole_rows {
            row["text_clean"] = json!(cut::middle(&prompt.text_clean, room));
            let mut whole = json!(prompt);
            for (column, value) in row.as_object_mut().into_iter().flatten() {
                whole[column] = value.take();
            }
            return whole;
        }
        row
    }
}
