//! Which skills a batch of candidates is about.

use std::collections::{BTreeSet, HashMap};

use super::draft::LibraryDraft;
use crate::ops::skills::candidates::Queued;
use crate::record::SkillName;

const EACH: usize = 8;

/// Every candidate's closest skill, then every candidate's second closest, and so on. Closeness is
/// the words that they share, a rare one counting for more.
pub fn ranked<'a>(library: &'a LibraryDraft, batch: &[Queued]) -> Vec<&'a SkillName> {
    let mut holders: HashMap<String, Vec<(&SkillName, f64)>> = HashMap::new();
    for (name, book) in &library.books {
        let skill = &book.entry.skill;
        let terms = terms(&format!("{name} {} {}", skill.description, skill.triggers.join(" ")));
        // A long description shares words with everything.
        let weight = (terms.len() as f64).powf(-0.25);
        for term in terms {
            holders.entry(term).or_default().push((name, weight));
        }
    }
    let mut ranks = Vec::new();
    for Queued { candidate, .. } in batch {
        let mut scores: HashMap<&SkillName, f64> = HashMap::new();
        let said = terms(&candidate.trigger).into_iter().chain(terms(&candidate.body));
        for holders in said.filter_map(|term| holders.get(&term)) {
            let rarity = (library.books.len() as f64 / holders.len() as f64).ln().powi(2);
            for &(name, weight) in holders {
                *scores.entry(name).or_default() += rarity * weight;
            }
        }
        let mut scores: Vec<_> = scores.into_iter().filter(|(_, score)| *score > 0.0).collect();
        scores.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        ranks.extend(scores.into_iter().take(EACH).map(|(name, _)| name).enumerate());
    }
    ranks.sort_by_key(|&(rank, _)| rank);
    let mut listed = BTreeSet::new();
    let names = ranks.into_iter().map(|(_, name)| name);
    names.filter(|name| listed.insert(*name)).collect()
}

/// Words without their common English endings. Scripts that have no spaces give pairs of letters.
fn terms(text: &str) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        let letters: Vec<char> = word.chars().collect();
        if letters.iter().any(|&c| c >= '\u{2e80}') {
            terms.extend(letters.windows(2).map(String::from_iter));
        } else if letters.len() > 1 {
            let stems = ["ing", "ed", "es", "s", "e"].map(|ending| word.strip_suffix(ending));
            let stem = stems.into_iter().flatten().find(|stem| stem.len() > 2);
            terms.insert(stem.unwrap_or(word).to_owned());
        }
    }
    terms
}
