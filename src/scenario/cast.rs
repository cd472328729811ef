//! Who takes part: what the analysis and its cases say of combatants and sides.

use super::{
    Attribute, Named, Profile, ProfileSource,
    attributes::{AttributeValue, distinct},
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{Item, Read, Section, Toml, ValueKind, keys},
    limits,
    syntax::{BuiltinName, ExprKind, Ident, RowChoice, Signature, parse_name, parse_row_choice, parse_signature},
};

keys! {
    pub(super) struct OriginKeys {
        /// Another whose attributes this starts from.
        like: Option<Excerpt> = "veteran",
        /// A row that fills attributes: table[key].
        from: Option<Excerpt> = "bestiary['orc']",
    }
}

/// What one section says of a combatant or side.
#[derive(Debug)]
pub(super) struct Description {
    pub name: Ident,
    pub whose: Whose,
    pub like: Option<Ident>,
    pub from: Option<RowChoice>,
    pub values: Vec<(Signature, AttributeValue)>,
}

/// What a description is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Whose {
    Combatant,
    Side,
    /// `NAME.attribute` in a case, which changes whichever has that name.
    Either,
}

impl Read for Description {
    const KIND: ValueKind = ValueKind::Section(OriginKeys::KEYS, Some(&AttributeValue::KIND));

    fn read(item: &Item, heading: &str) -> Result<Self> {
        if item.node.section().is_none() {
            return Err(Diagnostic::meaning(item.key.span(), format!("`{}` does not say whose it is", item.name()))
                .fix(format!("put it under a heading like `{heading}`")));
        }
        let (name, OriginKeys { like, from }) = (parse_name(&item.key)?, OriginKeys::pick(&item.node)?);
        let (like, from) =
            (like.as_ref().map(parse_name).transpose()?, from.as_ref().map(parse_row_choice).transpose()?);
        let value = |key: &Item| match key.node.value {
            Toml::List(_) => Err(one_value_only(item, key)),
            _ => Ok((parse_signature(&key.key)?, AttributeValue::of(&key.node)?)),
        };
        let values: Vec<_> = OriginKeys::others(&item.node).map(value).collect::<Result<_>>()?;
        distinct(values.iter().map(|(signature, _)| &signature.name))?;
        Ok(Self { name, whose: Whose::Either, like, from, values })
    }
}

/// The fault when `owner` is given a list, such as `spells = ["sleep"]`.
fn one_value_only(owner: &Item, attribute: &Item) -> Diagnostic {
    let (owner, name, list) = (owner.name(), attribute.name(), &attribute.node);
    let fault = Diagnostic::meaning(&list.span, format!("`{name}` can hold only one value, not a list"));
    let key = format!("{owner}.{name}");
    let key = if name.contains('(') || !key.is_ascii() { format!("\"{key}\"") } else { key };
    let to_vary = format!("to try each value in turn, put `{key} = {}` under [vary]", list.span.text());
    match list.one_or_more().first().and_then(|first| parse_name(first.text()?).ok()) {
        Some(Ident { text: first, .. }) => fault
            .fix(format!(
                "for several at once, write each as an attribute, as in `{first} = 1`, declaring your own under [attributes]"
            ))
            .fix(to_vary),
        None => fault.fix(to_vary),
    }
}

/// The combatants, or the sides, of one cell: each one's descriptions, earliest first.
pub(super) struct Cast<'a, 'cell> {
    pub members: Named<'a, Vec<&'a Description>>,
    pub attributes: &'cell Named<'a, Attribute<'a>>,
    pub is_name: &'cell dyn Fn(&str) -> bool,
    /// Where an attribute is declared to hold words, in whichever cell.
    pub of_words: &'cell dyn Fn(&str) -> Option<&'a Ident>,
}

