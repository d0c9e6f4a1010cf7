//! Parquet files, read column by column with the parquet crate. Their types decide what each column is.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt::Display;
use std::sync::atomic::{AtomicU64, Ordering};

use bytes::Bytes;
use jiff::SignedDuration;
use jiff::civil::DateTime;
use npyz::half::f16;
use parquet::basic::{Compression, ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{
    AsBytes, BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type,
    Int64Type, Int96Type,
};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::ColumnDescriptor;
use rayon::prelude::*;
use serde_json::Value;

use super::foreign::not_read;
use super::guard::guarded;
use crate::input::preamble::{Declared, Heading};
use crate::input::stored::{Column, Matrix, Order};
use crate::input::{Cells, Format, Table, limits};
use crate::{Error, Result};

/// The records that are decoded at a time, so that they stay in the cache.
const BATCH: usize = 4096;
/// Past this, a float cannot hold every whole number.
const LARGEST_EXACT: u64 = 1 << 53;

pub fn read(bytes: Vec<u8>, format: &Format) -> Result<Table> {
    let file = guarded(|| SerializedFileReader::new(Bytes::from(bytes)).map_err(damaged))?;
    let (rows, sizes) = sizes(file.metadata())?;
    let (schema, text_bytes) = (file.metadata().file_metadata().schema_descr(), AtomicU64::new(0));
    let roles = pandas_roles(file.metadata());
    let read_leaf = |(at, size): (usize, usize)| {
        let leaf =
            Leaf { file: &file, at, about: &schema.columns()[at], rows, size, text_bytes: &text_bytes };
        guarded(|| leaf.read(&roles))
    };
    let leaves: Vec<_> = sizes.into_par_iter().enumerate().map(read_leaf).collect();
    let columns = leaves.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten();
    Table::of_columns(columns.collect(), Vec::new(), format)
}

/// What pandas says of the columns that Parquet's own types would pass for measurements.
fn pandas_roles(metadata: &ParquetMetaData) -> HashMap<String, Declared> {
    let pandas =
        metadata.file_metadata().key_value_metadata().into_iter().flatten().find(|pair| pair.key == "pandas");
    let pandas: Value = pandas.and_then(|pair| pair.value.as_ref()?.parse().ok()).unwrap_or_default();
    let role = |column: &Value| {
        let is_period = column["numpy_type"].as_str()?.starts_with("period");
        let role = if is_period {
            Some(Declared::Aside)
        } else {
            (column["pandas_type"] == "categorical").then_some(Declared::Nominal)
        };
        Some((column["field_name"].as_str()?.to_owned(), role?))
    };
    let listed = |key: &str| pandas[key].as_array().into_iter().flatten();
    let index =
        listed("index_columns").filter_map(|name| Some((name.as_str()?.to_owned(), Declared::RowNames)));
    listed("columns").filter_map(role).chain(index).collect()
}

/// The rows, and each column's number of cells, once the file's own figures are known to be within the limits.
fn sizes(metadata: &ParquetMetaData) -> Result<(usize, Vec<usize>)> {
    let count = |stated: i64| usize::try_from(stated).map_err(|_| damaged("a size is negative"));
    let (mut rows, mut unpacked) = (0_usize, 0_u64);
    let mut sizes = vec![0_usize; metadata.file_metadata().schema_descr().num_columns()];
    for group in metadata.row_groups() {
        rows = rows.saturating_add(count(group.num_rows())?);
        for (size, chunk) in sizes.iter_mut().zip(group.columns()) {
            if matches!(chunk.compression(), Compression::BROTLI(_) | Compression::LZO) {
                return Err(not_read(
                    "Parquet packed with Brotli or LZO",
                    "save it with `compression=\"zstd\"`",
                ));
            }
            *size = size.saturating_add(count(chunk.num_values())?);
            unpacked = unpacked.saturating_add(count(chunk.uncompressed_size())? as u64);
        }
    }
    limits::check_shape(rows, sizes.len())?;
    let cells = sizes.iter().fold(0_usize, |sum, &size| sum.saturating_add(size));
    limits::check_shape(cells, 1)?;
    limits::check_shape(rows, cells / rows.max(1))?;
    limits::check_unpacked(unpacked)?;
    Ok((rows, sizes))
}

/// A column of the file, which is a leaf of its schema.
struct Leaf<'a> {
    file: &'a SerializedFileReader<Bytes>,
    at: usize,
    about: &'a ColumnDescriptor,
    rows: usize,
    /// Its cells. A column of lists has several for each row.
    size: usize,
    /// The text of all columns so far. One long value in a dictionary may stand in any number of cells.
    text_bytes: &'a AtomicU64,
}

