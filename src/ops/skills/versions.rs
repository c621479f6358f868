//! Skills as git remembers them.

use jiff::Timestamp;
use serde::Serialize;

use crate::error::Result;
use crate::format::skill;
use crate::index::query::skills::file_of_run;
use crate::ledger::Ledger;
use crate::record::{Edit, Run, Skill, SkillFolder, SkillName, Verb};
use crate::store::{FileChange, Snapshot};

#[derive(Debug, Serialize)]
pub struct Version {
    pub commit: String,
    pub at: Timestamp,
    pub version: u32,
    pub quarantined: bool,
    /// All that agents or the librarian go by: its settings, a line each, and then its body.
    pub text: String,
    /// What the person wrote in the commit, such as the reason for a quarantine.
    pub note: String,
}

/// A skill that a run touched, with its [`text`] on either side. `before` is empty for a new one.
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
    Ok(changes.iter().filter_map(|change| read(ledger, &change.after, name, change)).collect())
}

/// Why the skill with these `versions` was last quarantined: in the person's words, else the librarian's.
pub fn quarantine_reason(
    ledger: &Ledger,
    name: &SkillName,
    versions: &[Version],
) -> Result<Option<String>> {
    let Some(moved) = versions.iter().take_while(|it| it.quarantined).last() else {
        return Ok(None);
    };
    let live_at = versions.iter().find(|it| !it.quarantined).map(|it| it.at);
    let runs = super::runs(ledger.index())?.into_iter().filter(|run| Some(run.at) >= live_at);
    let lines = runs.flat_map(|run| run.lines).filter(|line| line.subject == name.as_str());
    let mut reasons = lines.filter_map(|line| match line.proposal.map(|it| it.edit) {
        Some(Edit::Quarantine { reason }) => Some(reason),
        _ => (line.verb == Verb::Quarantine).then_some(line.note),
    });
    Ok(Some(moved.note.clone()).filter(|note| !note.is_empty()).or(reasons.next_back()))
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
            read(ledger, side, &name, &change).map(|version| version.text).unwrap_or_default()
        };
        let (before, after) = (body(&change.before), body(&change.after));
        if before != after && touched.iter().all(|other| other.name != name) {
            touched.push(Touched { name, before, after });
        }
    }
    Ok(change.after.commit.map(|commit| (commit.to_string(), touched)))
}

fn read(
    ledger: &Ledger,
    snapshot: &Snapshot,
    name: &SkillName,
    change: &FileChange,
) -> Option<Version> {
    [SkillFolder::Quarantine, SkillFolder::Canon].into_iter().find_map(|folder| {
        let bytes = ledger.store().read(snapshot, &folder.file(name)).ok()??;
        let (skill, _) = skill::decode(name.as_str(), &bytes).ok()?;
        Some(Version {
            commit: snapshot.commit?.to_string(),
            at: change.at,
            version: skill.version,
            quarantined: folder == SkillFolder::Quarantine,
            text: text(&skill),
            note: note(&change.message),
        })
    })
}

/// A skill in the form in which two versions are compared.
pub fn text(skill: &Skill) -> String {
    let settings = [
        ("description", skill.description.clone()),
        ("triggers", skill.triggers.join(", ")),
        ("tools", skill.requires_tools.join(", ")),
        ("languages", skill.applies_to.languages.join(", ")),
        ("toolsets", skill.applies_to.toolsets.join(", ")),
        ("pinned", if skill.pinned { "yes" } else { "" }.to_owned()),
    ];
    let given = settings.iter().filter(|(_, value)| !value.is_empty());
    given.map(|(key, value)| format!("{key}: {value}\n")).collect::<String>() + &skill.body
}

/// The body of a commit's message. A librarian's is its whole block, which its run holds too.
fn note(message: &str) -> String {
    let body = message
        .lines()
        .skip(1)
        .take_while(|line| !line.starts_with("Heeded-") && !line.starts_with("### "));
    body.collect::<Vec<_>>().join("\n").trim().to_owned()
}
