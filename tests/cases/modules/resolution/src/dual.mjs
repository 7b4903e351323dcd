export const kind = "imported";
