/** What some system forbids in a file's name. The web UI reads this too, so it needs nothing of Node's. */
export const ILLEGAL_CHARACTERS = /[<>:"/\\|?*\p{Cc}]/gu;
