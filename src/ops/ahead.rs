//! Reading on one thread while another takes what was read.

use std::sync::mpsc::sync_channel;

/// Hands each of `batches` to `take`, and meanwhile has another thread make the next one.
pub(super) fn each<T: Send, E>(
    mut batches: impl Iterator<Item = T> + Send,
    take: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    let (sender, receiver) = sync_channel(0);
    std::thread::scope(|scope| {
        scope.spawn(move || batches.all(|batch| sender.send(batch).is_ok()));
        receiver.into_iter().try_for_each(take)
    })
}
