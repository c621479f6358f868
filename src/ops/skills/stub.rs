//! The short index of skills that an agent gets up front.

use serde::Serialize;

use super::{entries, offered_in};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::record::SkillName;
use crate::record::text::{excerpt, printable};
use crate::tokens::estimate_tokens;

pub const STUB_TOKENS: u64 = 2048;

const HEADING: &str = "Skills, best record first. Read one with `heeded skill show NAME`.\n";
const LONGEST_DESCRIPTION: usize = 200;

#[derive(Debug, Default, Serialize)]
pub struct Stub {
    /// Empty when there are no live skills, or no room for one.
    pub text: String,
    pub skills: Vec<SkillName>,
    /// Live skills that the budget left out.
    pub omitted: usize,
}

pub fn stub(ledger: &Ledger, project: Option<&str>, tokens: u64) -> Result<Stub> {
    let live = offered_in(ledger.index(), project, entries(ledger)?)?;
    let footer = |omitted| match omitted {
        0 => String::new(),
        _ => format!("{omitted} more: `heeded skill search WORDS`.\n"),
    };
    let (mut lines, mut skills) = (String::new(), Vec::new());
    let mut spent = estimate_tokens(HEADING);
    for entry in &live {
        let description = printable(&excerpt(&entry.skill.description, LONGEST_DESCRIPTION));
        let line = format!("- {}: {description}\n", entry.skill.name);
        spent += estimate_tokens(&line);
        if spent + estimate_tokens(&footer(live.len() - skills.len() - 1)) > tokens {
            break;
        }
        lines += &line;
        skills.push(entry.skill.name.clone());
    }
    let omitted = live.len() - skills.len();
    let text = (!skills.is_empty()).then(|| format!("{HEADING}{lines}{}", footer(omitted)));
    Ok(Stub { text: text.unwrap_or_default(), skills, omitted })
}
