//! The Anthropic Messages API.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Endpoint, Provider};
use crate::model::schema::{self, Dialect};
use crate::model::{Ending, Error, Model, Reply, Request, Settings, Usage};

pub(super) const PROVIDER: Provider = Provider {
    url: "https://api.anthropic.com",
    url_env: "ANTHROPIC_BASE_URL",
    key_env: "ANTHROPIC_API_KEY",
    path: "/messages",
};

const DEFAULT_MODEL: &str = "claude-sonnet-5-5";

pub(super) struct Anthropic {
    endpoint: Endpoint,
    model: String,
    max_tokens: u32,
    takes_no_schema: AtomicBool,
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Value>,
    model: Option<String>,
    stop_reason: Option<String>,
    #[serde(default)]
    stop_details: Value,
    #[serde(default)]
    usage: Value,
}

impl Anthropic {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        Ok(Self {
            endpoint: Endpoint::new(&PROVIDER, settings)?,
            model: settings.name.as_deref().unwrap_or(DEFAULT_MODEL).to_owned(),
            max_tokens: settings.max_output_tokens(),
            takes_no_schema: AtomicBool::new(false),
        })
    }

    fn body(&self, request: &Request) -> Value {
        let schema = schema::adapt(&request.schema, Dialect::Anthropic);
        // No temperature: current models answer 400 to any but the default.
        let mut body = json!({
            "model": self.model,
            "max_tokens": self.max_tokens,
            "system": request.system,
            "messages": [{"role": "user", "content": request.message()}],
        });
        match self.takes_no_schema.load(Relaxed) {
            true => body["system"] = schema::in_words(&request.system, &schema).into(),
            false => {
                body["output_config"] = json!({"format": {"type": "json_schema", "schema": schema}})
            }
        }
        body
    }
}

impl Model for Anthropic {
    fn name(&self) -> String {
        format!("anthropic/{}", self.model)
    }

    fn destination(&self) -> String {
        self.endpoint.host()
    }

    fn complete(&self, request: &Request) -> Result<Reply, Error> {
        let mut headers = vec![("anthropic-version", "2023-06-01".to_owned())];
        headers.extend(self.endpoint.key.clone().map(|key| ("x-api-key", key)));
        let message: Message = match self.endpoint.post(&headers, &self.body(request)) {
            // Some models take no schema, and the limit on a schema's complexity is not published.
            Err(Error::Rejected(why))
                if ["schema", "output_config", "grammar"]
                    .iter()
                    .any(|word| why.to_lowercase().contains(word)) =>
            {
                self.takes_no_schema.store(true, Relaxed);
                self.endpoint.post(&headers, &self.body(request))?
            }
            answer => answer?,
        };

        let ending = ending(message.stop_reason.as_deref());
        let text = match (ending, message.stop_details["explanation"].as_str()) {
            (Ending::Refused, Some(explanation)) => explanation.to_owned(),
            _ => (message.content.iter())
                .filter(|block| block["type"] == "text")
                .filter_map(|block| block["text"].as_str())
                .collect(),
        };
        Ok(Reply {
            text,
            ending,
            usage: usage(&message.usage),
            model: message.model,
            cache_writes: 0,
        })
    }
}

pub(super) fn ending(stop_reason: Option<&str>) -> Ending {
    match stop_reason {
        Some("max_tokens" | "model_context_window_exceeded") => Ending::Cut,
        // The API says to discard a reply that failed its schema.
        Some("refusal" | "schema_enforcement_failed") => Ending::Refused,
        _ => Ending::Complete,
    }
}

/// `input_tokens` leaves out what was written to the cache or read from it.
pub(super) fn usage(usage: &Value) -> Usage {
    let count = |field: &str| usage[field].as_u64().unwrap_or(0);
    Usage {
        input_tokens: count("input_tokens")
            .saturating_add(count("cache_creation_input_tokens"))
            .saturating_add(count("cache_read_input_tokens")),
        output_tokens: count("output_tokens"),
        cost_usd: None,
    }
}
