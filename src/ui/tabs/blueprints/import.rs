//! Bringing in what was pasted or opened: reading it, choosing a page if it is a book, and summing it up.

use std::sync::Arc;

use egui::{ScrollArea, Ui};

use super::book::Book;
use super::part::SharedPart;
use super::summary::Summary;
use crate::blueprint::{self, BookIndex, Extent, Import, Shared};
use crate::ui::commands::action::{EditAction, FileAction};
use crate::ui::commands::request::Origin;
use crate::ui::state::client::Client;
use crate::ui::state::hand::Hand;
use crate::ui::state::jobs::{Jobs, Listing, Tasks};
use crate::ui::state::tabs::SideTab;
use crate::ui::tabs::context::TabContext;
use crate::ui::widgets::buttons::{action_button, button};
use crate::ui::widgets::text;

const READING: Listing = Listing::Shown("Reading the blueprint");

/// The import that is under way. A book waits behind the summary of its page.
#[derive(Default)]
pub(crate) struct Importer {
    reading: Tasks<anyhow::Result<Read>>,
    book: Option<Book>,
    summary: Option<Summary>,
    part: Option<SharedPart>,
}

/// What a text or a page turned out to hold.
enum Read {
    Book(Arc<BookIndex>),
    Blueprint(Box<Import>),
    Shared(Box<Shared>),
}

impl Importer {
    /// Starts on text that was pasted, opened or dropped.
    pub fn start(&mut self, text: String, jobs: &mut Jobs) {
        self.book = None;
        self.reading.supersede(jobs.spawn(READING, move |_| {
            if let Some(shared) = blueprint::read_shared(&text) {
                return Ok(Read::Shared(Box::new(shared?)));
            }
            let book = BookIndex::read(&text)?;
            match book.choose(None) {
                Ok(only_page) => read_page(&book, only_page),
                Err(_) => Ok(Read::Book(Arc::new(book))),
            }
        }));
    }

    /// Call once the blueprint has been opened as a scene of its own. Returns the report of its feed, if it got one.
    pub fn note_opened_alone(&mut self, client: &Client) -> Option<String> {
        self.summary.as_mut()?.note_opened_alone(client)
    }

    pub fn note_fed(&mut self, report: &str) {
        if let Some(summary) = &mut self.summary {
            summary.note_fed(report);
        }
    }

    /// Takes up what has been read. Returns whether there is something new to show.
    pub(super) fn poll(&mut self, cx: &mut TabContext<'_>) -> bool {
        if let Some(summary) = &mut self.summary {
            summary.poll(cx);
        }
        let Some(read) = self.reading.take_results().pop() else {
            return false;
        };
        match read {
            Ok(Read::Shared(shared)) if shared.extent == Extent::Scene => {
                let warnings = shared.opened.warnings;
                cx.requests
                    .open_scene(shared.opened.scene, Origin::Shared { warnings });
                return false;
            }
            Ok(Read::Shared(shared)) => {
                self.summary = None;
                self.part
                    .insert(SharedPart(shared.opened.scene))
                    .pick_up(cx);
            }
            Ok(Read::Book(book)) => {
                *self = Self {
                    book: Some(Book::new(book, cx.jobs)),
                    ..Self::default()
                };
                // A page has to be chosen, and a presentation hides the panel for that.
                cx.view.presenting = false;
            }
            Ok(Read::Blueprint(import)) => {
                self.part = None;
                self.summary
                    .insert(Summary::new(*import, cx.client))
                    .pick_up(cx.editor, cx.view);
            }
            Err(error) => {
                cx.toasts.warning(error.to_string());
                return false;
            }
        }
        cx.view.tabs.open_side(SideTab::Blueprint);
        true
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut TabContext<'_>) {
        if let Some(summary) = &mut self.summary {
            let goes_back =
                self.book.is_some() && button(ui, "Back to the book", "Choose another page");
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| summary.show(ui, cx));
            if goes_back {
                cx.editor.hand = Hand::Empty;
                self.summary = None;
            }
        } else if let Some(part) = &self.part {
            part.show(ui, cx);
        } else if let Some(book) = &mut self.book {
            if let Some(page) = book.show(ui) {
                let book = book.index.clone();
                self.reading
                    .supersede(cx.jobs.spawn(READING, move |_| read_page(&book, page)));
            }
        } else {
            text::section(ui, "Nothing yet");
            ui.label("In the game, open a blueprint or a book and click Export to string. Then paste it here. A line that someone has shared will do too.");
            ui.horizontal(|ui| {
                action_button(ui, cx.requests, EditAction::Paste);
                action_button(ui, cx.requests, FileAction::Open);
            });
        }
    }
}

fn read_page(book: &BookIndex, page: usize) -> anyhow::Result<Read> {
    Ok(Read::Blueprint(Box::new(book.import(page)?)))
}
