//! Writes tables as CSV that a spreadsheet reads as it was meant.

use std::io::{self, Write};

/// Numbers are rounded to six decimals.
const ROUNDING_SCALE: f64 = 1e6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Text(String),
    Number(f64),
    /// A number that is not rounded, such as a constant.
    Exact(f64),
    Empty,
}

impl Cell {
    fn into_field(self) -> String {
        match self {
            // A leading apostrophe makes a spreadsheet show the text and not run it.
            Self::Text(text) if looks_like_formula(&text) => format!("'{text}"),
            Self::Text(text) => text,
            Self::Number(number) => {
                let rounded = (number * ROUNDING_SCALE).round() / ROUNDING_SCALE;
                // Adding zero turns -0 into 0.
                (rounded + 0.0).to_string()
            }
            Self::Exact(number) => number.to_string(),
            Self::Empty => String::new(),
        }
    }
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r'])
}

/// Writes a whole table, and gives the writer back.
pub(crate) fn write_table<W: Write>(
    out: W,
    heading: Vec<String>,
    rows: Vec<Vec<Cell>>,
) -> io::Result<W> {
    let is_ascii = heading.iter().all(|name| name.is_ascii())
        && !rows
            .iter()
            .flatten()
            .any(|cell| matches!(cell, Cell::Text(text) if !text.is_ascii()));
    let mut table = Table::start(out, heading, is_ascii)?;
    for row in rows {
        table.row(row)?;
    }
    table.finish()
}

/// A CSV file that is written row by row.
pub(crate) struct Table<W: Write>(csv::Writer<W>);

impl<W: Write> Table<W> {
    /// Starts a table by writing the names of its columns. Its rows must have no text but ASCII unless those do.
    pub fn new(out: W, heading: impl IntoIterator<Item = String>) -> io::Result<Self> {
        let heading = Vec::from_iter(heading);
        let is_ascii = heading.iter().all(|name| name.is_ascii());
        Self::start(out, heading, is_ascii)
    }

    fn start(mut out: W, heading: Vec<String>, is_ascii: bool) -> io::Result<Self> {
        // Without this mark Excel takes the text to be in the system's old encoding. Scripts are spared it where they can be.
        if !is_ascii {
            out.write_all("\u{feff}".as_bytes())?;
        }
        // In many countries a spreadsheet splits at semicolons. Naming one as the comment sign has it quoted.
        let mut table = Self(
            csv::WriterBuilder::new()
                .comment(Some(b';'))
                .from_writer(out),
        );
        table.row(heading.into_iter().map(Cell::Text))?;
        Ok(table)
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> io::Result<()> {
        let fields = cells.into_iter().map(Cell::into_field);
        Ok(self.0.write_record(fields)?)
    }

    /// Flushes the rows, and gives the writer back.
    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_stay_text_and_numbers_stay_numbers() {
        let mut table =
            Table::new(Vec::new(), ["=1+1", "@a", "-x", "+y, z"].map(String::from)).unwrap();
        table
            .row([
                Cell::Number(-1.5),
                Cell::Number(0.1 + 0.2),
                Cell::Empty,
                Cell::Text("ok".into()),
            ])
            .unwrap();
        assert_eq!(
            table.finish().unwrap(),
            b"'=1+1,'@a,'-x,\"'+y, z\"\n-1.5,0.3,,ok\n"
        );
    }

    #[test]
    fn a_semicolon_is_quoted_and_only_text_beyond_ascii_brings_a_byte_order_mark() {
        let csv = |label: &str| {
            String::from_utf8(
                write_table(
                    Vec::new(),
                    vec!["label".into()],
                    vec![vec![Cell::Text(label.into())]],
                )
                .unwrap(),
            )
            .unwrap()
        };
        assert_eq!(csv("a;=1+1;"), "label\n\"a;=1+1;\"\n");
        assert_eq!(csv("бак"), "\u{feff}label\nбак\n");
    }
}
