// Runs seeded Argentum games behind the shim protocol of docs/architecture.md, in the game server's
// own messages. deckpilot carries this file, and compiles it against the user's jars.

import com.wingedsheep.ai.ActionResponse
import com.wingedsheep.ai.engine.AIPlayer
import com.wingedsheep.ai.engine.AiProfile
import com.wingedsheep.ai.engine.EngineAiPlayerController
import com.wingedsheep.ai.llm.BottomCardsInfo
import com.wingedsheep.ai.llm.CardSummary
import com.wingedsheep.ai.llm.MulliganInfo
import com.wingedsheep.engine.core.ActionProcessor
import com.wingedsheep.engine.core.BottomCards
import com.wingedsheep.engine.core.CancelDecisionResponse
import com.wingedsheep.engine.core.CardsSelectedResponse
import com.wingedsheep.engine.core.DeclareAttackers
import com.wingedsheep.engine.core.DeclareBlockers
import com.wingedsheep.engine.core.EngineServices
import com.wingedsheep.engine.core.GameAction
import com.wingedsheep.engine.core.GameConfig
import com.wingedsheep.engine.core.GameEvent
import com.wingedsheep.engine.core.GameInitializer
import com.wingedsheep.engine.core.KeepHand
import com.wingedsheep.engine.core.PassPriority
import com.wingedsheep.engine.core.PlayerConfig
import com.wingedsheep.engine.core.SelectCardsDecision
import com.wingedsheep.engine.core.SubmitDecision
import com.wingedsheep.engine.core.TakeMulligan
import com.wingedsheep.engine.core.YesNoDecision
import com.wingedsheep.engine.core.YesNoResponse
import com.wingedsheep.engine.core.engineSerializersModule
import com.wingedsheep.engine.legalactions.LegalActionEnumerator
import com.wingedsheep.engine.registry.CardRegistry
import com.wingedsheep.engine.state.GameState
import com.wingedsheep.engine.state.components.identity.CardComponent
import com.wingedsheep.engine.state.components.player.MulliganStateComponent
import com.wingedsheep.engine.view.ClientEvent
import com.wingedsheep.engine.view.ClientEventTransformer
import com.wingedsheep.engine.view.ClientGameState
import com.wingedsheep.engine.view.ClientStateTransformer
import com.wingedsheep.engine.view.LegalActionEnricher
import com.wingedsheep.engine.view.LegalActionInfo
import com.wingedsheep.engine.view.StateDiffCalculator
import com.wingedsheep.mtg.sets.MtgSetCatalog
import com.wingedsheep.mtg.sets.tokens.PredefinedTokens
import com.wingedsheep.sdk.core.Step
import com.wingedsheep.sdk.model.Deck
import com.wingedsheep.sdk.model.EntityId
import kotlinx.serialization.json.Json
import kotlinx.serialization.json.JsonArray
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonObjectBuilder
import kotlinx.serialization.json.JsonPrimitive
import kotlinx.serialization.json.buildJsonObject
import kotlinx.serialization.json.decodeFromJsonElement
import kotlinx.serialization.json.encodeToJsonElement
import kotlinx.serialization.json.jsonObject
import kotlinx.serialization.json.jsonPrimitive
import kotlinx.serialization.json.put
import kotlinx.serialization.json.putJsonObject
import java.io.FileDescriptor
import java.io.FileOutputStream
import java.io.PrintStream
import java.lang.reflect.Executable
import kotlin.system.exitProcess

private const val MOST_ACTIONS = 50_000
private val MAIN_STEPS = setOf(Step.PRECOMBAT_MAIN, Step.POSTCOMBAT_MAIN)

/** The AI's earlier versions. The level `live` is the one that the server plays. */
private val PROFILES = mapOf("v0" to AiProfile.LEGACY_V0, "production" to AiProfile.PRODUCTION)

private val output = PrintStream(FileOutputStream(FileDescriptor.out), false, Charsets.UTF_8)
private val json =
    Json {
        encodeDefaults = true
        explicitNulls = false
        ignoreUnknownKeys = true
        serializersModule = engineSerializersModule
    }

