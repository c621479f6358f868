//! One import: reads changed files in parallel, and commits the prompts that are new.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::files::{self, Found};
use super::report::Tally;
use super::{Problem, Reading, Report, Settings};
use crate::corpus::Markers;
use crate::error::{At, Result};
use crate::format::config::{Config, Globs};
use crate::format::{layout, secret};
use crate::ledger::{Ledger, Written};
use crate::record::{Place, Prompt, PromptId, text};
use crate::store::{Message, Transaction};

/// Files are read in batches of about this many bytes, which bounds the memory of a long history.
const BATCH: u64 = 48 << 20;
const BY_AN_AGENT: &str = "HEEDED_ORIGIN=agent";

#[derive(Default)]
pub struct Options<'a> {
    /// Files or folders.
    pub paths: Vec<PathBuf>,
    /// Another agent wrote the prompts of these conversations.
    pub by_an_agent: bool,
    /// Told the bytes that are done, and all that there are.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

/// What a file gave when it was last read, so that an unchanged one is accounted for unread.
#[derive(Default, Serialize, Deserialize)]
struct Account {
    is_recognised: bool,
    prompts: usize,
    left_out: Tally,
}

pub fn import(ledger: &mut Ledger, options: &Options<'_>) -> Result<Written<Report>> {
    let mut seen = Vec::new();
    let lock = ledger.store().lock()?;
    let written = ledger.write_locked(&lock, |ledger, tx| {
        let mut run = Run::new(ledger, tx, options)?;
        run.read_all()?;
        seen = run.seen;
        let Report { imported, updated, .. } = run.report;
        let subject = match imported {
            0 => format!("Update the replies to {}", text::count(updated, "prompt")),
            _ => format!("Import {}", text::count(imported, "prompt")),
        };
        tx.describe(Message::new("import", subject));
        Ok::<_, crate::error::Error>(run.report)
    })?;
    if !written.dry_run && ledger.refresh().is_ok() {
        // Only a shortcut for the next import, so a failure here is no failure of this one.
        _ = ledger.index().note_seen(&seen);
    }
    Ok(written)
}

struct Run<'a> {
    ledger: &'a Ledger,
    tx: &'a Transaction,
    options: &'a Options<'a>,
    settings: Settings,
    exclusions: Vec<Globs>,
    /// Whether the work tree's config is the committed one, on which `seen` depends.
    may_remember: bool,
    /// How far the prompts of this run were read.
    taken: HashMap<PromptId, u32>,
    seen: Vec<(String, String, String)>,
    report: Report,
}

impl<'a> Run<'a> {
    fn new(ledger: &'a Ledger, tx: &'a Transaction, options: &'a Options<'a>) -> Result<Self> {
        let config = ledger.config()?;
        let settings = Settings { limits: config.limits, markers: Markers::new(&config.noise) };
        // An exclusion counts as soon as it is saved: what git has been given, it never forgets.
        let committed = ledger.read(layout::CONFIG)?;
        let saved = ledger
            .store()
            .read_uncommitted(layout::CONFIG)?
            .filter(|saved| Some(saved) != committed.as_ref());
        let saved = saved
            .map(|saved| Config::parse(&saved))
            .transpose()
            .at(ledger.store().dir().join(layout::CONFIG))?;
        let may_remember = saved.is_none();
        let exclusions =
            saved.into_iter().chain([config]).map(|config| config.projects.exclude).collect();
        Ok(Self {
            ledger,
            tx,
            options,
            settings,
            exclusions,
            may_remember,
            taken: HashMap::new(),
            seen: Vec::new(),
            report: Report::default(),
        })
    }

    fn read_all(&mut self) -> Result<()> {
        let seen = self.ledger.index().seen()?;
        let mut changed = Vec::new();
        for file in files::find(&self.options.paths, &mut self.report.problems)? {
            let known =
                seen.get(&*file.path.to_string_lossy()).filter(|(stamp, _)| *stamp == file.stamp);
            match known.and_then(|(_, account)| serde_json::from_str::<Account>(account).ok()) {
                Some(account) if account.is_recognised || !file.is_named => {
                    self.report.already_there += account.prompts;
                    self.count(&account);
                }
                _ => changed.push(file),
            }
        }
        let total = changed.iter().map(|file| file.size).sum();
        let (mut rest, mut done) = (changed.as_slice(), 0);
        while !rest.is_empty() {
            let start = done;
            let fits = |file: &&Found| {
                done - start < BATCH && {
                    done += file.size;
                    true
                }
            };
            let length = rest.iter().take_while(fits).count();
            self.read_batch(rest.split_off(..length).unwrap_or_default())?;
            self.options.progress.inspect(|progress| progress(done, total));
        }
        Ok(())
    }

    fn read_batch(&mut self, batch: &[Found]) -> Result<()> {
        let settings = &self.settings;
        let readings: Vec<_> = batch
            .par_iter()
            .with_max_len(1)
            .map(|file| files::read(&file.path, settings))
            .collect();
        let prompts = readings.iter().flatten().flatten().flat_map(|reading| &reading.prompts);
        let mut places: Vec<Place> = prompts
            .map(|prompt| &prompt.place)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .cloned()
            .collect();
        let projects = self.ledger.index().projects(&places)?;
        let names: HashMap<Place, Option<String>> =
            places.drain(..).map(|place| (place.clone(), projects.name(&place))).collect();

        let mut conversations = BTreeMap::new();
        self.ledger.index().consistently(|| {
            for (file, reading) in batch.iter().zip(readings) {
                match reading {
                    Ok(reading) => self.take(file, reading, &names, &mut conversations)?,
                    Err(error) => self.report.problems.push(Problem::new(&file.path, None, error)),
                }
            }
            Ok::<_, crate::error::Error>(())
        })?;
        let tx = self.tx;
        conversations
            .into_par_iter()
            .try_for_each(|(slug, prompts): (String, Vec<Prompt>)| tx.add(&slug, &prompts))
    }

