//! Tells how Codex's calls ended. Its results are text, with no flag for an error.

use std::collections::HashMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::wire::embedded;
use crate::record::CallOutcome;
use crate::sources::outcome::{of_error, of_exit};
use crate::sources::thread::Thread;

const FAILURES: [&str; 4] =
    ["apply_patch verification failed", "exec_command failed", "execution error", "failed "];
const RUNNING: &str = "Process running with session ID ";

/// A long command outlives its call, and a later call reads how it ended.
#[derive(Default)]
pub struct Results {
    /// The call that started each process.
    started: HashMap<String, String>,
    /// The call that each later one reads for.
    polled: HashMap<String, String>,
}

impl Results {
    pub fn poll(&mut self, key: &str, arguments: &Value) {
        if let Some(call) = self.started.get(&arguments["session_id"].to_string()) {
            self.polled.insert(key.to_owned(), call.clone());
        }
    }

    /// The output stays undecoded: only its first and last few bytes say anything.
    pub fn note(&mut self, key: &str, output: &RawValue, thread: &mut Thread<'_>) {
        let json = output.get().trim_start_matches('"');
        let start = &json[..json.floor_char_boundary(4096)];
        let header = start.split("\\nOutput:\\n").next().unwrap_or_default();
        let end = &json[json.floor_char_boundary(json.len().saturating_sub(120))..];
        let polled = self.polled.remove(key);
        let key = polled.as_deref().unwrap_or(key);
        if let Some((_, process)) = header.split_once(RUNNING) {
            let process = process.chars().take_while(char::is_ascii_digit).collect();
            self.started.insert(process, key.to_owned());
        }
        let has_failed = FAILURES.iter().any(|failure| json.starts_with(failure));
        let outcome = match of_error(json) {
            CallOutcome::Stopped => CallOutcome::Stopped,
            _ if has_failed && start.contains("Rejected(") => CallOutcome::Stopped,
            _ if has_failed => CallOutcome::Failed,
            _ => (["Process exited with code ", "Exit code: "].iter())
                .find_map(|label| of_exit(header, label))
                .or_else(|| of_exit(end, r#"\"metadata\":{\"exit_code\":"#))
                .unwrap_or(if polled.is_some() { CallOutcome::Unknown } else { CallOutcome::Ran }),
        };
        thread.result(key, outcome, || {
            let output = embedded(serde_json::from_str(output.get()).unwrap_or_default());
            let text = output.as_str().or(output["output"].as_str()).unwrap_or_default();
            text.split_once("\nOutput:\n").map_or(text, |(_, rest)| rest).to_owned()
        });
    }
}