private fun say(line: JsonElement) = output.apply { println(line) }.flush()

private fun say(fields: JsonObjectBuilder.() -> Unit) = say(buildJsonObject(fields))

private inline fun <reified T> JsonObject.read(field: String): T =
    json.decodeFromJsonElement(getValue(field))

private inline fun <reified T> JsonObjectBuilder.write(field: String, value: T) =
    put(field, json.encodeToJsonElement(value))

/**
 * For a function whose parameters differ between Argentum's commits: each gets the first of these
 * that fits it, and a flag is off.
 */
private fun Executable.argumentsAmong(vararg values: Any): Array<Any> = parameterTypes
    .map { type -> if (type == Boolean::class.java) false else values.first(type::isInstance) }
    .toTypedArray()

private class Rules {
    val cards =
        CardRegistry().apply {
            register(PredefinedTokens.allTokens)
            MtgSetCatalog.all.forEach { register(it.cards + it.basicLands) }
        }
    val names = cards.allCardNames().associateBy { it.lowercase() }
    private val services = EngineServices(cards)
    val processor = ActionProcessor(services)
    val views =
        ClientStateTransformer::class.java.constructors.first { !it.isSynthetic }.run {
            newInstance(*argumentsAmong(cards, services.predicateEvaluator))
        } as ClientStateTransformer
    private val eventTransformer =
        ClientEventTransformer::class.java.methods.first {
            // Kotlin adds a suffix to the name of a function that takes an id.
            it.name.substringBefore('-') == "transform" && !it.isSynthetic
        }
    private val enricher = LegalActionEnricher(services.manaSolver, cards)
    private val enumerator =
        services.run {
            LegalActionEnumerator(
                cards,
                manaSolver,
                costCalculator,
                predicateEvaluator,
                conditionEvaluator,
                turnManager,
            )
        }

    fun legalActions(state: GameState, player: EntityId): List<LegalActionInfo> {
        val mayAct =
            state.pendingDecision?.run {
                // Older commits have no such class.
                playerId == player && javaClass.simpleName == "PlayCardDecision"
            } ?: (state.priorityPlayerId == player)
        val actions = if (mayAct) enumerator.enumerate(state, player) else emptyList()
        return if (actions.isEmpty()) emptyList() else enricher.enrich(actions, state, player)
    }

    fun canOnlyPass(state: GameState, player: EntityId): Boolean = state.pendingDecision == null &&
        enumerator.enumerate(state, player).all {
            it.action is PassPriority || it.isManaAbility || !it.affordable
        }

    fun clientEvents(events: List<GameEvent>, viewer: EntityId, state: GameState) =
        eventTransformer.run {
            val arguments = argumentsAmong(events, viewer.value, viewer, state)
            (invoke(ClientEventTransformer, *arguments) as List<*>).filterIsInstance<ClientEvent>()
        }
}

/** One game. Only slot 0 can be a pilot. */
private class Table(private val rules: Rules, deal: JsonObject) {
    private val kinds: List<String> = deal.read("players")
    private val firstPlayer: Int? = deal.read("first_player")
    private val lastTurn =
        deal.read<Int?>("goldfish_turns")?.let { 2 * it - 1 + (firstPlayer ?: 0) }
    private val ids = listOf(EntityId("player-0"), EntityId("player-1"))
    private val pilot = ids[0]
    private var state: GameState
    private val ais =
        ids.map { id -> lazy { EngineAiPlayerController(rules.cards, id, { state }) } }
    private val profile = PROFILES[deal["level"]?.jsonPrimitive?.content]
    private val earlierAis =
        ids.map { id -> lazy { profile?.let { AIPlayer.create(rules.cards, id, it) } } }
    private val unsentEvents = mutableListOf<ClientEvent>()
    private var lastSent: ClientGameState? = null
    private var version = 0
    private var actions = 0

    init {
        val players =
            deal.read<List<List<String>>>("decks").zip(ids) { deck, id ->
                PlayerConfig(
                    id.value,
                    Deck(deck.map { rules.names.getValue(it.lowercase()) }),
                    playerId = id,
                )
            }
        val config =
            GameConfig(
                players,
                startingPlayerIndex = firstPlayer,
                seed = deal.read<ULong>("seed").toLong(),
            )
        state = GameInitializer(rules.cards).initializeGame(config).state
    }

