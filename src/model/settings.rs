//! The `[model]` table of the user's config. A ledger's own config never names a model.

use std::time::Duration;

use serde::Deserialize;

use super::{Error, Price};
use crate::record::words;

words!(Backend {
    Claude = "claude",
    Codex = "codex",
    Anthropic = "anthropic",
    OpenAi = "openai",
    Command = "command",
});

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub backend: Option<Backend>,
    pub name: Option<String>,
    pub url: Option<String>,
    pub command: Option<String>,
    /// The environment variable that holds the key. The key itself is never in a file.
    pub api_key_env: Option<String>,
    pub price: Option<Price>,
    /// Seconds to wait for one reply.
    pub timeout: Option<f64>,
    pub max_output_tokens: Option<u32>,
}

impl Settings {
    /// These settings with `flags` laid over them.
    ///
    /// A model's name, key and price describe one provider, so they are left behind when a flag
    /// picks another: a key must not follow the user to a different server.
    pub fn overridden_by(self, flags: Self) -> Self {
        let switched = match flags.backend {
            Some(backend) => self.chosen().is_some_and(|chosen| chosen != backend),
            None if flags.command.is_some() => self.command != flags.command,
            None => {
                flags.url.is_some()
                    && !matches!(self.chosen(), Some(Backend::Anthropic | Backend::OpenAi))
            }
        };
        let moved = flags.url.is_some() && flags.url != self.url;
        let renamed = flags.name.is_some() && flags.name != self.name;
        let base = if switched { Self { timeout: self.timeout, ..Self::default() } } else { self };
        Self {
            backend: flags
                .backend
                .or(flags.command.as_ref().map(|_| Backend::Command))
                .or(base.backend),
            name: flags.name.or(base.name),
            url: flags.url.or(base.url),
            command: flags.command.or(base.command),
            api_key_env: flags.api_key_env.or(base.api_key_env.filter(|_| !moved)),
            price: flags.price.or(base.price.filter(|_| !renamed && !moved)),
            timeout: flags.timeout.or(base.timeout),
            max_output_tokens: flags.max_output_tokens.or(base.max_output_tokens),
        }
    }

    /// The backend that is named, or that a command or a URL implies.
    pub(super) fn chosen(&self) -> Option<Backend> {
        (self.backend)
            .or(self.command.as_ref().map(|_| Backend::Command))
            .or(self.url.as_ref().map(|_| Backend::OpenAi))
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout.unwrap_or(600.0))
    }

    /// The default is about the most that Anthropic will return without streaming.
    pub(super) fn max_output_tokens(&self) -> u32 {
        self.max_output_tokens.unwrap_or(16_000)
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        let is_a_program = matches!(self.chosen(), Some(Backend::Claude | Backend::Codex));
        let fault = if self.timeout.is_some_and(|s| !(s > 0.0 && s <= 86_400.0)) {
            "the model's timeout must be above 0 and at most 86400 seconds"
        } else if self.price.is_some_and(|price| !price.is_valid()) {
            "the model's price must not be negative"
        } else if self.name.as_ref().is_some_and(|name| name.trim().is_empty()) {
            "the model's name is blank"
        } else if self.max_output_tokens == Some(0) {
            "the model's max_output_tokens must be above 0"
        } else if is_a_program && self.url.is_some() {
            "the claude and codex backends take no URL: they use their own configuration"
        } else {
            return Ok(());
        };
        Err(Error::Setting(fault.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(toml: &str) -> Settings {
        toml::from_str(toml).unwrap()
    }

    const HOSTED: &str = "backend = 'OpenAI'\nname = 'big'\napi_key_env = 'WORK_KEY'\n\
                          price = { input = 2, output = 10 }\ntimeout = 30";

    #[test]
    fn another_backend_inherits_only_the_timeout() {
        assert_eq!(
            settings(HOSTED).overridden_by(settings("command = './judge'")),
            settings("backend = 'command'\ncommand = './judge'\ntimeout = 30"),
        );
    }

    #[test]
    fn a_key_stays_with_its_server_and_a_price_with_its_model() {
        let moved = settings(HOSTED).overridden_by(settings("url = 'http://localhost:1/v1'"));
        assert_eq!((moved.api_key_env, moved.price), (None, None));
        let renamed = settings(HOSTED).overridden_by(settings("name = 'small'"));
        assert_eq!(renamed.api_key_env.as_deref(), Some("WORK_KEY"));
        assert_eq!(renamed.price, None);
        assert_eq!(settings(HOSTED).overridden_by(Settings::default()), settings(HOSTED));
    }
}
