//! The statistics of all quantities at one place.

use super::words::{at, with_unit};
use crate::charts::{Axis, Cell, Chart, Color, Figure, Frame, Mark, Palette, Table};
use crate::data::label;
use crate::explore::{Collinearity, Correlations, Exploration, Part, Place, Profile, SEASONS};

pub fn figures(exploration: &Exploration, place: &Place) -> Vec<Figure> {
    let wants = |part: Part| part.is_in(&exploration.parts);
    let mut figures = Vec::new();
    figures.extend(wants(Part::Summary).then(|| summary(place)));
    figures.extend(wants(Part::Boxes).then(|| boxes(place)));
    figures.extend(wants(Part::Normality).then(|| normality(place)));
    if let Some(all) = place.correlations.as_ref().filter(|_| place.quantities.len() > 1) {
        let explanation = "How closely two quantities follow a straight line: 1 rises together, -1 in opposition, 0 not at all. Each pair uses the rows that have both.";
        figures.push(correlations(
            Figure::new("explore-pearson", format!("Pearson correlation{}", at(&place.name)), explanation),
            place,
            all,
            &all.pearson,
        ));
        let explanation = "How closely the ranks of two quantities agree, from -1 to 1. Curved relations count in full, and peaks do not dominate.";
        figures.push(correlations(
            Figure::new("explore-spearman", format!("Spearman correlation{}", at(&place.name)), explanation),
            place,
            all,
            &all.spearman,
        ));
    }
    for ((season, name), count) in place.seasons.iter().zip(SEASONS).zip(1..) {
        if place.quantities.len() > 1 && season.counts.iter().any(|&rows| rows > 0) {
            let title = format!("Pearson correlation{}, {name}", at(&place.name));
            let figure = Figure::new(
                format!("explore-seasonal-correlations-{count}"),
                title,
                "These months of every year. The table also has Spearman's.",
            );
            figures.push(correlations(figure, place, season, &season.pearson));
        }
    }
    if wants(Part::Collinearity) {
        figures.extend(collinearity(place));
    }
    figures.extend((!place.anova.is_empty()).then(|| anova(place)));
    figures
}

/// A row for each quantity.
fn by_quantity(place: &Place, columns: &[&str], cells: &dyn Fn(&Profile) -> Option<Vec<Cell>>) -> Table {
    let mut table = Table::new(&[&["Quantity"], columns].concat());
    for profile in &place.quantities {
        table
            .rows
            .extend(cells(profile).map(|cells| [vec![with_unit(&profile.info).into()], cells].concat()));
    }
    table
}

fn names(place: &Place) -> Axis {
    Axis::categories("", place.quantities.iter().map(|profile| label(&profile.info.quantity)))
}

fn summary(place: &Place) -> Figure {
    let columns = ["Values", "Missing", "Mean", "Deviation", "Lowest", "25%", "Median", "75%", "Highest"];
    let table = by_quantity(place, &columns, &|Profile { summary, .. }| {
        let missing = Cell::percent(1.0 - summary.count as f64 / place.rows as f64, 1);
        let values = [summary.mean, summary.deviation].into_iter().chain(summary.quartiles).map(Cell::auto);
        Some([summary.count.into(), missing].into_iter().chain(values).collect())
    });
    let explanation = format!(
        "Of {} {}s, {} have every quantity. The standard deviation is the typical distance from the mean.",
        place.rows,
        place.period.name(),
        place.complete_rows,
    );
    Figure::new("explore-summary", format!("Descriptive statistics{}", at(&place.name)), explanation)
        .table(table)
}

fn boxes(place: &Place) -> Figure {
    let (mut boxes, mut rows, mut examples) = (Vec::new(), Vec::new(), Vec::new());
    let has_box = |profile: &&Profile| profile.summary.quartiles[3] > profile.summary.quartiles[1];
    let drawn = || place.quantities.iter().filter(has_box);
    for (row, Profile { summary, outliers, .. }) in drawn().enumerate() {
        let score = |value: f64| (value - summary.mean) / summary.deviation;
        let ([_, lower, median, upper, _], outliers) =
            (summary.quartiles, outliers.clone().unwrap_or_default());
        boxes.push([outliers.whiskers[0], lower, median, upper, outliers.whiskers[1]].map(score));
        examples.extend(outliers.examples.into_iter().map(score));
        rows.resize(examples.len(), row);
    }
    let chart = Chart::new(
        Axis::categories("", drawn().map(|profile| label(&profile.info.quantity))),
        Axis::linear("Standard deviations from the mean"),
    )
    .frame(Frame::Sideways)
    .boxes(&boxes)
    .mark(Mark::points("Outliers (a sample)", rows, examples).color(Color::Series(1)).size(0.55));
    let columns = [
        "Lower whisker",
        "25%",
        "Median",
        "75%",
        "Upper whisker",
        "Outliers below",
        "Outliers above",
        "Share",
    ];
    let table = by_quantity(place, &columns, &|Profile { summary, outliers, .. }| {
        let ([_, lower, median, upper, _], outliers) = (summary.quartiles, outliers.as_ref()?);
        let share = Cell::percent((outliers.below as f64 + outliers.above as f64) / summary.count as f64, 1);
        let values = [outliers.whiskers[0], lower, median, upper, outliers.whiskers[1]].map(Cell::auto);
        Some([&values[..], &[outliers.below.into(), outliers.above.into(), share]].concat())
    });
    let explanation = "An outlier lies more than 1.5 box lengths outside the box; a quantity that is mostly one value, as rain is, has no box. \
                       In air quality most are real episodes, and none is removed.";
    Figure::new("explore-boxes", format!("Spread and outliers{}", at(&place.name)), explanation)
        .chart(chart)
        .table(table)
}

