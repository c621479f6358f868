//! Consent, estimates and caps.

use super::server::Server;
use crate::sandbox::{Sandbox, transcript};

#[test]
fn without_a_terminal_or_yes_nothing_is_sent_or_written() {
    let sandbox = Sandbox::new();
    sandbox.say("a", &["Use tabs.", "Supervisor loop tick"]);
    let (server, head) = (Server::obliging(), sandbox.git(&["rev-parse", "HEAD"]));
    let flags =
        ["judge", "--model-url", &server.url, "--model", "big", "--model-price", "200,1000"];
    let refused =
        sandbox.fails(&flags).says("For openai/big (127.0.0.1:").says("1 prompt in 1 call");
    refused.says("tokens in and 150 out, $0.").says("--yes");

    let dry = sandbox.json(&[&flags[..], &["--dry-run"]].concat());
    assert_eq!((dry["queued"].as_u64(), dry["noise"].as_u64()), (Some(1), Some(1)));
    assert!(dry["estimate"]["cost_usd"].as_f64().unwrap() > 0.15);
    assert_eq!((server.calls().len(), sandbox.git(&["rev-parse", "HEAD"])), (0, head));
}

#[test]
fn a_cap_stops_the_run_before_it_is_passed() {
    // The stand-in reports 1,100 tokens a call, which is $0.11 at this price.
    for (cap, measure, limit) in [
        (["--max-tokens", "9000"], "input_tokens", 9000.0),
        (["--max-cost", "0.9"], "cost_usd", 0.9),
    ] {
        let sandbox = Sandbox::new();
        sandbox.say_many(12);
        let server = Server::obliging();
        let flags = [&cap[..], &["--model-price", "100,100", "--batch-size", "1", "--jobs", "12"]];
        let report = sandbox.judged(&server, &flags.concat());
        assert!(report["usage"][measure].as_f64().unwrap() <= limit);
        assert!((2..=8).contains(&server.calls().len()), "{report}");
        assert_eq!(report["remaining"], sandbox.rows_in("unjudged WHERE set_aside IS NULL"));
        assert!(report["paused"].as_str().unwrap().contains("cap"));
    }
}

#[test]
fn a_cap_is_spent_on_the_newest_conversations_whatever_their_projects_and_the_jobs() {
    let sandbox = Sandbox::new();
    for day in 10..30 {
        let project = if day == 28 { "/code/small" } else { "/code/large" };
        let said = transcript(&format!("s{day}"), project, &[&format!("Rule {day}.")]);
        sandbox.write(&format!("days/{day}.jsonl"), said.replace("03-01", &format!("03-{day}")));
    }
    sandbox.ok(&["import", sandbox.root.join("days").to_str().unwrap()]);
    let flags = ["--newest-first", "--max-tokens", "9000", "--batch-size", "2", "--jobs", "10"];
    let judged = sandbox.judged(&Server::obliging(), &flags)["judged"].as_u64().unwrap();
    assert!((2..19).contains(&judged));
    let left = Vec::from_iter((10..30 - judged).map(|day| format!("s{day}")));
    assert_eq!(sandbox.column("SELECT session FROM unjudged ORDER BY at"), left);
}

#[test]
fn a_cap_below_one_batch_gets_a_smaller_one_or_refuses() {
    let sandbox = Sandbox::new();
    sandbox.say_many(20);
    let server = Server::obliging();
    sandbox.judge(&server, &["--max-tokens", "10"]).expect(1).says("cap of 10 tokens");
    sandbox
        .judge(&server, &["--max-cost", "1"])
        .expect(1)
        .says("price of openai/default is not known");
    assert!(server.calls().is_empty());
    sandbox.judged(&server, &["--max-tokens", "5000", "--jobs", "1"]);
    assert_eq!(server.calls()[0].prompts.len(), 5);
}

#[test]
fn noise_needs_no_model_and_no_consent() {
    let sandbox = Sandbox::new();
    sandbox.say("a", &["Supervisor loop tick"]);
    let output = sandbox.output(sandbox.command(&["judge"]).env("PATH", ""), b"");
    output.expect(0).says("Dropped 1 prompt as noise.");
    sandbox.say("b", &["Use tabs."]);
    let output = sandbox.output(sandbox.command(&["judge", "--yes"]).env("PATH", ""), b"");
    output.expect(1).says("no model found").says("--model-command");
}

#[test]
fn nobody_pays_for_what_another_person_said_unless_they_ask_to() {
    let (sandbox, server) = (Sandbox::new(), Server::obliging());
    sandbox.say("unnamed", &["Everyone's."]);
    for speaker in ["ann", "bob"] {
        sandbox.write("home/.config/heeded/config.toml", format!("speaker = '{speaker}'"));
        sandbox.say(speaker, &["Use tabs."]);
    }
    sandbox.judged(&server, &[]);
    assert_eq!(sandbox.column("SELECT speaker FROM unjudged"), ["ann"]);
    sandbox.judged(&server, &["--everyone"]);
    assert_eq!(sandbox.rows_in("unjudged"), 0);
}
