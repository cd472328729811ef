//! Merging the layers of one cell.

use std::sync::LazyLock;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{
    Attribute, Cell, Definition, Effect, Event, Fight, Named, Repeat, Scenario, Side, Stack, Trial,
    attributes::Declaration,
    bare_axis,
    case::Case,
    cast::{Cast, Description, Whose},
    controls::Knob,
    events,
    layer::{Layer, RulesFileId},
    loader::in_loading_order,
    order::in_order,
    play, relisted,
    trial::{FightSection, Lineup},
};
use crate::{
    diagnostic::{Diagnostic, Result, Source, listed},
    document::{self, Read},
    syntax::{BuiltinName, FightFunction, Ident, call_of},
};

impl Scenario {
    /// Merges the layers of the cell at `index`, which must be below [`Self::cell_count`].
    #[doc(hidden)]
    pub fn cell(&self, index: usize) -> Result<Cell<'_>> {
        self.selection(&self.cases_of(index)).cell()
    }

    /// The cell that has these cases, one for each axis.
    pub(super) fn merge<'a>(&'a self, labels: Vec<&'a str>, cases: Vec<&'a Case>) -> Result<Cell<'a>> {
        self.merge_with(labels, self.knobs.iter().map(Knob::case).collect(), cases)
    }

    /// The same, with the controls `set` to these cases.
    pub(super) fn merge_with<'a>(
        &'a self,
        labels: Vec<&'a str>,
        set: Vec<&'a Case>,
        cases: Vec<&'a Case>,
    ) -> Result<Cell<'a>> {
        let cases: Vec<_> = std::iter::once(&self.own).chain(set).chain(cases).collect();
        let files = self.rules_files(&cases)?.into_iter().map(|file| &self.rules[file].layer);
        let layers: Vec<&Layer> = files.chain(cases.iter().map(|case| &case.layer)).collect();

        let tables: Named<_> =
            layers.iter().flat_map(|layer| &layer.tables).map(|(name, table)| (name.text.as_str(), table)).collect();
        let (definitions, overrides) = definitions(&layers)?;
        let state: Named<_> =
            layers.iter().flat_map(|layer| &layer.state).map(|(name, value)| (name.text.as_str(), value)).collect();
        let is_name = |name: &str| definitions.contains_key(name) || state.contains_key(name);
        let declared = |section: fn(&Layer) -> &[Declaration]| -> Result<Named<Attribute>> {
            let latest: Named<_> =
                layers.iter().flat_map(|layer| section(layer)).map(|latest| (latest.name(), latest)).collect();
            latest.into_iter().map(|(name, latest)| Ok((name, latest.resolve(&tables, &is_name)?))).collect()
        };
        let (attributes, side_attributes) =
            (declared(|layer| &layer.attributes)?, declared(|layer| &layer.side_attributes)?);
        let events: Named<_> =
            layers.iter().flat_map(|layer| &layer.events).map(|event| (event.name.text.as_str(), event)).collect();
        let actions = in_order(layers.iter().flat_map(|layer| &layer.actions))?;
        let mut effects = in_order(layers.iter().flat_map(|layer| &layer.effects))?;
        let taken: FxHashSet<_> = actions.iter().map(|action| action.name.text.as_str()).collect();
        effects.retain(|effect| match effect.event() {
            Event::Named(name) => events.contains_key(name) || taken.contains(name),
            _ => true,
        });

        let lineups: Named<_> =
            fights(&cases).flat_map(|fight| &fight.sides).map(|side| (side.name.text.as_str(), side)).collect();
        let is_fight = fights(&cases).next().is_some();
        let always = [BuiltinName::Attacker.name(), BuiltinName::Defender.name()].into_iter().filter(|_| !is_fight);
        let of_words = |name: &str| self.declaration_of_words(name);
        let cast = Cast {
            members: members(&layers, Whose::Combatant, always),
            attributes: &attributes,
            is_name: &is_name,
            of_words: &of_words,
        };
        let present = cast.members.keys().filter(|&&name| !self.spare.contains(name));
        let combatants = present.map(|&name| Ok((name, cast.profile(name)?))).collect::<Result<_>>()?;
        let trial = match &self.repeat {
            Some(repeat) => check_has_effect(repeat, &effects).map(|()| Trial::Repeat(repeat))?,
            None => {
                let members = members(&layers, Whose::Side, lineups.keys().copied());
                let sides = Cast { members, attributes: &side_attributes, is_name: &is_name, of_words: &of_words };
                fight(&cases, &lineups, &sides, &cast)?.map_or(Trial::Roll, |fight| Trial::Fight(fight.into()))
            }
        };
        let columns: Vec<_> = layers.iter().flat_map(|layer| &layer.columns).collect();
        let (mut as_read, mut fills, measures) = (Named::default(), Named::default(), &self.measures);
        for (name, table) in tables {
            let (table, filled) = self.read_tables.read(name, table, &columns, [&attributes, &side_attributes]);
            as_read.insert(name, table);
            fills.extend(filled.map(|filled| (name, filled)));
        }
        let written = layers.iter().flat_map(|layer| &layer.definitions).filter(|defined| defined.choice.is_some());
        let choices: IndexSet<_> = written.flat_map(|it| definitions.get_index_of(it.name.text.as_str())).collect();
        let cell = Cell {
            choices: choices.into_iter().filter(|&stack| definitions[stack].root.choice.is_some()).collect(),
            best: self.best.as_ref(),
            labels,
            tables: as_read,
            fills,
            definitions,
            state,
            attributes,
            side_attributes,
            events,
            effects,
            actions,
            combatants,
            trial,
            measures,
            constants: &self.constants,
            fight_roots: &FIGHT_ROOTS,
        };
        bare_axis::check(self, &cell)?;
        overrides.into_iter().try_for_each(|[later, earlier]| check_same_shape(later, earlier))?;
        events::check(&cell)?;
        play::check_actions(&cell)?;
        Ok(cell)
    }

    /// Where any layer of any cell declares this as an attribute of words.
    fn declaration_of_words(&self, name: &str) -> Option<&Ident> {
        let mut declared = self.all_layers().flat_map(|layer| layer.declarations());
        declared.find(|other| other.name() == name && other.one_of.is_some()).map(|other| &other.signature.name)
    }

    /// The rules files of a cell in order: the system with its bases, and then the others as listed.
    fn rules_files(&self, cases: &[&Case]) -> Result<Vec<RulesFileId>> {
        let listed = || cases.iter().flat_map(|case| &case.layer.rules).copied();
        let all = in_loading_order(&self.rules, listed());
        let systems: Vec<_> = all.iter().copied().filter(|&file| self.rules[file].system).collect();
        // A file is loaded after its bases, so each system must be built on the one before it.
        if let Some(pair) = systems.windows(2).find(|pair| !self.rules[pair[1]].with_bases.contains(&pair[0])) {
            let [one, other] = [pair[0], pair[1]].map(|file| &self.rules[file].listed);
            let cause =
                format!("`{}` and `{}` are both systems, and a cell can have only one", one.text(), other.text());
            return Err(Diagnostic::meaning(other.span(), cause)
                .labelled(one.span(), "the other system")
                .fix("to compare them, give each its own case under `[vary.system]`, and list neither at the top"));
        }
        let order = systems
            .last()
            .map_or(all, |&system| in_loading_order(&self.rules, std::iter::once(system).chain(listed())));
        relisted::check(&self.rules, &Vec::from_iter(listed()), &order)?;
        Ok(order)
    }
}

