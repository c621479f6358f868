//! The commands that a shell line would run. Nothing is executed, and nothing is looked up.

mod parse;
mod word;
mod wrappers;

use std::collections::HashMap;

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Part, CompoundCommand as Compound};

use super::paths;
use parse::Budget;
use wrappers::Wrapped;

/// How deep substitutions, `bash -c` and wrappers such as `sudo` are followed.
const DEPTH: usize = 8;

/// One simple command, with its quotes removed. An expansion whose value the line does not give
/// stays as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Without its folder.
    pub program: String,
    pub args: Vec<String>,
    /// Where it runs, after any `cd`, from where the line began. `None` if the line doesn't tell.
    pub folder: Option<String>,
    /// It only starts the next command, as `sudo` and `bash -c` do.
    pub wraps: bool,
}

/// In the order in which they would run. A line that cannot be parsed has none.
pub fn commands(line: &str) -> Vec<Command> {
    let mut walk = Walk {
        found: Vec::new(),
        shell: Shell { folder: Some(String::new()), variables: HashMap::new() },
        depth: 0,
        budget: Budget::default(),
    };
    walk.script(line);
    walk.found
}

/// What a subshell inherits and cannot change.
#[derive(Clone)]
struct Shell {
    folder: Option<String>,
    variables: HashMap<String, String>,
}

struct Walk {
    found: Vec<Command>,
    shell: Shell,
    depth: usize,
    budget: Budget,
}

impl Walk {
    fn script(&mut self, text: &str) {
        if let Some(program) = self.budget.parse(text) {
            self.program(&program);
        }
    }

    fn program(&mut self, program: &ast::Program) {
        program.complete_commands.iter().for_each(|list| self.list(list));
    }

    fn subshell(&mut self, inside: impl FnOnce(&mut Self)) {
        if self.depth < DEPTH {
            let outer = self.shell.clone();
            self.depth += 1;
            inside(self);
            self.depth -= 1;
            self.shell = outer;
        }
    }

    fn list(&mut self, list: &ast::CompoundList) {
        for (_, pipeline) in list.0.iter().flat_map(|item| item.0.iter()) {
            match pipeline.seq.as_slice() {
                [alone] => self.command(alone),
                piped => piped.iter().for_each(|one| self.subshell(|walk| walk.command(one))),
            }
        }
    }

    fn command(&mut self, command: &ast::Command) {
        match command {
            ast::Command::Simple(simple) => self.simple(simple),
            ast::Command::Compound(compound, redirects) => {
                redirects.iter().flat_map(|list| &list.0).for_each(|one| self.redirect(one));
                self.compound(compound);
            }
            ast::Command::Function(function) => {
                self.subshell(|walk| walk.compound(&function.body.0));
            }
            ast::Command::ExtendedTest(test, _) => self.test(&test.expr),
        }
    }

    fn compound(&mut self, compound: &Compound) {
        match compound {
            Compound::Arithmetic(_) => {}
            Compound::ArithmeticForClause(clause) => self.list(&clause.body.list),
            Compound::BraceGroup(group) => self.list(&group.list),
            Compound::Subshell(inner) => self.subshell(|walk| walk.list(&inner.list)),
            Compound::Coprocess(inner) => self.subshell(|walk| walk.command(&inner.body)),
            Compound::ForClause(clause) => {
                clause.values.iter().flatten().for_each(|value| _ = self.word(&value.value));
                self.shell.variables.remove(&clause.variable_name);
                self.list(&clause.body.list);
            }
            Compound::CaseClause(clause) => {
                self.word(&clause.value.value);
                clause.cases.iter().flat_map(|case| &case.cmd).for_each(|list| self.list(list));
            }
            Compound::IfClause(clause) => {
                self.list(&clause.condition);
                self.list(&clause.then);
                for other in clause.elses.iter().flatten() {
                    other.condition.iter().chain([&other.body]).for_each(|list| self.list(list));
                }
            }
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.list(&clause.0);
                self.list(&clause.1.list);
            }
        }
    }

    fn test(&mut self, test: &ast::ExtendedTestExpr) {
        use ast::ExtendedTestExpr::{And, BinaryTest, Not, Or, Parenthesized, UnaryTest};
        let mut waiting = vec![test];
        while let Some(test) = waiting.pop() {
            match test {
                And(left, right) | Or(left, right) => waiting.extend([&**right, &**left]),
                Not(inner) | Parenthesized(inner) => waiting.push(inner),
                UnaryTest(_, word) => _ = self.word(&word.value),
                BinaryTest(_, left, right) => _ = (self.word(&left.value), self.word(&right.value)),
            }
        }
    }

    fn redirect(&mut self, redirect: &ast::IoRedirect) {
        use ast::IoFileRedirectTarget::{Filename, ProcessSubstitution};
        match redirect {
            ast::IoRedirect::File(_, _, Filename(word)) | ast::IoRedirect::HereString(_, word) => {
                self.word(&word.value);
            }
            ast::IoRedirect::File(_, _, ProcessSubstitution(_, inner)) => {
                self.subshell(|walk| walk.list(&inner.list));
            }
            _ => {}
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) {
        let assignments = self.parts(simple.prefix.as_ref().map_or(&[], |prefix| &prefix.0));
        let Some(name) = &simple.word_or_name else { return self.assign(&assignments) };
        let mut words = vec![self.word(&name.value)];
        words.extend(self.parts(simple.suffix.as_ref().map_or(&[], |suffix| &suffix.0)));
        self.run(&words);
    }

    fn parts(&mut self, parts: &[Part]) -> Vec<String> {
        let mut words = Vec::new();
        for part in parts {
            match part {
                Part::Word(word) | Part::AssignmentWord(_, word) => {
                    words.push(self.word(&word.value));
                }
                Part::IoRedirect(redirect) => self.redirect(redirect),
                Part::ProcessSubstitution(_, inner) => self.subshell(|walk| walk.list(&inner.list)),
            }
        }
        words
    }

    /// Only a few short values are kept, so that a line cannot make itself grow.
    fn assign(&mut self, assignments: &[String]) {
        for (name, value) in assignments.iter().filter_map(|word| word.split_once('=')) {
            self.shell.variables.remove(name);
            if value.len() <= 256 && self.shell.variables.len() < 32 {
                self.shell.variables.insert(name.to_owned(), value.to_owned());
            }
        }
    }

    fn run(&mut self, words: &[String]) {
        let Some((name, args)) = words.split_first() else { return };
        let program = paths::program(name);
        let wrapped = wrappers::wrapped(program, args);
        self.found.push(Command {
            program: program.to_owned(),
            args: args.to_vec(),
            folder: self.shell.folder.clone(),
            wraps: wrapped.is_some() && program != "find",
        });
        match (wrapped, program) {
            (Some(Wrapped::Script(text)), _) => self.subshell(|walk| walk.script(&text)),
            (Some(Wrapped::Words { words, folder }), _) => self.subshell(|walk| {
                folder.into_iter().for_each(|to| walk.enter(to));
                walk.run(words);
            }),
            (_, "cd" | "pushd") => match args.iter().find(|arg| !arg.starts_with('-')) {
                Some(to) => self.enter(to),
                None => self.shell.folder = None,
            },
            (_, "popd") => self.shell.folder = None,
            (_, "export") => self.assign(args),
            _ => {}
        }
    }

    fn enter(&mut self, to: &str) {
        self.shell.folder = paths::join(self.shell.folder.as_deref(), to);
    }
}
