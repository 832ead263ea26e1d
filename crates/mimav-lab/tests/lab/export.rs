//! Tables, CSV and SVG.

use mimav_lab::Ratings;

use crate::{random_players, small_study};

const NAMES: [&str; 7] = ["=1+1", "+a", "-b", "@c", " =d", "say \"hi\",\r\nbye", "<b>&\u{0}"];

#[test]
fn a_table_prints_aligned_and_exports_all_digits() {
    let table = Ratings::fit([("new", "older", 30.0, 10.0)]).unwrap().table();
    let printed = "player  elo   low  high  note\nnew      95    33   158\nolder   -95  -158   -33";
    assert_eq!(table.to_string(), printed);
    assert!(table.to_csv().contains("\nolder,-95.42425094"), "{}", table.to_csv());
    let level = Ratings::fit([("a", "b", 1e6, 1e6 + 1.0)]).unwrap().to_string();
    assert!(!level.contains('-'), "{level}");
    let csv = small_study().trials(0..10).run().unwrap().table().to_csv();
    assert!(csv.starts_with("depth,quality,quality_low,") && csv.lines().count() == 4, "{csv}");
}

#[test]
fn names_stay_text_in_tables() {
    let result = random_players(&NAMES).trials(0..2).run().unwrap();
    assert_eq!(result.to_string().lines().count(), 1 + NAMES.len());
    let csv = result.table().to_csv();
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let expected = ["'=1+1", "'+a", "'-b", "'@c", "' =d", NAMES[5], NAMES[6]];
    assert!(reader.headers().unwrap().iter().skip(1).take(7).eq(expected));
    assert!(reader.records().map(|row| row.unwrap()[0].to_owned()).eq(expected));
    assert!(result.games_table().to_csv().contains("\n0,'=1+1,'+a,"));
}

#[cfg(feature = "plot")]
mod plots {
    use mimav_lab::plot::{GridChart, LineChart, Series};

    use super::NAMES;
    use crate::{assert_refused, small_study};

    #[test]
    fn names_stay_text_in_charts() {
        let name = NAMES[6];
        let line = LineChart::new(name).axes(name, name).series(Series::new(name, [(0.0, 1.0)]));
        let grid = GridChart::new(name).axes(name, name).region(name, [(0, 1)]);
        for svg in [line.to_svg().unwrap(), grid.to_svg().unwrap()] {
            assert_eq!(svg.matches("&lt;b&gt;&amp;\\u{0}").count(), 4, "{svg}");
            assert!(!svg.contains("<b>") && !svg.contains('\0'));
        }
    }

    #[test]
    fn a_depth_chart_has_a_bar_for_each_depth() {
        let result = small_study().trials(0..50).run().unwrap();
        let bare = (1..=3).map(|depth| (f64::from(depth), result.quality(depth).unwrap().value));
        let circles = |chart: LineChart| chart.to_svg().unwrap().matches("<circle").count();
        assert_eq!(
            circles(result.chart()),
            circles(LineChart::new("").series(Series::new("", bare))) + 3
        );
    }

    #[test]
    fn a_dashed_line_is_drawn_in_pieces() {
        let pieces = |series| {
            LineChart::new("").series(series).to_svg().unwrap().matches("<polyline").count()
        };
        let line = || Series::new("", [(0.0, 0.0), (1.0, 1.0)]);
        assert!(pieces(line().dashed()) > pieces(line()) + 10);
    }

    #[test]
    fn any_range_is_drawn_or_refused() {
        let chart =
            |a, b| LineChart::new("").series(Series::new("", [(a, a), (b, b)]).dashed()).to_svg();
        for (a, b) in [
            (0.0, 0.0),
            (1.0, 1.0 + 1e-15),
            (0.0, 5e-324),
            (-1e100, 1e100),
            (1e17, 1e17),
            (1e-30, 2e-30),
        ] {
            assert!(!chart(a, b).unwrap().contains("NaN"));
        }
        assert!(LineChart::new("").to_svg().is_ok());
        assert!(
            GridChart::new("")
                .region("", [(i32::MIN, i32::MAX), (i32::MAX, i32::MAX)])
                .to_svg()
                .is_ok()
        );
        assert_refused(chart(0.0, f64::NAN), "NaN");
        assert_refused(chart(0.0, f64::INFINITY), "inf");
    }
}
