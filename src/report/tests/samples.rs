//! Made-up exhibits of every kind, tame and awkward.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::exhibit::*;
use crate::report::Page;

pub const AWKWARD: [&str; 5] = ["<script>", "a_b & 100%", "=SUM(A1)", "a|b", "第二食堂"];
pub const AXES: [fn(String) -> Axis; 5] = [Axis::Plain, Axis::Whole, Axis::Percent, Axis::Log, Axis::Clock];
const ALGORITHMS: [&str; 3] = ["improved", "k-means", "PAM"];
const LONG: &str = "multiview-kmeans with density seeding (init=density, scale=standard, restarts=10)";

fn noise(seed: u64) -> impl FnMut() -> f64 {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    move || (0..4).map(|_| rng.random::<f64>() - 0.5).sum()
}

fn plain(label: &str) -> Axis {
    Axis::Plain(label.into())
}

fn about(value: f64, spread: f64) -> Interval {
    Interval { value, range: Some((value - spread, value + spread)) }
}

fn guide(label: &str, value: f64, series: Option<&str>) -> Guide {
    Guide { series: series.map(Into::into), ..Guide::horizontal(label, value) }
}

fn numbered(stem: &str, count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("{stem} {number}")).collect()
}

pub fn figure(name: &str, panels: Vec<Panel>) -> Figure {
    Figure {
        heading: Heading::new(name, format!("A sample of {name}"), "Every value here is made up."),
        panels,
    }
}

pub fn curves<S: AsRef<str>>(names: &[S], points: usize, at: impl Fn(f64, f64) -> (f64, Interval)) -> Chart {
    let line = |(series, name): (usize, &S)| Line {
        name: name.as_ref().into(),
        points: (0..points).map(|index| at(series as f64, index as f64)).collect(),
    };
    Chart::Lines(names.iter().enumerate().map(line).collect())
}

fn bars<S: AsRef<str>>(groups: &[S], series: &[&str]) -> Chart {
    let mut noise = noise(1);
    let mut group = |name: &S| BarGroup {
        name: name.as_ref().into(),
        bars: series.iter().map(|&name| (name.into(), about(0.6 + 0.2 * noise(), 0.04))).collect(),
    };
    Chart::Bars(groups.iter().map(&mut group).collect())
}

fn boxes(names: &[&str]) -> Chart {
    let mut noise = noise(2);
    let sample = |&name: &&str| Distribution {
        name: name.into(),
        values: (0..200).map(|_| 0.52 + 0.06 * noise()).collect(),
    };
    Chart::Boxes(names.iter().map(sample).collect())
}

pub fn blobs(points: usize) -> Chart {
    let mut noise = noise(3);
    let set = |(name, (x, y)): (String, (f64, f64))| PointSet {
        name,
        points: (0..points).map(|_| (x + noise(), y + noise())).collect(),
    };
    Chart::Scatter(
        numbered("cluster", 4)
            .into_iter()
            .zip([(0.0, 0.0), (2.5, 1.0), (-1.0, 2.5), (4.0, -2.0)])
            .map(set)
            .collect(),
    )
}

fn heat_map(names: Vec<String>, centre: f64) -> Chart {
    let mut noise = noise(4);
    let mut values: Vec<Vec<_>> =
        names.iter().map(|_| names.iter().map(|_| Some(centre + noise() / 2.0)).collect()).collect();
    values[0][1] = None;
    Chart::HeatMap { rows: names.clone(), columns: names, values, measure: "Correlation".into() }
}

fn tree(leaves: usize) -> Chart {
    let merge = |step: usize| Merge {
        left: 2 * step,
        right: 2 * step + 1,
        height: leaves as f64 / (leaves - step) as f64,
    };
    Chart::Dendrogram { leaves: numbered("row", leaves), merges: (0..leaves - 1).map(merge).collect() }
}

