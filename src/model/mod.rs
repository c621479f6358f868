//! Language models behind one trait, and a [`Client`] that adds retries and spending caps.

mod backend;
mod budget;
mod client;
mod error;
mod price;
mod reply;
mod schema;
mod settings;

pub use budget::{Caps, Usage};
pub use client::Client;
pub use error::Error;
pub use price::Price;
pub use reply::{Ending, Reply};
pub use settings::{Backend, Settings};

use serde::Serialize;
use serde_json::Value;

use crate::tokens::estimate_tokens;

/// Set for every program that runs as the model, so that heeded's own hooks ignore it.
pub const MODEL_CALL_ENV: &str = "HEEDED_MODEL_CALL";

/// One way of reaching a model. It makes a single attempt; [`Client`] decides about another.
pub trait Model: Send + Sync {
    /// What the ledger records as the author, such as `claude/sonnet`. It holds no secret.
    fn name(&self) -> String;

    /// Where the words go, for the person who is asked to agree.
    fn destination(&self) -> String;

    /// Input tokens that the backend adds to every request.
    fn overhead_tokens(&self) -> u64 {
        0
    }

    fn complete(&self, request: &Request) -> Result<Reply, Error>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    Judge,
    Librarian,
}

/// One question for a model. Serialised, it is what `--model-command` reads on stdin.
#[derive(Clone, Debug, Serialize)]
pub struct Request {
    pub task: Task,
    pub system: String,
    pub input: Value,
    /// The items that a judge may close.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<Value>,
    /// A shorter message that stands for `input` and `open`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The JSON Schema of the answer, an array. Each backend adapts it to its provider.
    pub schema: Value,
    /// A guess at the answer's length, for estimates and caps. It does not limit the answer.
    #[serde(skip)]
    pub expected_output_tokens: u64,
}

impl Request {
    /// What a model is sent after the instructions.
    pub fn message(&self) -> String {
        self.text.clone().unwrap_or_else(|| self.input.to_string())
    }

    /// An estimate that covers the instructions, the message and the schema.
    pub fn input_tokens(&self) -> u64 {
        estimate_tokens(&self.system)
            + estimate_tokens(&self.message())
            + estimate_tokens(&self.schema.to_string())
    }
}
