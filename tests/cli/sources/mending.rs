//! An import mends what an earlier edition of the readers stored.

use serde_json::json;

use super::claude::chat;
use crate::sandbox::Sandbox;

const PASTE: &str = "Too costly:\n\n## Context Usage";
const WRAPPED: &str = "<system_instruction>\nRename.\n</system_instruction>\nUse tabs.";

#[test]
fn known_prompts_get_the_new_reading_and_none_is_judged_twice() {
    let mut chat = chat();
    chat.user("Push.").call("Bash", json!({"command": "git push"}), None).agent("Pushed.");
    chat.turn(WRAPPED).turn(PASTE).turn("<ci-monitor-event>Red.</ci-monitor-event>");

    // The same records, with texts that every edition reads alike, give the ids.
    let (probe, mut plain) = (Sandbox::new(), chat.clone());
    plain.records[4]["message"]["content"] = json!("Use tabs.");
    probe.ok(&["import", &plain.save(&probe)]);
    let ids = probe.column("SELECT id FROM prompts ORDER BY at");
    let texts = [0, 4, 6, 8].map(|n| &chat.records[n]);
    let old = ids.iter().zip(texts).map(|(id, record)| {
        json!({"id": id, "at": record["timestamp"], "text_raw": record["message"]["content"], "text_hash": "",
               "context": "", "reply": "old", "steps": 2, "session": "session-1", "source": "claude-code",
               "place": {"cwd": "/code/shop", "remote": "example.com/shop"}})
    });
    let noise = json!([{"id": "jd-1", "prompt": ids[2], "noise": true, "at": "2026-03-02T00:00:00Z", "by": "drop-noise",
        "said": "", "items": [{"id": "it-1", "kind": "thought", "body": "b", "weight": "retracted", "status": "dropped",
                   "status_reason": "noise: the marker ## Context Usage"}]}]);
    let sandbox = Sandbox::new();
    sandbox.write("ledger/ledger/prompts/old.yaml", json!(Vec::from_iter(old)).to_string());
    sandbox.write("ledger/ledger/items/noise.yaml", noise.to_string());
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "An earlier import"]);
    let item = json!([{"kind": "directive", "body": "Do it.", "weight": "hard"}]);
    sandbox
        .load(
            &json!([{"prompt_id": ids[0], "items": item}, {"prompt_id": ids[1], "items": item}]),
            &[],
        )
        .expect(0);

    assert_eq!(chat.heard(&sandbox), [PASTE]);
    assert_eq!(
        sandbox.column(
            "SELECT text_raw || ' > ' || reply || ' ' || project FROM unacknowledged u
                        JOIN (SELECT id, reply FROM prompts) p ON p.id = u.prompt_id ORDER BY at"
        ),
        ["Push. > [ran git push]\nPushed. example.com/shop", "Use tabs. > Done. example.com/shop"]
    );
    ids.iter().for_each(|id| drop(sandbox.ok(&["show", id])));
    assert_eq!(sandbox.json(&["import", &chat.save(&sandbox)])["written"], 0);
}
