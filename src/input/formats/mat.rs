//! MATLAB's .mat files of version 5, which `save -v6` and `-v7`, Octave and scipy write.
//!
//! The source is MathWorks' "MAT-File Format". A file is a series of elements, each a type, a size and its data. An
//! array is an element that holds others: its class, its sizes, its name and then its values. No crate reads cell
//! arrays and sparse matrices within limits, and without panicking on a damaged file.

use std::fmt::Display;
use std::io::Read;

use bytes::Bytes;
use flate2::read::ZlibDecoder;

use super::variables::{self, Variable};
use crate::input::stored::{Matrix, Order};
use crate::input::{Cells, Format, Table, excerpt, limits};
use crate::{Error, Result};

const HEADER: usize = 128;
/// How far structs and cell arrays are followed inside each other.
const DEEPEST: usize = 4;

// The types of element that are not plain numbers, and that of doubles.
const DOUBLE: u32 = 9;
const ARRAY: u32 = 14;
const COMPRESSED: u32 = 15;
const UTF8: u32 = 16;

pub fn is_mat(head: &[u8]) -> bool {
    matches!(head.get(HEADER - 4..HEADER), Some(b"\0\x01IM" | b"\x01\0MI"))
}

pub fn read(bytes: Vec<u8>, format: &Format) -> Result<Table> {
    let is_big_endian = bytes[HEADER - 1] == b'I';
    let mut elements = Elements { rest: Bytes::from(bytes).slice(HEADER..), is_big_endian };
    let (mut found, mut unpacked) = (Vec::new(), 0);
    while !elements.rest.is_empty() {
        let mut element = elements.next()?;
        if element.kind == COMPRESSED {
            element = element.unpack(&mut unpacked)?;
        }
        element.add_variables(None, 0, &mut found)?;
    }
    // MATLAB keeps what its objects hold in an array with no name.
    found.retain(|(name, _)| !name.is_empty());
    variables::table(found, format)
}

/// The elements that are yet to be read.
struct Elements {
    rest: Bytes,
    is_big_endian: bool,
}

struct Element {
    kind: u32,
    data: Bytes,
    is_big_endian: bool,
}

impl Elements {
    /// The type and the size in the next tag, and the tag's own length. Up to four bytes may share the tag's eight.
    fn tag(&self) -> Result<(u32, usize, usize)> {
        let Some(&[first, second]) = self.rest.as_chunks::<4>().0.first_chunk() else {
            return Err(cut_off());
        };
        let [first, second] =
            [first, second].map(if self.is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes });
        Ok(if first >> 16 == 0 {
            (first, second as usize, 8)
        } else {
            (first & 0xFFFF, (first >> 16) as usize, 4)
        })
    }

    fn next(&mut self) -> Result<Element> {
        let (kind, size, start) = self.tag()?;
        if size > self.rest.len() - start {
            return Err(cut_off());
        }
        let (data, end) = (self.rest.slice(start..start + size), start + size);
        let padded = if kind == COMPRESSED { end } else { end.next_multiple_of(8) };
        self.rest = self.rest.slice(padded.min(self.rest.len())..);
        Ok(Element { kind, data, is_big_endian: self.is_big_endian })
    }
}

impl Element {
    /// The element inside a compressed one. Its tag gives its size before anything else is unpacked.
    fn unpack(&self, unpacked: &mut u64) -> Result<Self> {
        let (mut decoder, mut bytes) = (ZlibDecoder::new(&self.data[..]), vec![0; 8]);
        decoder.read_exact(&mut bytes).map_err(damaged)?;
        let (_, size, _) = self.elements(bytes.clone().into()).tag()?;
        *unpacked += size as u64;
        limits::check_unpacked(*unpacked)?;
        // Reading to the end, past any padding, checks the stream's checksum.
        limits::reserve(&mut bytes, size + 8)?;
        decoder.take(size as u64 + 8).read_to_end(&mut bytes).map_err(damaged)?;
        self.elements(bytes.into()).next()
    }

    fn elements(&self, rest: Bytes) -> Elements {
        Elements { rest, is_big_endian: self.is_big_endian }
    }

