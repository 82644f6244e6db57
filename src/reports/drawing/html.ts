/** Markup that is safe to send: `html` made it, and escaped every value that went in. */
export class Html {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function render(content: Content): string {
  if (content instanceof Html) return content.text;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(render).join("");
  return String(content).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? "");
}

/** A template whose values stay text, between tags or inside double quotes. Its own indentation is dropped. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.map((part, index) => part.replace(/\n\s*/g, "\n") + render(values[index])).join(""));
}

/** Data for the page's script. With every `<` escaped, no text in it can end the element. */
export function dataBlock(kind: string, data: unknown): Html {
  const json = new Html(JSON.stringify(data).replaceAll("<", "\\u003c"));
  return html`<script type="application/json" data-kind="${kind}">${json}</script>`;
}

/** The address of a file beside the page. */
export function fileHref(file: string | null | undefined): string | undefined {
  return file ? `./${encodeURIComponent(file)}` : undefined;
}

/** A link to a file beside the page, or just the content when there is none. */
export function fileLink(file: string | null | undefined, content: Content): Content {
  return file ? html`<a href="${fileHref(file)}">${content}</a>` : content;
}
