//! How well the parts of a grouping stand apart.

use crate::ranking::Ranking;
use crate::square::Square;

/// No distance counts as less than that to this neighbour, so that a few sightings of one thing are
/// no evidence of a class.
const NEAREST_COUNTED: usize = 5;
/// In a small set, that neighbour is at most this share of all objects away.
const NEAREST_SHARE: usize = 12;
/// In a large set, where things are seen more often, it is at least this share away.
const FARTHEST_SHARE: usize = 150;
/// An object's silhouette counts up to this. It is then clearly in its part, and broad kinds that
/// lie still further apart are no better than the finer ones within them.
pub(super) const CLEAR: f32 = 0.35;

/// The distances by which parts are judged.
pub(super) struct Silhouettes {
    /// In row `from`, the distance at which each other object sees it.
    distances: Square,
}

/// Some objects, and how far all objects lie from them.
pub(super) struct Part {
    pub members: Vec<usize>,
    /// Each member's mean distance from the other members.
    within: Vec<f32>,
    /// Each object's mean distance from the members; infinite for those.
    from_outside: Vec<f32>,
}

impl Silhouettes {
    pub fn new(ranking: &Ranking) -> Self {
        let rank = (ranking.objects() / NEAREST_SHARE).clamp(1, NEAREST_COUNTED);
        let rank = rank.max(ranking.objects() / FARTHEST_SHARE);
        let floors: Vec<_> = (0..ranking.objects()).map(|at| ranking.reach(at, rank)).collect();
        let distances = Square::from_rows(ranking.objects(), |from, row| {
            let pairs = ranking.distances.row(from).iter().zip(&floors);
            row.iter_mut().zip(pairs).for_each(|(seen, (far, floor))| *seen = far.max(*floor));
            row[from] = 0.0;
        });
        Self { distances }
    }

    pub fn part(&self, members: Vec<usize>) -> Part {
        let mut sums = vec![0.0; self.distances.size];
        for &member in &members {
            sums.iter_mut().zip(self.distances.row(member)).for_each(|(sum, far)| *sum += far);
        }
        let size = members.len() as f32;
        let take = |&member: &usize| std::mem::replace(&mut sums[member], f32::INFINITY);
        let within = members.iter().map(take).map(|sum| sum / (size - 1.0)).collect();
        Part { members, within, from_outside: sums.iter().map(|sum| sum / size).collect() }
    }

    /// Rousseeuw's mean silhouette, from -1 to [`CLEAR`]: how much nearer objects are to their own
    /// part than to the next. It is 0 for an object that is alone in its part.
    pub fn of_parts(&self, parts: &[Part]) -> f32 {
        let mut next = vec![f32::INFINITY; self.distances.size];
        for part in parts {
            for (next, &mean) in next.iter_mut().zip(&part.from_outside) {
                *next = if mean < *next { mean } else { *next };
            }
        }
        let owns = parts.iter().flat_map(|part| part.members.iter().zip(&part.within));
        let widths = owns.map(|(&object, &own)| (next[object] - own) / next[object].max(own));
        let widths = widths.filter(|width| width.is_finite()).map(|width| width.min(CLEAR));
        widths.sum::<f32>() / next.len() as f32
    }

    /// The same for objects that each have one of `classes` labels.
    pub fn of_labels(&self, labels: &[usize], classes: usize) -> f32 {
        let members = |class| (0..labels.len()).filter(|&object| labels[object] == class).collect();
        self.of_parts(&(0..classes).map(members).map(|all| self.part(all)).collect::<Vec<_>>())
    }
}
