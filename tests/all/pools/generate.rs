//! Random expressions about pools, each with the chances of what it gives.

use std::rc::Rc;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    chances::Chances,
    naive::{self, Card, Dice, Die, sorted, together},
};

const COLOURS: [&str; 3] = ["red", "green", "blue"];
const POOLS: [&str; 2] = ["left", "right"];
const HANDS: [&str; 3] = ["hand", "later", "drawn"];

/// What the names hold in one event.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    /// From 1 to 3: a constant, a state variable or an attribute.
    level: i64,
    few: i64,
    pools: [Dice; 2],
    hands: [Vec<Card>; 3],
    die: i64,
}

type BruteForce<T> = dyn Fn(&Scope) -> Chances<T>;

#[derive(Clone)]
pub struct Term<T> {
    pub text: String,
    pub chances: Rc<BruteForce<T>>,
}

impl<T: Ord + Clone + 'static> Term<T> {
    fn new(text: impl Into<String>, chances: impl Fn(&Scope) -> Chances<T> + 'static) -> Self {
        Self { text: text.into(), chances: Rc::new(chances) }
    }

    fn known(text: impl Into<String>, value: impl Fn(&Scope) -> T + 'static) -> Self {
        Self::new(text, move |scope| Chances::certain(value(scope)))
    }

    /// `$` in the `form` stands for its text.
    fn map<U: Ord + Clone + 'static>(self, form: &str, change: impl Fn(&T) -> U + 'static) -> Term<U> {
        Term::new(form.replace('$', &self.text), move |scope| (self.chances)(scope).map(&change))
    }

    /// `$` stands for its text, and `£` for the other's.
    fn and<U, V>(self, other: Term<U>, form: &str, join: impl Fn(&T, &U) -> V + 'static) -> Term<V>
    where
        U: Ord + Clone + 'static,
        V: Ord + Clone + 'static,
    {
        let text = form.replace('$', &self.text).replace('£', &other.text);
        Term::new(text, move |scope| (self.chances)(scope).and(&(other.chances)(scope), &join))
    }

    fn chosen(test: Term<bool>, one: Self, other: Self) -> Self {
        let text = format!("(if {} then {} else {})", test.text, one.text, other.text);
        Self::new(text, move |scope| {
            (test.chances)(scope).then(|&holds| (if holds { &one } else { &other }.chances)(scope))
        })
    }
}

fn constant(number: i64) -> Term<i64> {
    Term::known(number.to_string(), move |_| number)
}

fn sum(dice: &Dice) -> i64 {
    dice.iter().sum()
}

fn count(dice: &Dice, counts: impl Fn(i64) -> bool) -> i64 {
    dice.iter().filter(|&&die| counts(die)).count() as i64
}

