//! What programs write above delimited text to describe it: its separator, its size, or its names in a comment.

use super::records::{COMMENT_MARKS, Dialect, Records, has_lone_mark, line_start, lines, next_line};
use super::sample::{self, Kind, Sampled};
use super::{Separator, counted};
use crate::{Error, Result};

/// The separator that the text names, and how many lines its writer is known to put above the table.
pub fn declared(text: &str) -> Result<(Option<Separator>, usize)> {
    // Excel reads a first line such as `sep=;`.
    if let Some([byte, b'\r' | b'\n', ..]) = text.strip_prefix("sep=").map(str::as_bytes) {
        let marks = [Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Pipe];
        let separator = marks.into_iter().find(|mark| mark.byte() == *byte);
        return Ok((separator, usize::from(separator.is_some())));
    }
    // The labels that come with Fränti's datasets start below a line of dashes.
    if text.starts_with("VQ PARTITIONING") {
        return Ok((None, text.lines().position(|line| line.starts_with("---")).map_or(0, |line| line + 1)));
    }
    if ["# name: ", "# type: "].iter().all(|start| text.lines().take(3).any(|line| line.starts_with(start))) {
        check_octave(text)?;
    }
    Ok((None, 0))
}

/// Octave describes each variable in comments. To skip those would join variables, or misread a sparse one.
fn check_octave(text: &str) -> Result<()> {
    let variables = text.lines().filter(|line| line.starts_with("# name: ")).count();
    let is_plain = text.lines().take(3).any(|line| line == "# type: matrix");
    if variables == 1 && is_plain && !text.contains("# ndims: ") {
        return Ok(());
    }
    Err(Error::new(format!(
        "this is Octave's text format with {}, and not just one plain matrix",
        counted(variables, "variable")
    ))
    .help("save it with `save -v7`"))
}

/// How many of the first records go on from a comment on the `head`'s first line, and only happen to have a row's cells.
pub fn commented_out(head: &str, skip: usize, sample: &[Sampled]) -> usize {
    let end = skip + lines(head).take_while(|line| has_lone_mark(line)).count();
    let starts_with_comment = sample.first().is_some_and(|first| first.line > skip);
    sample.iter().position(|record| record.line >= end).filter(|_| starts_with_comment).unwrap_or(0)
}

/// How many of the first records only state the table's size, as `60 3` does above sixty rows.
pub fn size_lines(text: &str, sample: &[Sampled], dialect: Dialect) -> usize {
    /// A row of two whole numbers may equal the size of a shorter table by chance.
    const FEWEST_ROWS: usize = 10;
    let numbers =
        |record: &Sampled| record.filled().map(|cell| cell.text.parse().ok()).collect::<Option<Vec<usize>>>();
    let is_narrow = |record: &&Sampled| record.cells.len() < dialect.width && numbers(record).is_some();
    let narrow = sample.iter().take(2).take_while(is_narrow).count();
    let is_pair = matches!(sample.first().and_then(numbers).as_deref(), Some([(FEWEST_ROWS..), 2]))
        && dialect.width == 2;
    let lines = narrow.max(usize::from(is_pair));
    let Some(first) = sample.get(lines).filter(|_| lines > 0) else { return 0 };

    let mut records = Records::new(&text[line_start(text, first.line)..], dialect);
    let below = std::iter::from_fn(|| records.next(&mut Vec::new()));
    let has_names = first.filled().all(|cell| cell.kind == Kind::Word);
    let rows =
        below.filter(|record| !record.text.trim().is_empty()).count().saturating_sub(usize::from(has_names));
    if sample[..lines].iter().filter_map(numbers).flatten().any(|stated| stated == rows) { lines } else { 0 }
}

/// The column names in a comment just above the `first` row, as NumPy writes them. The `head` starts on line `skip`.
pub fn commented_names(head: &str, skip: usize, first: &Sampled, dialect: Dialect) -> Option<Sampled> {
    let line = first.line.checked_sub(skip + 1).filter(|_| first.cells.iter().any(|cell| cell.is_value()))?;
    let start = line_start(head, line);
    let comment =
        head[start..next_line(head, start)].strip_prefix(COMMENT_MARKS)?.trim_start_matches(COMMENT_MARKS);
    let names = sample::of_text(comment, skip + line, dialect).pop()?;
    (names.extent() == first.extent() && names.filled().all(|cell| cell.kind == Kind::Word)).then_some(names)
}
