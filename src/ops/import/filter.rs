//! What the ledger says about a prompt before it is taken: kept out, known already, or new.

use std::collections::HashMap;

use crate::error::{At, Result};
use crate::format::config::{Config, Globs};
use crate::format::layout;
use crate::index::fold;
use crate::ledger::Ledger;
use crate::ops::corpus::tombstones::Tombstones;
use crate::record::{Place, Prompt, PromptId};

/// A hook sees the variable once, and a later import of the same conversation does not.
pub(super) const BY_AN_AGENT: &str = "HEEDED_ORIGIN=agent";

pub struct ImportFilter {
    exclusions: Vec<Globs>,
    /// The ids and the moments of the prompts that were purged or undone, with which of the two.
    gone: HashMap<PromptId, String>,
    pub tombstones: Tombstones,
    /// Whether the work tree's config is the committed one.
    pub is_settled: bool,
}

impl ImportFilter {
    pub fn new(ledger: &Ledger, config: Config) -> Result<Self> {
        // An exclusion counts as soon as it is saved: what git has been given, it never forgets.
        let committed = ledger.read(layout::CONFIG)?;
        let saved = ledger.store().read_uncommitted(layout::CONFIG)?;
        let saved = saved.filter(|saved| Some(saved) != committed.as_ref());
        let saved = saved.map(|saved| Config::parse(&saved)).transpose();
        let saved = saved.at(ledger.store().dir().join(layout::CONFIG))?;
        let is_settled = saved.is_none();
        let exclusions =
            saved.into_iter().chain([config]).map(|config| config.projects.exclude).collect();
        let index = ledger.index();
        let gone = index.gone_prompts()?;
        let (gone, tombstones) = (gone.into_iter().collect(), Tombstones::of(index)?);
        Ok(Self { exclusions, gone, tombstones, is_settled })
    }

    /// Why the prompt must stay out of the ledger, if it must.
    pub fn bars(
        &self,
        prompt: &Prompt,
        former: Option<&PromptId>,
        project: Option<&str>,
    ) -> Option<&'static str> {
        if let Some(reason) = self.keeps_out(&prompt.place, project) {
            Some(reason)
        } else if self.tombstones.cover(prompt) {
            Some("purged")
        } else {
            let mut ids = [Some(&prompt.id), former, prompt.copy_of.as_ref()].into_iter().flatten();
            let kind =
                ids.find_map(|id| self.gone.get(id)).or_else(|| self.fate_of_its_twin(prompt))?;
            Some(if kind == "purged" { "purged" } else { "undone" })
        }
    }

    /// Why nothing that happened in this place may enter the ledger, if nothing may.
    pub fn keeps_out(&self, place: &Place, project: Option<&str>) -> Option<&'static str> {
        let is_trial = place.cwd.as_deref().is_some_and(crate::ops::skills::ab::is_workspace);
        let excluded = self.is_excluded(place, project).then_some("excluded project");
        excluded.or(is_trial.then_some("a trial of a skill"))
    }

    pub fn has_exclusions(&self) -> bool {
        self.exclusions.iter().any(|globs| !globs.is_empty())
    }

    /// Whether a project was excluded after these words were imported. No model hears of it.
    pub fn withholds(
        &self,
        project: &Option<String>,
        cwd: &Option<String>,
        remote: &Option<String>,
    ) -> bool {
        let place = Place { cwd: cwd.clone(), remote: remote.clone(), ..Place::default() };
        self.keeps_out(&place, project.as_deref()).is_some()
    }

    /// A prompt history or an earlier corpus repeats a transcript under other ids.
    fn fate_of_its_twin(&self, prompt: &Prompt) -> Option<&String> {
        if fold::rank(&prompt.source) == 0 || self.gone.is_empty() {
            return None;
        }
        let (at, reach) = (prompt.at.as_second(), fold::AT_ONCE.cast_signed());
        (at - reach..=at + reach).find_map(|at| self.gone.get(&fold::moment(&prompt.session, at)))
    }

    fn is_excluded(&self, place: &Place, project: Option<&str>) -> bool {
        let names = [&place.cwd, &place.root, &place.remote, &place.project].map(Option::as_deref);
        let mut names = names.into_iter().chain([project]).flatten();
        names.any(|name| self.exclusions.iter().any(|globs| globs.matches(name)))
    }
}
