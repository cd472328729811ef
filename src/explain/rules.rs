//! A cell's merged rules, each with the file and line that it came from.

use crate::{
    diagnostic::Span,
    scenario::{Attribute, Cell, Definition, Each, Effect, Event, Named, Profile, ProfileSource, Setting, Trial},
    syntax::{Expr, Ident, call_of},
};

/// Origins line up at this column, unless the rule runs past it.
const ORIGIN_COLUMN: usize = 72;

pub fn in_force(cell: &Cell) -> Vec<String> {
    let sides = match &cell.trial {
        Trial::Fight(fight) => &fight.sides[..],
        _ => &[],
    };
    let combatants = cell.combatants.iter().flat_map(|(name, given)| profile(name, given, &cell.attributes));
    let definitions = cell.definitions.values().flat_map(|stack| {
        let wrappers = stack.wrappers.iter().map(|wrapper| definition("  wrapped: ", wrapper));
        [definition("", stack.root)].into_iter().chain(wrappers)
    });
    let sections: [(_, Vec<_>); 9] = [
        ("Tables", cell.tables.iter().map(|(name, table)| sourced(name, table.span())).collect()),
        ("Attributes", cell.attributes.values().map(attribute).collect()),
        ("Side attributes", cell.side_attributes.values().map(attribute).collect()),
        ("Combatants", combatants.collect()),
        (
            "Sides",
            sides.iter().flat_map(|side| profile(&side.name.text, &side.profile, &cell.side_attributes)).collect(),
        ),
        (
            "State",
            cell.state.iter().map(|(name, start)| sourced(&format!("{name} = {}", text(start)), &start.span)).collect(),
        ),
        ("Definitions (`base` in a wrapper is the line above it)", definitions.collect()),
        ("Effects, in the order in which they run", cell.effects.iter().flat_map(|each| effect(each)).collect()),
        ("The trial", trial(&cell.trial)),
    ];
    let mut lines = Vec::new();
    for (heading, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
        lines.extend([String::new(), heading.to_owned()]);
        lines.extend(entries.iter().map(|entry| format!("  {entry}")));
    }
    lines
}

fn sourced(rule: &str, origin: &Span) -> String {
    format!("{rule:ORIGIN_COLUMN$}  [{}:{}]", origin.source().name(), origin.line())
}

/// An expression on one line.
fn text(expr: &Expr) -> String {
    let lines = expr.span.text().lines().map(str::trim);
    lines.collect::<Vec<_>>().join(" ")
}

fn signature(name: &Ident, parameters: Option<&[Ident]>) -> String {
    parameters.map_or(name.text.clone(), |parameters| call_of(&name.text, parameters))
}

fn definition(prefix: &str, Definition { name, parameters, body, .. }: &Definition) -> String {
    sourced(&format!("{prefix}{} = {}", signature(name, parameters.as_deref()), text(body)), &body.span)
}

fn attribute(attribute: &Attribute) -> String {
    let name = signature(attribute.name, attribute.parameters);
    sourced(&format!("{name} = {}", setting(attribute, attribute.default)), &attribute.name.span)
}

fn setting(attribute: &Attribute, setting: Setting) -> String {
    match setting {
        Setting::Word(place) => attribute.words.as_ref().map(|words| format!("'{}'", words[place])).unwrap_or_default(),
        Setting::Expr(expr) => text(expr),
    }
}

/// What a combatant or side is given beyond the defaults, if anything.
fn profile(name: &str, profile: &Profile, attributes: &Named<Attribute>) -> Option<String> {
    let (mut given, mut seen) = (Vec::new(), Vec::new());
    for source in &profile.sources {
        match source {
            ProfileSource::Keys(keys) => {
                let fresh: Vec<_> = keys.iter().filter(|(key, _)| !seen.contains(key)).collect();
                given
                    .extend(fresh.iter().map(|&(key, &value)| format!("{key} = {}", setting(&attributes[key], value))));
                seen.extend(keys.keys());
            }
            ProfileSource::Row(row) => given.push(format!("from {}", row.span.text())),
        }
    }
    (!given.is_empty()).then(|| format!("{name}: {}", given.join(", ")))
}

fn effect(effect: &Effect) -> Vec<String> {
    let each = match effect.each {
        Each::Once => "once",
        Each::Side => "for each side",
        Each::Combatant => "for each combatant",
    };
    let event = match effect.on {
        Event::Attack => "on an attack".to_owned(),
        Event::Step => "on a step".to_owned(),
        Event::Out => "when a combatant is out".to_owned(),
        Event::RoundStart => format!("as a round starts, {each}"),
        Event::RoundEnd => format!("as a round ends, {each}"),
    };
    let condition = effect.when.as_ref().map(|when| format!(", if {}", text(when))).unwrap_or_default();
    let assignments = effect.assignments.iter().map(|set| {
        let owner = set.owner.as_ref().map(|owner| format!("{}.", text(owner))).unwrap_or_default();
        format!("  set {owner}{} = {}", set.name.text, text(&set.value))
    });
    [sourced(&format!("{}: {event}{condition}", effect.name.text), &effect.name.span)]
        .into_iter()
        .chain(assignments)
        .collect()
}

fn trial(trial: &Trial) -> Vec<String> {
    let (lines, limit, unit) = match trial {
        Trial::Roll => return Vec::new(),
        Trial::Repeat(repeat) => {
            let step = if repeat.each == Event::Attack { "attacks" } else { "steps" };
            let until = repeat.until.as_ref().map(|until| format!(" until {}", text(until))).unwrap_or_default();
            (vec![format!("repeat {step}{until}")], repeat.limit, step)
        }
        Trial::Fight(fight) => {
            let sides = fight.sides.iter().map(|side| {
                let members: Vec<_> =
                    side.members.iter().map(|(name, count)| format!("{} × {}", text(count), name.text)).collect();
                format!("{}: {}", side.name.text, members.join(", "))
            });
            (sides.collect(), fight.limit, "rounds")
        }
    };
    lines.into_iter().chain(limit.map(|limit| format!("for at most {limit} {unit}"))).collect()
}
