//! Drawing on a canvas at the screen's density, in the colours of the page around it.

use super::{View, dom};
use crate::charts::{Backend, Pen, Sheet, Theme, UNITS_PER_PIXEL};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, CssStyleDeclaration, HtmlCanvasElement};

impl View {
    pub(super) fn measure(&self) -> (f64, f64) {
        (self.part(".hc-plot").client_width().into(), dom::window().device_pixel_ratio().clamp(1.0, 4.0))
    }

    fn style(&self, property: &str) -> String {
        let style: Option<CssStyleDeclaration> =
            dom::window().get_computed_style(&self.part("canvas")).ok().flatten();
        style.and_then(|style| style.get_property_value(property).ok()).unwrap_or_default()
    }

    fn read_theme(&self) -> Theme {
        let color = |property| parse_color(&self.style(property));
        let usual = Theme::for_text(color("color").unwrap_or(Theme::LIGHT.text));
        Theme {
            surface: color("border-top-color").unwrap_or(usual.surface),
            muted: color("border-right-color").unwrap_or(usual.muted),
            accent: color("border-left-color").unwrap_or(usual.accent),
            ..usual
        }
    }

    pub(super) fn draw(&mut self) {
        self.draw_queued = false;
        self.drawn = self.measure();
        // A hidden chart is drawn when the observer reports that it has a width.
        if self.drawn.0 == 0.0 {
            return;
        }
        self.theme = self.read_theme();
        let (Some(plot), canvas) = (self.plot(), self.part("canvas")) else { return };
        let size = (plot.width, plot.height.ceil());
        paint(canvas.unchecked_ref(), size, self.drawn.1, &self.style("font-family"), &|pen| {
            plot.draw(pen, &self.theme)
        });
        let _ = canvas.set_attribute("data-drawn", "");
        self.show_tip(&plot, false);
    }

    /// The chart as it is now, below its title.
    pub(super) fn sheet(&self) -> Option<Sheet<'_>> {
        Some(Sheet::new(
            self.figure.chart.as_ref()?,
            &self.figure.title,
            self.drawn.0.max(800.0),
            self.window,
        ))
    }

    pub(super) fn picture(&self) -> Option<HtmlCanvasElement> {
        let (sheet, canvas) = (self.sheet()?, dom::create("canvas").unchecked_into());
        paint(&canvas, (sheet.width, sheet.height), 2.0, &self.style("font-family"), &|pen| {
            sheet.draw(pen, &self.theme)
        });
        Some(canvas)
    }
}

fn paint(canvas: &HtmlCanvasElement, size: (f64, f64), ratio: f64, font: &str, draw: &dyn Fn(&mut dyn Pen)) {
    // Setting a size also clears the canvas.
    canvas.set_width((size.0 * ratio).round() as u32);
    canvas.set_height((size.1 * ratio).round() as u32);
    let (Some(backend), Ok(Some(context))) =
        (CanvasBackend::with_canvas_object(canvas.clone()), canvas.get_context("2d"))
    else {
        return;
    };
    let context: CanvasRenderingContext2d = context.unchecked_into();
    let _ = context.scale(ratio / UNITS_PER_PIXEL, ratio / UNITS_PER_PIXEL);
    context.set_line_join("bevel");
    draw(&mut Backend { backend, font, font_scale: 1.0 });
}

/// The style sheet mixes every colour in sRGB, so that it computes to `color(srgb r g b)` however it was written.
/// A translucent one is refused.
fn parse_color(computed: &str) -> Option<u32> {
    let channels = computed.strip_prefix("color(srgb ")?.strip_suffix(')')?.split(' ');
    channels
        .map(|share| crate::math::parse_float(share.as_bytes()))
        .try_fold(0, |rgb, share| Some(rgb << 8 | u32::from((share? * 255.0).round() as u8)))
}
