use std::path::Path;

use anyhow::Result;
use objdisc::map::Map;
use objdisc::{ClassId, Pipeline, scans, views};

use crate::args::Name;
use crate::inputs;
use crate::output::lock;
use crate::terminal::say;

pub fn name(Name { model: path, class, name }: &Name) -> Result<()> {
    // Saving follows a link, so it is the folder of the real file that changes.
    if let Some(folder) = path.canonicalize().ok().as_deref().and_then(Path::parent) {
        lock::hold(folder)?;
    }
    match inputs::pipeline_of(path)? {
        Pipeline::Scans if Map::is_in(path)? => {
            let mut map = Map::load(path)?;
            map.set_name(ClassId(*class), name)?;
            map.save(path)?;
        }
        Pipeline::Scans => {
            let mut model = scans::Model::load(path)?;
            model.catalogue_mut().set_name(ClassId(*class), name)?;
            model.save(path)?;
        }
        Pipeline::Views => {
            let mut model = views::Model::load(path)?;
            model.catalogue_mut().set_name(ClassId(*class), name)?;
            model.save(path)?;
        }
    }
    match name.as_str() {
        "" => say(format_args!("Class {class} of {} now has no name.", path.display())),
        _ => say(format_args!("Class {class} of {} is now called \"{name}\".", path.display())),
    }
    Ok(())
}
