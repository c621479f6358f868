//! The files of the skill library, in the index.

use rusqlite::Connection;

use crate::error::Result;
use crate::format::Fault;

pub struct Content;

pub fn is_indexed(_path: &str) -> bool {
    false
}

pub fn parse(_path: &str, _bytes: &[u8]) -> Result<Content, Fault> {
    Ok(Content)
}

pub fn insert(_db: &Connection, _file: i64, _path: &str, _content: Content) -> Result<()> {
    Ok(())
}

pub fn remove(_db: &Connection, _file: i64, _path: &str) -> Result<()> {
    Ok(())
}

pub fn derive(_db: &Connection) -> Result<()> {
    Ok(())
}
