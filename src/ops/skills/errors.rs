//! What makes two failed calls the same error, and which errors could teach anything.

mod programs;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use regex::{Captures, Regex};

pub use programs::runs;

use crate::format::secret;
use crate::record::KnownError;
use crate::record::text::excerpt;
use programs::{Role, SHELL, programs};

const LONGEST_ERROR: usize = 160;

macro_rules! regexes {
    ($($(#[$doc:meta])* $name:ident = $pattern:expr;)*) => {$(
        $(#[$doc])*
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("a valid regex"));
    )*};
}

regexes! {
    /// What a client puts around the output.
    WRAPPER = r"(?i)^(error: )?(exit code|chunk id|wall time|process exited|command exited|original token|output:$)";
    /// How a shell starts a complaint of its own.
    BY_SHELL = r"^(\(eval\)|(\S*/)?(ba|z|da)?sh):( ?(-c|eval|cd|line \d+|\d+):)* ";
    /// The call was wrong or could not start, whatever the state of the code.
    MISUSE = r"(?ix) (unknown|unrecognized|invalid|illegal|unexpected)\ (flag|option|switch|argument|command|json\ field)
        | command\ not\ found | is\ not\ recognized | no\ matches\ found | missing\ script | accepts\ at\ most
        | no\ module\ named | cannot\ find\ module\ '[^./] | externally-managed | address\ already\ in\ use
        | \b(pre|post)-(commit|push|receive)\b.*\b(failed|declined|exited)";
    COMPLAINT = r"(?i)\b(error|fatal|failed|cannot|can't|could ?n[o']t|unable|invalid|denied|rejected|refus\w+|ignored|not found|no such|must)\b";
    ASIDE = r"(?i)^(warning|hint|note)\b";
    /// A state of the work or of the network, which no habit would have spared.
    PASSING = r"(?i)nothing (added )?to commit|no changes added|^CONFLICT |timed out|connection reset|rate limit";
    QUOTED = r#"(^|[\s(\[=:])('[^']*'|"[^"]*"|`[^`]*`|‘[^’]*’)"#;
}

/// A failure that may be worth a skill.
#[derive(Debug, PartialEq)]
pub struct Stumble {
    /// The programs of the line that may have said it, in order.
    pub suspects: Vec<String>,
    pub error: String,
}

/// None for a test or build that fails in the course of work, and for a look that finds nothing.
pub fn stumble(command: &str, output: &str) -> Option<Stumble> {
    let (programs, lines) = (programs(command), lines(output));
    // A line that was cut would not be recognised when it comes whole.
    let whole = || lines.iter().filter(|line| !line.contains('…'));
    let misuse = whole().find(|line| MISUSE.is_match(line));
    let is_ordinary = programs.iter().any(|(_, role)| *role == Role::Checks)
        || lines.iter().any(|line| PASSING.is_match(line));
    let complaint = || whole().find(|line| COMPLAINT.is_match(line) && !ASIDE.is_match(line));
    let by_shell = whole().find(|line| BY_SHELL.is_match(line));
    let line = match misuse.or(by_shell) {
        Some(line) => line,
        None if is_ordinary => return None,
        None => complaint().or(whole().next())?,
    };
    let signs = |name: &str| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(": "));
    let is_signed = programs.iter().any(|(name, _)| signs(name));
    let is_suspect = |(name, role): &(String, Role)| {
        (!is_signed || signs(name)) && (*role != Role::Looks || misuse.is_some())
    };
    let suspects = match BY_SHELL.is_match(line) {
        true => vec![SHELL.to_owned()],
        false => programs.iter().filter(|p| is_suspect(p)).map(|(name, _)| name.clone()).collect(),
    };
    let error = general(line);
    let words = error.split(' ').filter(|word| word.contains(char::is_alphabetic)).count();
    (words > 1 && !suspects.is_empty()).then_some(Stumble { suspects, error })
}

/// Whether a failed call ran the program of one of these errors, and has its line.
pub fn is_met(known: &[KnownError], command: &str, output: &str) -> bool {
    known.iter().filter(|known| runs(command, &known.program)).any(|known| {
        let error = general(&known.error);
        lines(output).iter().any(|line| general(line) == error)
    })
}

/// The lines of a call's output from just above its error.
pub fn around(output: &str, error: &str) -> Vec<String> {
    let mut lines = lines(output);
    let at = lines.iter().position(|line| general(line) == error).unwrap_or(0);
    lines.dedup();
    lines.into_iter().skip(at.saturating_sub(2)).take(8).collect()
}

/// The lines that say something, with no colours and no secrets.
fn lines(output: &str) -> Vec<String> {
    let plain = anstream::adapter::strip_str(output).to_string();
    let plain = secret::redact(&plain);
    let lines = plain.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| !line.is_empty() && !WRAPPER.is_match(line)).map(String::from).collect()
}

/// `line` with `_` for each number, path and name. A flag stays: it is what the error is about.
fn general(line: &str) -> String {
    let line = BY_SHELL.replace(line, "");
    let line = QUOTED.replace_all(&line, |found: &Captures<'_>| {
        let inside = found[2].trim_matches(['\'', '"', '`', '‘', '’']);
        format!("{}{}", &found[1], if inside.starts_with('-') { inside } else { "_" })
    });
    let mut words: Vec<String> = line.split_whitespace().map(general_word).collect();
    // As in `no such column: title`.
    if let [_, _, .., label, name] = &mut words[..]
        && label.ends_with(':')
        && name.starts_with(char::is_lowercase)
        && !line.contains("command not found")
    {
        "_".clone_into(name);
    }
    words.dedup_by(|a, b| a == "_" && b == "_");
    excerpt(&words.join(" "), LONGEST_ERROR)
}

fn general_word(word: &str) -> String {
    if word.starts_with('-') && word.contains(char::is_alphabetic) {
        return word.split('=').next().unwrap_or(word).to_owned();
    }
    let core = word.trim_matches(|c: char| c.is_ascii_punctuation() && !"/_".contains(c));
    match core.chars().all(|c| c.is_alphabetic() || "-'".contains(c)) {
        true => word.to_owned(),
        false => if word.ends_with(':') { "_:" } else { "_" }.to_owned(),
    }
}
