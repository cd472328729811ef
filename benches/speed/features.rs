//! Each feature on a small input and a large one, through the command and the library, on all cores.

use std::fs;

use oddsmith::{Analysis, Scenario, Settings, on_threads};

use crate::{
    harness::{Bench, best_times, file_text, milliseconds},
    interfaces::Folder,
};

const COMPANY: &str = file_text!("benches/speed/company.toml");
/// Where the analyses are left for `web/benches/features.ts`.
const SAVED: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/features");
const WIN: &str = "measure.win = 'chance(party.wins)'\n";

pub fn features(bench: &Bench) {
    let features = [
        ("actions", [actions(1, 1_000_000), actions(50, 2_000)]),
        ("fights-in-a-row", [fights(3, 1_000_000), fights(200, 10_000)]),
        ("pools", [pools("'1..8'", 10), pools("[30, 100, 1000]", 100)]),
        ("decks", [deck(24, 7), deck(400, 60)]),
        ("best-play", [pig(30), pig(400)]),
        ("best-case", [trades(5, 8), trades(100, 200)]),
        ("search", [search(1, 5_000), search(4, 20_000)]),
        ("arithmetic", [arithmetic(5, 5), arithmetic(100, 48)]),
        ("charts", [charts(12), charts(20_000)]),
        ("bestiary", [bestiary(15, 20_000), bestiary(1_000, 1_000)]),
        ("controls", [controls(3, 5), controls(100, 60)]),
    ];
    for (name, texts) in features {
        for (size, text) in ["small", "large"].into_iter().zip(texts) {
            let set: &[_] = if name == "controls" { &[("c1".into(), "d3".into())] } else { &[] };
            bench.line(&format!("feature/{name}-{size}"), || {
                let saved =
                    fs::create_dir_all(SAVED).and_then(|()| fs::write(format!("{SAVED}/{name}-{size}.toml"), &text));
                saved.expect("the target folder can be written to");
                time(&text, set)
            });
        }
    }
}

