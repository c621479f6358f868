//! OpenAI's Chat Completions API, which Ollama, llama.cpp and most other servers also speak.

use std::sync::{LazyLock, Mutex, PoisonError};

use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Endpoint, Provider};
use crate::model::schema::{self, Dialect};
use crate::model::{Ending, Error, Model, Reply, Request, Settings, Usage};

pub(super) const PROVIDER: Provider = Provider {
    url: "https://api.openai.com/v1",
    url_env: "OPENAI_BASE_URL",
    key_env: "OPENAI_API_KEY",
    path: "/chat/completions",
};

const DEFAULT_MODEL: &str = "gpt-6-sol";
/// llama.cpp serves its one model under any name.
const ANY_MODEL: &str = "default";

pub(super) struct OpenAi {
    endpoint: Endpoint,
    model: String,
    max_tokens: u32,
    quirks: Mutex<Quirks>,
}

/// Where compatible servers differ. A rejected request costs nothing, and says which this one is.
#[derive(Clone, Copy, PartialEq)]
struct Quirks {
    /// OpenAI's reasoning models refuse `max_tokens`, and Ollama knows no other name for it.
    wants_completion_tokens: bool,
    takes_no_schema: bool,
    /// From GPT-5.6 on, OpenAI charges for caching each request unless it is told not to.
    takes_cache_options: bool,
}

impl Quirks {
    fn after(mut self, rejection: &str) -> Self {
        self.wants_completion_tokens |= rejection.contains("max_completion_tokens");
        self.takes_cache_options &= !rejection.contains("prompt_cache");
        self.takes_no_schema |=
            rejection.contains("response_format") || rejection.contains("json_schema");
        self
    }
}

#[derive(Deserialize)]
struct Completion {
    choices: [Choice; 1],
    model: Option<String>,
    #[serde(default)]
    usage: Value,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
    refusal: Option<String>,
}

impl OpenAi {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let endpoint = Endpoint::new(&PROVIDER, settings)?;
        let default = if endpoint.official { DEFAULT_MODEL } else { ANY_MODEL };
        Ok(Self {
            model: settings.name.as_deref().unwrap_or(default).to_owned(),
            max_tokens: settings.max_output_tokens(),
            quirks: Mutex::new(Quirks {
                wants_completion_tokens: endpoint.official,
                takes_no_schema: false,
                takes_cache_options: endpoint.official,
            }),
            endpoint,
        })
    }

    fn body(&self, request: &Request, quirks: Quirks) -> Value {
        let schema = schema::adapt(&request.schema, Dialect::OpenAi);
        let system = match quirks.takes_no_schema {
            true => schema::in_words(&request.system, &schema),
            false => request.system.clone(),
        };
        let limit = match quirks.wants_completion_tokens {
            true => "max_completion_tokens",
            false => "max_tokens",
        };
        let mut body = json!({
            "model": self.model,
            limit: self.max_tokens,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": request.message()},
            ],
        });
        if !quirks.takes_no_schema {
            body["response_format"] = json!({
                "type": "json_schema",
                "json_schema": {"name": request.task, "strict": true, "schema": schema},
            });
        }
        if quirks.takes_cache_options {
            body["prompt_cache_options"] = json!({"mode": "explicit"});
        }
        // Left out, it means whatever the account's logging is set to.
        if self.endpoint.official {
            body["store"] = false.into();
        }
        body
    }

    fn completion(&self, request: &Request) -> Result<Completion, Error> {
        let bearer = |key| ("authorization", format!("Bearer {key}"));
        let headers: Vec<_> = self.endpoint.key.iter().map(bearer).collect();
        let known = || self.quirks.lock().unwrap_or_else(PoisonError::into_inner);
        let mut quirks = *known();
        loop {
            match self.endpoint.post(&headers, &self.body(request, quirks)) {
                Err(Error::Rejected(why)) if quirks.after(&why) != quirks => {
                    quirks = quirks.after(&why);
                }
                result => return result.inspect(|_| *known() = quirks),
            }
        }
    }
}

impl Model for OpenAi {
    fn name(&self) -> String {
        format!("openai/{}", self.model)
    }

    fn destination(&self) -> String {
        self.endpoint.host()
    }

    fn complete(&self, request: &Request) -> Result<Reply, Error> {
        let Completion { choices: [choice], model, usage } = self.completion(request)?;
        let read = usage["prompt_tokens"].as_u64().unwrap_or(0);
        if !self.endpoint.official {
            ensure_read_whole(request, read)?;
        }
        let refusal = choice.message.refusal.filter(|why| !why.is_empty());
        let ending = match choice.finish_reason.as_deref() {
            _ if refusal.is_some() => Ending::Refused,
            Some("content_filter") => Ending::Refused,
            Some("length") => Ending::Cut,
            _ => Ending::Complete,
        };
        Ok(Reply {
            text: refusal.or(choice.message.content).unwrap_or_default(),
            ending,
            usage: Usage {
                input_tokens: read,
                output_tokens: usage["completion_tokens"].as_u64().unwrap_or(0),
                cost_usd: None,
            },
            cache_writes: usage["prompt_tokens_details"]["cache_write_tokens"]
                .as_u64()
                .unwrap_or(0),
            // llama.cpp may give its model file's whole path.
            model: model.map(|name| match name.ends_with(".gguf") {
                true => name.rsplit(['/', '\\']).next().unwrap_or(&name).to_owned(),
                false => name,
            }),
        })
    }
}

/// Ollama cuts a request down to its context, and answers as if nothing were missing.
fn ensure_read_whole(request: &Request, read: u64) -> Result<(), Error> {
    /// No context is smaller, so a lower count is a placeholder.
    const SMALLEST_CONTEXT: u64 = 1024;
    // In any script and tokeniser, a word or a run of punctuation is about a token at the least.
    static PIECE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\w+|[^\w\s]+").expect("a valid regex"));
    let pieces = |text: &str| PIECE.find_iter(text).count() as u64;
    let sent = pieces(&request.system) + pieces(&request.message());
    match (SMALLEST_CONTEXT..sent * 3 / 5).contains(&read) {
        true => Err(Error::Truncated { read, sent }),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Task;

    #[test]
    fn only_openai_itself_is_told_to_store_and_cache_nothing() {
        let (system, input, schema) = Default::default();
        let request = Request {
            task: Task::Judge,
            system,
            input,
            open: None,
            text: None,
            schema,
            expected_output_tokens: 0,
        };
        let body = |url: &str, rejection: &str| {
            // Cargo sets this variable, which stands in for a key. Nothing is sent.
            let api_key_env = Some("CARGO_PKG_NAME".to_owned());
            let model = OpenAi::new(&Settings {
                url: Some(url.to_owned()),
                api_key_env,
                ..Settings::default()
            })
            .unwrap();
            let body = model.body(&request, model.quirks.lock().unwrap().after(rejection));
            json!([body["store"], body["prompt_cache_options"]["mode"]])
        };
        assert_eq!(body(PROVIDER.url, ""), json!([false, "explicit"]));
        assert_eq!(
            body(PROVIDER.url, "prompt_cache_options is not supported"),
            json!([false, null])
        );
        assert_eq!(body("http://localhost:1", ""), json!([null, null]));
    }
}
