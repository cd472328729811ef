//! What the compiler declares about a model, and what the exact engine makes of it.

use oddsmith::internals::{
    compile::Options,
    exact::{self, Budget},
    model::{
        Binary, Faces, Family, Lifetime, Measured, Membership, Model, Op, Operand, Pool, Range, Statement, Variable,
        verify,
    },
};

use super::{analysis, assert_figures, model_of};

fn compiled(rules: &str, measure: &str) -> Model {
    model_of(&analysis(rules, &[measure]), Options::Optimised).unwrap_or_else(|fault| panic!("{fault}"))
}

/// Two heroes and three rats, with some `more` lines under `[define]`.
fn fight(damage: &str, more: &str) -> String {
    format!(
        "attributes.hp = 3\n[combatants.hero]\n[combatants.rat]\n[fight]\nparty = {{ hero = 2 }}\nfoes = {{ rat = 3 }}\n\
         [effects.wound]\non = \"attack\"\nset.defender.hp = \"defender.hp - {damage}\"\n\
         [define]\n\"out(c)\" = \"c.hp <= 0\"\n{more}\n"
    )
}

/// A repeat that changes `gold` in each of its steps, of which there are a million on average.
fn hoard(change: &str) -> String {
    format!(
        "[state]\ngold = 0\ndone = false\n[effects.find]\non = \"step\"\nset.gold = \"{change}\"\n\
         set.done = \"one_in(1000000)\"\n[repeat]\nuntil = \"done\"\n"
    )
}

#[test]
fn a_fight_declares_its_members() {
    let model = compiled(&fight("d4", ""), "chance(party.wins)");
    let declared = |membership| model.variables.iter().filter(|it| it.membership == Some(membership)).count();
    assert_eq!([Membership::Presence, Membership::Field].map(declared), [1, 1]);
    assert!(model.families.iter().map(|family| family.members.clone()).eq([0..2, 2..5]));
}

#[test]
fn an_accumulator_is_only_added_to() {
    for (change, expected) in [
        ("gold + d6", true),
        ("d4 + gold + d6 - 2", true),
        ("if d2 == 1 then gold + d6 else gold", true),
        ("gold + d6 - 2", false),
        ("gold + gold + 1", false),
        ("gold + 1 + min(gold, 3)", false),
        ("gold + 1 + times(2, d2 * min(gold, 3))", false),
        ("if d2 == 1 then gold + d6 else 0", false),
    ] {
        let variables = compiled(&hoard(change), "mean(gold)").variables;
        assert_eq!(variables.iter().any(|variable| variable.is_accumulator), expected, "{change}");
    }
    assert_figures(&hoard("if d2 == 1 then gold + d6 else gold"), &[("mean(gold)", 1.75e6)]);
}

#[test]
fn the_overflow_of_an_unread_count_is_not_looked_for() {
    assert_figures(&hoard("gold + d6 - 4"), &[("mean(steps)", 1e6)]);
    let doubling = exact::solve(&compiled(&hoard("2 * gold + 1"), "mean(steps)"), Budget::ALONE, &Default::default());
    assert!(doubling.unwrap_err().to_string().contains("overflow"));
}

#[test]
fn a_member_that_returns_has_its_fields() {
    // The first of three members leaves with a field of 1 to 4 as the trial starts. It returns in the first step, and in
    // the second its field becomes the total.
    let mut model =
        compiled("[state]\nx = 0\n[effects.e]\non = \"step\"\nset.x = \"d4\"\n[repeat]\nlimit = 2", "mean(x)");
    let total = model.variables.indices().next().unwrap();
    let [presence, field] = [(Membership::Presence, 1), (Membership::Field, 4)].map(|(membership, most)| {
        let variable = Variable::new(3, Range::new(0, most), Lifetime::Trial);
        model.variables.push(Variable { membership: Some(membership), ..variable })
    });
    model.families = vec![Family { members: 0..3, are_anonymous: false, is_full: true }];
    let [rolled, present, held, shown] = [4, 1, 4, 4].map(|most| model.registers.push(Range::new(0, most)));
    let [zero, one, four] = [0, 1, 4].map(Operand::Const);
    let store = |variable, value| Statement::Store { variable, index: zero, value };
    let chain = model.chain.as_mut().unwrap();
    chain.start.extend([
        Statement::Let(rolled, Op::Roll(Box::new(Pool::plain(one, Faces::Numbered(four))))),
        store(field, Operand::Reg(rolled)),
        store(presence, zero),
    ]);
    chain.step = vec![
        Statement::Let(present, Op::Load(presence, zero)),
        Statement::Let(held, Op::Load(field, zero)),
        Statement::Let(shown, Op::Binary(Binary::Multiply, Operand::Reg(present), Operand::Reg(held))),
        store(total, Operand::Reg(shown)),
        store(presence, one),
    ];
    assert_eq!(verify(&model), Ok(()));
    let solution = exact::solve(&model, Budget::ALONE, &Default::default()).unwrap();
    assert_eq!(solution.figures, [Ok(Measured::Single(2.5))]);
}
