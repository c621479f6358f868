//! Editors and hooks wrap their own text in tags, and put it beside the person's words.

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
