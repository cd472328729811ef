//! What an expression yields while it is being compiled. All of it comes down to whole numbers in the model.

use std::{rc::Rc, sync::Arc};

use num_rational::Rational64;
use smallvec::{SmallVec, smallvec};

use crate::{
    diagnostic::{Result, Span},
    model::Operand,
    scenario::{Content, Entry, Memo, Owner, Table},
    syntax::{Word, Words},
};

#[derive(Clone)]
pub enum Value {
    Number(Fraction),
    Truth(Operand),
    Word(WordChoice),
    Mixed(Mixed),
    Holder(Holder),
    /// A table's entry, which takes its kind from the way it is used.
    Entry(Rc<EntryChoice>),
    /// A number that remembers its dice, or a pool that is no number.
    Roll(Rc<Roll>),
    /// The trial has failed by now, so this passes for any kind.
    Never,
}

impl Value {
    pub const fn whole(number: Operand) -> Self {
        Self::Number(Fraction::whole(number))
    }

    /// Its kind, if it can be stored and is not waiting to see how it is used.
    pub fn firm_kind(&self) -> Option<Storable> {
        match self {
            Self::Number(_) | Self::Roll(_) => Some(Storable::Number),
            Self::Truth(_) => Some(Storable::Truth),
            Self::Word(_) => Some(Storable::Word),
            Self::Mixed(_) => Some(Storable::Mixed),
            Self::Holder(_) | Self::Entry(_) | Self::Never => None,
        }
    }

    /// Whether one of the two is mixed, and the other can be.
    pub fn is_mixed_with(&self, other: &Self) -> bool {
        self.firm_kind().zip(other.firm_kind()).is_some_and(|(one, other)| one.max(other) == Storable::Mixed)
    }

    /// What it remembers of its dice.
    pub fn roll(&self) -> Option<&Rc<Roll>> {
        match self {
            Self::Roll(roll) => Some(roll),
            Self::Entry(choice) => choice.roll.as_ref(),
            _ => None,
        }
    }

    pub fn is_constant(&self) -> bool {
        match self {
            Self::Entry(choice) => choice.index.reg().or(choice.number.numerator.reg()).is_none(),
            Self::Roll(roll) => roll.sum.is_ok_and(|sum| sum.numerator.constant().is_some()),
            _ => self.clone().operands_mut().iter().all(|operand| operand.constant().is_some()),
        }
    }

    /// The operands that stand for it.
    pub fn operands_mut(&mut self) -> SmallVec<[&mut Operand; 2]> {
        match self {
            Self::Number(Fraction { numerator, denominator }) => smallvec![numerator, denominator],
            Self::Truth(index)
            | Self::Mixed(Mixed { code: index, .. })
            | Self::Word(WordChoice { index, .. })
            | Self::Holder(Holder { index, .. }) => smallvec![index],
            Self::Entry(_) | Self::Roll(_) | Self::Never => smallvec![],
        }
    }

    /// Its kind, for messages.
    pub fn described(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Roll(roll) => roll.sum.map_or_else(Unsummable::described, |_| "a number"),
            Self::Truth(_) => "true or false",
            Self::Word(_) => "a word",
            Self::Mixed(_) => "sometimes a word and sometimes a number",
            Self::Holder(Holder { tier: Tier::Side, .. }) => "a side",
            Self::Holder(_) => "a combatant",
            Self::Entry(_) => "a table's cell",
            Self::Never => "nothing",
        }
    }
}

/// The kinds of value that can be stored. A table's entry of one kind can also be read as any later kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storable {
    Truth,
    Number,
    Word,
    Mixed,
}

/// An exact fraction, whose denominator is positive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fraction {
    pub numerator: Operand,
    pub denominator: Operand,
}

impl Fraction {
    pub const ZERO: Self = Self::whole(Operand::Const(0));

    pub const fn whole(numerator: Operand) -> Self {
        Self { numerator, denominator: Operand::Const(1) }
    }

    pub fn is_whole(self) -> bool {
        self.denominator == Operand::Const(1)
    }
}

impl From<Rational64> for Fraction {
    fn from(number: Rational64) -> Self {
        Self { numerator: Operand::Const(*number.numer()), denominator: Operand::Const(*number.denom()) }
    }
}

