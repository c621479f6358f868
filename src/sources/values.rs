//! Splits a stream of JSON into its records without parsing them, so that an export of any size
//! is read one conversation at a time and a record past the limit is refused before it is held.

use std::io::BufRead;

use crate::format::Diagnostic;

/// The records of a stream: the elements of its top-level arrays, and its top-level objects.
/// That covers an array, JSON Lines and a single document alike.
pub struct Values<R> {
    input: R,
    limit: usize,
    line: usize,
    in_array: bool,
}

const CUT_SHORT: &str = "the file ends in the middle of its JSON";

impl<R: BufRead> Values<R> {
    pub fn new(input: R, limit: usize) -> Self {
        Self { input, limit, line: 1, in_array: false }
    }

    /// Puts the next record in `record` and returns the line that it starts on.
    pub fn next(&mut self, record: &mut Vec<u8>) -> Result<Option<usize>, Diagnostic> {
        record.clear();
        if !self.find_record()? {
            return Ok(None);
        }
        let line = self.line;
        let mut scan = Scan::default();
        loop {
            let chunk = self.input.fill_buf().map_err(|error| Diagnostic::new(self.line, error))?;
            if chunk.is_empty() {
                return Err(Diagnostic::new(line, CUT_SHORT));
            }
            let end = scan.end_in(chunk);
            let taken = end.unwrap_or(chunk.len());
            if record.len() + taken > self.limit {
                return Err(too_large(line, self.limit));
            }
            record.extend_from_slice(&chunk[..taken]);
            self.input.consume(taken);
            if end.is_some() {
                self.line += memchr::memchr_iter(b'\n', record).count();
                return Ok(Some(line));
            }
        }
    }

    /// Moves to the next opening brace. The gap counts against the limit, like a record.
    fn find_record(&mut self) -> Result<bool, Diagnostic> {
        let (mut gap, line) = (0, self.line);
        while gap <= self.limit {
            let chunk = self.input.fill_buf().map_err(|error| Diagnostic::new(self.line, error))?;
            if chunk.is_empty() {
                let cut = Diagnostic::new(self.line, CUT_SHORT);
                return if self.in_array { Err(cut) } else { Ok(false) };
            }
            let mut index = 0;
            while index < chunk.len() {
                match chunk[index] {
                    b' ' | b'\t' | b'\r' | b',' => {}
                    b'\n' => self.line += 1,
                    b'[' if !self.in_array => self.in_array = true,
                    b']' if self.in_array => self.in_array = false,
                    b'{' => {
                        self.input.consume(index);
                        return Ok(true);
                    }
                    _ => {
                        let found = String::from_utf8_lossy(&chunk[index..]).chars().next();
                        let message = format!(
                            "expected a JSON object, found {:?}",
                            found.unwrap_or_default()
                        );
                        return Err(Diagnostic::new(self.line, message));
                    }
                }
                index += 1;
            }
            self.input.consume(index);
            gap += index;
        }
        Err(too_large(line, self.limit))
    }
}

fn too_large(line: usize, limit: usize) -> Diagnostic {
    Diagnostic::new(line, format!("one record is over the limit of {} MiB", limit >> 20))
}

/// How far into an object the scan is, kept from one chunk of input to the next.
#[derive(Default)]
struct Scan {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Scan {
    fn end_in(&mut self, chunk: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < chunk.len() {
            if std::mem::take(&mut self.escaped) {
                at += 1;
                continue;
            }
            at += match self.in_string {
                true => memchr::memchr2(b'"', b'\\', &chunk[at..])?,
                false => memchr::memchr3(b'"', b'{', b'}', &chunk[at..])?,
            };
            match chunk[at] {
                b'"' => self.in_string = !self.in_string,
                b'\\' => self.escaped = true,
                b'{' => self.depth += 1,
                _ if self.depth == 1 => return Some(at + 1),
                _ => self.depth -= 1,
            }
            at += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str, buffer: usize, limit: usize) -> Result<Vec<(usize, String)>, String> {
        let mut values =
            Values::new(std::io::BufReader::with_capacity(buffer, text.as_bytes()), limit);
        let (mut all, mut record) = (Vec::new(), Vec::new());
        while let Some(line) = values.next(&mut record).map_err(|error| error.to_string())? {
            all.push((line, String::from_utf8(record.clone()).unwrap()));
        }
        Ok(all)
    }

    #[test]
    fn records_do_not_depend_on_where_chunks_end() {
        let (first, second) = (r#"{"a":"}\"\\","b":{"c":[]}}"#, "{\n}");
        for text in [format!("[{first},\n{second}]"), format!("{first}\r\n{second}\n\n")] {
            for buffer in 1..=text.len() {
                let expected = vec![(1, first.to_owned()), (2, second.to_owned())];
                assert_eq!(split(&text, buffer, 99), Ok(expected));
            }
        }
    }

    #[test]
    fn faults_name_their_line() {
        let fault = |text: &str| split(text, 4, 20).unwrap_err();
        assert_eq!(fault("[{},\n{"), "line 2: the file ends in the middle of its JSON");
        assert_eq!(fault("[{},\n{}"), "line 2: the file ends in the middle of its JSON");
        assert_eq!(fault("{}\n\n7"), "line 3: expected a JSON object, found '7'");
        assert!(fault(&format!("[{}]", " ".repeat(30))).contains("over the limit"));
        assert!(fault(&format!("{{{}}}", " ".repeat(30))).contains("over the limit"));
    }
}
