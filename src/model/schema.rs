//! A generated JSON Schema, reduced to what structured-output modes accept.
//!
//! Anthropic and OpenAI both want an object at the root, `additionalProperties: false` on every
//! object and `anyOf` for `oneOf`, and answer 400 to most constraints. The caller validates the
//! reply anyway, so a constraint is simply left out.

use serde_json::{Map, Value, json};

/// The root object's one property, which holds the array.
pub(super) const WRAPPER: &str = "entries";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// A property may be left out of `required`. It is then never null, since an `enum` under
    /// two types is refused, and unions are rationed.
    Anthropic,
    /// Every property is required, and an optional one may be null.
    OpenAi,
}

/// `schema` describes an array, and must not be recursive.
pub(super) fn adapt(schema: &Value, dialect: Dialect) -> Value {
    json!({
        "type": "object",
        "properties": { WRAPPER: reduce(schema, schema, dialect) },
        "required": [WRAPPER],
        "additionalProperties": false,
    })
}

fn reduce(node: &Value, root: &Value, dialect: Dialect) -> Value {
    let each = |nodes: &Vec<Value>| nodes.iter().map(|n| reduce(n, root, dialect)).collect();
    let target = (node["$ref"].as_str()).and_then(|path| root.pointer(path.strip_prefix('#')?));
    let variants = node["anyOf"].as_array().or(node["oneOf"].as_array());
    let mut reduced = match (target, variants) {
        (Some(target), _) => reduce(target, root, dialect),
        (None, Some(variants)) => union(each(variants)),
        (None, None) => plain(node, root, dialect),
    };
    if let Some(description) = node.get("description") {
        reduced["description"] = description.clone();
    }
    reduced
}

fn plain(node: &Value, root: &Value, dialect: Dialect) -> Value {
    let mut reduced = json!({});
    for keyword in ["type", "enum"] {
        if let Some(value) = node.get(keyword) {
            reduced[keyword] = value.clone();
        }
    }
    if let Some(value) = node.get("const") {
        reduced["enum"] = json!([value]);
    }
    if let Some(items) = node.get("items") {
        reduced["items"] = reduce(items, root, dialect);
    }
    if let Some(least) = node["minItems"].as_u64() {
        reduced["minItems"] = least.min(1).into();
    }
    if let Some(properties) = node["properties"].as_object() {
        let needed =
            |name: &str| (node["required"].as_array()).is_some_and(|r| r.contains(&name.into()));
        let (mut kept, mut required) = (Map::new(), Vec::new());
        for (name, property) in properties {
            let mut property = reduce(property, root, dialect);
            if dialect == Dialect::OpenAi && !needed(name) {
                property = nullable(property);
            } else if !needed(name) {
                property = never_null(property);
            }
            if dialect == Dialect::OpenAi || needed(name) {
                required.push(name.as_str());
            }
            kept.insert(name.clone(), property);
        }
        reduced["properties"] = kept.into();
        reduced["required"] = required.into();
        reduced["additionalProperties"] = false.into();
    }
    reduced
}

/// An enum with documented variants is generated as a union of constants. A plain `enum` says the
/// same, and does not count against Anthropic's limit on unions.
fn union(variants: Vec<Value>) -> Value {
    let words: Option<Vec<&Vec<Value>>> = (variants.iter())
        .map(|variant| (variant["enum"].as_array()).filter(|_| variant["type"] == "string"))
        .collect();
    match words {
        Some(words) => {
            json!({"type": "string", "enum": words.into_iter().flatten().collect::<Vec<_>>()})
        }
        None => json!({ "anyOf": variants }),
    }
}

fn never_null(mut schema: Value) -> Value {
    for (keyword, null) in
        [("enum", Value::Null), ("type", json!("null")), ("anyOf", json!({"type": "null"}))]
    {
        if let Some(list) = schema.get_mut(keyword).and_then(Value::as_array_mut) {
            list.retain(|member| *member != null);
        }
    }
    if let Some([only]) = schema["type"].as_array().map(Vec::as_slice) {
        schema["type"] = only.clone();
    }
    schema
}

/// The instructions with `schema` in them, for a server that takes none.
pub(super) fn in_words(system: &str, schema: &Value) -> String {
    format!("{system}\n\nAnswer in JSON that fits: {schema}")
}

fn nullable(schema: Value) -> Value {
    let nothing = json!({"type": "null"});
    let has = |list: &Value, wanted: &Value| list.as_array().is_some_and(|l| l.contains(wanted));
    if has(&schema["type"], &nothing["type"]) || has(&schema["anyOf"], &nothing) {
        schema
    } else {
        json!({"anyOf": [schema, nothing]})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn generated() -> Value {
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": "Array_of_Item",
            "type": "array",
            "items": {"$ref": "#/$defs/Item"},
            "$defs": {
                "Item": {
                    "type": "object",
                    "properties": {
                        "weight": {"$ref": "#/$defs/Weight", "description": "How binding."},
                        "format": {"type": ["string", "null"], "maxLength": 9, "default": null},
                        "tags": {"type": "array", "items": {"type": "string"}, "minItems": 3},
                    },
                    "required": ["weight"],
                },
                "Weight": {"oneOf": [
                    {"type": "string", "const": "hard", "description": "Binds."},
                    {"type": "string", "enum": ["preference"]},
                ]},
            },
        })
    }

    #[test]
    fn references_are_inlined_and_unsupported_keywords_dropped() {
        let item = json!({
            "type": "object",
            "properties": {
                "weight": {"type": "string", "enum": ["hard", "preference"], "description": "How binding."},
                "format": {"type": "string"},
                "tags": {"type": "array", "items": {"type": "string"}, "minItems": 1},
            },
            "required": ["weight"],
            "additionalProperties": false,
        });
        let adapted = adapt(&generated(), Dialect::Anthropic);
        assert_eq!(adapted["type"], "object");
        assert_eq!(adapted["properties"][WRAPPER], json!({"type": "array", "items": item}));
    }

    #[test]
    fn for_openai_every_property_is_required_and_optional_ones_may_be_null() {
        let adapted = adapt(&generated(), Dialect::OpenAi);
        let item = &adapted["properties"][WRAPPER]["items"];
        assert_eq!(item["required"], json!(["weight", "format", "tags"]));
        assert_eq!(item["properties"]["weight"]["type"], "string");
        assert_eq!(item["properties"]["format"], json!({"type": ["string", "null"]}));
        assert_eq!(item["properties"]["tags"]["anyOf"][1], json!({"type": "null"}));
    }
}
