//! Draws an entity: its tubes, the building that its look calls for, and the signs of its state.

use glam::Vec2;

use super::animation::Animation;
use super::building::Building;
use super::combat::buildings as combat;
use super::pen::{CENTRE, Pen};
use super::pipes::fittings;
use super::pipes::tubes::{self, Tube};
use super::{basin, circuits, machines, modules, plant};
use crate::catalogue::{Look, Rgb};
use crate::geometry::Area;
use crate::render::gpu::canvas::{Bounds, Canvas, Layer};
use crate::render::palette::{AMBER, DARK_STEEL, Palette, RED, WHITE, mix};
use crate::sim::frame::{Alert, EntityView, Frame, PortView};

/// A box glows above this fill. It is over 1 because a solver leaves a full box a hair over.
const OVERFULL_FILL: f32 = 1.01;
/// How far the contents of a shut entity fade to grey.
const SHUT_FADE: f32 = 0.55;
/// How far shadows and glows can reach past a footprint.
const OVERHANG_TILES: f32 = 1.0;
/// A basin's port signs are moved out onto its rim, where they hide none of the liquid.
const BASIN_SIGN_OFFSET: f32 = 0.5;

/// How the building of one look is drawn.
struct Drawing {
    draw: fn(&mut Pen<'_>, &Building<'_>),
    /// The north-facing footprint that it is made for, in tiles. It is scaled to fit any other.
    size: Vec2,
}

impl Drawing {
    /// A pipe has no drawing because it is all tube. A basin and a stand-in come in any shape.
    fn of(look: Look) -> Option<Self> {
        let drawing = |draw, width, height| {
            let size = Vec2::new(width, height);
            Some(Self { draw, size })
        };
        match look {
            Look::Pipe | Look::Basin | Look::StandIn => None,
            Look::Underground => drawing(fittings::underground, 1.0, 1.0),
            Look::Tank => drawing(fittings::tank, 3.0, 3.0),
            Look::Pump => drawing(fittings::pump, 1.0, 2.0),
            Look::Valve => drawing(fittings::valve, 1.0, 1.0),
            Look::Source => drawing(fittings::source, 1.0, 1.0),
            Look::Drain => drawing(fittings::drain, 1.0, 1.0),
            Look::InfinityPipe => drawing(fittings::infinity_pipe, 1.0, 1.0),
            Look::OffshorePump => drawing(fittings::offshore_pump, 1.0, 1.0),
            Look::Pumpjack => drawing(machines::pumpjack, 3.0, 3.0),
            Look::Boiler => drawing(machines::boiler, 3.0, 2.0),
            Look::Generator => drawing(machines::generator, 3.0, 5.0),
            Look::Refinery => drawing(machines::refinery, 5.0, 5.0),
            Look::ChemicalPlant => drawing(machines::chemical_plant, 3.0, 3.0),
            Look::Machine => drawing(machines::assembler, 3.0, 3.0),
            Look::Turret => drawing(combat::turret, 2.0, 3.0),
            Look::Spawner => drawing(combat::spawner, 4.0, 4.0),
            Look::Goal => drawing(combat::goal, 1.0, 1.0),
            Look::Drill => drawing(plant::drill, 3.0, 3.0),
            Look::Wagon => drawing(plant::wagon, 2.0, 6.0),
            Look::Reactor => drawing(plant::reactor, 5.0, 5.0),
            Look::Beacon => drawing(modules::beacon, 3.0, 3.0),
            Look::Pole => drawing(circuits::pole, 1.0, 1.0),
            Look::ConstantCombinator => drawing(circuits::constant_combinator, 1.0, 1.0),
            Look::ArithmeticCombinator => drawing(circuits::arithmetic_combinator, 1.0, 2.0),
            Look::DeciderCombinator => drawing(circuits::decider_combinator, 1.0, 2.0),
        }
    }
}

/// How the ports of one look are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PortStyle {
    /// One tile of tube, with an arm to each port that is joined.
    JoinedArms,
    /// One tile of tube with an arm to every port, or nozzles if the ports are on several tiles.
    AllArms,
    /// A nozzle at each port.
    Nozzles,
    /// A nozzle and a sign at each port, both in the colour of that port's fluid.
    Machine,
    /// A nozzle at each port, and a sign on the rim.
    Basin,
}

impl PortStyle {
    fn of(look: Look) -> Self {
        match look {
            Look::Pipe | Look::Source | Look::Drain | Look::InfinityPipe => Self::JoinedArms,
            Look::Underground | Look::Valve | Look::OffshorePump => Self::AllArms,
            Look::Tank
            | Look::Pump
            | Look::Turret
            | Look::Spawner
            | Look::Goal
            | Look::Wagon
            | Look::Beacon
            | Look::Reactor
            | Look::Pole
            | Look::ConstantCombinator
            | Look::ArithmeticCombinator
            | Look::DeciderCombinator
            | Look::StandIn => Self::Nozzles,
            Look::Pumpjack
            | Look::Drill
            | Look::Boiler
            | Look::Generator
            | Look::Refinery
            | Look::ChemicalPlant
            | Look::Machine => Self::Machine,
            Look::Basin => Self::Basin,
        }
    }
}

/// Draws every entity of a frame, and the underground links between them.
pub(super) fn draw_all(
    canvas: &mut Canvas,
    frame: &Frame,
    palette: &Palette,
    animation: &mut Animation,
) {
    for entity in &frame.entities {
        let ports = frame.ports_of(entity);
        let phase = if canvas.shows_detail() {
            animation.phase(entity.at, max_flow_per_s(entity, ports))
        } else {
            0.0
        };
        draw(canvas, entity, ports, palette, phase);
        // Each end draws its half of the link.
        tubes::underground_link(canvas, entity, palette.contents(entity), 0.5);
    }
}

