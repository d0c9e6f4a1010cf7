//! What a column's name says of its role.

/// How strongly a name suggests an identifier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum IdName {
    No,
    /// A measurement may be called so too, as in `NO` or `atomic number`: the values must agree.
    Perhaps,
    /// As in `account` or `key`: an identifier if no two rows share a value.
    IfDistinct,
    /// As in `CardNo` or `student_id`.
    Yes,
}

/// Nouns that precede `id`, `no` and the like. They let `cardno` and `userid` match, but not `acid`.
const NUMBERED: &str = "account card case client code cust customer employee invoice item member oper order \
    participant passenger patient peo person phone product reader record reference registration respondent roll \
    room row sample serial stu student subject term terminal ticket transaction user";
const NUMBERING: &str = "id no nr number code key";
const IDENTIFIERS: &str =
    "zip zipcode postcode postalcode phone isbn guid sku ssn iban idnumber idnum instancenumber";
const CHINESE_ENDINGS: &str = "编号 序号 学号 卡号 工号 账号 帐号 单号 证号 考号 代号 流水号 号码 编码 代码 邮编 电话 手机 手机号 編號 學號";
const IF_DISTINCT: &str =
    "account acct client code customer employee invoice key member patient student user";
const PERHAPS: &str = "number num index idx sn obs name 姓名";
const LABELS: &str = "class classes label labels target species variety cultivar group cluster category diagnosis \
    outcome truth groundtruth 类别 标签 分类 种类 组别 类";

pub(super) fn id_name(name: &str) -> IdName {
    let words = words(name);
    let (joined, last) = (words.concat(), words.last().map_or("", String::as_str));
    let mut stems = NUMBERING.split(' ').filter_map(|suffix| joined.strip_suffix(suffix));
    // `lines of code` is a measurement.
    let is_phrase = words.len() > 1 && !words.iter().any(|word| word == "of");
    if stems.any(|stem| ends_with_any(stem, NUMBERED))
        || ends_with_any(&joined, CHINESE_ENDINGS)
        || is_among(&joined, IDENTIFIERS)
        || is_among(last, "id uid uuid")
        || matches!(&words[..], [first, second, ..] if first == "unnamed" && second == "0")
        || (is_phrase && (is_among(last, "nr code") || words[0] == "id"))
    {
        IdName::Yes
    } else if is_among(&joined, IF_DISTINCT) {
        IdName::IfDistinct
    } else if joined.is_empty()
        || is_among(last, "no nr")
        || joined.ends_with('号')
        || is_among(&joined, PERHAPS)
        || is_among(&joined, NUMBERED)
    {
        IdName::Perhaps
    } else {
        IdName::No
    }
}

/// Whether pandas or a package of R's made up this name for a column of row names.
pub(super) fn is_index_name(name: &str) -> bool {
    ["Unnamed: ", "__index_level_"].iter().any(|start| name.starts_with(start))
        || ["...1", "_row", "level_0", "rownames", "rowname", "row.names", "row_names", "Row.names"]
            .contains(&name)
}

/// The positions among `names` of what Qualtrics or LimeSurvey adds to each response, if they are such a tool's.
pub(super) fn survey_tools_own(names: &[String]) -> Vec<usize> {
    const TOOLS: [&str; 2] = [
        "startdate enddate status ipaddress progress durationinseconds finished recordeddate recipientlastname \
        recipientfirstname recipientemail externalreference locationlatitude locationlongitude distributionchannel \
        userlanguage",
        "submitdate lastpage startlanguage seed startdate datestamp ipaddr refurl interviewtime",
    ];
    /// Names that few other tables have.
    const MARKS: &str =
        "responseid durationinseconds locationlatitude distributionchannel lastpage startlanguage";
    /// Their timers, display orders and checks for fraud.
    const PARTS: &str = "_First Click|_Last Click|_Page Submit|_Click Count|_DO_|Q_Recaptcha|Q_RelevantID|Q_TotalDuration|\
        groupTime|Group time|Question time|Total time";
    let joined = Vec::from_iter(names.iter().map(|name| words(name).concat()));
    let has_own = |tool: &&str| joined.iter().filter(|name| is_among(name, tool)).count() > 2;
    let Some(tool) =
        TOOLS.into_iter().find(has_own).filter(|_| joined.iter().any(|name| is_among(name, MARKS)))
    else {
        return Vec::new();
    };
    (0..names.len())
        .filter(|&at| is_among(&joined[at], tool) || PARTS.split('|').any(|part| names[at].contains(part)))
        .collect()
}

/// Whether a column of this name would hold dates, even where a spreadsheet has turned them into numbers.
pub(super) fn is_date_name(name: &str) -> bool {
    let words = words(name);
    let is_date = |word: &String| {
        is_among(word, "date datetime datum dob birthdate birthday") || word.ends_with("日期")
    };
    words.first().is_some_and(is_date) || words.last().is_some_and(is_date)
}

/// Whether a column of this name may hold timestamps, counted from 1970.
pub(super) fn is_timestamp_name(name: &str) -> bool {
    const TIMESTAMPS: &str = "timestamp time ts epoch unix unixtime created updated modified at";
    words(name)
        .iter()
        .any(|word| is_among(word, TIMESTAMPS) || word.ends_with("时间") || word.ends_with("时间戳"))
}

/// Whether a column of this name holds classes or cluster labels.
pub(super) fn is_label_name(name: &str) -> bool {
    let joined = words(name).concat();
    let bare = joined.strip_prefix("true").unwrap_or(&joined);
    let mut stems =
        ["", "id", "label", "name", "code"].into_iter().filter_map(|suffix| bare.strip_suffix(suffix));
    stems.any(|stem| is_among(stem, LABELS))
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn ends_with_any(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| word.ends_with(listed))
}

/// The words of a name in lower case, split at punctuation and at the capitals of camel case.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut before = ' ';
    for c in name.chars() {
        let starts_word = (c.is_uppercase() && before.is_lowercase()) || c.is_ascii() != before.is_ascii();
        if starts_word || !c.is_alphanumeric() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| c.is_alphanumeric()) {
            word.extend(c.to_lowercase());
        }
        before = c;
    }
    words.retain(|word| !word.is_empty());
    words
}