/// The stacks, and each later definition with the earlier one whose shape it must have.
fn definitions<'a>(layers: &[&'a Layer]) -> Result<(Named<'a, Stack<'a>>, Vec<[&'a Definition; 2]>)> {
    let count = layers.iter().map(|layer| layer.definitions.len()).sum();
    let (mut stacks, mut wrappers) = (Named::<Stack>::with_capacity_and_hasher(count, Default::default()), Vec::new());
    let mut pairs = Vec::new();
    let fight_root = |name: &str| FIGHT_ROOTS.iter().find(|root| root.name.text == name);
    for definition in layers.iter().flat_map(|layer| &layer.definitions) {
        if definition.wraps {
            wrappers.push(definition);
            continue;
        }
        let name = definition.name.text.as_str();
        let earlier = stacks.get(name).map(|earlier| earlier.root);
        pairs.extend(earlier.map(|earlier| [definition, earlier]));
        let replaced = earlier.or_else(|| fight_root(name).filter(|root| check_same_shape(definition, root).is_ok()));
        stacks.insert(name, Stack { root: definition, wrappers: Vec::new(), replaced });
    }
    for wrapper in wrappers {
        let name = wrapper.name.text.as_str();
        if !stacks.contains_key(name) {
            let root = fight_root(name).ok_or_else(|| no_root(&wrapper.name, stacks.keys().copied()))?;
            stacks.insert(name, Stack { root, wrappers: Vec::new(), replaced: None });
        }
        pairs.push([wrapper, stacks[name].root]);
        stacks[name].wrappers.push(wrapper);
    }
    Ok((stacks, pairs))
}

/// The definitions that a fight's functions have when nothing replaces them.
static FIGHT_ROOTS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let line = |function: &FightFunction| Some(format!("\"{}\" = \"{}\"\n", function.signature(), function.root()?));
    let source = Source::new("built-in", String::from_iter(FightFunction::ALL.iter().filter_map(line)));
    let read = |item| Definition::read(item, "").expect("the defaults are definitions");
    document::parse(&source).expect("the defaults are TOML").items().iter().map(read).collect()
});

fn fights<'a>(cases: &[&'a Case]) -> impl DoubleEndedIterator<Item = &'a FightSection> {
    cases.iter().flat_map(|case| &case.fight)
}

