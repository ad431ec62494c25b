//! From the files and folders that a user names to the files that are to be read.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::read::{Format, extension};
use crate::source::parse_file;
use crate::write::SIGNATURE;
use crate::{Error, ReadOptions, picture, text, view};

/// Lists the clouds among `inputs`: each file as it is given, and each folder's clouds, searched
/// recursively in name order. `skip` is the output folder, which is not searched.
///
/// In a folder, files of other kinds are passed over, and so are `.txt`, `.csv`, `.tsv` and `.asc`
/// files that hold no coordinates. A damaged cloud is listed, so that reading it names the damage.
/// Depth images are listed only if there is nothing else; see [`find_clouds_with`].
pub fn find_clouds(inputs: &[PathBuf], skip: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    find_clouds_with(inputs, skip, &ReadOptions::default())
}

/// As [`find_clouds`], but with a camera in `options` a folder's depth images always count.
pub fn find_clouds_with(
    inputs: &[PathBuf],
    skip: Option<&Path>,
    options: &ReadOptions,
) -> Result<Vec<PathBuf>, Error> {
    let files = list(inputs, skip)?;
    let select = |depth_images: bool| -> Vec<PathBuf> {
        let wanted = files.iter().filter(|file| file.named || is_cloud(&file.path, depth_images));
        wanted.map(|file| file.path.clone()).collect()
    };
    let clouds = select(options.camera.is_some());
    Ok(if clouds.is_empty() { select(true) } else { clouds })
}

/// Lists the views among `inputs`, as [`find_clouds`] lists clouds.
///
/// Every PNG and JPEG file is a view, readable or not, except the depth and mask images that
/// [`read_view`](crate::read_view) takes in with another.
pub fn find_views(inputs: &[PathBuf], skip: Option<&Path>) -> Result<Vec<PathBuf>, Error> {
    let is_image = |path: &Path| matches!(extension(path).as_str(), "png" | "jpg" | "jpeg");
    let files = list(inputs, skip)?.into_iter().filter(|file| file.named || is_image(&file.path));
    Ok(files.map(|file| file.path).filter(|path| !view::is_companion(path)).collect())
}

fn is_cloud(path: &Path, depth_images: bool) -> bool {
    match Format::of_name(path) {
        None => false,
        Some(Format::Depth) => {
            // Only an image that is plainly a picture is passed over.
            let start = start_of(path);
            let is_picture = start.len() > 26 && !picture::is_depth_image(&start);
            depth_images && !is_picture
        }
        Some(Format::Text) if matches!(extension(path).as_str(), "txt" | "csv" | "tsv" | "asc") => {
            Format::of_content(&start_of(path)).is_some()
                || parse_file(path, text::holds_points).unwrap_or(true)
        }
        Some(_) => true,
    }
}

/// The first bytes of a file, or none if it cannot be read.
fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(128).read_to_end(&mut start));
    start
}

struct Listed {
    path: PathBuf,
    /// Whether the user named this very file.
    named: bool,
}

/// Every file in or among the inputs, once.
fn list(inputs: &[PathBuf], skip: Option<&Path>) -> Result<Vec<Listed>, Error> {
    let skip = skip.and_then(|folder| fs::canonicalize(folder).ok());
    let (mut files, mut searched) = (Vec::new(), HashSet::new());
    for input in inputs {
        if fs::metadata(input).map_err(|cause| Error::io(input, cause))?.is_dir() {
            search(input, skip.as_deref(), &mut searched, &mut files)?;
        } else {
            files.push(Listed { path: input.clone(), named: true });
        }
    }
    let identity = |file: &Listed| std::path::absolute(&file.path).unwrap_or(file.path.clone());
    let named: HashSet<_> = files.iter().filter(|file| file.named).map(identity).collect();
    let mut seen = HashSet::new();
    files.retain_mut(|file| {
        let identity = identity(file);
        file.named = named.contains(&identity);
        seen.insert(identity)
    });
    Ok(files)
}

fn search(
    root: &Path,
    skip: Option<&Path>,
    searched: &mut HashSet<PathBuf>,
    files: &mut Vec<Listed>,
) -> Result<(), Error> {
    let root_is_output = fs::canonicalize(root).is_ok_and(|real| Some(real.as_path()) == skip);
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
    for entry in entries {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) if root_is_output && entry.depth() > 1 && is_ours(entry.path()) => continue,
            Ok(entry) => entry.into_path(),
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().unwrap_or(root).to_owned() {
                // If a broken link has a cloud's name, reading it will report it.
                link if link.is_symlink() && !link.exists() => link,
                path => {
                    let cause = error.into_io_error();
                    return Err(Error::io(
                        &path,
                        cause.unwrap_or(std::io::ErrorKind::Other.into()),
                    ));
                }
            },
        };
        files.push(Listed { path, named: false });
    }
    Ok(())
}

/// Whether this crate wrote the file, which tells results from inputs where they share a folder.
fn is_ours(path: &Path) -> bool {
    memchr::memmem::find(&start_of(path), SIGNATURE.as_bytes()).is_some()
}
