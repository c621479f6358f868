//! Finds the line of a record. The parser keeps no positions, and only a diagnostic needs one.

/// The line of `field` in the record or item `id`, else the line of the id, else 1.
pub fn line_of(text: &str, id: &str, field: &str) -> usize {
    let lines: Vec<&str> = text.lines().collect();
    let is_id =
        |line: &&str| value(line, "id").is_some_and(|it| it.trim_matches(['\'', '"']) == id);
    let start = lines.iter().position(is_id).or(lines.iter().position(|line| line.contains(id)));
    let Some(start) = start else { return 1 };
    let mut own = lines[start + 1..].iter().take_while(|line| value(line, "id").is_none());
    let offset = own.position(|line| value(line, field).is_some());
    start + 1 + offset.map_or(0, |offset| offset + 1)
}

fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    Some(line.trim_start_matches([' ', '-']).strip_prefix(key)?.strip_prefix(':')?.trim())
}
