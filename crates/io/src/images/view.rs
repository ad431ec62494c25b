//! One view of an object: an image, with the files that the Washington RGB-D layout puts beside it.

use std::path::{Path, PathBuf};

use objdisc_geometry::{Depth, Grid, Intrinsics, View};

use super::picture::Picture;
use crate::Error;
use crate::error::{Fault, Place, quote, refuse};
use crate::source::{Source, parse_file};
use crate::text::Dialect;

/// The Kinect that the layout presumes.
const FRAME: Grid = Grid { width: 640, height: 480 };
const FOCAL_LENGTH: f64 = 570.3;
const UNITS_PER_METRE: f64 = 1000.0;

/// Reads a PNG or JPEG image as a view. Its alpha channel, if any, is the mask.
///
/// Beside `<stem>_crop.png`, whichever exist of `<stem>_depthcrop.png`, `<stem>_maskcrop.png` and
/// `<stem>_loc.txt` give depth, mask and the crop's corner. Beside any other `<stem>.png`,
/// `<stem>_mask.png` gives the mask, and `<stem>_depth.png` gives depth if the frame is 640 x 480.
/// Given a `<stem>_depthcrop.png`, the view has no colours.
///
/// # Errors
/// If the image or a companion cannot be read, is damaged, or has another size than the rest.
pub fn read_view(path: impl AsRef<Path>) -> Result<View, Error> {
    let path = path.as_ref();
    parse_file(path, |source| assemble(source, &Name::of(path)))
}

fn assemble(source: Source, name: &Name) -> Result<View, Fault> {
    let picture = Picture::read(source)?;
    let grid = picture.grid();
    let mask = match name.sibling(Part::Mask) {
        Some(path) => Some(read_beside(&path, grid, |mask| Ok(mask.into_mask()))?),
        None => picture.opaque(),
    };
    let mut view = View::new(grid.width, grid.height);
    if !name.is_depth_crop() {
        view = view.with_colors(picture.into_colors())?;
    }
    if let Some(path) = name.sibling(Part::Depth).filter(|_| name.cropped || grid == FRAME) {
        let metres = read_beside(&path, grid, |depth| depth.into_metres(UNITS_PER_METRE))?;
        view = view.with_depth(Depth { metres, intrinsics: intrinsics(name, grid)? })?;
    }
    Ok(match mask {
        Some(mask) => view.with_mask(mask)?,
        None => view,
    })
}

fn read_beside<T>(
    path: &Path,
    grid: Grid,
    convert: impl FnOnce(Picture) -> Result<T, Fault>,
) -> Result<T, Fault> {
    parse_file(path, |source| convert(Picture::read_matching(source, grid)?))
        .map_err(Fault::Elsewhere)
}

/// A crop whose corner is not given is taken from the middle of the frame.
fn intrinsics(name: &Name, grid: Grid) -> Result<Intrinsics, Fault> {
    let [cx, cy] = match name.existing("_loc", "txt").filter(|_| name.cropped) {
        Some(path) => {
            let [x, y] = parse_file(&path, read_corner).map_err(Fault::Elsewhere)?;
            [FRAME.width as f64 / 2.0 - x, FRAME.height as f64 / 2.0 - y]
        }
        None => [grid.width, grid.height].map(|pixels| pixels as f64 / 2.0 - 1.0),
    };
    Ok(Intrinsics { fx: FOCAL_LENGTH, fy: FOCAL_LENGTH, cx, cy })
}

/// The column and row of the crop's first pixel in the frame, counted from 1.
fn read_corner(source: Source) -> Result<[f64; 2], Fault> {
    let mut source = source.into_text();
    let text = source.peek(256)?.trim_ascii();
    let cells = text.split(|byte| b",; \t".contains(byte)).filter(|cell| !cell.is_empty());
    match cells.map(|cell| Dialect::PLAIN.number(cell)).collect::<Vec<_>>()[..] {
        [Some(x), Some(y)] if (x + y).is_finite() => Ok([x, y]),
        _ => refuse!(at Place::Line(1), "{} is not the crop's corner as x,y", quote(text)),
    }
}

/// Whether a file only serves an image as its depth, mask or corner.
pub(crate) fn is_companion(path: &Path) -> bool {
    let name = Name::of(path);
    match name.part {
        Part::Color => path.to_string_lossy().to_ascii_lowercase().ends_with("_loc.txt"),
        Part::Mask if name.cropped => true,
        Part::Mask | Part::Depth => name.find(Part::Color).is_some(),
    }
}

/// Whether an image is read as depth even without a colour image beside it.
pub(crate) fn is_depth_crop(path: &Path) -> bool {
    Name::of(path).is_depth_crop()
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Color,
    Depth,
    Mask,
}

impl Part {
    fn suffix(self, cropped: bool) -> &'static str {
        let suffixes = [["", "_crop"], ["_depth", "_depthcrop"], ["_mask", "_maskcrop"]];
        suffixes[self as usize][usize::from(cropped)]
    }
}

/// What an image's name says about it.
struct Name<'a> {
    path: &'a Path,
    stem: String,
    part: Part,
    cropped: bool,
}

impl<'a> Name<'a> {
    fn of(path: &'a Path) -> Self {
        let mut stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let lower = stem.to_ascii_lowercase();
        let kinds =
            [Part::Mask, Part::Depth, Part::Color].map(|part| [(part, true), (part, false)]);
        let mut kinds = kinds.into_iter().flatten();
        let kind = kinds.find(|(part, cropped)| lower.ends_with(part.suffix(*cropped)));
        let (part, cropped) = kind.unwrap_or((Part::Color, false));
        stem.truncate(stem.len() - part.suffix(cropped).len());
        Self { path, stem, part, cropped }
    }

    fn is_depth_crop(&self) -> bool {
        self.cropped && self.part == Part::Depth
    }

    /// The file with this view's depth or mask. A lone `face_mask.png` is only a picture.
    fn sibling(&self, part: Part) -> Option<PathBuf> {
        self.find(part).filter(|_| self.cropped || self.part == Part::Color)
    }

    fn find(&self, part: Part) -> Option<PathBuf> {
        let extensions = if part == Part::Color { &["png", "jpg", "jpeg"][..] } else { &["png"] };
        extensions.iter().find_map(|extension| self.existing(part.suffix(self.cropped), extension))
    }

    /// A broken link counts, so that it is reported.
    fn existing(&self, suffix: &str, extension: &str) -> Option<PathBuf> {
        let endings = [
            format!("{suffix}.{extension}"),
            format!("{suffix}.{}", extension.to_uppercase()),
            format!("{suffix}.{extension}").to_uppercase(),
        ];
        let paths = endings.map(|ending| self.path.with_file_name(self.stem.clone() + &ending));
        paths.into_iter().find(|path| path.symlink_metadata().is_ok())
    }
}
