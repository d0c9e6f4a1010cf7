//! Lays an analysis out as a page, and renders it: terminal, HTML, Markdown, LaTeX, CSV, SVG and PNG.
//!
//! Nothing here computes a result or touches a results folder.

mod beside;
mod claims;
mod explanation;
mod figure;
pub mod gate;
mod html;
mod page;
mod placement;
mod reference;
mod summary;
mod table;
pub mod terminal;
#[cfg(test)]
mod tests;
mod text;

use rayon::prelude::*;

use crate::Result;
use crate::exhibit::Exhibit;
pub use explanation::explanation;
use figure::Palette;
pub use page::Page;
pub use reference::markdown_reference;
pub use table::markdown;

/// Every file of a report, as a relative path and its bytes.
///
/// They are `report.html`, `tables/NAME.{md,tex,csv}` and `figures/NAME.{svg,png}`. A page with
/// claims also gets the table `verdicts`, and the figure `verdicts-figure`. Names are made safe and distinct on any file system.
pub fn files(page: &Page) -> Result<Vec<(String, Vec<u8>)>> {
    let verdicts = (!page.claims.is_empty()).then(|| Exhibit::from(claims::table(&page.claims)));
    let overview = claims::figure(&page.claims).map(Exhibit::from);
    let exhibits: Vec<&Exhibit> = page
        .sections
        .iter()
        .flat_map(|section| &section.exhibits)
        .chain(&overview)
        .chain(&verdicts)
        .collect();
    let stems =
        crate::exhibit::distinct_stems(exhibits.iter().map(|exhibit| exhibit.heading().name.as_str()));
    let palette = Palette::new(exhibits.iter().filter_map(|exhibit| match exhibit {
        Exhibit::Figure(figure) => Some(figure),
        Exhibit::Table(_) => None,
    }));
    let (rendered, html) = rayon::join(
        || {
            let named = exhibits.par_iter().zip(&stems);
            named.map(|(exhibit, stem)| exhibit_files(exhibit, stem, &palette)).collect::<Result<Vec<_>>>()
        },
        || html::page(page, overview.as_ref(), &stems, &palette),
    );
    let mut files = vec![("report.html".to_owned(), html.into_bytes())];
    files.extend(rendered?.into_iter().flatten());
    Ok(files)
}

fn exhibit_files(exhibit: &Exhibit, stem: &str, palette: &Palette) -> Result<Vec<(String, Vec<u8>)>> {
    Ok(match exhibit {
        Exhibit::Table(table) => vec![
            (format!("tables/{stem}.md"), markdown(table).into_bytes()),
            (format!("tables/{stem}.tex"), table::latex(table, stem).into_bytes()),
            (format!("tables/{stem}.csv"), table::csv(table)),
        ],
        Exhibit::Figure(figure) => {
            let svg = figure::svg(figure, palette, figure::Medium::File);
            let png = figure::png(&svg).map_err(|cause| {
                crate::Error::new(format!("cannot draw the figure `{stem}` as a PNG: {cause}"))
            })?;
            vec![(format!("figures/{stem}.svg"), svg.into_bytes()), (format!("figures/{stem}.png"), png)]
        }
    })
}
