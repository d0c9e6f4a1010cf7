//! A file's bytes, unpacked if need be, for any thread to read by range.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use flate2::bufread::MultiGzDecoder;

use super::limits;
use crate::{Error, Result};

/// A block and the places of its cells fit a core's cache. Tests cross many block ends with small files.
const BLOCK: u64 = if cfg!(any(test, fuzzing)) { 64 } else { 128 << 10 };
/// Unpacked text beyond this goes to an unnamed temporary file.
const MOST_IN_MEMORY: usize = 64 << 20;

pub trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

pub struct Source {
    stream: Mutex<Box<dyn Stream>>,
    /// The same file, where threads can read it at once with no lock.
    #[cfg_attr(not(unix), allow(dead_code))]
    file: Option<File>,
    len: u64,
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(unreadable)?;
        let about = file.metadata().map_err(unreadable)?;
        let mut reader = BufReader::new(file);
        if reader.fill_buf().map_err(unreadable)?.starts_with(b"\x1F\x8B") {
            Self::spool(MultiGzDecoder::new(reader))
        } else if about.is_file() {
            let file = reader.into_inner();
            Ok(Self { file: file.try_clone().ok(), stream: Mutex::new(Box::new(file)), len: about.len() })
        } else {
            Self::spool(reader)
        }
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self { len: bytes.len() as u64, file: None, stream: Mutex::new(Box::new(Cursor::new(bytes))) }
    }

    /// Keeps what can be read only once.
    fn spool(mut reader: impl Read) -> Result<Self> {
        let mut kept = tempfile::spooled_tempfile(MOST_IN_MEMORY);
        let (mut piece, mut len, mut last_break) = (Vec::new(), 0, 0);
        while reader.by_ref().take(1 << 18).read_to_end(&mut piece).map_err(unreadable)? > 0 {
            if let Some(at) = memchr::memrchr2(b'\n', b'\r', &piece) {
                last_break = len + at as u64;
            }
            len += piece.len() as u64;
            limits::check_unpacked(len)?;
            limits::check_line(len - last_break)?;
            kept.write_all(&piece)
                .map_err(|cause| Error::new(format!("cannot unpack into the temporary folder: {cause}")))?;
            piece.clear();
        }
        Ok(Self { stream: Mutex::new(Box::new(kept)), file: None, len })
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn bytes(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read_into(range, &mut bytes)?;
        Ok(bytes)
    }

    pub fn read_into(&self, range: Range<u64>, bytes: &mut Vec<u8>) -> Result<()> {
        bytes.resize((range.end - range.start) as usize, 0);
        #[cfg(unix)]
        if let Some(file) = &self.file {
            return std::os::unix::fs::FileExt::read_exact_at(file, bytes, range.start).map_err(unreadable);
        }
        let mut stream = self.stream.lock().unwrap_or_else(PoisonError::into_inner);
        stream.seek(SeekFrom::Start(range.start)).and_then(|_| stream.read_exact(bytes)).map_err(unreadable)
    }

    pub fn into_stream(self) -> Result<Box<dyn Stream>> {
        let mut stream = self.stream.into_inner().unwrap_or_else(PoisonError::into_inner);
        stream.rewind().map_err(unreadable)?;
        Ok(stream)
    }

    /// Everything from `start` on, in blocks of whole lines.
    pub fn blocks(&self, mut start: u64) -> Result<Vec<Range<u64>>> {
        let mut blocks = Vec::new();
        while start < self.len {
            let end = self.line_end(start + BLOCK)?;
            blocks.push(start..end);
            start = end;
        }
        Ok(blocks)
    }

    /// The place after the first line end at or past `from`.
    pub fn line_end(&self, from: u64) -> Result<u64> {
        let (mut at, mut step) = (from, 512);
        while at < self.len {
            limits::check_line(at - from)?;
            // One byte more, to see the `\n` that may follow a `\r`.
            let bytes = self.bytes(at..self.len.min(at + step + 1))?;
            let searched = &bytes[..bytes.len().min(step as usize)];
            if let Some(found) = memchr::memchr2(b'\n', b'\r', searched) {
                return Ok(at + found as u64 + 1 + u64::from(bytes[found..].starts_with(b"\r\n")));
            }
            at += step;
            step = (step * 2).min(1 << 16);
        }
        Ok(self.len)
    }
}

pub fn unreadable(cause: io::Error) -> Error {
    Error::new(format!("cannot read the file: {cause}"))
}
