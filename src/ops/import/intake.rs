//! Sorts the prompts of changed files into new, known and barred, and accounts for every record.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::filter::{BY_AN_AGENT, ImportFilter};
use super::speaker::Stamp;
use super::twins::HistoryDuplicates;
use super::{Options, Report, batches, legacy, mend};
use crate::error::{Error, Result};
use crate::format::secret;
use crate::ledger::Ledger;
use crate::record::{Place, Prompt, PromptId};
use crate::sources::{
    self, Corpus, FileDiagnostic, Found, Load, OWN_CALL, Outcome, Reading, Settings, Tally,
};
use crate::store::Transaction;

/// What a file gave when it was last read, so that an unchanged one is accounted for unread.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Account {
    is_recognised: bool,
    maybe_plain: bool,
    prompts: usize,
    left_out: Tally,
    pub unknown_shapes: Tally,
    /// Under another name, the file may have prompts to claim.
    speaker: Option<String>,
}

pub(super) struct Intake<'a> {
    ledger: &'a Ledger,
    /// None when the run only counts.
    tx: Option<&'a Transaction>,
    options: &'a Options<'a>,
    settings: Settings,
    pub filter: ImportFilter,
    pub stamp: Stamp,
    /// Each file that has new prompts, with how many.
    pub unread: Vec<(PathBuf, usize)>,
    /// How far the prompts of this run were read.
    taken: HashMap<PromptId, u32>,
    twins: HistoryDuplicates,
    pub corpora: Vec<(PathBuf, Corpus)>,
    /// The instruction files at the paths, and the places whose own may be looked for.
    pub written: Vec<Found>,
    pub places: BTreeSet<Place>,
    pub seen: Vec<(String, String, String)>,
    pub skill_loads: Vec<Load>,
    /// Prompts of the person's that an earlier edition of the readers had stored.
    pub mended: Vec<PromptId>,
    pub report: Report,
}

impl<'a> Intake<'a> {
    pub fn new(
        ledger: &'a Ledger,
        tx: Option<&'a Transaction>,
        options: &'a Options<'a>,
    ) -> Result<Self> {
        let config = ledger.config()?;
        let mut settings = Settings::new(&config);
        settings.date_order = options.date_order;
        Ok(Self {
            ledger,
            tx,
            options,
            settings,
            filter: ImportFilter::new(ledger, config)?,
            stamp: Stamp::new(ledger)?,
            unread: Vec::new(),
            taken: HashMap::new(),
            twins: HistoryDuplicates::default(),
            corpora: Vec::new(),
            written: Vec::new(),
            places: BTreeSet::new(),
            seen: Vec::new(),
            skill_loads: Vec::new(),
            mended: Vec::new(),
            report: Report::default(),
        })
    }

    pub fn read_all(&mut self) -> Result<()> {
        let seen = self.ledger.index().seen()?;
        let mut changed = Vec::new();
        for file in sources::find(&self.options.paths, &mut self.report.problems)? {
            if crate::sources::instructions::is_file(&file.path, file.is_named) {
                // One that lies among an agent's transcripts is nobody's instructions.
                self.written.extend((!self.options.finds_instructions).then_some(file));
                continue;
            }
            let known =
                seen.get(&*file.path.to_string_lossy()).filter(|(stamp, _)| *stamp == file.stamp);
            match known.and_then(|(_, account)| serde_json::from_str::<Account>(account).ok()) {
                Some(account) if account.is_recognised && account.speaker != self.stamp.speaker => {
                    changed.push(file)
                }
                Some(account) if account.is_recognised || !file.is_named => {
                    self.report.already_there += account.prompts;
                    self.count(&account);
                }
                _ => changed.push(file),
            }
        }
        let (settings, total) = (self.settings.clone(), changed.iter().map(|it| it.size).sum());
        let mut done = 0;
        batches::read(&changed, &settings, |batch, readings| {
            self.take_batch(batch, readings)?;
            done += batch.iter().map(|file| file.size).sum::<u64>();
            self.options.progress.inspect(|progress| progress(done, total));
            Ok(())
        })
    }

    fn take_batch(&mut self, batch: &[Found], readings: batches::Readings) -> Result<()> {
        let prompts = readings.iter().flat_map(|outcome| match outcome {
            Ok(Outcome::Read(reading)) => &reading.prompts[..],
            _ => &[],
        });
        let places = BTreeSet::from_iter(prompts.map(|prompt| &prompt.place));
        self.places.extend(places.iter().copied().cloned());
        let projects =
            self.ledger.index().projects(&Vec::from_iter(self.places.iter().cloned()))?;
        let names: HashMap<Place, Option<String>> =
            places.into_iter().map(|place| (place.clone(), projects.name(place))).collect();

        let mut conversations = BTreeMap::new();
        self.ledger.index().consistently(|| {
            for (file, reading) in batch.iter().zip(readings) {
                match reading {
                    Ok(Outcome::Read(reading)) => {
                        self.take(file, *reading, &names, &mut conversations)?
                    }
                    Ok(Outcome::Unknown(why)) => self.pass_over(file, why),
                    Err(error) => {
                        self.report.refused += usize::from(file.is_named);
                        self.report.problems.push(FileDiagnostic::new(&file.path, None, error));
                    }
                }
            }
            Ok::<_, Error>(())
        })?;
        let Some(tx) = self.tx else { return Ok(()) };
        conversations
            .into_par_iter()
            .try_for_each(|(slug, prompts): (String, Vec<Prompt>)| tx.add(&slug, &prompts))
    }

