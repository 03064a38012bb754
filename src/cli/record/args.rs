//! The flags of `fluidbox record`.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use strum::VariantArray;

use crate::cli::options::{Overrides, Threads, value_enum};
use crate::geometry::{Area, MAX_COORDINATE, Tile};
use crate::pipes::Solver;
use crate::sim::frame::{BasinShading, Quantity, Shading};
use crate::storyboard::{Part, Shape};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The scene file
    pub scene: PathBuf,
    /// What to write: an .mp4, a .gif, a .png (the last frame) or a folder of frames
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// How many ticks to record, 60 to a second; needed unless the scene has a clip
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Run to this tick first [default: the scene's own]
    #[arg(long, value_name = "T")]
    pub from: Option<u64>,
    /// Replace the starting solver; several give a pane each
    #[arg(long, value_name = "S,S…", value_delimiter = ',', ignore_case = true)]
    pub solver: Vec<Solver>,
    #[command(flatten)]
    pub overrides: Overrides,
    /// The picture's size in pixels, up to 3840x2160 either way up [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<[u32; 2]>,
    /// A ready-made size: 1920x1080, 1080x1080 or 1080x1920
    #[arg(long, conflicts_with = "size")]
    pub shape: Option<Shape>,
    /// Frames a second [default: 60, or 50 for a GIF]
    #[arg(long)]
    pub fps: Option<u32>,
    /// Simulated seconds a second of video; below 1 is slow motion [default: 1]
    #[arg(long, allow_negative_numbers = true)]
    pub speed: Option<f64>,
    /// Show the whole scene, not its saved view
    #[arg(long)]
    pub fit: bool,
    /// Show the tiles from one corner to the other
    #[arg(
        long,
        value_name = "X,Y,X,Y",
        value_parser = parse_area,
        allow_hyphen_values = true,
        conflicts_with = "fit"
    )]
    pub view: Option<Area>,
    /// What the colour of a pipe tells [default: fluid]
    #[arg(long)]
    pub shading: Option<Shading>,
    /// How the inside of a basin is drawn [default: liquid]
    #[arg(long)]
    pub basins: Option<BasinShading>,
    /// Plot the probes below the panes [default: what most probes show]
    #[arg(long, value_name = "QUANTITY")]
    pub plot: Option<Option<Quantity>>,
    /// Leave out the plot that the scene's clip has
    #[arg(long, conflicts_with = "plot")]
    pub no_plot: bool,
    /// A pane's title; give it once for each pane
    #[arg(long, value_name = "TEXT")]
    pub title: Vec<String>,
    /// Add parts to the picture; all are in it but totals, production and chunks
    #[arg(
        long,
        value_name = "PART,…",
        value_delimiter = ',',
        hide_possible_values = true
    )]
    pub show: Vec<Part>,
    /// Leave parts out of the picture
    #[arg(long, value_name = "PART,…", value_delimiter = ',')]
    pub hide: Vec<Part>,
    /// The size of the text over the map, from 0.5 to 3 [default: 1]
    #[arg(long, value_name = "FACTOR")]
    pub text_scale: Option<f64>,
    /// Use fluid colours that stay apart under colour blindness
    #[arg(long)]
    pub colour_blind: bool,
    #[command(flatten)]
    pub threads: Threads,
}

impl ValueEnum for Part {
    fn value_variants<'a>() -> &'a [Self] {
        Self::VARIANTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()).aliases((*self == Self::Probes).then_some("meters")))
    }
}

value_enum!(Shading);
value_enum!(BasinShading);
value_enum!(Quantity);
value_enum!(Shape);

fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    if let Some((width, height)) = text.split_once(['x', 'X', '×'])
        && let Ok(width) = width.parse()
        && let Ok(height) = height.parse()
    {
        return Ok([width, height]);
    }
    Err("write it as WIDTHxHEIGHT, such as 1920x1080")
}

fn parse_area(text: &str) -> Result<Area, String> {
    let numbers: Option<Vec<i32>> = text
        .split(',')
        .map(|number| number.trim().parse().ok())
        .collect();
    let Some(&[x0, y0, x1, y1]) = numbers.as_deref() else {
        return Err("write two corner tiles, such as 0,0,20,12".to_owned());
    };
    let area = Area::between(Tile::new(x0, y0), Tile::new(x1, y1));
    if !area.min.is_on_map() || !area.max.is_on_map() {
        return Err(format!("the map ends at ±{MAX_COORDINATE}"));
    }
    Ok(area)
}
