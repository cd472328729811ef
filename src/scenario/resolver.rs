//! What a name refers to, and the help when it refers to nothing.
//!
//! The loader asks of all cells together, so that a slip is found even in a branch that is never taken. The compiler
//! asks of one cell, in which a name must have exactly one meaning.

use std::sync::Arc;

use super::{Cell, Miss, TARGET, Table, Trial, providers::list_provider};
use crate::{
    diagnostic::{Diagnostic, Result, Span, closest},
    syntax::{BuiltinAttribute, BuiltinFunction, BuiltinName, Ident, StatisticName, Word, call_of},
};

/// The kinds of thing that files give names to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Noun {
    /// A name, an axis or a function.
    Definition,
    State,
    Combatant,
    Side,
    Attribute(Owner),
    Table,
    Measure,
    /// What a declared event or an action gives a value to: a role, `target` or a `once` value.
    Role,
}

/// What has an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Combatant,
    Side,
}

/// What a bare name refers to. Each number is a place among the things of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Definition(usize),
    State(usize),
    Side(usize),
    Builtin(BuiltinName),
    Combatant(usize),
}

/// What the name of a function or an attribute refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent<B> {
    /// A place among the definitions, or among the owner's attributes.
    Declared(usize),
    Builtin(B),
}

/// The names in view.
pub trait Names {
    /// Ends a message about a name that some other cell may have.
    const HERE: &str;

    fn place(&self, noun: Noun, name: &str) -> Option<usize>;

    fn all(&self, noun: Noun) -> Vec<&str>;

    /// Whether any attribute, axis or table has this word.
    fn has_word(&self, word: &Word) -> bool;

    fn has(&self, noun: Noun, name: &str) -> bool {
        self.place(noun, name).is_some()
    }

    /// Everything that a bare name could refer to.
    fn meanings(&self, name: &str) -> impl Iterator<Item = Meaning> {
        let meanings = [
            self.place(Noun::Definition, name).map(Meaning::Definition),
            self.place(Noun::State, name).map(Meaning::State),
            self.place(Noun::Side, name).map(Meaning::Side),
            BuiltinName::named(name).map(Meaning::Builtin),
            self.place(Noun::Combatant, name).map(Meaning::Combatant),
        ];
        meanings.into_iter().flatten()
    }

    /// The place of the state variable that an effect sets.
    fn state_variable(&self, Ident { text, span }: &Ident) -> Result<usize> {
        self.place(Noun::State, text).ok_or_else(|| {
            let cause = format!("`{text}` is not under [state]{}, so an effect cannot set it", Self::HERE);
            Diagnostic::meaning(span, cause).fix(match closest(text, self.all(Noun::State)) {
                _ if self.has(Noun::Attribute(Owner::Combatant), text) => {
                    format!("it is an attribute, so say whose, as in `set.defender.{text}`")
                }
                Some(meant) => format!("did you mean `{meant}`?"),
                None => format!("put `{text}` and its starting value under [state]"),
            })
        })
    }

    fn table_place(&self, name: &Ident) -> Result<usize> {
        self.place(Noun::Table, &name.text).ok_or_else(|| no_table(name, Self::HERE, self.all(Noun::Table)))
    }

    fn no_name(&self, text: &str, span: &Span, parameters: &[&str]) -> Diagnostic {
        let known = [Noun::Definition, Noun::State, Noun::Combatant, Noun::Side, Noun::Role].map(|noun| self.all(noun));
        let known = known.into_iter().flatten().chain(parameters.iter().copied()).chain(BuiltinName::names());
        let fix = if self.has(Noun::Attribute(Owner::Combatant), text) {
            format!("it is an attribute, so say whose: `attacker.{text}`, `defender.{text}` or `self.{text}`")
        } else if self.has(Noun::Attribute(Owner::Side), text) {
            format!("it is a side's attribute, so say whose, as in `attacker.side.{text}` or `self.side.{text}`")
        } else if self.has(Noun::Table, text) {
            format!("it is a table, so pick a row and a column: `{text}[key].column`")
        } else if self.has_word(&Word::new(text)) {
            format!("a word goes in single quotes: `'{text}'`")
        } else if text == TARGET && !self.has(Noun::Role, text) {
            "only an action with `targets` has a `target`; in an attack it is the `defender`".into()
        } else if ["L", "H"].contains(&text) {
            "to drop the lowest or highest die, write `4d6dl1` or `4d6dh1`".into()
        } else if let Some(meant) = closest(text, known).filter(|_| text.len() > 1) {
            format!("did you mean `{meant}`?")
        } else if self.has(Noun::Measure, text) {
            format!(
                "a measure is seen only by other measures, outside their brackets; for a value in each trial, put `{text} = \"...\"` under [define]"
            )
        } else if ["yes", "no"].contains(&text) {
            "write `true` or `false`".into()
        } else {
            format!("define it under [define], or if it is a word, write `'{text}'`")
        };
        Diagnostic::meaning(span, format!("nothing is called `{text}`{}", Self::HERE)).fix(fix)
    }

