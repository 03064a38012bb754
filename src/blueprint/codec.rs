//! Packs and unpacks blueprint strings.
//!
//! A string is the digit `0` followed by the base64 of zlib-compressed JSON. It seldom arrives
//! clean: mail wraps it, forums quote it, and people paste the words around it too. So unpacking
//! searches the text for a string and skips the characters that such tools add. Plain JSON is
//! accepted as well.

use std::borrow::Cow;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD};
use flate2::write::ZlibEncoder;
use flate2::{Compression, Decompress, FlushDecompress, Status};

use super::error::{Error, MAX_UNPACKED_BYTES};

/// Decodes base64 that has lost its padding or was cut at any digit.
const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    NO_PAD.with_decode_allow_trailing_bits(true),
);
/// JSON longer than this is first measured and only then kept, so that a string that unpacks to
/// gigabytes is refused without taking that memory.
const MAX_UNMEASURED_BYTES: usize = 32 << 20;
/// How many likely starts are tried. A word, or a line of a wrapped string, may by chance begin as
/// a string does.
const MAX_ATTEMPTS: usize = 4;
/// The key that marks the JSON of a Fluidbox scene.
const SCENE_KEY: &str = "\"format\"";

pub(super) struct Unpacked<'a> {
    pub json: Cow<'a, [u8]>,
    /// Whether the text has another string after this one.
    pub more_follow: bool,
}

pub(super) fn pack(json: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    let packed = encoder
        .write_all(json)
        .and_then(|()| encoder.finish())
        .expect("writing to memory cannot fail");
    format!("0{}", STANDARD.encode(packed))
}

/// Whether a pasted or opened text is meant as a blueprint, even a damaged one. It reads only the
/// start, so it is quick on a text of any size.
pub(crate) fn looks_like_blueprint(text: &str) -> bool {
    const HEAD_BYTES: usize = 1 << 16;
    const KEYS: [&str; 3] = ["\"blueprint\"", "\"blueprint_book\"", "_planner\""];
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    if head.contains(SCENE_KEY) {
        return false;
    }
    KEYS.iter().any(|key| head.contains(key))
        || likely_starts(head).next().is_some()
        || is_mod_string(head)
}

/// The JSON of the first blueprint in a text.
pub(super) fn unpack(text: &str) -> Result<Unpacked<'_>, Error> {
    let text = text.trim_start_matches(is_filler);
    // Plain JSON is looked for first, because its description may quote a string.
    if let Some(start) = plain_json_start(text) {
        return plain_json(&text[start..]);
    }
    let mut first_error = None;
    for start in likely_starts(text).take(MAX_ATTEMPTS) {
        match unpack_base64(&text[start..]) {
            Err(error @ (Error::CutShort | Error::Damaged)) => {
                first_error.get_or_insert(error);
            }
            outcome => return outcome,
        }
    }
    if let Some(error) = first_error {
        return Err(error);
    }
    if text.starts_with('{') && !text.contains(SCENE_KEY) {
        // The parser can say best what is wrong with it.
        return plain_json(text);
    }
    Err(what_else_it_is(text))
}

/// The content of the first whole string that directly follows a prefix, or else what is wrong with the first.
/// Returns `None` if there is no string there.
pub(super) fn unpack_after(prefix: &str, text: &str) -> Option<Result<Vec<u8>, Error>> {
    /// Each try may read to the end of the text.
    const MAX_TRIES: usize = 8;
    let rests = text
        .match_indices(prefix)
        .map(|(offset, _)| &text[offset + prefix.len()..]);
    // A line may be wrapped after its prefix, but a space there is a sentence that goes on.
    let strings = rests.filter_map(|rest| rest.trim_start_matches(['\r', '\n']).strip_prefix('0'));
    let mut outcomes = strings
        .take(MAX_TRIES)
        .map(|base64| unpack_base64(base64).map(|unpacked| unpacked.json.into_owned()));
    let first = outcomes.next()?;
    Some(first.or_else(|error| outcomes.find(Result::is_ok).unwrap_or(Err(error))))
}

/// The error for a text that holds neither a string nor a blueprint's JSON.
fn what_else_it_is(text: &str) -> Error {
    if text.is_empty() {
        Error::Empty
    } else if text.starts_with('{') {
        Error::Scene
    } else if text.starts_with("http") {
        Error::Link
    } else if is_mod_string(text) {
        Error::ModString
    } else if ["0", "0e", "0eN"].contains(&text.trim_end()) {
        Error::CutShort
    } else {
        Error::NoBlueprint
    }
}

/// The Blueprint String mod wrote gzip, whose header is `H4sI` in base64.
fn is_mod_string(text: &str) -> bool {
    text.trim_start().starts_with("H4sI")
}

/// The offset of the opening brace, if the text holds a blueprint as plain JSON.
fn plain_json_start(text: &str) -> Option<usize> {
    const KEYS: [&str; 4] = [
        "\"blueprint\"",
        "\"blueprint_book\"",
        "\"upgrade_planner\"",
        "\"deconstruction_planner\"",
    ];
    // The key's value must be an object. Other JSON may have a packed string under the same key.
    let offset_of = |key: &str| {
        let offset = text.find(key)?;
        let value = text[offset + key.len()..].trim_start_matches([':', ' ', '\t', '\r', '\n']);
        value.starts_with('{').then_some(offset)
    };
    let first_key = KEYS.into_iter().filter_map(offset_of).min()?;
    text[..first_key].find('{')
}

