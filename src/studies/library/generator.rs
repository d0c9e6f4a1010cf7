//! A term of a made-up library's logs, with the true groups and a count of the dirt planted in them.

use jiff::ToSpan;
use jiff::civil::{Date, date};
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::Truth;
use crate::exhibit::csv_bytes;
use crate::numeric::{Rng, Seed, normal};
use crate::studies::{Files, groups_csv};
use crate::{Error, Result};

/// About 2 GB of records.
const MOST_READER_WEEKS: usize = 10_000_000;
const FIRST_DAY: Date = date(2024, 9, 2);
const EXAM_WEEKS: usize = 2;
const BOOKS_A_SUBJECT: usize = 240;
const MAJORS: [&str; 3] = ["Computer science", "Electrical engineering", "Economics"];

/// A call number's start, and topics with their pinyin. The first three are the majors' own.
#[rustfmt::skip]
const SUBJECTS: [(&str, [&str; 3]); 7] = [
    ("TP31", ["程序设计 cheng xu she ji", "数据结构 shu ju jie gou", "操作系统 cao zuo xi tong"]),
    ("TM7", ["电力系统 dian li xi tong", "电路分析 dian lu fen xi", "电机控制 dian ji kong zhi"]),
    ("F2", ["财务管理 cai wu guan li", "市场营销 shi chang ying xiao", "宏观经济 hong guan jing ji"]),
    ("I24", ["短篇小说 duan pian xiao shuo", "现代散文 xian dai san wen", "古典诗词 gu dian shi ci"]),
    ("H31", ["英语词汇 ying yu ci hui", "英语写作 ying yu xie zuo", "英语听力 ying yu ting li"]),
    ("O1", ["线性代数 xian xing dai shu", "数学分析 shu xue fen xi", "数学建模 shu xue jian mo"]),
    ("K2", ["古代历史 gu dai li shi", "人物传记 ren wu zhuan ji", "世界地理 shi jie di li"]),
];

struct Kind {
    name: &'static str,
    /// Its share of undergraduates, and of postgraduates.
    shares: [f64; 2],
    /// The chance of coming on a weekday in term.
    comes: f64,
    /// The mean number of further visits on such a day.
    returns: f64,
    /// Loans, bookings and uses of e-resources for each visit.
    rates: [f64; 3],
    /// The subjects that it reads besides its major's.
    reads: [usize; 2],
}

#[rustfmt::skip]
const KINDS: [Kind; 4] = [
    Kind { name: "occasional", shares: [0.40, 0.20], comes: 0.12, returns: 0.1, rates: [0.15, 0.10, 0.2], reads: [3, 4] },
    Kind { name: "studying", shares: [0.30, 0.20], comes: 0.55, returns: 0.9, rates: [0.08, 0.55, 0.3], reads: [4, 5] },
    Kind { name: "borrowing", shares: [0.22, 0.15], comes: 0.25, returns: 0.2, rates: [0.75, 0.10, 0.2], reads: [3, 6] },
    Kind { name: "online", shares: [0.08, 0.45], comes: 0.25, returns: 0.4, rates: [0.20, 0.20, 1.6], reads: [5, 4] },
];

/// A term of a library's readers, gate, loan, booking and e-resource logs, and its calendar.
///
/// Readers are of four overlapping kinds: occasional, studying, borrowing and online.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LibraryRecords {
    /// The number of undergraduates.
    pub undergraduates: usize,
    /// The number of postgraduates.
    pub postgraduates: usize,
    /// The length of the term. Its last two weeks are exams.
    #[schemars(range(min = 3, max = 520))]
    pub weeks: usize,
    /// The chance, for each record, of each kind of dirt: a copy, a line with no reader, an unknown reader.
    #[schemars(range(min = 0, max = 1))]
    pub dirt: f64,
}

impl Default for LibraryRecords {
    fn default() -> Self {
        Self { undergraduates: 600, postgraduates: 200, weeks: 18, dirt: 0.01 }
    }
}

impl LibraryRecords {
    pub(super) fn simulate(&self, seed: Seed) -> Result<(Files, Truth)> {
        let count = self.undergraduates.saturating_add(self.postgraduates);
        if count == 0
            || !(3..=520).contains(&self.weeks)
            || count.saturating_mul(self.weeks) > MOST_READER_WEEKS
        {
            return Err(Error::new(format!("cannot generate {count} readers for {} weeks", self.weeks))
                .help(format!("ask for 3 to 520 weeks, and for 1 to {MOST_READER_WEEKS} readers × weeks")));
        }
        let days: Vec<String> =
            FIRST_DAY.series(1.day()).take(7 * self.weeks).map(|day| day.to_string()).collect();
        let first_exam = days.len() - 7 * EXAM_WEEKS;
        let mut logs = [
            LogFile::new("loans", "reader,time,title,call_number", self.dirt),
            LogFile::new("bookings", "reader,time,facility", self.dirt),
            LogFile::new("eresources", "reader,time,action,resource", self.dirt),
            LogFile::new("visits", "reader,time,gate", self.dirt),
        ];
        let (mut people, rng) = (Vec::new(), &mut seed.rng());
        for number in 0..count {
            let person = Person::draw(number, usize::from(number >= self.undergraduates), rng);
            for (number, day) in days.iter().enumerate() {
                let season =
                    if number >= first_exam { 1.5 } else { 1.0 } * if number % 7 >= 5 { 0.6 } else { 1.0 };
                if rng.random::<f64>() < person.comes * season {
                    person.spend(day, &mut logs, rng);
                }
            }
            people.push(person);
        }

        let last = days[days.len() - 1].as_str();
        let calendar = [["term", &days[0], last], ["exams", &days[first_exam], last]];
        let readers = people.iter().map(|one| [&one.id, ["本科生", "研究生"][one.level], MAJORS[one.major]]);
        let labels = people.iter().map(|one| one.kind as i32).collect();
        let truth = Truth { labels, classes: KINDS.map(|kind| kind.name.into()).into() };
        let planted = ["log", "repaired", "incomplete", "duplicates", "unknown_readers"];
        let mut files = vec![
            ("readers.csv".to_owned(), csv_bytes(["reader", "level", "major"], readers)),
            ("calendar.csv".to_owned(), csv_bytes(["period", "from", "to"], calendar)),
            ("groups.csv".to_owned(), groups_csv(people.iter().map(|one| one.id.clone()), &truth)),
            ("planted.csv".to_owned(), csv_bytes(planted, logs.iter().map(LogFile::planted))),
        ];
        files.extend(logs.map(|log| (format!("{}.csv", log.name), log.text.into_bytes())));
        Ok((files, truth))
    }
}

