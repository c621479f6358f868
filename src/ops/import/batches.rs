//! Reads files on every core, a batch ahead of whoever takes them.

use rayon::prelude::*;

use crate::error::Result;
use crate::ops::ahead;
use crate::sources::{self, Found, Outcome, Settings};

/// A batch has about this many bytes, which bounds the memory of a long history.
const BATCH: u64 = 16 << 20;

/// One for each file of a batch.
pub(super) type Readings = Vec<std::io::Result<Outcome>>;

pub(super) fn read(
    mut files: &[Found],
    settings: &Settings,
    mut take: impl FnMut(&[Found], Readings) -> Result<()>,
) -> Result<()> {
    if files.is_empty() {
        return Ok(());
    }
    let batches = std::iter::from_fn(|| next_batch(&mut files)).map(|batch| {
        let files = batch.par_iter().with_max_len(1);
        (batch, files.map(|file| sources::read(file, settings)).collect())
    });
    ahead::each(batches, |(batch, readings)| take(batch, readings))
}

fn next_batch<'a>(files: &mut &'a [Found]) -> Option<&'a [Found]> {
    let before =
        files.iter().scan(0, |bytes, file| Some(std::mem::replace(bytes, *bytes + file.size)));
    let length = before.take_while(|&bytes| bytes < BATCH).count();
    files.split_off(..length).filter(|batch| !batch.is_empty())
}
