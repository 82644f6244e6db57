/** Every secret that the program knows, so that none leaves it whole in a log, a reply or a message. */
export class Secrets {
  private readonly known = new Set<string>();

  add(secret: string): void {
    if (secret.length >= 6) this.known.add(secret);
  }

  scrub(text: string): string {
    let clean = text;
    for (const secret of this.known) clean = clean.replaceAll(secret, "***");
    return clean;
  }
}
