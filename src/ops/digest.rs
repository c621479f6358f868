//! What is new, what was broken, and what needs the person's eye.
//!
//! The parts are apart because they differ in cost: the page shows the first two at once.

use serde::{Deserialize, Serialize};

use crate::clock;
use crate::error::Result;
use crate::index::query::breaches::BreachRow;
use crate::index::query::counts;
use crate::index::query::digest::{self as query, MOST_PROMPTS, Novelty, Window};
use crate::index::query::skills::file_of_run;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Filter, Habit, ItemRow, triage, views};
use crate::ops::guard::{self, Standing};
use crate::ops::review;
use crate::ops::skills::{self, proposals};
use crate::record::{ItemId, Run};
use crate::store::{JsonDir, Snapshot, Store};

/// How far back news goes until the person first marks it as read, in seconds.
const UNMARKED: i64 = 7 * 86_400;

/// Where the news starts.
#[derive(Clone, Debug, Serialize)]
pub struct Since {
    /// Unix seconds.
    pub at: i64,
    /// Whether that is when the person marked the news as read.
    pub is_marked: bool,
    /// News is what was recorded after this state. With none, it is what was said or done since `at`.
    #[serde(skip)]
    pub seen: Option<Snapshot>,
}

#[derive(Serialize, Deserialize)]
struct Mark {
    commit: String,
    at: i64,
}

impl Since {
    pub fn said(at: i64) -> Self {
        Self { at, is_marked: false, seen: None }
    }

    /// What the person has not marked as read. Looking at it changes nothing.
    pub fn unread(ledger: &Ledger) -> Self {
        let (store, mark) = (ledger.store(), marks(ledger.store()).get("read"));
        let at = mark.as_ref().map_or(clock::now().as_second() - UNMARKED, |mark| mark.at);
        // A purge rewrites the marked commit, and keeps its time.
        let marked = mark.as_ref().and_then(|mark| store.revision(&mark.commit).ok());
        let seen = marked.or_else(|| Some(review::recorded_by(store, at).ok()?.snapshot));
        Self { at, is_marked: mark.is_some(), seen: Some(seen.unwrap_or_default()) }
    }
}

/// Counts everything up to `commit` as read, on this machine.
pub fn mark_read(ledger: &Ledger, commit: &str) -> Result<()> {
    let commit =
        ledger.store().revision(commit)?.commit.map(|id| id.to_string()).unwrap_or_default();
    super::chores::forget_needs(ledger.store().dir());
    marks(ledger.store()).put("read", &Mark { commit, at: clock::now().as_second() })
}

fn marks(store: &Store) -> JsonDir<Mark> {
    JsonDir::at(store.waiting_dir().join("digest"))
}

#[derive(Debug, Serialize)]
pub struct News {
    pub since: Since,
    /// The judged prompts that the lists are from.
    pub prompts: usize,
    /// Whether there were more prompts than were looked at.
    pub is_cut: bool,
    /// Rules and decisions that were said for the first time.
    pub rules: Listed,
    /// Rules that had been said before.
    pub repeated: Listed,
    pub todo: Listed,
    pub questions: Listed,
    /// The most broken rule first.
    pub broken: Vec<Broken>,
    /// Oldest first.
    pub librarian: Vec<Run>,
}

#[derive(Debug, Serialize)]
pub struct Listed {
    pub total: usize,
    pub items: Vec<ItemRow>,
}

#[derive(Debug, Serialize)]
pub struct Broken {
    pub item_id: ItemId,
    pub body: String,
    /// Those with no excuse, newest first.
    pub calls: Vec<BreachRow>,
}

