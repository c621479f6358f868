use askama::Template;

use crate::ledger::Ledger;
use crate::ops::corpus::exclusions::{self, Exclusion, Group};
use crate::present::labels::Labels;
use crate::web::error::Result;
use crate::web::layout::Page;
use crate::web::paging::{ListFilter, Pager, given};
use crate::web::show;
use crate::web::site::Site;

/// How many prompts are shown of each reason, until one reason is opened.
const SAMPLE: usize = 3;

#[derive(Template)]
#[template(path = "exclusions.html")]
struct Exclusions<'a> {
    asked: &'a ListFilter,
    projects: Labels,
    total: usize,
    groups: Vec<(&'a Group, Vec<Exclusion>)>,
    pager: Pager,
}

pub fn show(site: &Site, ledger: &mut Ledger, asked: &ListFilter) -> Result<Page> {
    let index = ledger.index();
    let filter = asked.filter(index)?;
    let question = format!("exclusions in {:?} with {:?}", filter.project, filter.words);
    let all = site.cached(ledger, &question, || exclusions::groups(index, &filter))?;
    let opened = given(&asked.reason);
    let matching: Vec<&Group> =
        all.iter().filter(|group| opened.is_none_or(|reason| reason == group.reason)).collect();
    let total = matching.iter().map(|group| group.prompts.len()).sum();
    // One reason is paged by its prompts, and the whole by its reasons.
    let pager = asked.pager("exclusions", opened.map_or(matching.len(), |_| total));
    let mut groups = Vec::new();
    for &group in opened.map_or(pager.of(&matching), |_| &matching) {
        let sample = &group.prompts[..group.prompts.len().min(SAMPLE)];
        let prompts = opened.map_or(sample, |_| pager.of(&group.prompts));
        groups.push((group, exclusions::rows(index, prompts)?));
    }
    let body = Exclusions { asked, projects: Labels::new(index)?, total, groups, pager };
    Ok(Page::new("exclusions", "Exclusions", &body)?.in_project(&asked.project))
}

impl Exclusions<'_> {
    fn link(&self, group: &Group) -> String {
        let ListFilter { q, project, .. } = self.asked;
        show::url("exclusions", &[("q", q), ("project", project), ("reason", &group.reason)])
    }
}
