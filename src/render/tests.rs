//! What a frame says shows in the pixels, and the same frames give the same pixels.

use glam::{DVec2, Vec2};

use super::fixtures::{add_entity, add_port, empty_frame, gpu, half_full_basin, pipeline_frame};
use super::gpu::quad::Rgba;
use super::palette::{GROUND, luma};
use super::{Camera, Ghost, Offscreen, Renderer, Style};
use crate::catalogue::{Look, Rgb};
use crate::combat::view::{BiterView, BlastView, FireView, StreamView};
use crate::geometry::Direction::{East, North, West};
use crate::geometry::{Area, Tile};
use crate::particles::Sprite;
use crate::sim::frame::{BasinShading, Frame, Overview, Shading, View};

const SIZE_PX: Vec2 = Vec2::new(256.0, 160.0);
const CAMERA: Camera = Camera {
    centre: DVec2::new(3.0, 1.0),
    pixels_per_tile: 32.0,
};
const NO_GRID: Style = Style {
    grid: false,
    is_camera_moving: false,
    colour_blind: false,
    ghosts: Vec::new(),
};

/// The pixels of one picture. It has no `Debug`, so that a failure does not print them all.
#[derive(PartialEq)]
struct Screenshot(Vec<Rgba>);

impl Screenshot {
    /// The colour at a point of the map, if the picture was taken with [`CAMERA`].
    fn colour_at(&self, x: f64, y: f64) -> Rgb {
        let pixel = CAMERA.screen_from_world(DVec2::new(x, y), SIZE_PX);
        let index = pixel.y as usize * SIZE_PX.x as usize + pixel.x as usize;
        let [red, green, blue, _] = self.0[index];
        [red, green, blue]
    }

    fn count_water_pixels(&self) -> usize {
        let colours = self
            .0
            .iter()
            .map(|&[red, green, blue, _]| [red, green, blue]);
        colours.filter(|&colour| is_water(colour)).count()
    }
}

fn is_water([red, _, blue]: Rgb) -> bool {
    blue > red.saturating_add(60)
}

fn view() -> View {
    CAMERA.view(SIZE_PX, Shading::Fluid, BasinShading::Liquid)
}

fn render(frame: &Frame) -> Screenshot {
    render_with(&mut Renderer::new(gpu()), frame, &CAMERA, &NO_GRID)
}

fn render_with(
    renderer: &mut Renderer,
    frame: &Frame,
    camera: &Camera,
    style: &Style,
) -> Screenshot {
    let target = Offscreen::new(gpu(), [SIZE_PX.x as u32, SIZE_PX.y as u32]).unwrap();
    renderer.draw(gpu(), frame, camera, style, &target.view, SIZE_PX);
    Screenshot(target.read(gpu()).unwrap())
}

fn assert_all_differ(screenshots: &[Screenshot]) {
    for (index, screenshot) in screenshots.iter().enumerate() {
        let first_alike = screenshots.iter().position(|other| other == screenshot);
        assert_eq!(first_alike, Some(index), "picture {index} is a repeat");
    }
}

#[test]
fn the_camera_keeps_the_point_that_it_zooms_at() {
    let cursor_px = Vec2::new(30.0, 120.0);
    let point = CAMERA.world_from_screen(cursor_px, SIZE_PX);
    let mut camera = CAMERA;
    camera.zoom_at(cursor_px, SIZE_PX, 1.7);
    assert!(camera.screen_from_world(point, SIZE_PX).distance(cursor_px) < 1e-3);
}

#[test]
fn the_camera_fits_one_tile_or_most_of_the_map() {
    let wide = Area::between(Tile::new(-900_000, 5), Tile::new(900_000, 80));
    for area in [Area::default(), wide] {
        let camera = Camera::fit(area, SIZE_PX);
        for corner in [area.min.corner(), area.max.corner() + 1.0] {
            let pixel = camera.screen_from_world(corner, SIZE_PX);
            let is_on_screen = pixel.cmpgt(Vec2::ZERO).all() && pixel.cmplt(SIZE_PX).all();
            assert!(is_on_screen, "{corner} is at {pixel}");
        }
    }
}

