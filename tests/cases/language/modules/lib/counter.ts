let count = 0;
const bump = (): number => ++count;
export { count, bump };