    fn no_function(&self, Ident { text, span }: &Ident) -> Diagnostic {
        let fault = Diagnostic::meaning(span, format!("there is no function called `{text}`{}", Self::HERE));
        let meant = closest(text, self.all(Noun::Definition)).or_else(|| closest(text, BuiltinFunction::names()));
        if self.has(Noun::Attribute(Owner::Combatant), text) {
            fault.fix(format!("it is an attribute, so say whose, as in `attacker.{text}()`"))
        } else if self.has(Noun::Table, text) {
            fault.fix(format!("it is a table, so use square brackets: `{text}[key].column`"))
        } else if StatisticName::named(text).is_some() {
            fault.fix(format!("`{text}` is a measure, so it goes under [measure], and never inside another"))
        } else if let Some(meant) = meant {
            fault.fix(format!("did you mean `{meant}`?"))
        } else {
            let fault = fault.offer(text, "the built-in functions are", BuiltinFunction::names());
            fault.fix(format!("for one of your own, put a line like `\"{text}()\" = \"d6\"` under [define]"))
        }
    }

    /// The fault when none of `owners` has the attribute. `others` may stand where it does.
    fn no_attribute(&self, Ident { text, span }: &Ident, owners: &[Owner], others: &[&str]) -> Diagnostic {
        let known = owners.iter().flat_map(|&owner| self.all(Noun::Attribute(owner))).chain(others.iter().copied());
        let section = if owners[0] == Owner::Side { "side_attributes" } else { "attributes" };
        let fix = match closest(text, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("for one of your own, declare it with its default under [{section}]"),
        };
        let fault = Diagnostic::meaning(span, format!("no attribute called `{text}` is declared{}", Self::HERE));
        list_provider(section, text).into_iter().chain([fix]).fold(fault, Diagnostic::fix)
    }
}

impl Names for Cell<'_> {
    const HERE: &'static str = " here";

    fn place(&self, noun: Noun, name: &str) -> Option<usize> {
        match noun {
            Noun::Definition => self.definitions.get_index_of(name),
            Noun::State => self.state.get_index_of(name),
            Noun::Combatant => self.combatants.get_index_of(name),
            Noun::Attribute(Owner::Combatant) => self.attributes.get_index_of(name),
            Noun::Attribute(Owner::Side) => self.side_attributes.get_index_of(name),
            Noun::Table => self.tables.get_index_of(name),
            Noun::Side | Noun::Measure | Noun::Role => self.all(noun).iter().position(|&other| other == name),
        }
    }

    fn all(&self, noun: Noun) -> Vec<&str> {
        match (noun, &self.trial) {
            (Noun::Definition, _) => self.definitions.keys().copied().collect(),
            (Noun::State, _) => self.state.keys().copied().collect(),
            (Noun::Combatant, _) => self.combatants.keys().copied().collect(),
            (Noun::Attribute(Owner::Combatant), _) => self.attributes.keys().copied().collect(),
            (Noun::Attribute(Owner::Side), _) => self.side_attributes.keys().copied().collect(),
            (Noun::Table, _) => self.tables.keys().copied().collect(),
            (Noun::Side, Trial::Fight(fight)) => fight.sides.iter().map(|side| side.name.text.as_str()).collect(),
            (Noun::Side, _) => Vec::new(),
            (Noun::Role, _) => {
                let declared = self.events.values().flat_map(|event| &event.roles).map(|role| role.text.as_str());
                declared.chain(self.actions.iter().flat_map(|action| action.roles())).collect()
            }
            (Noun::Measure, _) => self.measures.iter().map(|measure| measure.name.text.as_str()).collect(),
        }
    }

    fn has_word(&self, word: &Word) -> bool {
        let attributes = self.attributes.values().chain(self.side_attributes.values()).map(|it| &it.words);
        let mut lists = attributes.chain(self.definitions.values().map(|stack| &stack.root.words)).flatten();
        lists.any(|words| words.contains(word)) || self.tables.values().any(|table| table.has_word(word))
    }
}