#[test]
fn every_look_has_a_different_drawing() {
    let looks = [
        Look::Pipe,
        Look::Underground,
        Look::Pump,
        Look::Valve,
        Look::Source,
        Look::Drain,
        Look::InfinityPipe,
        Look::OffshorePump,
        Look::Goal,
        Look::Tank,
        Look::Pumpjack,
        Look::Boiler,
        Look::Generator,
        Look::Refinery,
        Look::ChemicalPlant,
        Look::Machine,
        Look::Turret,
        Look::Spawner,
        Look::Basin,
    ];
    let mut screenshots = vec![render(&empty_frame(0, view()))];
    for look in looks {
        let mut frame = empty_frame(0, view());
        add_entity(&mut frame, look, [1, 0], [3, 3], North);
        screenshots.push(render(&frame));
    }
    assert_all_differ(&screenshots);
}

#[test]
fn fuller_pipes_and_tanks_show_more_fluid() {
    for (look, side) in [(Look::Pipe, 1), (Look::Tank, 3)] {
        let water_pixels = [0.0, 0.1, 0.5, 1.0].map(|fill| {
            let mut frame = empty_frame(0, view());
            add_entity(&mut frame, look, [1, 0], [side; 2], North).fill = fill;
            add_port(&mut frame, [1, 0], West, 0.0);
            render(&frame).count_water_pixels()
        });
        assert_eq!(water_pixels[0], 0, "{look:?}");
        let is_rising = water_pixels.is_sorted_by(|emptier, fuller| emptier < fuller);
        assert!(is_rising, "{look:?}: {water_pixels:?}");
    }
}

#[test]
fn black_fluid_is_lighter_than_the_ground_and_than_an_empty_pipe() {
    let mut frame = pipeline_frame(0, view(), 0.0);
    frame.entities[1].colour = [0; 3];
    frame.entities[2].fill = 0.0;
    let screenshot = render(&frame);
    let black_fluid = luma(screenshot.colour_at(1.5, 0.5));
    let empty_pipe = luma(screenshot.colour_at(2.5, 0.5));
    assert!(black_fluid > luma(GROUND) + 50.0);
    assert!(black_fluid > empty_pipe + 50.0);
}

#[test]
fn chevrons_follow_the_tick_and_the_direction() {
    let render_ticks_7_8_8 = |flow_per_s| {
        let mut renderer = Renderer::new(gpu());
        [7, 8, 8].map(|tick| {
            let frame = pipeline_frame(tick, view(), flow_per_s);
            render_with(&mut renderer, &frame, &CAMERA, &NO_GRID)
        })
    };
    let east = render_ticks_7_8_8(600.0);
    assert!(east[0] != east[1], "they move with the tick");
    assert!(east[1] == east[2], "they stand still with the tick");
    assert!(east == render_ticks_7_8_8(600.0), "they repeat exactly");

    let west = render_ticks_7_8_8(-600.0);
    assert!(east[0] != west[0], "they point with the flow");

    let still = render_ticks_7_8_8(0.0);
    assert!(still[0] == still[1], "nothing moves without a flow");
}

#[test]
fn a_build_far_from_the_origin_gives_the_same_pixels() {
    const SHIFT_TILES: i32 = 999_000;
    let near = pipeline_frame(0, view(), 600.0);
    let mut far = near.clone();
    far.view.area.min.x += SHIFT_TILES;
    for entity in &mut far.entities {
        entity.at.x += SHIFT_TILES;
    }
    let mut far_camera = CAMERA;
    far_camera.centre.x += f64::from(SHIFT_TILES);
    assert!(render(&near) == render_with(&mut Renderer::new(gpu()), &far, &far_camera, &NO_GRID));
}

