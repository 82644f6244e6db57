export const strategiesOperations = [] as const;
