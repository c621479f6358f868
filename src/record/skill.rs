//! Skills, the candidates they are made from, and where both are kept.

mod origin;

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use origin::{KnownError, Observation, Origin};

/// One to 64 characters of kebab-case, which makes it safe as a file name on every system.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct SkillName(String);

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadSkillName {
    #[error("a skill's name is lowercase letters and digits joined by single hyphens")]
    NotKebabCase,
    #[error("a skill's name has at most {} characters", SkillName::LONGEST)]
    TooLong,
    #[error("Windows cannot have a file of that name")]
    Reserved,
}

impl SkillName {
    const LONGEST: usize = 64;

    /// The name closest to someone else's words: `My_Skill!` gives `my-skill`.
    pub fn nearest(words: &str) -> Option<Self> {
        let mut name = (words.split(|c: char| !c.is_ascii_alphanumeric()))
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-")
            .to_ascii_lowercase();
        name.truncate(Self::LONGEST);
        name.trim_end_matches('-').parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for SkillName {
    type Err = BadSkillName;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_word = |word: &str| {
            !word.is_empty() && (word.bytes()).all(|b| b.is_ascii_lowercase() || b.is_ascii_digit())
        };
        let is_device = matches!(name, "con" | "prn" | "aux" | "nul")
            || matches!(
                name.as_bytes(),
                [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
            );
        if !name.split('-').all(is_word) {
            Err(BadSkillName::NotKebabCase)
        } else if name.len() > Self::LONGEST {
            Err(BadSkillName::TooLong)
        } else if is_device {
            Err(BadSkillName::Reserved)
        } else {
            Ok(Self(name.to_owned()))
        }
    }
}

impl TryFrom<String> for SkillName {
    type Error = BadSkillName;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl fmt::Display for SkillName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The two folders that hold skills.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkillFolder {
    Canon,
    Quarantine,
}

impl SkillFolder {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Canon => "canon",
            Self::Quarantine => "quarantine",
        }
    }

    pub fn file(self, name: &SkillName) -> String {
        format!("{}/{name}.md", self.as_str())
    }

    /// The folder of the scripts and references that came with a skill.
    pub fn attachments(self, name: &SkillName) -> String {
        format!("{}/{name}", self.as_str())
    }

    /// The folder and the file's stem, if `path` is where a skill would be.
    pub fn of(path: &str) -> Option<(Self, &str)> {
        let (folder, file) = path.split_once('/')?;
        let known =
            [Self::Canon, Self::Quarantine].into_iter().find(|known| known.as_str() == folder)?;
        let stem = file.strip_suffix(".md")?;
        (!stem.contains('/') && !stem.starts_with('.') && stem != "README").then_some((known, stem))
    }
}

/// What a skill's file says. Its counters come from events.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skill {
    pub name: SkillName,
    pub description: String,
    pub version: u32,
    pub triggers: Vec<String>,
    pub requires_tools: Vec<String>,
    pub applies_to: AppliesTo,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_errors: Vec<KnownError>,
    pub created_at: Option<Timestamp>,
    pub patched_at: Option<Timestamp>,
    pub source: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub pinned: bool,
    /// With LF line endings, whatever the file has.
    #[serde(skip)]
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AppliesTo {
    pub languages: Vec<String>,
    pub toolsets: Vec<String>,
    /// With none, it applies everywhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub projects: Vec<String>,
}

impl Skill {
    /// The `source` of a skill that the librarian wrote.
    pub const WRITTEN: &str = "librarian";
    /// The `source` of a skill that a person imported.
    pub const IMPORTED: &str = "imported";
}

super::words!(
    #[derive(Default)]
    CandidateKind {
        #[default]
        Skill = "skill",
        ToolRecipe = "tool-recipe",
        Heuristic = "heuristic",
    }
);

/// A proposal for the librarian.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Candidate {
    pub kind: CandidateKind,
    pub proposed_by: String,
    pub wave: u32,
    pub run_id: Option<String>,
    pub trigger: String,
    pub created_at: Timestamp,
    /// Where it was learned.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub projects: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_error: Option<KnownError>,
    #[serde(skip)]
    pub body: String,
}

impl Candidate {
    pub const ANONYMOUS: &str = "unknown";
    /// Who proposes what was found in tool calls.
    pub const HISTORY: &str = "history";
    pub const LARGEST_BODY: usize = 5 * 1024;

    /// A candidate with every other field at its default.
    pub fn new(trigger: &str, body: &str, created_at: Timestamp) -> Self {
        Self {
            kind: CandidateKind::default(),
            proposed_by: Self::ANONYMOUS.to_owned(),
            wave: 1,
            run_id: None,
            trigger: trigger.to_owned(),
            created_at,
            projects: Vec::new(),
            known_error: None,
            body: body.to_owned(),
        }
    }

    /// Whether it quotes tool output, which anyone may have written.
    pub fn is_untrusted(&self) -> bool {
        self.proposed_by == Self::HISTORY || self.known_error.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_a_path() {
        for name in ["a", "pin-toolchain", "3d-print", "com10", &"a".repeat(64)] {
            assert_eq!(name.parse::<SkillName>().unwrap().as_str(), name);
        }
        let long = "a".repeat(65);
        for name in [
            "", "../a", "a/b", "a\\b", "/a", "a.md", "A", "a--b", "-a", "a-", "a\n", "é", "nul",
            "com1", &long,
        ] {
            assert!(name.parse::<SkillName>().is_err(), "{name:?}");
        }
    }

    #[test]
    fn other_peoples_names_become_kebab_case() {
        let nearest = |words: &str| SkillName::nearest(words).map(|name| name.0);
        assert_eq!(nearest(" My_Skill: v2! ").unwrap(), "my-skill-v2");
        assert_eq!(nearest(&"abc ".repeat(30)).unwrap().len(), 63);
        assert_eq!(nearest("技能"), None);
    }

    #[test]
    fn only_a_markdown_file_directly_in_the_folder_is_a_skill() {
        assert_eq!(SkillFolder::of("canon/a.md"), Some((SkillFolder::Canon, "a")));
        for path in ["canon/a/b.md", "canon/.gitkeep", "canon/README.md", "x/a.md"] {
            assert_eq!(SkillFolder::of(path), None, "{path}");
        }
    }
}
