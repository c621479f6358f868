//! Tells a file's source from its content, and hands it to that source's importer.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::files::{self, Found};
use super::plain::Plain;
use super::values::Values;
use super::{IMPORTERS, Importer, Input, Reading, Settings, archive, legacy, lines, plain, unpack};
use crate::index::foreign::{Database, MAGIC as SQLITE};

const UNKNOWN: &str = "this is not a format that heeded knows; a plain JSON or CSV file needs a field called \"text\"";
const NO_TEXT: &str = "this is no text, or UTF-16 without a byte order mark";
const MANIFEST: &str = "this is claude.ai's list of downloads; download each conversations-NNN.zip from its export_url there, and import those";
pub const LOOKS_PLAIN: &str =
    "it has a \"text\" among other fields, so it is imported only if you name the file itself";

/// What an importer gets to see before it claims a file.
pub(super) struct FileHead<'a> {
    path: &'a Path,
    /// The start of the text.
    pub head: &'a str,
    /// Whether the user named this file itself, rather than a folder above it.
    pub is_named: bool,
}

impl FileHead<'_> {
    /// In lower case.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// Whether the file is JSON with this key. Inside a string the quotes would be escaped.
    pub fn has_key(&self, key: &str) -> bool {
        self.after(key).any(|rest| rest.trim_start().starts_with(':'))
    }

    pub fn has_keys(&self, keys: &[&str]) -> bool {
        keys.iter().all(|key| self.has_key(key))
    }

    pub fn has_string(&self, text: &str) -> bool {
        self.after(text).next().is_some()
    }

    fn after(&self, text: &str) -> impl Iterator<Item = &str> {
        // Documentation that shows a record is not a transcript.
        let has_json = self.head.trim_start().starts_with(['{', '['])
            || self.head.lines().any(|line| line.trim_start().starts_with("{\""));
        let is_json = has_json && !self.name().ends_with(".md");
        let quoted = format!("\"{text}\"");
        let head = if is_json { self.head } else { "" };
        let ends: Vec<usize> = memchr::memmem::find_iter(head.as_bytes(), &quoted)
            .map(|at| at + quoted.len())
            .collect();
        ends.into_iter().map(|end| &head[end..])
    }
}

pub enum Outcome {
    Read(Box<Reading>),
    /// Of no known source, with what to tell a user who meant it to be.
    Unknown(&'static str),
}

pub fn read(file: &Found, settings: &Settings) -> io::Result<Outcome> {
    let mut magic = Vec::new();
    File::open(&file.path)?.take(SQLITE.len() as u64).read_to_end(&mut magic)?;
    let mut reading = Reading::default();
    let unknown = if magic == SQLITE {
        let mut db = Database::open(&file.path)?;
        for importer in IMPORTERS {
            if importer.read_database((&db, &file.path), settings, &mut reading)? {
                return Ok(Outcome::Read(reading.into()));
            }
        }
        match legacy::read(&mut db, &file.path, files::modified(&file.path))? {
            Some(corpus) => return Ok(Outcome::Read(corpus.into())),
            None => Some(
                "this database is not OpenCode's or Cursor's, and has no table `prompts` with `id` and `text_raw`",
            ),
        }
    } else if magic.starts_with(archive::MAGIC) {
        export(&file.path, settings, &mut reading)?
    } else {
        let (head, mut text) = unpack::text(unpack::open(&file.path)?)?;
        let input = Input { path: &file.path, head: &head, text: &mut text, settings };
        hand_over(input, file.is_named, &mut reading)?.err()
    };
    Ok(unknown.map_or(Outcome::Read(reading.into()), Outcome::Unknown))
}

fn hand_over(
    input: Input<'_>,
    is_named: bool,
    reading: &mut Reading,
) -> io::Result<Result<(), &'static str>> {
    let file = FileHead { path: input.path, head: input.head, is_named };
    if input.head.trim().is_empty() && input.head.len() < unpack::HEAD as usize / 2 {
        // An agent creates its transcript before it has anything to put there.
        return Ok(if file.name().ends_with(".jsonl") { Ok(()) } else { Err("the file is empty") });
    }
    if file.has_keys(&["data_files", "export_url"]) && !file.has_key("message") {
        return Ok(Err(MANIFEST));
    }
    // The first record is asked first, since a later one may hold another agent's records as data.
    let first =
        FileHead { head: input.head.trim_start().lines().next().unwrap_or_default(), ..file };
    let claim =
        |file: &FileHead<'_>| IMPORTERS.into_iter().find(|importer| importer.recognises(file));
    let plain = || Plain.recognises(&file).then_some(&Plain as &dyn Importer);
    let Some(importer) = claim(&first).or_else(|| claim(&file)).or_else(plain) else {
        return Ok(Err(match () {
            _ if plain::could_be(&file) => LOOKS_PLAIN,
            _ if input.head.chars().take(2).any(|it| it == '\0') => NO_TEXT,
            _ => UNKNOWN,
        }));
    };
    if let Err(fault) = importer.read(input, reading) {
        reading.is_refused = true;
        reading.problems.push(fault);
    }
    Ok(Ok(()))
}

/// Reads the files of conversations in a zip, or says why there are none.
fn export(
    path: &Path,
    settings: &Settings,
    reading: &mut Reading,
) -> io::Result<Option<&'static str>> {
    let mut unknown = Some(
        "this zip has no conversations.json; save a spreadsheet as CSV, and unpack any other zip",
    );
    archive::each(path, |name, bytes| {
        let (head, mut text) = unpack::text(bytes)?;
        let (known, entry) =
            (reading.problems.len(), path.join(name.trim_start_matches(['/', '\\'])));
        let input = Input { path: &entry, head: &head, text: &mut text, settings };
        if hand_over(input, false, reading)?.is_err() {
            // An account with no conversations has an empty list. Anything else gets its cause named.
            let first = Values::new(text, lines::LINE_LIMIT as usize).next(&mut Vec::new());
            match first {
                Ok(None) => {}
                Ok(Some(line)) => {
                    reading.problem(line, "these are not conversations of ChatGPT or claude.ai")
                }
                Err(fault) => reading.problems.push(fault),
            }
        }
        for problem in &mut reading.problems[known..] {
            problem.message = format!("in {name}: {}", problem.message);
        }
        reading.is_refused |= reading.prompts.is_empty() && !reading.problems.is_empty();
        unknown = None;
        Ok(!reading.is_refused)
    })?;
    Ok(unknown)
}

/// Reads `bytes` as a file that the user named.
#[cfg(any(fuzzing, test))]
pub fn fuzz(bytes: &[u8]) {
    let settings = Settings::new(&Default::default());
    if let Ok((head, mut text)) = unpack::text(Box::new(bytes)) {
        let input =
            Input { path: "input".as_ref(), head: &head, text: &mut text, settings: &settings };
        _ = hand_over(input, true, &mut Reading::default());
    }
}
