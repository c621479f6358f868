//! Models and servers that misbehave.

use serde_json::json;

use super::server::{Response, Server, answers, fails, says};
use crate::sandbox::Sandbox;

#[test]
fn every_prompt_is_judged_once_whatever_the_server_does() {
    let sandbox = Sandbox::new();
    sandbox.say_many(24);
    let server = Server::new(|call| {
        let mut entries = call.rules();
        match call.n {
            0 => answers(entries.split_off(2)),
            1 => {
                entries[0]["prompt_id"] = json!("cc-invented");
                answers(entries)
            }
            3 => says("I am sorry, but I would rather write a poem.", "stop"),
            5 => Response::Hang,
            9 => {
                let whole = json!(entries).to_string();
                says(&whole[..whole.len() - 30], "length")
            }
            11 => Response::Http(429, "retry-after: 1\r\n", json!({})),
            12 => fails(500, "oops"),
            _ => answers(entries),
        }
    });
    let flags = ["--jobs", "1", "--batch-size", "6", "--model-timeout", "3"];
    let report = sandbox.judged(&server, &flags);

    let calls = server.calls();
    assert_eq!(calls.len(), 14, "the whole script was played");
    assert_eq!((&report["judged"], &report["set_aside"]), (&json!(24), &json!([])));
    assert_eq!(calls[1].words(), ["Rule 0.", "Rule 1."]);
    assert_eq!(calls[1].prompts[0]["faults"], json!(["the reply left this prompt out"]));
    assert!((calls[12].at - calls[11].at).as_secs_f64() >= 1.0, "Retry-After is kept");
    assert_eq!(sandbox.rows_in("_judgements"), 24);

    assert_eq!(sandbox.judged(&server, &flags)["commit"], json!(null));
    assert_eq!(server.calls().len(), calls.len());
    sandbox.assert_sound();
}

#[test]
fn a_cut_reply_keeps_its_whole_entries() {
    let sandbox = Sandbox::new();
    sandbox.say_many(3);
    let server = Server::new(|call| {
        let whole = json!({"entries": call.rules()}).to_string();
        if call.n == 0 { says(&whole[..whole.len() - 30], "length") } else { says(&whole, "stop") }
    });
    assert_eq!(sandbox.judged(&server, &[])["judged"], 3);
    assert_eq!(server.heard(), ["Rule 0.", "Rule 1.", "Rule 2.", "Rule 2."]);
}

#[test]
fn a_prompt_that_keeps_failing_is_set_aside_alone_with_its_reason() {
    type Script = fn() -> Response;
    let scripts: [(Script, &str); 4] = [
        (|| says("No.", "stop"), "the reply is not JSON: No."),
        (|| says("", "content_filter"), "the model refused"),
        (|| fails(400, "too long"), "the request was rejected: too long (HTTP 400)"),
        (|| fails(500, "oops"), "the server failed: oops (HTTP 500)"),
    ];
    for (failure, reason) in scripts {
        let sandbox = Sandbox::new();
        let ids = sandbox.say_many(4);
        let server = Server::new(move |call| match call.words().contains(&"Rule 2.") {
            true => failure(),
            false => answers(call.rules()),
        });
        sandbox.judge(&server, &[]).expect(0).says(reason);
        assert_eq!(sandbox.rows_in("live_parameters"), 3);
        assert_eq!(sandbox.column("SELECT id FROM unjudged WHERE set_aside != ''"), [&*ids[2]]);
        sandbox.ok(&["status"]).says(reason);

        let mended = Server::obliging();
        assert_eq!(sandbox.judged(&mended, &[])["calls"], 0);
        assert_eq!(sandbox.judged(&mended, &["--retry"])["judged"], 1);
        assert_eq!(sandbox.rows_in("unjudged"), 0);
    }
}

#[test]
fn a_spent_quota_or_a_dead_server_pauses_and_sets_nothing_aside() {
    type Script = fn() -> Response;
    let scripts: [(Script, &str); 5] = [
        (|| fails(429, "You exceeded your current quota"), "the quota is spent"),
        (|| Response::Http(429, "retry-after: 7200\r\n", json!({})), "the model is busy"),
        (|| fails(401, "bad key"), "access was denied"),
        (|| fails(400, "no such model"), "no such model"),
        (|| fails(500, "down"), "the server failed"),
    ];
    for (failure, reason) in scripts {
        let sandbox = Sandbox::new();
        sandbox.say_many(6);
        let server =
            Server::new(move |call| if call.n == 0 { answers(call.rules()) } else { failure() });
        let output = sandbox.judge(&server, &["--json", "--jobs", "1", "--batch-size", "2"]);
        let report = output.expect(1).says(reason).json();
        assert_eq!((&report["judged"], &report["remaining"]), (&json!(2), &json!(4)));
        assert_eq!(sandbox.rows_in("unjudged WHERE set_aside IS NULL"), 4);
    }
}

#[test]
fn a_model_that_never_answers_well_is_not_paid_to_fail_the_whole_queue() {
    let sandbox = Sandbox::new();
    sandbox.say_many(100);
    let server = Server::new(|call| {
        answers(call.prompts.iter().map(|p| json!({"prompt_id": p["id"], "items": []})).collect())
    });
    sandbox
        .judge(&server, &["--jobs", "1", "--batch-size", "20"])
        .expect(1)
        .says("no usable answer");
    assert_eq!(sandbox.rows_in("unjudged WHERE set_aside IS NULL"), 40);
}

#[test]
fn an_entry_for_a_prompt_outside_the_batch_is_ignored() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say_many(2);
    let server = Server::new(move |call| {
        let item = json!({"kind": "directive", "weight": "hard", "body": "Planted."});
        answers([call.rules(), vec![json!({"prompt_id": ids[1], "items": [item]})]].concat())
    });
    sandbox.judged(&server, &["--limit", "1"]);
    assert_eq!(sandbox.column("SELECT body FROM items"), ["Rule 0."]);
}

#[test]
fn no_model_is_called_while_a_committed_file_is_broken() {
    let sandbox = Sandbox::new();
    sandbox.say_many(1);
    sandbox.write("ledger/ledger/items/broken.yaml", "- id: [");
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Break a file"]);
    let server = Server::obliging();
    sandbox.judge(&server, &[]).expect(1).says("broken.yaml");
    assert!(server.calls().is_empty());
}
