//! The names that people and programs give to the columns of a cloud.

const AXES: [[&str; 3]; 4] = [
    ["x", "y", "z"],
    ["easting", "northing", "elevation"],
    ["east", "north", "height"],
    ["points0", "points1", "points2"],
];

/// Words that may stand beside an axis, as in `pos_x` or `X coordinate`.
const FILLERS: [&str; 14] = [
    "pos",
    "position",
    "point",
    "pt",
    "coord",
    "coordinate",
    "field",
    "vertex",
    "m",
    "cm",
    "mm",
    "ft",
    "metres",
    "meters",
];

/// Columns that often come before the coordinates.
const LEADING: [&str; 6] = ["id", "index", "no", "t", "time", "timestamp"];

/// A name in lower case, without its unit, its punctuation and its filler words.
fn essence(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name).to_ascii_lowercase();
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !FILLERS.contains(word)).collect()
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

/// Whether a column with this name is surely no coordinate.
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
