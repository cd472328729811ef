//! Writing one piece of code for many expressions that differ only in their numbers.
//!
//! An index says which expression applies. The first is compiled, with each number looked up by that index, so the
//! code does not grow with how many there are. Its faults are pointed at the text of the one that applies.

use super::{
    context::{Binding, Context},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::Emits,
        value::{StandIn, Value},
    },
    diagnostic::Result,
    model::Operand,
    syntax::{Expr, Pattern},
};

impl Evaluator<'_> {
    /// Has `write` compile the `index`th of `exprs`, which have one likeness. Where there is none, any will do.
    pub(super) fn one_of_alike(
        &mut self,
        cx: Context,
        exprs: &[Option<&Expr>],
        index: Operand,
        write: impl FnOnce(&mut Self, Context, &Expr) -> Result<Value>,
    ) -> Result<Value> {
        let Some(&first) = exprs.iter().flatten().next() else { return Ok(Value::Never) };
        if exprs.iter().flatten().all(|&other| std::ptr::eq(other, first)) {
            return write(self, cx, first);
        }
        let studied = Vec::from_iter(exprs.iter().map(|expr| expr.map(|expr| self.alike.study(expr))));
        let first = self.alike.study(first);
        let gaps = Vec::from_iter((0..first.pattern.numbers.len()).map(Pattern::gap));
        let mut parameters = Vec::new();
        for (place, gap) in gaps.iter().enumerate() {
            let numbers = studied.iter().map(|it| it.as_ref().map(|it| it.pattern.numbers[place]));
            let number = Value::whole(self.emit.code.lookup_some(numbers, index));
            parameters.push(Binding { is_from_start: true, ..Binding::builtin(gap, number) });
        }
        // Last, since they may hold the gaps of an expression that this is within.
        parameters.extend_from_slice(cx.parameters);
        let others = studied.iter().map(|it| it.as_ref().map(|it| it.spans.clone())).collect();
        self.standing_in(StandIn { spans: first.spans.clone(), others, index }, |this| {
            write(this, Context { parameters: &parameters, ..cx }, &first.pattern.template)
        })
    }
}
