//! aider's `.aider.chat.history.md`: every chat of one folder, appended to one Markdown file.
//!
//! aider ends its own lines with two spaces, which is what tells the person's `#### ` from a
//! heading in the model's answer, and the program's `> ` from a quotation.

use std::io::{BufRead, Read};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::detect::FileHead;
use super::files;
use super::thread::{Parent, Thread};
use super::words::Words;
use super::{Importer, Input, Reading, date, lines};
use crate::format::Diagnostic;
use crate::format::wrappers::slash_command;
use crate::record::{Action, CallOutcome, FileEdit, Place, PromptId};
use crate::store::locate;

const STARTED: &str = "# aider chat started at ";
/// The commands whose arguments are addressed to the model.
const SPOKEN: [&str; 6] = ["/architect", "/ask", "/code", "/context", "/help", "/ok"];
/// How the messages begin that aider writes for the person.
const MACHINE_STARTS: [&str; 6] = [
    "# Fix any errors below, if possible.",
    "Find the \"AI\" comments below",
    "I added these files to the chat:",
    "I ran this command:",
    "I've written your instructions in comments in the code",
    "Ok, please go ahead and make those changes.",
];
const ACTIONS: [&str; 4] = ["Applied edit to ", "Commit ", "Removed: ", "Running "];

pub struct Aider;

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Person,
    Model,
    Program,
}

/// A run of lines by one speaker.
struct Block {
    speaker: Speaker,
    line: usize,
    text: String,
}

impl Importer for Aider {
    fn recognises(&self, file: &FileHead<'_>) -> bool {
        file.name().ends_with("aider.chat.history.md")
            || file.head.split(['\n', '\r']).any(|line| line.starts_with(STARTED))
    }

    fn read(&self, input: Input<'_>, reading: &mut Reading) -> Result<(), Diagnostic> {
        let Input { path, text, head, settings, .. } = input;
        // An editor that trims white space has taken the two spaces from every line, or from none.
        let is_own = |line: &str| line.starts_with(['>', '#']) && line.ends_with("  ");
        let end = if head.split(['\n', '\r']).any(is_own) { "  " } else { "" };
        let place =
            path.parent().map(|folder| locate(&folder.to_string_lossy())).unwrap_or_default();
        let (mut started, mut blocks) = (String::new(), Vec::new());
        let finish = |started: &str, at: &str, blocks: Vec<Block>, reading: &mut Reading| {
            let at = date::single(at)
                .map_or_else(|_| files::modified(path), |at| at.timestamp(&TimeZone::system()));
            chat(Thread::new("aider", path, settings), started, at, &blocks, &place, reading);
        };
        let read = each_line(text, reading, |line, number, reading| {
            let Some(time) = line.strip_prefix(STARTED).map(str::trim) else {
                return add_line(&mut blocks, line, number, end);
            };
            // What stands above the first heading has no time of its own.
            finish(
                &started,
                if started.is_empty() { time } else { &started },
                std::mem::take(&mut blocks),
                reading,
            );
            started = time.to_owned();
        });
        finish(&started, &started, blocks, reading);
        read
    }
}

fn each_line(
    text: &mut dyn BufRead,
    reading: &mut Reading,
    mut visit: impl FnMut(&str, usize, &mut Reading),
) -> Result<(), Diagnostic> {
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        match (&mut *text).take(lines::LINE_LIMIT + 1).read_until(b'\n', &mut bytes) {
            Ok(0) => break,
            Ok(length) if length as u64 > lines::LINE_LIMIT => {
                return Err(Diagnostic::new(number, "the line is over the limit of 128 MiB"));
            }
            Ok(_) => {}
            Err(error) => return Err(Diagnostic::new(number, error)),
        }
        let line = lines::decode(&bytes, number, reading);
        line.trim_end_matches(['\n', '\r'])
            .split('\r')
            .for_each(|line| visit(line, number, reading));
    }
    Ok(())
}

fn add_line(blocks: &mut Vec<Block>, line: &str, number: usize, end: &str) {
    let marked = |mark: &str| {
        let rest = line.strip_suffix(end)?.strip_prefix(mark)?;
        rest.strip_prefix(' ').or(rest.is_empty().then_some(""))
    };
    let (speaker, text) = match (marked("####"), marked(">")) {
        (Some(text), _) => (Speaker::Person, text),
        (_, Some(text)) => (Speaker::Program, text),
        _ => (Speaker::Model, line),
    };
    match blocks.last_mut() {
        Some(block) if block.speaker == speaker => block.text.extend(["\n", text]),
        _ => blocks.push(Block { speaker, line: number, text: text.to_owned() }),
    }
}

fn chat(
    mut thread: Thread<'_>,
    started: &str,
    at: Timestamp,
    blocks: &[Block],
    place: &Place,
    reading: &mut Reading,
) {
    let session = format!("aider {started}").trim_end().to_owned();
    let (mut turn, mut echo, mut answer) = (0, None, "");
    for block in blocks
        .iter()
        .filter(|block| block.speaker == Speaker::Person || !block.text.trim().is_empty())
    {
        let (text, expected) = (block.text.trim(), echo.take());
        thread.begin(None, Parent::Previous, Some(at));
        match block.speaker {
            Speaker::Model => {
                answer = text;
                thread.said(text);
            }
            Speaker::Program => {
                let actions = text
                    .lines()
                    .filter(|line| ACTIONS.iter().any(|action| line.starts_with(action)));
                for line in actions {
                    thread.did(action(line), "");
                    thread.result("", CallOutcome::Ran, String::new);
                }
                echo = expected;
            }
            Speaker::Person if text == "<blank>" => reading.leave_out("no text"),
            // `/ask why` is logged, and then `why` is logged again as it is sent.
            Speaker::Person if expected == Some(text) => {
                reading.leave_out("copy of an earlier message")
            }
            Speaker::Person => {
                echo = slash_command(text)
                    .filter(|(name, _)| SPOKEN.contains(name))
                    .map(|(_, arguments)| arguments);
                turn += 1;
                let id = PromptId::new("ai", &[started, &turn.to_string(), text]);
                thread.user(words(text, answer).draft(id, block.line, &session, place.clone()));
            }
        }
    }
    thread.finish(reading);
}

fn action(line: &str) -> Action {
    let edit = |path: &str| FileEdit { path: path.to_owned(), ..FileEdit::default() };
    Action {
        tool: "aider".to_owned(),
        command: line.strip_prefix("Running ").map(String::from),
        folder: None,
        edits: Vec::from_iter(line.strip_prefix("Applied edit to ").map(edit)),
        subject: line.to_owned(),
    }
}

/// `answer` is the model's last, which architect mode hands to a second model as a prompt.
fn words(text: &str, answer: &str) -> Words {
    let machine = |reason: &str| Words { machine: Some(reason.to_owned()), ..Words::typed(text) };
    let words = match slash_command(text) {
        Some((name, arguments)) if SPOKEN.contains(&name) => Words::command(name, arguments),
        Some(_) => machine("a command to aider itself"),
        None if text.starts_with('!') => machine("a shell command"),
        None if text.starts_with("# Question:") && text.contains("\n# Relevant docs:") => {
            machine("aider's own help pages")
        }
        None if text.contains("? (Y)es/(N)o") && !text.contains('\n') => {
            machine("aider's own question")
        }
        None if text.lines().map(str::trim_end).eq(answer.lines().map(str::trim_end)) => {
            machine("the architect's answer, passed to the editor")
        }
        None => Words::typed(text),
    };
    Words {
        machine: words.machine.or_else(|| Words::machine_start(&words.text, &MACHINE_STARTS)),
        ..words
    }
}
