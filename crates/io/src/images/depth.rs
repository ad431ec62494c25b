//! A 16-bit depth image as an organised cloud.

use std::path::{Path, PathBuf};

use objdisc_geometry::{Depth, View};

use super::picture::Picture;
use crate::error::{Fault, quote, refuse};
use crate::source::{Source, parse_file};
use crate::{CloudFile, DepthCamera, Error, ReadOptions};

pub(crate) fn read(source: Source, path: &Path, options: &ReadOptions) -> Result<CloudFile, Fault> {
    let picture = Picture::read(source)?;
    let grid = picture.grid();
    let scale = options.camera.as_ref().map_or(1.0, |camera| camera.units_per_metre);
    objdisc_geometry::Error::check_positive("the depth scale", scale)?;
    let metres = picture.into_metres(scale)?;
    let Some(DepthCamera { intrinsics, color, .. }) = &options.camera else {
        return Err(Fault::Elsewhere(Error::NoCamera { path: path.to_owned() }));
    };
    if let Some(name) = options.keep.first() {
        refuse!("a depth image has no field {} to keep", quote(name));
    }

    let depth = Depth { metres, intrinsics: *intrinsics };
    let mut view = View::new(grid.width, grid.height).with_depth(depth)?;
    let mut fields = ["x", "y", "z"].map(String::from).to_vec();
    if let Some(color) = color {
        let picture =
            parse_file(&color_image(color, path)?, |source| Picture::read_matching(source, grid));
        view = view.with_colors(picture.map_err(Fault::Elsewhere)?.into_colors())?;
        fields.push("rgb".into());
    }
    Ok(CloudFile { cloud: view.cloud().unwrap_or_default(), fields, kept: Vec::new() })
}

/// The file itself, or the image in that folder that has the depth image's stem.
fn color_image(color: &Path, depth: &Path) -> Result<PathBuf, Fault> {
    if !color.is_dir() {
        return Ok(color.to_owned());
    }
    let namesake = color.join(depth.file_name().unwrap_or_default());
    let names = ["png", "jpg", "jpeg", "PNG", "JPG", "JPEG"].map(|it| namesake.with_extension(it));
    let Some(found) = names.into_iter().find(|name| name.is_file() && name != depth) else {
        refuse!("{} has no PNG or JPEG colour image with the same stem", color.display());
    };
    Ok(found)
}
