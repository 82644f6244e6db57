import { messages, type Text, textOf } from "./messages.ts";

type Named = { name: string };
type Of = Named & { noun: string };

/** Refusals about names and files, which every kind of settings shares. */
export const refuse = messages({
  name_not_a_file: ({ what, name, fault }: Named & { what: string; fault: Text }) =>
    `The ${what} ${JSON.stringify(name)} cannot be a file: ${textOf(fault)}. Choose another`,
  name_empty: () => "it is empty",
  name_has_signs: () => 'it holds one of < > : " / \\ | ? * or a control character',
  name_ends_badly: () => "it ends with a dot or a space",
  name_reserved: () => "Windows reserves it",
  name_too_long: ({ bytes }: { bytes: number }) => `it is longer than ${bytes} bytes`,
  name_has_dot_first: ({ what, name }: Named & { what: string }) =>
    `The ${what} ${name} begins with a dot. Choose another`,
  name_exists: ({ noun, name }: Of) => `${noun} ${name} already exists. Choose another name`,
  name_not_found: ({ noun, name, listedBy }: Of & { listedBy: string }) =>
    `${noun} not found: ${name}. See ${listedBy} for the names`,
  changed_since_read: ({ label }: { label: string }) =>
    `${label} has changed since it was read, so nothing was saved. Read it again and redo the edit`,
  deleted_since_read: ({ label }: { label: string }) =>
    `${label} was deleted since it was read, so nothing was saved. Read it again and redo the edit`,
  file_is_broken: ({ fault }: { fault: string }) =>
    `${fault}. Mend the file by hand; burrow never overwrites a broken one`,
  keys_would_move: ({ keys }: { keys: string[] }) =>
    `New url_settings would send the stored keys elsewhere. Send ${keys.join(" and ")} again`,
  telegram_is_off: () => "Telegram is off. Set telegram.bot_token and telegram.id_chat in settings_program.json",
  name_given_twice: ({ name }: Named) => `The name ${name} is given twice. Rename one`,
  names_exist: ({ names }: { names: string }) =>
    `Nothing was saved, because these exist: ${names}. Set on_conflict to skip or replace`,
  key_is_masked: ({ key }: { key: string }) => `${key} is masked, and there is no stored one to keep. Send it whole`,
  folder_has_no_pairs: () =>
    "The settings folder has no strategies, so no pairs. Save one, or give exchange and symbols",
  update_under_way: () => "An update is already running. Wait for it to end",
});
