//! Reads and writes what directs a clip: the cues among a scene's events, and its `clip` block.

use std::ops::RangeInclusive;

use super::json::{Json, Object, ParseError};
use super::values::{area, list, object, point, quoted, read_area, read_point};
use crate::cue::{
    Cue, HOLD_SECONDS, PACES, RING_RADII_TILES, Sign, USUAL_RING_RADIUS_TILES, USUAL_SIGN_TICKS,
};
use crate::storyboard::{ClipSettings, Part};

/// Reads the cue whose first key is `sort` and has this value.
pub(super) fn read_cue(
    sort: &str,
    value: Json<'_>,
    event: &mut Object<'_>,
) -> Result<Cue, ParseError> {
    let ticks = event.read("ticks", Json::whole)?;
    let sign = match sort {
        "camera" => {
            return Ok(Cue::Camera {
                area: read_area(value)?,
                ticks: ticks.unwrap_or(0),
            });
        }
        "pace" => {
            return Ok(Cue::Pace {
                pace: number_in(value, "a pace", PACES)?,
                ticks: ticks.unwrap_or(0),
            });
        }
        "hold" => {
            return Ok(Cue::Hold {
                seconds: number_in(value, "a hold, in seconds,", HOLD_SECONDS)?,
            });
        }
        "arrow" => {
            let [tail, tip] = value.tuple("an arrow as [[x, y], [x, y]]", read_point)?;
            Sign::Arrow { tail, tip }
        }
        _ => {
            let radius = event.read("radius", |json| {
                number_in(json, "a radius", RING_RADII_TILES)
            })?;
            Sign::Ring {
                centre: read_point(value)?,
                radius: radius.unwrap_or(USUAL_RING_RADIUS_TILES),
            }
        }
    };
    let text = event.read("text", Json::text)?.unwrap_or_default().into();
    Ok(Cue::Sign {
        sign,
        text,
        ticks: ticks.unwrap_or(USUAL_SIGN_TICKS),
    })
}

fn number_in(json: Json<'_>, what: &str, range: RangeInclusive<f64>) -> Result<f64, ParseError> {
    let number = json.number()?;
    if !range.contains(&number) {
        return Err(json.error(format!(
            "{what} is from {} to {}",
            range.start(),
            range.end()
        )));
    }
    Ok(number)
}

/// The keys of a cue, each with its value as JSON.
pub(super) fn cue_entries(cue: &Cue) -> Vec<(&'static str, String)> {
    match cue {
        Cue::Camera { area: shown, ticks } => {
            vec![("camera", area(*shown)), ("ticks", ticks.to_string())]
        }
        Cue::Pace { pace, ticks } => vec![("pace", pace.to_string()), ("ticks", ticks.to_string())],
        Cue::Hold { seconds } => vec![("hold", seconds.to_string())],
        Cue::Sign { sign, text, ticks } => {
            let mut entries = match *sign {
                Sign::Arrow { tail, tip } => vec![("arrow", list([tail, tip].map(point)))],
                Sign::Ring { centre, radius } => {
                    vec![("ring", point(centre)), ("radius", radius.to_string())]
                }
            };
            entries.extend((!text.is_empty()).then(|| ("text", quoted(text))));
            entries.push(("ticks", ticks.to_string()));
            entries
        }
    }
}

pub(super) fn read_clip(json: Json<'_>) -> Result<ClipSettings, ParseError> {
    let mut block = json.object()?.allow(&[
        "from",
        "ticks",
        "size",
        "fps",
        "speed",
        "shading",
        "basins",
        "plot",
        "show",
        "hide",
        "text_scale",
        "colour_blind",
        "drawing",
    ])?;
    let usual = ClipSettings::default();
    let read_part = |json: Json<'_>| json.variant::<Part>("part of the picture");
    let mut parts = usual.parts;
    parts.extend(block.read_each("show", read_part)?);
    for hidden in block.read_each("hide", read_part)? {
        parts.remove(&hidden);
    }
    let settings = ClipSettings {
        first_tick: block.read("from", Json::whole)?.unwrap_or(0),
        ticks: block.require("ticks")?.whole()?,
        size: block
            .read("size", |json| json.tuple("[width, height]", Json::whole))?
            .unwrap_or(usual.size),
        fps: block.read("fps", Json::whole)?.unwrap_or(usual.fps),
        speed: block.read("speed", Json::number)?.unwrap_or(usual.speed),
        shading: block
            .read("shading", |json| json.variant("shading"))?
            .unwrap_or_default(),
        basin_shading: block
            .read("basins", |json| json.variant("way to draw basins"))?
            .unwrap_or_default(),
        plot: block.read("plot", |json| json.variant("quantity"))?,
        parts,
        text_scale: block
            .read("text_scale", Json::number)?
            .unwrap_or(usual.text_scale),
        colour_blind: block.read("colour_blind", Json::flag)?.unwrap_or(false),
        shows_drawing: block.read("drawing", Json::flag)?.unwrap_or(false),
    };
    settings.check().map_err(|why| json.error(why))?;
    Ok(settings)
}

/// Leaves out what is as usual.
pub(super) fn clip(settings: &ClipSettings) -> String {
    let entries = |settings: &ClipSettings| {
        let names = |parts: Vec<&Part>| list(parts.iter().map(|part| quoted(part.name())));
        [
            ("from", settings.first_tick.to_string()),
            ("ticks", settings.ticks.to_string()),
            ("size", list(settings.size)),
            ("fps", settings.fps.to_string()),
            ("speed", settings.speed.to_string()),
            ("shading", quoted(settings.shading.name())),
            ("basins", quoted(settings.basin_shading.name())),
            (
                "plot",
                settings
                    .plot
                    .map_or_else(String::new, |plot| quoted(plot.name())),
            ),
            (
                "show",
                names(settings.parts.difference(&Part::usual()).collect()),
            ),
            (
                "hide",
                names(Part::usual().difference(&settings.parts).collect()),
            ),
            ("text_scale", settings.text_scale.to_string()),
            ("colour_blind", settings.colour_blind.to_string()),
            ("drawing", settings.shows_drawing.to_string()),
        ]
    };
    let usual = entries(&ClipSettings::default());
    object(
        entries(settings)
            .into_iter()
            .filter(|entry| entry.0 == "ticks" || !usual.contains(entry)),
    )
}
