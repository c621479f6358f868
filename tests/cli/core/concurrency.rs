use std::process::Stdio;
use std::time::Instant;

use serde_json::json;

use crate::sandbox::Sandbox;

/// A judged file for each of `count` new prompts.
fn judged_files(sandbox: &Sandbox, count: usize) -> Vec<String> {
    let file = |id: &String| {
        let judged = json!([{"prompt_id": id, "items": [{"kind": "parameter", "body": id, "weight": "hard"}]}]);
        sandbox.write(&format!("{id}.json"), judged.to_string())
    };
    sandbox.say("s", &vec!["A rule."; count]).iter().map(file).collect()
}

#[test]
fn twelve_loads_at_once_all_land() {
    let sandbox = Sandbox::new();
    let files = judged_files(&sandbox, 12);
    std::fs::remove_dir_all(sandbox.ledger.join(".heeded")).unwrap();
    let loads: Vec<_> = files
        .iter()
        .map(|file| sandbox.command(&["load", file]).stderr(Stdio::piped()).spawn().unwrap())
        .collect();
    for load in loads {
        let output = load.wait_with_output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
    assert_eq!(sandbox.column("SELECT count FROM possibility_count"), ["12"]);
    assert_eq!(sandbox.git(&["rev-list", "--count", "HEAD"]), "14");
    sandbox.assert_sound();
}

/// The kills are spread over one load's running time. `tests/faults` stops at every system call.
#[test]
fn a_killed_load_is_whole_or_absent() {
    const ROUNDS: u32 = 30;
    let sandbox = Sandbox::new();
    let files = judged_files(&sandbox, ROUNDS as usize + 1);
    let started = Instant::now();
    sandbox.ok(&["load", &files[0]]);
    let running_time = started.elapsed();
    for (round, file) in (1..).zip(&files[1..]) {
        let mut load = sandbox.command(&["load", file]).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(running_time * round / ROUNDS);
        load.kill().unwrap();
        load.wait().unwrap();

        let rules: u32 = sandbox.column("SELECT count FROM possibility_count")[0].parse().unwrap();
        assert_eq!(sandbox.git(&["rev-list", "--count", "HEAD"]), (rules + 2).to_string());
        assert_eq!(sandbox.git(&["status", "--porcelain"]), "");
        assert_eq!(sandbox.json(&["load", file])["written"], round + 1 - rules);
    }
    sandbox.assert_sound();
}
