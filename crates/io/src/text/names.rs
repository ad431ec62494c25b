//! The names that people and programs give to the columns of a cloud.

/// The plainest first. Numbers are ParaView's `Points:0`, and `X1` is a lidar's first return.
const AXES: [[&str; 3]; 6] = [
    ["x", "y", "z"],
    ["easting", "northing", "elevation"],
    ["east", "north", "height"],
    ["x1", "y1", "z1"],
    ["px", "py", "pz"],
    ["0", "1", "2"],
];

/// Words that may stand beside an axis, as in `pos_x` or `X coordinate`.
const FILLERS: &str =
    "pos position point points pt coord coordinate field vertex xyz m cm mm ft metres meters";

/// Columns that often come before the coordinates.
const LEADING: [&str; 6] = ["id", "index", "no", "t", "time", "timestamp"];

/// Columns of a scan that has not been turned into x, y and z.
const POLAR: [&str; 8] =
    ["range", "distance", "rho", "azimuth", "bearing", "inclination", "theta", "phi"];

/// A name in lower case, without its unit, its punctuation and its filler words.
fn essence(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name).to_ascii_lowercase();
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| FILLERS.split(' ').all(|filler| filler != *word)).collect()
}

/// Whether most of some words are usual names of columns, which those of a sentence are not.
pub(super) fn are_usual(words: &[String]) -> bool {
    let is_usual = |word: &&String| {
        let essence = essence(word);
        (essence.len() <= 2 && essence.contains(['x', 'y', 'z']))
            || AXES[..3].as_flattened().contains(&essence.as_str())
            || ["intensity", "reflectivity", "ring"].contains(&essence.as_str())
            || channel(word).is_some()
            || is_other(word)
    };
    words.iter().filter(is_usual).count() * 2 > words.len()
}

/// Whether a cell could name a column: it is no clause, no setting and no number.
pub(super) fn is_name(cell: &str) -> bool {
    let name = cell.split(['(', '[']).next().unwrap_or(cell);
    let is_short = name.split_whitespace().count() <= 2;
    is_short && name.starts_with(char::is_alphabetic) && !name.contains(['=', ':'])
}

/// For each axis, the columns that bear its plainest name among `names`.
pub(super) fn axes(names: &[String]) -> [Vec<usize>; 3] {
    let essences: Vec<_> = names.iter().map(|name| essence(name)).collect();
    let matching = |names: &[String], wanted: &str| -> Vec<usize> {
        (0..names.len()).filter(|&at| names[at].eq_ignore_ascii_case(wanted)).collect()
    };
    std::array::from_fn(|axis| {
        let exact = std::iter::once(matching(names, AXES[0][axis]));
        let loose = AXES.iter().map(|aliases| matching(&essences, aliases[axis]));
        // A bare number is a cell, or a name that says nothing.
        let loose = loose.filter(|columns| columns.iter().all(|&at| names[at].len() > 1));
        exact.chain(loose).find(|columns| !columns.is_empty()).unwrap_or_default()
    })
}

/// The name of a colour channel as the builder knows it, such as `r` for CloudCompare's `Rf`.
pub(super) fn channel(name: &str) -> Option<&'static str> {
    match essence(name).trim_start_matches("color").trim_start_matches("colour") {
        "r" | "rf" | "red" => Some("red"),
        "g" | "gf" | "green" => Some("green"),
        "b" | "bf" | "blue" => Some("blue"),
        _ => None,
    }
}

/// `intensity`, for any spelling of it, such as `Intensity (dB)`.
pub(super) fn intensity(name: &str) -> Option<&'static str> {
    (essence(name) == "intensity").then_some("intensity")
}

/// Whether a column with this name is surely no coordinate.
pub(super) fn is_other(name: &str) -> bool {
    is_leading(name) || is_label(name) || POLAR.contains(&essence(name).as_str())
}

/// Whether a column with this name makes its table a log of poses or accelerations.
pub(super) fn is_motion(name: &str) -> bool {
    ["qw", "ax"].contains(&essence(name).as_str())
}

/// Whether a column with this name numbers or times the rows.
pub(super) fn is_leading(name: &str) -> bool {
    LEADING.contains(&essence(name).as_str())
}

/// Whether a column with this name makes its table a list of labels.
pub(super) fn is_label(name: &str) -> bool {
    ["label", "class", "category", "cluster"].contains(&essence(name).as_str())
}

/// Whether a table that begins with this column has a row for each file, as results and labels do.
pub(super) fn is_file(name: &str) -> bool {
    ["file", "filename", "path"].contains(&essence(name).as_str())
}