impl<'a> Cast<'a, '_> {
    pub fn profile(&self, name: &'a str) -> Result<Profile<'a>> {
        let (mut sources, mut followed) = (Vec::new(), vec![name]);
        let mut descriptions = self.members.get(name).map_or(&[][..], Vec::as_slice);
        loop {
            let mut keys = Named::default();
            for (signature, given) in descriptions.iter().rev().flat_map(|description| &description.values) {
                let name = signature.name.text.as_str();
                if let Some(attribute) = self.attributes.get(name).filter(|_| !keys.contains_key(name)) {
                    check_parameters(signature, attribute)?;
                    self.check_is_no_word(given, attribute)?;
                    keys.insert(name, given.resolve(name, attribute.words.as_ref(), self.is_name)?);
                }
            }
            sources.extend((!keys.is_empty()).then_some(ProfileSource::Keys(keys)));
            sources.extend(
                descriptions.iter().rev().find_map(|description| description.from.as_ref()).map(ProfileSource::Row),
            );
            let Some(like) = descriptions.iter().rev().find_map(|description| description.like.as_ref()) else {
                return Ok(Profile { sources });
            };
            descriptions = self.follow(like, &mut followed)?;
        }
    }

    /// A word that suits one declaration of an attribute means nothing in a cell where another is in force.
    fn check_is_no_word(&self, given: &AttributeValue, attribute: &Attribute) -> Result<()> {
        let is_known = |name: &str| {
            (self.is_name)(name)
                || self.members.contains_key(name)
                || BuiltinName::named(name).is_some()
                || attribute.parameters.into_iter().flatten().any(|parameter| parameter.text == name)
        };
        let could_be_word = || match &given.expr {
            Ok(expr) => matches!(&expr.kind, ExprKind::Name(name) if !is_known(name)),
            Err(_) => given.word.as_str().chars().all(|c| c.is_alphabetic() || c == ' '),
        };
        let (name, word) = (&attribute.name.text, &given.word);
        let Some(other) = (attribute.words.is_none() && could_be_word()).then(|| (self.of_words)(name)).flatten()
        else {
            return Ok(());
        };
        Err(Diagnostic::meaning(
            &given.span,
            format!("`{word}` is a word, but in this cell `{name}` does not take words"),
        )
        .labelled(&attribute.name.span, "the declaration that this cell uses")
        .labelled(&other.span, "the declaration that takes words")
        .fix(format!(
            "rename one of the two attributes, or give `{name}` its value in each case, to suit that case's rules"
        )))
    }

    fn follow(&self, like: &'a Ident, followed: &mut Vec<&'a str>) -> Result<&[&'a Description]> {
        let is_circle = followed.contains(&like.text.as_str());
        followed.push(&like.text);
        if is_circle {
            let fault =
                Diagnostic::meaning(&like.span, format!("`like` goes round in a circle: {}", followed.join(" → ")));
            return Err(fault.fix("give one of them its own attributes, with no `like`"));
        }
        if followed.len() > limits::DEPTH {
            let cause = format!("`like` is followed past the limit of {} deep", limits::DEPTH);
            return Err(Diagnostic::limit(&like.span, cause));
        }
        self.members.get(like.text.as_str()).map(Vec::as_slice).ok_or_else(|| {
            let fault = Diagnostic::meaning(&like.span, format!("there is nobody called `{}` to be like", like.text));
            fault.offer(&like.text, "the choices are", self.members.keys().copied())
        })
    }
}

/// A value may repeat its attribute's brackets, as `"damage()"` does, but it sees the declaration's parameters.
fn check_parameters(given: &Signature, attribute: &Attribute) -> Result<()> {
    let Some(parameters) = &given.parameters else { return Ok(()) };
    let same = |declared: &[Ident]| declared.iter().map(|name| &name.text).eq(parameters.iter().map(|name| &name.text));
    if attribute.parameters.is_some_and(same) {
        return Ok(());
    }
    Err(Diagnostic::meaning(&given.name.span, format!("`{}` is declared with different parameters", given.name.text))
        .labelled(&attribute.name.span, "declared here")
        .fix(format!("write just `{} = ...`, and use the declaration's parameters", given.name.text)))
}
