//! Decides whether a new reading of a known prompt is worth a record.
//!
//! The prompt keeps its id, so what was judged stays judged.

use crate::index::query::import::StoredPrompt;
use crate::record::{Place, Prompt, PromptId, text, text_hash};

/// Makes `prompt` the record that follows `stored`. False if it would add nothing. `is_over` says
/// that the transcript goes on past its turn.
pub(super) fn follows(prompt: &mut Prompt, stored: StoredPrompt, is_over: bool) -> bool {
    let is_better =
        prompt.edition > stored.edition || (prompt.copy_of.is_some() && !stored.is_copy);
    let is_whole = is_over || prompt.ended || prompt.steps >= stored.steps;
    if prompt.steps <= stored.steps && !(is_better && is_whole) {
        return false;
    }
    // A turn gets shorter when words that were lost turn up inside it.
    prompt.steps = prompt.steps.max(stored.steps);
    if prompt.text_raw != stored.text_raw {
        prompt.text_clean = Some(text::tidy(&prompt.text_raw));
        prompt.text_hash = text_hash(&stored.text_raw);
        prompt.text_raw = stored.text_raw;
    }
    // The folder may have been removed, or used for something else, since it was first looked at.
    let place: Place = serde_json::from_str(&stored.place).unwrap_or_default();
    if place.remote.is_some() || (place.root.is_some() && prompt.place.remote.is_none()) {
        prompt.place = place;
    }
    true
}

/// The record that joins `former`, whose words held a program's too, to `prompt`.
pub(super) fn as_copy(
    prompt: &mut Prompt,
    former: &PromptId,
    stored: StoredPrompt,
) -> Option<Prompt> {
    let is_joined = stored.is_copy;
    let mut copy =
        Prompt { id: former.clone(), copy_of: Some(prompt.id.clone()), ..prompt.clone() };
    follows(&mut copy, stored, true);
    prompt.place.clone_from(&copy.place);
    (!is_joined).then_some(copy)
}
