//! A map as a model file.

use std::path::Path;

use super::Map;
use crate::scans::Model;
use crate::{Error, model_file};

impl Map {
    /// Writes the map to `path` whole, or leaves what was there.
    /// [`Model::load`] reads the classes from the same file.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        model_file::save_map(path.as_ref(), self)
    }

    /// Reads a map, to go on with it in the same frame. A model of scans gives an empty map
    /// [with that model](Self::with_model).
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, or is a model of views.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        match Self::is_in(&path)? {
            true => model_file::load_map(path.as_ref(), Self::validate),
            false => Ok(Self::with_model(Model::load(path)?)),
        }
    }

    /// Whether a model file holds a map, rather than only classes.
    ///
    /// # Errors
    /// If the file cannot be read, or is no model.
    pub fn is_in(path: impl AsRef<Path>) -> Result<bool, Error> {
        model_file::holds_map(path.as_ref())
    }

    /// Checks the invariants, as is needed after decoding.
    ///
    /// # Errors
    /// If one does not hold.
    pub fn validate(&self) -> Result<(), Error> {
        self.params.validate()?;
        self.model.as_ref().map_or(Ok(()), Model::validate)?;
        self.tracker.validate()?;
        let classes = self.model.as_ref().map_or(0, |model| model.catalogue().classes());
        let sound = self.up.is_valid() && self.appearances.values().all(|it| it.is_valid(classes));
        Ok(sound.then_some(()).ok_or(objdisc_tracking::Error::Damaged)?)
    }
}
