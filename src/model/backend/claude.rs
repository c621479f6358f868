//! Claude Code's `claude` program, signed in however the user has it.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{anthropic, program};
use crate::model::schema::{self, Dialect};
use crate::model::{Ending, Error, Model, Reply, Request, Settings, Usage};

/// Named outright, so that the estimate can say what it costs. The program's own default is a
/// larger model than the work needs.
const DEFAULT_MODEL: &str = "sonnet";

pub(super) struct Claude {
    program: PathBuf,
    model: String,
    timeout: Duration,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Outcome {
    is_error: bool,
    subtype: String,
    result: Option<String>,
    structured_output: Value,
    stop_reason: Option<String>,
    api_error_status: Option<u16>,
    total_cost_usd: Option<f64>,
    usage: Value,
    #[serde(rename = "modelUsage")]
    models: Map<String, Value>,
}

impl Claude {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Self {
            program: program::find("claude")?,
            model: settings.name.as_deref().unwrap_or(DEFAULT_MODEL).to_owned(),
            timeout: settings.timeout(),
        })
    }
}

impl Model for Claude {
    fn name(&self) -> String {
        format!("claude/{}", self.model)
    }

    fn destination(&self) -> String {
        "the claude program".to_owned()
    }

    fn overhead_tokens(&self) -> u64 {
        800
    }

    fn complete(&self, request: &Request) -> Result<Reply, Error> {
        let folder = program::workspace(&[("system.md", &request.system)])?;
        let schema = schema::adapt(&request.schema, Dialect::Anthropic).to_string();
        let mut command = Command::new(&self.program);
        command
            .current_dir(&folder)
            .args(["-p", "--output-format", "json", "--json-schema", &schema])
            .args(["--model", &self.model, "--system-prompt-file", "system.md"])
            // The input is other people's text, so the agent gets nothing to act with.
            .args(["--tools", "", "--strict-mcp-config", "--disable-slash-commands"])
            // No transcript and no hooks, or the ledger would record its own judge.
            .args(["--no-session-persistence", "--settings", r#"{"disableAllHooks":true}"#])
            // The user's CLAUDE.md would read as rules that the prompts never stated.
            .env("CLAUDE_CODE_DISABLE_CLAUDE_MDS", "1")
            // `Client` retries, for all jobs together.
            .env("CLAUDE_CODE_MAX_RETRIES", "0");
        let output = program::run(&mut command, &request.message(), self.timeout)?;
        match outcome_in(&output.stdout) {
            Some(outcome) => outcome.into_reply(),
            None => Err(Error::from_words(&output.complaint())),
        }
    }
}

/// With `verbose` in the user's settings the output is a list of events, the outcome among them.
fn outcome_in(stdout: &str) -> Option<Outcome> {
    let event = match serde_json::from_str(stdout).ok()? {
        Value::Array(events) => events.into_iter().rfind(|e| e["type"] == "result")?,
        event => event,
    };
    serde_json::from_value(event).ok()
}

impl Outcome {
    fn into_reply(self) -> Result<Reply, Error> {
        let said = self.result.unwrap_or_default();
        let ending = match self.is_error && said.contains("output token maximum") {
            true => Ending::Cut,
            false => anthropic::ending(self.stop_reason.as_deref()),
        };
        // These were answered, and paid for, though the program calls them errors.
        let answered = ending != Ending::Complete || self.subtype.contains("structured_output");
        if self.is_error && !answered {
            return Err(match self.api_error_status {
                Some(status) => Error::from_status(status, &said, &said, None),
                None if said.is_empty() => Error::from_words(&self.subtype),
                None => Error::from_words(&said),
            });
        }
        let busiest =
            (self.models.into_iter()).max_by_key(|(_, used)| used["outputTokens"].as_u64());
        Ok(Reply {
            text: match self.structured_output {
                Value::Null => said,
                answer => answer.to_string(),
            },
            ending,
            usage: Usage { cost_usd: self.total_cost_usd, ..anthropic::usage(&self.usage) },
            cache_writes: 0,
            model: busiest.map(|(name, _)| name),
        })
    }
}
