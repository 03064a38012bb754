//! Fills a [`Frame`], at a cost that follows what is in view and not the size of the scene.

use std::sync::Arc;

use glam::Vec2;

use super::frame::{
    BasinView, EntityView, Frame, Note, Overview, Passage, PortView, Shading, View, WireView,
    flow_share,
};
use crate::catalogue::{Behaviour, BoxKind, FluidId, Fluids, Port, PortClass, Role, TICKS_PER_S};
use crate::circuit::Signals;
use crate::geometry::{Area, Tile};
use crate::phrases::words;
use crate::pipes::Inlets;
use crate::pipes::{Steps, WORK_PER_CYCLE, WagonPhase};
use crate::sim::Simulation;
use crate::world::{Entity, WireColour, WorldEntity};

/// A build of no more than this is given entity by entity however far out the view is.
const MAX_ENTITIES_WITHOUT_OVERVIEW: usize = 25_000;
/// A note that starts this many tiles outside the view may still reach into it.
const NOTE_MARGIN_TILES: i32 = 64;
/// A cell of the overview is at least this many pixels wide, and less than twice that.
const MIN_OVERVIEW_CELL_PX: f32 = 2.0;

fn passage(fluid_box: &BoxKind, port: &Port) -> Passage {
    if port.inlet {
        return Passage::In;
    }
    match fluid_box.role {
        Role::Takes => Passage::In,
        Role::Gives => Passage::Out,
        Role::Through | Role::Shut => Passage::Both,
    }
}

/// A wagon's ports are anywhere along its sides, so no nozzle marks them.
fn is_drawn(port: &Port) -> bool {
    !port.is_underground() && !matches!(port.class, PortClass::Dock | PortClass::Internal)
}

fn units_per_s(per_tick: Steps) -> f32 {
    (per_tick.units() * TICKS_PER_S) as f32
}

/// An entity as it is drawn before it is built: empty, and joined to nothing. Its surface ports are
/// appended to `ports`.
pub(crate) fn ghost_view(
    entity: &Entity,
    fluids: &Fluids,
    ports: &mut Vec<PortView>,
) -> EntityView {
    let first_port = ports.len() as u32;
    let boxes = entity.boxes();
    for fluid_box in boxes.iter() {
        let colour = fluids.colour(entity.filter(fluid_box).unwrap_or(FluidId::NONE));
        for port in fluid_box.ports.iter().filter(|port| is_drawn(port)) {
            let Port { at, side, .. } = entity.locate(port);
            ports.push(PortView {
                at,
                side,
                joined: false,
                passage: passage(fluid_box, port),
                colour,
                outflow_per_s: 0.0,
            });
        }
    }
    let main_filter = boxes.first().and_then(|main| entity.filter(main));
    let (ahead_x, ahead_y) = entity.pose.facing.delta();
    EntityView {
        at: entity.at,
        size: entity.size(),
        pose: entity.pose,
        look: entity.kind().look,
        on: entity.on,
        colour: fluids.colour(main_filter.unwrap_or(FluidId::NONE)),
        fill: 0.0,
        flow_per_s: 0.0,
        ports: first_port..ports.len() as u32,
        underground_span: None,
        order: 0,
        system: 0,
        progress: if entity.kind().behaviour == Behaviour::Spawner {
            1.0
        } else {
            0.0
        },
        aim: Vec2::new(ahead_x as f32, ahead_y as f32),
        alert: None,
        has_caveat: false,
        quality: entity.settings().quality,
        modules: entity.settings().modules.clone(),
        is_active: true,
        recipe: entity.model.recipe(),
        fluid: FluidId::NONE,
        amount: 0.0,
    }
}

impl Simulation {
    pub fn frame(&self, view: View) -> Frame {
        let area = view.area;
        let fluids_in_use = self.fluids_in_use().filter_map(|id| self.fluids.get(id));
        let mut frame = Frame {
            tick: self.tick,
            lag_ticks: 0.0,
            known_fluids: self.fluids.clone(),
            view,
            entities: Vec::new(),
            ports: Vec::new(),
            basins: Vec::new(),
            overview: None,
            scenery: self
                .world
                .scenery
                .iter()
                .filter(|piece| piece.area.overlaps(area) && piece.is_building())
                .map(|piece| piece.area)
                .collect(),
            wires: Vec::new(),
            notes: self.notes_near(area),
            probes: self.probe_views().collect(),
            fluids: fluids_in_use
                .map(|fluid| (fluid.label.clone(), fluid.colour))
                .collect(),
            production: if view.wants_production {
                self.recent_production().lines(&self.fluids, words)
            } else {
                Vec::new()
            },
            caption: self.caption.as_ref().map(|caption| caption.text.clone()),
            particles: self
                .particles
                .sprites(area, view.pixels_per_tile, self.tick),
            puddles: self.particles.puddles(area, self.tick),
            particle_chunks: self.particles.chunks(area),
            combat: self.combat.view(area),
        };
        if view.pixels_per_tile < View::OVERVIEW_BELOW
            && self.world.len() > MAX_ENTITIES_WITHOUT_OVERVIEW
        {
            frame.overview = Some(self.overview(view));
            return frame;
        }
        for standing in self.world.within(area) {
            let mut entity = self.entity_view(&standing, &mut frame.ports);
            if view.shading == Shading::System {
                entity.system = self.system_label(&standing);
            }
            frame.entities.push(entity);
            self.add_wires(&standing.entity, area, &mut frame.wires);
        }
        frame.basins = self.basin_views(area);
        frame
    }

