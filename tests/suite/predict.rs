//! `predict`: new rows and new records in groups that were found before.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use recluster::ndarray::array;
use recluster::{Registry, SavedModel};

use crate::support::{Output, Sandbox, assert_has, gzip, shipped};

/// 90 people: 45 around (100, 10), 30 around (300, 10) and 15 around (200, 50), the smallest group first.
fn people() -> String {
    let row = |row: usize| {
        let [spend, visits] = [[200, 50], [300, 10], [300, 10], [100, 10], [100, 10], [100, 10]][row % 6];
        format!("p{row:02},{},{}.{}\n", spend + row * row * 37 % 23, visits + row * 53 % 5, row * 7 % 10)
    };
    format!("person,spend,visits\n{}", (0..90).map(row).collect::<String>())
}

/// A folder with the results `out` of clustering a `table` in three.
fn clustered(table: &str, flags: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("old.csv", table)
        .ok(&[&["cluster", "old.csv", "--k", "3", "--out", "out"], flags].concat());
    sandbox
}

impl Sandbox {
    /// What `predict` writes with these arguments, and what it prints.
    #[track_caller]
    fn predict(&self, args: &[&str]) -> (String, Output) {
        static FILES: AtomicUsize = AtomicUsize::new(0);
        let out = format!("placed-{}.csv", FILES.fetch_add(1, Ordering::Relaxed));
        let output = self.ok(&[&["predict", "--out", &out], args].concat());
        (self.read(&out), output)
    }

    /// The lines that a `table` gets from the model in `out`, without the header.
    #[track_caller]
    fn placed(&self, table: impl AsRef<[u8]>) -> String {
        self.write("new", table).predict(&["out", "new"]).0.replacen("id,cluster\n", "", 1)
    }

    #[track_caller]
    fn refuses_to_predict(&self, args: &[&str], parts: &[&str]) {
        assert_has(&self.exits(2, &[&["predict", "--out", "refused.csv"], args].concat()).stderr, parts);
        assert!(!self.path("refused.csv").exists());
    }

    /// Copies the header of a file, and the lines that have one of `ids` as a cell, to the folder `some`.
    fn keep(&self, name: &str, ids: &[&str]) {
        let bytes = std::fs::read(self.path(&format!("all/{name}"))).unwrap();
        let has_id = |line: &[u8]| {
            line.split(|&byte| byte == b',').any(|cell| ids.iter().any(|id| id.as_bytes() == cell))
        };
        let lines = bytes.split_inclusive(|&byte| byte == b'\n').enumerate();
        let kept = lines.filter(|&(number, line)| number == 0 || has_id(line)).flat_map(|(_, line)| line);
        self.write(&format!("some/{name}"), Vec::from_iter(kept.copied()));
    }
}

#[test]
fn every_algorithm_gives_its_own_rows_their_labels_again() {
    // `random` does not look at the rows, and the others cannot be saved.
    let exempt = ["random", "linfa-gmm", "command", "sklearn"];
    let names = Vec::from_iter(Registry::default().algorithm_names().filter(|name| !exempt.contains(name)));
    let entries = |entry: fn(&str) -> String| Vec::from_iter(names.iter().copied().map(entry)).join(", ");
    let sandbox = Sandbox::new();
    // Four groups, where the rows have three, put a border among them.
    let yaml = format!(
        "datasets: [{{name: people, file: old.csv, scale: standard, k: 4}}]\nalgorithms: [{}]\ngroups: [{}]",
        entries(|name| format!("{{use: {name}}}")),
        entries(|name| format!("{{algorithm: {name}}}")),
    );
    sandbox.write("old.csv", people()).run(&yaml, "out");
    for (position, name) in (1..).zip(&names) {
        let folder = if position == 1 { "out".to_owned() } else { format!("out/groups/people-{position}") };
        let (placed, output) = sandbox.predict(&[&folder, "old.csv"]);
        assert_eq!(placed, sandbox.read(&format!("{folder}/labels.csv")), "{name}");
        assert!(!output.stderr.contains("drifted"), "{name}: {}", output.stderr);
    }
}

#[test]
fn a_reduction_and_a_split_are_kept() {
    let sandbox = Sandbox::new();
    let yaml = "split: 0.7
datasets: [{file: old.csv, scale: robust, k: 5, reduce: {use: kernel-pca, components: 3}}]
algorithms: [use: kmeans]
groups: [algorithm: kmeans]";
    sandbox.write("old.csv", people()).run(yaml, "out");
    assert_eq!(sandbox.predict(&["out/model.json", "old.csv"]).0, sandbox.read("out/labels.csv"));
}

