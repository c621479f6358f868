use jiff::Timestamp;
use serde::Serialize;

use super::args::ReadArgs;
use super::table::{Table, bold, cell, dim};
use super::{CliError, Context, Result, ui};
use crate::agents::Agent;
use crate::clock;
use crate::format::layout;
use crate::ledger::Ledger;
use crate::ops::corpus::{self, Counts, SetAside};
use crate::ops::health::{self, AgentHealth, Health, SplitFolder};
use crate::ops::import::{self, Tally};
use crate::ops::overview;
use crate::ops::review::{self, sync, sync::LastSync};
use crate::record::text::{count, excerpt, number};

const SHOWN: usize = 5;

/// Say how the ledger is doing, whether capture is working, and what needs you
#[derive(clap::Args)]
pub struct Args {
    /// Exit 1 if capture is not working
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Serialize)]
struct Status {
    ledger: String,
    branch: Option<String>,
    commit: Option<String>,
    read_only: bool,
    #[serde(flatten)]
    counts: Counts,
    #[serde(skip)]
    has_pairs_to_triage: bool,
    uncommitted: Vec<String>,
    broken_files: Vec<String>,
    inert: usize,
    set_aside_prompts: Vec<SetAside>,
    last_sync: Option<LastSync>,
    /// Commits that the remote lacked when it was last heard from.
    unpushed: usize,
    split_folders: Vec<SplitFolder>,
    #[serde(skip)]
    has_remote: bool,
    /// The branches that wait for a review.
    review_branches: Vec<String>,
    /// Records in the user's role that imports could not read, by client and version.
    unknown_shapes: Tally,
    capture: Health,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let dir = context.dir()?;
    let ledger = context.read(&args.read).inspect_err(|failure| {
        // A ledger that cannot be opened is when the hooks' failures matter most.
        if let (Ok(health), CliError::Refused { .. }) = (health::examine(&dir, None), failure) {
            health.findings.iter().for_each(|finding| ui::warn(&finding.message));
        }
    })?;
    let is_present = args.read.at.is_none() && args.read.branch.is_none();
    let status = status(&ledger, health::examine(&dir, is_present.then_some(&ledger))?)?;
    match context.json {
        true => ui::json(&status)?,
        false => print(&status)?,
    }
    if args.check && !status.capture.ok { Err(CliError::Reported) } else { Ok(()) }
}

fn status(ledger: &Ledger, capture: Health) -> Result<Status> {
    let (store, index) = (ledger.store(), ledger.index());
    let counts = corpus::counts(index)?;
    Ok(Status {
        ledger: store.dir().display().to_string(),
        branch: ledger.branch().map(String::from).or(store.current_branch()?),
        commit: ledger.snapshot().commit.map(|commit| commit.to_string()),
        read_only: ledger.config().is_ok_and(|config| config.read_only),
        has_pairs_to_triage: overview::has_pairs_to_triage(index, &counts)?,
        counts,
        uncommitted: store.uncommitted(&layout::TOP_LEVEL)?,
        broken_files: index.broken_files()?.into_iter().map(|(path, _)| path).collect(),
        inert: index.inert()?.len(),
        set_aside_prompts: corpus::set_aside(index)?,
        last_sync: sync::last_sync(store),
        unpushed: sync::unpushed(store)?,
        split_folders: health::split_folders(index)?,
        has_remote: !store.remotes().is_empty(),
        review_branches: review::branches(ledger)?.into_iter().map(|branch| branch.name).collect(),
        unknown_shapes: import::unknown_shapes(ledger)?,
        capture,
    })
}

