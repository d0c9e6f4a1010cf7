//! Formats that are known by their signatures and not read, with the way to export each.

use crate::{Error, Result};

const UNPACK: &str = "unpack it, and name the file inside";
const FROM_R: &str = "load it in R, and export a table with `write.csv(x, \"data.csv\")`";
const FROM_HDF5: &str = "if Octave wrote it, save it with `save -v7`; or export an array with Python: \
    `numpy.save(\"data.npy\", h5py.File(path)[name])`";
const FROM_SPSS: &str = "export it with pandas: `pandas.read_spss(path, convert_categoricals=False).to_csv(\"data.csv\")`; \
    categories come out as numbers, so name the measurements in `columns`";
const FROM_STATA: &str = "export it with pandas: `pandas.read_stata(path, convert_categoricals=False).to_csv(\"data.csv\")`; \
    categories come out as numbers, so name the measurements in `columns`";
const FROM_ARROW: &str = "export it with pandas: `pandas.read_feather(path).to_parquet(\"data.parquet\")`";
const SAVE_AS: &str = "save its table as CSV or .xlsx";

/// The offset of a signature, its bytes, what has it, and how to export that.
#[rustfmt::skip]
const SIGNATURES: &[(usize, &[u8], &str, &str)] = &[
    (0, b"$FL2", "an SPSS .sav file", FROM_SPSS),
    (0, b"$FL3", "an SPSS .zsav file", FROM_SPSS),
    (40, b"ASCII SPSS PORT FILE", "an SPSS .por file", "export it with Python: `pyreadstat.read_por(path)[0].to_csv(\"data.csv\")`"),
    (0, b"<stata_dta>", "a Stata .dta file", FROM_STATA),
    (0, b"RDX2\n", "an .RData file", FROM_R),
    (0, b"RDX3\n", "an .RData file", FROM_R),
    (0, b"RDA2\n", "an .RData file", FROM_R),
    (0, b"RDA3\n", "an .RData file", FROM_R),
    (0, b"X\n\0\0\0", "an R .rds file", FROM_R),
    (0, b"MATLAB 7.3", "a MATLAB 7.3 file, in HDF5", "save it in MATLAB with `save(\"data.mat\", \"-v7\")`"),
    (0, b"Octave-1-", "a file in Octave's binary format", "save it with `save -v7`"),
    (0, b"\x89HDF\r\n", "an HDF5 file", FROM_HDF5),
    (0, b"CDF\x01", "a NetCDF file", "export it with Python: `xarray.open_dataset(path).to_dataframe().to_csv(\"data.csv\")`"),
    (12, b"\xC2\xEA\x81\x60\xB3\x14\x11\xCF", "a SAS .sas7bdat file", "export it with pandas: `pandas.read_sas(path).to_csv(\"data.csv\")`"),
    (0, b"HEADER RECORD*******", "a SAS transport file", "export it with Python: `pyreadstat.read_xport(path)[0].to_csv(\"data.csv\")`"),
    (0, b"ARROW1\0", "an Arrow or Feather file", FROM_ARROW),
    (0, b"FEA1\0", "an Arrow or Feather file", FROM_ARROW),
    (0, b"ORC\n", "an ORC file", "export it with pandas: `pandas.read_orc(path).to_parquet(\"data.parquet\")`"),
    (0, b"Obj\x01", "an Avro file", "export it with polars: `polars.read_avro(path).write_parquet(\"data.parquet\")`"),
    (0, b"PARE\x15", "an encrypted Parquet file", "save it with no encryption"),
    (0, b"SQLite format 3\0", "an SQLite database", "export a table: `sqlite3 -header -csv FILE \"select * from NAME\" > data.csv`"),
    (0, b"%%MatrixMarket", "a Matrix Market file", "export it with Python: `scipy.io.savemat(\"data.mat\", {\"X\": scipy.io.mmread(path)})`"),
    (0, b"%PDF-", "a PDF document", SAVE_AS),
    (0, b"\x89PNG", "a PNG image", SAVE_AS),
    (0, b"\xFF\xD8\xFF", "a JPEG image", SAVE_AS),
    (4, b"1AY&SY", "packed with bzip2", UNPACK),
    (0, b"\xFD7zXZ\0", "packed with xz", UNPACK),
    (0, b"\x28\xB5\x2F\xFD", "packed with Zstandard", UNPACK),
    (0, b"7z\xBC\xAF", "a 7z archive", UNPACK),
    (0, b"Rar!\x1A", "a RAR archive", UNPACK),
    (257, b"ustar\0", "a tar archive", UNPACK),
    (257, b"ustar  \0", "a tar archive", UNPACK),
];

/// An error if the `head` of a file shows one of these formats.
pub fn refuse(head: &[u8]) -> Result<()> {
    let has = |at: usize, signature: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(signature));
    let (what, advice) = match SIGNATURES.iter().find(|(at, signature, ..)| has(*at, signature)) {
        Some(&(_, _, what, advice)) => (what, advice),
        // Before Stata 13: the release, the byte order and the kind of file.
        None if matches!(head, [102..=115, 1 | 2, 1, ..]) => ("a Stata .dta file", FROM_STATA),
        None if matches!(head, [0x80, 2..=5, ..]) => (
            "a Python pickle",
            "if you trust it, export it: `pandas.DataFrame(pandas.read_pickle(path)).to_csv(\"data.csv\")`",
        ),
        None if head
            .strip_prefix(b"\xEF\xBB\xBF")
            .unwrap_or(head)
            .trim_ascii_start()
            .starts_with(b"<?xml")
            && memchr::memmem::find(&head.to_ascii_lowercase(), b"<html").is_none() =>
        {
            ("an XML document", SAVE_AS)
        }
        None => return Ok(()),
    };
    Err(not_read(what, advice))
}

pub fn not_read(what: &str, advice: &str) -> Error {
    Error::new(format!("this is {what}, which is not read")).help(advice)
}
