//! How things are spelled in files: YAML, config, judged files. The only YAML is here.

pub mod config;
pub mod csv;
pub mod echo;
pub mod frontmatter;
pub mod judged;
pub mod layout;
pub mod mailmap;
pub mod markers;
pub mod records;
pub mod secret;
mod secret_patterns;
pub mod skill;
pub mod terms;
pub mod text;
pub mod user_config;
pub mod versions;
pub mod wrappers;
pub mod yaml;

pub use crate::error::Diagnostic;

impl Diagnostic {
    fn from_toml(text: &str, error: &toml::de::Error) -> Self {
        let offset = error.span().map_or(0, |span| span.start);
        Self::at(text.as_bytes(), offset, error.message().trim())
    }
}