impl<'a> Cell<'a> {
    /// The one meaning of a bare name that is none of `parameters`. `applies` says whether a built-in name exists at
    /// this point of the trial, and whether a combatant's name picks out exactly one.
    pub fn meaning(
        &self,
        name: &str,
        span: &Span,
        parameters: &[&str],
        applies: impl Fn(Meaning) -> bool,
    ) -> Result<Meaning> {
        let signature = |meaning| match meaning {
            Meaning::Definition(place) => self.definitions[place].root.parameters.as_deref(),
            _ => None,
        };
        let mut meanings: Vec<_> = self.meanings(name).filter(|&it| signature(it).is_none() && applies(it)).collect();
        if let Some(builtin) = BuiltinName::named(name).filter(|builtin| builtin.can_be_hidden() && meanings.len() > 1)
        {
            meanings.retain(|&meaning| (meaning == Meaning::Builtin(builtin)) != hides_builtins(span));
        }
        match meanings[..] {
            [only] => Ok(only),
            [first, second, ..] => {
                Err(two_meanings(name, span, first.words(), second.words()).fix("rename one of them"))
            }
            [] => Err(if let Some(builtin) = BuiltinName::named(name) {
                out_of_place(builtin, span)
            } else if let Some(parameters) = self.meanings(name).find_map(signature) {
                let fix = format!("call it: `{}`", call_of(name, parameters));
                Diagnostic::meaning(span, format!("`{name}` is a function")).fix(fix)
            } else if self.has(Noun::Combatant, name) {
                let cause =
                    format!("the fight does not have exactly one `{name}`, so the name does not say who is meant");
                Diagnostic::meaning(span, cause)
                    .fix("use `self`, `attacker` or `defender`, or sum over a side with `total(side, self.NAME)`")
            } else {
                self.no_name(name, span, parameters)
            }),
        }
    }

    /// What `name(...)` calls, unless that is `base`. `call` is the whole of it.
    pub fn function(&self, name: &Ident, call: &Span) -> Result<Referent<BuiltinFunction>> {
        let Ident { text, span } = name;
        let defined = self.place(Noun::Definition, text);
        let function = defined.filter(|&place| self.definitions[place].root.parameters.is_some());
        match (function, BuiltinFunction::named(text)) {
            (Some(place), Some(builtin)) if !builtin.can_be_hidden() => {
                Err(two_meanings(text, span, "a function of your own", "a built-in one")
                    .labelled(&self.definitions[place].root.name.span, "defined here")
                    .fix("give your function another name"))
            }
            (function, builtin) => Referent::prevailing(function, builtin, span).ok_or_else(|| match defined {
                Some(_) => Diagnostic::meaning(call, format!("`{text}` is a name, not a function"))
                    .fix(format!("write `{text}` without brackets")),
                None => self.no_function(name),
            }),
        }
    }

    /// What `owner.name` reads.
    pub fn attribute(&self, owner: Owner, name: &Ident) -> Result<Referent<BuiltinAttribute>> {
        let Ident { text, span } = name;
        match (self.place(Noun::Attribute(owner), text), owner.builtin(text)) {
            (Some(_), Some(builtin)) if !builtin.can_be_hidden() => {
                Err(two_meanings(text, span, "a declared attribute", "a built-in one")
                    .fix("rename the declared attribute"))
            }
            (declared, builtin) => {
                Referent::prevailing(declared, builtin, span).ok_or_else(|| self.undeclared(owner, name))
            }
        }
    }

    /// The place of an attribute that is set or called, which a built-in one cannot be.
    pub fn declared_attribute(&self, owner: Owner, name: &Ident) -> Result<usize> {
        self.place(Noun::Attribute(owner), &name.text).ok_or_else(|| self.undeclared(owner, name))
    }

    pub fn table(&self, name: &Ident) -> Result<&Arc<Table>> {
        Ok(&self.tables[self.table_place(name)?])
    }

    fn undeclared(&self, owner: Owner, name: &Ident) -> Diagnostic {
        let Ident { text, span } = name;
        let (whose, other, fix) = match owner {
            Owner::Side => ("side", Owner::Combatant, format!("combatants have it: `total(side, self.{text})`")),
            Owner::Combatant => ("combatant", Owner::Side, format!("sides have it: write `.side.{text}`")),
        };
        if owner.builtin(text).is_some() {
            Diagnostic::meaning(span, format!("`{text}` is built in: it can be read, but not set or called"))
                .fix("declare an attribute of your own; to take a combatant out of a fight, have `out(c)` read it")
        } else if self.has(Noun::Attribute(other), text) || other.builtin(text).is_some() {
            Diagnostic::meaning(span, format!("a {whose} has no attribute `{text}` here")).fix(fix)
        } else {
            let builtins = BuiltinAttribute::names().filter(|name| owner.builtin(name).is_some());
            self.no_attribute(name, &[owner], &Vec::from_iter(builtins))
        }
    }
}

