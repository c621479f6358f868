use crate::cli::args::ReadArgs;
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::clock;
use crate::index::Index;
use crate::ops::corpus::resolve::{self, short};
use crate::ops::corpus::{self, ItemDetail, PromptDetail, PromptRow, Shown, Step};
use crate::ops::guard::{self, Standing};
use crate::ops::review;
use crate::present;
use crate::record::text::{excerpt, one_line};
use crate::record::{Class, Kind, Relation};

/// Show one item or prompt: your words, what they answered, the reply, links and history
#[derive(clap::Args)]
pub struct Args {
    /// An item's or a prompt's id, or the start of one
    id: String,

    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let mut shown = corpus::show(ledger.index(), &resolve::any(ledger.index(), &args.id)?)?;
    review::add_commits(&ledger, &mut shown)?;
    let guard = match &shown {
        Shown::Item(detail) => guard::standing(&ledger, &detail.item.id)?,
        Shown::Prompt(_) => None,
    };
    if context.json {
        let mut shown = serde_json::json!(shown);
        guard.iter().for_each(|guard| shown["guard"] = serde_json::json!(guard));
        return ui::json(&shown);
    }
    let mut page = Page {
        table: Table::new(&[]),
        index: ledger.index(),
        is_shared: ledger.index().is_shared()?,
    };
    match &shown {
        Shown::Item(detail) => page.item(detail, guard.as_ref()),
        Shown::Prompt(detail) => page.prompt(detail),
    }
    page.table.print(1)
}

struct Page<'a> {
    table: Table,
    index: &'a Index,
    is_shared: bool,
}

impl Page<'_> {
    fn field(&mut self, name: &str, value: Option<impl AsRef<str>>) {
        if let Some(value) = value {
            self.table.row([dim(name), cell(value)]);
        }
    }

    fn gap(&mut self) {
        self.field("", Some(""));
    }

    fn item(
        &mut self,
        ItemDetail { item, live, sayings, prompt, links, history }: &ItemDetail,
        guard: Option<&Standing>,
    ) {
        let binds = match (item.kind, live) {
            (Kind::Parameter, true) => ", still binding",
            (Kind::Parameter, false) => ", no longer binding",
            _ => "",
        };
        self.table.row([dim(item.kind.as_str()), bold(&item.body)]);
        self.field("id", Some(item.id.as_str()));
        self.field(
            "state",
            Some(format!("{}, {}, {} scope{binds}", item.weight, item.status, item.scope)),
        );
        if let Some(later) = &item.later_differs {
            self.table.row([cell(""), bold(super::views::differs(later))]);
        }
        self.field("class", item.class.map(Class::as_str));
        let sayings: Vec<_> = sayings.iter().map(|id| short(id.as_str())).collect();
        self.field("also said as", Some(sayings.join(", ")).filter(|ids| !ids.is_empty()));
        self.field("reason", item.status_reason.as_ref());
        self.field("sets", item.resolved_to.as_ref());
        self.field("topic", item.topic.as_ref());
        self.field("quote", item.quote.as_ref().map(|quote| format!("“{quote}”")));
        if let Some(guard) = guard {
            guard.broken_by.iter().for_each(|it| self.field("broken by", Some(it.to_string())));
            self.field("guard", Some(guard.level.as_str()));
            self.field("record", Some(present::guard::record(&guard.record)));
            present::guard::advice(guard)
                .iter()
                .for_each(|advice| self.field("advice", Some(advice)));
        }
        for link in links {
            let (verb, other) = match (link.relation, link.item_id == item.id) {
                (Relation::Supersedes, false) => ("superseded by", &link.item_id),
                (Relation::DependsOn, false) => ("needed by", &link.item_id),
                (relation, false) => (relation.as_str(), &link.item_id),
                (relation, true) => (relation.as_str(), &link.other_item_id),
            };
            self.field(
                &verb.replace('_', " "),
                Some(format!("{}  {}", short(other.as_str()), one_line(&link.body))),
            );
        }
        self.gap();
        self.turn(prompt);
        self.history(history);
    }

    fn prompt(&mut self, PromptDetail { prompt, items, history }: &PromptDetail) {
        self.turn(prompt);
        self.gap();
        for item in items {
            let reason =
                item.status_reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
            let line = format!(
                "{}  {} ({}, {}{reason})",
                short(item.id.as_str()),
                one_line(&item.body),
                item.weight,
                item.status
            );
            self.field(item.kind.as_str(), Some(line));
        }
        self.field(
            "items",
            items.is_empty().then_some("none yet: `heeded judge` reads this prompt"),
        );
        self.history(history);
    }

    fn turn(&mut self, prompt: &PromptRow) {
        self.field(
            "prompt",
            Some(format!("{} · {} · {}", prompt.id, clock::minute(prompt.at), prompt.source)),
        );
        self.field("speaker", prompt.speaker.as_ref().filter(|_| self.is_shared));
        self.field("project", prompt.project.as_ref());
        self.field("conversation", Some(&prompt.session));
        self.gap();
        self.field("context", Some(&prompt.context));
        let said =
            if self.index.is_mine(prompt.speaker.as_deref()) { "you said" } else { "they said" };
        self.field("written in", prompt.is_written().then_some(&prompt.source_file));
        let said = if prompt.is_written() { "it says" } else { said };
        self.table.row([dim(said), bold(&prompt.text_raw)]);
        self.field("reply", prompt.reply.as_ref());
    }

    fn history(&mut self, history: &[Step]) {
        self.gap();
        for (n, step) in history.iter().enumerate() {
            let value = step.value.as_deref().map(|value| excerpt(value, 80)).unwrap_or_default();
            let what = match (step.change.as_str(), &step.other) {
                ("said", _) if value == "instructions" => "written".to_owned(),
                ("vanished", _) => "found gone".to_owned(),
                ("said", _) => format!("said to {value}"),
                ("undone", _) => format!("{value}: undone"),
                ("judged", _) if step.value.is_some() => format!("judged ({value})"),
                (change @ ("link" | "unlink" | "both_stand"), Some(other)) => {
                    format!("{change} {} {value} {}", short(&step.target), short(other))
                }
                (change, _) => format!("{change} {value}"),
            };
            let by = step.by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default();
            let why = step.why.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
            let commit = step
                .commit
                .as_ref()
                .map(|commit| format!("{}  ", commit.get(..8).unwrap_or(commit)))
                .unwrap_or_default();
            self.field(
                if n == 0 { "history" } else { "" },
                Some(format!(
                    "{}  {commit}{}",
                    clock::minute(step.at),
                    one_line(&format!("{}{by}{why}", what.trim()))
                )),
            );
        }
    }
}