    var isOver = false
        private set

    fun obey(command: JsonObject) {
        val action =
            when (command.getValue("type").jsonPrimitive.content) {
                "keepHand" -> KeepHand(pilot)
                "mulligan" -> TakeMulligan(pilot)
                "chooseBottomCards" -> BottomCards(pilot, command.read("cardIds"))
                "submitAction" -> runCatching { command.read<GameAction>("action") }.getOrNull()
                "ping" -> return send("pong") {}
                "requestResync" -> return sendState(previous = null)
                else -> return
            }
        val refusal = if (action == null) "The action cannot be read" else apply(action)
        if (refusal != null) {
            send("error") {
                put("code", "INVALID_ACTION")
                put("message", refusal)
            }
        } else {
            advance()
        }
    }

    /** Gives the engine's objection, if it has one. */
    private fun apply(action: GameAction): String? {
        check(++actions < MOST_ACTIONS) { "the game is not over after $MOST_ACTIONS actions" }
        val result = rules.processor.process(state, action).result
        if (result.error == null) {
            state = result.state
            if (kinds[0] == "pilot") {
                unsentEvents += rules.clientEvents(result.events, pilot, state)
            }
        }
        return result.error
    }

    private fun applyFirstLegal(vararg choices: GameAction) =
        check(choices.any { apply(it) == null }) { "the engine refuses all of ${choices.toList()}" }

    private fun mulligans(player: EntityId) =
        state.getEntity(player)!!.get<MulliganStateComponent>()!!

    /** Plays on to the pilot's next prompt, or to the end. */
    fun advance() {
        while (!state.gameOver && state.turnNumber <= (lastTurn ?: Int.MAX_VALUE)) {
            val undecided = ids.lastOrNull { mulligans(it).run { !hasKept || cardsToBottom > 0 } }
            val player = undecided ?: state.pendingDecision?.playerId ?: state.priorityPlayerId!!
            when (kinds[ids.indexOf(player)]) {
                "goldfish" if undecided != null -> applyFirstLegal(KeepHand(player))

                "goldfish" -> applyFirstLegal(*waysToDoNothing(player))

                "engine" if undecided != null -> applyFirstLegal(aiMulligan(player))

                "engine" ->
                    apply(aiAction(player))?.let { applyFirstLegal(*waysToDoNothing(player)) }

                else if undecided != null -> return sendOpeningHand()

                // The adapter would pass here too, and describing the game is most of the work.
                else if lastTurn != null && isIdlePriority() ->
                    applyFirstLegal(*waysToDoNothing(player))

                else if unsentEvents.isEmpty() && rules.canOnlyPass(state, player) ->
                    applyFirstLegal(PassPriority(player))

                else -> return sendState(lastSent)
            }
        }
        isOver = true
        say {
            putJsonObject("end") {
                put("winner_slot", state.winnerId?.let(ids::indexOf))
                put("turns", state.turnNumber)
                write("final_life", ids.map(state::lifeTotal))
            }
        }
    }

    private fun isIdlePriority(): Boolean {
        val mayAct =
            state.step == Step.DECLARE_ATTACKERS ||
                (state.step in MAIN_STEPS && state.stack.isEmpty())
        return state.pendingDecision == null && !(state.activePlayerId == pilot && mayAct)
    }

    private fun waysToDoNothing(player: EntityId): Array<GameAction> {
        val decision =
            state.pendingDecision
                ?: return arrayOf(
                    PassPriority(player),
                    DeclareAttackers(player, mapOf()),
                    DeclareBlockers(player, mapOf()),
                )
        val response =
            when (decision) {
                is SelectCardsDecision -> CardsSelectedResponse(
                    decision.id,
                    decision.options.take(decision.minSelections),
                )

                is YesNoDecision -> YesNoResponse(decision.id, false)

                else -> return arrayOf(
                    aiAction(player),
                    SubmitDecision(player, CancelDecisionResponse(decision.id)),
                )
            }
        return arrayOf(SubmitDecision(player, response))
    }

