//! Cards that are dealt one at a time, which is how the simulator is given a small hand from a deck of many kinds.
//!
//! Each card is drawn as a place among those that are left. Going back through the earlier draws, and stepping over each
//! that is not beyond it, turns that into a place in the whole stock (the draws are a Lehmer code). So `n` cards cost `n`
//! dice and about `n²` operations, however large the deck.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;

use crate::{
    compile::{
        emit::{Builder, Emitter},
        value::{Origin, Roll, Share, Value},
    },
    model::{Binary, Op, Operand, Operand::Const},
};

/// A stock's kinds of card, laid end to end.
pub(super) struct Spread {
    /// The last place of each kind but the last.
    ends: Vec<Operand>,
    /// The first place of each kind but the first, if those are fixed.
    starts: Option<Arc<[i64]>>,
    /// Each kind's row, if those are fixed and of one table.
    pub rows: Option<Vec<i64>>,
}

impl Spread {
    pub fn new(code: &mut Builder, stock: &Roll) -> Self {
        let mut through = Const(0);
        let mut ends = Vec::from_iter(stock.shares().map(|kind| {
            through = code.binary(Binary::Add, through, kind.count);
            through
        }));
        ends.pop();
        let starts = ends.iter().map(|end| Some(end.constant()? + 1)).collect();
        Self { ends, starts, rows: fixed_rows(stock) }
    }

    /// The kind, from 0, of the card at a `place`, from 1.
    pub fn kind_at(&self, emit: &mut Emitter, place: Operand) -> Operand {
        match &self.starts {
            Some(starts) => emit.code.compute(Op::Bucket(starts.clone(), place)),
            None => {
                emit.sum_by_parts(std::slice::from_ref(&self.ends), |code, &end| code.binary(Binary::Less, end, place))
            }
        }
    }
}

fn fixed_rows(stock: &Roll) -> Option<Vec<i64>> {
    stock.shares().map(|kind| kind.row().constant().filter(|_| stock.parts.len() == 1)).collect()
}

/// A stock, and all that has been dealt from it.
#[derive(Clone)]
pub(super) struct Shuffle {
    stock: Rc<Roll>,
    /// The numbers of the deals, ascending.
    deals: Vec<usize>,
    draws: Vec<Operand>,
}

/// Each deal's shuffle as it left it, by the deal's number.
#[derive(Default)]
pub(super) struct Shuffles(FxHashMap<usize, Shuffle>);

impl Shuffles {
    /// The shuffle from which to deal up to `most` cards of `stock`, if one at a time is the quicker way.
    pub fn to_deal(&self, most: i64, stock: &Rc<Roll>) -> Option<Shuffle> {
        /// With fewer kinds, dealing each its share takes no more dice.
        const FEWEST_KINDS: usize = 3;
        /// So many cards may always be dealt singly, and so many if there are as many kinds.
        const SMALL_HAND: [i64; 2] = [16, 64];
        let fresh = || Shuffle { stock: stock.clone(), deals: Vec::new(), draws: Vec::new() };
        let shuffle = stock.origin.as_deref().and_then(|origin| self.leaving(origin)).cloned().unwrap_or_else(fresh);
        let kinds = fixed_rows(&shuffle.stock)?.len();
        let is_small = most <= (kinds as i64).clamp(SMALL_HAND[0], SMALL_HAND[1]);
        (kinds >= FEWEST_KINDS && is_small).then_some(shuffle)
    }

    /// The shuffle that has just these cards left.
    fn leaving(&self, mut cards: &Origin) -> Option<&Shuffle> {
        let mut gone = Vec::new();
        while let Origin::Without(from, taken) = cards {
            let hands = if let Origin::Together(hands) = &**taken { hands } else { std::slice::from_ref(taken) };
            for hand in hands {
                let Origin::Deal { number, .. } = **hand else { return None };
                gone.insert(gone.partition_point(|&earlier| earlier < number), number);
            }
            let latest = self.0.get(gone.last()?)?;
            if latest.deals == gone && latest.stock.origin.as_ref() == Some(from) {
                return Some(latest);
            }
            cards = from;
        }
        None
    }

    /// Makes the deal of this `number`. There are at least `count` cards left.
    pub fn deal(&mut self, emit: &mut Emitter, mut shuffle: Shuffle, count: Operand, number: usize) -> Vec<Share> {
        let (spread, mut cards) = (Spread::new(&mut emit.code, &shuffle.stock), Vec::new());
        let deck = shuffle.stock.shares().next().and_then(|kind| kind.deck.clone());
        for earlier in 0..emit.code.range(count).high {
            let left = shuffle.left(&mut emit.code);
            let code = &mut emit.code;
            let draw = code.one_of(left);
            let place = shuffle.draws.iter().rev().fold(draw, |place, &before| {
                let steps_over = code.binary(Binary::AtMost, before, place);
                code.binary(Binary::Add, place, steps_over)
            });
            shuffle.draws.push(draw);
            let kind = spread.kind_at(emit, place);
            let row = emit.code.lookup(spread.rows.iter().flatten().copied(), kind);
            let count = emit.code.binary(Binary::Less, Const(earlier), count);
            cards.push(Share { value: Value::whole(row), count, deck: deck.clone() });
        }
        // Where the number of cards is rolled, the last draws may not have been taken.
        if count.constant().is_some() {
            shuffle.deals.push(number);
            self.0.insert(number, shuffle);
        }
        cards
    }
}

impl Shuffle {
    /// How many cards are left.
    pub fn left(&self, code: &mut Builder) -> Operand {
        code.add(self.stock.size, -(self.draws.len() as i64))
    }
}
