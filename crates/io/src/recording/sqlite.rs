//! The SQLite storage of ROS 2: a table of topics and one of messages.

use std::collections::HashMap;
use std::path::Path;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::container::{Channel, Location, Message, Visit};
use super::wire::Encoding;
use crate::error::Fault;

pub(super) const MAGIC: &[u8] = b"SQLite format 3\0";

/// Visits every message. Returns whether the table could be read to its end.
pub(super) fn scan(path: &Path, visit: Visit) -> Result<bool, Fault> {
    let database = open(path)?;
    let mut topics = database.prepare("SELECT id, name, type, serialization_format FROM topics")?;
    let channels = topics.query_map([], |row| {
        let encoding = (row.get::<_, String>(3)? == "cdr").then_some(Encoding::Cdr);
        Ok((row.get(0)?, Channel { topic: row.get(1)?, type_name: row.get(2)?, encoding }))
    })?;
    let channels: HashMap<i64, Channel> = channels.collect::<Result<_, _>>()?;

    let mut messages =
        database.prepare("SELECT rowid, topic_id, timestamp, data FROM messages ORDER BY rowid")?;
    let mut rows = messages.query([])?;
    loop {
        let row = match rows.next() {
            Ok(Some(row)) => row,
            Ok(None) => return is_whole(&database, path),
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseCorrupt) => {
                return Ok(false);
            }
            Err(error) => return Err(error.into()),
        };
        if let (Some(channel), Ok(bytes)) = (channels.get(&row.get(1)?), row.get_ref(3)?.as_blob())
        {
            let logged = row.get::<_, i64>(2)? as f64 * 1e-9;
            visit(Message { channel, logged, bytes, location: Location::Row(row.get(0)?) });
        }
    }
}

/// SQLite reads the missing end of a page as zeros.
fn is_whole(database: &Connection, path: &Path) -> Result<bool, Fault> {
    let page: u32 = database.pragma_query_value(None, "page_size", |row| row.get(0))?;
    Ok(path.metadata()?.len().is_multiple_of(page.into()))
}

pub(super) fn fetch(path: &Path, row: i64) -> Result<Vec<u8>, Fault> {
    Ok(open(path)?
        .query_row("SELECT data FROM messages WHERE rowid = ?1", [row], |row| row.get(0))?)
}

/// Opens the file without writing beside it, unless a crash left messages in a log there.
fn open(path: &Path) -> Result<Connection, Fault> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    let has_log = Path::new(&log).metadata().is_ok_and(|log| log.len() > 0);
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let uri = format!("file:{escaped}?immutable={}", u8::from(!has_log));
    let database = Connection::open_with_flags(
        uri,
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )?;
    // A view could compute rows for ever.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    // This lets a file be read that is shorter than its header says.
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_WRITABLE_SCHEMA, true)?;
    Ok(database)
}

impl From<rusqlite::Error> for Fault {
    fn from(cause: rusqlite::Error) -> Self {
        Self::Invalid(None, format!("this is damaged, or no ROS 2 bag: {cause}"))
    }
}