    private fun openingHand(player: EntityId): Map<EntityId, CardSummary> =
        state.getHand(player).associateWith { id ->
            state.getEntity(id)!!.get<CardComponent>()!!.run {
                CardSummary(name, manaCost.toString(), typeLine.toString(), oracleText = oracleText)
            }
        }

    private fun aiMulligan(player: EntityId): GameAction {
        val (ai, cards, taken) =
            Triple(ais[ids.indexOf(player)].value, openingHand(player), mulligans(player))
        val hand = cards.keys.toList()
        return when {
            taken.hasKept -> BottomCards(
                player,
                ai.chooseBottomCards(BottomCardsInfo(hand, taken.cardsToBottom, cards)),
            )

            ai.decideMulligan(
                MulliganInfo(hand, taken.mulligansTaken, taken.cardsToBottom, cards),
            ) -> KeepHand(player)

            else -> TakeMulligan(player)
        }
    }

    private fun aiAction(player: EntityId): GameAction {
        earlierAis[ids.indexOf(player)].value?.run {
            val decision = state.pendingDecision ?: return chooseAction(state)
            return SubmitDecision(player, respondToDecision(state, decision))
        }
        val (ai, view) = ais[ids.indexOf(player)].value to rules.views.transform(state, player)
        return when (
            val reply =
                ai.chooseAction(view, rules.legalActions(state, player), state.pendingDecision)
        ) {
            is ActionResponse.SubmitAction -> reply.action
            is ActionResponse.SubmitDecision -> SubmitDecision(player, reply.response)
        }
    }

    private fun sendOpeningHand() {
        unsentEvents.clear()
        val taken = mulligans(pilot)
        send(if (taken.hasKept) "chooseBottomCards" else "mulliganDecision") {
            write("hand", state.getHand(pilot))
            put("mulliganCount", taken.mulligansTaken)
            put("cardsToPutOnBottom", taken.cardsToBottom)
            put("isOnThePlay", state.activePlayerId == pilot)
            putJsonObject("cards") {
                openingHand(pilot).forEach { (id, card) ->
                    putJsonObject(id.value) {
                        put("name", card.name)
                        put("manaCost", card.manaCost)
                        put("typeLine", card.typeLine)
                        put("oracleText", card.oracleText)
                    }
                }
            }
        }
    }

    private fun sendState(previous: ClientGameState?) {
        val view = rules.views.transform(state, pilot)
        send(if (previous == null) "stateUpdate" else "stateDeltaUpdate") {
            if (previous == null) {
                write("state", view)
            } else {
                write("delta", StateDiffCalculator.computeDelta(previous, view))
            }
            write("events", unsentEvents.toList())
            write("legalActions", rules.legalActions(state, pilot))
            write("pendingDecision", state.pendingDecision)
            put("stateVersion", ++version)
        }
        lastSent = view
        unsentEvents.clear()
    }

    private fun send(type: String, fields: JsonObjectBuilder.() -> Unit) {
        val frame =
            buildJsonObject {
                put("type", type)
                fields()
            }
        say(JsonArray(listOf(JsonArray(listOf(JsonPrimitive(0), frame)))))
    }
}

fun main() {
    // Whatever the engine prints must stay out of the frames.
    System.setOut(System.err)
    val rules = Rules()
    say { put("ready", "${rules.names.size} cards, on Java ${Runtime.version().feature()}") }
    var table: Table? = null
    for (line in System.`in`.bufferedReader().lineSequence()) {
        val message = json.parseToJsonElement(line).jsonObject
        val deal = message["deal"]?.jsonObject
        val unknown =
            deal?.read<List<List<String>>>("decks")?.flatten()
                ?.filter { it.lowercase() !in rules.names }
        when {
            deal == null ->
                table?.takeUnless { it.isOver }?.obey(message.getValue("command").jsonObject)

            unknown.isNullOrEmpty() -> table = Table(rules, deal).apply { advance() }

            else -> say { write("unknown_cards", unknown.distinct()) }
        }
    }
    exitProcess(0)
}
