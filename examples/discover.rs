//! Discovers the classes in simulated scans of rooms, and scores them against the truth.

use objdisc::eval::agreement;
use objdisc::scans::{Params, discover};
use objdisc::sim::{CorpusParams, scan_corpus};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rooms = scan_corpus(&CorpusParams::paper_b())?;
    let clouds: Vec<_> = rooms.iter().map(|room| room.cloud.clone()).collect();

    let found = discover(&clouds, &Params::default())?;
    println!("{} classes in {} scans", found.model.catalogue().classes(), clouds.len());

    let (mut kinds, mut classes) = (Vec::new(), Vec::new());
    for object in &found.objects {
        let room = &rooms[object.scan];
        if let Some(matching) = room.object_matching(&object.indices) {
            kinds.push(room.kinds[matching].name());
            classes.push(object.class.map(|class| class.0));
        }
    }
    println!("accuracy {:.2} on {} objects", agreement(&kinds, &classes)?.accuracy, kinds.len());
    Ok(())
}
