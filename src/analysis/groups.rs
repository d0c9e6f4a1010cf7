//! A clustering's groups in words, tables and pictures.

use super::listed;
use crate::exhibit::{
    Axis, BarGroup, Cell, Chart, Exhibit, Figure, Guide, Heading, Panel, PointSet, Table, decimals_for,
    format_fixed, format_number, format_share, group_name,
};
use crate::runner::{GroupsFound, Mode, Picture};

/// A column sets a group apart if the group's mean is this many deviations from that of all rows.
const DISTINCT: f64 = 0.4;
const MOST_TRAITS: usize = 4;
/// The most columns of centres in the report. `centers.csv` has all.
const MOST_COLUMNS: usize = 40;
/// The most columns, and the most groups, in the profile chart.
const MOST_PROFILED: (usize, usize) = (9, 15);

/// Some groups, and the names of their columns.
pub struct Described<'a> {
    pub found: &'a GroupsFound,
    pub columns: &'a [String],
}

impl Described<'_> {
    /// The groups' tables and figures. `heading` makes a heading from a name, a title and a caption.
    pub fn exhibits(&self, heading: impl Fn(&str, &str, &str) -> Heading) -> Vec<Exhibit> {
        let sizes =
            heading("groups", "Groups", "The largest first. A group's mean is set against that of all rows.");
        let means = heading("centers", "Centres", "Each group's mean, in the data's own units.");
        let profile = self.profile(heading("profile", "The groups' profiles", ""));
        let view = self.view(heading("view", "The groups in two dimensions", ""));
        let centers = (!self.found.portraits.means.is_empty()).then(|| self.centers(means).into());
        let exhibits =
            [Some(self.overview(sizes).into()), profile.map(Into::into), centers, view.map(Into::into)];
        exhibits.into_iter().flatten().collect()
    }

    fn is_shown(&self, group: usize) -> bool {
        let GroupsFound { sizes, portraits, fewest_shown, .. } = self.found;
        let has_center = portraits.centers.get(group).is_some_and(|center| !center.is_empty());
        sizes[group] >= *fewest_shown && (has_center || portraits.means.is_empty())
    }

    /// For a column of categories, the commonest in each group.
    fn modes(&self, column: usize) -> Option<&[Option<Mode>]> {
        self.found.portraits.categories.iter().find(|it| it.column == column).map(|it| &it.modes[..])
    }

    /// By how many standard deviations a group lies above all rows in a column. For categories, that is in the share
    /// of its commonest.
    fn offset(&self, group: usize, column: usize) -> Option<f64> {
        let portraits = &self.found.portraits;
        let offset = match self.modes(column) {
            Some(modes) => {
                let Mode { share, overall, .. } = modes.get(group)?.as_ref()?;
                (share - overall) / (overall * (1.0 - overall)).sqrt()
            }
            None => {
                let center = portraits.centers.get(group)?.get(column)?;
                (center - portraits.means.get(column)?) / portraits.deviations.get(column)?
            }
        };
        Some(offset).filter(|offset| offset.is_finite() && self.is_shown(group))
    }

    /// Each group's size and distinguishing columns.
    fn overview(&self, heading: Heading) -> Table {
        let GroupsFound { sizes, noise, .. } = self.found;
        let rows = self.found.rows();
        let row = |name: Cell, size: usize, words: String| {
            vec![name, size.into(), Cell::Share(size as f64 / rows as f64), words.into()]
        };
        let groups =
            (0..sizes.len()).map(|group| row(group.to_string().into(), sizes[group], self.traits(group)));
        let noise = (*noise > 0).then(|| row("noise".into(), *noise, String::new()));
        Table::new(heading, ["group", "rows", "share", "what sets it apart"], groups.chain(noise))
    }

    fn traits(&self, group: usize) -> String {
        let portraits = &self.found.portraits;
        let offsets =
            (0..self.columns.len()).filter_map(|column| Some((column, self.offset(group, column)?)));
        let mut offsets = Vec::from_iter(offsets.filter(|(_, offset)| offset.abs() >= DISTINCT));
        offsets.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let words = |&(column, offset): &(usize, f64)| {
            let name = &self.columns[column];
            if let Some(mode) = self.modes(column).and_then(|modes| modes[group].as_ref()) {
                let [share, overall] = [mode.share, mode.overall].map(format_share);
                return format!("{name} is {} ({share}, against {overall})", mode.name);
            }
            let [own, all] = [portraits.centers[group][column], portraits.means[column]]
                .map(|mean| in_units(mean, portraits.deviations[column]));
            format!("{} {name} ({own}, against {all})", if offset > 0.0 { "high" } else { "low" })
        };
        match offsets.is_empty() {
            _ if !self.is_shown(group) => "too few rows to describe".to_owned(),
            _ if portraits.means.is_empty() || portraits.centers[group] == portraits.means => String::new(),
            true => "near the mean in every column".to_owned(),
            false => listed(offsets.iter().take(MOST_TRAITS).map(words)),
        }
    }

    /// The groups' means in the data's own units.
    fn centers(&self, heading: Heading) -> Table {
        let GroupsFound { sizes, noise, portraits, fewest_shown, folder, .. } = self.found;
        let shown = 0..self.columns.len().min(MOST_COLUMNS);
        let row = |name: String, size: usize, group: Option<usize>, values: &[f64]| -> Vec<Cell> {
            let cell = |column: usize| match self.modes(column) {
                _ if size < *fewest_shown => Cell::Empty,
                Some(modes) => group.and_then(|group| Some(modes.get(group)?.as_ref()?.name.clone())).into(),
                None => values.get(column).copied().into(),
            };
            [name.into(), size.into()].into_iter().chain(shown.clone().map(cell)).collect()
        };
        let groups = sizes.iter().zip(&portraits.centers).enumerate();
        let groups = groups.map(|(group, (&size, center))| row(group.to_string(), size, Some(group), center));
        let counted = sizes.iter().chain([noise]).filter(|&size| size >= fewest_shown).sum();
        let all = row("all".to_owned(), counted, None, &portraits.means);
        let names =
            ["group", "rows"].into_iter().chain(self.columns[shown.clone()].iter().map(String::as_str));
        let mut table = Table::new(heading, names, groups.chain([all]));
        let file = format!("{folder}centers.csv");
        if !portraits.categories.is_empty() {
            table.notes.push("A column of categories shows the commonest.".to_owned());
        }
        if counted < self.found.rows() {
            table.notes.push(format!(
                "Fewer than {fewest_shown} rows would give away their records. So they are no part of the last line, and their centre is only in {file}."
            ));
        }
        if self.found.outliers.is_some() && self.found.picture.rows_per_dot > 1 {
            table.notes.push("Outliers are in none of these means.".to_owned());
        }
        if self.columns.len() > MOST_COLUMNS {
            let count = self.columns.len();
            table
                .notes
                .push(format!("These are the first {MOST_COLUMNS} columns. All {count} are in {file}."));
        }
        table
    }

    /// Bars of the groups' means, with a panel for each of the measurements in which they differ most.
    fn profile(&self, mut heading: Heading) -> Option<Figure> {
        let (portraits, count) = (&self.found.portraits, self.found.sizes.len());
        let groups = Vec::from_iter((0..count.min(MOST_PROFILED.1)).filter(|&group| self.is_shown(group)));
        let spread = |column: usize| {
            groups.iter().filter_map(|&group| self.offset(group, column)).map(|it| it * it).sum::<f64>()
        };
        let measured =
            (0..portraits.means.len().min(self.columns.len())).filter(|&it| self.modes(it).is_none());
        let mut columns = Vec::from_iter(measured.map(|column| (column, spread(column))));
        columns.sort_by(|a, b| b.1.total_cmp(&a.1));
        let panel = |&(column, _): &(usize, f64)| {
            let bar = |&group: &usize| {
                let mean = *portraits.centers.get(group)?.get(column)?;
                let name = group_name(group as i32);
                Some(BarGroup { bars: vec![(name.clone(), mean.into())], name })
            };
            let chart = Chart::Bars(groups.iter().filter_map(bar).collect());
            Panel {
                title: self.columns[column].clone(),
                guides: vec![Guide::horizontal("Mean of all rows", portraits.means[column])],
                ..Panel::new(Axis::Plain(String::new()), Axis::Plain(String::new()), chart)
            }
        };
        let first = |all: usize, most: usize, what: &str| match all > most {
            true => format!(" These are the {most} {what}."),
            false => String::new(),
        };
        heading.caption = format!(
            "Each group's mean in the data's own units.{}{}",
            first(columns.len(), MOST_PROFILED.0, "columns in which they differ most"),
            first(count, MOST_PROFILED.1, "largest groups")
        );
        let panels = Vec::from_iter(columns.iter().take(MOST_PROFILED.0).map(panel));
        (groups.len() > 1 && !panels.is_empty()).then_some(Figure { heading, panels })
    }

    fn view(&self, mut heading: Heading) -> Option<Figure> {
        let Picture { dots, rows_per_dot, shares } = &self.found.picture;
        let set = |group: i32| {
            let points = Vec::from_iter(dots.iter().filter(|dot| dot.2 == group).map(|dot| (dot.0, dot.1)));
            (!points.is_empty()).then(|| PointSet { name: group_name(group), points })
        };
        let [x, y] = [0, 1].map(|axis| match (shares, self.columns.get(axis)) {
            (Some(shares), _) => Axis::Plain(format!(
                "component {} ({} of the variance)",
                axis + 1,
                format_share(shares[axis])
            )),
            (None, Some(column)) => Axis::Plain(column.clone()),
            (None, None) => Axis::Whole("group".to_owned()),
        });
        let place = if shares.is_some() {
            "on the first two principal components"
        } else {
            "in the data's own units"
        };
        heading.caption = match rows_per_dot {
            1 => format!("Up to 3,000 rows, {place}."),
            _ => format!("Each dot is the mean of {rows_per_dot} or more nearby rows of one group, {place}."),
        };
        if self.found.outliers.is_some() {
            heading.caption.push_str(" Outliers are left out.");
        }
        let sets = Vec::from_iter((0..self.found.sizes.len() as i32).chain([-1]).filter_map(set));
        (dots.len() > 1).then(|| Figure { heading, panels: vec![Panel::new(x, y, Chart::Scatter(sets))] })
    }
}

/// A column's mean to three digits of its `deviation`, so that any two that differ notably look different.
fn in_units(mean: f64, deviation: f64) -> String {
    match decimals_for(deviation) {
        Some(decimals) if mean.abs() < 1e15 => format_fixed(mean, decimals.saturating_sub(1)),
        _ => format_number(mean),
    }
}
