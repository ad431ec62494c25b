//! What the first lines of a table show: its kinds of column, its first row and its decimal mark.

use super::Dialect;
use super::number::{Decimal, is_missing, lone_mark};
use super::sample::Line;
use crate::error::{Fault, quote, refuse};

/// What a column holds in most rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    Numbers,
    Words,
    Nothing,
}

pub(super) fn contents(rows: &[Line], dialect: Dialect, width: usize) -> Vec<Content> {
    let mut tallies = vec![(0, 0); width];
    for row in rows {
        for (cell, (numbers, words)) in dialect.cells(&row.text).zip(&mut tallies) {
            // A number with its sign behind it is to be reported, not passed over as a name.
            if dialect.number(cell.strip_suffix(b"-").unwrap_or(cell)).is_some() {
                *numbers += 1;
            } else if !is_missing(cell) {
                *words += 1;
            }
        }
    }
    let content = |tally| match tally {
        (0, 0) => Content::Nothing,
        (numbers, words) if numbers >= words => Content::Numbers,
        _ => Content::Words,
    };
    tallies.into_iter().map(content).collect()
}

/// The number on a line that holds nothing else.
pub(super) fn lone_count(line: &[u8], dialect: Dialect) -> Option<u64> {
    let mut cells = dialect.cells(line).filter(|cell| !cell.is_empty());
    let count = std::str::from_utf8(cells.next()?).ok()?.parse().ok()?;
    cells.next().is_none().then_some(count)
}

/// How many lines stand above the rows. Damaged rows before the first sound one count as rows, so
/// that they are reported and not taken for titles.
pub(super) fn first_row(lines: &[Line], dialect: Dialect, columns: &[Content]) -> usize {
    let likeness = |line| likeness(line, dialect, columns);
    let first = match lines.iter().position(|line| likeness(line) == Likeness::Sound) {
        Some(sound) => {
            let before = lines[..sound].iter().rposition(|line| likeness(line) == Likeness::None);
            before.map_or(0, |last| last + 1)
        }
        None => lines.iter().take_while(|line| likeness(line) == Likeness::None).count(),
    };
    first.max(usize::from(numbers_its_columns(lines, dialect)))
}

/// How much a line is like a row.
#[derive(PartialEq)]
enum Likeness {
    Sound,
    Damaged,
    None,
}

fn likeness(line: &Line, dialect: Dialect, columns: &[Content]) -> Likeness {
    let cells = line.cells(dialect);
    let numbers: Vec<_> = cells.iter().map(|cell| dialect.number(cell).is_some()).collect();
    let numeric = || (0..columns.len()).filter(|&at| columns[at] == Content::Numbers);
    let in_place = numeric().filter(|&at| numbers.get(at) == Some(&true)).count();
    let expected = numeric().count();
    let words = cells.iter().zip(&numbers).filter(|(cell, number)| !**number && !is_missing(cell));
    let words = words.count();

    let half_right = cells.len() >= columns.len() && in_place > 0 && in_place * 2 >= expected;
    let begins_right = numbers.first() == Some(&true) && words * 2 < cells.len();
    if expected != 1 && lone_count(&line.text, dialect).is_some() {
        Likeness::None
    } else if expected > 0 && in_place == expected {
        Likeness::Sound
    } else if words == 0 || half_right || begins_right {
        Likeness::Damaged
    } else {
        Likeness::None
    }
}

/// Whether the first line is `0,1,2` above rows of decimals, which is how pandas names columns.
fn numbers_its_columns(lines: &[Line], dialect: Dialect) -> bool {
    let [first, rows @ ..] = lines else { return false };
    let cells = first.cells(dialect);
    let indexed = cells.first().is_some_and(|name| name.is_empty());
    let names = &cells[usize::from(indexed)..];
    let counts_up = names.iter().zip(0..).all(|(name, at)| *name == format!("{at}").as_bytes());
    let is_decimal = |cell: &&[u8]| cell.iter().any(|byte| b".,e".contains(byte));
    let has_decimals = |row: &Line| row.cells(dialect).iter().all(is_decimal);
    let has_index = |row: &Line| row.cells(dialect).first().is_some_and(|cell| !cell.is_empty());
    let unlike = |row: &Line| if indexed { has_index(row) } else { has_decimals(row) };
    cells.len() > 1 && counts_up && !rows.is_empty() && rows.iter().all(unlike)
}

pub(super) fn decimal_mark(rows: &[Line], dialect: Dialect) -> Result<Decimal, Fault> {
    let (mut points, mut commas, mut doubtful, mut fraction) = (0, 0, None, None);
    for row in rows {
        let cells = dialect.cells(&row.text).enumerate();
        for (column, cell) in cells.filter(|(_, cell)| dialect.number(cell).is_some()) {
            match lone_mark(cell) {
                Some((Decimal::Comma, true)) => doubtful = doubtful.or(Some((row.place(), cell))),
                Some((Decimal::Comma, false)) => commas += 1,
                Some(_) => points += 1,
                None if column > 0 && matches!(cell, [b'0', b'0'..=b'9', ..]) => {
                    fraction = fraction.or(Some((row.place(), cell)));
                }
                None => {}
            }
        }
    }
    let advice = "use decimal points, or put semicolons between numbers with decimal commas";
    Ok(match (doubtful, fraction) {
        _ if commas > points => Decimal::Comma,
        _ if points > 0 => Decimal::Point,
        (Some(_), _) if dialect.delimiter == b';' => Decimal::Comma,
        (Some((place, cell)), _) => {
            refuse!(at place, "the comma in {} may mark decimals or thousands: {advice}", quote(cell))
        }
        (_, Some((place, cell))) if dialect.delimiter == b',' => {
            refuse!(at place, "{} may be a number or the decimals of one: {advice}", quote(cell))
        }
        _ if dialect.delimiter == b';' => Decimal::Either,
        _ => Decimal::Point,
    })
}
