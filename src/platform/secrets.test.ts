import { expect, test } from "vitest";
import { isMaskedOrEmpty, maskSecret, maskUrlPassword, Secrets, urlPassword } from "./secrets.ts";

test("a known secret is hidden plain, in a URL and in JSON, even when it holds another", () => {
  const secrets = new Secrets();
  const secret = 'abc123/"x+y=z';
  secrets.add("abc123");
  secrets.add(secret);
  const text = `${secret} ?k=${encodeURIComponent(secret)} ${JSON.stringify(secret)}`;
  expect(secrets.scrub(text)).toBe('*** ?k=*** "***"');
});

test.each([
  ["GET /order?symbol=X&signature=9f8e7d&x=1", "GET /order?symbol=X&signature=***&x=1"],
  ['{"X-BAPI-SIGN":"9f8e","X-BAPI-TIMESTAMP":"1"}', '{"X-BAPI-SIGN":"***","X-BAPI-TIMESTAMP":"1"}'],
  ["'OK-ACCESS-SIGN': 'a+b/c='", "'OK-ACCESS-SIGN': '***'"],
  ['"{\\"X-MBX-APIKEY\\":\\"abc\\"}"', '"{\\"X-MBX-APIKEY\\":\\"***\\"}"'],
  ["to http://host/bot12:Ab-c_d/sendMessage failed", "to http://host/bot***/sendMessage failed"],
  ["redis://:hunter2@host:6379", "redis://:***@host:6379"],
  ["Authorization: Bearer 0123456789abcdef0123", "Authorization: Bearer ***"],
])("an unregistered credential is hidden in %s", (text, clean) => {
  expect(new Secrets().scrub(text)).toBe(clean);
});

test("ordinary text and masks pass unchanged", () => {
  const text = '{"api_key":"abcd****","url":"http://127.0.0.1:5000/a","r":"redis://u:****@h","mail":"a@b.c"}';
  expect(new Secrets().scrub(text)).toBe(text);
});

test("a mask shows four characters of a long secret and none of a short one", () => {
  expect(maskSecret("0123456789abcdef")).toBe("0123****");
  expect(maskSecret("0123456789abcdef", "end")).toBe("****cdef");
  expect(maskSecret("01234567")).toBe("****");
  expect(maskSecret("")).toBe("");
  expect(["0123****", " ", "0123"].map(isMaskedOrEmpty)).toEqual([true, true, false]);
  expect(urlPassword("redis://user:p@ss@host:1/0")).toBe("p@ss");
  expect(maskUrlPassword("redis://user:p@ss@host:1/0")).toBe("redis://user:****@host:1/0");
  expect(maskUrlPassword("redis://host:1/0")).toBe("redis://host:1/0");
});
