//! A file that went through Windows, an editor or `jq` holds the same prompts.

use serde_json::Value;

use super::{aider, codex, gemini, history, more_agents, web_exports};
use crate::sandbox::{Sandbox, transcript};

fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let mut variants = vec![
        ("BOM and CRLF", windows.clone().into_bytes()),
        ("UTF-16LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("CR", text.replace('\n', "\r").into_bytes()),
        ("blank lines", format!("\n\n{}\n \n", text.replace("}\n", "}\n\n")).into_bytes()),
    ];
    if let Ok(records) =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>()
    {
        let indented: String = records.iter().map(|record| format!("{record:#}\n")).collect();
        variants.push(("indented", indented.into_bytes()));
        variants.extend(
            (records.len() > 1)
                .then(|| ("one array", Value::Array(records).to_string().into_bytes())),
        );
    }
    variants
}

#[test]
fn every_source_reads_the_same_however_it_was_saved() {
    let samples = [
        transcript("s", "/code/shop", &["Café 🙂", "Two."]),
        codex::rollout(),
        gemini::document(),
        aider::history(),
        history::history(),
        more_agents::copilot(),
        more_agents::opencode(),
        more_agents::pi(),
        web_exports::chatgpt(),
        web_exports::claude(),
        "text,at\nCafé 🙂,2026-03-01\nTwo.,2026-03-02\n".to_owned(),
    ];
    for sample in samples {
        let sandbox = Sandbox::new();
        let sql = "SELECT * FROM prompts ORDER BY id";
        sandbox.import("a/SAMPLE.TXT", &sample);
        let expected = sandbox.query(sql);
        assert!(expected.len() >= 2, "{sample}");
        for (name, bytes) in variants(&sample) {
            sandbox.git(&["reset", "--hard", "HEAD~"]);
            sandbox.import("a/SAMPLE.TXT", bytes);
            assert_eq!(sandbox.query(sql), expected, "{name} of {sample}");
        }
    }
}

#[test]
fn a_role_is_read_in_any_case_and_an_unknown_one_is_reported_once() {
    for (sample, role) in [
        (codex::rollout(), "user"),
        (gemini::document(), "user"),
        (web_exports::chatgpt(), "user"),
        (web_exports::claude(), "human"),
    ] {
        let renamed = |to: &str| sample.replace(&format!("\"{role}\""), &format!("\"{to}\""));
        let sandbox = Sandbox::new();
        let imported = sandbox.import("a.json", &sample)["imported"].take();
        assert_eq!(
            sandbox.import("a.json", renamed(&role.to_uppercase()))["already_there"],
            imported
        );
        let report = sandbox.json(&["import", &sandbox.write("b.json", renamed("guest"))]);
        let [problem] = &report["problems"].as_array().unwrap()[..] else { panic!("{report}") };
        assert_eq!(
            problem["message"],
            "the role \"guest\" is unknown, so its messages were skipped"
        );
    }
}
