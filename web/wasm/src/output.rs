//! The output folder of a project whose analysis is in `analyses`, as the command lays it out.

use std::collections::BTreeMap;

use oddsmith::internals::{
    project::{ANALYSES_FOLDER, Manifest, Origin},
    report::{Parts, SavedPage, gallery},
};

/// The analysis's own files and the gallery, with their paths.
pub fn files(name: &str, Parts { report, page, .. }: Parts) -> Vec<(String, Vec<u8>)> {
    let own = report.files.into_iter().map(|file| (format!("{name}/{}", file.name), file.bytes));
    let gallery = gallery([(name.into(), &SavedPage::Data(page))].into_iter());
    own.chain([(gallery.name, gallery.bytes)]).collect()
}

/// Each folder's list of these `files`, with its path. Without them, the command would not replace the files.
pub fn lists<'a>(name: &str, files: impl Iterator<Item = (&'a String, &'a Vec<u8>)>) -> Vec<(String, Vec<u8>)> {
    let mut lists: BTreeMap<_, Manifest> = BTreeMap::new();
    for (path, bytes) in files {
        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let list = lists.entry(format!("{folder}{}", Manifest::NAME)).or_default();
        list.origin = (!folder.is_empty()).then(|| Origin::Route(format!("../{ANALYSES_FOLDER}/{name}.toml")));
        list.add(file, bytes);
    }
    lists.into_iter().map(|(path, list)| (path, list.to_string().into_bytes())).collect()
}
