//! Data goes to stdout and messages to stderr. Nothing reaches either with its escapes intact.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::{CliError, Result};
use crate::notice::Notice;
use crate::record::text::{is_unprintable, printable};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// A line of data.
pub fn out(text: impl AsRef<str>) -> Result {
    styled(&[(Style::new(), text.as_ref())])
}

/// A line of data in several styles.
pub fn styled(parts: &[(Style, &str)]) -> Result {
    let line: String =
        parts.iter().map(|(style, text)| format!("{style}{}{style:#}", printable(text))).collect();
    Ok(writeln!(anstream::stdout(), "{line}")?)
}

pub fn json(value: &impl Serialize) -> Result {
    let mut out = Escaping(BufWriter::new(io::stdout().lock()));
    serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// A JSON array that is written as its rows arrive, one on a line.
pub struct JsonRows<W: Write = BufWriter<io::Stdout>> {
    out: W,
    pub count: usize,
}

impl JsonRows {
    pub fn new() -> Self {
        Self::to(BufWriter::new(io::stdout()))
    }
}

impl<W: Write> JsonRows<W> {
    pub fn to(out: W) -> Self {
        Self { out, count: 0 }
    }

    pub fn row(&mut self, row: &impl Serialize) -> Result {
        let json = serde_json::to_string(row).map_err(CliError::new)?;
        self.count += 1;
        Ok(write!(Escaping(&mut self.out), "{}\n{json}", if self.count == 1 { "[" } else { "," })?)
    }

    /// Returns how many rows there were.
    pub fn finish(mut self) -> Result<usize> {
        writeln!(self.out, "{}]", if self.count == 0 { "[" } else { "\n" })?;
        self.out.flush()?;
        Ok(self.count)
    }
}

/// JSON must escape only the first 32 controls. A terminal obeys others too.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    /// serde_json never cuts a character in two.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut json = std::str::from_utf8(bytes).map_err(io::Error::other)?;
        while let Some((at, c)) = json.char_indices().find(|&(_, c)| is_unprintable(c)) {
            write!(self.0, "{}\\u{:04x}", &json[..at], u32::from(c))?;
            json = &json[at + c.len_utf8()..];
        }
        self.0.write_all(json.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The limit of a list that was given none: `rows` at a terminal, and else all.
pub fn screenful(rows: usize, is_json: bool) -> Option<usize> {
    (!is_json && stdout_is_terminal()).then_some(rows)
}

pub fn note(text: impl AsRef<str>) {
    message(Style::new(), "", text.as_ref());
}

/// A message of little weight.
pub fn aside(text: impl AsRef<str>) {
    message(DIM, &printable(text.as_ref()), "");
}

pub fn warn(text: impl AsRef<str>) {
    message(AnsiColor::Yellow.on_default().bold(), "warning: ", text.as_ref());
}

pub fn error(text: impl AsRef<str>) {
    message(AnsiColor::Red.on_default().bold(), "error: ", text.as_ref());
}

/// What to type next.
pub fn hint(text: impl AsRef<str>) {
    message(AnsiColor::Cyan.on_default().bold(), "hint: ", text.as_ref());
}

fn message(style: Style, label: &str, text: &str) {
    // With stderr gone there is nobody left to tell.
    _ = writeln!(anstream::stderr(), "{style}{label}{style:#}{}", printable(text));
}

pub fn stdout_is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// Whether there is a person to ask.
pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks a person at a terminal. Anything but yes is no.
pub fn confirm(question: &str) -> Result<bool> {
    write!(io::stderr(), "{} [y/N] ", printable(question))?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    // Ctrl-D leaves the cursor on the question's line.
    if !answer.ends_with('\n') {
        writeln!(io::stderr())?;
    }
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// A bar on stderr that is drawn only at a terminal, and cleared when it is dropped.
pub fn progress(message: &'static str) -> ProgressBar {
    bar(message, "{spinner} {msg} {wide_bar} {percent}%")
}

pub fn spinner(message: &'static str) -> ProgressBar {
    bar(message, "{spinner} {msg} {elapsed}")
}

fn bar(message: &'static str, template: &str) -> ProgressBar {
    if !io::stderr().is_terminal() {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(template).expect("the template is fixed");
    let bar = ProgressBar::no_length()
        .with_style(style)
        .with_message(message)
        .with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}

pub fn notice(notice: Notice<'_>) {
    match notice {
        Notice::Waiting(lock) => {
            aside(format!("Waiting for another heeded, which holds {}.", lock.display()))
        }
        Notice::DamagedIndex => warn("the index is damaged, and is being rebuilt"),
        Notice::Upgraded { format } => note(format!(
            "Upgraded the ledger to format {format}. Its other clones, and a workflow that checks it, need heeded {} or later.",
            env!("CARGO_PKG_VERSION")
        )),
    }
}
