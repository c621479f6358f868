//! What programs put in the user's role, in any source, and which project it was said in.

use serde_json::{Value, json};

use super::claude::{Chat, chat};
use super::lines;
use crate::sandbox::Sandbox;

/// A rollout of turns, each with its id, the time at which it began, and the person's message.
fn rollout(meta: Value, turns: &[(&str, i64, &str)]) -> String {
    let line = |kind, payload| json!({"timestamp": "2026-04-01T09:00:00Z", "type": kind, "payload": payload});
    let mut records = vec![line("session_meta", meta)];
    for (id, at, text) in turns {
        records.extend(
            [
                json!({"type": "task_started", "turn_id": id, "started_at": at}),
                json!({"type": "user_message", "message": text}),
                json!({"type": "agent_message", "message": "Done."}),
                json!({"type": "task_complete"}),
            ]
            .map(|event| line("event_msg", event)),
        );
    }
    lines(&records)
}

#[test]
fn every_source_keeps_the_persons_words_and_none_of_a_programs() {
    let files = "# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nLogo left.";
    let request = r#"{"task":"judge","system":"…","input":[],"schema":{}}"#;
    let cases = [
        ("Start.", Some("Start.")),
        ("<scheduled-task name=\"a\">\nUpgrade.\n</scheduled-task>", None),
        ("<scheduled-task> must not push.", Some("<scheduled-task> must not push.")),
        ("<rules>No tabs.</rules>", Some("<rules>No tabs.</rules>")),
        ("Automation: Triage\nAutomation ID: triage\n\nLabel.", None),
        ("Automation: never in production.", Some("Automation: never in production.")),
        ("PLEASE IMPLEMENT THIS PLAN:\n# Plan", None),
        ("<system_instruction>\nRename.\n</system_instruction>\n\nUse tabs.", Some("Use tabs.")),
        (
            "See:\n<heeded-context>\nUse pnpm.\n</heeded-context>\nAlso this.",
            Some("See:\n\nAlso this."),
        ),
        (files, Some("Logo left.")),
        (&format!("Answer in JSON.\n{request}"), None),
        ("Too costly:\n\n## Context Usage", Some("Too costly:\n\n## Context Usage")),
        ("You are worker 3.\n\nRead a.md and do exactly what it says.", None),
    ];
    let mut claude = chat();
    cases.iter().for_each(|(text, _)| _ = claude.turn(text));
    let codex = rollout(json!({"id": "a"}), &cases.map(|(text, _)| ("1", 0, text)));
    let plain = lines(&cases.map(|(text, _)| json!({"text": text})));
    for transcript in [lines(&claude.records), codex, plain] {
        let sandbox = Sandbox::new();
        sandbox.import("a.jsonl", &transcript);
        assert_eq!(sandbox.queue("text_raw"), Vec::from_iter(cases.iter().filter_map(|it| it.1)));
    }
}

#[test]
fn review_comments_are_kept_under_either_heading() {
    let message = |comment, heading| {
        format!(
            "# Diff comments:\n\n## User Comment 1\nDiff hunk:\n+any\nComment:\n{comment}\n\n{heading}\nFix it."
        )
    };
    let (old, new) =
        (message("No any.", "## My request for Codex:"), message("Cents.", "## My request:"));
    let sandbox = Sandbox::new();
    sandbox.import("a.jsonl", rollout(json!({"id": "a"}), &[("1", 0, &old), ("2", 0, &new)]));
    assert_eq!(sandbox.queue("text_raw"), ["No any.", "Fix it.", "Cents.\n\nFix it."]);
}

#[test]
fn a_conversation_that_codex_took_over_is_counted_once_at_its_own_time() {
    let (sandbox, said) = (Sandbox::new(), 1_772_356_600);
    let turns = [
        ("external-import-turn-1", said, "Use pnpm."),
        ("external-import-turn-2", said + 60, "Its original is gone."),
        ("3", 0, "Use pnpm."),
    ];
    sandbox.import("a.jsonl", rollout(json!({"id": "a"}), &turns));
    chat().turn("Use pnpm.").heard(&sandbox);
    let rows = ["claude-code 1772356600", "codex 1772356660", "codex 1775034000"];
    assert_eq!(sandbox.queue("source || ' ' || at"), rows);
}

#[test]
fn one_repository_is_one_project_however_its_folder_is_named() {
    let groups: [&[&str]; 7] = [
        &["/code/shop", "/code/shop.worktrees/cart"],
        &["/code/Shop"],
        &["/u/conductor/workspaces/shop/oslo", "/u/conductor/workspaces/shop/lima"],
        &["/u/conductor/workspaces/blog/oslo"],
        &["/u/.codex/worktrees/1a2b/shop", "/u/.codex/worktrees/3c4d/shop/web"],
        &[r"C:\Code\shop", r"c:\code\shop", r"\\?\C:\Code\shop", "C:/Code/shop/"],
        &[r"D:\Code\shop"],
    ];
    let sandbox = Sandbox::new();
    let folders =
        groups.iter().enumerate().flat_map(|(n, group)| group.iter().map(move |it| (n, it)));
    for (number, (group, folder)) in folders.enumerate() {
        Chat::new(number, folder).turn(&group.to_string()).save(&sandbox);
    }
    for (n, url) in ["https://example.com/.git", "git@example.com:.git"].iter().enumerate() {
        let meta = json!({"id": url, "cwd": format!("/code/{n}"), "git": {"repository_url": url}});
        sandbox.write(&format!("in/codex-{n}.jsonl"), rollout(meta, &[("1", 0, url)]));
    }
    sandbox.ok(&["import", "in"]);
    let counts = "count(DISTINCT project) || count(DISTINCT project || ' ' || text_raw)";
    assert_eq!(sandbox.queue(counts), ["99"]);
}
