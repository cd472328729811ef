//! Small random expressions and changes, from what may be read at some place in the rules.

use super::{Generator, Trial};

#[derive(Clone, Default)]
pub struct Context {
    pub combatants: Vec<String>,
    pub sides: Vec<String>,
    pub numbers: Vec<String>,
    pub truths: Vec<String>,
    pub words: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Combatant,
    Side,
    Number,
    Half,
    Truth,
    Word,
}

impl Context {
    /// With one more thing to read, which is picked more often than those before it.
    pub fn with(&self, kind: Kind, name: &str) -> Self {
        let mut context = self.clone();
        let (list, text) = match kind {
            Kind::Combatant => (&mut context.combatants, name.into()),
            Kind::Side => (&mut context.sides, name.into()),
            Kind::Number => (&mut context.numbers, name.into()),
            Kind::Half => (&mut context.numbers, format!("({name} * 2)")),
            Kind::Truth => (&mut context.truths, name.into()),
            Kind::Word => (&mut context.words, name.into()),
        };
        list.extend(vec![text; 3]);
        context
    }
}

impl Generator {
    fn one_of(&mut self, options: &[String]) -> Option<String> {
        (!options.is_empty()).then(|| self.pick(options))
    }

    pub(super) fn combatant(&mut self, context: &Context) -> Option<String> {
        let [first, second] = [self.one_of(&context.combatants)?, self.one_of(&context.combatants)?];
        if first != second && self.percent(10) {
            return Some(format!("(if {} then {first} else {second})", self.test(context)));
        }
        Some(first)
    }

    fn side(&mut self, context: &Context) -> Option<String> {
        let side = self.one_of(&context.sides)?;
        let side = self.one_of(&context.combatants).filter(|_| self.percent(50)).map_or(side, |c| c + ".side");
        Some(if self.percent(25) { side + ".enemy" } else { side })
    }

    /// An expression of a kind, if the context has any.
    pub(super) fn of_kind(&mut self, kind: Kind, context: &Context) -> Option<String> {
        match kind {
            Kind::Combatant => self.combatant(context),
            Kind::Side => self.side(context),
            Kind::Number => Some(self.amount(context)),
            Kind::Half => Some(format!("{} / 2", self.amount(context))),
            Kind::Truth => Some(self.test(context)),
            Kind::Word => Some(match (self.within(0, 3), self.combatant(context), self.one_of(&context.words)) {
                (0, Some(c), _) => format!("{c}.mood"),
                (1, _, Some(word)) => word,
                (2, ..) => format!("(if {} then 'wild' else 'calm')", self.test(context)),
                _ => self.pick(&["'calm'", "'wild'"]).into(),
            }),
        }
    }

    /// A whole number that is read from somewhere.
    pub(super) fn reading(&mut self, context: &Context) -> String {
        let in_fight = self.trial != Trial::Repeat;
        let reading = match self.within(0, 9) {
            0..=2 => self.combatant(context).map(|c| match self.within(0, if in_fight { 10 } else { 7 }) {
                0 | 1 => format!("{c}.hp"),
                2 => format!("{c}.mark"),
                3 => format!("{c}.charges"),
                4 => format!("{c}.breed"),
                5 if !c.starts_with('(') => {
                    let attribute = if in_fight { self.pick(&["hp", "hp", "place", "guard"]) } else { "hp" };
                    format!("at_start({c}.{attribute}{})", self.pick(&["", " + pot"]))
                }
                5 => format!("{c}.max_hp"),
                6 => format!("{c}.guard"),
                7 => format!("{c}.knack()"),
                8 => format!("(1 + {c}.standing)"),
                _ => format!("{c}.place"),
            }),
            3 | 4 => self.side(context).map(|side| match self.within(0, 5) {
                0 | 1 => format!("{side}.standing"),
                2 => format!("{side}.size"),
                3 => format!("{side}.stock"),
                4 => format!("at_start({side}.{})", self.pick(&["stock", "standing"])),
                _ => format!("total({side}, self.{})", self.pick(&["hp", "mark", "standing"])),
            }),
            _ => None,
        };
        reading.unwrap_or_else(|| self.pick(&context.numbers))
    }

    /// A number from 0 to 3.
    pub(super) fn amount(&mut self, context: &Context) -> String {
        match self.within(0, 4) {
            _ if self.is_lucky() => self.pick(&["d2", "(d2 - 1)", "(d3 - 1)"]).into(),
            0 => self.within(1, 2).to_string(),
            1 => format!("({} + {})", self.within(0, 1), self.test(context)),
            2 => format!("(({} + {}) % 3)", self.reading(context), self.reading(context)),
            _ => format!("({} % 3)", self.reading(context)),
        }
    }

