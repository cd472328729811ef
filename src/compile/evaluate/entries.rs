//! The entry that a look-up has found, with its dice rolled.

use std::{rc::Rc, sync::Arc};

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{context::Context, evaluator::Evaluator};
use crate::{
    compile::{
        emit::{Emits, Need, TRUE},
        value::{EntryChoice, Fraction, Position, Reach, Roll, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Faces, Operand, Operand::Const, Pool},
    scenario::{Content, DiceEntry, PlainDice, Table},
    syntax::Arithmetic,
};

impl Evaluator<'_> {
    pub fn entry_at(
        &mut self,
        cx: Context,
        table: &Arc<Table>,
        rows: &Found,
        columns: &Found,
        span: &Span,
    ) -> Result<Value> {
        let count = combinations([rows.places.len(), columns.places.len()], span)?;
        let in_row = |row: Option<usize>| {
            columns.places.iter().map(move |&column| Some(Position { row: row?, column: column? }))
        };
        let positions = || Reach::new(rows.places.iter().copied().flat_map(in_row));
        let mut choice = EntryChoice {
            table: table.clone(),
            index: self.combine(rows.index, columns.index, columns.places.len()),
            reach: table.memo.recall(count, [rows.places.clone(), columns.places.clone()], positions),
            number: Fraction::ZERO,
            roll: None,
            span: span.clone(),
            stand_in: self.emit.stand_in_for(span).map(|(stand_in, _)| stand_in.clone()),
        };
        if self.emit.trap_entries(&choice, Need::Anything) {
            let usable = |place: &Option<Position>| place.filter(|&it| Need::Anything.is_met_by(choice.entry(it)));
            choice.reach = choice.recall("usable", || Reach::new(choice.positions().iter().map(usable)));
        }
        let written = self.emit.written_numbers(&choice);
        let is_only_dice = |content| dice(content).is_some_and(|dice| !dice.is_arithmetic);
        let has_dice = choice.recall("has bare dice", || choice.contents().any(is_only_dice));
        let is_opened = self.store.facts.pools.opened.contains(span);
        let value = self.with_dice_entries(cx, &choice, written, is_opened)?;
        choice.number = self.emit.as_number(value.clone(), span)?;
        choice.roll =
            if is_opened { value.roll().cloned() } else { has_dice.then(|| Roll::unopened(choice.number, span)) };
        Ok(Value::Entry(Rc::new(choice)))
    }

    fn with_dice_entries(
        &mut self,
        cx: Context,
        choice: &EntryChoice,
        mut number: Fraction,
        keeps_dice: bool,
    ) -> Result<Value> {
        /// With more spellings than this, dice share code if they differ only in their numbers.
        const FEW_SPELLINGS: usize = 16;
        let question = if keeps_dice { "each kind of dice" } else { "kinds of dice" };
        let Some(kinds) = choice.recall(question, || DiceKinds::new(choice, keeps_dice)) else {
            return Ok(Value::Number(number));
        };
        if let Some(plain) = &kinds.plain {
            let rolled = self.plain_dice_entries(cx, plain, choice)?;
            number = self.emit.arithmetic(Arithmetic::Add, number, Fraction::whole(rolled), &choice.span);
        }
        let kind = self.emit.code.shared_lookup(kinds.places.clone(), choice.index);
        let exprs = Vec::from_iter(kinds.apart.iter().map(|dice| Some(dice.expr())));
        let mut classes = IndexSet::<_, FxBuildHasher>::default();
        let likenesses = self.alike.likenesses(&exprs, FEW_SPELLINGS);
        let class_of = Vec::from_iter(likenesses.into_iter().map(|likeness| classes.insert_full(likeness).0));
        let is_shared = classes.len() < exprs.len();
        let class = if is_shared {
            let place = self.emit.code.add(kind, 1);
            self.emit.code.lookup([-1].into_iter().chain(class_of.iter().map(|&class| class as i64)), place)
        } else {
            kind
        };
        let mut value = Value::Number(number);
        for place in 0..classes.len() {
            let in_class = |(expr, &class): (&Option<_>, _)| expr.filter(|_| class == place);
            let alike =
                if is_shared { exprs.iter().zip(&class_of).map(in_class).collect() } else { vec![exprs[place]] };
            let roll = |this: &mut Self| {
                this.one_of_alike(cx, &alike, kind, |this, cx, expr| match this.value(cx, expr)? {
                    rolled if keeps_dice => Ok(rolled),
                    rolled => this.emit.as_number(rolled, &expr.span).map(Value::Number),
                })
            };
            let reached = self.emit.code.equals(class, place as i64);
            if let Some(rolled) = self.guarded(reached, roll)? {
                value = if reached == TRUE { rolled } else { self.emit.merge(reached, rolled, value, &choice.span)? };
            }
        }
        Ok(value)
    }

    fn plain_dice_entries(&mut self, cx: Context, parts: &[Arc<[i64]>; 4], choice: &EntryChoice) -> Result<Operand> {
        let [count, sides, times, plus] = parts.clone().map(|part| self.emit.code.shared_lookup(part, choice.index));
        let rolled = self.roll(cx, Pool::plain(count, Faces::Numbered(sides)), &choice.span)?;
        let scaled = self.emit.checked(Binary::Multiply, rolled, times, &choice.span);
        Ok(self.emit.checked(Binary::Add, scaled, plus, &choice.span))
    }
}

