//! A table as LaTeX with booktabs, to `\input` into a paper.

use super::{Column, Entry, Grid};
use crate::exhibit::{Heading, Table};
use crate::report::text::{columns, join_present, printable};

/// Text wider than this many characters is wrapped.
const WIDEST_UNWRAPPED: usize = 32;
/// A table of more lines than this may not fit a page, so it is set to run over several.
const MOST_LINES: usize = 36;

/// The table, labelled `tab:STEM`. Its first line is a comment that says what it needs.
pub fn latex(table: &Table, stem: &str) -> String {
    let grid = Grid::new(table);
    let caption = format!("\\caption{{{}}}\\label{{tab:{stem}}}", caption(&table.heading));
    let notes: String = table.notes.iter().map(|note| format!("{}\\par\n", escape(note))).collect();
    let notes = if notes.is_empty() { notes } else { format!("{{\\footnotesize\\centering\n{notes}}}\n") };
    let (packages, body) = if line_count(&grid) + table.notes.len() > MOST_LINES {
        ("array,booktabs,longtable", long_table(&grid, &caption, &notes))
    } else {
        ("array,booktabs,graphicx", float(&grid, &caption, &notes))
    };
    format!("% Needs \\usepackage{{{packages}}}{}\n{body}", font_needs(&body))
}

fn font_needs(body: &str) -> &'static str {
    let is_cjk =
        |c: char| matches!(c, '\u{2e80}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}');
    if body.chars().any(is_cjk) {
        " and \\usepackage{xeCJK}; compile with XeLaTeX."
    } else if body.chars().any(|c| c > '\u{17f}') {
        " and \\usepackage{fontspec} with a font that has every character here; compile with XeLaTeX."
    } else if !body.is_ascii() {
        " and \\usepackage[T1]{fontenc}."
    } else {
        "."
    }
}

fn line_count(grid: &Grid) -> usize {
    let lines =
        |row: usize| grid.columns.iter().map(|column| column.entries[row].width() / WIDEST_UNWRAPPED).max();
    (0..grid.height).map(|row| 1 + lines(row).unwrap_or(0)).sum()
}

fn caption(heading: &Heading) -> String {
    let badge = heading.badge.as_ref().map(|badge| format!("(\\textbf{{{}}})", escape(badge)));
    let title = join_present(&[&escape(&heading.title), &badge.unwrap_or_default()], " ");
    let separator = if title.ends_with(['.', '?', '!']) { " " } else { ". " };
    join_present(&[&title, &escape(&heading.caption)], separator)
}

/// A floating table, scaled down if it is wider than the text.
fn float(grid: &Grid, caption: &str, notes: &str) -> String {
    let alignment = |column: &Column| match natural_width(column) {
        width if width > WIDEST_UNWRAPPED => paragraph_column(column, &format!("{}em", WIDEST_UNWRAPPED / 2)),
        _ => unwrapped_column(column),
    };
    let alignments: String = grid.columns.iter().map(alignment).collect();
    format!(
        "\\begin{{table}}[htbp]\n\\centering\n{caption}\n\\smallskip\n\
         \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
         \\begin{{tabular}}{{{alignments}}}\n{}{}\\bottomrule\n\\end{{tabular}}}}\n\
         \\par\\smallskip\n{notes}\\end{{table}}\n",
        header(grid),
        rows(grid)
    )
}

/// A table that runs over pages. It cannot be scaled, so a wide one gets small type and shares out the line.
fn long_table(grid: &Grid, caption: &str, notes: &str) -> String {
    const GUTTER: usize = 2;
    const CHARACTERS_A_LINE: usize = 75;
    let shares: Vec<usize> = grid.columns.iter().map(|column| wrapped_width(column) + GUTTER).collect();
    let total: usize = shares.iter().sum();
    let fits =
        grid.columns.iter().map(|column| natural_width(column) + GUTTER).sum::<usize>() <= CHARACTERS_A_LINE;
    let alignment = |(column, &share): (&Column, &usize)| match share as f64 / total as f64 - 0.0005 {
        _ if fits => unwrapped_column(column),
        share => paragraph_column(column, &format!("\\dimexpr{share:.4}\\linewidth-2\\tabcolsep\\relax")),
    };
    let alignments: String = grid.columns.iter().zip(&shares).map(alignment).collect();
    let points = (9.0 * CHARACTERS_A_LINE as f64 / total as f64).clamp(4.0, 9.0).floor();
    let (header, rows) = (header(grid), rows(grid));
    format!(
        "\\begingroup\\fontsize{{{points}}}{{{}}}\\selectfont\\setlength{{\\tabcolsep}}{{0.3em}}\n\
         \\begin{{longtable}}{{{alignments}}}\n{caption}\\\\\n{header}\\endfirsthead\n{header}\\endhead\n\
         \\bottomrule\n\\endfoot\n{rows}\\end{{longtable}}\n\\endgroup\n{notes}",
        points + 2.0
    )
}

fn natural_width(column: &Column) -> usize {
    column.widest(Entry::width).max(columns(&column.name))
}

