//! The emitter. `serde_yaml`'s own leaves `yes` and `1:1` bare, which YAML 1.1 reads as a boolean
//! and a number, and quotes any text with a trailing space where a block would be readable.

use std::fmt::Write;

use serde::Serialize;
use serde_json::Value;

pub fn to_string(value: &impl Serialize) -> String {
    value_to_string(&serde_json::to_value(value).expect("records are plain data"))
}

pub fn value_to_string(value: &Value) -> String {
    let mut out = String::new();
    node(&mut out, value, 0);
    out
}

/// Writes `value` where the cursor is. Its later lines start at column `indent`.
fn node(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Object(map) if !map.is_empty() => {
            for (n, (key, value)) in map.iter().enumerate() {
                pad(out, if n == 0 { 0 } else { indent });
                inline(out, key);
                out.push(':');
                if is_collection(value) {
                    out.push('\n');
                    pad(out, indent + 2);
                } else {
                    out.push(' ');
                }
                node(out, value, indent + 2);
            }
        }
        Value::Array(list) if !list.is_empty() => {
            for (n, value) in list.iter().enumerate() {
                if n > 0 && indent == 0 && value.is_object() {
                    out.push('\n');
                }
                pad(out, if n == 0 { 0 } else { indent });
                out.push_str("- ");
                node(out, value, indent + 2);
            }
        }
        Value::String(text) if indent > 0 && fits_a_block(text) => block(out, text, indent),
        Value::String(text) => {
            inline(out, text);
            out.push('\n');
        }
        other => writeln!(out, "{other}").expect("writing to a string"),
    }
}

fn is_collection(value: &Value) -> bool {
    match value {
        Value::Object(map) => !map.is_empty(),
        Value::Array(list) => !list.is_empty(),
        _ => false,
    }
}

fn pad(out: &mut String, width: usize) {
    out.extend(std::iter::repeat_n(' ', width));
}

/// Whether `character` survives only as an escape. YAML 1.1 breaks lines at U+2028 and U+2029.
fn needs_escape(character: char) -> bool {
    crate::record::text::is_unprintable(character)
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn has_escapes(text: &str) -> bool {
    // Nearly all text is plain ASCII, and a fold with no early exit is one that the compiler vectorises.
    const PIECE: usize = 64;
    let is_suspect = |byte: u8| (byte >= 0x7f) | ((byte < b' ') & (byte != b'\n'));
    text.as_bytes().chunks(PIECE).zip((0..).step_by(PIECE)).any(|(piece, start)| {
        piece.iter().fold(false, |any, &byte| any | is_suspect(byte))
            && text[text.floor_char_boundary(start)..text.ceil_char_boundary(start + piece.len())]
                .contains(needs_escape)
    })
}

/// A text that ends in blank lines is left to quotes: an editor would change a block's ending.
fn fits_a_block(text: &str) -> bool {
    let last_line = text.strip_suffix('\n').unwrap_or(text).rsplit('\n').next();
    text.contains('\n')
        && last_line.is_some_and(|line| !line.trim().is_empty())
        && !has_escapes(text)
}

fn block(out: &mut String, text: &str, indent: usize) {
    out.push('|');
    if text.starts_with([' ', '\t', '\n']) {
        out.push('2');
    }
    if !text.ends_with('\n') {
        out.push('-');
    }
    out.push('\n');
    for line in text.split_terminator('\n') {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
        out.push('\n');
    }
}

fn inline(out: &mut String, text: &str) {
    if is_word(text) && !is_keyword(text) {
        out.push_str(text);
    } else if memchr::memchr2(b'\n', b'\t', text.as_bytes()).is_some() || has_escapes(text) {
        double_quoted(out, text);
    } else if is_plain(text) {
        out.push_str(text);
    } else {
        out.push('\'');
        for piece in text.split_inclusive('\'') {
            out.push_str(piece);
            out.extend(piece.ends_with('\'').then_some('\''));
        }
        out.push('\'');
    }
}

/// Keys, ids and enums, which are most of a file.
fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

fn is_keyword(text: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    text.len() <= 5 && KEYWORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Only text that starts like a word or a path can be bare: every number, date and indicator is out.
fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    let is_indicator = |at: usize| match bytes[at] {
        b':' => bytes.get(at + 1).is_none_or(|&next| next == b' '),
        _ => bytes[at - 1] == b' ',
    };
    text.starts_with(|c: char| c.is_alphabetic() || matches!(c, '/' | '(' | '…'))
        && !text.ends_with(' ')
        && !memchr::memchr2_iter(b':', b'#', bytes).any(is_indicator)
        && !is_keyword(text)
}

fn double_quoted(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' => out.push_str("\\\""),
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if needs_escape(character) => {
                write!(out, "\\u{:04x}", u32::from(character)).expect("writing to a string");
            }
            _ => out.push(character),
        }
    }
    out.push('"');
}
