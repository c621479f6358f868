//! Which statements are new, moved, gone or back.
//!
//! A statement is held by a commit or, while it is not tracked, by one folder on one machine. Only
//! a descendant of that commit, or that folder, can say that it is gone: an old clone drops nothing.
//! One that moves or returns gets a further record, with one more of `steps`.

use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;

use super::visit::{File, Visit};
use crate::error::{At, Result};
use crate::format::secret;
use crate::index::query::items;
use crate::index::query::rules::written::{self, Known};
use crate::ledger::Ledger;
use crate::ops::import::{ImportFilter, Report};
use crate::record::text::{EXCERPT, excerpt};
use crate::record::{Change, Decision, Prompt, PromptId, RecordId, digest, text_hash};
use crate::sources::instructions::{self, Statement};
use crate::store::{Descent, ProjectRepo, Transaction, disk};

/// How the holder of an untracked statement begins. No commit's id does.
const HERE: &str = "local-";

pub(super) struct Comparison<'a> {
    ledger: &'a Ledger,
    tx: &'a Transaction,
    filter: &'a ImportFilter,
    speaker: Option<String>,
    known: HashMap<PromptId, Known>,
    prompts: Vec<Prompt>,
    changes: Vec<Change>,
    seen: Vec<(String, String, String)>,
}

/// A visit, and how it stands to the holders of statements.
struct Standpoint<'a> {
    visit: &'a Visit,
    project: Option<String>,
    home: String,
    here: String,
    descents: HashMap<String, Descent>,
}

impl Standpoint<'_> {
    fn descent(&mut self, holder: &str) -> Descent {
        let Some(commit) = &self.visit.commit else { return Descent::Behind };
        let ask = || ProjectRepo(&self.visit.top).descent(commit, holder);
        match *self.descents.entry(holder.to_owned()).or_insert_with(ask) {
            // A named file is read from disk, which is later than its commit.
            Descent::Same if self.visit.is_named => Descent::Later,
            descent => descent,
        }
    }
}

impl<'a> Comparison<'a> {
    pub fn new(ledger: &'a Ledger, tx: &'a Transaction, filter: &'a ImportFilter) -> Result<Self> {
        let known =
            written::known(ledger.index())?.into_iter().map(|it| (it.id.clone(), it)).collect();
        let (prompts, changes, seen) = Default::default();
        Ok(Self { ledger, tx, filter, speaker: ledger.speaker()?, known, prompts, changes, seen })
    }

    pub fn take(&mut self, mut visit: Visit, report: &mut Report) -> Result<()> {
        report.files += visit.files.len();
        report.instruction_files += visit.files.len();
        report.refused += if visit.is_named { visit.unread.len() } else { 0 };
        report.problems.append(&mut visit.problems);
        let home = match visit.is_users {
            true => self.speaker.clone().unwrap_or_default(),
            false => instructions::home_of(&visit.place).to_owned(),
        };
        let project = self.ledger.index().project_of(&visit.place)?;
        let here = self.holder_at(&visit.top)?;
        let mut from = Standpoint { visit: &visit, project, home, here, descents: HashMap::new() };

        let mut present: HashMap<PromptId, Vec<(&File, &Statement)>> = HashMap::new();
        for (file, statement) in visit
            .files
            .iter()
            .flat_map(|it| it.document.statements.iter().map(move |one| (it, one)))
        {
            present
                .entry(instructions::id(&from.home, statement))
                .or_default()
                .push((file, statement));
        }
        // The history is read for what is new, and once for each version: a clone may be shallow.
        let seen = (format!("instructions of {}", visit.top.display()), visit.stamp());
        let is_dated = present.keys().all(|id| self.known.contains_key(id))
            && written::stamp(self.ledger.index(), &seen.0)?.as_ref() == Some(&seen.1);
        let first =
            if is_dated || seen.1.is_empty() { HashMap::new() } else { visit.first_written()? };
        self.seen.push((seen.0, seen.1, String::new()));

        for (id, places) in &present {
            let known = self.known.get(id).cloned();
            let rank = |(file, it): &&(&File, &Statement)| {
                (
                    !file.committed.contains(&it.words),
                    known.as_ref().is_none_or(|known| known.file != file.name),
                )
            };
            let (file, statement) = *places.iter().min_by_key(rank).expect("it is somewhere");
            let at = first.get(&statement.words).copied().unwrap_or(file.saved);
            let prompt = self.prompt(&from, id, file, statement, at);
            self.consider(&mut from, prompt, known, report);
        }
        let absent: Vec<_> =
            self.known.values().filter(|it| !present.contains_key(&it.id)).cloned().collect();
        for known in absent {
            if self.is_gone(&mut from, &known) {
                report.vanished += usize::from(self.vanish(&from, known)?);
            }
        }
        Ok(())
    }

