//! What the agents of one transcript said and did, read by the same importers as its prompts.

use std::io;

use super::detect::{self, Outcome};
use super::{Found, Settings};
use crate::format::Diagnostic;
use crate::record::Step;

pub struct Activity {
    /// In the order of the file. A fork, or a subagent's own file, can repeat a call under its id.
    pub steps: Vec<Step>,
    pub problems: Vec<Diagnostic>,
}

/// None if the file is of no known source.
pub fn activity(file: &Found, settings: &Settings) -> io::Result<Option<Activity>> {
    let settings = Settings { wants_steps: true, ..settings.clone() };
    Ok(match detect::read(file, &settings)? {
        Outcome::Read(read) => Some(Activity { steps: read.steps, problems: read.problems }),
        Outcome::Unknown(_) => None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Each call as `subagent branch command outcome error`, and whether it has a turn.
    fn calls(records: &[Value]) -> Vec<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, records.iter().map(|it| format!("{it}\n")).collect::<String>())
            .unwrap();
        let found = crate::sources::find(&[file.path().to_owned()], &mut Vec::new()).unwrap();
        let read = activity(&found[0], &Settings::new(&Default::default())).unwrap().unwrap();
        let line = |step| {
            let Step::Call(call) = step else { return None };
            assert!(call.turn.is_some() && call.place.cwd.as_deref() == Some("/code/shop"));
            let branch =
                call.branch.map(|it| format!("{}{}", it.name, if it.is_fresh { "!" } else { "" }));
            let words = [
                call.subagent,
                branch,
                call.action.command,
                Some(call.outcome.to_string()),
                call.error,
            ];
            Some(words.into_iter().flatten().collect::<Vec<_>>().join(" "))
        };
        read.steps.into_iter().filter_map(line).collect()
    }

    #[test]
    fn claude_codes_calls_have_their_outcomes_and_include_a_subagents() {
        let record = |kind, block: Value| json!({"type": kind, "message": {"content": [block]}});
        let call =
            |id| record("assistant", json!({"id": id, "name": "Bash", "input": {"command": id}}));
        let error = |id, text| {
            record("user", json!({"tool_use_id": id, "is_error": true, "content": text}))
        };
        let progress = |message| json!({"type": "progress", "data": {"type": "agent_progress", "agentId": "helper", "message": message}});
        let records = [
            json!({"type": "user", "parentUuid": null, "cwd": "/code/shop", "gitBranch": "main", "message": {"content": "Go."}}),
            call("make"),
            error("make", "Exit code 2"),
            progress(call("ls")),
            progress(record("user", json!({"tool_use_id": "ls"}))),
            call("rm"),
            error("rm", "Hook PreToolUse:Bash denied"),
            call("pwd"),
        ];
        assert_eq!(
            calls(&records),
            [
                "main! make failed Exit code 2",
                "helper main ls ran",
                "main rm stopped Hook PreToolUse:Bash denied",
                "main pwd unknown"
            ]
        );
    }

    #[test]
    fn a_long_command_of_codexs_gets_the_outcome_that_a_later_call_reads() {
        let item = |payload| json!({"type": "response_item", "payload": payload});
        let call = |id, name, input: Value| {
            item(
                json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()}),
            )
        };
        let output =
            |id, text| item(json!({"type": "function_call_output", "call_id": id, "output": text}));
        let records = [
            json!({"type": "session_meta", "payload": {"id": "s", "cwd": "/code/shop", "git": {"branch": "main"}}}),
            item(json!({"type": "message", "role": "user", "content": "Go."})),
            call("a", "exec_command", json!({"cmd": "make"})),
            output("a", "Process running with session ID 7\nOutput:\n"),
            call("b", "write_stdin", json!({"session_id": 7})),
            output("b", "Process exited with code 2\nOutput:\nno rule"),
        ];
        assert_eq!(calls(&records)[0], "main! make failed no rule");
    }
}
