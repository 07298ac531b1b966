//! Every prompt of Phase: those of the host's version, and those that phase-python 0.103 adds.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handling {
    /// The pilot gets typed options.
    Asked,
    /// The adapter answers by itself.
    Chore,
    /// No duel here raises it, for this reason. It is treated as an unknown prompt.
    OutOfScope(&'static str),
}

#[rustfmt::skip]
const ASKED: &[&str] = &[
    // The turn
    "MulliganDecision", "Priority", "UntapChoice", "ChooseUntapSubset", "DiscardToHandSize",
    "ChooseLegend", "ReplacementChoice", "EntryControllerChoice", "BattleProtectorChoice",
    // Casting and paying
    "TargetSelection", "TriggerTargetSelection", "MultiTargetSelection", "ModeChoice",
    "AbilityModeChoice", "ChooseXValue", "OptionalCostChoice", "CastOffer", "MiracleReveal",
    "ModalFaceChoice", "AlternativeCastChoice", "CastingVariantChoice", "ChoosePermanentTypeSlot",
    "SpliceOffer", "DefilerPayment", "ManaPayment", "PayManaAbilityMana", "ChooseManaColor",
    "PhyrexianPayment", "PayCost", "ActivationCostOneOfChoice", "CostTypeChoice", "BlightChoice",
    "CollectEvidenceChoice", "HarmonizeTapChoice", "BeholdChoice", "AssistChoosePlayer",
    "AssistPayment", "ChooseGiftRecipient", "ChooseAnnouncingOpponent", "EquipTarget",
    "CrewVehicle", "StationTarget", "SaddleMount", "CopyRetarget", "RetargetChoice",
    "DistributeAmong",
    // Combat
    "DeclareAttackers", "DeclareBlockers", "ExertChoice", "EnlistChoice", "CombatTaxPayment",
    "AssignCombatDamage", "AssignBlockerDamage", "EntryAttackTargetChoice",
    "MeldAttackTargetChoice",
    // Choices of cards
    "ScryChoice", "SurveilChoice", "DigChoice", "DigRestSplitChoice", "RevealChoice",
    "SearchChoice", "SearchPartitionChoice", "ChooseFromZoneChoice", "EffectZoneChoice",
    "DiscardChoice", "ConniveDiscard", "DrawnThisTurnTopdeckChoice", "LearnChoice",
    "ManifestDreadChoice", "WardDiscardChoice", "WardSacrificeChoice", "UnlessBounceChoice",
    "CopyTargetChoice", "ExploreChoice", "ReturnAsAuraTarget", "PopulateChoice", "PairChoice",
    "CipherEncodeChoice", "ChooseRingBearer", "DamageSourceChoice", "ProliferateChoice",
    "TimeTravelChoice", "ChooseObjectsSelection", "CategoryChoice", "EachPlayerCopyChosenSelection",
    "KeepWithinTotalPowerChoice", "KeepExactPermanentsChoice", "SeparatePilesPartition",
    "MeldPairChoice", "EmpowerJaceChoice",
    // Other questions of an effect
    "OptionalEffectChoice", "OpponentMayChoice", "TributeChoice", "RepeatDecision",
    "RevealUntilKeptChoice", "RippleRevealChoice", "UnlessPayment", "UnlessPaymentChooseCost",
    "ResolutionOptionalPaymentChoice", "PayAmountChoice", "ChooseOneOfBranch", "NamedChoice",
    "OpponentGuess", "VoteChoice", "TopOrBottomChoice", "ClashCardPlacement", "ClashChooseOpponent",
    "SeparatePilesChooseOpponent", "SeparatePilesChoice", "ChooseFromZoneOpponentChooser",
    "CoinFlipKeepChoice", "DieKeepChoice", "RedistributeLifeTotals", "MutateMergeChoice",
    "MoveCountersDistribution", "RemoveCountersChoice", "ChooseRoomDoor", "ChooseDungeon",
    "ChooseDungeonRoom", "LoopShortcut",
];

#[rustfmt::skip]
const CHORES: &[&str] = &[
    "OrderTriggers", "OrderCostReductions", "ManaSourceSelection", "RippleBottomOrder",
    "RevealUntilBottomOrder", "RespondToShortcut", "PrecastCopyShortcutOffer",
    "RespondToPrecastCopyShortcut", "GameOver",
];

const OUT_OF_SCOPE: [(&str, &[&str]); 5] = [
    (
        "a duel is dealt without sideboards",
        &["OutsideGameChoice", "CompanionReveal", "BetweenGamesSideboard"],
    ),
    ("each game of a match is dealt by itself", &["BetweenGamesChoosePlayDraw"]),
    (
        "it belongs to Commander, Planechase or Tiny Leaders",
        &["CommanderZoneChoice", "ArrangePlanarDeckTopChoice", "OpeningHandBottomCards"],
    ),
    ("only digital cards raise it", &["SpellbookDraft", "SpecializeColor"]),
    (
        "only a person's shortcut for a whole stack raises it",
        &["ResolveAllConsent", "ResolveAllReady"],
    ),
];

/// `None` for a prompt that these versions of Phase do not have.
pub fn handling(prompt: &str) -> Option<Handling> {
    if ASKED.contains(&prompt) {
        Some(Handling::Asked)
    } else if CHORES.contains(&prompt) {
        Some(Handling::Chore)
    } else {
        let found = OUT_OF_SCOPE.iter().find(|(_, prompts)| prompts.contains(&prompt));
        found.map(|(reason, _)| Handling::OutOfScope(reason))
    }
}

