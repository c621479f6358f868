//! Finds the rules that a prompt's words point at.
//!
//! The full-text index covers every item of every project, so a query of it slows down as the ledger
//! grows, and knows nothing of which words are rare among these rules.

use std::collections::HashMap;

use crate::error::Result;
use crate::format::terms::telling_terms;
use crate::index::Index;
use crate::index::query::rules::leading::{self, RuleNumber};

/// A rule matches when the words that it shares with the prompt would be expected, by chance, in no
/// more than this many rules. One rare word is enough, and so are several ordinary ones.
const TELLING: f64 = 8.0;

/// The rules of `project` that match, in groups of equals with the best first.
pub fn matching(
    index: &Index,
    project: Option<&str>,
    prompt: &str,
) -> Result<Vec<Vec<RuleNumber>>> {
    let terms = telling_terms(prompt);
    let numbers: HashMap<&[u8], usize> = terms.iter().map(String::as_bytes).zip(0..).collect();
    // Most terms of a rule are ruled out by this, before they are hashed.
    let outline = |term: &[u8]| usize::from(*term.first().unwrap_or(&0)) << 4 | (term.len() % 16);
    let mut is_possible = [false; 1 << 12];
    numbers.keys().for_each(|term| is_possible[outline(term)] = true);

    let (mut frequency, mut total) = (vec![0.0; terms.len()], 0.0);
    // The terms that each candidate shares are a stretch of one list.
    let (mut candidates, mut shared) = (Vec::new(), Vec::new());
    leading::each_with_terms(index, project, |rule, terms| {
        let start = shared.len();
        let terms = terms.split(|&byte| byte == b' ').filter(|term| is_possible[outline(term)]);
        for &term in terms.filter_map(|term| numbers.get(term)) {
            if let Err(place) = shared[start..].binary_search(&term) {
                shared.insert(start + place, term);
                frequency[term] += 1.0;
            }
        }
        total += 1.0;
        candidates.extend((shared.len() > start).then_some((rule, start..shared.len())));
    })?;

    let expected =
        |shared: &[usize]| shared.iter().fold(total, |n, &term| n * frequency[term] / total);
    let mut found: Vec<(f64, _)> = (candidates.into_iter())
        .map(|(rule, own)| (expected(&shared[own]), rule))
        .filter(|&(expected, _)| expected <= TELLING + 1e-9)
        .collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    let equals = found.chunk_by(|a, b| a.0 == b.0);
    Ok(equals.map(|equals| equals.iter().map(|&(_, rule)| rule).collect()).collect())
}
