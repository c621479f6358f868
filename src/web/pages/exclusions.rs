use askama::Template;

use crate::corpus::Filter;
use crate::corpus::exclusions::{self, Exclusion, Reason};
use crate::ledger::Ledger;
use crate::web::layout::Page;
use crate::web::paging::{Narrowing, PAGE, Pager, given};
use crate::web::problem::Result;
use crate::web::show::{self, Projects};
use crate::web::site::Site;

/// How many prompts are shown of each reason, until one reason is opened.
const SAMPLE: usize = 3;

#[derive(Template)]
#[template(path = "exclusions.html")]
struct Exclusions<'a> {
    narrowing: &'a Narrowing,
    projects: Projects,
    total: usize,
    groups: Vec<(&'a Reason, Vec<&'a Exclusion>)>,
    pager: Pager,
}

pub fn show(site: &Site, ledger: &mut Ledger, narrowing: &Narrowing) -> Result<Page> {
    let index = ledger.index();
    let filter = narrowing.filter(index)?;
    let all =
        site.cached(ledger, &narrowing.url("exclusions"), || exclusions::reasons(index, &filter))?;
    let opened = given(&narrowing.reason);
    let mut reasons: Vec<&Reason> =
        all.iter().filter(|group| opened.is_none_or(|reason| reason == group.reason)).collect();
    let total = reasons.iter().map(|group| group.prompts).sum();
    let pager = narrowing.pager("exclusions", if opened.is_some() { total } else { reasons.len() });
    let window = match opened {
        Some(_) => pager.window(filter),
        None => {
            reasons = reasons.into_iter().skip(pager.offset()).take(PAGE).collect();
            Filter { limit: Some(SAMPLE), ..filter }
        }
    };
    let names: Vec<&str> = reasons.iter().map(|group| group.reason.as_str()).collect();
    let prompts = exclusions::excluded(index, &window, &names)?;
    let of = |group: &Reason| prompts.iter().filter(|row| row.reason == group.reason).collect();
    let groups = reasons.into_iter().map(|group| (group, of(group))).collect();
    let body = Exclusions { narrowing, projects: Projects::of(index)?, total, groups, pager };
    Ok(Page::new("exclusions", "Exclusions", &body)?.in_project(&narrowing.project))
}

impl Exclusions<'_> {
    fn link(&self, group: &Reason) -> String {
        let Narrowing { q, project, .. } = self.narrowing;
        show::url("exclusions", &[("q", q), ("project", project), ("reason", &group.reason)])
    }
}
