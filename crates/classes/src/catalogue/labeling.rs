//! A catalogue that is made with the user's labels, and the questions to ask next.

use std::collections::HashSet;

use super::{Catalogue, MAX_CLASSES};
use crate::descriptors::hash;
use crate::labels::{self, Answers, propagate};
use crate::{ClassId, Descriptors, Error, Label, Tree};

/// The most remembered labels that the questions allow for.
const MOST_ANSWERED: usize = 768;

impl Descriptors<'_> {
    /// The classes that follow from some `labels`, largest first.
    ///
    /// A labelled object keeps its label, and the others in its discovered class take the label
    /// that suits them best. So one name merges two classes, and two names split one. A class that
    /// no label touches stays as it is. With a `tree`, labels also spread along its branches.
    ///
    /// # Errors
    /// As [`Label::check`], or if the classes or the tree are not of these objects.
    pub fn follow_labels(
        &self,
        discovered: &[ClassId],
        labels: &[Label],
        tree: Option<&Tree>,
    ) -> Result<Vec<ClassId>, Error> {
        self.check_one_each(discovered.len())?;
        let answers = Answers::new(labels, self.len())?;
        if labels.is_empty() {
            return Ok(discovered.to_vec());
        }
        let classes: Vec<_> = discovered.iter().copied().map(Some).collect();
        Catalogue::check_classes(&classes)?;
        let names = propagate(self, &classes, &answers, tree)?.into_iter().zip(discovered);
        let groups = names.map(|(name, class)| name.unwrap_or(answers.names.len() + class.0));
        Ok(ClassId::by_falling_size(&groups.collect::<Vec<_>>()))
    }
}

impl Catalogue {
    /// Up to [`MAX_QUESTIONS`](crate::MAX_QUESTIONS) of the objects, the most worth labelling
    /// first, so that any first few cover the most ground. What is labelled already is allowed for,
    /// and not asked again. `classes` are those that the objects have now.
    ///
    /// # Errors
    /// If the objects have another width, or the classes or the tree are not theirs.
    pub fn questions(
        &self,
        objects: &Descriptors,
        classes: &[Option<ClassId>],
        tree: Option<&Tree>,
    ) -> Result<Vec<usize>, Error> {
        self.check_width(objects)?;
        objects.check_one_each(classes.len())?;
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        let hashes: Vec<_> = objects.rows.iter().map(|row| hash(row)).collect();
        let labeled: HashSet<_> = self.labeled().map(|(_, row)| hash(row)).collect();
        let is_labeled = |object: &usize| labeled.contains(&hashes[*object]);
        let mut answered: Vec<_> = (0..objects.len()).filter(is_labeled).collect();

        let present: HashSet<_> = answered.iter().map(|&object| hashes[object]).collect();
        let (mut all, mut classes) = (objects.clone(), classes.to_vec());
        for (class, row) in self.labeled().filter(|(_, row)| !present.contains(&hash(row))) {
            answered.push(all.len());
            all.rows.push(row);
            classes.push(Some(class));
        }
        let answered: Vec<_> = answered
            .iter()
            .copied()
            .step_by(answered.len().div_ceil(MOST_ANSWERED).max(1))
            .collect();
        let tree = tree.filter(|_| all.len() == objects.len());
        let all = all.with_resolution(self.resolution);
        let questions = labels::questions(&all, &classes, &answered, tree)?.into_iter();
        Ok(questions.filter(|object| *object < objects.len() && !is_labeled(object)).collect())
    }

    /// The first class of this name. If there is none, an empty one is added.
    ///
    /// # Errors
    /// If the catalogue has no room for it.
    pub fn class_named(&mut self, name: &str) -> Result<ClassId, Error> {
        if let Some(class) = self.find(name) {
            return Ok(class);
        }
        if self.classes.len() == MAX_CLASSES {
            return Err(Error::NoSuchClass { class: MAX_CLASSES, classes: MAX_CLASSES });
        }
        let class = self.add_class();
        self.set_name(class, name).map(|()| class)
    }

    /// The first class of this name.
    pub fn find(&self, name: &str) -> Option<ClassId> {
        let is_named = |class: &super::Class| class.name.iter().copied().eq(name.chars());
        self.classes.iter().position(is_named).map(ClassId)
    }

    /// The descriptors of the objects that were labelled, each with its class.
    pub fn labeled(&self) -> impl Iterator<Item = (ClassId, &[f32])> {
        self.entries().filter(|entry| entry.labeled).map(|entry| (entry.class, entry.descriptor))
    }
}
