//! A rules file that is listed last, and yet does not win.
//!
//! In `rules = ["a", "b", "c"]`, where `a` lists `c`, the file `c` is loaded once, with `a`, and `b` then replaces it.

use super::{
    layer::{Layer, RulesFileId},
    loader::RulesFiles,
};
use crate::diagnostic::{Diagnostic, Result};

/// Refuses a `listed` file that loses one of its definitions to a file listed before it. `order` is the loading order.
pub(super) fn check(files: &RulesFiles, listed: &[RulesFileId], order: &[RulesFileId]) -> Result<()> {
    let brings = |entry: RulesFileId, file: RulesFileId| files[entry].with_bases.contains(&file);
    for (place, &file) in listed.iter().enumerate().filter(|&(_, &file)| !files[file].system) {
        let Some(&bringer) = listed.iter().find(|&&entry| entry != file && brings(entry, file)) else { continue };
        let later = || order.iter().rev().copied().take_while(|&other| other != file);
        for name in roots(&files[file].layer) {
            let Some(rival) = later().find(|&other| roots(&files[other].layer).any(|root| root == name)) else {
                continue;
            };
            let is_meant_to_win = brings(rival, file) || listed[place..].iter().any(|&entry| brings(entry, rival));
            if !is_meant_to_win && listed[..place].contains(&rival) {
                let [file, bringer, rival] = [file, bringer, rival].map(|file| &files[file].listed);
                let (loser, winner) = (file.text(), rival.text());
                let cause = format!("`{winner}` would replace `{name}` of `{loser}`, although that is listed after it");
                return Err(Diagnostic::meaning(rival.span(), cause)
                    .note(format!("`{loser}` is part of `{}`, and a file is loaded only once", bringer.text()))
                    .fix(format!("to use `{loser}`, leave out `{winner}`"))
                    .fix(format!("to use `{winner}`, leave out `{loser}`")));
            }
        }
    }
    Ok(())
}

fn roots(layer: &Layer) -> impl Iterator<Item = &str> {
    layer.roots().map(|(name, _)| name)
}
