mod figures;
mod samples;
mod tables;

use std::collections::BTreeMap;

use super::Page;
use super::terminal::{Room, Screen};
use super::text::columns;
use samples::AWKWARD;

fn rendered(page: &Page) -> BTreeMap<String, String> {
    let files = super::files(page).unwrap().into_iter();
    files.map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into_owned())).collect()
}

/// Set `RECLUSTER_GALLERY` to a folder to keep the files, and look at them.
#[test]
fn the_gallery_has_every_file_of_every_exhibit() {
    let files = super::files(&samples::gallery()).unwrap();
    let paths: std::collections::BTreeSet<&str> = files.iter().map(|(path, _)| path.as_str()).collect();
    assert_eq!(paths.len(), 1 + 2 * 10 + 3 * 5);
    for path in [
        "report.html",
        "figures/heat-map.png",
        "tables/labels.tex",
        "tables/wide-2.md",
        "tables/verdicts.csv",
    ] {
        assert!(paths.contains(path), "{path}");
    }
    let Some(folder) = std::env::var_os("RECLUSTER_GALLERY") else { return };
    for (path, bytes) in &files {
        let path = std::path::Path::new(&folder).join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
}

#[test]
fn the_page_keeps_text_as_text_and_needs_nothing_else() {
    let mut page = samples::page([samples::awkward_table()]);
    page.title = AWKWARD[0].into();
    page.claims = samples::claims(1);
    page.claims[0].reason = AWKWARD[0].into();
    page.sections[0].exhibits.push(samples::figures().pop().unwrap().into());
    let html = &rendered(&page)["report.html"];
    for text in ["&lt;script&gt;", "a_b &amp; 100%", "=SUM(A1)", "a|b", "第二食堂"] {
        assert!(html.contains(&format!(">{text}</td>")), "{text}");
    }
    for banned in ["<script", "src=", "url(", "@import", "<link", "\u{1b}"] {
        assert!(!html.contains(banned), "{banned}");
    }
}

#[test]
fn readings_are_grouped_under_their_claim() {
    let files = rendered(&Page { claims: samples::claims(6), ..Page::default() });
    let html = &files["report.html"];
    assert_eq!(html.matches("<article").count(), 6);
    assert_eq!(html.matches("The choice of k decides it.").count(), 1);
    let summary = "6 claims: 1 reproduced, 1 consistent, 1 inconclusive (1 on stand-in data), \
                   1 contradicted, 1 untestable, 1 decided by the reading.";
    assert!(files["tables/verdicts.md"].contains(summary));
    assert_eq!(files["tables/verdicts.csv"].lines().count(), 1 + 4 + 2 * 6);
}

#[test]
fn terminal_output_fits_its_width_and_is_plain() {
    for width in [80, 120] {
        let screen = Screen { width, colour: false };
        let verdicts = screen.verdicts(&Page { claims: samples::claims(6), ..Page::default() }, Room::Whole);
        assert!(verdicts.starts_with("6 claims") && verdicts.contains("\ncontradicted  The accuracy"));
        let tables = [samples::scores(), samples::awkward_table(), samples::wide_table(2)];
        let text = verdicts + "\n" + &tables.map(|table| screen.table(&table)).join("\n");
        assert!(text.lines().all(|line| columns(line) <= width && !line.contains(char::is_control)));
        assert_eq!(text.matches(" ± 1.5").count(), 18, "no number is broken");
        assert!(AWKWARD.iter().chain(&["synthetic", "stand-in"]).all(|label| text.contains(label)));
    }
}

#[test]
fn a_terminal_gets_colour() {
    let page = Page { claims: samples::claims(1), ..Page::default() };
    assert!(Screen { width: 80, colour: true }.verdicts(&page, Room::Whole).contains("mcontradicted\u{1b}["));
}
