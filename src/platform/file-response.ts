import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";

/** A header is Latin-1 and one line, so the real name travels percent-encoded beside a plain stand-in. */
function attachment(name: string): string {
  const plain = name.replace(/[^\w. -]/g, "_");
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return `attachment; filename="${plain}"; filename*=UTF-8''${encoded}`;
}

/** Streams a file as far as it reaches now, so that one which is still growing has an end. */
export function fileResponse(path: string, options: { contentType?: string; download?: boolean } = {}): Response {
  const { size } = statSync(path);
  const headers = new Headers({ "content-type": options.contentType ?? "text/plain; charset=utf-8" });
  if (options.download) headers.set("content-disposition", attachment(basename(path)));
  if (size === 0) return new Response("", { headers });
  // Opened by the first read, so that a reply which nobody reads holds no file.
  let chunks: AsyncIterator<Uint8Array> | undefined;
  const body = new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        chunks ??= createReadStream(path, { end: size - 1 })[Symbol.asyncIterator]();
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: async () => void (await chunks?.return?.()),
    },
    { highWaterMark: 0 },
  );
  return new Response(body, { headers });
}
