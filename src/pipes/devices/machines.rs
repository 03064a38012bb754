//! Machines. In each cycle a machine takes a batch from its input boxes, works for its recipe's
//! time, and puts a batch in its output boxes.
//!
//! Productivity fills a second bar, and each time that is full the machine puts out one more batch,
//! less its catalyst. In a scene with no `game` it makes every batch larger instead.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::batches::{Bar, Batch, BatchRange, Boxes};
use super::dense_map::DenseMap;
use super::machine_state::{
    MAX_WINDOW_TICKS, MIN_WINDOW_TICKS, MachineState, StopReason, WORK_PER_CYCLE,
};
use crate::catalogue::{Behaviour, ModelId, TICKS_PER_S, Version};
use crate::pipes::ledger::Ledger;
use crate::pipes::network::{Amount, Network, Topology, with_amounts};
use crate::pipes::rules::Rules;

use crate::tuning::pipes::Game;
use crate::world::{BoxId, Crafting, Entity, World};

/// Between these fills, a thruster goes from its slowest to its fastest.
const THROTTLE_FILLS: Range<f64> = 0.1..0.8;
const MIN_THROTTLE: f64 = 0.05;

/// An entity that runs a recipe.
#[derive(Clone, Debug)]
pub(super) struct Machine {
    model: ModelId,
    work_per_tick: u64,
    pace: Pace,
    /// The work of a tick at its pace, unless that is [`Pace::Fill`]. It and `batches` are set when it is bound.
    paced_work: u64,
    batches: BatchRange,
    /// Whether a circuit may hold it still.
    has_condition: bool,
    /// Its productivity, where that makes its batches larger.
    batch_bonus: f64,
    /// Its productivity, where that fills the bonus bar.
    bar_bonus: f64,
    state: MachineState,
    /// How many cycles it has finished. No result depends on this, and it is not saved.
    finished_cycles: u64,
}

/// What scales a machine's work from tick to tick.
#[derive(Clone, Copy, Debug)]
enum Pace {
    Steady,
    /// A generator's, by `power.load`. It needs only this share of its pace for its full power.
    Load {
        share: f64,
    },
    /// A thruster's, by how full its boxes are.
    Fill,
}

impl Machine {
    /// The machine of an entity, if it has a recipe and boxes to run it on.
    pub fn of(entity: &Entity, state: MachineState, world: &World, game: Game) -> Option<Self> {
        let recipe = entity.model.recipe()?;
        if entity.model.boxes().is_empty() {
            return None;
        }
        let Crafting {
            speed,
            productivity,
        } = world.crafting(entity, Version::of(game));
        let cycles_per_tick = if entity.on {
            speed / (TICKS_PER_S * recipe.seconds)
        } else {
            0.0
        };
        let has_bonus_bar = game != Game::None && !recipe.outputs.is_empty();
        Some(Self {
            model: entity.model,
            work_per_tick: (cycles_per_tick * WORK_PER_CYCLE as f64).ceil() as u64,
            pace: match entity.kind().behaviour {
                Behaviour::Generate => Pace::Load { share: 1.0 },
                Behaviour::Thrust => Pace::Fill,
                _ => Pace::Steady,
            },
            has_condition: entity.settings().enable.is_some(),
            batch_bonus: if has_bonus_bar { 0.0 } else { productivity },
            bar_bonus: if has_bonus_bar { productivity } else { 0.0 },
            state,
            paced_work: 0,
            batches: BatchRange::default(),
            finished_cycles: 0,
        })
    }

    /// The bonus work that a batch earns while its progress goes from one value to another. A whole
    /// cycle earns the same however it is cut into ticks.
    #[inline]
    fn bonus_earned(&self, from: u64, to: u64) -> u64 {
        if self.bar_bonus == 0.0 {
            return 0;
        }
        let earned_by = |progress: u64| (progress as f64 * self.bar_bonus).ceil() as u64;
        earned_by(to) - earned_by(from)
    }

    /// Does a tick's work if that fills neither bar, and returns whether it did. Most ticks are of
    /// this sort, and touch no box.
    #[inline]
    fn work_within_cycle(&mut self, work: u64) -> bool {
        let Some(progress) = self.state.progress else {
            return false;
        };
        let bonus = self.state.bonus + self.bonus_earned(progress, progress + work);
        if (progress + work).max(bonus) >= WORK_PER_CYCLE {
            return false;
        }
        self.state.progress = Some(progress + work);
        self.state.bonus = bonus;
        self.state.stop = None;
        true
    }

    /// Runs a tick in which a cycle starts, ends or is held up. A fast machine may run several.
    #[inline(always)]
    fn run_cycles<A: Amount>(&mut self, work: u64, batches: &[Batch], boxes: &mut Boxes<A>) {
        let (inputs, outputs) = self.batches.of(batches);
        let mut work_left = work;
        let mut window_limit = MAX_WINDOW_TICKS;
        // The game's measurements fit a machine that loses the tick in which a late bonus gets out.
        let bonus_before = self.state.bonus;
        _ = self.put_bonuses(outputs, boxes);
        let may_work = self.state.bonus == bonus_before;
        self.state.stop = loop {
            // A bonus with no room lets the cycle go on, but not end.
            let bonuses_out = self.put_bonuses(outputs, boxes);
            if self.state.progress == Some(WORK_PER_CYCLE) {
                if let Err(stop) = bonuses_out.and_then(|()| boxes.put(outputs, Bar::Cycle)) {
                    break Some(stop);
                }
                self.state.progress = None;
                self.finished_cycles += 1;
                window_limit = MIN_WINDOW_TICKS;
            }
            if work_left == 0 || !may_work {
                break None;
            }
            if self.state.progress.is_none()
                && let Err(stop) = boxes.take(inputs)
            {
                break Some(stop);
            }
            let progress = self.state.progress.unwrap_or(0);
            let spent = work_left.min(WORK_PER_CYCLE - progress);
            self.state.bonus += self.bonus_earned(progress, progress + spent);
            self.state.progress = Some(progress + spent);
            work_left -= spent;
        };
        // Most such ticks are wholly worked or wholly idle, and need no division.
        self.state.window_idle_ticks += match work_left {
            0 => 0.0,
            _ if work_left == work => 1.0,
            _ => work_left as f32 / work as f32,
        };
        if self.state.window_ticks >= window_limit {
            self.state.close_window();
        }
    }

