//! The report as one page that needs no script and no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use rayon::prelude::*;

use super::Page;
use super::claims::{self, Claim, Overall, STAND_IN};
use super::figure::{self, Medium, Palette};
use super::table::{Column, Grid};
use super::text::{columns, join_present, printable};
use crate::exhibit::{ClaimLine, Exhibit, Heading, Table};
use crate::input::counted;

/// Up to this many lines of verdicts, every reading is unfolded.
const MOST_UNFOLDED: usize = 16;

/// The page. `stems` name its exhibits in order, and then the `overview` of its claims.
pub fn page(page: &Page, overview: Option<&Exhibit>, stems: &[String], palette: &Palette) -> String {
    let exhibits: Vec<&Exhibit> =
        page.sections.iter().flat_map(|section| &section.exhibits).chain(overview).collect();
    let exhibits: Vec<Markup> =
        exhibits.par_iter().zip(stems).map(|(it, stem)| exhibit(it, stem, palette)).collect();
    let mut exhibits = exhibits.into_iter();
    let mut parts: Vec<(&str, Markup)> = Vec::new();
    if !page.claims.is_empty() {
        parts.push(("Verdicts", verdicts(page, overview.and_then(|_| exhibits.next_back()))));
    }
    if !page.cautions.is_empty() {
        parts.push((
            "Cautions",
            html! { ul.cautions { @for caution in &page.cautions { li { (printable(caution)) } } } },
        ));
    }
    for section in &page.sections {
        let own = exhibits.by_ref().take(section.exhibits.len());
        parts.push((&section.title, html! { (paragraphs(&section.text)) @for exhibit in own { (exhibit) } }));
    }
    for (title, list) in [("Metrics", &page.definitions), ("Method and provenance", &page.provenance)] {
        parts.extend((!list.is_empty()).then(|| (title, terms(list))));
    }
    document(page, &parts).into_string()
}

fn document(page: &Page, parts: &[(&str, Markup)]) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (printable(&page.title)) }
                style { (PreEscaped(include_str!("report.css"))) }
            }
            body {
                header {
                    h1 { (printable(&page.title)) }
                    (paragraphs(&page.lead))
                    (contents(parts))
                }
                main {
                    @for (index, (title, body)) in parts.iter().enumerate() {
                        section id={ "section:" (index + 1) } {
                            @if !title.is_empty() { h2 { (printable(title)) } }
                            (body)
                        }
                    }
                }
            }
        }
    }
}

fn contents(parts: &[(&str, Markup)]) -> Markup {
    let links = html! {
        @for (index, (title, _)) in parts.iter().enumerate().filter(|(_, part)| !part.0.is_empty()) {
            a href={ "#section:" (index + 1) } { (printable(title)) } " "
        }
    };
    html! {
        nav aria-label="Contents" {
            div.unfolded { (links) }
            // On a phone each link takes a line, and a study has dozens.
            details { summary { "Contents" } (links) }
        }
    }
}

fn paragraphs(texts: &[String]) -> Markup {
    html! { @for text in texts { p { (printable(text)) } } }
}

fn terms(terms: &[(String, String)]) -> Markup {
    html! { dl { @for (term, description) in terms { dt { (printable(term)) } dd { (printable(description)) } } } }
}

fn verdicts(page: &Page, overview: Option<Markup>) -> Markup {
    let (lines, claims) = (&page.claims, Claim::all(&page.claims));
    html! {
        @if let Some(figure) = overview { (figure) }
        ul.tally aria-label=(claims::summary(&claims)) {
            @for (overall, count) in claims::tally(&claims) {
                li class=(class(overall)) {
                    b { (count.all) } " " span { (overall.name()) }
                    @if count.stand_in > 0 { " " small { (count.stand_in) " on " (STAND_IN) } }
                    small.meaning { (meaning(overall)) }
                }
            }
        }
        @if !page.outlook.is_empty() { p.outlook { (printable(&page.outlook.join(" "))) } }
        div.line.labels aria-hidden="true" { div { "Claim" } div { "Published" } div { "Ours (interval), or its range over the readings" } div { "Verdict" } }
        @for it in Claim::shown(lines) { (claim(it, lines.len() <= MOST_UNFOLDED)) }
    }
}

fn class(overall: Overall) -> &'static str {
    if overall == Overall::Mixed { "mixed" } else { overall.name() }
}

fn meaning(overall: Overall) -> &'static str {
    use crate::exhibit::Verdict::{Close, Consistent, Contradicted, Inconclusive, Reproduced, Untestable};
    match overall {
        Overall::Agreed(Reproduced) => "We get the published result.",
        Overall::Agreed(Consistent) => "Runs like ours could give it.",
        Overall::Agreed(Inconclusive) => "The runs do not settle it.",
        Overall::Agreed(Close) => "Not ours, but another program might give it.",
        Overall::Agreed(Contradicted) => "Our runs do not give it, or none could.",
        Overall::Agreed(Untestable) => "The data at hand cannot test it.",
        Overall::Mixed => "The paper leaves a choice open.",
    }
}