    fn take(
        &mut self,
        file: &Found,
        reading: Reading,
        projects: &HashMap<Place, Option<String>>,
        conversations: &mut BTreeMap<String, Vec<Prompt>>,
    ) -> Result<()> {
        let Reading {
            mut prompts,
            left_out,
            problems,
            is_refused,
            skill_loads,
            corpus,
            former_ids,
            unknown_shapes,
            ..
        } = reading;
        self.filter.tombstones.silence_echoes(&mut prompts);
        crate::ops::review::purge::keep_purged(self.ledger.index(), &mut prompts)?;
        self.stamp.claim(self.ledger, &file.path, &prompts)?;
        let speaker = self.stamp.speaker.clone();
        let mut account = Account {
            is_recognised: true,
            left_out,
            unknown_shapes,
            speaker,
            ..Account::default()
        };
        let model_calls: HashSet<String> = prompts
            .iter()
            .filter(|prompt| prompt.turn == 0 && prompt.machine.as_deref() == Some(OWN_CALL))
            .map(|prompt| prompt.session.clone())
            .collect();
        let twins = self.twins.of(&prompts, self.ledger.index())?;
        let (mut withheld, before) = (HashSet::new(), self.report.imported);
        let last = prompts.last().map(|prompt| prompt.id.clone());
        for mut prompt in prompts {
            let project = projects[&prompt.place].as_deref();
            let former = former_ids.get(&prompt.id);
            let stored = self.ledger.index().stored_prompt(&prompt.id)?;
            // One that an earlier release let in is written again, as a machine's.
            let is_own_call =
                corpus.is_none() && stored.is_none() && model_calls.contains(&prompt.session);
            let reason = is_own_call
                .then_some(OWN_CALL)
                .or_else(|| self.filter.bars(&prompt, former, project));
            if let Some(reason) = reason {
                withheld.insert(prompt.id);
                account.left_out.add(reason, 1);
                continue;
            }
            account.prompts += 1;
            let taken = self.taken.get(&prompt.id).copied();
            let is_over = last.as_ref() != Some(&prompt.id);
            let is_mended = stored.as_ref().is_some_and(|stored| stored.edition < prompt.edition);
            let is_news = stored.map(|stored| mend::follows(&mut prompt, stored, is_over));
            let is_known = taken.is_some_and(|steps| steps >= prompt.steps)
                || is_news.map_or(twins.contains(&prompt.id), |is_news| !is_news);
            match is_news {
                _ if is_known => {
                    self.report.already_there += 1;
                    continue;
                }
                _ if taken.is_some() => self.report.already_there += 1,
                Some(_) => self.report.updated += 1,
                None => {
                    self.stamp.apply(&mut prompt);
                    self.twins.add(&prompt);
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
                None => {
                    self.options.by_an_agent
                        || self.ledger.index().has_flag(&prompt.session, BY_AN_AGENT)?
                }
            };
            prompt.machine = by_an_agent.then(|| BY_AN_AGENT.to_owned()).or(prompt.machine);
            self.mended
                .extend(is_mended.then(|| prompt.id.clone()).filter(|_| prompt.machine.is_none()));
            if let Some(former) = former {
                let stored = self.ledger.index().stored_prompt(former)?;
                conversation
                    .extend(stored.and_then(|stored| mend::as_copy(&mut prompt, former, stored)));
            }
            conversation.push(prompt);
        }
        self.skill_loads.extend(skill_loads.into_iter().filter(|_| withheld.is_empty()));
        self.count(&account);
        self.report.refused += usize::from(is_refused);
        let new = self.report.imported - before;
        self.unread.extend((new > 0).then(|| (file.path.clone(), new)));
        match corpus {
            // Its write-ahead log changes without its stamp, so a database is always read.
            Some(mut corpus) => {
                self.tx
                    .map(|tx| legacy::add(&mut corpus, self.ledger.index(), tx, &withheld))
                    .transpose()?;
                self.corpora.push((file.path.clone(), corpus));
            }
            None if is_refused => {}
            None => self.remember(file, &account),
        }
        let problems = problems
            .into_iter()
            .map(|found| FileDiagnostic::new(&file.path, Some(found.line), found.message));
        self.report.problems.extend(problems);
        Ok(())
    }

    fn pass_over(&mut self, file: &Found, why: &str) {
        let account = Account { maybe_plain: why == sources::LOOKS_PLAIN, ..Account::default() };
        self.count(&account);
        self.remember(file, &account);
        self.report
            .problems
            .extend(file.is_named.then(|| FileDiagnostic::new(&file.path, None, why)));
    }

    fn remember(&mut self, file: &Found, account: &Account) {
        if self.filter.is_settled {
            let account = serde_json::to_string(account).expect("an account is plain data");
            self.seen.push((file.path.to_string_lossy().into_owned(), file.stamp.clone(), account));
        }
    }

    fn count(&mut self, account: &Account) {
        self.report.left_out.merge(&account.left_out);
        self.report.unknown_shapes.merge(&account.unknown_shapes);
        self.report.maybe_plain += usize::from(account.maybe_plain);
        *if account.is_recognised {
            &mut self.report.files
        } else {
            &mut self.report.unrecognised
        } += 1;
    }
}
