import { append } from "morph:intrinsics";
import { morph_table_has, morph_table_size, morph_throw_type_error, morph_weak_table_new } from "morph:runtime";
import { enqueue } from "../promise/jobs.ts";
import { type Callback, describe } from "../protocols/coercion.ts";
import { toStringTag } from "../symbol/symbol.ts";
import { canBeHeldWeakly, insert } from "./weak.ts";

const MIN_REGISTRATIONS_PER_CHECK = 32;

/** Each of the two is a weak table with at most that one key. */
interface Registration {
  target: unknown;
  token: unknown;
  held: unknown;
}

/** It looks for dead targets whenever the registrations have doubled. */
export class FinalizationRegistry {
  #cleanUp: Callback;
  #registrations: Registration[] = [];
  #nextCheck: number = MIN_REGISTRATIONS_PER_CHECK;

  constructor(cleanUp: unknown) {
    if (typeof cleanUp !== "function") morph_throw_type_error("FinalizationRegistry: cleanup must be callable");
    this.#cleanUp = cleanUp as Callback;
  }

  #holdWeakly(key: unknown): unknown {
    const table = morph_weak_table_new();
    if (key !== undefined) insert(this, table, key, undefined);
    return table;
  }

  #reportDead(): void {
    const cleanUp = this.#cleanUp;
    const alive: Registration[] = [];
    for (const registration of this.#registrations) {
      if (morph_table_size(registration.target) > 0) append(alive, registration);
      else enqueue((): void => void cleanUp(registration.held));
    }
    this.#registrations = alive;
    this.#nextCheck = 2 * alive.length + MIN_REGISTRATIONS_PER_CHECK;
  }

  register(target: unknown, held: unknown, token?: unknown): void {
    if (this.#registrations.length >= this.#nextCheck) this.#reportDead();
    if (!canBeHeldWeakly(target)) morph_throw_type_error(`Invalid target ('${describe(target)}')`);
    if (target === held)
      morph_throw_type_error("FinalizationRegistry.prototype.register: target and holdings must not be same");
    if (token !== undefined) requireToken(token);
    append(this.#registrations, { target: this.#holdWeakly(target), token: this.#holdWeakly(token), held });
  }

  unregister(token: unknown): boolean {
    const before = this.#registrations;
    requireToken(token);
    this.#registrations = before.filter((registration) => !morph_table_has(registration.token, token));
    return this.#registrations.length < before.length;
  }

  /** @prototype @attributes 4 */
  [toStringTag] = "FinalizationRegistry";
}

function requireToken(token: unknown): void {
  if (!canBeHeldWeakly(token)) morph_throw_type_error(`Invalid unregisterToken ('${describe(token)}')`);
}