impl Leaf<'_> {
    /// The table's columns: one, or one for each place in lists of numbers that are all as long.
    fn read(&self, roles: &HashMap<String, Declared>) -> Result<Vec<(Heading, Column)>> {
        /// What writers call the levels of a list.
        const LIST_LEVELS: [&str; 5] = ["list", "element", "item", "array", "bag"];
        let (path, is_list) = (self.about.path().parts(), self.about.max_rep_level() > 0);
        let fields = path[1..].iter().filter(|part| !(is_list && LIST_LEVELS.contains(&part.as_str())));
        let name = fields.fold(path[0].clone(), |name, field| name + "." + field);
        let (declared, column) = if self.is_keyed() { (Declared::Aside, None) } else { self.values()? };
        match column {
            Some(Column::Numbers(numbers)) if is_list => {
                let heading = |place| Heading::new(&format!("{name}.{place}"), Some(Declared::Measurement));
                Ok((1..).map(heading).zip(numbers.into_columns()).collect())
            }
            Some(column) if !is_list => {
                Ok(vec![(Heading::new(&name, Some(*roles.get(&name).unwrap_or(&declared))), column)])
            }
            _ => {
                let mut lists = Cells::default();
                self.count_text(16 * self.rows as u64)?;
                (0..self.rows).for_each(|_| lists.push("[…]"));
                Ok(vec![(Heading::new(&name, Some(Declared::Aside)), Column::Text(lists))])
            }
        }
    }

    /// Whether this is part of a map or of a sparse vector of Spark's, whose values go by key and not by place.
    fn is_keyed(&self) -> bool {
        let (metadata, path) = (self.file.metadata(), self.about.path().parts());
        let root = metadata.file_metadata().schema_descr().get_column_root(self.at);
        if root.is_group()
            && root.get_fields().iter().map(|field| field.name()).eq(["type", "size", "indices", "values"])
        {
            // A dense vector has one null for its indices, which are the column before its values.
            let has_indices = || {
                metadata
                    .row_groups()
                    .iter()
                    .any(|group| group.column(self.at - 1).num_values() > group.num_rows())
            };
            return path[1] != "values" || self.size == self.rows || has_indices();
        }
        self.about.max_rep_level() > 0 && path[1..].iter().any(|part| part == "key_value" || part == "map")
    }

    fn count_text(&self, bytes: u64) -> Result<()> {
        limits::check_unpacked(self.text_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes)
    }

    /// The cells, by the type that the schema gives them. `None` for lists that differ in length.
    fn values(&self) -> Result<(Declared, Option<Column>)> {
        use ConvertedType::{DATE, DECIMAL, TIMESTAMP_MICROS, TIMESTAMP_MILLIS, UINT_32, UINT_64};
        let (physical, converted, logical) =
            (self.about.physical_type(), self.about.converted_type(), self.about.logical_type_ref());
        let nanoseconds = match (logical, converted) {
            (Some(LogicalType::Timestamp(timestamp)), _) if timestamp.unit == TimeUnit::NANOS => Some(1),
            (_, TIMESTAMP_MICROS) => Some(1000),
            (_, TIMESTAMP_MILLIS) => Some(1_000_000),
            _ => None,
        };
        let decimal =
            |unscaled: i128| format!("{unscaled}e{}", -self.about.type_scale()).parse().unwrap_or(f64::NAN);
        let (numeric, text) =
            (|column| Ok((Declared::Numeric, column?)), |column| Ok((Declared::Text, column?)));
        match (physical, converted) {
            (Type::DOUBLE, _) => numeric(self.numbers::<DoubleType>(|&value| value)),
            (Type::FLOAT, _) => numeric(self.numbers::<FloatType>(|&value| value.into())),
            (Type::BOOLEAN, _) => numeric(
                self.text::<BoolType>(|&value, cells| cells.push(if value { "TRUE" } else { "FALSE" })),
            ),
            (Type::INT32, DATE) => {
                text(self.dates::<Int32Type>(|&days| i128::from(days) * 86_400_000_000_000))
            }
            (Type::INT32, DECIMAL) => numeric(self.numbers::<Int32Type>(|&value| decimal(value.into()))),
            (Type::INT32, UINT_32) => {
                numeric(self.numbers::<Int32Type>(|&value| value.cast_unsigned().into()))
            }
            (Type::INT32, _) => Ok((self.of_integers(), self.numbers::<Int32Type>(|&value| value.into())?)),
            (Type::INT64, _) if let Some(unit) = nanoseconds => {
                text(self.dates::<Int64Type>(|&time| i128::from(time) * unit))
            }
            (Type::INT64, DECIMAL) => numeric(self.numbers::<Int64Type>(|&value| decimal(value.into()))),
            (Type::INT64, UINT_64) => numeric(self.long_integers(|value| value.cast_unsigned().into())),
            (Type::INT64, _) => Ok((self.of_integers(), self.long_integers(i128::from)?)),
            (Type::INT96, _) => text(self.dates::<Int96Type>(|time| i128::from(time.to_micros()) * 1000)),
            (Type::BYTE_ARRAY, DECIMAL) => numeric(self.numbers::<ByteArrayType>(|bytes| {
                big_endian(bytes.as_bytes()).map_or(f64::INFINITY, decimal)
            })),
            (Type::BYTE_ARRAY, _) => text(self.text::<ByteArrayType>(|bytes, cells| {
                cells.push(String::from_utf8_lossy(bytes.as_bytes()).trim())
            })),
            (_, DECIMAL) => numeric(self.numbers::<FixedLenByteArrayType>(|bytes| {
                big_endian(bytes.as_bytes()).map_or(f64::INFINITY, decimal)
            })),
            _ if logical == Some(&LogicalType::Float16) => {
                numeric(self.numbers::<FixedLenByteArrayType>(|bytes| {
                    bytes.as_bytes().try_into().map_or(f64::NAN, |bytes| f16::from_le_bytes(bytes).into())
                }))
            }
            _ => text(self.text::<FixedLenByteArrayType>(|bytes, cells| {
                cells.push(&String::from_iter(bytes.as_bytes().iter().map(|byte| format!("{byte:02x}"))));
            })),
        }
    }

    /// A time of day is stored as a whole number, but is no more a measurement than its text would be.
    fn of_integers(&self) -> Declared {
        if matches!(self.about.logical_type_ref(), Some(LogicalType::Time(_))) {
            Declared::Aside
        } else {
            Declared::Numeric
        }
    }

    /// Integers that a float would round are kept as text, since they may be identifiers.
    fn long_integers(&self, value: impl Fn(i64) -> i128) -> Result<Option<Column>> {
        let widest = Cell::new(0);
        let numbers = self.numbers::<Int64Type>(|&stored| {
            widest.set(widest.get() | value(stored).unsigned_abs() as u64);
            stored as f64
        })?;
        if widest.get() < LARGEST_EXACT {
            Ok(numbers)
        } else {
            self.text::<Int64Type>(|&stored, cells| cells.push(&value(stored).to_string()))
        }
    }

    fn numbers<T: DataType>(&self, number: impl Fn(&T::T) -> f64) -> Result<Option<Column>> {
        let mut values = Vec::new();
        limits::reserve(&mut values, self.size)?;
        let starts = self.each_batch::<T>(|batch| {
            match batch.levels {
                None => values.extend(batch.values.iter().map(&number)),
                Some(_) => values.extend(batch.cells().map(|value| value.map_or(f64::NAN, &number))),
            }
            Ok(())
        })?;
        Ok(if self.about.max_rep_level() == 0 {
            Some(Matrix::new(values, (self.rows, 1), Order::ByRow))
        } else {
            of_lists(values, starts)?
        }
        .map(Column::Numbers))
    }

    fn text<T: DataType>(&self, push: impl Fn(&T::T, &mut Cells)) -> Result<Option<Column>> {
        let (mut cells, mut uncounted) = (Cells::default(), 0);
        self.each::<T>(|value| {
            match value {
                Some(value) => push(value, &mut cells),
                None => cells.push(""),
            }
            // The threads share the count, so they add to it seldom.
            uncounted += cells[cells.len() - 1].len() as u64 + 8;
            if uncounted > 1 << 16 {
                self.count_text(std::mem::take(&mut uncounted))?;
            }
            Ok(())
        })?;
        Ok(Some(Column::Text(cells)))
    }

    fn dates<T: DataType>(&self, nanoseconds: impl Fn(&T::T) -> i128) -> Result<Option<Column>> {
        let mut dates = Vec::new();
        limits::reserve(&mut dates, self.size)?;
        self.each::<T>(|value| {
            let since = value.and_then(|value| SignedDuration::try_from_nanos_i128(nanoseconds(value)));
            dates.push(
                since.and_then(|since| DateTime::constant(1970, 1, 1, 0, 0, 0, 0).checked_add(since).ok()),
            );
            Ok(())
        })?;
        Ok(Some(Column::Dates(dates)))
    }

    /// Visits each cell, which is `None` where it is null.
    fn each<T: DataType>(&self, mut visit: impl FnMut(Option<&T::T>) -> Result<()>) -> Result<()> {
        self.each_batch::<T>(|batch| batch.cells().try_for_each(&mut visit)).map(drop)
    }

    /// Visits the cells batch by batch. For lists, it gives the cell at which each row starts.
    fn each_batch<T: DataType>(
        &self,
        mut visit: impl FnMut(Batch<T::T>) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let (mut values, mut defined, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
        let (width, present) = ((self.size / self.rows.max(1)).max(1), self.about.max_def_level());
        let (mut rows, mut cells, mut starts) = (0, 0, Vec::new());
        for group in 0..self.file.num_row_groups() {
            let reader = self.file.get_row_group(group).and_then(|group| group.get_column_reader(self.at));
            let mut reader = get_typed_column_reader::<T>(reader.map_err(damaged)?);
            loop {
                values.clear();
                defined.clear();
                repeated.clear();
                let read = reader.read_records(
                    BATCH.div_ceil(width),
                    Some(&mut defined),
                    Some(&mut repeated),
                    &mut values,
                );
                let (records, _, levels) = read.map_err(damaged)?;
                if levels == 0 || cells > self.size {
                    break;
                }
                // A row starts where the repetition level is 0.
                starts.extend(
                    repeated.iter().zip(cells..).filter_map(|(&level, cell)| (level == 0).then_some(cell)),
                );
                (rows, cells) = (rows + records, cells + levels);
                visit(Batch {
                    values: &values,
                    levels: (values.len() < levels).then_some((&defined, present)),
                })?;
            }
        }
        if (rows, cells) == (self.rows, self.size) {
            Ok(starts)
        } else {
            Err(damaged("a column has more or fewer rows than it states"))
        }
    }
}

