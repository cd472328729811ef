//! `oddsmith check`.

use std::{fs, io::Cursor};

use crate::support::{Project, repository};

const ANALYSIS: &str = r#"
rules = ["house"]
trials = 20000
[vary]
armour = { rows = "armours" }
[measure]
hit = "chance(d20 >= armours[armour].needed)"
"#;

fn rules(leather: u32, plate: u32) -> String {
    format!("tables.armours = '''\narmour, needed\nleather, {leather}\nchain, 14\nplate, {plate}\n'''")
}

fn after_a_run(flags: &[&str]) -> Project {
    let project = Project::new().with("analyses/a.toml", ANALYSIS).with("analyses/rules/house.toml", rules(12, 16));
    project.oddsmith(&[&["run"], flags].concat()).succeeded();
    project
}

#[test]
fn names_exactly_the_changed_figures_largest_first_and_writes_nothing() {
    let project = after_a_run(&[]);
    project.oddsmith(&["check"]).succeeded().says("up to date");
    project.write("analyses/rules/house.toml", rules(11, 19));
    let before = project.files(".");

    let said = project.oddsmith(&["check"]).with_status(1).says("2 figures changed").says("hit.png").stdout;
    let changes: Vec<_> = said.lines().filter(|line| line.contains('→')).map(str::trim).collect();
    assert_eq!(changes, ["25% → 10%  -15  hit where armour = plate", "45% → 50%   +5  hit where armour = leather"]);
    project.oddsmith(&["check", "--markdown"]).with_status(1).says("| hit where armour = plate | 25% → 10% | -15 |");
    assert!(project.files(".") == before);

    project.oddsmith(&["run"]).succeeded();
    project.oddsmith(&["check"]).succeeded();
}

#[test]
fn one_number_in_the_built_in_rules_moves_only_its_own_figure() {
    let project =
        Project::new().with("analyses/hit-chance.toml", include_str!("../../src/cli/starters/hit-chance.toml"));
    let quickly = |command| project.oddsmith(&[command, "--engine", "exact", "--no-charts"]);
    quickly("run").succeeded();
    let core = fs::read_to_string(repository("analyses/rules/core.toml")).unwrap();
    project.write("analyses/rules/core.toml", core.replace("chain,   5", "chain,   4"));
    // A third-level fighter needs 14 against AC 5, and 15 against AC 4.
    let said =
        quickly("check").with_status(1).says("3 figures changed").says("35% → 30%").says("against the built-in").stdout;
    assert!(said.lines().filter(|line| line.contains('→')).all(|line| line.contains("armour = chain")), "{said}");
    quickly("run").succeeded();
    quickly("check").succeeded();
}

