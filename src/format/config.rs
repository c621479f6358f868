//! `heeded.toml`, the settings that travel with a ledger.

use std::collections::BTreeMap;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml_edit::{Array, DocumentMut, Item, Table};

use super::{Diagnostic, text};

pub const TEMPLATE: &str = include_str!("heeded.toml");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// None is format 1.
    pub format: Option<u32>,
    pub read_only: bool,
    pub noise: Noise,
    pub projects: Projects,
    pub limits: Limits,
    pub librarian: Librarian,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Noise {
    pub markers: Vec<String>,
    /// Whether the built-in markers apply as well.
    pub default_markers: bool,
}

impl Default for Noise {
    fn default() -> Self {
        Self { markers: Vec::new(), default_markers: true }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Projects {
    pub exclude: Globs,
    pub aliases: BTreeMap<String, Globs>,
}

/// How many characters of the agent's words a prompt keeps.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub context: usize,
    pub reply: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { context: 800, reply: 1200 }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Librarian {
    pub lossy_patch: LossyPatch,
}

crate::record::words!(
    /// What becomes of a patch that would lose lines of a skill.
    #[derive(Default)]
    LossyPatch {
        #[default]
        Apply = "apply",
        Hold = "hold",
    }
);

impl Config {
    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = text::decode(bytes)?;
        toml::from_str(&text).map_err(|error| Diagnostic::from_toml(&text, &error))
    }

    /// The format that a config declares, read alone: a newer one may have keys unknown here.
    pub fn format(bytes: &[u8]) -> Option<u32> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let version: Version = toml::from_str(&text::decode(bytes).ok()?).ok()?;
        Some(version.format)
    }
}

/// Patterns over folders and remotes. One that matches a folder matches all that is inside it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "OneOrMany")]
pub struct Globs(GlobSet);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a glob or a list of globs")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

impl TryFrom<OneOrMany> for Globs {
    type Error = Box<dyn std::error::Error>;

    fn try_from(patterns: OneOrMany) -> Result<Self, Self::Error> {
        let patterns = match patterns {
            OneOrMany::One(pattern) => vec![pattern],
            OneOrMany::Many(patterns) => patterns,
        };
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            if pattern.trim().is_empty() {
                return Err("a glob cannot be blank; \"**\" matches every project".into());
            }
            let pattern = pattern.trim().replace('\\', "/");
            let pattern = pattern.trim_end_matches("/**").trim_end_matches('/');
            // `~` is any home folder: a ledger is read on many machines and must mean the same.
            let pattern = match pattern.strip_prefix('~') {
                Some(rest) => format!("{{/home/*,/Users/*,/root,?:/Users/*}}{rest}"),
                None if pattern.contains('/') => pattern.to_owned(),
                None => format!("**/{pattern}"),
            };
            for pattern in [format!("{pattern}/**"), pattern] {
                set.add(GlobBuilder::new(&pattern).case_insensitive(true).build()?);
            }
        }
        Ok(Self(set.build()?))
    }
}

impl Globs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.is_match(text.replace('\\', "/"))
    }
}

/// `config` with `value` added to the list at `keys`. Comments and layout are kept.
pub fn with_added(config: &[u8], keys: &[&str], value: &str) -> Result<String, Diagnostic> {
    Config::parse(config)?;
    let mut document: DocumentMut =
        text::decode(config)?.parse().map_err(|e| Diagnostic::new(1, e))?;
    let mut item = document.as_item_mut();
    for key in keys {
        if item.is_none() {
            *item = Item::Table(Table::new());
        }
        item = &mut item[key];
    }
    let mut list = item.as_array().cloned().unwrap_or_else(|| Array::from_iter(item.as_str()));
    if !list.iter().any(|known| known.as_str() == Some(value)) {
        list.push(value);
    }
    *item = toml_edit::value(list);
    let edited = document.to_string();
    Config::parse(edited.as_bytes())?;
    Ok(edited)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glob_covers_what_is_inside_the_folder_it_matches() {
        let config = b"[projects]\nexclude = ['~/private', 'client-*', 'github.com/acme/*']";
        let exclude = Config::parse(config).unwrap().projects.exclude;
        for inside in [
            "/home/a/private/x",
            "C:\\Users\\a\\private",
            "/srv/client-b/src",
            "github.com/Acme/shop",
        ] {
            assert!(exclude.matches(inside), "{inside}");
        }
        for outside in ["/home/a/private2", "/srv/my-client-b", "github.com/acme2/shop"] {
            assert!(!exclude.matches(outside), "{outside}");
        }
    }

    #[test]
    fn a_blank_glob_is_refused_rather_than_taken_for_every_project() {
        for config in ["[projects]\nexclude = ['a', ' ']", "[projects.aliases]\nshop = ''"] {
            let fault = Config::parse(config.as_bytes()).unwrap_err();
            assert!(fault.line == 2 && fault.message.contains("blank"), "{fault}");
        }
    }

    #[test]
    fn a_misspelt_key_is_named_with_its_line() {
        let fault = Config::parse(b"format = 1\n[projects]\nexlude = []").unwrap_err();
        assert_eq!(fault.line, 3);
        assert!(fault.message.contains("exlude"), "{fault}");
    }
}
