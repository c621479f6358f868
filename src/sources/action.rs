//! Reads a tool's name and arguments, from any client's transcript or hook, as an [`Action`].

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::from_str;
use serde_json::value::RawValue;

use crate::record::{Action, FileEdit};

/// Names are compared in lower case, without `_`. Other tools take a `command` that is no shell line.
const SHELLS: &[&str] = &[
    "bash",
    "container.exec",
    "execcommand",
    "localshell",
    "localshellcall",
    "monitor",
    "powershell",
    "runshellcommand",
    "runterminalcmd",
    "runterminalcommandv2",
    "shell",
    "shellcommand",
];
const EDITORS: &[&str] = &[
    "create",
    "delete",
    "deletefile",
    "edit",
    "editfile",
    "editfilev2",
    "multiedit",
    "notebookedit",
    "replace",
    "searchreplace",
    "strreplace",
    "strreplaceeditor",
    "write",
    "writefile",
];
const PATCHERS: &[&str] = &["applypatch", "patch"];

const COMMAND: &[&str] = &["command", "cmd"];
const FOLDER: &[&str] = &["workdir", "cwd", "dir_path", "directory", "working_directory"];
const PATCH: &[&str] = &["command", "input", "patch", "patchText"];
const PATH: &[&str] =
    &["file_path", "filePath", "notebook_path", "path", "target_file", "relativeWorkspacePath"];
const ADDED: &[&str] = &[
    "new_string",
    "newString",
    "new_str",
    "newText",
    "new_source",
    "content",
    "contents",
    "file_text",
    "code_edit",
];
const REMOVED: &[&str] = &["old_string", "oldString", "old_str", "oldText"];
const SUBJECT: &[&str] = &[
    "skill",
    "file_path",
    "filePath",
    "absolute_path",
    "target_file",
    "cmd",
    "command",
    "pattern",
    "path",
    "dir_path",
    "url",
    "query",
    "description",
    "name",
    "input",
    "title",
];

/// `input` is JSON: an object, or a string that holds an object or plain text, such as a patch.
pub fn action(tool: &str, input: &str) -> Action {
    read(tool, input, true)
}

/// Without `with_text`, edits have only their paths, which saves decoding whole files.
pub(super) fn read(tool: &str, input: &str, with_text: bool) -> Action {
    let inner: Option<String> = input.starts_with('"').then(|| from_str(input).ok()).flatten();
    let fields = from_str(inner.as_deref().unwrap_or(input)).map(Arguments);
    let plain = inner.clone().filter(|_| fields.is_err());
    let arguments = fields.unwrap_or_default();
    let text = |keys| arguments.text(keys).or_else(|| plain.clone());

    let mut action = Action { tool: tool.to_owned(), ..Action::default() };
    let name = tool.to_ascii_lowercase().replace('_', "");
    if SHELLS.contains(&&*name) {
        action.command = text(COMMAND).or_else(|| shell_line(&arguments.get::<Vec<_>>(COMMAND)?));
        action.folder = arguments.text(FOLDER).filter(|folder| !folder.is_empty());
        if let Some(patch) = action.command.as_ref().filter(|line| line.starts_with("apply_patch"))
        {
            action.edits = patch_edits(patch, with_text);
        }
    } else if PATCHERS.contains(&&*name) {
        action.edits = patch_edits(&text(PATCH).unwrap_or_default(), with_text);
    } else if EDITORS.contains(&&*name) && arguments.text(COMMAND).is_none_or(|verb| verb != "view")
    {
        action.edits.extend(arguments.edit(with_text));
    } else {
        action.subject = text(SUBJECT).unwrap_or_default();
    }
    action
}

#[derive(Default, serde::Deserialize)]
struct Arguments<'a>(#[serde(borrow)] BTreeMap<Cow<'a, str>, &'a RawValue>);

