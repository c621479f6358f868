//! heeded in an agent's loop, with the agent played by these tests. tests/clients has the real ones.

mod calls;
mod capture;
#[cfg(unix)]
mod chores;
mod export;
mod hook;
mod install;
mod mcp;
mod recall;
#[cfg(unix)]
mod setup;
mod status;
mod surfaces;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox, transcript};

const SHOP: &str = "/code/shop";

/// A conversation with Claude Code in the project `SHOP`.
struct Conversation<'a> {
    sandbox: &'a Sandbox,
    id: String,
    path: PathBuf,
}

impl<'a> Conversation<'a> {
    fn new(sandbox: &'a Sandbox, id: &str, prompts: &[&str]) -> Self {
        let path = sandbox.home.join(format!(".claude/projects/shop/{id}.jsonl"));
        let conversation = Self { sandbox, id: id.to_owned(), path };
        conversation.holds(prompts);
        conversation
    }

    fn holds(&self, prompts: &[&str]) {
        self.sandbox.write(self.path.to_str().unwrap(), transcript(&self.id, SHOP, prompts));
    }

    fn payload(&self, event: &str, prompt: &str) -> Vec<u8> {
        let payload = json!({
            "hook_event_name": event, "session_id": self.id, "transcript_path": self.path,
            "cwd": SHOP, "prompt": prompt,
        });
        payload.to_string().into_bytes()
    }

    fn hook(&self) -> Command {
        self.sandbox.command(&["hook", "claude"])
    }

    fn fire(&self, event: &str) -> Output {
        self.sandbox.output(&mut self.hook(), &self.payload(event, "")).expect(0)
    }

    /// What the model is told at the start.
    fn start(&self) -> String {
        injected(&self.fire("SessionStart"))
    }

    /// What the model is told with this prompt.
    fn prompt(&self, prompt: &str) -> String {
        let payload = self.payload("UserPromptSubmit", prompt);
        injected(&self.sandbox.output(&mut self.hook(), &payload).expect(0))
    }
}

fn injected(output: &Output) -> String {
    if output.stdout.is_empty() {
        return String::new();
    }
    let context = &output.json()["hookSpecificOutput"]["additionalContext"];
    context.as_str().unwrap_or_default().to_owned()
}

/// Waits for something that a background process brings about.
#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(150));
    }
}

fn prompts(sandbox: &Sandbox) -> Vec<String> {
    sandbox.column("SELECT text_raw FROM prompts ORDER BY session, turn")
}

fn commits(sandbox: &Sandbox) -> usize {
    sandbox.git(&["rev-list", "--count", "HEAD"]).parse().unwrap()
}

fn rule(body: &str) -> Value {
    json!({"kind": "parameter", "weight": "hard", "body": body})
}

/// `item` with `fields` laid over it.
fn with(mut item: Value, fields: Value) -> Value {
    item.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    item
}

/// Imports a conversation in `cwd`, and loads each prompt's items.
fn judged(sandbox: &Sandbox, session: &str, cwd: &str, turns: &[(&str, Vec<Value>)]) {
    let said: Vec<&str> = turns.iter().map(|(prompt, _)| *prompt).collect();
    let path = sandbox.write(&format!("{session}.jsonl"), transcript(session, cwd, &said));
    sandbox.ok(&["import", &path]);
    let ids = sandbox
        .column(&format!("SELECT id FROM prompts WHERE session = '{session}' ORDER BY turn"));
    let entries =
        ids.iter().zip(turns).map(|(id, (_, items))| json!({"prompt_id": id, "items": items}));
    sandbox.load(&entries.collect(), &[]).expect(0);
}

fn id_of(sandbox: &Sandbox, body: &str) -> String {
    sandbox.column(&format!("SELECT id FROM items WHERE body = '{body}'")).remove(0)
}

fn configure(sandbox: &Sandbox, config: &str) {
    sandbox.write("home/.config/heeded/config.toml", config);
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// Makes every file at or under `path` look as if it was last written `hours` ago.
fn backdate(path: &Path, hours: u64) {
    let then = SystemTime::now() - Duration::from_secs(hours * 3600);
    for entry in walkdir::WalkDir::new(path).into_iter().flatten() {
        if entry.file_type().is_file() {
            File::options().write(true).open(entry.path()).unwrap().set_modified(then).unwrap();
        }
    }
}

/// Holds the lock that every writer of the ledger takes.
fn lock_ledger(sandbox: &Sandbox) -> File {
    let lock = File::open(sandbox.ledger.join(".git/heeded/lock")).unwrap();
    lock.lock().unwrap();
    lock
}
