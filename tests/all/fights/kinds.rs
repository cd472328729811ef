//! Fights in which so many kinds of combatant take part that they share their code.

use std::fmt::Write;

use crate::support::{Project, refusal_of, results_of};

/// One round between sides that each have every one of `kinds`. Each member notes its `blow()` as the round starts.
fn muster(kinds: &[String], rest: &str) -> String {
    let mut text = String::from(
        "[attributes]\nknack = 2\nstruck = 0\n'blow()' = 50\n[define]\n'out(c)' = false\n\
         [effects.note]\non = 'round_start'\neach = 'combatant'\nset.self.struck = 'self.blow()'\n",
    );
    for (kind, keys) in kinds.iter().enumerate() {
        writeln!(text, "[combatants.k{kind}]\n{keys}").unwrap();
    }
    let side = Vec::from_iter((0..kinds.len()).map(|kind| format!("k{kind} = 1"))).join(", ");
    text + &format!("[fight]\nlimit = 1\nleft = {{ {side} }}\nright = {{ {side} }}\n{rest}\n")
}

fn written(blows: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    blows.into_iter().map(|blow| format!("blow = '{}'", blow.as_ref())).collect()
}

/// Kinds that take these blows from every other row of a table, and that table.
fn tabled(blows: impl IntoIterator<Item = impl AsRef<str>>) -> (Vec<String>, String) {
    let (mut kinds, mut table) = (Vec::new(), String::from("[tables]\nfoes = '''\nname, blow\n"));
    for (row, blow) in blows.into_iter().enumerate() {
        writeln!(table, "foe{row}, \"{}\"\nspare{row}, none", blow.as_ref()).unwrap();
        kinds.push(format!("from = \"foes['foe{row}']\""));
    }
    (kinds, table + "'''\n")
}

/// Dice of several patterns, each with its mean and its highest.
fn dice() -> Vec<(String, f64, f64)> {
    let of_size = |size: u32| {
        let n = f64::from(size);
        let (one, better) = ((n + 1.0) / 2.0, (n + 1.0) * (4.0 * n - 1.0) / (6.0 * n));
        [
            (format!("{size}"), n, n),
            (format!("d{size}"), one, n),
            (format!("{size}d4 + {}", size + 1), 3.5 * n + 1.0, 5.0 * n + 1.0),
            (format!("2d{size}kh1"), better, n),
            (format!("2d{size}kl1"), n + 1.0 - better, n),
            (format!("d{size} + 3d2"), one + 4.5, n + 6.0),
            (format!("max(d{size}, d{size}) * {size}"), better * n, n * n),
        ]
    };
    (2..=7).flat_map(of_size).collect()
}

const SIMULATED: [&str; 4] = ["--engine", "simulate", "--trials", "4000"];

#[test]
fn each_kind_rolls_its_own_dice_whether_written_out_or_from_a_table() {
    let dice = dice();
    let blows = || dice.iter().map(|(blow, ..)| blow);
    let measure = "[measure]\nstruck = 'mean(self.struck) for each member of right'\n";
    for (kinds, table) in [(written(blows()), String::new()), tabled(blows())] {
        let analysis = muster(&kinds, &format!("{table}{measure}"));
        let rolled = results_of(&analysis, &SIMULATED);
        let highest = results_of(&analysis.replace("'self.blow()'", "'max_roll(self.blow())'"), &SIMULATED);
        for (kind, &(_, mean, most)) in dice.iter().enumerate() {
            rolled.assert(&[&format!("struck (k{kind})")], mean);
            assert_eq!(highest.value(&[&format!("struck (k{kind})")]), most);
        }
    }
}

#[test]
fn the_dice_of_each_kind_can_be_asked_about() {
    let kinds = written((1..=12).map(|kind| format!("{}d{}", kind % 4 + 1, kind + 1)));
    let analysis = muster(&kinds, "[measure]\nones = 'mean(self.struck) for each member of left'");
    let results = results_of(&analysis.replace("'self.blow()'", "'count(self.blow(), 1)'"), &SIMULATED);
    for kind in 1..=12 {
        results.assert(&[&format!("ones (k{})", kind - 1)], f64::from(kind % 4 + 1) / f64::from(kind + 1));
    }
}

#[test]
fn numbers_in_a_kinds_text_are_kept_apart_from_those_in_the_entry_that_it_looks_up() {
    let kinds =
        Vec::from_iter((2..22).map(|kind| format!("knack = {kind}\nblow = 'hoard[self.knack].gold + {kind}00'")));
    let rows = String::from_iter((2..22).map(|row| format!("{row}, d{row} + {row}d2\n")));
    let rest = format!(
        "[tables]\nhoard = '''\nknack, gold\n{rows}'''\n[measure]\nstruck = 'mean(self.struck) for each member of left'"
    );
    let results = results_of(&muster(&kinds, &rest), &SIMULATED);
    for kind in 2..22 {
        results.assert(&[&format!("struck (k{})", kind - 2)], 102.0 * f64::from(kind) + 0.5);
    }
}

