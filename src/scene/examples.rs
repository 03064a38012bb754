//! The scenes of `saves/`, which are the Examples menu and test fixtures at once.

use super::Scene;

pub(crate) struct Example {
    /// Its file in `saves/`, without `.json`.
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! examples {
    ($($name:literal),* $(,)?) => {
        &[$(Example { name: $name, text: include_str!(concat!("../../saves/", $name, ".json")) }),*]
    };
}

/// The first is the one that the window opens on.
pub(crate) const EXAMPLES: &[Example] = examples!["welcome"];

impl Example {
    pub fn open(&self) -> Scene {
        Scene::read(self.text.to_owned(), &[]).expect("the examples are valid").scene
    }

    /// Its title and its line on what to watch, read without building it.
    pub fn heading(&self) -> (String, String) {
        #[derive(serde::Deserialize)]
        struct Heading {
            title: String,
            about: String,
        }
        let Heading { title, about } = serde_json::from_str(self.text).expect("the examples have a title and an about");
        (title, about)
    }
}
