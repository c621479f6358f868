//! Text as people really save it: with a byte order mark, or in an older encoding.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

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

/// The text of a file that is UTF-8 or has a byte order mark, without that mark. Line ends stay.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    decode_as(UTF_8, bytes)
}

/// [`decode`] for a file that a spreadsheet or an editor may have saved in an older encoding.
pub fn decode_saved(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few accents fit several encodings. A western domain settles that for Windows-1252.
    decode_as(detector.guess(Some(b"fr"), Utf8Detection::Allow), bytes)
}

fn decode_as<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Result<Cow<'a, str>, Diagnostic> {
    let (text, encoding, is_broken) = encoding.decode(bytes);
    if text.bytes().take(2).any(|byte| byte == 0) {
        return Err(Diagnostic::new(1, "this is no text, or UTF-16 without a byte order mark"));
    }
    match is_broken.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten() {
        Some(at) => {
            Err(Diagnostic::at(text.as_bytes(), at, format!("the text is not {}", encoding.name())))
        }
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "a: é🙂\n";
        let marked = format!("\u{feff}{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).unwrap(), text);
            assert_eq!(decode_saved(bytes).unwrap(), text);
        }
        for unmarked in [&little[2..], &big[2..]] {
            assert!(decode_saved(unmarked).unwrap_err().message.contains("UTF-16"));
        }
    }

    #[test]
    fn what_excel_saves_in_the_west_reads_as_it_was_typed() {
        for text in [
            "café",
            "naïve",
            "Größe",
            "mañana ¿sí?",
            "don’t",
            "“live” – 5 €",
            "£5",
            "não",
            "blåbær",
            "20°C ± 2",
            "è già così",
            "½ µs",
            "a\u{a0}b",
            "wait…",
            "© Zoë",
            "À côté",
        ] {
            let row = format!("text;at\r\n{text};2026-01-02\r\n");
            assert_eq!(decode_saved(&encoding_rs::WINDOWS_1252.encode(&row).0).unwrap(), row);
        }
    }

    #[test]
    fn a_bad_byte_is_named_with_its_line() {
        assert_eq!(decode(b"one\ntw\xe9\n").unwrap_err().line, 2);
    }
}