fn max_flow_per_s(entity: &EntityView, ports: &[PortView]) -> f32 {
    let port_flows = ports.iter().map(|port| port.outflow_per_s.abs());
    port_flows.fold(entity.flow_per_s.abs(), f32::max)
}

/// Draws one entity, with its moving parts at `phase`.
pub(super) fn draw(
    canvas: &mut Canvas,
    entity: &EntityView,
    ports: &[PortView],
    palette: &Palette,
    phase: f32,
) {
    let bounds = canvas.bounds_of(Area::footprint(entity.at, entity.size));
    let radius = bounds.half_size.max_element() + OVERHANG_TILES;
    if !canvas.is_visible(bounds.centre, radius) {
        return;
    }
    let mut colour = palette.contents(entity);
    if !entity.on {
        colour = mix(colour, DARK_STEEL, SHUT_FADE);
    }
    let fill = if palette.shows_fluids() {
        entity.fill
    } else {
        entity.fill.max(1.0)
    };
    let tube = Tube {
        colour,
        fill,
        phase,
    };

    draw_tubes(canvas, entity, ports, palette, tube, bounds.centre);
    draw_building(canvas, entity, bounds, colour, phase);
    draw_port_signs(canvas, entity, ports, palette);
    modules::draw_slots(canvas, entity, bounds);
    if entity.alert == Some(Alert::Held) {
        circuits::draw_held_sign(canvas, bounds);
    }
    if entity.fill > OVERFULL_FILL {
        draw_overfull_glow(canvas, bounds, entity.fill);
    }
    if !entity.on {
        draw_shut_sign(canvas, bounds);
    }
}

fn draw_tubes(
    canvas: &mut Canvas,
    entity: &EntityView,
    ports: &[PortView],
    palette: &Palette,
    tube: Tube,
    centre: Vec2,
) {
    match PortStyle::of(entity.look) {
        PortStyle::JoinedArms => tube.draw(canvas, centre, ports.iter().filter(|port| port.joined)),
        PortStyle::AllArms if ports.iter().all(|port| port.at == entity.at) => {
            tube.draw(canvas, centre, ports);
        }
        PortStyle::Machine if palette.shows_fluids() => {
            for port in ports {
                // A frame has the fill of the main box only. The others look full while joined.
                let is_main_box = port.colour == entity.colour;
                let fill = if is_main_box {
                    tube.fill
                } else {
                    f32::from(port.joined)
                };
                let nozzle = Tube {
                    colour: palette.fluid(port.colour),
                    fill,
                    ..tube
                };
                nozzle.draw_nozzle(canvas, port);
            }
        }
        PortStyle::AllArms | PortStyle::Nozzles | PortStyle::Machine | PortStyle::Basin => {
            for port in ports {
                tube.draw_nozzle(canvas, port);
            }
        }
    }
}

fn draw_building(
    canvas: &mut Canvas,
    entity: &EntityView,
    bounds: Bounds,
    fluid_colour: Rgb,
    phase: f32,
) {
    if entity.look == Look::Basin {
        basin::draw_rim(canvas, bounds);
    }
    if entity.look == Look::StandIn {
        circuits::draw_stand_in(canvas, bounds);
    }
    let Some(drawing) = Drawing::of(entity.look) else {
        return;
    };
    let north_half_size = if entity.pose.facing.is_horizontal() {
        Vec2::new(bounds.half_size.y, bounds.half_size.x)
    } else {
        bounds.half_size
    };
    let scale = (2.0 * north_half_size / drawing.size).min_element();
    let building = Building {
        entity,
        fluid_colour,
        phase,
        half_size: north_half_size / scale,
    };
    let mut pen = Pen::new(canvas, Layer::Buildings, bounds.centre)
        .with_pose(entity.pose)
        .with_scale(scale);
    (drawing.draw)(&mut pen, &building);
}

fn draw_port_signs(
    canvas: &mut Canvas,
    entity: &EntityView,
    ports: &[PortView],
    palette: &Palette,
) {
    let outward_offset = match PortStyle::of(entity.look) {
        PortStyle::Machine => 0.0,
        PortStyle::Basin => BASIN_SIGN_OFFSET,
        PortStyle::JoinedArms | PortStyle::AllArms | PortStyle::Nozzles => return,
    };
    for port in ports {
        tubes::port_sign(canvas, port, palette.fluid(port.colour), outward_offset);
    }
}

/// An amber glow on the ground, which is stronger the fuller the box is.
fn draw_overfull_glow(canvas: &mut Canvas, bounds: Bounds, fill: f32) {
    let opacity = (0.35 + (fill - 1.0) * 1.2).min(0.85);
    let corner_radius = bounds.half_size.min_element() - 0.25;
    Pen::new(canvas, Layer::Floor, bounds.centre)
        .rect(CENTRE, bounds.half_size + 0.02, corner_radius, AMBER)
        .blurred(0.6)
        .opacity(opacity);
}

/// A no-entry sign, which is somewhat larger on a large entity.
fn draw_shut_sign(canvas: &mut Canvas, bounds: Bounds) {
    let scale = (bounds.half_size.min_element() * 1.2).clamp(1.0, 1.8);
    let mut pen = Pen::new(canvas, Layer::Badges, bounds.centre).with_scale(scale);
    pen.disc(CENTRE, 0.33, WHITE).outlined();
    pen.disc(CENTRE, 0.26, RED);
    pen.rect(CENTRE, [0.18, 0.055], 0.02, WHITE);
}
