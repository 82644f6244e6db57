export const systemOperations = [] as const;
