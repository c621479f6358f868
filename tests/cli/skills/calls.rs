use super::*;

/// `skills` skills, each on a subject of its own, and `candidates` about every fourth subject.
fn crowded(skills: usize, candidates: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for n in 0..skills {
        let description = format!(
            "How to build, test and release the widget{n}x service when its checks fail in CI"
        );
        sandbox.save_skill(
            &format!("skill-{n}"),
            &description,
            &format!("BODY-MARKER of skill {n}."),
        );
    }
    for n in 0..candidates {
        let filler = ["Check the lockfile first. ", "先にロックファイルを確認する。"][n % 2]
            .repeat(n % 100 + 1);
        // Names run against dates, so that only the dates can give the order.
        let text =
            format!("---\ncreated_at: {}\n---\nOn widget{}x. {filler}", 1_770_000_000 + n, 4 * n);
        sandbox.write(&format!("ledger/candidates/c{}.md", 999 - n), text);
    }
    sandbox.commit_library();
    sandbox
}

#[test]
fn of_120_candidates_against_500_skills_the_oldest_50_go_in_small_calls() {
    let sandbox = crowded(500, 120);
    sandbox.record_skill("skill-499", "loss", 10);
    let run =
        sandbox.librarian(&[json!([create("made-in-call-one", &["c999.md"])])], &[]).expect(0);
    run.says("70 candidates still wait");

    let (batches, canons) =
        (sandbox.shown("candidates", "candidate_file"), sandbox.shown("canon", "name"));
    assert_eq!(batches.concat(), Vec::from_iter((0..50).map(|n| format!("c{}.md", 999 - n))));
    assert_eq!(sandbox.filed("candidates").len(), 70);
    assert!(batches.len() > 2);
    for call in sandbox.raw_calls() {
        // Three ASCII characters to a token, and a whole token for any other.
        let thirds: usize = call.chars().map(|c| if c.is_ascii() { 1 } else { 3 }).sum();
        assert!(thirds <= 3 * 8000, "{} tokens", thirds / 3);
        assert!(!call.contains("BODY-MARKER") && !call.contains("Body of made-in-call-one"));
    }
    for (batch, canon) in batches.iter().zip(&canons) {
        for file in batch {
            let related = format!("skill-{}", 4 * (999 - file[1..4].parse::<usize>().unwrap()));
            assert!(canon.contains(&related), "{file} went without {related}");
        }
    }
    assert!(canons[1..].iter().all(|canon| canon.contains(&"made-in-call-one".to_owned())));
    assert!(canons.concat().contains(&"skill-499".to_owned()));
}

#[test]
fn a_library_that_fits_is_sent_whole() {
    let sandbox = crowded(60, 30);
    sandbox.librarian(&[], &[]).expect(0);
    assert!(sandbox.shown("canon", "name").iter().all(|canon| canon.len() == 60));
    assert_eq!(sandbox.shown("candidates", "body").concat().len(), 30);
}

#[test]
fn the_input_has_the_documented_shape() {
    let sandbox = Sandbox::with_library(&["ports"], &["a.md"]);
    sandbox.record_skill("ports", "win", 2);
    sandbox.ok(&["skill", "record", "ports", "cost_saved", "--value", "0.5"]);
    sandbox.ok(&["skill", "record", "ports", "cost_burned", "--value", "0.2"]);
    sandbox.librarian(&[], &[]).expect(0);
    let call: Value = serde_json::from_str(&sandbox.raw_calls()[0]).unwrap();
    assert_eq!((&call["task"], &call["schema"]["type"]), (&json!("librarian"), &json!("array")));
    let expected = json!({
        "canon": [{"name": "ports", "description": "About ports", "version": 1, "uses": 0,
            "wins": 2, "losses": 0, "last_used_at": null, "quarantined": false}],
        "candidates": [{"candidate_file": "a.md", "kind": "skill", "proposed_by": "unknown",
            "wave": 1, "trigger": "on a.md", "body": "Lesson of a.md."}],
        "ab_outcomes": [{"skill_name": "ports", "trials": 2, "wins": 2, "losses": 0, "ties": 0,
            "cost_saved_usd": 0.3}],
    });
    assert_eq!(call["input"], expected);

    sandbox.record_skill("ports", "tie", 1);
    sandbox.save_candidate("b.md", "Another.");
    sandbox.librarian(&[], &[]).expect(0);
    assert_eq!(sandbox.shown("ab_outcomes", "trials"), [["1"]]);
}

#[test]
fn drain_makes_a_run_for_each_50_and_asks_about_no_candidate_twice() {
    let sandbox = crowded(0, 120);
    let refused = json!([create("../x", &["c999.md"])]);
    let drained = sandbox.librarian(&[refused], &["--drain", "--json"]).expect(0).json();
    let waiting = drained["runs"].as_array().unwrap().iter().map(|run| run["waiting"].clone());
    assert_eq!(Vec::from_iter(waiting), [71, 21, 1]);
    assert_eq!(sandbox.shown("candidates", "body").concat().len(), 120);
    assert_eq!(sandbox.filed("candidates"), ["c999.md"]);
    assert_eq!(drained["commit"], sandbox.tip());
}

#[test]
fn with_no_candidates_only_bad_numbers_make_a_call() {
    let sandbox = Sandbox::with_library(&["bad", "good"], &[]);
    let calls = || {
        let tip = sandbox.tip();
        let output = sandbox.librarian(&[], &[]).expect(0);
        assert_eq!(sandbox.tip() == tip, sandbox.raw_calls().is_empty());
        lines(&output.stdout)
    };
    sandbox.record_skill("good", "win", 10);
    sandbox.record_skill("bad", "loss", 9);
    assert_eq!(calls(), "");
    sandbox.record_skill("bad", "loss", 1);
    assert_eq!(
        calls(),
        "- kept       bad                  — left in canon despite 0 uses; 0 won, 10 lost, 0 tied"
    );
    assert_eq!(calls(), "", "the same numbers are not paid for twice");
    sandbox.record_skill("bad", "loss", 1);
    assert!(calls().contains("11 lost"));

    sandbox.clock.set(sandbox.clock.get() + 85 * 86_400);
    assert_eq!(
        calls(),
        "- kept       good                 — left in canon despite no use in 94 days"
    );
}

#[test]
fn every_skill_with_bad_numbers_is_shown_however_many_there_are() {
    let sandbox = crowded(300, 0);
    sandbox.clock.set(sandbox.clock.get() + 100 * 86_400);
    sandbox.librarian(&[], &[]).expect(0);
    assert_eq!(sandbox.shown("canon", "name").concat().len(), 300);
    assert!(sandbox.raw_calls().iter().all(|call| call.len() <= 3 * 8000));
}
