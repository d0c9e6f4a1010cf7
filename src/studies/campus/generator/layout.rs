//! Writes generated records as the card system exports them: its columns, its dates, and GBK.

use std::fmt::{self, Display};
use std::io::{self, Write};

use encoding_rs::GBK;
use jiff::civil::Date;
use rand::RngExt;

use super::card::{Event, Line};
use super::habits::{CANTEENS, SHOPS};
use crate::numeric::Rng;
use crate::numeric::parallel::map_ranges;
use crate::studies::campus::steps::Step;

const MAJORS: [&str; 8] = [
    "18会计",
    "18软件技术",
    "18工程造价",
    "18电子商务",
    "18建筑设计",
    "18旅游管理",
    "18机械制造",
    "18商务英语",
];

pub fn card_number(card: u32) -> u32 {
    180_001 + card
}

pub fn transactions(lines: &[Line], dates: &[Date]) -> Vec<u8> {
    const HEADER: &str = "Index,CardNo,PeoNo,Date,Money,FundMoney,Surplus,CardCount,Type,TermNo,TermSerNo,\
                          conOperNo,OperNo,Dept\n";
    const LINES_AT_ONCE: usize = 8192;
    const STEPS_A_LINE: usize = 4096;
    let words = Words::new(dates);
    let mut parts = map_ranges(lines.len(), LINES_AT_ONCE, STEPS_A_LINE, |rows| {
        let mut out = Vec::new();
        for row in rows {
            words.write(&mut out, row + 1, &lines[row]).expect("writing to memory cannot fail");
        }
        out
    });
    parts.insert(0, HEADER.into());
    parts.concat()
}

/// The strings that lines repeat, encoded once because the GBK encoder is slow.
struct Words {
    dates: Vec<String>,
    /// Purchase, deposit and refund.
    types: [Vec<u8>; 3],
    /// The canteens, the shops, and last the finance office.
    places: Vec<Vec<u8>>,
}

impl Words {
    fn new(dates: &[Date]) -> Self {
        let places = CANTEENS.iter().map(|canteen| canteen.0).chain(SHOPS.iter().map(|shop| shop.0));
        Self {
            dates: dates.iter().map(|date| date.strftime("%Y/%-m/%-d").to_string()).collect(),
            types: ["消费", "存款", "退款"].map(gbk),
            places: places.chain(["财务处"]).map(gbk).collect(),
        }
    }

    fn write(&self, out: &mut Vec<u8>, index: usize, line: &Line) -> io::Result<()> {
        let card = card_number(line.card);
        write!(out, "{index},{card},20{card},")?;
        if line.step != Step::Incomplete {
            write!(
                out,
                "{} {}:{:02}",
                self.dates[usize::from(line.day)],
                line.minute / 60,
                line.minute % 60
            )?;
        }
        let ([purchase, deposit, refund], office) = (&self.types, self.places.len() - 1);
        let (spent, paid_in, kind, place) = match line.event {
            Event::Purchase(place) => (line.amount, 0, purchase, place.into()),
            Event::Deposit => (0, line.amount, deposit, office),
            Event::Refund => (line.amount, 0, refund, office),
        };
        write!(out, ",{},{},{},{},", yuan(spent), yuan(paid_in), yuan(line.balance), line.counter)?;
        out.extend(kind);
        // As in the real export, the terminal's serial number and the second operator are nearly always blank.
        let serial = if line.counter.is_multiple_of(70) { "1" } else { "" };
        let second_operator = if matches!(line.event, Event::Refund) { "7" } else { "" };
        write!(out, ",{},{serial},{second_operator},{},", 10 + place, 110 + place)?;
        out.extend(&self.places[place]);
        writeln!(out)
    }
}

fn yuan(tenths: u32) -> impl Display {
    fmt::from_fn(move |out| match tenths % 10 {
        0 => write!(out, "{}", tenths / 10),
        tenth => write!(out, "{}.{tenth}", tenths / 10),
    })
}

/// The student table. Sex and major are drawn independently of spending.
pub fn students(count: usize, rng: &mut Rng) -> Vec<u8> {
    let rows = (0..count as u32).map(|row| {
        let sex = if rng.random_bool(0.57) { "女" } else { "男" };
        let major = MAJORS[rng.random_range(0..MAJORS.len())];
        format!("{},{},{sex},{major},{}\n", row + 1, card_number(row), 19_000_001 + row)
    });
    gbk(&format!("Index,CardNo,Sex,Major,AccessCardNo\n{}", rows.collect::<String>()))
}

fn gbk(text: &str) -> Vec<u8> {
    GBK.encode(text).0.into_owned()
}
