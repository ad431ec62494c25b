//! The labelled sets of views.

use objdisc::sim::{TurntableParams, turntable};
use objdisc::views::Object;
use objdisc::{View, io};
use rayon::prelude::*;

use crate::Result;

/// A view with its ground truth, which only the scoring may read.
#[derive(Clone)]
pub struct Shot {
    /// The images.
    pub view: View,
    /// Which object it shows.
    pub object: String,
    /// The object's category, or the object where the set names none.
    pub category: String,
    /// The camera that took it, where the set says.
    pub camera: String,
}

/// Reads `views/<name>` from the evaluation data, with the labels beside it.
pub fn read_set(name: &str) -> Result<Vec<Shot>> {
    let folder = crate::data_dir().join("views").join(name);
    let records = io::read_records(folder.with_extension("labels.csv"))?;
    let (header, rows) = records.split_first().ok_or("the labels have no header")?;
    let shot = |row: &Vec<String>| {
        let field = |name| Some(row[header.iter().position(|column| column == name)?].clone());
        let object = field("label").ok_or("the labels have no column 'label'")?;
        Ok(Shot {
            view: io::read_view(folder.join(field("file").ok_or("the labels name no files")?))?,
            category: field("category").unwrap_or_else(|| object.clone()),
            camera: field("sequence").unwrap_or_default(),
            object,
        })
    };
    rows.par_iter().map(shot).collect()
}

/// Photographs simulated objects.
pub fn simulate(params: &TurntableParams) -> Result<Vec<Shot>> {
    let shots = turntable(params)?.into_iter().map(|shot| Shot {
        object: shot.object.to_string(),
        category: format!("{:?}", shot.category),
        camera: shot.camera.to_string(),
        view: shot.view,
    });
    Ok(shots.collect())
}

/// The same view with only the chosen images.
pub fn stripped(view: &View, color: bool, depth: bool, mask: bool) -> Result<View> {
    let mut kept = View::new(view.grid().width, view.grid().height);
    if let Some(colors) = view.colors().filter(|_| color) {
        kept = kept.with_colors(colors.to_vec())?;
    }
    if let Some(depth) = view.depth().filter(|_| depth) {
        kept = kept.with_depth(depth.clone())?;
    }
    if let Some(mask) = view.mask().filter(|_| mask) {
        kept = kept.with_mask(mask.to_vec())?;
    }
    Ok(kept)
}

/// The same view with black around its mask, which leaves nothing to read the light from.
pub fn on_black(view: &View) -> Result<View> {
    let Some((colors, mask)) = view.colors().zip(view.mask()) else { return Ok(view.clone()) };
    let colors = colors.iter().zip(mask).map(|(&color, &on)| if on { color } else { [0; 3] });
    Ok(view.clone().with_colors(colors.collect())?)
}

/// The class numbers, as the scores take them.
pub fn classes(objects: &[Object]) -> Vec<Option<usize>> {
    objects.iter().map(|object| object.class.map(|class| class.0)).collect()
}

/// The different labels, in order.
pub fn distinct<'a>(labels: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    labels.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}