    /// Runs a tick in which a circuit holds the machine still.
    fn wait_for_circuit(&mut self) {
        self.state.stop = Some(StopReason::Held);
        self.state.window_idle_ticks += 1.0;
        if self.state.window_ticks >= MAX_WINDOW_TICKS {
            self.state.close_window();
        }
    }

    /// Puts out a batch for each time that the bonus bar has filled.
    #[inline(always)]
    fn put_bonuses<A: Amount>(
        &mut self,
        outputs: &[Batch],
        boxes: &mut Boxes<A>,
    ) -> Result<(), StopReason> {
        while self.state.bonus >= WORK_PER_CYCLE {
            boxes.put(outputs, Bar::Bonus)?;
            self.state.bonus -= WORK_PER_CYCLE;
        }
        Ok(())
    }

    fn work_at(&self, share: f64) -> u64 {
        (self.work_per_tick as f64 * share) as u64
    }
}

/// The share of its full pace at which a thruster burns, whose emptier box is so full.
fn throttle(fill: f64) -> f64 {
    let along = (fill - THROTTLE_FILLS.start) / (THROTTLE_FILLS.end - THROTTLE_FILLS.start);
    MIN_THROTTLE + (1.0 - MIN_THROTTLE) * along.clamp(0.0, 1.0)
}

/// Every machine, switched on or not.
#[derive(Clone, Debug, Default)]
pub(in crate::pipes) struct Machines {
    by_box: DenseMap<Machine>,
    batches: Vec<Batch>,
    /// The `power.load` that they were bound under. A new layout or a change to a machine clears this, and a tick binds them again.
    bound_under: Option<f64>,
}

impl Machines {
    pub(super) fn set(&mut self, first_box: BoxId, mut machine: Option<Machine>) {
        if let (Some(new), Some(old)) = (&mut machine, self.by_box.get(first_box)) {
            new.finished_cycles = old.finished_cycles;
        }
        if machine.is_some() {
            self.unbind();
        }
        self.by_box.set(first_box, machine);
    }

    pub(super) fn unbind(&mut self) {
        self.bound_under = None;
    }

    pub fn state(&self, first_box: BoxId) -> Option<MachineState> {
        self.by_box.get(first_box).map(|machine| machine.state)
    }

    /// The cycles that a machine has run, with the part of one that is under way.
    pub fn cycles(&self, first_box: BoxId) -> f64 {
        self.by_box.get(first_box).map_or(0.0, |machine| {
            let under_way = machine.state.progress.unwrap_or(0) as f64 / WORK_PER_CYCLE as f64;
            machine.finished_cycles as f64 + under_way
        })
    }

    pub fn set_state(&mut self, first_box: BoxId, state: MachineState) {
        if let Some(machine) = self.by_box.get_mut(first_box) {
            machine.state = state;
        }
    }

    pub fn set_generator_pace(&mut self, first_box: BoxId, share: f64) {
        if let Some(machine) = self.by_box.get_mut(first_box) {
            machine.pace = Pace::Load { share };
            self.unbind();
        }
    }

    pub(super) fn step(
        &mut self,
        network: &mut Network,
        ledger: &mut Ledger,
        rules: &Rules,
        held: &FxHashSet<BoxId>,
    ) {
        if self.bound_under.replace(rules.power_load) != Some(rules.power_load) {
            self.bind(&network.topology, rules.power_load);
        }
        let fluids = &network.topology.fluid;
        with_amounts!(&mut network.amounts, amounts => self.run(Boxes { fluids, amounts, ledger }, held));
    }

    fn bind(&mut self, topology: &Topology, power_load: f64) {
        self.batches.clear();
        for (first_box, machine) in self.by_box.iter_mut() {
            machine.batches = BatchRange::bind(
                &mut self.batches,
                machine.model,
                first_box,
                machine.batch_bonus,
                topology,
            );
            machine.paced_work = match machine.pace {
                Pace::Load { share } => machine.work_at(power_load * share),
                Pace::Steady | Pace::Fill => machine.work_per_tick,
            };
        }
    }

    fn run<A: Amount>(&mut self, mut boxes: Boxes<A>, held: &FxHashSet<BoxId>) {
        for (first_box, machine) in self.by_box.iter_mut() {
            let work = match machine.pace {
                Pace::Steady | Pace::Load { .. } => machine.paced_work,
                Pace::Fill => machine.work_at(throttle(
                    boxes.least_fill(machine.batches.of(&self.batches).0),
                )),
            };
            if work == 0 {
                continue;
            }
            machine.state.window_ticks += 1;
            if machine.has_condition && held.contains(&first_box) {
                machine.wait_for_circuit();
                continue;
            }
            if machine.work_within_cycle(work) {
                continue;
            }
            machine.run_cycles(work, &self.batches, &mut boxes);
        }
    }
}
