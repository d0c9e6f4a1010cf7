//! Rows of totals at the foot of a table.

use super::body::Body;
use super::sample::{Kind, Sampled};

const WORDS: &str = "total|totals|grand total|sum|mean|average|summe|gesamt|合计|总计|合計|總計|平均|平均值";
const MOST_ROWS: usize = 4;

/// How many rows stand above the totals. `sample` is the first of them.
pub fn rows_above(body: &Body, sample: &[Sampled], width: usize) -> usize {
    // Such words among ordinary rows are ordinary values.
    if sample.windows(2).any(|pair| is_total(&pair[0]) && !is_total(&pair[1])) {
        return body.rows();
    }
    let last_rows = (1..body.rows()).rev().take(MOST_ROWS);
    body.rows() - last_rows.take_while(|&row| is_total(&Sampled::of_row(body.row(row), width))).count()
}

/// Whether a row is a word such as `Total` and then numbers.
fn is_total(row: &Sampled) -> bool {
    let mut cells = row.filled();
    let word = cells.next().map(|cell| cell.text.trim_end_matches([':', '：']).to_lowercase());
    word.is_some_and(|word| WORDS.split('|').any(|known| known == word))
        && cells.next().is_some()
        && row.filled().skip(1).all(|cell| cell.kind != Kind::Word)
}
