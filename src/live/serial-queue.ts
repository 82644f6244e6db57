/** Runs tasks one at a time, in the order given. One that fails does not stop the next. */
export class SerialQueue {
  /** How many are running or waiting. */
  length = 0;
  /** How many have ended. */
  ended = 0;
  private tail: Promise<void> = Promise.resolve();

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    this.length++;
    const result = this.tail.then(task);
    const leave = (): void => {
      this.length--;
      this.ended++;
    };
    this.tail = result.then(leave, leave);
    return result;
  }

  /** Resolves when the tasks that are in it now have ended. */
  idle(): Promise<void> {
    return this.tail;
  }
}
