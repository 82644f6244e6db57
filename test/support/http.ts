import { once } from "node:events";
import { Agent, request } from "node:http";
import { gunzipSync } from "node:zlib";

const agent = new Agent({ keepAlive: true });

/** One request and its whole reply. It costs far less than `fetch`, and tests make thousands. */
export async function send(method: string, url: string, headers: object, body = "") {
  const sent = request(url, { method, agent, headers: { "accept-encoding": "gzip", ...headers } });
  const [response] = await once(sent.end(body), "response");
  // A server that refuses a body may hang up before all of it is sent.
  sent.on("error", () => {});
  const chunks = [];
  for await (const chunk of response) chunks.push(chunk);
  const bytes = Buffer.concat(chunks);
  return {
    status: response.statusCode as number,
    headers: new Headers(response.headers),
    text: new TextDecoder().decode(response.headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes),
  };
}
