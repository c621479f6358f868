//! Triage at the keyboard: one card at a time, and nothing is recorded until the end.

use std::io;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal;

use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::{CliError, Result, ui};
use crate::clock;
use crate::ops::corpus::ItemRow;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::triage::{Choice, Pair, Triage};
use crate::present::labels::Labels;
use crate::present::triage::Card;
use crate::record::text::{excerpt, one_line, tail};
use crate::record::{ItemId, Scope};

const WORDS_SHOWN: usize = 400;

enum Step {
    Choose(Choice),
    Skip,
    Back,
    Finish,
}

pub fn at_the_keyboard(found: &Triage, labels: &Labels) -> Result<Vec<Choice>> {
    let cards = Vec::from_iter(found.cards());
    walk(&cards, |n| {
        cards[n].show(&format!("{}/{}  ", n + 1, cards.len()), labels)?;
        ask(&cards[n])
    })
}

/// `ask` is given a card's position.
fn walk(cards: &[Card], mut ask: impl FnMut(usize) -> Result<Step>) -> Result<Vec<Choice>> {
    let mut passed: Vec<(usize, Option<Choice>)> = Vec::new();
    loop {
        let retired: Vec<&ItemId> =
            passed.iter().filter_map(|(_, c)| c.as_ref()?.retires()).collect();
        let start = passed.last().map_or(0, |(n, _)| n + 1);
        let Some(n) = (start..cards.len()).find(|&n| !cards[n].concerns(&retired)) else { break };
        let made = passed.iter().filter_map(|(_, choice)| choice.as_ref());
        match ask(n)? {
            Step::Choose(choice) if made.clone().any(|made| made.cancels(&choice).is_some()) => {
                ui::warn("that would cancel an earlier choice; choose another, or go back");
            }
            Step::Choose(choice) => passed.push((n, Some(choice))),
            Step::Skip => passed.push((n, None)),
            Step::Back => _ = passed.pop(),
            Step::Finish => break,
        }
    }
    Ok(passed.into_iter().filter_map(|(_, choice)| choice).collect())
}

impl Card<'_> {
    fn concerns(&self, ids: &[&ItemId]) -> bool {
        self.ids().iter().any(|id| ids.contains(id))
    }

    pub fn show(&self, number: &str, labels: &Labels) -> Result {
        let (title, items, header): (_, _, &[&str]) = match self {
            Self::Pair(Pair { key, older, newer }) => (
                format!("two values for {key}"),
                vec![&older.item, &newer.item],
                &["", "older", "newer"],
            ),
            Self::Flagged(flagged) => (flagged.reasons.clone(), vec![&flagged.item], &[]),
        };
        let place = match items[0].scope {
            Scope::Global => Some("every project"),
            Scope::Project => labels.of(items[0].project.as_deref()),
        };
        let place = place.map(|place| format!(" · {place}")).unwrap_or_default();
        ui::styled(&[(ui::DIM, number), (ui::BOLD, &one_line(&title)), (ui::DIM, &place)])?;

        let mut table = Table::new(header);
        let mut row = |name: &str, of: &dyn Fn(&ItemRow) -> comfy_table::Cell| {
            table.row([dim(name)].into_iter().chain(items.iter().map(|item| of(item))));
        };
        row(items[0].kind.as_str(), &|item| bold(one_line(&item.body)));
        row("weight", &|item| match &item.resolved_to {
            Some(setting) => cell(format!("{}, {}", item.weight, one_line(setting))),
            None => cell(item.weight.as_str()),
        });
        row("you said", &|item| cell(format!("“{}”", words(item))));
        row("after", &|item| dim(tail(&one_line(&item.context), 120)));
        row("on", &|item| cell(clock::minute(item.at)));
        row("id", &|item| dim(short(item.id.as_str())));
        table.print(1)
    }
}

/// The prompt, or of a long one the part around the quote: a hedge is often just outside it.
fn words(item: &ItemRow) -> String {
    let text = &item.text_raw;
    let start = item
        .quote
        .as_ref()
        .and_then(|quote| memchr::memmem::find(text.as_bytes(), quote.as_bytes()))
        .unwrap_or(0);
    let gap = if text[..start].ends_with(char::is_whitespace) { " " } else { "" };
    let lead = tail(&text[..start], WORDS_SHOWN / 3);
    excerpt(&format!("{lead}{gap}{}", excerpt(&text[start..], WORDS_SHOWN)), WORDS_SHOWN)
}

fn ask(card: &Card) -> Result<Step> {
    let offers = card.offers();
    let mut keys: Vec<String> = offers.iter().map(|o| format!("[{}] {}", o.key, o.label)).collect();
    if matches!(card, Card::Flagged(_)) {
        keys.push("[e] reword".to_owned());
    }
    ui::note("");
    keys.chunks(3).for_each(|line| ui::note(line.join("  ")));
    ui::aside("[space] skip  [u] back  [q] save and quit  [ctrl-c] quit without saving");
    let (step, echo) = loop {
        let key = key()?;
        break match (key, card, offers.iter().find(|offer| offer.key == key)) {
            (.., Some(offer)) => (Step::Choose(offer.choice.clone()), offer.label.as_str()),
            ('e', Card::Flagged(flagged), _) => {
                ui::note("Type the new wording, or nothing to leave it for now:");
                let mut body = String::new();
                io::stdin().read_line(&mut body)?;
                let (item, body) = (flagged.item.id.clone(), body.trim().to_owned());
                match body.is_empty() {
                    true => (Step::Skip, "skipped"),
                    false => (Step::Choose(Choice::Reword { item, body }), "reworded"),
                }
            }
            (' ', ..) => (Step::Skip, "skipped"),
            ('u', ..) => (Step::Back, "back"),
            ('q', ..) => (Step::Finish, "quit"),
            _ => continue,
        };
    };
    ui::note(format!("→ {echo}\n"));
    Ok(step)
}

/// One key, without waiting for Enter.
fn key() -> Result<char> {
    terminal::enable_raw_mode()?;
    let pressed = loop {
        match event::read() {
            Ok(Event::Key(key)) if key.kind == KeyEventKind::Press => break Ok(key),
            Ok(_) => {}
            Err(error) => break Err(error),
        }
    };
    terminal::disable_raw_mode()?;
    let pressed = pressed?;
    Ok(match (pressed.code, pressed.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char('c'), true) => {
            return Err(CliError::new("triage was left, and nothing was saved"));
        }
        (KeyCode::Char('d'), true) | (KeyCode::Esc, _) => 'q',
        (KeyCode::Char(key), false) => key.to_ascii_lowercase(),
        (KeyCode::Right, _) => ' ',
        (KeyCode::Left | KeyCode::Backspace, _) => 'u',
        _ => '\0',
    })
}
