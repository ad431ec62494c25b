//! Markdown tables, printed row by row.

pub fn header(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

pub fn row(name: &str, cells: impl IntoIterator<Item = String>) {
    println!("| {name} | {} |", cells.into_iter().collect::<Vec<_>>().join(" | "));
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn mean_cell(values: impl IntoIterator<Item = f64>) -> String {
    format!("{:.3}", mean(values))
}

pub fn least_cell(values: impl IntoIterator<Item = f64>) -> String {
    format!("{:.3}", values.into_iter().fold(f64::INFINITY, f64::min))
}
