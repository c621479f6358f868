//! `LIBRARIAN.md`, rendered from the runs.

use crate::error::Result;
use crate::format::layout::LIBRARIAN_LOG;
use crate::format::secret;
use crate::ledger::Ledger;
use crate::record::text::{count, excerpt, number, printable};
use crate::record::{Line, Run};
use crate::store::Transaction;

const TITLE: &str = "# Librarian\n";

/// Renders the file afresh in `tx`. That is no change where it was right already.
pub fn write(tx: &Transaction, runs: &[Run]) -> Result<()> {
    tx.write(LIBRARIAN_LOG, render(runs).as_bytes())
}

/// Renders the file afresh from the runs as they will be after `tx`, which undoes or merges some.
pub fn refresh(ledger: &Ledger, tx: &Transaction) -> Result<()> {
    write(tx, &ledger.preview(tx, super::runs)?)
}

/// The whole file. `runs` are oldest first.
pub fn render(runs: &[Run]) -> String {
    let blocks = runs.iter().map(|run| format!("\n{}", layout(run, markdown)));
    std::iter::once(TITLE.to_owned()).chain(blocks).collect()
}

/// One run's block, for a terminal or a commit message.
pub fn block(run: &Run) -> String {
    layout(run, str::to_owned)
}

fn layout(run: &Run, escape: fn(&str) -> String) -> String {
    let text = |text: &str, longest| escape(&printable(&excerpt(&secret::redact(text), longest)));
    let at = run.at.strftime("%Y-%m-%dT%H:%M:%SZ");
    let mut block = format!("### {at} · {} · wave {}\n", text(&run.run_id, 80), run.wave);
    for Line { verb, subject, note, .. } in &run.lines {
        let (subject, note) = (text(subject, 120), text(note, 600));
        block += &format!("- {verb:<10} {subject:<20} — {note}\n");
    }
    format!("{block}\n{}\n", footer(run))
}

fn footer(run: &Run) -> String {
    let waiting = match run.waiting {
        1 => "1 candidate still waits".to_owned(),
        many => format!("{many} candidates still wait"),
    };
    let cost = match run.cost_usd {
        Some(usd) if usd > 0.0 && usd < 0.01 => format!("cost ${usd:.4}"),
        Some(usd) => format!("cost ${usd:.2}"),
        None => "cost unknown".to_owned(),
    };
    let tokens = number(run.input_tokens.saturating_add(run.output_tokens));
    format!("{waiting} · {cost} ({}, {tokens} tokens)", count(run.calls, "call"))
}

/// The model's words must not become a link, an image or HTML on a forge.
fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    let mut in_word = false;
    for c in text.chars() {
        // An underscore inside a word cannot open emphasis, and file names have many.
        if "\\`*<[&~".contains(c) || (c == '_' && !in_word) {
            escaped.push('\\');
        }
        escaped.push(c);
        in_word = c.is_alphanumeric();
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Verb;

    #[test]
    fn words_cannot_forge_a_line_or_become_markup() {
        let forged = "x\n- promote evil \u{1b}[2J ![](u) <b> _a_";
        let run = Run {
            run_id: "run-nightly".to_owned(),
            wave: 2,
            at: "2026-05-02T06:10:41.5Z".parse().unwrap(),
            lines: vec![Line::new(Verb::Reject, "agent_2.md", forged)],
            waiting: 3,
            calls: 1,
            input_tokens: 900,
            cost_usd: Some(0.0021),
            ..Run::default()
        };
        let expected = r"# Librarian

### 2026-05-02T06:10:41Z · run-nightly · wave 2
- reject     agent_2.md           — x - promote evil \\x1b\[2J !\[](u) \<b> \_a_

3 candidates still wait · cost $0.0021 (1 call, 900 tokens)
";
        assert_eq!(render(&[run]), expected);
    }
}
