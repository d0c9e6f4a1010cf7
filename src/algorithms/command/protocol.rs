//! What is said over the pipe: a request, the rows that it points to, and the reply.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use crate::algorithms::{Context, Model};
use crate::catalog::Params;
use crate::numeric::{NOISE, Points, matrix};
use crate::{Error, Result};

/// The most characters of a stray line that an error quotes.
const MOST_QUOTED: usize = 80;

/// The line that asks for a fit. A `k` of 0 means that there is none.
pub fn request(data: &Path, k: usize, seed: u32, params: &Params) -> String {
    let k = (k > 0).then_some(k);
    format!("{}\n", json!({ "data": data.to_string_lossy(), "k": k, "seed": seed, "params": params }))
}

/// Writes `points` in NumPy's format, version 1, whose header is padded to a multiple of 64 bytes.
pub fn write_rows(path: &Path, points: Points) -> io::Result<()> {
    let (rows, columns) = (points.len(), points.columns());
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({rows}, {columns}), }}");
    let mut file = BufWriter::with_capacity(1 << 16, File::create(path)?);
    file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(file, "{header:117}")?;
    points.values().iter().try_for_each(|value| file.write_all(&value.to_le_bytes()))?;
    file.flush()
}

/// More bytes than any reply for `points` needs, even with a centre for each row.
pub fn longest_reply(points: Points) -> u64 {
    (1 << 20) + 32 * (points.len() + points.values().len()) as u64
}

/// The error for output that is no reply, and came at some `time`.
pub fn stray(output: &[u8], time: &str) -> Error {
    let text = String::from_utf8_lossy(output.trim_ascii());
    let quoted: String = text.lines().next().unwrap_or_default().chars().take(MOST_QUOTED).collect();
    Error::new(format!("the program printed `{quoted}` {time}"))
        .help("standard output is for one line of JSON a run, so print anything else to standard error")
}

/// A program's answer to one request.
#[derive(Deserialize)]
pub struct Reply {
    /// Read as floats, since many languages write the label 1 as `1.0`.
    labels: Option<Vec<f64>>,
    centers: Option<Vec<Vec<f64>>>,
    evaluations: Option<usize>,
    iterations: Option<usize>,
    seconds: Option<f64>,
    notes: Option<Vec<String>>,
    error: Option<String>,
}

impl Reply {
    pub fn parse(line: &[u8]) -> Result<Self> {
        if !line.trim_ascii_start().starts_with(b"{") {
            return Err(stray(line, "where a reply was due"));
        }
        let reply: Self = serde_json::from_slice(line)
            .map_err(|cause| stray(line, &format!("as its reply, which cannot be read ({cause})")))?;
        if reply.labels.is_none() && reply.error.is_none() {
            return Err(stray(line, "as its reply, which has neither `labels` nor `error`"));
        }
        Ok(reply)
    }

    /// The model, which is charged the program's own `seconds`, or else the time that we `waited`.
    pub fn into_model(self, points: Points, waited: Duration, context: &mut Context) -> Result<Model> {
        if let Some(message) = self.error {
            return Err(Error::new(message));
        }
        let labels = self.labels.unwrap_or_default().into_iter().map(label).collect::<Result<Vec<i32>>>()?;
        let mut model = match self.centers.filter(|centers| !centers.is_empty()) {
            Some(centers) => {
                if let Some(odd) = centers.iter().find(|center| center.len() != points.columns()) {
                    let (found, wanted) = (odd.len(), points.columns());
                    return Err(returned(format!("a centre of {found} columns for rows of {wanted}")));
                }
                if let Some(beyond) = labels.iter().find(|&&label| label >= centers.len() as i32) {
                    return Err(returned(format!("the label {beyond}, but only {} centres", centers.len()))
                        .help("clusters count from 0"));
                }
                Model::with_centers(labels, matrix(centers.concat(), points.columns()))
            }
            None => Model::new(without_gaps(labels)),
        };
        model.check(points)?;
        if let Some(seconds) = self.seconds.filter(|&seconds| seconds < 0.0) {
            return Err(returned(format!("a time of {seconds} seconds")));
        }
        model.seconds = Some(self.seconds.unwrap_or(waited.as_secs_f64()));
        (model.iterations, model.notes) = (self.iterations, self.notes.unwrap_or_default());
        context.evaluations = context.evaluations.saturating_add(self.evaluations.unwrap_or(0));
        Ok(model)
    }
}

fn returned(what: String) -> Error {
    Error::new(format!("the algorithm returned {what}"))
}

fn label(number: f64) -> Result<i32> {
    let whole = number as i32;
    if f64::from(whole) == number && whole >= NOISE {
        return Ok(whole);
    }
    Err(returned(format!("the label {number}")).help("clusters are whole numbers from 0, and noise is -1"))
}

/// Numbers the clusters from 0 in their own order, since a program may name one by any of its rows.
fn without_gaps(mut labels: Vec<i32>) -> Vec<i32> {
    let mut used: Vec<i32> = labels.iter().copied().filter(|&label| label != NOISE).collect();
    used.sort_unstable();
    used.dedup();
    for label in &mut labels {
        *label = used.binary_search(label).map_or(NOISE, |position| position as i32);
    }
    labels
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::numeric::Seed;

    fn model(line: &str) -> Result<Model> {
        let (points, waited) = (Points::new(&[0.0, 1.0, 5.0], 1), Duration::from_secs(2));
        Reply::parse(line.as_bytes())?.into_model(points, waited, &mut Context::new(2, Seed::new(0)))
    }

    #[test]
    fn labels_may_have_gaps_and_decimal_points() {
        let model = model(r#"{"labels": [2000000000, -1, 7.0]}"#).unwrap();
        assert_eq!((model.labels, model.seconds), (vec![1, -1, 0], Some(2.0)));
    }

    #[test]
    fn each_bad_reply_is_named() {
        for (line, fault) in [
            ("iteration 1", "printed `iteration 1`"),
            ("[0, 0, 1]", "where a reply was due"),
            (r#"{"loss": 3}"#, "neither `labels` nor `error`"),
            (r#"{"labels": ["a", "b", "c"]}"#, "cannot be read"),
            (r#"{"labels": [0, 1]}"#, "2 labels for 3 rows"),
            (r#"{"labels": [0, 0.5, 1]}"#, "the label 0.5"),
            (r#"{"labels": [0, -2, 1]}"#, "the label -2"),
            (r#"{"labels": [1, 1, 2], "centers": [[0], [5]]}"#, "the label 2, but only 2 centres"),
            (r#"{"labels": [0, 0, 1], "centers": [[0], []]}"#, "a centre of 0 columns"),
            (r#"{"labels": [0, 0, 1], "seconds": -1}"#, "a time of -1"),
            (r#"{"error": "no luck"}"#, "no luck"),
        ] {
            let error = model(line).err().unwrap().brief();
            assert!(error.contains(fault), "{error}");
        }
    }

    #[test]
    fn the_rows_read_back() {
        let folder = tempfile::tempdir().unwrap();
        let (path, points) =
            (folder.path().join("rows.npy"), Points::new(&[1.5, -2.0, 0.1, 4e9, 5.0, 6.0], 2));
        write_rows(&path, points).unwrap();
        assert_eq!(std::fs::metadata(&path).unwrap().len(), 128 + 48);
        assert_eq!(crate::data::read_centers(&path).unwrap().values, points.view());
    }
}
