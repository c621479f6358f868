//! Skills to and from the Agent Skills format: a folder with a `SKILL.md` and the files beside it.

mod bundle;
mod export;
mod import;
mod source;

pub use bundle::{File, attachments, bundle};
pub use export::{AGENT_FOLDERS, Exported, Outcome, export};
pub use import::{Imported, import};
pub use source::find;

pub const SKILL_FILE: &str = "SKILL.md";
