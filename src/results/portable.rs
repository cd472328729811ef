//! Answers for `#[serde(with)]`, in a form that reads back exactly. Their own form is for people's programs, and does not.

use num_rational::Rational64;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{Answer, Engine, Estimate, Figure, Fraction, NoFraction, Outcome};

type AnswerRow = (Engine, Option<u64>, u64, Vec<FigureRow>, Option<NoFraction>);
type FigureRow = (Option<OutcomeRow>, f64, Option<Estimate>, Option<String>);

#[derive(Serialize, Deserialize)]
enum OutcomeRow {
    Number(Rational64),
    Word(usize, String),
}

pub fn serialize<S: Serializer>(answers: &[Answer], serializer: S) -> Result<S::Ok, S::Error> {
    let figure = |Figure { outcome, value, estimate, fraction }: &Figure| -> FigureRow {
        let outcome = outcome.as_ref().map(|outcome| match outcome {
            Outcome::Number(number) => OutcomeRow::Number(*number),
            Outcome::Word { place, text } => OutcomeRow::Word(*place, text.to_string()),
        });
        (outcome, *value, *estimate, fraction.as_ref().map(Fraction::to_string))
    };
    let answer = |Answer { engine, trials, observations, figures, no_fraction }: &Answer| -> AnswerRow {
        (*engine, *trials, *observations, figures.iter().map(figure).collect(), *no_fraction)
    };
    serializer.collect_seq(answers.iter().map(answer))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Answer>, D::Error> {
    let figure = |(outcome, value, estimate, fraction): FigureRow| {
        let outcome = outcome.map(|outcome| match outcome {
            OutcomeRow::Number(number) => Outcome::Number(number),
            OutcomeRow::Word(place, text) => Outcome::Word { place, text: text.into() },
        });
        let fraction = fraction.map(|text| text.parse().map(Fraction::new)).transpose().map_err(Error::custom)?;
        Ok(Figure { outcome, value, estimate, fraction })
    };
    let answer = |(engine, trials, observations, figures, no_fraction): AnswerRow| {
        let figures = figures.into_iter().map(figure).collect::<Result<_, _>>()?;
        Ok(Answer { engine, trials, observations, figures, no_fraction })
    };
    Vec::deserialize(deserializer)?.into_iter().map(answer).collect()
}
