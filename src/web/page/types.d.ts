// What the page reads of the bridge protocol, and of the table's calls.

export interface Card {
  name: string;
  id?: unknown;
  type_line?: string;
  mana_cost?: string;
  oracle_text?: string;
  power?: number;
  toughness?: number;
  tapped?: boolean;
  summoning_sick?: boolean;
  attacking?: boolean;
  blocking?: unknown;
  ability?: boolean;
  plotted?: string;
  controller?: Side;
  counters?: Record<string, number>;
  damage?: number;
  token?: boolean;
  keywords?: string[];
  attached_to?: unknown;
  targets?: Target[];
  play?: { text?: string; x?: number; triggered?: boolean };
  combat?: { blocked?: boolean };
}

export type Side = "self" | "opponent";

export interface Target {
  player?: Side;
  /** An `id`. */
  card?: unknown;
}

/** A player, or a card of theirs. */
export interface NamedTarget {
  player: Side;
  card?: WireCard;
}

export type WireCard = string | Card;

export interface Option {
  action: string;
  card?: WireCard;
  via?: string;
  player?: Side;
  text?: string;
  value?: number;
  attackers?: WireCard[];
  blocks?: { blocker: WireCard; attacker: WireCard }[];
  unpayable?: boolean;
}

export type ManaPool = number | string | Record<string, number>;

interface Player {
  life: number;
  battlefield: WireCard[];
  graveyard?: WireCard[];
  exile?: WireCard[];
  library_size?: number;
  mana_pool?: ManaPool;
  counters?: Record<string, number>;
  room?: string;
}

export interface State extends Player {
  turn: number;
  phase: string;
  step?: string;
  active: boolean;
  mulligans: number;
  land_played: boolean;
  hand: WireCard[];
  graveyard: WireCard[];
  exile: WireCard[];
  stack: WireCard[];
  picked?: WireCard[];
  picks_left?: number;
  source?: WireCard;
  in_progress?: WireCard;
  monarch?: Side;
  initiative?: Side;
  events?: GameEvent[];
  opponent: Player & { hand_size?: number };
}

/** The protocol's, or one that only a story has. */
export interface GameEvent {
  event: string;
  player?: string;
  card?: WireCard;
  amount?: number;
  from?: string;
  to?: string;
  targets?: NamedTarget[];
  text?: string;
  lives?: Record<Side, number>;
  at?: number;
}

/** What an option's words depend on. */
export interface Context {
  kind: string;
  about?: string | null;
  phase: string;
  step?: string;
  active?: boolean;
  source?: WireCard | null;
  ability?: string;
  picksLeft?: number;
  /** Of the stack. */
  top?: WireCard;
}

export interface Advice {
  choice: number;
  by: string;
  scores?: number[];
  expected_turn?: number;
  /** For an opening hand: the expected turn of each option. */
  turns?: (number | null)[];
  win_chance?: number;
  declaration?: Fighter[] | null;
}

export interface Row {
  index: number;
  words: string;
  isAdvised: boolean;
  card?: Card;
  score?: number;
  /** Shown where there is no score. */
  figure?: string;
  tag?: string;
}

export interface Place {
  zone: string;
  side: Side;
}

/** A card on the board, or else a player. */
export interface Spot {
  card?: Card;
  zone?: string;
  side: Side;
}

export type Dresser = (target: HTMLElement, spot: Spot) => void;

export interface ShippedDeck {
  name: string;
  title: string;
  /** Of the field. A deck that has none is not in the gauntlet. */
  share: number;
}

export interface SavedList {
  id: string;
  name: string;
  text: string;
}

export interface ListReading {
  cards: number;
  set_aside: { line: number; text: string }[];
  more_set_aside: number;
  notes: string[];
}

export interface SavedGame {
  version: number;
  id?: string;
  savedAt?: number;
  title?: string;
  status?: string;
  steps: unknown[];
  /** The number of steps before each of the person's actions. */
  undoPoints: number[];
}

export type Goal = "kill" | "tron";
export type Step = number | string;

export interface GoldfishGame extends SavedGame {
  list: string;
  blanks: boolean;
  draw: boolean;
  seed: number | null;
  steps: Step[];
  /** The number of steps before the pilot was left to finish. */
  finishedAt?: number;
}

export interface Move extends Context {
  turn: number;
  /** How many steps came before it. */
  after_steps: number;
  taken: { option: Option };
  advised?: { option: Option } | null;
}

export interface Reveal {
  left: number;
  is_looking: boolean;
  cards: { name: string; count: number }[];
}

export interface Result {
  turn: number;
  payoff: boolean;
  pilot_turn: number | null;
}

export interface GoldfishView {
  goal: Goal;
  state: State;
  has_begun: boolean;
  library: number;
  looking: string[];
  expected_turn: number | null;
  history: Move[];
  /** The plays that had no alternative. */
  forced: Move[];
  steps: Step[];
  /** After a correction: how many steps no longer fitted. */
  dropped?: number;
  notes: string[];
  question?: { kind: string; about: string | null; options: Option[]; advice: Advice };
  reveal?: Reveal;
  result?: Result;
}

export interface DuelGame extends SavedGame {
  lists: string[];
  blanks: boolean;
  draw: boolean;
  seed: number;
  strength: string;
  steps: (number | null)[];
}

/** A creature's `id`, and that of the attacker that it blocks. */
export interface Fighter {
  id: unknown;
  blocks?: unknown;
}

export interface Question {
  kind: string;
  about: string | null;
  options: Option[];
  places: (Place | null)[];
  advice: Advice | null;
}

export interface DuelView {
  state: State;
  has_begun: boolean;
  question: Question | null;
  result: "won" | "lost" | "drawn" | null;
  story: GameEvent[];
  steps: (number | null)[];
  notes: string[];
}

export interface Decision extends Advice {
  line_number: number;
  request: { kind: string; options: Option[]; state: State; objective?: string; deck?: unknown };
  line?: { player: Side; option: Option }[];
  latency_ms: number;
  clock_ms: number | null;
  /** What the engine did before the next decision. */
  events: { event: string; detail: any }[];
}

export interface Log {
  pilot: string;
  engine: string;
  seed: unknown;
  decisions: Decision[];
}

export interface ReviewedDecision {
  number: number;
  win_chance: number;
  loss: number;
  judged: boolean;
  grade: string | null;
  better: { choice: number; text: string; line_text: string } | null;
}

export interface Review {
  games: { verdict: string }[];
  decisions: ReviewedDecision[];
  turning_points: { decision: number; game: number; cause: "play" | "luck"; text: string }[];
}

export interface KeptReplay {
  id: string;
  name: string;
  entries: any[];
  /** Why the log ends early. */
  cut?: string;
  wantsReview?: boolean;
  review?: Review;
}

export interface Screen {
  element: HTMLElement;
  /** Gives whether it used the key. */
  press(key: string): boolean;
  /** Each time that it comes on the screen. */
  enter?(): void;
}
