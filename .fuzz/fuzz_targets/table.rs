//! Any text is a table in which each cell finds its own row, or gives a message that can be shown.

#![no_main]

use oddsmith::internals::{
    diagnostic::{Diagnostic, Excerpt},
    scenario::{Content, Key, Miss, Table},
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let table = match Table::read(&Excerpt::whole("fuzz", text)) {
        Ok(table) => table,
        Err(fault) => return drop(fault.to_string()),
    };
    let fault = || Diagnostic::meaning(table.span(), "a look-up failed");
    for column in 0..table.headers().len().min(20) {
        for row in 0..table.row_count().min(50) {
            let entry = table.entry(row, column);
            if !matches!(entry.content, Content::Empty) {
                let found = table.row(&[(column, Key::Word(&table.words(column)[entry.word]))]);
                assert!(matches!(found, Err(Miss::Several(..))) || found.is_ok_and(|found| found == row));
            }
            table.explain_word(fault(), row, column);
        }
        for run in table.row_breaks(column).windows(2) {
            let [first, last] = [run[0], run[1] - 1].map(|number| table.row(&[(column, Key::Number(number))]).ok());
            assert_eq!(first, last);
        }
        table.whole_keys(column);
        table.explain_missing_row(fault(), column);
    }
    for &number in table.column_breaks() {
        assert!(table.column_keyed(Key::Number(number), &[0]).ok() != Some(0));
    }
    drop(table.explain_missing_column(fault()).to_string());
});
