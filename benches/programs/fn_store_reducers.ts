// Application store: immutable reducers, an undo wrapper, curried middleware, memoised selectors and subscriptions.
// small: 7000
const actionCount = Number(process.argv[2] ?? 280000);

let seed = 271828;
const random = (limit: number): number => (seed = (seed * 48271) % 2147483647) % limit;

type Column = "todo" | "doing" | "done";
type Card = Readonly<{ id: number; column: Column; points: number; owner?: string }>;
type Board = Readonly<{ cards: readonly Card[]; filter: Column; moves: Readonly<Record<string, number>> }>;
type Timeline<S> = Readonly<{ past: readonly S[]; present: S }>;
type Action =
  | { type: "add"; card: Card }
  | { type: "edit"; id: number; changes: Partial<Card> }
  | { type: "move"; id: number; column: Column; user: string }
  | { type: "filter"; column: Column }
  | { type: "undo" };
type Reducer<S> = (state: S, action: Action) => S;
type Dispatch = (action: Action) => void;
type Middleware = (next: Dispatch) => Dispatch;

const COLUMNS: Column[] = ["todo", "doing", "done"];
const USERS = ["design", "web", "mobile", "data", "ops"];

const patch = (cards: readonly Card[], id: number, changes: Partial<Card>): Card[] =>
  cards.map((card) => (card.id === id ? { ...card, ...changes } : card));

const boardReducer: Reducer<Board> = (state, action) => {
  switch (action.type) {
    case "add":
      return { ...state, cards: [...state.cards.slice(-59), action.card] };
    case "edit":
      return { ...state, cards: patch(state.cards, action.id, action.changes) };
    case "move":
      return {
        ...state,
        cards: patch(state.cards, action.id, { column: action.column }),
        moves: { ...state.moves, [action.user]: (state.moves[action.user] ?? 0) + 1 },
      };
    case "filter":
      return state.filter === action.column ? state : { ...state, filter: action.column };
    default:
      return state;
  }
};

function undoable<S>(reducer: Reducer<S>): Reducer<Timeline<S>> {
  return (timeline, action) => {
    const { past, present } = timeline;
    if (action.type === "undo") return { past: past.slice(0, -1), present: past.at(-1) ?? present };
    const next = reducer(present, action);
    return next === present ? timeline : { past: [...past.slice(-9), present], present: next };
  };
}

function createStore<S>(reducer: Reducer<S>, state: S, ...middleware: Middleware[]) {
  const listeners = new Set<() => void>();
  const apply: Dispatch = (action) => {
    state = reducer(state, action);
    listeners.forEach((listener) => listener());
  };
  return {
    dispatch: middleware.reduceRight<Dispatch>((next, wrap) => wrap(next), apply),
    getState: (): S => state,
    watch<T>(select: (state: S) => T, onChange: (value: T) => void): () => void {
      let last = select(state);
      const listener = (): void => {
        const value = select(state);
        if (!Object.is(value, last)) onChange((last = value));
      };
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

function memoizeLast<A extends unknown[], R>(compute: (...args: A) => R): (...args: A) => R {
  let cache: { args: A; result: R } | undefined;
  return (...args) => {
    if (!cache || cache.args.some((arg, i) => arg !== args[i])) cache = { args, result: compute(...args) };
    return cache.result;
  };
}

const visible = memoizeLast((cards: readonly Card[], column: Column) => cards.filter((card) => card.column === column));
const totalPoints = memoizeLast((cards: readonly Card[]) => cards.reduce((sum, card) => sum + card.points, 0));

const seen = { undos: 0, points: 0, owned: 0 };
const countUndos: Middleware = (next) => (action) => {
  if (action.type === "undo") seen.undos++;
  next(action);
};
const rejectEmpty: Middleware = (next) => (action) => {
  if (action.type !== "add" || action.card.points > 0) next(action);
};

const initial: Timeline<Board> = { past: [], present: { cards: [], filter: "todo", moves: {} } };
const store = createStore(undoable(boardReducer), initial, countUndos, rejectEmpty);
store.watch(
  ({ present }) => totalPoints(visible(present.cards, present.filter)),
  (points) => (seen.points += points),
);

let nextId = 0;
function randomAction(): Action {
  const roll = random(10);
  const id = nextId - random(60);
  if (roll < 2) return { type: "add", card: { id: ++nextId, column: "todo", points: random(9) } };
  if (roll < 4) return { type: "edit", id, changes: roll === 2 ? { points: random(13) } : { owner: USERS[random(5)] } };
  if (roll < 8) return { type: "move", id, column: COLUMNS[random(3)], user: USERS[random(5)] };
  return roll === 8 ? { type: "filter", column: COLUMNS[random(3)] } : { type: "undo" };
}

let unwatch: (() => void) | undefined;
for (let i = 0; i < actionCount; i++) {
  if (i % 100 === 0) {
    const user = USERS[random(5)];
    unwatch?.();
    unwatch = store.watch(
      ({ present }) => present.cards.findLast((card) => card.owner === user),
      (card) => (seen.owned += card?.points ?? 0),
    );
  }
  store.dispatch(randomAction());
}

console.log(`undos ${seen.undos}, points ${seen.points}, owned ${seen.owned}`);
console.log(JSON.stringify(store.getState().present.moves));

export {};
