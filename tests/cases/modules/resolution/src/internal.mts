export const internal: string = "internal";
