//! Small games that can go round and round: best play comes to the best of all their policies, each tried in turn.
//!
//! A game has a few places and three ends. In each step a d4 is rolled, of which the player sees at most whether it is
//! high, and the place, the option and the die decide where the game goes next.

use oddsmith::{Analysis, Scenario, Settings};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const ENDS: usize = 3;
const FACES: usize = 4;

#[derive(Debug)]
struct Game {
    /// For each place, option and face.
    moves: Vec<Vec<[usize; FACES]>>,
    prizes: [i64; ENDS],
    /// What each step adds to the prize.
    toll: i64,
    sees: bool,
    sign: i64,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (places, options) = [(2, 3), (3, 2), (4, 2)][random.random_range(0..3)];
        // Some options never end the game, so that there are circles to stay in.
        let mut option = || {
            let reach = if random.random_ratio(1, 2) { places } else { places + ENDS };
            [(); FACES].map(|()| random.random_range(0..reach))
        };
        let moves = (0..places).map(|_| (0..options).map(|_| option()).collect()).collect();
        let (prizes, sign) = ([(); ENDS].map(|()| random.random_range(-3..6)), [1, -1][random.random_range(0..2)]);
        Self { moves, prizes, toll: -sign * random.random_range(0..2), sees: random.random_ratio(2, 3), sign }
    }

    fn analysis(&self) -> String {
        let (places, options) = (self.moves.len(), self.moves[0].len());
        let targets = self.moves.iter().flatten().flatten().enumerate();
        let rows = String::from_iter(targets.map(|(key, target)| format!("{key},{target}\n")));
        let ([first, second, third], toll) = (self.prizes, self.toll);
        let prize =
            format!("(if place == {places} then {first} else if place == {places} + 1 then {second} else {third})");
        format!(
            r#"tables.moves = """key,target\n{rows}"""
            state.place = 0
            define.face = "d4"
            choices.way = {{ options = "0..{}", knowing = [{}] }}
            effects.go = {{ on = "step", set.place = "moves[(place * {options} + way) * 4 + face - 1].target" }}
            repeat.until = "place >= {places}"
            best.{} = "goal"
            measure.goal = "mean({prize} + ({toll}) * steps)"
            measure.played = "mean({prize} + ({toll}) * steps)""#,
            options - 1,
            if self.sees { "'face >= 3'" } else { "" },
            if self.sign > 0 { "highest" } else { "lowest" },
        )
    }

    /// The best of the policies that are sure to end.
    fn best(&self) -> Option<f64> {
        let (options, situations) = (self.moves[0].len(), self.moves.len() * (1 + usize::from(self.sees)));
        let worth = |policy: usize| {
            self.worth(|place, face| {
                let situation = if self.sees { 2 * place + face / 2 } else { place };
                policy / options.pow(situation as u32) % options
            })
        };
        let worths = (0..options.pow(situations as u32)).filter_map(worth);
        worths.map(|worth| self.sign as f64 * worth).reduce(f64::max).map(|most| self.sign as f64 * most)
    }

    /// Solves worth = toll + the average worth of the next place, for the places that are reached; `None` if that has no
    /// one solution, which is when the game might not end.
    fn worth(&self, option: impl Fn(usize, usize) -> usize) -> Option<f64> {
        let places = self.moves.len();
        let next =
            |place: usize| (0..FACES).map(|face| self.moves[place][option(place, face)][face]).collect::<Vec<_>>();
        let (mut reached, mut rows) = (vec![0], Vec::new());
        while let Some(&place) = reached.get(rows.len()) {
            let mut row = vec![0.0; places + 1];
            (row[rows.len()], row[places]) = (1.0, self.toll as f64);
            for target in next(place) {
                reached.extend(Some(target).filter(|target| *target < places && !reached.contains(target)));
                match reached.iter().position(|&other| other == target) {
                    Some(column) => row[column] -= 0.25,
                    None => row[places] += 0.25 * self.prizes[target - places] as f64,
                }
            }
            rows.push(row);
        }
        while rows.len() > 1 {
            let (last, pivot) = (rows.pop()?, rows.len());
            (last[pivot] > 1e-9).then_some(())?;
            for row in &mut rows {
                let share = row[pivot] / last[pivot];
                row.iter_mut().zip(&last).for_each(|(entry, other)| *entry -= share * other);
            }
        }
        (rows[0][0] > 1e-9).then(|| rows[0][places] / rows[0][0])
    }
}

#[test]
fn best_play_is_the_best_of_every_policy() {
    let (mut solved, mut endless) = (0, 0);
    for game in (0..300).map(Game::new) {
        let scenario = Scenario::from_text("game.toml", &game.analysis()).unwrap();
        let found =
            Analysis::new(&scenario).unwrap().run(Settings { trials: Some(500), ..Settings::default() }, &|_| ());
        match (game.best(), found) {
            (Some(best), Ok(findings)) => {
                let values = findings.results.cells[0].iter().map(|answer| answer.figures[0].value);
                values.for_each(|value| assert!((value - best).abs() < 1e-9, "{value} for {best} in {game:?}"));
                solved += 1;
            }
            (None, Err(error)) if error.to_string().contains("never ends") => endless += 1,
            (best, found) => panic!("{:?} for {best:?} in {game:?}", found.map(|it| it.results.cells)),
        }
    }
    assert!(solved > 200 && endless > 0, "{solved} solved, {endless} endless");
}
