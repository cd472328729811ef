#!/usr/bin/env python3
"""Times the exact engine against icepool (dice pools) and the Storm model checker (duels), and compares their answers.

    pip install icepool stormpy
    python3 benches/peers/exact.py [BUILT_BENCH]

Every tool is timed inside its own process, from a description of the problem to the answer, and its best run counts.
The peers are charged only processor time, so a busy machine cannot flatter oddsmith.
Without an argument, `cargo bench --bench exact` builds and runs oddsmith's side.
"""
import math
import multiprocessing
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import icepool
import stormpy

ROOT = Path(__file__).resolve().parents[2]
RUNS = 3

POOLS = {
    "100d6": lambda: 100 @ icepool.d6,
    "20d10kh5": lambda: icepool.d10.highest(20, 5),
    "100d20kh10": lambda: icepool.d20.highest(100, 10),
    # Nine explosions deep, its default, which gives seven digits of the mean.
    "10d6!": lambda: 10 @ icepool.d6.explode(),
}

PLAIN_DUEL = """
attributes.hp = 100
combatants.fighter = {}
define."out(c)" = "c.hp <= 0"
define."side_initiative(s)" = "if s == red then 1 else 0"
effects.wound = { on = "attack", when = "d20 >= 12", set.defender.hp = "defender.hp - d8" }
fight = { red = { fighter = 1 }, blue = { fighter = 1 } }
measure.win = "chance(red.wins)"
"""


def plain_attack(_attacker, defender):
    """The guards of an attack, each with its chances and their updates. Dice are summed out by hand, for Storm's sake."""
    hits = [(9 / 20 / 8, [f"({defender}_hp'=max(0,{defender}_hp-{damage}))"]) for damage in range(1, 9)]
    return [("true", [(11 / 20, [])] + hits)]


def house_attack(attacker, defender, chooser=None):
    """As `plain_attack`, with breakage, sundering and absorption. The `chooser` may sunder at any hit points."""
    commands = []
    for broken in (0, 1):
        sides = 4 if broken else 8
        rolls = [max(0, damage - absorbed) for damage in range(1, sides + 1) for absorbed in range(1, 5)]
        for shield, sunders in ((0, False), (1, False), (1, True)):
            guard = f"{attacker}_broken={broken} & {defender}_shield={shield}"
            guard += f" & {defender}_hp{'<=' if sunders else '>'}4" if shield and defender != chooser else ""
            hit, breaks = (9 - shield) / 20, 1 / 160
            wounds = [(hit * rolls.count(n) / len(rolls), [f"({defender}_hp'=max(0,{defender}_hp-{n}))"]) for n in set(rolls)]
            hits = [(hit, [f"({defender}_shield'=0)"])] if sunders else wounds
            commands.append((guard, [(1 - hit - breaks, []), (breaks, [f"({attacker}_broken'=1)"])] + hits))
    return commands


def prism_duel(hp, attack, kind="dtmc"):
    """A duel in the PRISM language, in which red strikes first."""
    lines = [kind, "module duel", "turn : [0..1] init 0;"]
    for who in ("red", "blue"):
        lines += [f"{who}_hp : [0..{hp}] init {hp};", f"{who}_shield : [0..1] init 1;", f"{who}_broken : [0..1] init 0;"]
    for turn, sides in enumerate((("red", "blue"), ("blue", "red"))):
        for guard, outcomes in attack(*sides):
            passes = f"(turn'={1 - turn})"
            updates = " + ".join(f"{chance!r} : {' & '.join(changes + [passes])}" for chance, changes in outcomes)
            lines.append(f"[] turn={turn} & red_hp>0 & blue_hp>0 & {guard} -> {updates};")
    return "\n".join(lines + ["[] red_hp=0 | blue_hp=0 -> true;", "endmodule"])


# Only the first cell is timed.
BEST_SUNDERING = (ROOT / "tests/cases/best/sunder.toml").read_text().replace("[8, 30]", "[30]")

DUELS = {
    "30 hp duel with house rules": ((ROOT / "tests/cases/speed/duel.toml").read_text(), prism_duel(30, house_attack)),
    "plain 100 hp duel": (PLAIN_DUEL, prism_duel(100, plain_attack)),
    "best sundering at 30 hp": (BEST_SUNDERING, prism_duel(30, partial(house_attack, chooser="red"), "mdp")),
}


def time_icepool(name):
    start = time.process_time()
    die = POOLS[name]()
    return time.process_time() - start, float(die.mean())


def time_storm(name):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "duel.pm")
        path.write_text(DUELS[name][1])
        start = time.process_time()
        program = stormpy.parse_prism_program(str(path))
        wins = stormpy.parse_properties(f"{'P' if program.is_deterministic_model else 'Pmax'}=? [F blue_hp=0]", program)
        model = stormpy.build_model(program, wins)
        chance = stormpy.model_checking(model, wins[0])[model.initial_states[0]]
        return time.process_time() - start, chance


def best(timer, name):
    """Each run gets a process of its own, since icepool remembers its answers."""
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        return min(pool.map(timer, [name] * RUNS, chunksize=1))


def main():
    races = [(name, f'measure.roll = "distribution({name})"', "icepool", time_icepool) for name in POOLS]
    races += [(name, analysis, "Storm", time_storm) for name, (analysis, _) in DUELS.items()]
    bench = sys.argv[1:] or ["cargo", "bench", "--quiet", "--bench", "exact", "--"]
    lines = subprocess.check_output(bench + [race[1] for race in races], cwd=ROOT, text=True).splitlines()
    print(f"{'':28} {'oddsmith':>11} {'peer':>19} {'ratio':>8}")
    for (name, _, peer, timer), line in zip(races, lines):
        (ours, our_figure), (theirs, their_figure) = map(float, line.split()), best(timer, name)
        if not math.isclose(our_figure, their_figure, rel_tol=1e-5):
            sys.exit(f"{name}: oddsmith says {our_figure}, but {peer} says {their_figure}")
        print(f"{name:28} {ours * 1e3:8.3f} ms {peer:>8} {theirs * 1e3:7.1f} ms {theirs / ours:7.1f}x")


if __name__ == "__main__":
    main()
