//! Which colour each series has.

use indexmap::IndexSet;

use super::emphasis::Chosen;
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Result},
    presentation::{ChartKind, ChartPlan, Dimension, Hue},
    report::{
        chart::ink::theme::{Colour, MOST_SERIES, Palette, mix},
        grid::{Band, BandEntry, Grid},
    },
};

/// As many hues as colour-blind readers can tell apart.
const SAFE_HUES: usize = 6;
const MOST_SHADES: usize = 3;
/// Outcomes that no reader expects in a cheerful colour, and those that are neither here nor there.
const DIRE: [&str; 13] = [
    "dead",
    "death",
    "die",
    "dies",
    "killed",
    "slain",
    "wiped",
    "destroyed",
    "loss",
    "lose",
    "loses",
    "lost",
    "hostile",
];
const NEUTRAL: [&str; 5] = ["draw", "draws", "tie", "ties", "unfinished"];

pub struct Colours {
    pub of_series: Vec<Colour>,
    /// Of each `x`, where there is one series and `colours` names cases instead.
    pub of_cases: Option<Vec<Colour>>,
    /// Of each series, if they are related: its kind, and which version of that it is.
    pub kin: Option<Vec<[usize; 2]>>,
}

impl Colours {
    /// Related series are also brought together.
    pub fn new(
        plan: &ChartPlan,
        grid: &Grid,
        kind: ChartKind,
        [series, x]: [&mut Band; 2],
        highlight: Option<&Chosen>,
    ) -> Result<Self> {
        let palette = Palette::of(plan.look.theme);
        let asked = plan.emphasis.colours.iter().map(|(hue, selection)| Ok((*hue, Chosen::new(grid, selection)?)));
        let asked: Vec<_> = asked.collect::<Result<_>>()?;
        let names_cases = |chosen: &Chosen| chosen.has_entry(x, &x.entries[0]).is_some();
        let is_by_case = series.len() == 1 && kind != ChartKind::Line && asked.iter().any(|(_, it)| names_cases(it));
        let is_stray = |(_, chosen): &(Hue, Chosen)| match series.len() {
            1 => names_cases(chosen) != is_by_case,
            _ => chosen.has_entry(series, &series.entries[0]).is_none(),
        };
        if let Some(place) = asked.iter().position(is_stray) {
            let fault = Diagnostic::meaning(&plan.emphasis.colours[place].1.span, "these are not the chart's series");
            return Err(fault.fix("name their axis in `series`, or write `highlight` to make them stand out"));
        }
        let kin = if asked.is_empty() && kind != ChartKind::Stacked { gather_kin(series) } else { None };
        let versions = kin.iter().flatten().map(|[_, version]| version + 1).max().unwrap_or(0);
        let mut of_series = match &kin {
            _ if kind == ChartKind::Heatmap => Vec::new(),
            _ if !palette.has_hues() => greys(series.len(), kind, palette),
            Some(kin) => {
                kin.iter().map(|&[hue, it]| shade(palette.series(hue), depth(it, versions), palette)).collect()
            }
            None if !asked.is_empty() && !is_by_case => as_asked(&asked, series, palette, None),
            None => unrelated(series, kind, palette),
        };
        let has_meaning = kin.is_some() || !asked.is_empty() || matches!(kind, ChartKind::Stacked | ChartKind::Heatmap);
        if let Some(highlight) = highlight.filter(|_| !has_meaning && palette.has_hues()) {
            brighten(&mut of_series, series, highlight, palette);
        }
        if let Some(highlight) = highlight.filter(|_| !matches!(kind, ChartKind::Line | ChartKind::Heatmap)) {
            mute(
                &mut of_series,
                series.entries.iter().map(|it| highlight.has_entry(series, it) == Some(false)).collect(),
                palette,
            );
        }
        let of_cases = (is_by_case && palette.has_hues()).then(|| as_asked(&asked, x, palette, Some(palette.muted)));
        Ok(Self { of_series, of_cases, kin })
    }
}

/// A hue from pale, at 0, to full, at 1, and on to dark.
fn shade(hue: Colour, share: f64, palette: &Palette) -> Colour {
    if share <= 1.0 { mix(hue, palette.page, 0.52 * (1.0 - share)) } else { mix(hue, palette.ink, 0.5 * (share - 1.0)) }
}

