use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::sandbox::{Sandbox, transcript};

/// More cases than the default few: `PROPTEST_CASES=200 cargo test properties`.
fn config(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..Default::default()
    }
}

/// Makes one operation. Many are refused or change nothing, which is part of the test.
fn operate(sandbox: &Sandbox, (kind, a, b, on_branch): &(u8, Index, Index, bool)) {
    let pick = |sql: &str, n: &Index| {
        Some(sandbox.column(sql))
            .filter(|ids| !ids.is_empty())
            .map_or("none".into(), |ids| n.get(&ids).clone())
    };
    let item = |n| pick("SELECT id FROM items ORDER BY id", n);
    let prompt = |n| pick("SELECT id FROM prompts ORDER BY id", n);
    let branch: &[&str] = if *on_branch { &["--branch", "side"] } else { &[] };
    let run = |args: &[&str]| assert!(sandbox.run(&[args, branch].concat()).code < 2, "{args:?}");
    match kind {
        0 | 1 => {
            let (session, folder) =
                a.get(&[("a", "/srv/shop"), ("b", "/srv/shop/web"), ("c", "/srv/blog")]);
            let text = transcript(session, folder, &["Tabs.", "Supervisor loop tick", "Spaces."]);
            let lines: String = text.split_inclusive('\n').take(1 + b.index(6)).collect();
            run(&["import", &sandbox.write(&format!("{session}.jsonl"), lines)]);
        }
        2..=4 => {
            let rule = |body| json!({"kind": "parameter", "body": body, "weight": "hard"});
            let drop = json!({"kind": "thought", "body": "x", "weight": "retracted", "status": "dropped", "status_reason": "x"});
            let items =
                b.get(&[json!([rule("A")]), json!([rule("A"), rule("B")]), json!([drop])]).clone();
            let text_clean = (b.index(2) == 0).then_some("Cleaned.");
            sandbox.load(
                &json!([{"prompt_id": prompt(a), "text_clean": text_clean, "items": items}]),
                &[&["--replace"], branch].concat(),
            );
        }
        5 => run(&["drop-noise"]),
        6 => {
            run(&["mark", &item(a), b.get::<&str>(&["acted", "dropped", "open"]), "--reason", "x"])
        }
        7 => run(&["weigh", &item(a), b.get::<&str>(&["retracted", "preference", "hard"])]),
        8 => run(&["scope", &item(a), b.get::<&str>(&["global", "project"])]),
        9 | 10 => run(&["link", &item(a), "supersedes", &item(b)]),
        11 => run(&[
            "unlink",
            &pick("SELECT item_id FROM links", a),
            "supersedes",
            &pick("SELECT other_item_id FROM links", a),
        ]),
        12 => run(&["restore", &prompt(a)]),
        13 => run(&["projects", "--alias", "store", a.get::<&str>(&["/srv/shop", "/srv/blog"])]),
        14 | 15 => {
            let commits = sandbox.git(&["rev-list", "--no-merges", "--min-parents=1", "HEAD"]);
            let commits: Vec<&str> = commits.lines().chain(["none"]).collect();
            if sandbox.try_git(&["revert", "--no-edit", a.get::<&str>(&commits)]).code != 0 {
                sandbox.try_git(&["revert", "--abort"]);
            }
        }
        _ => match sandbox.try_git(&["merge", "--no-edit", "side"]).code {
            0 => drop(sandbox.git(&["branch", "-d", "side"])),
            _ => drop(sandbox.try_git(&["merge", "--abort"])),
        },
    }
}

proptest! {
    #![proptest_config(config(4))]

    #[test]
    fn the_incremental_index_equals_a_rebuilt_one(
        operations in prop::collection::vec((0..18_u8, any::<Index>(), any::<Index>(), prop::bool::weighted(0.25)), 45),
    ) {
        let sandbox = Sandbox::new();
        sandbox.rules("first", &["One.", "Two."]);
        let (cache, aside) = (sandbox.ledger.join(".heeded"), sandbox.root.join("aside"));
        for some in operations.chunks(9) {
            some.iter().for_each(|operation| operate(&sandbox, operation));
            let incremental = sandbox.tables();
            fs::rename(&cache, &aside).unwrap();
            prop_assert_eq!(sandbox.tables(), incremental);
            fs::remove_dir_all(&cache).and_then(|()| fs::rename(&aside, &cache)).unwrap();
        }
        sandbox.assert_sound();
    }

    #[test]
    fn any_words_come_back_exactly(texts in prop::collection::vec("(\\PC|[\\x00-\\x20:#'\"*&!|>-]|yes|~){0,12}[a-z][ \n]{0,2}", 100)) {
        let sandbox = Sandbox::new();
        sandbox.rules("s", &texts.iter().map(String::as_str).collect::<Vec<_>>());
        fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
        prop_assert_eq!(&sandbox.column("SELECT text_raw FROM prompts ORDER BY turn"), &texts);
        prop_assert_eq!(&sandbox.column("SELECT body FROM live_parameters ORDER BY at"), &texts);
    }
}