/// Whether a user's name hides a built-in that [can be hidden](BuiltinFunction::can_be_hidden) where it is mentioned.
/// The built-in rules go on meaning what they were written to mean.
fn hides_builtins(mention: &Span) -> bool {
    !mention.source().is_builtin()
}

impl<B> Referent<B> {
    fn prevailing(declared: Option<usize>, builtin: Option<B>, mention: &Span) -> Option<Self> {
        let (declared, builtin) = (declared.map(Self::Declared), builtin.map(Self::Builtin));
        if hides_builtins(mention) { declared.or(builtin) } else { builtin.or(declared) }
    }
}

impl Owner {
    fn builtin(self, name: &str) -> Option<BuiltinAttribute> {
        BuiltinAttribute::named(name).filter(|builtin| match builtin {
            BuiltinAttribute::Standing => true,
            BuiltinAttribute::Side | BuiltinAttribute::Place | BuiltinAttribute::Waiting => self == Self::Combatant,
            BuiltinAttribute::Size | BuiltinAttribute::Enemy | BuiltinAttribute::Wins => self == Self::Side,
        })
    }
}

impl Meaning {
    fn words(self) -> &'static str {
        match self {
            Self::Definition(_) => "a definition or axis",
            Self::State(_) => "a state variable",
            Self::Combatant(_) => "a combatant",
            Self::Side(_) => "a side",
            Self::Builtin(_) => "a built-in name",
        }
    }
}

fn two_meanings(name: &str, span: &Span, first: &str, second: &str) -> Diagnostic {
    Diagnostic::meaning(span, format!("`{name}` has two meanings: {first} and {second}"))
}

/// The fault when a built-in name is used at a point of the trial that does not have it.
pub fn out_of_place(builtin: BuiltinName, span: &Span) -> Diagnostic {
    Diagnostic::meaning(span, format!("`{}` has no meaning here", builtin.name())).fix(match builtin {
        BuiltinName::Itself | BuiltinName::Base => {
            "use it in an attribute, an action, `total`, an effect for each combatant or side, or a measure that ends \
             with `for each member of SIDE`; elsewhere say who is meant"
        }
        BuiltinName::Attacker | BuiltinName::Defender | BuiltinName::AttackNumber => {
            "in a fight it exists only during an attack: use the function's own parameter, `self`, or a combatant's name"
        }
        BuiltinName::Round => "only a `[fight]` has rounds; a `[repeat]` counts `steps`",
        BuiltinName::Steps => "only a `[repeat]` has steps; a `[fight]` has `round`, and in its measures `rounds`",
        BuiltinName::Rounds => {
            "use it in the measures of a `[fight]`; during one, use `round`; a `[repeat]` counts `steps`"
        }
        BuiltinName::Fights => "only a `[fight]` counts them",
        BuiltinName::Draw => "use it in the measures of a `[fight]`",
        BuiltinName::Unfinished => "use it in the measures of a `[fight]` or `[repeat]`",
    })
}

pub(super) fn no_table(Ident { text, span }: &Ident, here: &str, known: Vec<&str>) -> Diagnostic {
    let fault = Diagnostic::meaning(span, format!("there is no table called `{text}`{here}"));
    if let Some(advice) = list_provider("tables", text) {
        return fault.fix(advice);
    }
    let is_slip = closest(text, known.iter().copied()).is_some();
    let fault = fault.offer(text, "the tables are", known);
    if is_slip { fault } else { fault.fix(format!("add `{text} = \"{text}.csv\"` under [tables]")) }
}

impl Table {
    /// The column that `column` names in this table, which is called `name`.
    pub fn column(&self, name: &Ident, Ident { text, span }: &Ident) -> Result<usize> {
        self.column_named(text).map_err(|miss| match miss {
            Miss::Several(one, other) => Diagnostic::meaning(
                span,
                format!("`{text}` could be two columns of `{}`", name.text),
            )
            .labelled(self.header_span(one), "this one")
            .labelled(self.header_span(other), "or this one")
            .fix(format!(
                "count them from the left, as in `.{text}_2`, or pick by a whole heading, as in `table[key]['Heading']`"
            )),
            Miss::None => Diagnostic::meaning(span, format!("the table `{}` has no column `{text}`", name.text))
                .labelled(self.span(), "its header")
                .offer(text, "its columns are", self.headers().iter().map(Word::as_str)),
        })
    }
}
