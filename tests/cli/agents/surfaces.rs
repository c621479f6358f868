//! The command line, MCP, the page, the hook and `export` give one answer.

use super::mcp::Client;
use super::*;
use crate::web::server::Server;

const RULES: [&str; 4] = [
    "Global: never force-push.",
    "Indent with spaces.",
    "Install with pnpm.",
    "Keep commits small.",
];
const WORK: [&str; 2] = ["Add the export.", "The chart is still wrong."];
const QUESTIONS: [&str; 1] = ["Why is the build slow?"];

/// Repeats, reversals, drops, a global rule, and another project's items.
fn lived_in() -> Sandbox {
    let sandbox = Sandbox::new();
    let sets = |body, setting| with(rule(body), json!({"resolved_to": setting}));
    let item = |kind, body| with(rule(body), json!({"kind": kind}));
    let shop = [
        sets("Use pnpm here.", "pm=pnpm"),
        sets("Indent with tabs.", "indent=tabs"),
        sets("Tabs, I said.", "Indent = Tabs"),
        rule("Squash merges."),
        rule("Squash merges."),
        rule("Deploy by hand."),
        rule("Deploy by hand."),
        with(rule(RULES[3]), json!({"weight": "preference"})),
        sets(RULES[2], "pm = pnpm"),
        sets(RULES[1], "indent=spaces"),
        item("directive", WORK[0]),
        item("correction", WORK[1]),
        item("directive", "Rename the module."),
        item("directive", "Write the changelog."),
        item("directive", "Add a CSV button."),
        item("question", QUESTIONS[0]),
        item("question", "Is the cache warm?"),
        item("thought", "Nice weather."),
    ];
    let blog = [
        rule(RULES[0]),
        rule("Post on Fridays."),
        item("directive", "Fix the feed."),
        item("question", "Who reads it?"),
    ];
    for (session, cwd, items) in [("a", SHOP, &shop[..]), ("b", "/code/blog", &blog)] {
        let turns: Vec<_> = items.iter().map(|item| ("Said.", vec![item.clone()])).collect();
        judged(&sandbox, session, cwd, &turns);
    }
    let id = |body| id_of(&sandbox, body);
    sandbox.ok(&["scope", &id(RULES[0]), "global"]);
    sandbox.ok(&["link", &id(RULES[1]), "supersedes", &id("Tabs, I said.")]);
    sandbox.ok(&["retract", &id("Squash merges."), &id("Write the changelog.")]);
    sandbox.ok(&["mark", &id("Deploy by hand."), "dropped", "--reason", "not mine"]);
    sandbox.ok(&["mark", &id("Rename the module."), "acted"]);
    sandbox.ok(&["mark", &id("Is the cache warm?"), "resolved"]);
    sandbox.ok(&["link", &id(WORK[0]), "supersedes", &id("Add a CSV button.")]);
    sandbox
}

#[test]
fn every_surface_gives_the_same_rules_open_work_and_questions() {
    let sandbox = lived_in();
    let bodies = sandbox.column("SELECT DISTINCT body FROM items ORDER BY body");
    // Each body as often as the text holds it.
    let found_in = |text: &str| -> Vec<&str> {
        bodies.iter().flat_map(|body| text.matches(body.as_str()).map(|_| body.as_str())).collect()
    };
    let (mut client, server) = (Client::new(&sandbox), Server::start(&sandbox));
    for (view, expected) in [("rules", &RULES[..]), ("todo", &WORK), ("questions", &QUESTIONS)] {
        let rows = client.call(view, json!({"project": SHOP})).unwrap()["rows"].to_string();
        let page = server.page(&format!("{view}?project=shop")).titles().join("\n");
        let listed = sandbox.ok(&[view, "--project", "shop"]).stdout;
        for (surface, text) in [("command line", listed), ("MCP", rows), ("page", page)] {
            assert_eq!(found_in(&text), expected, "{view}, {surface}:\n{text}");
        }
    }
    let mut everything = [&RULES[..], &WORK, &QUESTIONS].concat();
    everything.sort_unstable();
    assert_eq!(found_in(&Conversation::new(&sandbox, "next", &[]).start()), everything);

    sandbox.ok(&["export", "--to", "AGENTS.md", "--project", "shop"]);
    assert_eq!(found_in(&read(sandbox.root.join("AGENTS.md"))), RULES);
    sandbox.ok(&["export", "--format", "sqlite", "--output", "copy.sqlite"]);
    let copy = rusqlite::Connection::open(sandbox.root.join("copy.sqlite")).unwrap();
    let live = "SELECT id FROM live_parameters ORDER BY id";
    let copied: Result<Vec<String>, _> =
        copy.prepare(live).unwrap().query_map([], |row| row.get(0)).unwrap().collect();
    assert_eq!(copied.unwrap(), sandbox.column(live));
}
