//! Which expressions are enough alike to share code.

use std::{rc::Rc, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    diagnostic::Span,
    syntax::{Expr, ExprKind, Pattern},
};

/// Which expressions may share code.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sharing {
    /// None. What folds away for one kind of combatant can then never be an error for another.
    Nothing,
    /// Those that are spelt alike, for a narrative that quotes them.
    Spellings,
    #[default]
    Patterns,
}

#[derive(Default)]
pub struct Alike {
    pub sharing: Sharing,
    /// Whether this pass may have shared any.
    pub is_relied_on: bool,
    /// By the address of an expression that outlives the pass.
    studied: FxHashMap<*const Expr, Rc<Studied>>,
}

pub struct Studied {
    pub pattern: Pattern,
    outline: Rc<str>,
    spelling: Rc<str>,
    /// Where a fault can point. Those of expressions that are alike correspond.
    pub spans: Arc<[Span]>,
}

/// The same for expressions that are to share code.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Likeness {
    Itself(*const Expr),
    Says(Rc<str>),
}

impl Alike {
    /// Whether kinds may share code that each would otherwise have to itself.
    pub fn may_share(&mut self) -> bool {
        self.is_relied_on = self.sharing != Sharing::Nothing;
        self.is_relied_on
    }

    /// That of each expression. No more than a `few` spellings stay apart, since fixed dice are quicker to roll.
    pub fn likenesses(&mut self, exprs: &[Option<&Expr>], few: usize) -> Vec<Option<Likeness>> {
        let is_one = exprs.iter().flatten().nth(1).is_none();
        if is_one || !self.may_share() {
            return exprs.iter().map(|expr| expr.map(|expr| Likeness::Itself(expr))).collect();
        }
        let studied = Vec::from_iter(exprs.iter().map(|expr| expr.map(|expr| self.study(expr))));
        let mut spellings = FxHashSet::default();
        let by_pattern = self.sharing == Sharing::Patterns
            && studied.iter().flatten().any(|it| spellings.insert(&it.spelling) && spellings.len() > few);
        let likeness = |it: &Rc<Studied>| Likeness::Says(if by_pattern { &it.outline } else { &it.spelling }.clone());
        studied.iter().map(|it| it.as_ref().map(likeness)).collect()
    }

    pub fn study(&mut self, expr: &Expr) -> Rc<Studied> {
        let study = || {
            let pattern = Pattern::of(expr);
            let row =
                |part: &Expr| if let ExprKind::Lookup(it) = &part.kind { Some(it.row.span.clone()) } else { None };
            let spans = expr.parts().map(|part| part.span.clone()).chain(expr.parts().filter_map(row)).collect();
            // A name's meaning can depend on the file. That goes by its name, as a table's cell may be a source by itself.
            let file = expr.span.source();
            let outline = format!("{:?}{}", (file.name(), file.is_builtin()), pattern.outline);
            let spelling = format!("{outline}{:?}{}", pattern.numbers, expr.span.text()).into();
            Rc::new(Studied { outline: outline.into(), spelling, spans, pattern })
        };
        self.studied.entry(expr).or_insert_with(study).clone()
    }
}
