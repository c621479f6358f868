//! Finds the tool calls that broke a rule. Other calls are never stored.

mod admission;
mod replay;
mod scan;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::Serialize;

use admission::Admission;
pub use replay::{Replay, replay};
pub use scan::trail;
use scan::{Check, Hit};

use crate::error::{Error, Result};
use crate::index::query::breaches::{self, Audited};
use crate::index::query::patterns::{self, CheckedRule};
use crate::ledger::{Ledger, Written};
use crate::ops::guard::{Level, Levels};
use crate::record::text::{EXCERPT, count, excerpt};
use crate::record::{Breach, CallOutcome, ItemId, Pattern, digest};
use crate::sources::FileDiagnostic;
use crate::store::{Message, Transaction};

/// Told the bytes that are done, and all that there are.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    /// Those that have a pattern and are not off. With none, no file is read.
    pub rules: usize,
    /// The transcripts that were read, and their calls.
    pub files: usize,
    pub calls: usize,
    /// Files that had not changed since they were read against the same rules.
    pub unchanged: usize,
    /// New ones.
    pub breaches: usize,
    pub by_rule: Vec<Broken>,
    pub problems: Vec<FileDiagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Broken {
    pub item_id: ItemId,
    pub body: String,
    pub breaches: usize,
}

/// Audits the transcripts at `paths`, or with none those in the agents' usual folders.
pub fn audit(ledger: &mut Ledger, paths: &[PathBuf], progress: Progress) -> Result<Written<Audit>> {
    let (levels, mut report) = (Levels::load()?, Audit::default());
    let mut rules = patterns::all(ledger.index())?;
    rules.retain(|rule| levels.level(rule) != Level::Off);
    report.rules = rules.len();
    let mut files = scan::files(paths, &mut report.problems)?;
    let versions = Versions::of(&rules);
    let known = breaches::audited(ledger.index())?;
    let known: HashMap<_, _> = known.iter().map(|file| (&*file.path, file)).collect();
    files.retain(|file| {
        let is_current =
            |it: &&Audited| it.stamp == file.stamp && it.rules == versions.by(it.last_at);
        let is_unchanged = known.get(&*file.path.to_string_lossy()).is_some_and(is_current);
        report.unchanged += usize::from(is_unchanged);
        !is_unchanged && !rules.is_empty()
    });
    if files.is_empty() {
        return Ok(ledger.unwritten(report));
    }

    // The reading takes no lock. A breach of a rule that changes meanwhile is inert.
    let checks: Vec<_> = rules.iter().map(|rule| Check::new(rule, true)).collect();
    let (mut hits, mut read) = (Vec::new(), Vec::new());
    for (file, scanned) in files.iter().zip(scan::scan(ledger, &files, &checks, progress)?) {
        report.files += usize::from(scanned.is_transcript);
        report.calls += scanned.calls;
        hits.extend(scanned.hits);
        match scanned.problem {
            Some(problem) => report.problems.push(problem),
            None => read.push(Audited {
                path: file.path.to_string_lossy().into_owned(),
                stamp: file.stamp.clone(),
                last_at: scanned.last_at,
                rules: versions.by(scanned.last_at).to_owned(),
            }),
        }
    }
    let mut is_settled = true;
    let written = match hits.is_empty() {
        true => ledger.unwritten(report),
        false => ledger.write(|ledger, tx| {
            let admission = Admission::new(ledger)?;
            is_settled = admission.is_settled();
            hits.retain(|hit| !admission.was_undone(hit));
            record(ledger, tx, admission.admit(hits)?, &mut report)?;
            Ok::<_, Error>(report)
        })?,
    };
    if is_settled && !written.dry_run {
        // Only a shortcut for the next audit, so a failure here is no failure of this one.
        _ = ledger.refresh().and_then(|()| breaches::note_audited(ledger.index(), &read));
    }
    Ok(written)
}

/// A call breaks a rule once. It is written again only when its outcome has become known.
fn record(ledger: &Ledger, tx: &Transaction, hits: Vec<Hit>, report: &mut Audit) -> Result<()> {
    let mut by_rule: BTreeMap<_, Vec<Hit>> = BTreeMap::new();
    hits.into_iter().for_each(|hit| by_rule.entry(&hit.rule.main().id).or_default().push(hit));
    let mut records = Vec::new();
    for hits in by_rule.into_values() {
        let (rule, mut new) = (hits[0].rule, 0);
        let known = breaches::of_items(ledger.index(), &rule.ids())?;
        let known: HashMap<_, _> = known.iter().map(|breach| (&breach.call_id, breach)).collect();
        for breach in hits.into_iter().map(Hit::into_breach) {
            let is_news = |known: &&breaches::BreachRow| {
                known.id == breach.id
                    && known.outcome == CallOutcome::Unknown
                    && breach.outcome != CallOutcome::Unknown
            };
            let known = known.get(&breach.call);
            new += usize::from(known.is_none());
            records.extend(known.is_none_or(is_news).then_some(breach));
        }
        let (item_id, body) = (rule.main().id.clone(), rule.main().body.clone());
        report.by_rule.extend((new > 0).then_some(Broken { item_id, body, breaches: new }));
        report.breaches += new;
    }
    report.by_rule.sort_by_key(|broken| std::cmp::Reverse(broken.breaches));
    records.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
    let subject = match report.breaches {
        0 => format!("Record the outcome of {}", count(records.len(), "call")),
        new => format!("Record {} that broke a rule", count(new, "call")),
    };
    tx.describe(Message::new("audit", subject));
    tx.add("audit", &records)
}

impl Hit<'_> {
    fn into_breach(self) -> Breach {
        let Self { saying, pattern, call, .. } = self;
        Breach {
            id: Breach::id(&call.id, &saying.id, pattern),
            item: saying.id.clone(),
            about: excerpt(&saying.body, EXCERPT),
            excerpt: self.excerpt,
            tool: call.action.tool,
            outcome: call.outcome,
            at: call.at,
            pattern: Pattern { example: None, ..pattern.clone() },
            prompt: call.turn,
            call: call.id,
            session: call.session,
            source: call.source.to_owned(),
        }
    }
}

/// A hash of the rules that had been said by each time, so that a new rule has no old file read again.
struct Versions(Vec<(i64, String)>);

impl Versions {
    fn of(rules: &[CheckedRule]) -> Self {
        let mut facts = Vec::new();
        for rule in rules {
            for one in &rule.sayings {
                // A later saying's patterns reach back to when the rule was first said.
                let from = if one.patterns.is_empty() { one.began } else { rule.sayings[0].began };
                let fact =
                    (&one.id, one.began, one.ended, rule.scope(), rule.project(), &one.patterns);
                facts.push((from, serde_json::json!(fact).to_string()));
            }
        }
        facts.sort();
        let mut hash = String::new();
        for (_, fact) in &mut facts {
            hash = digest(&[&hash, fact]);
            fact.clone_from(&hash);
        }
        Self(facts)
    }

    fn by(&self, time: i64) -> &str {
        let said = &self.0[..self.0.partition_point(|(from, _)| *from <= time)];
        said.last().map_or("", |(_, hash)| hash)
    }
}
