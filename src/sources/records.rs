//! The JSON records of a file, whether it has one a line, an array of them, or just one.

use serde::de::IgnoredAny;

use super::values::Values;
use super::{Input, Reading, lines};
use crate::format::Diagnostic;

/// Hands each record to `record`, under the same terms as [`lines::each`].
pub(super) fn each(
    input: Input<'_>,
    reading: &mut Reading,
    mut record: impl FnMut(&str, usize, &mut Reading) -> serde_json::Result<()>,
) -> Result<(), Diagnostic> {
    if !is_document(input.head) {
        return lines::each(input.text, reading, record);
    }
    let (mut values, mut bytes) = (Values::new(input.text, lines::LINE_LIMIT as usize), Vec::new());
    while let Some(line) = values.next(&mut bytes)? {
        lines::one(&bytes, line, true, reading, &mut record);
    }
    Ok(())
}

/// All else is read by line, which is more forgiving: a bad record cannot take the next ones with it.
fn is_document(head: &str) -> bool {
    let is_record =
        |line: &str| line.starts_with('{') && serde_json::from_str::<IgnoredAny>(line).is_ok();
    let head = head.trim_start();
    match head.strip_prefix('[') {
        Some(list) => list.trim_start().starts_with('{'),
        None => {
            head.starts_with('{')
                && head.lines().nth(1).is_some_and(|second| !second.starts_with('{'))
                && !head.lines().any(is_record)
        }
    }
}
