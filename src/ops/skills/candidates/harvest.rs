//! Taking candidates from what agents wrote.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::Value;

use super::add::{Adder, Gathered};
use super::blocks::{Block, blocks};
use super::queue::Skipped;
use super::scan::projects_of;
use crate::error::{At, Result};
use crate::format::text;
use crate::ledger::{Ledger, Written};
use crate::record::text::{count, excerpt, one_line};
use crate::record::{AgentText, Candidate, Place, Step};
use crate::sources::{self, Settings};
use crate::store::Message;

const LARGEST_OUTPUT: u64 = 128 << 20;
/// Where the agents' `--output-format json` and `--json` put a message.
const MESSAGE_AT: [&str; 3] = ["/result", "/response", "/item/text"];

/// What one file holds.
#[derive(Default)]
struct Found {
    candidates: Vec<(Candidate, Place)>,
    faults: Vec<String>,
}

/// Takes the blocks in files, folders and `-`, each once however often it is seen. Each starts out
/// as a copy of `template`.
pub fn harvest(
    ledger: &mut Ledger,
    paths: &[PathBuf],
    template: &Candidate,
) -> Result<Written<Gathered>> {
    let mut piped = tempfile::NamedTempFile::new().at(std::env::temp_dir())?;
    let mut paths = paths.to_vec();
    for path in paths.iter_mut().filter(|path| *path == Path::new("-")) {
        std::io::copy(&mut std::io::stdin(), &mut piped).at("standard input")?;
        *path = piped.path().to_owned();
    }
    let (settings, mut problems) = (Settings::new(&ledger.config()?), Vec::new());
    let files = sources::find(&paths, &mut problems)?;
    let found: Vec<Found> = files.par_iter().map(|file| read(file, &settings, template)).collect();
    ledger.write(|ledger, tx| {
        let skipped = problems.iter().map(|problem| Skipped::new(&problem.file, &problem.message));
        let mut harvest = Gathered { skipped: skipped.collect(), ..Gathered::default() };
        let places = found.iter().flat_map(|found| &found.candidates).map(|(_, place)| place);
        let projects = projects_of(ledger, places)?;
        let mut adder = Adder::new(ledger)?;
        for (file, Found { candidates, faults }) in files.iter().zip(&found) {
            let is_piped = file.path.file_name() == piped.path().file_name();
            let name = if is_piped { Path::new("standard input") } else { &file.path }.display();
            harvest.skipped.extend(faults.iter().map(|fault| Skipped::new(&name, fault)));
            for (candidate, place) in candidates {
                let Some(project) = projects.get(place) else {
                    harvest.excluded += 1;
                    continue;
                };
                let projects = Vec::from_iter(project.clone());
                match Adder::prepare(Candidate { projects, ..candidate.clone() }) {
                    Ok(candidate) => {
                        let identity = [&*candidate.trigger, &one_line(&candidate.body)];
                        match adder.knows(&identity) {
                            true => harvest.known += 1,
                            false => harvest.added.push(adder.add(tx, &identity, &candidate)?.path),
                        }
                    }
                    Err(why) => {
                        let why = format!("the block {:?}: {why}", excerpt(&candidate.trigger, 60));
                        harvest.skipped.push(Skipped::new(&name, why));
                    }
                }
            }
        }
        let subject = format!("Harvest {}", count(harvest.added.len(), "candidate"));
        tx.describe(Message::new("candidate harvest", subject));
        Ok(harvest)
    })
}

fn read(file: &sources::Found, settings: &Settings, template: &Candidate) -> Found {
    let (mut candidates, mut faults) = (Vec::new(), Vec::new());
    let mut take = |message: &str, created_at, place: &Place| {
        candidates.extend(blocks(message).into_iter().map(|Block { kind, trigger, body }| {
            (Candidate { kind, trigger, body, created_at, ..template.clone() }, place.clone())
        }));
    };
    match sources::activity(file, settings) {
        Ok(Some(activity)) => {
            for step in &activity.steps {
                if let Step::Said(AgentText { text, at, place, .. }) = step {
                    take(text, *at, place);
                }
            }
            faults.extend(activity.problems.iter().map(ToString::to_string));
        }
        Ok(None) if !file.is_named && !could_be_output(&file.path) => {}
        Ok(None) => match output(&file.path, &mut faults) {
            Ok(all) => {
                all.iter().for_each(|text| take(text, template.created_at, &Place::default()))
            }
            Err(error) => faults.push(error.to_string()),
        },
        Err(error) => faults.push(error.to_string()),
    }
    Found { candidates, faults }
}

/// What an agent printed: the text itself, and the messages in it if it is JSON.
fn output(path: &Path, faults: &mut Vec<String>) -> Result<Vec<String>> {
    let bytes = text::read_file(path, LARGEST_OUTPUT)?;
    let text = text::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes));
    let mut messages = Vec::new();
    match serde_json::from_str::<Value>(&text) {
        Ok(Value::Array(records)) => messages.extend(records.iter().flat_map(said_in)),
        Ok(record) => messages.extend(said_in(&record)),
        Err(_) => {
            let has_block = |line: &&str| line.to_lowercase().contains("skill candidate");
            for line in text.lines().filter(|line| line.starts_with('{')).filter(has_block) {
                match serde_json::from_str(line) {
                    Ok(record) => messages.extend(said_in(&record)),
                    Err(_) => faults.push("a record with a block is not valid JSON".to_owned()),
                }
            }
            messages.push(text.into_owned());
        }
    }
    Ok(messages)
}

fn said_in(record: &Value) -> Vec<String> {
    let parts = record["message"]["content"].as_array().filter(|_| record["type"] == "assistant");
    let parts = parts.into_iter().flatten().map(|part| &part["text"]);
    let whole = MESSAGE_AT.iter().filter_map(|at| record.pointer(at));
    parts.chain(whole).filter_map(Value::as_str).map(String::from).collect()
}

fn could_be_output(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["jsonl", "json", "md", "txt", "log", "out"].iter().any(|known| extension == *known)
}
