//! Editors and hooks wrap their own text in tags, and put it beside the person's words.

use std::borrow::Cow;

/// Ids were derived from what is left without these, so a new wrapper belongs in [`own_words`].
const WRAPPERS: [&str; 8] = [
    "heeded-context",
    "hook_context",
    "ide_diagnostics",
    "ide_opened_file",
    "ide_selection",
    "session-start-hook",
    "system-reminder",
    "user-prompt-submit-hook",
];

/// `text` without the wrapped blocks at its start and end. One in the middle is being quoted.
pub fn unwrapped(mut text: &str) -> &str {
    loop {
        let trimmed = text.trim();
        let rest = WRAPPERS
            .iter()
            .filter(|_| trimmed.starts_with('<') || trimmed.ends_with('>'))
            .find_map(|tag| {
                let (open, close) = (format!("<{tag}>"), format!("</{tag}>"));
                let after = || {
                    trimmed
                        .strip_prefix(&open)?
                        .split_once(&close)
                        .map(|(_, after)| after.trim_start())
                };
                let before = || {
                    trimmed
                        .strip_suffix(&close)?
                        .rsplit_once(&format!("\n{open}"))
                        .map(|(before, _)| before.trim_end())
                };
                after().or_else(before)
            });
        match rest {
            Some(rest) => text = rest,
            None => return text,
        }
    }
}

/// [`unwrapped`], and without what other programs put around or between the person's words.
pub fn own_words(text: &str) -> Cow<'_, str> {
    let mut text = unwrapped(text);
    while let Some(rest) = ["system_instruction", "system-instruction"].iter().find_map(|tag| {
        let rest = text.trim_start().strip_prefix('<')?.strip_prefix(tag)?.strip_prefix(">\n")?;
        Some(rest.split_once(&format!("</{tag}>"))?.1.trim_start())
    }) {
        text = unwrapped(rest);
    }
    let mut words = request(text).map_or(Cow::from(text), Cow::from);
    // heeded's own block has lines. A person who names its tags does so within one.
    const CLOSE: &str = "</heeded-context>";
    let mut from = 0;
    while let Some(end) = words[from..].find(CLOSE).map(|at| from + at) {
        let start = words[from..end].rfind("<heeded-context>").map(|at| from + at);
        from = end + CLOSE.len();
        if let Some(start) = start.filter(|&start| words[start..end].contains('\n')) {
            words.to_mut().replace_range(start..from, "");
            from = start;
        }
    }
    words
}

/// The comments and the request in a message that Codex's app has filled with files and diffs.
fn request(text: &str) -> Option<String> {
    const HEADINGS: [&str; 11] = [
        "## My request",
        "# Applications mentioned by the user",
        "# Browser comments",
        "# Context from my IDE setup",
        "# Diff comments",
        "# Files mentioned by the user",
        "# Files pasted by the user",
        "# In app browser",
        "# Review findings",
        "# Selected text",
        "<in-app-browser-context",
    ];
    HEADINGS.iter().find(|heading| text.trim_start().starts_with(*heading))?;
    let text = format!("\n{text}");
    let split = |heading| text.split_once(heading);
    let (above, request) =
        split("\n## My request:").or_else(|| split("\n## My request for Codex:"))?;
    Some(format!("{}\n\n{}", review_comments(above), request.trim()).trim().to_owned())
}

/// What the person wrote on lines of a diff, in the part of a message that Codex's app adds.
pub fn review_comments(above: &str) -> String {
    let comments = above
        .split("\n## ")
        .filter(|part| part.starts_with("User Comment ") || part.starts_with("Comment "));
    let comments = comments.filter_map(|part| part.split_once("\nComment:"));
    let comments = comments.filter_map(|(_, rest)| Some(rest.split("\n# ").next()?.trim()));
    comments.collect::<Vec<_>>().join("\n\n")
}

/// The text inside the first `<tag>`.
pub fn inside<'a>(text: &'a str, tag: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    Some(rest.rsplit_once(&format!("</{tag}>"))?.0.trim())
}

/// The name and arguments of `/name arguments`. A path such as `/etc/hosts` is not a command.
pub fn slash_command(text: &str) -> Option<(&str, &str)> {
    let (name, arguments) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    let is_name = |name: &str| {
        !name.is_empty()
            && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | ':'))
    };
    name.strip_prefix('/').is_some_and(is_name).then_some((name, arguments.trim()))
}