/// One of a list of words.
#[derive(Clone)]
pub struct WordChoice {
    pub index: Operand,
    pub words: Words,
    /// The list is that of an attribute, column or axis, so comparing with any other word is a slip.
    pub listed: bool,
}

impl WordChoice {
    pub fn only(word: &Word) -> Self {
        Self { index: Operand::Const(0), words: Words::new([word.clone()].into_iter().collect()), listed: false }
    }

    pub fn listed(index: Operand, words: Words) -> Self {
        Self { index, words, listed: true }
    }

    /// The word itself, if it is always the same.
    pub fn fixed(&self) -> Option<&Word> {
        self.words.get_index(self.index.constant()? as usize)
    }
}

/// A word or a whole number, as from a column that has `none` beside `2d6`.
#[derive(Clone)]
pub struct Mixed {
    /// Twice the number, or one more than twice the word's place.
    pub code: Operand,
    pub words: Words,
}

impl Mixed {
    /// The place of the word that a code stands for, or failing that, the number.
    pub fn decode(code: i64) -> Result<usize, i64> {
        if code % 2 == 0 { Err(code / 2) } else { Ok((code / 2) as usize) }
    }
}

/// What holds a stored value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tier {
    Trial,
    Side,
    /// The combatants of one kind on one side, taken together.
    Group,
    Member,
    /// The raised events that are waiting.
    Backlog,
}

/// A combatant, a side or another holder of values. Holders that get their values in the same way share a profile,
/// which is the number of a group or of a side.
#[derive(Clone)]
pub struct Holder {
    pub tier: Tier,
    /// Its element in the variables of its tier.
    pub index: Operand,
    /// The profiles that it may have: for a combatant, its groups; otherwise, the values of `index`. Ascending.
    pub profiles: SmallVec<[usize; 4]>,
    /// For a combatant picked by `if`: those that it was picked from.
    pub picked_from: Option<Rc<[Holder]>>,
}

impl Holder {
    /// The one holder that has this profile.
    pub fn fixed(tier: Tier, profile: usize) -> Self {
        Self { tier, index: Operand::Const(profile as i64), profiles: smallvec![profile], picked_from: None }
    }

    /// Whose attributes it has.
    pub fn owner(&self) -> Owner {
        if self.tier == Tier::Side { Owner::Side } else { Owner::Combatant }
    }

    pub fn member(index: Operand, groups: impl IntoIterator<Item = usize>) -> Self {
        Self { tier: Tier::Member, index, profiles: groups.into_iter().collect(), picked_from: None }
    }
}

/// One of several entries of a table.
pub struct EntryChoice {
    pub table: Arc<Table>,
    pub index: Operand,
    pub reach: Arc<Reach>,
    /// The entry as a number, with its dice rolled; 0 for a word.
    pub number: Fraction,
    /// Its dice, if any of the entries is only dice.
    pub roll: Option<Rc<Roll>>,
    /// The look-up.
    pub span: Span,
    /// What that stands for, if it is shared. A fault of the entry may be met after the shared text has been compiled.
    pub stand_in: Option<StandIn>,
}

/// Text that is compiled in place of other text like it, at which its faults should point.
#[derive(Clone)]
pub struct StandIn {
    pub spans: Arc<[Span]>,
    /// For each value of `index`, the spans that those stand for.
    pub others: Arc<[Option<Arc<[Span]>>]>,
    pub index: Operand,
}

/// The entries that a look-up may reach. Look-ups of the same ones share this, whichever cell they are in.
pub struct Reach {
    /// The entry for each value of an index; `None` where the look-up fails.
    pub positions: Vec<Option<Position>>,
    memo: Memo,
}

impl Reach {
    pub fn new(positions: impl Iterator<Item = Option<Position>>) -> Arc<Self> {
        Arc::new(Self { positions: positions.collect(), memo: Memo::default() })
    }
}

#[derive(Clone, Copy)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

impl EntryChoice {
    pub fn entry(&self, place: Position) -> &Entry {
        self.table.entry(place.row, place.column)
    }

    pub fn positions(&self) -> &[Option<Position>] {
        &self.reach.positions
    }

