//! Tables as decks of cards, and as dice with symbols.
//!
//! Rows that agree in every column that is read are one kind of card, which the first of them stands for. So a deck
//! costs as much as it has kinds, however many rows it has.

use std::{rc::Rc, sync::Arc};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{context::Context, entries::Found, evaluator::Evaluator, shuffle::Spread};
use crate::{
    compile::{
        emit::Builder,
        slips::{Deal, Reliance},
        value::{Origin, Roll, Share, Unsummable, Value, kind_of},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Faces, Operand, Operand::Const, Pool, Test},
    scenario::{Content, Table},
    syntax::{Expr, ExprKind, Ident},
};

impl Evaluator<'_> {
    /// `deal(count, deck)` or `pick(count, deck)`
    pub(super) fn draw(&mut self, cx: Context, count: &Expr, deck: &Expr, is_deal: bool, span: &Span) -> Result<Roll> {
        let wanted = self.whole(cx, count)?;
        let wanted = self.emit.counted(wanted, limits::POOL_DICE, "cards", &count.span);
        let stock = self.stock(cx, deck)?;
        if cx.maximised {
            return Err(Diagnostic::meaning(span, "cards have no highest face for `max_roll` to give")
                .fix("ask for a column's highest, as in `max(hand.rank)`"));
        }
        self.fresh_dice(cx, span)?;
        self.store.facts.learn_opened(span);
        let needed = if is_deal { wanted } else { self.emit.code.positive(wanted) };
        // The exact engine wants a count for each kind, and a story keeps to the same form.
        let may_shuffle = is_deal && !self.emit.counts_faces && self.emit.narration.is_none();
        let shuffle = may_shuffle.then(|| self.shuffles.to_deal(self.emit.code.range(wanted).high, &stock)).flatten();
        let size = shuffle.as_ref().map_or(stock.size, |shuffle| shuffle.left(&mut self.emit.code));
        let too_few = self.emit.code.binary(Binary::Less, size, needed);
        self.emit.trap(too_few, span, &[wanted, size], |span, values| {
            Diagnostic::trial(span, format!("this takes {} cards, but there are only {}", values[0], values[1]))
                .fix("take fewer, or give the table a column `copies` that says how many there are of each row")
        });
        if !is_deal {
            let cards = self.picked(cx, wanted, &stock, span)?;
            return self.hand(cards, wanted, span);
        }
        self.deals_written += 1;
        let number = self.deals_written;
        if let Some(deck) = self.deck_named(cx, deck).and(deck.name()) {
            self.slips.trace.push(Reliance::Dealt(Deal { deck: deck.into(), span: span.clone(), number }));
        }
        let cards = match shuffle {
            Some(shuffle) => {
                let count = self.emit.code.binary(Binary::Min, wanted, size);
                self.shuffles.deal(&mut self.emit, shuffle, count, number)
            }
            None => dealt(&mut self.emit.code, wanted, &stock),
        };
        let origin = Some(Origin::Deal { number, from: stock.origin.clone() }.into());
        Ok(Roll { origin, ..self.hand(cards, wanted, span)? })
    }

    pub(super) fn hand(&mut self, cards: Vec<Share>, size: Operand, span: &Span) -> Result<Roll> {
        Ok(Roll { sum: Err(Unsummable::Cards), ..self.emit.pool(vec![cards], Some(size), span)? })
    }

    fn picked(&mut self, cx: Context, count: Operand, stock: &Roll, span: &Span) -> Result<Vec<Share>> {
        let (kinds, spread) = (Vec::from_iter(stock.shares()), Spread::new(&mut self.emit.code, stock));
        // Kinds are numbered from the last, since faces are walked from the highest.
        let numbers = self.repeated(cx, count, span, &mut |Evaluator { emit, .. }| {
            let card = emit.code.one_of(stock.size);
            let passed = spread.kind_at(emit, card);
            Ok(Value::whole(emit.code.binary(Binary::Subtract, Const(0), passed)))
        })?;
        let mut cards = Vec::new();
        for number in numbers {
            let place = self.emit.code.binary(Binary::Subtract, Const(0), number.row());
            match (place, &spread.rows) {
                (Const(place), _) => {
                    cards.extend(kinds.get(place as usize).map(|&kind| Share { count: number.count, ..kind.clone() }))
                }
                (_, Some(rows)) => {
                    let row = self.emit.code.lookup(rows.iter().copied(), place);
                    cards.push(Share { value: Value::whole(row), count: number.count, deck: kinds[0].deck.clone() });
                }
                _ => {
                    self.check_room(cx, kinds.len() as u64, span)?;
                    cards.extend((0..).zip(&kinds).map(|(own, &kind)| {
                        let is_it = self.emit.code.equals(place, own);
                        Share { count: self.emit.code.select(is_it, number.count, Const(0)), ..kind.clone() }
                    }));
                }
            }
        }
        Ok(cards)
    }

    /// The cards that an argument stands for: a whole table, what is left of one, or a hand.
    fn stock(&mut self, cx: Context, deck: &Expr) -> Result<Rc<Roll>> {
        if let Some(table) = self.deck_named(cx, deck) {
            return self.full_deck(cx, table, deck).map(Rc::new);
        }
        let is_number = matches!(deck.kind, ExprKind::Number(_));
        let hand = (!is_number).then(|| self.dice_of(cx, deck)).transpose()?;
        hand.filter(|hand| hand.sum == Err(Unsummable::Cards)).ok_or_else(|| {
            Diagnostic::meaning(&deck.span, format!("`{}` is not a table or a hand of cards", deck.span.text()))
                .fix("name a table from a file's [tables], in which each row is a card")
        })
    }

    /// The dice of the first argument of `without`, which may be a table too.
    pub(super) fn dice_or_deck(&mut self, cx: Context, expr: &Expr) -> Result<Rc<Roll>> {
        if self.deck_named(cx, expr).is_some() { self.stock(cx, expr) } else { self.dice_of(cx, expr) }
    }

    fn deck_named(&self, cx: Context, expr: &Expr) -> Option<Arc<Table>> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let is_hidden = cx.parameters.iter().any(|parameter| parameter.name == name);
        self.cell.tables.get(name.as_str()).filter(|_| !is_hidden).cloned()
    }

    fn full_deck(&mut self, cx: Context, table: Arc<Table>, Expr { span, .. }: &Expr) -> Result<Roll> {
        if let Some(key) = table.range_key() {
            let name = span.text();
            return Err(Diagnostic::meaning(
                span,
                format!("`{name}` is keyed by ranges, so its rows are not equally likely"),
            )
            .labelled(key, "this key")
            .fix(format!("to roll on it, look the roll up, as in `{name}[d100].COLUMN`"))
            .fix("for a deck, replace the ranges with a column `copies`"));
        }
        self.usage.used.insert(table.span().clone());
        // A story names the very cards.
        let read = self.store.facts.pools.columns.get(table.span()).cloned().unwrap_or_default();
        let columns: Vec<usize> =
            read.into_iter().chain(card_columns(&table).filter(|_| self.emit.narration.is_some())).collect();
        let (mut kinds, mut size) = (IndexMap::<Vec<_>, (usize, i64)>::new(), 0_i64);
        for row in 0..table.row_count() {
            let spelling = columns
                .iter()
                .map(|&column| table.entry(row, column))
                .map(|it| (matches!(it.content, Content::Empty), it.word));
            let copies = copies(&table, row)?;
            kinds.entry(spelling.collect()).or_insert((row, 0)).1 += copies;
            size += copies;
            if size > limits::DIE_SIDES {
                return Err(Diagnostic::limit(
                    span,
                    format!("this deck is past the limit of {} cards", limits::DIE_SIDES),
                )
                .fix("use fewer `copies`"));
            }
        }
        self.check_room(cx, 4 * kinds.len() as u64, span)?;
        self.usage.decks.insert(span.text().into(), size);
        // Sorted questions go from the highest down, so the deal had better do so too.
        let number = |row, column| {
            if let Content::Number(number) = table.entry(row, column).content { Some(number) } else { None }
        };
        let mut kinds: Vec<_> = kinds.into_values().filter(|&(_, copies)| copies > 0).collect();
        kinds.sort_by_cached_key(|&(row, _)| {
            std::cmp::Reverse(Vec::from_iter(columns.iter().map(|&column| number(row, column))))
        });
        let card = |(row, copies)| Share {
            value: Value::whole(Const(row as i64)),
            count: Const(copies),
            deck: Some(table.clone()),
        };
        let origin = Some(Origin::Deck(table.span().clone()).into());
        Ok(Roll { origin, ..self.hand(kinds.into_iter().map(card).collect(), Const(size), span)? })
    }

    /// `hand.column`
    pub(super) fn column_of(&mut self, cx: Context, hand: &Roll, column: &Ident, span: &Span) -> Result<Roll> {
        let mut found = FxHashMap::default();
        for table in hand.shares().filter_map(|card| card.deck.as_ref()) {
            if !found.contains_key(table.span()) {
                let name =
                    self.cell.tables.iter().find(|(_, other)| Arc::ptr_eq(other, table)).map_or("", |(name, _)| name);
                let place = table.column(&Ident { text: name.into(), span: span.clone() }, column)?;
                self.store.facts.learn_column_is_read(table.span(), place);
                found.insert(
                    table.span(),
                    (place, kind_of((0..table.row_count()).map(|row| &table.entry(row, place).content))),
                );
            }
        }
        self.replaced(cx, hand, span, |this, card| {
            let Some(table) = &card.deck else { return Ok(Value::Never) };
            let ((column, kind), rows) = (found[table.span()], this.rows_numbered(table, card.row()));
            let entry = this.entry_at(cx.silent(), table, &rows, &Found::only(column), span)?;
            this.emit.resolve_entry(entry, kind)
        })
    }

    /// Has the cards of a hand count as alike only if their rows are.
    pub(super) fn tell_cards_apart(&mut self, hand: &Roll) {
        let decks: FxHashMap<_, _> =
            hand.shares().filter_map(|card| card.deck.as_ref()).map(|deck| (deck.span(), deck)).collect();
        for (span, deck) in decks {
            card_columns(deck).for_each(|column| self.store.facts.learn_column_is_read(span, column));
        }
    }
}

