// The part of the linter's configuration that keeps imports pointing one way and the pure libraries pure.
const PURE = ['dealer', 'games', 'protocol', 'table', 'audit'];
const PURE_IMPORTS = [`#(${PURE.join('|')})/`, '#primitives$', '@noble/', '@scure/'];
const NODE_BACK_ENDS = ['libs/dealer/src/{primitives.node,vrf-fastest*,*native*}.ts'];
const NODE_GLOBALS = ['process', 'Buffer', 'require', 'global', 'setImmediate'];
const OUTSIDE_WORLD = ['performance', 'crypto', 'fetch', 'setTimeout', 'setInterval', 'globalThis', 'window'];
const AS_ARGUMENT = 'Pure libraries take time and randomness as arguments.';
const PROJECT_FOLDERS = 'src|apps|libs|test|dist|bench|scripts';

export const TESTS = ['**/*.spec.ts', 'test/**'];

const RANDOM = { object: 'Math', property: 'random', message: 'Use a secure or a seeded source.' };
const OTHER_PROJECT = {
  regex: `^(\\.\\./)+([\\w-]+/)?(${PROJECT_FOLDERS})/`,
  message: 'Import another library by its alias, such as #dealer/shoe.',
};

/** @type {(patterns: { regex: string, message: string }[], syntax?: object[]) => object} */
function forbid(patterns, syntax = []) {
  const all = [OTHER_PROJECT, ...patterns];
  const dynamic = all.map(({ regex, message }) => ({
    selector: `:matches(ImportExpression, TSImportType)[source.value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return {
    'no-restricted-imports': ['error', { patterns: all }],
    'no-restricted-syntax': ['error', ...dynamic, ...syntax],
  };
}

/** @type {(allowed: string[], message: string) => { regex: string, message: string }} */
const allowOnly = (allowed, message) => ({ regex: `^(?!\\.|${allowed.join('|')})`, message });

export const importRules = [
  { rules: { 'no-restricted-properties': ['error', RANDOM] } },
  { files: ['src/**/*.ts', 'apps/**/*.{ts,tsx}'], ignores: TESTS, rules: forbid([]) },
  {
    files: ['apps/web/src/**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: forbid([
      { regex: '^(#(gateway|store|history)/|node:)', message: 'The page loads no server code.' },
    ]),
  },
  {
    files: ['libs/**/*.ts'],
    ignores: TESTS,
    rules: forbid([{ regex: '^#gateway/', message: 'Applications use libraries, never the reverse.' }]),
  },
  {
    files: ['libs/client/**/*.ts'],
    ignores: TESTS,
    rules: {
      ...forbid([
        allowOnly(
          [...PURE_IMPORTS, 'socket\\.io-client$'],
          'The client uses pure libraries and socket.io-client.',
        ),
      ]),
      'no-restricted-globals': ['error', ...NODE_GLOBALS],
    },
  },
  {
    files: [`libs/{${PURE.join(',')}}/**/*.ts`],
    ignores: TESTS,
    rules: {
      ...forbid(
        [allowOnly(PURE_IMPORTS, 'Pure libraries use only pure libraries.')],
        [
          { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: AS_ARGUMENT },
          { selector: 'CallExpression[callee.name="Date"]', message: AS_ARGUMENT },
          { selector: 'ImportSpecifier[imported.name="randomBytes"]', message: AS_ARGUMENT },
        ],
      ),
      'no-restricted-properties': [
        'error',
        RANDOM,
        { object: 'Date', property: 'now', message: AS_ARGUMENT },
      ],
      'no-restricted-globals': ['error', ...NODE_GLOBALS, ...OUTSIDE_WORLD],
    },
  },
  {
    files: NODE_BACK_ENDS,
    ignores: TESTS,
    rules: {
      ...forbid([
        allowOnly([...PURE_IMPORTS, 'node:', 'secp256k1'], 'A back end adds only Node and secp256k1.'),
      ]),
      'no-restricted-globals': 'off',
    },
  },
];
