//! The short notation in which any part of the algebra is written and read.

mod fields;
mod leaves;
mod shorthand;
mod term;
#[cfg(test)]
mod tests;

pub(crate) use fields::{Fields, Operands, is_snake_case_of, operand, write_struct, write_variant};
pub(crate) use shorthand::Shorthand;
pub(crate) use term::{Argument, Term, parse_equations};

/// How much of a term an error quotes, in characters.
const QUOTED: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    #[error("line {line}, column {column}: expected {expected}")]
    Syntax { line: usize, column: usize, expected: String },
    #[error("brackets nest more than {} deep", term::DEEPEST)]
    TooDeep,
    #[error("the text is longer than {} bytes", term::LONGEST)]
    TooLong,
    #[error("expected {expected}, but found `{found}`")]
    Unexpected { expected: String, found: String },
}

pub(crate) type Result<T> = std::result::Result<T, NotationError>;

pub(crate) fn unexpected(expected: impl Into<String>, found: &Term) -> NotationError {
    let found = found.to_string().chars().take(QUOTED).collect();
    NotationError::Unexpected { expected: expected.into(), found }
}

pub(crate) trait Notation: Sized {
    fn write(&self) -> Term;
    fn read(term: &Term) -> Result<Self>;

    /// Whether its default is worth saying as an operand, as with the `1` of `draw(you 1)`.
    fn is_spelled() -> bool {
        false
    }
}

/// Gives a type of the algebra its notation, with `Display` and `FromStr`.
macro_rules! derive_notation {
    (enum $name:ident {$($variant:ident $(($($field:ident),+))?),+}) => {
        $crate::notation::derive_notation!(
            $name,
            |value| match value {$(
                Self::$variant $(($($field),+))? => $crate::notation::write_variant(
                    stringify!($variant),
                    vec![$($($crate::notation::operand($field)),+)?],
                )
            ),+},
            |term| {
                let mut operands = $crate::notation::Operands::of(term, stringify!($name))?;
                $(if $crate::notation::is_snake_case_of(operands.name, stringify!($variant)) {
                    operands.expect(&[$($(stringify!($field)),+)?])?;
                    // A closure keeps each variant's values out of this frame, which recurses.
                    #[allow(unused_mut)]
                    let mut read = || {
                        Ok(Self::$variant $(($(operands.read(stringify!($field))?),+))?)
                    };
                    return read();
                })+
                Err(operands.unknown())
            }
        );
    };
    (struct $name:ident {$first:ident, $($field:ident),+}) => {
        $crate::notation::derive_notation!(
            $name,
            |value| $crate::notation::write_struct(
                (stringify!($first), $crate::notation::operand(&value.$first)),
                vec![$((stringify!($field), $crate::notation::operand(&value.$field))),+],
            ),
            |term| {
                let mut fields = $crate::notation::Fields::of(term);
                Ok(Self {
                    $($field: fields.named(stringify!($field))?,)+
                    $first: fields.first(stringify!($first))?,
                })
            }
        );
    };
    ($name:ident, |$value:ident| $write:expr, |$term:ident| $read:expr) => {
        impl $crate::notation::Notation for $name {
            fn write(&self) -> $crate::notation::Term {
                let $value = self;
                $crate::notation::Shorthand::shorten(self).unwrap_or_else(|| $write)
            }

            fn read($term: &$crate::notation::Term) -> $crate::notation::Result<Self> {
                match $crate::notation::Shorthand::from_short($term)? {
                    Some(value) => Ok(value),
                    None => $read,
                }
            }

            fn is_spelled() -> bool {
                <Self as $crate::notation::Shorthand>::SPELLED
            }
        }

        /// In the notation. With `{:#}`, long lines are wrapped.
        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                std::fmt::Display::fmt(&$crate::notation::Notation::write(self), out)
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::NotationError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::notation::Notation::read(&text.parse()?)
            }
        }
    };
}

pub(crate) use derive_notation;
