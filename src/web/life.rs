//! A picture of a rule's life: when it was said, repeated, broken and guarded.

use askama::Template;

use super::show;
use crate::error::Result;
use crate::index::Index;
use crate::index::query::breaches::BreachRow;
use crate::index::query::digest::span;
use crate::ops::guard::{self, Advice, Standing};
use crate::record::CallOutcome;

#[derive(Template)]
#[template(path = "life.html")]
pub struct Life {
    from: i64,
    to: i64,
    /// Oldest first.
    said: Vec<i64>,
    /// The time and the kind of each call. Those that would cover one another are drawn once.
    calls: Vec<(i64, &'static str)>,
    guarded: Option<i64>,
    ended: Option<i64>,
    in_words: String,
}

impl Life {
    /// It runs up to the ledger's latest prompt, so that a quiet stretch shows.
    pub fn of(index: &Index, rule: &Standing) -> Result<Self> {
        let checked = guard::rule(index, rule.item_id.as_str())?;
        let mut said = Vec::from_iter(checked.sayings.iter().map(|saying| saying.began));
        said.dedup();
        let calls = Vec::from_iter(rule.calls.iter().map(|call| (call.at, kind(call))));
        let guarded = rule.record.raised.as_ref().map(|raised| raised.at);
        let ended = (!rule.is_live).then(|| checked.main().ended);
        let latest = span(index)?.map(|(_, latest)| latest);
        let ends = [said.last().copied(), calls.first().map(|call| call.0), guarded, ended, latest];
        let (from, to) = (said[0], ends.into_iter().flatten().max().unwrap_or(said[0]));
        let in_words = format!(
            "Said {}; {}",
            if said.len() == 1 { "once".to_owned() } else { show::count(said.len(), "time") },
            crate::present::guard::record(&rule.record)
        );
        let mut life = Self { from, to, said, calls: Vec::new(), guarded, ended, in_words };
        let mut drawn = std::collections::HashSet::new();
        life.calls =
            calls.into_iter().filter(|(at, kind)| drawn.insert((life.x(at), *kind))).collect();
        Ok(life)
    }

    fn x(&self, at: &i64) -> String {
        let share = (at - self.from) as f64 / (self.to - self.from).max(1) as f64;
        format!("{:.1}%", 100.0 * share.clamp(0.0, 1.0))
    }
}

/// How a call is drawn and tagged.
pub fn kind(call: &BreachRow) -> &'static str {
    match call.outcome {
        _ if call.dismissed => "dismissed",
        _ if call.excused => "excused",
        CallOutcome::Stopped => "stopped",
        _ => "broke",
    }
}

/// How a call that broke a rule ended, where that is known.
pub fn ending(outcome: &CallOutcome) -> &'static str {
    if *outcome == CallOutcome::Unknown { "broke it" } else { outcome.as_str() }
}

/// Unlike the terminal's, it names no command: the controls are beside it.
pub fn advice(advice: &Advice) -> String {
    match advice {
        Advice::Raise { to } => format!("It keeps being broken, and you have dismissed none of the calls. You could raise its guard to {to}."),
        Advice::MostlyDismissed { pattern, dismissed, of } => {
            format!("You dismissed {dismissed} of the {of} calls that match “{pattern}”. You could narrow that pattern.")
        }
        Advice::Changed { .. } => "Its patterns or its reach changed after you set its level. Set the level again to accept that.".to_owned(),
        Advice::LaterDiffers { body, .. } => format!("It is guarded, and a later rule differs: “{}”", show::line(body)),
    }
}
