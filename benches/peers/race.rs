//! Timing, and the table that reports it.

use std::fmt;
use std::hint::black_box;
use std::time::Instant;

use crate::worker::Peers;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Work is repeated for this many seconds, and at least twice unless it takes five times as long.
pub const PATIENCE: f64 = 0.4;

/// The shortest time that some work took, and what it gave.
pub struct Timed<T> {
    pub seconds: f64,
    pub value: T,
}

/// Times `work` as the peers are timed.
pub fn time<T, E>(
    mut work: impl FnMut() -> std::result::Result<T, E>,
) -> std::result::Result<Timed<T>, E> {
    let (began, mut best, mut repeated) = (Instant::now(), f64::INFINITY, false);
    loop {
        let start = Instant::now();
        let value = black_box(work()?);
        best = best.min(start.elapsed().as_secs_f64());
        if began.elapsed().as_secs_f64() >= PATIENCE * if repeated { 1.0 } else { 5.0 } {
            return Ok(Timed { seconds: best, value });
        }
        repeated = true;
    }
}

/// Fails the row unless both sides `agree`. `evidence` says what was compared and what came out.
pub fn check(agree: bool, evidence: String) -> Result<String> {
    if agree { Ok(evidence) } else { Err(format!("the two sides disagree: {evidence}").into()) }
}

/// objdisc against one peer on one input.
pub struct Race {
    pub input: String,
    pub peer: &'static str,
    /// Seconds.
    pub ours: f64,
    pub theirs: f64,
    /// What [`check`] returned.
    pub agreement: String,
}

impl Race {
    fn ratio(&self) -> f64 {
        self.theirs / self.ours
    }
}

impl fmt::Display for Race {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { input, peer, agreement, .. } = self;
        let (ours, theirs, ratio) = (duration(self.ours), duration(self.theirs), self.ratio());
        write!(formatter, "{input}: {ours}, {peer} {theirs}, {ratio:.1}x ({agreement})")
    }
}

/// One kind of work.
pub struct Row {
    pub work: &'static str,
    /// Races every peer on every input.
    pub run: fn(&mut Peers) -> Result<Vec<Race>>,
}

impl Row {
    pub const HEADER: &str = "| Work | Threads | Input | objdisc | Fastest peer | Its time | Ratio | Agreement |\n\
                              |---|--:|---|--:|---|--:|--:|---|";

    /// The table's line for the closest of the races. `alone` are the same races on one thread.
    pub fn line(&self, threads: usize, races: &[Race], alone: Option<&[Race]>) -> Result<String> {
        /// A peer that gains less than this from more threads does not use them.
        const LEAST_GAIN: f64 = 1.15;
        let closest = races.iter().enumerate().min_by(|a, b| a.1.ratio().total_cmp(&b.1.ratio()));
        let (at, race) = closest.ok_or("nothing was timed")?;
        let (work, Race { input, peer, agreement, .. }) = (self.work, race);
        let (ours, theirs, ratio) = (duration(race.ours), duration(race.theirs), race.ratio());
        let serial = alone.is_some_and(|alone| alone[at].theirs < LEAST_GAIN * race.theirs);
        let remark = if serial { " (no faster than on one)" } else { "" };
        Ok(format!(
            "| {work} | {threads} | {input} | {ours} | {peer}{remark} | {theirs} | {ratio:.1}x | {agreement} |"
        ))
    }
}

/// Seconds to three digits, in a unit that suits them.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (unit, name) = units.into_iter().find(|&(unit, _)| seconds >= unit).unwrap_or((1e-9, "ns"));
    let value = seconds / unit;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {name}")
}
