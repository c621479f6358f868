//! The zip that ChatGPT or claude.ai sends. Nothing is unpacked to disk, and only the
//! conversations are inflated.

use std::fs::File;
use std::io::{self, BufReader, Read};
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
    let broken =
        |error| io::Error::other(format!("the zip is damaged or not fully downloaded: {error}"));
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(broken)?;
    let (mut wanted, mut size) = (Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(broken)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if holds_conversations(&name) {
            size = size.saturating_add(entry.size());
            wanted.push((name, index, entry.size()));
        }
    }
    if size > allowance {
        return Err(unpack::over_allowance());
    }
    wanted.sort();
    for (name, index, left) in wanted {
        let inner = archive
            .by_index(index)
            .map_err(|error| io::Error::other(format!("{name}: {error}")))?;
        if !read(&name, Box::new(unpack::Bounded { inner, left }))? {
            break;
        }
    }
    Ok(())
}

/// A large export is split into `conversations-000.json` and so on.
fn holds_conversations(name: &str) -> bool {
    let name = name.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    name.starts_with("conversations") && (name.ends_with(".json") || name.ends_with(".jsonl"))
}
