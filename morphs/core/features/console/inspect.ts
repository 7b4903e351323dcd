// The inspector with all its options: Node's `util.inspect`.

import { isObject } from "morph:intrinsics";
import { morph_inspect_with } from "morph:runtime";
import { inspectCustom } from "../symbol/symbol.ts";
import { customShow, enableCustomInspection, showCalling } from "./custom.ts";
import { colorTable, styles } from "./styles.ts";

export interface Options {
  showHidden: unknown;
  depth: number | null;
  colors: unknown;
  customInspect: unknown;
  showProxy: unknown;
  maxArrayLength: number | null;
  maxStringLength: number | null;
  breakLength: number;
  compact: number | boolean;
  sorted: unknown;
  getters: unknown;
  numericSeparator: unknown;
}

/** `undefined` until the program asks for them. */
let defaults: Options | undefined;

function standardOptions(): Options {
  return {
    showHidden: false,
    depth: 2,
    colors: false,
    customInspect: true,
    showProxy: false,
    maxArrayLength: 100,
    maxStringLength: 10000,
    breakLength: 80,
    compact: 3,
    sorted: false,
    getters: false,
    numericSeparator: false,
  };
}

/** As `runtime/inspect/src/extras.rs` reads them. */
export function flagsOf(options: Options): number {
  return (
    (options.showHidden ? 1 : 0) |
    (options.colors ? 2 : 0) |
    (options.customInspect ? 4 : 0) |
    (options.showProxy ? 8 : 0) |
    (options.sorted ? 16 : 0) |
    (options.numericSeparator ? 32 : 0) |
    (options.compact === true ? 64 : 0) |
    (options.getters && options.getters !== "set" ? 128 : 0) |
    (options.getters && options.getters !== "get" ? 256 : 0)
  );
}

/** In which `null` lifts the limit. */
function limit(given: number | null | undefined, standard: number | null): number | null {
  return given === undefined ? standard : given;
}

export function withDefaults(given: Partial<Options> | undefined): Options {
  const standard = defaults ?? standardOptions();
  return {
    showHidden: given?.showHidden ?? standard.showHidden,
    depth: limit(given?.depth, standard.depth),
    colors: given?.colors ?? standard.colors,
    customInspect: given?.customInspect ?? standard.customInspect,
    showProxy: given?.showProxy ?? standard.showProxy,
    maxArrayLength: limit(given?.maxArrayLength, standard.maxArrayLength),
    maxStringLength: limit(given?.maxStringLength, standard.maxStringLength),
    breakLength: given?.breakLength ?? standard.breakLength,
    compact: given?.compact ?? standard.compact,
    sorted: given?.sorted ?? standard.sorted,
    getters: given?.getters ?? standard.getters,
    numericSeparator: given?.numericSeparator ?? standard.numericSeparator,
  };
}

export function show(value: unknown, options: Options): string {
  if (isObject(value)) {
    if (options.getters || typeof options.sorted === "function") return showCalling(value, options);
    if (customShow !== undefined && options.customInspect) return customShow(value, options);
  }
  const { depth, maxArrayLength, maxStringLength, breakLength, compact } = options;
  return morph_inspect_with(
    value,
    +(depth ?? Infinity),
    +(maxArrayLength ?? Infinity),
    +(maxStringLength ?? Infinity),
    +breakLength,
    +compact,
    flagsOf(options),
  );
}

function changeableDefaults(): Options {
  enableCustomInspection();
  return (defaults ??= standardOptions());
}

/** @callable */
export class inspect {
  static styles = styles;

  /** The older form takes `showHidden`, `depth` and `colors` one by one. */
  constructor(value: unknown, options: any, depth?: number | null, colors?: unknown) {
    const given = isObject(options) ? options : { showHidden: options, depth, colors };
    return show(value, withDefaults(given)) as any;
  }

  static get colors(): object {
    return colorTable();
  }

  static get custom(): symbol {
    enableCustomInspection();
    return inspectCustom;
  }

  static get defaultOptions(): Options {
    return changeableDefaults();
  }

  static set defaultOptions(options: Partial<Options>) {
    Object.assign(changeableDefaults(), options);
  }
}
