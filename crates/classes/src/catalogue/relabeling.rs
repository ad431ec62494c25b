//! New labels for a catalogue that exists: its classes keep their numbers where they can.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use objdisc_hierarchy::l1;

use super::class::Exemplar;
use super::{Catalogue, Entry};
use crate::descriptors::hash;
use crate::labels::{Answers, propagate};
use crate::{ClassId, Descriptors, Error, Label};

/// The exemplars that speak for a class which was named as a whole.
const SPEAKERS: usize = 3;

/// An object of the catalogue, or one that was just labelled.
struct Member<'a> {
    descriptor: &'a [f32],
    class: Option<ClassId>,
    name: Option<String>,
    /// Whether the name is the user's for this very object.
    labeled: bool,
}

impl Catalogue {
    /// [`learn`](Self::learn), with labels for some of the objects.
    ///
    /// A labelled object joins the class of that name, and is remembered for good. Where the name
    /// is news to the class that it was taken for, that class is named, merged or split, as in
    /// [`Descriptors::follow_labels`]. A class that is merged into another stays, empty.
    ///
    /// # Errors
    /// As [`Label::check`], or if the objects have another width or there is no room for a class.
    /// The catalogue is then unchanged.
    pub fn learn_labeled(&mut self, objects: &Descriptors, labels: &[Label]) -> Result<(), Error> {
        self.check_width(objects)?;
        Label::check(labels, objects.len())?;
        let mut learnt = self.clone();
        learnt.learn_rows(&objects.rows);
        if !labels.is_empty() {
            learnt = learnt.relabeled(objects, labels)?;
            // Objects that were unknown may belong to a class that a label has started.
            learnt.learn_batch(&[]);
        }
        *self = learnt;
        Ok(())
    }

    fn relabeled(&self, objects: &Descriptors, labels: &[Label]) -> Result<Self, Error> {
        let mut members: Vec<_> = (labels.iter())
            .map(|Label { object, name }| {
                let descriptor = objects.rows[*object];
                let class = self.sight(descriptor).recognition.class;
                Member { descriptor, class, name: Some(name.clone()), labeled: true }
            })
            .collect();
        let contradicts =
            |member: &&Member| member.class.and_then(|of| self.name(of)) != member.name;
        let open: HashSet<_> =
            members.iter().filter(contradicts).filter_map(|of| of.class).collect();
        let superseded: HashSet<_> = members.iter().map(|member| hash(member.descriptor)).collect();
        members.extend(self.members().filter(|old| !superseded.contains(&hash(old.descriptor))));

        let names = self.names_for(&members, &open, objects.cluttered)?;
        let mut relabeled = self.clone();
        relabeled.unknown.retain(|row| !superseded.contains(&hash(row)));
        relabeled.classes.iter_mut().for_each(|class| class.exemplars.clear());
        relabeled.hand_on_numbers(&members, &names, &open);
        let mut entries = Vec::new();
        for (Member { descriptor, class, labeled, .. }, name) in members.iter().zip(&names) {
            let named = name.as_deref().map(|name| relabeled.class_named(name)).transpose()?;
            let entry = |class| Entry { class, descriptor, labeled: *labeled };
            entries.extend(named.or(*class).map(entry));
        }
        relabeled.remember(entries);
        Ok(relabeled)
    }

    /// Every exemplar, with the name of its class if it is labelled or speaks for the class.
    fn members(&self) -> impl Iterator<Item = Member<'_>> {
        (0..).map(ClassId).zip(&self.classes).flat_map(|(id, class)| {
            let mut exemplars: Vec<_> = class.exemplars.iter().collect();
            exemplars.sort_by_cached_key(|each| l1(&each.descriptor, &class.mean).to_bits());
            let speakers = if exemplars.iter().any(|each| each.labeled) { 0 } else { SPEAKERS };
            let name = self.name(id);
            exemplars.into_iter().enumerate().map(
                move |(rank, Exemplar { descriptor, labeled, .. })| {
                    let name = name.clone().filter(|_| *labeled || rank < speakers);
                    Member { descriptor, class: Some(id), name, labeled: *labeled }
                },
            )
        })
    }

    /// The name of each member that is to change its class, or was just labelled.
    fn names_for(
        &self,
        members: &[Member],
        open: &HashSet<ClassId>,
        cluttered: bool,
    ) -> Result<Vec<Option<String>>, Error> {
        let label =
            |(object, member): (usize, &Member)| Some(Label { object, name: member.name.clone()? });
        let labels: Vec<_> = members.iter().enumerate().filter_map(label).collect();
        let answers = Answers::new(&labels, members.len())?;
        let rows = Descriptors::from_rows(members.iter().map(|each| each.descriptor), self.width)?;
        let classes: Vec<_> = members.iter().map(|member| member.class).collect();
        let guesses = propagate(
            &rows.with_resolution(self.resolution).with_clutter(cluttered),
            &classes,
            &answers,
            None,
        )?;
        let name = |(member, guess): (&Member, Option<usize>)| {
            let may_move = |class: ClassId| open.contains(&class) || self.name(class).is_none();
            let stays_labeled =
                || member.labeled && member.class.and_then(|of| self.name(of)) != member.name;
            let moves = member.class.is_none_or(may_move) || stays_labeled();
            guess.filter(|_| moves).map(|name| answers.names[name].clone())
        };
        Ok(members.iter().zip(guesses).map(name).collect())
    }

    /// Takes its name from each `open` class that no member is left to, and gives such a class, or
    /// one that has no name, to the new name that most of its members take.
    fn hand_on_numbers(
        &mut self,
        members: &[Member],
        names: &[Option<String>],
        open: &HashSet<ClassId>,
    ) {
        let mut moves = BTreeMap::<_, usize>::new();
        for (member, name) in members.iter().zip(names) {
            member
                .class
                .zip(name.as_ref())
                .into_iter()
                .for_each(|to| *moves.entry(to).or_default() += 1);
        }
        for &class in open {
            if self.name(class).is_some_and(|own| !names.contains(&Some(own))) {
                self.classes[class.0].name.clear();
            }
        }
        let mut moves: Vec<_> = moves.into_iter().collect();
        moves.sort_by_key(|&(_, members)| Reverse(members));
        for ((class, name), _) in moves {
            if self.name(class).is_none() && self.find(name).is_none() {
                self.classes[class.0].name = name.chars().collect();
            }
        }
    }
}
