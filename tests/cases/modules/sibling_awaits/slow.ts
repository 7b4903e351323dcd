for (let step = 0; step < 4; step++) {
  console.log("slow", step);
  await null;
}
export const slow = 1;
