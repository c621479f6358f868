//! The reader. A ledger may come from someone else, so anchors, aliases and tags are refused.

use serde::de::{DeserializeOwned, IgnoredAny};

use crate::format::Diagnostic;

pub fn from_str<T: DeserializeOwned>(yaml: &str) -> Result<T, Diagnostic> {
    refuse_deep_nesting(yaml)?;
    refuse_aliases_and_tags(yaml)?;
    serde_yaml::from_str(yaml).map_err(|error| fault(&error))
}

fn fault(error: &serde_yaml::Error) -> Diagnostic {
    let Some(place) = error.location() else {
        return Diagnostic::new(1, error);
    };
    let position = format!(" at line {} column {}", place.line(), place.column());
    Diagnostic::new(place.line(), error.to_string().replacen(&position, "", 1))
}

/// The scanner takes quadratic time over nested brackets, so a file of them is refused first.
fn refuse_deep_nesting(yaml: &str) -> Result<(), Diagnostic> {
    const RUN: usize = 2000;
    let mut depth = 0_usize;
    let too_deep = yaml.bytes().position(|byte| {
        depth = match byte {
            b'[' | b'{' => depth + 1,
            b']' | b'}' => depth.saturating_sub(1),
            _ => depth,
        };
        depth > RUN
    });
    // Brackets inside a scalar are only text, and then the start of the file shows no fault.
    let start = too_deep.map(|at| serde_yaml::from_str::<serde_yaml::Value>(&yaml[..at]));
    match (too_deep, start) {
        (Some(at), Some(Err(error))) if error.to_string().contains("recursion limit") => {
            Err(Diagnostic::at(yaml.as_bytes(), at, "nesting is limited to 128 levels"))
        }
        _ => Ok(()),
    }
}

/// `serde_yaml` expands aliases without telling. But `@` is as harmless as `*`, `&` and `!` inside a
/// scalar, and is an error wherever they would have a meaning: so swap them, and let it scan that.
fn refuse_aliases_and_tags(yaml: &str) -> Result<(), Diagnostic> {
    let bytes = yaml.as_bytes();
    let suspects: Vec<usize> = memchr::memchr3_iter(b'*', b'&', b'!', bytes)
        .filter(|&at| could_start_a_node(&yaml[..at]))
        .collect();
    if suspects.is_empty() {
        return Ok(());
    }
    let mut swapped = bytes.to_vec();
    for &at in &suspects {
        swapped[at] = b'@';
    }
    match serde_yaml::from_slice::<IgnoredAny>(&swapped) {
        Err(error) if error.to_string().contains("cannot start any token") => {
            let fault = fault(&error);
            let line = |text| <[u8]>::split(text, |&byte| byte == b'\n').nth(fault.line - 1);
            if line(bytes) == line(&swapped) {
                return Err(fault);
            }
            let message = "anchors, aliases and tags are not allowed: quote the text";
            Err(Diagnostic::new(fault.line, message))
        }
        _ => Ok(()),
    }
}

fn could_start_a_node(before: &str) -> bool {
    let last = before.trim_end_matches([' ', '\t']).chars().next_back();
    last.is_none_or(|c| "\n\r\u{85}\u{2028}\u{2029}\u{feff}:-?[{,".contains(c))
}
