//! A cell's merged rules, each with the file and line that it came from.

use crate::{
    diagnostic::Span,
    scenario::{
        Action, Assignment, Attribute, Cell, Definition, Each, Effect, Event, Named, Profile, ProfileSource, Raise,
        Setting, Trial,
    },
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
    let sections: [(_, Vec<_>); 11] = [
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
            cell.state
                .iter()
                .map(|(name, start)| sourced(&format!("{name} = {}", start.on_one_line()), &start.span))
                .collect(),
        ),
        ("Definitions (`base` in a wrapper is the line above it)", definitions.collect()),
        ("Events", cell.events.values().map(|it| sourced(&call_of(&it.name.text, &it.roles), &it.name.span)).collect()),
        ("Actions, in the order in which they are considered", cell.actions.iter().flat_map(|it| action(it)).collect()),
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

fn signature(name: &Ident, parameters: Option<&[Ident]>) -> String {
    parameters.map_or(name.text.clone(), |parameters| call_of(&name.text, parameters))
}

fn definition(prefix: &str, Definition { name, parameters, body, choice, .. }: &Definition) -> String {
    if let Some(choice) = choice {
        let knowing = Vec::from_iter(choice.knowing.iter().map(Expr::on_one_line)).join(", ");
        let knowing = if knowing.is_empty() { knowing } else { format!(", knowing {knowing}") };
        return sourced(&format!("{} = the best of {}{knowing}", name.text, choice.labels.join(", ")), &name.span);
    }
    sourced(&format!("{prefix}{} = {}", signature(name, parameters.as_deref()), body.on_one_line()), &body.span)
}

fn attribute(attribute: &Attribute) -> String {
    let name = signature(attribute.name, attribute.parameters);
    sourced(&format!("{name} = {}", setting(attribute, attribute.default)), &attribute.name.span)
}

fn setting(attribute: &Attribute, setting: Setting) -> String {
    match setting {
        Setting::Word(place) => attribute.words.as_ref().map(|words| format!("'{}'", words[place])).unwrap_or_default(),
        Setting::Expr(expr) => expr.on_one_line(),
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
    let event = match effect.event() {
        Event::Attack => "on an attack".to_owned(),
        Event::Step => "on a step".to_owned(),
        Event::Out => "when a combatant is out".to_owned(),
        Event::RoundStart => format!("as a round starts, {each}"),
        Event::RoundEnd => format!("as a round ends, {each}"),
        Event::FightStart => format!("as a fight starts, {each}"),
        Event::FightEnd => format!("as a fight ends, {each}"),
        Event::Named(name) => format!("on {name}"),
    };
    let heading = format!("{}: {event}{}", effect.name.text, condition(effect.when.as_ref()));
    [sourced(&heading, &effect.name.span)].into_iter().chain(lines(&effect.assignments, &effect.raises)).collect()
}

fn action(action: &Action) -> Vec<String> {
    let cost = if action.is_free { "free" } else { "takes the turn" };
    let heading = format!("{}: {cost}{}", action.name.text, condition(action.when.as_ref()));
    let targets = action.targets.map(|targets| match (targets.are_enemies, targets.are_many) {
        (true, true) => "  targets enemies".into(),
        (true, false) => "  targets an enemy".into(),
        (false, true) => "  targets allies".into(),
        (false, false) => "  targets an ally".into(),
    });
    let key = |(key, value): (&str, &Option<Expr>)| Some(format!("  {key} {}", value.as_ref()?.on_one_line()));
    let Action { filter, priority, count, budget, cost, .. } = action;
    let keys = [("where", filter), ("priority", priority), ("count", count), ("budget", budget), ("cost", cost)];
    ([sourced(&heading, &action.name.span)].into_iter())
        .chain(action.spends.iter().map(|spent| format!("  spends {}", spent.value.on_one_line())))
        .chain(targets)
        .chain(keys.into_iter().filter_map(key))
        .chain(action.once.iter().map(|(name, value)| format!("  once {} = {}", name.text, value.on_one_line())))
        .chain(lines(&action.assignments, &action.raises))
        .collect()
}

fn condition(when: Option<&Expr>) -> String {
    when.map(|when| format!(", if {}", when.on_one_line())).unwrap_or_default()
}

fn lines(assignments: &[Assignment], raises: &[Raise]) -> impl Iterator<Item = String> {
    let assignments = assignments.iter().map(|set| {
        let owner = set.owner.as_ref().map(|owner| format!("{}.", owner.on_one_line())).unwrap_or_default();
        format!("  set {owner}{} = {}", set.name.text, set.value.on_one_line())
    });
    assignments.chain(raises.iter().map(|Raise { event, arguments, .. }| {
        format!("  do {}({})", event.text, Vec::from_iter(arguments.iter().map(Expr::on_one_line)).join(", "))
    }))
}

fn trial(trial: &Trial) -> Vec<String> {
    let (lines, limit, unit) = match trial {
        Trial::Roll => return Vec::new(),
        Trial::Repeat(repeat) => {
            let step = if repeat.each == Event::Attack { "attacks" } else { "steps" };
            let until =
                repeat.until.as_ref().map(|until| format!(" until {}", until.on_one_line())).unwrap_or_default();
            (vec![format!("repeat {step}{until}")], repeat.limit, step)
        }
        Trial::Fight(fight) => {
            let member = |&(name, count): &(&Ident, &Expr)| format!("{} × {}", count.on_one_line(), name.text);
            let sides = fight.sides.iter().map(|side| {
                let entries = side.entries.iter().map(|entry| Vec::from_iter(entry.iter().map(member)).join(", "));
                format!("{}: {}", side.name.text, Vec::from_iter(entries).join("; then "))
            });
            let until = fight.until.map(|until| format!("again and again, until {}", until.on_one_line()));
            let unit = if fight.listed.is_some() { "rounds in each fight" } else { "rounds" };
            (sides.chain(until).collect(), fight.limit, unit)
        }
    };
    lines.into_iter().chain(limit.map(|limit| format!("for at most {limit} {unit}"))).collect()
}
