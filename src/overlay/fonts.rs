//! Text in any script, from the fonts of the system.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use egui::epaint::ClippedShape;
use egui::epaint::text::MissingGlyphPolicy;
use egui::{Context, FontId, Shape};
use egui_system_font_provider::SystemFontProvider;

/// Lets a context fall back on the system's fonts for letters that its own lack.
pub(crate) fn install(ctx: &Context) {
    // Listing the fonts takes a while, so it is done once.
    static PROVIDER: LazyLock<Arc<SystemFontProvider>> = LazyLock::new(Arc::default);
    ctx.add_font_provider(PROVIDER.clone());
    ctx.set_missing_glyph_policy(MissingGlyphPolicy::Tofu);
}

/// Watches what is painted for letters that no font has.
#[derive(Default)]
pub(crate) struct MissingLetters {
    checked: BTreeSet<char>,
}

impl MissingLetters {
    /// Returns a warning if these shapes have such letters, unless they have been warned of.
    pub fn check(&mut self, ctx: &Context, shapes: &[ClippedShape]) -> Option<String> {
        const MAX_NAMED: usize = 3;
        let mut missing = Vec::new();
        for clipped in shapes {
            let Shape::Text(text) = &clipped.shape else {
                continue;
            };
            let is_letter = |letter: &char| {
                !letter.is_ascii() && !letter.is_whitespace() && !is_invisible(*letter)
            };
            for letter in text.galley.text().chars().filter(is_letter) {
                if self.checked.insert(letter)
                    && !ctx.fonts_mut(|fonts| fonts.has_glyph(&FontId::default(), letter))
                {
                    missing.push(format!("U+{:04X}", u32::from(letter)));
                }
            }
        }
        (!missing.is_empty()).then(|| {
            format!(
                "no font on this system has {}, so boxes stand in their place. Install a font for that script, such as one \
                 of Noto (on Debian or Ubuntu, `apt install fonts-noto-cjk fonts-noto-core`)",
                crate::phrases::short_list(missing.into_iter(), MAX_NAMED)
            )
        })
    }
}

/// Joiners, marks of direction and variation selectors have no picture in any font.
fn is_invisible(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}
