//! Finding and reading other people's skills, whatever rules of the format they break.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::SKILL_FILE;
use super::bundle::{File, is_foreign, stays_inside};
use crate::error::{At, BadImport, Error, Result, SkillError};
use crate::format::frontmatter::Document;
use crate::format::{secret, text};
use crate::record::SkillName;
use crate::store::disk;

const LARGEST_FILE: u64 = 16 << 20;
const LITTER: [&str; 4] = [".git", "node_modules", "__pycache__", ".DS_Store"];

/// Every `SKILL.md` at or under `paths`. One inside another skill's folder belongs to that skill.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    for path in paths {
        if !path.metadata().at(path)?.is_dir() {
            found.push(path.clone());
            continue;
        }
        let before = found.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        let mut walk = walk.into_iter().filter_entry(|e| e.file_type().is_dir() && !is_litter(e));
        while let Some(folder) = walk.next() {
            let files =
                folder.iter().flat_map(|folder| fs::read_dir(folder.path())).flatten().flatten();
            if let Some(file) = files.map(|file| file.path()).find(|file| is_skill_file(file)) {
                found.push(file);
                walk.skip_current_dir();
            }
        }
        if found.len() == before {
            return Err(SkillError::NoSkillFile(path.clone()).into());
        }
    }
    found.retain(|file| seen.insert(disk::canonical(file).unwrap_or_else(|_| file.clone())));
    Ok(found)
}

pub struct Source {
    pub path: PathBuf,
    pub name: SkillName,
    pub file: Document,
    pub attachments: Vec<File>,
    pub warnings: Vec<String>,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = text::read_file(path, LARGEST_FILE)?;
        let text = text::decode(&bytes).at(path)?;
        let file = Document::parse(&text);
        if text.contains('\0') || text.trim().is_empty() {
            return Err(refusal(path, BadImport::NotText));
        }
        let folder = disk::canonical(&Path::new(".").join(path).with_file_name("")).at(path)?;
        let fallback = if is_skill_file(path) { folder.file_name() } else { path.file_stem() };
        let name = (file.text("name").and_then(|name| SkillName::nearest(&name)))
            .or_else(|| SkillName::nearest(&fallback?.to_string_lossy()))
            .ok_or_else(|| refusal(path, BadImport::NoName))?;
        let mut source = Self {
            path: path.to_owned(),
            name,
            file,
            attachments: Vec::new(),
            warnings: Vec::new(),
        };
        if is_skill_file(path) {
            source.read_attachments(&folder)?;
        }
        let foreign: Vec<&str> =
            source.file.fields().map(|(key, _)| key).filter(|key| is_foreign(key)).collect();
        source.warnings.extend(
            [
                source
                    .file
                    .fault
                    .as_ref()
                    .map(|_| "its frontmatter was not valid YAML, and was mended".to_owned()),
                source
                    .file
                    .text("description")
                    .is_none()
                    .then(|| "it has no description, so its name stands in".to_owned()),
                (!foreign.is_empty()).then(|| {
                    format!("an export will carry {} only as metadata", foreign.join(", "))
                }),
                secret_in(SKILL_FILE, &text),
            ]
            .into_iter()
            .flatten(),
        );
        Ok(source)
    }

    /// Hidden files are left out, since that is where keys live, and so are links that lead away.
    fn read_attachments(&mut self, folder: &Path) -> Result<()> {
        let mut walk =
            WalkDir::new(folder).min_depth(1).into_iter().filter_entry(|e| !is_litter(e));
        while let Some(found) = walk.next() {
            let found = found.map_err(std::io::Error::from).at(folder)?;
            let inside = found.path().strip_prefix(folder).unwrap_or(found.path());
            let path = Vec::from_iter(inside.iter().map(|name| name.to_string_lossy())).join("/");
            let leads_away = !disk::canonical(found.path())
                .is_ok_and(|to| to.starts_with(folder) && to.is_file());
            let is_hidden = found.file_name().to_string_lossy().starts_with('.');
            if path.eq_ignore_ascii_case(SKILL_FILE) || (found.file_type().is_dir() && !is_hidden) {
                continue;
            } else if is_hidden || leads_away || !stays_inside(&path) {
                self.warnings
                    .push(format!("{path} is hidden or not a plain file, and was left out"));
                if found.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            } else {
                let bytes = text::read_file(found.path(), LARGEST_FILE)?;
                self.warnings
                    .extend(str::from_utf8(&bytes).ok().and_then(|text| secret_in(&path, text)));
                self.attachments.push(File {
                    path,
                    bytes,
                    executable: is_executable(found.path()),
                });
            }
        }
        self.attachments.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(())
    }
}

/// An imported skill is kept word for word, and its examples of keys are as a rule only examples.
fn secret_in(file: &str, text: &str) -> Option<String> {
    let kind = secret::find(text).first()?.kind;
    Some(format!("{file} holds what looks like a secret ({kind}), and is kept as it is"))
}

pub fn refusal(path: &Path, why: BadImport) -> Error {
    SkillError::NotImported { path: path.to_owned(), why }.into()
}

fn is_skill_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE)) && path.is_file()
}

fn is_litter(entry: &DirEntry) -> bool {
    LITTER.iter().any(|name| entry.file_name() == *name)
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path
        .metadata()
        .is_ok_and(|found| std::os::unix::fs::MetadataExt::mode(&found) & 0o100 != 0);
    #[cfg(not(unix))]
    return path.extension().is_some_and(|extension| extension == "sh");
}
