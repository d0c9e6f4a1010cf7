//! The report is for a reader with no command line. The terminal gives the advice.

use crate::support::{Sandbox, assert_has};

/// The report in `folder` without its style sheet, once it is known to name no flag and no command.
#[track_caller]
pub fn report_without_hints(sandbox: &Sandbox, folder: &str) -> String {
    let report = sandbox.read(&format!("{folder}/report.html"));
    let body = report.split_once("<body").unwrap().1;
    let commands =
        ["run", "cluster", "study", "score", "list", "report", "explain", "compare", "verify", "check"]
            .map(|verb| format!("recluster {verb}"));
    for hint in [" --", "`--", ">--"].into_iter().chain(commands.iter().map(String::as_str)) {
        let found = body.split_once(hint).map(|(_, rest)| rest.chars().take(60).collect::<String>());
        assert_eq!(found, None, "the report in {folder} has `{hint}`");
    }
    body.to_owned()
}

#[test]
fn what_was_guessed_of_a_file_is_a_fact_in_the_report_and_advice_on_the_terminal() {
    let line = |row: u32| {
        let numbers = format!("{}.5,{}.25,", row % 2 * 40 + row % 5, row % 7);
        [numbers.as_bytes(), b"caf\xe9 cr\xe8me ", format!("{row},2024-03-{:02}\n", row + 1).as_bytes()]
            .concat()
    };
    let sandbox = Sandbox::new();
    sandbox.write("data.csv", (0..24).flat_map(line).collect::<Vec<u8>>());
    let advice = ["--format encoding=", "--format header=true"];
    assert_has(&sandbox.ok(&["cluster", "data.csv", "--k", "2", "--out", "out"]).stderr, &advice);
    assert_has(&report_without_hints(&sandbox, "out"), &["Left out as", "Read as", "Read line 1 as a row"]);
    assert_has(&sandbox.ok(&["score", "data.csv", "--labels", "out/labels.csv"]).stderr, &advice);
}

#[test]
fn a_study_advises_on_the_terminal_alone() {
    let line = |row: u32| {
        let items = [2, 3, 5, 7].map(|step| (row / step % 5 + 1).to_string()).join(",");
        [format!("{items},").as_bytes(), b"caf\xe9 cr\xe8me\n"].concat()
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("answers.csv", [b"q1,q2,q3,q4,remark\n".to_vec(), (0..40).flat_map(line).collect()].concat());
    sandbox.write("loans.csv", "reader,time,title\nR1,2024-09-22,Linear algebra\n");
    let survey = ["--format encoding=", "`items` chooses", "`columns` can name", "`online` can name"];
    for (study, flag, file, advice) in [
        ("survey", "--answers", "answers.csv", &survey[..]),
        ("library", "--loans", "loans.csv", &["set `views`"]),
    ] {
        let command = ["study", study, flag, file];
        assert_has(&sandbox.ok(&[&command[..], &["--features-only"]].concat()).stderr, advice);
        sandbox.ok(&[&command[..], &["--out", study]].concat());
        report_without_hints(&sandbox, study);
    }
}
