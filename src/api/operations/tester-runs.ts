export const testerRunsOperations = [] as const;
