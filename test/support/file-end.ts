const steps: (() => unknown)[] = [];

/**
 * Runs after every test file, the latest added first. A support module cannot use `afterAll`: test files share their
 * modules, so it would be registered for the first file alone.
 */
export function afterEveryFile(step: () => unknown) {
  steps.unshift(step);
}

export async function endFile() {
  for (const step of steps) await step();
}