#[test]
fn new_rows_may_be_written_in_any_way_and_need_only_the_model() {
    let sandbox = clustered(&people(), &[]);
    let model = sandbox.read("out/model.json");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&sandbox.path("out/model.json").metadata().unwrap()) & 0o077,
        0
    );
    assert!(!model.contains("old.csv") && !model.contains("p07"));
    std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    sandbox.write("old.csv", "").write("out/model.json", model);

    // Without the scaling, the spending of the last row would put it in group 1.
    let plain = "person,spend,visits\na,110,12\nb,310,12\n=c,280,52\n";
    for table in [
        plain.into(),
        gzip(plain),
        "Visits;note;SPEND;Person\n12,0;x;110;a\n12,0;y;310;b\n52,5;z;280;=c\n".into(),
        br#"[{"visits":12,"spend":110,"person":"a"},{"visits":12,"spend":310,"person":"b"},{"visits":52,"spend":280,"person":"=c"}]"#.to_vec(),
    ] {
        assert_eq!(sandbox.placed(table), "a,0\nb,1\n'=c,2\n");
    }
    assert_eq!(sandbox.placed("visits,person,spend\n12,007,310\n"), "007,1\n");
    assert_eq!(sandbox.placed("310,12\n110,12\n"), "1,1\n2,0\n");
    sandbox.write("new", "spend,visits,card\n310,12,x\n");
    assert_has(&sandbox.predict(&["out", "new"]).1.stderr, &["no column `person`", "--id"]);
    assert_eq!(sandbox.predict(&["out", "new", "--id", "card"]).0, "id,cluster\nx,1\n");

    let model = SavedModel::load(sandbox.path("out/model.json")).unwrap();
    assert_eq!(model.column_names().unwrap(), ["spend", "visits"]);
    assert_eq!(model.predict(&array![[110.0, 12.0], [310.0, 12.0], [280.0, 52.0]]).unwrap(), [0, 1, 2]);
}

#[test]
fn one_row_under_names_that_are_numbers_is_a_row() {
    let sandbox = clustered(&people().replacen("spend,visits", "7,3", 1), &["--format", "header=true"]);
    assert_eq!(sandbox.placed("3,7\n12,310\n"), "1,1\n");
    sandbox
        .write("new", "a,b,c,d,e,f,7\n1,2,3,4,5,6,7\n")
        .refuses_to_predict(&["out", "new"], &["no column `3`"]);
}

#[test]
fn gaps_are_treated_as_they_were() {
    let new = "person,spend,visits\na,310,-1\nb,,52\nc,110,12\n";
    let flags = |missing| ["--missing", missing, "--format", "missing_values=-1"];
    let sandbox = clustered(&people(), &flags("drop"));
    assert_eq!(sandbox.placed(new), "a,\nb,\nc,0\n");
    assert_eq!(sandbox.placed("person,spend,visits\na,310,\n"), "a,\n");
    assert_eq!(clustered(&people(), &flags("median")).placed(new), "a,1\nb,2\nc,0\n");
    let sandbox = clustered(&people(), &flags("error"));
    sandbox.write("new", new).refuses_to_predict(&["out", "new"], &["new:2", "`visits` has no value"]);
}

#[test]
fn rows_beyond_the_limits_for_outliers_are_in_no_group() {
    let sandbox = Sandbox::new();
    let yaml = "datasets: [{file: old.csv, scale: standard, k: 3, outliers: set-aside}]
algorithms: [{use: kmeans, with: {restarts: 10}}]
groups: [algorithm: kmeans]";
    sandbox.write("old.csv", people() + "rich,90000,12\ngap,,12\n").run(yaml, "out");
    let (placed, output) = sandbox.predict(&["out", "old.csv"]);
    assert_eq!(placed, sandbox.read("out/labels.csv"));
    assert_has(&output.stderr, &["-1 to 1 row", "`spend`"]);
    assert_eq!(sandbox.placed("spend,visits\n,12\n1e300,12\n310,12\n"), "1,\n2,-1\n3,1\n");
    assert_eq!(sandbox.placed("spend,visits\n5000,12\n"), "1,-1\n");
    let model = SavedModel::load(sandbox.path("out/model.json")).unwrap();
    assert_eq!(model.predict(&array![[5000.0, 12.0], [310.0, 12.0]]).unwrap(), [-1, 1]);
}

