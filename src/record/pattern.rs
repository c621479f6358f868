//! How a tool call breaks a rule. The doc comments of the fields are what a model reads.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::is_default;

/// A tool call that breaks the rule. Every field that is given must hold.
// Strict in every format: a pattern with an ignored field would match too much.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pattern {
    /// A program and its subcommands, such as `docker compose down`.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "is_default")]
    #[schemars(with = "String")]
    pub command: Option<String>,
    /// The command has one of these arguments. Globs.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "is_default")]
    pub with: Vec<String>,
    /// The command has none of these arguments. Globs.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "is_default")]
    pub without: Vec<String>,
    /// The repository is on one of these branches.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "is_default")]
    pub branch: Vec<String>,
    /// None of these commands has succeeded since the last edit.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "is_default")]
    pub unless_after: Vec<String>,
    /// An edit touches, or the command names, a file under these globs, from the project's top.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "is_default")]
    pub path: Vec<String>,
    /// An edit adds one of these literal texts.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "is_default")]
    pub adds: Vec<String>,
    /// The tool's name matches one of these globs.
    #[serde(default, deserialize_with = "list", skip_serializing_if = "is_default")]
    pub tool: Vec<String>,
    /// A shell line that the pattern matches. Required with `command`.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "is_default")]
    #[schemars(with = "String")]
    pub example: Option<String>,
}

impl Pattern {
    /// The fields that decide what matches, by name.
    pub fn conditions(&self) -> [(&'static str, &[String]); 8] {
        [
            ("command", self.command.as_slice()),
            ("with", &self.with),
            ("without", &self.without),
            ("branch", &self.branch),
            ("unless_after", &self.unless_after),
            ("path", &self.path),
            ("adds", &self.adds),
            ("tool", &self.tool),
        ]
    }

    /// The same for patterns that differ only in their example.
    pub fn key(&self) -> String {
        serde_json::json!(Self { example: None, ..self.clone() }).to_string()
    }
}

/// `git push, with --force or -f, on main`.
impl std::fmt::Display for Pattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let file = if self.command.is_some() { "naming " } else { "an edit of " };
        let leads = ["", "with ", "without ", "on ", "unless after ", file, "adding ", "the tool "];
        let parts: Vec<_> = (leads.iter().zip(self.conditions()))
            .filter(|(_, (_, entries))| !entries.is_empty())
            .map(|(lead, (_, entries))| format!("{lead}{}", entries.join(" or ")))
            .collect();
        f.write_str(&parts.join(", "))
    }
}

/// Structured-output modes write `null` or `""` for a field that they have no use for.
fn text<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.filter(|text| !text.trim().is_empty()))
}

fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a pattern's field must be a text or a list of texts")]
    enum Entries {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Option::deserialize(from)? {
        Some(Entries::One(entry)) => vec![entry],
        Some(Entries::Many(entries)) => entries,
        None => Vec::new(),
    })
}
