use std::io::{self, IsTerminal, Write};

use crate::agents::Agent;
use crate::cli::{Context, Result, ui};
use crate::hook;

/// Handle one of an agent's events, given as JSON on standard input. It always exits 0
#[derive(clap::Args)]
pub struct Args {
    /// claude, codex, gemini, copilot, opencode or pi
    #[arg(value_parser = super::with_hooks)]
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

/// Runs the hook if the command line is spelled as `install` spells it. It runs before every tool
/// call, and building the parser would take longer than its own work.
pub fn run_if_plain() -> Option<()> {
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let (agent, ledger) = match &words[..] {
        [hook, agent] if hook == "hook" => (agent, std::env::var_os("HEEDED_LEDGER")),
        [hook, agent, flag, dir] if hook == "hook" && flag == "--ledger" => {
            (agent, Some(dir.clone()))
        }
        _ => return None,
    };
    let context = Context::new(ledger.filter(|dir| !dir.is_empty()).map(Into::into), false);
    run(&context, &Args { agent: super::with_hooks(agent.to_str()?).ok()? }).ok()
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
