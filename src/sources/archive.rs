//! The zip that ChatGPT or claude.ai sends. Only the conversations are inflated.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use zip::ZipArchive;

use super::unpack;

pub(super) const MAGIC: &[u8] = b"PK\x03\x04";

/// Hands the name and the bytes of each file of conversations to `read`, until it returns false.
pub(super) fn each(
    path: &Path,
    mut read: impl FnMut(&str, Box<dyn Read + '_>) -> io::Result<bool>,
) -> io::Result<()> {
    let file = File::open(path)?;
    let allowance = unpack::allowance(file.metadata()?.len());
    entries(BufReader::new(file), allowance, true, &mut read).map(drop)
}

type Visitor<'a> = dyn FnMut(&str, Box<dyn Read + '_>) -> io::Result<bool> + 'a;

/// OpenAI's privacy portal puts the usual zip inside another, and `allowance` is for both together.
/// Returns what is left of it, or None once `read` has had enough.
fn entries(
    zip: impl Read + Seek,
    mut allowance: u64,
    is_outer: bool,
    read: &mut Visitor<'_>,
) -> io::Result<Option<u64>> {
    let broken =
        |error| io::Error::other(format!("the zip is damaged or not fully downloaded: {error}"));
    let mut archive = ZipArchive::new(zip).map_err(broken)?;
    let (mut wanted, mut size) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(broken)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if holds_conversations(&name) && (is_outer || !is_zip(&name)) {
            size = size.saturating_add(entry.size());
            wanted.push((name, index, entry.size()));
        }
    }
    allowance = allowance.checked_sub(size).ok_or_else(unpack::over_allowance)?;
    wanted.sort();
    for (name, index, left) in wanted {
        let inner = archive
            .by_index(index)
            .map_err(|error| io::Error::other(format!("{name}: {error}")))?;
        let mut bytes = unpack::Bounded { inner, left };
        if is_zip(&name) {
            let mut spool = tempfile::spooled_tempfile(32 << 20);
            io::copy(&mut bytes, &mut spool)?;
            let Some(rest) = entries(spool, allowance, false, read)? else { return Ok(None) };
            allowance = rest;
        } else if !read(&name, Box::new(bytes))? {
            return Ok(None);
        }
    }
    Ok(Some(allowance))
}

fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

/// A large export is split into `conversations-000.json` and so on.
fn holds_conversations(name: &str) -> bool {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    name.starts_with("conversations")
        && [".json", ".jsonl", ".zip"].iter().any(|end| name.ends_with(end))
}
