//! One attempt at the task, in a copy of its own.

use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::Value;

use super::{ARM_ENV, Experiment, WITHHELD_ENV, workspace};
use crate::agents::SKILL_FOLDERS;
use crate::error::{At, Result, SkillError};
use crate::ops::skills::exchange::SKILL_FILE;
use crate::process::{self, Output};
use crate::record::text::excerpt;
use crate::store::git;

const PREFIX: &str = "heeded-ab-";
const COPY: &str = "work";

/// Whether an agent that ran in `folder` was in a trial, whose prompt is not the person's words.
pub fn is_workspace(folder: &str) -> bool {
    let names: Vec<&str> = folder.split(['/', '\\']).collect();
    names.windows(2).any(|pair| pair[0].starts_with(PREFIX) && pair[1] == COPY)
}

#[derive(Debug, Serialize)]
pub struct Attempt {
    pub passed: bool,
    pub timed_out: bool,
    /// The agent's time.
    pub seconds: f64,
    /// What the agent said that it cost.
    pub cost_usd: Option<f64>,
    /// Why the agent exited with an error. The verify command still decides.
    pub agent_error: Option<String>,
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self { passed: true, .. } => "passed",
            Self { timed_out: true, .. } => "timed out",
            _ => "failed",
        })
    }
}

impl Experiment {
    pub(super) fn attempt(&self, trial: u32, with_skill: bool) -> Result<Attempt> {
        let temporary =
            tempfile::Builder::new().prefix(PREFIX).tempdir().at(std::env::temp_dir())?;
        let copy = temporary.path().join(COPY);
        let folder = self.original.copy_to(&copy)?;
        let name = self.entry.skill.name.as_str();
        // Agents look for skills in every folder up to the repository's root.
        for above in folder.ancestors().take_while(|above| above.starts_with(&copy)) {
            for agents in SKILL_FOLDERS {
                let skill = workspace::clear(above, &Path::new(agents).join(name)).at(above)?;
                if with_skill && above == folder {
                    self.files.iter().try_for_each(|file| file.write_in(&skill))?;
                }
            }
        }
        let run = |role: &'static str, line: &str, input: &str, limit: Duration| {
            let mut command = process::shell(line);
            git::leave_repository(&mut command);
            command.current_dir(&folder).env("HEEDED_AB_TRIAL", trial.to_string());
            // A trial's prompts are not the person's words, and heeded's hooks must not record them.
            command.env(crate::model::MODEL_CALL_ENV, "1");
            let skill_file = folder.join(SKILL_FOLDERS[1]).join(name).join(SKILL_FILE);
            match with_skill {
                true => command.env(ARM_ENV, "with").env("HEEDED_SKILL_FILE", skill_file),
                false => command.env(ARM_ENV, "without").env(WITHHELD_ENV, name),
            };
            finished(role, process::run(&mut command, input, limit))
        };
        let input = match with_skill {
            true => format!(
                "<skill name=\"{name}\">\n{}\n</skill>\n\n{}",
                self.entry.skill.body.trim(),
                self.setup.task
            ),
            false => self.setup.task.clone(),
        };
        let started = Instant::now();
        let agent = run("agent", &self.setup.agent, &input, self.setup.agent_limit)?;
        let seconds = started.elapsed().as_secs_f64();
        let verify = match agent {
            Some(_) => run("verify", &self.setup.verify, "", self.setup.verify_limit)?,
            None => None,
        };
        Ok(Attempt {
            timed_out: verify.is_none(),
            passed: verify.is_some_and(|verify| verify.status.success()),
            seconds,
            cost_usd: agent.as_ref().and_then(|agent| reported_cost(&agent.stdout)),
            agent_error: agent
                .filter(|agent| !agent.status.success())
                .map(|agent| excerpt(&agent.complaint(), 200)),
        })
    }
}

/// `None` if it ran past a limit.
fn finished(role: &'static str, result: Result<Output, process::Error>) -> Result<Option<Output>> {
    let failure = |reason| Err(SkillError::TrialCommand { role, reason }.into());
    match result {
        // The shell's codes for no such program. For verify, that may be what the agent failed to make.
        Ok(output) if role == "agent" && matches!(output.status.code(), Some(126 | 127 | 9009)) => {
            failure(excerpt(&output.complaint(), 200))
        }
        Ok(output) => Ok(Some(output)),
        Err(process::Error::Timeout(_) | process::Error::TooLong) => Ok(None),
        Err(process::Error::Io(error)) => failure(error.to_string()),
    }
}

/// From the output as one JSON value, or from the last line of it that has a cost.
fn reported_cost(stdout: &str) -> Option<f64> {
    let cost = |text: &str| {
        let value: Value = serde_json::from_str(text).ok()?;
        let last = value.as_array().map_or(Some(&value), |values| values.last())?;
        let fields = [&last["total_cost_usd"], &last["cost_usd"], &last["usage"]["cost_usd"]];
        fields.into_iter().find_map(Value::as_f64).filter(|usd| (0.0..1e9).contains(usd))
    };
    cost(stdout).or_else(|| stdout.lines().rev().find_map(cost))
}

#[cfg(test)]
mod tests {
    use super::reported_cost;

    #[test]
    fn a_cost_is_found_in_whole_or_streamed_json() {
        assert_eq!(reported_cost("{\n \"total_cost_usd\": 0.5\n}"), Some(0.5));
        assert_eq!(reported_cost("{\"cost_usd\":1}\n{\"cost_usd\":2}\ndone"), Some(2.0));
        assert_eq!(reported_cost("It cost $3."), None);
    }
}
