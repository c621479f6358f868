use anstyle::{AnsiColor, Style};

use crate::cli::args::ReadArgs;
use crate::cli::table::{Table, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::ops::corpus::resolve::short;
use crate::ops::review::{self, FileDiff, Review};
use crate::present::review::{Entry, Section, markdown, sections, summary};
use crate::record::text::{count, excerpt, number, one_line};

/// Say what a branch or a commit means: exclusions, rules that enter and leave, skills
#[derive(clap::Args)]
pub struct Args {
    /// BASE..HEAD, a branch that is not merged, or one commit [default: this branch against the main
    /// one, else the last commit]
    range: Option<String>,

    /// Review this branch against the checkout
    #[arg(long, value_name = "NAME", conflicts_with = "range")]
    branch: Option<String>,

    /// Print the body of a pull request
    #[arg(long, conflicts_with = "json")]
    markdown: bool,

    /// List every entry, also at a terminal
    #[arg(long)]
    all: bool,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&ReadArgs::default())?;
    let range = args.range.clone().or(args.branch.as_ref().map(|name| format!("HEAD..{name}")));
    let review = review::review(&ledger, range.as_deref())?;
    if context.json {
        return ui::json(&review);
    } else if args.markdown {
        return ui::out(markdown(&review).trim_end());
    }
    print(&review, args.all)?;
    let waiting = review::branches(&ledger)?;
    let is_reviewed =
        |it: &&review::Branch| it.commits.first().map(|c| &c.commit) == review.head.as_ref();
    if !review.meaning.exclusions.is_empty() {
        let branch = waiting.iter().find(is_reviewed).map(|it| format!(" --branch {}", it.name));
        ui::hint(format!("`heeded restore ID{}` vetoes an exclusion.", branch.unwrap_or_default()));
    }
    for branch in waiting.iter().filter(|it| range.is_none() && !is_reviewed(it)) {
        ui::hint(format!("A branch waits too: `heeded review {}`.", branch.name));
    }
    Ok(())
}

/// At a terminal long lists are cut, unless `all`.
pub fn print(review: &Review, all: bool) -> Result {
    let page = Page { is_cut: !all && ui::stdout_is_terminal() };
    if !review.commits.is_empty() {
        super::log::print(&review.commits[..page.shown(review.commits.len(), 10)])?;
        page.more(review.commits.len(), 10)?;
        ui::out("")?;
    }
    summary(review).iter().try_for_each(ui::out)?;
    sections(review).iter().try_for_each(|section| page.list(section))
}

struct Page {
    is_cut: bool,
}

impl Page {
    fn list(&self, Section { title, noise, entries }: &Section) -> Result {
        let most = if noise.is_some() { 3 } else { 40 };
        ui::out("")?;
        ui::styled(&[
            (ui::BOLD, &one_line(title)),
            (ui::DIM, &format!(" ({})", number(entries.len()))),
        ])?;
        let mut table = Table::new(&[]);
        for entry in &entries[..self.shown(entries.len(), most)] {
            let (id, text) = match *entry {
                Entry::File(file) => {
                    diff(file)?;
                    continue;
                }
                Entry::Excluded(it) if it.noise => {
                    (it.prompt_id.as_str(), excerpt(&it.text_raw, 160))
                }
                Entry::Excluded(it) => {
                    let reason = one_line(it.reason.as_deref().unwrap_or("none given"));
                    (
                        it.prompt_id.as_str(),
                        format!("{}\nreason: {reason}", excerpt(&it.text_raw, 400)),
                    )
                }
                Entry::Flagged(it) => {
                    let (body, said) = (one_line(&it.body), excerpt(&it.text_raw, 200));
                    (it.id.as_str(), format!("{body}\nsaid: {said}\ndoubt: {}", it.reasons))
                }
                Entry::Inert(it) => (
                    &*it.item_id,
                    format!("{} on “{}”: {}", it.change, excerpt(&it.about, 80), it.reason),
                ),
                Entry::Rule(it) => (
                    it.id.as_str(),
                    format!(
                        "{} ({}, {}{})",
                        one_line(&it.body),
                        it.weight,
                        it.reach(),
                        it.speaker.as_ref().map_or(String::new(), |name| format!(", by {name}"))
                    ),
                ),
                Entry::Decided(it) => {
                    let why = it
                        .why
                        .as_ref()
                        .map_or(String::new(), |why| format!(": {}", excerpt(why, 120)));
                    let (what, about) = (excerpt(&it.what(), 120), excerpt(&it.about, 80));
                    (&*it.target, format!("{what} on “{about}” by {}{why}", it.made_by))
                }
                Entry::Restored(it) => (it.prompt_id.as_str(), excerpt(&it.text_raw, 160)),
            };
            table.row([dim(short(id)), cell(text)]);
            table.print_if_long(1)?;
        }
        table.print(1)?;
        self.more(entries.len(), most)
    }

    fn shown(&self, entries: usize, most: usize) -> usize {
        if self.is_cut { entries.min(most) } else { entries }
    }

    fn more(&self, entries: usize, most: usize) -> Result {
        match entries - self.shown(entries, most) {
            0 => Ok(()),
            more => ui::styled(&[(
                ui::DIM,
                &format!("… and {}; a pipe or `review --all` lists them", count(more, "other")),
            )]),
        }
    }
}

fn diff(file: &FileDiff) -> Result {
    ui::styled(&[(ui::BOLD, &file.name), (ui::DIM, &format!(" {}", file.change))])?;
    file.diff.lines().try_for_each(|line| {
        let style = match line.bytes().next() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'@') => ui::DIM,
            _ => Style::new(),
        };
        ui::styled(&[(style, line)])
    })
}