#[test]
fn categories_are_matched_by_name() {
    let kinds = ["tea,bus,3", "milk,bike,2", "milk,bike,2", "water,foot,1", "water,foot,1", "water,foot,1"];
    let old = format!("drink,way,year\n{}\n", kinds.repeat(10).join("\n"));
    let pam = ["--algorithm", "pam", "--set", "distance=gower"];
    for flags in
        [&["--categories", "drink,way"][..], &[&["--categories", "drink,way,year"], &pam[..]].concat()]
    {
        let sandbox = clustered(&old, flags);
        assert_eq!(sandbox.predict(&["out", "old.csv"]).0, sandbox.read("out/labels.csv"));
        // On their own, these rows would give their categories other codes.
        assert_eq!(
            sandbox.placed("way,year,drink\nfoot,1.0,water\nbus,3,cocoa\n,2,milk\n"),
            "1,0\n2,2\n3,\n"
        );
        assert_has(&sandbox.predict(&["out", "new"]).1.stderr, &["In 1 row, `drink`", "`cocoa`"]);
        assert_eq!(sandbox.placed("way,year,drink\nBUS,3,Tea\nBike,2,MILK\n"), "1,2\n2,1\n");
        sandbox.write("new", format!("drink,way,year\n{}", "tea,foot,1\n".repeat(30)));
        let drift = "`drink` is `tea` in 100.0% of the new rows, against 16.7% of the old";
        assert_has(&sandbox.predict(&["out", "new"]).1.stderr, &[drift]);
    }
}

#[test]
fn the_old_layout_is_tried_first_and_the_meaning_of_cells_always_holds() {
    let old = format!("1;2;3\n{}", people().replace(',', ";").replace('.', ","));
    let flags =
        ["skip=1", "separator=semicolon", "decimal=comma", "missing_values=-1"].map(|it| ["--format", it]);
    let sandbox = clustered(&old, flags.as_flattened());
    assert_eq!(sandbox.predict(&["out", "old.csv"]).0, sandbox.read("out/labels.csv"));
    assert_eq!(sandbox.placed("person,spend,visits\na,310.5,12\nb,110,-1\n"), "a,1\nb,\n");
}

#[test]
fn an_old_format_does_not_misread_new_rows_in_silence() {
    let bare =
        String::from_iter(people().lines().map(|line| format!("{}\n", &line[line.find(',').unwrap() + 1..])));
    let sandbox = clustered(&format!("Our people\n{bare}"), &["--format", "skip=1"]);
    assert_eq!(sandbox.placed("visits,spend\n12,310\n52,210\n"), "1,1\n2,2\n");

    let sandbox = clustered(&people().replace(',', ";").replace('.', ","), &["--format", "decimal=comma"]);
    assert!(!sandbox.predict(&["out", "old.csv"]).1.stderr.contains("otherwise"));
    sandbox.write("new", "spend,visits\n110,12.125\n");
    assert_has(&sandbox.predict(&["out", "new"]).1.stderr, &["`decimal=comma`", "reads otherwise"]);
    let (placed, output) = sandbox.predict(&["out", "new", "--format", "decimal=point"]);
    assert_eq!(placed, "id,cluster\n1,0\n");
    assert!(!output.stderr.contains("otherwise"));
}

#[test]
fn a_further_column_does_not_shift_those_that_have_no_names() {
    let cells = |line: &str| format!("{}\n", &line[line.find(',').unwrap() + 1..]);
    let unnamed = clustered(&String::from_iter(people().lines().skip(1).map(cells)), &[]);
    let new = "7,310,12.5\n8,210,52.5\n";
    unnamed.write("new", new).refuses_to_predict(&["out", "new"], &["3 columns", "had 2", "--id"]);
    for sandbox in [unnamed, clustered(&people(), &[])] {
        assert_eq!(
            sandbox.write("new", new).predict(&["out", "new", "--id", "1"]).0,
            "id,cluster\n7,1\n8,2\n"
        );
        sandbox
            .write("new", "7,310\n8,210\n")
            .refuses_to_predict(&["out", "new", "--id", "1"], &["in their order"]);
    }
}

#[test]
#[cfg(unix)]
fn rows_with_no_header_may_come_through_a_pipe() {
    let sandbox = clustered(&people(), &[]);
    let mut command = std::process::Command::new("sh");
    command.args(["-c", "echo 310,12 | \"$0\" predict out /dev/stdin --out piped.csv"]);
    command.arg(env!("CARGO_BIN_EXE_recluster")).current_dir(sandbox.path(""));
    assert!(command.output().unwrap().status.success());
    assert_eq!(sandbox.read("piped.csv"), "id,cluster\n1,1\n");
}

