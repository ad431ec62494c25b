//! LZF expanded a block at a time, so that memory does not depend on the size that a file claims.
//!
//! A token below 32 is followed by that many literal bytes and one more. Any other repeats earlier
//! output: three bits of length, extended by a byte if all are set, then thirteen bits of distance.

use crate::error::{Fault, Place, refuse};
use crate::source::{BLOCK_BYTES, Source};

/// How far back a token can reach.
const HISTORY: usize = 1 << 13;
/// The most that a token takes from the input.
const LONGEST_TOKEN: usize = 33;
/// The most that a token gives, for three bytes of input.
const LONGEST_RUN: usize = 264;
/// Short copies move this many bytes whatever their length, which needs no loop.
const STRIDE: usize = 32;

pub(super) struct Expander<'a, 'b> {
    source: &'a mut Source<'b>,
    /// Compressed bytes that have not been expanded.
    unread: usize,
    window: Vec<u8>,
    /// The part of the window that has been expanded but not taken.
    start: usize,
    end: usize,
}

impl<'a, 'b> Expander<'a, 'b> {
    /// Expands the next `packed` bytes, which are said to give `size`.
    pub fn new(source: &'a mut Source<'b>, packed: u64, size: u64) -> Result<Self, Fault> {
        let (offset, left) = (source.offset(), source.remaining());
        if packed > left {
            refuse!(
                at Place::Byte(offset + left),
                "the file is cut short: it has {left} of {packed} compressed bytes"
            );
        }
        if size > packed * (LONGEST_RUN as u64 / 3) {
            refuse!(at Place::Byte(offset), "{packed} compressed bytes cannot hold {size}");
        }
        Ok(Self { source, unread: packed as usize, window: Vec::new(), start: 0, end: 0 })
    }

    /// The next `count` bytes of output.
    pub fn take(&mut self, count: usize) -> Result<&[u8], Fault> {
        if self.end - self.start < count {
            let stale = self.start.saturating_sub(HISTORY);
            self.window.copy_within(stale..self.end, 0);
            (self.start, self.end) = (self.start - stale, self.end - stale);
            let room = self.start + count + LONGEST_RUN + STRIDE;
            self.window.resize(room.max(self.window.len()), 0);
        }
        while self.end - self.start < count {
            self.expand(self.start + count)?;
        }
        self.start += count;
        Ok(&self.window[self.start - count..self.start])
    }

    pub fn skip(&mut self, mut count: usize) -> Result<(), Fault> {
        while count > 0 {
            count -= self.take(count.min(BLOCK_BYTES))?.len();
        }
        Ok(())
    }

    /// Checks that nothing is left over. With no checksum, that is how most damage shows.
    pub fn finish(self) -> Result<(), Fault> {
        if self.unread > 0 || self.end > self.start { self.damaged() } else { Ok(()) }
    }

    fn damaged(&self) -> Result<(), Fault> {
        refuse!(at Place::Byte(self.source.offset()), "the compressed data is damaged")
    }

    /// Expands at least one token, and stops when the window is filled to `goal`.
    fn expand(&mut self, goal: usize) -> Result<(), Fault> {
        let input = self.source.peek(self.unread.min(BLOCK_BYTES))?;
        let mut last = [0; LONGEST_TOKEN];
        let available = input.len();
        let input = if available < LONGEST_TOKEN {
            last[..available].copy_from_slice(input);
            &last
        } else {
            input
        };
        let used = expand_tokens(input, &mut self.window, &mut self.end, goal);
        if used == 0 || used > available {
            return self.damaged();
        }
        self.source.consume(used, 0);
        self.unread -= used;
        Ok(())
    }
}

/// Returns the input that was used. Stops before a token that reaches back too far.
fn expand_tokens(input: &[u8], window: &mut [u8], end: &mut usize, goal: usize) -> usize {
    let (mut used, mut at) = (0, *end);
    while at < goal
        && let Some(token) = input[used..].first_chunk::<LONGEST_TOKEN>()
    {
        let control = usize::from(token[0]);
        if control < 32 {
            window[at..at + STRIDE].copy_from_slice(&token[1..]);
            (used, at) = (used + control + 2, at + control + 1);
            continue;
        }
        let (length, low, size) = match control >> 5 {
            7 => (9 + usize::from(token[1]), token[2], 3),
            short => (2 + short, token[1], 2),
        };
        let distance = ((control & 31) << 8) + usize::from(low) + 1;
        let Some(from) = at.checked_sub(distance) else { break };
        if length <= distance.min(STRIDE) {
            window.copy_within(from..from + STRIDE, at);
        } else {
            repeat(&mut window[from..at + length], distance);
        }
        (used, at) = (used + size, at + length);
    }
    *end = at;
    used
}

/// Fills `run` with copies of its first `period` bytes.
fn repeat(run: &mut [u8], period: usize) {
    let mut filled = period;
    while filled < run.len() {
        let count = filled.min(run.len() - filled);
        run.copy_within(..count, filled);
        filled += count;
    }
}
