//! Telling a command's subcommands, options and operands apart.

use super::globs::Globs;
use super::paths;
use super::shell::Command;

/// The options that take a value and may stand before a subcommand.
const LEADING: &[(&[&str], &[&str])] = &[
    (&["git"], &["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"]),
    (&["gh", "glab"], &["-R", "--repo"]),
    (&["cargo"], &["-C", "-Z", "--config", "--color", "--manifest-path"]),
    (&["npm"], &["-C", "-w", "--prefix", "--workspace", "--registry", "--loglevel"]),
    (&["pnpm"], &["-C", "-F", "--dir", "--filter", "--reporter", "--loglevel"]),
];
/// Those with which a program runs as if started in another folder.
const FOLDER: [&str; 4] = ["-C", "--dir", "--prefix", "--cwd"];
/// The options whose value is prose, which may look like an option or a path.
const PROSE: &[(&[&str], &[&str])] = &[
    (&["git", "hg", "jj", "svn"], &["-m", "--message", "--grep"]),
    (&["gh", "glab"], &["-b", "-t", "--body", "--title", "--comment", "--notes", "--description"]),
];
/// Their `-name` is one option, not four.
const UNCLUSTERED: [&str; 8] =
    ["find", "go", "java", "terraform", "tofu", "xcodebuild", "ffmpeg", "openssl"];

fn listed(table: &[(&[&str], &'static [&str])], program: &str) -> Option<&'static [&'static str]> {
    table.iter().find(|(programs, _)| programs.contains(&program)).map(|(_, options)| *options)
}

/// A program with subcommands, and any options written among them, as in `python -m pytest`.
#[derive(Debug)]
pub(super) struct Invocation {
    program: String,
    subcommands: Vec<String>,
    options: Vec<String>,
}

impl Invocation {
    pub(super) fn new(text: &str) -> Self {
        let mut words = text.split_whitespace();
        let program = paths::program(words.next().unwrap_or_default()).to_owned();
        let (options, subcommands) =
            words.map(str::to_owned).partition(|word| word.starts_with('-'));
        Self { program, subcommands, options }
    }

    /// A quick test that spares most lines the parser.
    pub(super) fn may_be_in(&self, line: &str) -> bool {
        line.contains(&self.program) && self.subcommands.iter().all(|word| line.contains(word))
    }

    /// The rest of `command`, if it is this.
    pub(super) fn read<'a>(&self, command: &'a Command) -> Option<Arguments<'a>> {
        if command.program != self.program {
            return None;
        }
        let valued = listed(LEADING, &self.program);
        let mut read = Arguments { command, words: Vec::new(), folder: command.folder.clone() };
        let mut args = command.args.iter().map(String::as_str).peekable();
        for wanted in &self.subcommands {
            loop {
                let arg = args.next()?;
                if arg == wanted {
                    break;
                } else if !arg.starts_with(['-', '+']) {
                    return None;
                }
                // Of an unknown program, any option may have a value.
                let value = args.next_if(|next| match valued {
                    Some(valued) => valued.contains(&arg),
                    None => !arg.contains('=') && next != wanted && !next.starts_with('-'),
                });
                match value {
                    Some(to) if FOLDER.contains(&arg) => {
                        read.folder = paths::join(read.folder.as_deref(), to);
                    }
                    _ if arg.starts_with("--git-dir") => read.folder = None,
                    _ => {}
                }
                read.words.push(Word::Option(arg));
                read.words.extend(value.map(Word::Value));
            }
        }
        read.sort(args);
        let has = |option: &String| read.options().any(|found| found == *option);
        self.options.iter().all(has).then_some(read)
    }
}

#[derive(Clone, Copy)]
enum Word<'a> {
    Option(&'a str),
    /// An option's value that is known to be one.
    Value(&'a str),
    Operand(&'a str),
}

/// A command's arguments, less its subcommands.
pub(super) struct Arguments<'a> {
    command: &'a Command,
    words: Vec<Word<'a>>,
    /// Where it runs, after `cd` and `-C`.
    pub(super) folder: Option<String>,
}

impl<'a> Arguments<'a> {
    fn sort(&mut self, mut args: impl Iterator<Item = &'a str>) {
        while let Some(arg) = args.next() {
            if arg.len() < 2 || !arg.starts_with('-') {
                self.words.push(Word::Operand(arg));
                continue;
            }
            self.words.push(Word::Option(arg));
            if arg == "--" {
                self.words.extend(args.by_ref().map(Word::Operand));
            } else if self.is_prose(arg) || self.ends_in_prose(arg) {
                self.words.extend(args.next().map(Word::Value));
            }
        }
    }

    fn is_prose(&self, option: &str) -> bool {
        listed(PROSE, &self.command.program).is_some_and(|prose| prose.contains(&option))
    }

    fn ends_in_prose(&self, option: &str) -> bool {
        let letters = self.cluster(option);
        letters.len() + 1 == option.len() && letters.last().is_some_and(|last| self.is_prose(last))
    }

    /// `-f` and `-d` for `-fd`; `-a` and `-m` for `-amwip`.
    fn cluster(&self, option: &str) -> Vec<String> {
        let mut letters = Vec::new();
        if !UNCLUSTERED.contains(&self.command.program.as_str()) {
            for letter in option[1..].chars().take_while(|c| !c.is_ascii_digit()) {
                if !letter.is_ascii_alphabetic() {
                    letters.truncate(1);
                    break;
                }
                letters.push(format!("-{letter}"));
                if self.is_prose(&letters[letters.len() - 1]) {
                    break;
                }
            }
        }
        letters
    }

    /// Every spelling under which an option is found.
    fn options(&self) -> impl Iterator<Item = String> {
        self.words.iter().enumerate().flat_map(|(at, word)| {
            let Word::Option(option) = *word else { return Vec::new() };
            let mut spellings = self.cluster(option);
            spellings.push(option.to_owned());
            match (option.split_once('='), self.words.get(at + 1)) {
                (Some((name, _)), _) => spellings.push(name.to_owned()),
                (None, Some(Word::Value(value) | Word::Operand(value))) if option != "--" => {
                    spellings.push(format!("{option}={value}"));
                }
                _ => {}
            }
            spellings
        })
    }

    pub(super) fn operands(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter_map(|word| match word {
            Word::Operand(operand) => Some(*operand),
            _ => None,
        })
    }

    /// The word after the first of `options`.
    pub(super) fn value(&self, options: &[&str]) -> Option<&'a str> {
        self.words.windows(2).find_map(|pair| match pair {
            [Word::Option(option), Word::Operand(value) | Word::Value(value)] => {
                options.contains(option).then_some(*value)
            }
            _ => None,
        })
    }

    pub(super) fn has_option(&self, options: &[&str]) -> bool {
        self.options().any(|option| options.contains(&option.as_str()))
    }

    pub(super) fn has(&self, wanted: &Wanted) -> bool {
        let text = |word: &Word<'a>| match *word {
            Word::Option(text) | Word::Value(text) | Word::Operand(text) => text,
        };
        self.words.iter().any(|word| wanted.words.matches(text(word)))
            || (!wanted.options.is_empty()
                && self.options().any(|one| wanted.options.matches(&one)))
    }
}

