//! git's `.mailmap`, as far as it joins one person's addresses.

use std::collections::{BTreeMap, HashMap};

/// Each address in lower case, with the one that stands for its person. Lines that give one proper
/// name are one person, as they are in `git shortlog`.
pub fn parse(text: &str) -> BTreeMap<String, String> {
    let (mut people, mut by_name) = (BTreeMap::new(), HashMap::new());
    for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
        let mut parts = line.split('<');
        let name = parts.next().unwrap_or_default().trim().to_lowercase();
        let address = |part: &str| Some(part.split_once('>')?.0.trim().to_lowercase());
        let addresses: Vec<String> = parts.take(2).filter_map(address).collect();
        let Some(mut proper) = addresses.first().cloned() else { continue };
        if !name.is_empty() {
            proper = by_name.entry(name).or_insert(proper).clone();
        }
        people.extend(addresses.into_iter().map(|address| (address, proper.clone())));
    }
    people
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_form_of_line_joins_its_addresses() {
        let text = "# Ann <x@a> <y@a>\r\n<ann@a> <Ann@Home>\nAnn <ann@a> A. N. <old@a>\nAnn <ann@b>\nBob <bob@a>\nnothing\n";
        let people = super::parse(text);
        let anns =
            people.iter().filter(|(_, person)| *person == "ann@a").map(|(address, _)| address);
        assert_eq!(Vec::from_iter(anns), ["ann@a", "ann@b", "ann@home", "old@a"]);
        assert_eq!((people.len(), people["bob@a"].as_str()), (5, "bob@a"));
    }
}
