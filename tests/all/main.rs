//! Every integration test, as one binary so that it links once.

mod stencils;
mod support;

mod action_layers;
mod advice;
mod arithmetic;
mod best_play;
mod bestiaries;
mod cases;
mod check;
mod commands;
mod completions;
mod controls;
#[cfg(unix)]
mod docs;
mod exact;
mod expressions;
mod fights;
mod following;
mod fractions;
mod growth;
mod imports;
mod layers;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod meaning;
mod members;
mod notes;
mod output;
mod ownership;
mod pages;
mod pools;
mod reports;
mod roll;
mod rulebook;
mod run;
mod schema;
mod shared_rolls;
mod simulation;
mod split;
mod tables;
mod watch;
mod wrong;
