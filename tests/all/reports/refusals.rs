//! Mistakes in output keys.

use super::{ROLLS, run, run_beside};

#[test]
fn each_mistake_gets_its_cause_and_fix_before_any_dice_are_rolled() {
    let mistakes = [
        ("[[table]]\nmeasure = 'hti'", "did you mean `hit`?"),
        ("[[table]]\nrow = 'needs'", "did you mean `rows`?"),
        ("[[table]]\nrows = 'neds'", "did you mean `needs`?"),
        ("[[table]]\nrows = 'needs'\ncolumns = 'needs'", "a place already"),
        ("[[table]]\nonly = { needs = 7 }", "choose from `6`, `11` and `16`"),
        ("[[table]]\nbaseline = 'Advantge'", "did you mean `Advantage`?"),
        ("[[table]]\ncompare = 'ratio'", "add `baseline`"),
        ("[[table]]\nshow = 'at least'", "not a distribution"),
        ("[[table]]\nmeasure = 'score'\nformat = '1 in N'", "only chances"),
        ("[[table]]\ndecimals = 40", "at most 12 decimals"),
        ("[[table]]\nmeasure = []", "list is empty"),
        ("[table]\nmeasure = 'hit'", "write `[[table]]`"),
        ("[[chart]]\nkind = 'pie'", "the choices are `bar`"),
        ("[[chart]]\nseries = 'measure'", "cannot share a scale"),
        ("[[chart]]\nmeasure = 'hit'\nreference = 50", "write \"50%\""),
        ("[[chart]]\nkind = 'bar'\nscale = 'log'", "only lines"),
        ("[[chart]]\nsize = [100000, 100000]", "[4000, 4000]"),
        ("[[chart]]\nhighlight = 'Advantge'", "did you mean `Advantage`?"),
        ("[[chart]]\nonly = 'One die'\nhighlight = 'Advantage'", "does not show `Advantage`"),
        ("[[chart]]\nhighlight = {}", "names no case"),
        ("[[chart]]\nnote = [{ at = 'Advantage' }]", "needs `text`"),
        ("[[chart]]\nnote = [{ at = 'Advantage', text = ' ' }]", "has no words"),
        ("[[chart]]\ncolours = { bleu = 'Advantage' }", "did you mean `blue`?"),
        ("[[chart]]\nkind = 'heatmap'\ncolours = { blue = 'Advantage' }", "stand for its figures"),
        ("[[chart]]\nkind = 'bar'\nsteps = true", "only lines"),
        ("[[chart]]\nkind = 'scatter'", "add `against`"),
        ("[[chart]]\ndiagonal = true", "add `against`"),
        ("[[chart]]\nkind = 'bar'\nagainst = 'score'", "is a scatter"),
        ("[[chart]]\nagainst = 'scor'", "did you mean `score`?"),
        ("[[chart]]\nmeasure = 'hit'\nagainst = 'roll'", "has no numbers"),
        ("[[chart]]\nname = 'a'\n[[chart]]\nname = 'A.narrow'", "has this name already"),
        ("[[chart]]\nsize = 'big'", "`size = [720, 440]`"),
        ("[[chart]]\nsize = [720, -1]", "a width and a height"),
        ("[[chart]]\nrange = 5", "a lowest and a highest"),
        ("[[chart]]\nreference = '500%'", "cannot be a chance"),
        ("[[chart]]\ntitle = 3", "`title` must be text"),
        ("[[chart]]\nkind = 3", "the choices are `bar`"),
        ("[[table]]\nintervals = 'yes'", "`intervals = true`"),
        ("[[table]]\nonly = { needs = '6-11' }", "write `\"6..11\"`"),
        ("[labels]\nhit = 3", "`hit` must be text"),
        ("[break_even]\nalong = 'needs'", "a section with a name"),
        ("[[expect]]\nmeasure = 'hit'", "needs one of"),
        ("[[expect]]\nmeasure = 'hit'\nbetween = [45, 55]", "write \"45%\""),
        ("[[expect]]\nmeasure = 'hit'\nbetween = [0.6, 0.4]", "lower one first"),
        ("[break_even.b]\nmeasure = 'hit'\nalong = 'roll'\nreaches = 0.5", "`One die` is not one"),
        ("[break_even.b]\nalong = 'needs'\nreaches = 0.5", "follows one measure"),
        ("[break_even.b]\nmeasure = 'hit'", "needs `along`"),
        ("[labels]\nscor = 'Score'", "did you mean `score`?"),
    ];
    for (keys, message) in mistakes {
        run(&format!("engine = 'simulate'\ntrials = 1_000_000_000_000\n{ROLLS}{keys}"))
            .refused()
            .says(message)
            .says("a.toml:");
    }
}

#[test]
fn a_published_file_that_matches_nothing_is_refused() {
    let analysis = format!("{ROLLS}[[table]]\nmeasure = 'hit'\npublished = 'printed.csv'");
    run_beside(&analysis, "Weapon,Cost\nSword,10\n")
        .1
        .refused()
        .says("label its rows by `needs` and its columns by `roll`");
}

#[test]
fn a_misspelt_outcome_is_refused() {
    let analysis = "[measure]\nheads = 'distribution(d2 == 1)'\n[[table]]\nonly = { outcome = 'ture' }";
    run(analysis).refused().says("did you mean `true`?");
}