fn normality(place: &Place) -> Figure {
    let columns = [
        "Skewness",
        "Its standard error",
        "Kurtosis",
        "Its standard error",
        "Shapiro-Wilk W",
        "p",
        "Values tested",
    ];
    let table = by_quantity(place, &columns, &|profile| {
        let shape = profile.normality.as_ref()?;
        let values =
            [shape.skewness, shape.skewness_error, shape.kurtosis, shape.kurtosis_error, shape.w, shape.p];
        Some(values.into_iter().map(|value| Cell::number(value, 3)).chain([shape.tested.into()]).collect())
    });
    let explanation = "Both skewness and kurtosis are 0 for a bell curve. Positive skewness is a long tail of high values, and positive kurtosis \
                       more extremes. A p below 0.05 rejects the bell curve; the test takes at most 5,000 values, evenly spread.";
    Figure::new("explore-normality", format!("Shape of the distributions{}", at(&place.name)), explanation)
        .table(table)
}

fn correlations(figure: Figure, place: &Place, all: &Correlations, shown: &[f64]) -> Figure {
    let (axis, size) = (names(place), place.quantities.len());
    let mut table = Table::new(&["Quantity", "With", "Pearson", "Spearman", "Rows"]);
    for (at, ((&pearson, &spearman), &count)) in
        all.pearson.iter().zip(&all.spearman).zip(&all.counts).enumerate()
    {
        if at / size < at % size {
            let [first, second] = [at / size, at % size].map(|at| Cell::from(&axis.names()[at]));
            table.push(vec![
                first,
                second,
                Cell::number(pearson, 3),
                Cell::number(spearman, 3),
                count.into(),
            ]);
        }
    }
    let shades = Axis::linear("Correlation").including(-1.0).including(1.0);
    figure.chart(Chart::heat_map(axis.clone(), axis, shown, shades, Palette::Diverging)).table(table)
}

fn collinearity(place: &Place) -> Vec<Figure> {
    let title = format!(
        "Collinearity of the inputs for {}{}",
        label(&place.quantities[0].info.quantity),
        at(&place.name)
    );
    let Some(Collinearity { rows, inputs, dimensions }) = &place.collinearity else {
        let reason = "This needs two or more other quantities that vary, and more rows with all of them than there are quantities.";
        return vec![Figure::new("explore-collinearity", title, reason)];
    };
    let large = |value: f64, digits| {
        if value.is_infinite() { "infinite".into() } else { Cell::number(value, digits) }
    };
    let mut table = Table::new(&["Input", "Tolerance", "VIF", "Correlation", "Partial", "Part"]);
    for input in inputs {
        let [tolerance, simple, partial, part] =
            [1.0 / input.vif, input.correlation, input.partial, input.part]
                .map(|value| Cell::number(value, 3));
        table.push(vec![
            label(&input.quantity).into(),
            tolerance,
            large(input.vif, 2),
            simple,
            partial,
            part,
        ]);
    }
    let explanation = format!(
        "Tolerance is the share of an input that the others do not explain, and VIF its inverse: above 10, the input mostly repeats them. \
         The partial correlation with the target holds the others fixed, and the part correlation takes them out of the input only. \
         Over the {rows} complete rows."
    );
    let mut eigen = Table::new(&["Dimension", "Eigenvalue", "Condition index", "Constant"]);
    eigen.columns.extend(inputs.iter().map(|input| label(&input.quantity).to_owned()));
    for (dimension, count) in dimensions.iter().zip(1usize..) {
        let shares = dimension.proportions.iter().map(|&share| Cell::number(share, 2));
        eigen.push(
            [count.into(), Cell::auto(dimension.eigenvalue), large(dimension.condition_index, 1)]
                .into_iter()
                .chain(shares)
                .collect(),
        );
    }
    let reading = "Each column shares out the variance of one coefficient. Where the condition index is above 30, inputs with shares above 0.5 \
                   in that row nearly depend on each other. Inputs are scaled but not centred, so one that varies little goes with the constant.";
    vec![
        Figure::new("explore-collinearity", title, explanation).table(table),
        Figure::new(
            "explore-eigenvalues",
            format!("Eigenvalues and variance proportions{}", at(&place.name)),
            reading,
        )
        .table(eigen),
    ]
}

fn anova(place: &Place) -> Figure {
    let mut table = Table::new(&["Quantity", "Grouped by", "Groups", "Rows", "F", "p", "R²"]);
    for test in &place.anova {
        let factor = match test.factor.as_str() {
            "season" => "Season",
            "weekday" => "Weekday",
            other => label(other),
        };
        let (f, p, explained) =
            (Cell::number(test.f, 1), Cell::number(test.p, 3), Cell::number(test.explained, 3));
        table.push(vec![
            label(&test.quantity).into(),
            factor.into(),
            test.groups.into(),
            test.count.into(),
            f,
            p,
            explained,
        ]);
    }
    let explanation = "Whether a pollutant's mean differs between groups: seasons, weekdays, eight wind directions and calm, or the fifths of \
                       another quantity. R² is the share of its variation that the groups explain.";
    Figure::new("explore-anova", format!("One-way analysis of variance{}", at(&place.name)), explanation)
        .table(table)
        .note("Neighbouring readings resemble each other, which makes p too small. Judge by R².")
}
