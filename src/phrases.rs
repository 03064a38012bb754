//! Counts and lists as they are worded in messages.

/// A number with its noun: "1 pipe", "2 pipes", "3 refineries".
pub(crate) fn count(number: usize, noun: &str) -> String {
    let is_after_consonant = |stem: &&str| !stem.ends_with(['a', 'e', 'o', 'u']);
    match noun.strip_suffix('y').filter(is_after_consonant) {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ies"),
        None if noun.ends_with('x') => format!("{number} {noun}es"),
        None => format!("{number} {noun}s"),
    }
}

/// The first items of a list and how many more there are: "water, steam and 3 more".
pub(crate) fn short_list(items: impl ExactSizeIterator<Item = String>, max_shown: usize) -> String {
    let hidden = items.len().saturating_sub(max_shown);
    let shown = items.take(max_shown).collect::<Vec<_>>().join(", ");
    if hidden > 0 {
        format!("{shown} and {hidden} more")
    } else {
        shown
    }
}

/// The library's messages start in lower case, so that they can follow "error:".
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// A name from a catalogue or a file, as words: "light-oil-cracking" is "light oil cracking".
pub(crate) fn words(name: &str) -> String {
    name.replace(['-', '_'], " ")
}

/// Cuts a text that has more than so many characters, and ends it with an ellipsis.
pub(crate) fn shortened(text: &str, max_chars: usize) -> String {
    if text.chars().nth(max_chars).is_none() {
        return text.to_owned();
    }
    let start: String = text.chars().take(max_chars - 1).collect();
    format!("{}…", start.trim_end())
}

/// Whether a text has every word of a search, in any case and order.
pub(crate) fn matches_search(text: &str, search: &str) -> bool {
    let text = words(text).to_lowercase();
    words(search)
        .to_lowercase()
        .split_whitespace()
        .all(|word| text.contains(word))
}

/// An error and its causes on one line. Many errors quote their cause, which is then not said again.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    let mut line = error.to_string();
    for cause in
        std::iter::successors(error.source(), |cause| cause.source()).map(ToString::to_string)
    {
        if !line.contains(&cause) {
            line = format!("{line}: {cause}");
        }
    }
    line
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cause_that_its_error_quotes_is_said_once() {
        let error = anyhow::anyhow!("the disk is full")
            .context("write failed: the disk is full")
            .context("cannot record");
        assert_eq!(
            super::with_causes(&*error),
            "cannot record: write failed: the disk is full"
        );
    }
}
