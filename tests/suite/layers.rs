//! The source keeps to the order of modules in docs/architecture.md.

use std::collections::BTreeMap;
use std::fs::read_to_string;

use crate::support::shipped;

/// Each module's row in the page's table, counted from the top.
fn rows() -> BTreeMap<String, usize> {
    let page = read_to_string(shipped("docs/architecture.md")).unwrap();
    let cells = page.lines().filter(|line| line.starts_with("| `")).filter_map(|line| line.split('|').nth(1));
    let names = |(row, cell): (usize, &str)| -> Vec<(String, usize)> {
        cell.split(',').map(|name| (name.trim_matches([' ', '`', '/']).to_owned(), row)).collect()
    };
    cells.enumerate().flat_map(names).collect()
}

/// The words that follow `crate::` in `code`, which may be several in braces.
fn imports(code: &str) -> impl Iterator<Item = &str> {
    code.split("crate::").skip(1).flat_map(|rest| {
        let paths = rest.strip_prefix('{').and_then(|list| list.split('}').next());
        let paths: Vec<&str> = paths.map_or(vec![rest], |list| list.split(',').collect());
        paths
            .into_iter()
            .filter_map(|path| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next())
    })
}

#[test]
fn a_module_imports_only_from_the_rows_below_its_own() {
    let (rows, root, mut checked) = (rows(), shipped("src"), 0);
    for path in glob::glob(&format!("{}/**/*.rs", glob::Pattern::escape(&root))).unwrap().flatten() {
        let within = path.strip_prefix(&root).unwrap().with_extension("");
        let parts: Vec<&str> = within.iter().map(|part| part.to_str().unwrap()).collect();
        if ["lib", "main", "prelude"].contains(&parts[0]) || parts.iter().any(|it| it.starts_with("test")) {
            continue;
        }
        let own = *rows.get(parts[0]).unwrap_or_else(|| panic!("`{}` has no row in the table", parts[0]));
        let source = read_to_string(&path).unwrap();
        let lines = source.lines().take_while(|&line| line != "mod tests {");
        let code: String = lines.filter(|line| !line.trim().starts_with("//")).collect();
        for (name, &row) in imports(&code).filter_map(|name| rows.get_key_value(name)) {
            assert!(name == parts[0] || row > own, "{} imports `{name}`", path.display());
            checked += 1;
        }
    }
    assert!(checked > 300, "only {checked} imports were found");
}
