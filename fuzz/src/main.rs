//! Fuzzes the reader that `READER` names. It builds the input module alone: see `run`.

#![no_main]

#[allow(dead_code)]
#[path = "../../src/error.rs"]
mod error;
#[allow(dead_code, unused_imports)]
#[path = "../../src/input/mod.rs"]
mod input;
#[allow(dead_code)]
#[path = "../../src/numeric"]
mod numeric {
    pub mod pages;
}

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use error::{Error, Result};
use input::{Format, Wanted};
use tempfile::NamedTempFile;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER is set"));
static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

const KEYS: [&str; 8] = [
    "one_per_line=true",
    "header=false",
    "decimal=comma",
    "skip=1",
    "separator=spaces",
    "encoding=gbk",
    "dates=month-first",
    "header=true",
];

libfuzzer_sys::fuzz_target!(
    init: rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap(),
    |data: &[u8]| {
        let Some((&keys, data)) = data.split_first() else { return };
        let keys: Vec<&str> = (0..8).filter(|bit| keys >> bit & 1 == 1).map(|bit| KEYS[bit]).collect();
        let bytes = match READER.as_str() {
            // Their seeds are whole files, and the content tells the kind.
            "text" | "libsvm" | "json" | "html" | "mat" | "xls" | "parquet" => data.to_vec(),
            "arff" => [b"@relation r\n", data].concat(),
            "npy" => [b"\x93NUMPY", data].concat(),
            "xlsx" => workbook(data),
            other => panic!("there is no reader `{other}`"),
        };
        std::fs::write(FILE.path(), bytes).unwrap();
        // An error is a fine answer. Only a panic or a failed assertion is a finding.
        let _ = read_everything(&Format::from_pairs(&keys).unwrap());
    }
);

fn read_everything(format: &Format) -> Result<()> {
    let table = input::read(FILE.path(), format)?;
    assert!((1..table.rows()).all(|row| table.line(row - 1) < table.line(row)));
    let all: Vec<usize> = (0..table.names().len().min(20)).collect();
    let times = if table.is_array() { &[][..] } else { &all };
    let columns = table.take_leniently(Wanted { text: &all, numbers: &all, times, counted: &all })?;
    assert!(columns.text.iter().all(|text| text.iter().count() == table.rows()));
    assert!(columns.numbers.iter().all(|value| !value.is_infinite()));
    Ok(())
}

/// A workbook around these rows of a sheet, since random changes to an archive only break its checksums.
fn workbook(rows: &[u8]) -> Vec<u8> {
    let link = |kind, target| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let parts: [(&str, Vec<u8>); 6] = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").into()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml").into()),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="s" r:id="r"/></sheets></workbook>"#.into()),
        (
            "xl/styles.xml",
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#.into(),
        ),
        ("xl/sharedStrings.xml", "<sst><si><t>name</t></si></sst>".into()),
        ("xl/worksheets/sheet1.xml", [b"<worksheet><sheetData>", rows, b"</sheetData></worksheet>"].concat()),
    ];
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in parts {
        archive.start_file(name, stored).unwrap();
        archive.write_all(&bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}
