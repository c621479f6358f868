//! What the pages say.

use serde_json::json;

use super::server::{Server, encoded};
use crate::sandbox::Sandbox;

#[test]
fn paging_shows_each_rule_once_and_keeps_the_search() {
    let sandbox = Sandbox::new();
    let rules: Vec<_> =
        (0..130).map(|n| format!("Rule {n} is {}.", ["even", "odd"][n % 2])).collect();
    sandbox.rules("s", &rules.iter().map(String::as_str).collect::<Vec<_>>());
    let server = Server::start(&sandbox);
    let (mut titles, mut next) = (Vec::new(), Some("rules?q=odd&project=shop".to_owned()));
    while let Some(page) = next {
        let reply = server.page(&page).says("of 65");
        titles.extend(reply.titles());
        next = reply.all(r#"rel="next"[^>]*href="([^"]*)""#).pop();
    }
    assert_eq!(titles, rules.into_iter().rev().step_by(2).collect::<Vec<_>>());
    server.page("rules?page=4000000000").says("101–130 of 130");
    for nothing in ["rules?project=other", "rules?q=%22%28*", "search?q=%2B%2B", "exclusions?q=-"] {
        server.page(nothing).says("Nothing matches");
    }
}

#[test]
fn an_item_opens_on_its_words_and_its_whole_chain() {
    let sandbox = Sandbox::new();
    let ids = sandbox.say("s", &["Build a preview.", "Hm. Live,\n  please. Thanks"]);
    let item = json!({"kind": "parameter", "body": "Render live.", "weight": "hard", "quote": "Live, please."});
    sandbox.load(&json!([{"prompt_id": ids[1], "items": [item]}]), &[]).expect(0);
    let first = sandbox.column("SELECT id FROM items").remove(0);
    let later = sandbox.rules("t", &["Render on save.", "Render on demand."]);
    sandbox.ok(&["link", &later[0], "supersedes", &first]);
    sandbox.ok(&["link", &later[1], "supersedes", &later[0]]);
    let server = Server::start(&sandbox);
    let page = server.page(&format!("item?id={first}")).says("superseded");
    assert_eq!(page.all("(?s)<mark>(.*?)</mark>"), ["Live,\n  please."]);
    assert_eq!(page.titles()[..3], ["Render on demand.", "Render on save.", "Render live."]);
    page.says("The agent had said Reply 0.").says("It replied Reply 1.");
    server.page(&format!("item?id={}", ids[0])).says("It is not judged yet");
}

#[test]
fn the_chart_rises_when_a_rule_is_said_and_falls_when_it_is_retired() {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["One.", "Two.", "Three.", "Four."]);
    sandbox.ok(&["link", &ids[1], "supersedes", &ids[0]]);
    sandbox.ok(&["weigh", &ids[2], "retracted"]);
    let server = Server::start(&sandbox);
    let mut counts = server.page("").all(r#"data-count="(\d+)""#)[..60].to_vec();
    counts.dedup();
    assert_eq!(counts, ["0", "3", "2"]);
}

#[test]
fn the_charts_end_on_what_the_commands_count() {
    let sandbox = Sandbox::empty();
    sandbox.ok(&["demo", sandbox.ledger.to_str().unwrap()]);
    let server = Server::start(&sandbox);
    let ids = sandbox.column("SELECT id FROM items ORDER BY id");
    let changes = [
        ["mark", "acted"],
        ["weigh", "hard"],
        ["mark", "open"],
        ["weigh", "retracted"],
        ["mark", "needs_review"],
    ];
    for (id, [command, value]) in ids.iter().take(15).zip(changes.iter().cycle()) {
        sandbox.ok(&[command, id, value]);
    }
    let length = |command| sandbox.json(&[command]).as_array().unwrap().len().to_string();
    let hard = sandbox.column("SELECT count FROM possibility_count").remove(0);
    let figures = server.page("").all(r#"class="figure"><b>(\d+)"#);
    assert_eq!(figures, [hard, length("questions"), length("todo")]);
}

#[test]
fn the_next_load_follows_git_and_survives_the_loss_of_the_index() {
    let sandbox = Sandbox::new();
    let ids = sandbox.rules("s", &["Use tabs."]);
    let server = Server::start(&sandbox);
    sandbox.ok(&["weigh", &ids[0], "retracted"]);
    server.page("rules").says("Rules 0");
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    server.page("rules").says("Rules 1").says("Use tabs.");
    server.page("history").says("undone");
    std::fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
    server.page("rules").says("Use tabs.");
    sandbox.write("ledger/ledger/items/broken.yaml", "- [");
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Edit by hand"]);
    server.page("rules").says("ledger/items/broken.yaml:").says("Use tabs.");
}

#[test]
fn sql_reads_within_its_limits_and_its_csv_is_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.rules("s", &["=1+1", "Say \"hi\",\nthen go."]);
    let server = Server::start(&sandbox);
    let ask = |route: &str, sql: &str| server.get(&format!("{route}?{}", encoded(&[("q", sql)])));
    let sql = "SELECT body, topic FROM items ORDER BY body";
    ask("sql", sql).says("2 rows").says("=1+1 null");
    assert_eq!(ask("sql.csv", sql).expect(200).body, sandbox.ok(&["query", "--csv", sql]).stdout);
    ask("sql", "DELETE FROM items").says("can only read");
    ask("sql.csv", "DELETE FROM items").expect(409);
    ask("sql", "SELECT * FROM nowhere").says("No such table");
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT";
    ask("sql", &format!("{endless} i FROM n")).says("The first 500 rows");
    ask("sql", &format!("{endless} max(i) FROM n")).says("time limit of 5 s");
    assert_eq!(sandbox.column("SELECT count(*) FROM items"), ["2"]);
}

#[test]
fn a_skill_shows_its_interval_and_its_versions_as_diffs() {
    let sandbox = Sandbox::new();
    for (version, line) in [(1, "Retry once."), (2, "Retry twice.")] {
        let head = format!("---\nname: retry\ndescription: Flaky ports.\nversion: {version}\n---");
        sandbox.write("ledger/canon/retry.md", format!("{head}\nBind port 0.\n{line}\n"));
        sandbox.git(&["add", "."]);
        sandbox.git(&["commit", "-m", "Edit a skill"]);
    }
    for event in ["win", "win", "win", "loss"] {
        sandbox.ok(&["skill", "record", "retry", event]);
    }
    let server = Server::start(&sandbox);
    server.page("skills?q=PORT").says("75% 30–95% too few trials to tell");
    let page = server.page("skill?name=retry");
    assert_eq!(page.all("<del>(.*?)</del>"), ["Retry once."]);
    assert_eq!(
        page.all("<ins>(.*?)</ins>"),
        ["Retry twice.", "description: Flaky ports.", "Bind port 0.", "Retry once."]
    );
    server.get("skill?name=absent").expect(404);
}

#[test]
fn the_upgrade_is_not_offered_for_undoing() {
    let sandbox = Sandbox::new();
    sandbox.write("ledger/heeded.toml", "format = 1\n");
    sandbox.git(&["commit", "-am", "Stand for an earlier release"]);
    sandbox.ok(&["remember", "Use tabs.", "--global"]);
    let offered = Server::start(&sandbox).page("history").all(r"undo\?commit=(\w+)");
    assert_eq!(offered, ["HEAD", "HEAD~2"].map(|commit| sandbox.git(&["rev-parse", commit])));
}
