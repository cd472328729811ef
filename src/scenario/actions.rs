//! The `[actions]` section.

use super::{
    Action, Assignment, TARGET, Targets,
    attributes::distinct,
    events::{check_not_builtin, read_role},
    lines::LineKeys,
    order::{Layered, OrderKeys, Rule},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    document::{At, Item, Node, Read, Section, ValueKind, choice, keys},
    syntax::{Expr, ExprKind, Ident},
};

keys! {
    struct ActionKeys: "an action" {
        /// Whether `self` would take it now. `when = false` alone switches an inherited action off.
        when: Option<Expr>,
        /// An attribute or state variable that must be above 0, and that taking the action lowers by 1.
        spends: Option<Spent> = "self.potions",
        /// Whom it is aimed at: one, or all unless count or budget says less. Allies include self.
        targets: Option<At<TargetsKey>>,
        /// Which of them will do, as target.
        filter as "where": Option<At<Expr>>,
        /// The highest are picked first, and ties at random.
        priority: Option<At<Expr>>,
        /// At most this many are picked.
        count: Option<At<Expr>>,
        /// Each is picked whose cost fits what is left of this.
        budget: Option<At<Expr>>,
        /// What each target takes from the budget; 1 unless given.
        cost: Option<At<Expr>>,
        /// Values that are worked out once for all the targets, as in once.flames = "6d6".
        once: Option<Once>,
        lines: LineKeys,
        /// Whether it leaves the turn for another action or for attacks.
        free: Option<bool>,
        _order: OrderKeys,
    }
}

choice!(
    enum TargetsKey {
        Enemy = "enemy",
        Enemies = "enemies",
        Ally = "ally",
        Allies = "allies",
    }
);

struct Spent(Assignment);

struct Once(Vec<(Ident, Expr)>);

impl Read for Layered<Action> {
    const KIND: ValueKind = ActionKeys::KIND;

    fn read(item: &Item, _: &str) -> Result<Self> {
        Self::of(item)
    }
}

impl Rule for Action {
    const NOUN: &str = "action";
    const EXAMPLE: &str = "drink";

    fn whole(name: Ident, section: &Node) -> Result<Self> {
        check_not_builtin(&name)?;
        if let Some(unknown) = ActionKeys::others(section).next() {
            return Err(ActionKeys::unknown(unknown).note(match unknown.name() {
                "on" | "each" => "an action is taken on a combatant's turn; what runs on an event is an effect",
                _ => "what an action changes starts with `set.`, as in `set.target.hp`",
            }));
        }
        if let Some(targets) = section.get("targets").filter(|it| it.node.written().trim().eq_ignore_ascii_case("self"))
        {
            let fault = Diagnostic::meaning(&targets.node.span, "an action on oneself has no `targets`");
            return Err(fault.fix("remove this line, and write its changes like `set.self.hp`"));
        }
        let keys = ActionKeys::pick(section)?;
        check_picking(&keys)?;
        let targets = keys.targets.map(|targets| Targets {
            are_enemies: matches!(*targets, TargetsKey::Enemy | TargetsKey::Enemies),
            are_many: matches!(*targets, TargetsKey::Enemies | TargetsKey::Allies),
        });
        let [filter, priority, count, budget, cost] =
            [keys.filter, keys.priority, keys.count, keys.budget, keys.cost].map(|key| key.map(|key| key.value));
        let (assignments, raises) = keys.lines.into_lines();
        Ok(Self {
            name,
            when: keys.when,
            spends: keys.spends.map(|spent| spent.0),
            targets,
            filter,
            priority,
            count,
            budget,
            cost,
            once: keys.once.map_or_else(Vec::new, |once| once.0),
            assignments,
            raises,
            is_free: keys.free == Some(true),
        })
    }

    /// A section that was meant to change one key would otherwise leave an action that only wastes the turn.
    fn check_replaces(&self, earlier: &Self) -> Result<()> {
        let has_lines = |action: &Self| !action.assignments.is_empty() || !action.raises.is_empty();
        let has_less = has_lines(earlier)
            || self.spends.is_none() && earlier.spends.is_some()
            || self.targets.is_none() && earlier.targets.is_some();
        if has_lines(self) || !has_less {
            return Ok(());
        }
        let cause = format!("this replaces the whole of the action `{}`, and has no `set` or `do`", self.name.text);
        Err(Diagnostic::meaning(&self.name.span, cause)
            .labelled(&earlier.name.span, "the action that it replaces")
            .fix("copy the keys that stay the same; `when = false` alone switches it off, and `before` alone moves it"))
    }
}

/// Refuses a key that chooses among targets where it would have no say.
fn check_picking(ActionKeys { targets, filter, priority, count, budget, cost, .. }: &ActionKeys) -> Result<()> {
    let fault = |key: &At<Expr>, flaw: &str| Diagnostic::meaning(&key.key, format!("`{}` {flaw}", key.key.text()));
    if let (Some(cost), None) = (cost, budget) {
        return Err(fault(cost, "is what each target takes from a `budget`, but this action has none")
            .fix("add one, like `budget = \"2d8\"`")
            .fix("for what the action itself costs, write `spends = \"self.spells\"`"));
    }
    let Some(targets) = targets else {
        let Some(key) = [filter, priority, count, budget].into_iter().flatten().next() else { return Ok(()) };
        return Err(fault(key, "chooses among targets, but this action has none")
            .fix("add `targets = \"enemy\"`, or `\"enemies\"`, `\"ally\"` or `\"allies\"`")
            .fix("whether the action is taken goes in `when`, how often in `spends`, and its place in `before`"));
    };
    let (one, many) = match **targets {
        TargetsKey::Enemy => ("enemy", "enemies"),
        TargetsKey::Ally => ("ally", "allies"),
        TargetsKey::Enemies | TargetsKey::Allies => return Ok(()),
    };
    count.as_ref().or(budget.as_ref()).map_or(Ok(()), |key| {
        let fault = fault(key, &format!("says how many to pick, but this action is aimed at one {one}"));
        Err(fault.fix(format!("write `targets = \"{many}\"`")))
    })
}

impl Read for Spent {
    const KIND: ValueKind = ValueKind::Text;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let value = item.node.expr()?;
        let (owner, name) = match &value.kind {
            ExprKind::Name(text) => (None, Ident { text: text.clone(), span: value.span.clone() }),
            ExprKind::Attribute(owner, name) => (Some(Expr::clone(owner)), name.clone()),
            _ => {
                let fix = "to spend more than 1, write `when = \"self.points >= 3\"` and \
                           `set.self.points = \"self.points - 3\"`";
                return Err(item.expected("the attribute or state variable that goes down by 1", example).fix(fix));
            }
        };
        Ok(Self(Assignment { owner, name, value }))
    }
}

impl Read for Once {
    const KIND: ValueKind = ValueKind::Dotted(&Expr::KIND);

    fn read(item: &Item, _: &str) -> Result<Self> {
        let wanted = || {
            let fix = "for an action that can be taken only once, give it `spends`";
            item.expected_line("given a name for each value", "once.flames = \"6d6\"").fix(fix)
        };
        let value = |item: &Item| match read_role(&item.key)? {
            name if name.text == TARGET => Err(Diagnostic::meaning(&name.span, "`target` is whoever the action picks")
                .fix("choose another name for this value")),
            name => Ok((name, item.node.expr()?)),
        };
        let values: Vec<_> = item.node.section().ok_or_else(wanted)?.iter().map(value).collect::<Result<_>>()?;
        distinct(values.iter().map(|(name, _)| name))?;
        Ok(Self(values))
    }
}
