export const testerDataOperations = [] as const;
