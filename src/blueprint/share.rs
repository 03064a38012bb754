//! A shared line: a scene, or a part of one, as one word that survives a forum or a chat.
//!
//! It is a prefix and then the scene's file, packed as a blueprint string is. So it is found among other words, and
//! is forgiven the same wrapping and held to the same limits.

use super::codec;
use super::error::{Error, MAX_PARTS, MAX_UNPACKED_BYTES};
use crate::format::{self, OpenedScene};

/// What a line holds, which decides what pasting it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// It opens in place of the scene.
    Scene,
    /// It is held, ready to be built.
    Part,
}

impl Extent {
    fn prefix(self) -> &'static str {
        match self {
            Self::Scene => "fluidbox:",
            Self::Part => "fluidbox-part:",
        }
    }
}

pub(crate) struct Shared {
    pub opened: OpenedScene,
    pub extent: Extent,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ShareError {
    #[error("the shared line is cut short; copy it again, to its very end")]
    CutShort,
    #[error("the shared line is damaged: characters are changed or missing; copy it again")]
    Damaged,
    #[error(
        "a shared line holds at most 256 MiB of scene and 8 million entities; send the scene's file instead"
    )]
    TooLarge,
    #[error("the scene in the shared line cannot be opened: {0}")]
    Scene(String),
}

/// Packs the text of a scene's file.
pub(crate) fn share(scene_text: &str, extent: Extent) -> Result<String, ShareError> {
    check_size(scene_text)?;
    Ok(extent.prefix().to_owned() + &codec::pack(scene_text.as_bytes()))
}

/// Returns `None` if the text has no shared line in it.
pub(crate) fn read_shared(text: &str) -> Option<Result<Shared, ShareError>> {
    let find = |extent: Extent| Some((extent, codec::unpack_after(extent.prefix(), text)?));
    let (extent, unpacked) = find(Extent::Scene).or_else(|| find(Extent::Part))?;
    Some(open(unpacked).map(|opened| Shared { opened, extent }))
}

fn open(unpacked: Result<Vec<u8>, Error>) -> Result<OpenedScene, ShareError> {
    let bytes = unpacked.map_err(|error| match error {
        Error::CutShort => ShareError::CutShort,
        Error::TooLarge => ShareError::TooLarge,
        _ => ShareError::Damaged,
    })?;
    let text = format::decode(bytes).map_err(ShareError::Scene)?;
    check_size(&text)?;
    format::read_scene(text, &[]).map_err(|error| ShareError::Scene(error.to_string()))
}

fn check_size(scene_text: &str) -> Result<(), ShareError> {
    if scene_text.len() > MAX_UNPACKED_BYTES || scene_text.matches("\"kind\"").count() > MAX_PARTS {
        return Err(ShareError::TooLarge);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Extent, read_shared, share};
    use crate::keyed::Key;

    const SCENE: &str = r#"{"format": 1, "entities": [{"kind": "pipe", "at": [0, 0]}]}"#;

    #[test]
    fn a_line_is_found_after_words_that_look_like_one() {
        let line = share(SCENE, Extent::Scene).unwrap();
        for words in [
            "New in fluidbox: 0.4 shares lines. Try ",
            "fluidbox:0.4 has ",
            "> `",
        ] {
            let shared = read_shared(&format!("{words}{line}`")).unwrap().unwrap();
            assert_eq!(shared.opened.scene.sim().world().len(), 1, "{words}");
        }
        assert!(
            read_shared("Made with fluidbox: 0eNqrVkrKKU0tKMrMK1GyqlbKLEnNVbJCEqutBQDZSgyK")
                .is_none()
        );
    }

    #[test]
    fn a_damaged_line_is_refused_or_gives_its_scene() {
        let line = share(SCENE, Extent::Scene).unwrap();
        let mut refused = 0;
        for key in (0..2000).map(Key::new) {
            let mut bytes = line.clone().into_bytes();
            let place = key.bits() as usize % bytes.len();
            match key.with(1).bits() % 3 {
                0 => bytes.truncate(place),
                1 => _ = bytes.remove(place),
                _ => bytes[place] = key.with(2).bits() as u8 & 0x7f,
            }
            match read_shared(&String::from_utf8(bytes).unwrap()) {
                Some(Ok(shared)) => assert_eq!(shared.opened.scene.sim().world().len(), 1),
                _ => refused += 1,
            }
        }
        assert!(refused > 1500, "{refused}");
    }
}
