//! Colours. The first ones for series are Okabe and Ito's, which colour-blind readers can tell apart; the last are Tol's.

use plotters::style::RGBColor;

use crate::presentation::{Hue, Theme};

pub type Colour = RGBColor;

const fn hex(code: u32) -> Colour {
    RGBColor((code >> 16) as u8, (code >> 8) as u8, code as u8)
}

pub struct Palette {
    pub page: Colour,
    pub ink: Colour,
    /// For text that matters less.
    pub soft: Colour,
    pub rule: Colour,
    /// Behind a highlighted range.
    pub wash: Colour,
    /// For marks that are not highlighted.
    pub muted: Colour,
    /// For draws and unfinished fights.
    pub neutral: [Colour; 2],
    /// Empty where there are only greys.
    series: &'static [u32],
    /// For series that are numbers, from the lowest.
    ordered: &'static [u32],
    /// For the parts of a whole, from the best end to the worst.
    parts: &'static [u32],
    /// For heat maps: from the lowest figure; and from the greatest loss to the greatest gain.
    sequential: &'static [u32],
    diverging: &'static [u32],
    /// The same for tiles that bear their figures: only shades on which `ink` is easy to read.
    sequential_under_ink: &'static [u32],
    diverging_under_ink: &'static [u32],
}

const LIGHT: Palette = Palette {
    page: hex(0xffffff),
    ink: hex(0x1d2228),
    soft: hex(0x59626d),
    rule: hex(0xe1e4e8),
    wash: hex(0xf1f3f5),
    muted: hex(0xb9c0c8),
    neutral: [hex(0xbcc2c9), hex(0x7d858f)],
    series: &[
        0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x332288, 0x999999, 0x882255, 0xddcc77, 0x222222,
        0x9adbcb,
    ],
    ordered: &[0xe0b410, 0x6cbb4e, 0x21988b, 0x2f6a8e, 0x443a83, 0x3a0147],
    sequential: &[0xf2f7fb, 0xbdd9ec, 0x6aaad4, 0x1f72b0, 0x0a3564],
    diverging: &[0x9c3a00, 0xe8914a, 0xf6f5f3, 0x6aaad4, 0x0b4a86],
    parts: &[0x00659e, 0x8cc4e6, 0xd3d7dc, 0xf3b562, 0xb23f00],
    sequential_under_ink: &[0xf7fafd, 0xb9ddf4, 0x5cb3ec],
    diverging_under_ink: &[0xf5933d, 0xfbcfa3, 0xf6f5f3, 0xb9ddf4, 0x5cb3ec],
};

const DARK: Palette = Palette {
    page: hex(0x15191e),
    ink: hex(0xeef0f3),
    soft: hex(0xa7b0ba),
    rule: hex(0x323942),
    wash: hex(0x222830),
    muted: hex(0x59626d),
    neutral: [hex(0x66707b), hex(0xa0a8b1)],
    series: &[
        0x3d9be0, 0xe69f00, 0x1cb589, 0xe08fbd, 0xa9def9, 0xe2661a, 0x7f74e8, 0x999999, 0xb8447a, 0xf0e442, 0xf2f2f2,
        0x9adbcb,
    ],
    ordered: &[0x7a5cc4, 0x3f86c0, 0x25ab9c, 0x7ad151, 0xfde725],
    sequential: &[0x1d2935, 0x1b4c75, 0x2a7ab8, 0x74b9e6, 0xd8edfb],
    diverging: &[0xffb870, 0xb5601c, 0x272d34, 0x2a7ab8, 0xa6d7f7],
    parts: &[0x6fc1f0, 0x23628f, 0x4a525c, 0x8a5a1c, 0xff8f52],
    sequential_under_ink: &[0x1b232c, 0x123c60, 0x04569b],
    diverging_under_ink: &[0x8a3c00, 0x5a3214, 0x23282f, 0x123c60, 0x04569b],
};

