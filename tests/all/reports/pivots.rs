//! Tables, chosen and by default.

use super::{ROLLS, run, saved};

fn table(keys: &str, ending: &str) -> String {
    saved(&format!("{ROLLS}[[table]]\nname = 't'\n{keys}"), &format!("t.{ending}"))
}

#[test]
fn a_table_is_saved_in_four_formats() {
    let keys = "measure = 'hit'\ntitle = 'Hits'\nonly = { needs = 11 }\nrows = 'needs'\ncolumns = 'roll'";
    assert_eq!(table(keys, "csv"), "Needs,One die,Advantage\n11,50%,75%\n");
    assert_eq!(table(keys, "md"), "**Hits**\n\n| Needs | One die | Advantage |\n|:--|--:|--:|\n| 11 | 50% | 75% |\n");
    assert!(table(keys, "html").contains("<tr><th align=\"left\">11</th><td>50%</td><td>75%</td></tr>"));
    let lined_up = "Needs  One die  Advantage\n-----  -------  ---------\n11         50%        75%\n";
    assert_eq!(table(keys, "bbcode"), format!("[b]Hits[/b]\n[code]\n{lined_up}[/code]\n"));
}

#[test]
fn each_measure_gets_a_table_unasked() {
    assert_eq!(
        saved(ROLLS, "hit.csv"),
        "Needs,One die,Advantage\n6,75.00%,93.75%\n11,50.00%,75.00%\n16,25.00%,43.75%\n"
    );
    run(ROLLS).says("Chance of hit, by needs and roll").says("Average score").says("13.83").never_says("≈");
}

#[test]
fn figures_come_in_each_format() {
    let row = |keys: &str| table(&format!("measure = 'hit'\nonly = {{ needs = 16 }}\ncolumns = 'roll'\n{keys}"), "csv");
    assert_eq!(row("decimals = 0"), "One die,Advantage\n25%,44%\n");
    assert_eq!(row("format = 'decimal'"), "One die,Advantage\n0.2500,0.4375\n");
    assert_eq!(row("format = '1 in N'"), "One die,Advantage\n0.25,0.4375\n");
    assert!(table("measure = 'hit'\nformat = '1 in N'", "md").contains("| 16 | 1 in 4 | 1 in 2.29 |"));
}

#[test]
fn measures_stand_side_by_side_and_cases_can_be_chosen_and_sorted() {
    let keys = "measure = ['hit', 'score']\nonly = { roll = 'one die', needs = '6..11' }\nsort = 'ascending'";
    assert_eq!(table(keys, "csv"), "Needs,Hit,Average score\n11,50%,10.5\n6,75%,10.5\n");
    let stacked = table("measure = 'hit'\nrows = ['roll', 'needs']\nonly = { needs = [16, 6] }\ndecimals = 0", "csv");
    assert_eq!(stacked, "Roll,Needs,Chance of hit\nOne die,16,25%\nOne die,6,75%\nAdvantage,16,44%\nAdvantage,6,94%\n");
}

#[test]
fn distributions_line_up_across_cells_and_add_up_each_way() {
    let dice = |show: &str| {
        let analysis = "[vary]\n'die()' = ['d2', 'd4']\n[measure]\nface = 'distribution(die())'\n[[table]]\nshow =";
        saved(&format!("{analysis} '{show}'"), "face.csv")
    };
    assert_eq!(dice("exactly"), "Face,d2,d4\n1,50%,25%\n2,50%,25%\n3,0%,25%\n4,0%,25%\n");
    assert_eq!(dice("at least"), "Face,d2,d4\n1,100%,100%\n2,50%,75%\n3,0%,50%\n4,0%,25%\n");
    assert_eq!(dice("at most"), "Face,d2,d4\n1,50%,25%\n2,100%,50%\n3,100%,75%\n4,100%,100%\n");
}

