import { describe, expect, test } from 'bun:test';
import { projectStack, stacksPath } from '../../lib/conversation/project-stack.ts';
import { refreshStack } from '../../lib/conversation/read-stack.ts';
import { stackFit, stackOf } from '../../lib/search/situation/stack.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const many = (count, ending, folder = 'src') => Array.from({ length: count }, (_, i) => `${folder}/f${i}.${ending}`);

describe('how an item fits a stack', () => {
  const stack = stackOf([...many(60, 'py'), 'tools/once.rb', 'Dockerfile'], ['fastapi', 'tree-sitter-rust', 'rails']);
  const fit = (declared_name, summary = 'Helps.') => stackFit({ declared_name, summary }, stack);

  test('a stray script or a dependency makes no language', () => {
    expect(Object.keys(stack).sort()).toEqual(['docker', 'fastapi', 'python']);
  });

  test('falls from its own language to another', () => {
    const fits = [
      fit('python-linting'),
      fit('route-writer', 'Writes FastAPI routes.'),
      fit('planner'),
      fit('borrow-helper', 'Explains Rust lifetimes.'),
      fit('python-django-views'),
      fit('go-build-fixer'),
    ];
    expect(fits).toEqual([...new Set(fits)].sort((a, b) => b - a));
    expect([fits[2], fits[5]]).toEqual([0, -1]);
  });

  test.each([
    ['go-to-market', 'Plans a launch.'],
    ['terraform-modules', 'Writes modules.'],
    ['linter', 'Lints Java, Rust, Ruby and PHP.'],
    ['linter', 'Lints code. Not for Rust.'],
  ])('%s, "%s", is for any project', (name, summary) => {
    expect(fit(name, summary)).toBe(0);
  });

  test('is 0 with no project, or one with no code', () => {
    const item = { declared_name: 'rust-testing', summary: '' };
    expect([stackFit(item), stackFit(item, stackOf(['README.md', 'run.sh'], []))]).toEqual([0, 0]);
  });
});

describe('the stack of a project', () => {
  function monorepo() {
    const w = world();
    for (const path of [...many(9, 'tsx', 'web/src'), ...many(9, 'go', 'api'), ...many(50, 'rb', 'vendor/x')])
      w.write(path, '');
    w.write('web/package.json', `\ufeff${JSON.stringify({ description: 'Like vue', dependencies: { next: '1' } })}`);
    w.write('api/go.mod', '// Once used redis\nrequire github.com/jackc/pgx/v5 v5.0.0');
    w.write('broken/package.json', '{');
    return w;
  }
  const namesIn = (w, folder) => Object.keys(projectStack(w.context(), w.at(folder))).sort();

  test('is read for each package, and for the whole', () => {
    const w = monorepo();
    expect(projectStack(w.context())).toBeUndefined();
    refreshStack(w.context());
    expect(namesIn(w, 'api/internal')).toEqual(['golang', 'postgres']);
    expect(namesIn(w, 'web')).toEqual(['javascript', 'nextjs', 'typescript']);
    expect(namesIn(w, 'broken')).toEqual(['golang', 'javascript', 'nextjs', 'postgres', 'typescript']);
  });

  test('goes by the tracked files where git has any', async () => {
    const w = monorepo();
    await w.spawn(['git', 'init']);
    await w.spawn(['git', 'add', 'api']);
    refreshStack(w.context());
    expect(namesIn(w, '.')).toEqual(['golang', 'postgres']);
  });

  test('is unknown from a damaged cache, and in a folder that is no project', () => {
    const w = monorepo();
    w.write(stacksPath(w.context()), '{"version":1');
    expect(projectStack(w.context())).toBeUndefined();
    w.write('~/downloads/setup.py', '');
    const elsewhere = w.context({ cwd: w.at('~/downloads') });
    refreshStack(elsewhere);
    expect(projectStack(elsewhere)).toBeUndefined();
  });
});
