//! What the providers refuse, so that the stand-in server can refuse it too.

use serde_json::Value;

/// Why the provider at `path` would answer 400 to `body`, if it would.
pub fn refusal(path: &str, body: &Value) -> Option<String> {
    let is_anthropic = path.ends_with("/messages");
    let (fields, schema) = match is_anthropic {
        true => ("model max_tokens system messages output_config", "/output_config/format/schema"),
        false => (
            "model max_tokens max_completion_tokens messages response_format",
            "/response_format/json_schema/schema",
        ),
    };
    if let Some(field) = stranger(body, fields) {
        return Some(format!("{field}: extra inputs are not permitted"));
    } else if body["messages"].as_array()?.iter().any(|message| message["content"] == "") {
        return Some("messages: content must be non-empty".to_owned());
    }
    let root = body.pointer(schema)?;
    let nodes = nodes(root);
    let optional: usize = nodes.iter().map(|node| optional(node)).sum();
    let unions =
        nodes.iter().filter(|node| node["type"].is_array() || node["anyOf"].is_array()).count();
    let any = |wrong: fn(&Value) -> bool| nodes.iter().any(|node| wrong(node));
    let faults = [
        (root["type"] != "object", "the root must be an object"),
        (any(|node| stranger(node, KEYWORDS).is_some()), "a keyword is not supported"),
        (any(|node| node["type"].is_null() && node["anyOf"].is_null()), "a type is missing"),
        (
            any(|node| node["type"] == "object" && node["additionalProperties"] != false),
            "additionalProperties must be false",
        ),
        (any(|node| node["minItems"].as_u64() > Some(1)), "minItems must be 0 or 1"),
        (
            is_anthropic && any(|node| node["enum"].is_array() && node["type"].is_array()),
            "Enum value does not match declared type",
        ),
        (is_anthropic && (optional > 24 || unions > 16), "too many optional or union parameters"),
        (!is_anthropic && optional > 0, "every property must be required"),
    ];
    // It names no field of the request, which heeded would take for a server that knows no schemas.
    faults.iter().find(|(is_so, _)| *is_so).map(|(_, why)| (*why).to_owned())
}

const KEYWORDS: &str =
    "type enum items minItems properties required additionalProperties anyOf description";

fn stranger<'a>(object: &'a Value, known: &str) -> Option<&'a String> {
    object.as_object()?.keys().find(|key| !known.split(' ').any(|name| name == *key))
}

fn optional(node: &Value) -> usize {
    node["properties"].as_object().map_or(0, |all| all.len())
        - node["required"].as_array().map_or(0, Vec::len)
}

/// A schema and every schema inside it.
fn nodes(schema: &Value) -> Vec<&Value> {
    let properties = schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    let inner = properties
        .chain(schema["anyOf"].as_array().into_iter().flatten())
        .chain(schema.get("items"));
    std::iter::once(schema).chain(inner.flat_map(nodes)).collect()
}

#[test]
fn a_nullable_enum_is_refused_as_anthropic_refuses_it() {
    let status = serde_json::json!({"type": ["string", "null"], "enum": ["open", null]});
    let schema = serde_json::json!({"type": "object", "properties": {"status": status}, "additionalProperties": false});
    let body = serde_json::json!({"messages": [], "output_config": {"format": {"schema": schema}}});
    assert!(refusal("/v1/messages", &body).unwrap().starts_with("Enum value"));
}
