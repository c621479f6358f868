//! What a purge does to one file. Records about the prompt go. Elsewhere only its words do, and
//! another conversation loses only the words that the person named.

use serde_json::Value;

use super::subject::{Subject, field};
use crate::format::echo::{PURGED, PurgedPhrases};
use crate::format::{layout, records, yaml};
use crate::ops::review::files::readable;
use crate::record::text_hash;

/// The fields that hold words. The others are ids, names and times, which must keep their meaning.
const PROSE: [&str; 21] = [
    "about",
    "body",
    "context",
    "description",
    "error",
    "evidence",
    "excerpt",
    "note",
    "notes",
    "other_about",
    "patch_body",
    "program",
    "quote",
    "reason",
    "replaced",
    "reply",
    "resolved_to",
    "said",
    "status_reason",
    "topic",
    "why",
];
/// The person's own words and where they were said, which lose only the text that was named.
const VERBATIM: [&str; 8] =
    ["text_raw", "text_clean", "cwd", "root", "remote", "project", "projects", "source_file"];

pub struct Scrubber {
    pub subject: Subject,
    /// Exact text that goes wherever it is.
    pub named: Vec<String>,
}

impl Scrubber {
    /// None if the file stays as it is. Else its new content, unless nothing is left of it.
    pub fn file(&self, path: &str, bytes: &[u8]) -> Option<Option<Vec<u8>>> {
        let (text, folder) = (readable(bytes), layout::record_folder(path));
        let Some(was) = folder.and_then(|_| records::values(bytes)) else {
            let scrubbed = match folder {
                Some(_) => self.broken(&text),
                None if path == layout::CONFIG || path.starts_with('.') => {
                    self.without_named(&text)
                }
                None => self.prose(&text),
            };
            return (scrubbed != text).then(|| Some(scrubbed.into_bytes()));
        };
        let mut kept = Vec::from_iter(was.iter().filter(|it| !self.is_about_it(it)).cloned());
        kept.iter_mut().for_each(|record| self.record(folder.unwrap_or_default(), record));
        if kept == was && self.without_named(&text) == text {
            return None;
        }
        let header = text.lines().next().filter(|line| line.starts_with('#'));
        let header = header.map(|line| self.without_named(line) + "\n").unwrap_or_default();
        let left = (!kept.is_empty()).then(|| (header + &yaml::to_string(&kept)).into_bytes());
        (left.as_deref() != Some(bytes)).then_some(left)
    }

    /// Where named text stays in a scrubbed file: its name, or fields such as `session`.
    pub fn remains(&self, path: &str, bytes: &[u8]) -> Vec<String> {
        let text = readable(bytes);
        let holding = text.lines().filter(|line| self.without_named(line) != *line);
        // Whatever else starts a line is the words around the secret.
        let is_field = |key: &&str| {
            key.bytes().all(|it| it.is_ascii_lowercase() || it == b'_')
                && self.without_named(key) == *key
        };
        let fields = holding.map(|line| {
            let key = line.trim_start_matches([' ', '-']).split_once(": ").map(|(key, _)| key);
            key.filter(is_field)
                .map_or("a line of a file".to_owned(), |key| format!("the field {key}"))
        });
        let is_in_name =
            self.named.iter().any(|named| path.contains(&named.to_lowercase().replace(' ', "-")));
        let name = is_in_name.then(|| "the name of a file".to_owned());
        fields.chain(name).collect()
    }

    /// A document or a commit's message. A skill's name and a trailer stay, or they would break.
    pub fn prose(&self, text: &str) -> String {
        let is_fixed = |line: &str| {
            ["name:", "Heeded-", "This reverts "].iter().any(|it| line.starts_with(it))
        };
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let parts = lines.chunk_by(|one, next| is_fixed(one) == is_fixed(next));
        let parts = parts.map(|lines| match is_fixed(lines[0]) {
            true => lines.concat(),
            false => self.subject.unmistakable.remove(&lines.concat()).into_owned(),
        });
        self.without_named(&parts.collect::<String>())
    }

    pub fn without_named(&self, text: &str) -> String {
        self.named.iter().fold(text.to_owned(), |text, named| text.replace(named, PURGED))
    }

    /// Whether a file that is no part of history is about the prompt, or repeats it.
    pub fn is_tainted(&self, text: &str) -> bool {
        let unescaped = text.replace("\\n", " ");
        self.subject.unmistakable.are_in(&unescaped) || self.without_named(text) != text
    }