    /// Adds this array under its own name or the `given` one. A struct adds each of its fields.
    fn add_variables(
        &self,
        given: Option<String>,
        depth: usize,
        found: &mut Vec<(String, Variable)>,
    ) -> Result<()> {
        if self.kind != ARRAY {
            return Err(damaged("it has no array where one should be"));
        } else if self.data.is_empty() {
            return Ok(());
        }
        let mut parts = self.elements(self.data.clone());
        let flags = parts.next()?.numbers()?.first().map_or(0, |&flags| flags as u32);
        let (class, is_complex) = (flags & 0xFF, flags & 0x800 != 0);
        // An object, such as a table or a string array, states no sizes.
        let sizes = if class == 17 { Vec::new() } else { parts.next()?.counts()? };
        let own_name = parts.next()?.data;
        let name = given.unwrap_or_else(|| String::from_utf8_lossy(&own_name).into_owned());
        let other = |what: &str| {
            let error = Error::new(format!("the variable `{}` is {what}, which is not read", excerpt(&name)));
            Variable::Other(
                error.help(
                    "save a real matrix with a row for each record, as `cell2mat`, `table2array` or `reshape` gives",
                ),
            )
        };
        let variable = match (class, &sizes[..]) {
            _ if is_complex => other("complex"),
            _ if depth > DEEPEST => other("nested too deeply"),
            (1, &[rows, columns]) => parts
                .cells(rows, columns, depth)?
                .unwrap_or_else(|| other("a cell array of neither views nor labels")),
            (2, [1, 1]) => return parts.add_fields(&name, depth, found),
            (4, &[rows, columns]) => Variable::Words(parts.next()?.words(rows, columns)?),
            (5, &[rows, columns]) => parts.sparse((rows, columns))?,
            (6..=15, &[rows, columns]) => Variable::Dense(parts.next()?.matrix((rows, columns))?),
            (_, [_, _, _, ..]) => other(&format!("an array of {} dimensions", sizes.len())),
            _ => other("a table, an object or an array of structs"),
        };
        found.push((name, variable));
        Ok(())
    }

    /// The values, which may be stored in a smaller type than the array's class.
    fn numbers(&self) -> Result<Vec<f64>> {
        match self.kind {
            1 => self.convert(|bytes| i8::from_le_bytes(bytes).into()),
            2 | UTF8 => self.convert(|bytes| u8::from_le_bytes(bytes).into()),
            3 => self.convert(|bytes| i16::from_le_bytes(bytes).into()),
            4 | 17 => self.convert(|bytes| u16::from_le_bytes(bytes).into()),
            5 => self.convert(|bytes| i32::from_le_bytes(bytes).into()),
            6 | 18 => self.convert(|bytes| u32::from_le_bytes(bytes).into()),
            7 => self.convert(|bytes| f32::from_le_bytes(bytes).into()),
            DOUBLE => self.convert(f64::from_le_bytes),
            12 => self.convert(|bytes| i64::from_le_bytes(bytes) as f64),
            13 => self.convert(|bytes| u64::from_le_bytes(bytes) as f64),
            other => Err(damaged(format!("it has numbers of the unknown type {other}"))),
        }
    }

    fn convert<const SIZE: usize>(&self, of_little_endian: impl Fn([u8; SIZE]) -> f64) -> Result<Vec<f64>> {
        let (stored, mut values) = (self.data.as_chunks::<SIZE>().0, Vec::new());
        limits::check_shape(stored.len(), 1)?;
        limits::reserve(&mut values, stored.len())?;
        values.extend(stored.iter().copied().map(|mut bytes| {
            if self.is_big_endian {
                bytes.reverse();
            }
            of_little_endian(bytes)
        }));
        Ok(values)
    }

    fn counts(&self) -> Result<Vec<usize>> {
        let count = |number: f64| (0.0..=f64::from(i32::MAX)).contains(&number).then_some(number as usize);
        self.numbers()?
            .into_iter()
            .map(count)
            .collect::<Option<_>>()
            .ok_or_else(|| damaged("a size is out of range"))
    }

    fn matrix(&self, shape: (usize, usize)) -> Result<Matrix> {
        let is_native = self.kind == DOUBLE && self.is_big_endian == cfg!(target_endian = "big");
        let values = (!is_native).then(|| self.numbers()).transpose()?;
        match values {
            _ if values.as_ref().map_or(self.data.len() / 8, Vec::len) != shape.0 * shape.1 => {
                Err(wrong_count())
            }
            Some(values) => Ok(Matrix::new(values, shape, Order::ByColumn)),
            None => Ok(Matrix::in_bytes(self.data.clone(), shape, Order::ByColumn)),
        }
    }

