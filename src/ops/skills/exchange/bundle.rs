//! A skill as the files of an Agent Skills folder.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::SKILL_FILE;
use crate::error::{At, Result};
use crate::format::frontmatter::{self, as_list, as_text, same_key};
use crate::ledger::Ledger;
use crate::ops::skills::Entry;
use crate::record::text::excerpt;
use crate::store::disk;

/// The optional fields of the format, each with its longest value.
const STANDARD: [(&str, usize); 3] =
    [("license", usize::MAX), ("compatibility", 500), ("allowed-tools", usize::MAX)];
const LONGEST_DESCRIPTION: usize = 1024;
/// Fields that mean something only in a ledger.
pub(super) const OWN: [&str; 6] =
    ["known_errors", "version", "created_at", "patched_at", "source", "pinned"];
/// In `metadata`. It makes an export differ from any file that a person wrote.
pub(super) const MARK: &str = "heeded-version";

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// Inside the skill's folder, with `/`.
    pub path: String,
    pub bytes: Vec<u8>,
    pub executable: bool,
}

impl File {
    pub fn write_in(&self, folder: &Path) -> Result<()> {
        let path = folder.join(&self.path);
        fs::create_dir_all(path.with_file_name("")).at(&path)?;
        disk::replace(&path, &self.bytes).at(&path)?;
        disk::set_mode(&path, if self.executable { 0o755 } else { 0o644 }).at(&path)
    }
}

/// `SKILL.md`, then the files that came with the skill.
pub fn bundle(ledger: &Ledger, entry: &Entry) -> Result<Vec<File>> {
    let bytes = skill_file(entry).into_bytes();
    let mut files = vec![File { path: SKILL_FILE.to_owned(), bytes, executable: false }];
    files.extend(attachments(ledger, entry)?);
    Ok(files)
}

pub fn attachments(ledger: &Ledger, entry: &Entry) -> Result<Vec<File>> {
    let folder = entry.folder().attachments(&entry.skill.name);
    let mut files = Vec::new();
    for file in ledger.store().diff(None, ledger.snapshot().tree, &[&folder])? {
        let path = file.path.strip_prefix(&format!("{folder}/")).unwrap_or_default();
        let is_wanted =
            !file.is_symlink && stays_inside(path) && !path.eq_ignore_ascii_case(SKILL_FILE);
        if let Some(blob) = file.after.filter(|_| is_wanted) {
            let bytes = ledger.store().blob(blob)?;
            files.push(File { path: path.to_owned(), bytes, executable: file.is_executable });
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// Whether a path from someone else's ledger or manifest is a plain one below its folder.
pub(super) fn stays_inside(path: &str) -> bool {
    let is_plain = |name: &str| {
        !name.trim_matches(['.', ' ']).is_empty()
            && !name.eq_ignore_ascii_case(".git")
            && !name.contains(['\\', ':', '\0'])
    };
    path.split('/').all(is_plain)
}

/// Whether the format has no place for `key` but `metadata`.
pub(super) fn is_foreign(key: &str) -> bool {
    let known = ["name", "description", "metadata"].into_iter().chain(OWN);
    !known.chain(STANDARD.map(|(key, _)| key)).any(|known| same_key(known, key))
}

fn skill_file(Entry { skill, file, .. }: &Entry) -> String {
    let within = |text: String, longest| match text.chars().count() > longest {
        true => excerpt(&text, longest),
        false => text,
    };
    let mut fields = vec![
        ("name", skill.name.to_string()),
        ("description", within(skill.description.clone(), LONGEST_DESCRIPTION)),
    ];
    for (key, longest) in STANDARD {
        let text = match file.get(key) {
            Some(list @ Value::Array(_)) if key == "allowed-tools" => {
                Some(as_list(Some(list)).join(" "))
            }
            _ => file.text(key),
        };
        fields.extend(text.map(|text| (key, within(text, longest))));
    }
    // An export may be committed, and the names of the person's other projects are private.
    let mut file = file.clone();
    if let Some(mut applies_to) = file.get("applies_to").and_then(Value::as_object).cloned() {
        applies_to.shift_remove("projects");
        file.set("applies_to", applies_to);
    }
    let given = file.get("metadata").and_then(Value::as_object).into_iter().flatten();
    let given = given.map(|(key, value)| (key.as_str(), value));
    let mut metadata = vec![(MARK.to_owned(), skill.version.to_string())];
    for (key, value) in given.chain(file.fields().filter(|(key, _)| is_foreign(key))) {
        let is_empty = |value: &Value| as_text(value).is_empty();
        let says_nothing =
            value.as_object().map_or(is_empty(value), |map| map.values().all(is_empty));
        if !says_nothing && metadata.iter().all(|(taken, _)| taken != key) {
            metadata.push((key.to_owned(), as_text(value)));
        }
    }
    frontmatter::render_portable(&fields, &metadata, &file.body)
}
