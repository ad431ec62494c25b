//! Ward's linkage over the means of whitened rows. It reunites parts of one instance that no link
//! connects, such as the loops of two cameras.

use objdisc_hierarchy::squared_l2;
use rayon::prelude::*;

use super::forest::Forest;
use crate::rows::Rows;

/// The means of a forest's clusters, in units of the rows' spread about their own mean.
pub(super) struct Means(Vec<Mean>);

struct Mean {
    cluster: usize,
    size: f32,
    values: Vec<f32>,
}

/// The cheapest join that is open to one mean.
#[derive(Clone, Copy)]
struct Offer {
    cost: f32,
    other: usize,
}

impl Means {
    pub fn of(forest: &mut Forest, rows: Rows) -> Self {
        let mut members: Vec<(usize, usize)> =
            (0..rows.count()).map(|item| (forest.cluster_of(item), item)).collect();
        members.sort_unstable();
        let center = mean(rows, &members);
        let squares = (0..rows.count()).map(|item| f64::from(squared_l2(rows.row(item), &center)));
        let spread =
            ((squares.sum::<f64>() / rows.count() as f64).sqrt() as f32).max(f32::MIN_POSITIVE);
        let of_cluster = |members: &[(usize, usize)]| Mean {
            cluster: members[0].0,
            size: members.len() as f32,
            values: mean(rows, members)
                .iter()
                .zip(&center)
                .map(|(at, center)| (at - center) / spread)
                .collect(),
        };
        Self(members.chunk_by(|a, b| a.0 == b.0).map(of_cluster).collect())
    }

    /// Joins means that are less than `reach` apart, until `fewest` are left, and returns how far
    /// apart each two were. Time is quadratic in the means, which are far fewer than the rows.
    pub fn join(&mut self, forest: &mut Forest, reach: f32, fewest: usize) -> Vec<f32> {
        let floor = forest.height();
        let mut offers: Vec<_> =
            (0..self.0.len()).into_par_iter().map(|at| self.offer(at, reach)).collect();
        let mut distances = Vec::new();
        while forest.clusters() > fewest {
            let open = offers.iter().enumerate().filter_map(|(at, offer)| Some((at, (*offer)?)));
            let Some((a, Offer { other: b, .. })) =
                open.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost))
            else {
                break;
            };
            let distance = squared_l2(&self.0[a].values, &self.0[b].values).sqrt();
            self.0[a].cluster = forest.link(self.0[a].cluster, self.0[b].cluster, floor + distance);
            self.absorb(a, b);
            distances.push(distance);
            offers[b] = None;
            // Every pair with the new mean is weighed from its side, so other offers can stand.
            for (at, offer) in offers.iter_mut().enumerate() {
                if offer.is_some_and(|offer| offer.other == a || offer.other == b) {
                    *offer = self.offer(at, reach);
                }
            }
        }
        distances
    }

    fn offer(&self, at: usize, reach: f32) -> Option<Offer> {
        let own = Some(&self.0[at]).filter(|own| own.size > 0.0)?;
        let others =
            self.0.iter().enumerate().filter(|&(other, mean)| other != at && mean.size > 0.0);
        let offers = others.filter_map(|(other, mean)| {
            let square = squared_l2(&own.values, &mean.values);
            let cost = square * own.size * mean.size / (own.size + mean.size);
            (square < reach * reach).then_some(Offer { cost, other })
        });
        offers.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    fn absorb(&mut self, kept: usize, absorbed: usize) {
        let size = std::mem::take(&mut self.0[absorbed].size);
        let values = std::mem::take(&mut self.0[absorbed].values);
        let kept = &mut self.0[kept];
        kept.size += size;
        let share = size / kept.size;
        kept.values.iter_mut().zip(values).for_each(|(at, other)| *at += share * (other - *at));
    }
}

fn mean(rows: Rows, members: &[(usize, usize)]) -> Vec<f32> {
    let mut sums = vec![0.0; rows.width];
    for &(_, item) in members {
        sums.iter_mut().zip(rows.row(item)).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    sums.iter().map(|sum| (sum / members.len() as f64) as f32).collect()
}