    /// Adds the red and green wires of an entity, but not those that their other end will add.
    fn add_wires(&self, entity: &Entity, area: Area, wires: &mut Vec<WireView>) {
        for wire in self
            .world
            .wires
            .of(entity.at)
            .filter(|wire| wire.colour != WireColour::Copper)
        {
            let Some(WorldEntity { entity: other, .. }) = self.world.at(wire.to.at) else {
                continue;
            };
            if wire.from < wire.to || !other.footprint().overlaps(area) {
                let ends = [
                    entity.connector_point(wire.from.is_output),
                    other.connector_point(wire.to.is_output),
                ];
                wires.push(WireView {
                    ends: ends.map(|point| (point - area.min.corner()).as_vec2()),
                    colour: wire.colour,
                });
            }
        }
    }

    fn notes_near(&self, area: Area) -> Vec<Note> {
        let near = area.grown(NOTE_MARGIN_TILES);
        self.world
            .notes
            .iter()
            .filter(|(at, _)| near.contains(**at))
            .map(|(at, text)| Note {
                at: *at,
                text: text.clone(),
            })
            .collect()
    }

    fn basin_views(&self, area: Area) -> Vec<BasinView> {
        self.basins
            .values()
            .filter(|coupled| coupled.footprint.overlaps(area))
            .map(|coupled| BasinView {
                footprint: coupled.footprint,
                colour: self.fluids.colour(coupled.fluid),
                inside: coupled.basin.picture(),
            })
            .collect()
    }

    fn system_label(&self, standing: &WorldEntity) -> u32 {
        let labels = self
            .system_labels
            .get_or_init(|| Arc::new(self.pipes.label_systems(Inlets::Divide)));
        standing.main_box().map_or(0, |id| labels[id.0 as usize])
    }

    /// Starts from the entity's ghost, and fills in all that only a standing entity has.
    fn entity_view(&self, standing: &WorldEntity, ports: &mut Vec<PortView>) -> EntityView {
        let entity = &standing.entity;
        let mut view = ghost_view(entity, &self.fluids, ports);
        let mut surface_ports = ports[view.ports.start as usize..].iter_mut();
        standing.visit_ports(|id, port| {
            if port.is_underground() {
                view.underground_span = self.pipes.span(id);
            } else if is_drawn(&port)
                && let Some(port_view) = surface_ports.next()
            {
                port_view.joined = self.pipes.span(id).is_some();
                port_view.colour = self.fluids.colour(self.pipes.fluid(id.owner));
                port_view.outflow_per_s = units_per_s(self.pipes.outflow_per_tick(id));
            }
        });
        let contents = self.contents_of(standing);
        view.colour = self.fluids.colour(contents.fluid);
        view.fill = contents.fill();
        view.fluid = contents.fluid;
        view.amount = contents.amount.units() as f32;
        view.flow_per_s = units_per_s(self.flow_per_tick(standing));
        view.order = standing.order.0.saturating_add(1);
        view.alert = self.alert(standing);
        view.has_caveat = self.with_caveats.contains(&entity.at);
        match entity.kind().behaviour {
            Behaviour::Wagon => {
                view.is_active = !matches!(self.wagon(standing), Some(WagonPhase::Away { .. }))
            }
            Behaviour::Beacon => view.is_active = !view.modules.is_empty(),
            Behaviour::Constant => view.is_active = !entity.settings().signals.is_empty(),
            Behaviour::Arithmetic | Behaviour::Decider => {
                view.is_active = self.circuits.output_at(entity.at) != Signals::NONE
            }
            Behaviour::Spawner => {
                view.progress = self.combat.spawner_health(entity.at).unwrap_or(1.0)
            }
            Behaviour::Turret => {
                view.aim = self
                    .combat
                    .turret(entity.at)
                    .map_or(view.aim, |turret| turret.aim)
            }
            _ => {
                let work_done = self.machine(standing).and_then(|machine| machine.progress);
                view.progress = work_done.unwrap_or(0) as f32 / WORK_PER_CYCLE as f32;
            }
        }
        view
    }

    /// Each cell of the overview shows one of the entities that stand in it.
    fn overview(&self, view: View) -> Overview {
        let min_tiles_per_cell = (MIN_OVERVIEW_CELL_PX / view.pixels_per_tile)
            .ceil()
            .max(1.0) as u32;
        let side = min_tiles_per_cell.next_power_of_two() as i32;
        let cell_of = |tile: Tile| Tile::new(tile.x.div_euclid(side), tile.y.div_euclid(side));
        let grid = Area {
            min: cell_of(view.area.min),
            max: cell_of(view.area.max),
        };
        let mut cells = vec![[0; 4]; grid.width() as usize * grid.height() as usize];
        self.world.sample(view.area, side, |tile, standing| {
            let cell = cell_of(tile);
            if grid.contains(cell) {
                let contents = self.contents_of(&standing);
                let [red, green, blue] = self.fluids.colour(contents.fluid);
                let share = if view.shading == Shading::Level {
                    contents.fill().min(1.0)
                } else {
                    flow_share(units_per_s(self.flow_per_tick(&standing)))
                };
                let level = 1 + (share * 254.0) as u8;
                let index = (cell.y - grid.min.y) * grid.width() + cell.x - grid.min.x;
                cells[index as usize] = [red, green, blue, level];
            }
        });
        Overview {
            origin: Tile::new(grid.min.x * side, grid.min.y * side),
            tiles_per_cell: side as u32,
            columns: grid.width() as u32,
            cells,
        }
    }
}
