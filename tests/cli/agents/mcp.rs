//! The server's behaviour, over bare JSON-RPC. tests/clients/mcp_sdk.py uses the official client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use super::*;

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Client {
    pub fn new(sandbox: &Sandbox) -> Self {
        let mut server =
            sandbox.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut client = Self { replies: BufReader::new(server.stdout.take().unwrap()), server };
        let hello = json!({
            "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "tester", "version": "1"},
        });
        client.ask("initialize", hello);
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    pub fn call(&mut self, name: &str, arguments: Value) -> Result<Value, String> {
        let mut result = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        match result["isError"].as_bool().unwrap() {
            true => Err(result["content"][0]["text"].as_str().unwrap().to_owned()),
            false => Ok(result["structuredContent"].take()),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        assert!(self.server.wait().unwrap().success());
    }
}

#[test]
fn pages_hold_each_row_once_and_only_this_projects() {
    let sandbox = Sandbox::new();
    let many = (0..130).map(|n| rule(&format!("Rule {n}. {}", "Long. ".repeat(n * 5))));
    judged(&sandbox, "a", sandbox.root.to_str().unwrap(), &[("The guide.", many.collect())]);
    judged(&sandbox, "b", "/code/blog", &[("Blog.", vec![rule("Post on Fridays.")])]);
    let mut client = Client::new(&sandbox);
    let sql = "SELECT id, body FROM items WHERE body LIKE 'Rule%'";
    for (tool, arguments) in
        [("rules", json!({})), ("search", json!({"words": "rule"})), ("query", json!({"sql": sql}))]
    {
        let (mut ids, mut offset) = (Vec::new(), json!(0));
        while !offset.is_null() {
            let page = client
                .call(tool, with(arguments.clone(), json!({"limit": 1000, "offset": offset})))
                .unwrap();
            assert!(page.to_string().len() < 25_000);
            ids.extend(
                page["rows"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|row| row["id"].as_str().unwrap().to_owned()),
            );
            offset = page["next_offset"].clone();
        }
        ids.sort();
        assert_eq!(ids, sandbox.column(&format!("{sql} ORDER BY id")), "{tool}");
    }
    assert_eq!(client.call("rules", json!({"project": "*"})).unwrap()["total"], 131);
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
    assert_eq!(client.call("query", json!({"sql": endless})).unwrap()["next_offset"], 20);
}

#[test]
fn an_agent_marks_only_open_work_with_evidence_and_under_its_own_name() {
    let sandbox = Sandbox::new();
    let work = |body| json!({"kind": "directive", "weight": "hard", "body": body});
    let dropped =
        with(work("Drop the table."), json!({"status": "dropped", "status_reason": "a joke"}));
    judged(
        &sandbox,
        "a",
        SHOP,
        &[("Several things.", vec![rule("Use tabs."), work("Fix the cart."), dropped])],
    );
    let [tabs, cart, table] =
        ["Use tabs.", "Fix the cart.", "Drop the table."].map(|body| id_of(&sandbox, body));
    let mut client = Client::new(&sandbox);
    let before = commits(&sandbox);
    for (id, status, evidence, cause) in [
        (&tabs, "resolved", "done", "it is a rule"),
        (&tabs, "needs_review", "unsure", "not one of"),
        (&cart, "dropped", "stale", "not one of"),
        (&cart, "acted", " ", "blank"),
        (&table, "acted", "done", "it is dropped"),
    ] {
        let refusal = client
            .call("mark", json!({"id": id, "status": status, "evidence": evidence}))
            .unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        client
            .call("query", json!({"sql": "DELETE FROM items"}))
            .unwrap_err()
            .contains("only read")
    );
    assert_eq!(commits(&sandbox), before);

    client
        .call("mark", json!({"id": cart, "status": "acted", "evidence": "cart tests pass"}))
        .unwrap();
    assert_eq!(
        sandbox.query(&format!(
            "SELECT status, status_reason, marked_by FROM items WHERE id = '{cart}'"
        )),
        [
            json!({"status": "acted", "status_reason": "cart tests pass", "marked_by": "agent:tester"})
        ]
    );
    sandbox.assert_sound();
}

#[test]
fn the_server_outlives_a_missing_ledger_and_sees_each_new_commit() {
    let sandbox = Sandbox::empty();
    let mut client = Client::new(&sandbox);
    assert!(client.call("rules", json!({})).unwrap_err().contains("there is no ledger"));
    sandbox.ok(&["init"]);
    judged(&sandbox, "a", SHOP, &[("Tabs.", vec![rule("Use tabs.")])]);
    assert_eq!(client.call("rules", json!({"project": "shop"})).unwrap()["total"], 1);
    sandbox.git(&["revert", "--no-edit", "HEAD"]);
    assert_eq!(client.call("rules", json!({"project": "shop"})).unwrap()["total"], 0);
}

#[test]
fn every_answer_warns_while_a_committed_file_does_not_parse() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    assert_eq!(client.call("rules", json!({})).unwrap().get("warning"), None);
    sandbox.write("ledger/ledger/changes/torn.yaml", "why: \"never closed\n");
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "Edit by hand"]);
    for (tool, arguments) in [("rules", json!({})), ("query", json!({"sql": "SELECT 1"}))] {
        let answer = client.call(tool, arguments).unwrap();
        assert!(answer["warning"].as_str().unwrap().contains("ledger/changes/torn.yaml"));
    }
}