/// Goes through the kinds, and deals each its share of the cards that are still to come.
fn dealt(code: &mut Builder, count: Operand, stock: &Roll) -> Vec<Share> {
    let (mut to_come, mut cards) = (code.binary(Binary::Min, count, stock.size), stock.size);
    let deal = |kind: &Share| {
        let (sides, most) = (code.binary(Binary::Max, cards, Const(1)), code.range(kind.count).high);
        let share = Pool {
            successes: Some(Test::AtMost(kind.count)),
            is_dealt: true,
            ..Pool::plain(to_come, Faces::Numbered(sides))
        };
        let count = if kind.count == cards { to_come } else { code.roll(share) };
        let count = code.binary(Binary::Min, count, Const(most));
        [to_come, cards] = [(to_come, count), (cards, kind.count)].map(|(before, gone)| {
            let after = code.binary(Binary::Subtract, before, gone);
            code.binary(Binary::Max, after, Const(0))
        });
        Share { count, ..kind.clone() }
    };
    stock.shares().map(deal).collect()
}

fn card_columns(table: &Table) -> impl Iterator<Item = usize> {
    (0..table.headers().len()).filter(|&column| table.copies_column() != Some(column))
}

fn copies(table: &Table, row: usize) -> Result<i64> {
    let Some(entry) = table.copies_column().map(|column| table.entry(row, column)) else { return Ok(1) };
    match entry.content {
        Content::Empty => Ok(1),
        Content::Number(copies) if copies.is_integer() && copies >= 0.into() => {
            Ok(copies.to_integer().min(limits::DIE_SIDES + 1))
        }
        _ => Err(Diagnostic::meaning(&entry.span, "`copies` must be a whole number, 0 or more")
            .fix("write how many there are of this row")),
    }
}
