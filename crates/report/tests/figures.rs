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
    let name = || String::from("<script>&$a_b$\u{1}");
    let (names, edges) = (vec![name(); 2], vec![Edge { ends: (0, 1), kind: 0, weight: 1.0 }]);
    let highlights = vec![Highlight { node: 1, name: name(), kind: 0 }];
    let figures = vec![
        svg(&name(), vec![(0.0, 1.0)], false),
        Network { nodes: names.clone(), edges, kinds: names.clone(), is_directed: true }.to_svg(),
        HeatMap { names: names.clone(), values: vec![1.0, 0.2, f64::NAN, -7.0], quantity: name() }
            .to_svg(),
        TreeFigure { parents: vec![None, Some(0), Some(0)], highlights, kinds: names.clone() }
            .to_svg(),
    ];
    assert!(
        figures
            .iter()
            .all(|svg| svg.contains("&lt;script&gt;&amp;$a_b$") && !svg.contains('\u{1}'))
    );
    let table = Some(Table::new(["<script>"], [[name()]]));
    let section = Section {
        heading: name(),
        paragraphs: names.clone(),
        figures,
        table,
        code: Some(name()),
        files: names,
    };
    assert!(
        !Page { title: name(), facts: vec![(name(), name())], sections: vec![section] }
            .to_html()
            .contains("<script")
    );
}

#[test]
fn points_that_cannot_be_drawn_are_left_out() {
    let flawed = vec![(0.0, 1.0), (f64::NAN, 1.0), (1.0, f64::INFINITY), (2.0, 0.0)];
    assert_eq!(svg("a", flawed, true), svg("a", vec![(0.0, 1.0)], true));
    for svg in [svg("a", vec![], true), Figure::default().to_svg()] {
        assert!(svg.contains("</svg>") && !svg.contains("NaN"));
    }
}

#[test]
fn a_ladder_of_100_000_tips_is_drawn() {
    // In preorder, each rung is a tip and then the rest of the ladder.
    let parents =
        (0..199_999_usize).map(|node| node.checked_sub(1).map(|before| before / 2 * 2)).collect();
    let highlights = vec![Highlight { node: 100_000, name: "half".into(), kind: 0 }];
    let svg = TreeFigure { parents, highlights, kinds: vec![] }.to_svg();
    assert!(svg.contains("half") && !svg.contains("NaN"));
}
