export const testerSettingsOperations = [] as const;
