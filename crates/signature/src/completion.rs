use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Part, Recipe, Signature};

const MAX_DONORS: usize = 512;
/// A missing part is the mean of this many donors', which is steadier than the nearest alone.
const LENDERS: usize = 3;
/// A part is used if at least one view in this many has it.
const RAREST: usize = 4;

/// Makes the signatures of a set comparable when its views lack different things.
///
/// Left at zero, a missing part would gather the views without depth in classes of their own.
/// Instead a view borrows the part from the views that look most like it in what they share. A
/// part that under a quarter of the set has is left out for all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    recipe: Recipe,
    used: Vec<Part>,
    /// An even sample of the set, of bounded size.
    donors: Vec<Signature>,
}

impl Completion {
    /// Decides which parts are used, and keeps up to 512 of the signatures to borrow from.
    ///
    /// # Errors
    /// If there are no signatures, or one follows another recipe.
    pub fn fit(signatures: &[&Signature], recipe: Recipe) -> Result<Self, Error> {
        if signatures.is_empty() {
            return Err(Error::NoViews);
        }
        check_recipes(signatures.iter().copied(), recipe)?;
        let holders = |part| signatures.iter().filter(|signature| signature.has(part)).count();
        let parts = recipe.parts().map(|(part, _)| part);
        let used = parts.filter(|&part| holders(part) * RAREST >= signatures.len()).collect();
        // Sampled in an order of their own, so that the order of the input does not matter.
        let mut donors = signatures.to_vec();
        donors.sort_by_cached_key(|signature| fingerprint(signature.values()));
        let donors = donors.into_iter().take(MAX_DONORS).cloned().collect();
        Ok(Self { recipe, used, donors })
    }

    /// The recipe of the set.
    pub fn recipe(&self) -> Recipe {
        self.recipe
    }

    /// The completed signatures, a row of [`Recipe::width`] values each.
    ///
    /// # Errors
    /// If a signature follows another recipe.
    pub fn complete(&self, signatures: &[&Signature]) -> Result<Vec<f32>, Error> {
        check_recipes(signatures.iter().copied(), self.recipe)?;
        let mut rows = vec![0.0; signatures.len() * self.recipe.width()];
        let pairs = rows.par_chunks_exact_mut(self.recipe.width()).zip(signatures);
        pairs.for_each(|(row, signature)| self.complete_row(signature, row));
        Ok(rows)
    }

    /// Checks a completion that was decoded rather than fitted.
    ///
    /// # Errors
    /// If its parts do not agree.
    pub fn validate(&self) -> Result<(), Error> {
        check_recipes(self.donors.iter(), self.recipe)?;
        self.donors.iter().try_for_each(Signature::validate)
    }

    fn complete_row(&self, signature: &Signature, row: &mut [f32]) {
        let mut ranked = None;
        for (part, place) in self.recipe.parts().filter(|(part, _)| self.used.contains(part)) {
            if signature.has(part) {
                row[place.clone()].copy_from_slice(&signature.values()[place]);
                continue;
            }
            let ranked = ranked.get_or_insert_with(|| self.most_alike_first(signature));
            let lenders: Vec<_> = ranked.iter().filter(|at| at.has(part)).take(LENDERS).collect();
            for lender in &lenders {
                let slots = row[place.clone()].iter_mut().zip(&lender.values()[place.clone()]);
                slots.for_each(|(slot, value)| *slot += value / lenders.len() as f32);
            }
        }
    }

    fn most_alike_first(&self, signature: &Signature) -> Vec<&Signature> {
        let mut donors: Vec<_> = self.donors.iter().collect();
        // Distances are never negative, so their bits sort as they do.
        donors.sort_by_cached_key(|donor| unlikeness(signature, donor).to_bits());
        donors
    }
}

/// The mean squared distance between the parts that both have.
fn unlikeness(a: &Signature, b: &Signature) -> f32 {
    let shared = a.recipe().parts().filter(|(part, _)| a.has(*part) && b.has(*part));
    let (parts, sum) = shared.fold((0.0, 0.0), |(parts, sum), (_, place)| {
        let pairs = a.values()[place.clone()].iter().zip(&b.values()[place]);
        (parts + 1.0, sum + pairs.map(|(a, b)| (a - b) * (a - b)).sum::<f32>())
    });
    if parts > 0.0 { sum / parts } else { f32::INFINITY }
}

fn fingerprint(values: &[f32]) -> u64 {
    let mix = |hash: u64, value: &f32| {
        (hash.rotate_left(23) ^ u64::from(value.to_bits())).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    values.iter().fold(0, mix)
}

fn check_recipes<'a>(
    signatures: impl Iterator<Item = &'a Signature>,
    expected: Recipe,
) -> Result<(), Error> {
    match signatures.map(Signature::recipe).enumerate().find(|(_, found)| *found != expected) {
        Some((index, found)) => Err(Error::MixedRecipes { index, found, expected }),
        None => Ok(()),
    }
}
