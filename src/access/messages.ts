import { messages, type Text, textOf } from "../platform/messages.ts";

type Named = { name: string };
type Because = { reason: Text };

export const say = messages({
  effect_differs: () => "it would now do something other than was shown",
  effect_grew: () => "it would now do more than was shown",
  settings_changed: () => "settings that it previewed have changed",
  preview_unknown: () => "that preview is not known, as after a restart",
  preview_outdated: ({ reason }: Because) => `Nothing was done: ${textOf(reason)}. Ask for a new preview`,
  with_warnings: ({ text, warnings }: { text: Text; warnings: readonly Text[] }) =>
    [textOf(text), ...warnings.map((warning) => `Warning: ${textOf(warning)}.`)].join("\n"),
  would_fail_now: ({ reason }: Because) => `It would fail now: ${textOf(reason)}`,
  no_longer_applies: ({ reason }: Because) => `it no longer applies (${textOf(reason)})`,
  approval_timed_out: () => "10 minutes have passed",
  approval_token_ended: () => "its token has ended",
  approval_secret_lost: () => "it held a secret, and burrow has restarted since",
  approval_void: ({ id, reason }: Because & { id: string }) =>
    `Approval ${id} is void: ${textOf(reason)}. Nothing was done`,
  approval_denied: ({ id }: { id: string }) => `Approval ${id} is already denied. Nothing more was done`,
  approval_granted: ({ id }: { id: string }) => `Approval ${id} is already approved. Nothing more was done`,
  approved_call_failed: ({ reason }: Because) => `Approved, but the call failed: ${textOf(reason)}`,
  credential_needed: () => 'A token is needed. Send "Authorization: Bearer <token>", or sign in',
  token_wrong: () => 'The token is wrong. Send "Authorization: Bearer <token>" with api_token or a scoped token',
  token_revoked: ({ name }: Named) => `The token "${name}" is revoked. Ask the owner for a new one`,
  token_expired: ({ name }: Named) => `The token "${name}" is expired. Ask the owner for a new one`,
  code_wrong: () => "The code is wrong or no longer valid. Check it, or ask for a new one",
  too_many_wrong: () => "Too many wrong credentials from this address. Check the token, and wait a minute",
  too_many_codes: () => "Too many codes were asked for. Wait two minutes",
  token_not_found: ({ name }: Named) => `No active token is named ${JSON.stringify(name)}. List them to see the names`,
  token_name_invalid: ({ name }: Named) =>
    `The token name ${JSON.stringify(name)} must be 1 to 64 letters, digits, spaces or . _ @ -`,
  token_name_reserved: ({ name }: Named) => `The audit log reserves the name ${JSON.stringify(name)}. Choose another`,
  token_name_taken: ({ name }: Named) => `A token named ${JSON.stringify(name)} exists. Revoke it, or choose another`,
  token_accounts_empty: () => "accounts is empty. Name some, or leave it out to allow all",
  token_expiry_past: () => "The expiry is in the past. Give a later time, or none",
  token_account_unknown: ({ name }: Named) => `No account is named ${JSON.stringify(name)} yet`,
  local_trust_ended: () => "From now on every request needs a token, also from this machine",
  takes_no_alerts: ({ name }: Named) => `"${name}" takes no alerts. Set its basic.strategy to webhook`,
});
