//! OpenAI's `codex` program, signed in however the user has it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;

use super::program;
use crate::model::schema::{self, Dialect};
use crate::model::{Ending, Error, Model, Reply, Request, Settings, Usage};

/// Hooks would record the judge in its own ledger. The rest are ways to act on the input, which is
/// other people's text, or to remember it.
const UNWANTED_FEATURES: [&str; 10] = [
    "hooks",
    "shell_tool",
    "multi_agent",
    "apps",
    "plugins",
    "browser_use",
    "computer_use",
    "view_image",
    "image_generation",
    "memories",
];

pub(super) struct Codex {
    program: PathBuf,
    model: Option<String>,
    timeout: Duration,
    restrictions: OnceLock<Result<Vec<String>, Error>>,
}

impl Codex {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Self {
            program: program::find("codex")?,
            model: settings.name.clone(),
            timeout: settings.timeout(),
            restrictions: OnceLock::new(),
        })
    }

    /// The flags that turn off those features and the user's MCP servers. Codex refuses to disable
    /// what it does not know, and has no switch for all servers, so it is asked what it has.
    fn restrictions(&self, folder: &Path) -> Result<Vec<String>, Error> {
        let list = |flags: &[String], what: &[&str]| {
            let mut command = Command::new(&self.program);
            command.current_dir(folder).args(flags).args(what);
            program::run(&mut command, "", self.timeout).map(|output| output.stdout)
        };
        let features = list(&[], &["features", "list"])?;
        let known =
            |name: &str| features.lines().any(|line| line.split_whitespace().next() == Some(name));
        let mut flags: Vec<String> = (UNWANTED_FEATURES.into_iter())
            .filter(|name| *name == "hooks" && features.is_empty() || known(name))
            .flat_map(|name| ["--disable".to_owned(), name.to_owned()])
            .collect();
        let servers = list(&flags, &["mcp", "list", "--json"])?;
        for server in serde_json::from_str::<Vec<Value>>(&servers).unwrap_or_default() {
            if let Some(name) = server["name"].as_str() {
                flags.extend(["-c".to_owned(), format!("mcp_servers.{name}.enabled=false")]);
            }
        }
        Ok(flags)
    }
}

impl Model for Codex {
    fn name(&self) -> String {
        format!("codex/{}", self.model.as_deref().unwrap_or("default"))
    }

    fn destination(&self) -> String {
        "the codex program".to_owned()
    }

    fn overhead_tokens(&self) -> u64 {
        7000
    }

    fn complete(&self, request: &Request) -> Result<Reply, Error> {
        let schema = schema::adapt(&request.schema, Dialect::OpenAi).to_string();
        let folder =
            program::workspace(&[("system.md", &request.system), ("schema.json", &schema)])?;
        let restrictions = self.restrictions.get_or_init(|| self.restrictions(folder.path()));
        let instructions = Value::from(folder.path().join("system.md").to_string_lossy());
        let mut command = Command::new(&self.program);
        command
            .current_dir(&folder)
            .args(["exec", "--json", "--ephemeral", "--skip-git-repo-check", "-s", "read-only"])
            .args(restrictions.clone()?)
            .args(["-c", r#"web_search="disabled""#])
            .args(["-c", &format!("model_instructions_file={instructions}")])
            .args(self.model.iter().flat_map(|model| ["--model", model]))
            .args(["--output-schema", "schema.json", "-"]);
        let output = program::run(&mut command, &request.message(), self.timeout)?;
        reply_in(&output.stdout).unwrap_or_else(|| Err(Error::from_words(&output.complaint())))
    }
}

/// `None` when the events stop before the turn ends.
fn reply_in(stdout: &str) -> Option<Result<Reply, Error>> {
    let mut reply = Reply::default();
    for event in stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()) {
        match event["type"].as_str() {
            Some("item.completed") if event["item"]["type"] == "agent_message" => {
                reply.text = event["item"]["text"].as_str().unwrap_or_default().to_owned();
            }
            Some("turn.completed") => {
                reply.usage = Usage {
                    input_tokens: event["usage"]["input_tokens"].as_u64().unwrap_or(0),
                    output_tokens: event["usage"]["output_tokens"].as_u64().unwrap_or(0),
                    cost_usd: None,
                };
                return Some(Ok(reply));
            }
            Some("turn.failed") => {
                let said = event["error"]["message"].as_str().unwrap_or("the turn failed");
                // These were answered, and paid for, though the program calls them failures.
                let ending = match said.rsplit("reason: ").next() {
                    Some("max_output_tokens") => Ending::Cut,
                    Some("content_filter") => Ending::Refused,
                    _ => return Some(Err(failure(said))),
                };
                return Some(Ok(Reply { ending, text: said.to_owned(), ..reply }));
            }
            _ => {}
        }
    }
    None
}

/// Codex gives an HTTP status only inside a sentence: "unexpected status 401 Unauthorized: …".
fn failure(said: &str) -> Error {
    let status = (said.split_once("status"))
        .and_then(|(_, rest)| rest.trim_start_matches([':', ' ']).get(..3)?.parse().ok());
    match status {
        Some(status) => Error::from_status(status, said, said, None),
        None => Error::from_words(said),
    }
}
