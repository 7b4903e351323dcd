// A dependency injector that reads parameter names, with mixins, scopes and clean-up.

type Factory = (...dependencies: any[]) => unknown;
type Constructor<T = {}> = new (...values: any[]) => T;
type Lifetime = "singleton" | "scoped" | "transient";

function parameterNames(target: Function): string[] {
  const source = target.toString().replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
  const isClass = source.startsWith("class");
  const list = isClass ? /constructor\s*\(([^)]*)\)/.exec(source) : /^[^(]*\(([^)]*)\)/.exec(source);
  if (!list) return isClass ? parameterNames(Object.getPrototypeOf(target)) : [];
  return list[1]
    .split(",")
    .map((part) => part.split("=")[0].trim())
    .filter(Boolean);
}

class ResolutionError extends Error {
  static {
    this.prototype.name = "ResolutionError";
  }
}

class Container implements AsyncDisposable {
  #recipes = new Map<string, { make: Factory; needs: string[]; lifetime: Lifetime }>();
  #cache = new Map<string, unknown>();
  #owned = new AsyncDisposableStack();
  #parent?: Container;

  constructor(parent?: Container) {
    this.#parent = parent;
    if (parent) this.#recipes = new Map(parent.#recipes);
  }

  register(name: string, target: Factory | Constructor, lifetime: Lifetime = "singleton"): this {
    const isClass = /^class\b/.test(Function.prototype.toString.call(target));
    const make = isClass ? (...values: unknown[]) => Reflect.construct(target, values) : (target as Factory);
    this.#recipes.set(name, { make, needs: parameterNames(target), lifetime });
    return this;
  }

  resolve<T = any>(name: string, path: readonly string[] = []): T {
    if (path.includes(name)) throw new ResolutionError(`cycle: ${[...path, name].join(" → ")}`);
    const recipe = this.#recipes.get(name);
    if (!recipe) throw new ResolutionError(`nothing provides "${name}"`, { cause: { path } });
    if (recipe.lifetime === "singleton" && this.#parent) return this.#parent.resolve(name, path);
    if (this.#cache.has(name)) return this.#cache.get(name) as T;
    const made: any = recipe.make(...recipe.needs.map((need) => this.resolve(need, [...path, name])));
    if (recipe.lifetime !== "transient") this.#cache.set(name, made);
    if (Object(made) === made && (Symbol.dispose in made || Symbol.asyncDispose in made)) this.#owned.use(made);
    return made;
  }

  describe() {
    return Object.groupBy(
      this.#recipes.entries().map(([name, { needs, lifetime }]) => ({ name, needs, lifetime })),
      ({ lifetime }) => lifetime,
    );
  }

  async [Symbol.asyncDispose]() {
    await this.#owned.disposeAsync();
  }
}

const Counted = <T extends Constructor>(Base: T) =>
  class extends Base {
    static instances = 0;
    serial = ++(this.constructor as any).instances;
  };

const Named = <T extends Constructor>(Base: T) =>
  class extends Base {
    get [Symbol.toStringTag]() {
      return `${this.constructor.name}#${(this as any).serial}`;
    }
  };

class Service extends Named(Counted(Object)) {}

class Database extends Service {
  rows = new Map<number, { id: number; name: string }>();
  log: (text: string) => void;
  constructor(settings: { url: string }, logger: (topic: string) => (text: string) => void) {
    super();
    this.log = logger("db");
    this.log(`connecting to ${settings.url}`);
  }
  async [Symbol.asyncDispose]() {
    await new Promise((resolve) => setTimeout(resolve, 1));
    this.log(`closed with ${this.rows.size} rows`);
  }
}

class UnitOfWork extends Service {
  pending: string[] = [];
  database: Database;
  constructor(database: Database /* shared */, requestId: number) {
    super();
    this.database = database;
    database.log(`request ${requestId} opens ${Object.prototype.toString.call(this)}`);
  }
  [Symbol.dispose]() {
    if (this.pending.includes("")) throw new TypeError("a name is empty");
    for (const name of this.pending) {
      const id = this.database.rows.size + 1;
      this.database.rows.set(id, { id, name });
    }
  }
}

function* counter() {
  for (let next = 100; ; ) yield next++;
}
const identifiers = counter();

async function main() {
  await using root = new Container()
    .register("settings", () => Object.freeze({ url: "memory://users", width: 6 }))
    .register("logger", function (settings: { width: number }) {
      return (topic: string) => (text: string) => console.log(`${topic.padEnd(settings.width, ".")} ${text}`);
    })
    .register("database", Database)
    .register("requestId", () => identifiers.next().value, "scoped")
    .register("work", UnitOfWork, "scoped")
    .register("addUser", (work: UnitOfWork) => (name: string) => work.pending.push(name), "transient")
    .register("chicken", (egg: unknown) => egg)
    .register("egg", (chicken: unknown) => chicken)
    .register("orphan", (guardian: unknown) => guardian);
  console.dir(root.describe(), { depth: 3 });

  const outcomes = await Promise.allSettled(
    [["Ada", "Grace"], [""], ["Edsger"]].map(async (names) => {
      await using scope = new Container(root);
      names.forEach((name) => scope.resolve("addUser")(name));
      return scope.resolve("requestId");
    }),
  );
  console.log(outcomes.map((outcome) => (outcome.status === "fulfilled" ? outcome.value : String(outcome.reason))));
  console.log(root.resolve<Database>("database").rows, UnitOfWork.instances, Service.instances);

  for (const name of ["chicken", "orphan"]) {
    try {
      root.resolve(name);
    } catch (error) {
      console.log(`${error}`, (error as Error).cause, error instanceof ResolutionError);
    }
  }
}

main().then(() => console.log("done"));