fn print(status: &Status) -> Result {
    let Status { counts, capture, .. } = status;
    let mut table = Table::new(&[]);
    let mut line = |name, text: String| table.row([dim(name), cell(text)]);
    let read_only = if status.read_only { " (read-only)" } else { "" };
    line("ledger", format!("{}{read_only}", status.ledger));
    let [prompts, unjudged, excluded] =
        [counts.prompts, counts.unjudged, counts.excluded].map(number);
    line("prompts", format!("{prompts}: {unjudged} unjudged, {excluded} excluded"));
    let [live, hard] = [counts.rules, counts.hard_rules].map(number);
    let decisions = (counts.decisions > 0)
        .then(|| format!("; {} among them", count(counts.decisions, "decision")));
    line("rules", format!("{live} live, {hard} of them hard{}", decisions.unwrap_or_default()));
    if counts.later_differs > 0 {
        let (rules, verb) = (
            number(counts.later_differs),
            if counts.later_differs == 1 { "differs" } else { "differ" },
        );
        let next = match (status.has_pairs_to_triage, counts.open_conflicts) {
            (true, _) => "`heeded triage` settles that",
            (false, 0) => "`heeded rules` shows which",
            (false, _) => "`heeded conflicts` shows which",
        };
        line("", format!("{rules} {verb} from a later one; {next}"));
    }
    if counts.others_rules > 0 {
        let rules = count(counts.others_rules, "global rule");
        line(
            "",
            format!(
                "and {rules} of another speaker; if that is you, join your addresses in .mailmap"
            ),
        );
    }
    if counts.habits > 0 {
        line("habits", format!("{}, which `heeded habits` lists", number(counts.habits)));
    }
    let questions = count(counts.open_questions, "question");
    let conflicts = count(counts.open_conflicts, "conflict");
    line("open", format!("{} to do, {questions}, {conflicts}", number(counts.todo)));
    if counts.set_aside > 0 {
        let shown = status.set_aside_prompts.iter().take(SHOWN);
        let reason =
            |prompt: &SetAside| format!("\n{}: {}", prompt.id, excerpt(&prompt.reason, 160));
        let (prompts, reasons) =
            (count(counts.set_aside, "prompt"), shown.map(reason).collect::<String>());
        line(
            "set aside",
            format!("{prompts}; `heeded judge --retry` asks about them again{reasons}"),
        );
    }
    for (client, records) in status.unknown_shapes.largest_first() {
        let records = count(records, "record");
        line(
            "not read",
            format!("{records} in your role from {client}, of a shape that heeded doesn't know"),
        );
    }
    match &status.last_sync {
        Some(last) => line("synced", format!("{} with {}", clock::minute(last.at), last.remote)),
        None if status.has_remote => line("synced", "never".to_owned()),
        None => {}
    }
    if status.unpushed > 0 {
        line(
            "",
            format!("{} not pushed; `heeded sync` does that", count(status.unpushed, "commit")),
        );
    }
    for split in status.split_folders.iter().take(SHOWN) {
        line("split", split_line(split));
    }
    if !status.review_branches.is_empty() {
        line("to review", status.review_branches.join(", "));
    }

    let is_in_use = |agent: &&AgentHealth| agent.installed || agent.unread_transcripts > 0;
    let agents: Vec<_> = capture.agents.iter().filter(is_in_use).collect();
    line("capture", capture_line(capture));
    for agent in &agents {
        line(agent.agent.as_str(), agent_line(agent));
    }
    for finding in &capture.findings {
        let label = if finding.alarm { bold("ALARM") } else { dim("note") };
        table.row([label, cell(format!("{}\n{}", finding.message, finding.hint))]);
    }
    table.print(1)?;

    for path in &status.uncommitted {
        ui::warn(format!("{path} has uncommitted edits, which don't count yet"));
    }
    if status.inert > 0 {
        let decisions = count(status.inert, "decision");
        ui::warn(format!("{decisions} without effect; `heeded check` lists them"));
    }
    if counts.prompts == 0 {
        ui::hint("`heeded import` reads your agents' transcripts.");
    } else if counts.unjudged > 0 {
        ui::hint("`heeded judge` finds what the unjudged prompts meant.");
    }
    Ok(())
}

fn split_line(SplitFolder { folder, briefed, went_to, conversations }: &SplitFolder) -> String {
    let [name, other] = [briefed, went_to].map(|name| shlex::try_quote(name).unwrap_or_default());
    format!(
        "{folder} is briefed as {briefed}, but {} there went to {went_to}\n\
         If they are one project, `heeded projects --alias {name} {other}` joins them.",
        count(*conversations, "conversation")
    )
}

fn capture_line(capture: &Health) -> String {
    if capture.ok && !capture.agents.iter().any(|agent| agent.installed) {
        let agents = Agent::ALL.into_iter().filter(|agent| agent.has_hooks()).map(Agent::as_str);
        return format!(
            "no hooks; `heeded install` adds them to {}",
            Vec::from_iter(agents).join(", ")
        );
    }
    let parts = [
        Some(if capture.ok { "working" } else { "NOT WORKING" }.to_owned()),
        Some(
            capture
                .last_capture_at
                .map_or("nothing captured yet".to_owned(), |at| format!("last {}", ago(at))),
        ),
        (capture.waiting > 0).then(|| format!("{} waiting", count(capture.waiting, "transcript"))),
        capture.judges_in_background.then(|| "judged in the background".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn agent_line(agent: &AgentHealth) -> String {
    match (agent.installed, agent.last_fired_at) {
        (false, _) => "no hooks".to_owned(),
        (true, None) => "hooks installed, never fired".to_owned(),
        (true, Some(at)) => format!("hooks installed, last fired {}", ago(at)),
    }
}

fn ago(seconds: i64) -> String {
    health::ago(Timestamp::from_second(seconds).unwrap_or_default())
}
