//! What the expressions of the open events have relied on, in order. An expression's part is what was added to the
//! end while it was compiled, so each method is told `from` where to look.

use rustc_hash::FxHashSet;

use crate::{
    arrange::Arrange,
    compile::store::Property,
    diagnostic::Span,
    scenario::DefinitionId,
    syntax::{Expr, ExprKind, RowChoice, describe},
};

#[derive(Default)]
pub struct Trace(Vec<Reliance>);

#[derive(Clone)]
pub enum Reliance {
    /// Dice that are rolled at each mention.
    Dice,
    /// Such dice under `max_roll`.
    MaximisedDice,
    /// A mention of something that holds an earlier roll.
    Held(Span),
    Named(NamedRoll),
    /// Dice or a call that a measure rolls in place, and its spelling without spaces.
    InPlace(Span, String),
    Dealt(Deal),
    /// A starting value reads this, through the part of its own text that is `mention`.
    Stored {
        property: Property,
        profile: usize,
        mention: Span,
    },
    /// A rolled name is a key to a table, and these columns are read; `None` is the whole row.
    Keyed {
        name: usize,
        table: String,
        columns: Vec<Option<usize>>,
    },
}

/// Cards from a full deck.
#[derive(Clone)]
pub struct Deal {
    pub deck: String,
    pub span: Span,
    /// Tells apart the deals that one function makes.
    pub number: usize,
}

/// A reading of a name that has dice of its own.
#[derive(Clone)]
pub struct NamedRoll {
    pub definition: DefinitionId,
    /// The name as written, or another name that reads it.
    pub mention: Span,
    pub route: Route,
}

/// How the expression at hand comes to read a name.
#[derive(Clone)]
pub enum Route {
    Direct,
    /// Inside this call.
    Call(Span),
    /// Through a parameter.
    Argument,
    /// Under a `times`, which has been dealt with.
    Repeated,
}

/// A part of the trace, in brief.
#[derive(Clone, Default)]
pub struct Dependence {
    /// It has dice that are rolled at each mention.
    pub fresh_dice: bool,
    /// It has dice that are rolled in this event, afresh or for a name.
    pub rolls: bool,
    /// The first mention of something that holds an earlier roll.
    pub held_roll: Option<Span>,
    pub deals: Vec<Deal>,
}

impl Dependence {
    pub fn of(relied_on: &[Reliance]) -> Self {
        let held = |reliance: &Reliance| if let Reliance::Held(span) = reliance { Some(span.clone()) } else { None };
        Self {
            fresh_dice: relied_on.iter().any(|it| matches!(it, Reliance::Dice | Reliance::MaximisedDice)),
            rolls: relied_on.iter().any(|it| matches!(it, Reliance::Dice | Reliance::Named(_))),
            deals: relied_on
                .iter()
                .filter_map(|it| if let Reliance::Dealt(deal) = it { Some(deal.clone()) } else { None })
                .collect(),
            held_roll: relied_on.iter().find_map(held),
        }
    }

    /// It rolls dice of its own, which are not under `max_roll`.
    pub fn rolls_afresh(&self) -> bool {
        self.fresh_dice && self.rolls
    }

    pub fn random(&self) -> bool {
        self.rolls || self.held_roll.is_some()
    }
}

impl Trace {
    pub fn end(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, reliance: Reliance) {
        self.0.push(reliance);
    }

    pub fn since(&self, from: usize) -> &[Reliance] {
        &self.0[from..]
    }

    pub fn forget(&mut self, from: usize) {
        self.0.truncate(from);
    }

    /// Leaves out the deals of an expression that is only written out again.
    pub fn forget_deals(&mut self, from: usize) {
        self.0.extract_if(from.., |it| matches!(it, Reliance::Dealt(_))).for_each(drop);
    }

    pub fn dependence(&self, from: usize) -> Dependence {
        Dependence::of(self.since(from))
    }

    /// Notes a mention of a name or parameter, and the rolled names behind it.
    pub fn mention(&mut self, mention: &Span, is_random: bool, rolls: impl Iterator<Item = NamedRoll>) {
        self.0.extend(rolls.map(Reliance::Named).chain(is_random.then(|| Reliance::Held(mention.clone()))));
    }

    /// The first reading of each rolled name by each kind of route.
    pub fn rolls(&self, from: usize) -> Vec<NamedRoll> {
        let mut seen = FxHashSet::default();
        let is_first = |roll: &&NamedRoll| seen.insert((roll.definition.stack, std::mem::discriminant(&roll.route)));
        self.named(from).filter(is_first).cloned().collect()
    }

    pub fn rolls_mut(&mut self, from: usize) -> impl Iterator<Item = &mut NamedRoll> {
        self.0[from..].iter_mut().filter_map(|it| if let Reliance::Named(roll) = it { Some(roll) } else { None })
    }

    pub fn roll_mentioned_at(&self, mention: &Span) -> Option<&NamedRoll> {
        self.named(0).rfind(|roll| roll.mention == *mention)
    }

    /// Takes out what a name's dice added, to be put back at each mention: those that it reads, and its own.
    pub fn end_name(&mut self, from: usize, definition: DefinitionId, mention: &Span) -> (Dependence, Vec<NamedRoll>) {
        let mut dependence = self.dependence(from);
        dependence.deals.arrange_by_key(|deal| deal.number);
        dependence.deals.dedup_by_key(|deal| deal.number);
        if dependence.rolls_afresh() {
            self.push(Reliance::Named(NamedRoll { definition, mention: mention.clone(), route: Route::Direct }));
        }
        self.rolls_mut(from)
            .filter(|roll| !matches!(roll.route, Route::Repeated))
            .for_each(|roll| roll.route = Route::Direct);
        let rolls = self.rolls(from);
        self.0.extract_if(from.., |it| !matches!(it, Reliance::Stored { .. } | Reliance::Keyed { .. })).for_each(drop);
        (dependence, rolls)
    }

    /// The rolls that an argument stands for inside the call.
    pub fn passed(&self, from: usize) -> Vec<NamedRoll> {
        self.rolls(from).into_iter().map(|roll| NamedRoll { route: Route::Argument, ..roll }).collect()
    }

    pub fn end_call(&mut self, from: usize, call: &Span) {
        for roll in self.rolls_mut(from).filter(|roll| matches!(roll.route, Route::Direct | Route::Call(_))) {
            roll.route = Route::Call(call.clone());
        }
    }

    /// Notes a look-up whose keys read these rolls.
    pub fn looked_up(&mut self, keyed_by: Vec<NamedRoll>, row: &RowChoice, columns: &[Option<usize>]) {
        self.0.extend(keyed_by.into_iter().map(|roll| Reliance::Keyed {
            name: roll.definition.stack,
            table: row.table.text.clone(),
            columns: columns.to_vec(),
        }));
    }

    /// Notes a part of a measure, if it is dice, or a call that rolls afresh and reads no rolled name.
    pub fn note_if_rolled_in_place(&mut self, expr: &Expr, from: usize) {
        let stands_alone = match expr.kind {
            ExprKind::Dice(_) => true,
            ExprKind::Call(..) | ExprKind::AttributeCall(..) | ExprKind::Lookup(_) => self.named(from).next().is_none(),
            _ => false,
        };
        if stands_alone && self.dependence(from).rolls_afresh() {
            self.push(Reliance::InPlace(expr.span.clone(), describe(expr).split_whitespace().collect()));
        }
    }

    fn named(&self, from: usize) -> impl DoubleEndedIterator<Item = &NamedRoll> {
        self.since(from).iter().filter_map(|it| if let Reliance::Named(roll) = it { Some(roll) } else { None })
    }
}
