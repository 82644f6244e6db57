import { href } from "../router.tsx";

export function botHref({ account, strategy, symbol }: { account: string; strategy: string; symbol?: string }): string {
  return href("/bot", { account, strategy, symbol });
}
