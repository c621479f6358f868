//! Drops what a machine wrote, with the reason, before any model is paid to read it.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::resolve;
use crate::error::Result;
use crate::format::markers::Markers;
use crate::index::query::items::{self, Droppable};
use crate::ledger::{Ledger, Written};
use crate::record::text::{self, EXCERPT};
use crate::record::{Item, Judgement, JudgementId, Kind, PromptId, Status, Weight};
use crate::store::{Message, Transaction};

#[derive(Debug, Default, Serialize)]
pub struct Dropped {
    pub dropped: usize,
    pub reasons: BTreeMap<String, usize>,
    #[serde(skip)]
    pub prompts: HashSet<PromptId>,
}

/// Drops unjudged machine text, or with `session` every prompt of that conversation.
pub fn drop_noise(ledger: &mut Ledger, session: Option<&str>) -> Result<Written<Dropped>> {
    ledger.write(|ledger, tx| stage(ledger, tx, session))
}

fn stage(ledger: &Ledger, tx: &Transaction, session: Option<&str>) -> Result<Dropped> {
    let index = ledger.index();
    let markers = Markers::new(&ledger.config()?.noise);
    let session = session.map(|given| resolve::session(index, given)).transpose()?;
    let mut report = Dropped::default();
    let mut drops = Vec::new();
    items::each_droppable(index, session.as_deref(), |prompt| {
        let reason = match (&session, markers.find(&prompt.text_raw), &prompt.machine) {
            (Some(session), ..) => format!("noise: the whole conversation {session} was dropped"),
            (_, Some(marker), _) => format!("noise: the marker {marker}"),
            (.., Some(flag)) => format!("noise: {flag}"),
            _ => return Ok(()),
        };
        let (replaces, _): (Vec<_>, Vec<_>) =
            items::counted_judgements(index, &prompt.id)?.into_iter().unzip();
        // The same on every clone, so that an undone drop stays undone and two passes merge as one.
        let mut identity =
            vec![prompt.id.as_str(), "noise", session.as_deref().unwrap_or_default()];
        identity.extend(replaces.iter().map(JudgementId::as_str));
        let id = JudgementId::new(&identity);
        if !items::was_undone(index, id.as_str())? {
            *report.reasons.entry(reason.clone()).or_default() += 1;
            drops.push(Judgement { replaces, ..exclusion(id, prompt, reason, tx) });
        }
        Ok(())
    })?;
    report.dropped = drops.len();
    tx.add("noise", &drops)?;
    report.prompts = drops.into_iter().map(|drop| drop.prompt).collect();
    let reasons: Vec<String> =
        report.reasons.iter().map(|(reason, count)| format!("- {count} × {reason}")).collect();
    let subject = format!("Drop {} as noise", text::count(report.dropped, "prompt"));
    tx.describe(Message::new("drop-noise", subject).body(reasons.join("\n")));
    Ok(report)
}

fn exclusion(id: JudgementId, prompt: Droppable, reason: String, tx: &Transaction) -> Judgement {
    let item = Item::new(
        &prompt.id,
        0,
        Kind::Thought,
        text::excerpt(&prompt.text_raw, 80),
        Weight::Retracted,
    );
    Judgement {
        id,
        said: text::excerpt(&prompt.text_raw, EXCERPT),
        prompt: prompt.id,
        keep: false,
        items: vec![Item { status: Status::Dropped, status_reason: Some(reason), ..item }],
        text_clean: None,
        closes: Vec::new(),
        noise: true,
        replaces: Vec::new(),
        at: tx.now(),
        by: "drop-noise".to_owned(),
        run: None,
    }
}
