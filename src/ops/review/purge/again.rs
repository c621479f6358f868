//! Keeps purged words out when their conversation is imported again. No tombstone may hold the
//! words, so they are found by holding the transcript against the gaps that the purge left.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::format::echo::PURGED;
use crate::index::Index;
use crate::index::query::history;
use crate::record::{Prompt, text_hash};

/// So many bytes on either side of a gap say where it is.
const ANCHOR: usize = 24;

pub fn keep_purged(index: &Index, prompts: &mut [Prompt]) -> Result<()> {
    for prompts in prompts.chunk_by_mut(|one, next| one.session == next.session) {
        // A gap in the agent's words may be a mere echo, which the person's own words keep.
        let (mut named, mut echoed) = (BTreeSet::new(), BTreeSet::new());
        for kept in history::marked(index, &prompts[0].session, PURGED)? {
            let Some(read) = prompts.iter_mut().find(|it| it.id.as_str() == kept.id) else {
                continue;
            };
            let (cwd, remote) = (read.place.cwd.as_ref(), read.place.remote.as_ref());
            let own = [
                Some((&kept.text_raw, &read.text_raw)),
                kept.cwd.as_ref().zip(cwd),
                kept.remote.as_ref().zip(remote),
            ];
            named.extend(own.into_iter().flatten().flat_map(|(kept, read)| gaps(kept, read)));
            let heard = [
                Some((&kept.context, &read.context)),
                kept.reply.as_ref().zip(read.reply.as_ref()),
            ];
            echoed.extend(heard.into_iter().flatten().flat_map(|(kept, read)| gaps(kept, read)));
            (read.text_raw, read.context) = (kept.text_raw, kept.context);
        }
        for prompt in prompts.iter_mut().filter(|_| !(named.is_empty() && echoed.is_empty())) {
            let Prompt { text_raw, text_clean, context, reply, place, source_file, .. } = prompt;
            let own = [
                text_clean,
                &mut place.cwd,
                &mut place.root,
                &mut place.remote,
                &mut place.project,
            ];
            for text in own.into_iter().flatten().chain([text_raw, source_file]) {
                remove(text, named.iter());
            }
            reply
                .iter_mut()
                .chain([context])
                .for_each(|text| remove(text, named.iter().chain(&echoed)));
            prompt.text_hash = text_hash(&prompt.text_raw);
        }
    }
    Ok(())
}

/// The longest first, or a part of one would leave the rest of it.
fn remove<'a>(text: &mut String, pieces: impl Iterator<Item = &'a String>) {
    let mut pieces = Vec::from_iter(pieces);
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
    pieces.into_iter().for_each(|piece| *text = text.replace(piece, PURGED));
}

/// Each start and each end of `span`, cut between words.
fn ends(span: &str) -> impl Iterator<Item = String> {
    let cuts = span.match_indices(|c: char| !c.is_alphanumeric());
    let ends = cuts.flat_map(move |(at, cut)| [&span[..at], &span[at + cut.len()..]]);
    ends.filter(|end| end.len() >= super::SHORTEST_NAMED).map(String::from)
}

/// What `read` has where `kept` has a gap. A reply may have grown at its end, and lost its start.
fn gaps(kept: &str, mut read: &str) -> Vec<String> {
    // Of gaps with no word between them, nothing shows where one ends and the next begins.
    let (split, mut found) = (Vec::from_iter(kept.split(PURGED)), Vec::new());
    let is_anchor = |(n, part): &(usize, &str)| {
        *n == 0 || n + 1 == split.len() || part.contains(char::is_alphanumeric)
    };
    let anchors = Vec::from_iter(split.iter().copied().enumerate().filter(is_anchor));
    for anchors in anchors.windows(2) {
        let (pair, is_several) = ([anchors[0].1, anchors[1].1], anchors[1].0 > anchors[0].0 + 1);
        let before = &pair[0][pair[0].ceil_char_boundary(pair[0].len().saturating_sub(ANCHOR))..];
        let after = &pair[1][..pair[1].floor_char_boundary(ANCHOR)];
        let start = read.strip_prefix(pair[0]).or_else(|| Some(read.split_once(before)?.1));
        let Some(rest) = start else { continue };
        let marks = if after.is_empty() { vec!["\n"] } else { vec![pair[1], after] };
        let from = rest.ceil_char_boundary(super::SHORTEST_NAMED);
        let end = marks.iter().find_map(|end| Some(from + rest[from..].find(end)?));
        let Some(end) = end.or(after.is_empty().then_some(rest.len())) else { continue };
        found.extend((end >= super::SHORTEST_NAMED).then(|| rest[..end].to_owned()));
        found.extend(ends(&rest[..end]).filter(|_| is_several));
        read = &rest[end..];
    }
    found
}

#[cfg(test)]
mod tests {
    use super::gaps;

    #[test]
    fn a_gap_is_found_in_a_text_that_has_moved_on() {
        assert_eq!(gaps("use (purged) and (purged)", "use red fox and é1é2"), ["red fox", "é1é2"]);
        assert_eq!(gaps("(purged) it is", "a b c it is"), ["a b c"]);
        let side_by_side = gaps("so (purged) (purged) ok", "so red fox k3y9 ok");
        assert!(["red fox", "k3y9"].iter().all(|it| side_by_side.contains(&it.to_string())));
        let kept = "At first I looked around, then I logged in with (purged)";
        assert_eq!(gaps(kept, "…around, then I logged in with hunter2\nDone."), ["hunter2"]);
        assert_eq!(gaps(kept, "…and all of that has scrolled away."), [""; 0]);
    }
}
