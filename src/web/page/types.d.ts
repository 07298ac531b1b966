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
  controller?: string;
  counters?: Record<string, number>;
}

export type WireCard = string | Card;

export interface Option {
  action: string;
  card?: WireCard;
  via?: string;
  player?: string;
  text?: string;
  value?: number;
  attackers?: WireCard[];
  blocks?: { blocker: WireCard; attacker: WireCard }[];
  unpayable?: boolean;
}

export interface State {
  turn: number;
  phase: string;
  active: boolean;
  life: number;
  mulligans: number;
  land_played: boolean;
  hand: WireCard[];
  battlefield: WireCard[];
  graveyard: WireCard[];
  exile: WireCard[];
  stack: WireCard[];
  picked?: WireCard[];
  picks_left?: number;
  source?: WireCard;
  mana_pool?: number | string | Record<string, number>;
  opponent: { life: number; battlefield: WireCard[]; graveyard?: WireCard[]; hand_size?: number };
}

/** What an option's words depend on. */
export interface Context {
  kind: string;
  phase: string;
  source?: WireCard | null;
}

export interface Advice {
  choice: number;
  by: string;
  scores?: number[];
  expected_turn?: number;
}

export type Goal = "kill" | "tron";
export type Step = number | string;

export interface Scored {
  option: Option;
  score: number;
}

export interface Move extends Context {
  turn: number;
  taken: Scored;
  advised: Scored | null;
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

export interface View {
  goal: Goal;
  state: State;
  has_begun: boolean;
  library: number;
  looking: string[];
  expected_turn: number | null;
  history: Move[];
  steps: Step[];
  notes: string[];
  question?: { kind: string; options: Option[]; advice: Advice };
  reveal?: Reveal;
  result?: Result;
}

export interface Decision extends Advice {
  line: number;
  request: { kind: string; options: Option[]; state: State };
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
  isCutOff: boolean;
}

export interface Screen {
  element: HTMLElement;
  /** Gives whether it used the key. */
  press(key: string): boolean;
}