#[test]
fn names_the_rules_that_changed() {
    let project = after_a_run(&["--no-charts"]).with("analyses/rules/house.toml", rules(11, 16) + "\ndefine.b = 1");
    project.write("analyses/a.toml", ANALYSIS.replace("d20 >=", "d20 + b >="));
    project
        .oddsmith(&["check", "--no-charts"])
        .with_status(1)
        .says(r#"a.toml: measure.hit was "chance(d20 >= armours[armour].needed)", and is "chance(d20 + b >="#)
        .says(r#"rules/house.toml: tables.armours: the row "leather, 12" is now "leather, 11""#)
        .says("rules/house.toml: define.b = 1 is new")
        .never_says("trials");
}

#[test]
fn a_remark_makes_nothing_stale_but_an_idle_rule_does() {
    let project = after_a_run(&[]);
    let remarked =
        ANALYSIS.replace("trials = 20000", "# Why not?\ntrials   = 20_000").replace("needed)", "needed) # so");
    project.write("analyses/a.toml", &remarked);
    project.write("analyses/rules/house.toml", format!("# From page 9\n{}", rules(12, 16)));
    project.oddsmith(&["check"]).succeeded().says("up to date");
    project.oddsmith(&["run"]).succeeded();
    assert!(project.read("output/index.html").contains("From page 9"));

    project.write("analyses/a.toml", format!("define._idle = 1\n{remarked}"));
    project.oddsmith(&["check"]).with_status(1).says("define._idle = 1 is new").says("no figure changed: index.html");
}

#[test]
fn markdown_fits_in_a_summary_on_github() {
    let analysis = "vary.n = '1..400'\nmeasure.sum = 'distribution(4d10 + n)'";
    let project = Project::new().with("analyses/a.toml", analysis);
    project.oddsmith(&["run", "--no-charts", "--engine", "exact"]).succeeded();
    project.write("analyses/a.toml", analysis.replace("4d10", "5d10"));
    let outcome = project.oddsmith(&["check", "--no-charts", "--engine", "exact", "--markdown"]).with_status(1);
    assert!(outcome.says("more figures").says("out of date").stdout.len() < 65_536);
}

#[test]
fn noise_is_told_apart_from_change() {
    let project = after_a_run(&["--engine", "simulate", "--no-charts"]);
    project.write("analyses/rules/house.toml", rules(12, 17));
    let outcome = project.oddsmith(&["check", "--engine", "simulate", "--no-charts", "--seed", "99"]).with_status(1);
    let (real, noise) = outcome.stdout.split_once("2 figures moved within simulation noise").unwrap();
    assert!(real.contains("1 figure changed") && real.contains("plate"), "{real}");
    assert!(noise.contains("leather") && noise.contains("chain"), "{noise}");
}

#[test]
fn break_evens_and_figures_against_a_baseline_are_reported() {
    let analysis = "vary.bonus = '0..10'\nvary.die = [20, 10]\nmeasure.hit = 'chance(d(die) + bonus >= 14)'\n\
        [break_even.even]\nmeasure = 'hit'\nalong = 'bonus'\nreaches = '50%'\n\
        [[table]]\nmeasure = 'even'\n[[chart]]\nbaseline = { die = 20 }\nonly = { bonus = 5 }";
    let project = Project::new().with("analyses/a.toml", analysis);
    let quickly = |command| project.oddsmith(&[command, "--engine", "exact", "--no-charts"]);
    quickly("run").succeeded();
    quickly("check").succeeded();
    project.write("analyses/a.toml", analysis.replace(">= 14", ">= 15"));
    // Needing 11 on a d20 or 6 on a d10 is even. With +5, 20% less 60% becomes 10% less 55%.
    let said = quickly("check").with_status(1).stdout;
    let lines: Vec<_> = said.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for line in [
        "3 → 4 +1 even where die = 20",
        "8 → 9 +1 even where die = 10",
        "-40% → -45% -5 hit (difference from die = 20) where bonus = 5, die = 10",
    ] {
        assert!(lines.iter().any(|own| own == line), "{line} in {said}");
    }
}

#[test]
fn a_moved_search_or_best_case_is_told_from_noise() {
    let analysis = "engine = 'simulate'\ntrials = 4000\nvary.aim = '1..9'\ndefine = { spot = 5, bonus = 0 }\n\
        measure.hit = 'chance(d100 + bonus - abs(aim - spot) >= 60)'\n\
        best_case.top = { along = 'aim', highest = 'hit' }\n\
        break_even.even = { along = 'bonus', between = [0, 15], reaches = '50%', only = { aim = 5 } }";
    let project = Project::new().with("analyses/a.toml", analysis);
    project.oddsmith(&["run", "--no-charts"]).succeeded();
    for seed in ["1", "2", "3"] {
        let outcome = project.oddsmith(&["check", "--no-charts", "--seed", seed]).with_status(1);
        outcome.says("even where aim = 5").never_says(" changed:");
    }
    project.write("analyses/a.toml", analysis.replace("spot = 5", "spot = 1").replace("abs(", "9 * abs("));
    let said = project.oddsmith(&["check", "--no-charts"]).with_status(1).stdout;
    let changed =
        said.split("within simulation noise").next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(changed.contains("→ >15 even where aim = 5") && changed.contains("→ 1 top (best case)"), "{said}");
}

#[test]
fn other_flags_are_named_as_a_cause() {
    let outcome = after_a_run(&["--no-charts"]).oddsmith(&["check", "--no-charts", "--trials", "500"]).with_status(1);
    outcome.says("with no figure changed").says("other --trials");
}

#[test]
fn figures_that_come_and_go_are_listed() {
    let project = after_a_run(&["--no-charts"]);
    project.write("analyses/rules/house.toml", rules(12, 16).replace("chain", "scale"));
    let outcome = project.oddsmith(&["check", "--no-charts"]).with_status(1);
    outcome.says("none → 35%").says("35% → none").never_says("leather");
}

#[test]
fn missing_and_left_over_files_fail_and_a_users_do_not() {
    let project = after_a_run(&[]).with("output/a/notes.txt", "mine").with("output/mine/notes.txt", "mine");
    project.oddsmith(&["check"]).succeeded();
    project.oddsmith(&["check", "--no-charts"]).succeeded();
    project.oddsmith(&["check", "--out", "nowhere"]).with_status(1).says("Missing: results.csv");
    assert!(!project.path("nowhere").exists());

    fs::remove_file(project.path("output/index.html")).unwrap();
    project.oddsmith(&["check"]).with_status(1).says("Missing: index.html");
    project.write("analyses/a.toml", ANALYSIS.replace("hit =", "strike ="));
    project.oddsmith(&["check"]).with_status(1).says("Left over: hit.");
    fs::rename(project.path("analyses/a.toml"), project.path("analyses/b.toml")).unwrap();
    project.oddsmith(&["check"]).with_status(1).says("output/a\n  Left over:");
    project.oddsmith(&["run"]).succeeded();
    project.oddsmith(&["check"]).succeeded();
    assert_eq!(project.files("output/a").into_keys().collect::<Vec<_>>(), ["notes.txt"]);
}

#[test]
fn line_ends_and_compression_do_not_count_but_a_pixel_does() {
    let project = after_a_run(&[]);
    for (name, bytes) in project.files(".").into_iter().filter(|(name, _)| !name.ends_with(".png")) {
        project.write(&name, String::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
    }
    let repack = |change: fn(&mut [u8])| {
        let bytes = fs::read(project.path("output/a/hit.png")).unwrap();
        let mut decoder = png::Decoder::new(Cursor::new(&bytes));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        change(&mut pixels);
        let file = fs::File::create(project.path("output/a/hit.png")).unwrap();
        let mut encoder = png::Encoder::new(file, frame.width, frame.height);
        encoder.set_color(frame.color_type);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
        assert!(fs::read(project.path("output/a/hit.png")).unwrap() != bytes);
    };
    repack(|_| ());
    project.oddsmith(&["check"]).succeeded();
    project.oddsmith(&["run"]).succeeded().says("up to date");
    repack(|pixels| pixels[0] ^= 1);
    project.oddsmith(&["check"]).with_status(1).says("Stale, with no figure changed: hit.png\n");
}

#[test]
fn a_bad_analysis_is_status_2_and_the_others_are_still_checked() {
    let project = after_a_run(&[]).with("analyses/0.toml", "[measure").with("analyses/rules/house.toml", rules(11, 16));
    project.oddsmith(&["check"]).refused().says("45% → 50%").says("Could not be checked: analyses/0.toml");
}

#[test]
fn awkward_labels_stay_text_in_every_format() {
    const LABELS: [&str; 5] = ["<b>&", "=SUM(A1)", "a|b", "../x", "Épée ½"];
    let cases = LABELS.map(|label| format!("'{label}' = {{}}\n")).concat();
    let analysis = format!("[vary.case]\n{cases}[measure]\n'../m' = 'chance(d6 > 3)'");
    let project = Project::new().with("inner/analyses/a.toml", &analysis);
    let oddsmith = |words: &[&str]| project.oddsmith(&[words, &["inner/analyses", "--out", "inner/output"]].concat());
    LABELS.iter().fold(oddsmith(&["run"]).succeeded(), |outcome, label| outcome.says(label));

    let is_expected = |path: &String| {
        ["inner/analyses/a.toml", "inner/output/index.html", "inner/output/.oddsmith"].contains(&path.as_str())
            || path.strip_prefix("inner/output/a/").is_some_and(|name| !name.contains('/'))
    };
    assert!(project.files(".").keys().all(is_expected), "{:?}", project.files(".").keys());
    let mut formats = Vec::new();
    for (name, bytes) in project.files("inner/output") {
        let (text, ending) = (String::from_utf8_lossy(&bytes), name.rsplit('.').next().unwrap());
        let spellings = match ending {
            "csv" if name.ends_with("results.csv") => ["<b>&", "'=SUM(A1)", "a|b"],
            "csv" => ["<b>&", "\u{200b}=SUM(A1)", "a|b"],
            "md" => ["&lt;b&gt;&amp;", "=SUM(A1)", "a\\|b"],
            "html" | "svg" => ["&lt;b&gt;&amp;", "=SUM(A1)", "a|b"],
            _ => continue,
        };
        let text = text.replace("&#201;p&#233;e &#189;", "Épée ½");
        spellings.iter().chain(&LABELS[3..]).for_each(|label| assert!(text.contains(label), "{label} in {name}"));
        assert!(ending == "csv" || !text.contains("<b>&"), "{name}");
        formats.push(ending.to_owned());
    }
    assert!(["csv", "md", "html", "svg"].iter().all(|&format| formats.iter().any(|seen| seen == format)));

    project.write("inner/analyses/a.toml", analysis.replace("> 3", "> 4"));
    LABELS
        .iter()
        .fold(oddsmith(&["check"]).with_status(1), |outcome, label| outcome.says(&format!("case = {label}\n")));
    oddsmith(&["check", "--markdown"]).says("case = &lt;b&gt;&amp; |").says("case = a\\|b |").never_says("<b>");
}
