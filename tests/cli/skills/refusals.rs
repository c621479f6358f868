use insta::assert_snapshot;

use super::*;

#[test]
fn each_bad_action_is_refused_alone() {
    let sandbox =
        Sandbox::with_library(&["live", "gone", "edited"], &["bad.md", "good.md", "idle.md"]);
    sandbox.ok(&["skill", "quarantine", "gone"]);
    sandbox.save_skill("edited", "Mine", "Not committed.");
    let bad = [
        create("../../escape", &[]),
        create("live", &[]),
        create("gone", &[]),
        patch("absent", "append", "x"),
        patch("live", "replace", " \n"),
        patch("gone", "append", "x"),
        patch("edited", "append", "x"),
        patch("live", "append", &"x".repeat(15_350)),
        json!({"action": "delete", "name": "live"}),
        with(create("long-body", &[]), "body", "x".repeat(15_361)),
        with(create("long-words", &[]), "description", "x".repeat(121)),
    ];
    let bad = bad.map(|action| with(action, "candidate_files", ["bad.md"]));
    let reply = bad.into_iter().chain([create("fine", &["good.md"])]).collect();
    assert_snapshot!(lines(&sandbox.librarian(&[reply], &[]).expect(0).stdout), @r"
    - refused    ../../escape         — create: a skill's name is lowercase letters and digits joined by single hyphens
    - refused    live                 — create: a skill of that name exists
    - refused    gone                 — create: that name is in quarantine
    - refused    absent               — patch: there is no such skill
    - refused    live                 — patch: it has no patch_body
    - refused    gone                 — patch: it is in quarantine
    - refused    edited               — patch: its files have uncommitted edits
    - refused    live                 — patch: the body would be 15,383 bytes, over the cap of 15,360
    - refused    live                 — delete: there is no such action
    - refused    long-body            — create: the body would be 15,361 bytes, over the cap of 15,360
    - refused    long-words           — create: its description has 121 characters, over the cap of 120
    - promote    fine                 — from 1 candidate: About fine
    - passed over idle.md              — no action named it
    ");
    assert_eq!(sandbox.filed("candidates"), ["bad.md"]);
    assert_eq!(sandbox.git(&["status", "--porcelain"]), " M canon/edited.md");
}

#[test]
fn a_refused_action_that_names_no_candidate_may_have_used_any() {
    let sandbox = Sandbox::with_library(&[], &["a.md", "b.md", "c.md"]);
    let reply = json!([create("Bad Name", &[]), create("fine", &["a.md"]), reject("b.md")]);
    sandbox.librarian(&[reply], &[]).expect(0).says("1 candidate still waits");
    assert_eq!(sandbox.filed("candidates"), ["c.md"]);
}

#[test]
fn a_failed_call_moves_nothing() {
    let sandbox = Sandbox::with_library(&[], &["a.md"]);
    let tip = sandbox.tip();
    sandbox.librarian(&[json!("fail")], &[]).expect(1).says("overloaded");
    sandbox.librarian(&[json!("I would rather not.")], &[]).expect(1).says("not JSON");
    let cut = format!("printf %s '[{},{{\"action\":'", create("half", &["a.md"]));
    sandbox.fails(&["librarian", "--yes", "--model-command", &cut]).says("ends early");
    assert_eq!(sandbox.tip(), tip);
    sandbox.assert_sound();
}

#[test]
fn the_calls_around_a_failed_one_still_count() {
    let sandbox = Sandbox::new();
    (0..7).for_each(|n| sandbox.save_candidate(&format!("{n}.md"), &"x".repeat(5000)));
    sandbox.librarian(&[json!([]), json!("fail")], &[]).expect(1).says("failed     3 candidates");
    assert_eq!(sandbox.filed("candidates"), sandbox.shown("candidates", "candidate_file")[1]);
}

#[test]
fn a_candidate_that_fails_every_call_stops_heading_the_queue() {
    let sandbox = Sandbox::with_library(&[], &["a-poison.md", "b.md", "c.md"]);
    let model = "if grep -q poison; then exit 1; else echo '[]'; fi";
    for _ in 0..3 {
        sandbox.fails(&["librarian", "--yes", "--model-command", model]);
    }
    assert_eq!(sandbox.filed("candidates"), ["a-poison.md"]);
    sandbox.save_candidate("z.md", "Newer.");
    sandbox.librarian(&[], &[]).expect(0);
    assert_eq!(sandbox.shown("candidates", "candidate_file"), [["z.md"], ["a-poison.md"]]);
}

#[test]
fn no_model_is_called_while_a_skill_does_not_parse() {
    let sandbox = Sandbox::with_library(&["fine"], &["a.md"]);
    sandbox.save_skill("broken", "Use when: never", "Body.");
    sandbox.commit_library();
    sandbox.ok(&["skill", "stub"]).says("- fine:").says("canon/broken.md:3:");
    sandbox.librarian(&[], &[]).expect(1).says("canon/broken.md:3:");
    assert!(sandbox.raw_calls().is_empty());
}

#[test]
fn refusals_count_against_a_candidate_and_not_against_its_name() {
    let sandbox = Sandbox::with_library(&[], &["note.md"]);
    for _ in 0..2 {
        sandbox.librarian(&[json!([create("/", &["note.md"])])], &[]).expect(0);
    }
    let calls = |body: &str, files: &[&str]| {
        files.iter().for_each(|file| sandbox.save_candidate(file, body));
        sandbox.librarian(&[], &[]).expect(0);
        sandbox.shown("candidates", "candidate_file")
    };
    assert_eq!(calls("Newer.", &["other.md"]), [["other.md"], ["note.md"]]);
    assert_eq!(calls("Newest.", &["note.md", "other.md"]), [["note.md", "other.md"]]);
}
