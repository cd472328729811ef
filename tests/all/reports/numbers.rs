//! How figures are written.

use oddsmith::internals::report::number::{decimal, fixed, full, grouped, one_in, percent};

#[test]
fn halves_go_up_even_where_binary_falls_short() {
    assert_eq!([percent(0.125, 0), percent(0.145, 0), percent(0.5775, 1)], ["13%", "15%", "57.8%"]);
    assert_eq!([fixed(1.005, 2), fixed(2.5, 0), fixed(-2.5, 0), fixed(-0.001, 2)], ["1.01", "3", "-3", "0.00"]);
}

#[test]
fn only_the_impossible_is_never_and_only_the_certain_is_always() {
    assert_eq!([percent(0.0, 0), percent(1.0, 0), percent(1.0 - 1e-16, 0)], ["0%", "100%", "100%"]);
    assert_eq!([percent(0.0003, 0), percent(0.9997, 0), percent(1.53e-78, 2)], ["0.03%", "99.97%", "1.5e-76%"]);
    assert_eq!([one_in(0.0, None), one_in(1.0, None), one_in(0.999, Some(0))], ["never", "1 in 1", "1 in 1.001"]);
    assert_eq!(decimal(-0.004, 2), "-0.004");
}

#[test]
fn long_figures_stay_readable() {
    assert_eq!([one_in(1.0 / 7776.0, None), one_in(7.0 / 12.0, None)], ["1 in 7,776", "1 in 1.71"]);
    assert_eq!([grouped("-1234567.8912"), grouped("999")], ["-1,234,567.8912", "999"]);
    assert_eq!(
        [full(1.0 / 3.0), full(0.1 + 0.2), full(1.530646707486e-78)],
        ["0.333333333333", "0.3", "1.53064670749e-78"]
    );
}
