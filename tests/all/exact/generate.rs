//! Random expressions, each as text and as a function that rolls it one die at a time.

use std::rc::Rc;

use num_rational::Rational64;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A path is not followed once its chance is below this.
const LEAST_CHANCE: f64 = 1e-9;

/// What `table[x].v` looks up, for an `x` from 0 to 3.
pub const TABLE: &str = "[tables]\ntable = \"\"\"\nk, v\n0, 5\n1-2, d3\n3, 2d2+1\n\"\"\"\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    DivisionByZero,
    TooRare,
}

/// One run through an event, in which the dice fall as dictated.
#[derive(Default)]
pub struct Event {
    /// The face, from 0, and the sides of each die thrown so far or to be thrown again.
    throws: Vec<(usize, usize)>,
    thrown: usize,
    chance: f64,
    names: [Option<i64>; 2],
    pub state: [i64; 2],
    pub steps: i64,
}

impl Event {
    fn pick(&mut self, faces: &[i64]) -> Result<i64, Stop> {
        if self.thrown == self.throws.len() {
            self.throws.push((0, faces.len()));
        }
        (self.thrown, self.chance) = (self.thrown + 1, self.chance / faces.len() as f64);
        if self.chance < LEAST_CHANCE { Err(Stop::TooRare) } else { Ok(faces[self.throws[self.thrown - 1].0]) }
    }

    fn die(&mut self, sides: i64) -> Result<i64, Stop> {
        self.pick(&(1..=sides).collect::<Vec<_>>())
    }
}

/// The result and chance of every way in which the dice of `run` can fall, unless there are more than `most`.
pub fn every_way<T>(most: usize, run: impl Fn(&mut Event) -> T) -> Option<Vec<(T, f64)>> {
    let (mut throws, mut ways) = (Vec::new(), Vec::new());
    while ways.len() < most {
        let mut event = Event { throws, chance: 1.0, ..Event::default() };
        ways.push((run(&mut event), event.chance));
        throws = event.throws;
        while throws.pop_if(|(face, sides)| *face + 1 == *sides).is_some() {}
        let Some((face, _)) = throws.last_mut() else { return Some(ways) };
        *face += 1;
    }
    None
}

