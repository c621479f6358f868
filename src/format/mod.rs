//! How things are spelled in files: YAML, config, judged files. The only YAML is here.

pub mod config;
pub mod csv;
pub mod echo;
pub mod frontmatter;
pub mod judged;
pub mod layout;
pub mod records;
pub mod secret;
mod secret_patterns;
pub mod skill;
pub mod terms;
pub mod text;
pub mod user_config;
pub mod wrappers;
pub mod yaml;

use serde::{Deserialize, Serialize};

/// Why a file could not be read, and the line, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct Diagnostic {
    pub line: usize,
    pub message: String,
}

impl Diagnostic {
    pub fn new(line: usize, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { line, message }
    }

    /// A fault at a byte offset of `text`.
    pub fn at(text: &[u8], offset: usize, message: impl ToString) -> Self {
        let before = &text[..offset.min(text.len())];
        Self::new(1 + memchr::memchr_iter(b'\n', before).count(), message)
    }

    fn from_toml(text: &str, error: &toml::de::Error) -> Self {
        let offset = error.span().map_or(0, |span| span.start);
        Self::at(text.as_bytes(), offset, error.message().trim())
    }
}
