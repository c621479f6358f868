//! What can be found in one file, and ids that two files use for different things.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};

use rayon::prelude::*;
use serde_json::Value;

use super::lines::line_of;
use super::{Diagnostic, secrets};
use crate::error::Result;
use crate::format::{layout, records, skill, versions};
use crate::guard;
use crate::ledger::Ledger;
use crate::ops::review::files::readable;
use crate::record::{SkillFolder, digest, text_hash};
use crate::store::Difference;

/// An id, and a hash of what every record under it must agree on.
type Claim = (String, String);

pub fn diagnostics(ledger: &Ledger, files: &[Difference]) -> Result<Vec<Diagnostic>> {
    let blobs = ledger.store().blobs();
    let broken: HashSet<String> =
        ledger.index().broken_files()?.into_iter().map(|(path, _)| path).collect();
    let read = |file: &Difference| file.after.map_or(Ok(Vec::new()), |id| blobs.read(id));
    let is_format_1 = ledger.config().is_ok_and(|config| config.format.unwrap_or(1) == 1);
    let inspected = files.par_iter().map(|file| {
        Ok(inspect(&file.path, &read(file)?, broken.contains(&file.path), is_format_1))
    });
    let inspected: Vec<(Vec<Diagnostic>, Vec<Claim>)> = inspected.collect::<Result<_>>()?;

    let (mut diagnostics, mut claimed) = (Vec::new(), HashMap::new());
    for (file, (found, claims)) in files.iter().zip(inspected) {
        diagnostics.extend(found);
        for (id, content) in claims {
            match claimed.entry(id) {
                Entry::Vacant(free) => _ = free.insert((content, &file.path)),
                Entry::Occupied(first) if first.get().0 == content => {}
                Entry::Occupied(first) => {
                    let (id, (_, other)) = (first.key(), first.get());
                    let line = line_of(&readable(&read(file)?), id, "");
                    let message = format!("{id} is also the id of a different record in {other}");
                    diagnostics.push(Diagnostic::error("duplicate-id", &file.path, line, message));
                }
            }
        }
    }
    let live: HashSet<&str> = files.iter().filter_map(|f| f.path.strip_prefix("canon/")).collect();
    for path in files.iter().map(|file| &file.path).filter(|path| SkillFolder::of(path).is_some()) {
        if path.strip_prefix("quarantine/").is_some_and(|name| live.contains(name)) {
            let message = "this skill is in canon/ too, and counts as quarantined";
            diagnostics.push(Diagnostic::warning("skill", path, 1, message));
        }
    }
    Ok(diagnostics)
}

/// The index has said already why a broken file does not parse.
fn inspect(
    path: &str,
    bytes: &[u8],
    is_broken: bool,
    is_format_1: bool,
) -> (Vec<Diagnostic>, Vec<Claim>) {
    let text = readable(bytes);
    let folder = layout::record_folder(path);
    let parsed = folder.and_then(|_| records::values(bytes));
    let mut diagnostics = secrets::in_file(path, &text, parsed.as_deref());
    if is_broken {
        return (diagnostics, Vec::new());
    }
    let is_read =
        folder.is_some_and(|it| layout::FOLDERS.contains(&format!("ledger/{it}").as_str()));
    if path.starts_with("ledger/") && !is_read && !path.ends_with("/.gitkeep") {
        let message = "is never read: records are .yaml files in the folders of ledger/";
        diagnostics.push(Diagnostic::warning("stray", path, 1, message));
    }
    diagnostics.extend(conflict(path, &text));
    if let Some((_, name)) = SkillFolder::of(path) {
        let faults = skill::faults(name, bytes).into_iter();
        diagnostics.extend(
            faults.map(|fault| Diagnostic::error("skill", path, fault.line, fault.message)),
        );
    }
    if let (Some(folder), Some(records)) = (folder, &parsed) {
        diagnostics.extend(additions(path, &text, folder, records, is_format_1));
    }
    let mut claims = Vec::new();
    for record in parsed.iter().flatten() {
        let field = |key: &str| record[key].as_str().unwrap_or_default();
        let (id, at) = (field("id"), |key| line_of(&text, field("id"), key));
        diagnostics.extend(faulty_patterns(path, &text, record));
        let content = match folder {
            Some("prompts") if text_hash(field("text_raw")) != field("text_hash") => {
                let message =
                    format!("text_raw of {id} was edited: it no longer matches its text_hash");
                diagnostics.push(Diagnostic::error("text-raw", path, at("text_raw"), message));
                field("text_hash").to_owned()
            }
            // A statement keeps its id when it comes back wrapped or emphasised otherwise.
            Some("prompts") if field("source") == "instructions" => String::new(),
            Some("prompts") => field("text_hash").to_owned(),
            Some("items") => {
                if is_idle_veto(record) {
                    let message = "keep: true has no effect here, since this is no exclusion";
                    diagnostics.push(Diagnostic::warning("keep", path, at("keep"), message));
                }
                field("prompt").to_owned()
            }
            Some("changes" | "links") => digest(&[&record.to_string()]),
            _ => continue,
        };
        claims.push((id.to_owned(), content));
    }
    (diagnostics, claims)
}

