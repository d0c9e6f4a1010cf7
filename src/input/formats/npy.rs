//! NumPy's .npy arrays, read with npyz.

use std::fmt::Display;

use bytes::Bytes;
use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader};

use super::variables::Variable;
use crate::input::stored::{Matrix, Order};
use crate::input::{Cells, Format, Table, excerpt, limits};
use crate::{Error, Result};

pub const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const LONGEST_HEADER: usize = 10_000;

pub fn read(bytes: Vec<u8>, format: &Format) -> Result<Table> {
    Table::of_array(array(bytes)?.columns(format.transpose == Some(true))?, format)
}

/// An array of an .npz file. One that cannot be read is an error only if it is the one wanted.
pub fn variable(bytes: Vec<u8>) -> Variable {
    array(bytes).unwrap_or_else(Variable::Other)
}

fn array(mut bytes: Vec<u8>) -> Result<Variable> {
    screen_header(&mut bytes)?;
    let bytes = Bytes::from(bytes);
    let mut data = &bytes[..];
    let header = NpyHeader::from_reader(&mut data).map_err(|_| damaged("its header cannot be read"))?;
    let (rows, columns) = match *header.shape() {
        [_, 0] => return Err(Error::new("the array has no columns")),
        [] => (1, 1),
        [rows] => (rows as usize, 1),
        [rows, columns] => (rows as usize, columns as usize),
        ref sizes => {
            return Err(Error::new(format!("the array has {} dimensions", sizes.len()))
                .help("save one with a row for each record, such as `x.reshape(len(x), -1)`"));
        }
    };
    limits::check_shape(rows, columns)?;
    let order = if header.order() == npyz::Order::Fortran { Order::ByColumn } else { Order::ByRow };
    let DType::Plain(element) = header.dtype() else { return Err(not_numbers("records")) };
    let code = element.to_string();
    let native = if cfg!(target_endian = "little") { "<f8" } else { ">f8" };
    let values = match &code[1..] {
        _ if code == native && data.len() == 8 * rows * columns => {
            return Ok(Variable::Dense(Matrix::in_bytes(bytes.slice_ref(data), (rows, columns), order)));
        }
        text if text.starts_with(['U', 'S']) && columns == 1 => return words(header, data, text),
        "f8" => convert(header, data, |value: f64| value),
        "f4" => convert::<f32>(header, data, f64::from),
        "f2" => convert::<f16>(header, data, f64::from),
        "i8" => convert(header, data, |value: i64| value as f64),
        "i4" => convert::<i32>(header, data, f64::from),
        "i2" => convert::<i16>(header, data, f64::from),
        "i1" => convert::<i8>(header, data, f64::from),
        "u8" => convert(header, data, |value: u64| value as f64),
        "u4" => convert::<u32>(header, data, f64::from),
        "u2" => convert::<u16>(header, data, f64::from),
        "u1" => convert::<u8>(header, data, f64::from),
        // NumPy takes any byte but 0 for true, and npyz only 1.
        "b1" if data.len() == rows * columns => {
            let mut values = Vec::new();
            limits::reserve(&mut values, data.len())?;
            values.extend(data.iter().map(|&byte| f64::from(byte != 0)));
            Ok(values)
        }
        "b1" => convert::<bool>(header, data, f64::from),
        _ => Err(not_numbers(&code)),
    }?;
    Ok(Variable::Dense(Matrix::new(values, (rows, columns), order)))
}

/// A vector of texts. Their `code` is `U` for characters of four bytes or `S` for bytes, and then their length.
fn words(header: NpyHeader, data: &[u8], code: &str) -> Result<Variable> {
    let size = code[1..].parse::<u32>().ok().filter(|&length| length > 0);
    let size = size.map(|length| u64::from(length) * if code.starts_with('U') { 4 } else { 1 });
    if size.and_then(|size| size.checked_mul(header.len())) != Some(data.len() as u64) {
        return Err(damaged("its texts are not of the size that it states"));
    }
    let words = NpyFile::with_header(header, data).data::<String>().map_err(damaged)?;
    Ok(Variable::Words(words.collect::<Result<Cells, _>>().map_err(damaged)?))
}

/// npyz trusts a header: it allocates the length stated, takes exponential time over nested brackets, and
/// multiplies the sizes unchecked. The header of a table of numbers is short and flat, so others stop here.
fn screen_header(bytes: &mut [u8]) -> Result<()> {
    let (start, length) = match *bytes.strip_prefix(MAGIC).unwrap_or_default() {
        [1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
        [2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return Err(damaged("its version is not 1, 2 or 3")),
    };
    let header = bytes[start..].get_mut(..length).filter(|_| length <= LONGEST_HEADER);
    let header = header.ok_or_else(|| damaged("its header is cut off or too long"))?;
    if header.contains(&b'[') || header.iter().filter(|byte| b"{(".contains(byte)).count() > 2 {
        return Err(not_numbers("records"));
    }
    let shape = header.iter_mut().skip_while(|byte| **byte != b'(').take_while(|byte| **byte != b')');
    let mut digits = 0;
    for byte in shape {
        // Python 2 wrote sizes as `150L`.
        if *byte == b'L' {
            *byte = b' ';
        }
        digits += usize::from(byte.is_ascii_alphanumeric());
    }
    // Fifteen digits, even in hexadecimal, cannot multiply past 64 bits. More are past the limit on cells.
    if digits > 15 { limits::check_shape(usize::MAX, 1) } else { Ok(()) }
}

/// The array's values as floats. Nothing is allocated unless `data` holds just what the header says.
fn convert<T: Deserialize>(header: NpyHeader, data: &[u8], to_float: impl Fn(T) -> f64) -> Result<Vec<f64>> {
    let (count, held) = (header.len() as usize, data.len());
    let needed = count.saturating_mul(size_of::<T>());
    if needed != held {
        return Err(damaged(format!("its {count} values take {needed} bytes, but it holds {held}")));
    }
    let mut values = Vec::new();
    limits::reserve(&mut values, count)?;
    for value in NpyFile::with_header(header, data).data().map_err(damaged)? {
        values.push(to_float(value.map_err(damaged)?));
    }
    Ok(values)
}

fn not_numbers(kind: &str) -> Error {
    Error::new(format!("the array holds `{}`, not real numbers", excerpt(kind)))
        .help("export it with pandas: `pandas.DataFrame(x).to_csv(\"data.csv\")`")
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the .npy file is damaged: {cause}")).help("save it again with `numpy.save`")
}
