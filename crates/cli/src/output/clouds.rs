//! `clouds/<stem>.pcd`, `.ply`, `.las` or `.laz`: every input point with its labels.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use objdisc::geometry::{Rgb, Role};
use objdisc::map::Sighting;
use objdisc::scans::Object;
use objdisc::{ClassId, Cloud, io};

use super::CLOUDS;
use crate::report::class_color;

pub const EXTENSIONS: [&str; 4] = ["pcd", "ply", "las", "laz"];

const BACKGROUND: Rgb = [90, 90, 90];

/// What is known of each point of a cloud, -1 for nothing.
pub struct Labels {
    segment: Vec<i32>,
    class: Vec<i32>,
    topic: Vec<i32>,
    role: Vec<i32>,
    instance: Option<Vec<i32>>,
    colors: Vec<Rgb>,
}

impl Labels {
    fn blank(roles: &[Role]) -> Self {
        let none = vec![-1; roles.len()];
        let role = roles.iter().map(|&role| role as i32).collect();
        let colors = vec![BACKGROUND; roles.len()];
        Self {
            segment: none.clone(),
            class: none.clone(),
            topic: none,
            role,
            instance: None,
            colors,
        }
    }

    /// With no classes to show, the colours tell the segments apart.
    pub fn of_segments<'a>(roles: &[Role], segments: impl Iterator<Item = &'a [u32]>) -> Self {
        let mut labels = Self::blank(roles);
        for (segment, indices) in segments.enumerate() {
            labels.mark(indices, segment, class_color(Some(segment)));
        }
        labels
    }

    pub fn of_objects(roles: &[Role], objects: &[Object]) -> Self {
        let mut labels = Self::blank(roles);
        for object in objects {
            let class = object.class.map(|class| class.0);
            labels.mark(&object.indices, object.segment, class_color(class));
            for (&index, topic) in object.indices.iter().zip(&object.topics) {
                labels.class[index as usize] = class.map_or(-1, |class| class as i32);
                labels.topic[index as usize] = topic.map_or(-1, i32::from);
            }
        }
        labels
    }

    /// A frame of a map, whose segments are the sightings.
    pub fn of_instances<'a>(
        roles: &[Role],
        sightings: impl Iterator<Item = (&'a Sighting, Option<ClassId>)>,
    ) -> Self {
        let (mut labels, mut instances) = (Self::blank(roles), vec![-1; roles.len()]);
        for (segment, (Sighting { instance, indices }, class)) in sightings.enumerate() {
            labels.mark(indices, segment, class_color(class.map(|class| class.0)));
            for &index in indices {
                labels.class[index as usize] = class.map_or(-1, |class| class.0 as i32);
                instances[index as usize] = instance.0 as i32;
            }
        }
        Self { instance: Some(instances), ..labels }
    }

    fn mark(&mut self, indices: &[u32], segment: usize, color: Rgb) {
        for &index in indices {
            self.segment[index as usize] = segment as i32;
            self.colors[index as usize] = color;
        }
    }

    /// `path` gets the extension that suits the cloud, and the file `input` that it came from.
    pub fn write(self, path: &Path, input: &Path, cloud: Cloud) -> Result<()> {
        let mut fields: Vec<(_, &[i32])> = vec![
            ("segment", &self.segment),
            ("class", &self.class),
            ("topic", &self.topic),
            ("role", &self.role),
        ];
        fields.extend(self.instance.as_deref().map(|instance| ("instance", instance)));
        io::write_labeled(path, input, &cloud.with_colors(self.colors)?, &fields)?;
        Ok(())
    }
}

/// Where each input's cloud goes. Inputs that share a stem keep their folder and extension too.
///
/// Names are compared in lower case, as the usual file systems of Windows and macOS do.
pub fn names(inputs: &[PathBuf]) -> Vec<PathBuf> {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    let stem = |input: &Path| PathBuf::from(input.file_stem().unwrap_or_default());
    let mut sharing = HashMap::<_, Vec<&Path>>::new();
    for input in inputs {
        sharing.entry(folded(&stem(input))).or_default().push(input);
    }
    let shared_depth: HashMap<_, _> =
        sharing.iter().map(|(stem, inputs)| (stem, common_folders(inputs))).collect();

    let mut taken = HashSet::new();
    let name = |input: &PathBuf| {
        let key = folded(&stem(input));
        let mut name = match sharing[&key].len() {
            1 => stem(input),
            _ => plain_parts(input).skip(shared_depth[&key]).collect(),
        };
        while !taken.insert(folded(&name)) {
            name.as_mut_os_string().push("_");
        }
        let own = input.extension().map(|extension| folded(Path::new(extension)));
        let extension = own.as_deref().filter(|own| ["las", "laz"].contains(own));
        name.as_mut_os_string().push(format!(".{}", extension.unwrap_or("pcd")));
        Path::new(CLOUDS).join(name)
    };
    inputs.iter().map(name).collect()
}

/// A path without its root or any `..`, so that it cannot lead out of the results.
fn plain_parts(path: &Path) -> impl Iterator<Item = Component<'_>> {
    path.components().filter(|part| matches!(part, Component::Normal(_)))
}

fn common_folders(paths: &[&Path]) -> usize {
    let folders = |at: usize| plain_parts(paths[at].parent().unwrap_or(paths[at]));
    let common = |at| folders(0).zip(folders(at)).take_while(|(a, b)| a == b).count();
    (0..paths.len()).map(common).min().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_colliding_stems_keep_folder_and_extension() {
        let inputs = ["in/a/scan.pcd", "in/b/Scan.ply", "in/a/v1.2.xyz", "../in/a/scan.pcd"];
        let expected = ["a/scan.pcd.pcd", "b/Scan.ply.pcd", "v1.2.pcd", "a/scan.pcd_.pcd"];
        assert_eq!(
            names(&inputs.map(PathBuf::from)),
            expected.map(|name| Path::new(CLOUDS).join(name))
        );
    }
}
