//! Adding other people's skills to canon.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

use super::bundle::{File, MARK, OWN, attachments};
use super::source::{Source, find, refusal};
use crate::error::{BadImport, Error, Result};
use crate::format::frontmatter::{Document, same_key};
use crate::format::skill;
use crate::ledger::{Ledger, Written};
use crate::ops::skills::entry;
use crate::record::text::count;
use crate::record::{Skill, SkillFolder, SkillName};
use crate::store::{Message, Transaction};

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    pub imported: Vec<SkillName>,
    pub unchanged: Vec<SkillName>,
    /// Skills that did not come in, each with the reason.
    pub refused: Vec<String>,
    pub warnings: Vec<String>,
}

/// One skill that cannot come in does not stop the others.
pub fn import(ledger: &mut Ledger, paths: &[PathBuf], replace: bool) -> Result<Written<Imported>> {
    let files = find(paths)?;
    ledger.write(|ledger, tx| stage(ledger, tx, &files, replace))
}

fn stage(ledger: &Ledger, tx: &Transaction, files: &[PathBuf], replace: bool) -> Result<Imported> {
    let mut report = Imported::default();
    let mut taken: Vec<Source> = Vec::new();
    for path in files {
        let outcome = Source::read(path).and_then(|source| {
            let name = &source.name;
            match taken.iter().find(|other| other.name == *name) {
                Some(other) if other.file.body == source.file.body => return Ok(()),
                Some(_) => {
                    return Err(refusal(path, BadImport::Namesake(name.clone())));
                }
                None if source.add(ledger, tx, replace)? => {
                    report.imported.push(name.clone());
                    report.warnings.extend(source.warnings.iter().map(|w| format!("{name}: {w}")));
                }
                None => report.unchanged.push(name.clone()),
            }
            taken.push(Source { attachments: Vec::new(), ..source });
            Ok(())
        });
        match outcome {
            Err(
                error @ (Error::Io { .. }
                | Error::File { .. }
                | Error::Skill(_)
                | Error::TooLarge { .. }),
            ) => {
                report.refused.push(error.to_string());
            }
            other => other?,
        }
    }
    let names: Vec<&str> = report.imported.iter().map(SkillName::as_str).collect();
    let subject = format!("Import {}", count(names.len(), "skill"));
    tx.describe(Message::new("skill import", subject).body(names.join("\n")));
    Ok(report)
}

impl Source {
    /// Returns whether anything changed.
    fn add(&self, ledger: &Ledger, tx: &Transaction, replace: bool) -> Result<bool> {
        let Self { name, path, .. } = self;
        let old = match entry(ledger, name.as_str()) {
            Err(Error::UnknownSkill(_)) => None,
            found => Some(found?),
        };
        let (canon, folder) = (SkillFolder::Canon.file(name), SkillFolder::Canon.attachments(name));
        let mut file = self.for_canon();
        let mut own = Document::default();
        if let Some(old) = &old {
            let beside = attachments(ledger, old)?;
            let lines = |file: &Document| skill::with_lf(&file.body);
            let is_same = lines(&old.file) == lines(&file) && beside == self.attachments;
            if is_same && old.skill.description == skill::description(&file, name) {
                return Ok(false);
            } else if old.quarantined {
                return Err(refusal(path, BadImport::Quarantined(name.clone())));
            } else if !replace {
                return Err(refusal(path, BadImport::Exists(name.clone())));
            }
            beside.iter().try_for_each(|file| tx.remove(&format!("{folder}/{}", file.path)))?;
            own = old.file.clone();
            own.set("version", old.skill.version.saturating_add(1));
            own.set("patched_at", tx.now());
        } else if ledger.read(&canon)?.is_some() {
            return Err(refusal(path, BadImport::OverBrokenFile(canon)));
        } else {
            own.set("version", 1);
            own.set("created_at", tx.now());
        }
        own.set("source", Skill::IMPORTED);
        for (key, value) in OWN.iter().filter_map(|key| Some((key, own.get(key)?))) {
            file.set(key, value);
        }
        tx.write(&canon, file.render().as_bytes())?;
        for File { path, bytes, executable } in &self.attachments {
            match executable {
                true => tx.write_executable(&format!("{folder}/{path}"), bytes)?,
                false => tx.write(&format!("{folder}/{path}"), bytes)?,
            }
        }
        tx.count(1);
        Ok(true)
    }

    /// The author's own `version` or `source` moves to `metadata`, out of the way of the ledger's.
    fn for_canon(&self) -> Document {
        let mut file = Document::default();
        file.body.clone_from(&self.file.body);
        file.set("name", &self.name);
        file.set("description", skill::description(&self.file, &self.name));
        let mut metadata =
            self.file.get("metadata").and_then(Value::as_object).cloned().unwrap_or_default();
        metadata.shift_remove(MARK);
        for (key, value) in self.file.fields() {
            if OWN.iter().any(|own| same_key(own, key)) {
                metadata.entry(key).or_insert(value.clone());
            } else if file.get(key).is_none() {
                file.set(key, value);
            }
        }
        if !metadata.is_empty() {
            file.set("metadata", metadata);
        }
        file
    }
}
