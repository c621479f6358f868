//! The parser, behind bounds. It recurses and backtracks without any of its own, and a line is
//! whatever an agent wrote.

use std::panic::catch_unwind;

use brush_parser::{ParserOptions, Token, ast, parse_tokens, uncached_tokenize_str};

const BYTES: usize = 64 << 10;
const TOKENS: usize = 4096;
/// Of brackets and compound commands. Some double the parser's work at each level.
const NESTING: usize = 10;
/// Of what can make the parser call itself without a bracket that is easy to pair.
const OPENINGS: usize = 48;

/// The bytes that one line may still send to the parser, its inner scripts included.
pub(super) struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(8 * BYTES)
    }
}

impl Budget {
    pub(super) fn parse(&mut self, text: &str) -> Option<ast::Program> {
        self.0 = self.0.saturating_sub(text.len() + 256);
        if self.0 == 0 || text.len() > BYTES || open_expansions(text) > OPENINGS {
            return None;
        }
        catch_unwind(|| program(text)).ok().flatten()
    }
}

fn program(text: &str) -> Option<ast::Program> {
    let options = ParserOptions::default();
    // The tokenizer never returns if the text ends on the line of an empty here-document tag, and
    // it lets a here-document that starts with `)` end the substitution around it.
    let text = format!("{}\n\n", text.replace("\r\n", "\n").replace("\n)", "\n )"));
    let mut tokens = uncached_tokenize_str(&text, &options.tokenizer_options()).ok()?;
    if tokens.len() > TOKENS || !is_shallow(&tokens) {
        return None;
    }
    for token in &mut tokens {
        if let Token::Word(word, _) = token
            && upsets_the_grammar(word)
        {
            word.insert_str(0, "''");
        }
    }
    parse_tokens(&tokens, &options).ok()
}

/// `a[b[c[…` takes exponential time as an array's index, and a long number before `>` overflows.
fn upsets_the_grammar(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let indexed = rest.starts_with('[') && rest.len() < word.len();
    indexed || (word.bytes().all(|byte| byte.is_ascii_digit()) && word.parse::<i32>().is_err())
}

/// The `$(`, `${` and `$[` that may hold another: an upper bound of their depth, whatever the quotes.
fn open_expansions(text: &str) -> usize {
    let is_open = |rest: &&str| {
        let closer = match rest.bytes().next() {
            Some(b'(') => b')',
            Some(b'{') => b'}',
            Some(b'[') => b']',
            _ => return false,
        };
        rest.bytes().skip(1).find(|byte| b"()[]{}'\"`\\#<".contains(byte)) != Some(closer)
    };
    text.split('$').skip(1).filter(is_open).count()
}

/// Errs towards deep: any `if` opens, but only a `fi` where a command may end closes.
fn is_shallow(tokens: &[Token]) -> bool {
    let (mut open, mut prefixes, mut at_end) = (Vec::new(), 0, false);
    for token in tokens {
        let text = token.to_str();
        let closes = open.last() == Some(&text) && (at_end || matches!(text, ")" | "]]"));
        match text {
            _ if closes => _ = open.pop(),
            "(" => open.push(")"),
            "{" => open.push("}"),
            "[[" => open.push("]]"),
            "if" => open.push("fi"),
            "case" => open.push("esac"),
            "for" | "while" | "until" => open.push("done"),
            "coproc" => open.push(""),
            "!" => prefixes += 1,
            _ => {}
        }
        at_end = closes || matches!(text, ";" | "\n" | "&" | ";;");
        if open.len() > NESTING || prefixes > OPENINGS {
            return false;
        }
    }
    true
}
