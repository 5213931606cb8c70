import { RegistryError } from '../platform/errors.ts';
import type { AgentSource } from './agent-source.ts';

/** Holds sources by id, in the order they were registered. */
export class AgentRegistry {
  private readonly sources = new Map<string, AgentSource>();

  register(source: AgentSource): void {
    if (this.sources.has(source.id))
      throw new RegistryError(`A source with the id "${source.id}" is already registered.`);
    this.sources.set(source.id, source);
  }

  /** Whether there was such a source. It is not stopped. */
  unregister(id: string): boolean {
    return this.sources.delete(id);
  }

  get(id: string): AgentSource | undefined {
    return this.sources.get(id);
  }

  has(id: string): boolean {
    return this.sources.has(id);
  }

  list(): AgentSource[] {
    return [...this.sources.values()];
  }

  /** The first source. */
  default(): AgentSource {
    const [first] = this.sources.values();
    if (!first) throw new RegistryError('No source is registered.');
    return first;
  }
}
