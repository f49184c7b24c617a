//! Figures are reproducible, keep text as text, and survive any numbers.

use ratiomics_report::*;

fn svg(name: &str, points: Vec<(f64, f64)>, is_log_y: bool) -> String {
    let panel =
        Panel { series: vec![Series::new(name, points)], is_log_y, ..Panel::new(name, name, name) };
    Figure { title: name.into(), panels: vec![panel; 3], columns: 2 }.to_svg()
}

#[test]
fn the_same_figure_gives_the_same_text() {
    assert_eq!(svg("a", vec![(0.0, 1.0)], false), svg("a", vec![(0.0, 1.0)], false));
}

#[test]
fn names_are_escaped() {
    let svg = svg("<script>&", vec![(0.0, 1.0)], false);
    assert!(svg.contains("&lt;script&gt;&amp;") && !svg.contains("<script"));
}

#[test]
fn points_that_cannot_be_drawn_are_left_out() {
    let flawed = vec![(0.0, 1.0), (f64::NAN, 1.0), (1.0, f64::INFINITY), (2.0, 0.0)];
    assert_eq!(svg("a", flawed, true), svg("a", vec![(0.0, 1.0)], true));
    for svg in [svg("a", vec![], true), Figure::default().to_svg()] {
        assert!(svg.contains("</svg>") && !svg.contains("NaN"));
    }
}
