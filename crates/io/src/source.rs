//! A file read through one small buffer, which stays in the cache and knows its place.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::error::{Fault, Place, refuse};
use crate::{Error, MAX_LINE_BYTES, MAX_PIPE_BYTES};

/// The bytes that are read and decoded at a time.
pub(crate) const BLOCK_BYTES: usize = 1 << 16;

pub(crate) struct Source<'a> {
    reader: Box<dyn Read + 'a>,
    size: u64,
    buffer: Vec<u8>,
    /// The part of the buffer that has been read but not consumed.
    start: usize,
    end: usize,
    exhausted: bool,
    offset: u64,
    lines: u64,
}

/// Opens a file for `parse`, and names it in any error.
pub(crate) fn parse_file<T>(
    path: &Path,
    parse: impl FnOnce(Source) -> Result<T, Fault>,
) -> Result<T, Error> {
    Source::open(path).and_then(parse).map_err(|fault| fault.in_file(path))
}

impl<'a> Source<'a> {
    pub fn new(reader: impl Read + 'a, size: u64) -> Self {
        let (reader, buffer) = (Box::new(reader), Vec::new());
        Self { reader, size, buffer, start: 0, end: 0, exhausted: false, offset: 0, lines: 0 }
    }

    fn open(path: &Path) -> Result<Self, Fault> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() {
            return Ok(Self::new(file, metadata.len()));
        }
        let mut bytes = Vec::new();
        let size = file.take(MAX_PIPE_BYTES as u64).read_to_end(&mut bytes)?;
        if size == MAX_PIPE_BYTES {
            refuse!("a pipe must end within {MAX_PIPE_BYTES} bytes: save the data to a file");
        }
        Ok(Self::new(Cursor::new(bytes), size as u64))
    }

    /// The rest as UTF-8, following any byte-order mark.
    #[cfg(feature = "text")]
    pub fn into_text(mut self) -> Self {
        let size = self.remaining();
        self.buffer.truncate(self.end);
        let rest = Cursor::new(self.buffer.split_off(self.start)).chain(self.reader);
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        // Text grows by at most half on its way from UTF-16.
        Self::new(decoder.utf8_passthru(true).strip_bom(true).build(rest), size.saturating_mul(2))
    }

    /// An upper bound on the bytes to come, which is exact for binary data.
    pub fn remaining(&self) -> u64 {
        self.size.saturating_sub(self.offset)
    }

    /// The offset of the next byte.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The number of lines that have been consumed.
    pub fn lines(&self) -> u64 {
        self.lines
    }

    /// The next `count` bytes, or all that are left if there are fewer.
    #[inline]
    pub fn peek(&mut self, count: usize) -> io::Result<&[u8]> {
        if self.end - self.start < count && !self.exhausted {
            self.fill(count)?;
        }
        let available = &self.buffer[self.start..self.end];
        Ok(&available[..count.min(available.len())])
    }

    fn fill(&mut self, count: usize) -> io::Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let room = (count.max(BLOCK_BYTES) as u64).min(self.remaining()) as usize;
        if room > self.buffer.len() {
            self.buffer.try_reserve_exact(room - self.buffer.len())?;
            self.buffer.resize(room, 0);
        }
        while self.end < count && !self.exhausted {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.exhausted = true,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Consumes bytes that have been peeked at, which hold `lines` lines.
    #[inline]
    pub fn consume(&mut self, bytes: usize, lines: u64) -> &[u8] {
        self.start += bytes;
        self.offset += bytes as u64;
        self.lines += lines;
        &self.buffer[self.start - bytes..self.start]
    }

    /// Consumes exactly `count` bytes.
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&[u8], Fault> {
        let found = self.peek(count)?.len();
        if found < count {
            refuse!(at Place::Byte(self.offset + found as u64), "the file is cut short");
        }
        Ok(self.consume(count, 0))
    }

    /// Consumes all that is left of a binary file.
    #[cfg(feature = "e57")]
    pub fn take_rest(&mut self) -> Result<&[u8], Fault> {
        self.take(usize::try_from(self.remaining()).unwrap_or(usize::MAX))
    }

    /// Passes over exactly `count` bytes.
    #[inline]
    pub fn skip(&mut self, mut count: u64) -> Result<(), Fault> {
        while count > 0 {
            count -= self.take(count.min(BLOCK_BYTES as u64) as usize)?.len() as u64;
        }
        Ok(())
    }

    /// Checks that the file can hold what its header promises, before memory is set aside for it.
    pub fn expect(&self, count: usize, bytes_each: usize) -> Result<(), Fault> {
        let (needed, left) = (count as u128 * bytes_each as u128, self.remaining());
        if needed > u128::from(left) {
            refuse!(
                at Place::Byte(self.size),
                "the file is cut short: {count} points need {needed} bytes, but {left} follow the header"
            );
        }
        Ok(())
    }

    /// Peeks at whole lines: about `bytes` of them, and at least one unless the file has ended.
    pub fn peek_lines(&mut self, mut bytes: usize) -> Result<&[u8], Fault> {
        let length = loop {
            let text = self.peek(bytes)?;
            if text.len() < bytes {
                break text.len();
            }
            // A final CR may be the first half of CRLF.
            let settled = text.strip_suffix(b"\r").unwrap_or(text);
            if let Some(last) = memchr::memrchr2(b'\n', b'\r', settled) {
                break last + 1;
            }
            if bytes >= MAX_LINE_BYTES {
                refuse!(
                    at Place::Line(self.lines + 1),
                    "the line is longer than the {MAX_LINE_BYTES} bytes that are accepted"
                );
            }
            bytes = (bytes * 4).min(MAX_LINE_BYTES);
        };
        Ok(self.peek(length)?)
    }

    /// Consumes one line, and returns its number and its text without the ending.
    pub fn line(&mut self) -> Result<Option<(Place, &[u8])>, Fault> {
        let text = self.peek_lines(128)?;
        let mut lines = Lines(text);
        let Some(line) = lines.next() else { return Ok(None) };
        let (length, with_ending) = (line.len(), text.len() - lines.0.len());
        let place = Place::Line(self.lines + 1);
        Ok(Some((place, &self.consume(with_ending, 1)[..length])))
    }

    /// Consumes one line of a header that must go on until `last`.
    pub fn header_line(&mut self, last: &str) -> Result<(Place, String), Fault> {
        let end = Place::Line(self.lines + 1);
        if self.offset > MAX_LINE_BYTES as u64 {
            refuse!(at end, "the header has no {last} line in its first {MAX_LINE_BYTES} bytes");
        }
        match self.line()? {
            Some((place, line)) => {
                let text = String::from_utf8_lossy(line);
                Ok((place, text.trim_start_matches('\u{feff}').to_owned()))
            }
            None => refuse!(at end, "the file is cut short: the header has no {last} line"),
        }
    }
}

/// The lines of a text, which may end in LF, CRLF or CR. Holds what is left.
pub(crate) struct Lines<'a>(pub &'a [u8]);

impl<'a> Iterator for Lines<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        if self.0.is_empty() {
            return None;
        }
        let length = memchr::memchr2(b'\n', b'\r', self.0).unwrap_or(self.0.len());
        let (line, rest) = self.0.split_at(length);
        self.0 = match rest {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => rest,
        };
        Some(line)
    }
}