fn claim(claim: Claim, unfolded: bool) -> Markup {
    let first = claim.first();
    let about = join_present(&[&first.statistic, &first.id], " · ");
    let title = html! {
        b { (printable(if first.says.is_empty() { &first.id } else { &first.says })) } " "
        small { (printable(&join_present(&[&first.source, if claim.values().is_some() { "" } else { &about }], " · "))) }
    };
    html! {
        article.claim {
            @if let [only] = claim.readings {
                (line(html! { (title) @if !only.reading.is_empty() { small { (printable(&only.reading)) } } }, only, true))
            } @else {
                (overview(title, claim))
                details open[unfolded] {
                    summary { (claim.values().map_or(counted(claim.readings.len(), "reading"), |_| "Each value".to_owned())) }
                    @for it in claim.readings {
                        @let name = join_present(&[claim.values().map_or("", |_| &it.subject), &it.reading], "; ");
                        (line(html! { (printable(&name)) }, it, shared_reason(claim).is_empty()))
                    }
                }
            }
        }
    }
}

/// What a claim's readings add up to.
fn overview(title: Markup, claim: Claim) -> Markup {
    let verdicts = html! {
        @for (overall, count) in claim.tally() {
            span class={ "verdict " (class(overall)) } { (overall.name()) " " small { (count.all) "/" (claim.readings.len()) } } " "
        }
    };
    let [published, ours] = claim.figures();
    let mut reason = join_present(&[shared_reason(claim), &claim.decided_by()], " ");
    if reason.is_empty() && claim.values().is_none() {
        reason = format!("{} (With {}.)", claim.first().reason, claim.first().reading);
    }
    if !reason.contains(&claim.first().caveat) {
        reason = join_present(&[&reason, &claim.first().caveat], " ");
    }
    row(title, [&published, &ours], html! { (verdicts) (stand_in(claim.stand_in())) }, &reason)
}

/// The reason of all of a claim's readings, or nothing if they differ.
fn shared_reason(claim: Claim<'_>) -> &str {
    let reason = &claim.first().reason;
    if claim.readings.iter().all(|line| line.reason == *reason) { reason } else { "" }
}

fn line(title: Markup, line: &ClaimLine, with_reason: bool) -> Markup {
    let name = line.verdict.name();
    let verdict = html! { span class={ "verdict " (name) } { (name) } " " (stand_in(line.stand_in)) };
    row(title, [&line.published, &line.measured], verdict, if with_reason { &line.reason } else { "" })
}

fn stand_in(shown: bool) -> Markup {
    html! { @if shown { span.badge { (STAND_IN) } } }
}

fn row(title: Markup, [published, ours]: [&str; 2], verdict: Markup, reason: &str) -> Markup {
    html! {
        div.line {
            div.says { (title) }
            div.published data-label="Published" { (printable(published)) }
            div.ours data-label="Ours" { (printable(ours)) }
            div.outcome { (verdict) }
            @if !reason.is_empty() { p.reason { (printable(reason)) } }
        }
    }
}

fn exhibit(exhibit: &Exhibit, stem: &str, palette: &Palette) -> Markup {
    html! {
        figure id=(stem) {
            (caption(exhibit.heading()))
            @match exhibit {
                Exhibit::Table(it) => (table(it)),
                Exhibit::Figure(it) => {
                    // A figure shrunk to a phone is illegible, so it is laid out again.
                    div.wide { (PreEscaped(figure::svg(it, palette, Medium::Page))) }
                    div.narrow { (PreEscaped(figure::svg(it, palette, Medium::Phone))) }
                }
            }
        }
    }
}

fn caption(heading: &Heading) -> Markup {
    html! {
        figcaption {
            h3 { (printable(&heading.title)) @if let Some(badge) = &heading.badge { " " span.badge { (printable(badge)) } } }
            @if !heading.caption.is_empty() { p { (printable(&heading.caption)) } }
        }
    }
}

fn table(table: &Table) -> Markup {
    let grid = Grid::new(table);
    let cells: Vec<Vec<Markup>> = grid.columns.iter().map(cells).collect();
    html! {
        div.scroll tabindex="0" {
            table.many[grid.columns.len() > 7] {
                thead { tr { @for column in &grid.columns { th.number[column.numeric] scope="col" { (column.name) } } } }
                tbody { @for row in 0..grid.height { tr { @for column in &cells { (column[row]) } } } }
            }
        }
        @for note in &table.notes { p.note { (printable(note)) } }
    }
}

/// A column's cells. Whatever trails a value takes the same room in each, so the values line up.
fn cells(column: &Column) -> Vec<Markup> {
    const WIDEST_UNWRAPPED: usize = 28;
    let room = column.widest(|entry| columns(&entry.spread) + columns(&entry.marks)).saturating_sub(1);
    let prose = column.widest(|entry| entry.width()) > WIDEST_UNWRAPPED;
    let cells = column.entries.iter().map(|entry| {
        html! {
            td.number[column.numeric].prose[prose && !column.numeric] {
                @if entry.best { b { (entry.value) } } @else { (entry.value) }
                @if room > 0 || !entry.marks.is_empty() {
                    span.spread style={ "width:" (room) "ch" } { (entry.spread) @if !entry.marks.is_empty() { sup { (entry.marks) } } }
                }
            }
        }
    });
    cells.collect()
}
