//! Learns from data which bins of a histogram are alike, and compares histograms by moving mass
//! between them.

use objdisc_manifold::{Cemd, Error};

const BINS: usize = 24;

/// A histogram with unit mass and one bump.
fn bump(center: f32, width: f32) -> Vec<f32> {
    let heights = (0..BINS).map(|bin| (-((bin as f32 - center) / width).powi(2)).exp());
    let mass: f32 = heights.clone().sum();
    heights.map(|height| height / mass).collect()
}

fn main() -> Result<(), Error> {
    // In these histograms neighbouring bins rise and fall together, which is all that the fit is
    // told.
    let data: Vec<f32> = (0..100).flat_map(|step| bump(step as f32 * 0.23, 4.0)).collect();
    let cemd = Cemd::fit(&data, BINS)?;

    // L1 cannot tell a near bump from a far one once they no longer overlap.
    let query = bump(4.0, 0.5);
    println!("shift     L1  exact greedy");
    for shift in [0.0, 2.0, 4.0, 8.0] {
        let other = bump(4.0 + shift, 0.5);
        let l1: f32 = query.iter().zip(&other).map(|(a, b)| (a - b).abs()).sum();
        let (exact, greedy) = (cemd.exact(&query, &other)?, cemd.greedy(&query, &other)?);
        println!("{shift:5} {l1:6.3} {exact:6.3} {greedy:6.3}");
    }
    Ok(())
}
