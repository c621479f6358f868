//! What the person has had to say in more than one conversation.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::views::{self, Filter, ItemRow};
use crate::error::Result;
use crate::index::Index;
use crate::index::query::items;
use crate::index::query::repeats::{Saying, sayings};
use crate::record::{Class, ItemId, Kind, RuleKey, Status, hashed, words};

/// A request made of these words alone tells the agent to take its next step, and nothing of how.
const GO_AHEAD: &str = "a again ahead all also and apply approve approved as branch bump carry change changes changed \
    code commit continue create current deploy do done everything fine finish fix for from go going good great \
    implement it its just keep left let lets looks lgtm major make merge minor next now off ok okay on open patch plan planned please pr prs \
    proceed proposed publish pull push recommended release request resume retry run s ship sounds start step sure task thanks that \
    the them then these this those to try up version where with work y yeah yep yes you your";

words!(Common { Key = "key", Body = "body", Topic = "topic" });

#[derive(Debug, Serialize)]
pub struct Repeat {
    /// What the items have in common.
    pub by: Common,
    /// That `key=value`, body or topic.
    pub subject: String,
    /// In how many prompts it was said.
    pub count: usize,
    pub conversations: usize,
    /// When each of those was said, in Unix seconds, oldest first.
    pub dates: Vec<i64>,
    pub projects: BTreeSet<String>,
    pub item_ids: Vec<ItemId>,
    /// The best wording: that of the newest rule, habit or correction, else of the newest item.
    pub item: ItemRow,
    /// The newest live rule among the items.
    pub rule_id: Option<ItemId>,
    /// Whether the same thing was asked for each time. Requests on one topic may each be another.
    pub is_insistent: bool,
}

/// For each item, those that the person has said are not the same as it.
pub(super) struct Apart(HashMap<ItemId, Vec<ItemId>>);

impl Apart {
    pub fn new(index: &Index) -> Result<Self> {
        let mut others = HashMap::<_, Vec<_>>::new();
        for (a, b) in items::decided_pairs(index)? {
            others.entry(a.clone()).or_default().push(b.clone());
            others.entry(b).or_default().push(a);
        }
        Ok(Self(others))
    }
}

/// The sayings of one topic that count as repeats. What goes against a later one does not.
#[derive(Default)]
pub(super) struct Agreeing {
    settings: HashMap<String, String>,
    opposed: HashSet<ItemId>,
}

impl Agreeing {
    /// Give the newest first.
    pub fn admits(&mut self, ids: &[ItemId], rule: RuleKey, apart: &Apart) -> bool {
        if ids.iter().any(|id| self.opposed.contains(id)) {
            return false;
        } else if let RuleKey::Setting { key, value } = rule
            && *self.settings.entry(key).or_insert(value.clone()) != value
        {
            return false;
        }
        self.opposed.extend(ids.iter().filter_map(|id| apart.0.get(id)).flatten().cloned());
        true
    }
}

/// What was said in at least `least` conversations: what was insisted on first, the most repeated at
/// the top. A group that a larger one already covers is left out.
pub fn list(index: &Index, filter: &Filter, least: usize) -> Result<Vec<Repeat>> {
    index.consistently(|| {
        let sayings = sayings(index, filter)?;
        let asked = sayings.iter().filter(|saying| !is_go_ahead(saying) && !is_routine(saying));
        let mut groups = by_subject(asked, least);
        let apart = Apart::new(index)?;
        for (_, group) in groups.iter_mut().filter(|((by, _), _)| *by == Common::Topic) {
            let mut agreeing = Agreeing::default();
            group.reverse();
            group.retain(|it| {
                let key = RuleKey::new(&it.body, it.resolved_to.as_deref());
                agreeing.admits(std::slice::from_ref(&it.id), key, &apart)
            });
            group.reverse();
        }
        let mut groups =
            Vec::from_iter(groups.into_iter().filter(|(_, group)| conversations(group) >= least));
        groups.sort_by_cached_key(|(_, group)| Reverse((conversations(group), group.len())));
        let (mut covered, mut shown, mut repeats) = (HashSet::new(), HashSet::new(), Vec::new());
        for ((by, subject), group) in groups {
            if group.iter().all(|saying| covered.contains(&saying.id)) {
                continue;
            }
            let repeat = repeat(index, by, subject, &group)?;
            // A topic is broad, and must not hide a rule that was repeated to the letter. A habit is its topic.
            if by != Common::Topic || group.iter().all(|saying| saying.class == Some(Class::Habit))
            {
                covered.extend(group.iter().map(|saying| &saying.id));
            }
            if shown.insert(repeat.item.id.clone()) {
                repeats.push(repeat);
            }
        }
        repeats.sort_by_key(|it| {
            Reverse((it.is_insistent, it.conversations, it.count, it.dates.last().copied()))
        });
        Ok(repeats)
    })
}

