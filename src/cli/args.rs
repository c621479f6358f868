//! Flags that many commands share.

use clap::Args;

use super::Result;
use crate::clock::Period;
use crate::index::Index;
use crate::ops::corpus::{Filter, Selection, Shard, projects};
use crate::record::Weight;

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Writing")]
pub struct WriteArgs {
    /// Say what would be written, and write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Read from and commit to this branch, new or not, and leave the checkout alone
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
}

impl WriteArgs {
    /// For a command that writes only with some flags.
    pub fn reading(&self, at: Option<String>) -> ReadArgs {
        ReadArgs { at, branch: self.branch.clone() }
    }
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Reading")]
pub struct ReadArgs {
    /// Answer as the ledger stood at a revision, or as it had been recorded by a date
    #[arg(long, value_name = "REV_OR_DATE")]
    pub at: Option<String>,

    /// Answer as this branch has it
    #[arg(long, value_name = "NAME", conflicts_with = "at")]
    pub branch: Option<String>,
}

#[derive(Args, Clone, Default)]
pub struct FilterArgs {
    /// Only this project, and what is global: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P")]
    pub project: Option<String>,

    /// Only this weight: hard, preference or retracted
    #[arg(long, short)]
    pub weight: Option<Weight>,

    /// Only what was said since a date (2026-03-01) or within an age (2w)
    #[arg(long, value_name = "DATE")]
    pub since: Option<Period>,

    /// Only what was said up to and including a date
    #[arg(long, value_name = "DATE")]
    pub until: Option<Period>,

    /// Also what is another speaker's alone, such as their global rules
    #[arg(long)]
    pub everyone: bool,

    /// At most this many [default: 40 at a terminal, else all]
    #[arg(long, short = 'n', value_name = "N")]
    pub limit: Option<usize>,
}

impl FilterArgs {
    pub fn filter(&self, index: &Index, json: bool) -> Result<Filter> {
        let a_screenful = super::ui::screenful(40, json);
        Ok(Filter {
            project: self
                .project
                .as_ref()
                .map(|given| projects::resolve(index, given))
                .transpose()?,
            weight: self.weight,
            everyone: self.everyone,
            since: self.since.map(|period| period.start),
            until: self.until.map(|period| period.end),
            limit: self.limit.or(a_screenful),
            ..Filter::default()
        })
    }

    pub fn is_narrowed(&self) -> bool {
        self.project.is_some()
            || self.weight.is_some()
            || self.since.is_some()
            || self.until.is_some()
    }
}

#[derive(Args, Clone, Default)]
pub struct WithinArgs {
    /// Only this project: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// Only what was said since a date (2026-03-01) or within an age (2w)
    #[arg(long, value_name = "DATE")]
    since: Option<Period>,
}

impl WithinArgs {
    pub fn filter(&self, index: &Index) -> Result<Filter> {
        let project = self.project.as_ref().map(|given| projects::resolve(index, given));
        let since = self.since.map(|period| period.start);
        Ok(Filter { project: project.transpose()?, since, ..Filter::default() })
    }
}

/// Which unjudged prompts to take.
#[derive(Args, Clone, Default)]
pub struct SelectionArgs {
    /// At most this many prompts
    #[arg(long, short = 'n', value_name = "N")]
    pub limit: Option<usize>,

    #[command(flatten)]
    pub within: WithinArgs,

    /// Start with the newest prompts
    #[arg(long)]
    pub newest_first: bool,

    /// Only part I of N, from 1. A conversation is never split between parts
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl SelectionArgs {
    pub fn selection(&self, index: &Index) -> Result<Selection> {
        let Filter { project, since, .. } = self.within.filter(index)?;
        Ok(Selection {
            limit: self.limit,
            project,
            since,
            newest_first: self.newest_first,
            shard: self.shard,
        })
    }
}
