//! A sample ledger, built through the real pipeline with no model, network or transcripts.

mod skills;

use std::path::Path;

use jiff::{Timestamp, ToSpan};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{At, Error, Result};
use crate::format::yaml;
use crate::index::query::skills::{item_that_sets, prompts_of};
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Author, Decisions, Load};
use crate::ops::{audit, import};
use crate::record::{ItemId, Relation, Scope};

/// The judgements were made by a model beforehand, and are replayed.
const JUDGE: &str = "model-labelled-sample";

#[derive(Deserialize)]
struct Conversation {
    folder: String,
    start: Timestamp,
    turns: Vec<Turn>,
}

#[derive(Deserialize)]
struct Turn {
    said: String,
    #[serde(default)]
    did: Vec<String>,
    reply: String,
    items: Option<Value>,
}

/// Makes the sample at `dir`, which must be new or empty.
pub fn build(dir: &Path) -> Result<Ledger> {
    if dir.read_dir().is_ok_and(|mut files| files.next().is_some()) {
        return Err(Error::NotEmpty(dir.to_owned()));
    }
    Ledger::create(dir, true, false)?;
    let mut ledger = Ledger::open(dir)?;
    let conversations: Vec<Conversation> =
        yaml::from_str(include_str!("conversations.yaml")).at("conversations.yaml")?;
    let scratch = tempfile::tempdir().at(std::env::temp_dir())?;
    let transcripts = scratch.path().join("sample");
    import_all(&mut ledger, &transcripts, &conversations)?;
    corpus::drop_noise(&mut ledger, None)?;
    load_all(&mut ledger, &conversations)?;
    audit::audit(&mut ledger, &[transcripts], &|_, _| {})?;
    decide(&mut ledger)?;
    skills::add(&mut ledger)?;
    Ok(ledger)
}

fn session(n: usize) -> String {
    format!("sample-{}", n + 1)
}

fn import_all(ledger: &mut Ledger, folder: &Path, conversations: &[Conversation]) -> Result<()> {
    std::fs::create_dir(folder).at(folder)?;
    for (n, conversation) in conversations.iter().enumerate() {
        let path = folder.join(format!("{}.jsonl", session(n)));
        std::fs::write(&path, transcript(&session(n), conversation)).at(path)?;
    }
    import::import(
        ledger,
        &import::Options { paths: vec![folder.to_owned()], ..Default::default() },
    )
    .map(drop)
}

/// The conversation as Claude Code would have recorded it.
fn transcript(session: &str, conversation: &Conversation) -> String {
    let messages = conversation.turns.iter().enumerate().flat_map(|(n, turn)| {
        let calls = turn.did.iter().filter_map(|call| call.split_once(' '));
        let calls = calls.enumerate().map(|(nth, (tool, detail))| json!({"type": "tool_use", "id": format!("{session}-{n}-{nth}"), "name": tool, "input": {"command": detail}}));
        let blocks: Value = calls.chain([json!({"type": "text", "text": turn.reply})]).collect();
        [("user", json!(turn.said)), ("assistant", blocks)]
    });
    let records = (0_i64..).zip(messages).map(|(n, (role, content))| {
        let record = json!({
            "type": role,
            "uuid": format!("{session}-{n}"),
            "parentUuid": (n > 0).then(|| format!("{session}-{}", n - 1)),
            "sessionId": session,
            "cwd": conversation.folder,
            "timestamp": conversation.start + (3 * n).minutes(),
            "message": {"role": role, "content": content},
        });
        format!("{record}\n")
    });
    records.collect()
}

fn load_all(ledger: &mut Ledger, conversations: &[Conversation]) -> Result<()> {
    for (n, conversation) in conversations.iter().enumerate() {
        let ids = prompts_of(ledger.index(), &session(n))?;
        let judged = ids.iter().zip(&conversation.turns).filter(|(_, turn)| turn.items.is_some());
        let entries: Value =
            judged.map(|(id, turn)| json!({"prompt_id": id, "items": turn.items})).collect();
        let load = Load {
            files: vec![(session(n).into(), entries.to_string().into_bytes())],
            batch: Vec::new(),
            author: Author { by: JUDGE.to_owned(), run: None },
            replace: false,
        };
        corpus::load(ledger, load)?;
    }
    Ok(())
}

/// What the person would do on reading the result. Links are never inferred.
fn decide(ledger: &mut Ledger) -> Result<()> {
    let rule = |ledger: &Ledger, setting: &str| -> Result<ItemId> {
        let id = item_that_sets(ledger.index(), setting)?;
        id.ok_or_else(|| Error::UnknownId { what: "item", given: setting.to_owned() })
    };
    for (newer, relation, older) in [
        ("preview=debounced", Relation::Supersedes, "preview=live"),
        ("test_database=sqlite", Relation::ConflictsWith, "test_database=postgres"),
    ] {
        ledger.write(|ledger, tx| {
            let mut decisions = Decisions::new(ledger, tx)?.by("demo");
            decisions.link(&rule(ledger, newer)?, relation, &rule(ledger, older)?, None)?;
            decisions.finish("link")
        })?;
    }
    ledger.write(|ledger, tx| {
        let mut decisions = Decisions::new(ledger, tx)?.by("demo");
        decisions.scope(&rule(ledger, "commits=on_request")?, Scope::Global, None)?;
        decisions.finish("scope")
    })?;
    Ok(())
}
