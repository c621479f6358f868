//! Review, check, undo, sync and purge, with real git and a local bare remote.

mod at;
mod check;
#[cfg(unix)]
mod guides;
mod purge;
mod review;
mod simulation;
mod speakers;
mod states;
mod sync;
mod undo;

use std::fs;

use serde_json::{Value, json};

#[cfg(unix)]
use crate::sandbox::Output;
use crate::sandbox::Sandbox;

const NOISE: &str = "Supervisor loop tick 7";

/// Assembled here, so that no scanner takes this file for a leak.
fn token() -> String {
    format!("ghp_{}", "Zq8xT3vB7nK2mW9cR4yH6jL1pD5sF0gA1b2c")
}

fn judgement(prompt: &str, body: &str) -> Value {
    json!({"prompt_id": prompt, "items": [{"kind": "parameter", "body": body, "weight": "hard"}]})
}

fn dropped(prompt: &str, reason: &str) -> Value {
    let item = json!({"kind": "thought", "body": "Nothing.", "weight": "retracted", "status": "dropped", "status_reason": reason});
    json!({"prompt_id": prompt, "items": [item]})
}

fn skill(name: &str, body: &str) -> String {
    format!(
        "---\nname: {name}\ndescription: How to {name}\nversion: 1\ntriggers: [a, b, c]\n---\n{body}\n"
    )
}

/// Kept apart from `Sandbox`'s own methods, which every suite shares.
trait Repository {
    fn tip(&self) -> String;
    fn live(&self) -> Vec<String>;
    fn queue(&self) -> Vec<String>;
    /// The one committed file under `folder` that holds `text`.
    fn file_with(&self, folder: &str, text: &str) -> String;
    fn replace(&self, path: &str, from: &str, to: &str);
    fn commit_all(&self, message: &str) -> String;
    /// Makes a bare remote, syncs to it, and returns its path.
    fn publish(&self) -> String;
    /// Runs the librarian with a stand-in model that gives `reply`.
    #[cfg(unix)]
    fn librarian_says(&self, reply: &Value, flags: &[&str]) -> Output;
}

impl Repository for Sandbox {
    fn tip(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }

    fn live(&self) -> Vec<String> {
        self.column("SELECT body FROM live_parameters ORDER BY body")
    }

    fn queue(&self) -> Vec<String> {
        let prompts = self.json(&["extract"]);
        prompts.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
    }

    #[track_caller]
    fn file_with(&self, folder: &str, text: &str) -> String {
        let files = self.git(&["grep", "-lF", text, "--", folder]);
        assert_eq!(files.lines().count(), 1, "{files}");
        files
    }

    #[track_caller]
    fn replace(&self, path: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.ledger.join(path)).unwrap();
        assert!(text.contains(from), "no {from:?} in:\n{text}");
        fs::write(self.ledger.join(path), text.replacen(from, to, 1)).unwrap();
    }

    fn commit_all(&self, message: &str) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "-m", message]);
        self.tip()
    }

    fn publish(&self) -> String {
        let remote = self.root.join("remote.git").to_str().unwrap().to_owned();
        self.git(&["init", "--quiet", "--bare", &remote]);
        self.git(&["remote", "add", "origin", &remote]);
        self.ok(&["sync"]);
        remote
    }

    #[cfg(unix)]
    fn librarian_says(&self, reply: &Value, flags: &[&str]) -> Output {
        let candidate = self.write("candidate.md", format!("Learned: {reply}"));
        self.ok(&["candidate", "add", "--trigger", "a build", &candidate]);
        self.write("reply.json", reply.to_string());
        self.ok(&[&["librarian", "--yes", "--model-command", "cat reply.json"], flags].concat())
    }
}

#[cfg(unix)]
fn create(name: &str) -> Value {
    json!([{"action": "create", "name": name, "description": "Pin it", "triggers": ["a", "b", "c"],
            "requires_tools": [], "languages": [], "toolsets": [], "body": format!("All about {name}.")}])
}

#[cfg(unix)]
fn patch(name: &str, addition: &str) -> Value {
    json!([{"action": "patch", "name": name, "mode": "append", "patch_body": addition}])
}

/// A second machine.
fn clone_of(remote: &str) -> Sandbox {
    let clone = Sandbox::empty();
    clone.ok(&["init", "--from", remote]);
    clone
}

/// Each value of `key` in a JSON array, as text.
fn each(list: &Value, key: &str) -> Vec<String> {
    let text = |it: &Value| it[key].as_str().map_or(it[key].to_string(), String::from);
    list.as_array().unwrap().iter().map(text).collect()
}