#[test]
fn every_state_and_effect_changes_the_picture() {
    let centre = (CAMERA.centre - view().area.min.corner()).as_vec2();
    let scenery = Area::footprint(Tile::new(1, 1), [2, 2].into());
    let stain = Sprite {
        ground: centre.into(),
        height: 0.0,
        radius: 0.2,
        colour: [200, 0, 0, 255],
        shape: crate::particles::SpriteShape::Drop,
        velocity: glam::Vec3::ZERO,
        throw: Vec2::X,
        variant: 0,
    };
    let flying_drop = Sprite {
        height: 1.0,
        ..stain
    };
    let biter = BiterView {
        position: centre,
        heading: Vec2::X,
        velocity: Vec2::ZERO,
        size: 1,
        health: 1.0,
        stride: 0.0,
    };
    let striding_biter = BiterView {
        stride: 1.0,
        ..biter
    };
    let fire = FireView {
        position: centre,
        age: 0.3,
        variant: 1,
    };
    let stream = StreamView {
        from: centre - 3.0,
        to: centre,
        progress: 0.8,
        flight_ticks: 20.0,
    };
    let blast = BlastView {
        centre,
        front: 2.0,
        reach: 6.0,
        age: 0.1,
        life_ticks: 240.0,
    };
    let changes: [&dyn Fn(&mut Frame); _] = [
        &|_| {},
        &|frame| frame.entities[2].on = false,
        &|frame| frame.entities[2].fill = 1.3,
        &|frame| frame.view.shading = Shading::Level,
        &|frame| frame.view.shading = Shading::Flow,
        &|frame| frame.view.shading = Shading::System,
        &|frame| frame.scenery.push(scenery),
        &|frame| frame.particles.push(stain),
        &|frame| frame.particles.push(flying_drop),
        &|frame| frame.combat.biters.push(biter),
        &|frame| frame.combat.biters.push(striding_biter),
        &|frame| frame.combat.fires.push(fire),
        &|frame| frame.combat.streams.push(stream),
        &|frame| frame.combat.blasts.push(blast),
    ];
    assert_all_differ(&changes.map(|change| {
        let mut frame = pipeline_frame(0, view(), 60.0);
        change(&mut frame);
        render(&frame)
    }));
}

#[test]
fn a_ghost_shows_where_it_stands_and_is_red_when_refused() {
    let empty = empty_frame(0, view());
    let pump = add_entity(&mut empty.clone(), Look::Pump, [0, 2], [1, 2], East).clone();
    for refused in [false, true] {
        let ghost = Ghost {
            entity: pump.clone(),
            ports: Vec::new(),
            refused,
        };
        let style = Style {
            ghosts: vec![ghost],
            ..NO_GRID
        };
        let screenshot = render_with(&mut Renderer::new(gpu()), &empty, &CAMERA, &style);
        let on_pump = screenshot.colour_at(1.05, 2.25);
        let [red, green, _] = on_pump;
        assert!(luma(on_pump) > luma(GROUND) + 20.0);
        assert_eq!(red > green.saturating_add(60), refused);
        assert_eq!(screenshot.colour_at(4.0, 0.0), GROUND);
    }
}

#[test]
fn a_basin_is_unbroken_liquid_below_its_surface_and_dry_above() {
    let mut frame = empty_frame(0, view());
    frame.basins.push(half_full_basin(Tile::new(-1, -1)));
    let screenshot = render(&frame);
    // The surface is at y = 1. This tries every pixel from the basin's left side up to its wall.
    for pixel in 0..155 {
        let x = f64::from(pixel) / CAMERA.pixels_per_tile - 0.95;
        assert!(is_water(screenshot.colour_at(x, 1.3)), "dry at x = {x}");
        assert!(!is_water(screenshot.colour_at(x, 0.85)), "wet at x = {x}");
    }
}

#[test]
fn every_basin_shading_looks_different() {
    let mut frame = empty_frame(0, view());
    frame.basins.push(half_full_basin(Tile::new(-1, -1)));
    let shadings = [
        BasinShading::Liquid,
        BasinShading::Particles,
        BasinShading::Pressure,
        BasinShading::Velocity,
    ];
    assert_all_differ(&shadings.map(|shading| {
        frame.view.basin_shading = shading;
        render(&frame)
    }));
}

#[test]
fn a_line_thinner_than_a_pixel_still_shows_in_the_overview() {
    const SIDE: usize = 100;
    const FULL_OF_WATER: Rgba = [60, 150, 240, 255];
    let camera = Camera {
        centre: DVec2::splat(50.0),
        pixels_per_tile: 0.3,
    };
    let view = camera.view(SIZE_PX, Shading::Fluid, BasinShading::Liquid);
    for row in 40..44 {
        let mut cells = vec![Rgba::default(); SIDE * SIDE];
        cells[row * SIDE..][..SIDE].fill(FULL_OF_WATER);
        let mut frame = empty_frame(0, view);
        frame.overview = Some(Overview {
            origin: Tile::default(),
            tiles_per_cell: 1,
            columns: SIDE as u32,
            cells,
        });
        let screenshot = render_with(&mut Renderer::new(gpu()), &frame, &camera, &NO_GRID);
        assert!(screenshot.count_water_pixels() >= 29, "row {row}");
    }
}