    /// Each row of a matrix of characters, which lie column by column.
    fn words(&self, rows: usize, columns: usize) -> Result<Cells> {
        let units: Vec<u16> = match self.kind {
            UTF8 => String::from_utf8_lossy(&self.data).encode_utf16().collect(),
            _ => self.numbers()?.into_iter().map(|unit| unit as u16).collect(),
        };
        // Writers differ on whether one text's length is in bytes or in characters.
        if rows > 1 && units.len() != rows * columns {
            return Err(wrong_count());
        }
        let word = |row: usize| {
            String::from_utf16_lossy(&Vec::from_iter(units[row..].iter().copied().step_by(rows)))
        };
        Ok((0..rows.min(units.len())).map(|row| word(row).trim().to_owned()).collect())
    }
}

impl Elements {
    /// A cell array that is a list of words or single numbers, or a list of arrays. `None` for any other.
    fn cells(&mut self, rows: usize, columns: usize, depth: usize) -> Result<Option<Variable>> {
        let (mut items, mut words) = (Vec::new(), Cells::default());
        for _ in 0..rows * columns {
            let mut found = Vec::new();
            self.next()?.add_variables(Some("cell".to_owned()), depth + 1, &mut found)?;
            match found.pop().map(|(_, item)| item) {
                // It was a struct, and these are its other fields.
                _ if !found.is_empty() => return Ok(None),
                Some(Variable::Words(word)) if word.len() <= 1 => {
                    words.push(word.iter().next().unwrap_or_default())
                }
                Some(Variable::Dense(one)) if (one.rows, one.columns) == (1, 1) => {
                    words.push(&one.get(0, 0).to_string())
                }
                Some(Variable::Dense(none)) if none.rows * none.columns == 0 => words.push(""),
                None => words.push(""),
                Some(item) => items.push(item),
            }
            if words.len() > 0 && (rows.min(columns) > 1 || !items.is_empty())
                || items.len() > limits::COLUMNS
            {
                return Ok(None);
            }
        }
        Ok(Some(if items.is_empty() { Variable::Words(words) } else { Variable::List(items) }))
    }

    fn add_fields(&mut self, name: &str, depth: usize, found: &mut Vec<(String, Variable)>) -> Result<()> {
        let longest = self.next()?.counts()?.first().copied().unwrap_or_default().max(1);
        for field in self.next()?.data.chunks(longest) {
            let field = String::from_utf8_lossy(field.split(|&byte| byte == 0).next().unwrap_or_default());
            let name = if name.is_empty() { String::new() } else { format!("{}.{field}", excerpt(name)) };
            self.next()?.add_variables(Some(name), depth + 1, found)?;
        }
        Ok(())
    }

    /// Compressed sparse columns: the row of each value, where each column starts among them, and the values.
    fn sparse(&mut self, shape: (usize, usize)) -> Result<Variable> {
        let (rows, starts, mut values) = (self.next()?.counts()?, self.next()?.counts()?, self.next()?);
        let count = starts.last().copied().unwrap_or_default();
        // MATLAB stores a logical matrix's values in a byte each, though its tag may say that they are doubles.
        if values.kind == DOUBLE && values.data.len() == count {
            values.kind = 2;
        }
        let values = values.numbers()?;
        let fits = starts.len() == shape.1 + 1 && starts.is_sorted() && count <= rows.len().min(values.len());
        if !fits || rows[..count].iter().any(|&row| row >= shape.0) {
            return Err(damaged("a sparse matrix does not fit its sizes"));
        }
        let places = starts
            .windows(2)
            .zip(0..)
            .flat_map(|(span, column)| (span[0]..span[1]).map(move |at| (at, column)));
        Ok(Variable::Sparse(
            shape,
            places.map(|(at, column)| (rows[at] as u32, column, values[at])).collect(),
        ))
    }
}

fn cut_off() -> Error {
    damaged("it is cut off")
}

fn wrong_count() -> Error {
    damaged("an array has more or fewer values than its sizes say")
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the .mat file is damaged: {cause}")).help("download or save it again")
}
