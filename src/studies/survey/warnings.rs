//! Tags the extreme answers, and names each group after the tags that fall in it.

use super::answers::Answers;
use crate::exhibit::{Cell, Heading, Section, Table, csv_bytes, csv_number, format_share};
use crate::stats::{Summary, wilson};
use crate::studies::{FEWEST_SHOWN, Output, hit_rate, list_best};

/// To be warned, a group's mean must lie this many standard deviations above that of everyone else.
/// Otherwise a few tags could put a warning on a group that holds nearly all respondents.
const LEAST_EXCESS: f64 = 0.5;
const FEWEST_TAGS: usize = 3;
const ITEMS_NAMED: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Tag {
    Normal,
    Spending,
    Online,
}

impl Tag {
    fn name(self) -> &'static str {
        ["normal", "excess spending", "excess online spending"][self as usize]
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Normal => "",
            Self::Spending => {
                "Worth a look: the answers resemble those of a group that spends much for its income."
            }
            Self::Online => {
                "Worth a look: the answers resemble those of a group that does much of its spending online."
            }
        }
    }
}

/// The quantity on which a warning is based, for each row. It is NaN where it is unknown.
struct Signal {
    tag: Tag,
    name: &'static str,
    values: Vec<f64>,
    /// A second quantity in which a warned group must also exceed the rest. For the online share it is the
    /// online total, since those who spend little on anything may have a high share.
    levels: Vec<f64>,
}

impl Signal {
    /// The rows that have a value, the highest first.
    fn ranking(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.values.len()).filter(|&row| !self.values[row].is_nan()).collect();
        rows.sort_by(|&a, &b| self.values[b].total_cmp(&self.values[a]));
        rows
    }

    fn is_high_in(&self, is_in: impl Fn(usize) -> bool) -> Option<bool> {
        let gap = |values| Some(summary(values, &is_in)?.mean - summary(values, |row| !is_in(row))?.mean);
        Some(
            gap(&self.values)? > LEAST_EXCESS * summary(&self.values, |_| true)?.sd?
                && gap(&self.levels)? > 0.0,
        )
    }
}

/// Summarises the `values` of the rows for which `is_in` holds, leaving out NaN.
fn summary(values: &[f64], is_in: impl Fn(usize) -> bool) -> Option<Summary> {
    let own = values.iter().enumerate().filter(|&(row, value)| is_in(row) && !value.is_nan());
    Summary::of(&own.map(|(_, &value)| value).collect::<Vec<_>>())
}

/// The tags of a questionnaire's rows. They come before any clustering, and never enter it.
pub struct Tagging {
    signals: Vec<Signal>,
    tags: Vec<Option<Tag>>,
}

impl Tagging {
    pub fn new(answers: &Answers, share: f64) -> Self {
        let (signals, rows) = (signals(answers), answers.items.nrows());
        let count = ((share * rows as f64).round() as usize).max(FEWEST_TAGS).min(rows / 4);
        let mut tags = vec![None; rows];
        // For each row: how many rankings it is in, and its highest place in any, where 0 is the top.
        let mut highest = vec![(0, usize::MAX); rows];
        for signal in &signals {
            let ranking = signal.ranking();
            for (place, &row) in ranking.iter().enumerate() {
                highest[row] = (highest[row].0 + 1, highest[row].1.min(place));
            }
            tag_first(&mut tags, ranking, count, signal.tag);
        }
        // The rows tagged as normal are in every ranking, and farthest from the top of any.
        let mut normal: Vec<usize> =
            (0..rows).filter(|&row| highest[row].0 == signals.len().max(1)).collect();
        normal.sort_by_key(|&row| std::cmp::Reverse(highest[row].1));
        tag_first(&mut tags, normal, count * 4 / 3, Tag::Normal);
        Self { signals, tags }
    }

