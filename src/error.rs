//! The one error type. An error names the place, the value and the way out.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use indexmap::IndexMap;

/// A result with recluster's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// scikit-learn's names for keys, algorithms, metrics and values, each with ours.
const SCIKIT_LEARN: &[(&str, &str)] = &[
    ("n_clusters", "k"),
    ("n_components", "k"),
    ("n_components", "components"),
    ("n_init", "restarts"),
    ("min_samples", "min_points"),
    ("metric", "distance"),
    ("covariance_type", "covariance"),
    ("reg_covar", "reg"),
    ("n_samples", "rows"),
    ("n_features", "columns"),
    ("centers", "clusters"),
    ("cluster_std", "spread"),
    ("KMedoids", "pam"),
    ("AgglomerativeClustering", "hierarchical"),
    ("GaussianMixture", "gmm"),
    ("make_blobs", "blobs"),
    ("make_moons", "moons"),
    ("make_circles", "rings"),
    ("StandardScaler", "standard"),
    ("adjusted_rand_score", "ari"),
    ("adjusted_mutual_info_score", "ami"),
    ("normalized_mutual_info_score", "nmi"),
    ("silhouette_score", "silhouette"),
    ("davies_bouldin_score", "dbi"),
    ("calinski_harabasz_score", "ch"),
    ("inertia", "sse"),
    ("cityblock", "manhattan"),
];

/// Something that the user can mend, or several such things found together.
#[derive(Debug, Clone)]
pub struct Error(Vec<Fault>);

#[derive(Debug, Clone, Default)]
struct Fault {
    message: String,
    help: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    excerpt: Option<Excerpt>,
}

/// A line of a file, and the characters of it that are at fault.
#[derive(Debug, Clone)]
struct Excerpt {
    text: String,
    columns: Range<usize>,
    /// How many characters were cut from its start.
    skipped: usize,
}

impl Excerpt {
    /// Of a long `line`, only what lies around the `columns`.
    fn new(line: &str, columns: Range<usize>) -> Self {
        const LONGEST: usize = 160;
        let skipped = if columns.end > LONGEST { columns.start.saturating_sub(LONGEST / 2) } else { 0 };
        let mut rest = line.chars().skip(skipped);
        let mut text: String = rest.by_ref().take(LONGEST).collect();
        text.extend(rest.next().map(|_| '…'));
        Self {
            text,
            columns: columns.start - skipped..(columns.end.saturating_sub(skipped)).min(LONGEST),
            skipped,
        }
    }
}