#[test]
fn bad_input_is_named_and_no_file_is_replaced() {
    let sandbox = clustered(&people(), &[]);
    for (table, parts) in [
        ("person,spend,trips\na,1,2\n", &["no column `visits`", "new"][..]),
        ("person,x\na,1\n", &["`spend` or `visits`"]),
        ("1,2,3\n4,5,6\n", &["no header"]),
        ("spend,visits\n1,2\n3,many\n4,5\n", &["new:3", "`visits`", "many"]),
        ("spend,visits\n1e300,2\n", &["too large"]),
        ("spend,visits\n", &["no rows"]),
    ] {
        sandbox.write("new", table).refuses_to_predict(&["out", "new"], parts);
    }
    sandbox.refuses_to_predict(&["out"], &["no rows to place"]);
    sandbox.refuses_to_predict(&["out", "old.csv", "--students", "old.csv"], &["model of a study"]);
    sandbox.refuses_to_predict(&[".", "old.csv"], &["no model.json"]);
    sandbox.refuses_to_predict(&["old.csv", "out"], &["not a model"]);

    sandbox.ok(&["predict", "out", "old.csv", "--out", "out/labels.csv"]);
    assert_has(
        &sandbox.exits(2, &["predict", "out", "old.csv", "--out", "old.csv"]).stderr,
        &["exists already"],
    );
    assert_eq!(sandbox.read("old.csv"), people());
}

#[test]
fn groups_that_cannot_be_saved_say_so_and_leave_no_earlier_model() {
    let sandbox = clustered(&people(), &[]);
    let output = sandbox.ok(&["cluster", "old.csv", "--k", "3", "--algorithm", "linfa-gmm", "--out", "out"]);
    assert_has(&output.stderr, &["no model.json", "code of its own"]);
    sandbox.refuses_to_predict(&["out", "old.csv"], &["no model.json", "code of its own"]);

    let sandbox = clustered("0,1,5,9\n1,0,4,8\n5,4,0,4\n9,8,4,0\n", &["--distances"]);
    sandbox.refuses_to_predict(&["out", "old.csv"], &["no model.json", "matrix of distances"]);
}

#[test]
fn drift_is_told_in_the_datas_own_units() {
    let sandbox = clustered(&people(), &[]);
    sandbox.write("new", format!("spend,visits\n{}", "450,12\n".repeat(40)));
    assert_has(
        &sandbox.predict(&["out", "new"]).1.stderr,
        &[
            "have drifted",
            "`spend` is above",
            "Its median is 450",
            "Far from every group",
            "Group 1 has 100.0% of the new rows, against 33.3%",
        ],
    );
}

/// Runs a `study` on generated files, of which `flags` names each. Its groups in each of `folders` must come
/// again for all the people, for every ninth, and for single ones.
fn check_study(study: &str, sizes: &[&str], flags: &[&str], folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    let sizes = Vec::from_iter(sizes.iter().flat_map(|size| ["--set", size]));
    sandbox.ok(&[&["generate", study, "--out", "all"], &sizes[..]].concat());
    let files = |folder: &str| {
        Vec::from_iter(flags.iter().flat_map(|flag| [format!("--{flag}"), format!("{folder}/{flag}.csv")]))
    };
    let (all, some) = (files("all"), files("some"));
    let [all, some] = [&all, &some].map(|args| Vec::from_iter(args.iter().map(String::as_str)));
    sandbox.ok(&[&["study", study, "--k", "4", "--out", "out"], &all[..]].concat());
    for folder in folders {
        let labels = sandbox.read(&format!("{folder}/labels.csv"));
        let (placed, output) = sandbox.predict(&[&[*folder], &all[..]].concat());
        assert_eq!(placed, labels);
        assert!(!output.stderr.contains("drifted"), "{}", output.stderr);
        let lines = Vec::from_iter(labels.lines().skip(1).map(|line| line.split_once(',').unwrap()));
        let ids = Vec::from_iter(lines.iter().step_by(9).map(|(id, _)| *id));
        for ids in ids.chunks(1).take(5).chain([&ids[..]]) {
            flags.iter().for_each(|flag| sandbox.keep(&format!("{flag}.csv"), ids));
            // The main file needs no flag.
            let (placed, _) = sandbox.predict(&[&[*folder], &some[1..]].concat());
            let expected =
                lines.iter().filter(|(id, _)| ids.contains(id)).map(|(id, group)| format!("{id},{group}\n"));
            assert_eq!(placed, format!("id,cluster\n{}", expected.collect::<String>()));
        }
    }
    sandbox
}