    /// A sentence for each warning that the questionnaire cannot give.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let needs = [
            (Tag::Spending, "it needs columns of spending and income"),
            (Tag::Online, "it needs some of the items to be on online spending"),
        ];
        let absent =
            needs.into_iter().filter(|(tag, _)| self.signals.iter().all(|signal| signal.tag != *tag));
        absent.map(|(tag, needs)| format!("No warning of {} is given: {needs}.", tag.name()))
    }

    pub fn profile(&self, answers: &Answers, labels: &[i32]) -> Output {
        let groups = 0..labels.iter().max().map_or(0, |last| last + 1);
        let names: Vec<Tag> = groups.map(|group| self.name_of(|row| labels[row] == group)).collect();
        let exhibits = vec![self.group_table(answers, labels, &names).into()];
        let mut section = Section::new("What the groups mean", Vec::new(), exhibits);
        if self.tags.iter().all(Option::is_none) {
            return Output { sections: vec![section], ..Output::default() };
        }
        let placed: Vec<Option<Tag>> =
            labels.iter().map(|&label| names.get(label as usize).copied()).collect();
        let (right, tagged) = self.hits(&placed, None);
        let (low, high) = wilson(right, tagged, 0.95);
        let [low, high] = [low, high].map(format_share);
        section.text = vec![
            format!(
                "{right} of the {tagged} tagged answers fall in a group named after their tag (95% interval: {low} to {high})."
            ),
            "A warning belongs to a group. It is a reason to look, and no finding about any person in it."
                .into(),
        ];
        section.exhibits.push(self.tag_table(&placed).into());
        Output {
            sections: vec![section],
            files: vec![self.file(answers, labels, &placed)],
            notes: Vec::new(),
        }
    }

    /// A group's name: its commonest tag, among normal and the signals that are high in it. Normal wins a
    /// tie.
    fn name_of(&self, is_in: impl Fn(usize) -> bool) -> Tag {
        let count =
            |tag| (0..self.tags.len()).filter(|&row| is_in(row) && self.tags[row] == Some(tag)).count();
        let high = self.signals.iter().filter(|signal| signal.is_high_in(&is_in) == Some(true));
        high.fold(Tag::Normal, |best, signal| if count(signal.tag) > count(best) { signal.tag } else { best })
    }

    /// Of the rows with a tag, or with `only` that one: how many are placed rightly, and how many there are.
    fn hits(&self, placed: &[Option<Tag>], only: Option<Tag>) -> (usize, usize) {
        let tagged = self
            .tags
            .iter()
            .zip(placed)
            .filter(|(tag, _)| tag.is_some() && (only.is_none() || only == **tag));
        tagged.fold((0, 0), |(right, all), (tag, placed)| (right + usize::from(tag == placed), all + 1))
    }

    fn tag_table(&self, placed: &[Option<Tag>]) -> Table {
        let row = |only: Option<Tag>| {
            let (right, tagged) = Some(self.hits(placed, only)).filter(|hits| hits.1 > 0)?;
            Some(hit_rate(only.map_or("all", Tag::name), right, tagged))
        };
        let caption = "The most extreme answers, and how many fall in a group named after their tag, with the 95% \
                       interval. The same tags name the groups, so the accuracy is flattering.";
        let heading = Heading::new("tagging", "Tagged answers placed rightly", caption);
        let rows =
            [Some(Tag::Normal), Some(Tag::Spending), Some(Tag::Online), None].into_iter().filter_map(row);
        Table::new(heading, ["Tag", "Tagged", "Right", "Accuracy", "Low", "High"], rows)
    }

    fn group_table(&self, answers: &Answers, labels: &[i32], names: &[Tag]) -> Table {
        let mut columns = vec!["Group", "Respondents"];
        columns.extend((!self.signals.is_empty()).then_some("Named"));
        columns.extend(
            ["Higher on", "Lower on"].into_iter().chain(self.signals.iter().map(|signal| signal.name)),
        );
        let row = |(name, group): (&Tag, i32)| {
            let members: Vec<usize> = (0..labels.len()).filter(|&row| labels[row] == group).collect();
            let mut row = vec![format!("Group {group}").into(), members.len().into()];
            if members.len() >= FEWEST_SHOWN {
                row.extend((!self.signals.is_empty()).then(|| name.name().into()));
                row.extend(standing_out(answers, &members));
                let own =
                    self.signals.iter().map(|signal| summary(&signal.values, |row| labels[row] == group));
                row.extend(own.map(|own| own.filter(|own| own.n >= FEWEST_SHOWN).map(|own| own.mean).into()));
            }
            row.resize(columns.len(), Cell::Empty);
            row
        };
        let caption = format!(
            "The items on which each group's mean stands out most. Nothing is said of fewer than {FEWEST_SHOWN} respondents."
        );
        let heading = Heading::new("group-portraits", "What sets each group apart", caption);
        Table::new(heading, columns.iter().copied(), names.iter().zip(0..).map(row))
    }

    fn file(&self, answers: &Answers, labels: &[i32], placed: &[Option<Tag>]) -> (String, Vec<u8>) {
        let header = ["id", "cluster", "group", "warning", "tag"].map(str::to_owned).into_iter();
        let header =
            header.chain(self.signals.iter().map(|signal| signal.name.to_lowercase().replace(' ', "_")));
        let row = |row: usize| {
            let (group, tag) = (placed[row], self.tags[row]);
            let words = [group.map(Tag::name), group.map(Tag::advice), tag.map(Tag::name)];
            let words = words.map(|words| words.unwrap_or_default().to_owned());
            let values = self.signals.iter().map(move |signal| csv_number(signal.values[row]));
            [answers.id(row), labels[row].to_string()].into_iter().chain(words).chain(values)
        };
        ("warnings.csv".into(), csv_bytes(header, (0..labels.len()).map(row)))
    }
}

