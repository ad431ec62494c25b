use objdisc_geometry::View;
use serde::{Deserialize, Serialize};

use crate::patch::Patch;
use crate::silhouette::Silhouette;
use crate::size::{Solid, apparent_size};
use crate::{Error, Part, Recipe, color, lighting, outline, phog, texture, vfh};

/// The weighted join of those parts of a [`Recipe`] that one view can supply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    recipe: Recipe,
    parts: Vec<Part>,
    values: Vec<f32>,
}

impl Signature {
    /// Describes a view.
    ///
    /// # Errors
    /// If the view or its mask is empty.
    pub fn new(view: &View, recipe: Recipe) -> Result<Self, Error> {
        let silhouette = Silhouette::of(view)?;
        let found = match recipe {
            Recipe::Standard => standard_parts(view, &silhouette),
            Recipe::Published => published_parts(view, &silhouette),
        };
        let mut signature = Self { recipe, parts: Vec::new(), values: vec![0.0; recipe.width()] };
        for (part, place) in recipe.parts() {
            if let Some((_, values)) = found.iter().find(|(found, _)| *found == part) {
                signature.parts.push(part);
                let slots = signature.values[place].iter_mut();
                slots.zip(values).for_each(|(slot, value)| *slot = value * part.weight());
            }
        }
        Ok(signature)
    }

    /// The recipe that it follows.
    pub fn recipe(&self) -> Recipe {
        self.recipe
    }

    /// The parts side by side, with zeros for those that the view could not supply. To compare
    /// views that lack different parts, use a [`Completion`](crate::Completion).
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// Whether the view supplied a part.
    pub fn has(&self, part: Part) -> bool {
        self.parts.contains(&part)
    }

    /// The same signature as if the view had not supplied `part`, for objects that differ in ways
    /// that should not count, such as size.
    #[must_use]
    pub fn without(mut self, part: Part) -> Self {
        self.parts.retain(|&kept| kept != part);
        for (_, place) in self.recipe.parts().filter(|(found, _)| *found == part) {
            self.values[place].fill(0.0);
        }
        self
    }

    /// Checks a signature that was decoded rather than computed.
    ///
    /// # Errors
    /// If its parts do not agree.
    pub fn validate(&self) -> Result<(), Error> {
        let sound = self.values.len() == self.recipe.width()
            && self.values.iter().all(|value| value.is_finite());
        if sound { Ok(()) } else { Err(Error::Damaged("a signature has wrong or missing values")) }
    }
}

fn published_parts(view: &View, silhouette: &Silhouette) -> Vec<(Part, Vec<f32>)> {
    let mut parts = vec![(Part::Phog, phog::patch_phog(&Patch::new(silhouette, view.colors())))];
    parts
        .extend(view.colors().map(|colors| (Part::Rgb, color::silhouette_rgb(colors, silhouette))));
    // Too little depth for a VFH is the same as none.
    parts.extend(vfh::silhouette_vfh(view, silhouette).ok().map(|values| (Part::Vfh, values)));
    parts
}

fn standard_parts(view: &View, silhouette: &Silhouette) -> Vec<(Part, Vec<f32>)> {
    let mut patch = Patch::new(silhouette, view.colors());
    let mut parts = vec![
        (Part::Curvature, outline::curvature(&patch.coverage)),
        (Part::Profile, outline::profile(&patch.coverage)),
        (Part::Layout, outline::layout(&patch.coverage)),
    ];
    match view.depth().and_then(|depth| Solid::of(depth, silhouette)) {
        Some(Solid { size, relief }) => parts.extend([(Part::Size, size), (Part::Relief, relief)]),
        None => parts.push((Part::ApparentSize, apparent_size(silhouette))),
    }
    if let Some(colors) = view.colors() {
        patch.relight(lighting::gains(colors, silhouette));
        let (inside, lightness) = (patch.inside(), patch.lightness());
        let slopes = texture::slopes(&lightness, &inside);
        parts.extend([
            (Part::Palette, color::palette(&patch, &inside)),
            (Part::Bands, color::bands(&patch, &inside, &slopes)),
            (Part::Spots, texture::spots(&lightness, &patch.coverage, &inside)),
            (Part::Edges, texture::edges(&lightness, &inside, &slopes)),
        ]);
    }
    parts
}
