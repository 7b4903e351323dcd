// Tower-defence simulation: an abstract entity hierarchy with super calls, accessors, #private state, statics and instanceof.
// small: 500
const ticks = Number(process.argv[2] ?? 18000);

class Dice {
  static #state = 88172645;

  static roll(sides: number): number {
    Dice.#state = (Math.imul(Dice.#state, 22695477) + 1) >>> 0;
    return (Dice.#state >>> 12) % sides;
  }
}

abstract class Entity {
  static created = 0;
  readonly id = ++Entity.created;
  alive = true;
  x: number;
  y: number;

  constructor(x: number, y: number) {
    this.x = x;
    this.y = y;
  }

  distanceTo(other: Entity): number {
    const dx = other.x - this.x;
    const dy = other.y - this.y;
    return Math.sqrt(dx * dx + dy * dy);
  }

  abstract update(world: World): void;
}

class Creep extends Entity {
  #health = 60;

  get speed(): number {
    return 0.8;
  }

  get health(): number {
    return this.#health;
  }

  set health(value: number) {
    this.#health = Math.min(value, 100);
    if (value <= 0) this.alive = false;
  }

  hit(damage: number): void {
    this.health -= damage;
  }

  update(world: World): void {
    this.x += this.speed;
    if (this.x < World.WIDTH) return;
    this.alive = false;
    world.escaped++;
  }
}

class Knight extends Creep {
  override get speed(): number {
    return super.speed * 0.7;
  }

  override hit(damage: number): void {
    super.hit(Math.max(1, damage - 5));
  }
}

class Troll extends Knight {
  override update(world: World): void {
    this.health += 0.25;
    super.update(world);
  }
}

class Arrow extends Entity {
  protected readonly target: Creep;

  constructor(source: Entity, target: Creep) {
    super(source.x, source.y);
    this.target = target;
  }

  update(world: World): void {
    const distance = this.distanceTo(this.target);
    if (distance > 3) {
      this.x += ((this.target.x - this.x) / distance) * 3;
      this.y += ((this.target.y - this.y) / distance) * 3;
    } else {
      this.impact(world);
      this.alive = false;
    }
  }

  protected impact(world: World): void {
    this.target.hit(12);
    world.hits += this.target.id % 7;
  }
}

class Bomb extends Arrow {
  protected override impact(world: World): void {
    super.impact(world);
    for (const creep of world.creepsNear(this, 8)) creep.hit(7);
  }
}

class Tower extends Entity {
  #cooldown = 0;

  protected load(target: Creep): Arrow {
    return new Arrow(this, target);
  }

  update(world: World): void {
    if (this.#cooldown-- > 0) return;
    let weakest: Creep | undefined;
    for (const creep of world.creepsNear(this, 30)) {
      if (!weakest || creep.health < weakest.health) weakest = creep;
    }
    if (weakest) world.entities.push(this.load(weakest));
    this.#cooldown = 6 + Dice.roll(6);
  }
}

class Mortar extends Tower {
  protected override load(target: Creep): Arrow {
    return new Bomb(this, target);
  }
}

class World {
  static readonly WIDTH = 200;
  entities: Entity[] = [];
  escaped = 0;
  hits = 0;

  creepsNear(centre: Entity, radius: number): Creep[] {
    return this.entities.filter((e): e is Creep => e instanceof Creep && e.alive && e.distanceTo(centre) < radius);
  }

  step(): void {
    for (const entity of this.entities) {
      if (entity.alive) entity.update(this);
    }
    this.entities = this.entities.filter((entity) => entity.alive);
  }
}

const CREEP_KINDS: (typeof Creep)[] = [Creep, Creep, Knight, Troll];
const world = new World();
for (let x = 10; x < World.WIDTH; x += 8) {
  world.entities.push(x % 3 === 0 ? new Mortar(x, Dice.roll(60)) : new Tower(x, Dice.roll(60)));
}
for (let tick = 0; tick < ticks; tick++) {
  const Kind = CREEP_KINDS[Dice.roll(CREEP_KINDS.length)];
  if (Dice.roll(4) > 0) world.entities.push(new Kind(0, Dice.roll(60)));
  world.step();
}

console.log(`created ${Entity.created}, remaining ${world.entities.length}`);
console.log(`escaped ${world.escaped}, hits ${world.hits}`);

export {};
