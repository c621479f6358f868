use std::io::{self, IsTerminal, Write};

use crate::agents::Agent;
use crate::cli::{Context, Result, ui};
use crate::hook;

/// Handle one of an agent's events, given as JSON on standard input. It always exits 0
#[derive(clap::Args)]
pub struct Args {
    /// claude, codex or gemini
    agent: Agent,
}

pub fn run(context: &Context, args: &Args) -> Result {
    if io::stdin().is_terminal() {
        ui::hint(format!("An agent runs this. `heeded install {}` sets that up.", args.agent));
    } else if let Ok(dir) = context.dir()
        && let Some(output) = hook::run(args.agent, &dir, io::stdin())
    {
        _ = writeln!(io::stdout(), "{output}");
    }
    Ok(())
}

/// Whether a command line that does not parse was meant as a hook. To Claude Code, the exit status
/// of a usage error means "erase the person's prompt".
pub fn is_meant() -> bool {
    let mut words = std::env::args_os().skip(1);
    while let Some(word) = words.next() {
        if word == "--ledger" {
            words.next();
        } else if !word.as_encoded_bytes().starts_with(b"-") {
            return word == "hook";
        }
    }
    false
}
