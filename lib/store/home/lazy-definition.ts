// A definition is remembered without its body, which is nearly all of its size and is seldom needed.
import type { AgentDefinition } from '../../catalog/definition.ts';
import { decode } from '../../platform/decode.ts';
import type { Content } from './content.ts';

export interface SavedDefinition {
  /** `purpose` is left out where it is the whole description. */
  head: Omit<AgentDefinition, 'body' | 'purpose'> & { purpose?: string };
  /** Where the body starts and ends in the file's text, if it stands there in one piece. */
  span?: [number, number];
}

export function withoutBody({ body, purpose, ...head }: AgentDefinition, content: Content): SavedDefinition {
  const text = decode(content.bytes);
  const end = [text.length, text.trimEnd().length].find((length) => text.endsWith(body, length));
  return {
    head: { ...head, purpose: purpose === head.description ? undefined : purpose },
    span: end === undefined ? undefined : [end - body.length, end],
  };
}

class LazyBody {
  readonly #content: Content;
  readonly #span: SavedDefinition['span'];
  readonly #parseBody: () => string;

  constructor(content: Content, span: SavedDefinition['span'], parseBody: () => string) {
    this.#content = content;
    this.#span = span;
    this.#parseBody = parseBody;
  }

  get body(): string {
    return this.#span ? decode(this.#content.bytes).slice(...this.#span) : this.#parseBody();
  }
}

/** The whole definition. Each use of `body` reads the file, and spreading the definition leaves `body` out. */
export function withLazyBody(saved: SavedDefinition, content: Content, parseBody: () => string): AgentDefinition {
  const { head, span } = saved;
  return Object.assign(new LazyBody(content, span, parseBody), head, { purpose: head.purpose ?? head.description });
}
