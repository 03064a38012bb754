//! The scenes of `saves/`, which are the Examples menu and test fixtures at once.

#[cfg(test)]
mod tests;

use serde::Deserialize;

use crate::format::read_scene;
use crate::scene::Scene;

/// A scene that is embedded in the program.
pub(crate) struct Example {
    /// The name of its file in `saves/`, without `.json`.
    pub name: &'static str,
    pub group: Group,
    pub text: &'static str,
}

/// A heading in the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr)]
pub(crate) enum Group {
    Pipes,
    Combat,
    Basins,
}

impl Group {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// Lists the examples by group, and embeds the file of each.
macro_rules! examples {
    ($($group:ident: [$($name:literal),* $(,)?]),* $(,)?) => {
        &[$($(Example {
            name: $name,
            group: Group::$group,
            text: include_str!(concat!("../../saves/", $name, ".json")),
        }),*),*]
    };
}

/// Every example, in the order of the menu. The window opens on the first.
pub(crate) const EXAMPLES: &[Example] = examples! {
    Pipes: [
        "welcome",
        "refinery",
        "unfair-tee",
        "directed-tee",
        "unfair-refineries",
        "throughput-by-length",
        "undergrounds",
        "tank-balancing",
        "two-pumps",
        "water-hammer",
        "crude-against-steam",
        "own-rule",
        "forum-examples",
        "stuck-drop",
        "extent",
    ],
    Combat: ["starved-turret", "nuked-base", "flamethrower-wall"],
    Basins: ["dam-break", "sloshing", "weir", "grid-against-particles"],
};

impl Example {
    pub fn open(&self) -> Scene {
        read_scene(self.text.to_owned(), &[])
            .expect("the examples are valid")
            .scene
    }

    /// Its title and its line on what to watch, read without building it.
    pub fn heading(&self) -> (String, String) {
        #[derive(Deserialize)]
        struct Heading {
            title: String,
            about: String,
        }
        let Heading { title, about } =
            serde_json::from_str(self.text).expect("the examples have a title and an about");
        (title, about)
    }
}