impl Error {
    /// An error that says what is wrong, in lower case and with no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self(vec![Fault { message: message.into(), ..Fault::default() }])
    }

    /// A failure to `action` (such as "read") the file at `path`.
    pub fn io(action: &str, path: &Path, cause: impl fmt::Display) -> Self {
        Self::new(format!("cannot {action} {}: {cause}", path.display()))
    }

    /// The rows' squares would overflow.
    pub(crate) fn too_large_to_square() -> Self {
        Self::new("the values are too large to square").help("scale the data")
    }

    /// `name` is not one of the `known` names of a `kind` of thing. Suggests the nearest.
    pub(crate) fn unknown<S: AsRef<str>>(kind: &str, name: &str, known: impl IntoIterator<Item = S>) -> Self {
        const MOST_LISTED: usize = 20;
        let known: Vec<S> = known.into_iter().collect();
        let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
        let mut ours = SCIKIT_LEARN.iter().filter(|(theirs, _)| *theirs == name).map(|(_, ours)| *ours);
        let help = match ours.find(|ours| known.contains(ours)).or_else(|| nearest(name, &known)) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            _ if name == "random_state" => "every run's seed comes from the experiment's `seed`".to_owned(),
            None if known.is_empty() => "there are none here".to_owned(),
            None => {
                let listed = known[..known.len().min(MOST_LISTED)].join("`, `");
                let more = if known.len() > MOST_LISTED { ", …" } else { "" };
                format!("the choices are `{listed}`{more}")
            }
        };
        Self::new(format!("unknown {kind} `{name}`")).help(help)
    }

    /// Adds the way out, after any that is there already.
    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        let help = help.into();
        self.each(|fault| {
            fault.help = Some(match fault.help.take() {
                Some(first) if first.ends_with('?') => format!("{first} {help}"),
                Some(first) => format!("{first}; {help}"),
                None => help.clone(),
            });
        })
    }

    /// Names the file at fault, unless one is named already.
    #[must_use]
    pub fn in_file(self, path: &Path) -> Self {
        self.each(|fault| {
            fault.file.get_or_insert_with(|| path.display().to_string());
        })
    }

    /// Names the line at fault, counted from 1.
    #[must_use]
    pub fn at_line(self, line: usize) -> Self {
        self.each(|fault| fault.line = Some(line))
    }

    /// Quotes the `text` of a line and underlines its `columns` (characters, counted from 0).
    /// A fault that has a place already keeps it.
    #[must_use]
    pub(crate) fn quoting(self, path: &Path, line: usize, text: &str, columns: Range<usize>) -> Self {
        self.each(|fault| {
            if fault.file.is_none() {
                fault.file = Some(path.display().to_string());
                fault.line = Some(line);
                fault.excerpt = Some(Excerpt::new(text, columns.clone()));
            }
        })
    }

    /// All of `errors` as one, or `Ok` if there are none.
    pub(crate) fn gather(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let faults: Vec<Fault> = errors.into_iter().flat_map(|error| error.0).collect();
        if faults.is_empty() { Ok(()) } else { Err(Self(faults)) }
    }

    /// The values of all `results`, or the faults of all that have any.
    pub(crate) fn collect<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let mut values = Vec::new();
        Self::gather(results.into_iter().filter_map(|result| result.map(|value| values.push(value)).err()))?;
        Ok(values)
    }

    /// `work`, with a panic turned into an error.
    pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
            let message =
                panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
            Err(Self::new(format!("panicked: {}", message.unwrap_or("no message"))))
        })
    }

    /// Both values, or the faults of both.
    pub(crate) fn both<A, B>(first: Result<A>, second: Result<B>) -> Result<(A, B)> {
        match (first, second) {
            (Ok(first), Ok(second)) => Ok((first, second)),
            (first, second) => {
                Err(Self(first.err().into_iter().chain(second.err()).flat_map(|error| error.0).collect()))
            }
        }
    }

    /// What is wrong and the way out, on one line, for a cell of a table.
    pub fn brief(&self) -> String {
        let brief = |fault: &Fault| match &fault.help {
            Some(help) => format!("{}: {help}", fault.message),
            None => fault.message.clone(),
        };
        self.0.iter().map(brief).collect::<Vec<_>>().join("; ")
    }

    fn each(mut self, change: impl FnMut(&mut Fault)) -> Self {
        self.0.iter_mut().for_each(change);
        self
    }
}

/// The known name that `name` is most likely a slip for.
fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let likeness = |other: &str| strsim::jaro_winkler(&name, &other.to_lowercase());
    let scored = known.iter().rev().map(|&other| (likeness(other), other));
    scored.filter(|(score, _)| *score >= 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const MOST_LINES: usize = 8;
        // A slip in a table's heading, or all down one of its columns, is one mistake.
        let mut kinds: IndexMap<_, (&Fault, BTreeSet<usize>)> = IndexMap::new();
        for fault in &self.0 {
            let (first, others) =
                kinds.entry((&fault.message, &fault.help, &fault.file)).or_insert((fault, BTreeSet::new()));
            others.extend(fault.line.filter(|_| fault.line != first.line));
        }
        let once = |(fault, others): (&Fault, BTreeSet<usize>)| {
            let lines: Vec<String> = others.iter().take(MOST_LINES).map(usize::to_string).collect();
            match others.len() {
                0 => fault.to_string(),
                1 => format!("{fault}\n  note: the same on line {}", lines[0]),
                count => {
                    let more = if count > MOST_LINES { ", …" } else { "" };
                    format!("{fault}\n  note: the same on {count} more lines: {}{more}", lines.join(", "))
                }
            }
        };
        out.write_str(&kinds.into_values().map(once).collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "error: {}", self.message)?;
        let file = self.file.as_deref().unwrap_or("input");
        match (self.line, &self.excerpt) {
            (Some(line), Some(Excerpt { text, columns, skipped })) => {
                let gutter = " ".repeat(line.to_string().len());
                let (indent, carets) = (" ".repeat(columns.start), "^".repeat(columns.len().max(1)));
                write!(out, "\n{gutter}--> {file}:{line}:{}", skipped + columns.start + 1)?;
                write!(out, "\n{gutter} |\n{line} | {text}\n{gutter} | {indent}{carets}")?;
                return self.help.iter().try_for_each(|help| write!(out, " {help}"));
            }
            (Some(line), None) => write!(out, "\n  --> {file}:{line}")?,
            (None, _) if self.file.is_some() => write!(out, "\n  --> {file}")?,
            (None, _) => {}
        }
        self.help.iter().try_for_each(|help| write!(out, "\n  help: {help}"))
    }
}

impl std::error::Error for Error {}
