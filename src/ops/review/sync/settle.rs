//! Settles a file that both sides changed, where they mean the same or can both have their way.

use toml_edit::{Array, DocumentMut, Item};

use crate::error::Result;
use crate::format::config::Config;
use crate::format::frontmatter::Document;
use crate::format::layout;
use crate::ops::review::files::{readable, skill_name};
use crate::store::{Choice, Clash, ObjectId, Store};

/// Frontmatter that says when a skill or a candidate arrived and who brought it, not what it is.
const PROVENANCE: [&str; 5] = ["created_at", "patched_at", "proposed_by", "run_id", "wave"];

/// None where a person has to decide.
pub fn settle(store: &Store, clash: &Clash) -> Result<Option<Choice>> {
    let path = in_ledger(store, &clash.path).unwrap_or_default();
    let is_records = layout::record_folder(path).is_some();
    let read = |id: Option<ObjectId>| id.map_or(Ok(Vec::new()), |id| store.blob(id));
    let [base, ours, theirs] = match (clash.ours, clash.theirs) {
        _ if !clash.is_files => return Ok(None),
        // A hand edit outlives a revert. After an undo the records count as absent all the same.
        (Some(_), None) => return Ok(is_records.then_some(Choice::Ours)),
        (None, _) => return Ok(is_records.then_some(Choice::Theirs)),
        _ => [read(clash.base)?, read(clash.ours)?, read(clash.theirs)?],
    };
    if path.ends_with(".md") && substance(&ours) == substance(&theirs) {
        // Whichever clone merges picks the same side.
        return Ok(Some(Choice::Text(ours.min(theirs))));
    }
    let by_lines = match clash.base.is_some() && skill_name(path).is_none() {
        true => store.merge_text(&base, &ours, &theirs)?,
        false => None,
    };
    let is_valid = |config: &Vec<u8>| Config::parse(config).is_ok();
    let by_keys = || merge_config([&base, &ours, &theirs].map(|it| readable(it))).filter(is_valid);
    let merged =
        if path == layout::CONFIG { by_lines.filter(is_valid).or_else(by_keys) } else { by_lines };
    Ok(merged.map(Choice::Text))
}

fn substance(file: &[u8]) -> String {
    let mut document = Document::parse(&readable(file));
    PROVENANCE.iter().for_each(|key| document.remove(key));
    document.render()
}

fn merge_config(sides: [String; 3]) -> Option<Vec<u8>> {
    let [base, ours, theirs] = sides.map(|text| text.parse::<DocumentMut>().ok());
    let mut ours = ours?;
    merge_setting(base?.as_item(), ours.as_item_mut(), theirs?.as_item())?;
    Some(ours.to_string().into_bytes())
}

/// Lists are sets, so both sides' additions and removals count. None if one value went two ways.
fn merge_setting(base: &Item, ours: &mut Item, theirs: &Item) -> Option<()> {
    let plain = |item: &Item| Some(item.clone().into_value().ok()?.decorated("", "").to_string());
    let list =
        |item: &Item| item.as_array().cloned().or_else(|| Some(Array::from_iter([item.as_str()?])));
    let has = |list: &Array, text: Option<&str>| list.iter().any(|it| it.as_str() == text);
    if plain(theirs) == plain(base) || plain(theirs) == plain(ours) {
        return Some(());
    } else if plain(ours) == plain(base) {
        *ours = theirs.clone();
    } else if let (true, Some(table)) = (ours.is_table_like(), theirs.as_table_like()) {
        let known = base.as_table_like().into_iter().flat_map(|base| base.iter());
        for (key, _) in table.iter().chain(known.filter(|(key, _)| !table.contains_key(key))) {
            let [base, theirs] = [base, theirs].map(|side| side.get(key).unwrap_or(&Item::None));
            merge_setting(base, &mut ours[key], theirs)?;
        }
    } else if ours.is_array() || theirs.is_array() {
        let (base, mut merged, theirs) =
            (list(base).unwrap_or_default(), list(ours)?, list(theirs)?);
        merged.retain(|it| has(&theirs, it.as_str()) || !has(&base, it.as_str()));
        let added =
            theirs.iter().filter(|it| !has(&base, it.as_str()) && !has(&merged, it.as_str()));
        merged.extend(Vec::from_iter(added.filter_map(|it| it.as_str())));
        *ours = toml_edit::value(merged);
    } else {
        return None;
    }
    Some(())
}

pub fn in_ledger<'a>(store: &Store, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(&store.path_in_repository(""))
}

#[cfg(test)]
mod tests {
    fn merged(sides: [&str; 3]) -> Option<toml::Table> {
        let bytes = super::merge_config(sides.map(String::from))?;
        Some(String::from_utf8(bytes).unwrap().parse().unwrap())
    }

    #[test]
    fn both_sides_of_a_config_have_their_way_unless_one_value_went_two_ways() {
        let base = "[projects]\nexclude = ['a', 'b']\n[projects.aliases]\nold = 'o'";
        let ours =
            "[projects]\nexclude = ['a', 'b', 'c']\n[projects.aliases]\nold = 'o'\nshop = 'x'";
        let theirs =
            "read_only = true\n[projects]\nexclude = ['b', 'd']\n[projects.aliases]\nshop = ['y']";
        let both = "read_only = true\n[projects]\nexclude = ['b', 'c', 'd']\n[projects.aliases]\nshop = ['x', 'y']";
        assert_eq!(merged([base, ours, theirs]), both.parse().ok());
        assert_eq!(merged(["", "[limits]\nreply = 1", "[limits]\nreply = 2"]), None);
    }
}
