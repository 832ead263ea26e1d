//! What all charts share: the title, the axes and the legend.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use crate::LabError;
use crate::table::one_line;

pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Plane<'a, 'b> =
    ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

const FONT: &str = "sans-serif";
const PLOT_SIZE: (u32, u32) = (640, 440);
const LEGEND_TOP: u32 = 56;
const LEGEND_ROW: u32 = 22;

/// The colours of Okabe and Ito, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(60, 60, 60),
    RGBColor(200, 190, 40),
];

pub(super) fn colour(index: usize) -> RGBColor {
    PALETTE.get(index).copied().unwrap_or_else(|| {
        let (red, green, blue) = Palette99::pick(index).rgb();
        RGBColor(red, green, blue)
    })
}

/// One line of the legend.
pub(super) struct Key<'a> {
    pub(super) name: &'a str,
    pub(super) colour: RGBColor,
    pub(super) swatch: Swatch,
}

pub(super) enum Swatch {
    Line,
    Dashes,
    Square,
}

/// The extent of the data along one axis.
pub(super) struct Axis {
    range: Range<f64>,
    whole: bool,
}

impl Axis {
    /// An axis that holds the values, with `margin(their spread)` to spare at both ends.
    pub(super) fn around(values: impl Iterator<Item = f64>, margin: fn(f64) -> f64) -> Self {
        let start = (f64::INFINITY, f64::NEG_INFINITY, true);
        let (low, high, whole) = values.fold(start, |(low, high, whole), value| {
            (low.min(value), high.max(value), whole && value.fract() == 0.0)
        });
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        // Ticks cannot be placed on a range that is lost in the rounding of its ends.
        let flat = high - low <= (1e-9 * high.abs()).max(1e-100);
        let margin = if flat { (0.01 * high.abs()).max(0.5) } else { margin(high - low) };
        Self { range: low - margin..high + margin, whole }
    }

    fn width(&self) -> f64 {
        self.range.end - self.range.start
    }

    /// Whole numbers get no ticks between them.
    fn ticks(&self) -> usize {
        if self.whole { (self.width() + 1.0).clamp(2.0, 11.0) as usize } else { 11 }
    }

    fn label(&self, value: f64) -> String {
        let decimals = (2.0 - self.width().log10()).ceil().max(0.0) as usize;
        if value.abs() < 1e-6 * self.width() {
            "0".to_owned()
        } else if decimals > 7 || value.abs() >= 1e7 {
            format!("{value:.2e}")
        } else {
            let text = format!("{value:.*}", decimals + 1);
            text.trim_end_matches('0').trim_end_matches('.').to_owned()
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Frame {
    title: String,
    pub(super) axis_names: [String; 2],
}

impl Frame {
    pub(super) fn new(title: String) -> Self {
        Self { title, axis_names: Default::default() }
    }

    /// Draws the frame, and lets `content` fill it.
    pub(super) fn render(
        &self,
        axes: [Axis; 2],
        legend: &[Key],
        content: impl FnOnce(&mut Plane) -> Drawn,
    ) -> Result<String, LabError> {
        let longest = legend.iter().map(|key| one_line(key.name).chars().count().min(200)).max();
        let width = PLOT_SIZE.0 + longest.map_or(0, |letters| 48 + 8 * letters as u32);
        let height = PLOT_SIZE.1.max(LEGEND_TOP + LEGEND_ROW * legend.len() as u32);
        let mut svg = String::new();
        let draw = || {
            let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
            page.fill(&WHITE)?;
            page.draw(&Text::new(one_line(&self.title), (24, 16), (FONT, 21)))?;
            let (left, right) = page.split_horizontally(PLOT_SIZE.0);
            content(&mut self.plane(&left, &axes)?)?;
            draw_legend(&right, legend)?;
            page.present()
        };
        draw().map_err(|cause| LabError::System { action: "draw", cause: cause.to_string() })?;
        Ok(svg)
    }

    fn plane<'a, 'b>(
        &self,
        area: &'a DrawingArea<SVGBackend<'b>, Shift>,
        [x, y]: &[Axis; 2],
    ) -> Drawn<Plane<'a, 'b>> {
        let mut plane = ChartBuilder::on(area)
            .margin(12)
            .margin_top(48)
            .x_label_area_size(44)
            .y_label_area_size(72)
            .build_cartesian_2d(x.range.clone(), y.range.clone())?;
        plane
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(232, 232, 232))
            .label_style((FONT, 15))
            .axis_desc_style((FONT, 17))
            .x_desc(one_line(&self.axis_names[0]))
            .y_desc(one_line(&self.axis_names[1]))
            .x_labels(x.ticks())
            .y_labels(y.ticks())
            .x_label_formatter(&|value| x.label(*value))
            .y_label_formatter(&|value| y.label(*value))
            .draw()?;
        Ok(plane)
    }
}

/// The legend stands beside the plot, where it hides nothing.
fn draw_legend(area: &DrawingArea<SVGBackend, Shift>, legend: &[Key]) -> Drawn {
    for (key, y) in legend.iter().zip((LEGEND_TOP as i32..).step_by(LEGEND_ROW as usize)) {
        let boxes: &[_] = match key.swatch {
            Swatch::Line => &[[(4, y - 1), (28, y + 2)]],
            Swatch::Dashes => &[[(4, y - 1), (13, y + 1)], [(19, y - 1), (28, y + 1)]],
            Swatch::Square => &[[(12, y - 7), (28, y + 8)]],
        };
        for corners in boxes {
            area.draw(&Rectangle::new(*corners, key.colour.filled()))?;
        }
        area.draw(&Text::new(one_line(key.name), (36, y - 5), (FONT, 16)))?;
    }
    Ok(())
}