#[test]
fn students_get_their_groups_alone_as_among_all() {
    let folders = ["out", "out/groups/living", "out/groups/meals"];
    let sandbox = check_study("campus", &["students=100"], &["transactions", "students"], &folders);
    // One student's ten days of the fitted month are a month's spending. Ten days of another are a third.
    for (month, length) in [(4, "count as 1 month"), (6, "count as 0.3333 months")] {
        let lines = format!(
            "1,2019/{month}/11 12:00,5,50,canteen,purchase\n1,2019/{month}/20 12:00,5,45,canteen,purchase\n"
        );
        sandbox.write("new", format!("CardNo,Date,Money,Surplus,Dept,Type\n{lines}"));
        assert_has(&sandbox.predict(&["out", "new"]).1.stderr, &[length]);
    }
    assert_has(&sandbox.predict(&["out", "new", "--set", "months=2"]).1.stderr, &["count as 2 months"]);
    sandbox.refuses_to_predict(&["out", "new", "--set", "frequency=visits"], &["`frequency` cannot be set"]);
    sandbox.refuses_to_predict(&["out", "new", "--loans", "new"], &["`loans` cannot be set", "--students"]);
    sandbox.refuses_to_predict(&["out"], &["--transactions"]);
}

#[test]
fn respondents_get_their_groups_and_are_screened_by_the_old_limits() {
    let sandbox = check_study("survey", &[], &["answers"], &["out"]);
    let labels: BTreeMap<_, _> = sandbox
        .rows("out/labels.csv")
        .into_iter()
        .map(|row| (row["id"].clone(), row["cluster"].clone()))
        .collect();
    for planted in sandbox.rows("all/planted.csv").iter().filter(|row| row["reason"] != "Submitted twice") {
        let id = &planted["id"];
        sandbox.keep("answers.csv", &[id]);
        assert_eq!(labels[id], "");
        assert_eq!(sandbox.predict(&["out", "some/answers.csv"]).0, format!("id,cluster\n{id},\n"));
    }
    sandbox.write("new", sandbox.read("all/answers.csv").replacen("Fruit", "Nuts", 1));
    sandbox.refuses_to_predict(&["out", "new"], &["no column `Fruit`"]);
}

#[test]
fn readers_get_their_groups_on_the_old_axes() {
    let (sizes, logs) =
        (["undergraduates=60", "postgraduates=30"], ["loans", "visits", "bookings", "eresources", "readers"]);
    let sandbox = check_study("library", &sizes, &logs, &["out"]);
    sandbox.refuses_to_predict(&["out", "all/loans.csv"], &["--visits", "--bookings", "--eresources"]);
    check_study("library", &sizes, &logs[..1], &["out"]);
}

#[test]
fn models_of_every_format_still_place_rows() {
    let sandbox = Sandbox::new();
    sandbox.write("new.csv", "id,x,y\na,0.5,5\nb,10.5,105\nc,20.5,5\n");
    let (placed, _) = sandbox.predict(&[&shipped("tests/fixtures/models-format-1/kmeans.json"), "new.csv"]);
    assert!(["0", "1", "2"].iter().all(|group| placed.contains(&format!(",{group}\n"))), "{placed}");

    let sample = |name: &str| shipped(&format!("tests/fixtures/models-format-2/{name}.json"));
    // Both were fitted to `people()` and an outlier, the second with a column of each group's colour.
    sandbox.write(
        "new.csv",
        "person,visits,spend,colour\na,12,110,red\nb,-1,310,blue\nc,52,210,pink\nd,12,9000,red\n",
    );
    for name in ["table", "mixed"] {
        assert_eq!(sandbox.predict(&[&sample(name), "new.csv"]).0, "id,cluster\na,0\nb,1\nc,2\nd,-1\n");
    }
    // These were fitted to the very records that are generated here.
    for (study, size, file) in [
        ("campus", "students=100", "transactions"),
        ("survey", "respondents=90", "answers"),
        ("library", "undergraduates=60", "loans"),
    ] {
        sandbox.ok(&["generate", study, "--out", study, "--set", size]);
        let (placed, output) = sandbox.predict(&[&sample(study), &format!("{study}/{file}.csv")]);
        assert!(placed.contains(",0\n") && placed.contains(",1\n"), "{study}");
        assert!(!output.stderr.contains("drifted"), "{}", output.stderr);
    }
}