/// How an action becomes an option. Most name the field that holds the answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// An action of its own, which the translator knows by name.
    Special,
    YesNo(&'static str),
    /// One card, or none.
    Card(&'static str),
    /// Some cards or targets, which are asked one at a time.
    Cards(&'static str),
    Player(&'static str),
    Number(&'static str),
    /// A mode, put into words.
    Words,
    Done,
    /// It makes no difference to the game, or is for a person's convenience.
    NotOffered,
}

/// `None` for an action that these versions of Phase do not have.
#[rustfmt::skip]
pub fn reading(action: &str) -> Option<Reading> {
    use Reading::*;
    Some(match action {
        "PassPriority" | "Concede" | "CancelCast" | "MulliganDecision" | "PlayLand" | "CastSpell"
        | "CastSpellForFree" | "CastSpellAsSneak" | "CastSpellAsWebSlinging" | "CastSpellAsMadness"
        | "CastSpellAsMiracle" | "CastPreparedCopy" | "PlayFaceDown" | "ActivateAbility"
        | "ActivateNinjutsu" | "Equip" | "Foretell" | "TurnFaceUp" | "Transform" | "UnlockRoomDoor"
        | "EndContinuousEffect" | "ChooseTarget" | "DecideOptionalEffect" | "DecideOptionalCost"
        | "ChooseBranch" | "SelectModes" | "ChooseX" | "DeclareAttackers" | "DeclareBlockers"
        | "DeclareShortcut" | "DeclineShortcut" => Special,

        "PayUnlessCost" => YesNo("/pay"),
        "PayCombatTax" => YesNo("/accept"),
        "ChooseExert" => YesNo("/exert"),
        "ChooseUntap" => YesNo("/untap"),
        "ChoosePlayDraw" => YesNo("/play_first"),
        "CascadeChoice" | "DiscoverChoice" | "RippleChoice" | "GraveyardPaidCastChoice" => {
            YesNo("/choice/type")
        }

        "ChooseLegend" => Card("/keep"),
        "ChooseEnlist" | "ChooseRingBearer" => Card("/target"),
        "ChoosePair" => Card("/partner"),
        "ChooseMeldPair" => Card("/partner_id"),
        "HarmonizeTap" | "ActivateStation" => Card("/creature_id"),
        "CipherEncode" => Card("/creature"),
        "RespondToSpliceOffer" => Card("/card"),
        "FreeCastWindowChoice" => Card("/selection"),
        "ChooseDamageSource" | "CastParadigmCopy" => Card("/source"),
        "LearnDecision" => Card("/choice/data/card_id"),
        "TapForConvoke" => Card("/object_id"),
        "ActivateManaSource" => Card("/selection/source/object_id"),

        "SelectCards" => Cards("/cards"),
        "SelectTargets" => Cards("/targets"),
        "RetargetSpell" => Cards("/new_targets"),
        "CrewVehicle" | "SaddleMount" => Cards("/creature_ids"),
        "ChooseKeptCreatures" | "ChooseKeptPermanents" => Cards("/kept"),
        "SubmitPilePartition" => Cards("/pile_a"),
        "SelectCategoryPermanents" => Cards("/choices"),

        "ChooseClashOpponent" | "ChoosePileOpponent" | "ChooseZoneOpponentChooser"
        | "ChooseAnnouncingOpponent" | "ChooseGiftRecipient" | "ChooseEntryController" => {
            Player("/opponent")
        }
        "ChooseAssistPlayer" => Player("/player"),
        "ChooseBattleProtector" => Player("/protector"),

        "SubmitPayAmount" => Number("/amount"),
        "CommitAssistPayment" => Number("/generic"),

        "ChooseOption" | "ChooseManaColor" | "PayManaAbilityMana" | "ChooseSpecializeColor"
        | "ChooseReplacement" | "ChooseDungeon" | "ChooseDungeonRoom" | "ChooseTopOrBottom"
        | "ChooseAdventureFace" | "ChooseModalFace" | "ChooseAlternativeCast"
        | "ChooseCastingVariant" | "ChoosePermanentTypeSlot" | "ChooseMutateMergeSide"
        | "ChooseRoomDoor" | "ChoosePile" | "ChooseUnlessCostBranch" | "ChooseActivationCostBranch"
        | "ChooseResolutionOptionalPaymentBranch" | "SelectCoinFlips" | "SelectDieRolls"
        | "SubmitLifeRedistribution" | "SubmitPhyrexianChoices" | "SubmitVoteCandidate"
        | "SubmitSpellbookDraft" | "ChooseCountersToRemove" | "ChooseCounterMoveDistribution"
        | "ChooseRemoveCounterCostDistribution" | "ChooseEntryAttackTarget" | "AssignCombatDamage"
        | "AssignBlockerDamage" | "DistributeAmong" | "ChooseOutsideGameCards" | "DeclareCompanion"
        | "CompanionToHand" | "RollPlanarDie" | "SubmitSideboard" | "OrderTriggers"
        | "OrderCostReductions" | "RespondToShortcut" | "PrecastCopyShortcut"
        | "RespondResolveAllConsent" => Words,

        "PassParadigmOffer" | "KeepAllCopyTargets" | "BackToManaPayment" => Done,

        // Phase taps lands by itself when a cost is paid.
        "TapLandForMana" | "UntapLandForMana" | "SpendPoolMana" | "UnspendPoolMana"
        | "DecideOptionalEffectAndRemember" | "ChooseReplacementAndRemember" | "ReorderHand"
        | "SetAutoPass" | "CancelAutoPass" | "SetFullControl" | "SetPhaseStops"
        | "SetPriorityYield" | "SetPriorityPassingMode" | "SetMayTriggerAutoChoice"
        | "SetReplacementAutoChoice" | "SetTriggerOrderTemplate" | "BeginResolveAll"
        | "RevokeResolveAllConsent" | "Debug" | "GrantDebugPermission"
        | "RevokeDebugPermission" => NotOffered,
        _ => return None,
    })
}
