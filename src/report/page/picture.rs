//! A chart in HTML, which shows whichever of its layouts suits the screen.

use base64::{Engine, prelude::BASE64_STANDARD};
use maud::{Markup, html};

use super::document::address;
use crate::report::{chart::Drawing, escape::plain};

/// The wide layout reads from 600 pixels up, and a page has margins besides.
const NARROW_SCREEN: &str = "(max-width: 639px)";

fn embedded(svg: &str) -> String {
    format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg))
}

/// `sources` are those of the wide layout, and of the narrow one if there is such.
fn picture(chart: &Drawing, (wide, narrow): (String, Option<String>), style: Option<&str>) -> Markup {
    html! {
        picture {
            @if let Some((layout, source)) = chart.narrow.as_ref().zip(narrow) {
                source media=(NARROW_SCREEN) width=(layout.size[0]) height=(layout.size[1]) srcset=(source);
            }
            img alt=(plain(&chart.alt)) width=(chart.size[0]) height=(chart.size[1]) style=[style] src=(wide);
        }
    }
}

/// With both layouts within it.
pub fn whole(chart: &Drawing) -> Markup {
    picture(chart, (embedded(&chart.svg), chart.narrow.as_ref().map(|narrow| embedded(&narrow.svg))), None)
}

/// For a post, beside which the chart's files are to be put.
pub fn to_copy(chart: &Drawing) -> String {
    let file = |stem: &str, ending: &str| format!("{}.{ending}", address(stem));
    let narrow = narrow_formats(chart).first().map(|ending| file(&chart.narrow_name(), ending));
    let wide = file(&chart.name, narrow_formats(chart).first().unwrap_or(&Drawing::FORMATS[0]));
    picture(chart, (wide, narrow), Some("max-width:100%;height:auto")).0
}

/// The endings of its narrow layout's files, the most widely accepted first.
pub fn narrow_formats(chart: &Drawing) -> &'static [&'static str] {
    chart.narrow.as_ref().map_or(&[], |narrow| if narrow.has_png { Drawing::FORMATS } else { &["svg"] })
}

/// The layout that suits a tile of the gallery.
pub fn small(chart: &Drawing) -> Markup {
    let (svg, [width, height]) = chart.narrow.as_ref().map_or((&chart.svg, chart.size), |it| (&it.svg, it.size));
    html! { img alt=(plain(&chart.alt)) width=(width) height=(height) src=(embedded(svg)); }
}
