//! Every combatant must take part, or the figures are about somebody else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    expressions::{all_givens, all_parts},
    vocabulary::Vocabulary,
};
use crate::{
    diagnostic::{Diagnostic, Result, closest},
    scenario::{
        Names, Noun, Scenario,
        cast::{Description, Whose},
        trial::Lineup,
    },
    syntax::{BuiltinName, Expr, ExprKind, Ident},
};

const STAND_INS: [BuiltinName; 2] = [BuiltinName::Attacker, BuiltinName::Defender];

/// Which combatants take part in some cell.
pub(super) struct CastUsage<'a> {
    scenario: &'a Scenario,
    likes: FxHashMap<&'a str, Vec<&'a str>>,
    used: FxHashSet<&'a str>,
}

impl<'a> CastUsage<'a> {
    pub fn of(scenario: &'a Scenario, vocabulary: &'a Vocabulary) -> Self {
        let mut likes = FxHashMap::<&str, Vec<&str>>::default();
        for described in scenario.descriptions() {
            likes.entry(&described.name.text).or_default().extend(described.like.iter().map(|like| like.text.as_str()));
        }
        let mut pending: Vec<_> = scenario.fighters().chain(named(scenario, vocabulary)).collect();
        pending.extend(STAND_INS.map(BuiltinName::name));
        let mut used = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if used.insert(name) {
                pending.extend(likes.get(name).into_iter().flatten());
            }
        }
        Self { scenario, likes, used }
    }

    /// The combatants that only rules files describe, and that nothing uses.
    pub fn spare(&self) -> FxHashSet<String> {
        let own: FxHashSet<_> =
            self.scenario.own_descriptions().map(|described| described.name.text.as_str()).collect();
        let spare = self.likes.keys().filter(|&name| !self.used.contains(name) && !own.contains(name));
        spare.map(|&name| name.into()).collect()
    }

    /// Refuses a combatant that the analysis describes or changes, and that nothing uses.
    pub fn check(&self, vocabulary: &Vocabulary) -> Result<()> {
        let Self { scenario, likes, used } = self;
        let is_combatant = |described: &&Description| match (described.whose, &described.name.text) {
            (Whose::Either, name) => vocabulary.has(Noun::Combatant, name) && !vocabulary.has(Noun::Side, name),
            (whose, _) => whose == Whose::Combatant,
        };
        let idle = scenario.own_descriptions().filter(is_combatant).map(|described| &described.name);
        let idle = idle.filter(|name| !name.text.starts_with('_') && !used.contains(name.text.as_str()));
        // Prefer to blame one that is nobody's `like`, since using it would use those that it is like.
        let liked: FxHashSet<_> = likes.values().flatten().copied().collect();
        let Some(name) = idle.min_by_key(|name| liked.contains(name.text.as_str())) else { return Ok(()) };
        // Where its name is misspelt on a side or after `like`, the cell points at the misspelling.
        let unknown = scenario.fighters().chain(liked).filter(|&other| !vocabulary.has(Noun::Combatant, other));
        match closest(&name.text, unknown) {
            Some(_) => Ok(()),
            None => Err(never_used(name, scenario.lineups().take(2).collect())),
        }
    }
}

/// The bare names in all expressions, other than parameters and words such as the one in `class = "thief"`.
fn named<'a>(scenario: &'a Scenario, vocabulary: &'a Vocabulary) -> impl Iterator<Item = &'a str> {
    let givens = all_givens(scenario).filter_map(|(attribute, given)| {
        let mut declared = vocabulary.declared(&attribute.text);
        let is_word = declared.clone().flat_map(|declared| &declared.words).any(|words| words.contains(&given.word));
        let expr = given.expr.as_ref().ok().filter(|_| !is_word)?;
        Some((expr, declared.next().map_or(&[][..], |declared| declared.parameters)))
    });
    all_parts(scenario, givens).filter(|part| matches!(part.kind, ExprKind::Name(_))).filter_map(Expr::name)
}

fn never_used(name: &Ident, sides: Vec<&Lineup>) -> Diagnostic {
    let text = name.text.as_str();
    let fault = Diagnostic::meaning(&name.span, format!("nothing uses the combatant `{text}`"));
    let joined = |side: &&Lineup| {
        let count = |count: &str| if count.parse::<u64>().is_ok() { count.into() } else { format!("{count:?}") };
        let members = side.entries[0].iter().map(|(name, n)| format!("{} = {}, ", name.text, count(n.span.text())));
        let entry = format!("{{ {}{text} = 1 }}", members.collect::<String>());
        format!("`{} = {}`", side.name.text, if side.is_list { format!("[{entry}, ...]") } else { entry })
    };
    let fault = if !sides.is_empty() {
        fault.fix(format!(
            "to have it fight, put it on a side: {}",
            Vec::from_iter(sides.iter().map(joined)).join(" or ")
        ))
    } else if let Some(meant) = closest(text, STAND_INS.map(BuiltinName::name)) {
        return fault.fix(format!("did you mean `{meant}`?"));
    } else {
        fault
            .note("with no [fight], the rules are about the combatants called `attacker` and `defender`")
            .fix(format!("to measure it, put `like = \"{text}\"` under [combatants.attacker] or [combatants.defender]"))
    };
    fault.fix(format!("to keep it as a spare, call it `_{text}`"))
}