    /// A condition with no dice written in it.
    pub(super) fn test(&mut self, context: &Context) -> String {
        let test = match self.within(0, 9) {
            0 => self.one_of(&context.combatants).map(|c| match self.within(0, 3) {
                0 => format!("{c}.hp < {c}.max_hp"),
                1 => format!("not {c}.dazed"),
                2 => format!("{c}.mood == 'calm'"),
                _ => format!("{c}.hp > 1"),
            }),
            1 | 2 => self.one_of(&context.truths),
            3 | 4 => self.one_of(&context.words).map(|word| format!("{word} == 'wild'")),
            5 => self.side(context).map(|side| format!("{side} == left")),
            6 => {
                let pair = self.one_of(&context.combatants).zip(self.one_of(&context.combatants));
                pair.filter(|(first, second)| first != second).map(|(first, second)| format!("{first} != {second}"))
            }
            _ => None,
        };
        let (reading, remainder) = (self.reading(context), self.within(0, 2));
        format!("({})", test.unwrap_or(format!("{reading} % 3 != {remainder}")))
    }

    pub(super) fn condition(&mut self, context: &Context) -> String {
        match self.within(0, 7) {
            _ if self.is_lucky() => format!("{} and one_in(2)", self.test(context)),
            0 => format!("({} or {})", self.test(context), self.test(context)),
            _ => self.test(context),
        }
    }

    /// With perhaps a name and a function to read.
    pub(super) fn with_definitions(&mut self, context: &Context) -> Context {
        let mut wider = context.clone();
        for (stem, brackets, chance) in [("_name", "", 50), ("_call", "()", 20)] {
            if self.percent(chance) {
                let heading = self.fresh(stem) + brackets;
                let die = if self.percent(2 * self.luck) { " + d2" } else { "" };
                let body = self.reading(context) + die;
                self.draft.put(&format!("define.{heading}"), body);
                wider = wider.with(Kind::Number, &heading);
            }
        }
        wider
    }

    /// Something to set, and its new value.
    pub(super) fn change(&mut self, context: &Context) -> (String, String) {
        let amount = self.amount(context);
        match (self.within(0, 14), self.one_of(&context.combatants), self.side(context)) {
            (0..=2, Some(c), _) => (format!("{c}.hp"), format!("max(-1, {c}.hp - {amount})")),
            (3, Some(c), _) => (format!("{c}.hp"), format!("min({c}.max_hp, {c}.hp + {amount})")),
            (4 | 5, Some(c), _) => (format!("{c}.mark"), format!("({c}.mark + {amount}) % 3")),
            (6, Some(c), _) => (format!("{c}.dazed"), self.condition(context)),
            (7, Some(c), _) => (format!("{c}.mood"), self.of_kind(Kind::Word, context).unwrap()),
            (8, Some(c), _) => (format!("{c}.charges"), format!("{amount} - 1")),
            (9, _, Some(side)) if !side.contains("enemy") => (format!("{side}.stock"), amount),
            (12, Some(c), _) => (format!("{c}.guard"), amount),
            (10 | 11, ..) => ("pot".into(), format!("(pot + {amount}) % 4")),
            _ => ("tally".into(), format!("tally + {amount}")),
        }
    }

    /// The line that adds a mark, and all that an event is about, to the trace or else to the tally.
    pub(super) fn record(&mut self, context: &Context) -> (String, String) {
        let Some(modulus) = self.trace_modulus else {
            return ("tally".into(), format!("tally + 1 + {}", self.amount(context)));
        };
        let mut terms = vec![self.within(1, 30).to_string(), self.reading(context)];
        for c in context.combatants.iter().skip(self.everywhere.combatants.len()).step_by(3) {
            let place = if self.trial == Trial::Repeat { String::new() } else { format!(" + 5 * {c}.place") };
            terms.push(format!("{} * ({c}.breed{place})", terms.len()));
        }
        terms.extend(context.sides.last().map(|side| format!("({side} == left)")));
        terms.extend(context.numbers.last().cloned());
        terms.extend(context.words.last().map(|word| format!("3 * ({word} == 'wild')")));
        ("trace".into(), format!("(trace * 11 + {}) % {modulus}", terms.join(" + ")))
    }

    /// Adds a change to an effect or action, unless it has one that might be of the same thing.
    pub(super) fn set(&mut self, rule: &str, (place, value): (String, String)) {
        let last = |path: &str| path.rsplit('.').next().unwrap().to_owned();
        let spends = self.draft.get(&format!("{rule}.spends")).map(|spends| last(spends.as_str().unwrap()));
        let is_taken = |path: &str| path.starts_with(&format!("{rule}.set.")) && last(path) == last(&place);
        if spends != Some(last(&place)) && !self.draft.keys().iter().any(|(path, _)| is_taken(path)) {
            self.draft.put(&format!("{rule}.set.{place}"), value);
        }
    }
}
