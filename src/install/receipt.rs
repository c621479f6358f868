//! What `uninstall` could not work out from a file alone: whether the file existed, and whether an
//! emptied `"hooks": {}` or a final newline was there before.
//!
//! Settings hold keys, so a receipt is never a copy. It is the difference between the file as it
//! was and what removing heeded's entries would leave.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use crate::install::Edit;
use crate::record::digest;

#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    /// The digest of the text that `patch` applies to.
    stripped: String,
    /// `None` where there was no file.
    patch: Option<Vec<(Range<usize>, String)>>,
    /// Folders made for the file, innermost first.
    pub folders: Vec<PathBuf>,
}

impl Receipt {
    pub fn new(edit: &Edit, stripped: &str) -> Self {
        let patch = edit.before.as_ref().map(|original| {
            let (from, to) = (characters(stripped), characters(original));
            // Only a step's lengths are reliable: `similar` moves steps without renumbering them.
            let (mut patch, mut old, mut new) = (Vec::new(), 0..0, 0..0);
            for step in similar::capture_diff_slices(Algorithm::Myers, &from, &to) {
                old = old.end..old.end + step.old_range().len();
                new = new.end..new.end + step.new_range().len();
                if step.tag() != DiffTag::Equal {
                    patch.push((old.clone(), to[new.clone()].iter().collect()));
                }
            }
            patch
        });
        let folders = (edit.path.ancestors().skip(1))
            .take_while(|folder| !folder.exists())
            .map(PathBuf::from);
        Self { stripped: digest(&[stripped]), patch, folders: folders.collect() }
    }

    /// The file as it was, or `stripped` itself if it has been edited since.
    pub fn restore(&self, stripped: String) -> Option<String> {
        if digest(&[&stripped]) != self.stripped {
            return Some(stripped);
        }
        let from = characters(&stripped);
        let (mut original, mut done) = (String::new(), 0);
        for (range, text) in self.patch.as_ref()? {
            original.extend(from.get(done..range.start).unwrap_or_default());
            original.push_str(text);
            done = done.max(range.end);
        }
        original.extend(from.get(done..).unwrap_or_default());
        Some(original)
    }
}

fn characters(text: &str) -> Vec<char> {
    text.chars().collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn only_the_text_it_was_made_for_is_restored(
            before in prop::option::of("[{}é \r\n]{0,24}"),
            stripped in "[{}é \n]{0,24}",
        ) {
            let edit = Edit { path: PathBuf::new(), before: before.clone(), after: None };
            let receipt = Receipt::new(&edit, &stripped);
            prop_assert_eq!(receipt.restore(stripped.clone()), before);
            prop_assert_eq!(receipt.restore(format!("{stripped}!")), Some(stripped + "!"));
        }
    }
}
