use anyhow::Result;
use objdisc::{ClassId, Pipeline, scans, views};

use crate::args::Name;
use crate::inputs;
use crate::terminal::say;

pub fn name(Name { model: path, class, name }: &Name) -> Result<()> {
    match inputs::pipeline_of(path)? {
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
