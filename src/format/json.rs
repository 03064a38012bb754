//! Reads JSON as people type it, and says on which line something is wrong.
//!
//! A [`Json`] is a slice of the file's text that is parsed only when it is asked for a type. That
//! keeps ten million entities from becoming a tree, and lets an error point into the text.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use strum::VariantArray;

use crate::geometry::Tile;
use crate::tuning::{did_you_mean, parse_number};

const MAX_ITEMS: usize = 16_000_000;
/// The keys of an object are compared pair by pair, so there must not be many.
const MAX_KEYS: usize = 4096;
/// A message quotes at most this much of a wrong value.
const MAX_QUOTED_CHARS: usize = 40;
/// From 2⁵³ on, an `f64` no longer tells whole numbers apart.
const MAX_EXACT_WHOLE: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Something wrong with one value.
#[derive(Debug)]
pub(super) struct ParseError {
    /// Where the value is in memory. Given the whole text, that says which line it is on.
    address: usize,
    pub message: String,
}

impl ParseError {
    /// The line of the value in the text that it is a slice of, counted from 1.
    pub fn line_in(&self, text: &str) -> usize {
        let offset = self.address.saturating_sub(text.as_ptr().addr());
        let before = &text.as_bytes()[..offset.min(text.len())];
        1 + before.iter().filter(|&&byte| byte == b'\n').count()
    }
}

