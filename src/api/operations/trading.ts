export const tradingOperations = [] as const;
