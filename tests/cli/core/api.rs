use serde_json::{Value, json};

use crate::sandbox::{Sandbox, transcript};

/// The library reads git's config from the environment, so the test runs itself again, sealed.
#[test]
fn the_library_does_the_main_job() {
    let Some(folder) = std::env::var_os("SEALED_LEDGER") else {
        let sandbox = Sandbox::empty();
        sandbox.write(
            "chat.jsonl",
            transcript("s", "/srv/shop", &["Never use npm.", "Supervisor loop tick"]),
        );
        let mut again = sandbox.sealed(std::env::current_exe().unwrap().to_str().unwrap());
        again.env("SEALED_LEDGER", &sandbox.ledger).arg("the_library_does_the_main_job");
        sandbox.output(&mut again, b"").expect(0);
        assert_eq!(sandbox.column("SELECT judged_by FROM live_parameters"), ["a-judge"]);
        return;
    };
    let mut ledger = heeded::Ledger::init(&folder).unwrap();
    assert_eq!(ledger.import(["chat.jsonl"]).unwrap().written, 2);
    assert_eq!(ledger.drop_noise().unwrap().written, 1);
    let [prompt] = &ledger.extract::<Value>(10).unwrap()[..] else { panic!("one prompt is left") };

    let judged = |kind| {
        json!([{"prompt_id": prompt["id"], "items": [{"kind": kind, "body": "No npm.", "weight": "hard"}]}]).to_string()
    };
    let refusal = ledger.load(&judged("rule"), "a-judge").unwrap_err().to_string();
    assert!(refusal.contains("items[0].kind"), "{refusal}");
    assert!(ledger.load(&judged("parameter"), "a-judge").unwrap().commit.is_some());
    let count: Vec<Value> =
        heeded::Ledger::open(&folder).unwrap().query("SELECT * FROM possibility_count").unwrap();
    assert_eq!(count, [json!({"count": 1})]);
}
