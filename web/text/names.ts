/** `name`, or `name 2` and so on: the first that is not taken, in any letter case. */
export function freeName(name: string, taken: readonly string[]): string {
  const keys = new Set(taken.map((one) => one.toLowerCase()));
  let free = name;
  for (let count = 2; keys.has(free.toLowerCase()); count++) free = `${name} ${count}`;
  return free;
}
