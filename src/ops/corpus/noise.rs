//! Drops what a machine wrote, with the reason, before any model is paid to read it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Markers, resolve};
use crate::error::Result;
use crate::ledger::Ledger;
use crate::record::text::{self, EXCERPT};
use crate::record::{Item, Judgement, JudgementId, Kind, PromptId, Status, Weight};
use crate::store::{Message, Transaction};

#[derive(Debug, Default, Serialize)]
pub struct Dropped {
    pub dropped: usize,
    pub reasons: BTreeMap<String, usize>,
}

#[derive(Deserialize)]
struct Candidate {
    id: PromptId,
    text_raw: String,
    machine: Option<String>,
}

/// Drops unjudged machine text, or with `session` every prompt of that conversation.
pub fn drop_noise(ledger: &Ledger, tx: &Transaction, session: Option<&str>) -> Result<Dropped> {
    const UNJUDGED: &str = "SELECT id, text_raw, machine FROM unjudged WHERE NOT exempt ORDER BY at, session, turn, id";
    const CONVERSATION: &str = "SELECT p.id, p.text_raw, p.machine FROM prompts p WHERE p.session = ?1
        AND NOT EXISTS (SELECT 1 FROM judgements WHERE prompt_id = p.id AND excludes)
        AND NOT EXISTS (SELECT 1 FROM prompt_ids k JOIN _decisions d ON d.target = k.id WHERE k.prompt_id = p.id AND d.kind = 'exempt')
        ORDER BY p.at, p.turn, p.id";
    let index = ledger.index();
    let markers = Markers::new(&ledger.config()?.noise);
    let session = session.map(|given| resolve::session(index, given)).transpose()?;
    let mut report = Dropped::default();
    let mut drops = Vec::new();
    let sql = if session.is_some() { CONVERSATION } else { UNJUDGED };
    index.each(sql, [&session], |prompt: Candidate| -> Result<()> {
        let reason = match (&session, markers.find(&prompt.text_raw), &prompt.machine) {
            (Some(session), ..) => format!("noise: the whole conversation {session} was dropped"),
            (_, Some(marker), _) => format!("noise: the marker {marker}"),
            (.., Some(flag)) => format!("noise: {flag}"),
            _ => return Ok(()),
        };
        let replaces: Vec<JudgementId> = index.rows(
            "SELECT DISTINCT id FROM _counted WHERE prompt_id = ?1 ORDER BY id",
            [&prompt.id],
        )?;
        // The same on every clone, so that an undone drop stays undone and two passes merge as one.
        let mut identity =
            vec![prompt.id.as_str(), "noise", session.as_deref().unwrap_or_default()];
        identity.extend(replaces.iter().map(JudgementId::as_str));
        let id = JudgementId::new(&identity);
        if index.count("SELECT count(*) FROM _gone WHERE id = ?1", [&id])? == 0 {
            *report.reasons.entry(reason.clone()).or_default() += 1;
            drops.push(Judgement { replaces, ..exclusion(id, prompt, reason, tx) });
        }
        Ok(())
    })?;
    report.dropped = drops.len();
    tx.add("noise", &drops)?;
    let reasons: Vec<String> =
        report.reasons.iter().map(|(reason, count)| format!("- {count} × {reason}")).collect();
    let subject = format!("Drop {} as noise", text::count(report.dropped, "prompt"));
    tx.describe(Message::new("drop-noise", subject).body(reasons.join("\n")));
    Ok(report)
}

fn exclusion(id: JudgementId, prompt: Candidate, reason: String, tx: &Transaction) -> Judgement {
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
        noise: true,
        replaces: Vec::new(),
        at: tx.now(),
        by: "drop-noise".to_owned(),
        run: None,
    }
}
