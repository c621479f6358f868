//! What a digest says, in the terminal and on the morning page.

use crate::clock;
use crate::ops::digest::{Decide, Listed, News, Waiting};
use crate::record::text::{count, number};

/// Something to look at, with the command and the page's route that show it.
pub struct Ask {
    pub text: String,
    pub command: String,
    pub route: Route,
}

pub enum Route {
    Section(&'static str),
    Branch(String),
    None,
}

impl News {
    pub fn heading(&self) -> String {
        match (self.since.is_marked, self.since.seen) {
            (true, _) => format!("Since you marked it read, on {}", clock::minute(self.since.at)),
            (false, Some(_)) => "Recorded in the last 7 days".to_owned(),
            (false, None) => format!("Since {}", clock::minute(self.since.at)),
        }
    }

    pub fn caveat(&self) -> Option<String> {
        self.is_cut.then(|| {
            format!(
                "These lists are from only the latest {}.",
                count(self.prompts, "judged prompt")
            )
        })
    }

    /// The lists that are not empty, each with its title and the view that has all of its kind.
    pub fn lists(&self) -> Vec<(&'static str, &'static str, &Listed)> {
        let lists = [
            ("Said again", "rules", &self.repeated),
            ("New rules and decisions", "rules", &self.rules),
            ("New things to do", "todo", &self.todo),
            ("New questions", "questions", &self.questions),
        ];
        lists.into_iter().filter(|(.., list)| list.total > 0).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.lists().is_empty() && self.broken.is_empty() && self.librarian.is_empty()
    }
}

pub(super) fn ask(n: usize, text: String, command: &str, route: Route) -> Option<Ask> {
    (n > 0).then(|| Ask { text, command: format!("heeded {command}"), route })
}

impl Waiting {
    pub fn asks(&self) -> Vec<Ask> {
        let Self { branches, conflicts, proposals, unjudged, set_aside } = self;
        let branches = branches.iter().map(|name| {
            ask(
                1,
                format!("{name}, a branch to review"),
                &format!("review {name}"),
                Route::Branch(name.clone()),
            )
        });
        let others = [
            ask(
                *conflicts,
                count(*conflicts, "open conflict"),
                "conflicts",
                Route::Section("conflicts"),
            ),
            ask(
                *proposals,
                count(*proposals, "proposal") + " for skills",
                "skill proposals",
                Route::Section("skills"),
            ),
            ask(*unjudged, count(*unjudged, "prompt") + " to judge", "judge", Route::None),
            ask(*set_aside, count(*set_aside, "prompt") + " set aside", "status", Route::None),
        ];
        branches.chain(others).flatten().collect()
    }
}

impl Decide {
    pub fn asks(&self) -> Vec<Ask> {
        let (all, habits) = (self.pairs + self.flagged, self.habits.len());
        let triage = format!(
            "{} to triage: {} at odds, {} flagged",
            number(all),
            count(self.pairs, "pair"),
            number(self.flagged)
        );
        let asks = [
            ask(all, triage, "triage", Route::Section("triage")),
            ask(
                habits,
                count(habits, "habit") + " that could be made a rule",
                "habits",
                Route::Section("habits"),
            ),
        ];
        asks.into_iter().flatten().collect()
    }
}
