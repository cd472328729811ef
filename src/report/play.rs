//! Best play, as a few lines for each cell and as one table of every decision.

use indexmap::IndexSet;

use super::{
    Csv, File,
    escape::plain,
    number::{self, counted},
};
use crate::results::{ChoicePlay, Outline, Play, Plays, PolicyLine, PolicyTable};

/// The name of both files, apart from their endings.
pub const STEM: &str = "results.policy";
/// The summary and the page tell of no more cells than this.
const SHOWN_CELLS: usize = 8;

/// A cell's play, after its case on each axis that changes the play.
type Cell<'a> = (Vec<(&'a str, &'a str)>, &'a Play);

/// What is shown, line by line, and what is saved.
pub fn report<'a>(plays: &'a Plays, outline: &'a Outline) -> (Vec<String>, [File; 2]) {
    // An axis of one case may be where a search starts, and play may differ further along it.
    let is_named = |&axis: &usize| outline.axes[axis].labels.len() == 1 || changes_play(plays, outline, axis);
    let axes = Vec::from_iter((0..outline.axes.len()).filter(is_named));
    let named = |(index, play): (usize, &'a Option<Play>)| {
        let labels = outline.cell_labels(index);
        let is_first = |(axis, label): (usize, &&str)| axes.contains(&axis) || *label == outline.axes[axis].labels[0];
        let cases = axes.iter().map(|&axis| (outline.axes[axis].name.as_str(), labels[axis]));
        labels.iter().enumerate().all(is_first).then_some((cases.collect(), play.as_ref()?))
    };
    let cells: Vec<Cell> = plays.cells.iter().enumerate().filter_map(named).collect();
    let heading =
        format!("Best play, for the {} {}", if plays.is_highest { "highest" } else { "lowest" }, plays.measure);
    let told = |cells: &[Cell]| {
        let lines = cells.iter().flat_map(|cell| cell_lines(plays, cell));
        Vec::from_iter([heading.clone()].into_iter().chain(lines).map(|line| plain(&line).into_owned()))
    };
    let mut shown = told(&cells[..cells.len().min(SHOWN_CELLS)]);
    shown.push(String::new());
    shown.extend(
        cells
            .get(SHOWN_CELLS..)
            .filter(|rest| !rest.is_empty())
            .map(|rest| format!("{STEM}.txt has the other {} too.", counted(rest.len(), "cell"))),
    );
    let tables = cells.iter().flat_map(|(_, play)| &play.choices).map(|choice| &choice.table);
    shown.push(match tables.map(|table| table.left_out).sum() {
        0 => format!("Every decision, and what each option is worth, is in {STEM}.csv."),
        left_out => format!("{STEM}.csv has every decision but the rarest {}.", number::grouped(left_out)),
    });
    let text = told(&cells).join("\n") + "\n";
    (shown, [File::new(STEM, "txt", text), File::new(STEM, "csv", table(&cells))])
}

/// Whether any two cells that differ only on an axis are played differently.
fn changes_play(plays: &Plays, outline: &Outline, axis: usize) -> bool {
    let stride: usize = outline.axes[axis + 1..].iter().map(|later| later.labels.len()).product();
    let mut runs = plays.cells.chunks(stride * outline.axes[axis].labels.len());
    runs.any(|run| run[stride..].iter().zip(run).any(|(next, play)| next != play))
}

fn cell_lines(plays: &Plays, (cases, play): &Cell) -> Vec<String> {
    let name = Vec::from_iter(cases.iter().map(|(axis, label)| format!("{axis} = {label}"))).join(", ");
    let indent = if name.is_empty() { "" } else { "  " };
    let lines = play.choices.iter().flat_map(choice_lines).chain([verdict(plays, play)]);
    let heading = (!name.is_empty()).then(|| format!("Where {name}:"));
    [String::new()].into_iter().chain(heading).chain(lines.map(|line| format!("{indent}{line}"))).collect()
}

