//! Crashes, rival runs and review branches: no answered prompt is sent again.

use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::server::{Response, Server, answers, wait_until};
use crate::sandbox::Sandbox;

fn start(sandbox: &Sandbox, server: &Server, flags: &[&str]) -> Child {
    let args =
        [&["judge", "--yes", "--batch-size", "2", "--model-url", &server.url], flags].concat();
    sandbox.command(&args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn a_killed_run_resumes_with_only_what_was_not_answered() {
    let sandbox = Sandbox::new();
    sandbox.say_many(8);
    let server =
        Server::new(|call| if call.n == 3 { Response::Hang } else { answers(call.rules()) });
    let mut run = start(&sandbox, &server, &["--jobs", "1"]);
    wait_until(|| server.calls().len() == 4);
    run.kill().unwrap();
    run.wait().unwrap();

    let again = Server::obliging();
    sandbox.judged(&again, &[]);
    assert_eq!(again.heard(), ["Rule 6.", "Rule 7."]);
    assert_eq!(sandbox.rows_in("_judgements"), 8);
    sandbox.assert_sound();
}

#[test]
fn a_reply_that_could_not_be_committed_needs_no_model_and_outlives_the_cache() {
    let sandbox = Sandbox::new();
    sandbox.say_many(2);
    let merging = sandbox.ledger.join(".git/MERGE_HEAD");
    let (marker, head) = (merging.clone(), sandbox.git(&["rev-parse", "HEAD"]));
    let server = Server::new(move |call| {
        std::fs::write(&marker, &head).unwrap();
        answers(call.rules())
    });
    sandbox.judge(&server, &[]).expect(1).says("git merge");
    std::fs::remove_file(merging).unwrap();
    std::fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();

    let dry = sandbox.judged(&server, &["--dry-run"]);
    assert_eq!((dry["queued"].as_u64(), sandbox.rows_in("items")), (Some(0), 0));
    assert_eq!(sandbox.json(&["judge", "--model-command", "exit 1"])["recovered"], 2);
    assert_eq!(sandbox.column("SELECT DISTINCT judged_by FROM items"), ["openai/stand-in"]);
    assert_eq!(server.calls().len(), 1);
}

#[test]
fn a_second_run_takes_only_what_the_first_has_not() {
    let sandbox = Sandbox::new();
    sandbox.say_many(6);
    let go = Arc::new(AtomicBool::new(false));
    let may_answer = Arc::clone(&go);
    let slow = Server::new(move |call| {
        wait_until(|| may_answer.load(SeqCst));
        answers(call.rules())
    });
    let mut first = start(&sandbox, &slow, &["--jobs", "1", "--limit", "4"]);
    wait_until(|| slow.calls().len() == 1);

    let quick = Server::obliging();
    assert_eq!(sandbox.judged(&quick, &[])["held"]["by_another_run"], 4);
    go.store(true, SeqCst);
    assert!(first.wait().unwrap().success());
    assert_eq!(quick.heard(), ["Rule 4.", "Rule 5."]);
    assert_eq!(sandbox.rows_in("_judgements"), 6);
}

#[test]
fn runs_that_start_together_send_each_prompt_once() {
    let sandbox = Sandbox::new();
    sandbox.say_many(20);
    let server = Server::obliging();
    let runs: Vec<Child> = (0..5).map(|_| start(&sandbox, &server, &["--limit", "6"])).collect();
    for mut run in runs {
        assert!(run.wait().unwrap().success());
    }
    assert_eq!((server.heard().len(), sandbox.rows_in("items")), (20, 20));
}

#[test]
fn twelve_jobs_make_twelve_calls_at_once() {
    let sandbox = Sandbox::new();
    sandbox.say_many(12);
    let all_here = std::sync::Barrier::new(12);
    let server = Server::new(move |call| {
        all_here.wait();
        answers(call.rules())
    });
    let report =
        sandbox.judged(&server, &["--jobs", "12", "--batch-size", "1", "--model-timeout", "60"]);
    assert_eq!((report["calls"].as_u64(), report["commits"].as_u64()), (Some(12), Some(12)));
}

#[test]
fn what_waits_on_a_review_branch_is_not_sent_again() {
    let sandbox = Sandbox::new();
    sandbox.say_many(3);
    let (server, head) = (Server::obliging(), sandbox.git(&["rev-parse", "HEAD"]));
    sandbox.judged(&server, &["--branch", "review", "--limit", "2"]);
    assert_eq!((sandbox.git(&["rev-parse", "HEAD"]), sandbox.rows_in("items")), (head, 0));

    assert_eq!(sandbox.judged(&server, &[])["held"]["on_branches"]["review"], 2);
    assert_eq!(sandbox.judged(&server, &["--branch", "review"])["calls"], 0);
    assert_eq!(server.heard(), ["Rule 0.", "Rule 1.", "Rule 2."]);

    sandbox.git(&["merge", "--no-ff", "--no-edit", "review"]);
    assert_eq!(sandbox.rows_in("live_parameters"), 3);
    sandbox.git(&["revert", "--no-edit", "-m", "1", "HEAD"]);
    assert_eq!(sandbox.judged(&server, &[])["judged"], 2, "a revert forgets");
}

#[test]
fn a_prompt_that_is_loaded_during_the_call_keeps_that_judgement() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say_many(2);
    let item = serde_json::json!({"kind": "thought", "weight": "preference", "body": "Mine."});
    let file = sandbox.write(
        "mine.json",
        serde_json::json!([{"prompt_id": ids[0], "items": [item]}]).to_string(),
    );
    let load = std::sync::Mutex::new(sandbox.command(&["load", &file]));
    let server = Server::new(move |call| {
        assert!(load.lock().unwrap().output().unwrap().status.success());
        answers(call.rules())
    });
    assert_eq!(sandbox.judged(&server, &[])["set_aside"], serde_json::json!([]));
    assert_eq!(sandbox.column("SELECT body FROM items ORDER BY body"), ["Mine.", "Rule 1."]);
}

#[test]
fn a_reply_that_was_meant_for_a_branch_is_committed_there_and_nowhere_else() {
    let sandbox = Sandbox::new();
    sandbox.say_many(1);
    let lock = sandbox.ledger.join(".git/refs/heads/review.lock");
    let (held, head) = (lock.clone(), sandbox.git(&["rev-parse", "HEAD"]));
    let server = Server::new(move |call| {
        std::fs::write(&held, &head).unwrap();
        answers(call.rules())
    });
    sandbox.judge(&server, &["--branch", "review"]).expect(1);
    assert_eq!(sandbox.judged(&server, &[])["held"]["on_branches"]["review"], 1);
    std::fs::remove_file(lock).unwrap();
    assert_eq!(sandbox.judged(&server, &[])["held"]["on_branches"]["review"], 1);
    assert_eq!((sandbox.rows_in("items"), server.calls().len()), (0, 1));
    assert_eq!(sandbox.json(&["rules", "--branch", "review"])[0]["body"], "Rule 0.");
}

#[test]
fn a_partial_clone_is_judged_though_it_lacks_the_files_of_a_branch() {
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let sandbox = Sandbox::new();
        sandbox.say_many(2);
        let server = Server::obliging();
        sandbox.judged(&server, &["--branch", "review", "--limit", "1"]);
        sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
        let clone = sandbox.root.join("clone").display().to_string();
        sandbox.git(&["clone", "--no-local", filter, ".", &clone]);
        assert_eq!(sandbox.judged(&server, &["--ledger", &clone])["remaining"], 0);
    }
}
