//! Why a scene cannot be read. A message names the line, the cause and the fix.

use super::json::ParseError;
use crate::tuning::SettingError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("line {line}: {message}")]
    At { line: usize, message: String },
    /// Something is wrong with the file as a whole.
    #[error("{0}")]
    Whole(String),
    /// A constant that was given beside the file is wrong.
    #[error(transparent)]
    Setting(#[from] SettingError),
}

impl ReadError {
    /// Finds the line of an error in the text that was being read.
    pub(super) fn locate(error: ParseError, text: &str) -> Self {
        Self::At {
            line: error.line_in(text),
            message: error.message,
        }
    }

    /// Explains why a text is not JSON.
    pub(super) fn of_syntax(error: &serde_json::Error, text: &str) -> Self {
        let whole = |message: &str| Self::Whole(message.to_owned());
        let start = text.trim_start();
        if start.is_empty() {
            return whole("the file is empty; the least scene is {\"format\": 1}");
        }
        if start.starts_with("0e") {
            return whole(
                "this is a blueprint string, not a scene; bring it in with `fluidbox import`",
            );
        }
        if start.starts_with("fluidbox") {
            return whole(
                "this is a shared line, not a scene's file; bring it in with `fluidbox import`",
            );
        }
        let line = error.line();
        if error.is_eof() {
            let message = "the file is cut short, or a bracket, quote or comment is not closed";
            return Self::At {
                line,
                message: message.to_owned(),
            };
        }
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        let hint = syntax_hint(text.lines().nth(line.saturating_sub(1)).unwrap_or_default());
        let column = error.column();
        Self::At {
            line,
            message: format!("this is not JSON ({cause}, column {column}); {hint}"),
        }
    }
}

/// The likeliest fix for a line that is not JSON.
fn syntax_hint(line: &str) -> &'static str {
    let is_comma_in_number = |bytes: &[u8]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
    if line.starts_with("```") {
        "delete the ``` lines that were copied with it"
    } else if line.contains(['“', '”', '\'']) {
        "use straight double quotes"
    } else if line.as_bytes().windows(3).any(is_comma_in_number) {
        "check its commas, and write numbers as 1200 or 0.05"
    } else {
        "check its commas, quotes and brackets"
    }
}
