//! Gets at the text inside a file: decompressed, decoded and within bounds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use ruzstd::decoding::{FrameDecoder, StreamingDecoder};

/// How much of a file is looked at to tell its source.
pub(super) const HEAD: u64 = 64 << 10;
/// Conversations shrink about tenfold. What shrinks far more, and is huge, was made to fill memory.
const MOST_TIMES: u64 = 200;
const ANY_RATIO_UP_TO: u64 = 256 << 20;

/// The bytes of a file, decompressed if it is gzip or zstd.
pub(super) fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    let file = File::open(path)?;
    let left = allowance(file.metadata()?.len());
    let mut file = BufReader::new(file);
    Ok(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(Bounded { inner: MultiGzDecoder::new(file), left }),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Box::new(Bounded { inner: Frames::new(file)?, left }),
        _ => Box::new(file),
    })
}

/// The start of `bytes` and then all of them, as UTF-8 or close to it, with no byte order mark.
pub(super) fn text<'a>(bytes: Box<dyn Read + 'a>) -> io::Result<(String, Box<dyn BufRead + 'a>)> {
    let mut bytes =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let mut head = Vec::new();
    bytes.by_ref().take(HEAD).read_to_end(&mut head)?;
    let start = String::from_utf8_lossy(&head).into_owned();
    Ok((start, Box::new(BufReader::with_capacity(1 << 16, Cursor::new(head).chain(bytes)))))
}

/// How much `compressed` bytes may inflate to.
pub(super) fn allowance(compressed: u64) -> u64 {
    compressed.saturating_mul(MOST_TIMES).max(ANY_RATIO_UP_TO)
}

pub(super) fn over_allowance() -> io::Error {
    io::Error::other(format!(
        "it inflates past the limit of 256 MiB and {MOST_TIMES} times its size"
    ))
}

/// Fails once more than `left` bytes were read, whatever a header claimed.
pub(super) struct Bounded<R> {
    pub inner: R,
    pub left: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.left = self.left.checked_sub(read as u64).ok_or_else(over_allowance)?;
        Ok(read)
    }
}

/// A zstd file that was appended to has several frames, and the decoder stops after one.
struct Frames<R: Read>(Option<StreamingDecoder<R, FrameDecoder>>);

impl<R: BufRead> Frames<R> {
    fn new(mut source: R) -> io::Result<Self> {
        let frame = (!source.fill_buf()?.is_empty()).then(|| StreamingDecoder::new(source));
        frame.transpose().map(Self).map_err(io::Error::other)
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut frame) = self.0.take() {
            let read = frame.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                self.0 = Some(frame);
                return Ok(read);
            }
            *self = Self::new(frame.into_inner())?;
        }
        Ok(0)
    }
}

#[cfg(test)]
mod tests {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    #[test]
    fn every_zstd_frame_is_read() {
        let frames = ["one\n", "two\n"]
            .map(|text| compress_to_vec(text.as_bytes(), CompressionLevel::Fastest))
            .concat();
        assert_eq!(io::read_to_string(Frames::new(&frames[..]).unwrap()).unwrap(), "one\ntwo\n");
    }

    #[test]
    fn inflating_stops_at_the_allowance() {
        let read = |left| io::read_to_string(Bounded { inner: &b"abcd"[..], left });
        assert_eq!(read(4).unwrap(), "abcd");
        assert!(read(3).unwrap_err().to_string().contains("past the limit"));
    }
}
