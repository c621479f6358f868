//! Splits an instruction file into statements: paragraphs, list items, table rows and code.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::{BEGIN, END};
use crate::format::secret;
use crate::record::text::{excerpt, one_line};

/// Of a heading or a lead-in, in a statement's context.
const LONGEST_LEAD: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// Its markdown, without the marks of the list or quote that it is in.
    pub text: String,
    /// What makes it the same statement, however it is wrapped or emphasised.
    pub words: String,
    /// The headings above it, and then what leads into its list or table.
    pub context: String,
    pub line: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub statements: Vec<Statement>,
    /// The paths after `@`, as written.
    pub imports: Vec<String>,
    pub frontmatter: String,
}

pub fn split(text: &str) -> Document {
    let text = &*text.replace("\r\n", "\n");
    // The crate's own option would also take what stands between two rules for frontmatter.
    let frontmatter = text.strip_prefix("---\n").and_then(|rest| rest.split_once("\n---"));
    let frontmatter = frontmatter.map(|(fields, _)| fields).filter(|fields| {
        fields.split_once(':').is_some_and(|(key, _)| !key.trim().contains([' ', '\n', '#', '*']))
    });
    let text = &*frontmatter.map_or(text.to_owned(), |fields| {
        "\n".repeat(fields.lines().count() + 1) + &text[fields.len() + 8..]
    });
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let mut splitter = Splitter { text, lines, ..Splitter::default() };
    let (mut events, mut is_ours) =
        (Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter(), false);
    while let Some((event, range)) = events.next() {
        let source = &text[range.clone()];
        match event {
            Event::Start(Tag::HtmlBlock) if [BEGIN, END].contains(&source.trim()) => {
                is_ours = source.trim() == BEGIN;
            }
            _ if is_ours => {}
            Event::Start(tag @ (Tag::CodeBlock(_) | Tag::HtmlBlock)) => {
                let inside = events.by_ref().map_while(|(event, _)| match event {
                    Event::Text(text) | Event::Html(text) => Some(text.into_string()),
                    _ => None,
                });
                splitter.verbatim(&tag, range.start, inside.collect());
            }
            event => splitter.take(event, range),
        }
    }
    splitter.bare_heading(HeadingLevel::H1);
    Document { frontmatter: frontmatter.unwrap_or_default().to_owned(), ..splitter.document }
}

#[derive(Default)]
struct Splitter<'a> {
    text: &'a str,
    /// The offset of each line's end.
    lines: Vec<usize>,
    document: Document,
    headings: Vec<(HeadingLevel, String)>,
    /// The last heading, while nothing stands under it.
    bare: Option<Statement>,
    /// For each list or table that is open.
    leads: Vec<Option<String>>,
    /// Whether the last statement came just before this point.
    is_adjacent: bool,
    open: Option<Inline>,
}

#[derive(Default)]
struct Inline {
    range: Range<usize>,
    words: String,
    /// Without code, where an `@` is no import.
    prose: String,
}

