//! A book's pages as a list to choose from, each with a picture and what it makes.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use egui::accesskit::Role;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, FontId, Label, Mesh, Painter, Rect, RichText, ScrollArea, Sense, TextEdit, Ui, Vec2,
    WidgetInfo, vec2,
};

use crate::blueprint::{BookIndex, Cell, Preview};
use crate::phrases::{count, matches_search};
use crate::ui::state::jobs::{Jobs, Listing};
use crate::ui::theme;
use crate::ui::widgets::text;

const THUMBNAIL_SIDE: f32 = Preview::SIDE as f32;
const ROW_HEIGHT: f32 = THUMBNAIL_SIDE + 6.0;

pub(super) struct Book {
    /// Its first page is the book itself.
    pub index: Arc<BookIndex>,
    /// One for each page. A job fills them in, and stops if the book is dropped.
    previews: Arc<[OnceLock<Preview>]>,
    /// For each page, the titles of the inner books that it is in.
    chapters: Vec<String>,
    search: String,
    only_with_pipes: bool,
}

impl Book {
    pub fn new(index: Arc<BookIndex>, jobs: &mut Jobs) -> Self {
        let previews: Arc<[OnceLock<Preview>]> =
            index.pages.iter().map(|_| OnceLock::new()).collect();
        let wanted = Arc::downgrade(&previews);
        let book = index.clone();
        jobs.spawn(Listing::Hidden, move |_| {
            let mut pages = Vec::from_iter(0..book.pages.len());
            pages.sort_by_key(|&page| book.pages[page].pipes == 0);
            for page in pages {
                let Some(previews) = wanted.upgrade() else {
                    return;
                };
                previews[page].get_or_init(|| {
                    book.import(page)
                        .map(|import| Preview::of(&import.stamp))
                        .unwrap_or_default()
                });
            }
        });
        Self {
            only_with_pipes: index.pages[0].pipes > 0,
            chapters: chapters(&index),
            index,
            previews,
            search: String::new(),
        }
    }

    /// Returns the index of the page that was clicked.
    pub fn show(&mut self, ui: &mut Ui) -> Option<usize> {
        ui.add_space(4.0);
        ui.add(Label::new(RichText::new(self.index.pages[0].title()).strong()).truncate());
        ui.add(
            TextEdit::singleline(&mut self.search)
                .hint_text("Search titles and products")
                .desired_width(f32::INFINITY),
        );
        let listed = self.listed_pages();
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.only_with_pipes, "Only pages with pipes")
                .on_hover_text("Hide the pages that have none");
            text::hint(ui, count(listed.len(), "page"));
        });
        if self.previews.iter().any(|preview| preview.get().is_none()) {
            ui.ctx().request_repaint_after(Duration::from_millis(200));
        }
        let mut clicked = None;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            listed.len(),
            |ui, visible| {
                for &page in &listed[visible] {
                    if self.row(ui, page) {
                        clicked = Some(page);
                    }
                }
            },
        );
        clicked
    }

    fn products(&self, page: usize) -> String {
        self.previews[page]
            .get()
            .map(|preview| preview.products.join(", "))
            .unwrap_or_default()
    }

    fn listed_pages(&self) -> Vec<usize> {
        let is_listed = |&index: &usize| {
            let page = &self.index.pages[index];
            let words = || {
                format!(
                    "{} {} {}",
                    page.title(),
                    self.chapters[index],
                    self.products(index)
                )
            };
            page.is_blueprint()
                && (page.pipes > 0 || !self.only_with_pipes)
                && (self.search.is_empty() || matches_search(&words(), &self.search))
        };
        (0..self.index.pages.len()).filter(is_listed).collect()
    }

    /// Returns whether it was clicked.
    fn row(&self, ui: &mut Ui, index: usize) -> bool {
        let page = &self.index.pages[index];
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, page.title()));
        let painter = ui.painter();
        if response.hovered() {
            painter.rect_filled(rect, 4.0, ui.visuals().widgets.hovered.bg_fill);
        }
        let thumbnail =
            Rect::from_min_size(rect.min + Vec2::splat(3.0), Vec2::splat(THUMBNAIL_SIDE));
        paint_thumbnail(painter, thumbnail, self.previews[index].get());
        let products = self.products(index);
        let makes = if products.is_empty() {
            String::new()
        } else {
            format!("Makes {products}")
        };
        let about = format!("{}{}", self.chapters[index], count(page.pipes, "pipe"));
        let mut corner = thumbnail.right_top() + vec2(8.0, 3.0);
        for (line, size, colour) in [
            (page.title(), 13.0, Color32::WHITE),
            (&makes, 12.0, theme::ACCENT),
            (&about, 11.0, theme::DIM),
        ] {
            let wrap = TextWrapping::truncate_at_width(rect.right() - corner.x - 8.0);
            let galley = painter.layout_job(LayoutJob {
                wrap,
                ..LayoutJob::simple_singleline(line.to_owned(), FontId::proportional(size), colour)
            });
            painter.galley(corner, galley, colour);
            corner.y += size + 4.0;
        }
        response
            .on_hover_text(format!(
                "{}\n{makes}\nClick to pick up page {}",
                page.title(),
                page.position()
            ))
            .clicked()
    }
}

fn chapters(index: &BookIndex) -> Vec<String> {
    // A book's pages follow it directly, and lie deeper than it does.
    let mut around: Vec<&str> = Vec::new();
    let mut chapters = Vec::new();
    for page in &index.pages {
        around.truncate(page.path.len());
        chapters.push(
            around
                .iter()
                .skip(1)
                .flat_map(|title| [title, " / "])
                .collect(),
        );
        around.push(page.title());
    }
    chapters
}

/// Each run of equal cells in a row is one rectangle.
fn paint_thumbnail(painter: &Painter, rect: Rect, preview: Option<&Preview>) {
    painter.rect_filled(rect, 3.0, theme::WELL);
    let mut mesh = Mesh::default();
    for (y, row) in preview
        .iter()
        .flat_map(|preview| preview.cells.chunks(Preview::SIDE))
        .enumerate()
    {
        let mut corner = rect.min.round() + vec2(0.0, y as f32);
        for run in row.chunk_by(|a, b| a == b) {
            let size = vec2(run.len() as f32, 1.0);
            let colour = match run[0] {
                Cell::Ground => Color32::TRANSPARENT,
                Cell::Other => Color32::from_rgb(58, 65, 78),
                Cell::Pipe => theme::ACCENT,
                Cell::Machine => Color32::from_rgb(110, 190, 140),
            };
            mesh.add_colored_rect(Rect::from_min_size(corner, size), colour);
            corner.x += size.x;
        }
    }
    painter.add(mesh);
}
