//! What a column's name says of its role.

/// How strongly a name suggests an identifier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum IdName {
    No,
    /// A measurement may be called so too, as in `NO` or `atomic number`: the values must agree.
    Perhaps,
    /// As in `CardNo` or `student_id`.
    Yes,
}

/// Things that get numbered. They find the words in `cardno`, and tell `userid` from `acid`.
const NUMBERED: [&str; 27] = [
    "account",
    "card",
    "case",
    "client",
    "cust",
    "customer",
    "employee",
    "item",
    "member",
    "oper",
    "order",
    "participant",
    "passenger",
    "patient",
    "peo",
    "person",
    "product",
    "reader",
    "record",
    "respondent",
    "row",
    "sample",
    "serial",
    "stu",
    "student",
    "subject",
    "user",
];

pub(super) fn id_name(name: &str) -> IdName {
    let words = words(name);
    let (joined, last) = (words.concat(), words.last().map_or("", String::as_str));
    let numbers_a_thing = ["id", "no", "nr", "number", "code", "key"].iter().any(|suffix| {
        joined.strip_suffix(suffix).is_some_and(|stem| NUMBERED.iter().any(|thing| stem.ends_with(thing)))
    });
    let is_chinese =
        ["号", "號", "编码", "代码", "邮编", "电话", "手机"].iter().any(|suffix| joined.ends_with(suffix));
    let is_sure = ["id", "uid", "uuid", "guid", "zip", "zipcode", "postcode", "phone", "isbn", "unnamed0"];
    if numbers_a_thing
        || is_chinese
        || is_sure.contains(&joined.as_str())
        || matches!(last, "id" | "uid" | "uuid")
        || (words.len() > 1 && (matches!(last, "nr" | "code") || words[0] == "id"))
        || ["phonenumber", "postalcode"].contains(&joined.as_str())
    {
        IdName::Yes
    } else if matches!(last, "no" | "nr" | "number" | "num" | "code" | "key")
        || ["", "index", "idx", "n", "sn", "obs", "name", "姓名"].contains(&joined.as_str())
        || NUMBERED.contains(&joined.as_str())
    {
        IdName::Perhaps
    } else {
        IdName::No
    }
}

/// Whether a column of this name holds classes or cluster labels.
pub(super) fn is_label_name(name: &str) -> bool {
    const LABELS: [&str; 21] = [
        "class",
        "classes",
        "label",
        "labels",
        "target",
        "species",
        "variety",
        "cultivar",
        "group",
        "cluster",
        "category",
        "diagnosis",
        "outcome",
        "truth",
        "groundtruth",
        "类别",
        "标签",
        "分类",
        "种类",
        "组别",
        "类",
    ];
    let joined = words(name).concat();
    let bare = joined.strip_prefix("true").unwrap_or(&joined);
    let bare = ["id", "label", "name", "code"]
        .iter()
        .find_map(|suffix| bare.strip_suffix(suffix).filter(|stem| !stem.is_empty()))
        .unwrap_or(bare);
    LABELS.contains(&bare)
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
