function keysIn(schema, path: string): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  return [
    ...Object.entries(schema.properties ?? {}).flatMap(([key, part]) => [
      `${path}.${key}`,
      ...keysIn(part, `${path}.${key}`),
    ]),
    ...(schema.enum ?? []).map((choice) => `${path} = ${choice}`),
    ...keysIn(schema.items, `${path}[]`),
    ...keysIn(schema.additionalProperties, `${path}.*`),
    ...(schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []).flatMap((part) => keysIn(part, path)),
  ];
}

const schemaIn = (holder) => holder?.schema ?? Object.values(holder?.content ?? {})[0]?.schema;

/** Each route and tool, with what a caller may use of it and what a caller must give. */
function surfaceOf({ openapi, tools }) {
  const routes = Object.entries(openapi.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters, requestBody, responses }]) => {
      const named = parameters.filter((parameter) => parameter.name);
      const offers = [
        ...named.flatMap((one) => [`${one.in} ${one.name}`, ...keysIn(schemaIn(one), `${one.in} ${one.name}`)]),
        ...keysIn(schemaIn(requestBody), "body"),
        ...keysIn(schemaIn(responses[200]), "reply"),
      ];
      const demands = [
        ...named.flatMap((one) => (one.required ? [one.name] : [])),
        ...(schemaIn(requestBody)?.required ?? []),
      ];
      return [`${method.toUpperCase()} ${path}`, { offers, demands }];
    }),
  );
  const ofTools = tools.map(({ name, inputSchema }) => [
    `tool ${name}`,
    { offers: keysIn(inputSchema, "arguments"), demands: inputSchema.required ?? [] },
  ]);
  return new Map([...routes, ...ofTools]);
}

/** What a caller written for `released` would find broken in `current`. */
export function breakages(released, current): string[] {
  const now = surfaceOf(current);
  return [...surfaceOf(released)].flatMap(([name, before]) => {
    const after = now.get(name);
    if (!after) return [`${name} is gone`];
    return [
      ...before.offers.filter((key) => !after.offers.includes(key)).map((key) => `${name} lost ${key}`),
      ...after.demands.filter((key) => !before.demands.includes(key)).map((key) => `${name} now requires ${key}`),
    ];
  });
}
