//! NumPy's .npy arrays, versions 1 to 3.

use ndarray::{Array2, ShapeBuilder};

use super::body::Body;
use super::source::Source;
use super::table::{Heading, Table};
use super::{excerpt, limits};
use crate::{Error, Result};

pub const MAGIC: &[u8] = b"\x93NUMPY";
const LONGEST_HEADER: u64 = 1 << 16;
const VALUES_AT_A_TIME: usize = 1 << 15;

/// The type of an array's elements.
#[derive(Clone, Copy)]
struct Element {
    size: usize,
    is_big_endian: bool,
    /// The number that an element's bits stand for.
    value: fn(u64) -> f64,
}

pub fn read(source: Source) -> Result<Table> {
    let (header, start) = header(&source)?;
    let element = element(entry(&header, "descr")?)?;
    let by_column = match entry(&header, "fortran_order")? {
        order if order.starts_with("True") => true,
        order if order.starts_with("False") => false,
        _ => return Err(damaged("its order is neither C nor Fortran")),
    };
    let (rows, columns) = shape(entry(&header, "shape")?)?;
    limits::check_shape(rows, columns)?;
    let (needed, held) = ((rows * columns) as u64 * element.size as u64, source.len() - start);
    if needed != held {
        return Err(damaged(&format!("{rows} × {columns} values take {needed} bytes, but it holds {held}")));
    }
    let mut values = limits::filled(0.0, rows * columns)?;
    let (mut bytes, mut at) = (Vec::new(), start);
    for values in values.chunks_mut(VALUES_AT_A_TIME) {
        source.read_into(at..at + (values.len() * element.size) as u64, &mut bytes)?;
        at += bytes.len() as u64;
        match element.size {
            1 => element.convert::<1>(&bytes, values),
            2 => element.convert::<2>(&bytes, values),
            4 => element.convert::<4>(&bytes, values),
            _ => element.convert::<8>(&bytes, values),
        }
    }
    let values = Array2::from_shape_vec((rows, columns).set_f(by_column), values)
        .map_err(|cause| damaged(&cause.to_string()))?;
    Table::new(vec![Heading::new("", None); columns], false, Body::Array(values), Vec::new())
}

/// The Python dictionary that describes the array, and where the values start.
fn header(source: &Source) -> Result<(String, u64)> {
    let (start, length) = match source.bytes(0..source.len().min(12))?[MAGIC.len()..] {
        [1, _, a, b, ..] => (10, u64::from(u16::from_le_bytes([a, b]))),
        [2 | 3, _, a, b, c, d] => (12, u64::from(u32::from_le_bytes([a, b, c, d]))),
        _ => return Err(damaged("its version is not 1, 2 or 3")),
    };
    if length > LONGEST_HEADER || start + length > source.len() {
        return Err(damaged("its header is cut off or too long"));
    }
    let header = String::from_utf8_lossy(&source.bytes(start..start + length)?).replace('"', "'");
    Ok((header, start + length))
}

/// The header from the value of `key` on.
fn entry<'a>(header: &'a str, key: &str) -> Result<&'a str> {
    let value =
        header.split_once(&format!("'{key}'")).and_then(|(_, rest)| rest.trim_start().strip_prefix(':'));
    value.map(str::trim_start).ok_or_else(|| damaged(&format!("its header has no `{key}`")))
}

fn shape(text: &str) -> Result<(usize, usize)> {
    let inside = text.strip_prefix('(').and_then(|text| text.split_once(')')).map(|(inside, _)| inside);
    let sizes = inside.and_then(|inside| {
        let sizes = inside.split(',').map(str::trim).filter(|size| !size.is_empty());
        sizes.map(|size| size.trim_end_matches('L').parse().ok()).collect::<Option<Vec<usize>>>()
    });
    match *sizes.ok_or_else(|| damaged("its shape is not a list of sizes"))? {
        [_, 0] => Err(Error::new("the array has no columns")),
        [rows] => Ok((rows, 1)),
        [rows, columns] => Ok((rows, columns)),
        ref sizes => Err(Error::new(format!("the array has {} dimensions", sizes.len()))
            .help("save one with a row for each record, such as `x.reshape(len(x), -1)`")),
    }
}

fn element(text: &str) -> Result<Element> {
    let code = text.strip_prefix('\'').and_then(|text| text.split('\'').next()).unwrap_or("records");
    let (size, value): (usize, fn(u64) -> f64) = match code.strip_prefix(['<', '>', '|', '=']).unwrap_or(code)
    {
        "f8" => (8, f64::from_bits),
        "f4" => (4, |bits| f32::from_bits(bits as u32).into()),
        "f2" => (2, half),
        "i8" => (8, |bits| bits as i64 as f64),
        "i4" => (4, |bits| (bits as i32).into()),
        "i2" => (2, |bits| (bits as i16).into()),
        "i1" => (1, |bits| (bits as i8).into()),
        "u8" => (8, |bits| bits as f64),
        "u4" => (4, |bits| bits as f64),
        "u2" => (2, |bits| bits as f64),
        "u1" | "b1" => (1, |bits| bits as f64),
        _ => {
            return Err(Error::new(format!("the array holds `{}`, not real numbers", excerpt(code)))
                .help("save it with `x.astype(float)`, or as CSV"));
        }
    };
    Ok(Element { size, is_big_endian: code.starts_with('>'), value })
}

impl Element {
    fn convert<const SIZE: usize>(self, bytes: &[u8], values: &mut [f64]) {
        for (value, element) in values.iter_mut().zip(bytes.as_chunks::<SIZE>().0) {
            let mut bits = [0; 8];
            bits[..SIZE].copy_from_slice(element);
            if self.is_big_endian {
                bits[..SIZE].reverse();
            }
            *value = (self.value)(u64::from_le_bytes(bits));
        }
    }
}

/// An IEEE 754 binary16 number.
fn half(bits: u64) -> f64 {
    let (exponent, fraction) = ((bits >> 10 & 31) as i32, (bits & 1023) as f64);
    let size = match exponent {
        0 => libm::ldexp(fraction, -24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => libm::ldexp(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}

fn damaged(cause: &str) -> Error {
    Error::new(format!("the .npy file is damaged: {cause}")).help("save it again with `numpy.save`")
}
