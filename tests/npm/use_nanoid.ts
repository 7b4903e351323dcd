// Identifiers with nanoid.
import { customAlphabet, nanoid } from "nanoid";
console.log(nanoid().length, /^[ab]{9}$/.test(customAlphabet("ab", 9)()), nanoid() === nanoid());
