//! Finds a study's columns by their usual names, or by the user's `columns` mapping.

use indexmap::IndexMap;

use crate::input::Table;
use crate::{Error, Result};

/// A study's `columns` setting: for a field's key, the column's name or its number from 1.
pub type ColumnMap = IndexMap<String, String>;

/// Something that a study reads from a column.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    key: &'static str,
    names: &'static [&'static str],
    headerless_at: Option<usize>,
}

impl Field {
    /// The field that `columns` calls `key`. Its usual `names` are tried in order, and then the key.
    pub const fn new(key: &'static str, names: &'static [&'static str]) -> Self {
        Self { key, names, headerless_at: None }
    }

    /// In a file with no header, it is at this position, from 0.
    #[must_use]
    pub const fn or_at(self, position: usize) -> Self {
        Self { headerless_at: Some(position), ..self }
    }

    /// Its column, if `table` has one. A column that `mapping` names must be there.
    pub fn find(&self, table: &Table, mapping: &ColumnMap) -> Result<Option<usize>> {
        if let Some(name) = mapping.get(self.key) {
            let mend = format!("`{}` under `columns` names it", self.key);
            return table.column(name).map(Some).map_err(|error| error.help(mend));
        }
        if !table.has_header() {
            return Ok(self.headerless_at.filter(|&position| position < table.names().len()));
        }
        Ok(table.find(self.names).or_else(|| table.find(&[self.key])))
    }

    /// Its column, or an error that says how to name it.
    pub fn require(&self, table: &Table, mapping: &ColumnMap) -> Result<usize> {
        self.find(table, mapping)?.ok_or_else(|| {
            let (key, usual) = (self.key, self.names.join("`, `"));
            Error::new(format!("there is no column for `{key}`"))
                .in_file(table.path())
                .help(format!("its usual names are `{usual}`"))
                .help(format!("to use another, set `columns: {{{key}: NAME}}`"))
        })
    }

    /// The columns of all of `fields`, or an error for each that is missing.
    pub fn require_all<const N: usize>(
        fields: [Self; N],
        table: &Table,
        mapping: &ColumnMap,
    ) -> Result<[usize; N]> {
        let found = fields.map(|field| field.require(table, mapping));
        Error::gather(found.iter().filter_map(|column| column.clone().err()))?;
        Ok(found.map(Result::unwrap_or_default))
    }

    /// Refuses a key of `mapping` that is none of a study's `fields`.
    pub fn check_keys(fields: &[Self], mapping: &ColumnMap) -> Result<()> {
        let keys = || fields.iter().map(|field| field.key);
        let unknown = mapping.keys().filter(|key| !keys().any(|known| known == *key));
        Error::gather(unknown.map(|key| Error::unknown("key under `columns`", key, keys())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{self, Format};
    use crate::studies::Scratch;

    const CARD: Field = Field::new("card", &["CardNo", "校园卡号"]).or_at(1);
    const PLACE: Field = Field::new("place", &["Dept"]);

    fn table(text: &str) -> Table {
        let scratch = Scratch::new(&[("t.csv".to_owned(), text.into())]).unwrap();
        input::read(&scratch.file("t.csv").0, &Format::default()).unwrap()
    }

    fn mapping(key: &str, name: &str) -> ColumnMap {
        [(key.to_owned(), name.to_owned())].into()
    }

    #[test]
    fn a_column_is_found_by_usual_name_key_position_or_mapping() {
        let find = |text, mapping| CARD.find(&table(text), &mapping).unwrap();
        assert_eq!(find("x,card_no\n1,2\n", ColumnMap::new()), Some(1));
        assert_eq!(find("校园卡号,x\n1,2\n", ColumnMap::new()), Some(0));
        assert_eq!(find("x,Card\n1,2\n", ColumnMap::new()), Some(1));
        assert_eq!(find("1,2\n3,4\n", ColumnMap::new()), Some(1));
        assert_eq!(find("x,CardNo\n1,2\n", mapping("card", "x")), Some(0));
        assert_eq!(find("x,y\n1,2\n", ColumnMap::new()), None);
    }

    #[test]
    fn each_missing_column_is_named_with_its_key() {
        let error = Field::require_all([CARD, PLACE], &table("x,y\n1,2\n"), &ColumnMap::new()).unwrap_err();
        for part in ["`CardNo`", "{card: NAME}", "`Dept`", "{place: NAME}", "t.csv"] {
            assert!(error.to_string().contains(part), "{error}");
        }
    }

    #[test]
    fn a_slip_in_the_mapping_is_an_error() {
        assert!(CARD.find(&table("x,CardNo\n1,2\n"), &mapping("card", "z")).is_err());
        let error = Field::check_keys(&[CARD, PLACE], &mapping("plase", "x")).unwrap_err();
        assert!(error.to_string().contains("did you mean `place`?"), "{error}");
    }
}