#[test]
fn axes_cases_and_measures_can_be_given_other_words() {
    let analysis = "[vary]\nfoe_kind = { words = ['owl_bear', 'hill_giant'] }\n[measure]\nm = \"mean(if foe_kind == 'owl_bear' then 2 else d3)\"\n";
    assert_eq!(saved(analysis, "m.csv"), "Foe kind,Average M\nowl bear,2\nhill giant,2\n");
    let labelled = format!("{analysis}[labels]\nfoe_kind = 'Foe'\nowl_bear = 'Owlbear'\nm = 'Blows'");
    assert_eq!(saved(&labelled, "m.csv"), "Foe,Blows\nOwlbear,2\nhill giant,2\n");
    assert!(saved(&labelled, "results.csv").contains("\nowl_bear,m,"));
}

#[test]
fn words_keep_the_order_of_their_table() {
    let analysis =
        "[tables]\nt = '''\nroll,mood\n1,wary\n2-3,angry\n4,calm\n'''\n[measure]\nmood = 'distribution(t[d4].mood)'";
    assert_eq!(saved(analysis, "mood.csv"), "Mood,Chance\nwary,25%\nangry,50%\ncalm,25%\n");
}

#[test]
fn many_outcomes_are_grouped_and_none_is_lost() {
    let even = saved("[measure]\nroll = 'distribution(d10000)'", "roll.csv");
    assert!(even.starts_with("Roll,Chance\n1 to 200,2%\n") && even.ends_with("9801 to 10000,2%\n"), "{even}");
    assert_eq!(even.lines().count(), 51);
    let listed =
        saved("[measure]\nroll = 'distribution(d10000)'\n[[table]]\nonly = { outcome = '1..500' }", "roll.csv");
    assert_eq!(listed.lines().count(), 501);
    let open = saved("[measure]\nroll = 'distribution(d6!)'", "roll.csv");
    assert!(open.lines().last().unwrap().contains(" or more,"), "{open}");
}

#[test]
fn estimates_and_empty_figures_are_marked() {
    let analysis = "engine = 'simulate'\ntrials = 10000\n[measure]\nhalf = 'chance(d2 == 1)'\n\
                    rare = 'chance(d1000000 == 1)'\nnone = 'mean(d6 given d6 > 6)'";
    let markdown = saved(analysis, "summary.md");
    for part in ["| Half | ≈", "| Rare | &lt;1% |", "| Average none | – |", "10,000 simulated trials", "never held"]
    {
        assert!(markdown.contains(part), "no {part} in {markdown}");
    }
    assert!(saved(analysis, "summary.csv").contains("%,simulated\n"));
    // No successes in 10,000 trials leaves room for a chance of 1 - 0.025^(1/10000), which is 0.037%.
    let never = "engine = 'simulate'\ntrials = 10000\n[measure]\nnever = 'chance(d6 > 6)'\nalways = 'chance(d6 < 7)'\n[[table]]\ndecimals = 2";
    run(never).says("<0.04%").says(">99.96%");
}

#[test]
fn the_terminal_gets_only_the_start_of_a_long_table() {
    let outcome =
        run("[vary]\nn = '1..300'\n[measure]\nm = 'mean(n * 1000)'").says("50 of 300 rows; m.csv has them all");
    outcome.says("50,000").never_says("51,000");
}

#[test]
fn keys_read_words_and_ranges_as_axes_do() {
    let kept = |keys: &str| {
        let axes = "_class = { words = ['magic_user', 'thief'] }\nac = '9..2'\n_die = ['d4 + 1']";
        saved(&format!("[vary]\n{axes}\n[measure]\nm = 'mean(ac)'\n[[table]]\nrows = 'ac'\n{keys}"), "m.csv")
    };
    assert_eq!(kept("only = ['Magic-User', '9..7', 'd4+1']"), "AC,Average M\n9,9\n8,8\n7,7\n");
    assert_eq!(
        kept("only = { _class = 'thief', ac = '8..2 by 3' }\nsort = 'Ascending'"),
        "AC,Average M\n2,2\n5,5\n8,8\n"
    );
    let outcomes = "[measure]\nm = 'distribution(d10)'\n[[table]]\nshow = 'At-Least'\nonly = { outcome = '9..1 by 4' }";
    assert_eq!(saved(outcomes, "m.csv"), "M,Chance of this or higher\n9,20%\n5,60%\n1,100%\n");
}