fn choice_lines(ChoicePlay { name, knew, matters, lines, .. }: &ChoicePlay) -> Vec<String> {
    let knew = match &knew[..] {
        [] => "knowing none of that moment's rolls".into(),
        [only] => format!("knowing {only}"),
        [others @ .., last] => format!("knowing {} and {last}", others.join(", ")),
    };
    let line = |PolicyLine { conditions, option }: &PolicyLine| match (conditions.is_empty(), lines.len()) {
        (false, _) => format!("  if {}: {option}", conditions.join(" and ")),
        (true, 1) if *matters => format!("  always {option}"),
        (true, 1) => format!("  it makes no difference, so always {option}"),
        (true, _) => format!("  otherwise: {option}"),
    };
    let later = |(place, text): (usize, String)| if place > 0 { text.replacen("  if", "  else if", 1) } else { text };
    let lines = lines.iter().map(line).enumerate().map(later);
    [format!("Choose {name}, {knew}:")].into_iter().chain(lines).collect()
}

/// What the short lines lose.
fn verdict(plays: &Plays, &Play { best, short_form, .. }: &Play) -> String {
    let (scale, unit, gap_unit) = if plays.is_chance { (100.0, "%", " points") } else { (1.0, "", "") };
    let Some(short_form) = short_form else {
        return format!(
            "These lines are only a guide: followed to the letter, a trial might never end. See {STEM}.csv."
        );
    };
    let loss = scale * (best - short_form).abs();
    if loss <= 1e-10 * scale * best.abs() {
        return format!("That is best play, and gives {}{unit}.", number::short(scale * best, 3));
    }
    // Enough for two figures of the loss.
    let decimals = (1.0 - libm::floor(libm::log10(loss))).clamp(2.0, 12.0) as usize;
    let [best, short_form, loss] =
        [scale * best, scale * short_form, loss].map(|figure| number::fixed(figure, decimals));
    format!("That gives {short_form}{unit}, and best play {best}{unit}: the short form loses {loss}{gap_unit}.")
}

fn table(cells: &[Cell]) -> Vec<u8> {
    let choices = || cells.iter().flat_map(|(_, play)| &play.choices);
    let columns: IndexSet<_> = choices().flat_map(|choice| numbered(&choice.table)).collect();
    let options: IndexSet<_> = choices().flat_map(|choice| &choice.options).collect();
    let axes = cells.iter().take(1).flat_map(|(cases, _)| cases).map(|&(axis, _)| axis);
    let mut header = IndexSet::<String>::new();
    let names = axes.chain(["choice"]).chain(columns.iter().map(|(name, _)| name.as_str())).chain(["best option"]);
    let worths = options.iter().map(|option| format!("worth of {option}"));
    for mut name in names.map(String::from).chain(worths).chain(["times per trial".into()]) {
        // An axis often sets the starting value of something that is also a clue.
        while header.contains(&name) {
            name += " now";
        }
        header.insert(name);
    }
    let mut csv = Csv::for_programs(header);
    for ((cases, _), choice) in cells.iter().flat_map(|cell| cell.1.choices.iter().map(move |choice| (cell, choice))) {
        let own = Vec::from_iter(numbered(&choice.table));
        let places = Vec::from_iter(columns.iter().map(|column| own.iter().position(|other| other == column)));
        let offered = Vec::from_iter(options.iter().map(|&option| choice.options.iter().position(|own| own == option)));
        for row in &choice.table.rows {
            let clues = places.iter().map(|place| place.map_or("", |place| row.clues[place].trim_matches('\'')));
            let labels = cases.iter().map(|&(_, label)| label).chain([choice.name.as_str()]).chain(clues);
            let worths =
                offered.iter().map(|place| place.map(|place| row.worths[place]).filter(|worth| !worth.is_nan()));
            let figures = worths.chain([Some(row.visits)]).map(|figure| figure.map(number::full).unwrap_or_default());
            csv.row(labels.chain([choice.options[row.option].as_str()]), figures);
        }
    }
    csv.into_bytes()
}

/// Each column's name, and how many before it have that name.
fn numbered(PolicyTable { columns, .. }: &PolicyTable) -> impl Iterator<Item = (&String, usize)> {
    columns.iter().enumerate().map(|(place, name)| (name, columns[..place].iter().filter(|&it| it == name).count()))
}
