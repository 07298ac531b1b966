//! What every part of the algebra can do, and the macro that defines such parts.

use std::any::Any;

/// A part of a card's description. A walk downcasts the parts that it cares about.
pub trait Node: Any {
    /// Visits the fields, in the order of their declaration.
    fn children(&self, _visit: &mut dyn FnMut(&dyn Node)) {}
    fn children_mut(&mut self, _visit: &mut dyn FnMut(&mut dyn Node)) {}
}

impl dyn Node {
    /// Whether this, or anything within it, is a `T` that passes the test.
    pub fn contains<T: Node>(&self, test: &dyn Fn(&T) -> bool) -> bool {
        let mut found = (self as &dyn Any).downcast_ref().is_some_and(test);
        self.children(&mut |child| found = found || child.contains(test));
        found
    }

    /// Edits every `T` within this, innermost first.
    pub fn edit<T: Node>(&mut self, edit: &mut dyn FnMut(&mut T)) {
        self.children_mut(&mut |child| child.edit(edit));
        if let Some(found) = (self as &mut dyn Any).downcast_mut() {
            edit(found);
        }
    }
}

impl Node for bool {}
impl Node for u8 {}
impl Node for i32 {}
impl Node for String {}

impl<T: Node> Node for Box<T> {
    fn children(&self, visit: &mut dyn FnMut(&dyn Node)) {
        visit(&**self);
    }

    fn children_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Node)) {
        visit(&mut **self);
    }
}

macro_rules! collections {
    ($($collection:ident),*) => {$(
        impl<T: Node> Node for $collection<T> {
            fn children(&self, visit: &mut dyn FnMut(&dyn Node)) {
                self.iter().for_each(|item| visit(item));
            }

            fn children_mut(&mut self, visit: &mut dyn FnMut(&mut dyn Node)) {
                self.iter_mut().for_each(|item| visit(item));
            }
        }
    )*};
}

collections!(Vec, Option);

/// Defines an enum or a struct of the algebra. The string after a variant says it in plain words.
macro_rules! algebra {
    (
        $(#[$meta:meta])*
        enum $name:ident = $default:expr; {$(
            $(#[$variant_meta:meta])*
            $variant:ident $(($($field:ident: $type:ty),+))? $(= $words:literal)?
        ),+ $(,)?}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum $name {$(
            $(#[doc = concat!("In words: \"", $words, "\"")] #[doc = ""])?
            $(#[$variant_meta])*
            $variant $(($($type),+))?
        ),+}

        impl Default for $name {
            fn default() -> Self {
                $default
            }
        }

        #[allow(unused_variables)]
        impl $crate::node::Node for $name {
            fn children(&self, visit: &mut dyn FnMut(&dyn $crate::node::Node)) {
                match self {$(Self::$variant $(($($field),+))? => {$($(visit($field);)+)?})+}
            }

            fn children_mut(&mut self, visit: &mut dyn FnMut(&mut dyn $crate::node::Node)) {
                match self {$(Self::$variant $(($($field),+))? => {$($(visit($field);)+)?})+}
            }
        }

        $crate::notation::derive_notation!(enum $name {$($variant $(($($field),+))?),+});
        $crate::wording::derive_template!($name {$($variant $(($($field),+))? $(= $words)?),+});
    };
    (
        $(#[$meta:meta])*
        struct $name:ident {$($(#[$field_meta:meta])* $field:ident: $type:ty),+ $(,)?}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name {$($(#[$field_meta])* pub $field: $type),+}

        impl $crate::node::Node for $name {
            fn children(&self, visit: &mut dyn FnMut(&dyn $crate::node::Node)) {
                $(visit(&self.$field);)+
            }

            fn children_mut(&mut self, visit: &mut dyn FnMut(&mut dyn $crate::node::Node)) {
                $(visit(&mut self.$field);)+
            }
        }

        $crate::notation::derive_notation!(struct $name {$($field),+});
    };
}

pub(crate) use algebra;
