//! heeded's entry among an agent's MCP servers: TOML for Codex, JSON for the others.
//!
//! Only `command` and `args` are ever rewritten, so what the person added to the entry stays.

use serde_json::json;
use toml_edit::{Array, DocumentMut, Item, value};

use super::jsonc::Document;
use super::{Launcher, Refusal};
use crate::agents::Agent;
use crate::install::edit::{newline_of, split_bom};

const JSON_ENTRY: [&str; 2] = ["mcpServers", "heeded"];

pub fn add(text: &str, agent: Agent, launcher: &Launcher) -> Result<String, Refusal> {
    if agent == Agent::Codex {
        return add_to_toml(text, launcher);
    }
    let [servers, name] = JSON_ENTRY;
    let mut document = Document::parse(text)?;
    document.set(&[servers, name, "command"], json!(launcher.program))?;
    document.set(&[servers, name, "args"], json!(launcher.server_args()))?;
    if agent == Agent::Copilot && document.get(&[servers, name, "tools"]).is_none() {
        document.set(&[servers, name, "tools"], json!(["*"]))?;
    }
    Ok(document.finish())
}

pub fn remove(text: &str, agent: Agent) -> Result<String, Refusal> {
    if !is_in(text, agent)? {
        return Ok(text.to_owned());
    }
    if agent == Agent::Codex {
        return remove_from_toml(text);
    }
    let mut document = Document::parse(text)?;
    document.remove(&JSON_ENTRY);
    Ok(document.finish())
}

pub fn is_in(text: &str, agent: Agent) -> Result<bool, Refusal> {
    if agent == Agent::Codex {
        return Ok(toml_entry(&parse_toml(text)?).is_some());
    }
    Ok(Document::parse(text)?.get(&JSON_ENTRY).is_some())
}

fn add_to_toml(text: &str, launcher: &Launcher) -> Result<String, Refusal> {
    let mut document = parse_toml(text)?;
    let program = value(&launcher.program);
    let args = value(Array::from_iter(launcher.server_args()));
    let (servers, entry) = (document.get("mcp_servers"), toml_entry(&document));
    if servers.into_iter().chain(entry).any(|item| !item.is_table_like()) {
        return Err(Refusal::NotTables);
    }
    if entry.is_none() && !servers.is_some_and(Item::is_inline_table) {
        // At the very end, so that no commented-out key comes to stand under our header.
        let gap = if text.is_empty() { "" } else { "\n" };
        let table = format!("{gap}[mcp_servers.heeded]\ncommand = {program}\nargs = {args}\n");
        return Ok(text.to_owned() + &table.replace('\n', newline_of(text)));
    }
    let mut changed = false;
    for (key, new) in [("command", program), ("args", args)] {
        let old = &mut document["mcp_servers"]["heeded"][key];
        if words(old) != words(&new) {
            (*old, changed) = (new, true);
        }
    }
    Ok(if changed { saved_like(text, &document) } else { text.to_owned() })
}

fn remove_from_toml(text: &str) -> Result<String, Refusal> {
    let mut document = parse_toml(text)?;
    let servers = document["mcp_servers"].as_table_like_mut();
    let entry = servers.and_then(|servers| servers.remove("heeded"));
    // The comments above a header count as that table's, but they are the person's.
    let above = (entry.as_ref().and_then(Item::as_table))
        .and_then(|table| table.decor().prefix()?.as_str())
        .filter(|above| above.contains('#'));
    if let Some(above) = above {
        let trailing = document.trailing().as_str().unwrap_or_default();
        document.set_trailing(format!("{}\n{trailing}", above.trim_end()));
    }
    Ok(saved_like(text, &document))
}

fn parse_toml(text: &str) -> Result<DocumentMut, Refusal> {
    let text = split_bom(text).1;
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.unwrap_or_default().matches('\n').count() + 1;
        Refusal::Toml { line, message: error.message().to_owned() }
    })
}

fn toml_entry(document: &DocumentMut) -> Option<&Item> {
    document.get("mcp_servers")?.get("heeded")
}

fn words(item: &Item) -> Vec<Option<&str>> {
    match item.as_array() {
        Some(array) => array.iter().map(|word| word.as_str()).collect(),
        None => vec![item.as_str()],
    }
}

fn saved_like(original: &str, document: &DocumentMut) -> String {
    let text = document.to_string().replace("\r\n", "\n");
    split_bom(original).0.to_owned() + &text.replace('\n', newline_of(original))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launcher(program: &str) -> Launcher {
        Launcher { program: program.to_owned(), ledger: None }
    }

    #[test]
    fn every_way_to_write_the_servers_in_toml_takes_the_entry_and_gives_it_up() {
        for text in [
            "",
            "model = 'o'  # mine\r\n# effort = 'high'",
            "[mcp_servers.other]\ncommand = 'x'\n\n[tui]\n# theme = 'dark'\n",
            "mcp_servers = { other = { command = 'x' } }\n",
            "mcp_servers.other.command = 'x'\n",
        ] {
            let added = add(text, Agent::Codex, &launcher("/bin/heeded")).unwrap();
            let table: toml::Table = added.parse().unwrap();
            let command = table["mcp_servers"]["heeded"]["command"].as_str();
            assert_eq!(command, Some("/bin/heeded"));
            let removed = remove(&added, Agent::Codex).unwrap();
            let bare = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(bare(&removed), bare(text));
        }
    }

    #[test]
    fn a_moved_program_keeps_what_the_person_added() {
        let text =
            "[mcp_servers.heeded]\ncommand = '/old'\nargs = ['mcp'] # ours\nenabled = false\n";
        assert_eq!(
            add(text, Agent::Codex, &launcher("/new")).unwrap(),
            text.replace("'/old'", "\"/new\"")
        );
    }
}
