/**
 * Makes one job of the calls that come within one turn of the event loop. The job answers a promise for each input.
 * A call never joins a job that has begun, so a read sees all that happened before it was asked for.
 */
export function gather<Input, Output>(job: (inputs: Input[]) => Promise<Output>[]): (input: Input) => Promise<Output> {
  let open: { inputs: Input[]; outputs: Promise<Promise<Output>[]> } | undefined;
  return async (input) => {
    if (!open) {
      const inputs: Input[] = [];
      const outputs = new Promise((resolve) => setImmediate(resolve)).then(() => {
        open = undefined;
        return job(inputs);
      });
      open = { inputs, outputs };
    }
    const index = open.inputs.push(input) - 1;
    const output = (await open.outputs)[index];
    if (!output) throw new Error("A gathered job left an input unanswered");
    return output;
  };
}

/** One read for all who ask at once. */
export function shared<Output>(read: () => Promise<Output>): () => Promise<Output> {
  return gather<void, Output>((inputs) => new Array(inputs.length).fill(read()));
}

export function chunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}
