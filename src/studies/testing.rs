//! What the studies' tests share.

use indexmap::IndexMap;
use ndarray::Array2;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Cohort, Groups, Output, Scratch};
use crate::exhibit::{Cell, Exhibit, Table};

/// Runs `work` on a study's `settings`, in which a text that ends in a line break stands for a file with it.
pub fn with_files<S: DeserializeOwned, R>(mut settings: Value, work: impl FnOnce(S) -> R) -> R {
    let mut folders = Vec::new();
    save(&mut settings, &mut folders);
    work(serde_json::from_value(settings).unwrap())
}

fn save(value: &mut Value, folders: &mut Vec<Scratch>) {
    match value {
        Value::String(text) if text.ends_with('\n') => {
            let folder = Scratch::new(&[("file.csv".to_owned(), text.clone().into_bytes())]).unwrap();
            *value = json!(folder.file("file.csv"));
            folders.push(folder);
        }
        Value::Array(items) => items.iter_mut().for_each(|item| save(item, folders)),
        Value::Object(keys) => keys.values_mut().for_each(|item| save(item, folders)),
        _ => {}
    }
}

/// What `cohort` makes of these groups of its first table.
pub fn profile(cohort: &dyn Cohort, labels: &[i32]) -> Output {
    let centers = Array2::zeros((0, 0));
    let groups = Groups { labels, averaged: labels, centers: centers.view(), diagnostics: &IndexMap::new() };
    cohort.profile(cohort.tables()[0].name, &groups).unwrap()
}

pub fn exhibit(output: &Output, name: &str) -> Exhibit {
    let mut exhibits = output.sections.iter().flat_map(|section| &section.exhibits);
    exhibits.find(|exhibit| exhibit.heading().name == name).expect(name).clone()
}

pub fn table(output: &Output, name: &str) -> Table {
    let Exhibit::Table(table) = exhibit(output, name) else { panic!("{name} is a figure") };
    table
}

pub fn rows(output: &Output, name: &str) -> Vec<Vec<Cell>> {
    table(output, name).rows
}

pub fn file(output: &Output, name: &str) -> String {
    let (_, bytes) = output.files.iter().find(|(own, _)| own == name).unwrap();
    String::from_utf8(bytes.clone()).unwrap()
}