/// A value whose syntax is valid, and which has not been read yet.
#[derive(Clone, Copy)]
pub(super) struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// Stands in for a list that a file leaves out.
    pub const EMPTY_LIST: Self = Self("[]");

    /// Checks the syntax of a whole text.
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str::<&RawValue>(text).map(|raw| Self(raw.get()))
    }

    /// Wraps a text that [`Json::parse`] has already passed.
    pub fn checked(text: &'a str) -> Self {
        Self(text.trim())
    }

    /// The value as the file spells it.
    pub fn source(self) -> &'a str {
        self.0
    }

    /// Where it starts in the text that it is a slice of, in bytes.
    pub fn offset_in(self, text: &str) -> usize {
        self.0.as_ptr().addr() - text.as_ptr().addr()
    }

    /// An error that points at this value.
    pub fn error(self, message: impl Into<String>) -> ParseError {
        ParseError {
            address: self.0.as_ptr().addr(),
            message: message.into(),
        }
    }

    fn expected(self, what: &str) -> ParseError {
        let mut found: String = self.0.chars().take(MAX_QUOTED_CHARS).collect();
        if found.len() < self.0.len() {
            found.push('…');
        }
        self.error(format!("expected {what}, not {}", found.replace('\n', " ")))
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    /// Reads null as `None`, and anything else with `read`.
    pub fn optional<T>(
        self,
        read: impl FnOnce(Self) -> Result<T, ParseError>,
    ) -> Result<Option<T>, ParseError> {
        if self.is_null() {
            return Ok(None);
        }
        read(self).map(Some)
    }

    /// Reads text in quotes.
    pub fn text(self) -> Result<Cow<'a, str>, ParseError> {
        if let Some(rest) = self.0.strip_prefix('"')
            && let Some(inside) = rest.strip_suffix('"')
            && !inside.contains('\\')
        {
            return Ok(inside.into());
        }
        serde_json::from_str::<String>(self.0)
            .map(Cow::from)
            .map_err(|_| self.expected("text in quotes"))
    }

    /// Reads text in quotes, or gives a number or a flag as it is spelt.
    pub fn scalar(self) -> Result<Cow<'a, str>, ParseError> {
        match self.0.as_bytes().first() {
            Some(b'"') => self.text(),
            Some(b'[' | b'{') => Err(self.expected("a number or a word")),
            _ => Ok(self.0.into()),
        }
    }

    /// Reads a name, and gives it trimmed and in lower case.
    pub fn word(self) -> Result<Cow<'a, str>, ParseError> {
        self.text().map(trim_and_lowercase)
    }

    /// Reads one of `names`, and gives its index. `noun` is what a message calls them.
    pub fn choice(self, noun: &str, names: &[&str]) -> Result<usize, ParseError> {
        let word = self.word()?;
        names.iter().position(|name| *name == word).ok_or_else(|| {
            let hint = did_you_mean(&word, names.iter().copied());
            self.error(format!("there is no {noun} \"{word}\"; {hint}"))
        })
    }

    /// Reads the name of one of an enum's variants. `noun` is what a message calls the enum.
    pub fn variant<T>(self, noun: &str) -> Result<T, ParseError>
    where
        T: Copy + VariantArray + Into<&'static str>,
    {
        let names: Vec<&str> = T::VARIANTS.iter().map(|&variant| variant.into()).collect();
        Ok(T::VARIANTS[self.choice(noun, &names)?])
    }

    /// Reads a finite number, which may be in quotes.
    pub fn number(self) -> Result<f64, ParseError> {
        parse_number(&self.scalar()?).ok_or_else(|| self.expected("a number such as 1200 or 0.05"))
    }

    /// Reads a whole number that `T` can hold.
    pub fn whole<T: TryFrom<i64>>(self) -> Result<T, ParseError> {
        // A float would round the tick of a very long run.
        if let Ok(Ok(whole)) = self.0.parse::<i64>().map(T::try_from) {
            return Ok(whole);
        }
        let number = self.number()?;
        if number.fract() != 0.0 {
            return Err(self.expected("a whole number"));
        }
        match T::try_from(number as i64) {
            Ok(whole) if number.abs() < MAX_EXACT_WHOLE => Ok(whole),
            _ => Err(self.error(format!("{} is out of range here", self.0))),
        }
    }

    /// Reads `true` or `false`, which may be in quotes.
    pub fn flag(self) -> Result<bool, ParseError> {
        match &*trim_and_lowercase(self.scalar()?) {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn list(self) -> Result<Vec<Self>, ParseError> {
        self.list_of_at_most(MAX_ITEMS, "a list holds at most 16 million items")
    }

    /// Reads a list, but stops with the message `too_many` as soon as it is past `max_items`.
    pub fn list_of_at_most(
        self,
        max_items: usize,
        too_many: &str,
    ) -> Result<Vec<Self>, ParseError> {
        let mut items = Vec::new();
        let result = serde_json::Deserializer::from_str(self.0).deserialize_seq(ListVisitor {
            items: &mut items,
            max_items,
        });
        if items.len() > max_items {
            return Err(self.error(too_many));
        }
        result.map_err(|_| self.expected("a list in [ ]"))?;
        Ok(items)
    }

    /// Reads each item of a list.
    pub fn each<T>(
        self,
        read: impl FnMut(Self) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, ParseError> {
        self.list()?.into_iter().map(read).collect()
    }

    /// Reads a list of exactly `N` items. A message shows `shape` if it is anything else.
    pub fn tuple<T, const N: usize>(
        self,
        shape: &str,
        read: impl FnMut(Self) -> Result<T, ParseError>,
    ) -> Result<[T; N], ParseError> {
        let items = match self.list_of_at_most(N, "") {
            Ok(items) if items.len() == N => items,
            _ => return Err(self.expected(shape)),
        };
        let values: Vec<T> = items.into_iter().map(read).collect::<Result<_, _>>()?;
        values.try_into().map_err(|_| self.expected(shape))
    }

    /// Reads a tile that is on the map.
    pub fn tile(self) -> Result<Tile, ParseError> {
        // Nearly every tile is two plain integers, which serde reads fastest.
        let tile = match serde_json::from_str::<Tile>(self.0) {
            Ok(tile) => tile,
            Err(_) => Tile::from(self.tuple("a tile as [x, y]", Self::whole)?),
        };
        if !tile.is_on_map() {
            let message = format!("{tile} is off the map; coordinates go to ±1,000,000");
            return Err(self.error(message));
        }
        Ok(tile)
    }

    /// Reads an object in which no key is given twice.
    pub fn object(self) -> Result<Object<'a>, ParseError> {
        let entries = serde_json::Deserializer::from_str(self.0)
            .deserialize_map(ObjectVisitor)
            .map_err(|_| self.expected("an object in { }"))?;
        if entries.len() > MAX_KEYS {
            return Err(self.error("this object has more than 4,096 keys"));
        }
        for (index, (key, value)) in entries.iter().enumerate() {
            if entries[..index].iter().any(|(earlier, _)| earlier == key) {
                return Err(value.error(format!("\"{key}\" is given twice; keep one")));
            }
        }
        Ok(Object {
            json: self,
            entries,
        })
    }
}

fn trim_and_lowercase(word: Cow<'_, str>) -> Cow<'_, str> {
    // Nearly every word is clean already, and then nothing is allocated.
    let is_clean = |byte: u8| byte.is_ascii_graphic() && !byte.is_ascii_uppercase();
    if word.bytes().all(is_clean) {
        return word;
    }
    word.trim().to_lowercase().into()
}

/// A key in lower case, and its value.
type Entry<'a> = (Cow<'a, str>, Json<'a>);

/// An object whose keys are taken out one by one. A key that is null counts as left out.
pub(super) struct Object<'a> {
    json: Json<'a>,
    /// Those that have not been taken yet.
    pub entries: Vec<Entry<'a>>,
}

impl<'a> Object<'a> {
    /// An error that points at the whole object.
    pub fn error(&self, message: impl Into<String>) -> ParseError {
        self.json.error(message)
    }

    /// Whether the key is there, even as null.
    pub fn has(&self, key: &str) -> bool {
        self.index_of(key).is_some()
    }

    /// Looks at a value without taking it.
    pub fn get(&self, key: &str) -> Option<Json<'a>> {
        let (_, value) = self.entries[self.index_of(key)?];
        (!value.is_null()).then_some(value)
    }

    pub fn take(&mut self, key: &str) -> Option<Json<'a>> {
        let (_, value) = self.entries.remove(self.index_of(key)?);
        (!value.is_null()).then_some(value)
    }

    /// Takes and reads a key that may be left out.
    pub fn read<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Json<'a>) -> Result<T, ParseError>,
    ) -> Result<Option<T>, ParseError> {
        self.take(key).map(read).transpose()
    }

    /// Takes a list that may be left out, and reads each item.
    pub fn read_each<T>(
        &mut self,
        key: &str,
        read: impl FnMut(Json<'a>) -> Result<T, ParseError>,
    ) -> Result<Vec<T>, ParseError> {
        self.take(key).unwrap_or(Json::EMPTY_LIST).each(read)
    }

    /// Takes a key that must be there. If it is not, the error points at any misspelling of it.
    pub fn require(&mut self, key: &str) -> Result<Json<'a>, ParseError> {
        if let Some(value) = self.take(key) {
            return Ok(value);
        }
        for (typed, value) in &self.entries {
            if strsim::damerau_levenshtein(typed, key) == 1 {
                return Err(unknown_key(typed, *value, &[key]));
            }
        }
        Err(self.error(format!("\"{key}\" is missing; add it")))
    }

    /// Refuses any key that is not one of these.
    pub fn allow(self, known: &[&str]) -> Result<Self, ParseError> {
        for (key, value) in &self.entries {
            if !known.contains(&key.as_ref()) {
                return Err(unknown_key(key, *value, known));
            }
        }
        Ok(self)
    }

    fn index_of(&self, wanted: &str) -> Option<usize> {
        self.entries.iter().position(|(key, _)| key == wanted)
    }
}

pub(super) fn unknown_key(key: &str, value: Json<'_>, known: &[&str]) -> ParseError {
    let hint = did_you_mean(key, known.iter().copied());
    value.error(format!("unknown key \"{key}\"; {hint}"))
}

/// Splits a list into its items, up to one more than `max_items`.
struct ListVisitor<'a, 'b> {
    items: &'b mut Vec<Json<'a>>,
    max_items: usize,
}

impl<'de> Visitor<'de> for ListVisitor<'de, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<(), S::Error> {
        while self.items.len() <= self.max_items
            && let Some(item) = list.next_element::<&RawValue>()?
        {
            self.items.push(Json(item.get()));
        }
        Ok(())
    }
}

/// Splits an object into its entries, keeping up to one more than [`MAX_KEYS`].
struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Vec<Entry<'de>>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut entries = Vec::new();
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            let key = Json(key.get())
                .word()
                .map_err(|error| serde::de::Error::custom(error.message))?;
            if entries.len() <= MAX_KEYS {
                entries.push((key, Json(value.get())));
            }
        }
        Ok(entries)
    }
}