/// Every combatant, or every side, with those who exist undescribed.
fn members<'a>(
    layers: &[&'a Layer],
    whose: Whose,
    undescribed: impl Iterator<Item = &'a str>,
) -> Named<'a, Vec<&'a Description>> {
    let descriptions = || layers.iter().flat_map(|layer| &layer.descriptions);
    let named = descriptions()
        .filter(|description| description.whose == whose)
        .map(|description| description.name.text.as_str());
    let mut members: Named<_> = undescribed.chain(named).map(|name| (name, Vec::new())).collect();
    for description in descriptions().filter(|description| [whose, Whose::Either].contains(&description.whose)) {
        members.entry(&description.name.text).and_modify(|descriptions| descriptions.push(description));
    }
    members
}

fn fight<'a>(
    cases: &[&'a Case],
    lineups: &Named<'a, &'a Lineup>,
    sides: &Cast<'a, '_>,
    combatants: &Cast,
) -> Result<Option<Fight<'a>>> {
    let Some(first) = fights(cases).next() else { return Ok(None) };
    if let Some((_, third)) = lineups.get_index(2) {
        let two = || lineups.keys().copied().take(2);
        let fault = Diagnostic::meaning(
            &third.name.span,
            format!("a fight has two sides, and this one already has {}", listed(two())),
        );
        return Err(fault.suggest(&third.name.text, two()));
    }
    if lineups.len() < 2 {
        let fault = Diagnostic::meaning(&first.span, "a fight needs two sides");
        return Err(fault.fix("give each a line, like `heroes = { fighter = 2 }` and `foes = { orc = 3 }`"));
    }
    let side = |lineup: &'a Lineup| {
        let known = &combatants.members;
        if let Some((unknown, _)) = lineup.members().find(|(member, _)| !known.contains_key(member.text.as_str())) {
            return Err(Diagnostic::meaning(&unknown.span, format!("there is no combatant called `{}`", unknown.text))
                .suggest(&unknown.text, known.keys().copied())
                .fix(format!("to add one, write the heading `[combatants.{}]`", unknown.text)));
        }
        let entries = lineup.entries.iter().map(|entry| entry.iter().map(|(member, count)| (member, count)).collect());
        Ok(Side { name: &lineup.name, entries: entries.collect(), profile: sides.profile(&lineup.name.text)? })
    };
    if lineups.values().all(|lineup| lineup.is_list) {
        let (one, other) = (&lineups[0].name, &lineups[1].name);
        return Err(Diagnostic::meaning(
            &other.span,
            "only one side can be a list, since the other goes from fight to fight",
        )
        .labelled(&one.span, "this side is a list too")
        .fix(format!(
            "put all who fight together in one pair of braces, like `{} = {{ fighter = 2, cleric = 1 }}`",
            one.text
        ))
        .fix("to try each of several line-ups in turn, make them the cases of an axis under [vary]"));
    }
    let until = fights(cases).rev().find_map(|fight| fight.until.as_ref());
    let listed = lineups.values().position(|lineup| lineup.is_list).or(until.map(|_| 1));
    let limit = fights(cases).rev().find_map(|fight| fight.limit);
    Ok(Some(Fight { sides: [side(lineups[0])?, side(lineups[1])?], listed, until, limit, span: &first.span }))
}

fn check_has_effect(repeat: &Repeat, effects: &[&Effect]) -> Result<()> {
    if effects.iter().any(|effect| effect.event() == repeat.each) {
        return Ok(());
    }
    let (each, other) = if repeat.each == Event::Step { ("step", "attack") } else { ("attack", "step") };
    let fault = Diagnostic::meaning(
        &repeat.span,
        format!("no effect has `on = \"{each}\"`, so this repeat would change nothing"),
    );
    Err(match effects.iter().any(|effect| matches!(effect.event(), Event::Step | Event::Attack)) {
        true => fault.fix(format!("to run the effects on \"{other}\", put `each = \"{other}\"` under [repeat]")),
        false => fault.fix(format!("add an `[effects.NAME]` with `on = \"{each}\"`")),
    })
}

fn no_root<'a>(name: &Ident, defined: impl Iterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::meaning(
        &name.span,
        format!("`{}` builds on `base`, but there is no plain definition beneath it", name.text),
    )
    .suggest(&name.text, defined)
    .fix("list the rules file that defines it, or define it without `base`")
}

/// Layers of one name must all be names, or all functions with as many parameters.
fn check_same_shape(later: &Definition, earlier: &Definition) -> Result<()> {
    if later.parameters.as_ref().map(Vec::len) == earlier.parameters.as_ref().map(Vec::len) {
        return Ok(());
    }
    let name = &later.name.text;
    let (kind, key) = match &earlier.parameters {
        None => ("a name".into(), name.clone()),
        Some(parameters) => {
            let signature = call_of(name, parameters);
            (format!("the function `{signature}`"), format!("\"{signature}\""))
        }
    };
    Err(Diagnostic::meaning(
        &later.name.span,
        format!("this changes `{name}`, which is {kind}, so it must have that form"),
    )
    .labelled(&earlier.name.span, "defined here")
    .fix(format!("write its key as `{key}`")))
}