    fn prompt(
        &self,
        from: &Standpoint,
        id: &PromptId,
        file: &File,
        statement: &Statement,
        at: Timestamp,
    ) -> Prompt {
        let commit =
            from.visit.commit.as_ref().filter(|_| file.committed.contains(&statement.words));
        let folder =
            instructions::folder_of(&file.name).filter(|it| !it.is_empty() && !from.visit.is_users);
        let limits = folder.map(|it| format!("{it}/")).into_iter().chain(file.document.condition());
        let limits = limits.map(|limit| format!("(Only for {}.)", excerpt(&limit, EXCERPT)));
        let context: Vec<_> = limits.chain([statement.context.clone()]).collect();
        let context = Some(context.join("\n").trim().to_owned()).filter(|it| !it.is_empty());
        let channel = if from.visit.is_users {
            "user"
        } else if commit.is_some() {
            "tracked"
        } else {
            "untracked"
        };
        Prompt {
            id: id.clone(),
            at,
            text_hash: text_hash(&statement.text),
            text_raw: statement.text.clone(),
            context: context.unwrap_or_else(|| format!("(The top of {}.)", file.name)),
            ended: true,
            channel: Some(channel.to_owned()),
            place: from.visit.place.clone(),
            session: format!("{}@{}", file.name, commit.unwrap_or(&from.here)),
            turn: statement.line,
            source: written::SOURCE.to_owned(),
            source_file: file.name.clone(),
            speaker: self.speaker.clone().filter(|_| commit.is_none()),
            text_clean: None,
            reply: None,
            steps: 0,
            replied_at: None,
            machine: None,
            copy_of: None,
            edition: 0,
        }
    }

    fn consider(
        &mut self,
        from: &mut Standpoint,
        mut prompt: Prompt,
        known: Option<Known>,
        report: &mut Report,
    ) {
        if let Some(reason) = self.filter.bars(&prompt, None, from.project.as_deref()) {
            return report.left_out.add(reason, 1);
        }
        match known {
            None => {
                report.imported += 1;
                report.secrets_replaced += secret::replacements(&prompt.text_raw);
                report.projects.add(from.project.as_deref().unwrap_or("(no project)"), 1);
            }
            Some(known) if self.is_news(from, &prompt, &known) => {
                *if known.gone_at.is_some() { &mut report.returned } else { &mut report.moved } +=
                    1;
                prompt.at = prompt.at.min(Timestamp::from_second(known.at).unwrap_or(prompt.at));
                prompt.steps = known.steps + 1;
            }
            Some(_) => return report.already_there += 1,
        }
        self.known.insert(prompt.id.clone(), Known::of(&prompt, from.project.clone()));
        self.prompts.push(prompt);
    }

    /// Whether a statement that the ledger has needs a further record.
    fn is_news(&self, from: &mut Standpoint, prompt: &Prompt, known: &Known) -> bool {
        let is_tracked = !holder(&prompt.session).starts_with(HERE);
        match known.gone_at.as_deref().unwrap_or(holder(&known.session)) {
            local if local.starts_with(HERE) => {
                let has_moved = known.file != prompt.source_file && self.is_gone(from, known);
                known.gone_at.is_some() || is_tracked || has_moved
            }
            // Someone's private copy of a rule that the project dropped is theirs again.
            _ if !is_tracked && !from.visit.is_named => known.gone_at.is_some(),
            commit => match from.descent(commit) {
                // The commit that held it was squashed or rebased away.
                Descent::Diverged => known.gone_at.is_some() || !from.visit.is_named,
                Descent::Later if known.gone_at.is_some() => true,
                Descent::Later if known.file != prompt.source_file => self.is_gone(from, known),
                _ => is_tracked && known.gone_at.is_none() && prompt.at.as_second() < known.at,
            },
        }
    }