fn time(text: &str, set: &[(String, String)]) -> String {
    let (folder, flags) = (Folder::new(text), each(set.len(), |n| format!(" --set {}={}", set[n].0, set[n].1)));
    let library = || {
        let files = vec![("a.toml", text)];
        let scenario = Scenario::load_with("a.toml".as_ref(), &files, set).expect("it loads");
        let analysis = Analysis::new(&scenario).expect("it compiles");
        let findings = analysis.run(Settings::default(), &|_| ()).expect("it runs");
        analysis.report(&findings, "a").expect("it has a report");
    };
    let times = best_times([
        &mut || folder.oddsmith(&format!("run a.toml{flags}")),
        &mut || on_threads(None, library).expect("threads can start"),
        &mut || folder.oddsmith(&format!("explain a.toml{flags}")),
    ]);
    let [run, library, explain] = times.map(milliseconds);
    format!("run {run}, library {library}, explain {explain}")
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A party and its foes, each of so many `companies`.
fn actions(companies: usize, trials: u64) -> String {
    let [one, two, three, twelve] = [1, 2, 3, 12].map(|count| count * companies);
    format!(
        "trials = {trials}\n{WIN}{COMPANY}[fight]\nparty = {{ fighter = {two}, mage = {one}, cleric = {one} }}\n\
         foes = {{ goblin = {twelve}, ogre = {three} }}"
    )
}

fn fights(rooms: usize, trials: u64) -> String {
    let rooms = each(rooms, |n| format!("{{ goblin = 'd{}', ogre = {} }}, ", 2 + n % 7, n % 3));
    format!(
        "trials = {trials}\n{WIN}{COMPANY}[fight]\nparty = {{ fighter = 6, mage = 2, cleric = 2 }}\nfoes = [{rooms}]\n\
         [effects.rest]\non = 'fight_end'\neach = 'combatant'\nwhen = 'self.side == party and self.hp > 0'\n\
         set.self.hp = 'self.max_hp'"
    )
}

fn pools(counts: &str, sides: usize) -> String {
    format!(
        "trials = 100_000\ndefine.r = '(n)d{sides}'\nvary.n = {counts}\n[measure]\nset = 'mean(max(sets(r)))'\n\
         run = 'mean(straight(r))'\ntop = 'mean(highest(3, r))'\nwon = 'mean(beats(r, (n)d{sides}))'"
    )
}

fn deck(kinds: usize, hand: usize) -> String {
    let cards = each(kinds, |n| format!("c{n}, {}, {}, {}\n", n * 7 % 9, ["yes", "no", "no"][n % 3], 1 + n % 4));
    format!(
        "trials = 100_000\ntables.deck = '''\ncard, cost, land, copies\n{cards}'''\n\
         define = {{ hand = 'deal({hand}, deck)', more = 'deal(5, without(deck, hand))' }}\n\
         [measure]\nlands = 'distribution(hand.land)'\ncost = 'mean(max(hand.cost))'\n\
         twins = 'chance(max(sets(hand.card)) >= 2)'\nlater = 'mean(pool(hand, more).land)'"
    )
}

/// The fewest turns in which a game of Pig reaches the `goal`.
fn pig(goal: usize) -> String {
    format!(
        "state = {{ bank = 0, pot = 0, turns = 0 }}\ndefine.face = 'd6'\nchoices.hold.options = [false, true]\n\
         repeat.until = 'bank + pot >= {goal}'\nbest.lowest = 'turns'\nmeasure.turns = 'mean(turns)'\n\
         [effects.play]\non = 'step'\nset.bank = 'if hold then bank + pot else bank'\n\
         set.pot = 'if hold or face == 1 then 0 else pot + face'\n\
         set.turns = 'turns + (if hold or face == 1 then 1 else 0)'"
    )
}

fn trades(needs: usize, trades: usize) -> String {
    format!(
        "trials = 10_000\nvary = {{ needs = '1..{needs}', trade = '0..{trades}' }}\n\
         measure.damage = 'mean(if d100 - trade >= needs then 2d8 + trade else 0)'\n\
         best_case.best_trade = {{ along = 'trade', highest = 'damage' }}"
    )
}

/// The fighters of each level who are a match for three of each built-in monster.
fn search(levels: usize, trials: u64) -> String {
    format!(
        "rules = ['bx', 'bx-bestiary', 'bx-monsters']\ntrials = {trials}\n{WIN}\
         vary = {{ 'fighter.level' = '1..{levels}', monster = {{ rows = 'bx_monsters' }} }}\n\
         combatants.fighter = {{ armour = 'plate', shield = true, damage = 'd8' }}\n\
         combatants.foe.from = 'bx_monsters[monster]'\nfight = {{ party = {{ fighter = 'men' }}, foes = {{ foe = 3 }} }}\n\
         break_even.even = {{ along = 'men', between = [1, 200], reaches = '50%' }}"
    )
}

fn arithmetic(cells: usize, parts: usize) -> String {
    let chances = each(parts, |n| format!("p{n} = 'chance(r > n + {n})'\n"));
    format!(
        "trials = 100_000\nvary.n = '1..{cells}'\ndefine.r = '3d6! + n'\n[[chart]]\nmeasure = 'sum'\n[measure]\n{chances}\
         sum = '0{}'\nshare = 'p4 / sum'\nspread = 'sd(r) / mean(r)'",
        each(parts, |n| format!(" + p{n}"))
    )
}

fn charts(rows: usize) -> String {
    let rows = each(rows, |n| format!("Thing {n}, {}, {}\n", 1 + n * 37 % 401, 2 + n * 53 % 293));
    format!(
        "engine = 'exact'\ntables.t = '''\nname, size, bite\n{rows}'''\nvary.thing = {{ rows = 't' }}\n\
         measure.damage = 'mean(d(t[thing].bite))'\nchart = [{{ name = 'ranked', kind = 'ranked', highlight = 'Thing 3' }}, \
         {{ name = 'dots', kind = 'dots' }}, {{ name = 'scatter', against = 'size', diagonal = true }}]"
    )
}

fn bestiary(rows: usize, trials: u64) -> String {
    let attacks = ["1 bite, 1d8", "2 claws/1 bite, 1d3/1d3/2d6", "1 club, 2-12"];
    let specials = ["-", "-", "-", "Poison", "Paralysis", "Regeneration (2)", "Fire breath (3)"];
    let rows = each(rows, |n| {
        let (ac, dice, morale) = (n % 10, 1 + n % 11, 5 + n % 8);
        format!("Beast {n}, {ac} [{}], {dice}+1, {}, {morale}, {}\n", 19 - ac, attacks[n % 3], specials[n % 7])
    });
    format!(
        "rules = ['bx', 'bx-monsters']\ntrials = {trials}\n{WIN}\
         tables.beasts = '''\nName, AC, HD, Attacks, Damage, Morale, Special\n{rows}'''\n\
         vary.monster = {{ rows = 'beasts', skip_faulty = true }}\n\
         combatants = {{ fighter = {{ level = 3, armour = 'chain' }}, foe = {{ from = 'beasts[monster]' }} }}\n\
         fight = {{ party = {{ fighter = 4 }}, foes = {{ foe = 2 }} }}"
    )
}

fn controls(controls: usize, values: usize) -> String {
    let dice = each(values, |n| format!("'d{}', ", n + 2));
    format!(
        "rules = ['odnd']\ndefine.bonus = '0{}'\nmeasure.hit = 'chance(hit and bonus % 3 == 0)'\n{}",
        each(controls, |n| format!(" + c{n}")),
        each(controls, |n| format!("controls.c{n} = {{ values = [{dice}], default = 'd2' }}\n"))
    )
}
