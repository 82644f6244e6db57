export const accessOperations = [] as const;