/// How deep the shade at a `place` among `count` is.
fn depth(place: usize, count: usize) -> f64 {
    if count < 2 { 1.0 } else { place as f64 / (count - 1) as f64 * if count > 2 { 2.0 } else { 1.0 } }
}

/// Entries that `colours` names get shades of their hue, and others the hues left over. Cases get no shades, and others are `rest`.
fn as_asked(asked: &[(Hue, Chosen)], band: &Band, palette: &Palette, rest: Option<Colour>) -> Vec<Colour> {
    let hue = |(place, entry)| {
        let (hue, chosen) = asked.iter().find(|(_, chosen)| chosen.has_entry(band, entry) != Some(false))?;
        Some((palette.hue(*hue), (chosen.turn_of(band, entry), place)))
    };
    let hues: Vec<_> = band.entries.iter().enumerate().map(hue).collect();
    let turns = |hue: Colour| hues.iter().flatten().filter(move |it| it.0 == hue).map(|it| it.1);
    let mut spare = (0..MOST_SERIES).map(|place| palette.series(place)).filter(|&hue| turns(hue).next().is_none());
    let colour = |&own: &Option<(Colour, (usize, usize))>| match own {
        Some((hue, _)) if rest.is_some() => hue,
        Some((hue, turn)) => shade(hue, depth(turns(hue).filter(|&it| it < turn).count(), turns(hue).count()), palette),
        None => rest.or_else(|| spare.next()).unwrap_or(palette.muted),
    };
    hues.iter().map(colour).collect()
}

/// If the series are a few kinds, each in a few of the same versions, orders them so and gives each one's kind and version.
fn gather_kin(series: &mut Band) -> Option<Vec<[usize; 2]>> {
    type Split = fn(&str) -> Option<(&str, &str)>;
    let splits: [Split; 3] = [|it| it.split_once(", "), |it| it.split_once(' '), |it| it.rsplit_once(' ')];
    let places = splits.into_iter().find_map(|split| {
        let (mut kinds, mut versions) = (IndexSet::new(), IndexSet::new());
        let places = series.entries.iter().map(|entry| {
            let (kind, version) = match &entry.labels[..] {
                [label] => split(label)?,
                [kind, version] => (kind.as_str(), version.as_str()),
                _ => return None,
            };
            Some([kinds.insert_full(kind).0, versions.insert_full(version).0])
        });
        let places: Vec<_> = places.collect::<Option<_>>()?;
        let is_shared = |version: usize| places.iter().filter(|place| place[1] == version).count() > 1;
        let is_grid = (2..=MOST_SHADES).contains(&versions.len()) && (0..versions.len()).all(is_shared);
        (is_grid && kinds.len() <= SAFE_HUES && kinds.len() + 2 <= places.len()).then_some(places)
    });

    let mut entries: Vec<_> = places?.into_iter().zip(series.entries.drain(..)).collect();
    entries.arrange_by_key(|&(place, _)| place);
    let kin = entries.iter().map(|&(place, _)| place).collect();
    series.entries.extend(entries.into_iter().map(|(_, entry)| entry));
    Some(kin)
}

fn share(place: usize, count: usize) -> f64 {
    place as f64 / (count.max(2) - 1) as f64
}

fn greys(count: usize, kind: ChartKind, palette: &Palette) -> Vec<Colour> {
    let grey = |place: usize| match kind {
        ChartKind::Bar | ChartKind::Stacked if count == 1 => 0.25,
        ChartKind::Bar | ChartKind::Stacked => share(place, count),
        // Lines and points must all be dark enough to see, and have shapes and dashes to tell them apart.
        _ => 0.5 * (place % 2) as f64,
    };
    (0..count).map(|place| palette.ordered(grey(place))).collect()
}

fn has_word(entry: &BandEntry, words: &[&str]) -> bool {
    entry.label().to_lowercase().split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}

