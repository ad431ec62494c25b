use std::sync::LazyLock;

use objdisc::geometry::Rgb;

const UNKNOWN: Rgb = [158, 163, 173];

/// Far apart from each other and from grey, on a light or a dark ground.
const FIRST: [Rgb; 12] = [
    [66, 135, 245],
    [250, 140, 35],
    [38, 184, 122],
    [235, 72, 110],
    [158, 108, 240],
    [232, 196, 32],
    [36, 192, 220],
    [176, 112, 74],
    [246, 140, 208],
    [150, 200, 56],
    [78, 84, 190],
    [26, 128, 128],
];

/// Colours repeat after this many classes.
const COLORS: usize = 200;

/// A class's colour in the report and in coloured clouds. Unknown is grey, and no class is.
pub fn class_color(class: Option<usize>) -> Rgb {
    static PALETTE: LazyLock<Vec<Rgb>> = LazyLock::new(palette);
    class.map_or(UNKNOWN, |class| PALETTE[class % COLORS])
}

/// Each further colour is the one most unlike all before it, of those neither pale, dark nor grey.
fn palette() -> Vec<Rgb> {
    let levels = || (20..=250).step_by(23);
    let lattice =
        levels().flat_map(|r| levels().flat_map(move |g| levels().map(move |b| [r, g, b])));
    let is_vivid = |&[r, g, b]: &Rgb| {
        let luma = (3 * u32::from(r) + 6 * u32::from(g) + u32::from(b)) / 10;
        (70..=200).contains(&luma) && r.max(g).max(b) - r.min(g).min(b) >= 60
    };
    let mut free: Vec<_> = lattice.filter(is_vivid).map(|color| (u32::MAX, color)).collect();
    let choose = |class: usize| {
        let farthest = free.iter().max().map_or(UNKNOWN, |&(_, color)| color);
        let chosen = FIRST.get(class).copied().unwrap_or(farthest);
        free.iter_mut().for_each(|(gap, color)| *gap = difference(*color, chosen).min(*gap));
        chosen
    };
    (0..COLORS).map(choose).collect()
}

fn difference(a: Rgb, b: Rgb) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixty_classes_and_unknown_can_be_told_apart() {
        let colors: Vec<_> = (0..60).map(Some).chain([None]).map(class_color).collect();
        for (index, &a) in colors.iter().enumerate() {
            for &b in &colors[..index] {
                assert!(difference(a, b) >= 40 * 40, "{a:?} and {b:?}");
            }
        }
    }
}
