//! Weka's ARFF. Its header decides what each column is, and its lines are split as Weka's `ArffLoader` does:
//! commas, spaces and tabs all separate, `%` starts a comment anywhere, and an unquoted `?` is missing.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::input::preamble::{Declared, Heading};
use crate::input::records::lines;
use crate::input::stored::Column;
use crate::input::{Cells, Format, Table, boolean, counted, excerpt, limits};
use crate::{Error, Result};

/// What separates two values.
#[derive(Clone, Copy, PartialEq)]
enum Between {
    CommasOrSpaces,
    Commas,
}

#[derive(PartialEq)]
enum Token<'a> {
    Word(Cow<'a, str>),
    Missing,
    Open,
    Close,
}

struct Attribute {
    heading: Heading,
    /// The values of a nominal attribute.
    values: Option<IndexSet<String, RandomState>>,
    cells: Cells,
}

pub fn is_arff(text: &str) -> bool {
    let first = lines(text).map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with('%'));
    let keyword = first.and_then(|line| line.split_whitespace().next()).unwrap_or_default();
    keyword.eq_ignore_ascii_case("@relation") || keyword.eq_ignore_ascii_case("@attribute")
}

pub fn read(text: &str, format: &Format) -> Result<Table> {
    let (mut attributes, mut row_lines, mut in_data, mut tokens) =
        (Vec::new(), Vec::new(), false, Vec::new());
    for (line, number) in lines(text).zip(1..) {
        let at_line = |error: Error| error.at_line(number);
        // A relation's name is of no use, and is often written with a lone apostrophe.
        if !in_data && line.trim_start().get(..9).is_some_and(|word| word.eq_ignore_ascii_case("@relation")) {
            continue;
        }
        split(line, Between::CommasOrSpaces, &mut tokens).map_err(at_line)?;
        if tokens.is_empty() {
        } else if in_data {
            // Files that never went through Weka may have unquoted spaces, or empty cells.
            if tokens.len() != attributes.len() && !tokens.contains(&Token::Open) {
                let mut cells = Vec::new();
                if split(line, Between::Commas, &mut cells).is_ok() && cells.len() == attributes.len() {
                    tokens = cells;
                }
            }
            add_row(&tokens, &mut attributes).map_err(at_line)?;
            row_lines.push(number);
        } else if declare(line, &tokens, &mut attributes).map_err(at_line)? {
            // A sparse row is far shorter than its cells, so they are counted before any is stored.
            let rows = lines(text).skip(number).filter(|line| line.trim_start().starts_with('{'));
            let (rows, omitted) =
                (rows.count(), attributes.iter().map(|it| it.omitted().len()).sum::<usize>());
            limits::check_shape(rows, attributes.len())?;
            limits::check_unpacked((rows as u64).saturating_mul(omitted as u64))?;
            in_data = true;
        }
        limits::check_shape(row_lines.len(), attributes.len())?;
    }
    if row_lines.is_empty() {
        return Err(Error::new("the ARFF file has no rows").help("they belong below a line `@data`"));
    }
    let columns = attributes.into_iter().map(|attribute| (attribute.heading, Column::Text(attribute.cells)));
    Table::of_columns(columns.collect(), row_lines, format)
}

fn split<'a>(mut line: &'a str, between: Between, tokens: &mut Vec<Token<'a>>) -> Result<()> {
    let only_commas = between == Between::Commas;
    let ends_word = |c: char| ",%{}".contains(c) || c <= ' ' && !only_commas;
    tokens.clear();
    loop {
        let rest = line.trim_start_matches(|c| c <= ' ' || c == ',');
        if only_commas {
            // One comma stands between two values. Any other is beside an empty cell.
            let commas = line[..line.len() - rest.len()].matches(',').count();
            let is_between = !tokens.is_empty() && !rest.is_empty();
            tokens.extend((usize::from(is_between)..commas).map(|_| Token::Missing));
        }
        let (token, length) = match rest.chars().next() {
            None | Some('%') => return Ok(()),
            Some('{') => (Token::Open, 1),
            Some('}') => (Token::Close, 1),
            Some(quote @ ('\'' | '"')) => unquote(rest, quote)?,
            Some(_) => {
                let word = rest[..rest.find(ends_word).unwrap_or(rest.len())].trim_ascii_end();
                // KEEL writes `<null>`.
                (
                    if matches!(word, "?" | "<null>") { Token::Missing } else { Token::Word(word.into()) },
                    word.len(),
                )
            }
        };
        tokens.push(token);
        line = &rest[length..];
    }
}

/// The word in quotes at the start of `text`, and its length as written.
fn unquote(text: &str, quote: char) -> Result<(Token<'_>, usize)> {
    let (mut word, mut rest) = (String::new(), text.char_indices().skip(1));
    while let Some((at, c)) = rest.next() {
        match c {
            _ if c == quote => return Ok((Token::Word(word.into()), at + 1)),
            '\\' => word.extend(rest.next().map(|(_, c)| match c {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            })),
            _ => word.push(c),
        }
    }
    Err(Error::new("a quote opens on this line and is never closed").help("close it"))
}

