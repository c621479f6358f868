use anstyle::{AnsiColor, Style};

use crate::cli::args::ReadArgs;
use crate::cli::{CliError, Context, Result, ui};
use crate::ops::review::check::{Diagnostic, Severity, check};
use crate::record::text::{count, one_line};

/// Validate the ledger, and exit with 1 if it has errors
#[derive(clap::Args)]
pub struct Args {
    /// Also check what was done since this revision, as the CI of a pull request does
    #[arg(long, value_name = "REV")]
    base: Option<String>,

    /// Also print each finding as a GitHub annotation [default: on in GitHub Actions]
    #[arg(long, conflicts_with = "json")]
    github: bool,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read_quietly(&args.read)?;
    if let Some(branch) = &args.read.branch {
        // A name that is mistyped would be read as a new branch, and pass.
        ledger.store().revision(branch)?;
    }
    let report = check(&ledger, args.base.as_deref())?;
    if context.json {
        ui::json(&report)?;
    } else {
        let annotates =
            args.github || std::env::var_os("GITHUB_ACTIONS").is_some_and(|it| it == "true");
        for diagnostic in &report.diagnostics {
            print(diagnostic)?;
            if annotates {
                ui::out(annotation(
                    diagnostic,
                    &ledger.store().path_in_repository(&diagnostic.file),
                ))?;
            }
        }
        let (errors, warnings) = (count(report.errors, "error"), count(report.warnings, "warning"));
        ui::note(format!("Checked {}: {errors}, {warnings}.", count(report.files, "file")));
    }
    if report.errors > 0 { Err(CliError::Reported) } else { Ok(()) }
}

fn print(Diagnostic { severity, file, line, rule, message }: &Diagnostic) -> Result {
    let colour = if *severity == Severity::Error { AnsiColor::Red } else { AnsiColor::Yellow };
    ui::styled(&[
        (Style::new(), &format!("{}:{line}: ", one_line(file))),
        (colour.on_default().bold(), &format!("{severity}: ")),
        (Style::new(), &one_line(message)),
        (ui::DIM, &format!(" [{rule}]")),
    ])
}

fn annotation(Diagnostic { severity, line, rule, message, .. }: &Diagnostic, path: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let file = data(path).replace(':', "%3A").replace(',', "%2C");
    format!("::{severity} file={file},line={line},title={rule}::{}", data(message))
}
