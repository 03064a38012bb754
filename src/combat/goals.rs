//! Goals, which biters walk to. A biter that arrives is counted as through, and leaves the map.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::geometry::Tile;

/// A biter this near to the centre of its goal has arrived.
pub(super) const GOAL_RADIUS_TILES: f64 = 1.0;

#[derive(Clone, Debug)]
pub(super) struct Goal {
    pub centre: DVec2,
    pub on: bool,
    /// The biters that have reached it.
    pub through: u64,
}

impl Goal {
    pub fn new(centre: DVec2) -> Self {
        Self {
            centre,
            on: true,
            through: 0,
        }
    }
}

/// The goals that are on, as a k-d tree. Each slice has its root in the middle, and a subtree on either side.
#[derive(Debug)]
pub(super) struct GoalTree(Vec<Node>);

#[derive(Debug)]
struct Node {
    tile: Tile,
    centre: DVec2,
    /// The corners of the box round all the centres of its subtree.
    bounds: [DVec2; 2],
}

impl GoalTree {
    pub fn of(goals: &BTreeMap<Tile, Goal>) -> Self {
        let open = goals.iter().filter(|(_, goal)| goal.on);
        let mut nodes = Vec::from_iter(open.map(|(&tile, &Goal { centre, .. })| Node {
            tile,
            centre,
            bounds: [centre; 2],
        }));
        arrange(&mut nodes);
        Self(nodes)
    }

    /// Of several as near, it is the first in reading order.
    pub fn nearest(&self, position: DVec2) -> Option<Tile> {
        let mut best = (f64::INFINITY, None);
        search(&self.0, position, &mut best);
        best.1
    }
}

fn arrange(nodes: &mut [Node]) {
    let bounds = nodes.iter().map(|node| [node.centre; 2]);
    let Some([min, max]) = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
        return;
    };
    let axis = (max - min).max_position();
    let (before, root, after) = nodes.select_nth_unstable_by(nodes.len() / 2, |a, b| {
        a.centre[axis].total_cmp(&b.centre[axis])
    });
    root.bounds = [min, max];
    arrange(before);
    arrange(after);
}

/// `best` is the squared distance and the tile of the nearest so far.
fn search(nodes: &[Node], position: DVec2, best: &mut (f64, Option<Tile>)) {
    let middle = nodes.len() / 2;
    let Some(root) = nodes.get(middle) else {
        return;
    };
    let found = (root.centre.distance_squared(position), Some(root.tile));
    if found < *best {
        *best = found;
    }
    let with_least_distance = |subtree| (least_distance_squared(subtree, position), subtree);
    let mut subtrees = [&nodes[..middle], &nodes[middle + 1..]].map(with_least_distance);
    subtrees.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (least, subtree) in subtrees {
        if least <= best.0 {
            search(subtree, position, best);
        }
    }
}

fn least_distance_squared(subtree: &[Node], position: DVec2) -> f64 {
    subtree
        .get(subtree.len() / 2)
        .map_or(f64::INFINITY, |root| {
            position
                .clamp(root.bounds[0], root.bounds[1])
                .distance_squared(position)
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::keyed::Key;

    #[test]
    fn the_tree_finds_what_trying_every_goal_does_ties_included() {
        for seed in 0..40 {
            let random_tile = |index: u64| {
                let [x, y, ..] = Key::new(seed).with(index).bits().to_le_bytes();
                Tile::new((x % 20).into(), (y % 20).into())
            };
            let goal = |index| {
                (
                    random_tile(index),
                    Goal {
                        on: index % 5 != 4,
                        ..Goal::new(random_tile(index).centre())
                    },
                )
            };
            let goals = BTreeMap::from_iter((0..3 * seed).map(goal));
            let tree = GoalTree::of(&goals);
            for position in (1000..1100).map(|index| random_tile(index).centre() * 1.5 - 4.25) {
                let distance = |tile: &Tile| tile.centre().distance_squared(position);
                let open = goals.keys().copied().filter(|tile| goals[tile].on);
                assert_eq!(
                    tree.nearest(position),
                    open.min_by(|a, b| distance(a).total_cmp(&distance(b)))
                );
            }
        }
    }
}
