//! The frames that float over the map: cards and questions.

use egui::{Context, Frame, Id, Modal, Shadow, Ui};

use super::text;

/// The frame of something small that has no title, such as a toast.
pub(crate) fn card(ui: &Ui) -> Frame {
    Frame::popup(ui.style())
        .inner_margin(8)
        .shadow(Shadow::NONE)
}

/// One of the buttons under a question.
pub(crate) struct AnswerButton<T> {
    answer: T,
    label: &'static str,
    help: &'static str,
}

impl<T> AnswerButton<T> {
    pub const fn new(answer: T, label: &'static str, help: &'static str) -> Self {
        Self {
            answer,
            label,
            help,
        }
    }
}

/// Blocks the window with a question. Returns the answer in the frame that it is given. Escape,
/// or a click outside, gives the last.
pub(crate) fn question<T: Copy>(
    ctx: &Context,
    title: &str,
    detail: &str,
    buttons: &[AnswerButton<T>],
) -> Option<T> {
    let mut answer = None;
    let modal = Modal::new(Id::unique(("question", title))).show(ctx, |ui| {
        ui.heading(title);
        text::hint(ui, detail);
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            for button in buttons {
                if ui.button(button.label).on_hover_text(button.help).clicked() {
                    answer = Some(button.answer);
                }
            }
        });
    });
    if answer.is_none() && modal.should_close() {
        return buttons.last().map(|button| button.answer);
    }
    answer
}