/// Some cells of a column.
struct Batch<'a, T> {
    /// Those that are not null.
    values: &'a [T],
    /// If any is null, each cell's definition level, and the level of one that has a value.
    levels: Option<(&'a [i16], i16)>,
}

impl<'a, T> Batch<'a, T> {
    fn cells(&self) -> impl Iterator<Item = Option<&'a T>> {
        let (mut values, levels) = (self.values.iter(), self.levels);
        let count = levels.map_or(values.len(), |(levels, _)| levels.len());
        (0..count).map(move |at| {
            levels.is_none_or(|(levels, present)| levels[at] == present).then(|| values.next())?
        })
    }
}

/// The `values` of lists as rows, if most lists are of one length and the rest are null or empty. Those have one NaN.
fn of_lists(values: Vec<f64>, mut starts: Vec<usize>) -> Result<Option<Matrix>> {
    let rows = starts.len();
    starts.push(values.len());
    let lists = || starts.windows(2).map(|span| &values[span[0]..span[1]]);
    let width = lists().map(<[f64]>::len).max().unwrap_or(1);
    let is_gap = |list: &[f64]| matches!(list, [only] if only.is_nan());
    // Lists of one item or none are more like tags than measurements.
    let most_gaps = if width > 1 { rows / 2 } else { 0 };
    if lists().filter(|list| is_gap(list)).count() > most_gaps
        || !lists().all(|list| list.len() == width || is_gap(list))
    {
        return Ok(None);
    }
    limits::check_shape(rows, width)?;
    if rows * width == values.len() {
        return Ok(Some(Matrix::new(values, (rows, width), Order::ByRow)));
    }
    let mut filled = Vec::new();
    limits::reserve(&mut filled, rows * width)?;
    lists().for_each(|list| filled.extend(list.iter().cycle().take(width)));
    Ok(Some(Matrix::new(filled, (rows, width), Order::ByRow)))
}

/// A number in two's complement, if it fits.
fn big_endian(bytes: &[u8]) -> Option<i128> {
    let (&first, rest) = bytes.split_first()?;
    rest.iter().try_fold(i128::from(first.cast_signed()), |sum, &byte| {
        sum.checked_mul(256)?.checked_add(byte.into())
    })
}

fn damaged(cause: impl Display) -> Error {
    Error::new(format!("the Parquet file is damaged: {cause}")).help("download or save it again")
}
