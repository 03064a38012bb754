//! From the bytes of a file to plain JSON, with every line keeping its number.

use super::error::ReadError;
use super::json::Json;

const NO_BREAK_SPACE: &str = "\u{a0}";

/// Decodes UTF-8, or whatever a byte-order mark announces. The error names the cause and the fix.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, String> {
    // UTF-16 pads each ASCII character with a zero byte, which is valid UTF-8 but never JSON.
    if matches!(bytes[..], [1..0x80, 0, ..] | [0, 1..0x80, ..]) {
        return Err("it is UTF-16 with no byte-order mark; save it as UTF-8".to_owned());
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let good_part = text.split(char::REPLACEMENT_CHARACTER).next();
        let line = good_part.unwrap_or_default().split('\n').count();
        let encoding = encoding.name();
        return Err(format!(
            "line {line} is not {encoding} text; save the file as UTF-8"
        ));
    }
    Ok(text.into_owned())
}

/// Blanks out what people add to JSON, and checks the syntax of the rest.
///
/// Comments, trailing commas and the no-break spaces of pasted text become spaces.
pub(super) fn to_plain_json(mut text: String) -> Result<String, ReadError> {
    // Only a line feed ends a comment, or counts as a line in a message.
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    let mut stripped = strip_comments(&mut text);
    if stripped.is_ok() && text.contains(NO_BREAK_SPACE) {
        // As a comment it is blanked between values, and survives inside a string.
        let as_comment = format!("/*{NO_BREAK_SPACE}*/");
        text = text.replace(NO_BREAK_SPACE, &as_comment);
        stripped = strip_comments(&mut text);
        text = text.replace(&as_comment, NO_BREAK_SPACE);
    }
    // The parser goes first, because its error has a line.
    if let Err(error) = Json::parse(&text) {
        return Err(ReadError::of_syntax(&error, &text));
    }
    match stripped {
        Ok(()) => Ok(text),
        Err(_) => Err(ReadError::Whole(
            "there is a / on its own; a comment starts with //".to_owned(),
        )),
    }
}

/// Blanks comments and trailing commas. It fails at a `/` that starts no comment.
fn strip_comments(text: &mut String) -> std::io::Result<()> {
    // The library also blanks the line feeds in a block comment, so they are put back after it.
    let mut line_feeds = Vec::new();
    if text.contains("/*") {
        line_feeds.extend(text.match_indices('\n').map(|(offset, _)| offset));
    }
    let stripped = json_strip_comments::strip(text);
    for offset in line_feeds {
        text.replace_range(offset..=offset, "\n");
    }
    stripped
}

/// Much of the world writes 1500 as "1.500". Returns a warning if a value in quotes could be meant so.
pub(super) fn warn_of_thousands_dots(text: &str) -> Option<String> {
    const KEYS_OF_TEXT: [&str; 6] = ["label", "text", "title", "about", "caption", "note"];
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let ambiguous_at = |(dot, _)| {
        let fraction = text
            .get(dot + 1..dot + 5)?
            .strip_suffix('"')
            .filter(|digits| is_digits(digits))?;
        let before = text[..dot].trim_end_matches(|c: char| c.is_ascii_digit());
        let whole = &text[before.len()..dot];
        let key = before
            .trim_end_matches('-')
            .strip_suffix('"')?
            .trim_end()
            .trim_end_matches(':')
            .trim_end();
        let is_text = key.rsplit('"').nth(1).is_some_and(|key| {
            KEYS_OF_TEXT
                .iter()
                .any(|text| key.eq_ignore_ascii_case(text))
        });
        ((1..=3).contains(&whole.len()) && !whole.starts_with('0') && !is_text)
            .then_some((dot, whole, fraction))
    };
    let mut ambiguous = text.match_indices('.').filter_map(ambiguous_at);
    let (dot, whole, fraction) = ambiguous.next()?;
    let more = match ambiguous.count() {
        0 => String::new(),
        count => format!(". The file has {count} more like it"),
    };
    let line = text[..dot].matches('\n').count() + 1;
    Some(format!(
        "line {line}: \"{whole}.{fraction}\" can be read two ways, and its dot is taken for a decimal point; for thousands write {whole}{fraction}{more}"
    ))
}