/// The signals that the questionnaire has, and that vary.
fn signals(answers: &Answers) -> Vec<Signal> {
    let ratio = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { f64::NAN };
    let rows = || answers.items.rows().into_iter();
    let online: Vec<f64> = rows().map(|items| answers.online.iter().map(|&item| items[item]).sum()).collect();
    let shares = rows().zip(&online).map(|(items, &online)| ratio(online, items.iter().sum())).collect();
    let amounts = answers.spending.iter().flatten().zip(answers.income.iter().flatten());
    let burdens: Vec<f64> = amounts.map(|(&spent, &income)| ratio(spent, income)).collect();
    let mut signals = vec![
        Signal { tag: Tag::Spending, name: "Spending over income", values: burdens.clone(), levels: burdens },
        Signal { tag: Tag::Online, name: "Online share", values: shares, levels: online },
    ];
    signals.retain(|signal| summary(&signal.values, |_| true).is_some_and(|all| all.min < all.max));
    signals
}

/// Tags the first `count` of `rows` that have no tag yet.
fn tag_first(tags: &mut [Option<Tag>], mut rows: Vec<usize>, count: usize, tag: Tag) {
    rows.retain(|&row| tags[row].is_none());
    rows.into_iter().take(count).for_each(|row| tags[row] = Some(tag));
}

/// The items on which `members` lie farthest above everyone's mean, and those farthest below.
fn standing_out(answers: &Answers, members: &[usize]) -> [Cell; 2] {
    const LEAST_GAP: f64 = 0.25;
    let gap = |(at, item): (usize, ndarray::ArrayView1<f64>)| {
        let all = Summary::of(&item.to_vec()).filter(|all| all.min < all.max)?;
        let mean = members.iter().map(|&row| item[row]).sum::<f64>() / members.len() as f64;
        Some((at, (mean - all.mean) / all.sd?))
    };
    let gaps: Vec<(usize, f64)> = answers.items.columns().into_iter().enumerate().filter_map(gap).collect();
    [1.0, -1.0].map(|sign| {
        let beyond = gaps.iter().map(|&(at, gap)| (at, sign * gap - LEAST_GAP));
        list_best(beyond, ITEMS_NAMED, |at| &answers.names[at]).into()
    })
}
