//! A root cause of each sort: where to look, how to put it, and what to try.

use super::finding::Cause;
use super::gaps::{Bridge, Work};
use super::group::Group;
use super::plumbing::{Partner, Plumbing, Side, Stall};
use super::remedies::{self, Remedy, Reordering};
use super::wording::{count_entities, name_entities, noun};
use crate::catalogue::{Behaviour, FluidId, Recipe, Role};
use crate::geometry::Tile;
use crate::numbers;
use crate::sim::MIN_LISTED_PER_S;
use crate::tuning::pipes;
use crate::world::{BoxId, Entity, Field, SystemId};

/// A condition that holds its pump for less of the time than this is at work, and not stuck.
pub(super) const STUCK_SHARE: f64 = 0.99;
/// If the fill drops by less than this along a path, its pipes are not what limits it.
const MIN_DROP_OF_FILL: f64 = 0.1;

/// So many times what is missing is added in turn, as something else on the line may take a part of it.
const MULTIPLES_TRIED: [f64; 2] = [1.0, 3.0];

/// Two roots with a key in common are one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum RootKey {
    At(Cause, Tile),
    /// A machine can be too few for one fluid and enough for another, so its tile would not do.
    Box(Cause, BoxId),
    In(Cause, SystemId),
}

#[derive(Clone, Debug)]
pub(super) struct Root {
    pub cause: Cause,
    pub fluid: Option<FluidId>,
    pub at: Vec<Tile>,
    pub path: Vec<Tile>,
    pub clause: String,
    pub is_intended: bool,
    pub keys: Vec<RootKey>,
    /// The smallest first.
    pub remedies: Vec<Remedy>,
    /// Whether its machines may lack more than one thing, as all do in a build that was never fed.
    pub may_need_feed: bool,
    /// Given where the build order may be the true cause.
    pub reordering: Option<Reordering>,
    /// What to tell instead, if its remedies work and these do not.
    pub second_guess: Option<Box<Root>>,
}

impl Root {
    fn new(cause: Cause, at: Vec<Tile>, clause: String) -> Self {
        Self {
            cause,
            fluid: None,
            keys: at.iter().map(|&tile| RootKey::At(cause, tile)).collect(),
            at,
            path: Vec::new(),
            clause,
            is_intended: false,
            remedies: Vec::new(),
            may_need_feed: false,
            reordering: None,
            second_guess: None,
        }
    }
}

/// The fields that free a device of whatever holds it.
fn unconditional(entity: &Entity) -> Vec<Field> {
    let settings = entity.settings();
    let behaviour = entity.kind().behaviour;
    let fields = [
        settings.enable.is_some().then_some(Field::Enable(None)),
        settings.tank_condition.map(|_| Field::When(None)),
        (behaviour == Behaviour::OverflowValve).then_some(Field::Level(Some(0.0))),
        (behaviour == Behaviour::TopUpValve).then_some(Field::Level(Some(1.0))),
    ];
    fields.into_iter().flatten().collect()
}

fn open(plumbing: &Plumbing<'_>, ids: &[BoxId]) -> Remedy {
    remedies::change_all(plumbing, "Open", ids, |_| vec![Field::On(true)])
}

fn free(plumbing: &Plumbing<'_>, ids: &[BoxId]) -> Remedy {
    remedies::change_all(plumbing, "Take the condition off", ids, unconditional)
}

/// A machine that is itself shut, or held by its circuit.
pub(super) fn stopped_machine(plumbing: &Plumbing<'_>, stall: &Stall) -> Root {
    let entity = &stall.standing.entity;
    let ids = [stall.standing.first_box];
    let name = name_entities(plumbing, &ids);
    if !entity.on && entity.model.recipe().is_some_and(Recipe::empties_barrels) {
        let clause = format!("{name}, which starts a loop from barrels, is shut");
        return Root {
            is_intended: true,
            ..Root::new(Cause::Shut, vec![entity.at], clause)
        };
    }
    if !entity.on {
        return Root {
            remedies: vec![open(plumbing, &ids)],
            ..Root::new(Cause::Shut, vec![entity.at], format!("{name} is shut"))
        };
    }
    Root {
        is_intended: stall.working > 1.0 - STUCK_SHARE,
        remedies: vec![free(plumbing, &ids)],
        ..Root::new(
            Cause::Condition,
            vec![entity.at],
            format!("{name} is held by its condition"),
        )
    }
}