    /// Whether this visit may say so of a statement that it did not find in its file.
    fn is_gone(&self, from: &mut Standpoint, known: &Known) -> bool {
        let visit = from.visit;
        let was_read = !visit.is_named || visit.files.iter().any(|file| file.name == known.file);
        if known.gone_at.is_some()
            || known.project != from.project
            || !was_read
            || visit.unread.contains(&known.file)
        {
            return false;
        }
        let is_on_disk = || {
            let document = instructions::read(&visit.top.join(&known.file)).unwrap_or_default();
            document.statements.iter().any(|it| instructions::id(&from.home, it) == known.id)
        };
        match holder(&known.session) {
            local if local == from.here => !is_on_disk(),
            local if local.starts_with(HERE) => visit.is_named && known.speaker == self.speaker,
            commit => from.descent(commit) == Descent::Later,
        }
    }

    /// False if the person undid just this before.
    fn vanish(&mut self, from: &Standpoint, mut known: Known) -> Result<bool> {
        let index = self.ledger.index();
        let (by, at) = (self.ledger.store().user(), self.tx.now());
        // Half of the id says what happened, so that an undo lasts, and half keeps two clones apart.
        let what = format!("ch-{}", &digest(&[known.id.as_str(), &known.steps.to_string()])[..8]);
        if written::was_undone(index, &what)? {
            return Ok(false);
        }
        let id = what + &digest(&[&by, &at.to_string(), &from.here])[..8];
        let commit =
            from.visit.commit.clone().filter(|_| !holder(&known.session).starts_with(HERE));
        let seen_at = commit.unwrap_or_else(|| from.here.clone());
        self.changes.push(Change {
            id: RecordId::try_from(id).expect("it is not blank"),
            decision: Decision::Vanished {
                prompt: known.id.clone(),
                steps: known.steps,
                seen_at: seen_at.clone(),
            },
            about: excerpt(&known.text, EXCERPT),
            why: Some(format!("no longer in {}", known.file)),
            by,
            at,
            seq: items::highest_seq(index)?.saturating_add(1),
        });
        known.gone_at = Some(seen_at);
        self.known.insert(known.id.clone(), known);
        Ok(true)
    }

    /// Two machines may have different files at one path, so each clone of the ledger has a name.
    fn holder_at(&self, top: &Path) -> Result<String> {
        let path = self.ledger.store().private_dir().join("clone-name");
        if !path.exists() {
            disk::replace(&path, digest(&[&Timestamp::now().to_string()]).as_bytes()).at(&path)?;
        }
        let name = std::fs::read_to_string(&path).at(&path)?;
        Ok(format!("{HERE}{}", digest(&[&name, &top.to_string_lossy()])))
    }

    pub fn finish(mut self) -> Result<Vec<(String, String, String)>> {
        crate::ops::review::purge::keep_purged(self.ledger.index(), &mut self.prompts)?;
        self.prompts.sort_by(|a, b| {
            (&a.place, &a.source_file, a.turn).cmp(&(&b.place, &b.source_file, b.turn))
        });
        for file in
            self.prompts.chunk_by(|a, b| (&a.place, &a.source_file) == (&b.place, &b.source_file))
        {
            self.tx.add(&file[0].source_file, file)?;
        }
        self.changes.sort_by(|a, b| a.id.cmp(&b.id));
        self.tx.add("vanished", &self.changes)?;
        Ok(self.seen)
    }
}

fn holder(session: &str) -> &str {
    session.rsplit('@').next().unwrap_or_default()
}
