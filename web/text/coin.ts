/** The coin that a pair's sums are in. */
export function coinOf(symbol: string): string {
  return symbol.endsWith("USDC") ? "USDC" : "USDT";
}
