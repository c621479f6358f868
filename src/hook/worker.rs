//! The process that hooks leave behind. There is one for a ledger, and it ends when nothing waits.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use jiff::Timestamp;

use super::conversation;
use crate::capture::state::State;
use crate::capture::{LAST, ORIGIN_ENV, Settings, Spool, WORKER_LOCK, is_running};
use crate::error::{At, Result};
use crate::ledger::Ledger;
use crate::ops::{capture, chores, health};

const LOOK_EVERY: Duration = Duration::from_millis(200);

/// Starts a worker, unless there is one.
pub fn start(dir: &Path, state: &State) -> Result<()> {
    if is_running(state)? {
        return Ok(());
    }
    let mut command = Command::new(std::env::current_exe().at("heeded")?);
    command.arg("--ledger").arg(std::path::absolute(dir).at(dir)?);
    // It keeps nothing of the conversation that happened to start it.
    command.current_dir(state.path("")).stdin(Stdio::null());
    command.env_remove(ORIGIN_ENV).env_remove("CLAUDECODE");
    // A sync must not ask for a password at the agent's terminal.
    command.env("GIT_TERMINAL_PROMPT", "0").env("SSH_ASKPASS_REQUIRE", "force");
    // An agent waits for its hook's pipes to close, and a terminal signals its whole group.
    command.args(["capture", "--when-due"]).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const NEW_GROUP_WITH_NO_WINDOW: u32 = 0x0800_0200;
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            NEW_GROUP_WITH_NO_WINDOW,
        );
    }
    command.spawn().map(drop).at(command.get_program())
}

/// Captures whenever something is due, until nothing waits.
pub fn work(dir: &Path) -> Result<()> {
    let state = State::of_ledger(dir)?;
    let spool = Spool(&state);
    // A mistake in the config stops judging, and says so in `status`. It never stops capture.
    let settings = Settings::load().unwrap_or_default();
    let due = || spool.due(state.written_at(LAST), settings.every());
    std::thread::scope(|scope| {
        while let Some(lock) = state.try_lock(WORKER_LOCK)? {
            // A hook that found the index behind left this to be done. So did a capture that failed.
            let mut is_due = spool.has_taken() || Ledger::open(dir).is_err();
            loop {
                if is_due {
                    let began = Timestamp::now();
                    match capture::capture(dir, true) {
                        Ok(captured) if captured.transcripts > 0 => {
                            scope.spawn(|| chores::run(dir, &state));
                        }
                        // It could not even take its work, so trying again would never end.
                        Err(error) if spool.is_stuck(began) => return Err(error),
                        _ => {}
                    }
                    health::leave_notice(dir, &state)?;
                    conversation::forget_old_conversations(&state)?;
                }
                std::thread::sleep(LOOK_EVERY);
                let Some(due) = due() else { break };
                is_due = due <= Timestamp::now();
            }
            // A hook that came just now saw the lock held, and started no other worker.
            drop(lock);
            if due().is_none() {
                break;
            }
        }
        Ok(())
    })
}
