import {
  createMcpHandler,
  type McpHttpHandler,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Caller } from "../access/caller.ts";
import { type Dispatcher, paceOf } from "../api/calls/dispatcher.ts";
import { readJson } from "../api/calls/long-json.ts";
import type { HttpEnv } from "../api/http/request.ts";
import { isRecord, prepareSchemas } from "../api/json-schema.ts";
import { LIMITS } from "../api/limits.ts";
import { AppError, messageOf } from "../platform/errors.ts";
import { sizeOf } from "../platform/json-pieces.ts";
import type { Logger } from "../platform/logs.ts";
import { VERSION } from "../platform/package.ts";
import { callTool } from "./call-tool.ts";
import { INSTRUCTIONS, PROMPTS } from "./guidance.ts";
import { RESOURCES } from "./resources.ts";
import { toolOperations, toolsFor } from "./tools.ts";

const FIRST_PROGRESS_MS = 500;
const PROGRESS_MS = 5000;

/** `/mcp`, for both generations of the protocol. Nothing is kept between requests, so a restart loses no client. */
export class McpEndpoint {
  private readonly dispatcher: Dispatcher;
  private readonly handler: McpHttpHandler;
  private readonly operations = new Map(toolOperations(null).map((operation) => [operation.name, operation]));

  constructor(dispatcher: Dispatcher, log: Logger) {
    this.dispatcher = dispatcher;
    // `authInfo` is the library's way to hand a checked caller through to the server that it makes for each request.
    this.handler = createMcpHandler(({ authInfo }) => this.serverFor(authInfo?.extra as unknown as Visit), {
      responseMode: "sse",
      onerror: (error) => log.debug(`MCP: ${error.message}`),
    });
  }

  async fetch(request: Request, { caller, readBody }: HttpEnv["Variables"]): Promise<Response> {
    const toolsets = new URL(request.url).searchParams.get("toolsets");
    // A misspelt toolset is refused when the client connects, where its user will see it.
    toolOperations(toolsets);
    const extra = { caller, toolsets } satisfies Visit;
    const authInfo = { token: "", clientId: caller.name, scopes: [caller.scope], extra };
    if (request.method !== "POST") return this.handler.fetch(request, { authInfo });
    const text = await readBody();
    let parsedBody: unknown;
    try {
      parsedBody = await readJson(text, "The request", paceOf(caller, { name: "/mcp" }));
    } catch (error) {
      if (error instanceof AppError && error.status !== 400) throw error;
      const fault = { code: ProtocolErrorCode.ParseError, message: messageOf(error) };
      return Response.json({ jsonrpc: "2.0", id: null, error: fault }, { status: 400 });
    }
    checkEnvelope(parsedBody);
    return this.handler.fetch(request, { authInfo, parsedBody });
  }

  close(): Promise<void> {
    return this.handler.close();
  }

  private serverFor({ caller, toolsets }: Visit): Server {
    const options = { capabilities: { tools: {}, prompts: {}, resources: {} }, instructions: INSTRUCTIONS };
    const server = new Server({ name: "burrow", version: VERSION }, options);

    server.setRequestHandler("tools/list", async () => {
      await prepareSchemas([...this.operations.values()], paceOf(caller, { name: "tools/list" }));
      return { tools: toolsFor(caller, toolsets) };
    });
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      const operation = this.operations.get(params.name);
      if (!operation) throw invalid(`There is no tool ${JSON.stringify(params.name.slice(0, 80))}. See tools/list`);
      const stopReporting = reportProgress(context);
      const call = { operation, caller, arguments: params.arguments ?? {}, signal: context.mcpReq.signal };
      return callTool(this.dispatcher, call).finally(stopReporting);
    });

    server.setRequestHandler("prompts/list", () => ({ prompts: PROMPTS.map(({ text: _text, ...prompt }) => prompt) }));
    server.setRequestHandler("prompts/get", ({ params }) => {
      const prompt = PROMPTS.find(({ name }) => name === params.name);
      if (!prompt) throw invalid(`There is no such prompt. Use: ${PROMPTS.map(({ name }) => name).join(", ")}`);
      const given = params.arguments ?? {};
      const missing = prompt.arguments.find(({ name, required }) => required && !given[name]);
      if (missing) throw invalid(`${missing.name} is required (${missing.description})`);
      const content = { type: "text" as const, text: prompt.text(given) };
      return { description: prompt.description, messages: [{ role: "user" as const, content }] };
    });

    server.setRequestHandler("resources/list", () => ({ resources: RESOURCES.map(({ read: _read, ...one }) => one) }));
    server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
    server.setRequestHandler("resources/read", async ({ params }) => {
      const resource = RESOURCES.find(({ uri }) => uri === params.uri.replace(/#.*/s, ""));
      if (!resource) throw invalid("There is no such resource. See resources/list");
      return { contents: [{ uri: resource.uri, mimeType: resource.mimeType, text: await resource.read() }] };
    });
    return server;
  }
}

interface Visit {
  caller: Caller;
  toolsets: string | null;
}

function checkEnvelope(body: unknown): void {
  const isToolCall = isRecord(body) && body.method === "tools/call";
  const envelope =
    isToolCall && isRecord(body.params) ? { ...body, params: { ...body.params, arguments: null } } : body;
  const most = LIMITS.mcpEnvelopeSize;
  if (sizeOf(envelope, most) <= most) return;
  throw new AppError(
    413,
    `Only a single tools/call may take more than ${most / 1000} kB. Send large calls one at a time`,
  );
}

function invalid(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

/** Tells a waiting client that the call is alive. It goes by the wire's own time, not the program's clock. */
function reportProgress({ mcpReq }: ServerContext): () => void {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return () => {};
  const startedMs = performance.now();
  const report = (): void => {
    const progress = Math.round(performance.now() - startedMs) / 1000;
    const params = { progressToken, progress, message: `Still working after ${Math.round(progress)} s` };
    // A client that has gone away is no fault: the work goes on.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
    timer = setTimeout(report, PROGRESS_MS);
  };
  let timer = setTimeout(report, FIRST_PROGRESS_MS);
  return () => clearTimeout(timer);
}
