//! The `[events]` section, and whether a cell has the events that its rules raise.

use super::{Cell, DeclaredEvent, Event, Names, Noun, Raise, attributes::distinct};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{Item, Read, ValueKind},
    limits,
    syntax::{BuiltinName, Ident, Word, call_of, parse_name},
};

impl Read for DeclaredEvent {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::List(&ValueKind::Text)]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let (name, written) = (parse_name(&item.key)?, item.node.one_or_more());
        check_not_builtin(&name)?;
        if written.len() > limits::PARAMETERS {
            let cause = format!("this event is past the limit of {} roles", limits::PARAMETERS);
            return Err(Diagnostic::limit(&name.span, cause));
        }
        let wanted = || {
            let note = format!("what the event does goes in an effect with `on = \"{}\"`", name.text);
            item.expected("a list of its roles", example).note(note)
        };
        let roles =
            written.iter().map(|role| read_role(role.text().ok_or_else(wanted)?)).collect::<Result<Vec<_>>>()?;
        distinct(roles.iter())?;
        Ok(Self { name, roles })
    }
}

/// Reads the name of a role, or of a `once` value.
pub(super) fn read_role(text: &Excerpt) -> Result<Ident> {
    let role = parse_name(text)?;
    if let Some(BuiltinName::Base | BuiltinName::Itself) = BuiltinName::named(&role.text) {
        let cause = format!("`{}` is part of the language, so it cannot be given a value here", role.text);
        return Err(Diagnostic::meaning(&role.span, cause).fix("choose another name, such as `who` or `amount`"));
    }
    Ok(role)
}

/// Built-in events match as words do.
pub(super) fn builtin_event(typed: &str) -> Option<Event<'static>> {
    let typed = Word::new(typed);
    Event::BUILTIN.into_iter().find(|event| Word::new(event.name()) == typed)
}

/// Refuses a name for an event or action that `on` would take for a built-in event.
pub(super) fn check_not_builtin(name: &Ident) -> Result<()> {
    builtin_event(&name.text).map_or(Ok(()), |event| {
        let event = event.name();
        Err(Diagnostic::meaning(&name.span, format!("`{event}` is a built-in event"))
            .fix(format!("choose another name; to add to what happens then, write an effect with `on = \"{event}\"`")))
    })
}

pub(super) fn check(cell: &Cell) -> Result<()> {
    for action in &cell.actions {
        if let Some(event) = cell.events.get(action.name.text.as_str()) {
            let cause = format!("`{}` is both an action and an event, so `on` could mean either", event.name.text);
            let fault = Diagnostic::meaning(&action.name.span, cause).labelled(&event.name.span, "the event");
            return Err(fault.fix("rename one of them; an effect can be `on` an action that is not under [events]"));
        }
    }
    let raises = cell.effects.iter().map(|effect| &effect.raises).chain(cell.actions.iter().map(|it| &it.raises));
    raises.flatten().try_for_each(|raise| check_raise(cell, raise))
}

fn check_raise(cell: &Cell, Raise { event, arguments, span }: &Raise) -> Result<()> {
    let name = event.text.as_str();
    let miscounted = |wanted: &str| {
        Diagnostic::meaning(span, format!("`{name}` takes {wanted}, but here it is given {}", arguments.len()))
    };
    match (Event::named(name), cell.events.get(name)) {
        (Event::Attack, _) if matches!(arguments.len(), 1 | 2) => Ok(()),
        (Event::Attack, _) => Err(miscounted("1 or 2 combatants")
            .fix("write `attack(a, b)` for an attack by `a` on `b`, or `attack(a)` to let `a` pick a target")),
        (_, Some(declared)) if declared.roles.len() == arguments.len() => Ok(()),
        (_, Some(DeclaredEvent { name: declared, roles })) => {
            Err(miscounted(&format!("{} role{}", roles.len(), if roles.len() == 1 { "" } else { "s" }))
                .labelled(&declared.span, "declared here")
                .fix(format!("write it like `{}`", call_of(name, roles))))
        }
        (Event::Named(_), None) => Err(no_event(cell, event, arguments.len())),
        _ => Err(Diagnostic::meaning(&event.span, format!("`{name}` comes by itself, and cannot be raised"))
            .fix("`do` takes `attack`, or an event of your own from [events]")),
    }
}

fn no_event(cell: &Cell, Ident { text, span }: &Ident, roles: usize) -> Diagnostic {
    let fault = Diagnostic::meaning(span, format!("there is no event called `{text}` here"));
    if cell.actions.iter().any(|action| action.name.text == *text) {
        let fix = "declare an event of another name under [events] for what it does, and raise that from both";
        return fault.note("it is an action, which only a combatant's turn can take").fix(fix);
    }
    let fault = match cell.has(Noun::Definition, text) {
        true => fault.note("it is a definition, which works out a value and changes nothing"),
        false => fault.suggest(text, cell.events.keys().copied().chain([Event::Attack.name()])),
    };
    let roles = &["who", "amount", "..."][..roles.min(3)];
    fault.fix(format!("to add one, put `{text} = {roles:?}` under [events], and give an effect `on = \"{text}\"`"))
}
