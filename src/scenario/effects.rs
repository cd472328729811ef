//! Effects: reading them, and putting those of all layers in running order.

use super::{Assignment, Each, Effect, Event, Named};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{At, Item, Read, Section, ValueKind, choice, keys},
    syntax::{Expr, ExprKind, Ident, parse_name},
};

keys! {
    struct EffectKeys: "an effect" {
        /// The event in which it runs.
        on: Option<At<Event>>,
        /// For a round effect: run once, for each side or for each combatant.
        each: Option<At<Each>>,
        /// The condition. `when = false` alone switches an inherited effect off.
        when: Option<Expr>,
        /// Run directly ahead of this other effect.
        before: Option<Excerpt> = "wound",
        /// What changes, as in set.defender.hp = "defender.hp - damage".
        set: Option<Assignments>,
    }
}

choice!(impl Event {
    Attack = "attack",
    Step = "step",
    RoundStart = "round_start",
    RoundEnd = "round_end",
    Out = "out",
});

choice!(impl Each {
    Once = "round",
    Side = "side",
    Combatant = "combatant",
});

struct Assignments(Vec<Assignment>);

/// What one layer says of an effect.
#[derive(Debug)]
pub(super) struct EffectRule {
    pub name: Ident,
    /// `None` switches it off.
    pub effect: Option<Effect>,
    pub before: Option<Ident>,
}

impl Read for EffectRule {
    const KIND: ValueKind = EffectKeys::KIND;

    fn read(item: &Item, _: &str) -> Result<Self> {
        let (name, section) = (Ident::any(&item.key), item.node.split_at_dots());
        if item.node.section().is_none() {
            return Err(Diagnostic::meaning(&name.span, "each effect is a section with a name of its own")
                .fix("write a heading like `[effects.wound]`; to switch one off, `effects.wound.when = false`"));
        }
        if let Some(unknown) = EffectKeys::others(&section).next() {
            let note = "what an effect changes starts with `set.`, as in `set.defender.hp`";
            return Err(EffectKeys::unknown(unknown).note(note));
        }
        let EffectKeys { on, each, when, before, set } = EffectKeys::pick(&section)?;
        if section.items().len() == 1 && matches!(when, Some(Expr { kind: ExprKind::Truth(false), .. })) {
            return Ok(Self { name, effect: None, before: None });
        }
        let fault = |flaw: &str| Diagnostic::meaning(&name.span, format!("the effect `{}` {flaw}", name.text));
        let Some(on) = on else {
            let note =
                "an effect replaces the whole of an earlier one with its name; `when = false` alone switches that off";
            let fault = fault("does not say when it runs").note(note);
            return Err(fault.offer("", "add `on = \"attack\"`; the events are", Event::KIND.choices()));
        };
        let (on, each) = (*on, how_often(&on, each)?);
        let Some(Assignments(assignments)) = set.filter(|set| !set.0.is_empty()) else {
            return Err(fault("changes nothing").fix("add a line like `set.defender.hp = \"defender.hp - damage\"`"));
        };
        let before = before.as_ref().map(Ident::any);
        Ok(Self { name: name.clone(), effect: Some(Effect { name, on, each, when, assignments }), before })
    }
}

fn how_often(on: &At<Event>, each: Option<At<Each>>) -> Result<Each> {
    match (matches!(**on, Event::RoundStart | Event::RoundEnd), each) {
        (true, Some(each)) => Ok(*each),
        (true, None) => Err(on
            .fault("a round effect must say how often it runs")
            .fix("add `each = \"round\"` for once, or `each = \"side\"` or `each = \"combatant\"` for each as `self`")),
        (false, Some(each)) => {
            Err(Diagnostic::meaning(&each.key, "`each` is only for `round_start` and `round_end` effects")
                .fix("remove it"))
        }
        (false, None) => Ok(Each::Once),
    }
}

impl Read for Assignments {
    const KIND: ValueKind = ValueKind::Dotted(&ValueKind::Nested("targets", &Expr::KIND));

    fn read(item: &Item, _: &str) -> Result<Self> {
        let wanted = || item.expected_line("a section", "set.defender.hp = \"defender.hp - damage\"");
        let mut assignments = Vec::new();
        for target in item.node.section().ok_or_else(wanted)? {
            read_assignments(target, None, &mut assignments)?;
        }
        Ok(Self(assignments))
    }
}

/// Follows the keys under `set` down to their values.
fn read_assignments(item: &Item, owner: Option<&Expr>, assignments: &mut Vec<Assignment>) -> Result<()> {
    /// Far more than `attacker.side.enemy.morale`.
    const MOST_DOTS: usize = 8;
    if let Some(split) = (item.name().matches('.').count() <= MOST_DOTS).then(|| item.split_at_dot()).flatten() {
        return read_assignments(&split, owner, assignments);
    }
    let name = parse_name(&item.key)?;
    let Some(inner) = item.node.section() else {
        assignments.push(Assignment { owner: owner.cloned(), name, value: item.node.expr()? });
        return Ok(());
    };
    let span = name.span.clone();
    let kind = match owner {
        Some(owner) => ExprKind::Attribute(owner.clone().into(), name),
        None => ExprKind::Name(name.text),
    };
    let owner = Expr { kind, span };
    inner.iter().try_for_each(|item| read_assignments(item, Some(&owner), assignments))
}

/// The effects that are on, each in the place where it first appeared, or directly ahead of the one that it is `before`.
pub(super) fn running_order<'a>(rules: impl Iterator<Item = &'a EffectRule>) -> Result<Vec<&'a Effect>> {
    let mut merged = Named::<(Option<&Effect>, Option<&Ident>)>::default();
    for rule in rules {
        let (effect, before) = merged.entry(&rule.name.text).or_default();
        (*effect, *before) = (rule.effect.as_ref(), rule.before.as_ref().or(*before));
    }

    // Built backwards: an effect, and then the last of those that run ahead of it.
    let (mut ahead_of, mut pending) = (vec![Vec::new(); merged.len()], Vec::new());
    for (place, &(effect, before)) in merged.values().enumerate() {
        match before.and_then(|before| Some((before, merged.get_full(before.text.as_str())?))) {
            Some((before, (_, _, (Some(other), _))))
                if effect.is_some_and(|effect| (effect.on, effect.each) != (other.on, other.each)) =>
            {
                return Err(Diagnostic::meaning(&before.span, format!("`{}` runs in a different event", before.text))
                    .labelled(&other.name.span, "this effect")
                    .fix("`before` orders effects that have the same `on` and `each`"));
            }
            Some((_, (other, ..))) => ahead_of[other].push(place),
            None => pending.push(place),
        }
    }
    let mut order = Vec::new();
    while let Some(place) = pending.pop() {
        order.push(place);
        pending.append(&mut ahead_of[place]);
    }
    if let Some(before) = ahead_of.iter().flatten().find_map(|&place| merged[place].1) {
        let fault = Diagnostic::meaning(&before.span, "these effects' `before` keys go round in a circle");
        return Err(fault.fix("remove one of them"));
    }
    Ok(order.into_iter().rev().filter_map(|place| merged[place].0).collect())
}
