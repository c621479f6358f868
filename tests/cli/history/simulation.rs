//! Three clones with skewed clocks work and exchange commits in a seeded random order.

use std::collections::BTreeMap;

use super::*;
use crate::sandbox::{START, transcript};

#[derive(Clone, Copy, PartialEq)]
enum Exchange {
    Sync,
    /// Plain `git pull` and `git push`. Nobody reverts.
    Git,
}

struct Simulation {
    clones: [Sandbox; 3],
    exchange: Exchange,
    state: u64,
    /// How often each kind of step made a commit.
    done: BTreeMap<&'static str, usize>,
}

impl Simulation {
    fn new(seed: u64, exchange: Exchange) -> Self {
        let first = Sandbox::new();
        first.write("ledger/canon/pin-it.md", skill("pin-it", "Pin it."));
        first.commit_all("Add a skill");
        let remote = first.publish();
        let clones = [clone_of(&remote), clone_of(&remote), first];
        clones[0].clock.set(START - 3 * 86_400);
        clones[1].clock.set(START + 9 * 3_600);
        Self { clones, exchange, state: seed, done: BTreeMap::new() }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (mixed >> 40) as usize % limit
    }

    fn step(&mut self) {
        let [who, kind, a, b] = [3, 18, 1000, 1000].map(|limit| self.below(limit));
        let clone = &self.clones[who];
        let pick = |sql: &str, n: usize| {
            let ids = clone.column(&format!("{sql} ORDER BY 1"));
            ids.get(n % ids.len().max(1)).cloned()
        };
        let item = |n| pick("SELECT id FROM items", n);
        let before = clone.tip();
        let name = match (kind, pick("SELECT id FROM prompts", a), item(a).zip(item(b))) {
            (0 | 1, ..) | (2..=12, None, _) => {
                // Each machine has read a different length of the same transcripts, often mid-turn.
                let session = format!("s{}", a % 3);
                let whole = transcript(
                    &session,
                    "/code/shop",
                    &["Use pnpm.", NOISE, "Keep cents.", "Why?"],
                );
                let part: String = whole.split_inclusive('\n').take(3 + b % 6).collect();
                clone.ok(&["import", &clone.write(&format!("{session}.jsonl"), part)]);
                "import"
            }
            (2..=4, Some(prompt), _) | (5..=8, Some(prompt), None) => {
                let verdict = judgement(&prompt, &format!("Reading {} of clone {who}.", b % 2));
                clone.load(&json!([verdict]), &["--replace"]).expect(0);
                "judge"
            }
            (5 | 6, _, Some((item, _))) => {
                clone.ok(&["mark", &item, ["acted", "dropped", "open"][b % 3], "--reason", "so"]);
                "mark"
            }
            (7 | 8, _, Some((item, other))) => {
                let link =
                    clone.run(&["link", &item, ["supersedes", "conflicts_with"][b % 2], &other]);
                assert!(link.code == 0 || link.stderr.contains("cycle"), "{link}");
                "link"
            }
            (9, ..) => {
                clone.ok(&["skill", "record", "pin-it", ["win", "loss"][b % 2]]);
                "event"
            }
            (10, ..) => {
                clone.ok(&["drop-noise"]);
                "noise"
            }
            (11 | 12, ..) if self.exchange == Exchange::Sync => take_back(clone, kind == 11, a),
            _ => {
                self.exchange(who);
                "exchange"
            }
        };
        *self.done.entry(name).or_default() += usize::from(self.clones[who].tip() != before);
    }

    fn exchange(&self, who: usize) {
        let clone = &self.clones[who];
        if self.exchange == Exchange::Sync {
            clone.ok(&["sync"]);
        } else {
            clone.git(&["pull", "--quiet", "--no-edit", ["--no-rebase", "--rebase"][who % 2]]);
            clone.git(&["push", "--quiet"]);
        }
    }

    fn finish(&self) {
        [0, 1, 2, 0, 1].into_iter().for_each(|who| self.exchange(who));
        let tables = self.clones[0].tables();
        self.clones[0].ok(&["reindex"]);
        for clone in &self.clones {
            assert_eq!(clone.tables(), tables);
            clone.ok(&["check"]);
            clone.assert_sound();
        }
    }
}

/// Takes back any clone's operation, by plain `git revert` or by `undo`.
fn take_back(clone: &Sandbox, plainly: bool, n: usize) -> &'static str {
    let log = clone.json(&["log"]);
    let standing = log.as_array().unwrap().iter().filter(|entry| {
        entry["undone"] == false
            && !["init", "edit", "sync"].iter().any(|it| entry["operation"] == *it)
    });
    let standing = each(&standing.cloned().collect(), "commit");
    match standing.get(n % standing.len().max(1)) {
        Some(commit) if plainly => _ = clone.git(&["revert", "--no-edit", "-Xno-renames", commit]),
        Some(commit) => _ = clone.ok(&["undo", commit]),
        None => {}
    }
    if plainly { "revert" } else { "undo" }
}

/// `HEEDED_SEEDS` asks for a longer run.
fn simulate(exchange: Exchange, kinds: usize) {
    let seeds = std::env::var("HEEDED_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let mut done = BTreeMap::new();
    for seed in 1..=seeds {
        let mut simulation = Simulation { done, ..Simulation::new(seed, exchange) };
        (0..70).for_each(|_| simulation.step());
        simulation.finish();
        done = simulation.done;
    }
    println!("{seeds} seeds, steps that made a commit: {done:?}");
    assert_eq!(done.values().filter(|&&commits| commits > 0).count(), kinds, "{done:?}");
}

#[test]
fn three_clones_that_sync_and_revert_end_with_identical_tables() {
    simulate(Exchange::Sync, 9);
}

#[test]
fn so_do_three_that_use_plain_git_and_never_revert() {
    simulate(Exchange::Git, 7);
}

/// The cases that docs/sharing.md lists. Each ends in a conflict for `git pull`, and not for `sync`.
#[test]
fn plain_git_takes_a_revert_for_a_rename_and_sync_does_not() {
    for empties_a_folder in [false, true] {
        let a = Sandbox::new();
        let ids = a.say("a", &["One.", "Two.", "Three.", "Four."]);
        let all: Value = ids[..3].iter().map(|id| judgement(id, "A rule.")).collect();
        a.load(&all, &[]).expect(0);
        let b = clone_of(&a.publish());
        a.git(&["revert", "--no-edit", "HEAD"]);
        a.clock.set(START + 86_400);
        a.load(&all, &[]).expect(0);
        a.ok(&["sync"]);
        if empties_a_folder {
            b.load(&json!([judgement(&ids[3], "Another.")]), &[]).expect(0);
        } else {
            b.git(&["revert", "--no-edit", "HEAD"]);
        }
        let setting = if empties_a_folder { "conflict" } else { "false" };
        let pull =
            b.try_git(&["-c", &format!("merge.directoryRenames={setting}"), "pull", "--no-rebase"]);
        pull.expect(1).says(if empties_a_folder { "file location" } else { "rename/delete" });
        b.git(&["merge", "--abort"]);
        b.ok(&["sync"]);
        assert_eq!(b.live().len(), 3 + usize::from(empties_a_folder));
    }
}
