//! One import: reads changed files in parallel, and commits the prompts that are new.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::filter::{BY_AN_AGENT, ImportFilter};
use super::speaker::Stamp;
use super::twins::HistoryDuplicates;
use super::{Report, instructions, legacy, mend};
use crate::error::Result;
use crate::format::secret;
use crate::ledger::{Ledger, Written};
use crate::ops::corpus;
use crate::ops::skills::loads;
use crate::ops::skills::uses;
use crate::record::{Place, Prompt, PromptId, text};
use crate::sources::{
    self, Corpus, DateOrder, FileDiagnostic, Found, Load, OWN_CALL, Outcome, Reading, Settings,
    Tally,
};
use crate::store::{Message, Transaction};

/// Files are read in batches of about this many bytes, which bounds the memory of a long history.
const BATCH: u64 = 48 << 20;

#[derive(Default)]
pub struct Options<'a> {
    /// Files or folders.
    pub paths: Vec<PathBuf>,
    /// Also read the user's own instruction files, and those of every known project.
    pub finds_instructions: bool,
    /// Another agent wrote the prompts of these conversations.
    pub by_an_agent: bool,
    /// How a plain file writes dates such as 01/02/2026.
    pub date_order: Option<DateOrder>,
    /// Told the bytes that are done, and all that there are.
    pub progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

/// What a file gave when it was last read, so that an unchanged one is accounted for unread.
#[derive(Default, Serialize, Deserialize)]
struct Account {
    is_recognised: bool,
    maybe_plain: bool,
    prompts: usize,
    left_out: Tally,
    unknown_shapes: Tally,
    /// Under another name, the file may have prompts to claim.
    speaker: Option<String>,
}

pub fn import(ledger: &mut Ledger, options: &Options<'_>) -> Result<Written<Report>> {
    let (mut seen, mut prompts_before) = (Vec::new(), 0);
    let lock = ledger.store().lock()?;
    let mut written = ledger.write_locked(&lock, |ledger, tx| {
        let mut run = Run::new(ledger, Some(tx), options)?;
        prompts_before = ledger.index().prompt_count()?;
        run.read_all()?;
        let places = Some(&run.places).filter(|_| options.finds_instructions);
        run.seen.extend(instructions::import(
            ledger,
            tx,
            &run.filter,
            &run.written,
            places,
            &mut run.report,
        )?);
        corpus::requeue_pastes(ledger, tx, &run.mended)?;
        if !run.corpora.is_empty() {
            run.report.legacy = ledger.preview(tx, |after| {
                let corpora = run.corpora.into_iter();
                corpora.map(|(file, corpus)| legacy::report(corpus, &file, after)).collect()
            })?;
        }
        run.report.skill_events =
            loads::record(ledger, tx, &run.skill_loads)? + uses::gather(ledger, tx)?;
        seen = run.seen;
        run.report.claimed = run.stamp.finish(ledger, tx)?;
        let Report { claimed, imported, updated, skill_events, .. } = run.report;
        let subject = match imported {
            0 if claimed > 0 => format!("Name the speaker of {}", text::count(claimed, "prompt")),
            0 if run.report.moved + run.report.returned + run.report.vanished > 0 => {
                "Follow changes to instruction files".to_owned()
            }
            0 if skill_events == tx.written() => {
                format!("Record {}", text::count(skill_events, "skill event"))
            }
            0 if updated == 0 => "Import judgements and links".to_owned(),
            0 => format!("Update the replies to {}", text::count(updated, "prompt")),
            _ => format!("Import {}", text::count(imported, "prompt")),
        };
        tx.describe(Message::new("import", subject));
        Ok::<_, crate::error::Error>(run.report)
    })?;
    if !written.dry_run && ledger.refresh().is_ok() {
        // Only a shortcut for the next import, so a failure here is no failure of this one.
        _ = ledger.index().note_seen(&seen);
        uses::settle(ledger);
        if written.commit.is_some() {
            // Most imports are captures, which nobody waits for.
            _ = ledger.index().empty_log();
        }
        let expected = prompts_before + written.report.imported;
        written.report.joined =
            ledger.index().prompt_count().map_or(0, |now| expected.saturating_sub(now));
    }
    Ok(written)
}

/// The user-role records of an unknown shape in the files that were imported here, by client and version.
pub fn unknown_shapes(ledger: &Ledger) -> Result<Tally> {
    let mut all = Tally::default();
    for (_, account) in ledger.index().seen()?.into_values() {
        all.merge(&serde_json::from_str::<Account>(&account).unwrap_or_default().unknown_shapes);
    }
    Ok(all)
}

/// Each file under `paths` with how many prompts an import would add. It takes no lock.
pub fn unread(ledger: &Ledger, paths: &[PathBuf]) -> Result<Vec<(PathBuf, usize)>> {
    let options = Options { paths: paths.to_vec(), ..Options::default() };
    let mut run = Run::new(ledger, None, &options)?;
    run.read_all()?;
    Ok(run.unread)
}

struct Run<'a> {
    ledger: &'a Ledger,
    /// None when the run only counts.
    tx: Option<&'a Transaction>,
    options: &'a Options<'a>,
    settings: Settings,
    filter: ImportFilter,
    stamp: Stamp,
    /// Each file that has new prompts, with how many.
    unread: Vec<(PathBuf, usize)>,
    /// How far the prompts of this run were read.
    taken: HashMap<PromptId, u32>,
    twins: HistoryDuplicates,
    corpora: Vec<(PathBuf, Corpus)>,
    /// The instruction files at the paths, and the places whose own may be looked for.
    written: Vec<Found>,
    places: BTreeSet<Place>,
    seen: Vec<(String, String, String)>,
    skill_loads: Vec<Load>,
    /// Prompts of the person's that an earlier edition of the readers had stored.
    mended: Vec<PromptId>,
    report: Report,
}

impl<'a> Run<'a> {
    fn new(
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

    fn read_all(&mut self) -> Result<()> {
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
        let readings: Vec<_> =
            batch.par_iter().with_max_len(1).map(|file| sources::read(file, settings)).collect();
        let prompts = readings.iter().flat_map(|outcome| match outcome {
            Ok(Outcome::Read(reading)) => &reading.prompts[..],
            _ => &[],
        });
        let mut places: Vec<Place> = prompts
            .map(|prompt| &prompt.place)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .cloned()
            .collect();
        let projects = self.ledger.index().projects(&places)?;
        self.places.extend(places.iter().cloned());
        let names: HashMap<Place, Option<String>> =
            places.drain(..).map(|place| (place.clone(), projects.name(&place))).collect();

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
            Ok::<_, crate::error::Error>(())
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
