//! What a machine's cycle takes from its boxes and puts in them, looked up once for all its cycles.

use std::ops::Range;

use super::machine_state::StopReason;
use crate::catalogue::{FluidId, Holds, ModelId};
use crate::pipes::ledger::Ledger;
use crate::pipes::network::{Amount, Slot, Topology};
use crate::pipes::steps::Steps;
use crate::world::BoxId;

/// Which of a machine's two bars a batch is for.
#[derive(Clone, Copy)]
pub(super) enum Bar {
    Cycle,
    Bonus,
}

/// What one box gives or gets.
#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    slot: u32,
    volume: f32,
    /// By [`Bar`].
    amounts: [Steps; 2],
}

/// Where one machine's batches are in the list of all.
#[derive(Clone, Debug, Default)]
pub(super) struct BatchRange {
    all: Range<u32>,
    /// The inputs come first.
    input_count: u8,
}

impl BatchRange {
    /// Appends a machine's batches. `bonus` is the productivity that makes its outputs larger.
    pub fn bind(
        batches: &mut Vec<Batch>,
        model: ModelId,
        first_box: BoxId,
        bonus: f64,
        topology: &Topology,
    ) -> Self {
        let first = batches.len();
        let [inputs_end, end] =
            [(Holds::Input, 0.0), (Holds::Output, bonus)].map(|(holds, bonus)| {
                for (id, kind) in (first_box.0..)
                    .zip(model.boxes())
                    .filter(|(_, kind)| kind.holds == Some(holds))
                {
                    let slot = topology.slot(BoxId(id));
                    let units = [
                        kind.batch * (1.0 + bonus) - kind.catalyst * bonus,
                        kind.batch - kind.catalyst,
                    ];
                    batches.push(Batch {
                        slot: slot as u32,
                        volume: topology.volume[slot],
                        amounts: units.map(Steps::from_units),
                    });
                }
                batches.len()
            });
        Self {
            all: first as u32..end as u32,
            input_count: (inputs_end - first) as u8,
        }
    }

    /// The inputs and the outputs.
    #[inline(always)]
    pub fn of<'a>(&self, batches: &'a [Batch]) -> (&'a [Batch], &'a [Batch]) {
        batches[self.all.start as usize..self.all.end as usize].split_at(self.input_count.into())
    }
}

/// The boxes of all machines, and the ledger in which their changes are booked.
pub(super) struct Boxes<'a, A> {
    pub fluids: &'a [FluidId],
    pub amounts: &'a mut [A],
    pub ledger: &'a mut Ledger,
}

impl<A: Amount> Boxes<'_, A> {
    /// How full the emptiest of some boxes is.
    pub fn least_fill(&self, batches: &[Batch]) -> f64 {
        batches
            .iter()
            .map(|batch| self.held(batch) / Steps::from(batch.volume))
            .fold(1.0, f64::min)
    }

    /// Takes a batch from every input box, or from none.
    #[inline(always)]
    pub fn take(&mut self, inputs: &[Batch]) -> Result<(), StopReason> {
        let amount_of = |batch: &Batch| batch.amounts[Bar::Cycle as usize];
        if let Some(short) = inputs
            .iter()
            .find(|batch| self.held(batch) < amount_of(batch))
        {
            return Err(StopReason::Lacks(self.fluids[short.slot as Slot]));
        }
        for batch in inputs {
            self.amounts[batch.slot as Slot] -= A::from_steps(amount_of(batch));
            self.ledger[self.fluids[batch.slot as Slot]].consumed += amount_of(batch);
        }
        Ok(())
    }

    /// Puts a batch in every output box, or in none.
    #[inline(always)]
    pub fn put(&mut self, outputs: &[Batch], bar: Bar) -> Result<(), StopReason> {
        let amount_of = |batch: &Batch| batch.amounts[bar as usize];
        if let Some(full) = outputs
            .iter()
            .find(|batch| self.held(batch) + amount_of(batch) > batch.volume.into())
        {
            return Err(StopReason::Full(self.fluids[full.slot as Slot]));
        }
        for batch in outputs {
            self.amounts[batch.slot as Slot] += A::from_steps(amount_of(batch));
            self.ledger[self.fluids[batch.slot as Slot]].produced += amount_of(batch);
        }
        Ok(())
    }

    #[inline(always)]
    fn held(&self, batch: &Batch) -> Steps {
        self.amounts[batch.slot as Slot].steps()
    }
}