    fn is_about_it(&self, record: &Value) -> bool {
        let is_ours = |key| {
            let id = field(record, key);
            self.subject.prompts.contains_key(&id) || self.subject.items.contains(&id)
        };
        record["change"] != "purged" && ["id", "prompt", "item", "other"].into_iter().any(is_ours)
    }

    fn record(&self, folder: &str, record: &mut Value) {
        let (subject, session) = (&self.subject, field(record, "session"));
        let is_neighbour = |key| subject.neighbours.contains(&field(record, key));
        let (near, far) = (Some(&subject.echoes), Some(&subject.unmistakable));
        let echoes = match folder {
            "prompts" => near.filter(|_| subject.sessions.contains(&session)),
            "breaches" if subject.sessions.contains(&session) => near,
            "changes" if record["change"] == "undone" => far,
            "items" | "changes" | "links" => {
                near.filter(|_| ["prompt", "item", "other"].into_iter().any(is_neighbour))
            }
            _ => far,
        };
        // It is the end of the agent's answer to the prompt, which may say the secret in any words.
        if subject.next_turns.contains(&(session, record["turn"].as_u64().unwrap_or(0))) {
            record["context"] = PURGED.into();
        }
        if let Some(closes) = record.get_mut("closes").and_then(Value::as_array_mut) {
            closes.retain(|closing| !self.is_about_it(closing));
        }
        let said = field(record, "text_raw");
        self.value("", record, echoes);
        if field(record, "text_raw") != said {
            record["text_hash"] = text_hash(&field(record, "text_raw")).into();
        }
    }

    fn value(&self, key: &str, value: &mut Value, echoes: Option<&PurgedPhrases>) {
        match value {
            Value::String(text) if VERBATIM.contains(&key) => *text = self.without_named(text),
            // The whole file of a skill that is held.
            Value::String(text) if key == "text" => *text = self.prose(text),
            Value::String(text) if PROSE.contains(&key) => {
                *text = self.without_named(text);
                // A person may give any words as the reason for a decision about anything.
                if let Some(echoes) =
                    echoes.or((key == "why").then_some(&self.subject.unmistakable))
                {
                    *text = echoes.remove(text).into_owned();
                }
            }
            Value::Array(patterns) if key == "broken_by" => {
                // With a gap in it, a pattern would match other calls, or not its own example.
                let is_near = echoes.is_some();
                patterns.retain(|pattern| !self.spoils(pattern, is_near));
            }
            Value::Array(list) => list.iter_mut().for_each(|it| self.value(key, it, echoes)),
            Value::Object(map) => map.iter_mut().for_each(|(key, it)| self.value(key, it, echoes)),
            _ => {}
        }
    }

    fn spoils(&self, pattern: &Value, is_near: bool) -> bool {
        match pattern {
            Value::String(text) => {
                self.without_named(text) != *text
                    || is_near && self.subject.unmistakable.are_in(text)
            }
            Value::Array(list) => list.iter().any(|it| self.spoils(it, is_near)),
            Value::Object(map) => map.values().any(|it| self.spoils(it, is_near)),
            _ => false,
        }
    }

    /// A file of records that does not parse. Each starts with a dash at the margin all the same.
    fn broken(&self, text: &str) -> String {
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
        let records = lines.chunk_by(|_, next| !next.starts_with("- ")).map(<[&str]>::concat);
        let ids = || self.subject.prompts.keys().chain(&self.subject.items);
        let kept: String = records.filter(|record| !ids().any(|id| record.contains(id))).collect();
        self.prose(&kept)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn naming(words: &str) -> Scrubber {
        Scrubber { subject: Subject::default(), named: vec![words.to_owned()] }
    }

    #[test]
    fn a_held_skill_loses_the_words_in_its_file_and_in_its_origin() {
        let held = |it: &str| {
            let error = json!({"program": format!("vault {it}"), "error": format!("{it} expired")});
            json!({"lines": [{"proposal": {
                "edit": {"text": format!("---\nname: vault\n---\nType {it}.\n")},
                "origin": {"projects": [format!("/code/{it}")], "known_errors": [error]},
            }}]})
        };
        let mut run = held("hunter22");
        naming("hunter22").record("runs", &mut run);
        assert_eq!(run, held(PURGED));
    }

    #[test]
    fn the_words_around_a_secret_are_never_taken_for_a_field() {
        let text =
            "- session: hunter22\n  failed:\n  - the key is hunter22\n  - At the door: hunter22";
        let places = ["the field session", "a line of a file", "a line of a file"];
        assert_eq!(naming("hunter22").remains("a.yaml", text.as_bytes()), places);
    }
}
