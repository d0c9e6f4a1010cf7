use super::{rendered, samples};
use crate::exhibit::{Cell, Heading, Table};

fn file(table: Table, extension: &str) -> String {
    rendered(&samples::page([table])).into_iter().find(|(path, _)| path.ends_with(extension)).unwrap().1
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
}

#[test]
fn csv_has_full_precision_and_the_badge() {
    let expected = "Algorithm,Accuracy,Accuracy sd,Accuracy marks,DBI,DBI sd,Runs,badge\n\
                    improved,0.529,0.034,*,0.53351,0.0123,3,synthetic\n\
                    k-means,0.517,0.104,,0.3333333333333333,0.25,12,synthetic\n\
                    published,0.97,,,-0.5,,,synthetic\n";
    assert_eq!(file(samples::scores(), ".csv"), expected);
}

#[test]
fn markdown_and_latex_show_the_best_the_marks_and_the_badge() {
    assert_has(
        &file(samples::scores(), ".md"),
        &["**Scores** (synthetic)", r"**52.9% ± 3.4** \*", "0.3333 ± 0.2500", "---: |"],
    );
    let latex = [
        r"\toprule",
        r"\textbf{synthetic}",
        r"\selectfont 52.9\%}",
        r"\,$\pm$\,3.4\textsuperscript{*}",
        "$-$0.5000",
    ];
    assert_has(&file(samples::scores(), ".tex"), &latex);
}

#[test]
fn labels_stay_text() {
    let file = |extension| file(samples::awkward_table(), extension);
    assert_has(
        &file(".csv"),
        &["\u{feff}Label", "\n<script>,", "\na_b & 100%,", "\n'=SUM(A1),", "\na|b,", "\n第二食堂,"],
    );
    assert_has(
        &file(".md"),
        &[
            "| &lt;script&gt; ",
            r"| a\_b &amp; 100% ",
            "| =SUM(A1) ",
            r"| a\|b ",
            "| 第二食堂 ",
            r"1\. A caption",
        ],
    );
    let latex = file(".tex");
    assert_has(
        &latex,
        &[r"\textless{}script\textgreater{}", r"a\_b \& 100\%", "=SUM(A1)", r"a\textbar{}b", "第二食堂"],
    );
    assert_has(&latex, &[r"{}[x] \textbackslash{}input\{y\}", "{}*?[31m $\\sigma$ $\\geq$ 1"]);
    assert_has(latex.lines().next().unwrap(), &["% Needs", "booktabs", "xeCJK"]);
}

#[test]
fn a_ragged_or_empty_table_loses_nothing() {
    let ragged = Table::new(Heading::default(), ["a"], [vec![], vec![Cell::Count(1), Cell::Count(2)]]);
    assert_eq!(file(ragged, ".csv"), "a,\n,\n1,2\n");
    assert_eq!(file(Table::default(), ".md"), "|     |\n| --: |\n");
}
