const HIDDEN = "***";
const MASK = "****";
const SHOWN_CHARACTERS = 4;
/** Anything shorter would be found in ordinary text. */
const MIN_SECRET_LENGTH = 6;

/** Credentials that nobody registers, such as a request's signature. Group 1 is what stays. */
const SECRET_SHAPES = [
  /([?&](?:signature|sign|api_?key|listenKey)=)[\w%+/=.~-]+/gi,
  /\b((?:X-(?:MBX|BX)-APIKEY|X-BAPI-(?:API-KEY|SIGN)|ACCESS-(?:KEY|SIGN|PASSPHRASE))[\\"']*\s*[:=]\s*[\\"']*)[^\s\\"',}]+/gi,
  /\b(Bearer )[\w+/=.~-]{16,}/g,
  /(\/webhook\/)[\w-]{20,}/g,
  /(\/bot)\d+(?::|%3A)[\w-]+/gi,
  /(:\/\/[^\s:/@"]{0,100}:)[^\s/@"*]{1,200}(?=@)/g,
];

/** Every secret that the program knows, so that none leaves it whole in a log, a reply or a message. */
export class Secrets {
  /** Longest first, so that a secret which holds another is hidden whole. */
  private spellings: string[] = [];

  /** A secret is never forgotten: an old key may still be valid, and may still turn up in an error. */
  add(secret: string): void {
    if (secret.length < MIN_SECRET_LENGTH || this.spellings.includes(secret)) return;
    const inJson = JSON.stringify(secret).slice(1, -1);
    const inUrl = encodeURIComponent(Buffer.from(secret).toString());
    this.spellings = [...new Set([...this.spellings, secret, inJson, inUrl])].sort((a, b) => b.length - a.length);
  }

  /** Hides known secrets, also URL-encoded or JSON-escaped, and anything shaped like a signature or credential. */
  scrub(text: string): string {
    let clean = text;
    for (const spelling of this.spellings) clean = clean.replaceAll(spelling, HIDDEN);
    for (const shape of SECRET_SHAPES) clean = clean.replace(shape, `$1${HIDDEN}`);
    return clean;
  }
}

/** `abcd****` or `****wxyz`. A short secret shows nothing, and an empty one stays empty. */
export function maskSecret(secret: string, shown: "start" | "end" | "none" = "start"): string {
  if (secret === "") return "";
  if (shown === "none" || secret.length < 3 * SHOWN_CHARACTERS) return MASK;
  return shown === "start" ? secret.slice(0, SHOWN_CHARACTERS) + MASK : MASK + secret.slice(-SHOWN_CHARACTERS);
}

/** Whether a saved value means "keep the stored secret". */
export function isMaskedOrEmpty(value: string): boolean {
  return value.trim() === "" || value.includes(HIDDEN);
}

const URL_PASSWORD = /^([a-z][a-z0-9+.-]*:\/\/[^:/@]*:)(.+)(@[^@]*)$/i;

/** The password in `redis://user:password@host`, as it is written there; empty when there is none. */
export function urlPassword(url: string): string {
  return URL_PASSWORD.exec(url)?.[2] ?? "";
}

export function maskUrlPassword(url: string): string {
  return url.replace(URL_PASSWORD, `$1${MASK}$3`);
}
