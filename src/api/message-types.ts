// The types by which the web UI words the server's messages. Each table here has its words in `web/text/messages`.

export type { Message, Text, Value, Values } from "../platform/messages.ts";
