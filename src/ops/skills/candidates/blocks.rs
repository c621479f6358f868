//! Finding `### SKILL CANDIDATE` blocks in what an agent wrote.

use std::sync::LazyLock;

use regex::Regex;

use crate::format::skill::with_lf;
use crate::record::CandidateKind;

#[derive(Debug, Default, PartialEq)]
pub struct Block {
    pub kind: CandidateKind,
    pub trigger: String,
    pub body: String,
}

impl Block {
    /// An agent that repeats its instructions writes `trigger: <when>` and `body: <what>`.
    fn is_template(&self) -> bool {
        let is_blank_to_fill = |text: &str| {
            matches!(text, "..." | "…") || text.starts_with('<') && text.ends_with('>')
        };
        is_blank_to_fill(&self.trigger) && is_blank_to_fill(&self.body)
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid regex")
}

static OPENING: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?i)^\s*#{1,6}\s*\**skill[\s_-]candidate\**(\s*[#\d:(].*|\s*)$"));
static HINT: LazyLock<Regex> = LazyLock::new(|| regex("(?i-u)candidate"));
static FIELD: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?i)^\s*(?:[-*]\s+)?(?:\*\*(trigger|kind|body)(?:\*\*:|:\*\*)|(trigger|kind|body)\s*:)(.*)$",
    )
});
static SECTION: LazyLock<Regex> = LazyLock::new(|| regex(r"^#{1,3}\s"));
static RULE: LazyLock<Regex> = LazyLock::new(|| regex(r"^(-{3,}|\*{3,}|_{3,})\s*$"));

/// The blocks in one message. One with no `body:` comes back with an empty body.
pub fn blocks(message: &str) -> Vec<Block> {
    if !HINT.is_match(message) {
        return Vec::new();
    }
    // A log of a terminal has its colours in it.
    let message = anstream::adapter::strip_str(&with_lf(message)).to_string();
    let lines: Vec<&str> = message.lines().collect();
    let starts = (0..lines.len()).filter(|&at| OPENING.is_match(lines[at]));
    let starts: Vec<usize> = starts.chain([lines.len()]).collect();
    let mut found = Vec::new();
    for pair in starts.windows(2) {
        let fenced = lines[..pair[0]].iter().filter(|l| is_fence(l)).count() % 2 == 1;
        found.push(block(&lines[pair[0] + 1..pair[1]], fenced));
    }
    found.retain(|block| !block.is_template());
    found
}

fn block(lines: &[&str], mut fenced: bool) -> Block {
    let mut block = Block::default();
    let mut in_trigger = false;
    for (at, line) in lines.iter().enumerate() {
        let Some(field) = FIELD.captures(line) else {
            fenced ^= is_fence(line);
            in_trigger &= !line.trim().is_empty();
            if SECTION.is_match(line) {
                break;
            } else if in_trigger {
                block.trigger = format!("{} {}", block.trigger, line.trim());
            }
            continue;
        };
        let key = field.get(1).or(field.get(2)).map_or("", |key| key.as_str());
        let value = field[3].trim();
        let value = if is_block_scalar(value) { "" } else { value };
        in_trigger = key.eq_ignore_ascii_case("trigger");
        if in_trigger {
            block.trigger = value.to_owned();
        } else if key.eq_ignore_ascii_case("kind") {
            block.kind = value.parse().unwrap_or_default();
        } else {
            let rest = &lines[at + 1..];
            let first = rest.iter().find(|line| !line.trim().is_empty());
            let margin = first.map_or(0, |line| indent(line));
            block.body = if value.is_empty() && margin > indent(line) {
                indented(rest, margin)
            } else {
                flowing(value, rest, fenced)
            };
            break;
        }
    }
    block.trigger = block.trigger.trim().to_owned();
    block
}

/// An indented body ends where the indentation does.
fn indented(lines: &[&str], margin: usize) -> String {
    let inside = |line: &&&str| line.trim().is_empty() || indent(line) >= margin;
    let lines = lines.iter().take_while(inside);
    let lines: Vec<&str> = lines.map(|l| l.get(margin..).unwrap_or("")).collect();
    lines.join("\n").trim().to_owned()
}

/// Any other body ends at a rule, at the end of the code fence around its block, or at the next
/// section, unless it opens with a heading and so has sections of its own.
fn flowing(first: &str, rest: &[&str], fenced: bool) -> String {
    let opening = std::iter::once(&first).chain(rest).find(|l| !l.trim().is_empty());
    let has_sections = opening.is_some_and(|line| SECTION.is_match(line));
    let mut body = vec![first];
    let mut in_code = is_fence(first);
    for line in rest {
        let closes_block =
            fenced && is_fence(line) && line.trim().trim_matches(['`', '~']).is_empty();
        let next_section = !has_sections && SECTION.is_match(line);
        if !in_code && (closes_block || next_section || RULE.is_match(line)) {
            break;
        }
        in_code ^= is_fence(line);
        body.push(line);
    }
    body.join("\n").trim().to_owned()
}

fn is_block_scalar(value: &str) -> bool {
    matches!(value, "|" | "|-" | "|+" | ">" | ">-" | ">+")
}

fn is_fence(line: &str) -> bool {
    let line = line.trim_start();
    line.starts_with("```") || line.starts_with("~~~")
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(message: &str) -> Vec<(String, String)> {
        (blocks(message).into_iter().map(|b| (b.trigger, b.body))).collect()
    }

    #[test]
    fn a_block_is_read_however_an_agent_dresses_it() {
        for message in [
            "Done.\n\n### SKILL CANDIDATE\ntrigger: port in use\nbody: Retry.\nThen wait.\n",
            "### SKILL CANDIDATE\r\ntrigger: port in use\r\nbody: |\r\n  Retry.\r\n  Then wait.\r\nBye.",
            "## Skill candidate 2\n\n**Trigger:** port in use\n\n**Body**:\nRetry.\nThen wait.\n## Summary\nx",
            "```\n### SKILL CANDIDATE\ntrigger: port\n  in use\nbody: Retry.\nThen wait.\n```\nBye.",
            "### SKILL CANDIDATE\n```yaml\ntrigger: port in use\nbody: Retry.\nThen wait.\n```\nBye.",
            "\x1b[1m### SKILL\u{a0}CANDIDATE\x1b[0m\r\x1b[32mtrigger: port in use\rbody: Retry.\rThen wait.",
            "### SKILL CANDIDATE\n- trigger: port in use\n- body: Retry.\nThen wait.\n\n---\nBye.",
        ] {
            let expected = ("port in use".to_owned(), "Retry.\nThen wait.".to_owned());
            assert_eq!(found(message), [expected], "{message}");
        }
    }

    #[test]
    fn code_and_sections_stay_in_their_body() {
        let code = "Run:\n```sh\n# first\nmake\n---\n```\nThen test.";
        let sections = "# Ports\n## Why\nThey linger.";
        let message = format!(
            "### SKILL CANDIDATE\ntrigger: a\nbody: {code}\n\
             ### SKILL CANDIDATE\ntrigger: b\nbody:\n{sections}"
        );
        let bodies: Vec<String> = found(&message).into_iter().map(|(_, body)| body).collect();
        assert_eq!(bodies, [code, sections]);
    }

    #[test]
    fn talk_about_blocks_is_not_a_block() {
        assert_eq!(found("I would add a `### SKILL CANDIDATE` block.\nbody: x"), []);
        assert_eq!(found("### SKILL CANDIDATE\ntrigger: <when>\nbody: <what to do>"), []);
        assert_eq!(found("### Skill candidates considered\nbody: x"), []);
    }
}
