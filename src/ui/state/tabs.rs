//! The tabs of the side panel and of the bottom panel, and which of them are open.

use crate::scene::Scene;
use crate::storage::PanelPreferences;
use crate::tuning::pipes::Solver;

/// The names that `strum` gives are those in the preferences.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum SideTab {
    Production,
    #[default]
    Tuning,
    Compare,
    Blueprint,
    Clip,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray, strum::IntoStaticStr, strum::EnumString,
)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum BottomTab {
    Plot,
    Marks,
    Bench,
    Rule,
    Order,
    NextTick,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OpenTabs {
    pub side: SideTab,
    /// What the side panel goes back to when the key of its tab is pressed again.
    last_side: SideTab,
    /// `None` folds the panel away.
    pub bottom: Option<BottomTab>,
}

impl OpenTabs {
    pub fn remembered(preferences: &PanelPreferences) -> Self {
        Self {
            side: preferences.side_tab.parse().unwrap_or_default(),
            last_side: SideTab::default(),
            bottom: preferences
                .bottom_tab
                .as_ref()
                .map_or(Some(BottomTab::Plot), |name| name.parse().ok()),
        }
    }

    pub fn remember(self, preferences: &mut PanelPreferences) {
        preferences.side_tab = <&str>::from(self.side).to_owned();
        preferences.bottom_tab = Some(self.bottom.map_or("", <&str>::from).to_owned());
    }

    pub fn open_side(&mut self, tab: SideTab) {
        if self.side != tab {
            self.last_side = std::mem::replace(&mut self.side, tab);
        }
    }

    pub fn toggle_side(&mut self, tab: SideTab) {
        self.open_side(if self.side == tab {
            self.last_side
        } else {
            tab
        });
    }

    pub fn toggle_bottom(&mut self, tab: BottomTab) {
        self.bottom = (self.bottom != Some(tab)).then_some(tab);
    }

    /// Opens the tabs that an example is about.
    pub fn suit(&mut self, scene: &Scene) {
        let sim = scene.sim();
        let has_machines = sim
            .world()
            .all()
            .any(|standing| standing.entity.model.recipe().is_some());
        self.open_side(match scene.clip {
            Some(_) => SideTab::Clip,
            None if has_machines => SideTab::Production,
            None => SideTab::Tuning,
        });
        self.bottom = Some(if sim.solver() == Solver::Rule {
            BottomTab::Rule
        } else {
            BottomTab::Plot
        });
    }
}
