//! The skill library. The model and the agent are stand-ins: shell scripts with prepared answers.
#![cfg(unix)]

mod ab;
mod any_reply;
mod calls;
mod candidates;
mod exchange;
mod find;
mod held;
mod learned;
mod refusals;
mod runs;
mod uses;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Output, Sandbox};

/// Keeps each request, and gives the nth call the nth reply, or `[]` when there are no more.
const STAND_IN: &str = r#"
n=$(($(ls model/calls | wc -l)))
cat > model/calls/$n
if [ ! -e model/replies/$n ]; then echo '[]'
elif [ "$(cat model/replies/$n)" = '"fail"' ]; then echo overloaded >&2; exit 1
else cat model/replies/$n
fi"#;

impl Sandbox {
    fn librarian(&self, replies: &[Value], flags: &[&str]) -> Output {
        _ = fs::remove_dir_all(self.root.join("model"));
        fs::create_dir_all(self.root.join("model/calls")).unwrap();
        for (n, reply) in replies.iter().enumerate() {
            self.write(&format!("model/replies/{n}"), reply.to_string());
        }
        self.run(&[&["librarian", "--yes", "--model-command", STAND_IN], flags].concat())
    }

    /// The requests of the latest `librarian`, as the model read them.
    fn raw_calls(&self) -> Vec<String> {
        (0..)
            .map_while(|n| fs::read_to_string(self.root.join(format!("model/calls/{n}"))).ok())
            .collect()
    }

    /// One field of each entry in a list of each call's input.
    fn shown(&self, list: &str, field: &str) -> Vec<Vec<String>> {
        let fields = |call: &String| {
            let call: Value = serde_json::from_str(call).unwrap();
            let entries = call["input"][list].as_array().unwrap().iter();
            entries
                .map(|entry| entry[field].as_str().map_or(entry[field].to_string(), String::from))
                .collect()
        };
        self.raw_calls().iter().map(fields).collect()
    }

    /// Saves a skill as the librarian would have written it.
    fn save_skill(&self, name: &str, description: &str, body: &str) {
        let frontmatter = format!(
            "name: {name}\ndescription: {description}\nversion: 1\ntriggers: [one, two, three]\n\
             created_at: '2026-03-01T00:00:00Z'\nsource: librarian"
        );
        self.write(
            &format!("ledger/canon/{name}.md"),
            format!("---\n{frontmatter}\n---\n{body}\n"),
        );
    }

    fn save_candidate(&self, file: &str, body: &str) {
        let text = format!("---\ntrigger: on {file}\ncreated_at: 2026-03-09\n---\n{body}\n");
        self.write(&format!("ledger/candidates/{file}"), text);
    }

    /// A ledger with these skills and candidates, committed.
    fn with_library(skills: &[&str], candidates: &[&str]) -> Self {
        let sandbox = Self::new();
        for name in skills {
            sandbox.save_skill(
                name,
                &format!("About {name}"),
                &format!("First of {name}.\nSecond of {name}."),
            );
        }
        candidates
            .iter()
            .for_each(|file| sandbox.save_candidate(file, &format!("Lesson of {file}.")));
        sandbox.commit_library();
        sandbox
    }

    fn commit_library(&self) {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", "By hand"]);
    }

    fn record_skill(&self, name: &str, event: &str, times: usize) {
        (0..times).for_each(|_| _ = self.ok(&["skill", "record", name, event]));
    }

    fn ledger_text(&self, path: &str) -> String {
        fs::read_to_string(self.ledger.join(path)).unwrap()
    }

    /// The files under a folder of the ledger.
    fn filed(&self, folder: &str) -> Vec<String> {
        contents(&self.ledger.join(folder)).into_keys().filter(|path| path != ".gitkeep").collect()
    }

    fn tip(&self) -> String {
        self.git(&["rev-parse", "HEAD"])
    }
}

/// Every file under `folder` but git's and the index's, by its path inside.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let walk = walkdir::WalkDir::new(folder).into_iter();
    let files =
        walk.filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != ".heeded");
    let files = files.flatten().filter(|entry| entry.file_type().is_file());
    let inside = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().to_owned();
    files.map(|file| (inside(file.path()), fs::read(file.path()).unwrap())).collect()
}

fn create(name: &str, candidate_files: &[&str]) -> Value {
    json!({
        "action": "create", "name": name, "description": format!("About {name}"),
        "triggers": ["one", "two", "three"], "requires_tools": ["bash"], "languages": ["rust"],
        "toolsets": [], "body": format!("Body of {name}."), "candidate_files": candidate_files,
    })
}

fn patch(name: &str, mode: &str, body: &str) -> Value {
    json!({"action": "patch", "name": name, "mode": mode, "patch_body": body})
}

fn quarantine(name: &str) -> Value {
    json!({"action": "quarantine", "name": name, "reason": "it loses"})
}

fn reject(file: &str) -> Value {
    json!({"action": "reject_candidate", "candidate_file": file, "reason": "says only what the README says"})
}

fn with(mut action: Value, field: &str, value: impl Into<Value>) -> Value {
    action[field] = value.into();
    action
}

/// The lines of a block, without its heading and its cost.
fn lines(block: &str) -> String {
    block.lines().filter(|line| line.starts_with("- ")).collect::<Vec<_>>().join("\n")
}
