import type { Command } from "commander";
import type { Token } from "../../access/tokens.ts";
import { dirOption } from "../dir-option.ts";
import { createToken, type TokenOptions, withTokenOptions } from "../token-options.ts";
import { withFolder } from "../with-folder.ts";

export function addTokenCommand(program: Command): void {
  const token = program.command("token").description("make, list and revoke scoped tokens");

  withTokenOptions(token.command("create <name>"))
    .description("make a token and print it, this once")
    .action((name: string, options: TokenOptions) =>
      // The token alone goes to standard output, so that a script can take it.
      withFolder(options.dir, async (services) => console.log(await createToken(services, name, options))),
    );

  token
    .command("list")
    .description("list the tokens, without their secrets")
    .addOption(dirOption())
    .action(({ dir }: { dir: string }) =>
      withFolder(dir, ({ access }) => {
        const lines = access.tokens.list().map(describe);
        console.log(lines.join("\n") || 'No tokens. Make one with "burrow token create NAME".');
      }),
    );

  token
    .command("revoke <name>")
    .description("end a token at once")
    .addOption(dirOption())
    .action((name: string, { dir }: { dir: string }) =>
      withFolder(dir, async ({ access }) => {
        const call = { operation: "revoke_token", arguments: { name }, via: "cli" } as const;
        await access.audit.ofOwner(call, () => access.tokens.revoke(name));
        console.log(`Revoked "${name}".`);
      }),
    );
}

function describe({ name, state, scope, accounts, approval, expiresMs }: Token): string {
  const terms = [
    accounts ? `accounts ${accounts.join(", ")}` : "all accounts",
    ...(approval ? ["needs approval"] : []),
    ...(expiresMs === null ? [] : [`until ${new Date(expiresMs).toISOString()}`]),
  ];
  return `${name.padEnd(20)} ${state.padEnd(8)} ${scope.padEnd(9)} ${terms.join("; ")}`;
}
