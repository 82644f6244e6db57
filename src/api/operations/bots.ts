export const botsOperations = [] as const;