/// Three curves near 52%, far under their published values.
pub fn accuracy_curves() -> Figure {
    let chart = curves(&ALGORITHMS, 30, |series, step| {
        (step + 1.0, about(0.53 - 0.012 * series - 0.08 / (1.0 + step), 0.013))
    });
    let mut panel = Panel::new(Axis::Whole("Iteration".into()), Axis::Percent("Accuracy".into()), chart);
    let published = ALGORITHMS.into_iter().zip([0.97, 0.89, 0.88]);
    panel.guides =
        published.map(|(name, value)| guide(&format!("{name}, published"), value, Some(name))).collect();
    panel.guides.push(guide("chance", 0.36, None));
    let mut figure = figure("curves", vec![panel]);
    figure.heading.badge = Some("synthetic".into());
    figure
}

pub fn figures() -> Vec<Figure> {
    let panel = |chart| Panel::new(plain("Dataset"), plain("Davies–Bouldin index"), chart);
    let plane = |chart| Panel::new(plain("First component"), plain("Second component"), chart);
    let unlabelled = |chart| Panel::new(plain(""), plain(""), chart);
    let titled = |title: &str, panel| Panel { title: title.into(), ..panel };
    let guides = vec![
        guide("published", 0.9, Some("improved")),
        guide("published", 0.4, Some("PAM")),
        guide("chance", 0.33, None),
    ];
    let guided = |panel| Panel { guides: guides.clone(), ..panel };
    let chosen = vec![Guide::vertical("chosen k", 4.0)];
    let elbow = |y| Panel {
        guides: chosen.clone(),
        ..Panel::new(
            Axis::Whole("k".into()),
            y,
            curves(&[""], 9, |_, k| (k + 2.0, (9e4 / (1.0 + k * k)).into())),
        )
    };
    let meals = curves(&numbered("canteen", 14), 100, |series, step| {
        (360.0 + 10.0 * step, (series * 20.0 + 300.0 * libm::sin(step / 9.0).abs()).into())
    });
    let mut awkward = AWKWARD.to_vec();
    awkward.push(LONG);
    let awkward_panel = |chart| titled(LONG, Panel::new(plain(LONG), plain(AWKWARD[4]), chart));
    vec![
        accuracy_curves(),
        figure("bars", vec![guided(panel(bars(&["DFM", "Consumption habits", "Meals"], &ALGORITHMS)))]),
        figure(
            "many bars",
            vec![panel(bars(&numbered("category", 20), &[""])), guided(panel(boxes(&ALGORITHMS)))],
        ),
        figure(
            "elbows",
            vec![
                titled("Elbow", elbow(plain("SSE"))),
                titled("On a log scale", elbow(Axis::Log("SSE".into()))),
                titled("Bars", panel(bars(&["DFM", "Meals"], &ALGORITHMS))),
            ],
        ),
        figure("many curves", vec![Panel::new(Axis::Clock("Time of day".into()), plain("Meals"), meals)]),
        figure("scatter", vec![plane(blobs(30)), plane(blobs(20_000))]),
        figure("heat map", vec![unlabelled(heat_map(numbered("survey question", 17), 0.0))]),
        figure(
            "trees",
            vec![Panel { guides: vec![guide("cut", 7.0, None)], ..panel(tree(30)) }, panel(tree(5000))],
        ),
        figure(
            "awkward",
            vec![
                awkward_panel(curves(&awkward, 5, |series, step| {
                    (1e9 + step, (series * step * 1e-300).into())
                })),
                awkward_panel(bars(&awkward, &AWKWARD[..2])),
                unlabelled(heat_map(AWKWARD.map(String::from).into(), 1.0)),
                awkward_panel(Chart::Lines(Vec::new())),
            ],
        ),
    ]
}

pub fn mean(mean: f64, sd: f64, percent: bool, best: bool, marks: &str) -> Cell {
    Cell::Mean { mean, sd: Some(sd), percent, best, marks: marks.into() }
}

pub fn scores() -> Table {
    let rows = [
        vec![
            "improved".into(),
            mean(0.529, 0.034, true, true, "*"),
            mean(0.53351, 0.0123, false, true, ""),
            3.into(),
        ],
        vec![
            "k-means".into(),
            mean(0.517, 0.104, true, false, ""),
            mean(1.0 / 3.0, 0.25, false, false, ""),
            12.into(),
        ],
        vec!["published".into(), Cell::Share(0.97), Cell::Number(-0.5), Cell::Empty],
    ];
    let heading =
        Heading { badge: Some("synthetic".into()), ..Heading::new("scores", "Scores", "Mean ± sd.") };
    Table {
        notes: vec!["* p < 0.05".into()],
        ..Table::new(heading, ["Algorithm", "Accuracy", "DBI", "Runs"], rows)
    }
}