impl Splitter<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Text(text) => self.inline(range, &text, &text),
            Event::Code(code) => self.inline(range, &code, "`"),
            Event::InlineHtml(html) if !html.starts_with("<!--") => self.inline(range, &html, " "),
            Event::SoftBreak | Event::HardBreak => self.inline(range, " ", " "),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.inline(range, &dest_url, "");
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::TableRow) => self.inline(range, "", ""),
            Event::End(TagEnd::TableCell) => self.inline(range, " ", " "),
            Event::Start(Tag::List(_) | Tag::Table(_)) => {
                self.finish();
                let lead = self.lead_in(!self.leads.is_empty()).map(|last| last.text.clone());
                self.leads.push(lead.map(|lead| excerpt(&lead, LONGEST_LEAD)));
            }
            Event::End(TagEnd::List(_) | TagEnd::Table) => _ = self.leads.pop(),
            Event::End(TagEnd::TableHead) => {
                self.open = None;
                let header = excerpt(&self.text[range], LONGEST_LEAD);
                let lead = self.leads.pop().flatten().unwrap_or_default();
                self.leads.push(Some(format!("{lead}\n{header}").trim().to_owned()));
            }
            Event::End(TagEnd::Heading(level)) => self.heading(level),
            Event::End(TagEnd::Paragraph) => self.finish(),
            Event::End(TagEnd::Item | TagEnd::TableRow)
            | Event::Start(Tag::Item | Tag::Heading { .. })
            | Event::Rule => {
                self.finish();
                self.is_adjacent = false;
            }
            _ => {}
        }
    }

    fn inline(&mut self, range: Range<usize>, words: &str, prose: &str) {
        let open =
            self.open.get_or_insert_with(|| Inline { range: range.clone(), ..Inline::default() });
        open.range.end = open.range.end.max(range.end);
        open.words.push_str(words);
        open.prose.push_str(prose);
    }

    /// The statement just before, if it introduces what follows.
    fn lead_in(&mut self, always: bool) -> Option<&mut Statement> {
        let last = self.document.statements.last_mut().filter(|_| self.is_adjacent)?;
        let is_title = last.text.starts_with("**") && last.text.ends_with("**");
        (always || is_title || last.words.ends_with([':', '：'])).then_some(last)
    }

    fn finish(&mut self) {
        let Some(open) = self.open.take() else { return };
        let paths = open.prose.split_whitespace().filter_map(|word| word.strip_prefix('@'));
        let paths: Vec<_> =
            paths.map(|path| path.trim_end_matches(|c: char| !c.is_alphanumeric())).collect();
        let only_imports = paths.len() == open.words.split_whitespace().count();
        self.document.imports.extend(paths.into_iter().map(str::to_owned));
        if !only_imports {
            let statement = self.read(&open);
            self.add(statement);
        }
    }

    fn read(&self, open: &Inline) -> Statement {
        let lines = self.text[open.range.clone()].lines();
        let lines: Vec<_> = lines.map(|line| line.trim_start_matches([' ', '\t', '>'])).collect();
        self.statement(open.range.start, &lines.join("\n"), &open.words)
    }

    fn statement(&self, start: usize, text: &str, words: &str) -> Statement {
        let headings: Vec<_> = self.headings.iter().map(|(_, heading)| heading.as_str()).collect();
        // The innermost leads say the most, and a list can nest without end.
        let leads = self.leads[self.leads.len().saturating_sub(3)..].iter().flatten().cloned();
        let context: Vec<_> = [headings.join(" › ")].into_iter().chain(leads).collect();
        Statement {
            text: secret::redact(text.trim()).into_owned(),
            // Scripts that have no spaces are wrapped anywhere.
            words: secret::redact(&one_line(words)).replace(' ', ""),
            context: context.join("\n").trim().to_owned(),
            line: self.lines.partition_point(|end| *end < start) as u32 + 1,
        }
    }

    fn add(&mut self, statement: Statement) {
        self.is_adjacent = statement.words.contains(char::is_alphanumeric);
        if self.is_adjacent {
            self.bare = None;
            self.document.statements.push(statement);
        }
    }

    fn verbatim(&mut self, tag: &Tag, start: usize, inside: String) {
        self.finish();
        match tag {
            Tag::CodeBlock(_) => {
                let code =
                    self.statement(start, &format!("```\n{}\n```", inside.trim_end()), &inside);
                match self.lead_in(false) {
                    Some(lead) => {
                        lead.text += &format!("\n{}", code.text);
                        lead.words += &code.words;
                    }
                    None => self.add(code),
                }
                self.is_adjacent = false;
            }
            _ => {
                let text = without(&inside, "<!--", "-->");
                self.add(self.statement(start, &text, &without(&text, "<", ">")));
            }
        }
    }

    fn heading(&mut self, level: HeadingLevel) {
        let open = self.open.take().unwrap_or_default();
        self.bare_heading(level);
        self.headings.retain(|(above, _)| *above < level);
        self.bare = Some(self.read(&open)).filter(|_| open.words.split_whitespace().count() > 2);
        self.headings.push((level, excerpt(&open.words, LONGEST_LEAD)));
    }

    /// A sentence in a heading with nothing under it is a statement: `# Never push to main`.
    fn bare_heading(&mut self, next: HeadingLevel) {
        let is_closed = self.headings.last().is_some_and(|(level, _)| *level >= next);
        self.document.statements.extend(self.bare.take().filter(|_| is_closed));
    }
}

/// `text`, less each part from `open` to `close`.
fn without(text: &str, open: &str, close: &str) -> String {
    let mut parts = text.split(open);
    let first = parts.next().into_iter();
    first.chain(parts.map(|part| part.split_once(close).map_or(part, |(_, rest)| rest))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "---\npaths: src/**\n---\n# Shop\n\n> Prices are in\n> cents.\n\n## Git\n\n\
        **Never:**\n- force-push\n  - not even with a lease\n- edit `@vendor/x.md`\n\n<!-- a note -->\n\
        Before a commit, run:\n\n```sh\nmake check\n```\n\n| Task | Tool |\n|---|---|\n| Lint | ruff |\n\n\
        ---\nKeep it small.\n\n---\n\n@docs/style.md\n\nSee @docs/api.md, or ask a@b.md.\n\n\
        <important>Ask first.</important>\n\n<!-- heeded:begin -->\n## Rules\n- Ours.\n<!-- heeded:end -->\n\n\
        ## Always answer in English\n";

    #[test]
    fn each_block_is_a_statement_under_its_headings() {
        let document = split(FILE);
        let shown = document
            .statements
            .iter()
            .map(|it| format!("{} {:?} {:?}", it.line, it.context, it.text));
        insta::assert_snapshot!(Vec::from_iter(shown).join("\n"), @r#"
        6 "Shop" "Prices are in\ncents."
        11 "Shop › Git" "**Never:**"
        12 "Shop › Git\n**Never:**" "force-push"
        13 "Shop › Git\n**Never:**\nforce-push" "not even with a lease"
        14 "Shop › Git\n**Never:**" "edit `@vendor/x.md`"
        17 "Shop › Git" "Before a commit, run:\n```\nmake check\n```"
        25 "Shop › Git\n| Task | Tool |" "| Lint | ruff |"
        28 "Shop › Git" "Keep it small."
        34 "Shop › Git" "See @docs/api.md, or ask a@b.md."
        36 "Shop › Git" "<important>Ask first.</important>"
        43 "Shop" "Always answer in English"
        "#);
        assert_eq!(document.imports, ["docs/style.md", "docs/api.md"]);
        assert_eq!(document.frontmatter, "paths: src/**");
    }

    #[test]
    fn wrapping_emphasis_and_line_ends_leave_the_words() {
        let words =
            |text: &str| Vec::from_iter(split(text).statements.into_iter().map(|it| it.words));
        assert_eq!(words(&FILE.replace('\n', "\r\n")), words(FILE));
        assert_eq!(
            words("* Use `a b`\n  **always**, 请用\n中文"),
            words("1. Use `a\n   b` always, 请用中文")
        );
        assert_ne!(words("Read [this](a.md)."), words("Read [this](b.md)."));
    }
}
