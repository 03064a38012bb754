//! From the bytes of a file to its text.

/// UTF-8 or UTF-16, with or without a byte-order mark. The error names the cause.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String, String> {
    let utf16 = |body: &[u8], unit: fn([u8; 2]) -> u16| {
        let (units, rest) = body.as_chunks::<2>();
        let text = char::decode_utf16(units.iter().copied().map(unit)).collect::<Result<String, _>>();
        text.ok().filter(|_| rest.is_empty()).ok_or_else(|| "it is not whole UTF-16 text; save it as UTF-8".to_owned())
    };
    match bytes.as_slice() {
        [0xFF, 0xFE, body @ ..] | body @ [1..0x80, 0, ..] => return utf16(body, u16::from_le_bytes),
        [0xFE, 0xFF, body @ ..] | body @ [0, 1..0x80, ..] => return utf16(body, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, ..] => drop(bytes.drain(..3)),
        _ => {}
    }
    String::from_utf8(bytes).map_err(|error| {
        let line =
            1 + error.as_bytes()[..error.utf8_error().valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        format!("line {line} is not UTF-8 text; save the file as UTF-8")
    })
}
