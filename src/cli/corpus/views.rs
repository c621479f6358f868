use crate::cli::args::{FilterArgs, ReadArgs};
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::ui::{self, JsonRows};
use crate::cli::{Context, Result};
use crate::clock;
use crate::index::Index;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::views::View;
use crate::ops::corpus::{self, Filter, ItemRow, projects};
use crate::record::text::{count, excerpt, number, one_line};
use crate::record::{Kind, Scope, Weight};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub filter: FilterArgs,

    #[command(flatten)]
    pub read: ReadArgs,
}

#[derive(clap::Args)]
pub struct TodoArgs {
    /// List every open item, of any kind
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    view: Args,
}

pub fn rules(context: &Context, args: &Args) -> Result {
    list(context, args, if context.json { View::AllRules } else { View::Rules })
}

pub fn todo(context: &Context, args: &TodoArgs) -> Result {
    list(context, &args.view, if args.all { View::Unacknowledged } else { View::Todo })
}

pub fn questions(context: &Context, args: &Args) -> Result {
    list(context, args, View::Questions)
}

fn list(context: &Context, args: &Args, view: View) -> Result {
    let ledger = context.read(&args.read)?;
    let index = ledger.index();
    let filter = args.filter.filter(index, context.json)?;
    if context.json {
        let mut rows = JsonRows::new();
        view.each(index, &filter, |row| rows.row(&row))?;
        return rows.finish().map(drop);
    }
    match print(index, view, &filter)? {
        0 => say_why_empty(index, view, &args.filter)?,
        shown if Some(shown) == filter.limit => {
            let total = view.count(index, &filter)?;
            if total > shown {
                ui::hint(format!(
                    "These are the newest {shown} of {}. `--limit {total}` shows all, and --project narrows them.",
                    number(total)
                ));
            }
        }
        _ => {}
    }
    Ok(())
}

/// Prints each item above the words that it came from, and returns how many there were.
pub fn print(index: &Index, view: View, filter: &Filter) -> Result<usize> {
    let labels = Labels::new(index)?;
    let (mut table, mut shown) = (Table::new(&[]), 0);
    view.each(index, filter, |item| -> Result {
        let mut first = vec![dim(short(item.id.as_str()))];
        first.extend(match view {
            View::Rules | View::AllRules if item.weight == Weight::Hard => Some(bold("hard")),
            View::Rules | View::AllRules => Some(cell(item.weight.as_str())),
            View::Todo | View::Unacknowledged => Some(cell(item.kind.as_str())),
            View::Questions => None,
        });
        let gaps = first.len();
        table.row(first.into_iter().chain([cell(one_line(&item.body))]));
        table.row((0..gaps).map(|_| cell("")).chain([dim(evidence(&item, &labels))]));
        shown += 1;
        table.print_if_long(gaps)
    })?;
    table.print(if view == View::Questions { 1 } else { 2 })?;
    Ok(shown)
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
        item.times.filter(|&times| times > 1).map(|times| format!("said {times} times")),
        is_worth_quoting.then(|| format!("“{words}”")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Each project by the shortest end of its name that no other shares.
pub struct Labels(Vec<String>);

impl Labels {
    pub fn new(index: &Index) -> Result<Self> {
        Ok(Self(projects::names(index)?))
    }

    pub fn of<'a>(&self, project: Option<&'a str>) -> Option<&'a str> {
        let project = project?;
        let is_shared =
            |end: &str| self.0.iter().any(|other| other != project && other.ends_with(end));
        let ends = project.rmatch_indices('/').map(|(at, _)| &project[at..]);
        ends.into_iter()
            .find(|end| end.len() > 1 && !is_shared(end))
            .map(|end| &end[1..])
            .or(Some(project))
    }
}

fn say_why_empty(index: &Index, view: View, filter: &FilterArgs) -> Result {
    let counts = corpus::counts(index)?;
    let (news, next) = match view {
        View::Rules | View::AllRules => ("No rule is live.", "`heeded remember TEXT` states one."),
        View::Todo => (
            "Nothing is waiting to be done.",
            "`heeded todo --all` lists open items of every kind.",
        ),
        View::Unacknowledged => ("No item is open.", "`heeded rules` lists what still binds."),
        View::Questions => ("No question is open.", "`heeded todo` lists what nobody acted on."),
    };
    ui::note(if filter.is_narrowed() { "Nothing matches." } else { news });
    ui::hint(match counts {
        _ if counts.prompts == 0 => {
            "`heeded update` imports and judges what you told your agents.".to_owned()
        }
        _ if filter.is_narrowed() => {
            "Leave out a filter; `heeded projects` lists the projects.".to_owned()
        }
        _ if counts.unjudged > 0 => {
            format!("`heeded judge` reads the {}.", count(counts.unjudged, "unjudged prompt"))
        }
        _ => next.to_owned(),
    });
    Ok(())
}
