//! Markdown tables, printed row by row.

/// Prints the names of the columns.
pub fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// Prints one row.
pub fn row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

/// The mean; NaN of nothing.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// The mean, to three decimals.
pub fn mean_cell(values: impl IntoIterator<Item = f64>) -> String {
    format!("{:.3}", mean(values))
}

/// The least, to three decimals.
pub fn least_cell(values: impl IntoIterator<Item = f64>) -> String {
    format!("{:.3}", values.into_iter().fold(f64::INFINITY, f64::min))
}
