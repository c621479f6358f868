//! A temporary home and ledger, and a way to read a command like a terminal transcript.

use std::cell::Cell;
use std::fmt;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// When every sandbox's clock starts: 2026-03-10 12:00 UTC. Each command is a minute later.
pub const START: i64 = 1_773_144_000;

pub struct Sandbox {
    _keep: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
    pub ledger: PathBuf,
    /// Unix seconds.
    pub clock: Cell<i64>,
}

/// What a command did. Displayed, it is a transcript with the sandbox's path as `$ROOT`.
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A path in the folder of real transcripts and skills. None, with a notice, where it is absent.
pub fn shared(path: &str) -> Option<PathBuf> {
    let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    let folder = std::env::var_os("HEEDED_SHARED").map_or(beside, PathBuf::from);
    if !folder.join("data").is_dir() {
        // Straight to the stream, since the test harness hides what a passing test prints.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        _ = writeln!(std::io::stderr(), "skipped {test}: ../shared is absent");
        return None;
    }
    Some(folder.join(path))
}

impl Sandbox {
    /// A home with no ledger yet.
    pub fn empty() -> Self {
        let dir = TempDir::new().unwrap();
        let root =
            if cfg!(windows) { dir.path().to_owned() } else { dir.path().canonicalize().unwrap() };
        let (home, ledger) = (root.join("home"), root.join("ledger"));
        fs::create_dir(&home).unwrap();
        Self { _keep: dir, root, home, ledger, clock: Cell::new(START) }
    }

    pub fn new() -> Self {
        let sandbox = Self::empty();
        sandbox.ok(&["init"]);
        sandbox
    }

    /// `program`, with an environment that holds nothing of this machine but its PATH.
    pub fn sealed(&self, program: &str) -> Command {
        let now = self.clock.replace(self.clock.get() + 60);
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "SystemRoot"));
        command.current_dir(&self.root).stdin(Stdio::null());
        command
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home)
            .env("HEEDED_LEDGER", &self.ledger);
        command.env("HEEDED_NOW", jiff::Timestamp::from_second(now).unwrap().to_string());
        command.envs([
            ("TZ", "UTC"),
            ("USER", "dev"),
            ("COLUMNS", "100"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ]);
        command.envs(
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, format!("@{now} +0000"))),
        );
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = self.sealed(env!("CARGO_BIN_EXE_heeded"));
        command.args(args);
        command
    }

    /// Runs `command` with `stdin`.
    pub fn output(&self, command: &mut Command, stdin: &[u8]) -> Output {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || input.write_all(stdin));
            child.wait_with_output().unwrap()
        });
        let text =
            |bytes| String::from_utf8_lossy(bytes).replace(self.root.to_str().unwrap(), "$ROOT");
        Output {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.output(&mut self.command(args), b"")
    }

    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> Output {
        self.run(args).expect(0)
    }

    /// Runs a command that must be refused.
    #[track_caller]
    pub fn fails(&self, args: &[&str]) -> Output {
        self.run(args).expect(1)
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        self.ok(&[&["--json"], args].concat()).json()
    }

    #[track_caller]
    pub fn query(&self, sql: &str) -> Vec<Value> {
        self.json(&["query", sql]).as_array().unwrap().clone()
    }

    /// The first column of a query, as text.
    #[track_caller]
    pub fn column(&self, sql: &str) -> Vec<String> {
        let first = |row: &Value| row.as_object().unwrap().values().next().unwrap().clone();
        self.query(sql)
            .iter()
            .map(first)
            .map(|cell| cell.as_str().map_or(cell.to_string(), String::from))
            .collect()
    }

    /// Every row of every public table, in an order that depends on nothing else.
    pub fn tables(&self) -> Vec<(&'static str, Vec<String>)> {
        const TABLES: [&str; 11] = [
            "prompts",
            "prompt_ids",
            "judgements",
            "items",
            "links",
            "inert",
            "live_parameters",
            "unjudged",
            "changes",
            "skills",
            "skill_events",
        ];
        let rows = |table| {
            let mut rows: Vec<String> = self
                .query(&format!("SELECT * FROM {table}"))
                .iter()
                .map(Value::to_string)
                .collect();
            rows.sort();
            (table, rows)
        };
        TABLES.map(rows).into()
    }

    /// Runs real git in the ledger, as a person would.
    pub fn try_git(&self, args: &[&str]) -> Output {
        let mut git = self.sealed("git");
        git.arg("-C")
            .arg(&self.ledger)
            .args(["-c", "user.name=dev", "-c", "user.email=dev@example.com"])
            .args(args);
        self.output(&mut git, b"")
    }

    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).expect(0).stdout.trim_end().to_owned()
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        assert_eq!(self.git(&["status", "--porcelain"]), "");
        self.git(&["fsck", "--strict"]);
    }

    /// Writes a file under the sandbox's root, and returns its path.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    /// Imports a conversation in the project `/code/shop`, and returns its prompts' ids.
    pub fn say(&self, session: &str, prompts: &[&str]) -> Vec<String> {
        self.ok(&[
            "import",
            &self.write(
                &format!("transcripts/{session}.jsonl"),
                transcript(session, "/code/shop", prompts),
            ),
        ]);
        self.column(&format!("SELECT id FROM prompts WHERE session = '{session}' ORDER BY turn"))
    }

    pub fn load(&self, judgements: &Value, flags: &[&str]) -> Output {
        self.output(
            &mut self.command(&[&["load", "-", "--json"], flags].concat()),
            judgements.to_string().as_bytes(),
        )
    }

    /// Says each of `rules` and loads it as a hard parameter. Returns the items' ids.
    pub fn rules(&self, session: &str, rules: &[&str]) -> Vec<String> {
        let entry = |(id, rule)| json!({"prompt_id": id, "items": [{"kind": "parameter", "body": rule, "weight": "hard"}]});
        self.load(&self.say(session, rules).iter().zip(rules).map(entry).collect(), &[]).expect(0);
        self.column(&format!("SELECT i.id FROM items i JOIN prompts p ON p.id = i.prompt_id WHERE session = '{session}' ORDER BY turn"))
    }
}

/// A made-up Claude Code transcript, from 1 March 2026, in which the agent answers each prompt.
pub fn transcript(session: &str, cwd: &str, prompts: &[&str]) -> String {
    let turns = prompts.iter().enumerate().flat_map(|(n, prompt)| {
        [("user", prompt.to_string()), ("assistant", format!("Reply {n}."))]
    });
    let record = |(n, (role, text)): (usize, (&str, String))| {
        let at = jiff::Timestamp::from_second(1_772_355_600 + 60 * n as i64).unwrap();
        let record = json!({
            "type": role, "uuid": format!("{session}-{n}"), "parentUuid": n.checked_sub(1).map(|n| format!("{session}-{n}")),
            "sessionId": session, "cwd": cwd, "timestamp": at.to_string(), "message": {"role": role, "content": text},
        });
        format!("{record}\n")
    };
    turns.enumerate().map(record).collect()
}

impl Output {
    #[track_caller]
    pub fn expect(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}\n{self}"))
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in:\n{self}"
        );
        self
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A commit's id depends on every byte of the ledger, which no test of wording should.
        let stderr = regex::Regex::new("(Committed as|now at) [0-9a-f]{8}")
            .unwrap()
            .replace_all(&self.stderr, "$1 COMMIT");
        write!(f, "{}{stderr}", self.stdout)
    }
}
