//! Every name that exists in at least one cell.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{
    diagnostic::{Result, closest},
    scenario::{
        Action, Named, Names, Noun, Owner, Scenario, Table,
        attributes::{Declaration, OneOf},
        cast::Whose,
    },
    syntax::{
        BuiltinAttribute, BuiltinFunction, BuiltinName, ColumnChoice, Expr, ExprKind, FightFunction, Ident, RowChoice,
        Word, Words,
    },
};

#[derive(Default)]
pub(super) struct Vocabulary<'a> {
    names: FxHashMap<Noun, IndexSet<&'a str, FxBuildHasher>>,
    attributes: Named<'a, Declared<'a>>,
    side_attributes: Named<'a, Declared<'a>>,
    pub tables: Named<'a, Vec<&'a Table>>,
    /// The words of each axis that has some.
    axis_words: Named<'a, &'a Words>,
}

/// What the declarations of one attribute have between them.
#[derive(Default)]
pub(super) struct Declared<'a> {
    pub words: Vec<&'a Words>,
    pub parameters: &'a [Ident],
}

impl<'a> Vocabulary<'a> {
    pub fn of(scenario: &'a Scenario) -> Self {
        let mut all = Self::default();
        for layer in scenario.all_layers() {
            all.add(Noun::Definition, layer.definitions.iter().map(|defined| &defined.name));
            all.add(Noun::State, layer.state.iter().map(|(name, _)| name));
            all.add(Noun::Role, layer.events.iter().flat_map(|event| &event.roles));
            all.names.entry(Noun::Role).or_default().extend(layer.new_actions().flat_map(Action::roles));
            all.add(Noun::Table, layer.tables.iter().map(|(name, _)| name));
            all.add(Noun::Attribute(Owner::Combatant), layer.attributes.iter().map(|it| &it.signature.name));
            all.add(Noun::Attribute(Owner::Side), layer.side_attributes.iter().map(|it| &it.signature.name));
            all.axis_words.extend(layer.definitions.iter().flat_map(|it| Some((&*it.name.text, it.words.as_ref()?))));
            layer.tables.iter().for_each(|(name, table)| all.tables.entry(&name.text).or_default().push(table));
        }
        all.attributes = all.gather(scenario.all_layers().flat_map(|layer| &layer.attributes));
        all.side_attributes = all.gather(scenario.all_layers().flat_map(|layer| &layer.side_attributes));
        let mut always_fights = scenario.own.fight.is_some();
        always_fights |= scenario.controls_and_axes().any(|axis| axis.cases.iter().all(|case| case.fight.is_some()));
        if !always_fights {
            let stand_ins = [BuiltinName::Attacker.name(), BuiltinName::Defender.name()];
            all.names.entry(Noun::Combatant).or_default().extend(stand_ins);
        }
        all.add(Noun::Combatant, scenario.descriptions().filter(|it| it.whose == Whose::Combatant).map(|it| &it.name));
        all.add(Noun::Side, scenario.lineups().map(|side| &side.name));
        all.add(Noun::Measure, scenario.reported.iter().map(|measure| &measure.name));
        all
    }

    fn add(&mut self, noun: Noun, names: impl Iterator<Item = &'a Ident>) {
        self.names.entry(noun).or_default().extend(names.map(|name| name.text.as_str()));
    }

