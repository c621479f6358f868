//! What the HTTP backends put on the wire, and how they read what comes back.

use serde_json::{Value, json};

use super::server::{Response, Server, answers, fails};
use crate::sandbox::Sandbox;

/// Every object in a schema.
fn objects(schema: &Value) -> Vec<&Value> {
    let children: Vec<&Value> = match schema {
        Value::Object(map) => map.values().collect(),
        Value::Array(list) => list.iter().collect(),
        _ => Vec::new(),
    };
    let own = (schema["type"] == "object").then_some(schema);
    own.into_iter().chain(children.into_iter().flat_map(objects)).collect()
}

fn message(text: &str, stop_reason: &str) -> Response {
    let content = json!([{"type": "thinking", "thinking": "[{"}, {"type": "text", "text": text}]);
    let usage = json!({"input_tokens": 400, "cache_read_input_tokens": 600, "output_tokens": 100});
    Response::Http(
        200,
        "",
        json!({"model": "claude-x", "content": content, "stop_reason": stop_reason, "usage": usage}),
    )
}

#[test]
fn anthropic_is_retried_when_overloaded_and_asked_again_after_a_refusal_or_a_cut() {
    let sandbox = Sandbox::new();
    sandbox.say_many(1);
    let server = Server::new(|call| match call.n {
        0 => fails(529, "Overloaded"),
        1 => message(&json!(call.rules()).to_string(), "refusal"),
        2 => message("{\"entries\": [{\"pro", "max_tokens"),
        _ => message(&json!({"entries": call.rules()}).to_string(), "end_turn"),
    });
    let mut judge = sandbox.command(&["judge", "--yes", "--json", "--backend", "anthropic"]);
    judge.env("ANTHROPIC_BASE_URL", &server.url).env("ANTHROPIC_API_KEY", "dummy");
    let report = sandbox.output(&mut judge, b"").expect(0).json();

    let usage = &report["usage"];
    assert_eq!(
        (usage["input_tokens"].as_u64(), usage["output_tokens"].as_u64()),
        (Some(3000), Some(300))
    );
    assert!((usage["cost_usd"].as_f64().unwrap() - 0.009).abs() < 1e-9);
    assert_eq!(sandbox.column("SELECT judged_by FROM items"), ["anthropic/claude-x"]);
    let call = &server.calls()[3];
    assert_eq!(call.prompts[0]["faults"], json!(["the reply was cut at the token limit"]));
    assert_eq!((&*call.path, &*call.headers["x-api-key"]), ("/v1/messages", "dummy"));
    assert_eq!(call.headers["anthropic-version"], "2023-06-01");
    let objects = objects(&call.body["output_config"]["format"]["schema"]);
    assert!(objects.iter().all(|object| object["additionalProperties"] == false));
    assert_eq!(objects[2]["required"], json!(["kind", "body", "weight"]));
}

#[test]
fn openai_gets_a_strict_schema_and_the_key_that_the_config_names() {
    let sandbox = Sandbox::new();
    sandbox.say_many(1);
    let server = Server::obliging();
    let config =
        format!("[model]\nurl = '{}'\nname = 'small'\napi_key_env = 'MY_KEY'\n", server.url);
    sandbox.write("home/.config/heeded/config.toml", config);
    sandbox.fails(&["judge", "--yes"]).says("MY_KEY is not set");
    sandbox.output(sandbox.command(&["judge", "--yes"]).env("MY_KEY", "dummy"), b"").expect(0);

    let call = &server.calls()[0];
    assert_eq!(
        (&*call.path, &*call.headers["authorization"]),
        ("/v1/chat/completions", "Bearer dummy")
    );
    let format = &call.body["response_format"]["json_schema"];
    assert_eq!((&call.body["model"], &format["strict"]), (&json!("small"), &json!(true)));
    let objects = objects(&format["schema"]);
    assert_eq!(objects.len(), 5);
    for object in objects {
        let names: Vec<_> = object["properties"].as_object().unwrap().keys().collect();
        assert_eq!(
            (&object["required"], &object["additionalProperties"]),
            (&json!(names), &json!(false))
        );
    }
}

#[test]
fn a_compatible_servers_quirks_are_learnt_once() {
    let sandbox = Sandbox::new();
    sandbox.say_many(2);
    let server =
        Server::new(|call| match (call.body.get("max_tokens"), call.body.get("response_format")) {
            (Some(_), _) => fails(400, "Use 'max_completion_tokens' instead."),
            (_, Some(_)) => fails(400, "This response_format type is unavailable"),
            _ => answers(call.rules()),
        });
    assert_eq!(sandbox.judged(&server, &["--jobs", "1", "--batch-size", "1"])["judged"], 2);
    assert_eq!(server.calls().len(), 4);
    assert!(server.calls()[3].system().contains("\"prompt_id\":{\"type\":\"string\"}"));
}

#[test]
fn a_model_of_anthropics_that_takes_no_schema_is_told_it_in_words() {
    let sandbox = Sandbox::new();
    sandbox.say_many(2);
    let server = Server::new(|call| match call.body.get("output_config") {
        Some(_) => fails(400, "Schema is too complex for compilation."),
        None => message(&json!(call.rules()).to_string(), "end_turn"),
    });
    let flags = ["--backend", "anthropic", "--jobs", "1", "--batch-size", "1"];
    assert_eq!(
        (sandbox.judged(&server, &flags)["judged"].as_u64(), server.calls().len()),
        (Some(2), 3)
    );
    assert!(server.calls()[2].body["system"].as_str().unwrap().contains("\"prompt_id\":{"));
}

fn reporting(usage: Value) -> Server {
    Server::new(move |call| {
        let choice = json!({"message": {"content": json!(call.rules()).to_string()}});
        Response::Http(200, "", json!({"choices": [choice], "usage": usage}))
    })
}

#[test]
fn the_reply_of_a_server_that_cut_the_request_is_discarded() {
    let sandbox = Sandbox::new();
    let long = "Keep the cart as it is. ".repeat(300);
    sandbox.say("a", &[&long, &long, &long]);
    let cutting = reporting(json!({"prompt_tokens": 4096}));
    sandbox.judge(&cutting, &[]).expect(1).says("OLLAMA_CONTEXT_LENGTH").says("--batch-tokens");
    assert_eq!(
        (cutting.calls().len(), sandbox.rows_in("unjudged WHERE set_aside IS NULL")),
        (1, 3)
    );
    assert_eq!(sandbox.judged(&cutting, &["--batch-size", "1"])["judged"], 3);
}

#[test]
fn tokens_written_to_a_cache_cost_a_quarter_more() {
    let sandbox = Sandbox::new();
    sandbox.say_many(1);
    let server = reporting(
        json!({"prompt_tokens": 5000, "prompt_tokens_details": {"cache_write_tokens": 4000}}),
    );
    assert_eq!(sandbox.judged(&server, &["--model-price", "1000,0"])["usage"]["cost_usd"], 6.0);
}
