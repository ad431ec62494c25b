//! The labels that a user has given.

use std::collections::HashMap;

use crate::sample::shuffled;
use crate::{Descriptors, Error};

/// The most labelled objects that the others learn from, beside one for each name. The rest still
/// keep their labels.
const TEACHERS: usize = 768;

/// A user's name for one object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The object's place among those given, from 0.
    pub object: usize,
    /// What it is.
    pub name: String,
}

/// Labels that were checked against their objects.
pub(crate) struct Answers {
    /// In order of first use.
    pub names: Vec<String>,
    /// For each object, the place of its name.
    pub of_object: Vec<Option<usize>>,
}

impl Answers {
    pub fn new(labels: &[Label], objects: usize) -> Result<Self, Error> {
        let (mut names, mut places) = (Vec::new(), HashMap::new());
        let mut first_label: Vec<Option<usize>> = vec![None; objects];
        for (label, Label { object, name }) in labels.iter().enumerate() {
            let slot = first_label.get_mut(*object).ok_or(Error::LabelWithoutObject(label))?;
            let first = *slot.get_or_insert(label);
            if name.is_empty() {
                return Err(Error::EmptyLabel(label));
            } else if labels[first].name != *name {
                return Err(Error::LabelsDisagree(first, label));
            }
            places.entry(name).or_insert_with(|| {
                names.push(name.clone());
                names.len() - 1
            });
        }
        let place = |label: Option<usize>| Some(places[&labels[label?].name]);
        Ok(Self { of_object: first_label.into_iter().map(place).collect(), names })
    }

    /// The labelled objects that a sample must hold.
    pub fn teachers(&self, objects: &Descriptors) -> Vec<usize> {
        let mut seen = vec![false; self.names.len()];
        let labeled = shuffled(objects, &[]).into_iter();
        let labeled = labeled.filter_map(|object| Some((object, self.of_object[object]?)));
        let kept = labeled.enumerate().filter(|&(turn, (_, name))| {
            !std::mem::replace(&mut seen[name], true) || turn < TEACHERS
        });
        kept.map(|(_, (object, _))| object).collect()
    }
}

impl Label {
    /// Checks labels for this many `objects`.
    ///
    /// # Errors
    /// If one points at no object, has no name, or gives an object a second name.
    pub fn check(labels: &[Self], objects: usize) -> Result<(), Error> {
        Answers::new(labels, objects).map(drop)
    }
}
