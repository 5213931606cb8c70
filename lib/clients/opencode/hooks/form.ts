import type { Form } from '../../plugin/form.ts';
import { SEARCH_TOOL } from '../../plugin/protocol.ts';

export const openCodeForm: Form = {
  id: 'opencode',
  needsPaths: false,
  runs: { agent: 'The task tool runs one by its name.', skill: 'The skill tool loads one by its name.' },
  headings: {
    agent: 'Agents, which the task tool runs as subagent_type:',
    skill: 'Skills, which the skill tool loads:',
  },
  intro(chosen, nameOf) {
    const skills = chosen.filter(({ kind }) => kind === 'skill').map(nameOf);
    if (skills.length === 0)
      return 'Installed agents that may fit; the task tool runs one with its name as subagent_type:';
    if (skills.length === chosen.length) return 'Installed skills that may fit; the skill tool loads one by its name:';
    return `Installed agents and skills that may fit; the skill tool loads ${skills.join(' and ')}, and the task tool runs the rest:`;
  },
  agents(records) {
    // A project's agent comes last, and so takes the name.
    const own = ['opencode', 'project-opencode'].flatMap((id) => records.filter(({ source }) => source === id));
    return new Map(own.map((record) => [record.declared_name, record]));
  },
  // The task tool has the agents' names already.
  names: (kind, { names }) =>
    kind === 'skill' ? names.skill : `${SEARCH_TOOL.name} finds those that are not described.`,
};
