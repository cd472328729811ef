//! The expression language, from text to a tree.

mod ast;
mod book;
mod builtin;
mod characters;
mod describe;
mod dialects;
mod dice;
mod expression;
mod forms;
mod number;
mod operand;
mod parser;
mod pasted;
mod pattern;
mod range;
mod rewrites;
mod slips;
mod statistic;
mod twice;
mod walk;
mod word;

pub use ast::*;
pub use book::{dice_for_range, refuse_hit_dice};
pub use builtin::{BuiltinAttribute, BuiltinFunction, BuiltinName, DIE, FightFunction, StatisticName};
pub use characters::{continues_name, is_blank, is_invisible, is_minus};
pub use describe::describe;
pub use forms::{
    Signature, call_of, parse_expression, parse_measure, parse_name, parse_roll, parse_row_choice, parse_signature,
};
pub use number::{count, decimal, figure, label_number, share};
pub use pattern::Pattern;
pub use range::Progression;
pub use statistic::{not_a_measure, statistic_meant, statistics_in};
pub use word::{Word, Words};
