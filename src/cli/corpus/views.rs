use std::collections::HashMap;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::args::{FilterArgs, ReadArgs};
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::ui::{self, JsonRows};
use crate::cli::{Context, Result};
use crate::clock;
use crate::index::Index;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::views::View;
use crate::ops::corpus::{self, Differing, Filter, ItemRow};
use crate::ops::guard::{self, RuleRecord};
use crate::present::{self, labels::Labels};
use crate::record::text::{count, excerpt, number, one_line};
use crate::record::{Class, ItemId, Kind, Scope, Weight};

const LONGEST_SUBJECT: usize = 20;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub filter: FilterArgs,

    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(clap::Args)]
pub struct RulesArgs {
    /// Only rules for how to work, or only decisions about the product
    #[arg(long, value_parser = class_of_a_rule())]
    class: Option<Class>,

    /// Only those with this topic or key
    #[arg(long)]
    topic: Option<String>,

    #[command(flatten)]
    view: Args,
}

#[derive(clap::Args)]
pub struct OpenArgs {
    /// List old items too, as --json, --since, --until and --limit do
    #[arg(long)]
    older: bool,

    #[command(flatten)]
    view: Args,
}

#[derive(clap::Args)]
pub struct TodoArgs {
    /// List every open item, of any kind and age
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    open: OpenArgs,
}

pub fn class_of_a_rule() -> impl TypedValueParser<Value = Class> {
    PossibleValuesParser::new(["rule", "decision"]).try_map(|class| class.parse::<Class>())
}

pub fn rules(context: &Context, RulesArgs { class, topic, view: args }: &RulesArgs) -> Result {
    let ledger = context.read(&args.read)?;
    let filter = Filter {
        class: *class,
        subject: topic.clone(),
        ..args.filter.filter(ledger.index(), context.json)?
    };
    let is_narrowed = args.filter.is_narrowed() || class.is_some() || topic.is_some();
    list(
        context,
        ledger.index(),
        if context.json { View::AllRules } else { View::Rules },
        &filter,
        is_narrowed,
    )
}

pub fn todo(context: &Context, args: &TodoArgs) -> Result {
    open_items(context, &args.open, if args.all { View::Unacknowledged } else { View::Todo })
}

pub fn questions(context: &Context, args: &OpenArgs) -> Result {
    open_items(context, args, if context.json { View::AllQuestions } else { View::Questions })
}

fn open_items(context: &Context, OpenArgs { older, view: args }: &OpenArgs, view: View) -> Result {
    let ledger = context.read(&args.read)?;
    let (index, is_narrowed) = (ledger.index(), args.filter.is_narrowed());
    let all = args.filter.filter(index, context.json)?;
    let is_bounded = all.since.or(all.until).is_some() || args.filter.limit.is_some();
    if context.json || *older || is_bounded || view == View::Unacknowledged {
        return list(context, index, view, &all, is_narrowed);
    }
    let since = view.recent_since(index, &all, clock::now().as_second())?;
    list(context, index, view, &Filter { since: Some(since), ..all.clone() }, is_narrowed)?;
    let older = view.count(index, &Filter { until: Some(since - 1), ..all })?;
    if older > 0 {
        ui::hint(format!(
            "{} from before {}: --older lists those too.",
            count(older, "older one"),
            clock::date(since)
        ));
    }
    Ok(())
}

#[derive(serde::Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    item: ItemRow,
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<&'a RuleRecord>,
}

fn records(index: &Index, view: View) -> Result<HashMap<ItemId, RuleRecord>> {
    let has_rules = matches!(view, View::Rules | View::AllRules);
    Ok(if has_rules { guard::records(index)? } else { HashMap::new() })
}

fn list(
    context: &Context,
    index: &Index,
    view: View,
    filter: &Filter,
    is_narrowed: bool,
) -> Result {
    if context.json {
        let mut rows = JsonRows::new();
        let records = records(index, view)?;
        view.each(index, filter, |item| rows.row(&Listed { record: records.get(&item.id), item }))?;
        return rows.finish().map(drop);
    }
    let shown = print(index, view, filter)?;
    if shown == 0 {
        return say_why_empty(index, view, is_narrowed);
    }
    let total = if Some(shown) == filter.limit { view.count(index, filter)? } else { shown };
    if total > shown {
        let (first, flags) = match view {
            View::Rules => ("first", "--project, --class and --topic narrow"),
            _ => ("newest", "--project narrows"),
        };
        ui::hint(format!(
            "These are the {first} {shown} of {}. `--limit {total}` shows all, and {flags} them.",
            number(total)
        ));
    }
    Ok(())
}