#[test]
fn each_kind_follows_its_own_attack_routine() {
    let mut text = String::from(
        "rules = ['bx']\n[attributes]\ndealt = 0\n[define]\nhit = true\n'out(c)' = false\n\
         [effects.note]\non = 'attack'\nset.attacker.dealt = 'attacker.dealt + damage'\n\
         [measure]\ndealt = 'mean(self.dealt) for each member of left'\n[fight]\nlimit = 1\nright = { k0 = 1 }\n",
    );
    let mut table = String::from("[tables]\nfoes = '''\nname, class, attacks, damage\n");
    for kind in 0..24 {
        writeln!(text, "left.k{kind} = 1").unwrap();
        writeln!(table, "k{kind}, monster, 3, 1d{0}/1d{0}/{1}d6", kind + 2, kind % 5 + 1).unwrap();
    }
    (0..24).for_each(|kind| writeln!(text, "[combatants.k{kind}]\nfrom = \"foes['k{kind}']\"").unwrap());
    let results = results_of(&(text + &table + "'''\n"), &SIMULATED);
    for kind in 0..24 {
        results.assert(&[&format!("dealt (k{kind})")], f64::from(kind + 3) + 3.5 * f64::from(kind % 5 + 1));
    }
}

#[test]
fn a_divisor_stays_fixed_for_each_kind_at_the_end_of_a_fight() {
    let kinds = Vec::from_iter((1..=10).map(|kind| format!("knack = {kind}")));
    let rest = "[effects.loot]\non = 'fight_end'\neach = 'combatant'\nset.self.struck = 'times(2, d3 / self.knack) * self.knack'\n\
                [measure]\nall = 'mean(total(left, self.struck))'";
    results_of(&muster(&kinds, rest), &SIMULATED).assert(&["all"], 40.0);
}

#[test]
fn keys_and_defaults_stand_in_for_a_tables_empty_cells() {
    let (mut kinds, table) = tabled((0..12).map(|kind| if kind % 2 == 0 { kind.to_string() } else { String::new() }));
    kinds[4] += "\nblow = 'self.knack * 100'";
    let analysis = muster(&kinds, &format!("{table}[measure]\nall = 'mean(total(left, self.struck))'"));
    results_of(&analysis, &SIMULATED).assert(&["all"], f64::from(2 + 200 + 6 + 8 + 10 + 6 * 50));
}

#[test]
fn a_fault_points_at_the_text_of_the_kind_that_met_it() {
    let measure = "[measure]\nstruck = 'mean(total(left, self.struck))'";
    let kinds = written((0..20).map(|kind| format!("d(self.knack + {} - 9)", if kind == 13 { 7 } else { 10 + kind })));
    let message = refusal_of(&muster(&kinds, measure), &SIMULATED);
    assert!(message.contains("this has 0") && message.contains("d(self.knack + 7 - 9)"), "{message}");

    let (kinds, table) = tabled((0..20).map(|kind| if kind == 13 { "lots".into() } else { format!("d{}", kind + 2) }));
    let analysis = muster(&kinds, &format!("{table}{measure}")).replace("'self.blow()'", "'self.blow() + 1'");
    let message = refusal_of(&analysis, &SIMULATED);
    assert!(message.contains("lots") && message.contains("foes['foe13']"), "{message}");
}

#[test]
fn a_divisor_that_is_fixed_for_each_kind_stays_so() {
    let kinds =
        Vec::from_iter((1..=10).map(|kind| format!("knack = {kind}\nblow = 'times(2, d3 / self.knack) * self.knack'")));
    let analysis = muster(&kinds, "[measure]\nall = 'mean(total(left, self.struck))'");
    results_of(&analysis, &SIMULATED).assert(&["all"], 40.0);
}

#[test]
fn fixed_values_are_totalled_over_those_who_turn_up() {
    let kinds = Vec::from_iter((0..20).map(|kind| format!("knack = {kind}")));
    let measures = "[measure]\nknack = 'mean(total(right, self.knack / 2))'\nsize = 'mean(right.size)'\n\
                    places = 'mean(total(left, self.place) - left.size * (left.size + 1) / 2)'";
    let analysis = muster(&kinds, measures).replace("k7 = 1", "k7 = 'd4'").replace("k19 = 1", "k19 = 'd2 - 1'");
    let results = results_of(&analysis, &SIMULATED);
    results.assert(&["knack"], (190.0 + 1.5 * 7.0 - 0.5 * 19.0) / 2.0);
    results.assert(&["size"], 21.0);
    assert_eq!(results.value(&["places"]), 0.0);
}

#[test]
fn a_narrative_quotes_the_dice_of_each_kind() {
    let kinds = written((2..14).map(|sides| format!("d{sides}")));
    let project = Project::new().with("a.toml", muster(&kinds, "[measure]\nall = 'mean(total(left, self.struck))'"));
    project.oddsmith(&["explain", "a.toml"]).succeeded().says("d2 rolls").says("d13 rolls");
}

#[test]
fn a_thousand_kinds_a_side_are_within_the_limits() {
    let kinds = written((0..1000).map(|kind| format!("{}d{} + {kind}", kind % 3 + 1, kind % 19 + 2)));
    let analysis = muster(&kinds, "[measure]\nall = 'mean(total(right, self.struck))'");
    let mean = |kind: u32| f64::from((kind % 3 + 1) * (kind % 19 + 3)) / 2.0 + f64::from(kind);
    let results = results_of(&analysis, &["--engine", "simulate", "--trials", "200"]);
    results.assert(&["all"], (0..1000).map(mean).sum());
}
