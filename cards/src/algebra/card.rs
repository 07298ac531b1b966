//! A whole card.

use super::abilities::Face;
use crate::node::algebra;

algebra! {
    /// What the second face is for.
    #[derive(Copy)]
    enum Layout = Self::Normal; {
        Normal,
        /// Either half can be cast.
        Split,
        /// The second face can be cast. It is an Adventure or an Omen.
        Adventure,
        /// Either face can be played.
        Modal,
        Transform,
        /// A copy of the second face can be cast while the permanent is prepared.
        Prepare,
    }
}

algebra! {
    struct Card {
        layout: Layout,
        /// The front first. Never empty.
        faces: Vec<Face>,
        /// What is not understood, and so not played.
        missing: Vec<String>,
    }
}

impl Card {
    /// As a deck list gives it. A split card goes by both halves, and any other by its front.
    pub fn name(&self) -> String {
        let shown = if self.layout == Layout::Split { 2 } else { 1 };
        self.faces.iter().take(shown).map(|face| &*face.name).collect::<Vec<_>>().join(" // ")
    }

    pub fn is_exact(&self) -> bool {
        self.missing.is_empty()
    }
}