impl Group<'_> {
    /// A root at some of the boxes that the group reaches.
    pub(super) fn root(&self, cause: Cause, ids: &[BoxId], clause: String) -> Root {
        let plumbing = self.plumbing;
        Root {
            fluid: Some(self.fluid),
            path: plumbing.tiles(self.path_to(ids[0])),
            ..Root::new(cause, plumbing.tiles(ids.iter().copied()), clause)
        }
    }

    pub(super) fn key_of_system(&self, cause: Cause) -> Vec<RootKey> {
        vec![RootKey::In(
            cause,
            self.plumbing.systems.system(self.starts[0]),
        )]
    }

    pub(super) fn cut(&self, bridges: Vec<Bridge>) -> Root {
        let fluid = self.fluid_label();
        let Some(best) = bridges.first() else {
            return self.cut_off();
        };
        let at = best.tiles();
        let clause = match &best.work {
            Work::Pipes(_) => format!("{fluid} cannot cross the gap at {}", at[0]),
            Work::Underground(_) => {
                format!("the line of {fluid} lacks an underground at {}", at[0])
            }
            Work::Turn(entity) => format!(
                "the {} at {} faces the wrong way for {fluid}",
                noun(entity),
                at[0]
            ),
        };
        let tiles = bridges.iter().flat_map(Bridge::tiles);
        Root {
            at,
            keys: tiles.map(|tile| RootKey::At(Cause::Cut, tile)).collect(),
            remedies: bridges.iter().flat_map(remedies::build).collect(),
            second_guess: Some(Box::new(self.cut_off())),
            ..self.root(Cause::Cut, &[best.near], self.once_tank_is_full() + &clause)
        }
    }

    /// Starts a clause about an outlet that leads only to a tank. The user sees that work, and may for hours.
    fn once_tank_is_full(&self) -> String {
        let mut entities = self.whole.boxes.iter().map(|&id| self.plumbing.entity(id));
        match entities.find(|entity| entity.kind().look == crate::catalogue::Look::Tank) {
            Some(tank) if matches!(self.side, Side::Outlet) => {
                format!("once the tank at {} is full, ", tank.at)
            }
            _ => String::new(),
        }
    }

    /// There is nothing near by to join it to.
    fn cut_off(&self) -> Root {
        let fluid = self.fluid_label();
        let turns = remedies::turn_machine(self.plumbing, self.starts[0]);
        if !turns.is_empty() && self.whole.boxes.len() == self.starts.len() {
            let clause = format!(
                "{} faces the wrong way for {fluid}",
                name_entities(self.plumbing, &self.starts[..1])
            );
            return Root {
                remedies: turns,
                ..self.root(Cause::Cut, &self.starts[..1], clause)
            };
        }
        let furthest = self.whole.boxes[self.whole.boxes.len() - 1];
        let at = self.plumbing.end_of_line(furthest);
        let clause = match self.side {
            Side::Supply => format!("nothing supplies the line of {fluid} that ends at {at}"),
            Side::Outlet => format!("nothing takes {fluid} from the line that ends at {at}"),
        };
        let mut root = self.root(Cause::Cut, &[furthest], self.once_tank_is_full() + &clause);
        root.remedies
            .extend(remedies::add_terminal(self, self.shortfall_per_s));
        root.may_need_feed = true;
        root
    }

    pub(super) fn shut(&self, ids: &[BoxId]) -> Root {
        let verb = if ids.len() == 1 { "is" } else { "are" };
        let clause = format!(
            "{} {verb} shut, and no {} passes",
            name_entities(self.plumbing, ids),
            self.fluid_label()
        );
        Root {
            remedies: vec![open(self.plumbing, ids)],
            ..self.root(Cause::Shut, ids, clause)
        }
    }

    /// `id` is a box of the segment.
    pub(super) fn overextended(&self, id: BoxId) -> Root {
        let plumbing = self.plumbing;
        let partners = plumbing.partners_among(self.side, self.whole.boxes.iter().copied());
        let path = self.path_of_idlest(&partners);
        let in_segment = Vec::from_iter(
            path.iter()
                .copied()
                .filter(|&id| plumbing.sim.pipes().is_overextended(id)),
        );
        let middle = *in_segment.get(in_segment.len() / 2).unwrap_or(&id);
        let clause = format!(
            "the segment of {} at {} spans more than {} tiles and passes nothing",
            self.fluid_label(),
            plumbing.entity(middle).at,
            plumbing.sim.tuning().get(&pipes::EXTENT)
        );
        Root {
            keys: self.key_of_system(Cause::Extent),
            remedies: remedies::add_pumps(plumbing, &path),
            path: plumbing.tiles(path),
            ..self.root(Cause::Extent, &[middle], clause)
        }
    }

    pub(super) fn held(&self, ids: &[BoxId], behind: &[Partner]) -> Root {
        let plumbing = self.plumbing;
        let entity = plumbing.entity(ids[0]);
        let settings = entity.settings();
        let rule = match (&settings.enable, settings.tank_condition) {
            (Some(condition), _) => format!("while {condition}"),
            (None, Some(condition)) => {
                let side = if condition.above { "over" } else { "under" };
                format!(
                    "while the tank at {} holds {side} {}",
                    condition.tank,
                    numbers::amount(condition.amount)
                )
            }
            (None, None) => "at its level".to_owned(),
        };
        let verb = if ids.len() == 1 { "passes" } else { "pass" };
        let clause = format!(
            "{} {verb} {} only {rule}",
            name_entities(plumbing, ids),
            self.fluid_label()
        );
        let cycles = ids
            .iter()
            .any(|&id| plumbing.observation.of_box(id).held < STUCK_SHARE);
        let holds_nothing_back = behind.iter().all(|partner| partner.spare_per_s == 0.0);
        Root {
            is_intended: cycles || holds_nothing_back,
            remedies: vec![free(plumbing, ids)],
            ..self.root(Cause::Condition, ids, clause)
        }
    }

    pub(super) fn flat_out(&self, ids: &[BoxId]) -> Root {
        let plumbing = self.plumbing;
        let rate_of = |&id: &BoxId| {
            plumbing
                .sim
                .world()
                .rate_per_s(plumbing.entity(id), plumbing.sim.game())
        };
        let carried_per_s: f64 = ids.iter().filter_map(rate_of).sum();
        let clause = format!(
            "{} can move only {} of {}, and {} is wanted",
            name_entities(plumbing, ids),
            numbers::rate(carried_per_s),
            self.fluid_label(),
            numbers::rate(carried_per_s + self.shortfall_per_s)
        );
        Root {
            remedies: MULTIPLES_TRIED
                .into_iter()
                .filter_map(|times| {
                    remedies::raise_rates(plumbing, ids, times * self.shortfall_per_s)
                })
                .collect(),
            ..self.root(Cause::Throughput, ids, clause)
        }
    }

    /// The source or drain that is nearest does all it can, and those that could do more are too far off.
    pub(super) fn nearest_at_limit(&self, nearest: Partner) -> Root {
        let (cause, does) = match self.side {
            Side::Supply => (Cause::Supply, "gives"),
            Side::Outlet => (Cause::BackedUp, "takes"),
        };
        let clause = format!(
            "{} {does} only {} of {}, and the others are too far off for the {} that is missing",
            name_entities(self.plumbing, &[nearest.id]),
            numbers::rate(nearest.per_s),
            self.fluid_label(),
            numbers::rate(self.shortfall_per_s)
        );
        let more = |times: f64| {
            remedies::raise_rates(self.plumbing, &[nearest.id], times * self.shortfall_per_s)
        };
        Root {
            remedies: MULTIPLES_TRIED.into_iter().filter_map(more).collect(),
            keys: vec![RootKey::Box(cause, nearest.id)],
            ..self.root(cause, &[nearest.id], clause)
        }
    }

    /// There is enough and nothing in the way, so the pipes or a port are the limit.
    pub(super) fn too_narrow(&self, partners: &[Partner]) -> Root {
        let plumbing = self.plumbing;
        let fluid = self.fluid_label();
        let with_spare = Vec::from_iter(
            partners
                .iter()
                .copied()
                .filter(|partner| partner.spare_per_s > 0.0),
        );
        let path = self.path_of_idlest(&with_spare);
        let pipes = Vec::from_iter(
            path.iter()
                .copied()
                .filter(|&id| plumbing.role(id) == Role::Through),
        );
        let short = numbers::rate(self.shortfall_per_s);
        let (ids, clause) = match self.middle_of_drop(&pipes) {
            Some(middle) => {
                let ends = [pipes[0], pipes[pipes.len() - 1]];
                let [from, to] = ends.map(|id| plumbing.entity(id).at);
                (
                    vec![middle, ends[0], ends[1]],
                    format!(
                        "the line from {from} to {to} is so long that it carries {short} too little {fluid}"
                    ),
                )
            }
            None => {
                // Pipes that stand full wait for the port that takes from them, and empty ones for the one that gives.
                let is_full = pipes
                    .first()
                    .is_none_or(|&id| plumbing.observation.of_box(id).fill > 0.5);
                let port = if is_full {
                    path[path.len() - 1]
                } else {
                    path[0]
                };
                (
                    vec![port],
                    format!(
                        "the ports of {} pass {short} too little {fluid}",
                        name_entities(plumbing, &[port])
                    ),
                )
            }
        };
        let mut remedies = remedies::add_pumps(plumbing, &path);
        // Under `segment` a pump only adds a limit.
        remedies.retain(|_| !plumbing.sim.solver().has_segments());
        remedies.extend(remedies::add_terminal(self, 2.0 * self.shortfall_per_s));
        Root {
            keys: self.key_of_system(Cause::Throughput),
            remedies,
            reordering: remedies::reorder(self, &path),
            path: plumbing.tiles(path),
            ..self.root(Cause::Throughput, &ids, clause)
        }
    }

    /// The pipe by which half of the fall in level along some has happened, if they have a fall.
    fn middle_of_drop(&self, pipes: &[BoxId]) -> Option<BoxId> {
        let fill = |id: BoxId| self.plumbing.observation.of_box(id).fill;
        let drops = pipes
            .windows(2)
            .map(|pair| (pair[1], (fill(pair[0]) - fill(pair[1])).max(0.0)));
        let whole: f64 = drops.clone().map(|(_, drop)| drop).sum();
        let mut so_far = 0.0;
        let middle = drops.into_iter().find(|(_, drop)| {
            so_far += drop;
            so_far >= whole / 2.0
        });
        middle
            .filter(|_| whole >= MIN_DROP_OF_FILL)
            .map(|(id, _)| id)
    }

    /// The partners do all they can, and that is less than the machines on them need.
    pub(super) fn too_little(&self, partners: &[Partner]) -> Root {
        let plumbing = self.plumbing;
        let fluid = self.fluid_label();
        let ids = Vec::from_iter(partners.iter().map(|partner| partner.id));
        let served = plumbing.search(self.side.opposite(), &ids, |_| true);
        let mut machines = plumbing.partners_among(self.side.opposite(), served.boxes);
        let is_outside = |other: &mut Partner| !plumbing.entity(other.id).kind().behaviour.crafts();
        let outside_per_s: f64 = machines
            .extract_if(.., is_outside)
            .map(|other| other.per_s)
            .sum();
        let wanted_per_s: f64 = machines.iter().map(|machine| machine.rated_per_s).sum();
        let missing_per_s = machines
            .iter()
            .map(|machine| machine.spare_per_s)
            .sum::<f64>()
            .max(self.shortfall_per_s);
        let (cause, want, does, outside) = match self.side {
            Side::Supply => (Cause::Supply, "can use", "give", "is drained"),
            Side::Outlet => (Cause::BackedUp, "can make", "take", "is fed from outside"),
        };
        let mut clause = format!(
            "{} {want} {} of {fluid}, and {} {does}{} only {}",
            count_entities(
                plumbing,
                &Vec::from_iter(machines.iter().map(|machine| machine.id))
            ),
            numbers::rate(wanted_per_s),
            count_entities(plumbing, &ids),
            if ids.len() == 1 { "s" } else { "" },
            numbers::rate(partners.iter().map(|partner| partner.per_s).sum())
        );
        if outside_per_s >= MIN_LISTED_PER_S {
            clause += &format!(", of which {} {outside}", numbers::rate(outside_per_s));
        }
        let load = plumbing.sim.tuning().get(&pipes::LOAD);
        let is_generator =
            |&id: &BoxId| plumbing.entity(id).kind().behaviour == Behaviour::Generate;
        let is_at_part_load =
            self.side == Side::Outlet && load < 1.0 && ids.iter().all(is_generator);
        if is_at_part_load {
            clause += &format!(" at a load of {}", numbers::percent(load));
        }
        let path = self.path_of_idlest(partners);
        let more = |per_s: f64| {
            remedies::more_from_partners(self, partners, per_s)
                .or_else(|| remedies::add_terminal(self, per_s))
        };
        Root {
            remedies: MULTIPLES_TRIED
                .map(|times| times * missing_per_s)
                .into_iter()
                .filter_map(more)
                .collect(),
            reordering: remedies::reorder(self, &path),
            path: plumbing.tiles(path),
            is_intended: is_at_part_load,
            keys: ids.iter().map(|&id| RootKey::Box(cause, id)).collect(),
            ..self.root(cause, &ids, clause)
        }
    }
}
