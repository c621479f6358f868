//! What the worker does after a capture. The model is a stand-in.

use super::setup::{MODEL, RULE};
use super::*;

fn configured(capture: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let config = format!("[model]\ncommand = \"{MODEL}\"\n[capture]\n{capture}\n");
    sandbox.write("home/.config/heeded/config.toml", config);
    sandbox
}

/// Ends the conversation on 2 March, and waits for the worker and all that it started.
fn end(conversation: &Conversation) {
    let (sandbox, mut hook) = (conversation.sandbox, conversation.hook());
    hook.env("HEEDED_NOW", "2026-03-02T12:00:00Z");
    let states = sandbox.home.join(".local/state/heeded/hooks");
    let needs = || Some(states.read_dir().ok()?.next()?.ok()?.path().join("needs"));
    let written = || needs()?.metadata().ok()?.modified().ok();
    let before = written();
    sandbox.output(&mut hook, &conversation.payload("SessionEnd", "")).expect(0);
    eventually(|| written() != before);
}

fn mention(sandbox: &Sandbox) -> Value {
    Conversation::new(sandbox, "next", &[]).fire("SessionStart").json()["systemMessage"].clone()
}

#[test]
fn a_breach_is_found_and_mentioned_once_with_no_command_typed() {
    let sandbox = configured("judge_daily_tokens = 100000");
    end(&Conversation::new(&sandbox, "a", &["Always write a test first."]));
    assert_eq!(mention(&sandbox), Value::Null);

    // The call is captured before its rule is judged.
    let conversation = Conversation::new(&sandbox, "b", &[RULE, "Add a cart."]);
    conversation.runs("npm install");
    end(&conversation);
    assert_eq!(mention(&sandbox), "heeded: 1 call broke a rule. See `heeded digest`.");
    end(&Conversation::new(&sandbox, "c", &["Add a checkout."]));
    assert_eq!(mention(&sandbox), Value::Null);
    assert_eq!(sandbox.json(&["digest", "--since", "2026-03-01"])["broken"][0]["body"], RULE);
}

#[test]
fn the_librarian_works_once_a_day_and_only_under_a_cap() {
    for (capture, runs) in [("", 0), ("judge_daily_tokens = 100000", 1)] {
        let sandbox = configured(capture);
        let calls = sandbox.root.join("calls");
        let model = format!("tee -a {} | {MODEL}", calls.display());
        let config = format!("[model]\ncommand = \"{model}\"\n[capture]\n{capture}\n");
        sandbox.write("home/.config/heeded/config.toml", config);
        let asked = || {
            let calls = std::fs::read_to_string(&calls).unwrap_or_default();
            calls.matches(r#""task":"librarian""#).count()
        };
        for id in ["a", "b"] {
            let trigger = format!("port {id} is taken");
            sandbox.ok(&[
                "candidate",
                "add",
                "--trigger",
                &trigger,
                &sandbox.write("body.md", "Bind to port 0."),
            ]);
            end(&Conversation::new(&sandbox, id, &["Add a cart."]));
            assert_eq!(asked(), runs);
        }
    }
}

#[test]
fn sync_follows_a_capture_once_the_person_has_pushed_there() {
    let sandbox = configured("sync = true");
    sandbox.git(&["init", "--bare", "../remote.git"]);
    sandbox.git(&["remote", "add", "origin", "../remote.git"]);
    end(&Conversation::new(&sandbox, "a", &["Add a cart."]));
    assert_eq!(sandbox.git(&["ls-remote", "origin"]), "");
    sandbox.ok(&["status"]).says("first push").says("2 commits not pushed");

    sandbox.ok(&["sync"]);
    sandbox.ok(&["remember", RULE]);
    assert_eq!(sandbox.json(&["status"])["unpushed"], 1);
    end(&Conversation::new(&sandbox, "b", &["Add a checkout."]));
    assert_eq!(sandbox.json(&["status"])["unpushed"], 0);
    assert!(
        sandbox.git(&["ls-remote", "origin"]).contains(sandbox.git(&["rev-parse", "HEAD"]).trim())
    );
}