fn plain_json(text: &str) -> Result<Unpacked<'_>, Error> {
    if text.len() > MAX_UNPACKED_BYTES {
        return Err(Error::TooLarge);
    }
    Ok(Unpacked {
        json: Cow::Borrowed(text.as_bytes()),
        more_follow: false,
    })
}

fn is_base64_digit(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '+' || c == '/'
}

/// Whether editors, mail or forums may put this character in or around a long word: spaces, quotes,
/// soft hyphens and the characters of no width.
fn is_filler(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '>' | '"' | '\'' | '“' | '”')
        || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{feff}')
}

/// The base64 digits that a text begins with, each with its offset. Filler is skipped, and so are
/// backslashes and the `\n` and `\r` of a string that was quoted in JSON.
fn leading_digits(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut after_backslash = false;
    text.char_indices()
        .filter(move |&(_, c)| {
            let is_escaped_break = after_backslash && matches!(c, 'n' | 'r');
            after_backslash = c == '\\';
            !(c == '\\' || is_escaped_break || is_filler(c))
        })
        .take_while(|&(_, c)| is_base64_digit(c))
}

/// What is left of a text after so many of its leading digits.
fn after_digits(text: &str, digit_count: usize) -> &str {
    match leading_digits(text).take(digit_count).last() {
        Some((offset, _)) => &text[offset + 1..],
        None => text,
    }
}

/// The offsets where a string's base64 may begin: after a `0` that starts a word, with a zlib
/// header.
fn likely_starts(text: &str) -> impl Iterator<Item = usize> {
    text.match_indices('0')
        .filter(|&(zero, _)| !text[..zero].ends_with(is_base64_digit))
        .map(|(zero, _)| zero + 1)
        .filter(|&start| has_zlib_header(&text[start..]))
}

/// Whether the first three digits decode to a header as RFC 1950 defines it.
fn has_zlib_header(text: &str) -> bool {
    let head: String = leading_digits(text).take(3).map(|(_, c)| c).collect();
    let header = LENIENT_BASE64.decode(head).unwrap_or_default();
    let &[method, flags] = header.as_slice() else {
        return false;
    };
    let is_deflate = method & 0x8f == 8;
    let needs_dictionary = flags & 0x20 != 0;
    let checksum_holds = u16::from_be_bytes([method, flags]).is_multiple_of(31);
    is_deflate && !needs_dictionary && checksum_holds
}

/// Unpacks the base64 that a text begins with.
fn unpack_base64(text: &str) -> Result<Unpacked<'static>, Error> {
    let mut base64: String = leading_digits(text).map(|(_, c)| c).collect();
    let digit_count = base64.len();
    // A single digit after the last group of four holds no whole byte.
    if digit_count % 4 == 1 {
        base64.pop();
    }
    let packed = LENIENT_BASE64.decode(base64).map_err(|_| Error::Damaged)?;

    let mut json = Vec::new();
    let first_pass = inflate(&packed, |part| {
        if json.len() < MAX_UNMEASURED_BYTES {
            json.extend_from_slice(part);
        }
    });
    let sizes = match first_pass {
        Err(Error::CutShort) if resumes(after_digits(text, digit_count)) => Err(Error::Damaged),
        outcome => outcome,
    }?;
    if sizes.unpacked_bytes > json.len() {
        json = Vec::new();
        json.try_reserve_exact(sizes.unpacked_bytes)
            .map_err(|_| Error::Unbuildable("there is no memory to unpack it".into()))?;
        inflate(&packed, |part| json.extend_from_slice(part))?;
    }

    let rest = after_digits(text, (sizes.packed_bytes * 4).div_ceil(3));
    // The game's own strings all begin with `0e`.
    let more_follow = likely_starts(rest).any(|start| rest[start..].starts_with('e'));
    Ok(Unpacked {
        json: json.into(),
        more_follow,
    })
}

/// Whether the digits go on after the stray character that `rest` begins with. If they do, the
/// string is damaged and not cut short.
fn resumes(rest: &str) -> bool {
    const SAMPLE_DIGITS: usize = 20;
    let sample = rest.chars().skip(1).take(SAMPLE_DIGITS);
    sample.filter(|&c| is_base64_digit(c)).count() == SAMPLE_DIGITS
}

/// How far a zlib stream has been read and written.
#[derive(Clone, Copy, PartialEq)]
struct StreamSizes {
    packed_bytes: usize,
    unpacked_bytes: usize,
}

impl StreamSizes {
    fn of(stream: &Decompress) -> Self {
        Self {
            packed_bytes: stream.total_in() as usize,
            unpacked_bytes: stream.total_out() as usize,
        }
    }
}

/// Passes a zlib stream's content to `sink`, part by part. Bytes after the stream are left unread.
fn inflate(packed: &[u8], mut sink: impl FnMut(&[u8])) -> Result<StreamSizes, Error> {
    const BUFFER_BYTES: usize = 1 << 16;
    let mut stream = Decompress::new(true);
    let mut buffer = vec![0; BUFFER_BYTES];
    loop {
        let before = StreamSizes::of(&stream);
        let unread = &packed[before.packed_bytes..];
        let status = stream
            .decompress(unread, &mut buffer, FlushDecompress::None)
            .map_err(|_| Error::Damaged)?;
        let after = StreamSizes::of(&stream);
        if after.unpacked_bytes > MAX_UNPACKED_BYTES {
            return Err(Error::TooLarge);
        }
        sink(&buffer[..after.unpacked_bytes - before.unpacked_bytes]);
        if status == Status::StreamEnd {
            return Ok(after);
        }
        if after == before {
            return Err(Error::CutShort);
        }
    }
}
