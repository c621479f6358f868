//! What the ledger says about a prompt before it is taken: kept out, known already, or new.

use std::collections::HashMap;

use crate::error::{At, Result};
use crate::format::config::{Config, Globs};
use crate::format::layout;
use crate::index::{Index, fold};
use crate::ledger::Ledger;
use crate::ops::corpus::tombstones::Tombstones;
use crate::record::{Place, Prompt, PromptId};

pub(super) const BY_AN_AGENT: &str = "HEEDED_ORIGIN=agent";

pub(super) struct ImportFilter<'a> {
    index: &'a Index,
    exclusions: Vec<Globs>,
    /// The ids and the moments of the prompts that were purged or undone, with which of the two.
    gone: HashMap<PromptId, String>,
    pub tombstones: Tombstones,
    /// Whether the work tree's config is the committed one.
    pub is_settled: bool,
}

/// Whether what is said in the folder `cwd` must stay out of the ledger.
pub fn is_excluded(ledger: &Ledger, cwd: &str) -> Result<bool> {
    let place = crate::store::locate(cwd);
    let project = ledger.index().project_of(&place)?;
    Ok(ImportFilter::new(ledger, ledger.config()?)?.is_excluded(&place, project.as_deref()))
}

impl<'a> ImportFilter<'a> {
    pub fn new(ledger: &'a Ledger, config: Config) -> Result<Self> {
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
        let gone = index.rows("SELECT id, kind FROM _gone ORDER BY kind DESC", ())?;
        let (gone, tombstones) = (gone.into_iter().collect(), Tombstones::of(index)?);
        Ok(Self { index, exclusions, gone, tombstones, is_settled })
    }

    /// Why the prompt must stay out of the ledger, if it must.
    pub fn bars(&self, prompt: &Prompt, project: Option<&str>) -> Option<&'static str> {
        if self.is_excluded(&prompt.place, project) {
            Some("excluded project")
        } else if prompt.place.cwd.as_deref().is_some_and(crate::ops::skills::ab::is_workspace) {
            Some("a trial of a skill")
        } else if self.tombstones.cover(prompt) {
            Some("purged")
        } else {
            let kind = self.gone.get(&prompt.id).or_else(|| self.fate_of_its_twin(prompt))?;
            Some(if kind == "purged" { "purged" } else { "undone" })
        }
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

    /// How far the ledger has read this prompt's reply. None if it lacks the prompt.
    pub fn steps_known(&self, id: &PromptId) -> Result<Option<u32>> {
        Ok(self.index.row("SELECT max(steps) FROM _prompts WHERE id = ?1", [id])?.flatten())
    }

    /// A hook saw the variable once. A later import of the same conversation does not.
    pub fn was_by_an_agent(&self, session: &str) -> Result<bool> {
        let sql = "SELECT count(*) FROM prompts WHERE session = ?1 AND machine = ?2";
        Ok(self.index.count(sql, [session, BY_AN_AGENT])? > 0)
    }
}

/// An agent that is run by `--model-command` keeps a transcript of the request.
pub(super) fn is_model_call(prompt: &Prompt) -> bool {
    ["{\"task\":\"judge\",\"system\":", "{\"task\":\"librarian\",\"system\":"]
        .iter()
        .any(|start| prompt.text_raw.starts_with(start))
}
