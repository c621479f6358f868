//! Skills to and from the Agent Skills format: a folder with a `SKILL.md` and the files beside it.

mod bundle;
mod export;
mod import;
mod source;

pub use bundle::{File, bundle};
pub use export::{Destination, Exported, Outcome, destinations, export};
pub use import::{Imported, import};

pub const SKILL_FILE: &str = "SKILL.md";