pub fn is_bare_go_ahead(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.all(|word| GO_AHEAD.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
}

/// A guess from English wording, good only for choosing what to show first.
pub fn is_worded_as_rule(text: &str) -> bool {
    static WORDING: LazyLock<Regex> = LazyLock::new(|| {
        let opening = r"(^|[.!,;] |\b(please|you|we|should|must) )(always|never)\b";
        Regex::new(&format!(r"(?i){opening}|\b(from now on|going forward|must not)\b"))
            .expect("the pattern is fixed")
    });
    !text.trim_end().ends_with('?') && WORDING.is_match(text)
}

fn is_go_ahead(saying: &Saying) -> bool {
    saying.kind == Kind::Directive
        && saying.class.is_none()
        && (is_bare_go_ahead(&saying.body) || saying.words.as_deref().is_some_and(is_bare_go_ahead))
}

/// A plain request or question that was met each time, such as one for a release, is no insistence.
fn is_routine(saying: &Saying) -> bool {
    matches!(saying.kind, Kind::Directive | Kind::Question)
        && saying.class.is_none()
        && matches!(saying.status, Status::Acted | Status::Resolved)
}

/// The subjects that at least `least` sayings have. Most have one, so they are compared as hashes.
fn by_subject<'a>(
    sayings: impl Iterator<Item = &'a Saying>,
    least: usize,
) -> BTreeMap<(Common, String), Vec<&'a Saying>> {
    let keyed =
        |saying| subjects(saying).map(move |(by, subject)| ((by, hashed(&subject)), saying));
    let mut all = Vec::from_iter(sayings.flat_map(keyed));
    all.sort_by_key(|(key, _)| *key);
    let groups = all.chunk_by(|one, next| one.0 == next.0).filter(|group| group.len() >= least);
    BTreeMap::from_iter(groups.filter_map(|group| {
        let ((by, _), first) = group[0];
        let subject = subjects(first).find(|subject| subject.0 == by)?;
        Some((subject, Vec::from_iter(group.iter().map(|(_, saying)| *saying))))
    }))
}

fn subjects(saying: &Saying) -> impl Iterator<Item = (Common, String)> {
    let key = RuleKey::new(&saying.body, saying.resolved_to.as_deref());
    // Decisions, questions and finished requests on one topic are the course of the work.
    let is_unmet = saying.kind == Kind::Directive && saying.status == Status::Open;
    let topic = saying
        .topic
        .as_ref()
        .filter(|_| says_how(saying) || saying.kind == Kind::Correction || is_unmet);
    let subjects = [
        key.key().map(|_| (Common::Key, key.to_string())),
        Some((Common::Body, RuleKey::new(&saying.body, None).to_string())),
        topic.map(|topic| (Common::Topic, topic.trim().to_lowercase())),
    ];
    subjects.into_iter().flatten()
}

fn says_how(saying: &Saying) -> bool {
    matches!(saying.class, Some(Class::Rule | Class::Habit))
}

fn conversations(group: &[&Saying]) -> usize {
    group.iter().map(|saying| &saying.session).collect::<HashSet<_>>().len()
}

fn repeat(index: &Index, by: Common, subject: String, group: &[&Saying]) -> Result<Repeat> {
    let best = group
        .iter()
        .max_by_key(|saying| (saying.is_live, says_how(saying), saying.kind.constrains()));
    let best = best.expect("a group is never empty");
    // Some transcripts hold a message twice, under two ids. It was still said once.
    let mut prompts = group.to_vec();
    prompts.dedup_by_key(|saying| {
        (saying.at, &saying.session, saying.words.as_ref().ok_or(saying.turn))
    });
    Ok(Repeat {
        by,
        subject,
        count: prompts.len(),
        conversations: conversations(group),
        dates: prompts.iter().map(|saying| saying.at).collect(),
        projects: group.iter().filter_map(|saying| saying.project.clone()).collect(),
        item_ids: group.iter().map(|saying| saying.id.clone()).collect(),
        item: views::item(index, &best.id)?,
        is_insistent: by != Common::Topic || group.iter().any(|saying| says_how(saying)),
        rule_id: best.is_live.then(|| best.id.clone()),
    })
}
