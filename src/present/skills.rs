//! The words in which a skill is handed to an agent.

use super::briefing::notice;
use crate::ops::skills::offer::{Cue, Offer};
use crate::record::text::{excerpt, printable};

pub fn offered(cue: &Cue<'_>, offers: &[Offer]) -> String {
    let why = match cue {
        Cue::Prompt(_) => "may bear on this request",
        Cue::FailedCall { .. } => "was learned from this same error",
    };
    let written = offers.iter().map(|Offer { name, description, body }| {
        let rest =
            body.clone().unwrap_or_else(|| format!("Read it with `heeded skill show {name}`."));
        let text =
            format!("The skill {name} {why}: {}\n\n{}", excerpt(description, 200), rest.trim());
        // It must not end the block around it, by which an import knows heeded's words.
        notice(&printable(&text).replace("heeded-context>", "heeded-context›"))
    });
    written.collect()
}