/// What the file holds beyond its ledger's format, each kind once.
fn additions(
    path: &str,
    text: &str,
    folder: &str,
    records: &[Value],
    is_format_1: bool,
) -> Vec<Diagnostic> {
    let (mut diagnostics, mut seen) = (Vec::new(), HashSet::new());
    for record in records {
        let found = match is_format_1 {
            true => Vec::from_iter(versions::beyond_format_1(folder, record)),
            false => versions::unknown(folder, record),
        };
        for versions::Addition { key, name } in
            found.into_iter().filter(|it| seen.insert(it.name.clone()))
        {
            let line = line_of(text, record["id"].as_str().unwrap_or_default(), &key);
            diagnostics.push(match is_format_1 {
                true => Diagnostic::error(
                    "format",
                    path,
                    line,
                    format!("{name} is not of format 1, which heeded.toml declares"),
                ),
                false => Diagnostic::warning(
                    "unknown",
                    path,
                    line,
                    format!("{name} is unknown to this release, and ignored"),
                ),
            });
        }
    }
    diagnostics
}

/// Those of a change, or of a judgement's items.
fn faulty_patterns(path: &str, text: &str, record: &Value) -> Vec<Diagnostic> {
    let holders = record["items"].as_array().into_iter().flatten().chain([record]);
    let faults = holders.flat_map(|holder| {
        let (id, patterns) = (holder["id"].as_str().unwrap_or_default(), &holder["broken_by"]);
        patterns.as_array().into_iter().flatten().filter_map(move |pattern| {
            let fault = guard::read_pattern(pattern).err()?;
            Some(Diagnostic::error(
                "pattern",
                path,
                line_of(text, id, "broken_by"),
                fault.to_string(),
            ))
        })
    });
    faults.collect()
}

fn is_idle_veto(record: &Value) -> bool {
    let items = record["items"].as_array().map(Vec::as_slice).unwrap_or_default();
    let is_dropped =
        |it: &Value| it["status"].as_str().is_some_and(|s| s.eq_ignore_ascii_case("dropped"));
    items.iter().chain([record]).any(|it| it["keep"] == true) && !items.iter().all(is_dropped)
}

/// Markers inside a code fence may be a skill's example, so those are only a warning.
fn conflict(path: &str, text: &str) -> Option<Diagnostic> {
    let start = text.lines().position(|line| line.starts_with("<<<<<<< "))?;
    text.lines().skip(start).find(|line| line.starts_with(">>>>>>> "))?;
    let fences = text.lines().take(start).filter(|line| line.trim_start().starts_with("```"));
    let diagnostic = if fences.count() % 2 == 0 { Diagnostic::error } else { Diagnostic::warning };
    Some(diagnostic("conflict", path, start + 1, "a merge conflict is not resolved"))
}