/// The entries of `with` or `without`. One that is an option is not found in a message.
#[derive(Debug)]
pub(super) struct Wanted {
    options: Globs,
    words: Globs,
    /// An argument that has one of the entries starts with one of these.
    beginnings: Vec<String>,
}

impl Wanted {
    pub(super) fn new(entries: &[String]) -> Result<Self, globset::Error> {
        let is_option = |entry: &&String| entry.len() > 1 && entry.starts_with('-');
        // `--env prod` is looked for as `--env=prod`, which finds both.
        let options: Vec<_> =
            entries.iter().filter(is_option).map(|option| option.replacen(' ', "=", 1)).collect();
        let words = Globs::of_words(entries.iter().filter(|entry| !is_option(entry)))?;
        let options = Globs::of_words(&options)?;
        // A value may be the next argument, and a letter anywhere in a cluster.
        let names = options.beginnings().map(|it| match it.starts_with("--") {
            true => it.split('=').next().unwrap_or(it),
            false => "-",
        });
        let beginnings = names.chain(words.beginnings()).map(String::from).collect();
        Ok(Self { options, words, beginnings })
    }

    /// A quick test that spares most commands the sorting of their arguments.
    pub(super) fn may_be_in(&self, command: &Command) -> bool {
        command.args.iter().any(|arg| self.beginnings.iter().any(|it| arg.starts_with(it)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.options.is_empty() && self.words.is_empty()
    }
}
