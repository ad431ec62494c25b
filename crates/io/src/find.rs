//! From the files and folders that a user names to the files that are to be read.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use crate::format::{Format, extension};
#[cfg(feature = "images")]
use crate::images::{picture, view};
use crate::source::parse_file;
use crate::{Error, ReadOptions};

/// Extensions of notes, settings and programs, which nobody takes for data.
const NO_DATA: &str = "md rst pdf html htm json yaml yml toml xml ini cfg conf log sh bat py ipynb \
                       rs c cpp h launch rviz url lnk db objdisc";

/// Smaller text files are notes, labels or calibration.
const LARGE_TEXT_BYTES: u64 = 1 << 16;

/// Lists the clouds among `inputs`: each file as it is given, and each folder's clouds, searched
/// recursively in name order. `skip` is the output folder, which is not searched.
///
/// In a folder, files of other kinds are passed over, and so are `.txt`, `.csv`, `.tsv`, `.asc`
/// and `.npy` files that hold no coordinates. A damaged cloud is listed, so that reading it names the damage.
/// Depth images are listed only for a folder that has no other clouds; see [`find_clouds_with`].
///
/// # Errors
/// If an input does not exist, or a folder cannot be searched.
pub fn find_clouds(inputs: &[PathBuf], skip: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    find_clouds_with(inputs, skip, &ReadOptions::default())
}

/// As [`find_clouds`], but with a camera in `options` a folder's depth images always count.
///
/// # Errors
/// As [`find_clouds`].
pub fn find_clouds_with(
    inputs: &[PathBuf],
    skip: Option<&Path>,
    options: &ReadOptions,
) -> Result<Vec<PathBuf>, Error> {
    find(inputs, skip, |files| {
        let select = |depth_images: bool| -> Vec<_> {
            files.par_iter().filter(|path| is_cloud(path, depth_images)).cloned().collect()
        };
        let clouds = select(options.camera.is_some());
        // Reading these without a camera says what is missing, which an empty list would not.
        if clouds.is_empty() { select(true) } else { clouds }
    })
}

/// Lists the views among `inputs`, as [`find_clouds`] lists clouds.
///
/// Every PNG and JPEG file is a view, readable or not, except the depth and mask images that
/// [`read_view`](crate::read_view) takes in with another. In a folder that has other images, those
/// of 16-bit grey are depth images too, and are passed over.
///
/// # Errors
/// As [`find_clouds`].
#[cfg(feature = "images")]
pub fn find_views(inputs: &[PathBuf], skip: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    let is_image = |path: &PathBuf| matches!(extension(path).as_str(), "png" | "jpg" | "jpeg");
    let is_bare_depth = |path: &PathBuf| {
        !view::is_depth_crop(path) && picture::is_depth(&start_of(path)).unwrap_or(false)
    };
    let mut views = find(inputs, skip, |files| {
        let images =
            files.into_par_iter().filter(|path| is_image(path) && !view::is_companion(path));
        let (depths, photos): (Vec<_>, Vec<_>) = images.partition(is_bare_depth);
        if photos.is_empty() { depths } else { photos }
    })?;
    // A pattern such as `*.png` names companions too.
    views.retain(|path| !view::is_companion(path));
    Ok(views)
}

/// Lists the files in the folders among `inputs` that may be data, but are not among those that a
/// search `found`. Notes, settings, hidden files and the companions of views are no data.
///
/// # Errors
/// As [`find_clouds`].
pub fn find_passed_over(
    inputs: &[PathBuf],
    skip: Option<&Path>,
    found: &[PathBuf],
) -> Result<Vec<PathBuf>, Error> {
    let absolute = |path: &PathBuf| std::path::absolute(path).ok();
    let found: HashSet<_> = found.iter().map(absolute).collect();
    let mut files = find(inputs, skip, |files| files)?;
    files.retain(|path| !found.contains(&absolute(path)) && may_be_data(path));
    Ok(files)
}

fn may_be_data(path: &Path) -> bool {
    let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    match &*extension(path) {
        _ if hidden => false,
        "" | "txt" | "csv" | "tsv" => path.metadata().is_ok_and(|it| it.len() >= LARGE_TEXT_BYTES),
        #[cfg(feature = "images")]
        "png" if view::is_companion(path) => false,
        extension => NO_DATA.split(' ').all(|other| other != extension),
    }
}

fn is_cloud(path: &Path, depth_images: bool) -> bool {
    match Format::of_name(path) {
        #[cfg(feature = "images")]
        Some(Format::Depth) => depth_images && picture::is_depth(&start_of(path)).unwrap_or(true),
        #[cfg(not(feature = "images"))]
        Some(Format::Depth) => false,
        #[cfg(feature = "npy")]
        Some(Format::Npy) => parse_file(path, crate::npy::holds_points).unwrap_or(true),
        #[cfg(feature = "text")]
        Some(Format::Text) if matches!(extension(path).as_str(), "txt" | "csv" | "tsv" | "asc") => {
            Format::of_content(&start_of(path)).is_some()
                || parse_file(path, crate::text::holds_points).unwrap_or(true)
        }
        Some(Format::E57) => cfg!(feature = "e57"),
        #[cfg(not(feature = "npy"))]
        Some(Format::Npy) => false,
        format => format.is_some(),
    }
}

/// The first bytes of a file, or none if it cannot be read.
fn start_of(path: &Path) -> Vec<u8> {
    const LENGTH: usize = 32;
    let mut start = Vec::with_capacity(LENGTH);
    let _ = File::open(path).and_then(|file| file.take(LENGTH as u64).read_to_end(&mut start));
    start
}

/// The files among the inputs and those that `select` keeps of each folder, each once.
fn find(
    inputs: &[PathBuf],
    skip: Option<&Path>,
    select: impl Fn(Vec<PathBuf>) -> Vec<PathBuf>,
) -> Result<Vec<PathBuf>, Error> {
    let skip = skip.and_then(|folder| fs::canonicalize(folder).ok());
    let mut files = Vec::new();
    for input in inputs {
        if fs::metadata(input).map_err(|cause| Error::io(input, cause))?.is_dir() {
            files.extend(select(search(input, skip.as_deref())?));
        } else {
            files.push(input.clone());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())));
    Ok(files)
}

/// Every file below `root`. A folder that several links lead to is searched once.
fn search(root: &Path, skip: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    let mut searched = HashSet::new();
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| {
        if entry.file_type().is_dir() {
            let real = fs::canonicalize(entry.path()).unwrap_or_else(|_| entry.path().to_owned());
            (entry.depth() == 0 || Some(real.as_path()) != skip) && searched.insert(real)
        } else {
            // macOS leaves a `._name` of metadata beside each file that it copies.
            entry.file_type().is_file() && !entry.file_name().as_encoded_bytes().starts_with(b"._")
        }
    });
    let files = entries.filter_map(|entry| match entry {
        Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
        Err(error) => {
            let path = error.path().unwrap_or(root).to_owned();
            // The only error without a cause is a loop of links.
            let cause = error.into_io_error()?;
            // If a broken link has a cloud's name, reading it will report it.
            let is_broken_link = path.is_symlink() && !path.exists();
            Some(if is_broken_link { Ok(path) } else { Err(Error::io(&path, cause)) })
        }
    });
    files.collect()
}
