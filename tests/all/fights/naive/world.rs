//! All that a trial has stored.

use num_rational::Rational64;

use super::syntax::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Who {
    pub side: usize,
    pub index: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    Number(Rational64),
    Word(Name),
    Combatant(Who),
    Side(usize),
}

impl Value {
    pub fn whole(number: impl TryInto<i64>) -> Self {
        Self::Number(number.try_into().ok().unwrap().into())
    }

    pub fn number(self) -> Rational64 {
        let Self::Number(number) = self else { panic!("{self:?} is no number") };
        number
    }

    pub fn holds(self) -> bool {
        *self.number().numer() != 0
    }

    pub fn who(self) -> Who {
        let Self::Combatant(who) = self else { panic!("{self:?} is no combatant") };
        who
    }
}

/// An attribute of a combatant or side, or with no owner a state variable, by its place among those declared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub owner: Option<Value>,
    pub index: usize,
}

/// Empty until its starting value is worked out, or for as long as it follows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stored {
    pub now: Option<Value>,
    pub at_start: Option<Value>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct World {
    pub fights: usize,
    pub round: i64,
    /// In all the fights so far; or a repeat's steps.
    pub rounds: i64,
    pub is_unfinished: bool,
    /// From the moment that a fight ends until the next begins.
    pub is_settled: bool,
    pub state: Vec<Stored>,
    pub sides: [Side; 2],
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side {
    pub attributes: Vec<Stored>,
    pub members: Vec<Member>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub kind: usize,
    pub stands: bool,
    pub attributes: Vec<Stored>,
}

impl World {
    pub fn member(&mut self, who: Who) -> &mut Member {
        &mut self.sides[who.side].members[who.index]
    }

    pub fn stands(&self, who: Who) -> bool {
        self.sides[who.side].members[who.index].stands
    }

    pub fn members(&self, side: usize) -> impl Iterator<Item = Who> + use<> {
        (0..self.sides[side].members.len()).map(move |index| Who { side, index })
    }

    pub fn everyone(&self) -> impl Iterator<Item = Who> + use<> {
        self.members(0).chain(self.members(1))
    }

    pub fn standing(&self, side: usize) -> impl Iterator<Item = Who> {
        self.members(side).filter(|&who| self.stands(who))
    }

    pub fn is_beaten(&self, side: usize) -> bool {
        self.standing(side).next().is_none()
    }

    pub fn is_decided(&self) -> bool {
        self.is_beaten(0) || self.is_beaten(1)
    }

    pub fn wins(&self, side: usize) -> bool {
        !self.is_beaten(side) && self.is_beaten(1 - side)
    }

    pub fn stored(&mut self, owner: Option<Value>) -> &mut [Stored] {
        match owner {
            None => &mut self.state,
            Some(Value::Side(side)) => &mut self.sides[side].attributes,
            Some(combatant) => &mut self.member(combatant.who()).attributes,
        }
    }
}
