//! Reads files on every core, a batch ahead of whoever takes them.

use std::sync::mpsc::sync_channel;

use rayon::prelude::*;

use crate::error::Result;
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
    let (sender, receiver) = sync_channel(0);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while let Some(batch) = next_batch(&mut files) {
                let files = batch.par_iter().with_max_len(1);
                let readings = files.map(|file| sources::read(file, settings)).collect();
                if sender.send((batch, readings)).is_err() {
                    break;
                }
            }
        });
        receiver.into_iter().try_for_each(|(batch, readings)| take(batch, readings))
    })
}

fn next_batch<'a>(files: &mut &'a [Found]) -> Option<&'a [Found]> {
    let before =
        files.iter().scan(0, |bytes, file| Some(std::mem::replace(bytes, *bytes + file.size)));
    let length = before.take_while(|&bytes| bytes < BATCH).count();
    files.split_off(..length).filter(|batch| !batch.is_empty())
}
