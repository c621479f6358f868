//! The public surface. It is small because it is promised for ever: everything else is reached
//! through SQL, whose tables and views carry the same promise.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::error;
use crate::ledger::{self, Written};
use crate::ops::corpus::{self, Author, Load, Selection};
use crate::ops::import;

/// How long [`Ledger::query`] lets a statement run.
const QUERY_TIMEOUT: Duration = Duration::from_secs(60);

/// A ledger on disk. Every call first catches up with its git `HEAD`.
pub struct Ledger(ledger::Ledger);

/// What an operation wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// How many records.
    pub written: usize,
    /// The id of its commit. None when nothing changed.
    pub commit: Option<String>,
    /// Files and lines that could not be read. They cost only themselves.
    pub problems: Vec<String>,
}

/// Why an operation was refused or failed. It then wrote nothing.
#[derive(Debug)]
pub struct Error(error::Error);

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)?;
        match &self.0 {
            error::Error::Judgements(faults) => {
                faults.iter().try_for_each(|fault| write!(f, "\n{fault}"))
            }
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl Ledger {
    /// Opens the ledger at `dir`.
    pub fn open(dir: impl AsRef<Path>) -> Result<Self, Error> {
        ledger::Ledger::open(dir.as_ref()).map(Self).map_err(Error)
    }

    /// Opens the ledger at `dir`, after making it if there is none.
    pub fn init(dir: impl AsRef<Path>) -> Result<Self, Error> {
        ledger::Ledger::create(dir.as_ref(), false, false).map_err(Error)?;
        Self::open(dir)
    }

    /// Imports what is new in the transcripts at `paths`, which may be files or folders.
    pub fn import(
        &mut self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Outcome, Error> {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        let written = import::import(&mut self.0, &import::Options { paths, ..Default::default() })
            .map_err(Error)?;
        let problems = written.report.problems.iter().map(|problem| {
            let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
            format!("{}{line}: {}", problem.file, problem.message)
        });
        Ok(Outcome { problems: problems.collect(), ..outcome(&written) })
    }

    /// Drops the unjudged prompts that a machine wrote.
    pub fn drop_noise(&mut self) -> Result<Outcome, Error> {
        let written = corpus::drop_noise(&mut self.0, None);
        written.map(|written| outcome(&written)).map_err(Error)
    }

    /// The oldest `limit` unjudged prompts, each read from its row of the `prompts` table.
    pub fn extract<T: DeserializeOwned>(&mut self, limit: usize) -> Result<Vec<T>, Error> {
        self.0.refresh().map_err(Error)?;
        let (selection, mut prompts) =
            (Selection { limit: Some(limit), ..Selection::default() }, Vec::new());
        let extracted = corpus::extract(&self.0, &selection, |prompt| {
            typed(serde_json::json!(prompt)).map(|prompt| prompts.push(prompt))
        });
        extracted.map(|_| prompts).map_err(Error)
    }

    /// Checks and commits judgements in the JSON that `heeded load` takes. `by` names their author.
    pub fn load(&mut self, json: &str, by: &str) -> Result<Outcome, Error> {
        let load = Load {
            files: vec![(PathBuf::from("judgements"), json.into())],
            batch: Vec::new(),
            author: Author { by: by.to_owned(), run: None },
            replace: false,
        };
        let written = corpus::load(&mut self.0, load);
        written.map(|written| outcome(&written)).map_err(Error)
    }

    /// Runs one read-only SQL statement, and reads each row by its columns' names.
    pub fn query<T: DeserializeOwned>(&mut self, sql: &str) -> Result<Vec<T>, Error> {
        self.0.refresh().map_err(Error)?;
        let rows = self.0.index_mut().query(sql, QUERY_TIMEOUT, |answer| {
            let columns = answer.columns.clone();
            answer
                .map(|row| typed(columns.iter().cloned().zip(row?).collect::<Map<_, _>>().into()))
                .collect()
        });
        rows.map_err(Error)
    }
}

fn outcome<T>(written: &Written<T>) -> Outcome {
    Outcome { written: written.written, commit: written.commit.clone(), problems: Vec::new() }
}

fn typed<T: DeserializeOwned>(row: Value) -> error::Result<T> {
    serde_json::from_value(row)
        .map_err(|error| error::Error::Sql(format!("a row does not fit its type: {error}")))
}
