//! Charts. Text is measured and everything placed here; plotters writes the SVG, and resvg turns that into the PNG.
//!
//! There is one set of type sizes, of which the least is 12. The wide layout is 600 across and the narrow one 390, so
//! that text has 12 pixels when the first is shown 600 wide, and 11 when the second is shown 360 wide.

mod content;
mod ink;
mod kinds;
mod layout;
#[cfg(feature = "png")]
mod raster;
mod sheet;

use content::{ChartContent, captions::Captions};
use serde::{Deserialize, Serialize};
use sheet::Sheet;

use super::{About, File};
use crate::{
    derived::Figures,
    diagnostic::Result,
    presentation::{ChartPlan, NARROW},
};

/// The width at which each layout is displayed, and that at which it is laid out.
const WIDE: [f64; 2] = [720.0, 600.0];
const PHONE: [f64; 2] = [360.0, 390.0];

const HAS_PNG: bool = cfg!(any(feature = "png", feature = "browser"));

/// A finished chart.
#[derive(Serialize, Deserialize)]
pub struct Drawing {
    pub name: String,
    /// It is saved as a file of its own.
    #[serde(skip)]
    pub svg: String,
    /// As displayed.
    pub size: [u32; 2],
    pub alt: String,
    /// A page that an earlier version saved has none.
    #[serde(default)]
    pub narrow: Option<Narrow>,
}

/// A chart's layout for phones.
#[derive(Serialize, Deserialize)]
pub struct Narrow {
    #[serde(skip)]
    pub svg: String,
    pub size: [u32; 2],
    pub has_png: bool,
}

impl Drawing {
    /// The endings of the formats that it comes in.
    pub const FORMATS: &[&str] = if HAS_PNG { &["png", "svg"] } else { &["svg"] };

    /// The file of its wide layout, in one of those formats.
    pub fn file(&self, format: &str) -> File {
        file(&self.name, &self.svg, self.size, format)
    }

    /// The name of the narrow layout's files, without an ending.
    pub fn narrow_name(&self) -> String {
        format!("{}{NARROW}", self.name)
    }

    pub fn files(&self) -> Vec<File> {
        let narrow = self.narrow.iter().flat_map(|narrow| {
            let formats = Self::FORMATS.iter().filter(|&&format| narrow.has_png || format == "svg");
            formats.map(|format| file(&self.narrow_name(), &narrow.svg, narrow.size, format))
        });
        Self::FORMATS.iter().map(|format| self.file(format)).chain(narrow).collect()
    }
}

#[cfg_attr(not(feature = "png"), expect(unused_variables))]
fn file(name: &str, svg: &str, size: [u32; 2], format: &str) -> File {
    let bytes: Vec<u8> = match format {
        #[cfg(feature = "png")]
        "png" => raster::png(svg, size),
        _ => svg.into(),
    };
    File::new(name, format, bytes)
}

pub fn draw(figures: &Figures, plan: &ChartPlan, about: &About) -> Result<Drawing> {
    let content = ChartContent::new(figures, plan)?;
    let captions = Captions::new(&content, &plan.wording, about);
    let (shown, height) = plan.look.size.map_or((WIDE[0], None), |size| (size[0].into(), Some(size[1].into())));
    let (svg, size) = Sheet { width: WIDE[1].min(shown), shown, height, is_narrow: false }.draw(&content, &captions);
    let narrow = Sheet { width: PHONE[1], shown: PHONE[0], height: None, is_narrow: true }.draw(&content, &captions);
    let narrow = Narrow { svg: narrow.0, size: narrow.1, has_png: plan.look.has_narrow_png && HAS_PNG };
    Ok(Drawing { name: plan.name.clone(), svg, size, alt: captions.alt, narrow: Some(narrow) })
}
