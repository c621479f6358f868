//! A user's SQL in a process of its own, for servers: the cap on its memory then binds nothing else.

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Answer, Index};
use crate::error::{At, Error, Result};

/// One line of what the other process prints.
#[derive(Serialize, Deserialize)]
enum Frame {
    Columns(Vec<String>),
    Row(Vec<Value>),
    End,
    Refused(String),
    Damaged(String),
}

/// [`Index::query`] on the ledger's `HEAD`, by way of `heeded query --frames`.
pub fn query<T, E: From<Error>>(
    ledger: &Path,
    sql: &str,
    timeout: Duration,
    read: impl FnOnce(Answer<'_>) -> Result<T, E>,
) -> Result<T, E> {
    let program = std::env::current_exe().at("heeded")?;
    let mut command = Command::new(&program);
    command.args(["query", "-", "--frames", "--timeout", &timeout.as_secs_f64().to_string()]);
    command.arg("--ledger").arg(ledger);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().at(&program)?;
    // If this fails the process is gone, which its output shows.
    _ = child.stdin.take().map(|mut input| input.write_all(sql.as_bytes()));
    let output = BufReader::new(child.stdout.take().expect("it is piped"));
    let mut frames = serde_json::Deserializer::from_reader(output).into_iter();
    let mut next = move || match frames.next() {
        Some(Ok(Frame::Refused(message))) => Err(Error::Sql(message)),
        Some(Ok(Frame::Damaged(message))) => Err(Error::DamagedIndex(message)),
        Some(Ok(frame)) => Ok(frame),
        _ => Err(Error::Sql("the query's process ended without an answer".to_owned())),
    };
    let outcome = next().map_err(E::from).and_then(|first| {
        let columns = if let Frame::Columns(columns) = first { columns } else { Vec::new() };
        let rows = std::iter::from_fn(move || match next() {
            Ok(Frame::Row(row)) => Some(Ok(row)),
            other => other.err().map(Err),
        });
        read(Answer { columns, rows: Box::new(rows.fuse()) })
    });
    _ = child.kill().and_then(|()| child.wait());
    outcome
}

/// The other side of [`query`].
pub fn send_frames(
    index: &mut Index,
    sql: &str,
    timeout: Duration,
    mut out: impl Write,
) -> io::Result<()> {
    let mut send = |frame: Frame| writeln!(out, "{}", serde_json::json!(frame));
    let sent = index.query(sql, timeout, |mut answer| {
        send(Frame::Columns(answer.columns.clone())).at("stdout")?;
        answer.try_for_each(|row| send(Frame::Row(row?)).at("stdout"))
    });
    send(match sent {
        Ok(()) => Frame::End,
        Err(Error::DamagedIndex(message)) => Frame::Damaged(message),
        Err(error) => Frame::Refused(error.to_string()),
    })
}