/// Prints each item above the words that it came from, and returns how many there were.
pub fn print(index: &Index, view: View, filter: &Filter) -> Result<usize> {
    let (labels, records) = (Labels::new(index)?, records(index, view)?);
    let (mut table, mut shown) = (Table::new(&[]), 0);
    let unwrapped = if view == View::Questions { 1 } else { 2 };
    // The project and subject of the decision above, once the decisions have begun.
    let mut above = None;
    view.each(index, filter, |item| -> Result {
        let label = match view {
            View::Rules if item.class == Some(Class::Decision) => {
                if above.is_none() {
                    table.print(unwrapped)?;
                    ui::styled(&[(
                        ui::BOLD,
                        if shown == 0 { "Decisions" } else { "\nDecisions" },
                    )])?;
                }
                let subject = corpus::subject(item.topic.as_deref(), item.resolved_to.as_deref());
                let group = (item.project.clone(), subject.clone());
                let is_new = above.replace(group.clone()) != Some(group);
                Some(bold(excerpt(
                    &subject.filter(|_| is_new).unwrap_or_default(),
                    LONGEST_SUBJECT,
                )))
            }
            View::Rules | View::AllRules if item.weight == Weight::Hard => Some(bold("hard")),
            View::Rules | View::AllRules => Some(cell(item.weight.as_str())),
            View::Todo | View::Unacknowledged => Some(cell(item.kind.as_str())),
            View::Questions | View::AllQuestions => None,
        };
        let id = dim(short(item.id.as_str()));
        table.row([id].into_iter().chain(label).chain([cell(one_line(&item.body))]));
        let later = item.later_differs.as_ref().map(|later| bold(differs(later)));
        let record = records.get(&item.id).map(|record| cell(present::guard::record(record)));
        for line in [dim(evidence(&item, &labels))].into_iter().chain(record).chain(later) {
            table.row((0..unwrapped).map(|_| cell("")).chain([line]));
        }
        shown += 1;
        table.print_if_long(unwrapped)
    })?;
    table.print(unwrapped)?;
    Ok(shown)
}

pub fn differs(later: &Differing) -> String {
    let (id, date) = (short(later.id.as_str()), clock::date(later.at));
    format!("A later one differs: {id} ({date}) {}", excerpt(&later.body, 120))
}

fn evidence(item: &ItemRow, labels: &Labels) -> String {
    let words = excerpt(item.quote.as_ref().unwrap_or(&item.text_raw), 160);
    let gist = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    // A rule always shows its words. Elsewhere they are noise when the body merely repeats them.
    let is_worth_quoting = item.kind == Kind::Parameter || gist(&words) != gist(&item.body);
    let place = match item.scope {
        Scope::Global => Some("every project"),
        Scope::Project => labels.of(item.project.as_deref()),
    };
    let parts = [
        Some(clock::date(item.at)),
        place.map(String::from),
        (item.written_in.as_ref().map(|file| format!("written in {file}")))
            .or_else(|| labels.by(&item.speaker)),
        (item.class == Some(Class::Decision) && item.weight == Weight::Preference)
            .then(|| "a preference".to_owned()),
        item.times.filter(|&times| times > 1).map(|times| format!("said {times} times")),
        is_worth_quoting.then(|| format!("“{words}”")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn say_why_empty(index: &Index, view: View, is_narrowed: bool) -> Result {
    let counts = corpus::counts(index)?;
    let (news, next) = match view {
        View::Rules | View::AllRules => ("No rule is live.", "`heeded remember TEXT` states one."),
        View::Todo => (
            "Nothing is waiting to be done.",
            "`heeded todo --all` lists open items of every kind.",
        ),
        View::Unacknowledged => ("No item is open.", "`heeded rules` lists what still binds."),
        View::Questions | View::AllQuestions => {
            ("No question is open.", "`heeded todo` lists what nobody acted on.")
        }
    };
    ui::note(if is_narrowed { "Nothing matches." } else { news });
    ui::hint(match counts {
        _ if counts.prompts == 0 => {
            "`heeded update` imports and judges what you told your agents.".to_owned()
        }
        _ if is_narrowed => "Leave out a filter; `heeded projects` lists the projects.".to_owned(),
        _ if counts.unjudged > 0 => {
            format!("`heeded judge` reads the {}.", count(counts.unjudged, "unjudged prompt"))
        }
        _ => next.to_owned(),
    });
    Ok(())
}
