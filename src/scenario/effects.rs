//! The `[effects]` section.

use super::{
    Each, Effect, Event,
    events::builtin_event,
    lines::LineKeys,
    order::{Layered, OrderKeys, Rule},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    document::{At, Item, Node, Read, Section, ValueKind, choice, keys},
    syntax::{Expr, Ident},
};

keys! {
    struct EffectKeys: "an effect" {
        /// Its event: a built-in one, one from [events], or an action.
        on: Option<On> = "attack",
        /// At the start or end of a round or fight: run once, for each side or for each combatant.
        each: Option<At<EachKey>>,
        /// The condition. `when = false` alone switches an inherited effect off.
        when: Option<Expr>,
        _order: OrderKeys,
        lines: LineKeys,
    }
}

choice!(
    enum EachKey {
        Round = "round",
        Fight = "fight",
        Side = "side",
        Combatant = "combatant",
    }
);

struct On(Ident);

impl Read for On {
    const KIND: ValueKind = ValueKind::Suggested(|| Event::BUILTIN.map(Event::name).into());

    fn read(item: &Item, example: &str) -> Result<Self> {
        let typed = item.text(example)?;
        let text = builtin_event(typed.text()).map_or(typed.text().trim(), Event::name);
        Ok(Self(Ident { text: text.into(), span: typed.span().clone() }))
    }
}

impl Read for Layered<Effect> {
    const KIND: ValueKind = EffectKeys::KIND;

    fn read(item: &Item, _: &str) -> Result<Self> {
        Self::of(item)
    }
}

impl Rule for Effect {
    const NOUN: &str = "effect";
    const EXAMPLE: &str = "wound";

    fn whole(name: Ident, section: &Node) -> Result<Self> {
        if let Some(unknown) = EffectKeys::others(section).next() {
            let note = "what an effect changes starts with `set.`, as in `set.defender.hp`";
            return Err(EffectKeys::unknown(unknown).note(note));
        }
        let EffectKeys { on, each, when, lines, .. } = EffectKeys::pick(section)?;
        let fault = |flaw: &str| Diagnostic::meaning(&name.span, format!("the effect `{}` {flaw}", name.text));
        let Some(On(on)) = on else {
            let note =
                "an effect replaces the whole of an earlier one with its name; `when = false` alone switches that off";
            let fault = fault("does not say when it runs").note(note);
            return Err(fault.offer("", "add `on = \"attack\"`; the events are", Event::BUILTIN.map(Event::name)));
        };
        let (each, (assignments, raises)) = (how_often(&on, each)?, lines.into_lines());
        if assignments.is_empty() && raises.is_empty() {
            return Err(fault("changes nothing").fix("add a line like `set.defender.hp = \"defender.hp - damage\"`"));
        }
        Ok(Self { name, on, each, when, assignments, raises })
    }

    fn check_before(&self, other: &Self, before: &Ident) -> Result<()> {
        if (self.event(), self.each) == (other.event(), other.each) {
            return Ok(());
        }
        Err(Diagnostic::meaning(&before.span, format!("`{}` runs in a different event", before.text))
            .labelled(&other.name.span, "this effect")
            .fix("`before` orders effects that have the same `on` and `each`"))
    }
}

fn how_often(on: &Ident, each: Option<At<EachKey>>) -> Result<Each> {
    let (once, period) = match Event::named(&on.text) {
        Event::RoundStart | Event::RoundEnd => (EachKey::Round, "round"),
        Event::FightStart | Event::FightEnd => (EachKey::Fight, "fight"),
        _ => {
            let Some(each) = each else { return Ok(Each::Once) };
            let periods = ["round_start", "round_end", "fight_start", "fight_end"];
            let fault = Diagnostic::meaning(&each.key, "`each` is only for the start or end of a round or fight");
            return Err(fault.suggest(&on.text, periods).fix("remove it"));
        }
    };
    let choices =
        format!("`each = \"{period}\"` for once, or `each = \"side\"` or `each = \"combatant\"` for each as `self`");
    let Some(each) = each else {
        let cause = format!("a {period} effect must say how often it runs");
        return Err(Diagnostic::meaning(&on.span, cause).fix(format!("add {choices}")));
    };
    match *each {
        EachKey::Side => Ok(Each::Side),
        EachKey::Combatant => Ok(Each::Combatant),
        written if written == once => Ok(Each::Once),
        _ => Err(each.fault(format!("`{}` comes once in each {period}", on.text)).fix(format!("write {choices}"))),
    }
}
