//! Everything the user can ask for by name. One table gives the menus, the shortcuts and the help.
//!
//! Actions are grouped by the part of the interface that performs them, so that each performer
//! matches on its own group with no wildcard and a new action cannot be forgotten.

use egui::{Key, KeyboardShortcut, Modifiers};

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

/// One row of the table.
struct Row {
    label: &'static str,
    /// The first is the one that is shown.
    shortcuts: &'static [KeyboardShortcut],
    help: &'static str,
}

/// Defines an enum for each group, and [`Action`] over them all. A row is
/// `Variant: "label", [shortcuts], "help";`.
macro_rules! actions {
    ($(
        $(#[$doc:meta])*
        $group:ident($enum:ident) {
            $($name:ident: $label:literal, [$($modifiers:ident $key:ident),*], $help:literal;)*
        }
    )*) => {
        /// Any action. Each group converts into this with `into()`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Action { $($group($enum)),* }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub(crate) enum $enum { $($name),* }

            impl From<$enum> for Action {
                fn from(action: $enum) -> Self {
                    Self::$group(action)
                }
            }
        )*

        impl Action {
            /// Every action, in the order of the table.
            pub const ALL: &[Self] = &[$($(Self::$group($enum::$name),)*)*];

            fn row(self) -> Row {
                match self {
                    $($(Self::$group($enum::$name) => Row {
                        label: $label,
                        shortcuts: const { &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] },
                        help: $help,
                    },)*)*
                }
            }
        }
    };
}

actions! {
    /// Performed by `document::files`.
    File(FileAction) {
        New: "New", [CTRL N], "Start an empty scene";
        Open: "Open…", [CTRL O], "Open a scene or a blueprint string";
        OpenByPath: "Open by path…", [CTRL_SHIFT O],
            "Type the path of a scene or a blueprint string";
        Save: "Save", [CTRL S], "Save this exact moment, with the marks still to come";
        SaveAs: "Save as…", [CTRL_SHIFT S], "Save this exact moment under another name";
        SaveReplay: "Save replay…", [],
            "Save the start and every mark, as a scene that replays the run";
        Screenshot: "Screenshot", [NONE F12], "Save the map as a PNG";
        Quit: "Quit", [CTRL Q], "Close Fluidbox";
    }

    /// Performed by `commands::edit`.
    Edit(EditAction) {
        Undo: "Undo", [CTRL Z], "Take back the last gesture, as if it had never been made";
        Redo: "Redo", [CTRL Y, CTRL_SHIFT Z], "Make the last undone gesture again";
        Copy: "Copy", [CTRL C], "Copy the selection, or drag over an area to copy. It can be pasted in any window";
        Cut: "Cut", [CTRL X], "Cut the selection, or drag over an area to cut";
        Paste: "Paste", [CTRL V], "Take what was copied, a blueprint string or a shared line from the clipboard";
        SelectAll: "Select all", [CTRL A], "Select the whole build";
        Delete: "Delete", [NONE Delete, NONE Backspace], "Remove the selection";
        Rotate: "Rotate", [NONE R], "Turn what is held, pointed at or selected clockwise";
        RotateBack: "Rotate back", [SHIFT R], "Turn it anticlockwise";
        FlipHorizontal: "Flip horizontally", [NONE H],
            "Swap east and west in what is held or selected";
        FlipVertical: "Flip vertically", [NONE V],
            "Swap north and south in what is held or selected";
        Pick: "Pick or put down", [NONE Q],
            "Hold a copy of what is under the cursor, or put down what is held";
        Deselect: "Deselect", [NONE Escape],
            "Put down what is held, clear the selection, or bring the panels back";
        Switch: "Open or shut", [NONE E], "Switch what is pointed at or selected on or off";
        Flush: "Flush", [],
            "Empty all that is joined to the selection, which frees it for another fluid";
        MakeNewest: "Make newest", [NONE N],
            "Move what is pointed at or selected to the end of the build order";
        ReverseOrder: "Reverse order", [],
            "Reverse the build order of the selection, or of everything";
        ShuffleOrder: "Shuffle order", [],
            "Shuffle the build order of the selection, or of everything";
        SweepOrder: "Sweep order", [],
            "Order the selection, or everything, in rows from the top left, as a blueprint lists it";
    }

    /// Performed by `commands::time`.
    Time(TimeAction) {
        Pause: "Pause or run", [NONE Space], "Pause, or run on";
        Step: "Step", [NONE Period], "Pause, and run one tick";
        StepBack: "Step back", [NONE Comma], "Pause, and go back one tick";
        Restart: "Restart", [NONE T], "Go back to the start, with your build in place and its pipes empty";
        ReplayDrawing: "Replay the drawing", [SHIFT T], "Go back to the start, and watch the build being drawn as you drew it";
        Slower: "Slower", [NONE OpenBracket], "Halve the speed";
        Faster: "Faster", [NONE CloseBracket], "Double the speed";
    }

    /// Performed by `commands::view`.
    View(ViewAction) {
        Fit: "Fit the scene", [NONE Home, NONE C], "Show the whole build";
        Overlay: "Alt mode", [], "Show or hide what is written on the map (Alt)";
        NextShading: "Next shading", [NONE O],
            "Colour by fluid, level, flow or system, or number the build order";
        Presentation: "Presentation", [NONE Tab], "Hide or show the panels";
        Larger: "Larger interface", [CTRL Plus, CTRL Equals], "Enlarge text and panels";
        Smaller: "Smaller interface", [CTRL Minus], "Shrink text and panels";
        UsualSize: "Usual interface size", [CTRL Num0],
            "Put text and panels back to their usual size";
    }

    /// Starts work in the background, on a copy of the scene.
    Job(JobAction) {
        Feed: "Feed", [], "Give every system the sources and drains that its machines need";
        Share: "Share", [CTRL_SHIFT C],
            "Copy one line that reproduces the selection or the scene, with its constants, when pasted in Fluidbox";
        RunUntilSteady: "Run until steady", [], "Skip ahead until the rates have settled";
    }

    /// Performed by `commands::tabs`. Asking for a tab that is open goes back from it.
    Tab(TabAction) {
        Production: "Production", [NONE F], "What the build makes, what holds it back, and the fixes";
        Tuning: "Tuning", [], "The solver and its constants";
        Compare: "Compare", [NONE P], "Split the view into panes that differ in solver, constants or build order";
        Blueprint: "Blueprint", [], "Bring a build in from the game, or copy one out";
        Export: "Export blueprint…", [CTRL E], "Copy the selection or the scene as a Factorio blueprint string";
        Clip: "Clip", [CTRL R], "Direct, preview and record a video";
        Plot: "Plot", [NONE G], "What the probes have read over the whole run";
        Marks: "Marks", [NONE M], "List, move, delete and schedule the edits on the timeline";
        TuningBench: "Tuning bench", [NONE B],
            "Throughput, surges, goals and a report card for these constants, and handing them over";
        RuleEditor: "Flow rule", [NONE U], "Write a solver of your own, as a formula";
        OrderStudy: "Is it the order?", [], "Run the scene in many build orders and show each probe's range";
        NextTick: "Next tick", [], "What each link of the selected entity will do, term by term";
    }
    /// Opens something over the map.
    Popup(PopupAction) {
        BuildMenu: "Build menu", [NONE Slash, CTRL F], "Search all machines and recipes";
        Keys: "Keys", [NONE F1], "List every key";
    }
    /// Performed by `commands::clip`.
    Clip(ClipAction) {
        KeepView: "Keep this view here", [NONE K], "The clip's camera moves to what the map shows, and arrives at this tick";
        Preview: "Preview", [NONE L], "Show the clip in place of the map; Space plays it";
    }
}

