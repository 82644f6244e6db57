// Numbers as logs, alerts and English messages show them.

/** A plain decimal, never `3.1e-7`. */
export function decimal(value: number): string {
  const text = String(Number(value.toPrecision(12)));
  return text.includes("e")
    ? value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 12 })
    : text;
}

export function money(amount: number, coin: string): string {
  return `${amount.toFixed(2)} ${coin}`;
}

export function signedMoney(amount: number, coin: string): string {
  return `${amount < 0 ? "" : "+"}${money(amount, coin)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
