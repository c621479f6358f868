//! The reference pages are generated. `UPDATE_DOCS=1 cargo test docs` writes them afresh.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use regex::Regex;

use crate::sandbox::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn assert_current(page: &str, text: &str) {
    let path = Path::new(ROOT).join("docs").join(page);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, text).unwrap();
    }
    let written = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == text, "docs/{page} is out of date: run `UPDATE_DOCS=1 cargo test docs`");
}

fn help(sandbox: &Sandbox, command: &[&str], page: &mut String) {
    let text = sandbox.ok(&[command, &["--help"]].concat()).stdout.replace("heeded.exe", "heeded");
    // The global options are the same everywhere, so only the first section has them.
    let sections = text
        .trim_end()
        .split("\n\n")
        .filter(|part| command.is_empty() || !part.starts_with("Global options:"));
    let shown: Vec<&str> = sections.collect();
    page.push_str(&format!(
        "\n## {}\n\n```text\n{}\n```\n",
        [&["heeded"], command].concat().join(" "),
        shown.join("\n\n")
    ));
    let listed =
        text.split_once("Commands:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
    for found in Regex::new(r"(?m)^  ([a-z-]+)")
        .unwrap()
        .captures_iter(listed)
        .filter(|found| &found[1] != "help")
    {
        help(sandbox, &[command, &[&found[1]]].concat(), page);
    }
}

#[test]
fn the_command_reference_is_current() {
    let mut page = "# Commands

This page is generated from `--help`.

Data goes to stdout and messages to stderr. The exit code is 0 when done, 1 when refused or failed,
and 2 for bad usage. An id may be any unique prefix. With `--json`, a command that writes prints an
object with `written`, a count of records, and `commit`, which is null when nothing changed.
"
    .to_owned();
    help(&Sandbox::empty(), &[], &mut page);
    assert_current("commands.md", &page);
}

#[test]
fn a_command_without_its_subcommand_shows_its_help() {
    let sandbox = Sandbox::empty();
    for command in [&["skill"][..], &["candidate"]] {
        let help = sandbox.ok(&[command, &["-h"]].concat()).stdout;
        let usage = |text: &str| text.split("Global options:").next().unwrap().to_owned();
        assert_eq!(usage(&sandbox.run(command).expect(2).stderr), usage(&help));
    }
}

#[test]
fn the_schema_page_is_current() {
    let files = fs::read_dir(Path::new(ROOT).join("src/index/sql")).unwrap();
    let sql: String = files
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap().replace("\r\n", "\n"))
        .collect();
    let statement =
        Regex::new(r"(?m)((?:^--.*\n)*)^CREATE (?:TABLE|VIEW) (\w+)(?: \(\n((?:  .*\n)+))?")
            .unwrap();
    let column =
        Regex::new(r"(?m)^ +([a-z_]+) +(\w+)( NOT NULL| PRIMARY KEY)?[^-\n]*(?:-- (.*))?$")
            .unwrap();
    let statements: HashMap<_, _> =
        statement.captures_iter(&sql).map(|found| (found[2].to_owned(), found)).collect();

    let mut page = "# Tables and views

This page is generated from the schema. Query these with `heeded query SQL`, which first catches up
with git. The `sqlite3` program reads them too, from `.heeded/index.sqlite`, as of heeded's last
command. To copy them, use `heeded export --format sqlite`: the newest rows can be in a log beside that file.
Names that start with `_` are private, and may change in any release.

```sql
SELECT project, count(*) FROM live_parameters WHERE weight = 'hard' GROUP BY project;
SELECT date(at, 'unixepoch'), body FROM open_questions ORDER BY at DESC LIMIT 10;
```
"
    .to_owned();
    for row in Sandbox::new().json(&["query", "--schema"]).as_array().unwrap() {
        let [name, kind, columns] =
            ["name", "type", "columns"].map(|key| row[key].as_str().unwrap());
        let found = &statements[name];
        assert!(!found[1].is_empty(), "{name} is public, and needs a comment");
        page.push_str(&format!(
            "\n## {name} ({kind})\n\n{}\n",
            found[1].replace("-- ", "").replace("--\n", "\n")
        ));
        let Some(body) = found.get(3).filter(|_| kind == "table") else {
            page.push_str(&format!("Columns: `{}`.\n", columns.replace(", ", "`, `")));
            continue;
        };
        page.push_str("| column | type | |\n|---|---|---|\n");
        for found in column.captures_iter(body.as_str()) {
            let or_null = if found.get(3).is_some() { "" } else { " or null" };
            let note = found.get(4).map_or("", |note| note.as_str());
            page.push_str(&format!(
                "| `{}` | {}{or_null} | {note} |\n",
                &found[1],
                found[2].to_lowercase()
            ));
        }
    }
    assert_current("schema.md", &page);
}

#[test]
fn every_page_is_listed_in_the_readme_and_every_link_leads_somewhere() {
    let readme = fs::read_to_string(Path::new(ROOT).join("README.md")).unwrap();
    let link = Regex::new(r"\]\(([^):#]+)[)#]").unwrap();
    let pages =
        fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|page| page.unwrap().path());
    for page in pages
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .chain([Path::new(ROOT).join("README.md")])
    {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || readme.contains(&format!("(docs/{name})")),
            "{name} is not listed"
        );
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            assert!(
                page.with_file_name("").join(&found[1]).exists(),
                "{name} links to {}",
                &found[1]
            );
        }
    }
}
