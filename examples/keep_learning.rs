//! A model that knows balloons and boxes meets people, and makes a class for them.

use objdisc::Cloud;
use objdisc::scans::{Params, discover};
use objdisc::sim::{self, Kind, RoomParams};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let first = (0..8).map(|seed| scan(&[Kind::Balloon, Kind::Box].repeat(2), seed));
    let first = first.collect::<Result<Vec<_>, _>>()?;
    let mut model = discover(&first, &Params { classes: Some(2), ..Params::default() })?.model;

    for day in 1..=5 {
        let objects = model.learn(&[scan(&[Kind::Box, Kind::Person, Kind::Person], 100 + day)?])?;
        let unknown = objects.iter().filter(|object| object.class.is_none()).count();
        println!("day {day}: {} classes, {unknown} objects unknown", model.catalogue().classes());
    }

    let visitor = scan(&[Kind::Person], 200)?;
    let class = model.classify(&visitor)?.iter().find_map(|object| object.class);
    let class = class.ok_or("the visitor was not recognised")?;
    model.catalogue_mut().set_name(class, "person")?;
    println!("class {class} is called {:?}", model.catalogue().name(class).unwrap_or_default());
    Ok(())
}

fn scan(kinds: &[Kind], seed: u64) -> Result<Cloud, sim::Error> {
    Ok(sim::scan_room(&RoomParams { kinds: kinds.to_vec(), seed, ..RoomParams::default() })?.cloud)
}