/// The characters that a column needs once its text is wrapped.
fn wrapped_width(column: &Column) -> usize {
    let longest_word = |text: &str| text.split(' ').map(columns).max().unwrap_or(0);
    let body = match column.widest(Entry::width) {
        width if column.numeric => width,
        width => column.widest(|entry| longest_word(&entry.value)).max(width / 4).min(WIDEST_UNWRAPPED),
    };
    body.max(longest_word(&column.name))
}

fn unwrapped_column(column: &Column) -> String {
    if column.numeric { "r" } else { "l" }.to_owned()
}

fn paragraph_column(column: &Column, width: &str) -> String {
    let ragged = if column.numeric { "left" } else { "right" };
    format!(">{{\\ragged{ragged}\\arraybackslash}}p{{{width}}}")
}

fn header(grid: &Grid) -> String {
    let names: Vec<String> = grid.columns.iter().map(|column| escape(&column.name)).collect();
    format!("\\toprule\n{}\\midrule\n", row(&names))
}

fn rows(grid: &Grid) -> String {
    let columns: Vec<Vec<String>> = grid.columns.iter().map(cells).collect();
    let cells = |index: usize| columns.iter().map(|cells| cells[index].clone()).collect::<Vec<_>>();
    let rows: Vec<String> = (0..grid.height).map(|index| row(&cells(index))).collect();
    let some_wrap = line_count(grid) > grid.height;
    rows.join(if some_wrap { "\\addlinespace[0.3em]\n" } else { "" })
}

fn row(cells: &[String]) -> String {
    let row = cells.join(" & ");
    // The rule or line break before would take these for its own options.
    let guard = if row.trim_start().starts_with(['[', '*', '(']) { "{}" } else { "" };
    format!("{guard}{row} \\\\\n")
}

/// A column's cells. Whatever trails a value takes the same room in each, so the values line up.
fn cells(column: &Column) -> Vec<String> {
    let longest = column.entries.iter().max_by_key(|entry| columns(&entry.spread) + columns(&entry.marks));
    let room = longest.filter(|_| column.numeric).map(tail).unwrap_or_default();
    let room_width = column.widest(|entry| columns(&entry.spread));
    let cell = |entry: &Entry| {
        let value = match entry.value.strip_prefix('-') {
            Some(size) if column.numeric => format!("$-${}", escape(size)),
            _ => escape(&entry.value),
        };
        // The narrower bold keeps digits as wide as their neighbours above and below.
        let value = if entry.best { format!("{{\\fontseries{{b}}\\selectfont {value}}}") } else { value };
        let fills_room =
            columns(&entry.spread) == room_width && longest.is_some_and(|it| it.marks == entry.marks);
        match tail(entry) {
            tail if room.is_empty() || fills_room => value + &tail,
            tail => format!("{value}\\rlap{{{tail}}}\\hphantom{{{room}}}"),
        }
    };
    column.entries.iter().map(cell).collect()
}

fn tail(entry: &Entry) -> String {
    let spread = escape(&entry.spread).replace(' ', "\\,");
    if entry.marks.is_empty() {
        spread
    } else {
        format!("{spread}\\textsuperscript{{{}}}", escape(&entry.marks))
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(text).chars() {
        match (c, command(c)) {
            (_, Some(command)) => escaped.push_str(command),
            ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => escaped.extend(['\\', c]),
            // Doubled, these would merge into a dash or a quotation mark.
            ('-' | '\'' | ',', _) if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// How to write a character that LaTeX would misread, or that its standard text fonts lack.
#[rustfmt::skip]
fn command(c: char) -> Option<&'static str> {
    Some(match c {
        '\\' => r"\textbackslash{}", '^' => r"\textasciicircum{}", '~' => r"\textasciitilde{}",
        '<' => r"\textless{}", '>' => r"\textgreater{}", '|' => r"\textbar{}",
        '`' => r"\textasciigrave{}", '"' => r"\texttt{\char34}", '\u{fffd}' => "?",
        '–' => "--", '—' => "---", '‘' => "`", '’' => "'", '“' => "``", '”' => "''", '…' => r"\dots{}",
        '†' => r"\dag{}", '‡' => r"\ddag{}", '§' => r"\S{}", '²' => "$^2$", '³' => "$^3$",
        '±' => r"$\pm$", '−' => "$-$", '×' => r"$\times$", '·' => r"$\cdot$", '√' => r"$\surd$",
        '≤' => r"$\leq$", '≥' => r"$\geq$", '≠' => r"$\neq$", '≈' => r"$\approx$", '∞' => r"$\infty$",
        '→' => r"$\rightarrow$", '←' => r"$\leftarrow$", '↑' => r"$\uparrow$", '↓' => r"$\downarrow$",
        'α' => r"$\alpha$", 'β' => r"$\beta$", 'γ' => r"$\gamma$", 'δ' => r"$\delta$", 'ε' => r"$\varepsilon$",
        'η' => r"$\eta$", 'θ' => r"$\theta$", 'κ' => r"$\kappa$", 'λ' => r"$\lambda$", 'μ' => r"$\mu$",
        'π' => r"$\pi$", 'ρ' => r"$\rho$", 'σ' => r"$\sigma$", 'τ' => r"$\tau$", 'φ' => r"$\varphi$",
        'χ' => r"$\chi$", 'ω' => r"$\omega$", 'Δ' => r"$\Delta$", 'Σ' => r"$\Sigma$",
        _ => return None,
    })
}