impl<'a> Arguments<'a> {
    /// The first of `keys` that holds a `T`.
    fn get<T: serde::Deserialize<'a>>(&self, keys: &[&str]) -> Option<T> {
        keys.iter().find_map(|key| from_str(self.0.get(*key)?.get()).ok())
    }

    fn text(&self, keys: &[&str]) -> Option<String> {
        self.get(keys)
    }

    fn edit(&self, with_text: bool) -> Option<FileEdit> {
        let mut edit = FileEdit { path: self.text(PATH)?, ..FileEdit::default() };
        if with_text {
            let several: Vec<Arguments<'_>> = self.get(&["edits"]).unwrap_or_default();
            let all = |keys| {
                let texts = several.iter().chain([self]).filter_map(|one| one.text(keys));
                texts.collect::<Vec<_>>().join("\n")
            };
            (edit.added, edit.removed) = (all(ADDED), all(REMOVED));
        }
        Some(edit)
    }
}

/// The line that a list of arguments stands for. `bash -lc SCRIPT` is how a client runs `SCRIPT`.
pub(super) fn shell_line(words: &[String]) -> Option<String> {
    match words {
        [shell, flag, script] if shell.ends_with("sh") && matches!(&**flag, "-c" | "-lc") => {
            Some(script.clone())
        }
        [program, patch] if program == "apply_patch" => {
            Some(format!("apply_patch <<'*** End Patch'\n{patch}"))
        }
        words => shlex::try_join(words.iter().map(String::as_str)).ok(),
    }
}

/// The files of a patch in OpenAI's format. A moved file is edited under both its names.
fn patch_edits(patch: &str, with_text: bool) -> Vec<FileEdit> {
    const HEADINGS: [&str; 4] =
        ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
    let mut edits: Vec<FileEdit> = Vec::new();
    for line in patch.lines() {
        if let Some(path) = HEADINGS.iter().find_map(|heading| line.strip_prefix(heading)) {
            edits.push(FileEdit { path: path.trim().to_owned(), ..FileEdit::default() });
        } else if let Some(edit) = edits.last_mut().filter(|_| with_text) {
            match line.split_at_checked(1) {
                Some(("+", text)) => edit.added.extend([text, "\n"]),
                Some(("-", text)) => edit.removed.extend([text, "\n"]),
                _ => {}
            }
        }
    }
    edits
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_client_has_a_shell() {
        for (tool, input) in [
            ("Bash", json!({"command": "git push", "cwd": "web"})),
            ("exec_command", json!(r#"{"cmd": "git push", "workdir": "web"}"#)),
            ("shell", json!({"command": ["/bin/zsh", "-lc", "git push"], "workdir": "web"})),
            ("local_shell_call", json!({"command": ["git", "push"], "working_directory": "web"})),
            ("run_shell_command", json!({"command": "git push", "dir_path": "web"})),
        ] {
            let Action { command, folder, .. } = action(tool, &input.to_string());
            assert_eq!((command.as_deref(), folder.as_deref()), (Some("git push"), Some("web")));
        }
        assert_eq!(action("mcp__db__run", r#"{"command": "git push"}"#).command, None);
    }

    #[test]
    fn every_client_has_an_editor() {
        let patch = "*** Begin Patch\n*** Update File: a.rs\n@@\n same\n-old\n+new\n*** End Patch";
        for (tool, input) in [
            ("Edit", json!({"file_path": "a.rs", "old_string": "old", "new_string": "new"})),
            ("edit", json!({"path": "a.rs", "old_str": "old", "new_str": "new"})),
            ("edit", json!({"filePath": "a.rs", "oldString": "old", "newString": "new"})),
            ("edit", json!({"path": "a.rs", "edits": [{"oldText": "old", "newText": "new"}]})),
            ("apply_patch", json!({"command": patch})),
            ("apply_patch", json!(patch)),
            ("shell", json!({"command": ["apply_patch", patch]})),
        ] {
            let edits = action(tool, &input.to_string()).edits;
            let [FileEdit { path, added, removed }] = &edits[..] else { panic!("{input}") };
            assert_eq!([path, added.trim(), removed.trim()], ["a.rs", "new", "old"], "{input}");
        }
        let viewed = action("str_replace_editor", r#"{"command": "view", "path": "a.rs"}"#);
        assert_eq!(viewed.edits, []);
    }
}
