//! The action of each tab, which gives it its label and its key.

use super::action::TabAction;
use crate::ui::state::tabs::{BottomTab, OpenTabs, SideTab};

pub(crate) fn of_side(tab: SideTab) -> TabAction {
    match tab {
        SideTab::Production => TabAction::Production,
        SideTab::Tuning => TabAction::Tuning,
        SideTab::Compare => TabAction::Compare,
        SideTab::Blueprint => TabAction::Blueprint,
        SideTab::Clip => TabAction::Clip,
    }
}

pub(crate) fn of_bottom(tab: BottomTab) -> TabAction {
    match tab {
        BottomTab::Plot => TabAction::Plot,
        BottomTab::Marks => TabAction::Marks,
        BottomTab::Bench => TabAction::TuningBench,
        BottomTab::Rule => TabAction::RuleEditor,
        BottomTab::Order => TabAction::OrderStudy,
        BottomTab::NextTick => TabAction::NextTick,
    }
}

pub(crate) fn perform(action: TabAction, tabs: &mut OpenTabs) {
    match action {
        TabAction::Production => tabs.toggle_side(SideTab::Production),
        TabAction::Tuning => tabs.toggle_side(SideTab::Tuning),
        TabAction::Compare => tabs.toggle_side(SideTab::Compare),
        TabAction::Blueprint => tabs.toggle_side(SideTab::Blueprint),
        TabAction::Export => tabs.open_side(SideTab::Blueprint),
        TabAction::Clip => tabs.toggle_side(SideTab::Clip),
        TabAction::Plot => tabs.toggle_bottom(BottomTab::Plot),
        TabAction::Marks => tabs.toggle_bottom(BottomTab::Marks),
        TabAction::TuningBench => tabs.toggle_bottom(BottomTab::Bench),
        TabAction::RuleEditor => tabs.toggle_bottom(BottomTab::Rule),
        TabAction::OrderStudy => tabs.toggle_bottom(BottomTab::Order),
        TabAction::NextTick => tabs.toggle_bottom(BottomTab::NextTick),
    }
}