/// Takes in a line of the header, and says whether it is the last.
fn declare(line: &str, tokens: &[Token], attributes: &mut Vec<Attribute>) -> Result<bool> {
    let unexpected = |expected: &str| {
        Error::new(format!("cannot read `{}` as ARFF", excerpt(line.trim())))
            .help(format!("expected {expected}"))
    };
    let keyword =
        if let [Token::Word(keyword), ..] = tokens { keyword.to_ascii_lowercase() } else { String::new() };
    match (keyword.as_str(), &tokens[1..]) {
        ("@attribute", [Token::Word(name), kind @ ..]) => {
            let attribute =
                Attribute::new(name, without_weight(kind, "attribute")?).map(|it| it.with_phrases(line));
            attributes.push(
                attribute
                    .ok_or_else(|| unexpected("a name and then `numeric`, `string`, `date` or `{…}`"))?,
            );
        }
        // KEEL adds these, and so names the class.
        ("@outputs" | "@output", names) => {
            let is_named =
                |it: &&mut Attribute| names.contains(&Token::Word(it.heading.name.as_str().into()));
            attributes
                .iter_mut()
                .filter(is_named)
                .for_each(|it| it.heading.declared = Some(Declared::Classes));
        }
        ("@inputs" | "@input", _) => {}
        ("@data", []) if !attributes.is_empty() => return Ok(true),
        _ => return Err(unexpected("`@attribute NAME TYPE`, and then `@data`")),
    }
    Ok(false)
}

/// `tokens` without a weight such as `{2}` at their end. It is refused unless it is 1.
fn without_weight<'t, 'a>(tokens: &'t [Token<'a>], of: &str) -> Result<&'t [Token<'a>]> {
    match tokens {
        [rest @ .., Token::Open, Token::Word(weight), Token::Close] if !rest.is_empty() => {
            match weight.parse() {
                Ok(1.0) => Ok(rest),
                _ => Err(Error::new(format!(
                    "this {of} has the weight {}, and weights are not supported",
                    excerpt(weight)
                ))
                .help(format!("delete the weights, so that every {of} counts once"))),
            }
        }
        _ => Ok(tokens),
    }
}

fn add_row(tokens: &[Token], attributes: &mut [Attribute]) -> Result<()> {
    match without_weight(tokens, "row")? {
        [Token::Open, pairs @ .., Token::Close] => {
            let mut pairs = pairs;
            for (at, attribute) in attributes.iter_mut().enumerate() {
                match pairs {
                    [Token::Word(place), value, rest @ ..] if place.parse() == Ok(at) => {
                        attribute.push(value)?;
                        pairs = rest;
                    }
                    _ => attribute.push(&Token::Word(attribute.omitted().to_owned().into()))?,
                }
            }
            let error = || {
                Error::new("cannot read this sparse row")
                    .help("expected pairs of a rising position, from 0, and a value")
            };
            if pairs.is_empty() { Ok(()) } else { Err(error()) }
        }
        values if values.len() == attributes.len() => {
            attributes.iter_mut().zip(values).try_for_each(|(it, value)| it.push(value))
        }
        values => {
            let (has, needs) = (counted(values.len(), "value"), counted(attributes.len(), "attribute"));
            Err(Error::new(format!("this line has {has}, but the header declares {needs}"))
                .help("write `?` for a missing value, and quote one that holds a space, a comma or `%`"))
        }
    }
}

impl Attribute {
    fn new(name: &str, kind: &[Token]) -> Option<Self> {
        let (declared, values) = match kind {
            [Token::Open, listed @ .., Token::Close] => {
                let words = listed.iter().filter_map(|token| {
                    if let Token::Word(word) = token { Some(word.to_string()) } else { None }
                });
                let values: IndexSet<String, RandomState> = words.collect();
                let numbers: Option<Vec<f64>> =
                    values.iter().map(|value| value.parse().ok().or(boolean(value).map(f64::from))).collect();
                let are_ordered =
                    numbers.is_some_and(|it| it.is_sorted_by(|a, b| a < b) || it.is_sorted_by(|a, b| a > b));
                (if are_ordered { Declared::Grades } else { Declared::Nominal }, Some(values))
            }
            // A range may follow, as in KEEL's `real[0, 1]`.
            [Token::Word(kind), ..] => match kind.to_ascii_lowercase().split('[').next()? {
                "numeric" | "real" | "integer" => (Declared::Numeric, None),
                "string" | "date" => (Declared::Text, None),
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { heading: Heading::new(name, Some(declared)), values, cells: Cells::default() })
    }

    /// Also declares the values of a `line` such as `{Class 1, Class 2}`, whose spaces Weka would split at.
    fn with_phrases(mut self, line: &str) -> Self {
        let listed =
            line.split_once('{').and_then(|(_, rest)| rest.split_once('}')).map_or("", |(listed, _)| listed);
        let phrases =
            listed.split(',').map(str::trim).filter(|it| it.contains(' ') && !listed.contains(['\'', '"']));
        self.values.iter_mut().for_each(|values| values.extend(phrases.clone().map(str::to_owned)));
        self
    }

    /// What a sparse row leaves out is 0, which for a nominal attribute means its first value.
    fn omitted(&self) -> &str {
        self.values.as_ref().and_then(IndexSet::first).map_or("0", String::as_str)
    }

    fn push(&mut self, token: &Token) -> Result<()> {
        match (token, &self.values) {
            (Token::Word(word), Some(values)) if !values.contains(word.as_ref()) => {
                let error = Error::unknown(
                    &format!("value of `{}`:", excerpt(&self.heading.name)),
                    &excerpt(word),
                    values,
                );
                return Err(error
                    .help("a nominal value must be declared under `@attribute`, in the same letter case"));
            }
            (Token::Word(word), _) => self.cells.push(word),
            (Token::Missing, _) => self.cells.push(""),
            _ => {
                return Err(
                    Error::new("a brace stands where a value should").help("quote a value that holds one")
                );
            }
        }
        Ok(())
    }
}
