//! The five backends, and the choice among them.

mod anthropic;
mod claude;
mod codex;
mod command;
mod http;
mod openai;
mod program;

use super::{Backend, Error, Model, Settings};

pub(super) fn choose(settings: &Settings) -> Result<Box<dyn Model>, Error> {
    let backend = settings.chosen().or_else(at_hand).ok_or(Error::NoModel)?;
    Ok(match backend {
        Backend::Claude => Box::new(claude::Claude::new(settings)?),
        Backend::Codex => Box::new(codex::Codex::new(settings)?),
        Backend::Anthropic => Box::new(anthropic::Anthropic::new(settings)?),
        Backend::OpenAi => Box::new(openai::OpenAi::new(settings)?),
        Backend::Command => Box::new(command::Shell::new(settings)?),
    })
}

/// An installed agent comes first: its subscription is paid for already.
fn at_hand() -> Option<Backend> {
    let installed = |name, backend| program::find(name).ok().map(|_| backend);
    let keyed = |provider: &http::Provider, backend| http::env(provider.key_env).map(|_| backend);
    installed("claude", Backend::Claude)
        .or_else(|| installed("codex", Backend::Codex))
        .or_else(|| keyed(&anthropic::PROVIDER, Backend::Anthropic))
        .or_else(|| keyed(&openai::PROVIDER, Backend::OpenAi))
}