    fn take(
        &mut self,
        file: &Found,
        reading: Option<Reading>,
        projects: &HashMap<Place, Option<String>>,
        conversations: &mut BTreeMap<String, Vec<Prompt>>,
    ) -> Result<()> {
        let is_recognised = reading.is_some();
        let Reading { prompts, left_out, problems, skill_loads } = reading.unwrap_or_default();
        let mut account = Account { is_recognised, prompts: 0, left_out };
        let is_model_call = prompts.iter().any(is_model_call);
        let mut is_excluded = false;
        for mut prompt in prompts {
            let project = projects[&prompt.place].as_deref();
            let reason = match () {
                _ if is_model_call => Some("heeded's own model call"),
                _ if self.is_excluded(&prompt.place, project) => Some("excluded project"),
                _ => self.gone(&prompt.id)?,
            };
            if let Some(reason) = reason {
                is_excluded = true;
                account.left_out.add(reason, 1);
                continue;
            }
            account.prompts += 1;
            match self.steps_known(&prompt.id)? {
                Some(steps) if steps >= prompt.steps => {
                    self.report.already_there += 1;
                    continue;
                }
                Some(_) if self.taken.contains_key(&prompt.id) => self.report.already_there += 1,
                Some(_) => self.report.updated += 1,
                None => {
                    self.report.imported += 1;
                    self.report.projects.add(project.unwrap_or("(no project)"), 1);
                    self.report.secrets_replaced += [&prompt.text_raw]
                        .into_iter()
                        .chain(&prompt.reply)
                        .map(|text| secret::replacements(text))
                        .sum::<usize>();
                }
            }
            self.taken.insert(prompt.id.clone(), prompt.steps);
            let slug = format!("{}-{}", prompt.source, prompt.session);
            let conversation: &mut Vec<Prompt> = conversations.entry(slug).or_default();
            let by_an_agent = match conversation.last() {
                Some(earlier) => earlier.machine.as_deref() == Some(BY_AN_AGENT),
                None => self.options.by_an_agent || self.was_by_an_agent(&prompt.session)?,
            };
            prompt.machine = by_an_agent.then(|| BY_AN_AGENT.to_owned()).or(prompt.machine);
            conversation.push(prompt);
        }
        self.report.skill_loads.extend(skill_loads.into_iter().filter(|_| !is_excluded));
        self.count(&account);
        if !is_recognised && file.is_named {
            self.report.problems.push(Problem::new(
                &file.path,
                None,
                "this is not a format that heeded knows",
            ));
        }
        if self.may_remember {
            let account = serde_json::to_string(&account).expect("an account is plain data");
            self.seen.push((file.path.to_string_lossy().into_owned(), file.stamp.clone(), account));
        }
        let problems = problems
            .into_iter()
            .map(|fault| Problem::new(&file.path, Some(fault.line), fault.message));
        self.report.problems.extend(problems);
        Ok(())
    }

    fn count(&mut self, account: &Account) {
        self.report.left_out.merge(&account.left_out);
        *if account.is_recognised {
            &mut self.report.files
        } else {
            &mut self.report.unrecognised
        } += 1;
    }

    fn is_excluded(&self, place: &Place, project: Option<&str>) -> bool {
        let names = [&place.cwd, &place.root, &place.remote, &place.project].map(Option::as_deref);
        let mut names = names.into_iter().chain([project]).flatten();
        names.any(|name| self.exclusions.iter().any(|globs| globs.matches(name)))
    }

    fn gone(&self, id: &PromptId) -> Result<Option<&'static str>> {
        let kind: Option<String> =
            self.ledger.index().row("SELECT kind FROM _gone WHERE id = ?1", [id])?;
        Ok(kind.map(|kind| if kind == "purged" { "purged" } else { "undone" }))
    }

    fn steps_known(&self, id: &PromptId) -> Result<Option<u32>> {
        let indexed: Option<Option<u32>> =
            self.ledger.index().row("SELECT max(steps) FROM _prompts WHERE id = ?1", [id])?;
        Ok(indexed.flatten().max(self.taken.get(id).copied()))
    }

    /// A hook saw the variable once. A later import of the same conversation does not.
    fn was_by_an_agent(&self, session: &str) -> Result<bool> {
        let sql = "SELECT count(*) FROM prompts WHERE session = ?1 AND machine = ?2";
        Ok(self.ledger.index().count(sql, [session, BY_AN_AGENT])? > 0)
    }
}

/// An agent that is run by `--model-command` keeps a transcript of the request.
fn is_model_call(prompt: &Prompt) -> bool {
    ["{\"task\":\"judge\",\"system\":", "{\"task\":\"librarian\",\"system\":"]
        .iter()
        .any(|start| prompt.text_raw.starts_with(start))
}
