export const testerResultsOperations = [] as const;
