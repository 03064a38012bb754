//! Toasts are the short messages that appear over the map, and go by themselves or on a click.

use crate::geometry::{Area, Tile};
use crate::runner::Attempt;
use crate::sim::EditError;

const MAX_TOASTS: usize = 4;
const SHORT_LIFE_S: f64 = 7.0;
const LONG_LIFE_S: f64 = 14.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToastKind {
    Info,
    Warning,
    /// Why an edit was not made. Only the latest is shown, since a drag can cause many.
    Refusal,
    /// Stays until it is dismissed.
    Error,
}

impl ToastKind {
    fn life_s(self) -> f64 {
        match self {
            Self::Info | Self::Refusal => SHORT_LIFE_S,
            Self::Warning => LONG_LIFE_S,
            Self::Error => f64::INFINITY,
        }
    }
}

pub(crate) struct Toast {
    pub kind: ToastKind,
    pub text: String,
    /// The tiles to point at on the map.
    tiles: Vec<Tile>,
    /// Where something was refused.
    refused: Vec<Area>,
    /// When it goes, on egui's clock. Its life starts in the frame that first shows it.
    expires_s: Option<f64>,
}

/// The toasts that are up, oldest first.
#[derive(Default)]
pub(crate) struct Toasts(Vec<Toast>);

impl Toasts {
    pub fn info(&mut self, text: impl Into<String>) {
        self.push(ToastKind::Info, text.into(), &[]);
    }

    pub fn warning(&mut self, text: impl Into<String>) {
        self.push(ToastKind::Warning, text.into(), &[]);
    }

    pub fn error(&mut self, text: impl Into<String>) {
        self.push(ToastKind::Error, text.into(), &[]);
    }

    /// Says that a change was not made, and points at the cause.
    pub fn refused(&mut self, attempt: Attempt, cause: &EditError, places: Vec<Area>) {
        let text = match attempt {
            Attempt::Edit => cause.to_string(),
            Attempt::Gesture => format!("Nothing was changed: {cause}"),
            Attempt::Paste => format!("Nothing was built: {cause}. Shift+click builds what fits"),
            Attempt::Delete => format!("Nothing was removed: {cause}"),
            Attempt::Cut => format!("Nothing was cut: {cause}"),
            Attempt::Transform => {
                format!("Nothing was turned: {cause}. Or cut it, turn it and paste it")
            }
            Attempt::Feed => format!("Nothing was fed: {cause}"),
        };
        self.push_refusal(text, cause, places);
    }

    /// Says how much of a paste was built, and points at the first thing in the way of the rest.
    pub fn pasted_in_part(&mut self, built: usize, left_out: Vec<Area>, cause: &EditError) {
        let all = built + left_out.len();
        let text = format!("Built {built} of {all}. The first that did not fit: {cause}");
        self.push_refusal(text, cause, left_out);
    }

    fn push_refusal(&mut self, text: String, cause: &EditError, places: Vec<Area>) {
        self.push(ToastKind::Refusal, text, cause.tiles());
        if let Some(toast) = self.0.last_mut() {
            toast.refused = places;
        }
    }

    fn push(&mut self, kind: ToastKind, text: String, tiles: &[Tile]) {
        let is_superseded = |old: &Toast| {
            old.text == text || (kind == ToastKind::Refusal && old.kind == ToastKind::Refusal)
        };
        self.0.retain(|old| !is_superseded(old));
        self.0.push(Toast {
            kind,
            text,
            tiles: tiles.to_vec(),
            refused: Vec::new(),
            expires_s: None,
        });
        if self.0.len() > MAX_TOASTS {
            let oldest_passing = self.0.iter().position(|old| old.kind != ToastKind::Error);
            self.0.remove(oldest_passing.unwrap_or(0));
        }
    }

    pub fn all(&self) -> &[Toast] {
        &self.0
    }

    pub fn dismiss(&mut self, index: usize) {
        self.0.remove(index);
    }

    /// The tiles that refusals are pointing at.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.0.iter().flat_map(|toast| toast.tiles.iter().copied())
    }

    pub fn refused_places(&self) -> impl Iterator<Item = Area> {
        self.0
            .iter()
            .flat_map(|toast| toast.refused.iter().copied())
    }

    /// Drops those whose time is up, and returns the seconds until the next one's is.
    pub fn expire(&mut self, now_s: f64) -> Option<f64> {
        self.0.retain_mut(|toast| {
            let expires_s = toast.expires_s.get_or_insert(now_s + toast.kind.life_s());
            *expires_s > now_s
        });
        let expiries = self.0.iter().filter_map(|toast| toast.expires_s);
        let next_s = expiries.fold(f64::INFINITY, f64::min);
        next_s.is_finite().then_some(next_s - now_s)
    }
}
