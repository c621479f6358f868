//! Skills as git remembers them.

use jiff::Timestamp;
use serde::Serialize;

use crate::error::Result;
use crate::format::skill;
use crate::index::query::skills::file_of_run;
use crate::ledger::Ledger;
use crate::record::{Run, SkillFolder, SkillName};
use crate::store::Snapshot;

#[derive(Debug, Serialize)]
pub struct Version {
    pub commit: String,
    pub at: Timestamp,
    pub version: u32,
    pub quarantined: bool,
    pub description: String,
    pub body: String,
}

/// A skill that a run touched, with its body on either side. `before` is empty for a new one.
#[derive(Debug, Serialize)]
pub struct Touched {
    pub name: SkillName,
    pub before: String,
    pub after: String,
}

/// The skill after each commit that changed or moved it, newest first.
pub fn versions(ledger: &Ledger, name: &SkillName) -> Result<Vec<Version>> {
    let paths = [SkillFolder::Canon.file(name), SkillFolder::Quarantine.file(name)];
    let changes = ledger.store().file_history(*ledger.snapshot(), &[&paths[0], &paths[1]])?;
    Ok(changes.iter().filter_map(|change| read(ledger, &change.after, name, change.at)).collect())
}

/// The commit that brought `run` in, and the bodies that it changed.
pub fn changes_of(ledger: &Ledger, run: &Run) -> Result<Option<(String, Vec<Touched>)>> {
    let Some(path) = file_of_run(ledger.index(), &run.id)? else { return Ok(None) };
    let Some(change) = ledger.store().file_history(*ledger.snapshot(), &[&path])?.pop() else {
        return Ok(None);
    };
    let mut touched: Vec<Touched> = Vec::new();
    for name in run.lines.iter().filter_map(|line| line.subject.parse::<SkillName>().ok()) {
        let body = |side| {
            read(ledger, side, &name, change.at).map(|version| version.body).unwrap_or_default()
        };
        let (before, after) = (body(&change.before), body(&change.after));
        if before != after && touched.iter().all(|other| other.name != name) {
            touched.push(Touched { name, before, after });
        }
    }
    Ok(change.after.commit.map(|commit| (commit.to_string(), touched)))
}

fn read(ledger: &Ledger, snapshot: &Snapshot, name: &SkillName, at: Timestamp) -> Option<Version> {
    [SkillFolder::Quarantine, SkillFolder::Canon].into_iter().find_map(|folder| {
        let bytes = ledger.store().read(snapshot, &folder.file(name)).ok()??;
        let (skill, _) = skill::decode(name.as_str(), &bytes).ok()?;
        Some(Version {
            commit: snapshot.commit?.to_string(),
            at,
            version: skill.version,
            quarantined: folder == SkillFolder::Quarantine,
            description: skill.description,
            body: skill.body,
        })
    })
}