    /// The answer to a `question` whose `work` reads nothing but these entries.
    pub fn recall<A: Clone + Send + Sync + 'static>(&self, question: &'static str, work: impl FnOnce() -> A) -> A {
        self.reach.memo.recall(self.positions().len(), question, work)
    }

    /// What each of [`Self::positions`] holds.
    pub fn contents(&self) -> impl Iterator<Item = &Content> + '_ {
        self.positions().iter().map(|position| position.map_or(&Content::Empty, |place| &self.entry(place).content))
    }

    /// What the entries are when nothing says how they are used; `None` if none can be reached.
    pub fn kind(&self) -> Option<Storable> {
        self.recall("kind", || kind_of(self.contents()))
    }
}

/// What some entries are when nothing says how they are used.
pub fn kind_of<'t>(contents: impl Iterator<Item = &'t Content>) -> Option<Storable> {
    let mut has_counts = false;
    let kind = |content: &Content| match content {
        Content::Empty => None,
        Content::Truth(_) => Some(Storable::Truth),
        Content::Number(_) | Content::Dice(_) => Some(Storable::Number),
        Content::Word => Some(Storable::Word),
    };
    let kind = contents.inspect(|content| has_counts |= is_count(content)).filter_map(kind).max();
    if kind == Some(Storable::Word) && has_counts { Some(Storable::Mixed) } else { kind }
}

/// Whether an entry is still a number among words. A fraction there, such as half a hit die, is one more word.
pub fn is_count(content: &Content) -> bool {
    matches!(content, Content::Dice(_)) || matches!(content, Content::Number(number) if number.is_integer())
}

/// The dice of a roll, or the cards of a hand.
#[derive(Clone)]
pub struct Roll {
    pub sum: Result<Fraction, Unsummable>,
    /// The places where its dice are written, if they were rolled only as a sum. Then the rest means nothing.
    pub unopened: Vec<Span>,
    /// Its dice, in the runs that were rolled apart. Summing each run alone lets the exact engine solve it alone.
    pub parts: Vec<Vec<Share>>,
    /// How many dice it has.
    pub size: Operand,
    /// Where it is really a plain number, from another branch of an `if`.
    pub is_plain: Operand,
    /// Which cards these are, where that is known.
    pub origin: Option<Rc<Origin>>,
}

/// How some cards were come by. Cards of equal origin are the very same cards.
#[derive(PartialEq, Eq)]
pub enum Origin {
    Deck(Span),
    /// Each deal has a number of its own.
    Deal {
        number: usize,
        from: Option<Rc<Self>>,
    },
    Together(Vec<Rc<Self>>),
    Without(Rc<Self>, Rc<Self>),
}

/// So many dice of one value. A few dice are a share each, and many are a share for each face.
#[derive(Clone)]
pub struct Share {
    /// For cards, the number of their row. It is within its range even where `count` is 0.
    pub value: Value,
    pub count: Operand,
    pub deck: Option<Arc<Table>>,
}

/// Why a pool is no number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unsummable {
    Words,
    Sets,
    Cards,
}

impl Unsummable {
    pub fn described(self) -> &'static str {
        match self {
            Self::Words => "a pool of words",
            Self::Sets => "a pool of the sizes of sets",
            Self::Cards => "a hand of cards",
        }
    }
}

impl Roll {
    /// A roll, written at `span`, of which only the sum is known.
    pub fn unopened(sum: Fraction, span: &Span) -> Rc<Self> {
        let (size, is_plain) = (Operand::Const(0), Operand::Const(0));
        Rc::new(Self { sum: Ok(sum), unopened: vec![span.clone()], parts: Vec::new(), size, is_plain, origin: None })
    }

    /// Whether these cards are known to have been dealt from those of `stock`.
    pub fn is_dealt_from(&self, stock: &Self) -> bool {
        matches!(self.origin.as_deref(), Some(Origin::Deal { from: from @ Some(_), .. }) if *from == stock.origin)
    }

    /// Whether it is certain to be one die or card, of a kind that `is_fit`.
    pub fn is_single(&self, is_fit: impl Fn(&Value) -> bool) -> bool {
        self.size == Operand::Const(1) && self.shares().all(|share| is_fit(&share.value))
    }

    pub fn shares(&self) -> impl Iterator<Item = &Share> {
        self.parts.iter().flatten()
    }
}

impl Share {
    pub fn row(&self) -> Operand {
        if let Value::Number(row) = self.value { row.numerator } else { Operand::Const(0) }
    }

    pub fn new(value: Value, count: Operand) -> Self {
        Self { value, count, deck: None }
    }
}
