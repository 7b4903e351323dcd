console.log("quick starts");
export const quick = await Promise.resolve(2);
console.log("quick ends");
