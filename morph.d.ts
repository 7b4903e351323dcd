// Morph's native numbers. To `tsc` and to Node each is `number`. In Morph, a variable, a parameter,
// a result or a field that is declared with one converts what it is given, as a typed array does.

/** 32 bits, signed. */
type int = number;
/** 32 bits, signed. */
type int32 = number;
/** 32 bits, unsigned. */
type uint32 = number;
/** 64 bits, signed. Arithmetic on it is a number's, and so is exact up to 2^53. */
type int64 = number;
/** IEEE 754 single precision. */
type float = number;
/** IEEE 754 double precision. */
type double = number;
