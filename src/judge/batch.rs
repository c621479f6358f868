//! Dividing the queue into calls.

use std::collections::HashMap;

/// The most that one call holds.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub prompts: usize,
    /// For the prompts alone: the instructions come on top.
    pub tokens: u64,
}

impl Limits {
    pub const DEFAULT: Self = Self { prompts: 20, tokens: 16_000 };
}

pub(super) struct Piece<'a> {
    pub conversation: &'a str,
    /// Its time, and its turn in the conversation.
    pub place: (i64, u32),
    pub tokens: u64,
}

/// The pieces' indices, in batches. Conversations keep the order in which they first appear. Each is
/// in the order it was said, and is divided only when it is too long for one call.
pub(super) fn pack(pieces: &[Piece], limits: Limits) -> Vec<Vec<usize>> {
    let mut conversations: Vec<Vec<usize>> = Vec::new();
    let mut places = HashMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        let place = *places.entry(piece.conversation).or_insert_with(|| {
            conversations.push(Vec::new());
            conversations.len() - 1
        });
        conversations[place].push(index);
    }

    let fits = |batch: &[usize], more: &[usize]| {
        let tokens: u64 = batch.iter().chain(more).map(|&i| pieces[i].tokens).sum();
        batch.len() + more.len() <= limits.prompts && tokens <= limits.tokens
    };
    let mut batches: Vec<Vec<usize>> = Vec::new();
    for mut conversation in conversations {
        conversation.sort_by_key(|&index| pieces[index].place);
        let together = if fits(&[], &conversation) { conversation.len() } else { 1 };
        for part in conversation.chunks(together) {
            match batches.last_mut().filter(|batch| fits(batch, part)) {
                Some(batch) => batch.extend(part),
                None => batches.push(part.to_vec()),
            }
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(pieces: &[(&str, i64, u64)]) -> Vec<Vec<usize>> {
        let pieces: Vec<_> = (pieces.iter())
            .map(|&(conversation, at, tokens)| Piece { conversation, place: (at, 0), tokens })
            .collect();
        let (prompts, tokens) = (3, 100);
        pack(&pieces, Limits { prompts, tokens })
    }

    #[test]
    fn interleaved_conversations_are_gathered_and_put_in_order() {
        let newest_first = [("a", 4, 1), ("b", 3, 1), ("a", 2, 1), ("b", 1, 1), ("c", 0, 1)];
        assert_eq!(packed(&newest_first), [vec![2, 0], vec![3, 1, 4]]);
    }

    #[test]
    fn only_a_conversation_that_fits_no_call_is_divided() {
        let long = [("a", 1, 60), ("a", 2, 30), ("a", 3, 30), ("b", 4, 500)];
        assert_eq!(packed(&long), [vec![0, 1], vec![2], vec![3]]);
    }
}