const PRINT: Palette = Palette {
    page: hex(0xffffff),
    ink: hex(0x000000),
    soft: hex(0x444444),
    rule: hex(0xdddddd),
    wash: hex(0xf0f0f0),
    muted: hex(0xbbbbbb),
    neutral: [hex(0xbbbbbb), hex(0x777777)],
    series: &[],
    ordered: &[0x1a1a1a, 0xdcdcdc],
    sequential: &[0xf5f5f5, 0x1a1a1a],
    diverging: &[0xf8f8f8, 0x111111],
    parts: &[0x1a1a1a, 0xdcdcdc],
    sequential_under_ink: &[0xfafafa, 0x9a9a9a],
    diverging_under_ink: &[0xfafafa, 0x9a9a9a],
};

/// As many series as a chart can tell apart.
pub const MOST_SERIES: usize = LIGHT.series.len();

impl Palette {
    pub fn of(theme: Theme) -> &'static Self {
        match theme {
            Theme::Light => &LIGHT,
            Theme::Dark => &DARK,
            Theme::Print => &PRINT,
        }
    }

    pub fn has_hues(&self) -> bool {
        !self.series.is_empty()
    }

    pub fn series(&self, place: usize) -> Colour {
        hex(self.series[place % MOST_SERIES])
    }

    /// The colour of a series that is `share` of the way from the lowest to the highest.
    pub fn ordered(&self, share: f64) -> Colour {
        blend(self.ordered, share)
    }

    pub fn hue(&self, hue: Hue) -> Colour {
        self.series(match hue {
            Hue::Blue => 0,
            Hue::Orange => 1,
            Hue::Green => 2,
            Hue::Pink => 3,
            Hue::Sky => 4,
            Hue::Red => 5,
            Hue::Purple => 6,
            Hue::Grey => 7,
            Hue::Yellow => 9,
        })
    }

    /// The colour of a part of a whole that is `share` of the way from the best end to the worst.
    pub fn part(&self, share: f64) -> Colour {
        blend(self.parts, share)
    }

    pub fn shade(&self, share: f64, is_diverging: bool, is_under_ink: bool) -> Colour {
        let stops = match (is_diverging, is_under_ink) {
            (false, false) => self.sequential,
            (true, false) => self.diverging,
            (false, true) => self.sequential_under_ink,
            (true, true) => self.diverging_under_ink,
        };
        blend(stops, share)
    }

    /// A colour faded so that it gives way to others.
    pub fn faded(&self, colour: Colour) -> Colour {
        mix(colour, self.page, 0.6)
    }

    /// The nearest to a series' colour in which small text can be read on the page.
    pub fn legible(&self, colour: Colour) -> Colour {
        let mut steps = (0..20).map(|step| mix(colour, self.ink, f64::from(step) / 20.0));
        steps.find(|&step| self.has_hues() && contrast(step, self.page) >= 4.5).unwrap_or(self.ink)
    }
}

/// Black or white, whichever stands out more on `ground`.
pub fn ink_on(ground: Colour) -> Colour {
    let [black, white] = [hex(0), hex(0xffffff)];
    if contrast(black, ground) > 1.2 * contrast(white, ground) { black } else { white }
}

/// The ratio of WCAG 2, from 1 to 21.
fn contrast(a: Colour, b: Colour) -> f64 {
    let linear = |level: f64| if level <= 0.04045 { level / 12.92 } else { libm::pow((level + 0.055) / 1.055, 2.4) };
    let [a, b] = [a, b].map(|RGBColor(red, green, blue)| {
        let parts = [(red, 0.2126), (green, 0.7152), (blue, 0.0722)];
        0.05 + parts.map(|(level, weight)| weight * linear(f64::from(level) / 255.0)).iter().sum::<f64>()
    });
    a.max(b) / a.min(b)
}

/// The colour that is `share` of the way from one to another.
pub fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    let level = |from: u8, to: u8| (f64::from(from) + (f64::from(to) - f64::from(from)) * share).round() as u8;
    RGBColor(level(from.0, to.0), level(from.1, to.1), level(from.2, to.2))
}

fn blend(stops: &[u32], share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = (place as usize).min(stops.len() - 2);
    mix(hex(stops[below]), hex(stops[below + 1]), place - below as f64)
}