/// Each list has at most `limit` items.
pub fn news(ledger: &Ledger, since: Since, limit: usize) -> Result<News> {
    let index = ledger.index();
    let window = match &since.seen {
        None => Window { since: Some(since.at), ..Window::default() },
        Some(seen) => {
            let folders = ["ledger/breaches", "ledger/items", "ledger/runs"];
            let files =
                ledger.store().diff(seen.tree, ledger.snapshot().tree, &folders)?.into_iter();
            Window {
                files: files.rev().filter(|it| it.before.is_none()).map(|it| it.path).collect(),
                since: None,
            }
        }
    };
    let mut prompts = query::judged(index, &window)?;
    let is_cut = prompts.len() > MOST_PROMPTS;
    prompts.truncate(MOST_PROMPTS);
    let fresh = query::fresh(index, &prompts)?;
    let listed = |novelty| -> Result<Listed> {
        let all = fresh.iter().filter(|it| it.novelty == novelty);
        let rows = all
            .clone()
            .take(limit)
            .map(|it| Ok(ItemRow { times: it.times, ..views::item(index, &it.id)? }));
        Ok(Listed { total: all.count(), items: rows.collect::<Result<_>>()? })
    };
    Ok(News {
        prompts: prompts.len(),
        is_cut,
        rules: listed(Novelty::Rule)?,
        repeated: listed(Novelty::Repeat)?,
        todo: listed(Novelty::Todo)?,
        questions: listed(Novelty::Question)?,
        broken: broken(ledger, &window)?,
        librarian: runs(ledger, &window)?,
        since,
    })
}

fn broken(ledger: &Ledger, window: &Window) -> Result<Vec<Broken>> {
    let ids = query::breach_ids(ledger.index(), window)?;
    let rules = if ids.is_empty() { Vec::new() } else { guard::standings(ledger, None)? };
    let mut broken = Vec::new();
    for Standing { item_id, body, mut calls, .. } in rules {
        calls.retain(|call| !call.excused && ids.contains(&call.id));
        broken.extend((!calls.is_empty()).then_some(Broken { item_id, body, calls }));
    }
    broken.sort_by_key(|rule| std::cmp::Reverse(rule.calls.len()));
    Ok(broken)
}

fn runs(ledger: &Ledger, window: &Window) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    for run in skills::runs(ledger.index())? {
        let is_new = match window.since {
            Some(since) => run.at.as_second() >= since,
            None => file_of_run(ledger.index(), &run.id)?
                .is_some_and(|file| window.files.contains(&file)),
        };
        runs.extend(is_new.then_some(run));
    }
    Ok(runs)
}

/// What waits for the person, however old it is.
#[derive(Debug, Serialize)]
pub struct Waiting {
    /// The review branches.
    pub branches: Vec<String>,
    pub conflicts: usize,
    /// Changes to skills that the librarian has held.
    pub proposals: usize,
    pub unjudged: usize,
    pub set_aside: usize,
}

pub fn waiting(ledger: &Ledger) -> Result<Waiting> {
    let counts = counts::pending(ledger.index())?;
    Ok(Waiting {
        branches: review::branches(ledger)?.into_iter().map(|branch| branch.name).collect(),
        conflicts: counts.open_conflicts,
        proposals: proposals::pending(ledger)?.len(),
        unjudged: counts.unjudged,
        set_aside: counts.set_aside,
    })
}

/// What heeded proposes that the person decide.
#[derive(Debug, Serialize)]
pub struct Decide {
    /// Pairs of rules that differ, and flagged items, which triage asks about.
    pub pairs: usize,
    pub flagged: usize,
    /// These could become rules.
    pub habits: Vec<Habit>,
    /// Rules whose guard could be raised, narrowed or accepted.
    pub guards: Vec<Standing>,
}

pub fn to_decide(ledger: &Ledger) -> Result<Decide> {
    Ok(Decide {
        pairs: triage::count_pairs(ledger.index())?,
        flagged: triage::count_flagged(ledger.index())?,
        habits: corpus::habits(ledger.index(), &Filter::default())?,
        guards: guard::advice(ledger)?,
    })
}

#[derive(Debug, Serialize)]
pub struct Digest {
    #[serde(flatten)]
    pub news: News,
    pub waiting: Waiting,
    pub decide: Decide,
}

pub fn digest(ledger: &Ledger, since: Since, limit: usize) -> Result<Digest> {
    ledger.index().consistently(|| {
        let news = news(ledger, since, limit)?;
        Ok(Digest { news, waiting: waiting(ledger)?, decide: to_decide(ledger)? })
    })
}