/// As it is written in a modifier, and the faces that meet it.
type Condition = (&'static str, fn(i64) -> bool);

type Roll<T> = dyn Fn(&mut Event) -> Result<T, Stop>;

#[derive(Clone)]
pub struct Expression<T> {
    pub text: String,
    pub roll: Rc<Roll<T>>,
}

fn made<T>(text: String, roll: impl Fn(&mut Event) -> Result<T, Stop> + 'static) -> Expression<T> {
    Expression { text, roll: Rc::new(roll) }
}

fn joined<A: 'static, B: 'static, T>(
    [open, between, close]: [&str; 3],
    a: Expression<A>,
    b: Expression<B>,
    join: impl Fn(A, B) -> Result<T, Stop> + 'static,
) -> Expression<T> {
    made(format!("{open}{}{between}{}{close}", a.text, b.text), move |e| join((a.roll)(e)?, (b.roll)(e)?))
}

fn divided(a: i64, b: i64) -> Result<Rational64, Stop> {
    if b == 0 { Err(Stop::DivisionByZero) } else { Ok(Rational64::new(a, b)) }
}

pub struct Generator {
    random: Xoshiro256PlusPlus,
    /// The values of the names `a` and `b`.
    pub names: Vec<Expression<i64>>,
    /// Whether expressions may read `p`, `q` and `steps`, in place of rolling explosions.
    has_state: bool,
}

impl Generator {
    pub fn new(seed: u64, has_state: bool) -> Self {
        let mut generator = Self { random: Xoshiro256PlusPlus::seed_from_u64(seed), names: Vec::new(), has_state };
        generator.names = vec![generator.pool(), generator.pool()];
        generator
    }

    pub fn within(&mut self, low: i64, high: i64) -> i64 {
        low + i64::from(self.random.next_u32()) % (high - low + 1)
    }

    fn one_in(&mut self, n: i64) -> bool {
        self.within(1, n) == 1
    }

    pub fn fraction(&mut self, depth: u32) -> Expression<Rational64> {
        let top = self.whole(depth);
        if self.one_in(4) {
            return joined(["(", " / ", ")"], top, self.whole(0), divided);
        }
        made(top.text, move |e| Ok((top.roll)(e)?.into()))
    }

    pub fn whole(&mut self, depth: u32) -> Expression<i64> {
        if depth == 0 || self.one_in(8) {
            return self.leaf();
        }
        let (a, b) = (self.whole(depth - 1), self.whole(depth - 1));
        match self.within(0, 14) {
            0 | 1 => joined(["(", " + ", ")"], a, b, |a, b| Ok(a + b)),
            2 => joined(["(", " - ", ")"], a, b, |a, b| Ok(a - b)),
            3 => joined(["(", " * ", ")"], a, b, |a, b| Ok(a * b)),
            4 => joined(["(", " // ", ")"], a, b, |a, b| Ok(divided(a, b)?.floor().to_integer())),
            5 => joined(["(", " % (1 + abs(", ")))"], a, b, |a, b| Ok(a.rem_euclid(1 + b.abs()))),
            6 => joined(["min(", ", 1 + ", ")"], a, b, |a, b| Ok(a.min(1 + b))),
            7 => joined(["max(", ", -", ")"], a, b, |a, b| Ok(a.max(-b))),
            8 => joined(["nth_highest(2, ", ", 2, 1 + ", ")"], a, b, |a, b| Ok(2.clamp(a.min(1 + b), a.max(1 + b)))),
            9 => joined(["round(", " / (2 + abs(", ")))"], a, b, |a, b| {
                Ok((2 * a + 2 + b.abs()).div_euclid(4 + 2 * b.abs()))
            }),
            10 => made(format!("times(clamp({}, 0, 2), d2 * {})", a.text, b.text), move |e| {
                (0..(a.roll)(e)?.clamp(0, 2)).map(|_| Ok(e.die(2)? * (b.roll)(e)?)).sum()
            }),
            11 => made(format!("table[{} % 4].v", a.text), move |e| match (a.roll)(e)?.rem_euclid(4) {
                0 => Ok(5),
                3 => Ok(e.die(2)? + e.die(2)? + 1),
                _ => e.die(3),
            }),
            12 => made(format!("_dice(clamp({}, 0, 2), clamp({}, 1, 3))", a.text, b.text), move |e| {
                let (count, sides) = ((a.roll)(e)?.clamp(0, 2), (b.roll)(e)?.clamp(1, 3));
                (0..count).map(|_| e.die(sides)).sum()
            }),
            _ => {
                let test = self.truth(depth - 1);
                let text = format!("(if _apart({}) then {} else {})", test.text, a.text, b.text);
                made(text, move |e| if (test.roll)(e)? { (a.roll)(e) } else { (b.roll)(e) })
            }
        }
    }

    pub fn truth(&mut self, depth: u32) -> Expression<bool> {
        let (a, b, n) = (self.whole(depth), self.whole(depth.saturating_sub(1)), self.within(1, 4));
        match self.within(0, if depth == 0 { 5 } else { 7 }) {
            0 => joined(["(", " < ", ")"], a, b, |a, b| Ok(a < b)),
            1 => joined(["(", " >= ", ")"], a, b, |a, b| Ok(a >= b)),
            2 => joined(["(", " == ", ")"], a, b, |a, b| Ok(a == b)),
            3 => joined(["(not ", " != ", ")"], a, b, |a, b| Ok(a == b)),
            4 => made(format!("({} in {n}..5)", a.text), move |e| Ok((n..=5).contains(&(a.roll)(e)?))),
            5 if self.has_state || n > 1 => made(format!("one_in({n})"), move |e| Ok(e.die(n)? == 1)),
            5 => made(format!("(d40 > 9 * {})", a.text), move |e| Ok(e.die(40)? > 9 * (a.roll)(e)?)),
            kind => {
                let (a, b, is_or) = (self.truth(depth - 1), self.truth(depth - 1), kind == 6);
                // The call says that any dice which both sides test are separate rolls.
                let text = format!("(_apart({}) {} {})", a.text, if is_or { "or" } else { "and" }, b.text);
                made(text, move |e| if (a.roll)(e)? == is_or { Ok(is_or) } else { (b.roll)(e) })
            }
        }
    }

    fn leaf(&mut self) -> Expression<i64> {
        let (n, which) = (self.within(1, 3), self.within(0, 1) as usize);
        match self.within(0, if self.has_state { 11 } else { 6 }) {
            0 => made(n.to_string(), move |_| Ok(n)),
            1 | 2 => made(format!("d{}", n + 1), move |e| e.die(n + 1)),
            3 => self.pool(),
            4..=6 => {
                let value = self.names[which].roll.clone();
                made(["a", "b"][which].into(), move |e| {
                    let known = e.names[which].map_or_else(|| value(e), Ok)?;
                    Ok(*e.names[which].insert(known))
                })
            }
            7 if which == 0 => made("(steps % 2)".into(), |e| Ok(e.steps % 2)),
            7 => made("min(steps, 2)".into(), |e| Ok(e.steps.min(2))),
            _ => made(["p", "q"][which].into(), move |e| Ok(e.state[which])),
        }
    }

    /// A condition that some of the faces 1 to 3 meet, and some do not.
    fn condition(&mut self) -> Condition {
        let conditions: [Condition; 3] = [("2", |n| n == 2), ("<=1", |n| n <= 1), (">=3", |n| n >= 3)];
        conditions[self.within(0, 2) as usize]
    }

    fn pool(&mut self) -> Expression<i64> {
        let kinds: [(&str, &[i64]); 4] =
            [("3", &[1, 2, 3]), ("4", &[1, 2, 3, 4]), ("{1,2,2,7}", &[1, 2, 2, 7]), ("{-1,2,3}", &[-1, 2, 3])];
        let (sides, faces) = kinds[self.within(0, 3) as usize];
        let reroll = self.one_in(4).then(|| (["ro", "rr"][self.within(0, 1) as usize], self.condition()));
        let explode = (!self.has_state && self.one_in(4))
            .then(|| (["!", "!!", "!p"][self.within(0, 2) as usize], self.condition()));
        let count = self.within(1, if explode.is_some() || self.has_state { 2 } else { 3 }) as usize;
        let (least, most) = (self.one_in(6).then_some(2), self.one_in(6).then(|| self.within(2, 5)));
        let can_keep = explode.is_none_or(|(how, _)| how == "!!");
        let keep = (can_keep && self.one_in(2))
            .then(|| (["kh", "kl", "dh", "dl"][self.within(0, 3) as usize], self.within(1, 2) as usize));
        let successes = self.one_in(5).then(|| self.condition());
        // `cs` is refused where the numbers as written leave one die.
        let written = |n: usize| if successes.is_some() { format!("(0 + {n})") } else { n.to_string() };
        let modifiers = [
            reroll.map(|(how, (test, _))| format!("{how}{test}")),
            explode.map(|(how, (test, _))| format!("{how}{test}")),
            least.map(|n| format!("min{n}")),
            most.map(|n| format!("max{n}")),
            keep.map(|(how, n)| format!("{how}{}", written(n))),
            successes.map(|(test, _)| format!("cs{test}")),
        ];
        made(format!("{}d{sides}{}", written(count), modifiers.into_iter().flatten().collect::<String>()), move |e| {
            let mut dice = Vec::new();
            for _ in 0..count {
                let mut face = match reroll {
                    Some(("rr", (_, again))) => {
                        e.pick(&faces.iter().copied().filter(|&face| !again(face)).collect::<Vec<_>>())?
                    }
                    _ => e.pick(faces)?,
                };
                if matches!(reroll, Some(("ro", (_, again))) if again(face)) {
                    face = e.pick(faces)?;
                }
                dice.push(face);
                while let Some((how, _)) = explode.filter(|(_, (_, explodes))| explodes(face)) {
                    face = e.pick(faces)?;
                    let earlier = if how == "!!" { dice.pop().unwrap() } else { 0 };
                    dice.push(earlier + face - i64::from(how == "!p"));
                }
            }
            dice.iter_mut().for_each(|die| *die = (*die).max(least.unwrap_or(i64::MIN)).min(most.unwrap_or(i64::MAX)));
            dice.sort_unstable();
            let kept = match keep.map(|(how, n)| (how, n.min(dice.len()))) {
                Some(("kh", n)) => &dice[dice.len() - n..],
                Some(("kl", n)) => &dice[..n],
                Some(("dh", n)) => &dice[..dice.len() - n],
                Some((_, n)) => &dice[n..],
                None => &dice,
            };
            Ok(kept.iter().map(|&die| successes.map_or(die, |(_, passes)| passes(die).into())).sum())
        })
    }
}
