//! Opens the index file, and starts it afresh on any doubt.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::Index;
use crate::error::{At, Error, Result};
use crate::store::disk::{self, FileLock};

const FILE: &str = "index.sqlite";
/// Another process may be rebuilding a large ledger, and then waiting is the quickest way.
const PATIENCE: Duration = Duration::from_secs(600);

/// In megabytes. A build is slow unless the indexes on ids fit, and holds little else in memory.
pub(super) const BUILDING_CACHE: i32 = 36;
pub(super) const READING_CACHE: i32 = 16;

pub const SCHEMA: &[&str] = &[
    include_str!("sql/records.sql"),
    include_str!("sql/tables.sql"),
    include_str!("sql/views.sql"),
    include_str!("sql/breaches.sql"),
    include_str!("sql/statements.sql"),
    include_str!("sql/skills.sql"),
];

/// Differs for any other code that derives rows. `build.rs` computes it.
const FINGERPRINT: &str = env!("INDEX_FINGERPRINT");

impl Index {
    /// The index in the folder `cache`. Where that cannot be written, a scratch index stands in.
    pub fn open(cache: &Path) -> Result<Self> {
        let path = cache.join(FILE);
        for path in [cache, &path] {
            if path.is_symlink() {
                return Err(Error::UnsafePath(path.display().to_string()));
            }
        }
        match current(&path).map_or_else(|| create(cache), Ok) {
            Ok(db) => Ok(Self { db, path: Some(path), reader: None }),
            Err(_) => Self::scratch(),
        }
    }

    /// The index as it is, with no lock, no rebuild and no wait. It may be behind HEAD.
    pub fn peek(cache: &Path) -> Option<Self> {
        let path = cache.join(FILE);
        let db = existing(&path)?;
        db.busy_timeout(Duration::from_millis(20)).ok()?;
        is_current(&db).then(|| Self { db, path: Some(path), reader: None })
    }

    /// An empty index in a temporary file, which SQLite deletes.
    pub fn scratch() -> Result<Self> {
        let db = configured(Connection::open("")?)?;
        install(&db)?;
        Ok(Self { db, path: None, reader: None })
    }

    pub fn scratch_copy(&self) -> Result<Self> {
        let mut db = configured(Connection::open("")?)?;
        rusqlite::backup::Backup::new(&self.db, &mut db)?.run_to_completion(
            i32::MAX,
            Duration::from_millis(5),
            None,
        )?;
        self.db.release_memory()?;
        Ok(Self { db, path: None, reader: self.reader.clone() })
    }

    /// Moves the log into the file now, so that no later command has to. It waits for nobody.
    pub fn empty_log(&self) -> Result<()> {
        self.db.busy_timeout(Duration::ZERO)?;
        let emptied = self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
        self.db.busy_timeout(PATIENCE)?;
        Ok(emptied?)
    }

    /// Empties the index. No page of the file or of its log keeps anything of what it held.
    pub fn reset(&mut self) -> Result<()> {
        let _alone = self.path.as_ref().map(|path| lock(&path.with_file_name(""))).transpose()?;
        self.db.flush_prepared_statement_cache();
        wipe(&self.db)?;
        install(&self.db)?;
        Ok(self.db.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)
    }
}

impl Drop for Index {
    /// Moving the log into the file takes two flushes, which is longer than a small commit. So it
    /// waits until the log is a tenth of the file, or long enough to slow the next opening.
    fn drop(&mut self) {
        const LONGEST_LOG: u64 = 4 << 20;
        let Some(path) = &self.path else { return };
        let size = |path: &Path| path.metadata().map_or(0, |file| file.len());
        let log = size(&path.with_file_name(format!("{FILE}-wal")));
        let can_wait = log < LONGEST_LOG.min(size(path) / 10);
        _ = self.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, can_wait);
    }
}

/// Only SQLite's own verdict counts as damage: a mistake in a statement is not mended by a rebuild.
impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::DamagedIndex(error.to_string())
            }
            _ => Self::Index(error.to_string()),
        }
    }
}

/// Deletes the index in the folder `cache`.
pub fn discard(cache: &Path) -> Result<()> {
    for suffix in ["", "-wal", "-shm", "-journal"] {
        let path = cache.join(format!("{FILE}{suffix}"));
        disk::if_present(fs::remove_file(&path)).at(path)?;
    }
    Ok(())
}

fn existing(path: &Path) -> Option<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(path, flags).ok()
}

fn current(path: &Path) -> Option<Connection> {
    let db = configured(existing(path)?).ok()?;
    (is_current(&db) && !db.is_readonly("main").ok()?).then_some(db)
}

/// SQLite counts changes to the schema, so a table that someone dropped shows without reading any.
fn is_current(db: &Connection) -> bool {
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).ok();
    pragma("user_version") == FINGERPRINT.parse().ok()
        && pragma("schema_version") == pragma("application_id")
}

fn create(cache: &Path) -> Result<Connection> {
    let _alone = lock(cache)?;
    let path = cache.join(FILE);
    if let Some(db) = current(&path) {
        return Ok(db);
    }
    let ignore = cache.join(".gitignore");
    if !ignore.is_symlink() {
        fs::write(&ignore, "*\n").at(ignore)?;
    }
    discard(cache)?;
    let db = configured(Connection::open(&path)?)?;
    install(&db)?;
    Ok(db)
}

fn lock(cache: &Path) -> Result<FileLock> {
    FileLock::wait(&cache.join("lock")).at(cache)
}

fn configured(db: Connection) -> Result<Connection> {
    db.busy_timeout(PATIENCE)?;
    db.set_prepared_statement_cache_capacity(64);
    db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4000000")?;
    set_cache(&db, READING_CACHE);
    Ok(db)
}

pub(super) fn set_cache(db: &Connection, megabytes: i32) {
    _ = db.pragma_update(None, "cache_size", -1000 * megabytes);
}

fn install(db: &Connection) -> Result<()> {
    // With a log, a reader never waits for a writer. Hooks depend on that.
    db.execute_batch("PRAGMA journal_mode = WAL")?;
    let tx = rusqlite::Transaction::new_unchecked(db, rusqlite::TransactionBehavior::Immediate)?;
    tx.execute_batch(&format!("{} PRAGMA user_version = {FINGERPRINT}", SCHEMA.concat()))?;
    let changes: i32 = tx.pragma_query_value(None, "schema_version", |row| row.get(0))?;
    tx.pragma_update(None, "application_id", changes)?;
    Ok(tx.commit()?)
}

fn wipe(db: &Connection) -> Result<()> {
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
    let wiped = db.execute_batch("VACUUM");
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
    Ok(wiped?)
}