pub struct Generator {
    random: Xoshiro256PlusPlus,
    /// How many of the named pools may be read, and whether `die` may.
    named: usize,
    has_die: bool,
    has_cards: bool,
    pools: Vec<Term<Dice>>,
    /// The rows of `deck` and `spare`, each with its copies.
    decks: [Vec<(Card, i64)>; 2],
    hand_sizes: Vec<Term<i64>>,
    /// What each row of `kit` holds.
    cells: Vec<Term<Dice>>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let (random, (pools, decks, hand_sizes, cells)) = (Xoshiro256PlusPlus::seed_from_u64(seed), Default::default());
        let mut this = Self { random, named: 0, has_die: false, has_cards: false, pools, decks, hand_sizes, cells };
        this.has_cards = this.one_in(3);
        for deck in 0..2 {
            for row in 0..this.within(3, 4) {
                let card = [this.within(-1, 4), row % 3, this.within(0, 1)];
                let copies = if row < 3 { this.within(2, 3) } else { this.within(0, 1) };
                this.decks[deck].push((card, if deck == 0 { copies } else { 1 }));
            }
        }
        this.hand_sizes = (0..3).map(|_| this.amount()).collect();
        this.cells = (1..=3).map(|count| this.dice(constant(count), false)).collect();
        for named in 1..=2 {
            let depth = this.within(0, 1) as u32;
            let pool = this.pool(depth);
            this.pools.push(pool);
            this.named = named;
        }
        this
    }

    /// The tables and definitions, with `level` as this expression. More definitions may follow.
    pub fn rules(&self, level: &str) -> String {
        let row = |&([value, colour, lucky], copies): &(Card, i64), has_copies: bool| {
            let copies = if has_copies { format!(", {copies}") } else { String::new() };
            format!("{value}, {}, {}{copies}\n", COLOURS[colour as usize], ["no", "yes"][lucky as usize])
        };
        let [deck, spare] = [0, 1].map(|deck| String::from_iter(self.decks[deck].iter().map(|it| row(it, deck == 0))));
        let kit = String::from_iter(self.cells.iter().zip(1..).map(|(cell, key)| format!("{key}, {}\n", cell.text)));
        let [left, right] = [0, 1].map(|pool| &self.pools[pool].text);
        let [hand, later, drawn] = [0, 1, 2].map(|hand| &self.hand_sizes[hand].text);
        format!(
            "[tables]\ndeck = '''\nvalue, colour, lucky, copies\n{deck}'''\nspare = '''\nvalue, colour, lucky\n{spare}'''\n\
             kit = '''\nkey, dice\n{kit}'''\n\
             [define]\nlevel = \"{level}\"\nfew = \"d3 - 1\"\nleft = \"{left}\"\nright = \"{right}\"\n\
             hand = \"deal({hand}, deck)\"\nlater = \"deal({later}, without(deck, hand))\"\ndrawn = \"pick({drawn}, spare)\"\n\
             'same(r)' = 'r'\n'spread(r)' = 'max(r) - min(r)'\n'mark(face, least)' = 'if face >= least then face else d2'\n\
             _all = 'level + few + left + right + later.value + drawn.value + same(1) + spread(d2) + mark(1, 1) + kit[1].dice'\n"
        )
    }

    /// The chances of `observe` in an event in which these texts are worked out.
    pub fn event<T: Ord + Clone>(&self, level: i64, texts: &str, observe: impl Fn(&Scope) -> Chances<T>) -> Chances<T> {
        // Only the names that are read are rolled, as the others would multiply the work.
        let mut read = texts.to_owned();
        for (name, pool) in POOLS.iter().zip(&self.pools).rev() {
            read += if read.contains(name) { &pool.text } else { "" };
        }
        read += if read.contains("later") { " hand" } else { "" };
        for (name, size) in HANDS.iter().zip(&self.hand_sizes) {
            read += if read.contains(name) { &size.text } else { "" };
        }
        let few = Chances::one_of(0..if read.contains("few") { 3 } else { 1 });
        let mut scopes = few.map(|&few| Scope { level, few, ..Scope::default() });
        let cards = |deck: usize| {
            Vec::from_iter(self.decks[deck].iter().flat_map(|&(card, copies)| vec![card; copies as usize]))
        };
        for hand in (0..3).filter(|&hand| read.contains(HANDS[hand])) {
            scopes = scopes.then(|scope| {
                let from = if hand == 2 { cards(1) } else { naive::without(&cards(0), &scope.hands[0]) };
                (self.hand_sizes[hand].chances)(scope).then(|&size| naive::draw(size, &from, hand == 2)).map(|dealt| {
                    let mut scope = scope.clone();
                    scope.hands[hand] = dealt.clone();
                    scope
                })
            });
        }
        for pool in (0..2).filter(|&pool| read.contains(POOLS[pool])) {
            scopes = scopes.then(|scope| {
                (self.pools[pool].chances)(scope).map(|dice| {
                    let mut scope = scope.clone();
                    scope.pools[pool] = dice.clone();
                    scope
                })
            });
        }
        scopes.then(observe)
    }

    pub fn within(&mut self, low: i64, high: i64) -> i64 {
        low + i64::from(self.random.next_u32()) % (high - low + 1)
    }

    fn one_in(&mut self, odds: i64) -> bool {
        self.within(1, odds) == 1
    }

    fn any<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0, choices.len() as i64 - 1) as usize]
    }

    /// From 0 to 3, with no dice written in place.
    fn amount(&mut self) -> Term<i64> {
        match self.within(0, 7) {
            0 => Term::known("few", |scope| scope.few),
            1 | 2 => Term::known("level", |scope| scope.level),
            _ => constant(self.any(&[0, 1, 1, 2, 2, 2, 3, 3])),
        }
    }

    /// A condition on a face, which some faces meet and some do not.
    fn condition(&mut self, faces: &[i64], is_one_face: bool) -> (String, Vec<i64>) {
        let (low, high) = (faces[0], faces[faces.len() - 1]);
        let (sign, face) = match self.within(0, if is_one_face { 0 } else { 2 }) {
            0 => ("", self.any(faces)),
            1 => ("<=", self.within(low, high - 1).min(low + 1)),
            _ => (">=", self.within(low + 1, high).max(high - 1)),
        };
        let meets = |own: &i64| *own == face || sign == "<=" && *own < face || sign == ">=" && *own > face;
        let mut met = Vec::from_iter(faces.iter().copied().filter(meets));
        met.dedup();
        (if face < 0 { format!("{sign}({face})") } else { format!("{sign}{face}") }, met)
    }

    /// Dice in the notation. Those for a table's cell are plain enough to hold no comma and no name.
    fn dice(&mut self, count: Term<i64>, is_in_place: bool) -> Term<Dice> {
        let (mut text, faces) = match self.within(0, if is_in_place { 9 } else { 5 }) {
            6 => ("dF".into(), vec![-1, 0, 1]),
            7 => ("d{1,1,2,5}".into(), vec![1, 1, 2, 5]),
            8 => ("d{-2..1}".into(), vec![-2, -1, 0, 1]),
            9 => ("d{2..4}".into(), vec![2, 3, 4]),
            _ => {
                let sides = self.any(&[2, 3, 3, 4, 4, 6]);
                (format!("d{sides}"), Vec::from_iter(1..=sides))
            }
        };
        let mut die = Die { faces: faces.clone(), ..Die::default() };
        if self.one_in(6) {
            let (letters, (condition, on)) = (self.any(&["ro", "rr"]), self.condition(&faces, false));
            (text, die.reroll) = (text + letters + &condition, Some((letters, on)));
        }
        if self.one_in(6) {
            let marks = self.any(&["!", "!!", "!p", "!o", "!o"]);
            let (condition, on) = match self.one_in(2) {
                true => self.condition(&faces, marks != "!o"),
                false => (String::new(), vec![faces[faces.len() - 1]]),
            };
            (text, die.explode) = (text + marks + &condition, Some((marks, on)));
        }
        (die.min, die.max) = (self.one_in(10).then_some(2), self.one_in(10).then_some(3));
        text.extend(die.min.map(|_| "min2").into_iter().chain(die.max.map(|_| "max3")));
        let may_keep = die.explode.as_ref().is_none_or(|&(marks, _)| marks == "!!");
        let text = if count.text.parse::<u32>().is_ok() {
            count.text.clone() + &text
        } else {
            format!("({}){text}", count.text)
        };
        let all = Term::new(text, move |scope| {
            let one = die.roll();
            (count.chances)(scope).then(|&count| together(vec![one.clone(); count as usize]))
        });
        if !may_keep || !self.one_in(4) {
            return all;
        }
        let kept = if is_in_place { self.amount() } else { constant(1) };
        let kept = if kept.text.len() > 1 { kept.map("($)", |&kept| kept) } else { kept };
        let len = |dice: &Dice| dice.len() as i64;
        match self.within(0, 4) {
            0 => all.and(kept, "$kh£", |dice, &kept| naive::highest(kept, dice)),
            1 => all.and(kept, "$kl£", |dice, &kept| naive::lowest(kept, dice)),
            2 => all.and(kept, "$dh£", move |dice, &dropped| naive::lowest(len(dice) - dropped, dice)),
            3 => all.and(kept, "$dl£", move |dice, &dropped| naive::highest(len(dice) - dropped, dice)),
            _ => all.and(kept, "$dh1dl£", move |dice, &dropped| {
                naive::highest(len(dice) - 1 - dropped, &naive::lowest(len(dice) - 1, dice))
            }),
        }
    }

    /// A column of a hand, or of several joined.
    fn column(&mut self, column: usize) -> Term<Dice> {
        let hands: &[usize] = self.any(&[&[0][..], &[0], &[1], &[2], &[0, 1], &[0, 2]]);
        let names = Vec::from_iter(hands.iter().map(|&hand| HANDS[hand])).join(", ");
        let owner = if hands.len() > 1 { format!("pool({names})") } else { names };
        Term::known(format!("{owner}.{}", ["value", "colour", "lucky"][column]), move |scope| {
            sorted(hands.iter().flat_map(|&hand| &scope.hands[hand]).map(|card| card[column]))
        })
    }

    fn simple_pool(&mut self) -> Term<Dice> {
        match self.within(0, 9) {
            0..=4 if self.named > 0 => {
                let pool = self.within(0, self.named as i64 - 1) as usize;
                Term::known(POOLS[pool], move |scope| scope.pools[pool].clone())
            }
            5 if self.has_cards => Term::known("each(hand, die.value + 2 * die.lucky)", |scope| {
                sorted(scope.hands[0].iter().map(|[value, _, lucky]| value + 2 * lucky))
            }),
            6 | 7 if self.has_cards => self.column(0),
            8 => {
                let (key, cells) = (self.any(&["level", "d3", "2"]), self.cells.clone());
                Term::new(format!("kit[{key}].dice"), move |scope| {
                    let keys = if key == "d3" {
                        1..=3
                    } else if key == "2" {
                        2..=2
                    } else {
                        scope.level..=scope.level
                    };
                    Chances::one_of(keys).then(|&key| (cells[key as usize - 1].chances)(scope))
                })
            }
            _ => {
                let count = match self.within(0, 5) {
                    0 => Term::new("d3", |_| Chances::one_of(1..=3)),
                    1 | 2 => self.amount(),
                    _ => constant(self.within(2, 4)),
                };
                self.dice(count, true)
            }
        }
    }

    /// A pool that is also its sum.
    fn pool(&mut self, depth: u32) -> Term<Dice> {
        let Some(less) = depth.checked_sub(1) else { return self.simple_pool() };
        match self.within(0, 11) {
            0 => self.amount().and(self.any_pool(less), "highest($, £)", |&kept, dice| naive::highest(kept, dice)),
            1 => self.amount().and(self.any_pool(less), "lowest($, £)", |&kept, dice| naive::lowest(kept, dice)),
            2 | 3 => {
                self.pool(less).and(self.dice_or_die(less), "pool($, £)", |a, b| sorted(a.iter().chain(b).copied()))
            }
            4 | 5 => self.pool(less).and(self.dice_or_die(less), "without($, £)", |a, b| naive::without(a, b)),
            6 | 7 => {
                let (pool, had_die) = (self.any_pool(less), std::mem::replace(&mut self.has_die, true));
                let body = self.for_each_die(less);
                self.has_die = had_die;
                Self::each(pool, body)
            }
            8 => {
                let (count, value) = (self.amount(), self.number_or_sum(less.min(1)));
                // Repeating a name alone is refused.
                let coin = Term::new("d2", |_| Chances::one_of(1..=2));
                let value =
                    if self.named > 0 && !self.one_in(3) { value.and(coin, "$ + £", |a, b| a + b) } else { value };
                Term::new(format!("times({}, {})", count.text, value.text), move |scope| {
                    let one = (value.chances)(scope).map(|&value| vec![value]);
                    (count.chances)(scope).then(|&count| together(vec![one.clone(); count as usize]))
                })
            }
            9 => Term::chosen(self.truth(less), self.pool(less), self.pool(less)),
            10 => self.pool(less).map("same($)", Dice::clone),
            _ => self.simple_pool(),
        }
    }

    fn each(pool: Term<Dice>, body: Term<i64>) -> Term<Dice> {
        Term::new(format!("each({}, {})", pool.text, body.text), move |scope| {
            let replaced = |&die: &i64| (body.chances)(&Scope { die, ..scope.clone() }).map(|&value| vec![value]);
            (pool.chances)(scope).then(|dice| together(dice.iter().map(replaced)))
        })
    }

    fn for_each_die(&mut self, depth: u32) -> Term<i64> {
        let (die, face) = (Term::known("die", |scope| scope.die), self.within(1, 3));
        match self.within(0, 5) {
            0 => die.map("die % 2", |die| die.rem_euclid(2)),
            1 => die.map("4 - die", |die| 4 - die),
            2 => Term::new(format!("mark(die, {face})"), move |scope| {
                Chances::one_of(if scope.die >= face { scope.die..=scope.die } else { 1..=2 })
            }),
            3 => {
                let is_met = die.clone().map(&format!("die == {face}"), move |&die| die == face);
                Term::chosen(is_met, self.number_or_sum(0), die)
            }
            _ => self.number(depth.min(1)).and(die, "$ + die", |a, b| a + b),
        }
    }

    /// A pool that may be only asked about its dice.
    fn any_pool(&mut self, depth: u32) -> Term<Dice> {
        match self.within(0, 11) {
            0 | 1 => self.pool(depth).map("sets($)", |dice| naive::sets(dice)),
            2 if self.has_cards => self.column(1).map("sets($)", |dice| naive::sets(dice)),
            _ => self.pool(depth),
        }
    }

    fn dice_or_die(&mut self, depth: u32) -> Term<Dice> {
        if self.one_in(4) { self.number(depth).map("$", |&die| vec![die]) } else { self.pool(depth) }
    }

    pub fn number_or_sum(&mut self, depth: u32) -> Term<i64> {
        if self.one_in(4) { self.pool(depth).map("$", sum) } else { self.number(depth) }
    }

    /// A plain number, which has no dice.
    fn number(&mut self, depth: u32) -> Term<i64> {
        let Some(less) = depth.checked_sub(1) else {
            return if self.has_die && self.one_in(2) { Term::known("die", |scope| scope.die) } else { self.amount() };
        };
        let (face, place) =
            (self.within(0, 3), |dice: &Dice, place: i64| dice.get(place as usize).copied().unwrap_or(0));
        match self.within(0, 19) {
            0 => self.any_pool(less).map("count($)", |dice| dice.len() as i64),
            1 | 2 => {
                self.any_pool(less).and(self.number(less), "count($, £)", |dice, &face| count(dice, |die| die == face))
            }
            3 => self
                .any_pool(less)
                .and(self.amount(), "count($, £..4)", |dice, &low| count(dice, |die| low <= die && die <= 4)),
            4 => self
                .any_pool(less)
                .and(self.amount(), "count($, [1, £])", |dice, &face| count(dice, |die| die == 1 || die == face)),
            5 => self.any_pool(less).map("max($)", move |dice| place(dice, 0)),
            6 => self.any_pool(less).map("min($)", |dice| dice.last().copied().unwrap_or(0)),
            7 => {
                self.amount().and(self.any_pool(less), "nth_highest($ + 1, £)", move |&above, dice| place(dice, above))
            }
            8 => self.any_pool(less).map("straight($)", |dice| naive::straight(dice)),
            9 | 10 => self.any_pool(less).and(self.any_pool(less), "beats($, £)", |a, b| naive::beats(a, b)),
            11 => self.any_pool(less).map("spread($)", move |dice| place(dice, 0) - dice.last().unwrap_or(&0)),
            12 => self.pool(less).and(self.number_or_sum(less), "($ + £)", |dice, other| sum(dice) + other),
            13 => self.pool(less).and(self.pool(less), "max($, £)", |a, b| sum(a).max(sum(b))),
            14 => Term::chosen(self.truth(less), self.number(depth), self.number(less)),
            15 => {
                let is_high = Term::known(format!("die > {face}"), move |scope| i64::from(scope.die > face));
                let tests = Self::each(self.any_pool(less), is_high);
                if self.one_in(2) {
                    tests.map("($ + 0)", sum)
                } else {
                    tests.map("count($, 0)", |dice| count(dice, |die| die == 0))
                }
            }
            16 | 17 if self.has_cards => match self.within(0, 2) {
                0 => self.column(2).map("($ + 0)", sum),
                colour => self.column(1).map(&format!("count($, '{}')", COLOURS[colour as usize]), move |dice| {
                    count(dice, |die| die == colour)
                }),
            },
            16 => {
                let counted = self.dice(constant(4), false);
                let is_one_die = counted.text.contains('k');
                let form = if is_one_die { "count($, 2..999)" } else { "$cs>=2" };
                counted.map(form, |dice| count(dice, |die| die >= 2))
            }
            _ => self.number(depth).and(self.number(depth), "(5 * $ + £)", |a, b| 5 * a + b),
        }
    }

    pub fn truth(&mut self, depth: u32) -> Term<bool> {
        let (value, limit) = (self.number_or_sum(depth.max(1)), self.within(1, 3));
        match self.within(0, 2) {
            0 => value.map(&format!("$ >= {limit}"), move |&value| value >= limit),
            1 => value.map("$ % 2 == 0", |value| value % 2 == 0),
            _ => value.and(self.number_or_sum(depth), "$ > £", |a, b| a > b),
        }
    }
}
