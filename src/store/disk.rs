//! Files that are whole or absent, locks, and the few things that differ between file systems.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime};

use tempfile::NamedTempFile;

use crate::notice::Notice;

/// Creates `dir` and its parents. Where the system has modes, only the owner can enter it.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}

/// Sets the mode of `path`. Elsewhere than on Unix, a file inherits its folder's access rules.
pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    #[cfg(unix)]
    return fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode));
    #[cfg(not(unix))]
    return fs::metadata(path).map(|_| _ = mode);
}

/// Flushes a file or a folder to the disk. Windows can open neither a folder nor a read-only file
/// for that, and its file system journals both.
pub fn sync(path: &Path) -> io::Result<()> {
    match cfg!(windows) {
        true => File::options().write(true).open(path).map_or(Ok(()), |file| file.sync_all()),
        false => File::open(path)?.sync_all(),
    }
}

/// Many paths on their way to the disk. Asked at once, it serves them in far fewer round trips.
#[must_use]
pub struct Flush(Vec<JoinHandle<io::Result<()>>>);

impl Flush {
    const THREADS: usize = 4;

    /// A path that is gone needs nothing: git has packed it.
    pub fn start(paths: Vec<PathBuf>) -> Self {
        let shares = paths.chunks(paths.len().div_ceil(Self::THREADS).max(1)).map(<[_]>::to_vec);
        let flush = |share: Vec<PathBuf>| {
            share.iter().try_for_each(|path| if_present(sync(path)).map(drop))
        };
        Self(shares.map(|share| std::thread::spawn(move || flush(share))).collect())
    }

    pub fn wait(self) -> io::Result<()> {
        self.0
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or(Err(ErrorKind::Other.into())))
    }
}

/// Replaces the file at `path` in one step, durably.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let replacement = Replacement::of(path)?;
    replacement.file().write_all(bytes)?;
    replacement.commit()
}

/// The next content of a file, written beside it. Nobody sees half of it, and a drop discards it.
pub struct Replacement {
    draft: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// A file that exists keeps its mode, and a new one is its owner's alone.
    pub fn of(path: &Path) -> io::Result<Self> {
        // Only the kind is kept: the draft's random name would mean nothing in a message.
        let draft = NamedTempFile::new_in(path.with_file_name("")).map_err(|e| e.kind())?;
        if let Some(old) = if_present(path.metadata())? {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { draft, target: path.to_owned() })
    }

    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    pub fn commit(self) -> io::Result<()> {
        self.file().sync_all()?;
        self.commit_unflushed().map(drop)
    }

    /// Survives a kill, but perhaps not a power cut. For what a hook cannot wait for.
    pub fn commit_unflushed(self) -> io::Result<File> {
        Ok(self.draft.persist(self.target)?)
    }
}

/// An exclusive lock, which the system releases when it is dropped or its process dies.
#[must_use]
pub struct FileLock(File);

impl FileLock {
    const LONG_WAIT: Duration = Duration::from_secs(2);

    pub fn wait(path: &Path) -> io::Result<Self> {
        let lock = Self::open(path)?;
        if lock.try_lock()? {
            return Ok(lock);
        }
        let (taken, waiting) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if waiting.recv_timeout(Self::LONG_WAIT) == Err(RecvTimeoutError::Timeout) {
                    Notice::Waiting(path).send();
                }
            });
            let _taken = taken;
            lock.0.lock()
        })?;
        Ok(lock)
    }

    /// The lock, unless someone holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        let lock = Self::open(path)?;
        Ok(lock.try_lock()?.then_some(lock))
    }

    fn open(path: &Path) -> io::Result<Self> {
        create_private_dir(&path.with_file_name(""))?;
        File::options().create(true).append(true).read(true).open(path).map(Self)
    }

    fn try_lock(&self) -> io::Result<bool> {
        match self.0.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(false),
            taken => Ok(taken.map(|()| true)?),
        }
    }
}

/// When `path` was last changed, if that was less than `span` ago.
pub fn modified_within(path: &Path, span: Duration) -> Option<SystemTime> {
    let modified = path.metadata().and_then(|file| file.modified()).ok()?;
    modified.elapsed().is_ok_and(|age| age < span).then_some(modified)
}

/// Treats a missing file as no failure.
pub fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        result => result.map(Some),
    }
}

/// The real path, without the `\\?\` that Windows adds and git cannot take.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    let plain = real.to_str().and_then(|real| real.strip_prefix(r"\\?\"));
    Ok(plain.filter(|plain| !plain.starts_with("UNC")).map_or(real.clone(), PathBuf::from))
}
