//! Which skills a batch of candidates is about.

use std::collections::{BTreeSet, HashMap};

use super::draft::LibraryDraft;
use crate::format::skill::Queued;
use crate::format::terms;
use crate::record::SkillName;

const EACH: usize = 8;

/// Every candidate's closest skill, then every candidate's second closest, and so on. Closeness is
/// the words that they share, a rare one counting for more.
pub fn ranked<'a>(library: &'a LibraryDraft, batch: &[Queued]) -> Vec<&'a SkillName> {
    let mut holders: HashMap<String, Vec<(&SkillName, f64)>> = HashMap::new();
    for (name, draft) in &library.skills {
        let skill = &draft.entry.skill;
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
            let rarity = (library.skills.len() as f64 / holders.len() as f64).ln().powi(2);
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

fn terms(text: &str) -> BTreeSet<String> {
    terms::terms(text).into_iter().collect()
}
