//! What to expect of a new set: the cues' weights are chosen on eight sets and tried on the ninth.

use std::ops::Range;

use objdisc::classes::{GroupParams, group};
use objdisc::eval::agreement;
use objdisc::scans::Object;
use objdisc_benches::Result;

use crate::sets::{Set, header_of_sets, row_of_sets};

/// The columns of size, of layout, and of colour and intensity.
const CUES: [Range<usize>; 3] = [192..206, 206..320, 320..usize::MAX];
const FACTORS: [f32; 3] = [1.0, 0.5, 2.0];

pub fn leave_one_set_out() -> Result<()> {
    header_of_sets("Weights chosen on the other sets");
    let sets = Set::all()?;
    let found = sets.iter().map(|set| Ok(set.discover(true, 0)?.objects));
    let found = found.collect::<Result<Vec<_>>>()?;
    for (name, given) in [("K given", true), ("no K", false)] {
        let of_setting = |setting: usize| -> Result<Vec<f64>> {
            let factors = [1, 3, 9].map(|digit| FACTORS[setting / digit % 3]);
            sets.iter()
                .zip(&found)
                .map(|(set, objects)| accuracy(set, objects, factors, given))
                .collect()
        };
        let scores = (0..27).map(of_setting).collect::<Result<Vec<_>>>()?;
        let held_out = |set: usize| {
            let on_others = |scores: &Vec<f64>| scores.iter().sum::<f64>() - scores[set];
            scores
                .iter()
                .max_by(|a, b| on_others(a).total_cmp(&on_others(b)))
                .map_or(0.0, |best| best[set])
        };
        row_of_sets(name, &(0..sets.len()).map(held_out).collect::<Vec<_>>());
    }
    Ok(())
}

fn accuracy(set: &Set, objects: &[Object], factors: [f32; 3], given: bool) -> Result<f64> {
    let factor =
        |column| CUES.iter().position(|cue| cue.contains(&column)).map_or(1.0, |cue| factors[cue]);
    let cells = objects.iter().flat_map(|object| object.descriptor.iter().enumerate());
    let values: Vec<_> = cells.map(|(column, value)| value * factor(column)).collect();
    let params =
        GroupParams { classes: given.then(|| set.kinds().len()), ..GroupParams::default() };
    let classes = group(&values, objects[0].descriptor.len(), &params)?.classes;
    Ok(agreement(&set.labels, &classes.iter().map(|class| Some(class.0)).collect::<Vec<_>>())?
        .accuracy)
}
