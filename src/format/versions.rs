//! The ledger's formats: what the upgrade changes, and what a record holds beyond its format.

use serde_json::{Value, json};

use super::{layout, text};
use crate::record::{
    Breach, Change, FORMAT, Judgement, Link, Prompt, Record, RunRecord, SkillEvent,
};

/// A change to a file's content. None leaves it as it is.
pub type Rewrite = fn(&[u8]) -> Option<Vec<u8>>;

/// The files that the upgrade changes.
pub const UPGRADES: [(&str, Rewrite); 2] =
    [(layout::CONFIG, upgraded_config), (layout::WORKFLOW, upgraded_workflow)];

/// `heeded.toml` with the newest format's number, unless it has that. All else stays.
pub fn upgraded_config(config: &[u8]) -> Option<Vec<u8>> {
    let text = text::decode(config).ok()?;
    let document = toml_edit::Document::parse(&*text).ok()?;
    let upgraded = match document.get("format") {
        Some(format) if format.as_integer()? >= FORMAT.into() => return None,
        Some(format) => {
            let span = format.span()?;
            format!("{}{FORMAT}{}", &text[..span.start], &text[span.end..])
        }
        None => format!("format = {FORMAT}\n{text}"),
    };
    Some(upgraded.into_bytes())
}

/// heeded's workflow, pinned to this release. An older one would refuse the upgraded ledger.
fn upgraded_workflow(workflow: &[u8]) -> Option<Vec<u8>> {
    let (before, rest) = str::from_utf8(workflow).ok()?.split_once("\n  VERSION: \"")?;
    let (pinned, after) = rest.split_once('"')?;
    let version = env!("CARGO_PKG_VERSION");
    (pinned != version).then(|| format!("{before}\n  VERSION: \"{version}\"{after}").into_bytes())
}

/// A field, or a kind of change, by the key whose line shows it.
#[derive(Debug, PartialEq, Eq)]
pub struct Addition {
    pub key: String,
    /// As a message calls it.
    pub name: String,
}

impl Addition {
    fn field(key: &str) -> Self {
        Self { key: key.to_owned(), name: format!("the field `{key}`") }
    }

    fn change(kind: &Value) -> Self {
        let name = format!("the change `{}`", kind.as_str().unwrap_or_default());
        Self { key: "change".to_owned(), name }
    }
}

/// What this release keeps and ignores in a `record` of `folder`.
pub fn unknown(folder: &str, record: &Value) -> Vec<Addition> {
    match folder {
        Prompt::FOLDER => unknown_to::<Prompt>(record),
        Judgement::FOLDER => unknown_to::<Judgement>(record),
        Link::FOLDER => unknown_to::<Link>(record),
        Change::FOLDER => unknown_to::<Change>(record),
        Breach::FOLDER => unknown_to::<Breach>(record),
        SkillEvent::FOLDER => unknown_to::<SkillEvent>(record),
        RunRecord::FOLDER => unknown_to::<RunRecord>(record),
        _ => Vec::new(),
    }
}

/// A field that reading and writing loses is unknown, or only had its default. If it can hold what
/// no field's type takes, nothing reads it.
fn unknown_to<R: Record>(record: &Value) -> Vec<Addition> {
    let Ok(kept) = R::deserialize(record).map(|read| json!(read)) else { return Vec::new() };
    if kept["change"] == "unknown" {
        return vec![Addition::change(&record["change"])];
    }
    let is_unread = |pointer: &str| {
        let mut spoilt = record.clone();
        spoilt.pointer_mut(pointer).into_iter().for_each(|field| *field = json!([[[]]]));
        R::deserialize(spoilt).is_ok()
    };
    let lost = fields(record, "").into_iter().filter(|(at, _)| is_first_loss(&kept, at));
    lost.filter(|(at, _)| is_unread(at)).map(|(_, key)| Addition::field(key)).collect()
}

fn is_first_loss(kept: &Value, pointer: &str) -> bool {
    let parent = pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
    kept.pointer(pointer).is_none() && kept.pointer(parent).is_some()
}

/// The JSON pointer and the key of every field, at any depth.
fn fields<'a>(value: &'a Value, at: &str) -> Vec<(String, &'a str)> {
    match value {
        Value::Object(map) => {
            let field = |(key, value): (&'a String, &'a Value)| {
                let at = format!("{at}/{}", key.replace('~', "~0").replace('/', "~1"));
                let below = fields(value, &at);
                [(at, key.as_str())].into_iter().chain(below)
            };
            map.iter().flat_map(field).collect()
        }
        Value::Array(list) => {
            list.iter().enumerate().flat_map(|(n, it)| fields(it, &format!("{at}/{n}"))).collect()
        }
        _ => Vec::new(),
    }
}

/// The first thing in a `record` of `folder` that a program of format 1 refuses or never reads.
pub fn beyond_format_1(folder: &str, record: &Value) -> Option<Addition> {
    const CHANGES: &str =
        "status weight scope wording unlink both_stand confirm exempt set_aside undone purged";
    let keys = match folder {
        Prompt::FOLDER => {
            "id at text_raw text_hash text_clean context reply steps replied_at ended machine channel \
             place cwd root remote project session turn source source_file"
        }
        Judgement::FOLDER => {
            "id prompt said keep items text_clean noise replaces at by run kind body weight status \
             status_reason resolved_to topic quote scope suggested_global acked_at"
        }
        Link::FOLDER => "id item about relation other other_about why by at seq",
        Change::FOLDER => {
            "id change about why by at seq item status weight scope body relation other prompt \
             vetoes records trace"
        }
        Breach::FOLDER => {
            return Some(Addition { key: String::new(), name: "a breach".to_owned() });
        }
        _ => return None,
    };
    let has = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let change = record["change"].as_str().map(Change::kind_as_written);
    if change.is_some_and(|kind| !has(CHANGES, &kind)) {
        return Some(Addition::change(&record["change"]));
    }
    fields(record, "")
        .into_iter()
        .find(|(_, key)| !has(keys, key))
        .map(|(_, key)| Addition::field(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_upgrade_changes_the_number_and_nothing_else() {
        let upgraded =
            |text: &str| upgraded_config(text.as_bytes()).map(|it| String::from_utf8(it).unwrap());
        assert_eq!(
            upgraded("# a\r\nformat=1 # b\r\n[noise]\r\n").unwrap(),
            "# a\r\nformat=2 # b\r\n[noise]\r\n"
        );
        assert_eq!(upgraded("[noise]\n").unwrap(), "format = 2\n[noise]\n");
        assert_eq!(upgraded("format = 2"), None);
        assert_eq!(upgraded("format = "), None);
    }

    #[test]
    fn a_default_that_is_spelt_out_is_no_unknown_field() {
        let item = json!({"id": "it-1", "kind": "thought", "body": "b", "weight": "hard", "status": "open", "mood": {"a": 1}});
        let record = json!({"id": "j-1", "prompt": "p-1", "keep": false, "run": null, "items": [item], "at": "2026-01-01T00:00:00Z", "by": "me", "kep": true});
        assert_eq!(unknown("items", &record), ["mood", "kep"].map(Addition::field));
    }
}
