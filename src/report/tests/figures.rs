use std::collections::BTreeSet;

use proptest::prelude::*;
use resvg::usvg;

use super::samples::{self, AWKWARD, AXES};
use crate::exhibit::*;
use crate::report::figure::{self, Medium, Palette};

fn svg(figure: &Figure, medium: Medium) -> String {
    figure::svg(figure, &Palette::new([figure].into_iter()), medium)
}

/// Each text and the box around its ink, as resvg sets it.
fn texts(group: &usvg::Group) -> Vec<(String, usvg::Rect)> {
    let of_node = |node: &usvg::Node| match node {
        usvg::Node::Group(group) => texts(group),
        usvg::Node::Text(text) => {
            let ink = text.flattened().bounding_box().unwrap().transform(text.abs_transform()).unwrap();
            vec![(text.chunks()[0].text().to_owned(), ink)]
        }
        _ => Vec::new(),
    };
    group.children().iter().flat_map(of_node).collect()
}

/// The figure's texts, once it is clear that none is clipped and no two overlap.
fn legible_texts(figure: &Figure, medium: Medium) -> Vec<String> {
    let tree = figure::parse(&svg(figure, medium)).unwrap();
    let (texts, size, name) = (texts(tree.root()), tree.size(), &figure.heading.name);
    for (index, (text, a)) in texts.iter().enumerate() {
        let inside =
            a.left() >= 0.0 && a.top() >= 0.0 && a.right() <= size.width() && a.bottom() <= size.height();
        assert!(inside, "{name}: `{text}` is clipped: {a:?} in {size:?}");
        for (other, b) in &texts[..index] {
            let apart = a.right() <= b.left()
                || b.right() <= a.left()
                || a.bottom() <= b.top()
                || b.bottom() <= a.top();
            assert!(apart, "{name}: `{text}` overlaps `{other}`");
        }
    }
    texts.into_iter().map(|(text, _)| text).collect()
}

#[test]
fn no_text_is_clipped_or_overlaps() {
    for figure in samples::figures() {
        assert!(legible_texts(&figure, Medium::File).len() > 10);
        legible_texts(&figure, Medium::Phone);
    }
}

#[test]
fn labels_and_the_badge_are_set_as_text() {
    let texts = legible_texts(&samples::figures().pop().unwrap(), Medium::File);
    assert!(AWKWARD.iter().all(|label| texts.contains(&label.to_string())), "{texts:?}");
    let texts = legible_texts(&samples::accuracy_curves(), Medium::File);
    assert!(
        ["synthetic", "chance", "Iteration", "90%"].iter().all(|label| texts.contains(&label.to_string()))
    );
}

#[test]
fn the_png_is_opaque_and_shows_each_series() {
    let file = figure::png(&svg(&samples::accuracy_curves(), Medium::File)).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().width, 1520);
    let colours: BTreeSet<&[u8]> = pixels.chunks(4).collect();
    assert!(colours.iter().all(|colour| colour[3] == 255));
    for series in [[0x00, 0x72, 0xb2, 255], [0xd5, 0x5e, 0x00, 255], [0x00, 0x9e, 0x73, 255]] {
        assert!(colours.contains(series.as_slice()));
    }
}

fn plane(chart: Chart) -> Figure {
    samples::figure("plane", vec![Panel::new(Axis::Plain("x".into()), Axis::Plain("y".into()), chart)])
}

#[test]
fn series_of_one_figure_differ_however_many_the_page_has() {
    let names: Vec<String> = (0..30).map(|number| number.to_string()).collect();
    let flat = |names: &[String]| plane(samples::curves(names, 1, |_, _| (0.0, 0.0.into())));
    let figures = [flat(&names[..9]), flat(&names[8..17]), flat(&names[10..])];
    let palette = Palette::new(figures.iter());
    let colours = |names: &[String]| {
        names.iter().map(|name| format!("{:?}", palette.style(name).colour)).collect::<BTreeSet<_>>()
    };
    assert_eq!((colours(&names[..9]).len(), colours(&names[8..17]).len()), (9, 9));
    let styles: BTreeSet<String> =
        names[10..].iter().map(|name| format!("{:?}", palette.style(name))).collect();
    assert_eq!(styles.len(), 20);
}

#[test]
fn large_charts_are_thinned_and_say_so() {
    let scatter = svg(&plane(samples::blobs(50_000)), Medium::File);
    assert!(scatter.len() < 600_000 && scatter.contains("Thinned from 200000 points"));

    let curve = |spike: f64| {
        let height = |step: f64| if step == 54_321.0 { spike } else { step };
        svg(&plane(samples::curves(&["a"], 100_000, |_, step| (step, height(step).into()))), Medium::File)
    };
    assert!(curve(0.0).len() < 50_000 && curve(0.0).contains("thinned"));
    assert_ne!(curve(10.0), curve(99_000.0), "a single spike is kept");
}

/// One chart of each kind, made of these names and numbers.
fn charts(names: &[String], numbers: &[f64]) -> [Chart; 6] {
    let pairs = || numbers.iter().copied().zip(numbers.iter().copied().rev());
    let intervals = || pairs().map(|(value, end)| Interval { value, range: Some((end, value)) });
    let names = || names.iter().cloned();
    let merge = |(step, &height): (usize, &f64)| Merge { left: 2 * step, right: 2 * step + 1, height };
    [
        Chart::Lines(
            names()
                .map(|name| Line { name, points: numbers.iter().copied().zip(intervals()).collect() })
                .collect(),
        ),
        Chart::Scatter(names().map(|name| PointSet { name, points: pairs().collect() }).collect()),
        Chart::Bars(
            names().map(|name| BarGroup { name, bars: names().zip(intervals()).collect() }).collect(),
        ),
        Chart::Boxes(names().map(|name| Distribution { name, values: numbers.to_vec() }).collect()),
        Chart::Dendrogram {
            leaves: names().collect(),
            merges: numbers.iter().enumerate().map(merge).collect(),
        },
        Chart::HeatMap {
            rows: names().collect(),
            columns: names().collect(),
            values: vec![numbers.iter().copied().map(Some).collect(); 2],
            measure: names().collect(),
        },
    ]
}

const ODD_NUMBERS: [f64; 14] = [
    0.0,
    1.0,
    1.0 + f64::EPSILON,
    -1.0,
    0.5,
    1e9,
    1e9 + 1e-2,
    1e300,
    -1e300,
    1e-300,
    5e-324,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, ..crate::numeric::testing::config() })]

    #[test]
    fn any_data_gives_a_legible_figure(
        names in prop::collection::vec("[Wig <&\u{1b}食]{0,12}|[Wi ]{60}", 0..5),
        numbers in prop::collection::vec(prop::sample::select(&ODD_NUMBERS[..]), 0..4),
        (x, y, kind, copies) in (0..5usize, 0..5usize, 0..6usize, 1..4usize),
    ) {
        let label = names.concat();
        let guide = |(&value, name): (&f64, &String)| Guide { label: name.clone(), value, on_x: x % 2 == 0, series: (y % 2 == 0).then(|| name.clone()), group: None };
        let chart = charts(&names, &numbers)[kind].clone();
        let guides = numbers.iter().zip(&names).map(guide).collect();
        let panel = Panel { title: label.clone(), x: AXES[x](label.clone()), y: AXES[y](label.clone()), chart, guides };
        let heading = Heading { badge: Some(label.clone()), ..Heading::new("any", label, "") };
        legible_texts(&Figure { heading, panels: vec![panel; copies] }, Medium::File);
    }
}
