//! A study's table as a figure.

use ratiomics_report::{Figure, Mark, Panel, Point, Series};

use super::report::{Report, Row, distinct};
use super::studies::LEVEL;

/// One panel for each drawn measure and each place in the grid, apart from its last axis.
pub fn draw(report: &Report, title: &str) -> String {
    let last = report.axes.len() - 1;
    let drawn =
        Vec::from_iter(report.rows.iter().filter(|row| report.drawn.contains(&row.measure)));
    let mut panels = Vec::new();
    for place in distinct(drawn.iter().map(|row| &row.cell[..last])) {
        let name = |(axis, value)| format!("{axis} {value}");
        let name = Vec::from_iter(report.axes.iter().zip(place).map(name)).join(", ");
        for &measure in report.drawn {
            let rows = drawn
                .iter()
                .copied()
                .filter(|row| row.cell[..last] == *place && row.measure == measure);
            panels.extend(panel(
                Panel::new(&name, report.axes[last], measure.replace('_', " ")),
                &Vec::from_iter(rows),
            ));
        }
    }
    panels.extend(report.panels.iter().cloned());

    let mut title = title.to_string();
    if drawn.iter().any(|row| row.published.is_some()) {
        title += " (× published)";
    }
    let stand_ins = distinct(
        report.rows.iter().map(|row| &row.data).filter(|data| data.starts_with("stand-in")),
    );
    title.extend(stand_ins.iter().map(|data| format!("; {data}")));
    if panels.is_empty() {
        title += "; not run";
    }
    let columns = if report.drawn.len() > 2 {
        report.drawn.len()
    } else if panels.len() % 3 == 0 && report.drawn.len() == 1 {
        3
    } else {
        2
    };
    Figure { title, panels, columns }.to_svg()
}

fn panel(empty: Panel, rows: &[&Row]) -> Option<Panel> {
    let categories = distinct(rows.iter().filter_map(|row| row.cell.last().cloned()));
    let x =
        |row: &Row| Some(categories.iter().position(|name| Some(name) == row.cell.last())? as f64);
    let mut series = Vec::new();
    for method in distinct(rows.iter().map(|row| &row.method)) {
        let own = || rows.iter().filter(|row| row.method == *method);
        let ours = own().filter_map(|row| {
            Some(Point { x: x(row)?, y: row.value.estimate?, interval: row.value.interval })
        });
        let theirs = own().filter_map(|row| x(row).zip(row.published));
        series.extend([
            Series::new(method, ours),
            Series { mark: Mark::Cross, ..Series::new(method, theirs) },
        ]);
    }
    let panel = Panel { categories, series, ..empty };
    Some(match rows.first()?.measure {
        "power" | "mcc" | "f_score" | "clustering" => Panel { y_includes: vec![0.0, 1.0], ..panel },
        "type1_error" => Panel { y_includes: vec![0.0], reference: Some(LEVEL), ..panel },
        "p_value" => Panel { is_log_y: true, reference: Some(LEVEL), ..panel },
        "auc" => Panel { reference: Some(0.5), ..panel },
        "error" => Panel { reference: Some(0.0), ..panel },
        "ratios" | "seconds" | "megabytes" | "mse" => Panel { is_log_y: true, ..panel },
        _ => panel,
    })
}
