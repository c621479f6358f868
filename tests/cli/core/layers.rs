//! The layers of docs/architecture.md.

use std::fs;
use std::path::Path;

use regex::Regex;
use walkdir::WalkDir;

/// From the top. A module may name those in the rows below its own.
const LAYERS: &[&str] = &[
    "lib main fuzz",
    "cli api",
    "web mcp hook demo",
    "present",
    "ops",
    "judge librarian install",
    "capture model",
    "ledger sources",
    "index guard",
    "store process",
    "agents",
    "format",
    "error",
    "record clock notice tokens",
];

/// Each of these crates has one home.
const HOMES: [(&str, &str); 5] =
    [("rusqlite", "index"), ("gix", "store"), ("ureq", "model"), ("axum", "web"), ("rmcp", "mcp")];

/// Each file's top-level module, path and text.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(|file| file.unwrap().into_path());
    let read = |path: std::path::PathBuf| {
        let inside = path.strip_prefix(&root).unwrap();
        let module = inside.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        (module.to_owned(), inside.display().to_string(), fs::read_to_string(&path).unwrap())
    };
    files.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(read).collect()
}

#[test]
fn imports_point_down() {
    let depth = |module: &str| {
        let row = LAYERS.iter().position(|row| row.split(' ').any(|it| it == module));
        row.unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    let named = Regex::new(r"\bcrate::(?:(\w+)|\{([\w, ]+)\})").unwrap();
    let mut upward = Vec::new();
    for (module, path, text) in sources() {
        let lists = named.captures_iter(&text).map(|found| found.extract::<1>().1[0]);
        for other in lists.flat_map(|list| list.split(", ")).filter(|other| *other != module) {
            if depth(other) <= depth(&module) {
                upward.push(format!("{path} names {other}"));
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn each_heavy_crate_stays_in_its_folder_and_no_surface_writes() {
    for (module, path, text) in sources() {
        for (name, home) in HOMES {
            assert!(module == home || !text.contains(&format!("{name}::")), "{path} uses {name}");
        }
        let is_surface = ["cli", "api", "web", "mcp", "hook"].contains(&&*module);
        assert!(!(is_surface && text.contains("|ledger, tx|")), "{path} fills a transaction");
    }
}