pub fn awkward_table() -> Table {
    let texts = AWKWARD.into_iter().chain(["[x] \\input{y} ~^#$ -- \"q\"", "*\u{1b}[31m\nσ ≥ 1", LONG]);
    Table::new(
        Heading::new("../labels", AWKWARD.join(" "), "1. A caption"),
        ["Label", AWKWARD[1]],
        texts.map(|text| vec![text.into(), 1.into()]),
    )
}

pub fn wide_table(rows: usize) -> Table {
    let mut noise = noise(5);
    let row = |name: String| {
        [name.into()]
            .into_iter()
            .chain((0..9).map(|_| mean(100.0 * noise(), 1.5, false, false, "")))
            .collect()
    };
    let columns = ["Row".to_owned()].into_iter().chain(numbered("Measure", 9));
    Table::new(Heading::new("wide", "A wide table", ""), columns, numbered("row", rows).into_iter().map(row))
}

/// Every third claim has six readings.
pub fn claims(count: usize) -> Vec<ClaimLine> {
    use Verdict::*;
    let line = |claim: usize, reading: Option<usize>| ClaimLine {
        id: format!("claim-{claim}"),
        source: "Section 4.1".into(),
        says: format!("The accuracy of {} on Balance-scale is 89%", ALGORITHMS[claim % 3]),
        reading: reading.map(|reading| format!("init=random, k={reading}")).unwrap_or_default(),
        statistic: "the mean of 30 runs".into(),
        subject: String::new(),
        is_quoted: true,
        is_impossible: false,
        caveat: String::new(),
        way_out: String::new(),
        placing: Some(Placing {
            published: 0.89,
            is_threshold: claim % 4 == 1,
            ours: Interval { value: 0.517 + 0.01 * reading.unwrap_or(0) as f64, range: Some((0.504, 0.58)) },
        }),
        span: "50.7% to 55.7%".into(),
        published: "89%".into(),
        measured: format!("5{}.7% [50.4%, 58.0%]", reading.unwrap_or(1)),
        verdict: [Contradicted, Reproduced, Consistent, Inconclusive, Untestable]
            [(claim + reading.unwrap_or(0) / 4 * (claim % 2)) % 5],
        stand_in: claim % 4 == 3,
        reason: format!("None of our 30 runs reaches 89%; the best gives 6{}.1%.", reading.unwrap_or(0)),
        decided_by: if reading.is_some() && claim % 2 == 1 {
            "The choice of k decides it.".into()
        } else {
            String::new()
        },
    };
    let readings = |claim: usize| if claim % 3 == 2 { (0..6).map(Some).collect() } else { vec![None] };
    (0..count)
        .flat_map(|claim| readings(claim).into_iter().map(move |reading| line(claim, reading)))
        .collect()
}

pub fn page(exhibits: impl IntoIterator<Item: Into<Exhibit>>) -> Page {
    let exhibits = exhibits.into_iter().map(Into::into).collect();
    Page { sections: vec![Section::new("Results", Vec::new(), exhibits)], ..Page::default() }
}

pub fn gallery() -> Page {
    let tables = [scores(), awkward_table(), wide_table(4), wide_table(50)].map(Exhibit::from);
    Page {
        title: "A gallery of exhibits, to check the layout of a report".into(),
        lead: vec![
            "Nothing on this page was measured. It holds one of each kind of table, figure and verdict."
                .into(),
        ],
        claims: claims(9),
        cautions: AWKWARD[..2]
            .iter()
            .map(|label| format!("The best score of {label} rests on a cluster of one row."))
            .collect(),
        provenance: vec![("Seed".into(), "1".into()), ("Checksum".into(), "0123456789abcdef".repeat(4))],
        ..page(figures().into_iter().map(Exhibit::from).chain(tables))
    }
}