    /// The attribute of this name for combatants, for sides, or both.
    pub fn declared(&self, name: &str) -> impl Iterator<Item = &Declared<'a>> + Clone {
        self.attributes.get(name).into_iter().chain(self.side_attributes.get(name))
    }

    fn gather(&self, declarations: impl Iterator<Item = &'a Declaration>) -> Named<'a, Declared<'a>> {
        let mut attributes = Named::<Declared>::default();
        for declaration in declarations {
            let Declared { words: lists, parameters } = attributes.entry(declaration.name()).or_default();
            *parameters = declaration.signature.parameters.as_deref().unwrap_or(parameters);
            match &declaration.one_of {
                None => {}
                Some(OneOf::List(words)) => lists.push(words),
                Some(OneOf::Keys(keys)) => {
                    let tables = self.tables.get(keys.table.text.as_str()).into_iter().flatten();
                    lists.extend(tables.filter_map(|&table| Some(table.words(keys.column_in(table).ok()?))));
                }
            }
        }
        attributes
    }

    /// Whether `owner` may be cards, of which the compiler knows the columns.
    pub fn may_be_column_of_hand(&self, owner: &Expr, column: &Ident) -> bool {
        let is_someone = |name: &str| {
            BuiltinName::named(name).is_some() || self.has(Noun::Combatant, name) || self.has(Noun::Side, name)
        };
        let may_be_hand = matches!(owner.kind, ExprKind::If(..) | ExprKind::Call(..) | ExprKind::AttributeCall(..))
            || owner.name().is_some_and(|name| !is_someone(name));
        may_be_hand && self.tables.values().flatten().any(|table| table.column_named(&column.text).is_ok())
    }

    /// Refuses a part of an expression that names something that no cell has.
    pub fn check_part(&self, part: &Expr, parameters: &[Ident]) -> Result<()> {
        match &part.kind {
            ExprKind::Name(name) | ExprKind::Call(Ident { text: name, .. }, _) => {
                let is_known = parameters.iter().any(|parameter| parameter.text == *name)
                    || self.has(Noun::Role, name)
                    || self.meanings(name).next().is_some()
                    || BuiltinFunction::named(name).is_some()
                    || FightFunction::named(name).is_some();
                match &part.kind {
                    _ if is_known => Ok(()),
                    ExprKind::Call(function, _) => Err(self.no_function(function)),
                    _ => Err(self.no_name(name, &part.span, &Vec::from_iter(parameters.iter().map(|it| &*it.text)))),
                }
            }
            ExprKind::Attribute(_, name) | ExprKind::AttributeCall(_, name, _) => self.check_attribute(name),
            ExprKind::Lookup(lookup) => match &lookup.column {
                ColumnChoice::Named(column) => self.check_row(&lookup.row, Some(column)),
                ColumnChoice::Keyed(_) => self.check_row(&lookup.row, None),
            },
            _ => Ok(()),
        }
    }

    pub fn check_attribute(&self, name: &Ident) -> Result<()> {
        let text = name.text.as_str();
        if self.declared(text).next().is_some() || BuiltinAttribute::named(text).is_some() {
            return Ok(());
        }
        Err(self.no_attribute(name, &[Owner::Combatant, Owner::Side], &Vec::from_iter(BuiltinAttribute::names())))
    }

    pub fn check_row(&self, row: &RowChoice, column: Option<&Ident>) -> Result<()> {
        let tables = &self.tables[self.table_place(&row.table)?];
        let mut columns = row.keys.iter().filter_map(|key| key.column.as_ref()).chain(column);
        let missing = columns.find(|column| tables.iter().all(|table| table.column_named(&column.text).is_err()));
        let Some(missing) = missing else { return Ok(()) };
        let is_near = |table: &&&Table| closest(&missing.text, table.headers().iter().map(Word::as_str)).is_some();
        tables.iter().find(is_near).unwrap_or(&tables[0]).column(&row.table, missing).map(drop)
    }
}

impl Names for Vocabulary<'_> {
    const HERE: &'static str = "";

    fn place(&self, noun: Noun, name: &str) -> Option<usize> {
        self.names.get(&noun)?.get_index_of(name)
    }

    fn all(&self, noun: Noun) -> Vec<&str> {
        self.names.get(&noun).into_iter().flatten().copied().collect()
    }

    fn has_word(&self, word: &Word) -> bool {
        let lists = self.attributes.values().chain(self.side_attributes.values()).flat_map(|declared| &declared.words);
        lists.chain(self.axis_words.values()).any(|words| words.contains(word))
            || self.tables.values().flatten().any(|table| table.has_word(word))
    }
}
