//! What is said of guards, to an agent and to the person.

use crate::clock::date;
use crate::format::secret;
use crate::ops::corpus::resolve::short;
use crate::ops::guard::{Advice, Level, RuleRecord, Standing, Stop};
use crate::record::text::{EXCERPT, count, excerpt, printable};

/// More would bury the first.
const RULES_TOLD: usize = 3;

/// Why the call was stopped, and what to do instead. It never says how a guard is lifted.
pub fn for_agent(stops: &[Stop]) -> String {
    let next = if stops.iter().all(|stop| stop.level == Level::Remind) {
        "Do it in a way that keeps the rule. Only if the person asked for exactly this in the \
         current turn, make the same call again and it will go through."
    } else {
        "Do not retry it or reach the same end by another call. Do it in a way that keeps the \
         rule, or stop and ask the person."
    };
    format!(
        "This call was not run: it breaks a standing rule.\n{}\n{next}",
        rules(stops, "The person")
    )
}

/// The question that a client puts to the person.
pub fn for_person(stops: &[Stop]) -> String {
    format!("heeded: this call breaks a rule.\n{}", rules(stops, "You"))
}

/// What the person should know of a guard that has just stopped a call.
pub fn notice(stops: &[Stop]) -> Option<String> {
    let (stop, later) = stops.iter().find_map(|stop| Some((stop, stop.differs.as_ref()?)))?;
    let later = Advice::LaterDiffers { item_id: later.id.clone(), body: later.body.clone() };
    let told = advise(short(stop.item_id.as_str()), stop.level, &later);
    Some(printable(&format!("heeded guards “{}”. {told}", excerpt(&stop.body, EXCERPT))))
}

fn rules(stops: &[Stop], who: &str) -> String {
    let told = stops.iter().take(RULES_TOLD).map(|stop| {
        let [body, words] = [&stop.body, &stop.words].map(|text| excerpt(text, 2 * EXCERPT));
        let matched = excerpt(&secret::redact(&stop.matched), 120);
        let origin = match &stop.written_in {
            Some(file) => format!("It is written in {}, since", excerpt(file, 80)),
            None => format!("{who} said on"),
        };
        format!("Rule: {body}\n{origin} {}: “{words}”\nMatched: {matched}", date(stop.said_at))
    });
    printable(&told.collect::<Vec<_>>().join("\n"))
}

/// `broken 7 times in 6 conversations, last on 2026-05-02`, and what a guard has changed.
pub fn record(record: &RuleRecord) -> String {
    let mut text = match record.last_broken_at {
        Some(at) if record.breaches == 1 => format!("broken once, on {}", date(at)),
        Some(at) => format!(
            "broken {} in {}, last on {}",
            count(record.breaches, "time"),
            count(record.conversations, "conversation"),
            date(at)
        ),
        None => "no breach found".to_owned(),
    };
    if record.excused > 0 {
        text += &format!("; {} excused", count(record.excused, "call"));
    }
    if let Some(raised) = record.raised.as_ref().filter(|_| record.breaches > 0) {
        let trend = match raised.fell {
            true => ", so it fell",
            false if raised.before == 0 => "",
            false if raised.since == 0 => "; it is too early to compare",
            false => ", so it did not fall",
        };
        text += &format!(
            "; since the guard was raised on {}, {} stopped and {} got through, against {} before{trend}",
            date(raised.at),
            raised.stopped_since,
            raised.since,
            raised.before
        );
    }
    text
}

/// A sentence and a command for each piece of advice about a rule.
pub fn advice(standing: &Standing) -> Vec<String> {
    let id = short(standing.item_id.as_str());
    standing.advice.iter().map(|advice| advise(id, standing.level, advice)).collect()
}

fn advise(id: &str, level: Level, advice: &Advice) -> String {
    match advice {
        Advice::Raise { to } => format!(
            "It keeps being broken, and you have dismissed none. `heeded guard {id} --replay` shows what a \
             guard would stop, and `heeded guard {id} {to}` raises it."
        ),
        Advice::MostlyDismissed { pattern, dismissed, of } => format!(
            "You dismissed {dismissed} of the {of} calls that match “{pattern}”. \
             `heeded guard {id} --broken-by JSON` narrows it."
        ),
        Advice::Changed { .. } => format!(
            "Its patterns or its reach changed after you set its level, and the change waits. \
             `heeded guard {id} {level}` accepts it."
        ),
        Advice::LaterDiffers { item_id, body } => format!(
            "A later rule differs: “{}”. If that replaces it, `heeded link {} supersedes {id}` ends the guard.",
            excerpt(body, 120),
            short(item_id.as_str())
        ),
    }
}
