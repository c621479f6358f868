//! `completions` and `man`: the command line, described for shells and for readers.

use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;

use super::{Cli, Result, ui};
use crate::error::At;

/// Print completions for a shell
#[derive(clap::Args)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

/// Print the man page, or write a page for every command into a folder
#[derive(clap::Args)]
pub struct ManArgs {
    /// Such as ~/.local/share/man/man1
    dir: Option<PathBuf>,
}

pub fn completions(args: &CompletionsArgs) -> Result {
    // Into memory first: the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "heeded", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

pub fn man(args: &ManArgs) -> Result {
    let Some(dir) = &args.dir else {
        return Ok(clap_mangen::Man::new(Cli::command()).render(&mut std::io::stdout())?);
    };
    std::fs::create_dir_all(dir)
        .and_then(|()| clap_mangen::generate_to(Cli::command(), dir))
        .at(dir)?;
    ui::note(format!("Wrote the man pages into {}.", dir.display()));
    Ok(())
}