fn unrelated(series: &Band, kind: ChartKind, palette: &Palette) -> Vec<Colour> {
    let count = series.len();
    let are_results = matches!(series.dimensions[..], [Dimension::Measure | Dimension::Outcome]);
    let is_stack = kind == ChartKind::Stacked && count > 2;
    if (series.numbers().is_some() && count > 4) || (is_stack && are_results && series.are_figures()) {
        let colour = |share: f64| {
            if is_stack { palette.shade(0.14 + 0.86 * share, false, false) } else { palette.ordered(share) }
        };
        return (0..count).map(|place| colour(share(place, count))).collect();
    }
    // Lines cross, and need hues to be followed.
    if series.numbers().is_some() && kind != ChartKind::Line {
        return (0..count).map(|place| shade(palette.hue(Hue::Blue), depth(place, count), palette)).collect();
    }
    let is_dire = |entry: &BandEntry| are_results && has_word(entry, &DIRE);
    let grey = |entry: &BandEntry| {
        let place = NEUTRAL.iter().position(|word| entry.label().eq_ignore_ascii_case(word)).filter(|_| count > 2)?;
        Some(palette.neutral[place / 4])
    };
    let mut fixed: Vec<_> = series.entries.iter().map(grey).collect();
    let mut free: Vec<_> = (0..count).filter(|&place| fixed[place].is_none()).collect();
    if is_stack && are_results {
        // The parts of a whole nearly always run from a good end to a bad one, or back.
        if free.iter().take(free.len() / 2).any(|&it| is_dire(&series.entries[it]))
            && !is_dire(&series.entries[free[free.len() - 1]])
        {
            free.reverse();
        }
        free.arrange_by_key(|&place| is_dire(&series.entries[place]) && has_word(&series.entries[place], &DIRE[..8]));
        // Grey, in the middle, is for a draw if there is one.
        let (skips_grey, middle) = (free.len() < count && free.len() % 2 == 1, free.len() / 2);
        for (rank, &place) in free.iter().enumerate() {
            fixed[place] = Some(
                palette
                    .part(share(rank + usize::from(skips_grey && rank > middle), free.len() + usize::from(skips_grey))),
            );
        }
    } else if let Some(dire) =
        free.iter().position(|&place| is_dire(&series.entries[place])).filter(|_| (2..SAFE_HUES).contains(&count))
    {
        fixed[free.remove(dire)] = Some(palette.hue(Hue::Red));
        // Orange is too like red.
        free.iter()
            .zip([Hue::Blue, Hue::Green, Hue::Sky, Hue::Pink])
            .for_each(|(&place, hue)| fixed[place] = Some(palette.hue(hue)));
    }
    let keeps_identity =
        count > 1 && series.entries.iter().zip(&fixed).all(|(it, fixed)| it.identity < SAFE_HUES && fixed.is_none());
    let hue = |place: usize| {
        if keeps_identity { series.entries[place].identity } else { free.partition_point(|&it| it < place) }
    };
    (0..count).map(|place| fixed[place].unwrap_or_else(|| palette.series(hue(place)))).collect()
}

/// Gives the first and clearest hues to a few series that are highlighted.
fn brighten(colours: &mut [Colour], series: &Band, highlight: &Chosen, palette: &Palette) {
    let places = (0..series.len()).filter(|&it| highlight.has_entry(series, &series.entries[it]) == Some(true));
    let places: Vec<_> = places.collect();
    if places.len() > SAFE_HUES || places.iter().any(|&place| has_word(&series.entries[place], &DIRE)) {
        return;
    }
    for (hue, place) in (0..).map(|hue| palette.series(hue)).zip(places) {
        match colours.iter().position(|&colour| colour == hue) {
            Some(holder) => colours.swap(holder, place),
            None => colours[place] = hue,
        }
    }
}

/// Greys the series that are passed over; or, if they are too many for a key to tell greys apart, fades them.
fn mute(colours: &mut [Colour], are_muted: Vec<bool>, palette: &Palette) {
    let count = are_muted.iter().filter(|&&it| it).count();
    let (muted, kept): (Vec<_>, Vec<_>) = colours.iter_mut().zip(are_muted).partition(|&(_, is_muted)| is_muted);
    for (place, (colour, _)) in muted.into_iter().enumerate() {
        *colour = match count {
            1 => palette.muted,
            _ if count <= 3 || !palette.has_hues() => {
                mix(palette.rule, palette.soft, 0.08 + 0.55 * share(place, count))
            }
            _ => palette.faded(*colour),
        };
    }
    for (place, (colour, _)) in kept.into_iter().enumerate().filter(|_| count > 0 && !palette.has_hues()) {
        *colour = palette.ordered(0.12 * place as f64);
    }
}
