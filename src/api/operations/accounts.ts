export const accountsOperations = [] as const;
