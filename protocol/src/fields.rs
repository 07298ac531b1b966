//! What the types' fields have in common.

use std::borrow::Cow;

/// Borrowed for the built-in cards, so that building a request copies no text.
pub type Text = Cow<'static, str>;

/// A field that has its default is left out of the JSON.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Gives a struct a method for each field. The structs may gain fields, so other crates cannot
/// write them as literals.
macro_rules! setters {
    ($owner:ident { $($method:ident => $field:ident: $type:ty,)+ }) => {
        impl $owner {
            $(
                #[doc = concat!("Sets [`Self::", stringify!($field), "`].")]
                #[inline]
                #[must_use]
                pub fn $method(mut self, $field: $type) -> Self {
                    self.$field = $field;
                    self
                }
            )+
        }
    };
}

pub(crate) use setters;
