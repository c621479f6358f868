//! `log` and `undo`.

use super::*;
use crate::sandbox::transcript;

#[test]
fn undo_says_what_changes_and_can_itself_be_undone() {
    let s = Sandbox::new();
    let items = s.rules("a", &["Use pnpm.", "Keep cents."]);
    let load = s.tip();
    s.ok(&["mark", &items[0], "acted"]);
    let before = s.tables();

    s.ok(&["undo", &load, "--dry-run"]).says("Rules that leave (2)").says("2 → 0");
    assert_eq!(s.tables(), before);
    s.ok(&["undo", &load]).says("Keep cents.").says("1 earlier decision without effect");
    assert_eq!((s.live().len(), s.queue().len()), (0, 2));
    let log = s.json(&["log"]);
    assert_eq!(each(&log, "operation"), ["undo", "mark", "load", "import", "init"]);
    assert_eq!(each(&log, "undone"), ["false", "false", "true", "false", "false"]);
    assert_eq!(s.json(&["undo", &load])["commit"], Value::Null);

    s.ok(&["undo", "HEAD"]);
    assert_eq!(s.tables(), before);
    s.assert_sound();
}

#[test]
fn undo_alone_walks_back_to_the_start() {
    let s = Sandbox::new();
    s.rules("a", &["Use pnpm."]);
    for operation in ["load", "import"] {
        assert_eq!(each(&s.json(&["undo"])["undone"], "operation"), [operation]);
    }
    s.fails(&["undo"]).says("no operation to undo");
    s.fails(&["undo", "HEAD~4"]).says("it started the ledger");
    s.fails(&["undo", "nothing"]).says("no commit is called");
}

#[test]
fn an_undone_import_or_noise_pass_stays_undone_on_every_clone() {
    let a = Sandbox::new();
    let b = clone_of(&a.publish());
    for clone in [&a, &b] {
        clone.say("private", &["Something private."]);
    }
    a.ok(&["undo"]);
    a.say("ticks", &[NOISE]);
    a.ok(&["drop-noise"]);
    a.ok(&["undo"]);
    for clone in [&a, &b, &a] {
        clone.ok(&["sync"]);
    }
    let entry = json!({"display": "Something private.", "timestamp": 1_772_355_600_000_u64, "project": "/code/shop", "sessionId": "private"});
    for clone in [&a, &b] {
        clone.write("transcripts/history.jsonl", format!("{entry}\n"));
        clone.ok(&["import", "transcripts/history.jsonl"]).says("undone");
        clone.ok(&["import", "transcripts"]);
        assert_eq!(clone.json(&["drop-noise"])["written"], 0);
        assert_eq!(clone.column("SELECT text_raw FROM prompts"), [NOISE]);
    }
}

#[test]
fn a_plain_revert_forgets_and_undo_makes_it_last() {
    let s = Sandbox::new();
    s.say("a", &["One."]);
    let import = s.tip();
    s.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(each(&s.json(&["log"]), "undone"), ["false", "true", "false"]);
    s.ok(&["undo", &import]);
    assert_eq!(s.say("a", &["One."]), [""; 0]);
}

#[test]
fn undoing_a_later_import_keeps_the_prompt_whose_reply_it_completed() {
    let s = Sandbox::new();
    let whole = transcript("a", "/code/shop", &["One.", "Two."]);
    for text in [format!("{}\n", whole.lines().next().unwrap()), whole] {
        s.ok(&["import", &s.write("a.jsonl", text)]);
    }
    s.ok(&["undo"]);
    assert_eq!(s.column("SELECT text_raw FROM prompts"), ["One."]);
}

#[cfg(unix)]
#[test]
fn a_run_or_a_model_is_taken_back_even_after_a_squash() {
    let s = Sandbox::new();
    s.rules("mine", &["By hand."]);
    s.git(&["switch", "--quiet", "-c", "judged"]);
    for (session, words) in [("a", "First run."), ("b", "Second run."), ("c", "Third run.")] {
        s.write("reply.json", json!([judgement(&s.say(session, &[words])[0], words)]).to_string());
        s.ok(&["judge", "--yes", "--model-command", "cat reply.json"]);
    }
    let judged = s.json(&["log", "-n", "1"])[0].clone();
    s.git(&["switch", "--quiet", "main"]);
    s.git(&["merge", "--quiet", "--squash", "judged"]);
    s.commit_all("Judge (#1)");

    s.ok(&["undo", "--run", judged["run"].as_str().unwrap()]);
    assert_eq!(s.live(), ["By hand.", "First run.", "Second run."]);
    s.ok(&["undo", "--model", judged["model"].as_str().unwrap()]);
    assert_eq!((s.live(), s.queue().len()), (vec!["By hand.".to_owned()], 3));
    s.fails(&["undo", "--model", "nobody"]).says("no model is called");
    s.assert_sound();
}

#[cfg(unix)]
#[test]
fn undoing_the_librarian_restores_its_files_and_renders_the_log() {
    let s = Sandbox::new();
    s.librarian_says(&create("pin-it"), &["--run-id", "first"]);
    let first = s.tip();
    s.librarian_says(&create("other"), &["--run-id", "second"]);
    s.librarian_says(&patch("pin-it", "And retry."), &["--run-id", "third"]);
    let third = s.tip();
    s.fails(&["undo", &first]).says("canon/pin-it.md has changed since").says(&third[..8]);

    s.ok(&["undo", "--run", "second"]).says("other removed").says("-All about other.");
    let log = fs::read_to_string(s.ledger.join("LIBRARIAN.md")).unwrap();
    assert_eq!(["first", "second", "third"].map(|run| log.contains(run)), [true, false, true]);
    assert_eq!(s.column("SELECT name FROM skills"), ["pin-it"]);
    s.ok(&["check"]).says("0 errors, 0 warnings");
    s.assert_sound();
}

#[test]
fn a_hand_edit_is_undone_around_later_edits_of_the_file() {
    let s = Sandbox::new();
    s.replace("heeded.toml", "markers = []", "markers = ['beep']");
    let markers = s.commit_all("Add a marker");
    s.replace("heeded.toml", "exclude = []", "exclude = ['/secret']");
    s.commit_all("Exclude a folder");
    s.ok(&["undo", &markers]).says("+markers = []");
    let config = fs::read_to_string(s.ledger.join("heeded.toml")).unwrap();
    assert!(config.contains("markers = []") && config.contains("/secret"), "{config}");
}
