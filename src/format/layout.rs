//! The names of a ledger's files and folders.

pub const CONFIG: &str = "heeded.toml";
pub const MAILMAP: &str = ".mailmap";
pub const CACHE: &str = ".heeded";
pub const LIBRARIAN_LOG: &str = "LIBRARIAN.md";
pub const WORKFLOW: &str = ".github/workflows/heeded.yml";

/// What belongs to a ledger at its top level. A folder may hold other things beside these.
pub const TOP_LEVEL: [&str; 9] = [
    MAILMAP,
    LIBRARIAN_LOG,
    "candidates",
    "canon",
    "dropped",
    CONFIG,
    "ledger",
    "processed",
    "quarantine",
];

/// Each of these keeps a `.gitkeep`: git takes a folder that a revert empties for a renamed one.
pub const FOLDERS: [&str; 12] = [
    "candidates",
    "canon",
    "dropped",
    "ledger/breaches",
    "ledger/changes",
    "ledger/events",
    "ledger/items",
    "ledger/links",
    "ledger/prompts",
    "ledger/runs",
    "processed",
    "quarantine",
];

/// Git must not change line ends inside people's words, and the log must never block a revert.
pub const ATTRIBUTES: &str = "\
/ledger/** -text
/candidates/** -text
/canon/** -text
/dropped/** -text
/processed/** -text
/quarantine/** -text
/LIBRARIAN.md -text merge=union
";

/// A path like those that are written to one of [`FOLDERS`], to ask git's attributes about.
pub fn typical_file(folder: &str) -> String {
    match folder.starts_with("ledger/") {
        true => format!("{folder}/2026/01/01/any.yaml"),
        false => format!("{folder}/any.md"),
    }
}

/// The folder under `ledger/` of a file of records, such as `prompts`.
pub fn record_folder(path: &str) -> Option<&str> {
    let (folder, _) = path.strip_prefix("ledger/")?.split_once('/')?;
    let (_, extension) = path.rsplit_once('.')?;
    let is_yaml = ["yaml", "yml"].iter().any(|e| extension.eq_ignore_ascii_case(e));
    is_yaml.then_some(folder)
}

/// `text` as part of a file name that is safe on every system.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let mut slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    slug.truncate(40);
    match slug.trim_end_matches('-') {
        "" => "records".to_owned(),
        slug => slug.to_ascii_lowercase(),
    }
}