impl Action {
    /// The action that a key asks for while these modifiers are held.
    pub fn for_key(key: Key, held: Modifiers) -> Option<Self> {
        let find = |modifiers_match: fn(&Modifiers, Modifiers) -> bool| {
            Self::ALL.iter().copied().find(|action| {
                action.row().shortcuts.iter().any(|shortcut| {
                    shortcut.logical_key == key && modifiers_match(&held, shortcut.modifiers)
                })
            })
        };
        // On many keyboards a sign needs Shift, so an extra Shift is forgiven if nothing else fits.
        find(Modifiers::matches_exact).or_else(|| find(Modifiers::matches_logically))
    }

    pub fn label(self) -> &'static str {
        self.row().label
    }

    pub fn help(self) -> &'static str {
        self.row().help
    }

    /// Whether holding its key down performs it again and again.
    pub fn repeats(self) -> bool {
        matches!(
            self,
            Self::Time(TimeAction::Step | TimeAction::StepBack)
                | Self::Edit(EditAction::Undo | EditAction::Redo)
                | Self::View(ViewAction::Larger | ViewAction::Smaller)
        )
    }

    /// Whether it decides what to do by looking at the snapshot or the selection.
    pub fn reads_the_scene(self) -> bool {
        let is_history = matches!(self, Self::Edit(EditAction::Undo | EditAction::Redo));
        matches!(self, Self::Edit(_)) && !is_history
    }

    /// Its shortcut as this system writes it, if it has one.
    pub fn shortcut_text(self, ctx: &egui::Context) -> Option<String> {
        let shortcut = self.row().shortcuts.first()?;
        let text = ctx.format_shortcut(shortcut);
        let key = shortcut.logical_key;
        // "[" reads better than "OpenBracket", but the font lacks the symbols beyond ASCII.
        if key.symbol_or_name().is_ascii() {
            Some(text.replace(key.name(), key.symbol_or_name()))
        } else {
            Some(text)
        }
    }

    pub fn tooltip(self, ctx: &egui::Context) -> String {
        match self.shortcut_text(ctx) {
            Some(shortcut) => format!("{} ({shortcut})", self.help()),
            None => self.help().to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shortcut_reaches_its_own_action() {
        for &action in Action::ALL {
            for shortcut in action.row().shortcuts {
                assert_eq!(
                    Action::for_key(shortcut.logical_key, shortcut.modifiers),
                    Some(action)
                );
            }
        }
    }
}
