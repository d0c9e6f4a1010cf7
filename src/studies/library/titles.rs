//! The terms of catalogue titles, without their pinyin, authors and boilerplate.
//!
//! Chinese has no spaces, and no dictionary is at hand. So a run of characters is cut into the pairs and
//! triples that the other titles have most often: 程序设计 gives 程序 and 设计, and not 序设.

use foldhash::HashMap;

/// Words that say what kind of book it is, and nothing of its subject.
const BOILERPLATE: &str = "a an and the of in on for to with from by at its v vol volume edition ed introduction \
    教程 教材 基础 入门 精通 应用 实例 实用 指南 指导 手册 详解 精解 全集 全书 大全 宝典 丛书 新编 最新 经典 简明 导论 概论 \
    原理 技术 中文 中文版 文版 修订 上册 下册 第一 第二 第三 学习 实践 实战 案例 完全 一本 一个 我们 如何 什么";

/// Whether a loan's title is that of a study room, which some systems lend as they do books.
pub fn is_room(title: &str) -> bool {
    let name = title_proper(title).trim_end();
    ["研修室", "研修间", "研讨室", "研讨间", "study room", "Study room"]
        .iter()
        .any(|room| name.ends_with(room))
}

/// Cuts titles into terms, by what a whole collection of titles has in common.
pub struct Segmenter<'a> {
    counts: HashMap<&'a str, u32>,
    boilerplate: foldhash::HashSet<&'static str>,
}

impl<'a> Segmenter<'a> {
    pub fn new(titles: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::default();
        for run in titles.flat_map(|title| chinese_runs(title_proper(title))) {
            let edges = edges(run);
            for word in edges.windows(3).chain(edges.windows(4)) {
                *counts.entry(&run[word[0]..word[word.len() - 1]]).or_default() += 1;
            }
        }
        Self { counts, boilerplate: BOILERPLATE.split_whitespace().collect() }
    }

    pub fn terms(&self, title: &str) -> Vec<String> {
        let title = title_proper(title);
        let spelled = title.split(|c: char| is_chinese(c) || !(c.is_alphanumeric() || "+#'".contains(c)));
        let spelled = spelled.filter(|word| word.starts_with(char::is_alphabetic)).map(str::to_lowercase);
        let chinese = chinese_runs(title).flat_map(|run| self.words(run)).map(str::to_owned);
        spelled.chain(chinese).filter(|term| !self.boilerplate.contains(term.as_str())).collect()
    }

    /// Segments `run` by dynamic programming. It maximises the sum, over the characters, of ln(1 + the count
    /// of the character's word). A character left alone scores nothing, and is not a term.
    fn words<'r>(&self, run: &'r str) -> Vec<&'r str> {
        let edges = edges(run);
        // For the characters from each position on: the best score, and the length of the first word.
        let mut best = vec![(0.0, 1); edges.len()];
        for start in (0..edges.len() - 1).rev() {
            best[start] = (best[start + 1].0, 1);
            for length in (2..=3).filter(|length| start + length < edges.len()) {
                let count = self.counts.get(&run[edges[start]..edges[start + length]]).copied().unwrap_or(0);
                let score = length as f64 * libm::log(1.0 + f64::from(count)) + best[start + length].0;
                if score >= best[start].0 {
                    best[start] = (score, length);
                }
            }
        }
        let cuts = std::iter::successors(Some(0), |&start| best.get(start).map(|best| start + best.1));
        let starts = cuts.take_while(|&start| start + 1 < edges.len()).filter(|&start| best[start].1 > 1);
        starts.map(|start| &run[edges[start]..edges[start + best[start].1]]).collect()
    }
}

/// The title itself. A Chinese one ends where its pinyin, or a statement of who wrote it, begins.
fn title_proper(title: &str) -> &str {
    let title = [" / ", " = "].iter().fold(title, |title, mark| title.split(mark).next().unwrap_or(title));
    let (mut end, mut has_chinese) = (0, false);
    for word in title.split_inclusive(' ') {
        let is_chinese = word.contains(is_chinese);
        let is_credit = word.trim_end().ends_with(['著', '编', '译']) || word.starts_with("主编");
        if (has_chinese && (!is_chinese || word.starts_with('('))) || (end > 0 && is_credit) {
            break;
        }
        (end, has_chinese) = (end + word.len(), has_chinese || is_chinese);
    }
    &title[..end]
}

fn is_chinese(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}')
}

/// The runs of Chinese characters, broken also at "of" and "and".
fn chinese_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_chinese(c) || "的与及".contains(c)).filter(|run| !run.is_empty())
}

/// Where each character starts, and where the last ends.
fn edges(run: &str) -> Vec<usize> {
    run.char_indices().map(|(start, _)| start).chain([run.len()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pinyin_authors_and_parallel_titles_are_cut_off() {
        let cases = [
            ("园林设计 yuan lin she ji / 张三编著", "园林设计"),
            ("Rust Web开发 Rust Webkai fa 李四主编", "Rust Web开发"),
            ("海边 Hai Bian (英)某某著 eng", "海边"),
            ("线性代数 王五编", "线性代数"),
            ("TCP/IP at home / A. Writer", "TCP/IP at home"),
            ("Tides = 潮汐 / B. Writer", "Tides"),
        ];
        cases.iter().for_each(|(title, expected)| assert_eq!(title_proper(title).trim(), *expected));
    }

    #[test]
    fn runs_are_cut_into_the_words_that_other_titles_have() {
        let titles = [
            "C++程序设计教程",
            "程序员",
            "小程序",
            "园林设计",
            "设计史",
            "单片机",
            "单片机教程",
            "The art of tea",
        ];
        let segmenter = Segmenter::new(titles.into_iter());
        assert_eq!(segmenter.terms(titles[0]), ["c++", "程序", "设计"]);
        assert_eq!(segmenter.terms(titles[6]), ["单片机"]);
        assert_eq!(segmenter.terms(titles[7]), ["art", "tea"]);
    }

    #[test]
    fn a_room_is_not_a_book_about_rooms() {
        assert!(is_room("四人研修室 Si Ren Yan Xiu Shi / 图书馆"));
        assert!(!is_room("研修室设计 / 张三著"));
    }
}