fn dice(content: &Content) -> Option<&Arc<DiceEntry>> {
    if let Content::Dice(dice) = content { Some(dice) } else { None }
}

/// How the dice of some entries are rolled.
struct DiceKinds {
    /// The count, sides, multiplier and bonus of each entry, if the plain ones are rolled as one pool.
    plain: Option<[Arc<[i64]>; 4]>,
    /// Those that have a roll of their own.
    apart: Vec<Arc<DiceEntry>>,
    /// Each entry's place among those, or -1.
    places: Arc<[i64]>,
}

impl DiceKinds {
    /// `None` if there are no dice.
    fn new(choice: &EntryChoice, keeps_dice: bool) -> Option<Arc<Self>> {
        /// With more kinds of plain dice than this, one pool of looked-up size is cheaper than a roll for each.
        const FEW_KINDS: usize = 2;
        let all = || choice.contents().filter_map(dice);
        all().next()?;
        let mut seen = FxHashSet::default();
        let mut kinds_of_plain = all().filter(|dice| dice.plain.is_some() && seen.insert(dice.text()));
        let any = all().find_map(|dice| dice.plain).filter(|_| !keeps_dice && kinds_of_plain.nth(FEW_KINDS).is_some());
        let plain = any.map(|any| {
            let none = PlainDice { count: 0, plus: 0, ..any };
            let each = Vec::from_iter(choice.contents().map(|it| dice(it).and_then(|it| it.plain).unwrap_or(none)));
            let parts: [fn(&PlainDice) -> i64; 4] = [|it| it.count, |it| it.sides, |it| it.times, |it| it.plus];
            parts.map(|part| each.iter().map(part).collect())
        });
        let mut apart = IndexMap::<_, _, FxBuildHasher>::default();
        let places = choice.contents().map(|content| {
            let own = dice(content).filter(|dice| plain.is_none() || dice.plain.is_none());
            own.map_or(-1, |dice| apart.insert_full(dice.text(), dice).0 as i64)
        });
        Some(Arc::new(Self { places: places.collect(), plain, apart: apart.into_values().cloned().collect() }))
    }
}

/// Rows, or columns; `None` where a look-up fails.
pub type Places = Arc<Vec<Option<usize>>>;

/// One of several rows, or columns.
pub struct Found {
    pub index: Operand,
    pub places: Places,
}

impl Found {
    pub fn only(place: usize) -> Self {
        Self { index: Const(0), places: vec![Some(place)].into() }
    }
}

/// The number of ways to choose one of each.
pub fn combinations(sizes: impl IntoIterator<Item = usize>, span: &Span) -> Result<usize> {
    let product = sizes.into_iter().try_fold(1_usize, |product, size| product.checked_mul(size));
    product.filter(|&product| product <= limits::OUTCOMES).ok_or_else(|| {
        Diagnostic::limit(
            span,
            format!("the keys of this look-up combine in more than the limit of {} ways", limits::OUTCOMES),
        )
        .fix("split it into look-ups with fewer varying keys")
    })
}
