import { wellKnownSymbol } from "morph:intrinsics";

/** On a package's function, what `util.promisify` gives for it. Static data cannot use `Symbol.for`. */
export const promisifySlot: any = wellKnownSymbol("#promisified");
