//! Text as people really save it: UTF-8 or UTF-16, with or without a byte order mark.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use super::Diagnostic;
use crate::error::{self, At, Error};

/// The bytes of the file at `path`. One of over `limit` bytes is refused unread.
pub fn read_file(path: &Path, limit: u64) -> error::Result<Vec<u8>> {
    let file = File::open(path).at(path)?;
    match file.metadata().at(path)?.len() {
        length if length > limit => {
            Err(Error::TooLarge { what: path.display().to_string(), limit })
        }
        _ => read_limited(file, path, limit),
    }
}

/// All that `from` has, unless that is over `limit` bytes. A stream has no size to ask for, so it
/// waits on disk until it has ended.
pub fn read_limited(from: impl Read, name: &Path, limit: u64) -> error::Result<Vec<u8>> {
    let mut spool = tempfile::spooled_tempfile(8 << 20);
    let length = io::copy(&mut from.take(limit + 1), &mut spool).at(name)?;
    if length > limit {
        return Err(Error::TooLarge { what: name.display().to_string(), limit });
    }
    let mut bytes = Vec::with_capacity(length as usize);
    spool.rewind().and_then(|()| spool.read_to_end(&mut bytes)).at(name)?;
    Ok(bytes)
}

/// The byte order of UTF-16 text that starts with `head`: true for little-endian.
pub fn utf16_order(head: &[u8]) -> Option<bool> {
    match head {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(true),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(false),
        _ => None,
    }
}

/// The text of a file, without its byte order mark. Line ends are left as they are.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let Some(little_endian) = utf16_order(bytes) else {
        return match std::str::from_utf8(bytes) {
            Ok(text) => Ok(text.trim_start_matches('\u{feff}').into()),
            Err(error) => Err(Diagnostic::at(bytes, error.valid_up_to(), "the text is not UTF-8")),
        };
    };
    let (pairs, odd_byte) = bytes.as_chunks::<2>();
    let units = pairs.iter().map(|&pair| match little_endian {
        true => u16::from_le_bytes(pair),
        false => u16::from_be_bytes(pair),
    });
    let broken =
        |text: &str| Diagnostic::at(text.as_bytes(), text.len(), "the text is broken UTF-16");
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(units) {
        match character {
            Ok('\u{feff}') if text.is_empty() => {}
            Ok(character) => text.push(character),
            Err(_) => return Err(broken(&text)),
        }
    }
    match odd_byte {
        [] => Ok(text.into()),
        _ => Err(broken(&text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "a: é🙂\n";
        for marked in [text.to_owned(), format!("\u{feff}{text}")] {
            let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [marked.as_bytes(), &little, &big] {
                assert_eq!(decode(bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn a_bad_byte_is_named_with_its_line() {
        assert_eq!(decode(b"one\ntw\xe9\n").unwrap_err().line, 2);
    }
}