struct Person {
    id: String,
    level: usize,
    major: usize,
    kind: usize,
    comes: f64,
    returns: f64,
    rates: [f64; 3],
}

impl Person {
    /// Each habit is that of the person's kind, times a log-normal factor.
    fn draw(number: usize, level: usize, rng: &mut Rng) -> Self {
        let mut left: f64 = rng.random();
        let is_reached = |kind: &Kind| {
            left -= kind.shares[level];
            left < 0.0
        };
        let kind = KINDS.iter().position(is_reached).unwrap_or(0);
        let major = rng.random_range(0..MAJORS.len());
        let mut vary = |usual: f64| usual * libm::exp(0.4 * normal(rng));
        let Kind { comes, returns, rates, .. } = KINDS[kind];
        let id = format!("R{:07}", number + 1);
        Self { id, level, major, kind, comes: vary(comes), returns: vary(returns), rates: rates.map(vary) }
    }

    /// Up to seven visits, two hours apart. No two of a person's records in a log have one time.
    fn spend(&self, day: &str, [loans, bookings, eresources, gate]: &mut [LogFile; 4], rng: &mut Rng) {
        let visits = 1 + poisson(self.returns, rng).min(6);
        let first = rng.random_range(0..=7 - visits);
        for hour in (first..first + visits).map(|slot| 8 + 2 * slot) {
            let second = rng.random_range(0..60);
            let at =
                |minute: usize| format!("{day} {:02}:{:02}:{second:02}", hour + minute / 60, minute % 60);
            gate.add(&self.id, &format!("{},进门{}", at(0), 1 + second % 2), rng);
            for minute in 1..=poisson(self.rates[0], rng).min(60) {
                loans.add(&self.id, &format!("{},{}", at(minute), self.book(rng)), rng);
            }
            for minute in 1..=poisson(self.rates[1], rng).min(60) {
                let facility =
                    ["seat", "seat", "reading room", "study room", "printer"][rng.random_range(0..5)];
                bookings.add(&self.id, &format!("{},{facility}", at(minute)), rng);
            }
            for minute in 1..=poisson(self.rates[2], rng).min(60) {
                let action = ["view", "view", "download"][rng.random_range(0..3)];
                eresources.add(
                    &self.id,
                    &format!("{},{action},database {}", at(minute), rng.random_range(1..6)),
                    rng,
                );
            }
            gate.add(&self.id, &format!("{},出门1", at(rng.random_range(61..120))), rng);
        }
    }

    /// A title and call number. The export cuts some titles off inside their quotes, as real ones do.
    fn book(&self, rng: &mut Rng) -> String {
        let [first, second] = KINDS[self.kind].reads;
        let choices = [self.major, self.major, first, first, second, rng.random_range(0..SUBJECTS.len())];
        let (class, topics) = SUBJECTS[choices[rng.random_range(0..choices.len())]];
        let rank = rng.random::<f64>();
        let number = (rank * rank * BOOKS_A_SUBJECT as f64) as usize;
        let title = format!("{} {} / 作者甲", topics[number % 3], number / 3 + 1);
        if number % 20 == 19 {
            format!("\"{title}, 作者乙")
        } else {
            format!("\"{title}著\",{class} {number}")
        }
    }
}

/// A Poisson draw by Knuth's method: multiplies uniform draws until the product falls to exp(−mean).
fn poisson(mean: f64, rng: &mut Rng) -> usize {
    let floor = libm::exp(-mean);
    let mut product = 1.0;
    let goes_on = |_: &usize| {
        product *= rng.random::<f64>();
        product > floor
    };
    (0..).take_while(goes_on).count()
}

struct LogFile {
    name: &'static str,
    text: String,
    dirt: f64,
    cut_off: usize,
    /// Lines with no reader, copies, and lines of unknown readers.
    extras: [usize; 3],
}

impl LogFile {
    fn new(name: &'static str, header: &str, dirt: f64) -> Self {
        Self { name, text: format!("{header}\n"), dirt, cut_off: 0, extras: [0; 3] }
    }

    fn add(&mut self, reader: &str, rest: &str, rng: &mut Rng) {
        self.write(reader, rest);
        for kind in 0..self.extras.len() {
            if rng.random::<f64>() < self.dirt {
                self.extras[kind] += 1;
                self.write(["", reader, &reader.replace('R', "X")][kind], rest);
            }
        }
    }

    fn write(&mut self, reader: &str, rest: &str) {
        self.cut_off += rest.matches('"').count() % 2;
        self.text.extend([reader, ",", rest, "\n"]);
    }

    fn planted(&self) -> Vec<String> {
        let counts = std::iter::once(self.cut_off).chain(self.extras).map(|count| count.to_string());
        std::iter::once(self.name.to_owned()).chain(counts).collect()
    }
}
