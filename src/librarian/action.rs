//! One entry of the model's reply, checked for everything that needs no look at the library.

use serde_json::Value;

use super::refusal::Refusal;
use crate::format::frontmatter::as_list;
use crate::format::{secret, skill};
use crate::record::text::{one_line, printable};
use crate::record::{AppliesTo, Patch, PatchMode, Skill, SkillName};

pub const LARGEST_BODY: usize = 15_360;
pub const LONGEST_DESCRIPTION: usize = 120;
const TRIGGERS: std::ops::RangeInclusive<usize> = 3..=10;
/// Bounds each list, so that the frontmatter is no way around the cap on the body.
pub const LARGEST_LIST: usize = 2048;

#[derive(Debug, PartialEq)]
pub enum Action {
    Create(Box<Skill>),
    Patch(SkillName, Patch),
    Quarantine(SkillName, String),
    Reject { file: String, reason: String },
}

/// An entry as the model wrote it: any JSON at all.
#[derive(Clone, Copy)]
pub struct Claim<'a>(pub &'a Value);

impl<'a> Claim<'a> {
    pub fn kind(self) -> String {
        self.optional("action").unwrap_or_default().to_lowercase()
    }

    /// What the entry says it is about, for the log.
    pub fn subject(self) -> String {
        (self.optional("name").or(self.optional("candidate_file"))).unwrap_or("(no name)".into())
    }

    pub fn reason(self) -> Option<String> {
        self.optional("reason")
    }

    pub fn candidate_files(self) -> Vec<&'a str> {
        let named = [&self.0["candidate_files"], &self.0["candidate_file"]];
        (named.into_iter())
            .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), |all| all))
            .filter_map(Value::as_str)
            .collect()
    }

    pub fn action(self) -> Result<Action, Refusal> {
        match self.kind().as_str() {
            "create" => Ok(Action::Create(Box::new(self.skill()?))),
            "patch" => Ok(Action::Patch(self.name()?, self.patch()?)),
            "quarantine" => {
                let reason = self.line("reason")?;
                Ok(Action::Quarantine(self.name()?, reason))
            }
            "reject_candidate" => Ok(Action::Reject {
                file: self.text("candidate_file")?.to_owned(),
                reason: self.line("reason")?,
            }),
            "" => Err(Refusal::NoAction),
            _ => Err(Refusal::UnknownAction),
        }
    }

    fn skill(self) -> Result<Skill, Refusal> {
        let skill = Skill {
            name: self.name()?,
            description: self.description()?.ok_or(Refusal::Missing("description"))?,
            version: 1,
            triggers: self.list("triggers")?,
            requires_tools: self.list("requires_tools")?,
            applies_to: AppliesTo {
                languages: self.list("languages")?,
                toolsets: self.list("toolsets")?,
                projects: Vec::new(),
            },
            known_errors: Vec::new(),
            created_at: None,
            patched_at: None,
            source: Skill::WRITTEN.to_owned(),
            pinned: false,
            body: self.body("body")?,
        };
        match skill.triggers.len() {
            count if TRIGGERS.contains(&count) => Ok(skill),
            count => Err(Refusal::Triggers(count)),
        }
    }

    fn patch(self) -> Result<Patch, Refusal> {
        let mode = match &self.0["mode"] {
            Value::Null => PatchMode::Replace,
            Value::String(mode) if mode.eq_ignore_ascii_case("replace") => PatchMode::Replace,
            Value::String(mode) if mode.eq_ignore_ascii_case("append") => PatchMode::Append,
            _ => return Err(Refusal::Mode),
        };
        Ok(Patch { mode, description: self.description()?, patch_body: self.body("patch_body")? })
    }

    fn name(self) -> Result<SkillName, Refusal> {
        Ok(self.text("name")?.parse()?)
    }

    fn description(self) -> Result<Option<String>, Refusal> {
        let description = self.optional("description");
        match description.as_ref().map_or(0, |text| text.chars().count()) {
            ..=LONGEST_DESCRIPTION => Ok(description),
            length => Err(Refusal::LongDescription(length)),
        }
    }

    /// With plain line endings, and one at the end if the cap leaves room for it.
    fn body(self, field: &'static str) -> Result<String, Refusal> {
        let body = skill::with_lf(&secret::redact(self.text(field)?));
        let body = body.trim_start_matches('\n').trim_end();
        within_cap(body)?;
        if body.contains('\0') {
            return Err(Refusal::NotText(field));
        }
        let ending = if body.len() < LARGEST_BODY { "\n" } else { "" };
        Ok(format!("{body}{ending}"))
    }

    fn list(self, field: &'static str) -> Result<Vec<String>, Refusal> {
        let list: Vec<String> = (as_list(self.0.get(field)).iter().map(|s| clean(s))).collect();
        match list.iter().map(String::len).sum() {
            ..=LARGEST_LIST => Ok(list),
            bytes => Err(Refusal::LongList { field, bytes }),
        }
    }

    fn line(self, field: &'static str) -> Result<String, Refusal> {
        self.optional(field).ok_or(Refusal::Missing(field))
    }

    fn optional(self, field: &'static str) -> Option<String> {
        (self.text(field).ok().map(clean)).filter(|line| !line.is_empty())
    }

    fn text(self, field: &'static str) -> Result<&'a str, Refusal> {
        (self.0[field].as_str().filter(|text| !text.trim().is_empty()))
            .ok_or(Refusal::Missing(field))
    }
}

fn clean(text: &str) -> String {
    printable(&one_line(&secret::redact(text)))
}

pub fn within_cap(body: &str) -> Result<(), Refusal> {
    match body.len() {
        ..=LARGEST_BODY => Ok(()),
        bytes => Err(Refusal::LongBody(bytes)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::record::text::number;

    fn create(field: &str, value: Value) -> Result<Action, Refusal> {
        let mut entry = json!({
            "action": "Create", "name": "a", "description": "d", "triggers": ["1", "2", "3"],
            "languages": null, "body": "b",
        });
        entry[field] = value;
        Claim(&entry).action()
    }

    #[test]
    fn each_cap_is_exact() {
        for (field, unit, cap) in [("body", "x", 15_360), ("description", "é", 120)] {
            assert!(create(field, unit.repeat(cap).into()).is_ok());
            let refusal = create(field, unit.repeat(cap + 1).into()).unwrap_err().to_string();
            assert!(refusal.contains(&format!("cap of {}", number(cap))), "{refusal}");
        }
        assert!(create("body", "é".repeat(7681).into()).is_err());
        let allowed = (0..13).filter(|&n| create("triggers", vec!["t"; n].into()).is_ok());
        assert!(allowed.eq(3..=10));
    }

    #[test]
    fn a_mode_that_is_not_understood_never_replaces() {
        for mode in [json!("prepend"), json!(true), json!("")] {
            let entry = json!({"action": "patch", "name": "a", "patch_body": "b", "mode": mode});
            assert!(Claim(&entry).action().is_err(), "{mode}");
        }
    }
}
