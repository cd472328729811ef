//! The keys and values of a TOML text that is being typed, and so is seldom valid.

use std::ops::Range;

use toml_parser::{
    Source,
    lexer::{Token, TokenKind},
};

/// The most keys in a path and characters in one of them, since a path is copied for each piece within it.
const DEEPEST: usize = 16;
const LONGEST: usize = 100;

/// One part of a heading or of a dotted key, one plain value, or a remark.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The keys that lead to it. Those of a value end with its own key, whether or not it is in a list.
    pub path: Vec<String>,
    pub role: Role,
    /// Without its quotes.
    pub text: String,
    /// Where it is written, with its quotes.
    pub bytes: Range<usize>,
    /// The length of its opening quote, or 0.
    pub quote: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading { is_double: bool },
    Key,
    Value,
    Remark,
}

#[derive(PartialEq, Eq)]
enum Bracket {
    List,
    Section,
}

struct Scanner {
    heading: Vec<String>,
    /// Each bracket that is open, and the path of its value.
    open: Vec<(Bracket, Vec<String>)>,
    path: Vec<String>,
    role: Role,
}

pub fn pieces(text: &str) -> Vec<Piece> {
    let source = Source::new(text);
    let tokens = Vec::from_iter(source.lex());
    let mut scanner = Scanner { heading: Vec::new(), open: Vec::new(), path: Vec::new(), role: Role::Key };
    let mut pieces = Vec::new();
    for (place, token) in tokens.iter().enumerate() {
        let role = match token.kind() {
            TokenKind::Comment => Role::Remark,
            _ if is_text(token) => scanner.role,
            kind => {
                scanner.pass(kind, &tokens[place + 1..]);
                continue;
            }
        };
        let bytes = token.span().start()..token.span().end();
        let written = &text[bytes.clone()];
        let quote =
            ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| written.starts_with(quote)).map_or(0, str::len);
        let mut decoded = String::new();
        match source.get(token).filter(|_| quote > 0) {
            Some(raw) => drop(raw.decode_scalar(&mut decoded, &mut ())),
            None => decoded.push_str(written),
        }
        let piece = Piece { path: scanner.path.clone(), role, text: decoded, bytes, quote };
        if piece.is_key() && scanner.path.len() < DEEPEST {
            scanner.path.push(piece.text.chars().take(LONGEST).collect());
        }
        pieces.push(piece);
    }
    pieces
}

impl Piece {
    /// Whether it is a key, or a part of a heading.
    pub fn is_key(&self) -> bool {
        matches!(self.role, Role::Key | Role::Heading { .. })
    }
}

fn is_text(token: &Token) -> bool {
    token.kind() == TokenKind::Atom || token.kind().encoding().is_some()
}

impl Scanner {
    /// Takes in a piece of punctuation, which the tokens `ahead` follow.
    fn pass(&mut self, kind: TokenKind, ahead: &[Token]) {
        match (kind, self.role) {
            (TokenKind::Equals, Role::Key) => self.role = Role::Value,
            (TokenKind::LeftSquareBracket, Role::Key) if self.open.is_empty() => {
                (self.role, self.path) = (Role::Heading { is_double: false }, Vec::new());
            }
            (TokenKind::LeftSquareBracket, Role::Heading { .. }) => self.role = Role::Heading { is_double: true },
            (TokenKind::LeftSquareBracket, Role::Value) => self.open.push((Bracket::List, self.path.clone())),
            (TokenKind::LeftCurlyBracket, Role::Value) => {
                self.open.push((Bracket::Section, self.path.clone()));
                self.role = Role::Key;
            }
            (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, Role::Key | Role::Value) => {
                if let Some((_, path)) = self.open.pop() {
                    (self.role, self.path) = (Role::Value, path);
                }
            }
            (TokenKind::Comma, _) if !self.open.is_empty() => self.start_entry(),
            (TokenKind::Newline, role) => {
                if let Role::Heading { .. } = role {
                    self.heading.clone_from(&self.path);
                }
                if self.was_left_open(ahead) {
                    self.open.clear();
                }
                self.start_entry();
            }
            _ => {}
        }
    }

    fn start_entry(&mut self) {
        (self.role, self.path) = match self.open.last() {
            Some((Bracket::List, path)) => (Role::Value, path.clone()),
            Some((Bracket::Section, path)) => (Role::Key, path.clone()),
            None => (Role::Key, self.heading.clone()),
        };
    }

    /// Whether the next `line` cannot be within the brackets: it is a heading or, after a list, has a key.
    fn was_left_open(&self, line: &[Token]) -> bool {
        let is_of_key =
            |token: &&Token| is_text(token) || matches!(token.kind(), TokenKind::Dot | TokenKind::Whitespace);
        let has_key = || line.iter().find(|token| !is_of_key(token)).is_some_and(|it| it.kind() == TokenKind::Equals);
        line.first().is_some_and(|token| token.kind() == TokenKind::LeftSquareBracket)
            || self.open.last().is_some_and(|(bracket, _)| *bracket == Bracket::List) && has_key()
    }
}
