//! A file's bytes, unpacked if it is gzipped.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::limits;
use crate::{Error, Result};

/// The limits are checked after each chunk of this many bytes.
const CHUNK: u64 = 256 << 10;

/// An open file, of which only the first chunk has been read.
pub struct Source {
    reader: Box<dyn Read>,
    bytes: Vec<u8>,
    /// The file and its size, unless it is a pipe or gzipped, and so may be endless.
    plain: Option<(File, usize)>,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(unreadable)?;
        let metadata = file.metadata().map_err(unreadable)?;
        let reader = BufReader::new(file.try_clone().map_err(unreadable)?);
        Self::new(reader, metadata.is_file().then_some((file, metadata.len() as usize)))
    }

    /// A file that was unpacked from an archive.
    pub fn of_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::new(io::Cursor::new(bytes), None)
    }

    fn new(mut reader: impl BufRead + 'static, file: Option<(File, usize)>) -> Result<Self> {
        let is_gzip = reader.fill_buf().map_err(unreadable)?.starts_with(b"\x1F\x8B");
        let reader: Box<dyn Read> =
            if is_gzip { Box::new(MultiGzDecoder::new(reader)) } else { Box::new(reader) };
        let plain = file.filter(|_| !is_gzip);
        let mut source = Self { reader, bytes: Vec::new(), plain };
        source.read_chunk()?;
        Ok(source)
    }

    /// The start of the file, which is enough to tell its kind.
    pub fn head(&self) -> &[u8] {
        &self.bytes
    }

    /// The whole file. One that `has_lines` is refused as soon as a line passes the limit.
    pub fn read_all(mut self, has_lines: bool) -> Result<Vec<u8>> {
        #[cfg(unix)]
        if let Some((file, size)) = self.plain.as_ref().filter(|(_, size)| *size > limits::LINE) {
            return read_in_parallel(file, *size, has_lines);
        }
        // One spare byte lets a missing last line end be added without a copy.
        limits::reserve(&mut self.bytes, self.plain.as_ref().map_or(0, |(_, size)| size + 1))?;
        let (mut checked, mut line_start) = (0, 0);
        loop {
            if has_lines {
                let last_break = memchr::memrchr2(b'\n', b'\r', &self.bytes[checked..]);
                line_start = last_break.map_or(line_start, |at| checked + at + 1);
                limits::check_line(self.bytes.len() - line_start)?;
            }
            if self.plain.is_none() {
                limits::check_unpacked(self.bytes.len() as u64)?;
            }
            checked = self.bytes.len();
            if self.read_chunk()? == 0 {
                return Ok(self.bytes);
            }
        }
    }

    fn read_chunk(&mut self) -> Result<usize> {
        self.reader.by_ref().take(CHUNK).read_to_end(&mut self.bytes).map_err(unreadable)
    }
}

/// A part that has no line end is too long a line. One that spans two parts is found when the text is split.
#[cfg(unix)]
fn read_in_parallel(file: &File, size: usize, has_lines: bool) -> Result<Vec<u8>> {
    use {rayon::prelude::*, std::os::unix::fs::FileExt};
    let mut bytes = limits::zeros(size + 1)?;
    bytes.pop();
    bytes.par_chunks_mut(limits::LINE + 1).enumerate().try_for_each(|(at, part)| {
        file.read_exact_at(part, (at * (limits::LINE + 1)) as u64).map_err(unreadable)?;
        let first_line = || memchr::memchr2(b'\n', b'\r', part).unwrap_or(part.len());
        limits::check_line(if has_lines { first_line() } else { 0 })
    })?;
    Ok(bytes)
}

fn unreadable(cause: io::Error) -> Error {
    Error::new(format!("cannot read the file: {cause}"))
}
