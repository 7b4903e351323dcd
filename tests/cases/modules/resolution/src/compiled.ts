export const compiled: string = "compiled";
